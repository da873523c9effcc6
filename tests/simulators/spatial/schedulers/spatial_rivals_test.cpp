// Does `cosa` solve CoSA's program, and does `gamma` evolve?

#include "core/run/local_context.h"
#include "simulators/spatial/schedulers/cosa/solver.h"
#include "simulators/spatial/setup/network_plan.h"
#include "tests/simulators/spatial/schedulers/cases.h"
#include "tests/simulators/spatial/spatial_examples.h"

#include <QTest>

#include <fmt/core.h>
#include <glpk.h>

#include <algorithm>
#include <cmath>
#include <map>

using namespace accelscope;
using namespace accelscope::spatial;
using namespace accelscope::testing;

namespace {

std::optional<cosa::Solution> solveOnce(const SearchSpace& space)
{
    return cosa::solve(cosa::Program(space), [] { return true; });
}

// CoSA's program for Simba's six levels, written out again as its authors state it. Levels count from 0.

constexpr std::size_t global = 4;
constexpr std::size_t top = 5;
constexpr double infinity = std::numeric_limits<double>::infinity();

struct Buffer {
    std::size_t level;
    Tensor tensor;
    double share;
    double useWeight;
};
constexpr std::array<Buffer, 6> buffers{{{0, Weights, 1, 1},
                                         {1, Outputs, 1, 1},
                                         {2, Weights, 1, 1.01},
                                         {3, Inputs, 1, 1},
                                         {global, Inputs, 0.25, 0},
                                         {global, Outputs, 0.75, 0}}};
constexpr std::array<Slot, 9> places{
    {{0, false}, {1, true}, {1, false}, {2, false}, {3, true}, {3, false}, {4, true}, {4, false}, {5, false}}};

struct Prime {
    Dimension dimension = R;
    std::int64_t value = 2;
    Slot slot;

