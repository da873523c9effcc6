#include "simulators/spatial/schedulers/cosa/solver.h"

#include "core/base/collections.h"
#include "simulators/spatial/schedulers/exact/tile_lattice.h"

#include <algorithm>
#include <span>
#include <utility>

namespace accelscope::spatial::cosa {
namespace {

using Index = TileLattice::Index;
/// For each tile, the least score of all that lies outside it.
using Scores = std::vector<Score>;

constexpr bool isPossible(Score score)
{
    return score < impossible / 2;
}

/// The numbers of children that the layer's factors can occupy in a stage.
std::vector<std::int64_t> occupancies(const Problem& problem, const Stage& stage)
{
    std::vector<std::int64_t> primes;
    for (const Dimension dimension : dimensionsIn(stage.dimensions)) {
        for (const std::int64_t prime : primeFactors(problem.sizes[dimension])) {
            primes.push_back(prime);
        }
    }
    return divisorsUpTo(std::move(primes), stage.children);
}

/// The part of the layer that the solver places: all of it, unless it has too many tiles. Then the largest primes of
/// the dimensions with the most divisors stay in the outermost level.
Problem tractablePart(const Program& program)
{
    constexpr double mostScores = 1 << 25;
    for (Problem part = program.space().problem();;) {
        Extents divisors{};
        std::ranges::transform(part.sizes, divisors.begin(), divisorCount);
        std::int64_t widest = 0;
        for (const Stage& stage : program.stages()) {
            widest = std::max<std::int64_t>(widest, std::ssize(occupancies(part, stage)));
        }
        const std::int64_t tables = widest + std::ssize(program.stages()) * divisors[R] * divisors[S];
        if (TileLattice::sizeFor(part) * static_cast<double>(tables) <= mostScores) {
            return part;
        }
        std::int64_t& size = part.sizes[std::ranges::max_element(divisors) - divisors.begin()];
        size /= primeFactors(size).back();
    }
}

/// A row of scores for each of some tiles, with a column for each occupancy.
struct Rows {
    static constexpr Index none = ~Index{0};

    std::size_t width = 1;
    std::vector<Index> tiles;  ///< ascending
    std::vector<Index> starts; ///< in `scores`, for every tile
    Scores scores;
};

class Solver {
public:
    Solver(const Program& program, const std::function<bool()>& keepGoing)
        : m_program(program), m_stages(program.stages()), m_keepGoing(keepGoing), m_part(tractablePart(program)),
          m_lattice(m_part), m_digits(m_lattice.size()), m_outside(m_stages.size() - 1)
    {
        std::size_t stride = 1;
        for (const Dimension dimension : allDimensions) {
            for (const TileLattice::Divisor& divisor : m_lattice.divisors(dimension)) {
                m_factors[dimension].push_back(Factor::of(divisor.value));
                std::vector<std::int64_t> primes = primeFactors(divisor.value);
                primes.erase(std::unique(primes.begin(), primes.end()), primes.end());
                m_primes[dimension].push_back(mapped<Index>(
                    primes, [&](std::int64_t prime) { return m_lattice.divisor(dimension, prime).index; }));
            }
            const std::size_t count = m_factors[dimension].size();
            for (std::size_t tile = 0; tile < m_digits.size() && count > 1; ++tile) {
                m_digits[tile][dimension] = static_cast<std::uint16_t>(tile / stride % count);
            }
            stride *= count;
        }
    }

    std::optional<Solution> run()
    {
        const Scores outermost = scoreOutermost();
        std::optional<Solution> best;
        Score least = impossible / 2;
        for (const Factor& height : m_factors[S]) {
            for (const Factor& width : m_factors[R]) {
                if (const Score score = scoreInwards(outermost, {width, height}); score < least) {
                    least = score;
                    best = {traceOutwards(), static_cast<double>(score) / oneBit / wholeWeight};
                }
            }
        }
        return m_keepGoing() ? best : std::nullopt;
    }

private:
    /// One factor that a stage may take of a dimension.
    struct Move {
        std::int64_t value = 1;
        Index offset = 0;
        Score score = 0;
        std::vector<std::pair<std::size_t, std::size_t>> columns; ///< the occupancy without it, and with it
    };

    [[nodiscard]] const Factor& factorOf(Index tile, Dimension dimension) const
    {
        return m_factors[dimension][m_digits[tile][dimension]];
    }

