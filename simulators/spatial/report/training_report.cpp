#include "simulators/spatial/report/training_report.h"

#include "core/base/text.h"
#include "core/model/columns.h"
#include "simulators/spatial/search/training.h"

#include <fmt/core.h>

#include <algorithm>

namespace accelscope::spatial {
namespace {

struct ExponentRow {
    Value layer;
    Value choice;
    std::int64_t exponent = 0;
    double probability = 0;
    bool isTaken = false;
};

Value valueOrMissing(std::optional<double> value)
{
    return value ? Value(*value) : Value();
}

TableOf<Training::Epoch> epochsTable()
{
    return {"training",
            "Training",
            "Each epoch of `ceiba`. The objective is in cycles, pJ or their product, summed over the layers.",
            {{{"samples", "Samples", "", "So far, for each layer."}, [](auto& row) { return row.samples; }},
             {{"best", "Best so far", "", "Of all samples.", Better::Lower},
              [](auto& row) { return valueOrMissing(row.best); }},
             {{"epoch_mean", "Mean of the epoch", "", "Of its valid samples. It falls as the policy learns.",
               Better::Lower},
              [](auto& row) { return valueOrMissing(row.mean); }}}};
}

TableOf<ExponentRow> exponentsTable()
{
    return {"episode",
            "Episode",
            "What `ceiba` was allowed in the best episode of its last epoch, for the layer with the most MACs.",
            {{{"layer", "Layer", "", "The layer's name."}, [](auto& row) { return row.layer; }},
             {{"choice", "Choice", "", "A level, a spatial or temporal loop, and a prime of its factor."},
              [](auto& row) { return row.choice; }},
             {{"exponent", "Exponent n", "", "One that the bounds allowed."}, [](auto& row) { return row.exponent; }},
             {{"probability", "Probability", "share", "That the policy gave it."},
              [](auto& row) { return row.probability; }},
             {{"taken", "Taken", "", "Whether the episode drew it."}, [](auto& row) { return row.isTaken; }}},
            3};
}

/// Sums the epochs that all the layers have reached.
std::vector<Training::Epoch> summedEpochs(const std::vector<const Task*>& tasks)
{
    std::vector<Training::Epoch> sums;
    for (const Training::Epoch& first : tasks.front()->outcome.training->epochs) {
        Training::Epoch sum{first.samples, 0, 0};
        for (const Task* task : tasks) {
            const std::vector<Training::Epoch>& own = task->outcome.training->epochs;
            if (own.size() <= sums.size() || own[sums.size()].samples != sum.samples) {
                return sums;
            }
            const auto add = [&](std::optional<double>& total, std::optional<double> value) {
                total =
                    total && value ? std::optional(*total + *value * static_cast<double>(task->repeats)) : std::nullopt;
            };
            add(sum.best, own[sums.size()].best);
            add(sum.mean, own[sums.size()].mean);
        }
        sums.push_back(sum);
    }
    return sums;
}

std::string loopOfPick(const Task& task, const Training::Pick& pick)
{
    return fmt::format("{} {}", pick.isSpatial ? "spatial" : "temporal", task.names().dimensions[pick.dimension]);
}

Table episodeTable(const Architecture& architecture, const Task& task)
{
    std::vector<ExponentRow> rows;
    for (const Training::Pick& pick : task.outcome.training->episode) {
        const Value choice =
            fmt::format("{}, {} × {}ⁿ", architecture.levels[pick.level].name, loopOfPick(task, pick), pick.prime);
        int exponent = pick.lowest;
        for (const double probability : pick.probabilities) {
            rows.push_back({task.name(), choice, exponent, probability, exponent == pick.taken});
            ++exponent;
        }
    }
    return exponentsTable().of(rows);
}

Diagram episodeDiagram(const Architecture& architecture, const Task& task)
{
    Diagram diagram{.name = "episode", .subject = task.name()};
    std::optional<std::size_t> level;
    for (const Training::Pick& pick : task.outcome.training->episode) {
        if (level != pick.level) {
            level = pick.level;
            diagram.nodes.push_back({.label = architecture.levels[pick.level].name});
        }
        TreeNode node{.depth = 1};
        std::vector<std::string> offers;
        std::int64_t factor = 1;
        for (int exponent = 0; exponent < pick.lowest + std::ssize(pick.probabilities); ++exponent) {
            factor *= exponent > 0 ? pick.prime : 1;
            if (exponent >= pick.lowest) {
                offers.push_back(fmt::format("{} ({:.0f}%)", factor, 100 * pick.probabilities[exponent - pick.lowest]));
            }
            if (exponent == pick.taken) {
                node.label = fmt::format("{} × {}", loopOfPick(task, pick), factor);
            }
        }
        node.note = offers.size() == 1 ? "the bounds allow no other" : "of " + joined(offers, ", ");
        diagram.nodes.push_back(std::move(node));
    }
    return diagram;
}

} // namespace

std::vector<TableDeclaration> trainingTables()
{
    return {epochsTable().declaration(), exponentsTable().declaration()};
}

void addTraining(const NetworkPlan& plan, bool wantsDetails, Result& result)
{
    constexpr std::size_t mostDiagrams = 256;
    const Architecture& architecture = plan.config.hardware.architecture;
    std::vector<const Task*> tasks;
    for (const Task& task : plan.tasks) {
        if (task.outcome.training) {
            tasks.push_back(&task);
        }
    }
    if (tasks.empty()) {
        return;
    }
    result.tables.push_back(epochsTable().of(summedEpochs(tasks)));
    result.tables.push_back(episodeTable(
        architecture, *std::ranges::max(tasks, {}, [](const Task* task) { return task->problem().macs(); })));
    for (std::size_t index = 0; wantsDetails && index < std::min(tasks.size(), mostDiagrams); ++index) {
        if (!tasks[index]->outcome.training->episode.empty()) {
            result.details.diagrams.push_back(episodeDiagram(architecture, *tasks[index]));
        }
    }
}

} // namespace accelscope::spatial
