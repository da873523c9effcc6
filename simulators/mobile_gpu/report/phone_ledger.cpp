#include "simulators/mobile_gpu/report/report.h"

namespace accelscope::mobile_gpu {

Ledger ledgerOf(const Config& config, const Inference& inference, const FlushSchedule& schedule, const Latency& latency)
{
    const LaunchCosts& costs = inference.costs();
    const auto share = [&](std::int64_t ns) { return latency.totalNs > 0 ? ratio(ns, latency.totalNs) : 0; };
    const std::int64_t launchNs = static_cast<std::int64_t>(inference.kernelCount()) * costs.perKernelNs() +
                                  std::ssize(schedule.points) * costs.flushNs;

    Ledger ledger;
    ledger.add({.name = "SoC", .parameters = "gpu"});
    const Ledger::Id thread =
        ledger.add({.name = "CPU thread",
                    .kind = BlockKind::Processor,
                    .parent = "SoC",
                    .busy = share(costs.fixedNs + latency.copyNs + launchNs),
                    .parameters = "engine enqueue_us flush_us flush_per_kernel_us wait_us fixed_us"});
    const Ledger::Id queue = ledger.add({.name = "Driver queue",
                                         .kind = BlockKind::Queue,
                                         .parent = "SoC",
                                         .busy = share(latency.queuedNs),
                                         .parameters = "period flush_after window submit_us"});
    const Ledger::Id gpu = ledger.add({.name = "GPU",
                                       .kind = BlockKind::Processor,
                                       .parent = "SoC",
                                       .busy = share(inference.elapsedNs().back() + latency.batchNs),
                                       .parameters = "gpu gpu_family compute_speed batch_us kernel_factor"});
    const Ledger::Id memory =
        ledger.add({.name = "Memory", .kind = BlockKind::Dram, .parameters = "memory_speed bandwidth_gbs copy_gbs"});

    const KernelList& list = *config.list;
    ledger.move(thread, memory, static_cast<double>(list.inputBytes), share(costs.inputCopyNs));
    ledger.move(thread, queue, std::nullopt, share(launchNs));
    ledger.move(queue, gpu, std::nullopt, share(latency.batchNs));
    ledger.move(memory, gpu, list.kernelReadBytes);
    ledger.move(gpu, memory, list.kernelWrittenBytes);
    ledger.move(memory, thread, static_cast<double>(list.outputBytes), share(costs.outputCopyNs));
    return ledger;
}

} // namespace accelscope::mobile_gpu
