#include "simulators/serving/devices/gpu.h"

#include "core/base/units.h"
#include "core/model/declarations.h"
#include "core/model/parameter_builder.h"

#include <algorithm>
#include <cmath>

namespace accelscope::serving {
namespace {

/// Estimated: norms, residual sums and casts pass a token's 16-bit vector through memory so often in a layer, on every
/// chip of a group.
constexpr double vectorPasses = 8;

class Gpu final : public Device {
public:
    Gpu(const GpuSheet& sheet, const Placement& placement) : m_sheet(sheet), m_placement(placement)
    {
        const auto [memory, compute, expertMemory, expertCompute, layerUs, allReduceUs, sequenceUs, requestMs,
                    promptUs] = sheet.tuning;
        const Model& model = *placement.model;
        const auto chips = static_cast<double>(placement.tensorChips);
        const double macsPerNs = 500 * (placement.weightBits == 8 ? sheet.tflops8Bit : sheet.tflops) * chips;
        m_dense = {1 / (sheet.bytesPerNs * chips * memory), 1 / (macsPerNs * compute)};
        m_experts = {1 / (sheet.bytesPerNs * chips * expertMemory), 1 / (macsPerNs * expertCompute)};
        m_attention = {m_dense.nsPerByte, 1 / (500 * sheet.tflops * chips * compute)};
        m_weightBytes = placement.denseBytesPerWeight();
        m_expertBytes = model.expertWeights * placement.expertBytesPerWeight();
        m_cacheBytes = placement.cacheCopies() * placement.cacheBits / 8;
        m_vectorBytes = vectorPasses * 2 * model.width() * model.layers() * chips;
        m_linkNsPerToken = placement.linkBytes(1) / (sheet.linkBytesPerNs * linkEfficiency);
        m_linkNs =
            nsPerUs * allReduceUs * ((chips > 1 ? 2 * model.layers() : 0) + static_cast<double>(placement.stages - 1));
        m_layersNs = nsPerUs * layerUs * model.layers();
        m_sequenceNs = nsPerUs * sequenceUs;
        m_requestNs = nsPerMs * requestMs;
        m_promptTokenNs = nsPerUs * promptUs;
        // Each token picks its experts at random.
        for (double missed = 1; model.expertWeights > 0 && missed > 1e-4 && m_reached.size() < 65'536;
             missed *= 1 - model.activeShare) {
            m_reached.push_back(1 - missed);
        }
    }

    [[nodiscard]] double stepNs(const StepWork& work) override
    {
        const Use use = useOf(work);
        return use.memoryNs + use.computeNs + use.linkNs + use.fixedNs;
    }

    [[nodiscard]] double entryNs(double promptTokens) const override
    {
        return m_requestNs + m_promptTokenNs * promptTokens;
    }

    void count(const StepWork& work, double steps) override
    {
        const Use use = useOf(work);
        for (double Use::* part :
             {&Use::memoryNs, &Use::computeNs, &Use::linkNs, &Use::fixedNs, &Use::bytes, &Use::macNs}) {
            m_total.*part += steps * use.*part;
        }
    }

    [[nodiscard]] double memoryBytes() const override { return m_sheet.memoryBytes; }
    [[nodiscard]] double linkBytesPerNs() const override { return m_sheet.linkBytesPerNs; }

    Parts addBlocks(Ledger& ledger, std::int64_t chips, double durationNs) override
    {
        const double allNs = static_cast<double>(chips) * durationNs;
        const auto group = static_cast<double>(m_placement.tensorChips);
        const double busyNs =
            std::min(group * (m_total.memoryNs + m_total.computeNs + m_total.linkNs + m_total.fixedNs), allNs);
        const double macNs = std::min(group * m_total.macNs, busyNs);
        const double pjPerNs = m_sheet.watts * pjPerWattNs;
        const double busyShare = std::max(m_sheet.busyShare, m_sheet.idleShare);
        const double memoryBusy = std::min(m_total.bytes / m_sheet.bytesPerNs / allNs, 1.0);
        ledger.add({.name = "GPU",
                    .instances = chips,
                    .energyPj = pjPerNs * m_sheet.idleShare * allNs,
                    .parameters = "device gpus pipeline_stages replicas power_w"});
        const Parts parts{ledger.add({.name = "Tensor cores",
                                      .kind = BlockKind::Processor,
                                      .parent = "GPU",
                                      .instances = chips,
                                      .busy = macNs / allNs,
                                      .energyPj = pjPerNs * (1 - m_sheet.idleShare) * macNs,
                                      .parameters = "tflops tflops_8_bit compute_efficiency layer_us"}),
                          ledger.add({.name = "Memory",
                                      .kind = BlockKind::Dram,
                                      .instances = chips,
                                      .bytes = static_cast<std::int64_t>(m_sheet.memoryBytes),
                                      .busy = memoryBusy,
                                      .energyPj = pjPerNs * (busyShare - m_sheet.idleShare) * (busyNs - macNs),
                                      .parameters = "memory_gib memory_gb_per_s memory_efficiency weight_bits"})};
        ledger.move(parts.memory, parts.compute, m_total.bytes, memoryBusy);
        return parts;
    }

    [[nodiscard]] std::vector<TimeCause> causes() const override
    {
        return {{"Reading weights and cache", "Memory", m_total.memoryNs},
                {"Computing", "Tensor cores", m_total.computeNs},
                {"Links", "Links", m_total.linkNs},
                {"Launches and scheduling", "Tensor cores", m_total.fixedNs}};
    }

private:
    struct Rates {
        double nsPerByte = 0;
        double nsPerMac = 0;
    };

