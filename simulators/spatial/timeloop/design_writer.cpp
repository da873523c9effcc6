#include "simulators/spatial/timeloop/design_writer.h"

#include "core/base/text.h"
#include "simulators/spatial/model/diagnosis.h"
#include "simulators/spatial/timeloop/components.h"
#include "simulators/spatial/timeloop/parsing/document.h"
#include "simulators/spatial/timeloop/writer.h"

#include <fmt/core.h>

#include <cmath>
#include <utility>

namespace accelscope::spatial {
namespace {

constexpr std::string_view designHeading =
    "# A design from accelscope, which estimates any energy that is not given.\n";
constexpr std::string_view withoutLinks = "# It has no links between neighbours, though Timeloop assumes them.\n";

using PartKind = Construction::Kind;

/// A map in flow style.
class FlowMap {
public:
    template <typename T>
    void add(std::string_view key, const T& value, bool isNeeded = true)
    {
        if (isNeeded) {
            m_entries.push_back(fmt::format("{}: {}", key, value));
        }
    }
    [[nodiscard]] bool empty() const { return m_entries.empty(); }
    [[nodiscard]] std::string text() const { return "{" + joined(m_entries, ", ") + "}"; }

private:
    std::vector<std::string> m_entries;
};

std::string ranged(const std::string& name, std::int64_t copies)
{
    return yamlScalar(copies > 1 ? fmt::format("{}[0..{}]", name, copies - 1) : name);
}

/// The nearest that gives the very same clock again, if there is one.
double cycleSeconds(double clockMhz)
{
    const double seconds = 1 / (clockMhz * 1e6);
    for (const double other : {seconds, std::nextafter(seconds, 0.0), std::nextafter(seconds, 1.0)}) {
        if (1 / (other * 1e6) == clockMhz) {
            return other;
        }
    }
    return seconds;
}

bool hasOnePrice(const Level& level)
{
    return level.fillPj == level.energyPj && level.updatePj == level.energyPj && level.gatedLeakPj == 0;
}

const char* classOf(const Level& level)
{
    if (level.entries == 0) {
        return "dummy_storage";
    }
    return level.isDram() ? "DRAM" : (level.construction.kind == PartKind::Sram ? "SRAM" : "regfile");
}

FlowMap attributesOf(const Level& level)
{
    FlowMap map;
    if (level.entries == 0) {
        map.add("depth", 0);
        return map;
    }
    const bool fillsRows = level.entries % level.blockSize == 0;
    map.add(fillsRows ? "depth" : "entries", fillsRows ? level.entries / level.blockSize : level.entries,
            level.entries != unlimitedWords);
    map.add("width", level.wordBits * level.blockSize * level.clusterSize);
    map.add("word-bits", level.wordBits);
    map.add("block-size", level.blockSize);
    map.add("cluster-size", level.clusterSize, level.clusterSize > 1);
    map.add("n_banks", level.construction.banks, level.construction.banks > 1);
    map.add("multiple-buffering", decimal(level.multipleBuffering), level.multipleBuffering != 1);
    map.add("read_bandwidth", decimal(level.readBandwidth), level.readBandwidth > 0);
    map.add("write_bandwidth", decimal(level.writeBandwidth), level.writeBandwidth > 0);
    map.add("shared_bandwidth", decimal(level.sharedBandwidth), level.sharedBandwidth > 0);
    map.add("type", dramTypeName(level.construction.dramPjPerBit), level.construction.dramPjPerBit > 0);
    map.add("vector-access-energy", decimal(level.energyPj), !level.isEnergyEstimated && hasOnePrice(level));
    return map;
}

class DesignWriter {
public:
    explicit DesignWriter(const Hardware& hardware) : m_hardware(hardware), m_architecture(hardware.architecture) {}

