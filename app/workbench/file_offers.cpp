#include "app/workbench/file_offers.h"

#include "core/base/collections.h"
#include "core/base/text.h"
#include "core/io/files.h"
#include "core/io/table_reader.h"
#include "core/run/runner.h"
#include "core/run/shared_values.h"
#include "core/study/resolver.h"
#include "core/study/value_set.h"
#include "core/workload/workload_report.h"

#include <fmt/core.h>

#include <filesystem>
#include <future>

namespace accelscope {
namespace {

class FileTrials {
public:
    FileTrials(std::string path, const std::atomic<bool>& cancel) : m_path(std::move(path)), m_cancel(cancel) {}

    std::optional<Run> network()
    {
        const std::unique_ptr<Simulator> report = makeWorkloadReport();
        try {
            if (takesFile(*report->descriptor().findParameter("workload"), m_path)) {
                return runJob(jobOf(*report, {{"workload", m_path}}), {.cancel = &m_cancel, .shared = m_shared});
            }
        } catch (const InputError&) {
            return std::nullopt; // each simulator that takes networks gives the reason
        }
        return std::nullopt;
    }

    /// A trace is played at its own timestamps if it has any, and a column that must be named is offered by its name.
    std::vector<FileOffer> offers(const Simulator& simulator, const Parameter& parameter)
    {
        const Parameter* arrivals = simulator.descriptor().findParameter("arrivals");
        const bool mayBePlayed =
            arrivals != nullptr && arrivals->findChoice("trace") != nullptr && parameter.name != "network";
        std::vector<Assignments> starts{{{parameter.name, m_path}}};
        for (const Condition& condition : parameter.appliesWhen) {
            if (condition.negated) {
                continue;
            }
            if (condition.values.front() == Condition::anyFile) {
                return {}; // it goes with another file
            }
            starts.front().push_back({condition.parameter, condition.values.front()});
        }
        if (mayBePlayed) {
            starts.push_back(starts.front());
            starts.front().push_back({"arrivals", "trace"});
        }
        std::string refusal;
        for (const Assignments& start : starts) {
            const std::optional<InputError> error = attempt(simulator, start);
            if (!error) {
                return {offerOf(simulator.descriptor(), start)};
            }
            if (std::vector<FileOffer> found = byColumn(simulator, start, error->parameter()); !found.empty()) {
                return found;
            }
            refusal = replacedAll(error->what(), m_path, inputName(m_path));
        }
        return {{.study = {.simulator = simulator.descriptor().id},
                 .title = simulator.descriptor().title,
                 .detail = "Not as its " + lowerCase(parameter.label) + ": " + refusal}};
    }

private:
    Job jobOf(const Simulator& simulator, const Assignments& assignments)
    {
        const Record given = parseValues(simulator.descriptor(), assignments);
        return {simulator, Resolver(simulator.descriptor(), m_inputs).resolve(given), false};
    }

    std::optional<InputError> attempt(const Simulator& simulator, const Assignments& assignments)
    {
        constexpr std::chrono::milliseconds moment(300);
        try {
            std::atomic<bool> stop = m_cancel.load();
            std::future<Run> trial = std::async(std::launch::async, runJob, jobOf(simulator, assignments),
                                                LocalContext::Options{.cancel = &stop, .shared = m_shared});
            trial.wait_for(moment);
            stop = true;
            static_cast<void>(trial.get()); // a design that is infeasible can still be changed
        } catch (const InputError& error) {
            return error;
        } catch (const Cancelled&) {
            return std::nullopt;
        }
        return std::nullopt;
    }

    std::vector<FileOffer> byColumn(const Simulator& simulator, const Assignments& start, const std::string& name)
    {
        constexpr std::size_t mostTried = 8;
        std::vector<FileOffer> found;
        if (name.ends_with("_column") && name != "arrival_column") {
            const TextTable table = readTable(m_path, readFile(m_path), {.headerIsOptional = true});
            for (std::size_t column = 0; column < std::min(table.columns().size(), mostTried); ++column) {
                Assignments named = start;
                named.push_back({name, table.columns()[column]});
                if (!attempt(simulator, named)) {
                    found.push_back(offerOf(simulator.descriptor(), named));
                }
            }
        }
        return found;
    }

    static FileOffer offerOf(const Descriptor& descriptor, const Assignments& assignments)
    {
        FileOffer offer{.study = {.simulator = descriptor.id}, .title = descriptor.title, .isPossible = true};
        for (const auto& [name, text] : assignments) {
            const std::string label = lowerCase(descriptor.findParameter(name)->label);
            if (offer.detail.empty()) {
                offer.detail = "Takes the file as its " + label;
            } else if (name == "arrivals") {
                offer.detail += ", and sends each request at its timestamp";
            } else if (name.ends_with("_column")) {
                offer.detail += fmt::format(", with {} as the {}", text, label);
            }
            offer.study.parameters.push_back({name, joinSet({text})});
        }
        offer.detail = (assignments.front().name == "workload" ? "" : offer.detail + ". ") + descriptor.question;
        return offer;
    }

    std::string m_path;
    const std::atomic<bool>& m_cancel;
    InputLibrary m_inputs;
    std::shared_ptr<SharedValues> m_shared = std::make_shared<SharedValues>();
};

/// A case for each simulator that takes the file as its workload and gives a latency.
void offerAllAtOnce(std::vector<FileOffer>& offers, const std::string& path, const Catalog& catalog)
{
    Study study{.title = inputName(path) + " on every machine", .parameters = {{"workload", joinSet({path})}}};
    for (const FileOffer& offer : offers) {
        if (offer.isPossible && offer.study.parameters == study.parameters &&
            catalog.at(offer.study.simulator).descriptor().findMetric("latency_ms") != nullptr) {
            study.cases.push_back({.name = offer.title, .simulator = offer.study.simulator});
        }
    }
    if (study.cases.size() > 1) {
        const std::string names = joined(mapped<std::string>(study.cases, &Case::name), ", ");
        offers.push_back({study, "Several, side by side", "Its latency on each of these: " + names + ".", true});
    }
}

} // namespace

bool takesFile(const Parameter& parameter, const std::string& path)
{
    std::error_code error;
    return std::filesystem::is_directory(path, error)
               ? parameter.allowsFolder
               : contains(parameter.extensions, lowerCase(std::filesystem::path(path).extension().string()));
}

FileOffers offersFor(const std::string& path, const Catalog& catalog, const std::atomic<bool>& cancel)
{
    FileTrials trials(path, cancel);
    FileOffers found{.network = trials.network()};
    for (const auto& simulator : catalog.simulators()) {
        for (const Parameter& parameter : simulator->descriptor().parameters) {
            const bool suits = !found.network || parameter.name == "workload" || parameter.name == "network";
            if (suits && takesFile(parameter, path)) {
                std::ranges::move(trials.offers(*simulator, parameter), std::back_inserter(found.offers));
            }
        }
    }
    offerAllAtOnce(found.offers, path, catalog);
    const auto refused = std::ranges::stable_partition(found.offers, &FileOffer::isPossible);
    if (!found.network && refused.begin() != found.offers.begin()) {
        found.offers.erase(refused.begin(), refused.end()); // that a trace is no topology needs no saying
    }
    return found;
}

} // namespace accelscope
