#include "simulators/spatial/timeloop/mapping_reader.h"

#include "core/base/checked.h"
#include "core/base/text.h"
#include "core/io/text_decoding.h"
#include "simulators/spatial/model/diagnosis.h"
#include "simulators/spatial/model/uneven/remainders.h"
#include "simulators/spatial/timeloop/parsing/document.h"
#include "simulators/spatial/timeloop/parsing/project.h"

#include <fmt/core.h>

#include <algorithm>

namespace accelscope::spatial {
namespace {

/// One level as the short form and the printed nest give it: factors in the order of their loops, innermost first.
struct LevelText {
    YamlNode target;
    std::vector<std::string> temporal;
    std::vector<std::string> x;
    std::vector<std::string> y;
    std::optional<std::string> keep;
};

YamlNode scalarAt(const YamlNode& place, std::string key, std::string text)
{
    return {.kind = YamlNode::Kind::Scalar,
            .key = std::move(key),
            .scalar = std::move(text),
            .file = place.file,
            .line = place.line};
}

void addLevel(const LevelText& level, std::vector<Directive>& directives)
{
    const YamlNode& place = level.target;
    const auto add = [&](Directive::Kind kind, std::vector<YamlNode> entries) {
        directives.push_back(
            {kind,
             place,
             {.kind = YamlNode::Kind::Map, .children = std::move(entries), .file = place.file, .line = place.line}});
    };
    add(Directive::Kind::Temporal, {scalarAt(place, "loops", joined(level.temporal, " "))});
    add(Directive::Kind::Spatial, {scalarAt(place, "loops", joined(level.x, " ") + " " + joined(level.y, " ")),
                                   scalarAt(place, "y", joined(level.y, " "))});
    if (level.keep) {
        add(Directive::Kind::Datatype, {scalarAt(place, "keep_only", *level.keep)});
    }
}

/// Between braces, YAML takes the comma of an unquoted "x: P6,4 K2" to begin a key "4 K2" without a value.
YamlNode withLastBoundsJoined(YamlNode level)
{
    if (!level.isMap()) {
        return level;
    }
    std::vector<YamlNode> entries;
    for (YamlNode& entry : level.children) {
        const bool isBound = entry.isNull() && entry.key.find_first_of("0123456789") == 0;
        if (isBound && !entries.empty() && entries.back().isScalar()) {
            entries.back().scalar += "," + entry.key;
        } else {
            entries.push_back(std::move(entry));
        }
    }
    level.children = std::move(entries);
    return level;
}

std::vector<Directive> readShortForm(const YamlNode& map)
{
    std::vector<Directive> directives;
    for (const YamlNode& written : map.entries()) {
        const YamlNode entry = withLastBoundsJoined(written);
        entry.allowOnly({"temporal", "x", "y", "keep"});
        const auto words = [&](std::string_view key) {
            const YamlNode* node = entry.find(key);
            return node != nullptr ? node->texts() : std::vector<std::string>();
        };
        addLevel({.target = scalarAt(entry, "level", entry.key),
                  .temporal = words("temporal"),
                  .x = words("x"),
                  .y = words("y"),
                  .keep = entry.find("keep") != nullptr ? std::optional(joined(words("keep"), " ")) : std::nullopt},
                 directives);
    }
    return directives;
}

/// "for Q in [0:7) (Spatial-X)" or "for Q in [0:7,5)", which lies inside the loops before it.
void readPrintedLoop(const YamlNode& place, std::string_view row, LevelText& level)
{
    constexpr std::string_view opening = " in [0:";
    const std::size_t range = row.find(opening);
    const std::size_t end = row.find(')');
    if (range == std::string_view::npos || end == std::string_view::npos || end < range) {
        throw place.error(fmt::format("{} is not a loop such as 'for Q in [0:7)'", inQuotes(row)));
    }
    const std::string_view count = row.substr(range + opening.size(), end - range - opening.size());
    if (count == "1") {
        return;
    }
    const std::string note = lowerCase(row.substr(end));
    std::vector<std::string>* loops = &level.temporal;
    if (note.find("spatial") != std::string::npos) {
        loops = note.find("spatial-y") != std::string::npos ? &level.y : &level.x;
    }
    loops->push_back(fmt::format("{}={}", trimmed(row.substr(3, range - 3)), count));
}

/// "GlobalBuffer [ Inputs:14336 (14336) Outputs:14336 ]"
LevelText readPrintedLevel(const YamlNode& place, std::string_view row)
{
    const std::size_t open = row.find('[');
    if (open == std::string_view::npos || !row.ends_with(']')) {
        throw place.error(fmt::format("{} is neither a level such as 'DRAM [ Weights:64 ]' nor a loop", inQuotes(row)));
    }
    std::string kept;
    for (const std::string_view word : split(row.substr(open + 1), ' ')) {
        if (const std::size_t colon = word.find(':'); colon != std::string_view::npos) {
            kept.append(word.substr(0, colon)).append(" ");
        }
    }
    return {.target = scalarAt(place, "level", std::string(trimmed(row.substr(0, open)))), .keep = kept};
}

std::vector<Directive> readPrintedNest(const std::string& fileName, std::string_view text)
{
    std::vector<LevelText> levels;
    YamlNode place{.file = fileName};
    for (std::string_view row : split(text, '\n')) {
        ++place.line;
        row = trimmed(row.substr(std::min(row.find_first_not_of("|- \t"), row.size())));
        if (row.empty() || row.starts_with("<<") || row.starts_with('#')) {
            continue;
        }
        if (row.starts_with("for ") && !levels.empty()) {
            readPrintedLoop(place, row, levels.back());
        } else {
            levels.push_back(readPrintedLevel(place, row));
        }
    }
    std::vector<Directive> directives;
    for (LevelText& level : levels) {
        for (std::vector<std::string>* loops : {&level.temporal, &level.x, &level.y}) {
            std::ranges::reverse(*loops); // they were printed outermost first
        }
        addLevel(level, directives);
    }
    return directives;
}

bool isPrintedNest(std::string_view text)
{
    const std::vector<std::string_view> rows = split(text, '\n');
    return std::ranges::any_of(rows, [](std::string_view row) {
        return trimmed(row).starts_with('|') && row.find(" in [0:") != std::string_view::npos;
    });
}

/// Returns the dimensions in the order in which they are written.
std::vector<Dimension> bindFactors(const YamlNode* node, const ProblemNames& names, Extents& factors,
                                   Extents& lastBounds)
{
    std::vector<Dimension> written;
    for (const FactorTerm& term : readFactors(node, names)) {
        if (term.isLimit) {
            throw node->error("a mapping gives each factor exactly, so '<=' belongs in the constraints");
        }
        factors[term.dimension] = term.value;
        lastBounds[term.dimension] = term.lastBound;
        written.push_back(term.dimension);
    }
    return written;
}

void bindLoops(const Directive& directive, const ProblemNames& names, LevelSchedule& level, LevelSchedule& lastBounds)
{
    const YamlNode& body = directive.body;
    const bool isSpatial = directive.kind == Directive::Kind::Spatial;
    const YamlNode* loops = body.find("loops");
    const std::vector<Dimension> written =
        bindFactors(loops != nullptr ? loops : findKey(body, {"factors", "factors_only"}), names,
                    isSpatial ? level.spatial : level.temporal, isSpatial ? lastBounds.spatial : lastBounds.temporal);
    LoopOrder& order = isSpatial ? level.spatialOrder : level.order;
    order =
        orderStartingWith(loops != nullptr ? written : readPermutation(body.find("permutation"), names), names.order);
    for (const FactorTerm& term : readFactors(body.find("y"), names)) {
        level.alongY |= bit(term.dimension);
    }
    for (std::size_t at = readSplit(body, names).value_or(order.size()); at < order.size(); ++at) {
        level.alongY |= bit(order[at]);
    }
}

/// Returns the dimensions for which a last bound is written.
Mask shortenedIn(const Schedule& lastBounds)
{
    Mask shortened = 0;
    for (const LevelSchedule& level : lastBounds) {
        for (const Dimension dimension : allDimensions) {
            shortened |= level.temporal[dimension] + level.spatial[dimension] > 0 ? bit(dimension) : 0;
        }
    }
    return shortened;
}

/// Says what is wrong with the last bounds of a dimension, if anything is. Those that are 0 are not written.
std::string findMisfit(const Schedule& schedule, Schedule lastBounds, Dimension dimension, const NamedProblem& layer)
{
    std::vector<std::string> loops;
    for (std::size_t level = schedule.size(); level-- > 0;) {
        for (const auto kind : {&LevelSchedule::temporal, &LevelSchedule::spatial}) {
            const std::int64_t factor = (schedule[level].*kind)[dimension];
            std::int64_t& last = (lastBounds[level].*kind)[dimension];
            last = last == 0 ? factor : last;
            if (factor > 1) {
                loops.push_back(boundsText(factor, last));
            }
        }
    }
    const std::int64_t covered = coveredSize(schedule, lastBounds, dimension);
    if (covered == layer.problem.sizes[dimension]) {
        return {};
    }
    const std::string& name = layer.names.dimensions[dimension];
    return fmt::format("the loops of {} ({}, from the outermost) cover {}, but the layer has {} = {}. A loop takes its "
                       "last bound only when all outer loops of its dimension are in their last turn",
                       name, joined(loops, " x "), covered, name, layer.problem.sizes[dimension]);
}

/// A factor of 0 takes what the others leave, with a short tile if the dimension is among `shortened`.
void fillOpenFactors(Schedule& schedule, const Problem& problem, Mask shortened)
{
    for (const Dimension dimension : allDimensions) {
        std::int64_t left = problem.sizes[dimension];
        for (const LevelSchedule& level : schedule) {
            for (const std::int64_t written : {level.temporal[dimension], level.spatial[dimension]}) {
                const std::int64_t factor = std::max<std::int64_t>(written, 1);
                left = contains(shortened, dimension) ? ceilDiv(left, factor) : left / factor;
            }
        }
        for (LevelSchedule& level : schedule) {
            for (std::int64_t* factor : {&level.spatial[dimension], &level.temporal[dimension]}) {
                *factor = *factor == 0 ? std::max<std::int64_t>(left, 1) : *factor;
            }
        }
    }
}

} // namespace

bool holdsMapping(const InputFile& file, const InputFile& input)
{
    const std::string extension = file.extension();
    if (extension != ".yaml" && extension != ".yml" && extension != ".json" && extension != ".txt") {
        return false;
    }
    const std::string text = decodeText(file.name, file.content);
    if (extension == ".txt") {
        return isPrintedNest(text);
    }
    const auto mentions = [lower = lowerCase(text)](const char* word) { return lower.find(word) != std::string::npos; };
    if (!mentions("mapping") && !mentions("temporal") && !mentions("factors") && timeloopIncludes(file).empty()) {
        return false; // it need not even be readable
    }
    const YamlNode root = parseWithIncludes(file, input);
    const auto hasLoops = [](const YamlNode& entry) {
        return entry.isMap() && findKey(entry, {"temporal", "factors"}) != nullptr;
    };
    return (root.isMap() && root.find("mapping") != nullptr) || std::ranges::any_of(root.children, hasLoops);
}

Mapping readMapping(const InputFile& file, const InputFile& input)
{
    const std::string text = decodeText(file.name, file.content);
    if (isPrintedNest(text)) {
        return {.directives = readPrintedNest(file.name, text)};
    }
    YamlNode root = parseWithIncludes(file, input);
    const auto readEither = [](const YamlNode& node) {
        return node.isMap() ? readShortForm(node) : readDirectives(node);
    };
    if (root.isNull()) {
        throw InputError::inFile(file.name, 0, "it is empty. Give a Timeloop mapping");
    }
    if (!root.isMap() || findKey(root, {"mapping", "problem", "arch", "architecture"}) == nullptr) {
        return {.directives = readEither(root)};
    }
    resolveSections(root);
    const YamlNode* section = findSection(root, {"mapping"});
    if (section == nullptr) {
        throw root.error("there is no 'mapping' section. Give a Timeloop mapping");
    }
    const YamlNode* problem = findSection(root, {"problem"});
    return {.directives = readEither(*section),
            .problem = problem != nullptr ? std::optional(readProblem(*problem)) : std::nullopt};
}

Schedule bindMapping(const Mapping& mapping, const Architecture& architecture, const NamedProblem& layer,
                     const Constraints& constraints, std::string& misfit)
{
    const ProblemNames& names = mapping.problem ? mapping.problem->names : layer.names;
    Schedule schedule(architecture.levels.size());
    for (std::size_t level = 0; level < architecture.top(); ++level) {
        schedule[level].kept = everyTensor & ~constraints.levels[level].mustBypass;
    }
    Schedule lastBounds(schedule.size(), {.temporal = {}, .spatial = {}});
    std::vector<Mask> seen(schedule.size());
    for (const Directive& directive : mapping.directives) {
        const std::size_t level = levelNamed(directive.target, directive.target.text(), architecture);
        const std::string& name = architecture.levels[level].name;
        if (directive.kind == Directive::Kind::Datatype) {
            const KeepAndBypass given = readKeepAndBypass(directive.body, names, level == architecture.top());
            if (level == architecture.top() && given.bypass != 0) {
                throw directive.body.error(
                    fmt::format("{} is the outermost level, so it must keep every tensor", name));
            }
            schedule[level].kept = (schedule[level].kept | given.keep) & ~given.bypass;
            continue;
        }
        const auto kind = static_cast<unsigned>(directive.kind);
        if (contains(seen[level], kind)) {
            throw directive.body.error(fmt::format("{} already has loops of this type. Merge the two entries", name));
        }
        seen[level] |= bit(kind);
        bindLoops(directive, names, schedule[level], lastBounds[level]);
    }
    for (std::size_t level = 0; level < architecture.top(); ++level) {
        schedule[level].kept &= layer.problem.tensors();
    }
    const Mask shortened = shortenedIn(lastBounds);
    fillOpenFactors(schedule, layer.problem, shortened);
    misfit.clear();
    for (const Dimension dimension : dimensionsIn(shortened)) {
        misfit = misfit.empty() ? findMisfit(schedule, lastBounds, dimension, layer) : misfit;
    }
    cutToSize(schedule, layer.problem, shortened);
    return schedule;
}

} // namespace accelscope::spatial
