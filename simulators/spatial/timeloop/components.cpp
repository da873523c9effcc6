#include "simulators/spatial/timeloop/components.h"

#include "core/base/text.h"
#include "simulators/spatial/timeloop/parsing/document.h"
#include "simulators/spatial/timeloop/parsing/variables.h"

#include <fmt/core.h>

#include <algorithm>

namespace accelscope::spatial {
namespace {

constexpr std::int64_t maxEntries = std::int64_t{1} << 50;
constexpr std::int64_t maxBits = 1 << 20;
constexpr double maxEnergyPj = 1e12;

const Keys storageKeys{"name",
                       "instances",
                       "meshX",
                       "meshY",
                       "entries",
                       "sizeKB",
                       "depth",
                       "memory_depth",
                       "data_storage_depth",
                       "width",
                       "memory_width",
                       "data_storage_width",
                       "word-bits",
                       "datawidth",
                       "word_width",
                       "block-size",
                       "n_words",
                       "cluster-size",
                       "multiple-buffering",
                       "bandwidth",
                       "read_bandwidth",
                       "write_bandwidth",
                       "shared_bandwidth",
                       "vector-access-energy",
                       "technology",
                       "addr-gen-energy",
                       "min-utilization",
                       "allow_overbooking",
                       "reduction_supported",
                       "network_fill_latency",
                       "network_drain_latency"};

const Keys arithmeticKeys{"name",      "instances",        "meshX",       "meshY",
                          "word-bits", "word_width",       "datawidth",   "cluster-size",
                          "width",     "multiplier_width", "adder_width", "energy"};

/// These feed only Timeloop's and Accelergy's estimates of area and energy, its free wires, or sparse optimisations.
const Keys descriptiveKeys{"type",
                           "version",
                           "tech_node",
                           "nports",
                           "nbanks",
                           "bank_depth",
                           "fifo_depth",
                           "ag_datawidth",
                           "cell_datawidth",
                           "num-ports",
                           "num-banks",
                           "n_banks",
                           "n_ports",
                           "n_rd_ports",
                           "n_wr_ports",
                           "n_rdwr_ports",
                           "n_buffets",
                           "network-word-bits",
                           "update_fifo_depth",
                           "area",
                           "area_scale",
                           "cluster-area",
                           "latency",
                           "global_cycle_seconds",
                           "cycle_seconds",
                           "technology",
                           "num_pipeline_stages",
                           "has_power_gating",
                           "power_gated_at",
                           "voltage",
                           "area_share",
                           "metadata_storage_depth",
                           "metadata_storage_width",
                           "metadata_datawidth",
                           "metadata_block_size",
                           "compression_supported",
                           "decompression_supported",
                           "tile_partition_supported",
                           "concordant_compressed_tile_traversal",
                           "energy_scale"};

class Attributes {
public:
    Attributes(const YamlNode& own, const YamlNode& inherited) : m_own(own), m_inherited(inherited) {}

