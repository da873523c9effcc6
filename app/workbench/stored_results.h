#pragma once

#include "core/plot/plot_builder.h"
#include "core/run/runner.h"
#include "database/database.h"

namespace accelscope {

/// Its runs come without their tables, which StoredResults gives.
[[nodiscard]] Comparison loadComparison(Database& database, const Catalog& catalog, std::int64_t experiment);

/// The job that computes a stored run again. It keeps the run's identity, so an unchanged result has the same digest.
/// Throws InputError if this build no longer has the simulator, or no longer takes one of the values.
[[nodiscard]] Job jobToRepeat(const Run& run, const InputFiles& inputs, const Catalog& catalog, bool wantsDetails);

/// The tables and details of one experiment's runs. Details that a sweep left out are computed when they are asked
/// for, and kept if the result comes out as it was stored.
class StoredResults final : public ResultSource {
public:
    enum class Mode { KeepDetails, ReadOnly };

    StoredResults(Database& database, const Catalog& catalog, std::int64_t experiment, Mode mode = Mode::KeepDetails,
                  const std::atomic<bool>* cancel = nullptr);

    [[nodiscard]] std::shared_ptr<const Result> withTables(const Run& run) override;
    [[nodiscard]] std::shared_ptr<const Details> details(const Run& run) override;
    [[nodiscard]] std::shared_ptr<const Details> unabridged(const Run& run) override;

private:
    [[nodiscard]] std::optional<Details> compute(const Run& run);

    Database& m_database;
    const Catalog& m_catalog;
    std::int64_t m_experiment;
    Mode m_mode;
    const std::atomic<bool>* m_cancel;
    std::optional<InputFiles> m_inputs;
    std::shared_ptr<SharedValues> m_recent;
};

} // namespace accelscope
