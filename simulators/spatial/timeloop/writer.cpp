#include "simulators/spatial/timeloop/writer.h"

#include "core/base/text.h"
#include "core/io/yaml.h"
#include "simulators/spatial/model/diagnosis.h"
#include "simulators/spatial/model/uneven/remainders.h"

#include <fmt/core.h>

#include <cmath>
#include <limits>

namespace accelscope::spatial {
namespace {

std::string levelText(const Level& level)
{
    std::string text = fmt::format("    - name: {}\n      instances: {}\n      meshX: {}\n", yamlScalar(level.name),
                                   level.instances, level.meshX);
    const auto add = [&](std::string_view key, const auto& value) {
        text += fmt::format("      {}: {}\n", key, value);
    };
    if (level.entries == unlimitedWords) {
        add("technology", "DRAM");
    } else if (level.entries > std::numeric_limits<std::uint32_t>::max()) {
        add("technology", fmt::format("DRAM # unlimited, since Timeloop cannot read {} entries", level.entries));
    } else {
        add("entries", level.entries);
    }
    if (level.multipleBuffering != 1) {
        add("multiple-buffering", decimal(level.multipleBuffering));
    }
    add("word-bits", level.wordBits);
    add("block-size", level.blockSize);
    if (level.clusterSize > 1) {
        add("cluster-size", level.clusterSize);
    }
    const auto addBandwidth = [&](std::string_view key, double words) {
        if (words > 0) {
            add(key, decimal(words));
        }
    };
    addBandwidth("read_bandwidth", level.readBandwidth);
    addBandwidth("write_bandwidth", level.writeBandwidth);
    addBandwidth("shared_bandwidth", level.sharedBandwidth);
    add("vector-access-energy", decimal(level.prices().readPj) + (level.isEnergyEstimated ? " # estimated" : ""));
    add("addr-gen-energy", "0.0");
    return text;
}

/// An entry of the energy table, or nothing if the level's one `vector-access-energy` says all.
std::string levelEntry(const Level& level, double standbyPj)
{
    const AccessPrices prices = level.prices();
    const double leakPj = level.gatedLeakPj + standbyPj;
    if (prices.fillPj == prices.readPj && prices.updatePj == prices.readPj && leakPj == 0) {
        return {};
    }
    return fmt::format("    - name: {}\n      actions: [{{name: read, energy: {}}}, {{name: write, energy: {}}},\n"
                       "                {{name: update, energy: {}}}, {{name: leak, energy: {}}}]{}\n",
                       yamlScalar(level.name), decimal(prices.readPj), decimal(prices.fillPj), decimal(prices.updatePj),
                       decimal(leakPj), standbyPj > 0 ? " # the whole chip's leakage and clock" : "");
}

/// Timeloop stops at a MAC's `energy` that is no 32-bit integer, so any other goes into an energy table.
std::string architectureText(const Architecture& architecture)
{
    const Units& macs = architecture.arithmetic;
    const std::string name = yamlScalar(replacedAll(macs.name, ".", "_")); // a table's names are paths
    const bool isWhole = macs.energyPj == std::floor(macs.energyPj) && macs.energyPj < 1e9;
    const char* remark = macs.isEnergyEstimated ? " # estimated" : "";
    std::string text =
        fmt::format("arch:\n  arithmetic: {{name: {}, instances: {}, meshX: {}, word-bits: {}{}\n  storage:\n", name,
                    macs.instances, macs.meshX, macs.wordBits,
                    isWhole ? fmt::format(", energy: {:.0f}}}{}", macs.energyPj, remark) : "}");
    std::string table;
    if (!isWhole) {
        table = fmt::format("    - {{name: {}, actions: [{{name: compute, energy: {}}}]}}{}\n", name,
                            decimal(macs.energyPj), remark);
    }
    for (const Level& level : architecture.levels) {
        text += levelText(level);
        table += levelEntry(level, &level == &architecture.levels.back() ? architecture.standbyPj() : 0);
    }
    return table.empty() ? text : text + "ERT:\n  version: 0.3\n  tables:\n" + table;
}

std::string problemText(const Problem& problem, bool hasGroups)
{
    const Extents& size = problem.sizes;
    const char* groups = hasGroups ? "[[G]], " : "";
    const std::string weights =
        fmt::format("      - name: Weights\n        projection: [{}[[C]], [[K]], [[R]], [[S]]]\n", groups);
    return fmt::format(R"(problem:
  shape:
    name: convolution
    dimensions: [R, S, P, Q, C, K, N{0}]
    coefficients:
      - {{name: Wstride, default: 1}}
      - {{name: Hstride, default: 1}}
      - {{name: Wdilation, default: 1}}
      - {{name: Hdilation, default: 1}}
    data-spaces:
{2}      - name: Inputs
        projection: [{1}[[N]], [[C]], [[R, Wdilation], [P, Wstride]], [[S, Hdilation], [Q, Hstride]]]
      - name: Outputs
        projection: [{1}[[N]], [[K]], [[Q]], [[P]]]
        read-write: True
)",
                       hasGroups ? ", G" : "", groups, problem.hasWeights ? weights : "") +
           fmt::format("  instance: {{R: {}, S: {}, P: {}, Q: {}, C: {}, K: {}, N: {}{}, Wstride: {}, Hstride: {}, "
                       "Wdilation: {}, Hdilation: {}}}\n",
                       size[R], size[S], size[P], size[Q], size[C], size[K], size[N],
                       hasGroups ? fmt::format(", G: {}", size[G]) : "", problem.pitch[P], problem.pitch[Q],
                       problem.pitch[R], problem.pitch[S]);
}

std::string letters(const LoopOrder& order, Mask dimensions)
{
    std::string text;
    for (const Dimension dimension : order) {
        text += contains(dimensions, dimension) ? ProblemNames().dimensions[dimension] : "";
    }
    return text;
}

/// The comma of a last bound would end a plain scalar between braces.
std::string quotedIfUneven(const std::string& loops)
{
    return loops.find(',') == std::string::npos ? loops : "'" + replacedAll(loops, "'", "''") + "'";
}

std::string factorText(const Extents& factors, const Extents& lastBounds, Mask dimensions)
{
    std::vector<std::string> parts;
    for (const Dimension dimension : dimensionsIn(dimensions)) {
        parts.push_back(fmt::format("{}{}{}", ProblemNames().dimensions[dimension], factors == lastBounds ? "" : "=",
                                    boundsText(factors[dimension], lastBounds[dimension])));
    }
    return quotedIfUneven(joined(parts, " "));
}

std::string mappingText(const Architecture& architecture, const Problem& problem, const Schedule& schedule,
                        Mask dimensions)
{
    const Mask tensors = problem.tensors();
    const Schedule lastBounds = lastBoundsOf(schedule, problem);
    std::string text = "mapping:\n";
    for (std::size_t index = 0; index < schedule.size(); ++index) {
        const LevelSchedule& level = schedule[index];
        const std::string start = fmt::format("  - {{target: {}, type: ", yamlScalar(architecture.levels[index].name));
        text += fmt::format("{}datatype, keep: [{}], bypass: [{}]}}\n", start, tensorList(level.kept & tensors),
                            tensorList(~level.kept & tensors));
        if (architecture.fanOut(index).total() > 1 || volume(level.spatial) > 1) {
            const std::string alongX = letters(level.spatialOrder, dimensions & ~level.alongY);
            text += fmt::format("{}spatial, factors: {}, permutation: {}{}, split: {}}}\n", start,
                                factorText(level.spatial, lastBounds[index].spatial, dimensions), alongX,
                                letters(level.spatialOrder, dimensions & level.alongY), alongX.size());
        }
        text += fmt::format("{}temporal, factors: {}, permutation: {}}}\n", start,
                            factorText(level.temporal, lastBounds[index].temporal, dimensions),
                            letters(level.order, dimensions));
    }
    return text;
}

} // namespace