    std::string write()
    {
        FlowMap shared;
        shared.add("technology", fmt::format("{}nm", m_hardware.nodeNm()), m_hardware.nodeNm() > 0);
        shared.add("global_cycle_seconds", cycleSeconds(m_hardware.clockMhz.value_or(1)),
                   m_hardware.clockMhz.has_value());
        m_text = "architecture:\n  version: 0.3\n";
        openSubtree("System", 1);
        m_text += shared.empty() ? "" : m_indent + "attributes: " + shared.text() + "\n";
        for (std::size_t index = m_architecture.levels.size(); index-- > 0;) {
            addLevel(index);
        }
        addMacs();
        for (const Units& other : m_hardware.others) {
            if (!m_areas.empty()) { // a table that names no part of the architecture is refused
                addArea(ranged(other.name, other.instances), other);
            }
        }
        addConstraints();
        for (const auto& [name, rows] : {std::pair("ERT", &m_energies), {"ART", &m_areas}}) {
            m_text += rows->empty() ? "" : fmt::format("{}:\n  version: 0.3\n  tables:\n{}", name, *rows);
        }
        return m_text;
    }

private:
    void openSubtree(const std::string& name, std::int64_t copies)
    {
        m_text += fmt::format("{0}subtree:\n{0}- name: {1}\n", m_indent, ranged(name, copies));
        m_indent += "  ";
        m_instances *= copies;
        m_hasLocal = false;
    }

    void addComponent(const std::string& name, const Units& units, const std::string& classes, FlowMap attributes)
    {
        const Construction& own = units.construction;
        attributes.add("meshX", units.meshX, units.instances > 1);
        attributes.add("technology", fmt::format("{}nm", own.nodeNm),
                       own.nodeNm > 0 && own.nodeNm != m_hardware.nodeNm());
        m_text += std::exchange(m_hasLocal, true) ? "" : m_indent + "local:\n";
        std::string lines = fmt::format("- name: {}\n{}", ranged(name, units.instances / m_instances), classes);
        lines += own.energyScale != 1 ? "\nenergy_scale: " + decimal(own.energyScale) : "";
        lines += own.areaScale != 1 ? "\narea_scale: " + decimal(own.areaScale) : "";
        m_text += m_indent + replacedAll(lines + "\nattributes: " + attributes.text(), "\n", "\n  " + m_indent) + "\n";
        addArea(yamlScalar(name), units);
    }

    void addLevel(std::size_t index)
    {
        const Level& level = m_architecture.levels[index];
        if (level.instances > m_instances) {
            const std::string above = index < m_architecture.top() ? m_architecture.levels[index + 1].alias : "";
            const std::string& group = above.empty() ? level.group : above;
            openSubtree(group.empty() ? level.name + "_group" : group, level.instances / m_instances);
        }
        std::string classes = fmt::format("class: {}", classOf(level));
        if (level.construction.countsAddresses) {
            classes += level.construction.kind == PartKind::Sram ? "\nsubclass: smartbuffer_SRAM"
                                                                 : "\nsubclass: smartbuffer_RF";
        }
        addComponent(level.name, level, classes, attributesOf(level));
        if (!level.isEnergyEstimated && !hasOnePrice(level)) {
            m_energies +=
                fmt::format("  - name: {}\n    actions: [{{name: read, energy: {}}}, {{name: write, energy: {}}}, "
                            "{{name: update, energy: {}}}, {{name: leak, energy: {}}}]\n",
                            yamlScalar(level.name), decimal(level.energyPj), decimal(level.fillPj),
                            decimal(level.updatePj), decimal(level.gatedLeakPj));
        }
    }

    /// Timeloop stops at an `energy` here that is no integer, so it goes into the table, whose names are paths.
    void addMacs()
    {
        const Units& macs = m_architecture.arithmetic;
        const std::string name = replacedAll(macs.name, ".", "_");
        FlowMap attributes;
        attributes.add("datawidth", macs.wordBits);
        attributes.add("adder_width", macs.construction.accumulatorBits, macs.construction.accumulatorBits > 0);
        addComponent(name, macs, macs.construction.kind == PartKind::FloatMac ? "class: fpmac" : "class: intmac",
                     attributes);
        if (!macs.isEnergyEstimated) {
            m_energies += fmt::format("  - name: {}\n    actions: [{{name: compute, energy: {}}}]\n", yamlScalar(name),
                                      decimal(macs.energyPj));
        }
    }