    /// The last stage takes whatever is left.
    [[nodiscard]] Scores scoreOutermost() const
    {
        const Stage& stage = m_stages.back();
        Scores scores(m_lattice.size());
        for (const Dimension dimension : allDimensions) {
            const Factor whole = Factor::of(m_program.space().problem().sizes[dimension]);
            Scores ofDigits;
            for (const Factor& inside : m_factors[dimension]) {
                ofDigits.push_back(m_program.allows(stage, dimension, whole.value / inside.value)
                                       ? (whole.log - inside.log) * stage.pricings.front().weights[dimension]
                                       : impossible);
            }
            for (Index tile = 0; tile < scores.size(); ++tile) {
                scores[tile] = std::min(impossible, scores[tile] + ofDigits[m_digits[tile][dimension]]);
            }
        }
        return scores;
    }

    /// Fills m_outside, and returns the least score of a whole schedule with this filter.
    Score scoreInwards(Scores scores, const Filter& filter)
    {
        for (std::size_t left = m_outside.size(); left > 0; --left) {
            const Stage& stage = m_stages[left - 1];
            if (!stage.slot.isSpatial) {
                addTileScores(stage.slot.level, filter, scores);
            }
            m_outside[left - 1] = std::exchange(scores, crossStage(stage, scores));
        }
        return scores.front();
    }

    void addTileScores(std::size_t level, const Filter& filter, Scores& scores) const
    {
        Tile tile;
        for (Index index = 0; index < scores.size(); ++index) {
            if (isPossible(scores[index])) {
                for (const Dimension dimension : allDimensions) {
                    tile[dimension] = factorOf(index, dimension);
                }
                scores[index] += m_program.scoreOf(level, tile, filter);
            }
        }
    }

    [[nodiscard]] std::vector<Move> movesOf(const Stage& stage, const Pricing& pricing, Dimension dimension,
                                            const std::vector<std::int64_t>& columns) const
    {
        std::vector<Move> moves;
        for (std::size_t digit = 0; digit < m_factors[dimension].size(); ++digit) {
            const Factor& factor = m_factors[dimension][digit];
            if (!m_program.allows(stage, dimension, factor.value)) {
                continue;
            }
            Move& move = moves.emplace_back(Move{factor.value, m_lattice.divisors(dimension)[digit].index,
                                                 factor.log * pricing.weights[dimension]});
            for (std::size_t from = 0; from < columns.size(); ++from) {
                const std::int64_t occupancy = columns[from] * (stage.slot.isSpatial ? factor.value : 1);
                if (const auto to = std::ranges::lower_bound(columns, occupancy);
                    to != columns.end() && *to == occupancy) {
                    move.columns.emplace_back(from, to - columns.begin());
                }
            }
        }
        return moves;
    }

    /// Has the tiles whose score is possible, with that score in the first column, and all tiles that divide them.
    [[nodiscard]] Rows rowsOf(const Scores& scores, std::size_t width) const
    {
        Rows rows{.width = width, .starts = std::vector(scores.size(), Rows::none)};
        for (auto above = static_cast<Index>(scores.size()); above > 0; --above) {
            const Index tile = above - 1;
            if (rows.starts[tile] == Rows::none && !isPossible(scores[tile])) {
                continue;
            }
            rows.tiles.push_back(tile);
            for (const Dimension dimension : allDimensions) {
                for (const Index prime : m_primes[dimension][m_digits[tile][dimension]]) {
                    rows.starts[tile - prime] = 0;
                }
            }
        }
        std::ranges::reverse(rows.tiles);
        rows.scores.assign(rows.tiles.size() * width, impossible);
        for (std::size_t row = 0; row < rows.tiles.size(); ++row) {
            rows.starts[rows.tiles[row]] = static_cast<Index>(row * width);
            rows.scores[row * width] = std::min(impossible, scores[rows.tiles[row]]);
        }
        return rows;
    }

    /// For each tile just inside the stage, the best that its factors and the scores outside it give.
    [[nodiscard]] Scores crossStage(const Stage& stage, const Scores& outside) const
    {
        const std::vector<std::int64_t> columns = occupancies(m_part, stage);
        Rows rows = rowsOf(outside, columns.size());
        const Scores start = stage.pricings.size() > 1 ? rows.scores : Scores();
        Scores inside(outside.size(), impossible);
        for (const Pricing& pricing : stage.pricings) {
            if (!start.empty()) {
                rows.scores = start;
            }
            for (const Dimension dimension : allDimensions) {
                if (m_keepGoing()) {
                    crossDimension(dimension, movesOf(stage, pricing, dimension, columns), rows);
                }
            }
            for (const Index tile : rows.tiles) {
                for (const Score score : std::span(rows.scores).subspan(rows.starts[tile], rows.width)) {
                    inside[tile] = std::min(inside[tile], score);
                }
            }
        }
        return inside;
    }

