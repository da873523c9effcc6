#pragma once

#include "core/plot/kind_traits.h"

// The steps from runs to plotted numbers, shared by the builders in this folder.
namespace accelscope::plot {

/// Ends the building of a plot that would have nothing to show. The message is for the user.
struct NothingToDraw : std::runtime_error {
    using std::runtime_error::runtime_error;
};

using Key = std::vector<Value>;
using Names = std::vector<std::string>;

/// Numbers keys in the order in which they first appear.
class KeyList {
public:
    std::size_t indexOf(const Key& key);
    [[nodiscard]] const Key& operator[](std::size_t index) const { return m_keys[index]; }
    [[nodiscard]] std::size_t size() const { return m_keys.size(); }
    [[nodiscard]] const std::vector<Key>& all() const { return m_keys; }

private:
    std::map<Key, std::size_t> m_indexes;
    std::vector<Key> m_keys;
};

/// Applies a figure's "old=new" rules to a label.
class Renamer {
public:
    explicit Renamer(const Figure& figure);
    void operator()(std::string& label) const;

private:
    std::map<std::string, std::string> m_names;
};

/// What each field of a figure is used for, with the defaults worked out.
struct Roles {
    Names x;      ///< several make a compound category
    Names values; ///< what is measured: y, or a heat map's z
    Names series; ///< a heat map's rows
    Names panels;
    Names replicates;
};

/// The runs of the figure's case that pass its filter, as far as that needs no table.
[[nodiscard]] std::vector<std::size_t> selectRuns(const Comparison& comparison, const Figure& figure);

/// The axes on which these runs differ.
[[nodiscard]] Names varyingAxes(const Comparison& comparison, const std::vector<std::size_t>& runs);

/// Lists the axes on which runs would be mixed if only the `used` fields placed them. Axes that the figure aggregates
/// over are not among them, and neither is one that a table's column of the same name hides.
[[nodiscard]] Names spareAxes(const Comparison& comparison, const Figure& figure, const std::vector<std::size_t>& runs,
                              Names used);

/// Keeps the runs that agree with one of the `shown` on those of the axes that it sweeps, seeds apart.
[[nodiscard]] std::vector<std::size_t> runsLike(const Comparison& comparison, std::vector<std::size_t> runs,
                                                const std::vector<std::size_t>& shown, Names axes);

[[nodiscard]] Roles assignRoles(const Comparison& comparison, const Figure& figure,
                                const std::vector<std::size_t>& runs);

constexpr std::size_t mostRunsShown = 6;

/// Picks a few runs that stand for a sweep: those that the user selected, or else a search's chosen one, or one for
/// each value of the leading axis. The plot gets a note if any are left out.
[[nodiscard]] std::vector<std::size_t> fewRuns(const PlotInput& input, Plot& plot);

[[nodiscard]] bool isTableColumn(const Comparison& comparison, const std::string& table, const std::string& name);

/// The values of a key in words. With `standalone`, a number is preceded by its field's label.
[[nodiscard]] std::string keyLabel(const Comparison& comparison, const std::string& table, const Names& fields,
                                   const Key& key, bool standalone);

} // namespace accelscope::plot
