#include "core/base/checked.h"
#include "core/base/collections.h"
#include "core/base/readable_units.h"
#include "core/base/text.h"
#include "core/base/units.h"
#include "simulators/ipu/report/report.h"
#include "simulators/shared/machine/machine_report.h"

#include <fmt/core.h>

#include <algorithm>
#include <iterator>

namespace accelscope::ipu {
namespace {

/// The machine in one step. Each stage is one IPU in every replica, and is named by its place, as in `stages`.
class PodLedger {
public:
    PodLedger(const System& system, const PipelinePlan& plan, const StepTime& step)
        : m_system(system), m_design(plan.design), m_split(plan.split), m_step(step), m_model(system, plan.design),
          m_microBatches(static_cast<double>(m_design.accumulation * m_design.replicas()))
    {
    }

    Ledger build()
    {
        const double hostShare = share(inputNs(m_system, m_design));
        const Ledger::Id host = m_ledger.add({.name = "Host",
                                              .kind = BlockKind::Processor,
                                              .instances = m_design.hosts,
                                              .rows = m_design.hosts,
                                              .busy = hostShare,
                                              .parameters = "hosts host_samples_per_s host_gb_per_s"});
        m_ledger.add({.name = "Pod", .parameters = "chip ipus"});
        m_replica = m_ledger.add({.name = "Replica",
                                  .parent = "Pod",
                                  .instances = m_design.replicas(),
                                  .rows = m_design.replicas(),
                                  .parameters = "stages split schedule micro_batch accumulation"});
        const double inputBytes = m_microBatches * static_cast<double>(m_system.network.hostBytes);
        m_ledger.move(host, m_replica + 1, inputBytes,
                      share(inputBytes / m_system.hardware.hostGbPerS / static_cast<double>(m_design.hosts)));
        addStages();
        addLinks();
        addStreamingMemory();
        return std::move(m_ledger);
    }

private:
    template <typename Number>
    [[nodiscard]] double share(Number ns) const
    {
        return std::min(static_cast<double>(ns) / static_cast<double>(m_step.totalNs()), 1.0);
    }

    void addStages()
    {
        for (std::size_t stage = 0; stage + 1 < m_split.size(); ++stage) {
            const BlockRange range = m_model.range(m_split[stage], m_split[stage + 1]);
            const std::int64_t passNs = range.onChip.forwardNs + range.onChip.backwardNs;
            const Ledger::Id ipu =
                m_ledger.add({.name = fmt::format("IPU {}", stage),
                              .kind = BlockKind::Processor,
                              .parent = "Replica",
                              .instances = m_design.replicas(),
                              .bytes = m_system.hardware.memoryBytes,
                              .busy = share(m_design.accumulation * passNs),
                              .parameters = "chip clock_mhz tiles tile_kib reserved_share tile_macs exchange_bytes "
                                            "sync_cycles"});
            const PassTimes links = m_model.linkTimes(range, stage);
            if (stage + 2 < m_split.size()) {
                send(ipu, ipu + 1, stage + 1, links.forwardNs);
            }
            if (stage > 0 && m_design.isTraining) {
                send(ipu, ipu - 1, stage, links.backwardNs);
            }
        }
    }

    /// Every micro-batch crosses the cut before that stage.
    void send(Ledger::Id from, Ledger::Id to, std::size_t stage, std::int64_t ns)
    {
        const auto bytes = static_cast<double>(m_system.network.blocks[m_split[stage]].inputBytes);
        m_ledger.move(from, to, m_microBatches * bytes, share(m_design.accumulation * ns));
        const bool crossesPods = static_cast<std::int64_t>(stage) % m_system.hardware.podIpus == 0;
        (crossesPods ? m_gatewayNs : m_linkNs) += m_microBatches * static_cast<double>(ns);
    }

