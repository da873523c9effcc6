#include "simulators/spatial/timeloop/architecture_reader.h"

#include "core/base/text.h"
#include "simulators/spatial/timeloop/accelergy_tables.h"
#include "simulators/spatial/timeloop/components.h"
#include "simulators/spatial/timeloop/constraints_reader.h"
#include "simulators/spatial/timeloop/parsing/document.h"
#include "simulators/spatial/timeloop/parsing/project.h"

#include <fmt/core.h>

#include <algorithm>
#include <set>
#include <utility>

namespace accelscope::spatial {
namespace {

const Keys accelergyKeys{"required_actions", "area_scale", "area_share", "energy_scale"};
const Keys storageClasses{"dram", "sram", "regfile", "reg", "storage", "buffer"};

bool hasClass(const YamlNode& component, Keys parts)
{
    const std::string word = lowerCase(component.at("class").text());
    return std::ranges::any_of(parts, [&](std::string_view part) { return word.find(part) != std::string::npos; });
}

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
    checkFlatKeys(arithmetic, false);
    architecture.arithmetic = readArithmetic({nameOf(arithmetic, "MAC"), arithmetic, {}, ""});
    setMesh(architecture.arithmetic, arithmetic, countAt(arithmetic, "instances", 0));
    for (const YamlNode& storage : section.at("storage").items()) {
        checkFlatKeys(storage, true);
        Level level =
            readStorage({nameOf(storage, fmt::format("Level{}", architecture.levels.size())), storage, {}, ""});
        setMesh(level, storage, countAt(storage, "instances", 0));
        architecture.levels.push_back(std::move(level));
    }
    return hardware;
}

/// Walks the later forms, which list components outermost first.
class HierarchyReader {
public:
    /// The front end hands the variables to every component, as if a container around all of them had those attributes.
    explicit HierarchyReader(const YamlNode& root)
    {
        for (const YamlNode& section : root.entries()) {
            if (isOneOf(section.key, {"variables"})) {
                inherit(m_inherited, section);
            }
        }
    }

    void readTree(const YamlNode& section) { readTree(section, m_inherited, 1); }

    /// Reads v0.2 and v0.3. As in Timeloop, `instances` overrules the ranges in names, and the MAC units may stand
    /// anywhere.
    void readTree(const YamlNode& node, YamlNode inherited, std::int64_t instances)
    {
        checkKeys(node, {"name", "attributes", "local", "subtree"}, {"version", "constraints"});
        inherit(inherited, entryOrNothing(node, "attributes"));
        if (const YamlNode* name = node.find("name")) {
            const std::int64_t copies = instancesInRange(*name, name->text());
            instances = instanceProduct(*name, instances, copies);
            m_group = copies > 1 ? name->text().substr(0, name->text().find('[')) : m_group;
        }
        for (const YamlNode& component : entryOrNothing(node, "local").items()) {
            checkKeys(component, {"name", "class", "subclass", "attributes", "enabled"}, accelergyKeys);
            if (!isEnabled(component) || !isModelled(component)) {
                continue;
            }
            const YamlNode& name = component.at("name");
            Units& units = addComponent(component, name.text().substr(0, name.text().find('[')), inherited);
            nameGroup(units);
            const YamlNode own = knownAttributes(entryOrNothing(component, "attributes"), false);
            setMesh(units, findKey(own, {"meshX", "meshY"}) != nullptr ? own : inherited,
                    countAt(own, "instances",
                            countAt(inherited, "instances",
                                    instanceProduct(name, instances, instancesInRange(name, name.text())))));
        }
        const std::vector<YamlNode>& subtrees = entryOrNothing(node, "subtree").items();
        if (subtrees.size() > 1) {
            throw notModelled(subtrees[1], "a second subtree beside the first",
                              "Nest one in the other, in the order in which data flows");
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
            } else if (isOneOf(node.tag, {"Container", "Component", "Storage", "Compute", "Network", "nomerge", ""})) {
                readLeaf(node);
            } else if (!isOneOf(node.tag, {"Nothing"})) {
                throw notModelled(node, fmt::format("a node of the kind {}", inQuotes("!" + node.tag)),
                                  "Modelled are !Component, !Container, !Hierarchical, !Parallel and !Nothing");
            }
        }
    }

