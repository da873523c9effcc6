#include "simulators/spatial/timeloop/architecture_reader.h"

#include "core/base/text.h"
#include "simulators/spatial/timeloop/components.h"
#include "simulators/spatial/timeloop/constraints_reader.h"
#include "simulators/spatial/timeloop/document.h"

#include <fmt/core.h>

#include <algorithm>
#include <utility>

namespace accelscope::spatial {
namespace {

const YamlNode& entryOrNothing(const YamlNode& map, std::string_view key)
{
    static const YamlNode nothing;
    const YamlNode* entry = findKey(map, {key});
    return entry != nullptr ? *entry : nothing;
}

std::int64_t countAt(const YamlNode& map, std::string_view key, std::int64_t fallback)
{
    const YamlNode& entry = entryOrNothing(map, key);
    return entry.isNull() ? fallback : integerFrom(entry, 1, maxInstances);
}

std::int64_t instanceProduct(const YamlNode& place, std::int64_t a, std::int64_t b)
{
    if (a * b > maxInstances) {
        throw place.error(fmt::format("this makes {} instances, and the limit is {}", a * b, maxInstances));
    }
    return a * b;
}

/// Of instances, meshX and meshY, any two give the third, and one row is the default.
void setMesh(Units& units, const YamlNode& attributes, std::int64_t instances)
{
    const std::int64_t x = countAt(attributes, "meshX", 0);
    const std::int64_t y = countAt(attributes, "meshY", 0);
    units.instances = instances > 0
                          ? instances
                          : instanceProduct(attributes, std::max<std::int64_t>(x, 1), std::max<std::int64_t>(y, 1));
    units.meshX = x > 0 ? x : std::max<std::int64_t>(1, units.instances / std::max<std::int64_t>(y, 1));
    if (y > 0 && units.meshX * y != units.instances) {
        throw entryOrNothing(attributes, "meshY")
            .error(fmt::format("{} has {} instances, which is not meshX x meshY = {} x {}", units.name, units.instances,
                               units.meshX, y));
    }
}

Hardware readFlat(const YamlNode& section)
{
    checkKeys(section, {"arithmetic", "storage", "constraints"}, {"name", "version"});
    const auto nameOf = [](const YamlNode& node, const std::string& fallback) {
        const YamlNode* name = findValue(node, {"name"});
        return name != nullptr ? name->text() : fallback;
    };
    Hardware hardware;
    Architecture& architecture = hardware.architecture;
    const YamlNode& arithmetic = section.at("arithmetic");
    architecture.arithmetic = readArithmetic(nameOf(arithmetic, "MAC"), arithmetic, {});
    setMesh(architecture.arithmetic, arithmetic, countAt(arithmetic, "instances", 0));
    for (const YamlNode& storage : section.at("storage").items()) {
        Level level =
            readStorage(nameOf(storage, fmt::format("Level{}", architecture.levels.size())), storage, {}, false);
        setMesh(level, storage, countAt(storage, "instances", 0));
        architecture.levels.push_back(std::move(level));
    }
    return hardware;
}

/// Walks the later forms, which list components outermost first.
class HierarchyReader {
public:
    /// Reads v0.2 and v0.3. As in Timeloop, `instances` overrules the ranges in names, and the MAC units may stand
    /// anywhere.
    void readTree(const YamlNode& node, YamlNode inherited, std::int64_t instances)
    {
        checkKeys(node, {"name", "attributes", "local", "subtree"}, {"version", "constraints"});
        inherit(inherited, node);
        if (const YamlNode* name = node.find("name")) {
            instances = instanceProduct(*name, instances, rangeOf(*name));
        }
        for (const YamlNode& component : entryOrNothing(node, "local").items()) {
            checkKeys(component, {"name", "class", "subclass", "attributes", "enabled"}, {"required_actions"});
            if (!isEnabled(component)) {
                continue;
            }
            const YamlNode& name = component.at("name");
            Units& units = addComponent(component, name.text().substr(0, name.text().find('[')), inherited);
            const YamlNode& own = entryOrNothing(component, "attributes");
            setMesh(units, findKey(own, {"meshX", "meshY"}) != nullptr ? own : inherited,
                    countAt(own, "instances",
                            countAt(inherited, "instances", instanceProduct(name, instances, rangeOf(name)))));
        }
        const std::vector<YamlNode>& subtrees = entryOrNothing(node, "subtree").items();
        if (subtrees.size() > 1) {
            throw notModelled(subtrees[1], "a second subtree beside the first");
        }
        for (const YamlNode& subtree : subtrees) {
            readTree(subtree, inherited, instances);
        }
    }