    [[nodiscard]] double log() const { return std::log2(value); }
};

bool isRelevant(Tensor tensor, Dimension dimension)
{
    return std::string_view(std::array{"RSCK", "PQCN", "PQKN"}.at(tensor)).find("RSPQCKNG"[dimension]) !=
           std::string_view::npos;
}

/// What a prime adds to a buffer's U, but for the halo.
double useOf(const Problem& problem, const Buffer& buffer, const Prime& prime)
{
    if (prime.slot.level > buffer.level || !isRelevant(buffer.tensor, prime.dimension)) {
        return 0;
    }
    return prime.log() + (buffer.tensor == Inputs ? std::log2(problem.pitch[prime.dimension]) : 0);
}

double roomOf(const SearchSpace& space, const Buffer& buffer)
{
    return std::log2(static_cast<double>(space.capacity(buffer.level)) * buffer.share) + 1e-9;
}

/// What a prime adds to 10 Compute + Traffic, but for G.
double costOf(const Prime& prime)
{
    double weight = prime.slot.isSpatial ? 0 : 10;
    for (const Tensor tensor : allTensors) {
        if (prime.slot.level < global && isRelevant(tensor, prime.dimension)) {
            weight += 0.99 * (0.76 + 0.04 * static_cast<double>(prime.slot.level + 1));
        }
        weight += prime.slot == Slot{global, true} ? 0.99 : 0;
    }
    return prime.log() * (weight + (prime.slot.level == top ? 3.01 : 0));
}

double haloOf(const std::vector<Prime>& primes)
{
    double halo = 0;
    for (const Prime& prime : primes) {
        if (prime.dimension <= S && prime.slot.level < top) {
            const bool slides = std::ranges::any_of(primes, [&](const Prime& other) {
                return other.dimension == windowPartner(prime.dimension) && other.slot.level < global;
            });
            halo += slides ? 1 : prime.log();
        }
    }
    return halo;
}

/// The global buffer's loops have the order of `primes`, innermost first.
double objectiveOf(const SearchSpace& space, const std::vector<Prime>& primes)
{
    double total = 0;
    std::array<double, 6> spread{};
    std::array<bool, tensorCount> isFetched{};
    for (const Prime& prime : primes) {
        total += costOf(prime);
        spread.at(prime.slot.level) += prime.slot.isSpatial ? prime.log() : 0;
        if (spread.at(prime.slot.level) > std::log2(space.fanOut(prime.slot.level).total()) + 1e-9) {
            return infinity;
        }
        for (const Tensor tensor : tensorsIn(prime.slot == Slot{global, false} ? everyTensor : 0)) {
            isFetched.at(tensor) = isFetched.at(tensor) || isRelevant(tensor, prime.dimension);
            total += isFetched.at(tensor) ? prime.log() : 0;
        }
    }
    for (const Buffer& buffer : buffers) {
        double use = buffer.level == 3 ? haloOf(primes) : 0;
        for (const Prime& prime : primes) {
            use += useOf(space.problem(), buffer, prime);
        }
        if (use > roomOf(space, buffer)) {
            return infinity;
        }
        total -= 0.1 * buffer.useWeight * use;
    }
    return total;
}

/// Tries every slot for the next prime, and in the global buffer every place among the others.
double leastByEnumeration(const SearchSpace& space, std::vector<Prime> left, std::vector<Prime>& placed)
{
    if (left.empty()) {
        return objectiveOf(space, placed);
    }
    Prime prime = left.back();
    left.pop_back();
    double least = infinity;
    for (const Slot slot : places) {
        prime.slot = slot;
        for (std::ptrdiff_t at = 0; at <= std::ssize(placed); ++at) {
            if (at == 0 || (slot == Slot{global, false} && placed[at - 1].slot == slot)) {
                placed.insert(placed.begin() + at, prime);
                least = std::min(least, leastByEnumeration(space, left, placed));
                placed.erase(placed.begin() + at);
            }
        }
    }
    return least;
}

std::vector<Prime> primesOf(const Schedule& schedule)
{
    std::vector<Prime> primes;
    for (const Slot slot : places) {
        for (const Dimension dimension : schedule[slot.level].order) {
            for (const std::int64_t value : primeFactors(factorsAt(schedule, slot)[dimension])) {
                primes.push_back({dimension, value, slot});
            }
        }
    }
    return primes;
}

/// The program as a mixed-integer one, for layers whose R and S are 1 or prime. A variable counts the equal primes of
/// a slot, and `order` is that of the global buffer's loops.
class MixedIntegerProgram {
public:
    MixedIntegerProgram(const SearchSpace& space, const LoopOrder& order)
    {
        for (const Dimension dimension : allDimensions) {
            const std::vector<std::int64_t> primes = primeFactors(space.problem().sizes[dimension]);
            for (auto first = primes.begin(); first != primes.end();
                 first = std::upper_bound(first, primes.end(), *first)) {
                addPrimes({dimension, *first}, static_cast<double>(std::ranges::count(primes, *first)), order);
            }
        }
        for (const std::size_t level : {1, 3, 4}) {
            addRow(termsOf([&](const Prime& prime) { return prime.slot == Slot{level, true} ? prime.log() : 0; }), 0,
                   std::log2(space.fanOut(level).total()) + 1e-9);
        }
        for (const Buffer& buffer : buffers) {
            Terms use = termsOf([&](const Prime& prime) { return useOf(space.problem(), buffer, prime); });
            for (const Dimension filter : dimensionsIn(buffer.level == 3 ? bit(R) | bit(S) : 0)) {
                addHalo(filter, space.problem().sizes[filter], use);
            }
            addRow(use, 0, roomOf(space, buffer));
            for (const auto& [column, bits] : use) {
                glp_set_obj_coef(m_program.get(), column,
                                 glp_get_obj_coef(m_program.get(), column) - 0.1 * buffer.useWeight * bits);
            }
        }
    }

    double solve()
    {
        glp_iocp options;
        glp_init_iocp(&options);
        options.presolve = GLP_ON;
        options.br_tech = GLP_BR_PCH;
        options.msg_lev = GLP_MSG_OFF;
        const bool isSolved = glp_intopt(m_program.get(), &options) == 0 && glp_mip_status(m_program.get()) == GLP_OPT;
        return isSolved ? glp_mip_obj_val(m_program.get()) : infinity;
    }

private:
    using Terms = std::map<int, double>;

    int addColumn(double most, double cost)
    {
        const int column = glp_add_cols(m_program.get(), 1);
        glp_set_col_kind(m_program.get(), column, GLP_IV);
        glp_set_col_bnds(m_program.get(), column, GLP_DB, 0, most);
        glp_set_obj_coef(m_program.get(), column, cost);
        return column;
    }

