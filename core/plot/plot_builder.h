#pragma once

#include "core/compare/comparison.h"
#include "core/plot/plot.h"

namespace accelscope {

/// Gives the parts of a run's result that are loaded only when needed.
class ResultSource {
public:
    virtual ~ResultSource() = default;

    [[nodiscard]] virtual std::shared_ptr<const Result> withTables(const Run& run) = 0;
    /// The details are null if they were not stored and cannot be computed.
    [[nodiscard]] virtual std::shared_ptr<const Details> details(const Run& run) = 0;
    /// The same with all that pictures need, for a run whose details are abridged. They may have to be computed.
    [[nodiscard]] virtual std::shared_ptr<const Details> unabridged(const Run& run) { return details(run); }
};

/// Selects, aggregates and normalises. A figure that has no data, or names an unknown field, gets a Plot::problem.
[[nodiscard]] Plot buildPlot(const Comparison& comparison, const Figure& figure, ResultSource& source,
                             const PlotFocus& focus = {});

/// Fixes the ends of the panels' axes. A zoom that an axis cannot show is ignored.
void applyZoom(Plot& plot, const std::vector<PanelZoom>& zoom);

/// Throws InputError if the figure names a field, table or case that does not exist. It needs no runs.
void checkFigure(const Comparison& comparison, const Figure& figure);

/// Suggests a new figure that already shows something: the first headline metric along a swept number, or
/// against energy or area in a large sweep, or else as bars.
[[nodiscard]] Figure suggestedFigure(const Comparison& comparison);

/// Lists the fields of the runs, and the columns of the table if one is named.
[[nodiscard]] std::vector<std::string> fieldsOffered(const Comparison& comparison, const std::string& table);

} // namespace accelscope
