#include "app/measure/model/model_report.h"

#include "core/base/error.h"
#include "core/base/text.h"
#include "core/io/files.h"
#include "core/io/text_decoding.h"
#include "core/workload/import/onnx/onnx_model.h"

#include <fmt/core.h>

#include <algorithm>
#include <filesystem>
#include <fstream>

namespace accelscope::measure {
namespace {

namespace fs = std::filesystem;

constexpr std::uint64_t maxOnnxBytes = std::uint64_t{2} << 30;

/// Quoted if need be, and never a formula for a spreadsheet.
std::string csvCell(std::string_view text)
{
    std::string cell = validUtf8(text);
    if (cell.find_first_of("=+-@") == 0) {
        cell.insert(0, "'");
    }
    const bool needsQuotes = cell.find_first_of(",;\"\t\r\n#") != std::string::npos;
    return needsQuotes ? '"' + replacedAll(cell, "\"", "\"\"") + '"' : cell;
}

std::string numberCell(std::optional<double> number)
{
    return number ? fmt::format("{:.6g}", *number) : "";
}

/// The bindings serve all the models of a session, but the importer refuses one that its file does not use.
Workload importWithItsBindings(const InputFile& file, std::map<std::string, std::int64_t> bindings)
{
    constexpr std::string_view prefix = "bind.";
    while (true) {
        try {
            return edge::importAsSaved(file, bindings);
        } catch (const InputError& error) {
            if (!error.parameter().starts_with(prefix) ||
                bindings.erase(error.parameter().substr(prefix.size())) == 0) {
                throw;
            }
        }
    }
}

/// What the operators show; empty for plain floating point.
std::string formatOfGraph(const onnx_import::Graph& graph)
{
    const auto has = [&](std::string_view part) {
        return std::ranges::any_of(
            graph.nodes, [part](const onnx_import::Node& node) { return node.op.find(part) != std::string::npos; });
    };
    if (has("DynamicQuantize")) {
        return "int8 (dynamic)";
    }
    if (has("QuantizeLinear") || has("QLinear") || has("Integer")) {
        return "int8";
    }
    if (has("DequantizeLinear") || has("MatMulNBits")) {
        return "fp32 (quantised weights)";
    }
    // Converters to FP16 often keep the inputs in FP32, and cast them.
    const auto castsToHalf = [](const onnx_import::Node& node) {
        constexpr double float16 = 10; // in ONNX's TensorProto.DataType
        const onnx_import::Attribute* type = node.op == "Cast" ? node.find("to") : nullptr;
        return type != nullptr && type->tensor.values == std::vector{float16};
    };
    return std::ranges::any_of(graph.nodes, castsToHalf) ? "fp16" : "";
}

/// What a name such as "resnet18.fp16" says.
std::string formatInName(std::string_view name)
{
    const std::string suffix =
        lowerCase(name.substr(std::min(name.size(), edge::withoutFormatSuffix(name).size() + 1)));
    return suffix.starts_with('q') || suffix == "uint8" ? "int8" : suffix;
}

} // namespace

std::optional<double> ReportRow::powerW() const
{
    const bool hasRisen = timing && timing->powerW && *timing->powerW > idleW.value_or(0) * 1.001;
    return hasRisen ? std::optional(*timing->powerW - idleW.value_or(0)) : std::nullopt;
}

ReportRow describeModel(const std::string& path, const std::map<std::string, std::int64_t>& bindings)
{
    const fs::path file = fs::absolute(path).lexically_normal();
    const std::string stem = file.stem().string();
    ReportRow row{.source = file.filename().string()};
    try {
        const InputFile input{.name = row.source, .content = readFile(path, maxOnnxBytes)};
        row.setup.precision = formatOfGraph(onnx_import::parseGraph(input));
        row.model = edge::modelOf(importWithItsBindings(input, bindings));
    } catch (const InputError& error) {
        row.note = fmt::format("its operators were not counted: {}", error.what());
    }
    row.model.name = edge::withoutFormatSuffix(stem);
    if (row.model.name == "model" && file.parent_path().has_filename()) { // exporters give every network this name
        row.model.name = file.parent_path().filename().string();
    }
    if (row.setup.precision.empty()) {
        row.setup.precision = formatInName(stem);
    }
    return row;
}

std::string reportHeader()
{
    std::string header = "device,processor,engine,model,precision,threads,latency_ms,statistic,top1,power_w,source,"
                         "energy_mj,idle_power_w,runs,min_ms,mean_ms,max_ms,accuracy_samples,note,kind";
    for (const edge::CountColumn& column : edge::countColumns) {
        header.append(",").append(column.name);
    }
    return header + '\n';
}

std::string reportLine(const ReportRow& row)
{
    const auto time = [&](double Timing::* member) { return row.timing ? numberCell((*row.timing).*member) : ""; };
    const std::optional<double> powerW = row.powerW();
    const bool hasAccuracy = row.accuracy && row.accuracy->images > 0;
    const Accuracy accuracy = row.accuracy.value_or(Accuracy{});
    std::vector<std::string> cells{
        csvCell(row.setup.device),
        csvCell(row.setup.processor),
        csvCell(row.setup.engine),
        csvCell(row.model.name),
        csvCell(row.setup.precision),
        std::to_string(row.setup.threads),
        time(&Timing::medianMs),
        row.timing ? "median" : "",
        hasAccuracy ? numberCell(100.0 * static_cast<double>(accuracy.correct) / static_cast<double>(accuracy.images))
                    : "",
        numberCell(powerW),
        csvCell(row.source),
        powerW ? numberCell(*powerW * row.timing->medianMs) : "",
        numberCell(row.idleW),
        row.timing ? std::to_string(row.timing->runs) : "",
        time(&Timing::minMs),
        time(&Timing::meanMs),
        time(&Timing::maxMs),
        hasAccuracy ? std::to_string(accuracy.images) : "",
        csvCell(row.note),
        row.model.kind};
    for (const edge::CountColumn& column : edge::countColumns) {
        cells.push_back(row.model.counts ? std::to_string((*row.model.counts).*column.member) : "");
    }
    return joined(cells, ",") + '\n';
}

std::string thisDevice()
{
    std::string line;
    if (std::ifstream board("/proc/device-tree/model"); std::getline(board, line, '\0') && !line.empty()) {
        return line;
    }
    std::ifstream processors("/proc/cpuinfo");
    while (std::getline(processors, line)) {
        if (line.starts_with("model name") && line.find(':') != std::string::npos) {
            return std::string(trimmed(std::string_view(line).substr(line.find(':') + 1)));
        }
    }
    return std::string(edge::notStated);
}

} // namespace accelscope::measure