    /// It works in place, since a tile comes before its multiples.
    void crossDimension(Dimension dimension, const std::vector<Move>& moves, Rows& rows) const
    {
        const bool mayStay = !moves.empty() && moves.front().value == 1;
        if (mayStay && moves.size() == 1) {
            return;
        }
        std::vector<std::vector<const Move*>> movesFrom;
        for (const TileLattice::Divisor& divisor : m_lattice.divisors(dimension)) {
            movesFrom.emplace_back();
            for (const Move& move : moves) {
                if (move.value > 1 && divisor.rest % move.value == 0) {
                    movesFrom.back().push_back(&move);
                }
            }
        }
        for (const Index tile : rows.tiles) {
            Score* const own = &rows.scores[rows.starts[tile]];
            if (!mayStay) {
                std::fill_n(own, rows.width, impossible);
            }
            for (const Move* move : movesFrom[m_digits[tile][dimension]]) {
                if (const Index start = rows.starts[tile + move->offset]; start != Rows::none) {
                    const Score* const larger = &rows.scores[start];
                    const Score score = move->score;
                    for (const auto& [from, to] : move->columns) {
                        own[to] = std::min(own[to], larger[from] + score);
                    }
                }
            }
        }
    }

    /// What a stage adds for the factors of the tile `step`, just outside `tile`.
    [[nodiscard]] Score scoreOfStep(const Stage& stage, const Pricing& pricing, Index tile, Index step) const
    {
        Score score = 0;
        std::int64_t children = 1;
        for (const Dimension dimension : allDimensions) {
            const Factor& factor = factorOf(step, dimension);
            if (!m_program.allows(stage, dimension, factor.value) ||
                m_lattice.divisors(dimension)[m_digits[tile][dimension]].rest % factor.value != 0) {
                return impossible;
            }
            score += factor.log * pricing.weights[dimension];
            children *= factor.value;
        }
        return stage.slot.isSpatial && children > stage.children ? impossible : score;
    }

    /// The first of a stage's best choices.
    [[nodiscard]] std::pair<Index, const Pricing*> bestStep(std::size_t stageIndex, Index tile) const
    {
        const Stage& stage = m_stages[stageIndex];
        std::pair<Index, const Pricing*> best{0, &stage.pricings.front()};
        Score least = impossible / 2;
        for (Index step = 0; tile + step < m_digits.size(); ++step) {
            const Score outside = m_outside[stageIndex][tile + step];
            for (const Pricing& pricing : stage.pricings) {
                const Score score = outside < least ? outside + scoreOfStep(stage, pricing, tile, step) : impossible;
                if (score < least) {
                    least = score;
                    best = {step, &pricing};
                }
            }
        }
        return best;
    }

    [[nodiscard]] Schedule traceOutwards() const
    {
        const SearchSpace& space = m_program.space();
        Schedule schedule = m_program.start();
        for (LevelSchedule& loops : schedule) {
            loops.temporal = loops.spatial = unitExtents;
            loops.alongY = 0;
        }
        Index tile = 0;
        for (std::size_t index = 0; index < m_outside.size(); ++index) {
            const Stage& stage = m_stages[index];
            const auto [step, pricing] = bestStep(index, tile);
            const Extents factors = m_lattice.tileAt(step).extents;
            LevelSchedule& loops = schedule[stage.slot.level];
            multiplyBy(factorsAt(schedule, stage.slot), factors);
            loops.alongY |= stage.isAlongY ? loopsOf(factors) : 0;
            loops.order = orderStartingWith(space.rules(stage.slot.level).innermost, pricing->order);
            tile += step;
        }
        for (const Dimension dimension : allDimensions) {
            schedule.back().temporal[dimension] = space.problem().sizes[dimension] / factorOf(tile, dimension).value;
        }
        return schedule;
    }

    const Program& m_program;
    const std::vector<Stage>& m_stages;
    const std::function<bool()>& m_keepGoing;
    Problem m_part;
    TileLattice m_lattice;
    std::array<std::vector<Factor>, dimensionCount> m_factors;            ///< as the lattice's divisors
    std::array<std::vector<std::vector<Index>>, dimensionCount> m_primes; ///< of each factor, as tiles
    std::vector<std::array<std::uint16_t, dimensionCount>> m_digits;      ///< of each tile: its places in m_factors
    std::vector<Scores> m_outside;                                        ///< of each stage but the last
};

} // namespace

std::optional<Solution> solve(const Program& program, const std::function<bool()>& keepGoing)
{
    return keepGoing() ? Solver(program, keepGoing).run() : std::nullopt;
}

} // namespace accelscope::spatial::cosa
