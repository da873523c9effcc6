#include "simulators/ipu/calibration/measured_runs.h"

#include "core/base/checked.h"
#include "core/base/collections.h"
#include "core/base/resources.h"
#include "core/base/text.h"
#include "core/io/table_reader.h"
#include "core/workload/networks/built_in.h"
#include "simulators/ipu/search/planner.h"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>

namespace accelscope::ipu {
namespace {

/// Keeps only letters and digits, in lower case: "ResNet-50 v1.5" becomes "resnet50v15".
std::string squeezed(std::string_view text)
{
    std::string word = lowerCase(text);
    std::erase_if(word, [](char letter) { return (letter < '0' || letter > '9') && (letter < 'a' || letter > 'z'); });
    return word;
}

/// The network with the longest name or label that `model` starts with.
const BuiltInNetwork* findNetwork(std::string_view model)
{
    const std::string word = squeezed(model);
    const BuiltInNetwork* found = nullptr;
    std::size_t longest = 0;
    for (const BuiltInNetwork& network : builtInNetworks()) {
        for (const std::string& name : {squeezed(network.name), squeezed(network.label)}) {
            // The generic transformer has no sizes but the run's.
            if (name.size() > longest && word.starts_with(name) && network.name != "transformer") {
                found = &network;
                longest = name.size();
            }
        }
    }
    return found;
}

/// The number after "seq", as in "BERT-Large seq 512"; 0 if there is none.
std::int64_t sequenceLengthIn(std::string_view model)
{
    const std::string text = lowerCase(model);
    const std::size_t begin = text.find_first_of("0123456789", text.find("seq"));
    if (begin == std::string::npos) {
        return 0;
    }
    return parseInteger(text.substr(begin, text.find_first_not_of("0123456789", begin) - begin)).value_or(0);
}

class RowReader {
public:
    RowReader(const TextTable& table, std::size_t row) : m_table(table), m_row(row) {}