    /// Reads v0.4. A container holds all that follows it.
    void readNodes(const YamlNode& list)
    {
        for (const YamlNode& node : list.items()) {
            // Refused here already, since each level of a parallel branch gets a constraint from each of the others.
            if (m_hardware.architecture.levels.size() > maxLevels) {
                throw node.error(fmt::format("an architecture may have at most {} levels", maxLevels));
            }
            if (isOneOf(node.tag, {"Hierarchical", "Parallel"})) {
                readBranch(node);
            } else if (isOneOf(node.tag, {"Container", "Component", ""})) {
                readLeaf(node);
            } else if (!isOneOf(node.tag, {"Nothing"})) {
                throw notModelled(node, fmt::format("a node of the kind {}", inQuotes("!" + node.tag)));
            }
        }
    }

    Hardware finish(const YamlNode& section)
    {
        if (!m_hasArithmetic) {
            throw section.error("the architecture has no MAC units. End it with a component of class intmac");
        }
        std::ranges::reverse(m_hardware.architecture.levels);
        return std::move(m_hardware);
    }

private:
    static bool isEnabled(const YamlNode& component)
    {
        const YamlNode* enabled = component.find("enabled");
        return enabled == nullptr || enabled->boolean();
    }

    /// Returns 168 for "PE[0..167]".
    static std::int64_t rangeOf(const YamlNode& name)
    {
        const std::string_view text = name.text();
        const std::size_t open = text.find('[');
        if (open == std::string_view::npos) {
            return 1;
        }
        const std::size_t dots = text.find("..", open);
        if (dots != std::string_view::npos && text.ends_with(']')) {
            const auto first = parseInteger(trimmed(text.substr(open + 1, dots - open - 1)));
            const auto last = parseInteger(trimmed(text.substr(dots + 2, text.size() - dots - 3)));
            if (first && last && *first >= 0 && *last >= *first && *last - *first < maxInstances) {
                return *last - *first + 1;
            }
        }
        throw name.error(
            fmt::format("{} needs a range of at most {} instances, as in PE[0..15]", inQuotes(text), maxInstances));
    }

    void inherit(YamlNode& inherited, const YamlNode& container)
    {
        const YamlNode& attributes = entryOrNothing(container, "attributes");
        checkSharedAttributes(attributes);
        inherited.kind = YamlNode::Kind::Map;
        std::erase_if(inherited.children,
                      [&](const YamlNode& outer) { return findKey(attributes, {outer.key}) != nullptr; });
        inherited.children.insert(inherited.children.begin(), attributes.children.begin(), attributes.children.end());
        if (const YamlNode* period = findKey(attributes, {"global_cycle_seconds"})) {
            m_hardware.clockMhz = 1 / (numberFrom(*period, 1e-12, 1e-3) * 1e6);
        }
    }

    Units& addComponent(const YamlNode& component, std::string name, const YamlNode& inherited)
    {
        const YamlNode& kind = component.at("class");
        const std::string word = lowerCase(kind.text());
        const auto mentions = [&](Keys parts) {
            return std::ranges::any_of(parts,
                                       [&](std::string_view part) { return word.find(part) != std::string::npos; });
        };
        const YamlNode& attributes = entryOrNothing(component, "attributes");
        Architecture& architecture = m_hardware.architecture;
        if (mentions({"dram", "sram", "regfile", "reg", "storage", "buffer"})) {
            return architecture.levels.emplace_back(
                readStorage(std::move(name), attributes, inherited, mentions({"dram"})));
        }
        if (!mentions({"mac", "compute"})) {
            throw kind.error(
                fmt::format("the class {} is not modelled. Components may be storage (DRAM, SRAM, regfile, "
                            "smartbuffer, storage) or MAC units (intmac, fpmac, compute)",
                            inQuotes(kind.text())));
        }
        if (std::exchange(m_hasArithmetic, true)) {
            throw notModelled(component, fmt::format("a second kind of MAC unit ({})", inQuotes(name)));
        }
        architecture.arithmetic = readArithmetic(std::move(name), attributes, inherited);
        return architecture.arithmetic;
    }

    void readBranch(const YamlNode& node)
    {
        checkKeys(node, {"nodes"});
        const std::size_t firstLevel = m_hardware.architecture.levels.size();
        const std::size_t firstConstraint = m_hardware.constraints.size();
        readNodes(node.at("nodes"));
        if (!isOneOf(node.tag, {"Parallel"})) {
            return;
        }
        // A tensor lives in one of the parallel buffers, so what one keeps, the others bypass.
        std::vector<Directive> own(m_hardware.constraints.begin() + static_cast<std::ptrdiff_t>(firstConstraint),
                                   m_hardware.constraints.end());
        for (const YamlNode& branch : node.at("nodes").items()) {
            if (isOneOf(branch.tag, {"Nothing"}) && branch.isMap()) {
                for (const YamlNode& entry : entryOrNothing(branch, "constraints").entries()) {
                    own.push_back(makeDirective(entry, entry.key, {.kind = YamlNode::Kind::Scalar}, entry));
                }
            }
        }
        for (const Directive& directive : own) {
            const YamlNode* keep = findKey(directive.body, {"keep", "keep_only"});
            for (std::size_t level = firstLevel; keep != nullptr && level < m_hardware.architecture.levels.size();
                 ++level) {
                Directive bypass = directive;
                bypass.target.scalar = m_hardware.architecture.levels[level].name;
                bypass.body.children = {*keep};
                bypass.body.children.front().key = "bypass";
                if (bypass.target.scalar != directive.target.scalar) {
                    m_hardware.constraints.push_back(std::move(bypass));
                }
            }
        }
    }

