#include "simulators/edge/import/measurement_files.h"

#include "core/base/collections.h"
#include "core/base/text.h"
#include "core/io/text_decoding.h"
#include "core/workload/import/workload_file.h"
#include "simulators/edge/import/measurement_formats.h"

#include <fmt/core.h>

#include <algorithm>
#include <set>

namespace accelscope::edge {
namespace {

using Topic = Collector::Topic;

bool hasExtension(const InputFile& file, std::initializer_list<std::string_view> extensions)
{
    return contains(extensions, file.extension());
}

bool isOnnx(const InputFile& file)
{
    return file.extension() == ".onnx";
}

bool isTableByName(const InputFile& file)
{
    return hasExtension(file, {".csv", ".tsv", ".json", ".jsonl"});
}

/// The decoded text, if the file is a log.
std::optional<std::string> logText(const InputFile& file)
{
    if (isTableByName(file)) {
        return std::nullopt;
    }
    // A board that loses power leaves zeros where the end of its log should be. UTF-16 has zeros throughout.
    const std::string_view bytes = file.content;
    const std::size_t zeros = bytes.find('\0');
    const bool isPadded =
        zeros != std::string_view::npos && bytes.find_first_not_of('\0', zeros) == std::string_view::npos;
    std::string text = decodeText(file.name, isPadded ? bytes.substr(0, zeros) : bytes);
    return file.extension() == ".log" || looksLikeLog(text) ? std::optional(std::move(text)) : std::nullopt;
}

/// Returns how many ONNX files it has.
std::size_t defineModelsOfFolder(const InputFile& folder, Collector& collector)
{
    std::size_t count = 0;
    for (const InputFile& member : folder.members) {
        if (!isOnnx(member)) {
            continue;
        }
        ++count;
        collector.beginFile(member.name);
        try {
            collector.define(modelOf(importAsSaved(member)));
        } catch (const InputError& error) {
            collector.warn(Topic::OtherFile, 0, fmt::format("this model is passed over. {}", error.what()));
        }
    }
    return count;
}

void defineModels(const InputFile& models, Collector& collector)
{
    if (!models.isFolder) {
        collector.beginFile(models.name);
        collector.define(modelOf(importAsSaved(models)));
    } else if (defineModelsOfFolder(models, collector) == 0) {
        throw InputError::inParameter("models", fmt::format("the folder {} has no .onnx file", inQuotes(models.name)));
    }
}

/// Logs name neither their device nor their engine's version, so two of them are one series only if the user names the
/// device and they have no model in common.
void collectLogOfFolder(const InputFile& file, std::string_view text, Collector& collector)
{
    std::deque<Reading> readings = readLog(text, collector);
    const std::string stem = file.name.substr(0, file.name.size() - file.extension().size());
    std::set<Setup> taken;
    for (Reading& reading : readings) {
        if (collector.settings().defaults.device.empty()) {
            reading.setup.device = fmt::format("{} ({})", notStated, stem);
        }
        if (collector.holds(reading) && taken.insert(reading.setup).second) {
            collector.warn(Topic::SplitSeries, reading.line,
                           fmt::format("an earlier file has measured {} in the same way, so this log's {} is kept "
                                       "apart, under the log's name",
                                       inQuotes(reading.model.name), reading.setup.engine));
        }
    }
    for (Reading& reading : readings) {
        if (taken.contains(reading.setup)) {
            reading.setup.engine += " (" + stem + ")";
        }
        collector.add(reading);
    }
    if (readings.empty()) {
        collector.warn(Topic::OtherFile, 0, "it has no timing of a model, and is passed over");
    }
}

void collectMember(const InputFile& file, Collector& collector)
{
    if (!isTableByName(file) && !hasExtension(file, {".log", ".txt", ".out"})) {
        return;
    }
    collector.beginFile(file.name);
    std::optional<std::string> log;
    std::optional<TextTable> table;
    try {
        log = logText(file);
        if (!log) {
            table = readMeasurementCells(file.name, file.content);
        }
    } catch (const InputError& error) {
        collector.warn(Topic::OtherFile, 0, fmt::format("it is passed over. {}", error.what()));
        return;
    }
    if (log) {
        collectLogOfFolder(file, *log, collector);
    } else if (holdsMeasurements(*table)) {
        collectTable(*table, file.content, collector);
    } else {
        collector.warn(Topic::OtherFile, 0, "it lacks the column model or latency_ms, and is passed over");
    }
}

void collectFile(const InputFile& file, Collector& collector)
{
    collector.beginFile(file.name);
    if (isOnnx(file)) {
        throw InputError::inFile(file.name, 0,
                                 "this is a model, not measurements. Give it as workload to predict its latency, or "
                                 "measure it with accelscope-measure model");
    }
    if (const std::optional<std::string> log = logText(file)) {
        for (const Reading& reading : readLog(*log, collector)) {
            collector.add(reading);
        }
    } else {
        collectTable(readMeasurementCells(file.name, file.content), file.content, collector);
    }
}

} // namespace

MeasurementSet importMeasurements(const InputFile& measurements, const InputFile* models,
                                  const ImportSettings& settings)
{
    Collector collector(settings);
    if (models != nullptr) {
        defineModels(*models, collector);
    }
    if (measurements.isFolder) {
        defineModelsOfFolder(measurements, collector);
        for (const InputFile& member : measurements.members) {
            collectMember(member, collector);
        }
    } else {
        collectFile(measurements, collector);
    }
    const bool isEmpty = collector.isEmpty();
    MeasurementSet set = collector.finish();
    if (isEmpty) {
        const bool hasCause = !set.warnings.empty() && set.warnings.front().find(':') != std::string::npos;
        throw InputError::inFile(measurements.name, 0,
                                 fmt::format("it holds no measurement{}. Expected a table with the columns model and "
                                             "latency_ms, or a log with 'Creating ENGINE: MODEL' and 'median = 1.23ms'",
                                             hasCause ? " (" + set.warnings.front() + ")" : ""));
    }
    return set;
}

std::string reduceMeasurementFile(const InputFile& file)
{
    if (hasExtension(file, {".tflite", ".pt", ".pth", ".mnn", ".bin", ".engine", ".data", ".safetensors"})) {
        return {};
    }
    try {
        return isOnnx(file) ? reduceWorkloadFile(file) : file.content;
    } catch (const InputError&) {
        return file.content; // one damaged model must not stop a folder; the import reports it
    }
}

} // namespace accelscope::edge