    /// The gradients' rings, and the mean time in which an IPU's link or a pod's gateway sends.
    void addLinks()
    {
        const Hardware& hardware = m_system.hardware;
        const auto [inPod, ofPods] = m_design.isTraining
                                         ? allReduceRings(hardware, m_design, m_system.network.weightBytes)
                                         : std::array<Ring, 2>{};
        const auto addRing = [&](accelscope::Block block, double sendingNs, const Ring& ring, std::int64_t members) {
            block.kind = BlockKind::Link;
            block.parent = "Pod";
            block.busy = share(ring.ns + sendingNs / static_cast<double>(block.instances));
            const Ledger::Id link = m_ledger.add(std::move(block));
            if (ring.members > 1) {
                m_ledger.move(m_replica, link, static_cast<double>(members) * ring.bytesFromEach, share(ring.ns));
                m_ledger.move(link, m_replica, static_cast<double>(members) * ring.bytesFromEach, share(ring.ns));
            }
        };
        if (m_design.ipus > 1) {
            addRing({.name = "Links", .instances = m_design.ipus, .parameters = "link_gb_per_s link_efficiency hop_us"},
                    m_linkNs, inPod, m_design.replicas());
        }
        if (m_design.ipus > hardware.podIpus || ofPods.members > 1) {
            addRing({.name = "Gateways",
                     .instances = ceilDiv(m_design.ipus, hardware.podIpus),
                     .parameters = "gateway_gb_per_s pod_ipus link_efficiency hop_us"},
                    m_gatewayNs, ofPods, ofPods.members);
        }
    }

    void addStreamingMemory()
    {
        const Ledger::Id memory = m_ledger.add({.name = "Streaming memory",
                                                .kind = BlockKind::Dram,
                                                .parent = "Pod",
                                                .instances = m_design.ipus,
                                                .busy = share(m_step.streamingNs),
                                                .parameters = "streaming_gb_per_s optimizer optimizer_state"});
        if (m_step.streamingNs > 0) {
            const auto bytes = static_cast<double>(m_system.network.parameters * m_design.optimizerBytes);
            m_ledger.move(memory, m_replica, bytes, share(m_step.streamingNs) / 2);
            m_ledger.move(m_replica, memory, bytes, share(m_step.streamingNs) / 2);
        }
    }

