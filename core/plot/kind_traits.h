#pragma once

#include "core/plot/plot_builder.h"

#include <nlohmann/json_fwd.hpp>

namespace accelscope {

struct PlotInput {
    const Comparison& comparison;
    std::vector<std::size_t> runs; ///< those of the figure's case that pass its filter
    ResultSource& source;
    const PlotFocus& focus;
};

/// This is all that the program knows of a kind of figure, apart from how views paint it. The references must be given.
struct KindTraits {
    /// Fills in the panels and the legend of a plot that has its figure. It may throw plot::NothingToDraw.
    void (&build)(const PlotInput&, Plot&);
    /// Gives the plotted numbers for CSV.
    Table (&rows)(const Plot&);

    /// Gives the numbers for LaTeX, if a paper wants them laid out otherwise.
    Table (*paperRows)(const Plot&) = nullptr;
    /// Names the quantity and the unit of those numbers, if their columns do not.
    std::string (*paperHeading)(const Plot&) = nullptr;
    /// Adds the panels' content to the document that resources/export/plot.py draws. Without it there is no script.
    void (*addToScript)(const Plot&, nlohmann::ordered_json&) = nullptr;
    /// Gives the plot as a Chrome trace.
    std::string (*trace)(const Plot&) = nullptr;

    std::string requiredKeys;  ///< the keys that a figure must set, between spaces
    std::string optionalKeys;  ///< the others that affect it, beyond those that affect every kind
    bool needsDetails = false; ///< `table` names one of a run's details, which may have to be computed first
    bool offersEdits = false;  ///< the user can change the study by clicking on it

    [[nodiscard]] bool takes(std::string_view key) const;
};

[[nodiscard]] const KindTraits& traitsOf(FigureKind kind);

namespace plot {
#define ACCELSCOPE_DECLARE(enumerator, word) extern const KindTraits word##Traits;
ACCELSCOPE_FIGURE_KINDS(ACCELSCOPE_DECLARE)
#undef ACCELSCOPE_DECLARE
} // namespace plot

} // namespace accelscope
