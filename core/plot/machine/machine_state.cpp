#include "core/plot/machine/machine_state.h"

#include "core/base/readable_units.h"
#include "core/base/text.h"
#include "core/plot/kinds/timeline.h"

#include <fmt/core.h>

#include <algorithm>
#include <ranges>

namespace accelscope {
namespace {

/// A millisecond is not written in microseconds.
std::string momentInWords(double ns)
{
    const ScaledUnit scaled = readableUnit("ns", 2 * ns);
    return readableNumber(ns * scaled.factor, 5) + " " + scaled.unit;
}

} // namespace

MachineState::MachineState(const MachinePanel& panel, std::optional<double> ns)
    : m_panel(panel), m_machine(panel.details ? panel.details->machine.get() : nullptr),
      m_ns(panel.durationNs > 0 ? ns : std::nullopt), m_isOver(m_ns && *m_ns >= panel.durationNs)
{
    if (!m_ns || m_isOver || m_machine == nullptr || panel.layerEndsNs.empty()) {
        return;
    }
    const std::vector<double>& ends = panel.layerEndsNs;
    m_layer = panel.layer.value_or(static_cast<std::size_t>(std::ranges::upper_bound(ends, *m_ns) - ends.begin()));
    m_layerNs = *m_ns - (panel.layer || m_layer == 0 ? 0 : ends[m_layer - 1]);
    m_work = &m_machine->works[static_cast<std::size_t>(m_machine->layers[m_layer].work)];
    if (const Folds& folds = m_work->folds; folds.block >= 0) {
        const MachineBlock& array = panel.block(folds.block);
        m_wavefront.emplace(folds, array.rows, array.columns, m_layerNs / folds.cycleNs);
    }
}

const BlockUse& MachineState::useOf(int block) const
{
    return m_work != nullptr ? m_work->blocks[static_cast<std::size_t>(block)] : m_panel.block(block).use;
}

double MachineState::inUse(int block, int outer) const
{
    const double share = useOf(block).inUse;
    return share >= 0 ? share / (outer >= 0 && useOf(outer).inUse > 0 ? useOf(outer).inUse : 1) : noNumber;
}

std::int64_t MachineState::trackOf(int block, UnitPlace place) const
{
    const MachineBlock& own = m_panel.block(block);
    const std::int64_t count = own.tracks.value().count;
    return (own.hasSlots() || count == own.rows ? place.row : place.row * own.columns + place.column) % count;
}

const Span* MachineState::span(int block, std::int64_t track) const
{
    const std::optional<BlockTracks>& tracks = m_panel.block(block).tracks;
    if (!m_ns || m_isOver || !tracks || track >= tracks->count) {
        return nullptr;
    }
    return spanAt(m_panel.details->timelines.front().tracks[static_cast<std::size_t>(tracks->first + track)], *m_ns);
}

const Span* MachineState::phase() const
{
    const bool isKnown = m_ns && m_machine != nullptr && !m_machine->phases.tracks.empty();
    return isKnown ? spanAt(m_machine->phases.tracks.front(), *m_ns) : nullptr;
}

UnitState MachineState::ofSpan(const Span* span, const Timeline& timeline) const
{
    if (span == nullptr || m_isOver) {
        return {};
    }
    const bool isWaste = timeline.categories[static_cast<std::size_t>(span->category)].isWaste;
    return {isWaste ? UnitActivity::Waste : UnitActivity::Working, span->item};
}

UnitState MachineState::unit(std::span<const int> nested, UnitPlace place) const
{
    const int index = nested.back();
    const MachineBlock& block = m_panel.block(index);
    if (m_isOver) {
        return {};
    }
    if (m_ns && block.tracks) {
        return ofSpan(span(index, trackOf(index, place)), m_panel.details->timelines.front());
    }
    if (m_wavefront && index == m_work->folds.block) {
        return m_wavefront->cell(place.row, place.column);
    }
    if (m_wavefront && index == m_work->folds.vectorBlock) {
        return {m_wavefront->isOver() ? UnitActivity::Working : UnitActivity::Idle};
    }
    if (m_ns && !m_machine->phases.tracks.empty() &&
        ofSpan(phase(), m_machine->phases).activity != UnitActivity::Working) {
        return {};
    }
    return byUse(nested, place);
}

UnitState MachineState::byUse(std::span<const int> nested, UnitPlace place) const
{
    bool isUsed = true;
    for (const int index : std::views::reverse(nested)) {
        const MachineBlock& block = m_panel.block(index);
        const BlockUse& use = useOf(index);
        if (use.usedRows == 0 && block.count() + (block.hasSlots() ? 1 : 0) > 1) {
            const double used = inUse(nested.back(), m_panel.block(nested.front()).parent);
            const double share = used >= 0 ? used : m_panel.block(nested.back()).busy;
            const bool isWaste = place.rank < share + useOf(nested.back()).wasted;
            return {place.rank >= share ? (isWaste ? UnitActivity::Waste : UnitActivity::Idle) : UnitActivity::Working};
        }
        isUsed = isUsed && (use.usedRows == 0 ||
                            (place.row % block.rows < use.usedRows && place.column % block.columns < use.usedColumns));
        place = {place.row / block.rows, place.column / block.columns, place.rank};
    }
    return {isUsed ? UnitActivity::Working : UnitActivity::Idle};
}

std::pair<std::string, std::string> MachineState::wordsFor(const Span* span) const
{
    if (span == nullptr) {
        return {m_isOver ? "" : "Idle", ""};
    }
    const Timeline& timeline = m_panel.details->timelines.front();
    return {timeline.categories[static_cast<std::size_t>(span->category)].name, itemName(timeline, *span)};
}

std::vector<const Wait*> MachineState::waiting() const
{
    std::vector<const Wait*> waits;
    if (!m_ns || m_isOver) {
        return waits;
    }
    for (const Wait& wait : m_machine->waits) {
        if (static_cast<double>(wait.startNs) > *m_ns) {
            break;
        }
        if (wait.endNs() > *m_ns) {
            waits.push_back(&wait);
        }
    }
    return waits;
}

bool MachineState::isHeld(const Wait& wait) const
{
    return m_ns && *m_ns - static_cast<double>(wait.startNs) < static_cast<double>(wait.heldNs);
}

std::string MachineState::layerCaption() const
{
    const std::string& name = m_machine->layers[m_layer].layer;
    if (!m_wavefront) {
        return fmt::format("{}, {:.0f}% done", name, std::floor(100 * m_layerNs / m_work->durationNs));
    }
    if (m_wavefront->isOver()) {
        return name + ", in the vector unit";
    }
    return fmt::format("{}, fold {} of {}, {}", name, readableNumber(m_wavefront->fold() + 1, 12),
                       readableNumber(m_wavefront->foldCount(), 12),
                       m_wavefront->isStalled() ? "stalled" : m_wavefront->phase());
}

std::string MachineState::caption() const
{
    if (!m_ns) {
        return m_panel.verdict;
    }
    if (m_isOver) {
        const bool isCut = m_machine->layers.empty() && m_panel.details->timelines.front().isCut;
        return (isCut ? "The timeline was cut at " : "Finished at ") + momentInWords(m_panel.durationNs);
    }
    const std::string time = "At " + momentInWords(*m_ns);
    if (m_work != nullptr) {
        return time + ": " + layerCaption();
    }
    if (m_machine->phases.tracks.empty()) {
        return time;
    }
    const Span* now = phase();
    if (now == nullptr) {
        return time + ": idle";
    }
    return time + ": " + itemName(m_machine->phases, *now) + ", " +
           lowerCase(m_machine->phases.categories[static_cast<std::size_t>(now->category)].name);
}

} // namespace accelscope
