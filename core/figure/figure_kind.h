#pragma once

#include <string>

/// Every kind of figure has a line here, with its enumerator and its word in YAML. The word also names what defines the
/// kind: plot::WORDTraits in core, and WORDRenderer() in views. See docs/new-figure.md.
// clang-format off
#define ACCELSCOPE_FIGURE_KINDS(ENTRY) \
    ENTRY(Line, line) \
    ENTRY(Bar, bar) \
    ENTRY(Stacked, stacked) \
    ENTRY(Scatter, scatter) \
    ENTRY(Distribution, distribution) \
    ENTRY(HeatMap, heatmap) \
    ENTRY(Table, table) \
    ENTRY(Front, front) \
    ENTRY(Parallel, parallel) \
    ENTRY(Waterfall, waterfall) \
    ENTRY(Limits, limits) \
    ENTRY(Effects, effects) \
    ENTRY(Timeline, timeline) \
    ENTRY(Diagram, diagram) \
    ENTRY(Network, network) \
    ENTRY(Machine, machine) \
    ENTRY(Schedule, schedule)
// clang-format on

namespace accelscope {

#define ACCELSCOPE_ENUMERATOR(enumerator, word) enumerator,
enum class FigureKind { ACCELSCOPE_FIGURE_KINDS(ACCELSCOPE_ENUMERATOR) };
#undef ACCELSCOPE_ENUMERATOR

[[nodiscard]] const std::string& kindName(FigureKind kind);

} // namespace accelscope
