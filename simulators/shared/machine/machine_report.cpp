#include "simulators/shared/machine/machine_report.h"

#include "core/base/collections.h"
#include "core/base/text.h"

#include <algorithm>
#include <cmath>

namespace accelscope {
namespace {

double numberOrUnknown(std::optional<double> number)
{
    return number && std::isfinite(*number) ? *number : -1;
}

} // namespace

void addByTensor(std::vector<CostShare>& shares, const CostShare& whole,
                 std::initializer_list<std::pair<const char*, double>> traffic)
{
    const auto total = sumOf<double>(traffic, &std::pair<const char*, double>::second);
    if (whole.ns == 0 && whole.energyPj == 0) {
        return;
    }
    if (total == 0) {
        shares.push_back(whole);
    }
    for (const auto& [tensor, amount] : traffic) {
        if (const double part = amount / total; amount > 0) {
            shares.push_back({whole.cause, whole.block, tensor, whole.ns * part,
                              whole.gainNs < 0 ? -1 : whole.gainNs * part, whole.energyPj * part});
        }
    }
}

MachineReport::MachineReport(const Result& result)
{
    const Table& blocks = *result.findTable("blocks");
    for (std::size_t row = 0; row < blocks.rowCount(); ++row) {
        m_indexes.emplace(blocks.at(row, "block").text(), static_cast<int>(row));
    }
    whole.blocks.resize(blocks.rowCount());
}

int MachineReport::indexOf(const std::string& block) const
{
    const auto found = m_indexes.find(block);
    return found == m_indexes.end() ? -1 : found->second;
}

MachineWork MachineReport::workOf(const Ledger& layer) const
{
    MachineWork work{.blocks = std::vector<BlockUse>(whole.blocks.size())};
    for (Ledger::Id block = 0; block < layer.size(); ++block) {
        if (const int index = indexOf(layer[block].name); index >= 0) {
            work.blocks[static_cast<std::size_t>(index)] = {numberOrUnknown(layer[block].busy),
                                                            numberOrUnknown(layer[block].energyPj)};
        }
    }
    for (const Ledger::Flow& flow : layer.flows()) {
        work.flows.push_back({indexOf(layer[flow.from].name), indexOf(layer[flow.to].name),
                              std::ceil(numberOrUnknown(flow.bytes)), numberOrUnknown(flow.busy)});
    }
    return work;
}

void MachineReport::note(const std::string& block, std::string text)
{
    if (const int index = indexOf(block); index >= 0) {
        notes.push_back({index, std::move(text)});
    }
}

void MachineReport::noteChip(const std::string& block, double nodeNm, double clockMhz)
{
    note(block, (nodeNm > 0 ? readableNumber(nodeNm) + " nm, " : "") +
                    (clockMhz < 1e3 ? readableNumber(clockMhz) + " MHz" : readableNumber(clockMhz / 1e3) + " GHz"));
}

void MachineReport::noteDram(const std::string& block, const Dram& memory, double flatGbPerS)
{
    const double rate = memory.device ? memory.device->peakGbPerSecond() : flatGbPerS;
    const std::string_view label = memory.device ? memory.device->label : "";
    const std::string device(label.substr(0, label.find_first_of("-,")));
    note(block, rate > 0 ? (device.empty() ? "" : device + ", ") + readableNumber(rate, 3) + " GB/s" : "no limit");
}

void MachineReport::addShares(const std::vector<CostShare>& shares)
{
    for (const CostShare& share : shares) {
        auto sum = std::ranges::find_if(whole.shares, [&](const CostShare& known) {
            return known.block == share.block && known.cause == share.cause && known.tensor == share.tensor;
        });
        if (sum == whole.shares.end()) {
            sum = whole.shares.insert(sum, {share.cause, share.block, share.tensor, 0, 0});
        }
        sum->ns += share.ns;
        sum->gainNs += share.gainNs < 0 ? share.ns : share.gainNs;
        sum->energyPj += share.energyPj;
    }
}

void MachineReport::addTime(std::string cause, const std::string& block, double ns, double runNs, double leastNs)
{
    if (ns > 0) {
        whole.shares.push_back({std::move(cause), indexOf(block), {}, ns, std::clamp(runNs - leastNs, 0.0, ns)});
    }
}

void MachineReport::averageUse()
{
    const auto workAt = [&](const LayerTurn& turn) -> const MachineWork& {
        return works[static_cast<std::size_t>(turn.work)];
    };
    const auto totalNs = sumOf<double>(layers, [&](const LayerTurn& turn) { return workAt(turn).durationNs; });
    for (std::size_t block = 0; totalNs > 0 && block < whole.blocks.size(); ++block) {
        if (works.front().blocks[block].inUse >= 0) {
            whole.blocks[block].inUse = sumOf<double>(layers, [&](const LayerTurn& turn) {
                return workAt(turn).blocks[block].inUse * workAt(turn).durationNs / totalNs;
            });
        }
    }
    if (works.size() == 1) {
        whole.blocks = works.front().blocks;
    }
}

void MachineReport::connectLayers(const Workload* workload, const Table& blocks)
{
    const auto nodeOf = [&](const LayerTurn& turn) {
        const MachineWork& work = works[static_cast<std::size_t>(turn.work)];
        return NetworkNode{
            .name = turn.layer,
            .form = turn.work,
            .ns = work.durationNs,
            .energyPj = sumOf<double>(work.blocks, [](const BlockUse& use) { return std::max(use.energyPj, 0.0); }),
            .limit = work.limit < 0 ? "" : blocks.at(static_cast<std::size_t>(work.limit), "block").text()};
    };
    if (!layers.empty()) {
        network = graphOf(workload, mapped<NetworkNode>(layers, nodeOf));
    }
}

void MachineReport::addTo(Result& result)
{
    result.details.machine = std::make_shared<const MachineDetails>(std::move(static_cast<MachineDetails&>(*this)));
}

} // namespace accelscope
