#pragma once

#include "core/plot/chart/cells.h"
#include "core/plot/kinds/chart.h"

#include <map>

namespace accelscope::plot {

/// A chart being built, and what can be put on it: points, overlays, reference lines and the Pareto front.
/// chart_builder.cpp derives from it, and decides the axis, the series and the panels that these go on.
class ChartDraft {
protected:
    ChartDraft(const Comparison& comparison, const std::vector<std::size_t>& runs, ResultSource& source, Plot& plot);

    [[nodiscard]] FieldInfo info(const std::string& field) const;
    /// Sorts cells for a line, which runs along x, or along the field given for that.
    std::vector<Cell>& ordered(Cells& cells, bool isAlong) const;

    void addLegend(const LegendEntry& entry);
    void addPoint(Series& series, const Cell& cell, const Cells& cells) const;
    /// `shown` are the runs of the chart itself.
    void addOverlay(const Overlay& overlay, const std::vector<std::size_t>& shown);
    void addGuides(Panel& panel) const;
    void addFront(Panel& panel, std::size_t value);
    /// These two are in chart_notes.cpp, and need the finished axes.
    void finishLegend(const Cells& cells);
    void addNotes(const Cells& cells) const;

    const Comparison& m_comparison;
    ResultSource& m_source;
    Plot& m_plot;
    const Figure& m_figure;
    Roles m_roles;
    bool m_isBars;
    bool m_mixesRuns = false; ///< as in Cells, for the overlays
    PlotAxis m_x;
    std::map<Key, double> m_categoryOf;
    std::vector<Series> m_series; ///< without points
    std::vector<Key> m_seriesKeys;
    std::vector<std::pair<Key, std::size_t>> m_panelKeys; ///< for each panel, its key and which y it shows

private:
    /// The curve or the points that an overlay has for one series, in one panel.
    struct OverlayPart {
        std::size_t key = 0; ///< which of the overlay's series it is of
        Series series;
    };

    [[nodiscard]] std::vector<std::vector<std::size_t>> overlayRuns(const Figure& figure, const Roles& roles,
                                                                    const std::vector<std::size_t>& shown) const;
    [[nodiscard]] std::optional<std::size_t> ownerOf(const Names& fields, const Key& key) const;
    [[nodiscard]] Names describeFilter(const Cells& cells) const;
    void joinOwner(Series& part, std::size_t owner) const;
    void addOverlayParts(const Overlay& overlay, const Names& fields, const KeyList& keys,
                         std::vector<OverlayPart>& parts, Panel& panel);
};

/// Builds lines, bars, scatter plots and heat maps.
void buildChart(const PlotInput& input, Plot& plot);

/// Arranges a bar chart's categories and bars: order, top, the summary group, slots and stacks (bars.cpp).
void arrangeBars(Plot& plot, const std::string& categoriesNoun);

/// Gives the Pareto front of a scatter plot, in order of x (axes.cpp).
[[nodiscard]] std::vector<PlotPoint> frontOf(const Panel& panel, Better x, Better y);

/// Rescales each axis to a readable unit, and gives panels that share a quantity the same span (axes.cpp).
void finishAxes(Plot& plot);

/// Whether numbers step by about a constant factor, and so belong on a logarithmic axis (axes.cpp).
[[nodiscard]] bool isGeometric(const std::vector<double>& rising);

} // namespace accelscope::plot
