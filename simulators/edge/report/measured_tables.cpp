#include "core/base/collections.h"
#include "core/base/statistics.h"
#include "simulators/edge/report/tables.h"

#include <algorithm>
#include <map>
#include <span>

namespace accelscope::edge {
namespace {

std::optional<double> energyMj(const Measurement& measurement)
{
    return measurement.powerW ? std::optional(*measurement.powerW * measurement.latencyMs) : std::nullopt;
}

std::optional<double> score(const Measurement& measurement, const Model& model)
{
    return model.baselineMs ? std::optional(*model.baselineMs / measurement.latencyMs) : std::nullopt;
}

/// Other formats may lose accuracy, so the published figure stands in only for FP32.
std::optional<double> top1(const Measurement& measurement, const MeasurementSet& set)
{
    if (measurement.top1 || !isFullPrecision(set.setups[measurement.setup])) {
        return measurement.top1;
    }
    return set.models[measurement.model].publishedTop1;
}

/// For each measurement of the set, whether it is on the front of its device; empty without an accuracy.
std::vector<std::optional<bool>> frontsByDevice(const MeasurementSet& set, const Slice& slice)
{
    std::vector<std::optional<bool>> isOnFront(set.measurements.size());
    std::map<std::string_view, std::pair<std::vector<std::size_t>, std::vector<Objectives>>> devices;
    for (const std::size_t index : slice.measurements) {
        const Measurement& measurement = set.measurements[index];
        if (const std::optional<double> accuracy = top1(measurement, set)) {
            auto& [indices, points] = devices[set.setups[measurement.setup].device];
            indices.push_back(index);
            // An unknown energy counts as worse than any that is known.
            points.push_back({measurement.latencyMs, energyMj(measurement).value_or(HUGE_VAL), -*accuracy});
            isOnFront[index] = false;
        }
    }
    for (const auto& device : devices) {
        const auto& [indices, points] = device.second;
        for (const std::size_t at : paretoFront(points)) {
            isOnFront[indices[at]] = true;
        }
    }
    return isOnFront;
}

/// The models that ETBench scores together: three of each hybrid family, and then all 21.
struct ScoredGroup {
    Value name;
    std::vector<std::size_t> models; ///< indices into suiteModels
};

std::vector<ScoredGroup> scoredGroups()
{
    std::vector<ScoredGroup> groups;
    ScoredGroup total{"total"};
    for (std::size_t index = 0; index < suiteModels().size(); ++index) {
        if (const Model& model = suiteModels()[index]; model.baselineMs && model.kind == "hybrid") {
            if (groups.empty() || groups.back().name != model.family) {
                groups.push_back({model.family});
            }
            groups.back().models.push_back(index);
            total.models.push_back(index);
        }
    }
    groups.push_back(std::move(total));
    return groups;
}

/// For each model of the set, its index in suiteModels. One past the last if it has no score in this slice.
std::vector<std::size_t> placesInSuite(const MeasurementSet& set, const Slice& slice)
{
    const std::vector<Model>& suite = suiteModels();
    std::vector<std::size_t> places(set.models.size(), suite.size());
    for (std::size_t index = 0; index < places.size(); ++index) {
        if (const Model& model = set.models[index]; slice.hasModel[index] && model.baselineMs) {
            places[index] =
                static_cast<std::size_t>(std::ranges::find(suite, model.name, &Model::name) - suite.begin());
        }
    }
    return places;
}

/// Values by key, in the order in which the keys first came.
template <typename Key>
class Groups {
public:
    struct Group {
        Key key;
        std::vector<double> values;
    };

    void add(const Key& key, double value)
    {
        const auto [found, isNew] = m_indices.try_emplace(key, m_groups.size());
        if (isNew) {
            m_groups.push_back({key, {}});
        }
        m_groups[found->second].values.push_back(value);
    }

