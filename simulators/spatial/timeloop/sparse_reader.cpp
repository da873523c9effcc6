#include "simulators/spatial/timeloop/sparse_reader.h"

#include "core/base/text.h"
#include "simulators/spatial/timeloop/directives.h"
#include "simulators/spatial/timeloop/parsing/document.h"

#include <fmt/core.h>

#include <algorithm>

namespace accelscope::spatial {
namespace {

constexpr std::size_t mostRanks = 64;
constexpr std::size_t mostRules = 256;

const std::vector<YamlNode>& itemsAt(const YamlNode& map, std::string_view key)
{
    static const std::vector<YamlNode> none;
    const YamlNode* list = findValue(map, {key});
    return list != nullptr ? list->items() : none;
}

Density readDensity(const YamlNode& node)
{
    Density density{.distribution = Density::Distribution::FixedStructured};
    if (!node.isMap()) {
        density.share = numberFrom(node, 0, 1);
        return density;
    }
    if (const YamlNode* kind = findValue(node, {"distribution"})) {
        if (isOneOf(kind->text(), {"hypergeometric", "uniform"})) {
            density.distribution = Density::Distribution::Uniform;
        } else if (!isOneOf(kind->text(), {"fixed-structured", "fixed"})) {
            throw notModelled(*kind, fmt::format("the distribution {}", inQuotes(kind->text())),
                              "Modelled are fixed-structured and hypergeometric");
        }
    }
    checkKeys(node, {"density", "distribution"}, {"band_width", "workload_tensor_size"});
    for (const std::string_view key : {"band_width", "workload_tensor_size"}) { // the front end writes them as 0
        if (const YamlNode* entry = findValue(node, {key}); entry != nullptr && entry->number() != 0) {
            throw notModelled(*entry, fmt::format("{} other than 0", inQuotes(entry->key)));
        }
    }
    density.share = numberFrom(node.at("density"), 0, 1);
    return density;
}

Saving savingNamed(const YamlNode& type, std::string_view allowed)
{
    if (!isOneOf(type.text(), {"gating", "skipping"})) {
        throw notModelled(type, fmt::format("the optimisation {}", inQuotes(type.text())),
                          fmt::format("Modelled here are {}", allowed));
    }
    return isOneOf(type.text(), {"gating"}) ? Saving::Gating : Saving::Skipping;
}

class FeatureBinder {
public:
    FeatureBinder(const Architecture& architecture, const ProblemNames& names, SparseFeatures& features)
        : m_architecture(architecture), m_names(names), m_features(features)
    {
    }

    void bindTarget(const YamlNode& target)
    {
        const YamlNode& name = target.at("name");
        if (name.text() == m_architecture.arithmetic.name) {
            checkKeys(target, {"name", "compute-optimization"});
            for (const YamlNode& entry : itemsAt(target, "compute-optimization")) {
                checkKeys(entry, {"type"});
                if (m_features.ofMacs != Saving::None) {
                    throw entry.error("the MAC units already have an optimisation. Keep one");
                }
                m_features.ofMacs = savingNamed(entry.at("type"), "gating and skipping");
            }
            return;
        }
        const std::size_t level = levelNamed(name, name.text(), m_architecture);
        checkKeys(target, {"name", "representation-format", "action-optimization"});
        if (const YamlNode* formats = findValue(target, {"representation-format"})) {
            checkKeys(*formats, {"data-spaces"});
            for (const YamlNode& space : itemsAt(*formats, "data-spaces")) {
                bindFormat(space, level);
            }
        }
        for (const YamlNode& entry : itemsAt(target, "action-optimization")) {
            bindOptimisation(entry, level);
        }
    }

private:
    [[nodiscard]] Tensor tensorAt(const YamlNode& name) const { return tensorNamed(name, name.text(), m_names); }

    void bindFormat(const YamlNode& space, std::size_t level)
    {
        checkKeys(space, {"name", "ranks", "rank-application-order"});
        if (const YamlNode* order = findValue(space, {"rank-application-order"});
            order != nullptr && !isOneOf(order->text(), {"inner-to-outer"})) {
            throw notModelled(*order, fmt::format("the order {}", inQuotes(order->text())),
                              "Ranks apply inner-to-outer");
        }
        Format& format = m_features.formats[level][tensorAt(space.at("name"))];
        if (!format.ranks.empty()) {
            throw space.error(fmt::format("{} already has a format here. Keep one", inQuotes(space.at("name").text())));
        }
        const std::vector<YamlNode>& ranks = space.at("ranks").items();
        if (ranks.size() > mostRanks) {
            throw space.error(fmt::format("a format may have at most {} ranks", mostRanks));
        }
        for (const YamlNode& rank : ranks) { // they are listed outermost first
            format.ranks.insert(format.ranks.begin(), readRank(rank, m_architecture.levels[level]));
            for (const YamlNode& group : itemsAt(rank, "flattened-rankIDs")) {
                for (const std::string& name : group.texts()) {
                    format.flattened |= bit(dimensionNamed(group, name, m_names));
                }
            }
        }
    }

