#include "tests/simulators/systolic/slow_accelerator.h"

#include <algorithm>
#include <functional>
#include <map>
#include <set>
#include <utility>

namespace accelscope::testing {
namespace {

using systolic::Dataflow;
using Addresses = std::set<std::int64_t>;
using Words = std::map<std::int64_t, std::int64_t>;

struct Range {
    std::size_t first = 0;
    std::size_t end = 0;
};

Range all(std::size_t count)
{
    return {0, count};
}

Matrix part(const Matrix& matrix, Range rows, Range columns)
{
    Matrix result;
    for (std::size_t row = rows.first; row < rows.end; ++row) {
        result.emplace_back(matrix[row].begin() + static_cast<std::ptrdiff_t>(columns.first),
                            matrix[row].begin() + static_cast<std::ptrdiff_t>(columns.end));
    }
    return result;
}

Matrix transposed(const Matrix& matrix)
{
    Matrix result(matrix[0].size(), std::vector<std::int64_t>(matrix.size()));
    for (std::size_t row = 0; row < matrix.size(); ++row) {
        for (std::size_t column = 0; column < result.size(); ++column) {
            result[column][row] = matrix[row][column];
        }
    }
    return result;
}

/// The addresses of as many leading rows as fit in half an SRAM.
Addresses leadingRowsThatFit(const Matrix& addresses, std::int64_t sramBytes, int bits)
{
    Addresses kept;
    for (const std::vector<std::int64_t>& row : addresses) {
        Addresses more = kept;
        more.insert(row.begin(), row.end());
        more.erase(AddressedProduct::padding);
        if (2 * std::ssize(more) * bits > 8 * sramBytes) {
            break;
        }
        kept = more;
    }
    return kept;
}

/// What a tile reads of one operand, and which words the SRAM should hold on to afterwards.
struct Need {
    Matrix addresses;
    Addresses keep;
};

struct PlannedTile {
    std::size_t product = 0;
    Range rows;
    Range columns;
    bool isFirstRowFold = false;
    bool isLastRowFold = false;
    Need input;
    Need filter;
    TileData data;
};

/// The SRAM of one input operand.
struct Buffer {
    Words kept;
    Words arriving;

    /// The values for a tile that is about to start.
    Matrix take(const Need& need, std::int64_t& reads)
    {
        kept.merge(arriving);
        arriving.clear();
        Matrix values = need.addresses;
        for (std::vector<std::int64_t>& row : values) {
            reads += std::ssize(row);
            std::ranges::transform(row, row.begin(),
                                   [this](std::int64_t address) { return address < 0 ? 0 : kept.at(address); });
        }
        std::erase_if(kept, [&need](const auto& word) { return !need.keep.contains(word.first); });
        return values;
    }
};

class SlowAccelerator {
public:
    SlowAccelerator(const std::vector<std::int64_t>& dram, const SlowSetup& setup)
        : m_dram(dram), m_setup(setup), m_holdsOutputs(setup.dataflow == Dataflow::OutputStationary),
          m_holdsInputs(setup.dataflow == Dataflow::InputStationary),
          m_array(setup.design.shape, m_holdsOutputs, setup.design.overlapsLoading)
    {
    }

    void plan(const AddressedProduct& product)
    {
        const systolic::ArrayDesign& design = m_setup.design;
        // The operand that enters from the left, by time-step and row; and the other, whose second index is the column.
        const Matrix left =
            m_holdsInputs ? transposed(product.filter) : (m_holdsOutputs ? transposed(product.input) : product.input);
        const Matrix other = m_holdsInputs ? transposed(product.input) : product.filter;
        const auto keepInput = [&](const Matrix& m) {
            return leadingRowsThatFit(m, design.ifmapBytes, m_setup.precision.inputBits);
        };
        const auto keepFilter = [&](const Matrix& m) {
            return leadingRowsThatFit(m, design.filterBytes, m_setup.precision.filterBits);
        };
        const Addresses keptOfLeft = m_holdsInputs ? keepFilter(left) : keepInput(left);

        for (const Range columns : folds(other[0].size(), design.shape.columns)) {
            const Matrix strip = part(other, all(other.size()), columns);
            const Addresses keptOfOther = m_holdsInputs ? keepInput(other) : keepFilter(strip);
            for (const Range rows : folds(left[0].size(), design.shape.rows)) {
                const Need fromLeft{part(left, all(left.size()), rows), keptOfLeft};
                const Need fromOther{m_holdsOutputs ? strip : part(other, rows, columns), keptOfOther};
                m_tiles.push_back({m_outcome.results.size(), rows, columns, rows.first == 0, rows.end == left[0].size(),
                                   m_holdsInputs ? fromOther : fromLeft, m_holdsInputs ? fromLeft : fromOther});
            }
        }
        constexpr std::int64_t garbage = 987'654'321;
        m_outcome.results.emplace_back(product.input.size(), std::vector(product.filter[0].size(), garbage));
    }

    SlowOutcome run()
    {
        const bool runsAhead = m_setup.design.overlapsLoading;
        fetch(m_tiles.front());
        finishStep(true);
        for (std::size_t index = 0; index < m_tiles.size(); ++index) {
            start(m_tiles[index]);
            if (index > 0 && !runsAhead) {
                writeBack(m_tiles[index - 1]);
            }
            if (index + 1 < m_tiles.size()) {
                fetch(m_tiles[index + 1]);
            }
            finishStep(!runsAhead || index + 1 == m_tiles.size());
        }
        std::for_each(runsAhead ? m_tiles.begin() : m_tiles.end() - 1, m_tiles.end(),
                      [this](const PlannedTile& tile) { writeBack(tile); });
        finishStep(true);
        return m_outcome;
    }

private:
    struct WordMove {
        int bits = 0;
        std::function<void()> complete;
    };

