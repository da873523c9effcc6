#include "tests/simulators/spatial/spatial_examples.h"

#include "core/base/text.h"
#include "core/io/files.h"
#include "simulators/spatial/spatial_simulator.h"
#include "tests/support/reference.h"

#include <fmt/core.h>

#include <algorithm>

namespace accelscope::testing {

using namespace spatial;

namespace {

template <typename T>
T oneOf(Random& random, std::initializer_list<T> values)
{
    return values.begin()[random.below(values.size())];
}

} // namespace

Result runSpatial(const Arguments& arguments, const std::vector<InputFile>& files)
{
    return simulate(*makeSimulator(), arguments, files);
}

std::string countsOf(const Result& result, std::string_view level, std::string_view tensor)
{
    const Table* table = result.findTable("levels");
    for (std::size_t row = 0; table != nullptr && row < table->rowCount(); ++row) {
        if (table->at(row, "level").text() == level && table->at(row, "tensor").text() == tensor) {
            std::vector<std::string> counts;
            for (const char* column : {"tile", "instances", "reads", "fills", "updates"}) {
                counts.push_back(table->at(row, column).toString());
            }
            return joined(counts, " ");
        }
    }
    return table != nullptr ? "bypassed" : result.reason;
}

bool hasWarning(const Result& result, std::string_view part)
{
    return joined(result.warnings, "\n").find(part) != std::string::npos;
}

bool TimeloopCase::hasTag(std::string_view tag) const
{
    const std::vector<std::string> tags = record.at("tags").texts();
    return std::ranges::find(tags, tag) != tags.end();
}

std::vector<TimeloopCase> timeloopCases()
{
    std::vector<TimeloopCase> cases;
    const std::string lines = readFile(referencePath("timeloop/cases.jsonl"));
    for (const std::string_view line : split(trimmed(lines), '\n')) {
        YamlNode record = parseYaml("cases.jsonl", line);
        const std::string text = fmt::format("{}\nproblem: {}\nmapping: {}\n",
                                             readFile(referencePath("timeloop/arch/" + record.at("arch").text())),
                                             record.at("problem").flow(), record.at("mapping").flow());
        InputFile file = InputFile::fromBytes(record.at("id").text() + ".yaml", text);
        cases.push_back({std::move(record), std::move(file)});
    }
    return cases;
}

Hardware timeloopHardware(const std::string& name)
{
    return readHardware(parseYaml(name, readFile(referencePath("timeloop/arch/" + name))));
}

Architecture roomyArchitecture(std::size_t levels)
{
    Architecture architecture{.levels = std::vector<Level>(levels)};
    for (Level& level : architecture.levels) {
        level.instances = level.meshX = maxInstances;
    }
    architecture.arithmetic = architecture.levels.front();
    return architecture;
}

Architecture smallArchitecture(Random& random, std::size_t mostLevels)
{
    Architecture architecture;
    architecture.levels.resize(2 + random.below(mostLevels - 1));
    FanOut mesh;
    double wordPj = 100;
    for (std::size_t index = architecture.levels.size(); index-- > 0;) {
        Level& level = architecture.levels[index];
        level.name = fmt::format("L{}", index);
        level.instances = mesh.total();
        level.meshX = mesh.x;
        if (index != architecture.top()) {
            level.entries =
                oneOf<std::int64_t>(random, {3, 4, 6, 9, 16}) * static_cast<std::int64_t>(1 + index * index);
        }
        level.blockSize = oneOf<std::int64_t>(random, {1, 1, 2, 3, 4});
        level.setAccessPj(wordPj * static_cast<double>(level.blockSize));
        wordPj *= oneOf(random, {0.1, 0.3, 0.6});
        level.readBandwidth = oneOf(random, {0.0, 0.0, 1.0, 2.5});
        level.writeBandwidth = oneOf(random, {0.0, 0.0, 1.0, 2.0});
        level.sharedBandwidth = oneOf(random, {0.0, 0.0, 0.0, 1.5});
        mesh.x *= oneOf<std::int64_t>(random, {1, 1, 2, 3, 4});
        mesh.y *= oneOf<std::int64_t>(random, {1, 1, 1, 2});
    }
    architecture.arithmetic = {.name = "MAC", .instances = mesh.total(), .meshX = mesh.x, .energyPj = 1};
    return architecture;
}

void addDetailedCosts(Random& random, Architecture& architecture)
{
    const bool packsValues = random.chance(0.4);
    architecture.arithmetic.clockPj = oneOf(random, {0.0, 0.5, 5.0});
    for (Level& level : architecture.levels) {
        level.fillPj *= oneOf(random, {0.5, 1.0, 3.0});
        level.updatePj *= oneOf(random, {0.5, 1.0, 3.0});
        level.wires.fillPj = oneOf(random, {0.0, 2.0});
        level.gatedLeakPj = oneOf(random, {0.0, 0.0, 3.0});
        level.clusterSize = level.instances % 2 == 0 ? oneOf(random, {1, 1, 2}) : 1;
        for (std::int64_t& bits : level.valueBits) {
            bits = packsValues ? oneOf(random, {4, 8, 12}) : 0;
        }
    }
    if (random.chance(0.5)) {
        const dram::Device& device = dram::deviceNamed(oneOf(random, {"ddr4", "lpddr4"}));
        architecture.dram = {device, random.chance(0.5), random.chance(0.5)};
        Level& top = architecture.levels.back();
        top.readBandwidth = top.writeBandwidth = 0;
        top.sharedBandwidth = oneOf(random, {4.0, 32.0});
    }
}

Problem smallProblem(Random& random, int primes)
{
    Problem problem;
    for (int count = 0; count < primes; ++count) {
        const Dimension dimension = oneOf(random, {R, R, R, P, P, P, P, K, K, K, S, Q, C, C, N, G});
        problem.sizes[dimension] *= oneOf<std::int64_t>(random, {2, 2, 2, 3});
    }
    for (const Dimension dimension : {R, S, P, Q}) {
        problem.pitch[dimension] = oneOf<std::int64_t>(random, {1, 1, 1, 1, 2, 3});
    }
    return problem;
}

Schedule anySchedule(Random& random, const Problem& problem, std::size_t levels)
{
    Schedule schedule(levels);
    for (LevelSchedule& level : schedule) {
        random.shuffle(level.order);
        level.kept = static_cast<Mask>(random.below(8));
        level.kept |= static_cast<Mask>(random.below(8));
    }
    schedule.back().kept = everyTensor;
    for (const Dimension dimension : allDimensions) {
        for (const std::int64_t prime : primeFactors(problem.sizes[dimension])) {
            const Slot slot{.level = random.below(levels), .isSpatial = random.chance(0.25)};
            factorsAt(schedule, slot)[dimension] *= prime;
        }
    }
    return schedule;
}

} // namespace accelscope::testing