    void addArea(const std::string& name, const Units& units)
    {
        if (units.isAreaGiven) {
            m_areas += fmt::format("  - {{name: {}, area: {}}}\n", name, decimal(units.areaUm2));
        }
    }

    void addConstraints()
    {
        std::string lines;
        for (std::size_t level = m_architecture.levels.size(); level-- > 0;) {
            const std::string& name = m_architecture.levels[level].name;
            const std::optional<KeepAndBypass> keeping = keepingOf(m_hardware, level);
            if (keeping && (keeping->keep | keeping->bypass) != 0) {
                lines += lineOf(name, keepingDirective(name, *keeping));
            }
            for (const Directive& one : m_hardware.constraints) {
                if (levelNamed(one.target, one.target.text(), m_architecture) == level &&
                    (!keeping || one.kind != Directive::Kind::Datatype)) {
                    lines += lineOf(name, one);
                }
            }
        }
        m_text += lines.empty() ? "" : "architecture_constraints:\n  targets:\n" + lines;
        m_text += m_hardware.asksForRemainders ? "mapspace: {template: ruby}\n" : "";
    }

    static std::string lineOf(const std::string& level, const Directive& directive)
    {
        constexpr std::array types{"temporal", "spatial", "datatype"};
        FlowMap map;
        map.add("target", yamlScalar(level));
        map.add("type", types.at(static_cast<std::size_t>(directive.kind)));
        for (const YamlNode& entry : directive.body.entries()) {
            map.add(entry.key, entry.flow(), !isOneOf(entry.key, {"target", "type"}));
        }
        return "  - " + map.text() + "\n";
    }

    const Hardware& m_hardware;
    const Architecture& m_architecture;
    std::string m_text;
    std::string m_energies;
    std::string m_areas;
    std::string m_indent = "  ";
    std::int64_t m_instances = 1; ///< of the open subtree
    bool m_hasLocal = false;
};

} // namespace

std::string designText(const Hardware& hardware, bool hasLinks, const std::vector<std::string>& comments)
{
    return std::string(designHeading) + std::string(hasLinks ? "" : withoutLinks) + commentLines(comments) +
           DesignWriter(hardware).write();
}

bool isDesignText(std::string_view content)
{
    return content.starts_with(designHeading);
}

bool impliesLinks(std::string_view content)
{
    return !isDesignText(content) || !content.substr(designHeading.size()).starts_with(withoutLinks);
}

std::optional<KeepAndBypass> keepingOf(const Hardware& hardware, std::size_t level)
{
    KeepAndBypass all;
    try {
        for (const Directive& one : hardware.constraints) {
            if (one.kind == Directive::Kind::Datatype &&
                levelNamed(one.target, one.target.text(), hardware.architecture) == level) {
                const KeepAndBypass own = readKeepAndBypass(one.body, ProblemNames());
                all = {all.keep | own.keep, all.bypass | own.bypass};
            }
        }
    } catch (const InputError&) {
        return std::nullopt;
    }
    return (all.keep & all.bypass) == 0 ? std::optional(all) : std::nullopt;
}

Directive keepingDirective(const std::string& level, KeepAndBypass keeping)
{
    return {.kind = Directive::Kind::Datatype,
            .target = {.kind = YamlNode::Kind::Scalar, .scalar = level},
            .body = parseYaml(level, fmt::format("{{keep: [{}], bypass: [{}]}}", tensorList(keeping.keep),
                                                 tensorList(keeping.bypass)))};
}

} // namespace accelscope::spatial