    [[nodiscard]] const std::vector<Group>& all() const { return m_groups; }

private:
    std::map<Key, std::size_t> m_indices;
    std::vector<Group> m_groups;
};

constexpr auto speedupColumn = [] {
    return Metric{"speedup", "Speed-up over FP32", "",
                  "FP32's latency over this one, on the same device, engine and threads.", Better::Higher};
};
constexpr auto pairsColumn = [] { return Metric{"pairs", "Pairs", "", "Pairs of measurements behind the median."}; };

struct MeasurementRow {
    const SetupCells& setup;
    const Model& model;
    const Measurement& measured;
    const DerivedValues& derived;
    std::optional<double> top1;
    std::optional<bool> isOnFront;
};

Value top1Origin(const MeasurementRow& row)
{
    static const std::array<Value, 2> origins{"measured", "published"}; // all rows share these texts
    return row.top1 ? origins[row.measured.top1 ? 0 : 1] : Value();
}

const TableOf<MeasurementRow>& measurementRows()
{
    static const TableOf<MeasurementRow> declared{
        "measurements", "Measurements", "One row for each model on each series. Missing values stay missing.",
        afterSetupAndModel<MeasurementRow>(
            {{{"latency_ms", "Measured latency", "ms", "Of one pass; from a log, the median.", Better::Lower},
              [](auto& row) { return row.measured.latencyMs; }},
             {{"top1", "Top-1 accuracy", "share", "As measured; or in FP32, as ETBench published it.", Better::Higher},
              [](auto& row) { return row.top1; }},
             {{"top1_origin", "Accuracy is", "", "measured or published."}, [](auto& row) { return top1Origin(row); }},
             {{"power_w", "Power", "W", "Above idle, while the model runs.", Better::Lower},
              [](auto& row) { return row.measured.powerW; }},
             {{"energy_mj", "Energy", "mJ", "Power times latency.", Better::Lower},
              [](auto& row) { return energyMj(row.measured); }},
             {{"score", "Score", "", "ETBench's baseline latency for the model over this one.", Better::Higher},
              [](auto& row) { return score(row.measured, row.model); }},
             {speedupColumn(), [](auto& row) { return row.derived.speedup; }},
             {{"on_front", "On the Pareto front", "",
               "No other row of this device is as good in accuracy, latency and energy, and better in one."},
              [](auto& row) { return row.isOnFront; }},
             {{"model_out_ms", "Predicted without the model", "ms", "By a fit to the rest of its series."},
              [](auto& row) { return row.derived.leftOut.modelOutMs; }},
             {{"family_out_ms", "Predicted without its family", "ms", "By a fit to the other families."},
              [](auto& row) { return row.derived.leftOut.familyOutMs; }}}),
        6};
    return declared;
}

Table measurementsTable(const Findings& findings, std::size_t maxRows)
{
    const MeasurementSet& set = findings.dataset.set;
    const std::vector<std::optional<bool>> isOnFront = frontsByDevice(set, findings.slice);
    const std::span all(findings.slice.measurements);
    const auto listed = all.first(std::min(maxRows, all.size()));
    Table table = measurementRows().empty();
    table.reserveRows(listed.size());
    for (const std::size_t index : listed) {
        const Measurement& one = set.measurements[index];
        measurementRows().addRow(table, {findings.cells[one.setup], set.models[one.model], one,
                                         findings.dataset.derived[index], top1(one, set), isOnFront[index]});
    }
    return table;
}

struct ScoreRow {
    const SetupCells& setup;
    const Value& family;
    double score;
    std::optional<double> powerW;
};

const TableOf<ScoreRow>& scoreRows()
{
    static const TableOf<ScoreRow> declared{
        "scores", "ETBench scores", "For each family with all three scored models, and the total of all 21.",
        afterSetup<ScoreRow>(
            {{{"family", "Family", "", "A family of hybrids, or total."}, [](auto& row) { return row.family; }},
             {labelColumn(), [](auto& row) { return row.setup.label; }},
             {{"score", "Score", "", "The geometric mean of the models' scores.", Better::Higher},
              [](auto& row) { return row.score; }},
             {{"power_w", "Power", "W", "The mean of the models' power, if each has one.", Better::Lower},
              [](auto& row) { return row.powerW; }},
             {{"score_per_watt", "Score per watt", "", "The score over the power.", Better::Higher},
              [](auto& row) { return row.powerW ? Value(row.score / *row.powerW) : Value(); }}}),
        6};
    return declared;
}

Table scoresTable(const Findings& findings)
{
    const MeasurementSet& set = findings.dataset.set;
    const std::vector<ScoredGroup> groups = scoredGroups();
    const std::vector<std::size_t> places = placesInSuite(set, findings.slice);
    Table table = scoreRows().empty();
    std::vector<double> scores;
    std::vector<double> powersW;
    for (const std::size_t setup : findings.slice.setups) {
        std::vector<const Measurement*> scored(suiteModels().size() + 1);
        for (const std::size_t index : findings.dataset.series[setup].measurements) {
            scored[places[set.measurements[index].model]] = &set.measurements[index];
        }
        for (const ScoredGroup& group : groups) {
            if (std::ranges::any_of(group.models, [&](std::size_t model) { return scored[model] == nullptr; })) {
                continue;
            }
            scores.clear();
            powersW.clear();
            for (const std::size_t model : group.models) {
                const Measurement& measurement = *scored[model];
                scores.push_back(*score(measurement, set.models[measurement.model]));
                if (measurement.powerW) {
                    powersW.push_back(*measurement.powerW);
                }
            }
            const auto powerW = powersW.size() == scores.size() ? std::optional(mean(powersW)) : std::nullopt;
            scoreRows().addRow(table, {findings.cells[setup], group.name, geometricMean(scores), powerW});
        }
    }
    return table;
}

/// The speed-ups of one engine, precision and kind of model.
using SpeedupKey = std::array<std::string_view, 3>;
using SpeedupRow = Groups<SpeedupKey>::Group;

double slowerShare(const std::vector<double>& speedups)
{
    const auto slower = std::ranges::count_if(speedups, [](double speedup) { return speedup < 1; });
    return static_cast<double>(slower) / static_cast<double>(speedups.size());
}

const TableOf<SpeedupRow>& speedupRows()
{
    static const TableOf<SpeedupRow> declared{
        "speedups",
        "Speed-ups by format",
        "Medians over the models, devices and threads shown. Without FP32, the baseline is the series named float.",
        {{engineColumn(), [](auto& row) { return row.key[0]; }},
         {precisionColumn(), [](auto& row) { return row.key[1]; }},
         {kindColumn(), [](auto& row) { return row.key[2]; }},
         {speedupColumn(), [](auto& row) { return quantile(row.values, 0.5); }},
         {{"speedup_min", "Lowest speed-up", "", "Of any pair."},
          [](auto& row) { return std::ranges::min(row.values); }},
         {{"speedup_max", "Highest speed-up", "", "Of any pair."},
          [](auto& row) { return std::ranges::max(row.values); }},
         {{"slower_share", "Slower than FP32", "share", "Pairs in which the format loses time.", Better::Lower},
          [](auto& row) { return slowerShare(row.values); }},
         {pairsColumn(), [](auto& row) { return row.values.size(); }}},
        3};
    return declared;
}

Table speedupsTable(const Dataset& dataset, const Slice& slice)
{
    const MeasurementSet& set = dataset.set;
    Groups<SpeedupKey> groups;
    for (const std::size_t index : slice.measurements) {
        const Measurement& measurement = set.measurements[index];
        const Setup& setup = set.setups[measurement.setup];
        if (const std::optional<double> speedup = dataset.derived[index].speedup) {
            groups.add({setup.engine, setup.precision, set.models[measurement.model].kind}, *speedup);
        }
    }
    return speedupRows().of(groups.all());
}

struct ScalingRow {
    SetupCells setup;
    const std::vector<double>& speedups;
};

const TableOf<ScalingRow>& scalingRows()
{
    static const TableOf<ScalingRow> declared{
        "scaling", "Thread scaling", "Series that differ only in their threads.",
        afterSetup<ScalingRow>(
            {{labelColumn(), [](auto& row) { return row.setup.label; }},
             {{"speedup", "Speed-up over the fewest threads", "", "The median over the models shown.", Better::Higher},
              [](auto& row) { return quantile(row.speedups, 0.5); }},
             {pairsColumn(), [](auto& row) { return row.speedups.size(); }}}),
        5};
    return declared;
}

Table scalingTable(const Dataset& dataset, const Slice& slice)
{
    Groups<std::size_t> groups;
    for (const std::size_t index : slice.measurements) {
        if (const std::optional<double> speedup = dataset.derived[index].threadSpeedup) {
            groups.add(dataset.set.measurements[index].setup, *speedup);
        }
    }
    const auto lines =
        mapped<Setup>(groups.all(), [&](const auto& group) { return withoutThreads(dataset.set.setups[group.key]); });
    const std::vector<std::string> labels = labelSetups(lines);
    Table table = scalingRows().empty();
    for (const auto& [setup, speedups] : groups.all()) {
        scalingRows().addRow(table, {{dataset.set.setups[setup], labels[table.rowCount()]}, speedups});
    }
    return table;
}

} // namespace

std::vector<TableDeclaration> declareMeasuredTables()
{
    return {measurementRows().declaration(), scoreRows().declaration(), speedupRows().declaration(),
            scalingRows().declaration()};
}

void addMeasuredTables(const Findings& findings, std::size_t maxRows, std::vector<Table>& tables)
{
    tables.push_back(measurementsTable(findings, maxRows));
    tables.push_back(scoresTable(findings));
    tables.push_back(speedupsTable(findings.dataset, findings.slice));
    tables.push_back(scalingTable(findings.dataset, findings.slice));
}

} // namespace accelscope::edge
