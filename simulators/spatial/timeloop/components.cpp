#include "simulators/spatial/timeloop/components.h"

#include "core/base/text.h"
#include "simulators/shared/technology/sram.h"
#include "simulators/spatial/timeloop/parsing/document.h"
#include "simulators/spatial/timeloop/parsing/variables.h"

#include <fmt/core.h>

#include <algorithm>

namespace accelscope::spatial {
namespace {

constexpr std::int64_t maxEntries = std::int64_t{1} << 50;
constexpr std::int64_t maxBits = 1 << 20;
constexpr double maxEnergyPj = 1e12;
constexpr double maxAreaUm2 = 1e12;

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
    [[nodiscard]] double scale(Keys spellings) const
    {
        const YamlNode* found = find(spellings);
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

struct DramType {
    std::string_view name;
    double pjPerBit = 0;
    std::string_view nearestKind;
};

/// Published: Accelergy's figures (accelergy-cacti-plug-in, 291018b).
constexpr std::array<DramType, 6> dramTypes{{{"LPDDR4", 8, "lpddr4"},
                                             {"LPDDR", 40, "lpddr4"},
                                             {"DDR3", 70, "ddr4"},
                                             {"GDDR5", 14, "gddr6"},
                                             {"HBM2", 3.9, "hbm2"},
                                             {"HMC", 4.2, "hbm2"}}};

/// A `technology` is a node, as in "45nm", or else a kind of memory.
void readConstruction(const Attributes& attributes, Construction& construction)
{
    construction.energyScale = attributes.scale({"energy_scale"});
    construction.areaScale = attributes.scale({"area_scale", "area_share"});
    if (construction.kind == Construction::Kind::Dram) {
        const YamlNode* given = attributes.find({"type"});
        for (const DramType& type : dramTypes) {
            if (given != nullptr && equalIgnoringCase(type.name, given->scalar)) {
                construction.dramPjPerBit = type.pjPerBit;
                construction.dramKind = type.nearestKind;
            }
        }
    } else if (const YamlNode* entry = attributes.find({"technology", "tech_node"})) {
        const double nodeNm = parseNumber(trimmed(replacedAll(lowerCase(entry->scalar), "nm", ""))).value_or(0);
        if (nodeNm >= smallestNodeNm && nodeNm <= largestNodeNm) {
            construction.nodeNm = nodeNm;
        } else if (nodeNm > 0) {
            construction.nodeFault =
                entry
                    ->error(fmt::format("{} is {}, but our energies hold from {} to {} nm. Give such a node, or "
                                        "Accelergy's table as ert=",
                                        inQuotes(entry->key), inQuotes(entry->scalar), smallestNodeNm, largestNodeNm))
                    .what();
        }
    }
}

/// Where the class does not say, the size does. It stays that kind when the user changes the size.
Construction::Kind storageKind(std::string_view classes, const Level& level)
{
    constexpr std::int64_t mostRegisterBits = 4096;
    const auto has = [&](std::string_view part) { return classes.find(part) != std::string_view::npos; };
    if (has("dram") || level.entries == unlimitedWords) {
        return Construction::Kind::Dram;
    }
    const bool isRegisters = has("reg") || has("_rf") || level.entries <= mostRegisterBits / level.wordBits;
    return isRegisters && !has("sram") ? Construction::Kind::Registers : Construction::Kind::Sram;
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

void readMetadataStorage(const Attributes& attributes, SparseParts& parts)
{
    const auto read = [&](std::string_view key, std::int64_t most) {
        const YamlNode* found = attributes.find({key});
        return found != nullptr ? std::optional(integerFrom(*found, 0, most)) : std::nullopt;
    };
    parts.metadataEntryBits = read("metadata_datawidth", maxBits);
    parts.metadataWidth =
        read("metadata_storage_width", maxBits)
            .value_or(parts.metadataEntryBits.value_or(0) * read("metadata_block_size", 1024).value_or(1));
    parts.metadataBits = parts.metadataWidth * read("metadata_storage_depth", std::int64_t{1} << 32).value_or(0);
}

} // namespace

Level readStorage(const Component& component)
{
    const Attributes given(component.attributes, component.inherited);
    refuseFeatures(given);

    Level level;
    level.name = component.name;
    readWords(given, level);
    readMetadataStorage(given, level.sparse);
    level.entries = readEntries(given, level, level.blockSize);
    if (const YamlNode* buffering = given.find({"multiple-buffering"})) {
        level.multipleBuffering = numberFrom(*buffering, 1, 1e6);
    }
    const double eachWay = given.bandwidth({"bandwidth"}, 0) / 2;
    level.readBandwidth = given.bandwidth({"read_bandwidth"}, eachWay);
    level.writeBandwidth = given.bandwidth({"write_bandwidth"}, eachWay);
    level.sharedBandwidth = given.bandwidth({"shared_bandwidth"}, 0);

    Construction& construction = level.construction;
    const YamlNode* technology = given.find({"technology"});
    const bool isDram = technology != nullptr && equalIgnoringCase(technology->text(), "DRAM");
    construction.kind = isDram ? Construction::Kind::Dram : storageKind(component.classes, level);
    // Accelergy's class smartbuffer_SRAM does not pass its banks on to its SRAM.
    construction.countsAddresses = component.classes.find("smartbuffer") != std::string::npos;
    if (!construction.countsAddresses) {
        construction.banks = given.integer({"n_banks", "num-banks", "nbanks"}, 1, maxInstances);
    }
    const YamlNode* energy = given.find({"vector-access-energy"});
    level.isEnergyEstimated = energy == nullptr;
    level.setAccessPj(energy != nullptr ? numberFrom(*energy, 0, maxEnergyPj) : 0);
    if (const YamlNode* area = given.find({"cluster-area"})) {
        level.areaUm2 = numberFrom(*area, 0, maxAreaUm2) / static_cast<double>(level.clusterSize);
        level.isAreaGiven = true;
    }
    readConstruction(given, construction);
    return level;
}

Units readArithmetic(const Component& component)
{
    const Attributes given(component.attributes, component.inherited);
    Units units{.name = component.name,
                .wordBits =
                    given.integer({"word-bits", "word_width", "multiplier_width", "datawidth", "width"}, 16, maxBits)};
    const bool isFloat = component.classes.find("fp") != std::string::npos;
    units.construction.kind = isFloat ? Construction::Kind::FloatMac : Construction::Kind::IntegerMac;
    units.construction.accumulatorBits = given.integer({"adder_width"}, 0, maxBits);
    const YamlNode* energy = given.find({"energy"});
    units.isEnergyEstimated = energy == nullptr;
    units.energyPj = energy != nullptr ? numberFrom(*energy, 0, maxEnergyPj) : 0;
    if (const YamlNode* area = given.find({"area"})) {
        units.areaUm2 = numberFrom(*area, 0, maxAreaUm2);
        units.isAreaGiven = true;
    }
    readConstruction(given, units.construction);
    return units;
}

std::string_view dramTypeName(double pjPerBit)
{
    const auto* const found = std::ranges::find(dramTypes, pjPerBit, &DramType::pjPerBit);
    return found != dramTypes.end() ? found->name : "";
}

std::string fanOutName(std::string_view container)
{
    return fmt::format("inter_{}_spatial", container);
}

std::int64_t instancesInRange(const YamlNode& place, std::string_view name)
{
    const std::size_t open = name.find('[');
    if (open == std::string_view::npos) {
        return 1;
    }
    const std::size_t dots = name.find("..", open);
    if (dots != std::string_view::npos && name.ends_with(']')) {
        const auto first = parseInteger(trimmed(name.substr(open + 1, dots - open - 1)));
        const auto last = parseInteger(trimmed(name.substr(dots + 2, name.size() - dots - 3)));
        if (first && last && *first >= 0 && *last >= *first && *last - *first < maxInstances) {
            return *last - *first + 1;
        }
    }
    throw place.error(
        fmt::format("{} needs a range of at most {} instances, as in PE[0..15]", inQuotes(name), maxInstances));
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

} // namespace accelscope::spatial