    Hardware finish(const YamlNode& section)
    {
        if (!m_hasArithmetic) {
            throw section.error(
                "the architecture has no MAC units. End it with a component of class intmac, fpmac or compute");
        }
        if (!m_skipped.empty()) {
            m_hardware.warnings.push_back(
                "these components are neither storage nor MAC units, so they cost nothing here, as in Timeloop: " +
                joined(m_skipped, ", "));
        }
        if (!m_unused.empty()) {
            m_hardware.warnings.push_back(
                "these attributes mean nothing to Timeloop's model, and change nothing here: " +
                joined({m_unused.begin(), m_unused.end()}, ", "));
        }
        std::ranges::reverse(m_hardware.architecture.levels);
        return std::move(m_hardware);
    }

private:
    static bool isEnabled(const YamlNode& component)
    {
        const YamlNode* enabled = component.find("enabled");
        return enabled == nullptr || flagFrom(*enabled);
    }

    /// A subtree of several instances names the group that its first level starts. A level that the front end made for
    /// a container names the group below it.
    void nameGroup(const Units& added)
    {
        std::vector<Level>& levels = m_hardware.architecture.levels;
        if (levels.empty() || &added != &levels.back()) {
            return;
        }
        Level& level = levels.back();
        const bool isInContainer = levels.size() > 1 && !levels[levels.size() - 2].alias.empty();
        level.group = isInContainer ? "" : m_group;
        m_group.clear();
        const std::size_t frame = fanOutName("").size();
        if (level.entries == 0 && level.name.size() > frame) {
            const std::string container = level.name.substr(level.name.find('_') + 1, level.name.size() - frame);
            level.alias = fanOutName(container) == level.name ? container : "";
        }
    }

    /// Timeloop passes over a component of any other class, and so do we.
    bool isModelled(const YamlNode& component)
    {
        if (hasClass(component, storageClasses) || hasClass(component, {"mac", "compute"})) {
            return true;
        }
        m_skipped.push_back(fmt::format("{} (class {})", inQuotes(component.at("name").text()),
                                        inQuotes(component.at("class").text())));
        return false;
    }

    /// Returns what Timeloop reads of the attributes, and notes the rest for a warning.
    YamlNode knownAttributes(const YamlNode& attributes, bool isStorage)
    {
        std::vector<const YamlNode*> unknown;
        YamlNode known = timeloopAttributes(attributes, unknown);
        for (const YamlNode* entry : unknown) {
            if (isStorage) {
                refuseSlip(*entry, known);
            }
            m_unused.insert(inQuotes(entry->key));
        }
        return known;
    }

    void inherit(YamlNode& inherited, const YamlNode& given)
    {
        const YamlNode attributes = knownAttributes(given, false);
        inherited.kind = YamlNode::Kind::Map;
        std::erase_if(inherited.children,
                      [&](const YamlNode& outer) { return findKey(attributes, {outer.key}) != nullptr; });
        inherited.children.insert(inherited.children.begin(), attributes.children.begin(), attributes.children.end());
        if (const YamlNode* period = findValue(attributes, {"global_cycle_seconds"})) {
            m_hardware.clockMhz = 1 / (numberFrom(*period, 1e-12, 1e-3) * 1e6);
        }
    }

