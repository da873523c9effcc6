#include "tests/simulators/mobile_gpu/measured_networks.h"

#include "core/io/table_reader.h"
#include "core/workload/layer_rules.h"
#include "tests/support/reference.h"

#include <algorithm>
#include <cmath>

namespace accelscope::testing {
namespace {

TextTable readTrace(const std::string& name)
{
    return referenceTable("mobile-gpu/traces/" + name);
}

/// For a mean, `out_size` holds the channels; for a concatenation, `filters` holds those of the output.
Layer layerOf(const TextTable& table, std::size_t row)
{
    const auto size = [&](std::string_view column) { return table.integer(row, table.column(column)); };
    const std::string_view operation = table.cell(row, table.column("operation"));
    const std::int64_t channels = size("in_channels");
    if (operation == "FULLY_CONNECTED") {
        return matMulLayer({{1, channels}}, {{channels, size("filters")}, OperandSource::Constant});
    }
    const Operand input{{1, channels, size("in_size"), size("in_size")}};
    if (operation == "MEAN") {
        return poolLayer(input, "GlobalAveragePool", {.kernel = {size("in_size")}});
    }
    if (operation == "CONCATENATION") {
        const TensorShape output{1, size("filters"), size("out_size"), size("out_size")};
        return {.kind = LayerKind::Move, .op = "Concat", .inputs = {{output}}, .output = output};
    }

    // The padding is whatever gives the published output.
    const std::int64_t padding =
        std::max<std::int64_t>((size("out_size") - 1) * size("stride") + size("kernel") - size("in_size"), 0);
    const Window window{.kernel = {size("kernel")},
                        .stride = {size("stride")},
                        .padding = {padding / 2},
                        .paddingAfter = {padding - padding / 2}};
    if (operation.ends_with("POOL_2D")) {
        return poolLayer(input, operation == "MAX_POOL_2D" ? "MaxPool" : "AveragePool", window);
    }
    return operation == "DEPTHWISE_CONV_2D" ? convLayer(input, channels * size("filters"), window, channels)
                                            : convLayer(input, size("filters"), window, size("groups"));
}

} // namespace

std::vector<MeasuredNetwork> readMeasuredNetworks(const std::string& gpu)
{
    std::vector<MeasuredNetwork> networks;
    const TextTable kernels = readTrace("kernels.csv");
    for (std::size_t row = 0; row < kernels.rowCount(); ++row) {
        const std::string name(kernels.cell(row, kernels.column("model")));
        if (networks.empty() || networks.back().name != name) {
            networks.push_back({.name = name, .family = name.substr(0, name.find_first_of("0123456789_"))});
        }
        Layer layer = layerOf(kernels, row);
        layer.name = kernels.cell(row, kernels.column(gpu + "_kernel"));
        layer.weightBits = 16;
        layer.activationBits = 16;
        networks.back().profile.kernels.push_back(
            {layer.name, std::llround(kernels.number(row, kernels.column(gpu + "_us")) * 1e3)});
        networks.back().workload.layers.push_back(std::move(layer));
    }

    const TextTable totals = readTrace("totals.csv");
    for (std::size_t row = 0; row < totals.rowCount(); ++row) {
        const auto network =
            std::ranges::find(networks, totals.cell(row, totals.column("model")), &MeasuredNetwork::name);
        if (network != networks.end() && totals.cell(row, totals.column("gpu")) == gpu) {
            network->latencyNs = totals.number(row, totals.column("end_to_end_us")) * 1e3;
        }
    }
    return networks;
}

} // namespace accelscope::testing
