#include "core/workload/import/topology_table.h"

#include "core/base/checked.h"
#include "core/base/text.h"
#include "core/io/table_reader.h"
#include "core/workload/network_builder.h"

#include <fmt/core.h>

#include <algorithm>
#include <numeric>

namespace accelscope {
namespace {

using Names = std::vector<std::string>;
using Column = std::optional<std::size_t>;

constexpr std::size_t maxLinesListed = 20;

/// The sizes of each form in SCALE-Sim's order, each with its spellings.
const std::vector<Names>& sizeNames(bool isGemm)
{
    static const std::vector<Names> gemm{{"M"}, {"N"}, {"K"}};
    static const std::vector<Names> conv{{"IFMAP Height", "IFMAP H", "Input Height"},
                                         {"IFMAP Width", "IFMAP W", "Input Width"},
                                         {"Filter Height", "Filter H", "Kernel Height"},
                                         {"Filter Width", "Filter W", "Kernel Width"},
                                         {"Channels", "Channel"},
                                         {"Num Filter", "Num Filters", "Filters"},
                                         {"Strides", "Stride", "Stride Height", "Stride H"}};
    return isGemm ? gemm : conv;
}

TextTable readTopology(const InputFile& file)
{
    TableOptions options{.expectedColumns = {"Layer name", "Layer", "M", "N", "K"}, .headerIsOptional = true};
    for (const Names& spellings : sizeNames(false)) {
        options.expectedColumns.push_back(spellings.front());
    }
    return readTable(file.name, file.content, options);
}

Column findAny(const TextTable& table, const Names& spellings)
{
    for (const std::string& name : spellings) {
        if (const Column column = table.findColumn(name)) {
            return column;
        }
    }
    return std::nullopt;
}

/// Those of the form's sizes that the header names.
std::vector<std::size_t> namedSizes(const TextTable& table, bool isGemm)
{
    std::vector<std::size_t> columns;
    for (const Names& spellings : sizeNames(isGemm)) {
        if (const Column column = findAny(table, spellings)) {
            columns.push_back(*column);
        }
    }
    return columns;
}

bool isGemmForm(const TextTable& table)
{
    const std::size_t convNames = namedSizes(table, false).size();
    if (convNames >= 3 || namedSizes(table, true).size() == 3) {
        return convNames < 3;
    }
    std::int64_t votes = 0;
    for (std::size_t row = 0; row < table.rowCount(); ++row) {
        votes += table.cellCount(row) == 1 ? 0 : (table.isNumber(row, 5) || table.isNumber(row, 6) ? -1 : 1);
    }
    return votes > 0;
}

struct Layout {
    bool isGemm = false;
    bool isByPosition = false;
    Column name;
    std::vector<std::size_t> sizes;
    Column batch;
    Column secondStride;
    Column padding;
    Column groups;
    Column dilation;