    Units& addComponent(const YamlNode& component, const std::string& name, const YamlNode& inherited)
    {
        const bool isStorage = hasClass(component, storageClasses);
        YamlNode attributes = knownAttributes(entryOrNothing(component, "attributes"), isStorage);
        for (const std::string_view key : {"energy_scale", "area_scale", "area_share"}) {
            if (const YamlNode* scale = findValue(component, {key})) {
                attributes.children.push_back(*scale);
            }
        }
        const std::string classes = component.at("class").text() + " " + entryOrNothing(component, "subclass").scalar;
        const Component described{name, attributes, inherited, lowerCase(classes)};
        Architecture& architecture = m_hardware.architecture;
        if (isStorage) {
            return architecture.levels.emplace_back(readStorage(described));
        }
        if (std::exchange(m_hasArithmetic, true)) {
            throw notModelled(component, fmt::format("a second kind of MAC unit ({})", inQuotes(name)));
        }
        architecture.arithmetic = readArithmetic(described);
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
        checkKeys(
            node,
            {"name", "class", "subclass", "attributes", "spatial", "constraints", "enabled", "sparse_optimizations"},
            accelergyKeys);
        if (!isEnabled(node)) {
            return;
        }
        const YamlNode& name = node.at("name");
        bool isContainer = node.tag.empty() ? node.find("class") == nullptr : isOneOf(node.tag, {"Container"});
        YamlNode fanOut = name;
        const bool fansOut = addFanOut(node, fanOut.scalar);
        if (isContainer) {
            inherit(m_inherited, entryOrNothing(node, "attributes"));
        } else if (!isModelled(node)) {
            isContainer = true; // only its fan-out is left
        } else if (m_hasArithmetic) {
            throw notModelled(node, fmt::format("a component ({}) below the MAC units", inQuotes(name.text())));
        } else {
            Units& units = addComponent(node, name.text(), m_inherited);
            units.instances = m_mesh.total();
            units.meshX = m_mesh.x;
        }
        m_hardware.sparse.addOwn(name, entryOrNothing(node, "sparse_optimizations"));
        for (const YamlNode& entry : entryOrNothing(node, "constraints").entries()) {
            if (checkFeature(entry)) {
                continue;
            }
            Directive directive = makeDirective(entry, entry.key, name, entry);
            if (fansOut && (isContainer || directive.kind == Directive::Kind::Spatial)) {
                directive.target = fanOut;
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
        name = fanOutName(name);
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
    std::vector<std::string> m_skipped; ///< components
    std::set<std::string> m_unused;     ///< attributes
    std::string m_group;                ///< v0.3: the subtree whose first level is still to come
    YamlNode m_inherited;               ///< v0.4: the attributes of the containers so far
    FanOut m_mesh;                      ///< v0.4: their fan-outs' product
};

Hardware readSection(const YamlNode& section, const YamlNode& root)
{
    if (findKey(section, {"nodes", "subtree", "local"}) == nullptr) {
        return readFlat(section);
    }
    HierarchyReader reader(root);
    if (const YamlNode* nodes = section.find("nodes")) {
        checkKeys(section, {"nodes"}, {"version"});
        reader.readNodes(*nodes);
    } else {
        reader.readTree(section);
    }
    return reader.finish(section);
}

} // namespace

double Hardware::nodeNm() const
{
    for (std::size_t part = architecture.levels.size() + 1; part-- > 0;) {
        if (const double own = architecture.childOf(part).construction.nodeNm; own > 0) {
            return own;
        }
    }
    return 0;
}

Hardware readHardware(const YamlNode& root)
{
    const YamlNode* section = findSection(root, {"arch", "architecture"});
    if (section == nullptr) {
        throw root.error("there is no 'arch' or 'architecture' section. Give a Timeloop architecture");
    }
    Hardware hardware = readSection(*section, root);
    if (const YamlNode* table = findSection(root, {"ERT"})) {
        readEnergyTable(*table, hardware);
    }
    if (const YamlNode* table = findSection(root, {"ART"})) {
        readAreaTable(*table, hardware);
    }
    if (const YamlNode* sparse = findSection(root, {"sparse_optimizations"})) {
        hardware.sparse.addSection(*sparse);
    }
    hardware.sparse.isVersion3 =
        section->find("nodes") == nullptr && !entryOrNothing(*section, "version").scalar.starts_with("0.4");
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
    for (const YamlNode& part : root.entries()) {
        const YamlNode* kind = isConstraintsKey(part.key) && part.isMap() ? findValue(part, {"template"}) : nullptr;
        if (kind != nullptr && kind->text() == "ruby") {
            hardware.asksForRemainders = true;
        }
    }
    return hardware;
}

} // namespace accelscope::spatial
