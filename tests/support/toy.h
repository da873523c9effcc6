#pragma once

#include "core/compare/answer/answer.h"
#include "core/compare/comparison.h"
#include "core/plot/plot_builder.h"

namespace accelscope::testing {

/// Holds one simulator, "toy", whose results can be worked out by hand:
///
///     speed = size x gain + seed - 1      gain is 1 for kind=plain and 2 for kind=fancy, unless it is given
///     cost  = size x size + boost         boost applies only to kind=fancy
///
/// Its table `parts` has the rows a and b, with 1 and 3 quarters of the cost. A size of 13 is infeasible and one of 666
/// is bad input. With `seconds` it spends a budget, and reports the steps as `steps`.
[[nodiscard]] const Catalog& toyCatalog();

/// The same under model version 2, whose speed is greater by 1.
[[nodiscard]] const Catalog& revisedToyCatalog();

/// Runs a study, given as YAML, without storing it.
[[nodiscard]] Comparison runInMemory(const std::string& yaml, const Catalog& catalog = toyCatalog());
[[nodiscard]] Comparison runInMemory(const Study& study, const Catalog& catalog);

/// Of runs that still hold their whole result.
[[nodiscard]] Answer answerTo(const Comparison& comparison);

/// For runs that still hold their whole result.
class WholeResults final : public ResultSource {
public:
    [[nodiscard]] std::shared_ptr<const Result> withTables(const Run& run) override { return run.whole; }
    [[nodiscard]] std::shared_ptr<const Details> details(const Run& run) override
    {
        return {run.whole, &run.whole->details};
    }
};

} // namespace accelscope::testing