    struct Use {
        // These add up to the step.
        double memoryNs = 0;
        double computeNs = 0;
        double linkNs = 0;
        double fixedNs = 0;

        double bytes = 0;
        double macNs = 0; ///< also where reading hides it

        /// The longer of reading and computing gets the time.
        void add(const Rates& rates, double readBytes, double macs)
        {
            const double reading = readBytes * rates.nsPerByte;
            const double computing = macs * rates.nsPerMac;
            (reading > computing ? memoryNs : computeNs) += std::max(reading, computing);
            bytes += readBytes;
            macNs += computing;
        }
    };

    [[nodiscard]] Use useOf(const StepWork& work) const
    {
        const Model& model = *m_placement.model;
        const double tokens = work.tokens();
        Use use{.linkNs = m_linkNs + tokens * m_linkNsPerToken,
                .fixedNs = m_layersNs + (work.decodes + work.chunks) * m_sequenceNs};
        use.add(m_dense, model.denseWeights * m_weightBytes, model.denseWeights * tokens);
        use.add(m_dense, work.sampled > 0 ? model.headWeights * m_weightBytes : 0, model.headWeights * work.sampled);
        use.add(m_dense, m_vectorBytes * tokens, 0);
        if (const auto count = static_cast<std::size_t>(tokens); model.expertWeights > 0) {
            use.add(m_experts, m_expertBytes * (count < m_reached.size() ? m_reached[count] : 1),
                    model.expertWeights * model.activeShare * tokens);
        }
        const auto overLayers = [&](const std::array<double, 2>& each, double Attended::* amount) {
            return each[0] * work.attended[0].*amount + each[1] * work.attended[1].*amount;
        };
        use.add(m_attention, m_cacheBytes * overLayers(model.valuesPerPosition, &Attended::decodePositions),
                overLayers(model.macsPerPair, &Attended::decodePositions));
        use.add(m_attention, m_cacheBytes * overLayers(model.valuesPerPosition, &Attended::chunkPositions),
                overLayers(model.macsPerPair, &Attended::chunkPairs));
        return use;
    }

    GpuSheet m_sheet;
    Placement m_placement;
    Rates m_dense;
    Rates m_experts;
    Rates m_attention;
    double m_weightBytes = 0;
    double m_expertBytes = 0;
    double m_cacheBytes = 0;
    double m_vectorBytes = 0;
    double m_linkNsPerToken = 0;
    double m_linkNs = 0;
    double m_layersNs = 0;
    double m_sequenceNs = 0;
    double m_requestNs = 0;
    double m_promptTokenNs = 0;
    std::vector<double> m_reached; ///< the share of the experts, by a step's tokens
    Use m_total;
};

} // namespace

std::vector<Parameter> gpuParameters()
{
    using declare::number;
    const auto share = [](const char* name, const char* label, const char* help, double usual) {
        return number(name, label, help).range(0, 1).byDefault(usual).estimated("No measurement of power was at hand");
    };
    std::vector<Parameter> constants;
    for (const GpuConstant& constant : gpuConstants) {
        const bool isShare = *constant.unit == 0;
        constants.push_back(number(constant.name, constant.label, constant.help)
                                .unit(constant.unit)
                                .range(isShare ? 1e-3 : 0, isShare ? 1 : 1e6)
                                .byDefault(constant.usual)
                                .estimated("A usual value; this GPU was not fitted"));
    }
    return concatenated<Parameter>(
        {declare::group(
             "GPU",
             {number("memory_gib", "Memory", "Of one GPU.").unit("GiB").range(1e-3, 1e6),
              number("memory_gb_per_s", "Memory bandwidth", "Its peak.").unit("GB/s").range(1e-3, 1e9),
              number("tflops", "Peak at 16 bits", "Dense, with a MAC as two operations.")
                  .unit("TFLOPS")
                  .range(1e-3, 1e9),
              number("tflops_8_bit", "Peak at 8 bits", "For 8-bit weights. By default that at 16 bits.")
                  .unit("TFLOPS")
                  .range(1e-3, 1e9),
              number("power_w", "Power limit", "Drawn while the tensor cores compute.").unit("W").range(1e-3, 1e6),
              share("busy_power_share", "Power in a step", "Of the limit, while a step does anything else.", 0.6),
              share("idle_power_share", "Idle power", "Of the limit, between steps.", 0.15)}),
         declare::group("Calibration", constants)});
}

GpuSheet gpuSheetOf(const RunSpec& spec)
{
    GpuSheet sheet{.memoryBytes = spec.number("memory_gib") * 1024 * bytesPerMib,
                   .bytesPerNs = spec.number("memory_gb_per_s"),
                   .tflops = spec.number("tflops"),
                   .tflops8Bit = spec.number(spec.has("tflops_8_bit") ? "tflops_8_bit" : "tflops"),
                   .linkBytesPerNs = spec.number("link_gb_per_s"),
                   .watts = spec.number("power_w"),
                   .idleShare = spec.number("idle_power_share"),
                   .busyShare = spec.number("busy_power_share")};
    std::ranges::transform(gpuConstants, sheet.tuning.begin(),
                           [&](const GpuConstant& constant) { return spec.number(constant.name); });
    return sheet;
}

std::unique_ptr<Device> makeGpu(const GpuSheet& sheet, const Placement& placement)
{
    return std::make_unique<Gpu>(sheet, placement);
}

} // namespace accelscope::serving
