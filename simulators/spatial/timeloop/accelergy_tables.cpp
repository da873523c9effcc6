#include "simulators/spatial/timeloop/accelergy_tables.h"

#include "core/base/collections.h"
#include "core/base/text.h"
#include "simulators/spatial/timeloop/components.h"
#include "simulators/spatial/timeloop/parsing/document.h"

#include <fmt/core.h>

#include <set>

namespace accelscope::spatial {
namespace {

constexpr double mostInTable = 1e12;

/// A table's entry, and the part of the architecture that it names, if any.
struct TableEntry {
    const YamlNode& node;
    std::string name;
    Units* units = nullptr;
    Level* level = nullptr; ///< the same part, unless that is the MAC units
};

/// A name is a path, as in "system.PE[0..15].mac[1..4]", of which the last part counts.
std::string lastPartOf(std::string_view path)
{
    if (path.ends_with(']')) {
        path = path.substr(0, path.rfind('['));
    }
    return std::string(path.substr(path.rfind('.') + 1));
}

std::vector<TableEntry> entriesOf(const YamlNode& table, Architecture& architecture)
{
    checkKeys(table, {"tables"}, {"version"});
    const YamlNode* list = table.find("tables");
    if (list == nullptr) {
        return {};
    }
    if (list->isMap()) {
        throw notModelled(*list, fmt::format("a table ({}) of version 0.2", inQuotes(table.key)),
                          "List the components as in version 0.3, each with its 'name'");
    }
    std::vector<TableEntry> entries;
    std::set<std::string> paths;
    for (const YamlNode& node : list->items()) {
        const YamlNode& path = node.at("name");
        if (!paths.insert(path.text()).second) {
            throw path.error(fmt::format("{} has two entries. Keep one", inQuotes(path.text())));
        }
        TableEntry entry{node, lastPartOf(path.text())};
        entry.units = entry.level = findBy(architecture.levels, entry.name, &Level::name);
        if (entry.name == architecture.arithmetic.name) {
            entry.units = &architecture.arithmetic;
            entry.level = nullptr;
        }
        entries.push_back(std::move(entry));
    }
    if (!entries.empty() && std::ranges::none_of(entries, [](const TableEntry& one) { return one.units != nullptr; })) {
        throw entries.front().node.error("the table has no entry for this architecture: " +
                                         unknownWord("component", entries.front().name, partNames(architecture)));
    }
    return entries;
}

/// Timeloop takes the first of these actions that the entry has, with its costliest arguments.
std::optional<double> findActionPj(const TableEntry& entry, Keys names)
{
    for (const std::string_view wanted : names) {
        std::optional<double> energyPj;
        for (const YamlNode& action : entry.node.at("actions").items()) {
            if (action.at("name").text() == wanted) {
                energyPj = std::max(energyPj.value_or(0), numberFrom(action.at("energy"), 0, mostInTable));
            }
        }
        if (energyPj) {
            return energyPj;
        }
    }
    return std::nullopt;
}

double actionPj(const TableEntry& entry, Keys names)
{
    const std::optional<double> energyPj = findActionPj(entry, names);
    if (!energyPj) {
        throw entry.node.error(fmt::format("{} has no action '{}'. Add it, with its 'energy' in pJ",
                                           inQuotes(entry.name), *std::prev(names.end())));
    }
    return *energyPj;
}

/// As in Sparseloop, an action that the entry lacks is free, and a skipped access may cost what a gated one does.
void readSparseActions(const TableEntry& entry, SparseParts& parts)
{
    const auto pricesOf = [&](const std::string& prefix, const AccessPrices& fallback) {
        return AccessPrices{findActionPj(entry, {prefix + "read"}).value_or(fallback.readPj),
                            findActionPj(entry, {prefix + "write"}).value_or(fallback.fillPj),
                            findActionPj(entry, {prefix + "update", prefix + "write"}).value_or(fallback.updatePj)};
    };
    parts.gated = pricesOf("gated_", {});
    parts.skipped = pricesOf("skipped_", parts.gated);
    parts.metadata = pricesOf("metadata_", {});
    parts.gatedMetadata = pricesOf("gated_metadata_", {});
    parts.compressionPj = findActionPj(entry, {"compression_count"}).value_or(0);
    parts.decompressionPj = findActionPj(entry, {"decompression_count"}).value_or(0);
}

/// The instances of a component that only the table knows: the product of the ranges along its path.
std::int64_t instancesOnPath(const YamlNode& path)
{
    std::int64_t instances = 1;
    std::string_view rest = path.text();
    while (rest.find('[') != std::string_view::npos) {
        const std::size_t length = std::min(rest.find(']'), rest.size() - 1) + 1;
        instances *= instancesInRange(path, rest.substr(0, length));
        if (instances > maxInstances) {
            throw path.error(fmt::format("{} has more than {} instances", inQuotes(path.text()), maxInstances));
        }
        rest.remove_prefix(length);
    }
    return instances;
}

} // namespace

void readEnergyTable(const YamlNode& table, Hardware& hardware)
{
    std::vector<std::string> unused;
    for (const TableEntry& entry : entriesOf(table, hardware.architecture)) {
        checkKeys(entry.node, {"name", "actions"});
        if (entry.units == nullptr) {
            unused.push_back(inQuotes(entry.name));
            continue;
        }
        if (entry.level == nullptr) { // Timeloop counts no leakage of MAC units
            entry.units->energyPj = actionPj(entry, {"mac_random", "mult_random", "mac", "mult", "compute"});
            hardware.architecture.gatedMacPj =
                findActionPj(entry, {"mac_gated", "mult_gated", "gated_compute"}).value_or(0);
            hardware.architecture.skippedMacPj =
                findActionPj(entry, {"mac_skipped", "mult_skipped", "skipped_compute"}).value_or(0);
        } else if (entry.level->entries > 0) {
            entry.level->energyPj = actionPj(entry, {"random_read", "read"});
            entry.level->fillPj = actionPj(entry, {"random_fill", "write"});
            entry.level->updatePj = actionPj(entry, {"random_update", "update", "write"});
            entry.level->gatedLeakPj = findActionPj(entry, {"leak"}).value_or(0);
            readSparseActions(entry, entry.level->sparse);
        }
        entry.units->isEnergyEstimated = false;
    }
    if (!unused.empty()) {
        hardware.warnings.push_back("these entries of the ERT name neither a level nor the MAC units, so they cost "
                                    "nothing here, as in Timeloop: " +
                                    joined(unused, ", "));
    }
}

void readAreaTable(const YamlNode& table, Hardware& hardware)
{
    hardware.others.clear();
    for (const TableEntry& entry : entriesOf(table, hardware.architecture)) {
        checkKeys(entry.node, {"name", "area"});
        Units* units = entry.units;
        if (units == nullptr) {
            units = &hardware.others.emplace_back();
            units->name = entry.name;
            units->instances = instancesOnPath(entry.node.at("name"));
        }
        units->areaUm2 = numberFrom(entry.node.at("area"), 0, mostInTable);
        units->isAreaGiven = true;
    }
}

} // namespace accelscope::spatial
