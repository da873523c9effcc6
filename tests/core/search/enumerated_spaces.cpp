#include "tests/core/search/enumerated_spaces.h"

#include "core/base/collections.h"
#include "core/base/random.h"
#include "core/formats/json.h"
#include "core/io/yaml.h"
#include "core/study/search_settings.h"
#include "core/study/study_file.h"
#include "simulators/simulators.h"
#include "tests/support/toy.h"

#include <set>

namespace accelscope::testing {
namespace {

class Remembered final : public Simulator {
public:
    explicit Remembered(const Experiment& all) : m_descriptor(builtInCatalog().at(all.study.simulator).descriptor())
    {
        for (const Run& run : all.runs) {
            m_results[toJson(run.parameters)] = {.status = run.status, .metrics = run.metrics};
        }
    }

    [[nodiscard]] const Descriptor& descriptor() const override { return m_descriptor; }
    [[nodiscard]] Result run(const RunSpec& spec, RunContext& /*context*/) const override
    {
        return m_results.at(toJson(spec.parameters));
    }

private:
    const Descriptor& m_descriptor;
    std::map<std::string, Result> m_results;
};

Experiment everyPointOf(const std::string& yaml)
{
    Experiment all = runInMemory(yaml, builtInCatalog()).experiment();
    for (Run& run : all.runs) {
        run.whole.reset();
    }
    return all;
}

std::vector<Objectives> withinLimits(std::span<const Design> designs)
{
    std::vector<Objectives> points;
    for (const Design& design : designs) {
        if (design.assessment.isWithinLimits()) {
            points.push_back(design.assessment.objectives);
        }
    }
    return points;
}

/// The reference point lies a tenth of the true front's extent beyond its worst value of each objective.
double shortfallOf(const std::vector<Objectives>& found, const std::vector<Objectives>& truth, std::size_t objectives)
{
    if (found.empty()) {
        return 1;
    }
    if (objectives == 1) {
        return (std::ranges::min(found)[0] - truth[0][0]) / std::abs(truth[0][0]);
    }
    Objectives reference{1, 1, 1};
    for (std::size_t axis = 0; axis < objectives; ++axis) {
        const auto [best, worst] =
            std::ranges::minmax(mapped<double>(truth, [&](const Objectives& point) { return point.at(axis); }));
        reference.at(axis) = worst + (worst - best) / 10;
    }
    return 1 - hypervolume(found, reference) / hypervolume(truth, reference);
}

} // namespace

const std::vector<SpaceCase>& spaceCases()
{
    static const std::vector<SpaceCase> cases{
        {"systolic-resnet18",
         "{simulator: systolic, parameters: {workload: resnet18, rows: 8..128:8, cols: 8..128:8, dataflow: [ws, os, "
         "is], "
         "ifmap_kib: 32..512:x4, filter_kib: 32..512:x4, bandwidth: 16}}",
         "{minimize: latency_ms, subject_to: area_mm2<=8}", "{minimize: [latency_ms, area_mm2]}"},
        {"systolic-bert",
         "{simulator: systolic, parameters: {workload: bert-base, rows: 8..256:x2, cols: 8..256:x2, dataflow: [ws, os, "
         "is], "
         "ifmap_kib: 16..1024:x4, filter_kib: 16..1024:x4, ofmap_kib: 32..512:x4, bandwidth: 64}}",
         "{minimize: energy_pj*latency_ms}", "{minimize: [latency_ms, energy_pj, area_mm2]}"},
        {"batching-speech",
         "{simulator: batching, parameters: {requests: 200, lanes: 8..128:8, max_steps: 32..1024:x2, wait_ms: [0, 5, "
         "20, 80], "
         "load_rps: 50..400:50, dot_width: [32, 64]}}",
         "{maximize: requests_per_joule, subject_to: latency_p99_ms<=800}",
         "{maximize: requests_per_joule, minimize: latency_p99_ms}"},
        {"batching-policies",
         "{simulator: batching, parameters: {network: gnmt, lengths: wmt, requests: 200, load_rps: 300, policy: "
         "[padding, "
         "bucketing, cellular, ebatch], queue_delay_ms: [0, 10, 40, 160], bucket_width: 4..32:x2, cell_steps: "
         "1..16:x2, "
         "max_steps: 8..128:x2, wait_ms: [0, 10, 40], lanes: 8..96:8, dot_width: 16..128:x2, clock_mhz: "
         "250..1000:250}}",
         "{minimize: latency_p99_ms, subject_to: area_mm2<=60}", "{minimize: [latency_mean_ms, area_mm2]}"},
        {"ipu-resnet50",
         "{simulator: ipu, parameters: {workload: resnet50, ipus: 4..64:x2, stages: 1..8:x2, micro_batch: 1..12, "
         "accumulation: 8..512:x4, schedule: [sharded, grouped, interleaved], recompute: [true, false]}}",
         "{maximize: samples_per_s, subject_to: samples_per_step<=2048}",
         "{maximize: samples_per_s, minimize: step_ms}"},
        {"ipu-bert",
         "{simulator: ipu, parameters: {workload: bert-base, ipus: 16, stages: 1..16:x2, micro_batch: 1..16, "
         "accumulation: 4..128:x2, schedule: [grouped, interleaved], recompute: [true, false], optimizer_state: "
         "[replicated, divided, streamed]}}",
         "{maximize: samples_per_s, subject_to: [memory_peak_mib<=600, step_ms<=500]}",
         "{maximize: samples_per_s, minimize: [memory_peak_mib, step_ms]}"}};
    return cases;
}

EnumeratedSpace::EnumeratedSpace(const std::string& yaml)
    : m_all(everyPointOf(yaml)), m_remembered({std::make_shared<Remembered>(m_all)})
{
}

Shortfalls EnumeratedSpace::measure(const std::string& search, int seeds) const
{
    SearchSettings settings = readSearch(parseYaml("search", search));
    const auto judged = std::make_shared<Experiment>(m_all);
    judged->study.search = settings;
    const Comparison all(judged, m_remembered);
    const auto truth =
        mapped<Objectives>(all.designs()->front(), [](const Design* design) { return design->assessment.objectives; });
    if (truth.empty()) {
        throw std::logic_error("no point meets " + search);
    }
    const std::size_t objectives = all.designs()->goal().objectives().size();
    Shortfalls shortfalls;
    Study study = m_all.study;
    for (settings.seed = 1; settings.seed <= seeds; ++settings.seed) {
        study.search = settings;
        shortfalls.search.push_back(
            shortfallOf(withinLimits(runInMemory(study, m_remembered).designs()->all()), truth, objectives));
        std::vector<Design> sample = all.designs()->all();
        Random(static_cast<std::uint64_t>(settings.seed)).shuffle(sample);
        sample.resize(static_cast<std::size_t>(settings.runs));
        shortfalls.random.push_back(shortfallOf(withinLimits(sample), truth, objectives));
    }
    return shortfalls;
}

double hypervolume(const std::vector<Objectives>& points, const Objectives& reference)
{
    std::vector<Objectives> front;
    std::set<double> levels;
    for (const std::size_t index : paretoFront(points)) {
        if (std::ranges::equal(points[index], reference, std::less())) {
            front.push_back(points[index]);
            levels.insert(points[index][2]);
        }
    }
    double volume = 0;
    for (auto level = levels.begin(); level != levels.end(); ++level) {
        const double depth = (std::next(level) == levels.end() ? reference[2] : *std::next(level)) - *level;
        double lowest = reference[1];
        for (const auto& [x, y, z] : front) {
            if (z <= *level && y < lowest) {
                volume += (reference[0] - x) * (lowest - y) * depth;
                lowest = y;
            }
        }
    }
    return volume;
}

} // namespace accelscope::testing
