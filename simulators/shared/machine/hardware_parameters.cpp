#include "simulators/shared/machine/hardware_parameters.h"

#include "core/base/error.h"
#include "core/base/readable_units.h"
#include "core/base/units.h"
#include "core/model/declarations.h"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>

namespace accelscope {
namespace {

/// Estimated: a buffer that is read in a known order takes a new access each cycle, with this many under way.
constexpr double deepestBufferPipeline = 16;

} // namespace

declare::Builder nodeParameter()
{
    return declare::number("node_nm", "Node", "The process. Below 22 nm, the costs are scaled estimates.")
        .unit("nm")
        .range(smallestNodeNm, largestNodeNm)
        .byDefault(45)
        .about(Topic::Hardware);
}

declare::Builder numberFormatParameter()
{
    return declare::choice("number_format", "Number format", "Of the MAC units. It sets their energy and area.",
                           {{"int", "Integer", "Integer or fixed point."},
                            {"float", "Floating point", "FP4, FP8, FP16, FP32 or FP64, by the operand's bits."},
                            {"bfloat", "Bfloat16", "As floating point, but 16 bits have an 8-bit exponent."}})
        .about(Topic::Hardware);
}

std::vector<Parameter> costFactorParameters()
{
    const auto factor = [](const char* name, const char* label, const std::string& what, const char* reasoning) {
        return declare::number(name, label, "Multiplies the technology's " + what + ". It is 1 unless given.")
            .unit("×")
            .range(0.01, 100)
            .estimated(reasoning);
    };
    return {factor("logic_energy_factor", "Logic energy", "energy of arithmetic, registers and the clock",
                   "Scaled to the node and the word widths from published units"),
            factor("sram_energy_factor", "SRAM access energy", "energy of an SRAM access",
                   "A fit to CACTI 7, which is itself a model, scaled below 22 nm"),
            factor("wire_energy_factor", "Wire energy", "energy of wires", "Their lengths follow from square blocks"),
            factor("leakage_factor", "Leakage", "leakage", "From Aladdin's units and CACTI 7"),
            factor("logic_area_factor", "Logic area", "area of arithmetic and registers",
                   "Scaled to the node and the word widths, and placed at 70% density")};
}

CostFactors costFactorsOf(const RunSpec& spec)
{
    const auto factor = [&](std::string_view name) { return spec.has(name) ? spec.number(name) : 1; };
    return {factor("logic_energy_factor"), factor("sram_energy_factor"), factor("wire_energy_factor"),
            factor("leakage_factor"), factor("logic_area_factor")};
}

NumberFormat numberFormatOf(const RunSpec& spec)
{
    if (spec.is("number_format", "float")) {
        return NumberFormat::Float;
    }
    return spec.is("number_format", "bfloat") ? NumberFormat::Bfloat : NumberFormat::Integer;
}

std::vector<Choice> dramDeviceChoices()
{
    return mapped<Choice>(dram::devices(), [](const dram::Device& device) {
        return Choice{
            std::string(device.name),
            std::string(device.label),
            std::string(device.help),
            {{"dram_channels", device.channels, {Mark::Published, "DRAMsim3's configuration of the device"}}}};
    });
}

std::vector<Parameter> dramParameters()
{
    const Choice ideal{"ideal", "Ideal", "A flat rate, whatever the order of accesses."};
    const Condition isIdeal{"dram", {"ideal"}};
    const Condition isDevice{"dram", {"ideal"}, true};
    return {declare::choice("dram", "DRAM",
                            "A device has banks, rows, refresh and a clock of its own, and takes the place of the "
                            "flat bandwidth.",
                            concatenated<Choice>({{ideal}, dramDeviceChoices()}))
                .about(Topic::Hardware),
            declare::integer("dram_channels", "DRAM channels", "By default, the device's own number.")
                .range(1, 128)
                .byDefault(1)
                .when(isDevice)
                .about(Topic::Hardware),
            declare::choice("dram_kind", "DRAM kind", "An ideal DRAM takes its energy for a byte from this.",
                            {{"lpddr4", "LPDDR4"}, {"ddr4", "DDR3 or DDR4"}, {"gddr6", "GDDR6"}, {"hbm2", "HBM2"}})
                .when(isIdeal)
                .group("DRAM"),
            declare::number("dram_gib", "DRAM capacity", "A run that needs more gets a warning.")
                .unit("GiB")
                .range(1e-6, 1e9)
                .byDefault(80)
                .estimated("That of a large card")
                .when(isIdeal)
                .group("DRAM"),
            declare::integer("trace_layer", "Traced layer",
                             "The compute layer, counted from 1, whose address trace is among the exported files.")
                .range(1, 1e9)
                .byDefault(1)
                .when(isDevice)
                .group("DRAM"),
            declare::integer("trace_requests", "Longest trace", "The address trace stops after this many requests.")
                .range(1, 5e6)
                .byDefault(100'000)
                .when(isDevice)
                .group("DRAM")};
}

Dram dramOf(const RunSpec& spec)
{
    Dram memory;
    if (spec.has("dram_channels")) {
        memory.device = dram::deviceNamed(spec.text("dram"));
        memory.device->channels = spec.integer("dram_channels");
        memory.pjPerByte = 8 * memory.device->pjPerBit;
        memory.capacityBytes = memory.device->capacityBytes();
        memory.tracedLayer = static_cast<std::size_t>(spec.integer("trace_layer") - 1);
        memory.mostTracedRequests = static_cast<std::size_t>(spec.integer("trace_requests"));
    } else {
        memory.pjPerByte = 8 * dram::deviceNamed(spec.text("dram_kind")).pjPerBit;
        memory.capacityBytes = static_cast<std::int64_t>(spec.number("dram_gib") * bytesPerGib);
    }
    if (spec.has("dram_pj_per_byte")) {
        memory.pjPerByte = spec.number("dram_pj_per_byte");
    }
    return memory;
}

OutputFile traceFile(const Dram& memory, std::span<const dram::Stream> streams)
{
    std::vector<dram::Request> requests = dram::requestsOf(*memory.device, streams, memory.mostTracedRequests + 1);
    const bool isCut = requests.size() > memory.mostTracedRequests;
    requests.resize(std::min(requests.size(), memory.mostTracedRequests));
    return {fmt::format("dram_layer{}{}.trace", memory.tracedLayer + 1, isCut ? "_start" : ""),
            dram::traceText(requests)};
}

void checkTracedLayer(const Dram& memory, std::size_t layers)
{
    if (memory.device && memory.tracedLayer >= std::max<std::size_t>(layers, 1)) {
        throw InputError::inParameter("trace_layer", fmt::format("there is no layer {}. Give a number from 1 to {}",
                                                                 memory.tracedLayer + 1, layers));
    }
}

void warnOfCapacity(std::vector<std::string>& warnings, const Dram& memory, double neededBytes)
{
    if (const auto capacity = static_cast<double>(memory.capacityBytes); neededBytes > capacity) {
        warnings.push_back(fmt::format("the run keeps {} in DRAM, whose capacity is {}. Give {}, or "
                                       "a smaller workload",
                                       readableQuantity(neededBytes, "B", 3), readableQuantity(capacity, "B", 3),
                                       memory.device ? "more dram_channels" : "a larger dram_gib"));
    }
}

void warnOfSlowBuffer(std::vector<std::string>& warnings, std::string_view buffer, const SramCost& cost,
                      double clockMhz)
{
    if (const double cycles = std::ceil(cost.accessNs * clockMhz / 1e3); cycles > deepestBufferPipeline) {
        warnings.push_back(fmt::format("{} is too slow for the clock: an access takes {:.3g} ns, or {} cycles, and a "
                                       "pipeline hides about {}. Make it smaller, or lower clock_mhz or node_nm",
                                       buffer, cost.accessNs, cycles, deepestBufferPipeline));
    }
}

} // namespace accelscope
