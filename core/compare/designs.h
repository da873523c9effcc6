#pragma once

#include "core/compare/comparison.h"
#include "core/study/goal.h"

namespace accelscope {

/// One point of a search's space, with its runs: one for each workload and seed that its objectives aggregate over.
struct Design {
    std::size_t firstRun = 0;
    std::size_t runCount = 0;
    std::size_t alternative = 0; ///< its case and its values of `for_each`, numbered as they first appear
    Assessment assessment;
    std::vector<Value> limited; ///< each limit's quantity, in the run that is worst for it
    /// It is within the limits, and no design of its alternative beats it. Of equals, only the one with the most room
    /// to its limits.
    bool isOnFront = false;
    /// Its alternative has no design within the limits, and it is among those that come nearest.
    bool isNearest = false;
    bool isChosen = false;
};

/// The runs of a search, gathered into designs and judged. A design's runs follow one another, and are stored together.
class Designs {
public:
    /// The comparison's study must have a search. Throws InputError if that names a field that does not exist.
    explicit Designs(const Comparison& comparison);

    [[nodiscard]] const Goal& goal() const { return m_goal; }
    [[nodiscard]] const std::vector<Design>& all() const { return m_designs; }
    /// The axes that tell alternatives apart, those that are searched, and those that are aggregated over.
    [[nodiscard]] const std::vector<std::string>& alternativeAxes() const { return m_alternativeAxes; }
    [[nodiscard]] const std::vector<std::string>& searchedAxes() const { return m_searchedAxes; }
    [[nodiscard]] const std::vector<std::string>& aggregatedAxes() const { return m_aggregatedAxes; }

    /// The designs that no other beats, of whatever alternative, in rising order of their first objective.
    [[nodiscard]] std::vector<const Design*> front() const;
    /// Every feasible design: those within the limits by their first objective, and then the others by their nearness.
    [[nodiscard]] std::vector<const Design*> ranked() const;
    /// The design to name: the best, or of a front the nearest to being best at everything, or else the nearest to the
    /// limits. Null if none is feasible.
    [[nodiscard]] const Design* chosen() const;

    /// The fields that a search gives to each of its runs, as docs/search.md lists them.
    [[nodiscard]] const std::vector<std::string>& fieldNames() const { return m_fieldNames; }
    [[nodiscard]] Value field(std::size_t run, const std::string& name) const;
    /// Null for any other field.
    [[nodiscard]] const FieldInfo* info(const std::string& name) const;
    [[nodiscard]] std::vector<std::string> objectiveFields() const;
    /// Those of the limits that bound a metric which is no objective.
    [[nodiscard]] const std::vector<std::string>& limitFields() const { return m_limitFields; }

private:
    struct Field {
        FieldInfo info;
        std::function<Value(const Design&, std::size_t number)> read;
    };

    void sortAxes(const Comparison& comparison);
    void gather(const Comparison& comparison);
    void judge(const Comparison& comparison, Design& design) const;
    void markBest(std::vector<Design*> designs);
    void choose();
    void declareFields(const Comparison& comparison);

    Goal m_goal;
    std::vector<std::string> m_alternativeAxes;
    std::vector<std::string> m_searchedAxes;
    std::vector<std::string> m_aggregatedAxes;
    std::vector<Design> m_designs;
    std::vector<std::size_t> m_ofRun; ///< it ends before the runs that were included from other experiments
    std::vector<std::string> m_fieldNames;
    std::vector<Field> m_fields;
    std::vector<std::string> m_limitFields;
};

/// How objectives are aggregated, in words: "geometric mean".
[[nodiscard]] std::string aggregateInWords(SearchAggregate aggregate);
/// A sentence on what a search's objectives are aggregated over; empty if they are not.
[[nodiscard]] std::string aggregationInWords(const Comparison& comparison);

/// The designs to show, by the names of their fields: the fronts; or for one objective, each alternative's best or else
/// the best few; or those nearest to the limits.
[[nodiscard]] Table bestDesignsTable(const Comparison& comparison);

} // namespace accelscope
