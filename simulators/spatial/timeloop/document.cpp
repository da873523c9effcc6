#include "simulators/spatial/timeloop/document.h"

#include "core/base/text.h"
#include "core/io/text_decoding.h"

#include <fmt/core.h>

#include <algorithm>

namespace accelscope::spatial {
namespace {

/// Keys by which Timeloop would give other figures than ours.
const Keys unmodelledKeys{"sparse-optimizations",
                          "densities",
                          "density",
                          "variables",
                          "network",
                          "networks",
                          "network-read",
                          "network-fill",
                          "network-drain",
                          "network-update",
                          "no-reuse",
                          "no-temporal-reuse",
                          "no-link-transfer",
                          "no-multicast",
                          "no-reduction",
                          "no-multicast-no-reduction",
                          "no-coalesce",
                          "no-iteration-over-dataspaces",
                          "must-iterate-over-dataspaces",
                          "rmw-first-update",
                          "maximize-dims",
                          "maximize-dims-capacity",
                          "per-dataspace-bandwidth-consumption-scale",
                          "metadata-storage-depth",
                          "metadata-storage-width",
                          "metadata-datawidth",
                          "metadata-block-size",
                          "compression-supported",
                          "decompression-supported",
                          "energy-scale",
                          "flatten",
                          "ranks",
                          "layout",
                          "skew",
                          "min"};

bool isSameKey(std::string_view a, std::string_view b)
{
    const auto plain = [](char letter) {
        if (letter >= 'A' && letter <= 'Z') {
            return static_cast<char>(letter - 'A' + 'a');
        }
        return letter == '_' ? '-' : letter;
    };
    return std::equal(a.begin(), a.end(), b.begin(), b.end(), [&](char x, char y) { return plain(x) == plain(y); });
}

} // namespace

YamlNode parseTimeloop(const InputFile& file)
{
    const std::string text = decodeText(file.name, file.content);
    std::size_t line = 0;
    for (const std::string_view row : split(text, '\n')) {
        ++line;
        const std::string_view code = row.substr(0, row.find('#'));
        if (code.find("{{") != std::string_view::npos || code.find("{%") != std::string_view::npos) {
            throw InputError::inFile(
                file.name, line, "Jinja templates are not read. Give the file that Timeloop's front end makes of it");
        }
    }
    if (text.starts_with("arch =") || text.find("\narch =") != std::string::npos) {
        throw InputError::inFile(
            file.name, 0, "this is in libconfig's form, which is not read. Write it as YAML, with the same keys");
    }
    YamlNode root = parseYaml(file.name, text);
    if (root.isMap()) {
        checkSections(root);
    }
    return root;
}

void checkSections(const YamlNode& root)
{
    checkKeys(root,
              {"arch", "architecture", "problem", "mapping", "constraints", "arch_constraints",
               "architecture_constraints", "mapspace", "mapspace_constraints", "ERT"},
              {"mapper", "model", "components", "compound_components", "globals", "ART", "version",
               "dumped_by_timeloop_front_end"});
    if (const YamlNode* table = findKey(root, {"ERT"});
        table != nullptr && findKey(root, {"arch", "architecture"}) == nullptr) {
        throw table->error("an energy table ('ERT') is read only in the architecture's file. Move it there");
    }
}

bool isOneOf(std::string_view key, Keys spellings)
{
    return std::any_of(spellings.begin(), spellings.end(), [&](std::string_view one) { return isSameKey(key, one); });
}

const YamlNode* findKey(const YamlNode& map, Keys spellings)
{
    for (const std::string_view spelling : spellings) {
        for (const YamlNode& entry : map.entries()) {
            if (isSameKey(entry.key, spelling)) {
                return &entry;
            }
        }
    }
    return nullptr;
}

const YamlNode* findValue(const YamlNode& map, Keys spellings)
{
    const YamlNode* entry = findKey(map, spellings);
    return entry != nullptr && !entry->isNull() ? entry : nullptr;
}

void checkKeys(const YamlNode& map, Keys allowed, Keys alsoAllowed)
{
    for (const YamlNode& entry : map.entries()) {
        if (isOneOf(entry.key, allowed) || isOneOf(entry.key, alsoAllowed)) {
            continue;
        }
        if (!isOneOf(entry.key, unmodelledKeys)) {
            throw entry.error(unknownWord("key", entry.key, {allowed.begin(), allowed.end()}));
        }
        // Timeloop's front end writes these out even when they ask for nothing.
        const bool isUnused =
            entry.isScalar() ? equalIgnoringCase(entry.scalar, "false")
                             : entry.children.size() == (entry.isMap() && entry.find("version") != nullptr ? 1U : 0U);
        if (!isUnused) {
            throw notModelled(entry, inQuotes(entry.key));
        }
    }
}

InputError notModelled(const YamlNode& node, std::string_view feature)
{
    return node.error(fmt::format("{} is not modelled, so the figures would not be Timeloop's. Remove it", feature));
}

std::int64_t integerFrom(const YamlNode& node, std::int64_t least, std::int64_t most)
{
    const std::int64_t value = node.integer();
    if (value < least || value > most) {
        throw node.error(fmt::format("{} is {}, but must be from {} to {}", inQuotes(node.key), value, least, most));
    }
    return value;
}

double numberFrom(const YamlNode& node, double least, double most)
{
    const double value = node.number();
    if (value < least || value > most) {
        throw node.error(fmt::format("{} is {}, but must be from {} to {}", inQuotes(node.key), value, least, most));
    }
    return value;
}

} // namespace accelscope::spatial