    static std::vector<Range> folds(std::size_t extent, std::int64_t side)
    {
        std::vector<Range> ranges;
        for (std::size_t first = 0; first < extent; first += static_cast<std::size_t>(side)) {
            ranges.push_back({first, std::min(first + static_cast<std::size_t>(side), extent)});
        }
        return ranges;
    }

    void move(int bits, std::int64_t& counter, std::function<void()> complete)
    {
        ++counter;
        m_outcome.dram.bits += bits;
        m_queue.push_back({bits, std::move(complete)});
    }

    void fetch(const Need& need, Buffer& buffer, int bits, std::int64_t& counter)
    {
        Addresses asked{AddressedProduct::padding};
        for (const std::vector<std::int64_t>& row : need.addresses) {
            for (const std::int64_t address : row) {
                if (!buffer.kept.contains(address) && asked.insert(address).second) {
                    move(bits, counter, [this, &buffer, address] {
                        buffer.arriving[address] = m_dram.at(static_cast<std::size_t>(address));
                    });
                }
            }
        }
    }

    void fetch(const PlannedTile& tile)
    {
        fetch(tile.input, m_inputs, m_setup.precision.inputBits, m_outcome.dram.ifmapReads);
        fetch(tile.filter, m_filters, m_setup.precision.filterBits, m_outcome.dram.filterReads);
    }

    void start(PlannedTile& tile)
    {
        const Matrix input = m_inputs.take(tile.input, m_outcome.sram.ifmapReads);
        const Matrix filter = m_filters.take(tile.filter, m_outcome.sram.filterReads);
        TileData& data = tile.data;
        data.left = m_holdsInputs ? filter : input;
        (m_holdsOutputs ? data.top : data.stationary) = m_holdsInputs ? input : filter;
        data.result.assign(m_holdsOutputs ? data.left[0].size() : data.left.size(),
                           std::vector<std::int64_t>(tile.columns.end - tile.columns.first));
        m_array.enqueue(data);
    }

    void writeBack(const PlannedTile& tile)
    {
        const Matrix& result = tile.data.result;
        const int sumBits = systolic::partialSumBits(m_setup.precision, m_setup.design);
        for (std::size_t line = 0; line < result.size(); ++line) {
            const std::int64_t sumsSoFar = static_cast<std::int64_t>(line + 1) * std::ssize(result[line]);
            const bool isKept = 2 * sumsSoFar * sumBits <= 8 * m_setup.design.ofmapBytes;
            for (std::size_t column = 0; column < result[line].size(); ++column) {
                const std::size_t across = tile.columns.first + column;
                const std::size_t down = line + (m_holdsOutputs ? tile.rows.first : 0);
                Matrix& output = m_outcome.results[tile.product];
                addPartialSum(tile, m_holdsInputs ? output[across][down] : output[down][across], result[line][column],
                              isKept);
            }
        }
    }

    void addPartialSum(const PlannedTile& tile, std::int64_t& inDram, std::int64_t value, bool isKept)
    {
        const int sumBits = systolic::partialSumBits(m_setup.precision, m_setup.design);
        const bool isFirst = m_holdsOutputs || tile.isFirstRowFold;
        const bool isLast = m_holdsOutputs || tile.isLastRowFold;
        ++m_outcome.sram.ofmapWrites;
        m_outcome.sram.ofmapReads += isFirst ? 0 : 1;
        std::int64_t& sum = m_sums[&inDram];
        if (!isFirst && !isKept) {
            move(sumBits, m_outcome.dram.ofmapReads, [&sum, &inDram] { sum += inDram; });
        }
        m_queue.push_back({0, [&sum, value] { sum += value; }});
        if (isLast || !isKept) {
            move(isLast ? m_setup.precision.outputBits : sumBits, m_outcome.dram.ofmapWrites,
                 [&sum, &inDram] { inDram = std::exchange(sum, 0); });
        }
    }

    /// Completes the moves that the bits sent so far pay for.
    void deliver(std::int64_t& sentBits)
    {
        while (!m_queue.empty() && (m_setup.bitsPerCycle == 0 || m_queue.front().bits <= sentBits)) {
            sentBits -= m_queue.front().bits;
            m_queue.front().complete();
            m_queue.pop_front();
        }
    }

    /// Clocks the channel and the array side by side until both are done.
    void finishStep(bool waitsForArray)
    {
        std::int64_t sentBits = 0;
        deliver(sentBits);
        while (!m_queue.empty() || (waitsForArray && m_array.isBusy())) {
            if (m_array.isBusy()) {
                m_array.tick();
                ++m_outcome.computeCycles;
            } else {
                ++m_outcome.stallCycles;
            }
            sentBits += m_setup.bitsPerCycle;
            deliver(sentBits);
        }
    }

    const std::vector<std::int64_t>& m_dram;
    const SlowSetup& m_setup;
    bool m_holdsOutputs;
    bool m_holdsInputs;
    CellArray m_array;
    std::vector<PlannedTile> m_tiles;
    Buffer m_inputs;
    Buffer m_filters;
    std::map<const std::int64_t*, std::int64_t> m_sums; ///< on chip, by their place in DRAM
    std::deque<WordMove> m_queue;
    SlowOutcome m_outcome;
};

} // namespace

SlowOutcome runSlowly(const std::vector<AddressedProduct>& products, const std::vector<std::int64_t>& dram,
                      const SlowSetup& setup)
{
    SlowAccelerator accelerator(dram, setup);
    for (const AddressedProduct& product : products) {
        accelerator.plan(product);
    }
    return accelerator.run();
}

} // namespace accelscope::testing
