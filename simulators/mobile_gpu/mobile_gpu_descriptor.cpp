#include "simulators/mobile_gpu/mobile_gpu_descriptor.h"

namespace accelscope::mobile_gpu {
namespace {

std::vector<Metric> metrics()
{
    return {
        {"latency_ms", "Latency", "ms", "Of one inference, from the call until the output is back.", Better::Lower,
         true},
        {"kernel_ms", "Kernel time", "ms", "The kernels' times summed, as profiled or predicted.", Better::Lower, true},
        {"overhead_ms", "Overhead", "ms", "Latency beyond the kernel time.", Better::Lower, true},
        {"overhead_share", "Overhead share", "share", "Of the latency.", Better::Lower},
        {"speedup_over_engine", "Speed-up over the engine", "",
         "The latency under the engine's own rule, over this run's.", Better::Higher, true},
        {"kernels", "Kernels", "", "Launched in one inference."},
        {"flushes", "Flushes", "", "In one inference, the last included."},
        {"best_period", "Best period", "kernels",
         "The fastest fixed period, as the analytical model predicts it. If it equals the number of kernels, flush "
         "only "
         "at the end.",
         Better::Neither, true},
        {"good_period_min", "Good periods from", "kernels",
         "The start of the unbroken range of periods within 1% of the best.", Better::Neither, true},
        {"good_period_max", "Good periods to", "kernels", "The end of that range.", Better::Neither, true},
        {"period_effect", "Effect of the period", "share", "By how much the worst period is slower than the best."},
        {"best_period_min", "Best period, lowest", "kernels", "Across the plausible costs."},
        {"best_period_max", "Best period, highest", "kernels", "Across the plausible costs."},
        {"safest_period", "Safest period", "kernels",
         "The period whose worst loss across the plausible costs is least."},
        {"safest_period_loss", "Safest period's loss", "share", "That worst loss, against each case's best period.",
         Better::Lower},
        {"engine_latency_ms", "Latency, engine's rule", "ms", "As the engine flushes by itself.", Better::Lower},
        {"best_latency_ms", "Latency, best period", "ms", "Simulated at the predicted best period.", Better::Lower},
        {"predicted_latency_ms", "Latency, predicted", "ms", "What the analytical model gives for its best period.",
         Better::Lower},
        {"planned_latency_ms", "Latency, planned", "ms", "With the best uneven flush points.", Better::Lower},
        {"calibration_error", "Calibration error", "share", "The root mean square of the fit's relative residuals.",
         Better::Lower}};
}

Metric periodColumn()
{
    return {"flush_period", "Flush period", "kernels", "Kernels between flushes."};
}

std::vector<TableDeclaration> flushTables()
{
    return {{"curve",
             "Latency by period",
             "Every period up to 512, and from there in steps of about 2%.",
             {periodColumn(),
              {"simulated_ms", "Latency", "ms", "From the event simulation.", Better::Lower},
              {"predicted_ms", "Predicted latency", "ms", "From the analytical model.", Better::Lower},
              {"loss", "Loss", "share", "By how much it is slower than the best period.", Better::Lower}}},
            {"rules",
             "Flush rules",
             "The engine's rule beside the best period, the plan and other engines' rules, all at this engine's costs.",
             {{"rule", "Rule", "", "As a value of period."},
              {"rule_label", "Flush rule", "", "Its name in words."},
              {"flush_period", "Flush period", "kernels", "Missing where the flushes are uneven, or block."},
              {"rule_flushes", "Flushes", "", "In one inference."},
              {"simulated_ms", "Latency", "ms", "Under this rule.", Better::Lower},
              {"rule_speedup", "Speed-up", "", "Over the engine's own rule.", Better::Higher}}},
            {"plan",
             "Planned flushes",
             "The best uneven flush points. 'export --files' writes them as a list.",
             {{"flush", "Flush", "", "Counted from 1."},
              {"after_kernel", "After kernel", "", "Counted from 1."},
              {"kernel_name", "Kernel", "", "The last of the batch."},
              {"batch_kernels", "Kernels", "", "In the batch."}}},
            {"sensitivity",
             "Plausible costs",
             "How the best period and the range within 1% of it move with the costs that are not known.",
             {{"scenario", "Costs", "", "Which cost differs, and how."},
              {"best", "Best period", "kernels", "At these costs."},
              {"good_from", "Within 1% from", "kernels", "The start of the unbroken range within 1% of the best."},
              {"good_to", "Within 1% to", "kernels", "The end of that range."},
              {"predicted_ms", "Latency", "ms", "At that best period.", Better::Lower},
              {"best_speedup", "Speed-up", "", "Of that best period over the engine's rule.", Better::Higher},
              {"loss", "Loss", "share", "Of the run's own best period, if these costs are the true ones.",
               Better::Lower}}}};
}

std::vector<TableDeclaration> tables()
{
    std::vector<TableDeclaration> tables = flushTables();
    tables.insert(
        tables.end(),
        {{"overheads",
          "Overhead by cause",
          "These add up to overhead_ms. The host's work counts only while the GPU idles for it.",
          {{"cause", "Cause", "", "What the time goes to."},
           {"time_ms", "Overhead", "ms", "Of this cause.", Better::Lower}}},
         {"kernels",
          "Kernels",
          "In the order of launch.",
          {{"kernel", "Kernel", "", "Counted from 1, as in flush_after."},
           {"kernel_name", "Name", "", "From the profile, or of the layer."},
           {"time_us", "Kernel time", "us", "As profiled or predicted, without the kernel factor.", Better::Lower},
           {"flush", "Flush", "", "The one that submits it, counted from 1."}}},
         {"calibration",
          "Calibration",
          "The measured sweep beside the fitted model.",
          {{"sweep", "Sweep", "", "The kernels that were measured: the network's, or those that the file describes."},
           periodColumn(),
           {"measured_ms", "Latency", "ms", "The median of the period's rows."},
           {"fitted_ms", "Fitted latency", "ms", "With the fitted costs."},
           {"residual", "Residual", "share", "Fitted over measured, less 1."}},
          2},
         {"costs",
          "Fitted costs",
          "No sweep can split per_kernel_us (enqueue, and flush per kernel) or once_us (fixed cost, copies, submit "
          "latency and wait).",
          {{"cost", "Cost", "", "Its name holds its unit."},
           {"given", "Before", "", "Where the fit started."},
           {"fitted", "Fitted", "", "By least squares on relative error."},
           {"low", "Lowest", "", "The start of its 95% interval."},
           {"high", "Highest", "", "The end of that interval."},
           {"verdict", "Verdict", "", "Pinned by the data, left open by them, or kept as given."}}}});
    return tables;
}

/// The curves are of the kind that has no markers, so that the marked periods and the measured points stand out.
constexpr const char* figures = R"(
- name: curve
  title: Latency against flush period
  kind: distribution
  table: curve
  x: flush_period
  y: simulated_ms
  over: [period]
  log_x: true
  overlays:
    - {mark: dashed, label: Analytical model, table: curve, x: flush_period, y: predicted_ms}
    - {mark: points, label: Engine's rule, table: rules, filter: rule=engine, x: flush_period, y: simulated_ms}
    - {mark: points, label: Best period, table: rules, filter: rule=best, x: flush_period, y: simulated_ms}
    - {mark: points, label: Measured, table: calibration, filter: sweep=network, x: flush_period, y: measured_ms}
- {name: latency, title: Latency, kind: line, y: latency_ms}
- {name: timeline, title: Host and GPU, kind: timeline, table: inference}
- {name: overhead, title: Overhead by cause, kind: stacked, table: overheads, y: time_ms, series: cause}
- name: speedup
  title: Speed-up over the engine's rule
  kind: bar
  table: rules
  filter: rule=best,planned
  y: 100 * (rule_speedup - 1)
  y_label: Speed-up (%)
  series: rule_label
  over: [period]
  values: true
- name: rules
  title: Other engines' rules, at this engine's costs
  tab: Rules
  kind: bar
  table: rules
  x: rule_label
  y: simulated_ms
  over: [period]
  values: true
- name: sensitivity
  title: The best period, and those within 1% of it, across plausible costs
  tab: Costs
  kind: bar
  table: sensitivity
  x: scenario
  y: [good_from, best, good_to]
  y_label: Flush period (kernels)
  overlay_y: true
  over: [period]
  values: true
- name: calibration
  title: The measured sweep and the fitted model
  tab: Costs
  kind: distribution
  table: calibration
  x: flush_period
  y: fitted_ms
  y_label: Latency (ms)
  series: sweep
  over: [period]
  log_x: true
  overlays:
    - {mark: points, label: Measured, table: calibration, x: flush_period, y: measured_ms, series: sweep}
- name: residuals
  title: Residual error of the fit
  tab: Costs
  kind: line
  table: calibration
  x: flush_period
  y: residual
  series: sweep
  over: [period]
  log_x: true
  lines: [{y: 0}]
- {name: kernels, title: Kernel times, tab: Kernels, kind: line, table: kernels, x: kernel, y: time_us, over: [period], steps: true}
)";

} // namespace

Descriptor makeDescriptor()
{
    return {.id = "mobile-gpu",
            .title = "Mobile GPU flushing",
            .question = "How often should the host flush its kernels to a phone's GPU?",
            .modelVersion = 1,
            .parameters = declareParameters(),
            .metrics = metrics(),
            .tables = tables(),
            .figures = figures};
}

} // namespace accelscope::mobile_gpu
