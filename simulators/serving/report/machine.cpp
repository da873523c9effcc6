#include "core/base/collections.h"
#include "core/base/readable_units.h"
#include "core/base/text.h"
#include "simulators/serving/report/report.h"
#include "simulators/shared/machine/machine_report.h"

#include <algorithm>

namespace accelscope::serving {
namespace {

double serverNs(const Findings& findings)
{
    return findings.outcome.durationNs() * static_cast<double>(findings.deployment.cluster.allServers());
}

} // namespace

std::vector<TimeCause> timeCauses(const Findings& findings, const Device& device)
{
    std::vector<TimeCause> causes =
        findings.usesDevice ? device.causes() : std::vector<TimeCause>{{"Steps of a fixed time", "Batch", 1}};
    // Steps were rounded to nanoseconds, and the device's own sums were not.
    const double busyNs = findings.outcome.busyNs / static_cast<double>(findings.deployment.cluster.allServers());
    const double factor = busyNs / sumOf<double>(causes, &TimeCause::ns);
    for (TimeCause& cause : causes) {
        cause.ns *= factor;
    }
    causes.push_back({"Waiting for requests", "Request queue", std::max(findings.outcome.durationNs() - busyNs, 0.0)});
    return causes;
}

Ledger ledgerOf(const Findings& findings, Device& device)
{
    const auto& [placement, cluster, memoryShare] = findings.deployment;
    const Outcome& outcome = findings.outcome;
    const std::int64_t chips = findings.deployment.chips();
    const auto servers = static_cast<std::int64_t>(cluster.allServers());
    const double tokenBytes = placement.cacheBytesPerToken() * placement.cacheCopies();
    const double cacheTokens =
        static_cast<double>(cluster.limits.blocks) * static_cast<double>(cluster.limits.blockSize);
    Ledger ledger;
    const auto queue = ledger.add(
        {.name = "Request queue", .kind = BlockKind::Queue, .parameters = "policy router token_budget max_sequences"});
    const auto batch = ledger.add({.name = "Batch",
                                   .kind = BlockKind::Registers,
                                   .instances = servers,
                                   .busy = std::min(outcome.busyNs / serverNs(findings), 1.0),
                                   .parameters = "policy token_budget max_sequences replicas"});
    const Device::Parts parts = device.addBlocks(ledger, chips, outcome.durationNs());
    const auto cache = ledger.add({.name = "KV cache",
                                   .kind = BlockKind::Dram,
                                   .instances = servers,
                                   .bytes = static_cast<std::int64_t>(std::min(cacheTokens * tokenBytes, 1e18)),
                                   .parameters = "kv_bits kv_blocks block_size memory_share prefix_caching"});
    ledger.move(queue, batch, std::nullopt);
    ledger.move(batch, parts.compute, std::nullopt);
    ledger.move(parts.memory, cache, static_cast<double>(outcome.scheduledTokens) * tokenBytes);
    const double sent =
        placement.linkBytes(static_cast<double>(outcome.scheduledTokens)) * static_cast<double>(placement.tensorChips);
    if (sent > 0) {
        const double busy =
            std::min(sent / device.linkBytesPerNs() / (static_cast<double>(chips) * outcome.durationNs()), 1.0);
        const auto links = ledger.add({.name = "Links",
                                       .kind = BlockKind::Link,
                                       .instances = chips,
                                       .busy = busy,
                                       .parameters = "link_gb_per_s"});
        ledger.move(parts.compute, links, sent, busy);
    }
    if (const auto senders = static_cast<double>(cluster.prefillServers); senders > 0) {
        const double busy =
            std::min(outcome.handedBytes / cluster.transferBytesPerNs / (senders * outcome.durationNs()), 1.0);
        const auto transfer = ledger.add({.name = "Cache transfer",
                                          .kind = BlockKind::Link,
                                          .instances = static_cast<std::int64_t>(cluster.prefillServers),
                                          .busy = busy,
                                          .parameters = "transfer_gb_per_s prefill_replicas"});
        ledger.move(cache, transfer, outcome.handedBytes, busy);
    }
    return ledger;
}

void addMachineDetails(const Findings& findings, const Device& device, const TimelineRecorder* timeline, Result& result)
{
    MachineReport machine(result);
    const Limits& limits = findings.deployment.cluster.limits;
    const int cache = machine.indexOf("KV cache");
    machine.whole.blocks[cache].fill = result.metrics["cache_fill"].number();
    machine.whole.blocks[cache].inUse = machine.whole.blocks[cache].fill;
    machine.note("KV cache",
                 readableNumber(static_cast<double>(limits.blocks) * static_cast<double>(limits.blockSize), 3) +
                     " tokens");
    machine.note("Batch", readableNumber(result.metrics["batch_mean"].number(), 3) + " sequences on average");
    const std::vector<TimeCause> causes = timeCauses(findings, device);
    const TimeCause& largest = *std::ranges::max_element(causes, {}, &TimeCause::ns);
    machine.whole.limit = machine.indexOf(largest.block);
    machine.whole.reason = lowerCase(largest.name) + ", " +
                           readableQuantity(largest.ns / findings.outcome.durationNs(), "share", 2) + " of the time";
    for (const TimeCause& cause : causes) {
        if (cause.ns > 0) {
            machine.whole.shares.push_back(
                {.cause = cause.name, .block = machine.indexOf(cause.block), .ns = cause.ns});
        }
    }
    const Table& blocks = *result.findTable("blocks");
    for (std::size_t row = 0; row < blocks.rowCount(); ++row) {
        if (const Value& energy = blocks.at(row, "energy_pj"); energy.isNumber()) {
            machine.whole.blocks[row].energyPj = energy.number();
            machine.whole.shares.push_back(
                {.cause = blocks.at(row, "block").text(), .block = static_cast<int>(row), .energyPj = energy.number()});
        }
    }
    if (timeline != nullptr) {
        timeline->finish(findings.outcome, result.details, machine);
        machine.tracks = {{machine.indexOf("Batch"), 0, timeline->requestRows()},
                          {cache, timeline->requestRows(), TimelineRecorder::fillRows}};
    }
    machine.addTo(result);
}

} // namespace accelscope::serving