std::string decimal(double value)
{
    const std::string text = fmt::format("{}", value);
    return text.find_first_of(".e") == std::string::npos ? text + ".0" : text;
}

std::string commentLines(const std::vector<std::string>& comments)
{
    std::string text;
    for (const std::string& comment : comments) {
        text += "# " + replacedAll(replacedAll(comment, "\n", " "), "\r", " ") + "\n";
    }
    return text;
}

std::string timeloopInput(const Architecture& architecture, const Problem& problem, const Schedule& schedule,
                          const std::vector<std::string>& comments)
{
    const bool hasGroups = problem.sizes[G] > 1;
    return commentLines(comments) + architectureText(architecture) + problemText(problem, hasGroups) +
           mappingText(architecture, problem, schedule, hasGroups ? everyDimension : everyDimension & ~bit(G));
}

std::string shortFormOfLevel(const Architecture& architecture, const ProblemNames& names, const LevelSchedule& level,
                             const LevelSchedule& lastBounds, std::size_t index)
{
    std::vector<std::string> parts;
    if (index != architecture.top()) {
        parts.push_back("keep: [" + tensorList(level.kept, names) + "]");
    }
    const auto add = [&](const std::string& key, const std::string& loops) {
        if (!loops.empty()) {
            parts.push_back(key + quotedIfUneven(loops));
        }
    };
    add("temporal: ", loopList(level.temporal, level.order, names, everyDimension, &lastBounds.temporal));
    add("x: ", loopList(level.spatial, level.spatialOrder, names, ~level.alongY, &lastBounds.spatial));
    add("y: ", loopList(level.spatial, level.spatialOrder, names, level.alongY, &lastBounds.spatial));
    return yamlScalar(architecture.levels[index].name) + ": {" + joined(parts, ", ") + "}";
}

std::string shortForm(const Architecture& architecture, const ProblemNames& names, const Problem& problem,
                      const Schedule& schedule)
{
    const Schedule lastBounds = lastBoundsOf(schedule, problem);
    std::vector<std::string> levels;
    for (std::size_t index = schedule.size(); index-- > 0;) {
        levels.push_back(shortFormOfLevel(architecture, names, schedule[index], lastBounds[index], index));
    }
    return "{" + joined(levels, ", ") + "}";
}

} // namespace accelscope::spatial
