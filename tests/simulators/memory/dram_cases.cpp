#include "tests/simulators/memory/dram_cases.h"

#include "core/io/table_reader.h"
#include "simulators/shared/dram/access_pattern.h"
#include "tests/support/reference.h"

namespace accelscope::testing {
namespace {

/// Vigna's SplitMix64, which placed the recorded cases' random runs.
std::function<std::uint64_t()> splitMix(std::uint64_t state)
{
    return [state]() mutable {
        std::uint64_t z = state += 0x9E3779B97F4A7C15;
        z = (z ^ z >> 30) * 0xBF58476D1CE4E5B9;
        z = (z ^ z >> 27) * 0x94D049BB133111EB;
        return z ^ z >> 31;
    };
}

} // namespace

void forEachDramCase(const std::function<void(const DramCase&)>& visit)
{
    const TextTable table = referenceTable("technology/dram_timing.csv");
    for (std::size_t row = 0; row < table.rowCount(); ++row) {
        const auto text = [&](const char* name) { return table.cell(row, table.column(name)); };
        const auto count = [&](const char* name) { return table.integer(row, table.column(name)); };
        const auto number = [&](const char* name) { return table.number(row, table.column(name)); };
        dram::AccessPattern pattern{
            {}, count("run_bytes"), count("stride_bytes"), count("tile_rows"), count("turn_runs"), count("gap_bytes")};
        for (const char operation : text("ops")) {
            pattern.streamWrites.push_back(operation == 'W');
        }
        if (count("seed") != 0) {
            pattern.scatter = splitMix(static_cast<std::uint64_t>(count("seed")));
        }
        const dram::Device& device = dram::deviceNamed(text("device"));
        const DramCase one{
            .id = std::string(text("id")),
            .device = &device,
            .requests = dram::requestsOf(pattern, device.requestBytes, static_cast<std::size_t>(count("requests"))),
            .outstanding = count("window"),
            .gbPerSecond = number("gb_s"),
            .rowHitRate = number("row_hit_rate"),
            .readLatencyNs = table.optionalNumber(row, table.column("read_latency_ns")),
            .cpuSeconds = number("cpu_us_per_request") * number("requests") / 1e6};
        std::uint32_t checksum = 0;
        for (std::size_t index = 0; index < one.requests.size(); ++index) {
            checksum += static_cast<std::uint32_t>((index + 1) * (one.requests[index].address / device.requestBytes));
        }
        if (checksum != count("checksum")) {
            throw std::logic_error("the requests of " + one.id + " are not the recorded ones");
        }
        visit(one);
    }
}

} // namespace accelscope::testing