    const System& m_system;
    const Design& m_design;
    const Split& m_split;
    const StepTime& m_step;
    StageModel m_model;
    double m_microBatches; ///< of all replicas
    Ledger m_ledger;
    Ledger::Id m_replica = 0;
    double m_linkNs = 0; ///< of all sends between stages
    double m_gatewayNs = 0;
};

/// A layer keeps its IPU busy for a share of the step. It has the traffic over a cut if it stands at that cut.
void addLayersOnIpus(const std::vector<NetworkNode>& layers, const PipelinePlan& plan, const StepTime& step,
                     const Table& flows, MachineReport& report)
{
    const auto ipuOf = [&](std::size_t stage) { return report.indexOf(fmt::format("IPU {}", stage)); };
    std::vector<BlockUse> idle(report.whole.blocks.size());
    for (std::size_t stage = 0; stage + 1 < plan.split.size(); ++stage) {
        idle[static_cast<std::size_t>(ipuOf(stage))].busy = 0;
    }
    std::vector<FlowUse> whole;
    for (std::size_t row = 0; row < flows.rowCount(); ++row) {
        whole.push_back({report.indexOf(flows.at(row, "from").text()), report.indexOf(flows.at(row, "to").text()),
                         flows.at(row, "bytes").number()});
    }
    for (std::size_t stage = 0; stage + 1 < plan.split.size(); ++stage) {
        const int ipu = ipuOf(stage);
        const int before = stage == 0 ? report.indexOf("Host") : ipuOf(stage - 1);
        const int after = ipuOf(stage + 1);
        for (std::size_t index = plan.split[stage]; index < plan.split[stage + 1]; ++index) {
            const double busy =
                layers[index].ns * static_cast<double>(plan.design.accumulation) / static_cast<double>(step.totalNs());
            MachineWork work{.blocks = idle,
                             .limit = ipu,
                             .reason = fmt::format("{} on IPU {}, {} of the step", lowerCase(layers[index].limit),
                                                   stage, readableQuantity(busy, "share", 2))};
            work.blocks[static_cast<std::size_t>(ipu)].busy = busy;
            std::ranges::copy_if(whole, std::back_inserter(work.flows), [&](const FlowUse& flow) {
                const auto joins = [&](int other) {
                    return std::minmax(flow.from, flow.to) == std::minmax(ipu, other);
                };
                return (index == plan.split[stage] && joins(before)) ||
                       (index + 1 == plan.split[stage + 1] && joins(after));
            });
            report.overlapping.push_back({layers[index].name, static_cast<int>(report.works.size())});
            report.works.push_back(std::move(work));
        }
    }
}

/// Without any cause but waiting for input, a step would still last as long as the hosts need.
void addStepShares(const Result& result, MachineReport& report)
{
    static const std::map<std::string, std::string> blocks{{"Links", "Links"},
                                                           {"All-reduce", "Links"},
                                                           {"Optimiser streaming", "Streaming memory"},
                                                           {"Waiting for input", "Host"}};
    const Table& causes = *result.findTable("time");
    const double stepNs = result.metrics["step_ms"].number() * nsPerMs;
    const double hostNs =
        stepNs * result.findTable("blocks")->at(static_cast<std::size_t>(report.indexOf("Host")), "busy").number();
    for (std::size_t row = 0; row < causes.rowCount(); ++row) {
        const std::string& cause = causes.at(row, "cause").text();
        const std::string block = blocks.contains(cause) ? blocks.at(cause) : "Replica";
        report.addTime(cause, block, causes.at(row, "time_ms").number() * nsPerMs, stepNs,
                       block == "Host" ? 0 : hostNs);
    }
}

} // namespace

void reportMachine(const System& system, const PipelinePlan& plan, const StepTime& step, Result& result)
{
    PodLedger(system, plan, step).build().addTablesTo(result);
}

void reportIdleMachine(const System& system, const PipelinePlan& plan, Result& result)
{
    PodLedger(system, plan, {.pipelineNs = 1}).build().addIdleTablesTo(result);
}

void addMachineDetails(const System& system, const PipelinePlan& plan, const StepTime& step, bool isAbridged,
                       Result& result)
{
    const Design& design = plan.design;
    MachineReport report(result);
    report.isAbridged = isAbridged;
    report.passes = static_cast<double>(design.accumulation) / static_cast<double>(design.stages);
    addStepShares(result, report);
    const auto nodeOf = [&](const auto& block) {
        const PhaseCycles backward = design.isTraining ? block.backward : PhaseCycles();
        PhaseCycles both = block.forward;
        both += backward;
        const std::int64_t longest = std::max({both.compute, both.exchange, both.sync});
        const char* waiting = longest == both.exchange ? "Exchange" : "Sync";
        return NetworkNode{.name = block.firstLayer,
                           .ns = system.nsOf(block.forward) + system.nsOf(backward),
                           .limit = longest == both.compute ? "Compute" : waiting};
    };
    if (!isAbridged) {
        std::vector<NetworkNode> nodes = mapped<NetworkNode>(system.network.blocks, nodeOf);
        addLayersOnIpus(nodes, plan, step, *result.findTable("flows"), report);
        report.network = graphOf(system.network.workload.get(), std::move(nodes));
        report.network.remark = "Times are of one micro-batch, without recomputation or links.";
    }
    for (const Track& track : result.details.timelines.front().tracks) {
        report.tracks.push_back({report.indexOf(track.name), static_cast<int>(report.tracks.size())});
    }
    report.addTo(result);
}

} // namespace accelscope::ipu