    void addRow(const Terms& terms, double least, double most)
    {
        std::vector<int> columns{0};
        std::vector<double> values{0};
        for (const auto& [column, value] : terms) {
            columns.push_back(column);
            values.push_back(value);
        }
        const int row = glp_add_rows(m_program.get(), 1);
        glp_set_mat_row(m_program.get(), row, static_cast<int>(terms.size()), columns.data(), values.data());
        glp_set_row_bnds(m_program.get(), row, least == most ? GLP_FX : GLP_DB, least, most);
    }

    Terms termsOf(const std::function<double(const Prime&)>& weightOf) const
    {
        Terms terms;
        for (const auto& [column, prime] : m_primes) {
            terms[column] = weightOf(prime);
        }
        return terms;
    }

    void addPrimes(Prime prime, double count, const LoopOrder& order)
    {
        const auto inner = std::span(order).first(positionIn(order, prime.dimension) + 1);
        const auto fetched = static_cast<double>(std::ranges::count_if(allTensors, [&](Tensor tensor) {
            return std::ranges::any_of(inner, [&](Dimension dimension) { return isRelevant(tensor, dimension); });
        }));
        Terms all;
        for (const Slot slot : places) {
            prime.slot = slot;
            const int column =
                addColumn(count, costOf(prime) + (slot == Slot{global, false} ? fetched * prime.log() : 0));
            m_primes[column] = prime;
            all[column] = 1;
        }
        addRow(all, count, count);
    }

    /// The filter's prime is in DRAM, or else costs 1 with some outputs inside, or else its logarithm with none.
    void addHalo(Dimension filter, std::int64_t size, Terms& use)
    {
        if (size == 1) {
            return;
        }
        const int sliding = addColumn(1, 0);
        const int still = addColumn(1, 0);
        use[sliding] = 1;
        use[still] = std::log2(size);
        Terms choices =
            termsOf([&](const Prime& prime) { return prime.dimension == filter && prime.slot.level == top; });
        choices[sliding] = choices[still] = 1;
        addRow(choices, 1, 1);
        constexpr double many = 16;
        const Terms outputs = termsOf(
            [&](const Prime& prime) { return prime.dimension == windowPartner(filter) && prime.slot.level < global; });
        for (const auto& [column, weight] : {std::pair(sliding, -1.0), {still, many}}) {
            Terms terms = outputs;
            terms[column] = weight;
            addRow(terms, 0, many);
        }
    }

    std::unique_ptr<glp_prob, void (*)(glp_prob*)> m_program{glp_create_prob(), glp_delete_prob};
    std::map<int, Prime> m_primes; ///< by column
};

} // namespace

class SpatialRivalsTest : public QObject {
    Q_OBJECT

private slots:
    // `cosa`

    void cosaEqualsEnumerationOfItsObjective()
    {
        Random random(3);
        for (int trial = 0; trial < 40; ++trial) {
            Arguments arguments{"arch=ceiba-simba", "workload=deepbench"};
            for (const auto& [name, most] : {std::pair("pes", 3),
                                             {"lanes", 2},
                                             {"lane_macs", 2},
                                             {"output_buffer_words", 3},
                                             {"weight_buffer_words", 4},
                                             {"input_buffer_words", 8}}) {
                arguments.push_back(fmt::format("{}={}", name, random.between(1, most)));
            }
            arguments.push_back(fmt::format("global_buffer_words={}", random.between(4, 24)));
            const Config config = configWith(arguments);
            Problem problem;
            problem.pitch[P] = random.between(1, 2);
            std::vector<Prime> primes;
            for (int count = trial % 4 == 0 ? 5 : 4; count > 0; --count) {
                const Dimension dimension = allDimensions.at(random.below(7));
                primes.push_back({dimension, std::array{2, 2, 3, 5}.at(random.below(4))});
                problem.sizes[dimension] *= primes.back().value;
            }
            const SearchSpace space = spaceOf(config, problem);
            const cosa::Solution solution = solveOnce(space).value_or(cosa::Solution());
            std::vector<Prime> placed;
            const double least = leastByEnumeration(space, primes, placed);
            QVERIFY2(std::abs(solution.objective - least) < 1e-6, std::to_string(trial).c_str());
            QVERIFY2(std::abs(objectiveOf(space, primesOf(solution.schedule)) - least) < 1e-6,
                     std::to_string(trial).c_str());
        }
    }

