#pragma once

#include "core/plot/schedule/schedule_panel.h"

// What a picture of a schedule says about its parts, and about their edits.
namespace accelscope {

/// It reads as "K 4", or as "K 4,3" if the last tile is shorter.
[[nodiscard]] std::string loopName(const SchedulePanel& panel, LoopPlace place);
[[nodiscard]] std::string changeInWords(double before, double after);
/// Gives one of the panel's energies. A layer's panels share the unit and the decimals, so that they can be read down
/// a column.
[[nodiscard]] std::string energyInWords(const SchedulePanel& panel, std::size_t index);
/// It reads as "C is input channels and K output channels.", and is empty if no dimension's meaning is known.
[[nodiscard]] std::string dimensionsInWords(const LoopNest& nest);
/// Gives the layer's cost, or how far it is at a moment.
[[nodiscard]] std::string captionOf(const SchedulePanel& panel, std::optional<double> ns);
/// It reads as "C 0–15 × K 4", and leaves out axes of length 1.
[[nodiscard]] std::string tileInWords(const SchedulePanel& panel, const NestWalk::Indices& indices, std::size_t level,
                                      std::size_t tensor);

// These give lines for a tooltip.
[[nodiscard]] std::string describeLoop(const SchedulePanel& panel, LoopPlace place, std::optional<double> ns);
[[nodiscard]] std::string describeLevel(const SchedulePanel& panel, std::size_t level, std::optional<double> ns);
[[nodiscard]] std::string describeTensor(const SchedulePanel& panel, std::size_t tensor, std::optional<double> ns);
[[nodiscard]] std::string describeUnit(const SchedulePanel& panel, std::size_t level, std::int64_t column,
                                       std::int64_t row, std::optional<double> ns);

[[nodiscard]] std::string moveInWords(const SchedulePanel& panel, LoopPlace from, const LoopMove& move);
/// It reads as "cycles same, energy +3%", or says why the edit is refused.
[[nodiscard]] std::string effectInWords(const LoopNest& nest, const NestEffect& effect);
/// The move must be allowed.
[[nodiscard]] DiagramEdit editOf(const SchedulePanel& panel, LoopPlace from, const LoopMove& move);
/// Lists a loop's edits for a menu, in which each factor goes to each other level once.
[[nodiscard]] std::vector<DiagramEdit> editsOfLoop(const SchedulePanel& panel, LoopPlace place);
[[nodiscard]] std::vector<DiagramEdit> editsOfLevel(const SchedulePanel& panel, std::size_t level);

} // namespace accelscope
