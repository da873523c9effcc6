#include "simulators/edge/analysis/prediction.h"

#include "core/base/collections.h"

namespace accelscope::edge {

std::vector<Prediction> predict(const Dataset& dataset, const Slice& slice, const Model& workload)
{
    const std::vector<bool> isWorkload = findWorkload(dataset.set.models, workload);
    std::vector<Prediction> predictions;
    for (const std::size_t setup : slice.setups) {
        const Series& series = dataset.series[setup];
        const double latencyMs = series.fit ? series.fit->predictMs(*workload.counts) : 0;
        if (!(latencyMs > 0)) {
            continue;
        }
        Prediction prediction{.setup = setup,
                              .latencyMs = latencyMs,
                              .excess = series.fit->range.excess(*workload.counts),
                              .uncosted = series.fit->uncostedMacs(*workload.counts)};
        for (const std::size_t index : series.measurements) {
            if (isWorkload[dataset.set.measurements[index].model]) {
                prediction.measuredMs = dataset.set.measurements[index].latencyMs;
            }
        }
        predictions.push_back(std::move(prediction));
    }
    return predictions;
}

std::vector<bool> findWorkload(const std::vector<Model>& models, const Model& workload)
{
    const std::optional<Model> known = findKnownModel(workload.name);
    const std::string key = modelKey(known ? known->name : workload.name);
    return mapped<bool>(models, [&](const Model& model) {
        return model.counts && isSameSize(*model.counts, *workload.counts) && modelKey(model.name) == key;
    });
}

} // namespace accelscope::edge