    void cosaEqualsAMixedIntegerSolverOnThePapersLayers()
    {
        const Config config = configWith({"arch=ceiba-simba", "workload=resnet50"});
        const LocalContext context;
        const NetworkPlan plan(config, context);
        for (const std::size_t index : {0, 8, 18, 23}) { // 7 x 7, 1 x 1 and 3 x 3 with strides, and the classifier
            const SearchSpace space = plan.spaceOf(plan.tasks[index]);
            double least = infinity;
            for (const std::vector<Dimension>& innermost : {std::vector{P, Q, N}, {R, S, K}, {R, S, C}}) {
                least = std::min(least, MixedIntegerProgram(space, orderStartingWith(innermost)).solve());
            }
            const cosa::Solution solution = solveOnce(space).value_or(cosa::Solution());
            QVERIFY2(std::abs(solution.objective - least) < 1e-4, plan.tasks[index].name().c_str());
            QVERIFY(std::abs(objectiveOf(space, primesOf(solution.schedule)) - least) < 1e-4);
        }
    }

    void cosaTightensAShareUntilItsSolutionFits()
    {
        // It counts no halo in the global buffer, and no dilation anywhere.
        const Config config = configWith({"arch=ceiba-simba", "workload=deepbench", "input_buffer_words=256"});
        const SearchSpace space =
            spaceOf(config, {.sizes = {3, 3, 16, 16, 8, 8, 1, 1}, .pitch = {8, 8, 1, 1, 1, 1, 1, 1}});
        cosa::Program program(space);
        const auto solve = [&] { return cosa::solve(program, [] { return true; }).value_or(cosa::Solution()); };
        cosa::Solution solution = solve();
        const double firstObjective = solution.objective;
        QVERIFY(space.findOverflow(solution.schedule));
        for (int round = 0; program.tighten(solution.schedule); ++round) {
            solution = solve();
            QVERIFY(round < 5 && !solution.schedule.empty());
        }
        QVERIFY(!space.findOverflow(solution.schedule));
        QVERIFY(solution.objective >= firstObjective);
    }

    void cosaGivesUpItsSharesWhereTheyLeaveNoSolution()
    {
        // The dataflow keeps all 121 taps on the chip, which CoSA's halo charges to a scratchpad of 12 words.
        const Result result =
            runSpatial({"arch=eyeriss", "constraints=row-stationary", "workload=layer.yaml", "scheduler=cosa"},
                       {InputFile::fromBytes("layer.yaml", "problem: {R: 11, S: 11, P: 4, Q: 4, K: 8}")});
        QCOMPARE(result.status, Status::Ok);
        QVERIFY(result.warnings.empty());
    }

    void cosaFillsTheArrayOfALayerWithTooManyTiles()
    {
        const Result result =
            runSpatial({"arch=ceiba-simba", "workload=layer.yaml", "scheduler=cosa"},
                       {InputFile::fromBytes("layer.yaml", "problem: {P: 840, Q: 840, C: 840, K: 840, N: 840}")});
        QVERIFY(!hasWarning(result, "stands in"));
        QVERIFY(countsOf(result, "Registers", "Weights").starts_with("1 1024 "));
    }

    // `gamma`

    void gammaEvolvesBeyondWhatAsManyNewcomersFind()
    {
        // A population of twice the steps never breeds, and half of it is random.
        const auto logCycles = [](const std::string& population, const std::string& steps) {
            double sum = 0;
            for (int seed = 1; seed <= 3; ++seed) {
                sum += std::log(runSpatial({"arch=ceiba-simba", "workload=deepbench", "scheduler=gamma", population,
                                            steps, fmt::format("seed={}", seed)})
                                    .metrics["cycles"]
                                    .number());
            }
            return sum / 3;
        };
        QVERIFY(logCycles("population=32", "steps=1000") < logCycles("population=2000", "steps=2000") - std::log(1.2));
    }

    void gammaStartsFromAllFactorsInDram()
    {
        const Result result = runSpatial({"arch=ceiba-simba", "workload=deepbench", "scheduler=gamma", "steps=1"});
        QCOMPARE(result.metrics["cycles"], result.metrics["macs"]);
    }
};

QTEST_APPLESS_MAIN(SpatialRivalsTest)
#include "spatial_rivals_test.moc"