    [[nodiscard]] const YamlNode* find(Keys spellings) const
    {
        return findValue(findKey(m_own, spellings) != nullptr ? m_own : m_inherited, spellings);
    }
    [[nodiscard]] std::int64_t integer(Keys spellings, std::int64_t fallback, std::int64_t most) const
    {
        const YamlNode* found = find(spellings);
        return found != nullptr ? integerFrom(*found, 1, most) : fallback;
    }
    /// Accelergy multiplies its estimate by this, and so do we.
    [[nodiscard]] double energyScale() const
    {
        const YamlNode* found = find({"energy_scale"});
        return found != nullptr ? numberFrom(*found, 0, 1e6) : 1;
    }
    [[nodiscard]] double bandwidth(Keys spellings, double fallback) const
    {
        const YamlNode* found = find(spellings);
        return found != nullptr ? numberFrom(*found, 1e-3, 1e15) : fallback;
    }

private:
    const YamlNode& m_own;
    const YamlNode& m_inherited;
};

/// Our estimate by size follows the presets: about 1.8 pJ a byte at 64 KiB, and 8 pJ a bit for DRAM.
double estimatedAccessPj(const Level& level, bool isDram)
{
    constexpr double dramPjPerByte = 64;
    constexpr double smallestPjPerByte = 0.044;
    const double wordBytes = static_cast<double>(level.wordBits) / 8;
    const double bytes = std::max(1.0, static_cast<double>(level.entries) * wordBytes);
    const double pjPerByte = isDram || level.entries == unlimitedWords
                                 ? dramPjPerByte
                                 : std::min(dramPjPerByte, smallestPjPerByte * energyGrowth(bytes));
    return pjPerByte * wordBytes * static_cast<double>(level.blockSize);
}

/// A multiplier's energy grows with the square of its width.
double estimatedMacPj(std::int64_t wordBits)
{
    constexpr double eightBitPj = 0.25;
    return eightBitPj * static_cast<double>(wordBits * wordBits) / 64;
}

void refuseFeatures(const Attributes& attributes)
{
    for (const std::string_view key :
         {"addr-gen-energy", "min-utilization", "network_fill_latency", "network_drain_latency"}) {
        if (const YamlNode* node = attributes.find({key}); node != nullptr && numberFrom(*node, -1e300, 1e300) != 0) {
            throw notModelled(*node, fmt::format("{} other than 0", inQuotes(node->key)));
        }
    }
    if (const YamlNode* node = attributes.find({"allow_overbooking"}); node != nullptr && flagFrom(*node)) {
        throw notModelled(*node, inQuotes(node->key));
    }
    if (const YamlNode* node = attributes.find({"reduction_supported"}); node != nullptr && !flagFrom(*node)) {
        throw notModelled(*node, "'reduction_supported: false'");
    }
}

/// A row of `width` bits holds one block for each of the `cluster-size` instances that share it.
void readWords(const Attributes& attributes, Level& level)
{
    constexpr std::int64_t timeloopWordBits = 16;
    const Keys widthKeys{"width", "memory_width", "data_storage_width"};
    const std::int64_t width = attributes.integer(widthKeys, 0, maxBits);
    const std::int64_t blockSize = attributes.integer({"block-size", "n_words"}, 0, maxBits);
    const std::int64_t sharers = blockSize > 0 ? 1 : attributes.integer({"cluster-size"}, 1, maxInstances);
    // Where Timeloop's default does not fit the row, it stops. We take the widest word that fits.
    const std::int64_t leastWords = blockSize > 0 ? blockSize : sharers;
    const bool fitsDefault = width % (timeloopWordBits * leastWords) == 0;
    level.wordBits =
        attributes.integer({"word-bits", "word_width", "datawidth"},
                           fitsDefault ? timeloopWordBits : std::max<std::int64_t>(1, width / leastWords), maxBits);
    if (width % (level.wordBits * sharers) != 0) {
        throw attributes.find(widthKeys)->error(
            fmt::format("{} is {} bits wide, which is not a whole number of its {}-bit words{}", level.name, width,
                        level.wordBits, sharers > 1 ? fmt::format(" for each of a cluster of {}", sharers) : ""));
    }
    level.blockSize = blockSize > 0 ? blockSize : std::max<std::int64_t>(1, width / (level.wordBits * sharers));
    level.clusterSize = attributes.integer(
        {"cluster-size"}, std::max<std::int64_t>(1, width / (level.wordBits * level.blockSize)), maxInstances);
}

std::int64_t readEntries(const Attributes& attributes, const Level& level, std::int64_t rowWords)
{
    if (const YamlNode* entries = attributes.find({"entries"})) {
        return integerFrom(*entries, 0, maxEntries);
    }
    if (const YamlNode* depth = attributes.find({"depth", "memory_depth", "data_storage_depth"})) {
        return integerFrom(*depth, 0, maxEntries / rowWords) * rowWords;
    }
    if (const YamlNode* size = attributes.find({"sizeKB"})) {
        return static_cast<std::int64_t>(numberFrom(*size, 0, 1e11) * 8192) / level.wordBits;
    }
    return unlimitedWords;
}

/// Timeloop takes the first of these actions that the table has, with its costliest arguments.
double computeEnergyPj(const YamlNode& component)
{
    for (const std::string_view wanted : {"mac_random", "mult_random", "mac", "mult", "compute"}) {
        double energyPj = -1;
        for (const YamlNode& action : component.at("actions").items()) {
            if (action.at("name").text() == wanted) {
                energyPj = std::max(energyPj, numberFrom(action.at("energy"), 0, maxEnergyPj));
            }
        }
        if (energyPj >= 0) {
            return energyPj;
        }
    }
    throw component.error("the MAC units have no action 'compute' or 'mac_random'");
}

} // namespace

Level readStorage(std::string name, const YamlNode& attributes, const YamlNode& inherited, bool isDram)
{
    const Attributes given(attributes, inherited);
    refuseFeatures(given);

    Level level;
    level.name = std::move(name);
    readWords(given, level);
    level.entries = readEntries(given, level, level.blockSize);
    if (const YamlNode* buffering = given.find({"multiple-buffering"})) {
        level.multipleBuffering = numberFrom(*buffering, 1, 1e6);
    }
    const double eachWay = given.bandwidth({"bandwidth"}, 0) / 2;
    level.readBandwidth = given.bandwidth({"read_bandwidth"}, eachWay);
    level.writeBandwidth = given.bandwidth({"write_bandwidth"}, eachWay);
    level.sharedBandwidth = given.bandwidth({"shared_bandwidth"}, 0);

    const YamlNode* technology = given.find({"technology"});
    isDram = isDram || (technology != nullptr && equalIgnoringCase(technology->text(), "DRAM"));
    const YamlNode* energy = given.find({"vector-access-energy"});
    level.isEnergyEstimated = energy == nullptr;
    level.energyPj = energy != nullptr ? numberFrom(*energy, 0, maxEnergyPj)
                                       : estimatedAccessPj(level, isDram) * given.energyScale();
    return level;
}

Units readArithmetic(std::string name, const YamlNode& attributes, const YamlNode& inherited)
{

    const Attributes given(attributes, inherited);
    Units units{.name = std::move(name),
                .wordBits =
                    given.integer({"word-bits", "word_width", "datawidth", "multiplier_width", "width"}, 16, maxBits)};
    const YamlNode* energy = given.find({"energy"});
    units.isEnergyEstimated = energy == nullptr;
    units.energyPj =
        energy != nullptr ? numberFrom(*energy, 0, maxEnergyPj) : estimatedMacPj(units.wordBits) * given.energyScale();
    return units;
}

void readEnergyTable(const YamlNode& table, Units& arithmetic)
{
    const char* remedy =
        "State the same energies as attributes instead: 'vector-access-energy' for a level, and 'energy' for the MAC";
    checkKeys(table, {"tables"}, {"version"});
    const YamlNode* components = table.find("tables");
    if (components == nullptr) {
        return;
    }
    if (components->isMap()) {
        throw notModelled(*components, "an energy table ('ERT') of version 0.2", remedy);
    }
    for (const YamlNode& component : components->items()) {
        // A name is a path, as in "system.PE[0..15].mac[1..4]".
        std::string_view name = component.at("name").text();
        if (name.ends_with(']')) {
            name = name.substr(0, name.rfind('['));
        }
        name.remove_prefix(name.rfind('.') + 1);
        if (name != arithmetic.name) {
            throw notModelled(
                component,
                fmt::format("an energy table ('ERT') for {}, or for anything but the MAC units,", inQuotes(name)),
                remedy);
        }
        arithmetic.energyPj = computeEnergyPj(component);
        arithmetic.isEnergyEstimated = false;
    }
}

void checkFlatKeys(const YamlNode& component, bool isStorage)
{
    checkKeys(component, isStorage ? storageKeys : arithmeticKeys, descriptiveKeys);
}

YamlNode timeloopAttributes(const YamlNode& attributes, std::vector<const YamlNode*>& unknown)
{
    YamlNode known{
        .kind = YamlNode::Kind::Map, .key = attributes.key, .file = attributes.file, .line = attributes.line};
    for (const YamlNode& entry : attributes.entries()) {
        // Timeloop tells letter case apart, so a variable DEPTH or BANDWIDTH is no attribute.
        const bool isInCapitals =
            std::ranges::none_of(entry.key, [](char letter) { return letter >= 'a' && letter <= 'z'; });
        if (isInCapitals && (isUsersVariable(entry) || attributes.key == "variables")) {
            continue;
        }
        if (isOneOf(entry.key, storageKeys) || isOneOf(entry.key, arithmeticKeys) ||
            isOneOf(entry.key, descriptiveKeys)) {
            known.children.push_back(entry);
        } else if (attributes.key != "variables" && !checkFeature(entry) && !isUsersVariable(entry) && !isInCapitals) {
            unknown.push_back(&entry);
        }
    }
    return known;
}

void refuseSlip(const YamlNode& unknown, const YamlNode& attributes)
{
    const std::vector<std::string> keys(storageKeys.begin(), storageKeys.end());
    const std::string nearest = nearestWord(unknown.key, keys);
    if (!nearest.empty() && findKey(attributes, {nearest}) == nullptr) {
        throw unknown.error(unknownWord("key", unknown.key, keys));
    }
}

void warnOfClusters(const Architecture& architecture, std::vector<std::string>& warnings)
{
    for (const Level& level : architecture.levels) {
        if (level.clusterSize > 1 && !level.isEnergyEstimated) {
            warnings.push_back(
                fmt::format("the instances of {0} form clusters of {1}. Timeloop charges an access once for a "
                            "cluster, and we for each instance, so its energy here is up to {1} times Timeloop's",
                            level.name, level.clusterSize));
        }
    }
}

void warnOfEstimates(const Architecture& architecture, std::vector<std::string>& warnings)
{
    std::vector<std::string> names;
    if (architecture.arithmetic.isEnergyEstimated) {
        names.push_back(architecture.arithmetic.name);
    }
    for (const Level& level : architecture.levels) {
        if (level.isEnergyEstimated) {
            names.push_back(level.name);
        }
    }
    if (!names.empty()) {
        warnings.push_back(
            fmt::format("the energy of {} is an estimate from our table by size, not Accelergy's. To set it, give "
                        "'vector-access-energy' for a level and 'energy' for the MAC",
                        joined(names, ", ")));
    }
}

} // namespace accelscope::spatial
