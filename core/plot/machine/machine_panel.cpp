#include "core/plot/machine/machine_panel.h"

#include "core/base/collections.h"
#include "core/base/readable_units.h"
#include "core/base/text.h"
#include "core/plot/kinds/timeline.h"

#include <algorithm>
#include <array>
#include <map>
#include <numeric>

namespace accelscope {
namespace {

constexpr std::array<std::string_view, 11> blockKindWords{"group", "compute", "vector",    "sram",  "registers", "dram",
                                                          "wires", "clock",   "processor", "queue", "link"};

/// A user's own simulator may leave out any column.
struct LooseRow {
    const Table& table;
    std::size_t row = 0;

    [[nodiscard]] Value at(std::string_view name) const
    {
        const std::optional<std::size_t> column = table.findColumn(name);
        return column ? table.at(row, *column) : Value();
    }
    [[nodiscard]] std::string text(std::string_view name) const { return at(name).toString(); }
    [[nodiscard]] double number(std::string_view name) const
    {
        return at(name).isNumber() && at(name).number() >= 0 ? at(name).number() : noNumber;
    }
    [[nodiscard]] std::int64_t count(std::string_view name) const
    {
        return number(name) >= 1 ? static_cast<std::int64_t>(std::min(number(name), 1e15)) : 1;
    }
};

void readTables(const Table& blocks, const Table* flows, MachinePanel& panel)
{
    std::map<std::string, int> indexes;
    const auto indexOf = [&](const std::string& name) { return indexes.contains(name) ? indexes[name] : -1; };
    for (LooseRow row{blocks}; row.row < blocks.rowCount(); ++row.row) {
        const auto kind = std::ranges::find(blockKindWords, row.text("kind")) - blockKindWords.begin();
        MachineBlock block{.name = row.text("block"),
                           .kind = static_cast<MachineBlock::Kind>(kind % std::ssize(blockKindWords)),
                           .parent = indexOf(row.text("parent")),
                           .instances = row.count("instances"),
                           .bytes = row.number("bytes"),
                           .busy = row.number("busy"),
                           .energyPj = row.number("energy_pj"),
                           .areaMm2 = row.number("area_mm2")};
        const std::int64_t parents = block.parent < 0 ? 1 : panel.block(block.parent).instances;
        const std::int64_t count = std::max<std::int64_t>(block.instances / parents, 1);
        block.rows = std::min(row.count("instance_rows"), count);
        block.columns = count / block.rows;
        const std::string parameters = row.text("parameters");
        block.parameters = mapped<std::string>(split(parameters, ' '), [](auto name) { return std::string(name); });
        std::erase(block.parameters, "");
        indexes.emplace(block.name, static_cast<int>(row.row));
        panel.blocks.push_back(std::move(block));
    }
    for (std::size_t index = 0; flows != nullptr && index < flows->rowCount(); ++index) {
        const LooseRow row{*flows, index};
        const MachineFlow flow{indexOf(row.text("from")), indexOf(row.text("to")), row.number("bytes"),
                               row.number("busy")};
        if (flow.from >= 0 && flow.to >= 0) {
            panel.flows.push_back(flow);
        }
    }
}

bool describes(const MachineDetails& machine, const MachinePanel& panel)
{
    const auto count = std::ssize(panel.blocks);
    const auto isSound = [&](const MachineWork& work) {
        return std::max({work.limit, work.folds.block, work.folds.vectorBlock}) < count &&
               (std::ssize(work.blocks) == count || (&work == &machine.whole && work.blocks.empty()));
    };
    const auto isOfBlock = [&](const auto& item) { return item.block >= 0 && item.block < count; };
    return isSound(machine.whole) && std::ranges::all_of(machine.works, isSound) &&
           std::ranges::all_of(machine.notes, isOfBlock) && std::ranges::all_of(machine.tracks, isOfBlock);
}

double knownOrNot(double number)
{
    return number >= 0 ? number : noNumber;
}

void takeLayer(const MachineWork& work, MachinePanel& panel)
{
    for (std::size_t index = 0; index < panel.blocks.size(); ++index) {
        panel.blocks[index].busy = knownOrNot(work.blocks[index].busy);
        panel.blocks[index].energyPj = knownOrNot(work.blocks[index].energyPj);
    }
    for (MachineFlow& flow : panel.flows) {
        const FlowUse* own = findBy(work.flows, std::pair(flow.from, flow.to),
                                    [](const FlowUse& use) { return std::pair(use.from, use.to); });
        flow.bytes = own != nullptr ? knownOrNot(own->bytes) : 0;
        flow.busy = own != nullptr ? knownOrNot(own->busy) : noNumber;
    }
    panel.durationNs = panel.layerEndsNs.empty() ? panel.durationNs : work.durationNs;
}

std::vector<int> sampleQueue(const std::vector<Wait>& waits, double durationNs)
{
    constexpr double samples = 160;
    std::vector<int> lengths(static_cast<std::size_t>(samples) + 1);
    const auto firstSampleFrom = [&](double ns) {
        return static_cast<std::size_t>(std::clamp(std::ceil(ns / durationNs * samples - 0.5), 0.0, samples));
    };
    for (const Wait& wait : waits) {
        ++lengths[firstSampleFrom(static_cast<double>(wait.startNs))];
        --lengths[firstSampleFrom(wait.endNs())];
    }
    std::partial_sum(lengths.begin(), lengths.end(), lengths.begin());
    lengths.pop_back();
    return lengths;
}

/// Returns the work that is shown.
const MachineWork& takeDetails(const std::string& layer, MachinePanel& panel)
{
    const MachineDetails& machine = *panel.details->machine;
    for (const BlockNote& note : machine.notes) {
        panel.blocks[static_cast<std::size_t>(note.block)].note = note.text;
    }
    for (const BlockTracks& tracks : machine.tracks) {
        panel.blocks[static_cast<std::size_t>(tracks.block)].tracks = tracks;
        panel.durationNs =
            machine.whole.durationNs > 0 ? machine.whole.durationNs : endOf(panel.details->timelines.front());
    }
    if (panel.durationNs > 0) {
        panel.queueLengths = sampleQueue(machine.waits, panel.durationNs);
    }
    const MachineWork* shown = &machine.whole;
    double endNs = 0;
    for (const LayerTurn& turn : machine.layers) {
        const MachineWork& work = machine.works[static_cast<std::size_t>(turn.work)];
        if (turn.layer == layer && !panel.layer) {
            panel.layer = panel.layerEndsNs.size();
            shown = &work;
        }
        endNs += work.durationNs;
        panel.durationNs = panel.layerEndsNs.emplace_back(endNs);
    }
    if (const LayerTurn* turn =
            machine.layers.empty() ? findBy(machine.overlapping, layer, &LayerTurn::layer) : nullptr) {
        panel.layer = static_cast<std::size_t>(turn - machine.overlapping.data());
        shown = &machine.works[static_cast<std::size_t>(turn->work)];
    }
    for (std::size_t index = 0; index < shown->blocks.size(); ++index) {
        panel.blocks[index].use = shown->blocks[index];
    }
    if (panel.layer) {
        takeLayer(*shown, panel);
    }
    return *shown;
}

/// Without the simulator's word, the limit is the busiest block. A queue that is seldom empty limits nothing.
void nameLimit(const MachineWork& work, MachinePanel& panel)
{
    panel.limit = work.limit;
    double most = 0;
    for (std::size_t index = 0; work.limit < 0 && index < panel.blocks.size(); ++index) {
        if (const MachineBlock& block = panel.blocks[index];
            block.busy > most && block.kind != MachineBlock::Kind::Queue) {
            most = block.busy;
            panel.limit = static_cast<int>(index);
        }
    }
    if (!work.reason.empty()) {
        panel.verdict = "Limited by " + work.reason;
    } else if (panel.limit >= 0) {
        const MachineBlock& block = panel.block(panel.limit);
        panel.verdict = "Limited by " + block.name +
                        (block.busy >= 0 ? ", busy " + readableQuantity(block.busy, "share", 2) + " of the time" : "");
    }
}

/// The block at fault is the one that the reason names first.
void nameFault(const std::string& reason, MachinePanel& panel)
{
    panel.isInfeasible = true;
    panel.verdict = "Cannot run: " + reason;
    std::size_t first = std::string::npos;
    for (std::size_t index = 0; index < panel.blocks.size(); ++index) {
        const std::string& name = panel.blocks[index].name;
        const std::size_t at = reason.find(name);
        if (at < first || (at == first && panel.limit >= 0 && name.size() > panel.block(panel.limit).name.size())) {
            first = at;
            panel.limit = static_cast<int>(index);
        }
    }
}

} // namespace

bool MachinePanel::isWithin(int inner, int outer) const
{
    while (inner > outer) {
        inner = block(inner).parent;
    }
    return inner == outer;
}

std::vector<int> MachinePanel::childrenOf(int parent) const
{
    std::vector<int> children;
    for (int index = parent + 1; index < std::ssize(blocks); ++index) {
        if (block(index).parent == parent) {
            children.push_back(index);
        }
    }
    return children;
}

double MachinePanel::shadeOf(double value) const
{
    if (colouring == Colouring::Change) {
        return std::clamp(0.5 + std::log2(value) / 4, 0.0, 1.0); // from a quarter to four times
    }
    return std::clamp(colouring == Colouring::Busy ? value : std::sqrt(value), 0.0, 1.0);
}

double MachinePanel::widthOf(double bytes) const
{
    return bytes > 0 ? std::min(std::sqrt(bytes / mostBytes), 1.0) : 0;
}

MachinePanel readMachine(const Result& result, std::shared_ptr<const Details> details, const std::string& layer)
{
    constexpr std::size_t mostBlocks = 5000;
    MachinePanel panel;
    const Table* blocks = result.findTable("blocks");
    if (blocks == nullptr || blocks->rowCount() > mostBlocks) {
        return panel;
    }
    readTables(*blocks, result.findTable("flows"), panel);
    if (result.status == Status::Infeasible) {
        nameFault(result.reason, panel);
    } else if (details && details->machine && describes(*details->machine, panel)) {
        panel.details = std::move(details);
        nameLimit(takeDetails(layer, panel), panel);
    } else {
        nameLimit({}, panel);
    }
    return panel;
}

std::string_view kindWord(MachineBlock::Kind kind)
{
    return blockKindWords.at(static_cast<std::size_t>(kind));
}

} // namespace accelscope
