#include "simulators/spatial/timeloop/directives.h"

#include "core/base/collections.h"
#include "core/base/text.h"
#include "core/model/declarations.h"
#include "simulators/spatial/model/schedule.h"
#include "simulators/spatial/timeloop/parsing/document.h"

#include <fmt/core.h>

#include <algorithm>
#include <optional>

namespace accelscope::spatial {
namespace {

template <std::size_t Count>
std::optional<std::size_t> findName(const std::array<std::string, Count>& names, std::string_view word)
{
    auto found = std::find(names.begin(), names.end(), word);
    if (found == names.end()) {
        found = std::ranges::find_if(names, [&](const std::string& name) { return equalIgnoringCase(name, word); });
    }
    return found == names.end() ? std::nullopt : std::optional(static_cast<std::size_t>(found - names.begin()));
}

std::optional<Dimension> findDimension(std::string_view word, const ProblemNames& names)
{
    if (const auto merged = std::ranges::find(names.merged, word, &MergedDimension::name);
        merged != names.merged.end()) {
        return merged->into;
    }
    std::optional<std::size_t> index = findName(names.dimensions, word);
    if (!index) {
        // Constraints come with an architecture, and need not know a problem's own names.
        index = findName(ProblemNames().dimensions, equalIgnoringCase(word, "M") ? "K" : word);
    }
    return index ? std::optional(static_cast<Dimension>(*index)) : std::nullopt;
}

/// Splits a scalar or a list into words. Spaces around "=" do not part words.
std::vector<std::string> wordsOf(const YamlNode* node)
{
    std::vector<std::string> words;
    const std::string text = node == nullptr ? "" : joined(node->texts(), " ");
    bool isParted = true;
    for (const char letter : text) {
        if (letter == ' ' || letter == ',' || letter == '\t' || letter == '\n') {
            isParted = true;
            continue;
        }
        if (words.empty() ||
            (isParted && letter != '=' && letter != '<' && letter != '>' && !words.back().ends_with('='))) {
            words.emplace_back();
        }
        words.back() += letter;
        isParted = false;
    }
    return words;
}

Mask readTensors(const YamlNode* node, const ProblemNames& names)
{
    Mask tensors = 0;
    for (const std::string& word : wordsOf(node)) {
        tensors |= word == "*" ? everyTensor : bit(tensorNamed(*node, word, names));
    }
    return tensors;
}

FactorTerm readFactor(const YamlNode& node, std::string_view word, const ProblemNames& names)
{
    if (word.find(">=") != std::string_view::npos) {
        throw notModelled(node, fmt::format("the lower limit {}", inQuotes(word)));
    }
    std::size_t nameEnd = word.find_first_of("<=");
    std::size_t valueStart = word.find('=') + 1;
    if (nameEnd == std::string_view::npos) {
        nameEnd = std::min(word.find_first_of("-0123456789"), word.size());
        valueStart = nameEnd;
    }
    const std::optional<std::int64_t> value = parseInteger(word.substr(valueStart));
    const bool isLimit = nameEnd < word.size() && word[nameEnd] == '<';
    if (nameEnd == 0 || !value || *value < (isLimit ? 1 : -1) || *value > maxDimensionSize) {
        throw node.error(
            fmt::format("{} is not a factor. Write a dimension and a whole number up to {}, as in C16 or C=16",
                        inQuotes(word), maxDimensionSize));
    }
    return {.dimension = dimensionNamed(node, word.substr(0, nameEnd), names),
            .value = std::max<std::int64_t>(*value, 0),
            .isLimit = isLimit};
}

void setLastBound(const YamlNode& node, std::int64_t bound, FactorTerm& term, const ProblemNames& names)
{
    const std::string& name = names.dimensions[term.dimension];
    if (term.isLimit || bound < 1 || bound > term.value) {
        throw node.error(fmt::format("{} cannot be the last bound of the loop of {}. Give one, from 1 up to the "
                                     "factor before it, as in {}=4,3",
                                     bound, name, name));
    }
    if (bound < term.value && findBy(names.merged, term.dimension, &MergedDimension::into) != nullptr) {
        throw notModelled(node, fmt::format("a remainder of {}, whose loop several dimensions share,", name));
    }
    term.lastBound = bound < term.value ? bound : 0;
}

/// Returns false for a dimension whose loop another of the file's dimensions has already named.
bool checkOnce(const YamlNode& node, Dimension dimension, Mask& seen, const ProblemNames& names)
{
    const bool isNew = !contains(seen, dimension);
    if (!isNew && findBy(names.merged, dimension, &MergedDimension::into) == nullptr) {
        throw node.error(
            fmt::format("{} names {} twice; name it once", inQuotes(node.key), names.dimensions[dimension]));
    }
    seen |= bit(dimension);
    return isNew;
}

/// A loop appears as often as the file's dimensions that share it.
std::vector<Dimension> writtenOrder(const YamlNode* node, const ProblemNames& names)
{
    std::vector<Dimension> order;
    for (const std::string& word : wordsOf(node)) {
        const std::size_t length = findDimension(word, names) ? word.size() : 1; // or else it is a run of letters
        for (std::size_t at = 0; at < word.size(); at += length) {
            order.push_back(dimensionNamed(*node, word.substr(at, length), names));
        }
    }
    return order;
}

} // namespace

Dimension dimensionNamed(const YamlNode& place, std::string_view word, const ProblemNames& names)
{
    if (const std::optional<Dimension> dimension = findDimension(word, names)) {
        return *dimension;
    }
    throw place.error(fmt::format("unknown dimension {}. Allowed: {}", inQuotes(word),
                                  joined({names.dimensions.begin(), names.dimensions.end()}, ", ")));
}

Tensor tensorNamed(const YamlNode& place, std::string_view word, const ProblemNames& names)
{
    std::optional<std::size_t> index = findName(names.tensors, word);
    if (!index) {
        index = findName(ProblemNames().tensors, word);
    }
    if (!index) {
        throw place.error(unknownWord("tensor", word, {names.tensors.begin(), names.tensors.end()}));
    }
    return static_cast<Tensor>(*index);
}

Directive makeDirective(const YamlNode& place, std::string_view type, YamlNode target, YamlNode body)
{
    Directive directive{.target = std::move(target), .body = std::move(body)};
    const Keys common{"target", "type"};
    if (isOneOf(type, {"temporal"})) {
        checkKeys(directive.body, {"factors", "factors_only", "permutation", "default_max_factor"}, common);
    } else if (isOneOf(type, {"spatial"})) {
        directive.kind = Directive::Kind::Spatial;
        checkKeys(directive.body, {"factors", "factors_only", "permutation", "split", "default_max_factor"}, common);
    } else if (isOneOf(type, {"datatype", "bypass", "bypassing", "dataspace"})) {
        directive.kind = Directive::Kind::Datatype;
        checkKeys(directive.body, {"keep", "bypass", "keep_only", "bypass_only", "stream"}, common);
    } else if (isOneOf(type, {"utilization", "parallelism", "skew", "max_overbooked_proportion"})) {
        throw notModelled(place, fmt::format("the type {}", inQuotes(type)));
    } else {
        throw place.error(unknownWord("type", type, {"temporal", "spatial", "datatype"}));
    }
    return directive;
}

std::vector<Directive> readDirectives(const YamlNode& list)
{
    std::vector<Directive> directives;
    const auto add = [&](const YamlNode& target, const YamlNode& entry) {
        const YamlNode* attributes = entry.find("attributes");
        if (attributes != nullptr) {
            checkKeys(entry, {"target", "type", "attributes"});
        }
        const YamlNode& type = entry.at("type");
        directives.push_back(makeDirective(type, type.text(), target, attributes != nullptr ? *attributes : entry));
    };
    for (const YamlNode& entry : list.items()) {
        const YamlNode* group = entry.find("constraints"); // all those of one level
        if (group == nullptr) {
            add(entry.at("target"), entry);
            continue;
        }
        checkKeys(entry, {"name", "target", "constraints"});
        for (const YamlNode& one : group->items()) {
            add(entry.at(entry.find("target") != nullptr ? "target" : "name"), one);
        }
    }
    return directives;
}

std::size_t levelNamed(const YamlNode& place, std::string_view word, const Architecture& architecture)
{
    const std::vector<Level>& levels = architecture.levels;
    auto found = std::ranges::find(levels, word, &Level::name);
    if (found == levels.end()) {
        found = std::ranges::find_if(levels, [&](const Level& level) {
            return equalIgnoringCase(level.name, word) || (!word.empty() && equalIgnoringCase(level.alias, word));
        });
    }
    if (found != levels.end()) {
        return static_cast<std::size_t>(found - levels.begin());
    }
    throw place.error(unknownWord("level", word, declaredNames(levels)));
}

std::vector<FactorTerm> readFactors(const YamlNode* node, const ProblemNames& names)
{
    std::vector<FactorTerm> terms;
    Mask seen = 0;
    FactorTerm* previous = nullptr;
    for (const std::string& word : wordsOf(node)) {
        // A comma parts words, and in a YAML list it parts items, so a last bound comes as a word of its own.
        if (const std::optional<std::int64_t> bound = parseInteger(word); bound && previous != nullptr) {
            setLastBound(*node, *bound, *previous, names);
            previous = nullptr;
            continue;
        }
        const FactorTerm term = readFactor(*node, word, names);
        if (checkOnce(*node, term.dimension, seen, names)) {
            previous = &terms.emplace_back(term);
            continue;
        }
        FactorTerm& shared = *std::ranges::find(terms, term.dimension, &FactorTerm::dimension);
        previous = &shared;
        shared.value = std::min(shared.value * term.value, maxDimensionSize);
        shared.isLimit = shared.value > 0 && (shared.isLimit || term.isLimit);
    }
    return terms;
}

std::vector<Dimension> readPermutation(const YamlNode* node, const ProblemNames& names)
{
    std::vector<Dimension> order;
    Mask seen = 0;
    for (const Dimension dimension : writtenOrder(node, names)) {
        if (checkOnce(*node, dimension, seen, names)) {
            order.push_back(dimension);
        }
    }
    return order;
}

std::optional<std::size_t> readSplit(const YamlNode& body, const ProblemNames& names)
{
    const YamlNode* node = findValue(body, {"split"});
    if (node == nullptr) {
        return std::nullopt;
    }
    const auto written = static_cast<std::size_t>(integerFrom(*node, 0, maxDimensionSize));
    const std::vector<Dimension> order = writtenOrder(findKey(body, {"permutation"}), names);
    std::size_t split = written;
    for (std::size_t at = 0; at < std::min(written, order.size()); ++at) {
        split -= positionIn(order, order[at]) < at ? 1 : 0;
    }
    return split;
}

KeepAndBypass readKeepAndBypass(const YamlNode& body, const ProblemNames& names, bool isOutermost)
{
    // Sparseloop's mapper lists every tensor as streamed by the outermost level, which is never filled anyway.
    if (const YamlNode* stream = findKey(body, {"stream"}); readTensors(stream, names) != 0 && !isOutermost) {
        throw notModelled(*stream, "'stream' below the outermost level");
    }
    KeepAndBypass result{.keep = readTensors(findKey(body, {"keep"}), names),
                         .bypass = readTensors(findKey(body, {"bypass"}), names)};
    if (const YamlNode* only = findValue(body, {"keep_only"})) {
        result.keep |= readTensors(only, names);
        result.bypass |= everyTensor & ~result.keep;
    }
    if (const YamlNode* only = findValue(body, {"bypass_only"})) {
        result.bypass |= readTensors(only, names);
        result.keep |= everyTensor & ~result.bypass;
    }
    if ((result.keep & result.bypass) != 0) {
        throw body.error("a tensor is both kept and bypassed here. List it once");
    }
    return result;
}

} // namespace accelscope::spatial