    [[nodiscard]] bool uses(std::size_t column) const
    {
        const std::array others{name, batch, secondStride, padding, groups, dilation};
        return std::ranges::count(sizes, column) + std::ranges::count(others, Column(column)) > 0;
    }
};

std::vector<std::size_t> sizesByPosition(bool isGemm)
{
    std::vector<std::size_t> columns(sizeNames(isGemm).size());
    std::iota(columns.begin(), columns.end(), 1);
    return columns;
}

/// SCALE-Sim goes by position, and published headers have slips. So names count only if all of them are there.
Layout layoutOf(const TextTable& table)
{
    Layout layout{.isGemm = isGemmForm(table), .batch = findAny(table, {"Batch Size", "Batch"})};
    layout.sizes = namedSizes(table, layout.isGemm);
    if (layout.sizes.size() != sizeNames(layout.isGemm).size()) {
        layout.sizes = sizesByPosition(layout.isGemm);
        layout.isByPosition = true;
    }
    if (!layout.isGemm) {
        layout.secondStride = findAny(table, {"Stride Width", "Stride W", "Strides W", "Stride 2"});
        const std::size_t next = layout.sizes.back() + 1;
        if (next < table.columns().size() && lowerCase(table.columns()[next]).starts_with("stride")) {
            layout.secondStride = next;
        }
        layout.padding = findAny(table, {"Padding", "Pad"});
        layout.groups = findAny(table, {"Groups", "Group"});
        layout.dilation = findAny(table, {"Dilation"});
    }
    layout.name = findAny(table, {"Layer name", "Layer", "Name"});
    if (!layout.name && !layout.uses(0)) {
        layout.name = 0;
    }
    return layout;
}

/// How many numbers follow the row's first cell.
std::size_t leadingNumbers(const TextTable& table, std::size_t row)
{
    std::size_t count = 0;
    while (table.isNumber(row, count + 1)) {
        ++count;
    }
    return count;
}

/// In Krittika's files, which have no header, each row starts with its own form. A convolution may have two strides.
std::optional<Layout> ownLayout(const TextTable& table, std::size_t row, const Layout& common)
{
    if (!common.isByPosition) {
        return std::nullopt;
    }
    const std::string name = lowerCase(table.cell(row, 0));
    const std::size_t numbers = leadingNumbers(table, row);
    if (name.starts_with("gemm") && numbers == 3 && !common.isGemm) {
        return Layout{.isGemm = true, .name = 0, .sizes = sizesByPosition(true)};
    }
    const bool hasTwoStrides = name == "conv" && numbers == 8 && !common.uses(8);
    if (name.starts_with("conv") && numbers >= 7 && (common.isGemm || hasTwoStrides)) {
        return Layout{.name = 0, .sizes = sizesByPosition(false), .secondStride = hasTwoStrides ? Column(8) : Column()};
    }
    return std::nullopt;
}

/// A row without sizes, unless its first cell is a whole row with the wrong separator.
bool isTitle(const TextTable& table, std::size_t row, const Layout& layout)
{
    const auto isBlank = [&](std::size_t column) { return table.cell(row, column).empty(); };
    if (table.cellCount(row) > 1 || table.isNumber(row, 0)) {
        return std::ranges::all_of(layout.sizes, isBlank);
    }
    std::string spaced(table.cell(row, 0));
    std::ranges::replace_if(spaced, [](char letter) { return letter == ',' || letter == ';' || letter == '\t'; }, ' ');
    int numbersInARow = 0;
    for (const std::string_view word : split(spaced, ' ')) {
        if (!word.empty()) {
            numbersInARow = parseNumber(word) ? numbersInARow + 1 : 0;
        }
        if (numbersInARow == 3) {
            return false;
        }
    }
    return true;
}

bool isSparsity(std::string_view cell)
{
    const std::vector<std::string_view> parts = split(cell, ':');
    return parts.size() == 2 && parseInteger(trimmed(parts[0])) && parseInteger(trimmed(parts[1]));
}

std::int64_t sizeAt(const TextTable& table, std::size_t row, std::size_t column, std::int64_t minimum = 1)
{
    const std::int64_t value = table.integer(row, column);
    if (value < minimum) {
        throw table.error(row, column, fmt::format("must be at least {}", minimum));
    }
    return value;
}

std::int64_t optionalSize(const TextTable& table, std::size_t row, Column column, std::int64_t byDefault)
{
    return column && !table.isMissing(row, *column) ? sizeAt(table, row, *column, byDefault == 0 ? 0 : 1) : byDefault;
}

/// The batch of all rows that give one, or 1 if they differ.
std::int64_t commonBatch(const TextTable& table, const Layout& layout)
{
    std::set<std::int64_t> batches;
    for (std::size_t row = 0; layout.batch && row < table.rowCount(); ++row) {
        if (!isTitle(table, row, layout)) {
            batches.insert(parseInteger(table.cell(row, *layout.batch)).value_or(1));
        }
    }
    return batches.size() == 1 ? std::max<std::int64_t>(*batches.begin(), 1) : 1;
}

Operand appendRow(NetworkBuilder& net, const TextTable& table, std::size_t row, const Layout& layout,
                  std::int64_t batch)
{
    std::vector<std::int64_t> sizes;
    for (const std::size_t column : layout.sizes) {
        sizes.push_back(sizeAt(table, row, column));
    }
    const std::string name(layout.name ? table.cell(row, *layout.name) : "");
    const Window window = layout.isGemm
                              ? Window()
                              : Window{.kernel = {sizes[2], sizes[3]},
                                       .stride = {sizes[6], optionalSize(table, row, layout.secondStride, sizes[6])},
                                       .padding = {optionalSize(table, row, layout.padding, 0)},
                                       .dilation = {optionalSize(table, row, layout.dilation, 1)}};
    const std::int64_t groups = optionalSize(table, row, layout.groups, 1);
    try {
        Layer layer;
        if (layout.isGemm) {
            layer = matMulLayer({.shape = {checkedMultiply(batch, sizes[0]), sizes[2]}},
                                NetworkBuilder::constant({sizes[2], sizes[1]}));
        } else {
            // SCALE-Sim makes a layer with "DP" in its name one layer for each channel, each with all the filters.
            const bool isDepthwise = !layout.groups && name.find("DP") != std::string::npos;
            layer = convLayer({.shape = {batch, sizes[4], sizes[0], sizes[1]}},
                              checkedMultiply(sizes[5], isDepthwise ? sizes[4] : 1), window,
                              isDepthwise ? sizes[4] : groups);
        }
        static_cast<void>(layer.macs());
        return net.append(name, std::move(layer));
    } catch (const InputError& error) {
        throw table.error(row, fmt::format("layer {}: {}", inQuotes(name), error.what()));
    }
}

std::string linesInWords(const std::vector<std::size_t>& lines)
{
    Names listed;
    for (std::size_t index = 0; index < std::min(lines.size(), maxLinesListed); ++index) {
        listed.push_back(std::to_string(lines[index]));
    }
    return fmt::format("line{} {}{}", lines.size() == 1 ? "" : "s", joined(listed, ", "),
                       lines.size() > listed.size() ? fmt::format(" and {} more", lines.size() - listed.size()) : "");
}

class TopologyReader {
public:
    TopologyReader(const InputFile& file, const ImportOptions& options)
        : m_options(options), m_table(readTopology(file)), m_layout(layoutOf(m_table)), m_net(file.name, options.batch),
          m_commonBatch(commonBatch(m_table, m_layout))
    {
    }

