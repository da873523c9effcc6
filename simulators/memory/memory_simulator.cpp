#include "core/base/resources.h"
#include "core/base/units.h"
#include "core/model/columns.h"
#include "core/model/declarations.h"
#include "core/model/simulator.h"
#include "simulators/memory/memory_parameters.h"

#include <fmt/core.h>

#include <algorithm>

namespace accelscope::memory {
namespace {

using enum Better;

const Columns<SramCost>& sramMetrics()
{
    static const Columns<SramCost> metrics{
        {{"read_pj", "Read energy", "pJ", "For one word.", Lower, true},
         [](const SramCost& cost) { return cost.readPj; }},
        {{"write_pj", "Write energy", "pJ", "For one word.", Lower, true},
         [](const SramCost& cost) { return cost.writePj; }},
        {{"leakage_mw", "Leakage", "mW", "Of all banks.", Lower, true},
         [](const SramCost& cost) { return cost.leakageMw; }},
        {{"area_um2", "Area", "µm²", "Of all banks, with their periphery.", Lower, true},
         [](const SramCost& cost) { return cost.areaUm2; }},
        {{"access_ns", "Access time", "ns", "From the address to the data.", Lower, true},
         [](const SramCost& cost) { return cost.accessNs; }}};
    return metrics;
}

struct Played {
    const dram::Device& device;
    dram::Counts counts;
    dram::Cycle start = 0; ///< of the first request

    [[nodiscard]] double requests() const { return static_cast<double>(counts.reads + counts.writes); }
    [[nodiscard]] double elapsedNs() const { return static_cast<double>(counts.end - start) * device.cycleNs; }
    [[nodiscard]] double gbPerSecond() const
    {
        return requests() * static_cast<double>(device.requestBytes) / elapsedNs();
    }
};

const Columns<Played>& dramMetrics()
{
    static const Columns<Played> metrics{
        {{"gb_per_s", "Bandwidth", "GB/s",
          "The requests' bytes, over the time from the first request to the last byte.", Higher, true},
         [](const Played& played) { return played.gbPerSecond(); }},
        {{"bus_utilization", "Bus utilisation", "share", "The bandwidth over the device's peak.", Higher, true},
         [](const Played& played) { return played.gbPerSecond() / played.device.peakGbPerSecond(); }},
        {{"row_hit_rate", "Row-hit rate", "share", "Requests to a row that an earlier one had opened.", Higher, true},
         [](const Played& played) { return static_cast<double>(played.counts.rowHits) / played.requests(); }},
        {{"read_latency_ns", "Read latency", "ns", "The mean time from entering the controller to the last byte.",
          Lower, true},
         [](const Played& played) {
             return static_cast<double>(played.counts.readLatencyCycles) * played.device.cycleNs /
                    static_cast<double>(played.counts.reads);
         }},
        {{"latency_ms", "Latency", "ms", "From the first request to the last byte.", Lower},
         [](const Played& played) { return played.elapsedNs() / nsPerMs; }},
        {{"activations", "Activations", "", "Rows opened.", Lower},
         [](const Played& played) { return played.counts.activations; }}};
    return metrics;
}

Result costSram(const Sram& sram)
{
    if (const std::int64_t leastBytes = (sram.widthBits * sram.banks + 7) / 8; sram.bytes < leastBytes) {
        return Result::infeasible(fmt::format("{} bank(s) of {}-bit words need at least {} bytes, but it has {}. Raise "
                                              "bytes, or lower banks or width_bits",
                                              sram.banks, sram.widthBits, leastBytes, sram.bytes));
    }
    const SramCost cost = costOf(sram);
    Result result;
    setMetrics(result.metrics, sramMetrics(), cost);
    if (cost.isEstimated) {
        result.warnings.emplace_back(
            "these costs are estimated: they are scaled from the fit to CACTI, which covers 22 to 90 nm, "
            "and at most 32 MiB, 1,024 bits and 32 banks");
    }
    return result;
}

Result playDram(const DramConfig& config, RunContext& context)
{
    const std::vector<dram::Request>& requests = *config.requests;
    const dram::Counts counts =
        dram::play(config.device, requests, config.outstanding, [&] { context.throwIfCancelled(); });
    Result result;
    setMetrics(result.metrics, dramMetrics(), Played{config.device, counts, requests.front().earliest});
    const auto capacity = static_cast<std::uint64_t>(config.device.capacityBytes());
    const auto beyond =
        std::ranges::count_if(requests, [&](const dram::Request& request) { return request.address >= capacity; });
    if (beyond > 0) {
        result.warnings.push_back(
            fmt::format("{} request(s) lie beyond the device's {} GiB, and wrap round. dram_channels adds capacity",
                        beyond, capacity >> 30));
    }
    return result;
}

class MemorySimulator final : public Simulator {
public:
    [[nodiscard]] const Descriptor& descriptor() const override { return m_descriptor; }

    [[nodiscard]] Result run(const RunSpec& spec, RunContext& context) const override
    {
        return spec.is("kind", "sram") ? costSram(sramOf(spec)) : playDram(dramOf(spec, context), context);
    }

private:
    Descriptor m_descriptor{.id = "memory",
                            .title = "SRAM and DRAM",
                            .question = "What does this buffer cost, and how fast does DRAM serve these addresses?",
                            .modelVersion = 1,
                            .parameters = declareParameters(),
                            .metrics = concatenated({declaredMetrics(sramMetrics()), declaredMetrics(dramMetrics())}),
                            .figures = std::string(resource("figures/memory.yaml"))};
};

} // namespace

std::unique_ptr<Simulator> makeSimulator()
{
    return std::make_unique<MemorySimulator>();
}

} // namespace accelscope::memory
