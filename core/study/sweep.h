#pragma once

#include "core/study/input_library.h"
#include "core/study/study.h"

#include <atomic>

namespace accelscope {

constexpr std::int64_t maxSweepPoints = 10'000'000;

/// What an experiment remembers of each case, to tell its runs apart.
struct CaseSummary {
    std::string name;
    std::string simulator;
    std::vector<std::string> axes;  ///< the parameters that were given several values, slowest first
    std::string origin;             ///< the digest of the experiment that it was included from; empty for its own
    std::vector<Parameter> members; ///< of families, as its files declared them
};

struct SweepPoint {
    std::size_t caseIndex = 0;
    const Simulator* simulator = nullptr;
    RunSpec spec;
    bool wantsDetails = false; ///< true in a small case
};

/// Expands a study into its points one at a time, so that memory does not grow with their number.
class Sweep {
public:
    /// Checks every value and reads every file, so that bad input is refused before anything runs.
    Sweep(const Study& study, const Catalog& catalog, InputLibrary& inputs);
    ~Sweep();

    /// Constraints may rule out millions of points in a row, so it throws Cancelled once `cancel` is set.
    [[nodiscard]] std::optional<SweepPoint> next(const std::atomic<bool>* cancel = nullptr);

    [[nodiscard]] std::vector<CaseSummary> cases() const;
    /// Never too low. It becomes exact as the sweep goes on.
    [[nodiscard]] std::int64_t expectedPoints() const;
    /// Once the sweep is over: parameters that had no effect, and cases that came out empty or short.
    [[nodiscard]] std::vector<std::string> warnings() const;

private:
    class CaseSweep;

    std::vector<std::unique_ptr<CaseSweep>> m_cases;
    std::size_t m_current = 0;
};

} // namespace accelscope