    [[nodiscard]] MeasuredRun read() const
    {
        MeasuredRun run{.line = m_table.line(m_row), .series = text("series"), .model = text("model")};
        const BuiltInNetwork* network = findNetwork(run.model);
        run.sequenceLength = count("sequence_length", 1'000'000'000, sequenceLengthIn(run.model));
        if (network != nullptr) {
            run.workload = network->name;
            if (run.sequenceLength == 0 || network->sequenceLength == 0) {
                run.sequenceLength = network->sequenceLength;
            }
        }
        run.bits = text("precision").find("32") < 3 && text("precision").find("16") == std::string::npos ? 32 : 16;
        run.chip = chip();
        run.design = design();
        run.samplesPerS = number("samples_per_s", 1e-6, 1e12, 0);
        return run;
    }

private:
    [[nodiscard]] std::optional<std::size_t> filled(std::string_view name) const
    {
        if (!m_table.findColumn(name)) {
            return std::nullopt;
        }
        const std::size_t column = m_table.column(name);
        return m_table.isMissing(m_row, column) ? std::nullopt : std::optional(column);
    }

    [[nodiscard]] std::string text(std::string_view name) const
    {
        const std::optional<std::size_t> column = filled(name);
        return column ? std::string(m_table.cell(m_row, *column)) : "";
    }

    [[nodiscard]] std::int64_t count(std::string_view name, std::int64_t most, std::int64_t byDefault) const
    {
        const std::optional<std::size_t> column = filled(name);
        if (!column) {
            return byDefault;
        }
        const std::int64_t value = m_table.integer(m_row, *column);
        if (value < 1 || value > most) {
            throw m_table.error(m_row, *column, fmt::format("is not from 1 to {}", most));
        }
        return value;
    }

    [[nodiscard]] std::int64_t requiredCount(std::string_view name, std::int64_t most) const
    {
        if (!filled(name)) {
            throw m_table.error(m_row, m_table.column(name), "is missing, but every measured run needs it");
        }
        return count(name, most, 0);
    }

    [[nodiscard]] double number(std::string_view name, double least, double most, double byDefault) const
    {
        const std::optional<std::size_t> column = filled(name);
        const double value = column ? m_table.number(m_row, *column) : byDefault;
        if (column && (value < least || value > most)) {
            throw m_table.error(m_row, *column, fmt::format("is not from {} to {}", least, most));
        }
        return value;
    }

    /// The cell as one of `words`, or empty.
    [[nodiscard]] std::string word(std::string_view name, const std::vector<std::string>& words) const
    {
        std::string given = lowerCase(text(name));
        if (!given.empty() && !contains(words, given)) {
            throw m_table.error(m_row, unknownWord(name, text(name), words));
        }
        return given;
    }

    [[nodiscard]] std::string chip() const
    {
        std::vector<std::string> names;
        for (const Choice& preset : chipPresets()) {
            if (squeezed(text("chip")).find(preset.name) != std::string::npos) {
                return preset.name;
            }
            names.push_back(preset.name);
        }
        return word("chip", names);
    }

    [[nodiscard]] Schedule schedule() const
    {
        const std::string given = word("schedule", {"sharded", "grouped", "interleaved"});
        const std::string words = given.empty() ? lowerCase(text("pipeline_split")) : given;
        if (words.find("interleaved") != std::string::npos) {
            return Schedule::Interleaved;
        }
        return words.find("sharded") != std::string::npos ? Schedule::Sharded : Schedule::Grouped;
    }

    [[nodiscard]] Design design() const
    {
        Design design{.isTraining = word("mode", {"training", "inference"}) != "inference", .schedule = schedule()};
        const std::string recompute = word("recompute", {"true", "false", "yes", "no", "1", "0"});
        design.recomputes = design.isTraining && recompute != "false" && recompute != "no" && recompute != "0";
        design.ipus = requiredCount("ipus", maxIpus);
        const std::int64_t replicas = count("replicas", maxIpus, 0);
        design.stages = count("ipus_per_replica", maxIpus, count("stages", maxIpus, 0));
        if (design.stages == 0 && replicas == 0) {
            throw m_table.error(m_row, "the row needs ipus_per_replica or replicas");
        }
        if (design.stages == 0) {
            design.stages = ceilDiv(design.ipus, replicas);
        }
        if (design.ipus % design.stages != 0 || (replicas > 0 && replicas != design.replicas())) {
            throw m_table.error(m_row,
                                fmt::format("ipus is {}, which is not replicas times ipus_per_replica ({} x {})",
                                            design.ipus, replicas > 0 ? replicas : design.replicas(), design.stages));
        }
        design.microBatch = requiredCount("micro_batch", maxMicroBatch);
        design.packing = number("packing", 1, 1e4, 1);
        readAccumulation(design);
        return design;
    }

    void readAccumulation(Design& design) const
    {
        const double globalBatch = number("global_batch", 1, 1e15, 0);
        const double implied = std::clamp<double>(globalBatch / design.samplesPerStep(), 1, maxAccumulation);
        design.accumulation = globalBatch > 0 ? count("accumulation", maxAccumulation, std::llround(implied))
                                              : requiredCount("accumulation", maxAccumulation);
        // A mean packing is rounded.
        if (globalBatch > 0 && std::abs(globalBatch / design.samplesPerStep() - 1) > 0.02) {
            throw m_table.error(m_row, m_table.column("global_batch"),
                                fmt::format("is not replicas x micro_batch x accumulation x packing, which is {}. "
                                            "Correct the row, or leave this cell blank",
                                            design.samplesPerStep()));
        }
    }

    const TextTable& m_table;
    std::size_t m_row;
};

/// Tells whether the row names the target's network, or the file that holds it, or nothing.
bool hasTargetsModel(const MeasuredRun& run, const Target& target)
{
    const std::string& name = target.network.name;
    const std::string model = squeezed(run.model);
    return run.model.empty() || run.workload == name || model == squeezed(name) ||
           model == squeezed(name.substr(0, name.rfind('.')));
}

bool hasTargetsChip(const MeasuredRun& run, const Target& target)
{
    return run.chip.empty() || run.chip == target.chip;
}

bool hasTargetsLength(const MeasuredRun& run, const Target& target)
{
    return run.sequenceLength == 0 || run.sequenceLength == target.network.sequenceLength;
}

/// The network matters most, then the chip. A file's run is likelier to be a row's unknown model than a built-in one.
int similarity(const MeasuredRun& run, const Target& target)
{
    const bool isModelLikely = run.workload.empty() == target.network.isFile;
    const int chip = hasTargetsChip(run, target) ? 2 : 0;
    return hasTargetsModel(run, target) ? 8 + chip + (hasTargetsLength(run, target) ? 1 : 0)
                                        : (isModelLikely ? 4 : 0) + chip;
}

std::vector<MeasuredRun> runsOfSeries(const MeasuredRuns& all, const std::string& series)
{
    std::vector<MeasuredRun> runs;
    std::vector<std::string> names{"auto"};
    for (const MeasuredRun& run : all.runs) {
        if (equalIgnoringCase(run.series, series)) {
            runs.push_back(run);
        } else if (!run.series.empty() && names.size() < maxFittedRuns) {
            addUnique(names, run.series);
        }
    }
    if (runs.empty()) {
        throw InputError::inParameter("series", all.fileName + ": " + unknownWord("series", series, names));
    }
    return runs;
}

std::vector<MeasuredRun> mostSimilarRuns(const MeasuredRuns& all, const Target& target)
{
    const auto score = [&](const MeasuredRun& run) { return similarity(run, target); };
    const int best = score(std::ranges::max(all.runs, {}, score));
    std::vector<MeasuredRun> runs = all.runs;
    std::erase_if(runs, [&](const MeasuredRun& run) { return score(run) < best; });
    return runs;
}

} // namespace

MeasuredRuns readMeasuredRuns(std::string_view fileName, std::string_view bytes)
{
    const TextTable table = readTable(
        fileName, bytes, {.expectedColumns = {"series", "model", "chip", "ipus", "micro_batch", "samples_per_s"}});
    const std::size_t throughput = table.column("samples_per_s");
    MeasuredRuns measured{.fileName = std::string(fileName)};
    for (std::size_t row = 0; row < table.rowCount(); ++row) {
        if (!table.isMissing(row, throughput)) {
            measured.runs.push_back(RowReader(table, row).read());
        }
    }
    if (measured.runs.empty()) {
        throw InputError::inFile(fileName, 0, "no row has a samples_per_s, so there is nothing to calibrate on");
    }
    if (const std::size_t blank = table.rowCount() - measured.runs.size(); blank > 0) {
        measured.warnings.push_back(fmt::format("Calibration rows left out for lack of a samples_per_s: {}", blank));
    }
    return measured;
}

const MeasuredRuns& mlperfRuns()
{
    static const MeasuredRuns runs = readMeasuredRuns("the built-in MLPerf rows", resource("presets/ipu/mlperf.csv"));
    return runs;
}

bool matches(const MeasuredRun& run, const Target& target)
{
    return hasTargetsModel(run, target) && hasTargetsChip(run, target) && hasTargetsLength(run, target);
}

MeasuredRuns selectRuns(const MeasuredRuns& all, const std::string& series, const Target& target)
{
    MeasuredRuns chosen{all.fileName, series == "auto" ? mostSimilarRuns(all, target) : runsOfSeries(all, series),
                        all.warnings};
    if (chosen.runs.size() > maxFittedRuns) {
        throw InputError::inFile(all.fileName, 0,
                                 fmt::format("{} rows are to be fitted, but the limit is {}. Choose fewer with series",
                                             chosen.runs.size(), maxFittedRuns));
    }
    for (const MeasuredRun& run : chosen.runs) {
        if (!hasTargetsModel(run, target)) {
            addUnique(chosen.warnings,
                      run.workload.empty()
                          ? fmt::format("The calibration's model {} is not built in, so it is taken to be {}",
                                        inQuotes(run.model), target.network.name)
                          : fmt::format("The calibration was measured on {}, and is carried over to {}", run.workload,
                                        target.network.name));
        }
        if (!hasTargetsChip(run, target)) {
            addUnique(chosen.warnings, fmt::format("The calibration was measured on chip={}, and is carried over to {}",
                                                   run.chip, target.chip));
        }
    }
    return chosen;
}

} // namespace accelscope::ipu
