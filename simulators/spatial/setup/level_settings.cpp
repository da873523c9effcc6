#include "simulators/spatial/setup/level_settings.h"

#include "core/base/checked.h"
#include "core/base/error.h"
#include "core/base/quantity.h"
#include "core/base/text.h"

#include <fmt/core.h>

#include <cmath>
#include <set>

namespace accelscope::spatial {
namespace {

/// In the order in which they apply: sizes and rates in bytes need the word's width.
enum class LevelField { WordBits, Words, Bandwidth, Columns, Rows, Instances };
const std::vector<std::string> levelFields{"word_bits", "words", "bandwidth", "columns", "rows", "instances"};

bool isCount(LevelField field)
{
    return field >= LevelField::Columns;
}

struct LevelSetting {
    std::string parameter;
    std::string text;
    LevelField field = LevelField::Words;
    std::size_t part = 0; ///< 0 for the MAC units, and then the levels from the innermost

    [[nodiscard]] InputError error(std::string_view message) const
    {
        return InputError::inParameter(parameter, message);
    }
};

/// A container's name stands for what it holds, so that its instances are those of the container.
std::optional<std::size_t> findPart(const Architecture& architecture, std::string_view name, LevelField field)
{
    for (const bool ignoresCase : {false, true}) {
        const auto isNamed = [&](const std::string& own) {
            return ignoresCase ? equalIgnoringCase(own, name) : own == name;
        };
        for (std::size_t part = 0; part <= architecture.levels.size(); ++part) {
            if (isNamed(architecture.childOf(part).name)) {
                return part;
            }
        }
        for (std::size_t level = 0; level < architecture.levels.size() && !name.empty(); ++level) {
            if (isCount(field) && isNamed(architecture.levels[level].group)) {
                return level + 1;
            }
            if (isNamed(architecture.levels[level].alias)) {
                return isCount(field) ? level : level + 1;
            }
        }
    }
    return std::nullopt;
}

LevelSetting parseSetting(const std::string& member, const Value& value, const Architecture& architecture)
{
    LevelSetting setting{"level." + member, value.toString()};
    const std::size_t dot = member.rfind('.');
    if (dot == std::string::npos) {
        throw setting.error("name a level and one of its settings, as in level.NAME.words. The settings are " +
                            joined(levelFields, ", "));
    }
    const auto field = std::ranges::find(levelFields, member.substr(dot + 1));
    if (field == levelFields.end()) {
        throw setting.error(unknownWord("setting", member.substr(dot + 1), levelFields));
    }
    setting.field = static_cast<LevelField>(field - levelFields.begin());
    const std::optional<std::size_t> part = findPart(architecture, member.substr(0, dot), setting.field);
    if (!part) {
        throw setting.error(unknownWord("level", member.substr(0, dot), partNames(architecture)));
    }
    setting.part = *part;
    const bool stores = *part > 0 && architecture.levels[*part - 1].entries > 0;
    if (!stores && !isCount(setting.field) && (*part > 0 || setting.field != LevelField::WordBits)) {
        throw setting.error(fmt::format("{} stores nothing, so it has only {}instances, columns and rows",
                                        member.substr(0, dot), *part == 0 ? "word_bits, " : ""));
    }
    return setting;
}

std::int64_t wholeNumberOf(const LevelSetting& setting, std::int64_t most, std::string_view alternative = {})
{
    const std::optional<std::int64_t> number = parseInteger(setting.text);
    if (!number || *number < 1 || *number > most) {
        throw setting.error(fmt::format("{} is not a whole number from 1 to {}{}", inQuotes(setting.text),
                                        readableNumber(static_cast<double>(most)), alternative));
    }
    return *number;
}

std::int64_t wordsIn(const LevelSetting& setting, std::int64_t wordBits)
{
    constexpr std::int64_t mostWords = std::int64_t{1} << 50;
    const std::optional<double> bytes = unitIn(setting.text).empty() ? std::nullopt : parseQuantity(setting.text, "B");
    if (!bytes) {
        return wholeNumberOf(setting, mostWords, ", nor a size such as 64KiB or 1MB");
    }
    const double words = std::floor(*bytes * 8 / static_cast<double>(wordBits));
    if (words < 1 || words > static_cast<double>(mostWords)) {
        throw setting.error(fmt::format("{} holds {} words of {} bits, and from 1 to 2^50 are allowed",
                                        inQuotes(setting.text), readableNumber(words), wordBits));
    }
    return static_cast<std::int64_t>(words);
}

double rateIn(const LevelSetting& setting, std::int64_t wordBits, double clockMhz)
{
    std::optional<double> words = parseNumber(setting.text);
    if (const std::optional<double> bytes = parseQuantity(setting.text, "B/cycle"); !words && bytes) {
        words = *bytes * 8 / static_cast<double>(wordBits);
    }
    if (const std::optional<double> gbPerSecond = parseQuantity(setting.text, "GB/s"); !words && gbPerSecond) {
        words = *gbPerSecond * 8e3 / (clockMhz * static_cast<double>(wordBits));
    }
    if (!words || *words < 1e-3 || *words > 1e15) {
        throw setting.error(fmt::format("{} is not from 0.001 to 1e15 words a cycle. Give such a number, or a rate "
                                        "such as 25.6GB/s",
                                        inQuotes(setting.text)));
    }
    return *words;
}

/// The level keeps its own division between reads and writes. If it had none, they share the whole.
void setBandwidth(double words, Level& level)
{
    const bool isDivided = level.readBandwidth > 0 && level.writeBandwidth > 0 && level.sharedBandwidth == 0;
    const double readShare = isDivided ? level.readBandwidth / (level.readBandwidth + level.writeBandwidth) : 0;
    level.readBandwidth = words * readShare;
    level.writeBandwidth = isDivided ? words - level.readBandwidth : 0;
    level.sharedBandwidth = isDivided ? 0 : words;
}

/// A line stays a line along its own axis, and a grid keeps a side if it can.
FanOut reshaped(FanOut before, std::int64_t children)
{
    if (before.x == 1 && before.y > 1) {
        return {1, children};
    }
    if (children % before.y == 0) {
        return {children / before.y, before.y};
    }
    if (children % before.x == 0) {
        return {before.x, children / before.x};
    }
    return {children / shorterSide(children), shorterSide(children)};
}

/// All that each of the part's instances contains comes with it.
void setMesh(const LevelSetting& setting, std::size_t part, FanOut now, Architecture& architecture)
{
    const FanOut old = meshOf(architecture, part);
    for (std::size_t below = 0; below <= part; ++below) {
        Units& units = architecture.childOf(below);
        units.instances = checkedMultiply(units.instances / old.total(), now.total());
        units.meshX = units.meshX / old.x * now.x;
    }
    if (const std::string fault = findStructuralFault(architecture); !fault.empty()) {
        throw setting.error(fault);
    }
}

/// Changes the fan-out that makes the part's instances. The levels just above that it pairs with one to one come with
/// it, unless they are `fixed`.
void setInstances(const LevelSetting& setting, const std::set<std::size_t>& fixed, Architecture& architecture)
{
    const std::int64_t wanted = wholeNumberOf(setting, maxInstances);
    const std::int64_t before = architecture.childOf(setting.part).instances;
    const std::size_t outermost = architecture.levels.size();
    std::size_t part = setting.part;
    while (before > 1 && part < outermost && !fixed.contains(part + 1) &&
           architecture.childOf(part + 1).instances == before) {
        ++part;
    }
    const Units parent = part < outermost ? architecture.childOf(part + 1) : Units();
    if (wanted % parent.instances != 0) {
        throw setting.error(fmt::format("{} instances do not divide evenly among the {} of {} above them. Give a "
                                        "multiple of {}",
                                        wanted, parent.instances, parent.name, parent.instances));
    }
    setMesh(setting, part, reshaped(meshOf(architecture, part), wanted / parent.instances), architecture);
}

void warnOfGivenCosts(const LevelSetting& setting, const Units& units, std::vector<std::string>& warnings)
{
    const bool givesEnergy = !units.isEnergyEstimated;
    if ((givesEnergy || units.isAreaGiven) && units.construction.kind != Construction::Kind::Dram) {
        std::string given = givesEnergy ? "energy" : "area";
        given += givesEnergy && units.isAreaGiven ? " and area" : "";
        warnings.push_back(fmt::format("{} keeps the {} that it is given, whatever {} is. Without that figure, "
                                       "ours follows the size",
                                       units.name, given, setting.parameter));
    }
}

} // namespace

void applyLevelSettings(const Record& settings, double clockMhz, Hardware& hardware)
{
    Architecture& architecture = hardware.architecture;
    std::vector<LevelSetting> all;
    for (std::size_t index = 0; index < settings.size(); ++index) {
        all.push_back(parseSetting(settings.nameAt(index), settings.valueAt(index), architecture));
    }
    std::ranges::stable_sort(all, [](const LevelSetting& a, const LevelSetting& b) {
        return a.field != b.field ? a.field < b.field : a.part > b.part;
    });
    std::set<std::size_t> counted;
    for (const LevelSetting& setting : all) {
        Units& units = architecture.childOf(setting.part);
        switch (setting.field) {
        case LevelField::WordBits:
            units.wordBits = wholeNumberOf(setting, 4096);
            warnOfGivenCosts(setting, units, hardware.warnings);
            break;
        case LevelField::Words:
            architecture.levels[setting.part - 1].entries = wordsIn(setting, units.wordBits);
            warnOfGivenCosts(setting, units, hardware.warnings);
            break;
        case LevelField::Bandwidth:
            setBandwidth(rateIn(setting, units.wordBits, clockMhz), architecture.levels[setting.part - 1]);
            break;
        case LevelField::Columns:
        case LevelField::Rows: {
            FanOut mesh = meshOf(architecture, setting.part);
            (setting.field == LevelField::Columns ? mesh.x : mesh.y) = wholeNumberOf(setting, maxInstances);
            setMesh(setting, setting.part, mesh, architecture);
            break;
        }
        case LevelField::Instances:
            setInstances(setting, counted, architecture);
            counted.insert(setting.part);
            break;
        }
    }
}

FanOut meshOf(const Architecture& architecture, std::size_t part)
{
    const Level& top = architecture.levels.back();
    return part < architecture.levels.size() ? architecture.fanOut(part) : FanOut{top.meshX, top.meshY()};
}

bool namesMissingPart(std::string_view member, const Architecture& architecture)
{
    return !findPart(architecture, member.substr(0, member.rfind('.')), LevelField::Instances);
}

std::int64_t wordsOf(const RunSpec& spec, const std::string& parameter, std::int64_t wordBits)
{
    const Value& value = spec.parameters[parameter];
    return value.isText() ? wordsIn({parameter, value.text()}, wordBits) : value.integer();
}

double wordsPerCycleOf(const RunSpec& spec, const std::string& parameter, std::int64_t wordBits)
{
    const Value& value = spec.parameters[parameter];
    return value.isText() ? rateIn({parameter, value.text()}, wordBits, spec.number("clock_mhz")) : value.number();
}

bool setsBandwidth(const Record& settings, const Level& level)
{
    for (std::size_t index = 0; index < settings.size(); ++index) {
        if (equalIgnoringCase(settings.nameAt(index), level.name + ".bandwidth")) {
            return true;
        }
    }
    return false;
}

} // namespace accelscope::spatial
