#pragma once

#include "core/model/input_file.h"
#include "core/model/value.h"

#include <functional>

namespace accelscope {

/// Where a constant comes from. The window shows it beside the value.
enum class Mark { None, Published, Fitted, Estimated };

struct Provenance {
    Mark mark = Mark::None;
    std::string source; ///< the publication; what it was fitted to, with its left-out error; or the reasoning
};

/// A value that a preset or a file gives to a parameter declared after its own. The user's value wins over it.
struct Setting {
    std::string parameter;
    Value value;
    Provenance provenance;
};

struct Choice {
    std::string name;  ///< as typed
    std::string label; ///< as shown in figures; the name if empty
    std::string help;
    std::vector<Setting> settings; ///< makes this choice a preset
};

/// Holds when a parameter declared earlier applies and has one of the values.
struct Condition {
    /// Among `values`, stands for any file that the user gives.
    static constexpr const char* anyFile = "<file>";

    std::string parameter;
    std::vector<std::string> values;
    bool negated = false; ///< then it holds exactly when it otherwise would not
};

enum class ParameterKind {
    Integer,
    Number,
    Boolean,
    Choice,
    Text,
    File, ///< a path, or one of the choices
    List, ///< of whole numbers
    Tree, ///< YAML text, which commas do not split
};

/// What a parameter describes. The form groups the few that are always in view by it.
enum class Topic { Method, Hardware, Workload };

/// Forms, help, validation, sweeps and the reference docs all come from this.
struct Parameter {
    std::string name; ///< ending in "." it declares a family: "bind." takes bind.batch, bind.height, ...
    std::string label;
    std::string help;
    ParameterKind kind = ParameterKind::Integer;
    Value fallback; ///< the default. If missing, the parameter is optional: see RunSpec::has
    double minimum = 0;
    double maximum = 1e18; ///< the limits are included, and bind numbers and a list's items
    std::string unit;
    std::vector<Choice> choices; ///< all values of a Choice; for other kinds, words allowed as well, such as "auto"
    std::vector<Condition> appliesWhen; ///< all must hold, or a run has no such parameter
    std::string group;                  ///< the form's folding section; empty for the few that are always in view
    Provenance provenance;              ///< of the default
    bool isReplicate = false;           ///< a seed: figures average over it, and give confidence intervals
    /// Names another number that the same presets set. If a run changes that one, a preset's value of this one is
    /// rescaled to keep their product, as bytes a cycle must be under another clock.
    std::string inverseOf;

    // For files only.
    std::vector<std::string> extensions; ///< such as ".csv", for file dialogs and to find a dropped file's parameter
    bool allowsFolder = false;
    /// What a file implies for later parameters, as a preset would. Called once a file.
    std::function<std::vector<Setting>(const InputFile&)> fileSettings;
    /// Cuts a file's content down to what results depend on, before it is hashed and stored. With it, a file may be
    /// as large as 2 GiB. Applying it twice must change nothing more.
    std::function<std::string(const InputFile&)> reduce;
    /// Lists the paths that a file includes, relative to its folder. Those files are read and stored with it.
    std::function<std::vector<std::string>(const InputFile&)> includedPaths;
    /// The parameters that a file brings to its runs. Each is a member of the family of this one's name and a dot,
    /// which is declared next and takes no others; or a later parameter, which then applies whatever its conditions
    /// say.
    std::function<std::vector<Parameter>(const InputFile&)> fileParameters;
    /// If set, the window edits these files, and offers a copy of `example` in these words, as "Write my own policy".
    std::string invitation;
    std::string example; ///< a resource, whose extension tells its language

    Topic topic = Topic::Method;
    /// For a file that describes a machine: what edits it on its picture. See designer.h; it may be null.
    std::shared_ptr<const class Designer> designer;

    [[nodiscard]] bool isFamily() const { return name.ends_with('.'); }
    /// As help and messages write it: a family is "bind.NAME".
    [[nodiscard]] std::string listedName() const { return isFamily() ? name + "NAME" : name; }
    /// Letter case is ignored.
    [[nodiscard]] const Choice* findChoice(std::string_view word) const;
    /// Whether one of its values names a file, and not one of the choices.
    [[nodiscard]] bool isPath(const Value& value) const;
};

enum class Better { Neither, Higher, Lower };

/// A metric, or a column of a table. Metrics of one name mean the same in every simulator.
struct Metric {
    std::string name;
    std::string label;
    std::string unit; ///< figures rescale "ns", "us", "ms", "s", "pJ", "mJ", "J" and "B"; "share" is a fraction of 1
    std::string help;
    Better better = Better::Neither;
    bool isHeadline = false; ///< shown in tables by default; about five to a simulator
};

struct TableDeclaration {
    std::string name;
    std::string label;
    std::string help;
    std::vector<Metric> columns;
    std::size_t keyColumns = 1; ///< how many leading columns identify a row, to line rows up across runs
};

/// What a run takes.
enum class CostKind { Time, Energy, Area };

/// A metric that is in proportion to all of a run's time, energy or area, or a rate that is in inverse proportion. A
/// difference in it can be split into parts. `latency_ms`, `energy_pj` and `area_mm2` need no declaring,
/// but `latency_ms` must be listed if another time is.
struct AdditiveMetric {
    std::string metric;
    CostKind kind = CostKind::Time;
};

/// All that the rest of the program knows of a simulator.
struct Descriptor {
    std::string id;
    std::string title;
    std::string question; ///< what it answers
    int modelVersion = 1;
    std::vector<Parameter> parameters; ///< presets and conditions look only backwards in this order
    std::vector<Metric> metrics;
    std::vector<TableDeclaration> tables;
    /// The default figures, as a YAML list in the form of a study's `figures`. Those without data are not offered.
    std::string figures;
    std::vector<AdditiveMetric> additive;
    /// Answers the question from one run, where a list of the headline metrics would not. It is as a study's `says`,
    /// and follows the first headline's name and "is".
    std::string answerOfOneRun;

    /// Finds a family's members too.
    [[nodiscard]] const Parameter* findParameter(std::string_view name) const;
    [[nodiscard]] const Metric* findMetric(std::string_view name) const;
    [[nodiscard]] const TableDeclaration* findTable(std::string_view name) const;
};

[[nodiscard]] std::string_view markName(Mark mark);

/// Choices from a resource such as "presets/batching/accelerators.yaml", in which every constant has its mark:
///
///     tpu-v1:
///       label: TPU v1
///       help: ...
///       values:
///         clock_mhz: {value: 700, published: "Jouppi et al., ISCA 2017, table 2"}   # or fitted:, or estimated:
///         dataflow: ws                                                              # words need no mark
[[nodiscard]] std::vector<Choice> loadPresets(std::string_view resourcePath);

} // namespace accelscope