    Workload read()
    {
        if (m_table.rowCount() > maxWorkloadLayers) {
            throw m_table.error(maxWorkloadLayers,
                                fmt::format("a workload may have at most {} layers", maxWorkloadLayers));
        }
        for (std::size_t row = 0; row < m_table.rowCount(); ++row) {
            readRow(row);
        }
        refuseBadRows();
        Workload workload = m_net.finish();
        workload.warnings = m_skipped;
        if (m_badLines.size() > m_skipped.size()) {
            workload.warnings.push_back(
                fmt::format("{} more bad rows were skipped", m_badLines.size() - m_skipped.size()));
        }
        if (!m_sparseLines.empty()) {
            workload.warnings.push_back(fmt::format("{} ({}) is not used: those layers are costed as dense. Only "
                                                    "systolic uses it, with weight_sparsity=workload",
                                                    sparsityWarning, linesInWords(m_sparseLines)));
        }
        if (!m_convLikeLines.empty()) {
            workload.warnings.push_back(
                fmt::format("the first three numbers ({}) are read as M, N and K, like those of most "
                            "rows. If it is a convolution, start its name with conv",
                            linesInWords(m_convLikeLines)));
        }
        if (!m_surplusLines.empty()) {
            workload.warnings.push_back(
                fmt::format("the number after the layer's sizes ({}) is ignored. If it is a batch "
                            "or a second stride, name its column Batch or Stride Width",
                            linesInWords(m_surplusLines)));
        }
        return workload;
    }

private:
    void readRow(std::size_t row)
    {
        if (isTitle(m_table, row, m_layout)) {
            return;
        }
        try {
            if (m_last && equalIgnoringCase(m_table.cell(row, 0), "activation") && !m_table.isNumber(row, 1)) {
                appendActivation(row);
                return;
            }
            const std::optional<Layout> own = ownLayout(m_table, row, m_layout);
            const Layout& layout = own ? *own : m_layout;
            const std::int64_t batch = optionalSize(m_table, row, m_layout.batch, 1) / m_commonBatch;
            const StructuredSparsity sparsity = sparsityOf(row, layout);
            m_last = appendRow(m_net, m_table, row, layout, checkedMultiply(batch, m_options.batch));
            m_net.layerOf(*m_last).sparsity = sparsity;
            noteFurtherCells(row, layout);
        } catch (const InputError& error) {
            if (m_badLines.empty()) {
                m_firstError = error.what();
            }
            m_badLines.push_back(m_table.line(row));
            if (m_skipped.size() < maxLinesListed) {
                // Without the file's name, which a result must not depend on.
                const std::string place = fmt::format("{}:{}: ", m_table.fileName(), m_table.line(row));
                m_skipped.push_back(
                    fmt::format("line {} was skipped: {}", m_table.line(row), replacedAll(error.what(), place, "")));
            }
        }
    }

