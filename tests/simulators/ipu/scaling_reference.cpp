#include "tests/simulators/ipu/scaling_reference.h"

#include "core/base/text.h"
#include "core/io/files.h"
#include "core/io/table_reader.h"
#include "core/run/local_context.h"
#include "simulators/ipu/calibration/cost_fit.h"
#include "simulators/ipu/ipu_simulator.h"
#include "tests/support/reference.h"

#include <fmt/core.h>

#include <cmath>
#include <map>

namespace accelscope::testing {
namespace {

std::string scalingText()
{
    return readFile(referencePath("ipu/scaling.csv"));
}

Arguments workloadOf(const std::string& model)
{
    static const std::map<std::string, Arguments> known{
        {"BERT-Large seq 512 packed", {"workload=bert-large"}},
        {"BERT-Large seq 128", {"workload=bert-large", "sequence_length=128"}},
        {"BERT-Large seq 384", {"workload=bert-large", "sequence_length=384"}},
        {"ResNet-50 v1.5", {"workload=resnet50"}},
        {"ResNet-50", {"workload=resnet50"}},
        {"ResNeXt-101", {"workload=resnext101"}},
        {"EfficientNet-B4 G16", {"workload=efficientnet-b4-g16"}}};
    return known.at(model);
}

double errorOf(const ScalingRow& row, const Arguments& arguments, const std::vector<InputFile>& files)
{
    const Result result = simulate(*ipu::makeSimulator(), arguments, files);
    if (result.status != Status::Ok) {
        throw std::logic_error(row.series + " is infeasible: " + result.reason);
    }
    return result.metrics["samples_per_s"].number() / row.samplesPerS - 1;
}

} // namespace

std::vector<ScalingRow> scalingRows()
{
    const std::string text = scalingText();
    const std::vector<std::string_view> lines = split(text, '\n');
    const TextTable table = readTable("scaling.csv", text);
    std::vector<ScalingRow> rows;
    for (std::size_t index = 0; index < table.rowCount(); ++index) {
        const auto cell = [&](std::string_view name) { return std::string(table.cell(index, table.column(name))); };
        ScalingRow row{cell("series"),
                       lowerCase(cell("chip")),
                       table.integer(index, table.column("ipus")),
                       table.number(index, table.column("samples_per_s")),
                       workloadOf(cell("model")),
                       std::string(lines[table.line(index) - 1])};
        row.arguments.push_back("stages=" + cell("ipus_per_replica"));
        for (const std::string name : {"chip", "ipus", "micro_batch", "accumulation", "packing"}) {
            row.arguments.push_back(name + "=" + cell(name));
        }
        rows.push_back(std::move(row));
    }
    return rows;
}

InputFile scalingFile(const std::vector<ScalingRow>& rows)
{
    std::string text = scalingText();
    text.resize(text.find('\n') + 1);
    for (const ScalingRow& row : rows) {
        text += row.line + "\n";
    }
    return InputFile::fromBytes("rows.csv", text);
}

double leftOutError(const ScalingRow& row)
{
    std::vector<ScalingRow> others = scalingRows();
    std::erase_if(others, [&](const ScalingRow& other) { return other.line == row.line; });
    Arguments arguments = row.arguments;
    arguments.insert(arguments.end(), {"calibration=rows.csv", "series=" + row.series});
    return errorOf(row, arguments, {scalingFile(others)});
}

double presetError(const ScalingRow& row)
{
    return errorOf(row, row.arguments, {});
}

std::string refittedPresetLines(const std::string& chip)
{
    std::vector<ScalingRow> rows = scalingRows();
    std::erase_if(rows, [&](const ScalingRow& row) { return row.chip != chip || !row.isMlperf(); });
    LocalContext context;
    const ipu::Calibration fit =
        ipu::fitCosts(ipu::readMeasuredRuns("scaling.csv", scalingFile(rows).content), {.chip = chip}, context);
    double worst = 0;
    for (const ipu::CalibrationRow& row : fit.rows) {
        worst = std::max(worst, std::abs(row.leftOutPerS.value() / row.run.samplesPerS - 1));
    }
    const std::string source =
        fmt::format("to {} MLPerf runs of BERT and ResNet-50; worst left-out error {:.0f}%", rows.size(), worst * 100);
    return fmt::format("    tile_efficiency: {{value: {0:.3f}, fitted: \"{2}\"}}\n"
                       "    update_ms_per_mparam: {{value: {1:.3f}, fitted: \"{2}\"}}\n",
                       fit.costs.efficiency, fit.costs.updateMsPerMparam, source);
}

} // namespace accelscope::testing