    static Rank readRank(const YamlNode& node, const Level& level)
    {
        checkKeys(node, {"format", "metadata-word-bits", "payload-word-bits", "flattened-rankIDs"});
        const YamlNode& name = node.at("format");
        const auto* const known =
            std::ranges::find_if(rankNames, [&](std::string_view one) { return equalIgnoringCase(one, name.text()); });
        if (known == rankNames.end()) {
            throw notModelled(name, fmt::format("the format {}", inQuotes(name.text())),
                              "Modelled are " + joined({rankNames.begin(), rankNames.end()}, ", "));
        }
        Rank rank{.kind = static_cast<Rank::Kind>(known - rankNames.begin())};
        // Sparseloop calls offsets payload, and the entries of the other formats metadata.
        const bool isOffsets = rank.kind == Rank::Kind::OffsetPairs;
        const YamlNode* own = findValue(node, {isOffsets ? "payload-word-bits" : "metadata-word-bits"});
        const YamlNode* other = findValue(node, {isOffsets ? "metadata-word-bits" : "payload-word-bits"});
        if (other != nullptr && other->number() != 0) {
            throw notModelled(*other, fmt::format("{} other than 0 for {}", inQuotes(other->key), *known));
        }
        if (own != nullptr) {
            rank.entryBits = integerFrom(*own, 0, 1024);
        } else if (rank.kind != Rank::Kind::Bitmask && rank.kind != Rank::Kind::UncompressedBitmask) {
            rank.entryBits = level.sparse.metadataEntryBits;
        }
        return rank;
    }

    void bindOptimisation(const YamlNode& entry, std::size_t level)
    {
        const YamlNode* option = &entry;
        if (const YamlNode* options = findValue(entry, {"options"})) {
            checkKeys(entry, {"type", "options"});
            if (options->items().size() != 1) {
                throw notModelled(*options, "a choice among several 'options'", "Give each optimisation one");
            }
            option = &options->items().front();
            checkKeys(*option, {"target", "condition-on"});
        } else {
            checkKeys(entry, {"type", "target", "condition-on"}, {"options"});
        }
        const Tensor target = tensorAt(option->at("target"));
        const YamlNode* listed = findValue(*option, {"condition-on"});
        Mask conditions = 0;
        for (const std::string& name : listed != nullptr ? listed->texts() : std::vector<std::string>()) {
            conditions |= bit(tensorNamed(*listed, name, m_names));
        }
        if (conditions == 0) {
            throw option->error("an optimisation needs 'condition-on': the tensors whose zeros it looks for");
        }
        if (contains(conditions, Outputs)) {
            throw notModelled(*option, "a condition on the output");
        }
        if (isOneOf(entry.at("type").text(), {"skipping-spatial", "spatial-skipping"})) {
            bindSpatialSkipping(entry, level, conditions);
        } else if (m_features.rules.size() == mostRules) {
            throw entry.error(fmt::format("an architecture may have at most {} optimisations", mostRules));
        } else {
            m_features.rules.push_back(
                {savingNamed(entry.at("type"), "gating, skipping and skipping-spatial"), level, target, conditions});
        }
    }

    void bindSpatialSkipping(const YamlNode& entry, std::size_t level, Mask conditions)
    {
        // In v0.4, the fan-out under a buffer is a level of its own.
        while (level > 0 && m_architecture.fanOut(level).total() == 1 &&
               !m_architecture.levels[level - 1].alias.empty()) {
            --level;
        }
        const Tensor condition = *tensorsIn(conditions);
        const std::optional<SpatialSkipping>& earlier = m_features.spatial;
        if (conditions != bit(condition) || (earlier && (earlier->level != level || earlier->condition != condition))) {
            throw notModelled(entry, "spatial skipping on several tensors or at several levels");
        }
        m_features.spatial = {level, condition};
    }

    const Architecture& m_architecture;
    const ProblemNames& m_names;
    SparseFeatures& m_features;
};

} // namespace

void SparseDirectives::addSection(const YamlNode& section)
{
    checkKeys(section, {"targets"}, {"version"});
    for (const YamlNode& target : itemsAt(section, "targets")) {
        addOwn(target.at("name"), target);
    }
}

void SparseDirectives::addOwn(const YamlNode& name, YamlNode body)
{
    (void)body.entries(); // it must be a map
    std::erase_if(body.children,
                  [](const YamlNode& entry) { return isOneOf(entry.key, {"name"}) || asksForNothing(entry); });
    if (!body.children.empty()) {
        body.children.push_back(name);
        targets.push_back(std::move(body));
    }
}

SparseFeatures bindSparseFeatures(const SparseDirectives& directives, const Architecture& architecture,
                                  const ProblemNames& names)
{
    using Convention = SparseFeatures::Convention;
    SparseFeatures features{.convention = directives.isVersion3 ? Convention::Sparseloop3 : Convention::Sparseloop4};
    features.formats.resize(architecture.levels.size());
    FeatureBinder binder(architecture, names, features);
    for (const YamlNode& target : directives.targets) {
        binder.bindTarget(target);
    }
    return features;
}

void readDensities(const YamlNode& entry, const ProblemNames& names, Densities& densities)
{
    if (entry.isScalar() || findKey(entry, {"density"}) != nullptr) {
        densities.fill(readDensity(entry));
        return;
    }
    for (const YamlNode& own : entry.entries()) {
        if (!asksForNothing(own)) {
            densities[tensorNamed(own, own.key, names)] = readDensity(own);
        }
    }
}

} // namespace accelscope::spatial
