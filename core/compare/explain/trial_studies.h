#pragma once

#include "core/compare/explain/run_pair.h"

// Studies that the program makes from an experiment's runs, to explain them. Each trial is a case, so they are stored,
// reused, replayed and exported as any others are. trials.h reads their results.
namespace accelscope::explaining {

struct TrialStudy {
    Study study;
    InputFiles inputs; ///< the runs' files, by path, as they were then
};

struct TrialOptions {
    std::string metric; ///< empty for the answer's
    double factor = 2;  ///< each number is divided and multiplied by it
};

/// Its functions throw InputError, with the reason, if the runs allow no such study.
class TrialMaker {
public:
    /// `inputs` are the experiment's stored files. The first three arguments must outlive it.
    TrialMaker(const Comparison& comparison, const Answer& answer, const Catalog& catalog, InputFiles inputs,
               TrialOptions options = {});

    /// Goes from one run to the other a parameter at a time, in the order of their declaration.
    [[nodiscard]] TrialStudy steps(RunPair pair) const;
    /// Varies each numeric setting of the run down and up.
    [[nodiscard]] TrialStudy effects(std::size_t run) const;
    /// Varies each estimated constant down and up, for the answer's winner and its nearest rivals.
    [[nodiscard]] TrialStudy survival() const;
    /// Sets the run beside the design that its study was edited from, and gives both the run's work to do.
    [[nodiscard]] TrialStudy againstOriginal(std::size_t run, const Study& original) const;

private:
    class Point;

    /// The study without its runs and figures. Its answer has that form, and a metric that the run has.
    [[nodiscard]] Study emptyStudy(const std::string& form, std::size_t run) const;

    const Comparison& m_comparison;
    const Answer& m_answer;
    const Catalog& m_catalog;
    InputFiles m_inputs;
    TrialOptions m_options;
};

} // namespace accelscope::explaining