    /// Krittika's row for a function of the last layer's output.
    void appendActivation(std::size_t row)
    {
        using enum LayerKind;
        static const std::map<std::string, std::pair<LayerKind, std::string>> functions{
            {"relu", {Activation, "Relu"}},
            {"tanh", {Activation, "Tanh"}},
            {"batch_norm", {Norm, "BatchNormalization"}},
            {"softmax", {Softmax, "Softmax"}}};
        const auto found = functions.find(lowerCase(m_table.cell(row, 1)));
        if (found == functions.end()) {
            throw m_table.error(row, 1, "must be relu, tanh, batch_norm or softmax");
        }
        const auto& [kind, op] = found->second;
        m_last = m_net.append(found->first, {.kind = kind, .op = op, .inputs = {*m_last}, .output = m_last->shape});
    }

    void noteFurtherCells(std::size_t row, const Layout& layout)
    {
        const std::size_t next = std::ranges::max(layout.sizes) + 1;
        if (layout.isGemm && layout.isByPosition && leadingNumbers(m_table, row) >= 7) {
            m_convLikeLines.push_back(m_table.line(row));
        } else if (!layout.uses(next) && m_table.isNumber(row, next)) {
            m_surplusLines.push_back(m_table.line(row));
        }
    }

    StructuredSparsity sparsityOf(std::size_t row, const Layout& layout)
    {
        for (std::size_t column = 0; column < m_table.cellCount(row); ++column) {
            if (!layout.uses(column) && isSparsity(m_table.cell(row, column))) {
                const std::vector<std::string_view> parts = split(m_table.cell(row, column), ':');
                const StructuredSparsity sparsity{*parseInteger(trimmed(parts[0])), *parseInteger(trimmed(parts[1]))};
                if (sparsity.kept < 1 || sparsity.kept > sparsity.block) {
                    throw m_table.error(row, column, "must be N:M, with N from 1 to M");
                }
                if (sparsity.kept < sparsity.block) {
                    m_sparseLines.push_back(m_table.line(row));
                }
                return sparsity;
            }
        }
        return {};
    }

    void refuseBadRows() const
    {
        const std::string expected = m_layout.isGemm ? "a name, M, N and K"
                                                     : "a name, the input's height and width, the filter's height and "
                                                       "width, channels, filters and stride";
        if (m_badLines.empty() && !m_last) {
            throw InputError::inFile(m_table.fileName(), 0,
                                     "there are no layers; expected a header, then a row a layer");
        }
        if (!m_badLines.empty() && (!m_last || !m_options.skipsBadRows)) {
            throw InputError(fmt::format("{}. A row is {}. Bad: {}. {}", m_firstError, expected,
                                         linesInWords(m_badLines),
                                         !m_last ? "No row is a layer" : "skip_bad_rows=true leaves bad rows out"));
        }
    }

    const ImportOptions& m_options;
    TextTable m_table;
    Layout m_layout;
    NetworkBuilder m_net;
    std::int64_t m_commonBatch;
    std::optional<Operand> m_last; ///< the output of the last good row
    std::string m_firstError;
    std::vector<std::string> m_skipped;
    std::vector<std::size_t> m_badLines;
    std::vector<std::size_t> m_sparseLines;
    std::vector<std::size_t> m_surplusLines;
    std::vector<std::size_t> m_convLikeLines;
};

} // namespace

Workload importTopology(const InputFile& file, const ImportOptions& options)
{
    const SymbolTable symbols(options);
    symbols.refuseUnusedBindings();
    Workload workload = TopologyReader(file, options).read();
    symbols.warnOfLengths(workload.warnings);
    return workload;
}

std::int64_t topologyBatch(const InputFile& file)
{
    const TextTable table = readTopology(file);
    return commonBatch(table, layoutOf(table));
}

} // namespace accelscope
