#include "simulators/spatial/design/design.h"

#include "core/base/text.h"
#include "simulators/spatial/setup/level_settings.h"
#include "simulators/spatial/timeloop/components.h"
#include "simulators/spatial/timeloop/design_writer.h"

#include <algorithm>
#include <bit>
#include <cctype>
#include <utility>

namespace accelscope::spatial {
namespace {

constexpr std::int64_t fewestNewWords = 16;
constexpr std::int64_t mostNewWords = std::int64_t{1} << 24;
constexpr std::int64_t newLevelRatio = 4; ///< of a new level's size to its neighbour's

/// A level that only fans out counts as a small buffer.
std::int64_t sizeToGoBy(const Level& level)
{
    constexpr std::int64_t smallBuffer = 4096;
    return level.entries == 0 ? smallBuffer : std::min(level.entries, mostNewWords);
}

bool hasName(const std::vector<std::string>& names, const std::string& name)
{
    return std::ranges::any_of(names, [&](const std::string& other) { return equalIgnoringCase(other, name); });
}

} // namespace

Design::Design(Hardware hardware) : m_hardware(std::move(hardware))
{
    for (Directive& one : m_hardware.constraints) {
        one.target.scalar = levels()[levelNamed(one.target, one.target.text(), m_hardware.architecture)].name;
    }
}

bool Design::isContainer(std::size_t level) const
{
    return level < levels().size() && !levels()[level].alias.empty();
}

bool Design::startsGroup(std::size_t part) const
{
    return isContainer(part) ||
           (part > 0 && !isContainer(part - 1) && meshOf(m_hardware.architecture, part).total() > 1);
}

std::string Design::nameOf(DesignPart part) const
{
    const Units& units = m_hardware.architecture.childOf(part.part);
    if (part.isGroup && isContainer(part.part)) {
        return levels()[part.part].alias;
    }
    return part.isGroup && !units.group.empty() ? units.group : units.name;
}

std::optional<DesignPart> Design::find(const std::string& block) const
{
    for (const bool isGroup : {false, true}) {
        for (DesignPart one{0, isGroup}; one.part <= levels().size(); ++one.part) {
            const std::string name = nameOf(one);
            // The picture adds to a group's name if it has none, or shares it with a part.
            if (isGroup ? startsGroup(one.part) && (block == name || block == name + " group" || block == name + "'")
                        : block == name && (one.part == 0 || levels()[one.level()].entries > 0)) {
                return one;
            }
        }
    }
    return std::nullopt;
}

std::vector<std::string> Design::names() const
{
    std::vector<std::string> all;
    for (std::size_t part = 0; part <= levels().size(); ++part) {
        all.push_back(nameOf({part}));
        if (startsGroup(part)) {
            all.push_back(nameOf({part, true}));
        }
    }
    return all;
}

std::string Design::freeName(const std::string& stem) const
{
    std::string name = stem;
    for (int number = 2; hasName(names(), name); ++number) {
        name = stem + std::to_string(number);
    }
    return name;
}

void Design::nameGroups()
{
    std::vector<Level>& all = m_hardware.architecture.levels;
    bool isInnermost = true;
    for (std::size_t index = 0; index < all.size(); ++index) {
        if (!startsGroup(index + 1) || isContainer(index + 1)) {
            all[index].group.clear();
        } else if (all[index].group.empty()) {
            all[index].group = freeName(isInnermost ? "PE" : "Cluster");
        }
        isInnermost = isInnermost && !startsGroup(index + 1);
    }
}

bool Design::canAddAbove(DesignPart part) const
{
    const bool isOutermost = part.part == levels().size();
    return levels().size() < maxLevels && (!isOutermost || (part.isLevel() && !levels().back().isDram()));
}

bool Design::canRemove(std::size_t level) const
{
    return level + 1 < levels().size() || (level > 0 && levels()[level - 1].entries > 0);
}

std::optional<std::size_t> Design::neighbourOf(std::size_t level, bool isAbove) const
{
    const std::size_t top = m_hardware.architecture.top();
    const auto next = [&](std::size_t from) { return isAbove ? from + 1 : from - 1; }; // it wraps round past the top
    std::size_t other = next(level);
    while (other < top && levels()[other].entries == 0) {
        other = next(other);
    }
    return level < top && other < top ? std::optional(other) : std::nullopt;
}

/// The level stands one to one with `like`, and keeps everything.
std::string Design::insert(std::size_t index, const Units& like, std::int64_t entries)
{
    constexpr std::int64_t mostRegisterWords = 256;
    constexpr std::int64_t sramRowBits = 64;
    std::vector<Level>& all = m_hardware.architecture.levels;
    Level level{{.name = freeName("Buffer"),
                 .instances = like.instances,
                 .meshX = like.meshX,
                 .wordBits = all.back().wordBits,
                 .isEnergyEstimated = true}};
    level.entries = static_cast<std::int64_t>(
        std::bit_floor(static_cast<std::uint64_t>(std::clamp(entries, fewestNewWords, mostNewWords))));
    if (level.entries > mostRegisterWords) {
        level.construction.kind = Construction::Kind::Sram;
        level.blockSize = std::max<std::int64_t>(sramRowBits / level.wordBits, 1);
    }
    if (index == all.size()) { // a layer must fit whole into the outermost level
        level.name = freeName("DRAM");
        level.entries = unlimitedWords;
        level.construction.kind = Construction::Kind::Dram;
    }
    all.insert(all.begin() + static_cast<std::ptrdiff_t>(index), level);
    setKeeping(index, {.keep = everyTensor});
    return level.name;
}

std::string Design::addAbove(DesignPart part)
{
    if (part.isGroup) {
        return isContainer(part.part) ? addAbove({part.part + 1}) : addBelow(part.part);
    }
    std::vector<Level>& all = m_hardware.architecture.levels;
    const std::int64_t below = part.part == 0 ? 0 : sizeToGoBy(all[part.level()]);
    std::string name = insert(part.part, m_hardware.architecture.childOf(part.part), below * newLevelRatio);
    if (part.part > 0) {
        all[part.part].group = std::exchange(all[part.level()].group, {});
    }
    return name;
}

std::string Design::addBelow(std::size_t level)
{
    const Level above = levels()[level];
    const std::int64_t below = level > 0 ? sizeToGoBy(levels()[level - 1]) : 0;
    std::string name = insert(level, above, above.isDram() ? below * newLevelRatio : sizeToGoBy(above) / newLevelRatio);
    retarget(above.name, name, true);
    return name;
}

void Design::remove(std::size_t level)
{
    Architecture& architecture = m_hardware.architecture;
    const Level gone = levels()[level];
    if (level < architecture.top() && architecture.fanOut(level + 1).total() == 1) {
        dropDirectives(levels()[level + 1].name, Directive::Kind::Spatial);
        retarget(gone.name, levels()[level + 1].name, true);
    }
    dropDirectives(gone.name, std::nullopt);
    if (level > 0 && levels()[level - 1].group.empty()) {
        architecture.levels[level - 1].group = gone.group;
    }
    architecture.levels.erase(architecture.levels.begin() + static_cast<std::ptrdiff_t>(level));
    dropDirectives(levels().back().name, Directive::Kind::Datatype); // the outermost keeps everything
}

void Design::swap(std::size_t first, std::size_t second)
{
    Level& a = m_hardware.architecture.levels[first];
    Level& b = m_hardware.architecture.levels[second];
    std::swap(a, b);
    std::swap(a.instances, b.instances);
    std::swap(a.meshX, b.meshX);
    std::swap(a.group, b.group);
    retarget(a.name, {}, true);
    retarget(b.name, a.name, true);
    retarget({}, b.name, true);
}

void Design::rename(DesignPart part, const std::string& name)
{
    constexpr std::size_t longest = 40;
    const auto isAllowed = [](unsigned char letter) { return std::isalnum(letter) != 0 || letter == '_'; };
    if (name.empty() || name.size() > longest || std::isalpha(static_cast<unsigned char>(name[0])) == 0 ||
        !std::ranges::all_of(name, isAllowed)) {
        throw InputError("Timeloop needs a name of up to 40 letters, digits and _, which starts with a letter");
    }
    if (!equalIgnoringCase(name, nameOf(part)) && hasName(names(), name)) {
        throw InputError("another part is named " + inQuotes(name));
    }
    Architecture& architecture = m_hardware.architecture;
    Units& units = architecture.childOf(part.part);
    if (!part.isGroup) {
        retarget(std::exchange(units.name, name), name, false);
    } else if (isContainer(part.part)) {
        Level& container = architecture.levels[part.part];
        container.alias = name;
        retarget(std::exchange(container.name, fanOutName(name)), fanOutName(name), false);
    } else {
        units.group = name;
    }
}

void Design::setKeeping(std::size_t level, KeepAndBypass keeping)
{
    dropDirectives(levels()[level].name, Directive::Kind::Datatype);
    m_hardware.constraints.push_back(keepingDirective(levels()[level].name, keeping));
}

void Design::setKind(std::size_t level, Construction::Kind kind)
{
    m_hardware.architecture.levels[level].construction.kind = kind;
}

void Design::dropGivenCosts(std::size_t part)
{
    Units& units = m_hardware.architecture.childOf(part);
    units.isEnergyEstimated = true;
    units.isAreaGiven = false;
}

void Design::set(const std::string& member, const std::string& text, double clockMhz)
{
    for (Level& level : m_hardware.architecture.levels) {
        if (text == "unlimited" && member == level.name + ".bandwidth") {
            level.readBandwidth = level.writeBandwidth = level.sharedBandwidth = 0;
            return;
        }
    }
    Record setting;
    setting.set(member, text);
    applyLevelSettings(setting, clockMhz, m_hardware);
}

void Design::retarget(const std::string& from, const std::string& to, bool isOnlySpatial)
{
    for (Directive& one : m_hardware.constraints) {
        if (one.target.scalar == from && (!isOnlySpatial || one.kind == Directive::Kind::Spatial)) {
            one.target.scalar = to;
        }
    }
}

void Design::dropDirectives(const std::string& level, std::optional<Directive::Kind> kind)
{
    std::erase_if(m_hardware.constraints, [&](const Directive& one) {
        return one.target.scalar == level && one.kind == kind.value_or(one.kind);
    });
}

} // namespace accelscope::spatial
