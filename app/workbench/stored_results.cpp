#include "app/workbench/stored_results.h"

#include "core/base/error.h"
#include "core/run/shared_values.h"
#include "core/run/worker_pool.h"
#include "core/study/resolver.h"
#include "core/study/value_set.h"
#include "database/experiment_reader.h"
#include "database/experiment_writer.h"

namespace accelscope {

Comparison loadComparison(Database& database, const Catalog& catalog, std::int64_t experiment)
{
    return {std::make_shared<const Experiment>(ExperimentReader(database).load(experiment)), catalog};
}

Job jobToRepeat(const Run& run, const InputFiles& inputs, const Catalog& catalog, bool wantsDetails)
{
    Job job(run);
    job.simulator = &catalog.at(run.simulator);
    job.wantsDetails = wantsDetails;
    job.isTrial = run.status == Status::Infeasible;

    // Resolving again checks values that may come from a stranger, and fills in parameters that later releases added.
    const Descriptor& descriptor = job.simulator->descriptor();
    Record given;
    InputFiles files;
    for (std::size_t index = 0; index < run.parameters.size(); ++index) {
        const std::string& name = run.parameters.nameAt(index);
        const Parameter& parameter = declaredParameter(descriptor, name);
        const Value value = parseValue(parameter, name, run.parameters.valueAt(index).toString());
        if (parameter.isPath(value)) {
            files[value.text()] = run.input(inputs, name);
        }
        given.set(name, value);
    }
    InputLibrary library(std::move(files));
    job.spec = Resolver(descriptor, library).resolve(given);
    return job;
}

StoredResults::StoredResults(Database& database, const Catalog& catalog, std::int64_t experiment, Mode mode,
                             const std::atomic<bool>* cancel)
    : m_database(database), m_catalog(catalog), m_experiment(experiment), m_mode(mode), m_cancel(cancel),
      m_recent(std::make_shared<SharedValues>())
{
}

std::shared_ptr<const Result> StoredResults::withTables(const Run& run)
{
    if (run.whole) {
        return run.whole;
    }
    return std::static_pointer_cast<const Result>(m_recent->find(
        "tables of " + std::to_string(run.resultId), [&] { return ExperimentReader(m_database).withTables(run); }));
}

std::shared_ptr<const Details> StoredResults::details(const Run& run)
{
    if (run.whole && run.hasDetails) {
        return {run.whole, &run.whole->details};
    }
    const std::string key = "details of " + std::to_string(run.resultId) + " " + run.digest;
    return std::static_pointer_cast<const Details>(m_recent->find(key, [&] {
        std::optional<Details> found = run.resultId != 0 ? ExperimentReader(m_database).loadDetails(run) : std::nullopt;
        if (!found) {
            found = compute(run);
        }
        return found ? std::make_shared<const Details>(std::move(*found)) : nullptr;
    }));
}

std::shared_ptr<const Details> StoredResults::unabridged(const Run& run)
{
    const auto whole = m_recent->find("all details of " + std::to_string(run.resultId) + " " + run.digest, [&] {
        std::optional<Details> found = compute(run);
        return found ? std::make_shared<const Details>(std::move(*found)) : nullptr;
    });
    return whole ? std::static_pointer_cast<const Details>(whole) : details(run);
}

std::optional<Details> StoredResults::compute(const Run& run)
{
    if (run.status == Status::Partial || m_catalog.find(run.simulator) == nullptr) {
        return std::nullopt;
    }
    if (!m_inputs) {
        m_inputs = ExperimentReader(m_database).loadInputs(m_experiment);
    }
    WorkerPool pool(0);
    const Run again =
        runJob(jobToRepeat(run, *m_inputs, m_catalog, true), {.cancel = m_cancel, .pool = &pool, .shared = m_recent});
    if (again.digest != run.digest) {
        return std::nullopt; // they would not be the details of the stored numbers
    }
    if (m_mode == Mode::KeepDetails && run.resultId != 0) {
        ExperimentWriter(m_database).addDetails(run, again.whole->details);
    }
    return again.whole->details;
}

} // namespace accelscope