    void readLeaf(const YamlNode& node)
    {
        checkKeys(node, {"name", "class", "subclass", "attributes", "spatial", "constraints", "enabled"},
                  {"required_actions"});
        if (!isEnabled(node)) {
            return;
        }
        const YamlNode& name = node.at("name");
        const bool isContainer = node.tag.empty() ? node.find("class") == nullptr : isOneOf(node.tag, {"Container"});
        YamlNode fanOutName = name;
        const bool fansOut = addFanOut(node, fanOutName.scalar);
        if (isContainer) {
            inherit(m_inherited, node);
        } else if (m_hasArithmetic) {
            throw notModelled(node, fmt::format("a component ({}) below the MAC units", inQuotes(name.text())));
        } else {
            Units& units = addComponent(node, name.text(), m_inherited);
            units.instances = m_mesh.total();
            units.meshX = m_mesh.x;
        }
        for (const YamlNode& entry : entryOrNothing(node, "constraints").entries()) {
            Directive directive = makeDirective(entry, entry.key, name, entry);
            if (fansOut && (isContainer || directive.kind == Directive::Kind::Spatial)) {
                directive.target = fanOutName;
            } else if (isContainer || m_hasArithmetic) {
                continue; // there are no loops here to constrain
            }
            m_hardware.constraints.push_back(std::move(directive));
        }
    }

    /// Timeloop's front end gives each fan-out a level of its own, which holds nothing.
    bool addFanOut(const YamlNode& node, std::string& name)
    {
        const YamlNode& spatial = entryOrNothing(node, "spatial");
        checkKeys(spatial, {"meshX", "meshY"});
        const FanOut fanOut{.x = countAt(spatial, "meshX", 1), .y = countAt(spatial, "meshY", 1)};
        if (fanOut.total() == 1) {
            return false;
        }
        Level level;
        level.alias = name;
        name = fmt::format("inter_{}_spatial", name);
        level.name = name;
        level.instances = m_mesh.total();
        level.meshX = m_mesh.x;
        level.entries = 0;
        m_hardware.architecture.levels.push_back(std::move(level));
        (void)instanceProduct(spatial, m_mesh.total(), instanceProduct(spatial, fanOut.x, fanOut.y));
        m_mesh = {.x = m_mesh.x * fanOut.x, .y = m_mesh.y * fanOut.y};
        return true;
    }

    Hardware m_hardware;
    bool m_hasArithmetic = false;
    YamlNode m_inherited; ///< v0.4: the attributes of the containers so far
    FanOut m_mesh;        ///< v0.4: their fan-outs' product
};

Hardware readSection(const YamlNode& section)
{
    if (findKey(section, {"nodes", "subtree", "local"}) == nullptr) {
        return readFlat(section);
    }
    HierarchyReader reader;
    if (const YamlNode* nodes = section.find("nodes")) {
        checkKeys(section, {"nodes"}, {"version"});
        reader.readNodes(*nodes);
    } else {
        reader.readTree(section, {}, 1);
    }
    return reader.finish(section);
}

} // namespace

Hardware readHardware(const YamlNode& root)
{
    const YamlNode* section = findKey(root, {"arch", "architecture"});
    if (section == nullptr) {
        throw root.error("there is no 'arch' or 'architecture' section. Give a Timeloop architecture");
    }
    Hardware hardware = readSection(*section);
    if (const YamlNode* table = findKey(root, {"ERT"})) {
        readEnergyTable(*table, hardware.architecture.arithmetic);
    }
    const std::vector<Level>& levels = hardware.architecture.levels;
    if (const std::string fault = findStructuralFault(hardware.architecture); !fault.empty()) {
        throw section->error(fault);
    }
    for (const Level& level : levels) {
        if (std::ranges::count(levels, level.name, &Level::name) > 1) {
            throw section->error(fmt::format("two levels are named {}. Rename one", inQuotes(level.name)));
        }
    }
    for (const YamlNode* holder : {section, &root}) {
        const std::vector<Directive> more = readConstraintSections(*holder);
        hardware.constraints.insert(hardware.constraints.end(), more.begin(), more.end());
    }
    return hardware;
}

} // namespace accelscope::spatial
