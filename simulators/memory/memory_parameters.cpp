#include "simulators/memory/memory_parameters.h"

#include "core/base/error.h"
#include "core/base/random.h"
#include "core/model/declarations.h"
#include "core/model/parameter_builder.h"
#include "simulators/memory/address_trace.h"
#include "simulators/shared/dram/access_pattern.h"
#include "simulators/shared/machine/hardware_parameters.h"

#include <fmt/core.h>

namespace accelscope::memory {
namespace {

constexpr std::int64_t longestRunBytes = 1 << 24;

std::vector<Parameter> sramParameters()
{
    return {declare::integer("bytes", "Size", "Of all banks together.")
                .unit("B")
                .range(1, 0x1p34)
                .byDefault(65536)
                .about(Topic::Hardware),
            declare::integer("width_bits", "Word width", "What one access reads or writes.")
                .unit("bits")
                .range(1, 65536)
                .byDefault(128)
                .about(Topic::Hardware),
            declare::integer("banks", "Banks", "An access wakes one of them.")
                .range(1, 4096)
                .byDefault(1)
                .about(Topic::Hardware),
            nodeParameter(),
            declare::choice("cells", "Cells", "The transistors of the cells and their periphery, by ITRS's classes.",
                            {{"lstp", "Low standby power", "At 300 K, as Accelergy asks CACTI."},
                             {"hp", "High performance", "At 350 K."},
                             {"lop", "Low operating power", "At 350 K."}})
                .about(Topic::Hardware)};
}

std::vector<Parameter> traceParameters()
{
    const Condition isPattern{"trace", {"sequential", "tiles", "random"}};
    const Condition isTiled{"trace", {"tiles"}};
    return {
        declare::choice("dram", "Device", "Its organisation and timings are those of DRAMsim3's configuration.",
                        dramDeviceChoices())
            .about(Topic::Hardware),
        declare::integer("dram_channels", "Channels",
                         "Each has its own controller. By default, the device's own number.")
            .range(1, 128)
            .byDefault(1)
            .about(Topic::Hardware),
        declare::file("trace", "Trace",
                      "A pattern, or a file with a line for each request, such as '0x1F40 READ 0': its address, "
                      "READ or WRITE, and its earliest cycle.",
                      {".trace", ".trc", ".txt"})
            .orWords({{"sequential", "Sequential", "Rising addresses."},
                      {"tiles", "Tiles", "A matrix, tile by tile along its rows."},
                      {"random", "Random", "Runs at random places in 256 MiB."}})
            .byDefault("sequential")
            .about(Topic::Workload),
        declare::choice(
            "streams", "Streams", "The pattern's operands, which take turns of a run or a tile.",
            {{"r", "Reads"}, {"w", "Writes"}, {"rw", "A read and a write"}, {"rrw", "Two reads and a write"}})
            .when(isPattern)
            .about(Topic::Workload),
        declare::integer("run_bytes", "Run length", "Consecutive bytes of one stream.")
            .unit("B")
            .range(1, longestRunBytes)
            .byDefault(1024)
            .when(isPattern)
            .about(Topic::Workload),
        declare::integer("stride_bytes", "Stride", "The length of the matrix's rows.")
            .unit("B")
            .range(1, longestRunBytes)
            .byDefault(16384)
            .when(isTiled)
            .about(Topic::Workload),
        declare::integer("tile_rows", "Tile height", "Runs in a tile.")
            .range(1, 65536)
            .byDefault(32)
            .when(isTiled)
            .about(Topic::Workload),
        declare::integer("outstanding", "Outstanding reads",
                         "No request enters while this many reads are under way. 0 is no limit.")
            .range(0, 1e6)
            .byDefault(0)
            .about(Topic::Hardware),
        declare::integer("requests", "Requests", "Of the device's own size.")
            .range(1, maxRequests)
            .byDefault(50'000)
            .when(isPattern)
            .group("Pattern"),
        declare::integer("gap_bytes", "Gap",
                         "From one stream's start to the next. At a large power of two, all streams meet in one bank.")
            .unit("B")
            .range(0, 0x1p40)
            .byDefault(270'000'128)
            .when(isPattern)
            .group("Pattern"),
        declare::integer("seed", "Seed", "For the random places.")
            .byDefault(1)
            .replicate()
            .when({"trace", {"random"}})
            .group("Pattern")};
}

dram::AccessPattern patternOf(const RunSpec& spec)
{
    const std::int64_t runBytes = spec.integer("run_bytes");
    dram::AccessPattern pattern{
        .streamWrites = {}, .runBytes = runBytes, .strideBytes = runBytes, .gapBytes = spec.integer("gap_bytes")};
    for (const char letter : spec.text("streams")) {
        pattern.streamWrites.push_back(letter == 'w');
    }
    if (spec.is("trace", "random")) {
        pattern.scatter = [random = Random(static_cast<std::uint64_t>(spec.integer("seed")))]() mutable {
            return random.next();
        };
    } else if (spec.is("trace", "tiles")) {
        pattern.strideBytes = spec.integer("stride_bytes");
        pattern.tileRows = pattern.turnRuns = spec.integer("tile_rows");
        if (pattern.strideBytes < runBytes) {
            throw InputError::inParameter(
                "stride_bytes", fmt::format("{} is less than run_bytes={}. A run lies within one row of the matrix",
                                            pattern.strideBytes, runBytes));
        }
    }
    return pattern;
}

} // namespace

std::vector<Parameter> declareParameters()
{
    const Parameter kind =
        declare::choice("kind", "Memory", "What to cost.",
                        {{"sram", "SRAM", "Energy, leakage, area and access time, as CACTI gives them."},
                         {"dram", "DRAM", "A trace of requests, as DRAMsim3 plays it."}})
            .about(Topic::Hardware);
    return concatenated<Parameter>({{kind},
                                    declare::when({"kind", {"sram"}}, sramParameters()),
                                    declare::when({"kind", {"dram"}}, traceParameters())});
}

Sram sramOf(const RunSpec& spec)
{
    Sram sram{.nodeNm = spec.number("node_nm"),
              .bytes = spec.integer("bytes"),
              .widthBits = spec.integer("width_bits"),
              .banks = spec.integer("banks")};
    if (!spec.is("cells", "lstp")) {
        sram.cells = spec.is("cells", "hp") ? SramCells::Hp : SramCells::Lop;
    }
    return sram;
}

DramConfig dramOf(const RunSpec& spec, RunContext& context)
{
    using Requests = std::vector<dram::Request>;
    DramConfig config{.device = dram::deviceNamed(spec.text("dram")), .outstanding = spec.integer("outstanding")};
    config.device.channels = spec.integer("dram_channels");
    if (spec.file("trace") != nullptr) {
        config.requests = context.shared<Requests>(
            spec, {"trace"}, [](const RunSpec& own, RunContext&) { return readAddressTrace(*own.file("trace")); });
    } else {
        config.requests = std::make_shared<const Requests>(dram::requestsOf(
            patternOf(spec), config.device.requestBytes, static_cast<std::size_t>(spec.integer("requests"))));
    }
    return config;
}

} // namespace accelscope::memory
