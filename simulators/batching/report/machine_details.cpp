#include "core/base/readable_units.h"
#include "core/base/units.h"
#include "simulators/batching/engine/timeline_recorder.h"
#include "simulators/batching/report/report.h"
#include "simulators/shared/machine/machine_report.h"

#include <fmt/core.h>

#include <array>

namespace accelscope::batching {
namespace {

/// The limit is what takes the most of the lanes' time. Without any cause but waiting, the run would still last until
/// the last request arrives.
void nameLimit(const CostModel& costs, const Outcome& outcome, const Requests& requests, const Table& laneTime,
               const std::string& lanes, MachineReport& report)
{
    const CostModel& longer =
        costs.decoder && outcome.decoder.busy.computeNs > outcome.stack.busy.computeNs ? *costs.decoder : costs;
    const bool isStreaming = std::ranges::all_of(longer.layers, &LayerTiming::waitsForWeights);
    using Cause = std::pair<std::string, const char*>;
    const std::array causes{
        isStreaming ? Cause("DRAM", "streaming the weights") : Cause(lanes, "useful steps"),
        Cause(lanes, "padding"),
        Cause(lanes, "batches that leave lanes empty"),
        Cause("DRAM", "loading the weights"),
        Cause(costs.hasStateInDram() ? "DRAM" : costs.activationBufferName(), "moving state and activations"),
        Cause("Request queue", "waiting for requests")};
    const std::array names{isStreaming ? "Weight streaming" : "Compute",
                           "Filler",
                           "Empty lanes",
                           "Weight loading",
                           "Moving state and activations",
                           "Waiting for requests"};
    const auto runNs = static_cast<double>(outcome.endNs);
    for (std::size_t row = 0; row < causes.size(); ++row) {
        report.addTime(names.at(row), causes.at(row).first, laneTime.at(row, "time_share").number() * runNs, runNs,
                       row + 1 < causes.size() ? static_cast<double>(requests.arrivalNs.back()) : 0);
    }
    std::size_t largest = 0;
    for (std::size_t row = 1; row < causes.size(); ++row) {
        largest = laneTime.at(largest, "time_share") < laneTime.at(row, "time_share") ? row : largest;
    }
    report.whole.limit = report.indexOf(causes.at(largest).first);
    report.whole.reason = causes.at(largest).second +
                          (", " + readableQuantity(laneTime.at(largest, "time_share").number(), "share", 2)) +
                          " of the lanes' time";
}

} // namespace

void addMachineDetails(const CostModel& costs, const Requests& requests, const Outcome& outcome,
                       TimelineRecorder* timeline, bool isAbridged, Result& result)
{
    MachineReport report(result);
    report.noteChip("Chip", costs.nodeNm, costs.clockMhz);
    report.noteDram("DRAM", costs.memory, costs.dramBytesPerNs);

    const bool hasLanes = costs.datapath == Datapath::DotProduct;
    report.note("Dot-product engine", fmt::format("{}-way tree", costs.dotWidth));
    report.note("Multifunctional unit", fmt::format("{} cycles", costs.muCycles));
    if (costs.hasWeightLocality) {
        report.note(costs.activationBufferName(),
                    readableQuantity(costs.activationBufferMib * bytesPerMib, "B", 3) + ", with partial results");
    }
    const Table& laneTime = *result.findTable("lane_time");
    nameLimit(costs, outcome, requests, laneTime, hasLanes ? "Lane" : "Array", report);

    // Lanes take turns in a weight-stationary array, so there a lane is the place of its activations.
    const int lanes = report.indexOf(
        hasLanes ? "Lane" : (costs.datapath == Datapath::WeightStationary ? "Activation buffer" : "Array"));
    report.whole.blocks[static_cast<std::size_t>(lanes)].inUse = laneTime.at(0, "time_share").number();
    report.whole.blocks[static_cast<std::size_t>(lanes)].wasted = laneTime.at(1, "time_share").number() +
                                                                  laneTime.at(3, "time_share").number() +
                                                                  laneTime.at(4, "time_share").number();
    report.isAbridged = isAbridged;
    if (!isAbridged) {
        report.network = networkGraph(costs, outcome);
    }
    if (timeline != nullptr && !isAbridged) {
        report.tracks = {{lanes, 0, costs.lanes}};
        report.waits = timeline->waits(requests);
        report.phases = timeline->takePhases();
    }
    if (timeline != nullptr) {
        result.details.timelines.push_back(timeline->take());
    }
    report.addTo(result);
}

} // namespace accelscope::batching
