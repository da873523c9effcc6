#pragma once

#include "core/run/experiment.h"
#include "core/study/expression.h"

namespace accelscope {

class Designs;

/// How to show a field: a parameter, a metric, a table's column or an expression.
struct FieldInfo {
    std::string label;
    std::string unit;
    std::string help;
    Better better = Better::Neither;
};

/// An experiment as its tables and figures see it: runs with named fields, the axes that tell them apart, and each
/// one's baseline. It never changes, so threads may share it.
class Comparison {
public:
    /// Throws InputError if the study's baseline or derived metrics name a field that does not exist.
    Comparison(std::shared_ptr<const Experiment> experiment, const Catalog& catalog);

    [[nodiscard]] const Experiment& experiment() const { return *m_experiment; }
    [[nodiscard]] const std::vector<Run>& runs() const { return m_experiment->runs; }
    /// These are the study's figures, or else the default ones. Some may have no data.
    [[nodiscard]] const std::vector<Figure>& figures() const;
    [[nodiscard]] const std::vector<const Descriptor*>& descriptors() const { return m_descriptors; }
    /// Null unless the study has a search.
    [[nodiscard]] const Designs* designs() const { return m_designs.get(); }

    /// A field is a metric, a parameter, "case", "simulator", "status", "run" (its number) or "model_version", or
    /// one that a search gives. The value is missing if the run has no such field.
    [[nodiscard]] Value field(std::size_t run, const std::string& name) const;
    [[nodiscard]] std::vector<Value> fields(std::size_t run, const std::vector<std::string>& names) const;
    [[nodiscard]] const std::vector<std::string>& fieldNames() const { return m_fieldNames; }
    [[nodiscard]] const std::vector<std::string>& parameterNames() const { return m_parameterNames; }
    /// The list holds declared, imported and derived metrics.
    [[nodiscard]] const std::vector<std::string>& metricNames() const { return m_metricNames; }
    /// A table shows these metrics by default.
    [[nodiscard]] std::vector<std::string> headlineMetrics() const;

    [[nodiscard]] FieldInfo info(const std::string& name, const std::string& table = {}) const;
    [[nodiscard]] const Parameter* findParameter(const std::string& name) const;
    [[nodiscard]] const TableDeclaration* findTable(const std::string& name) const;
    [[nodiscard]] std::vector<std::string> tableNames() const;
    /// A choice's label, a file's name, or the value as people read it.
    [[nodiscard]] std::string valueLabel(const std::string& field, const Value& value) const;
    /// The same, with what is needed to stand alone in a legend, as in "Lanes 64".
    [[nodiscard]] std::string standaloneLabel(const std::string& field, const Value& value) const;

    /// The axes are "case", if there are several cases, and then every swept parameter.
    [[nodiscard]] const std::vector<std::string>& axes() const { return m_axes; }
    [[nodiscard]] bool isReplicate(const std::string& axis) const;
    [[nodiscard]] bool isAxisOf(std::size_t run, const std::string& name) const;
    /// Gives the run's values on the axes, as in "E-BATCH, Lanes 64".
    [[nodiscard]] std::string runLabel(std::size_t run) const;
    /// The selector that picks this run alone.
    [[nodiscard]] std::string selectorOf(std::size_t run) const;

    /// The study's selector, or else the default one. May be empty.
    [[nodiscard]] const std::string& baselineSelector() const { return m_baselineSelector; }
    /// The selector in words; empty if no run is a baseline.
    [[nodiscard]] const std::string& baselineLabel() const { return m_baselineLabel; }
    [[nodiscard]] std::optional<std::size_t> baselineOf(std::size_t run) const;
    /// The ratio is missing without a baseline, or if either value is missing or the baseline's is 0.
    [[nodiscard]] Value ratio(std::size_t run, const std::string& metric) const;

private:
    using Derived = std::pair<std::string, Expression>;

    void gatherNames();
    void chooseBaseline();

    std::shared_ptr<const Experiment> m_experiment;
    std::vector<const Descriptor*> m_descriptors;
    std::vector<const Descriptor*> m_vocabulary; ///< where labels come from: those, or all if every run is imported
    std::vector<std::string> m_parameterNames;
    std::vector<std::string> m_metricNames;
    std::vector<std::string> m_fieldNames;
    std::vector<Derived> m_derived;
    std::vector<std::string> m_axes;
    std::string m_baselineSelector;
    std::string m_baselineLabel;
    std::vector<std::optional<std::size_t>> m_baselines;
    std::shared_ptr<const Designs> m_designs;
};

/// The default figures of an experiment with these cases. With several simulators, those are bars of the headline
/// metrics that they share.
[[nodiscard]] std::vector<Figure> defaultFiguresFor(const Experiment& experiment, const Catalog& catalog);

} // namespace accelscope
