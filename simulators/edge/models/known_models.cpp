#include "simulators/edge/models/known_models.h"

#include "core/base/collections.h"
#include "core/base/resources.h"
#include "core/base/text.h"
#include "core/io/table_reader.h"
#include "core/workload/import/workload_file.h"
#include "core/workload/networks/built_in.h"

#include <algorithm>
#include <cmath>

namespace accelscope::edge {
namespace {

std::vector<Model> readSuite()
{
    const TextTable table = readTable("models.csv", resource("presets/edge/models.csv"));
    const CountReader counts(table);
    std::vector<Model> models;
    for (std::size_t row = 0; row < table.rowCount(); ++row) {
        const auto text = [&](std::string_view name) { return std::string(table.cell(row, table.column(name))); };
        models.push_back({.name = text("model"),
                          .family = text("family"),
                          .kind = text("kind"),
                          .counts = counts.read(row),
                          .publishedTop1 = shareOfPercent(table.number(row, table.column("top1"))),
                          .baselineMs = table.optionalNumber(row, table.column("baseline_ms"))});
    }
    return models;
}

std::string bareKey(std::string_view name)
{
    std::string key = modelKey(name);
    std::erase(key, '_');
    return key;
}

std::map<std::string, Model> indexKnownModels()
{
    std::map<std::string, Model> index;
    for (const Model& model : suiteModels()) {
        index.emplace(bareKey(model.name), model);
    }
    RunSpec oneSample;
    oneSample.parameters.set("batch", 1);
    for (const BuiltInNetwork& network : builtInNetworks()) {
        // A measurement does not say at which sequence length or width it ran.
        if (network.sequenceLength == 0 && !network.takesKvLength && network.name != "transformer") {
            index.emplace(bareKey(network.name), modelOf(network.build(oneSample)));
        }
    }
    return index;
}

const std::map<std::string, Model>& knownModels()
{
    static const std::map<std::string, Model> index = indexKnownModels();
    return index;
}

} // namespace

const std::vector<Model>& suiteModels()
{
    static const std::vector<Model> models = readSuite();
    return models;
}

std::string modelKey(std::string_view name)
{
    std::string key = lowerCase(name);
    std::ranges::replace_if(key, [](char letter) { return letter == '-' || letter == ' '; }, '_');
    return key;
}

std::string_view nameOfModelFile(std::string_view path)
{
    for (const std::string_view extension : {".onnx", ".tflite", ".ort", ".pt", ".mnn", ".yaml", ".yml", ".csv"}) {
        if (path.size() > extension.size() &&
            equalIgnoringCase(path.substr(path.size() - extension.size()), extension)) {
            path.remove_suffix(extension.size());
            const std::size_t slash = path.find_last_of("/\\");
            return slash < path.size() - 1 ? path.substr(slash + 1) : path;
        }
    }
    return path;
}

std::string_view withoutFormatSuffix(std::string_view name)
{
    constexpr std::array<std::string_view, 9> formats{"fp32", "fp16", "bf16",  "int8",     "uint8",
                                                      "int4", "qdq",  "quant", "quantized"};
    const std::size_t cut = name.find_last_of("._-");
    const bool hasSuffix =
        cut != std::string_view::npos && cut > 0 && contains(formats, lowerCase(name.substr(cut + 1)));
    return hasSuffix ? name.substr(0, cut) : name;
}

std::optional<Model> findKnownModel(std::string_view name)
{
    const auto found = knownModels().find(bareKey(name));
    return found == knownModels().end() ? std::nullopt : std::optional(found->second);
}

std::vector<std::string> knownModelNames()
{
    return mapped<std::string>(knownModels(), [](const auto& entry) { return entry.second.name; });
}

std::string familyFromName(std::string_view name)
{
    const std::string key = modelKey(name);
    const std::size_t end = key.find_first_of("0123456789_.");
    std::string stem = end == 0 ? key : key.substr(0, end);
    for (const Model& model : suiteModels()) {
        if (equalIgnoringCase(model.family, stem)) {
            return model.family;
        }
    }
    return stem;
}

Model modelOf(const Workload& workload)
{
    const std::string name(withoutFormatSuffix(nameOfModelFile(workload.name)));
    return {.name = name,
            .family = familyFromName(name),
            .kind = std::string(architectureKind(workload)),
            .counts = countOperators(workload)};
}

Workload importAsSaved(const InputFile& file, const std::map<std::string, std::int64_t>& bindings)
{
    ImportOptions options{.bindings = bindings};
    const std::vector<Setting> settings = workloadFileSettings(file);
    if (const Setting* batch = findBy(settings, "batch", &Setting::parameter)) {
        options.batch = batch->value.integer();
    }
    return importWorkload(file, options);
}

double shareOfPercent(double percent)
{
    return std::round(percent * 1e8) / 1e10;
}

bool isSameSize(const OperatorCounts& a, const OperatorCounts& b)
{
    const auto first = static_cast<double>(a.macs());
    const auto second = static_cast<double>(b.macs());
    return std::abs(first - second) <= 0.02 * std::max(first, second);
}

CountReader::CountReader(const TextTable& table) : m_table(table)
{
    for (const CountColumn& column : countColumns) {
        if (const std::optional<std::size_t> found = table.findColumn(column.name)) {
            m_columns.push_back(*found);
        }
    }
}

std::optional<OperatorCounts> CountReader::read(std::size_t row) const
{
    constexpr std::int64_t largest = 1'000'000'000'000'000'000; // five classes of MACs still add up within 2^63
    if (m_columns.size() != countColumns.size()) {
        return std::nullopt;
    }
    OperatorCounts counts;
    for (std::size_t index = 0; index < m_columns.size(); ++index) {
        if (m_table.isMissing(row, m_columns[index])) {
            return std::nullopt;
        }
        const std::int64_t count = m_table.integer(row, m_columns[index]);
        if (count < 0 || count > largest) {
            throw m_table.error(row, m_columns[index], "is not a count from 0 to 1e18");
        }
        counts.*countColumns[index].member = count;
    }
    return counts;
}

} // namespace accelscope::edge
