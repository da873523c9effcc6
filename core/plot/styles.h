#pragma once

#include "core/compare/comparison.h"
#include "core/plot/plot.h"

namespace accelscope {

/// The colour is 0xRRGGBB, for a white page. The hues are those of Okabe and Ito's and Paul Tol's palettes for
/// colour-blind readers, ordered so that neighbours differ in lightness too.
[[nodiscard]] std::uint32_t colourOf(Style style);

/// A timeline's spans are too small for hatches, so this gives each of its categories a grey level of its own: dark
/// ones for work, and pale ones for waste. Of each sort, the two that take the most time, by their labels in
/// `times`, lie furthest apart.
void spreadGreys(std::vector<LegendEntry>& categories, const std::map<std::string, double>& times = {});

/// These count from 0; each painter has its own list of markers, dashes and hatches.
[[nodiscard]] int patternOf(Style style);
[[nodiscard]] int dashOf(Style style);

/// Gives a value of a swept parameter one hue in every figure and table of an experiment.
class StyleBook {
public:
    explicit StyleBook(const Comparison& comparison);

    /// The axis that colours a run: the first that holds words, else the case, else the first. May be empty.
    [[nodiscard]] std::string leadingAxis() const { return m_ranked.empty() ? "" : m_ranked.front().first; }
    [[nodiscard]] Style ofRun(std::size_t run) const;

    /// A style for each key, which holds a value for each of the fields. No two keys get the same. If no field is
    /// swept, the keys are parts of a run.
    [[nodiscard]] std::vector<Style> ofKeys(const std::vector<std::string>& fields,
                                            const std::vector<std::vector<Value>>& keys) const;

private:
    void findVariations();

    const Comparison& m_comparison;
    std::vector<std::pair<std::string, std::map<Value, int>>> m_ranked; ///< axes, with the hue of each value
    /// Cases of one run, such as an edited schedule, that would have the hue of an earlier run, with hues of their own.
    std::map<Value, int> m_variations;
};

} // namespace accelscope
