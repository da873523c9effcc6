#include "simulators/edge/report/measured_tables.h"

#include "core/base/statistics.h"
#include "simulators/edge/report/table_builder.h"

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
    void add(const Key& key, double value)
    {
        const auto [found, isNew] = m_indices.try_emplace(key, m_groups.size());
        if (isNew) {
            m_groups.push_back({key, {}});
        }
        m_groups[found->second].second.push_back(value);
    }

    [[nodiscard]] const std::vector<std::pair<Key, std::vector<double>>>& all() const { return m_groups; }

private:
    std::map<Key, std::size_t> m_indices;
    std::vector<std::pair<Key, std::vector<double>>> m_groups;
};

} // namespace

Table measurementsTable(const Evidence& evidence, const Slice& slice, std::size_t maxRows)
{
    const MeasurementSet& set = evidence.set;
    const std::vector<std::optional<bool>> isOnFront = frontsByDevice(set, slice);
    const auto listed = std::span(slice.measurements).first(std::min(maxRows, slice.measurements.size()));
    Table table = emptyTable("measurements");
    table.reserveRows(listed.size());
    SetupRows rows(set.setups);
    const Value measured = "measured";
    const Value published = "published";
    for (const std::size_t index : listed) {
        const Measurement& measurement = set.measurements[index];
        const Model& model = set.models[measurement.model];
        const Comparison& comparison = evidence.comparisons[index];
        const std::optional<double> accuracy = top1(measurement, set);
        const Value origin = accuracy ? (measurement.top1 ? measured : published) : Value();
        table.addRow(
            rows.rowOf(measurement.setup,
                       {model.name, slice.labels[measurement.setup], model.family, model.kind, measurement.latencyMs,
                        cell(accuracy), origin, cell(measurement.powerW), cell(energyMj(measurement)),
                        cell(score(measurement, model)), cell(comparison.speedup), cell(isOnFront[index]),
                        cell(comparison.leftOut.modelOutMs), cell(comparison.leftOut.familyOutMs)}));
    }
    return table;
}

Table scoresTable(const Evidence& evidence, const Slice& slice)
{
    const MeasurementSet& set = evidence.set;
    const std::vector<ScoredGroup> groups = scoredGroups();
    const std::vector<std::size_t> places = placesInSuite(set, slice);
    Table table = emptyTable("scores");
    SetupRows rows(set.setups);
    std::vector<double> scores;
    std::vector<double> powersW;
    for (const std::size_t setup : slice.setups) {
        std::vector<const Measurement*> scored(suiteModels().size() + 1);
        for (const std::size_t index : evidence.series[setup].measurements) {
            scored[places[set.measurements[index].model]] = &set.measurements[index];
        }
        const Value label = slice.labels[setup];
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
            const double groupScore = geometricMean(scores);
            const bool hasPower = powersW.size() == scores.size();
            const double powerW = hasPower ? mean(powersW) : 0;
            table.addRow(rows.rowOf(setup, {group.name, label, groupScore, hasPower ? Value(powerW) : Value(),
                                            hasPower ? Value(groupScore / powerW) : Value()}));
        }
    }
    return table;
}

Table speedupsTable(const Evidence& evidence, const Slice& slice)
{
    const MeasurementSet& set = evidence.set;
    Groups<std::array<std::string_view, 3>> groups;
    for (const std::size_t index : slice.measurements) {
        const Measurement& measurement = set.measurements[index];
        const Setup& setup = set.setups[measurement.setup];
        if (const std::optional<double> speedup = evidence.comparisons[index].speedup) {
            groups.add({setup.engine, setup.precision, set.models[measurement.model].kind}, *speedup);
        }
    }
    Table table = emptyTable("speedups");
    for (const auto& [key, speedups] : groups.all()) {
        const auto slower = std::ranges::count_if(speedups, [](double speedup) { return speedup < 1; });
        table.addRow({key[0], key[1], key[2], quantile(speedups, 0.5), std::ranges::min(speedups),
                      std::ranges::max(speedups), static_cast<double>(slower) / static_cast<double>(speedups.size()),
                      speedups.size()});
    }
    return table;
}

Table scalingTable(const Evidence& evidence, const Slice& slice)
{
    Groups<std::size_t> groups;
    for (const std::size_t index : slice.measurements) {
        if (const std::optional<double> speedup = evidence.comparisons[index].threadSpeedup) {
            groups.add(evidence.set.measurements[index].setup, *speedup);
        }
    }
    std::vector<Setup> lines;
    for (const auto& group : groups.all()) {
        lines.push_back(withoutThreads(evidence.set.setups[group.first]));
    }
    const std::vector<std::string> labels = labelSetups(lines);
    Table table = emptyTable("scaling");
    for (const auto& [setup, speedups] : groups.all()) {
        table.addRow(
            rowOf(evidence.set.setups[setup], {labels[table.rowCount()], quantile(speedups, 0.5), speedups.size()}));
    }
    return table;
}

} // namespace accelscope::edge
