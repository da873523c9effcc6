#include "simulators/serving/load/load.h"

#include "core/base/collections.h"
#include "core/base/error.h"
#include "core/base/random.h"
#include "core/base/resources.h"
#include "core/io/table_reader.h"
#include "core/model/declarations.h"
#include "core/model/parameter_builder.h"
#include "simulators/shared/requests/nanoseconds.h"
#include "simulators/shared/requests/request_parameters.h"

#include <cmath>

namespace accelscope::serving {
namespace {

constexpr std::int64_t usualRequests = 1000;
constexpr std::int64_t requestsForEachClient = 10;

/// Evenly spaced quantiles of the prompts, paired at random with those of the outputs.
TokenTrace azureLengths()
{
    constexpr std::size_t rows = 4096;
    const TextTable table = readTable("azure_chat.csv", resource("presets/serving/azure_chat.csv"));
    TokenTrace trace;
    trace.lengths.resize(2);
    std::size_t above = 1;
    for (std::size_t row = 0; row < rows; ++row) {
        const double share = (static_cast<double>(row) + 0.5) / rows;
        while (table.number(above, 0) < share) {
            ++above;
        }
        const auto at = [&](std::size_t column) { return table.number(above - 1, column); };
        const auto rise = [&](std::size_t column) { return table.number(above, column) - at(column); };
        for (const std::size_t column : {1U, 2U}) {
            trace.lengths[column - 1].push_back(
                static_cast<std::int32_t>(std::lround(at(column) + rise(column) * (share - at(0)) / rise(0))));
        }
    }
    Random(0).shuffle(trace.lengths.back());
    return trace;
}

std::vector<Parameter> arrivalsWithClosedLoop()
{
    std::vector<Parameter> parameters = arrivalParameters(5);
    std::vector<Choice>& processes = parameters.front().choices;
    for (Choice& process : processes) {
        process.settings.clear();
        if (process.name == "trace") {
            process.help = "The rows of the trace, at their own timestamps.";
        } else {
            process.settings.push_back({"requests", usualRequests});
        }
    }
    processes.push_back({"closed", "Closed loop", "Each client sends its next request when its last one ends."});
    parameters.push_back(
        declare::integer("clients", "Clients", "Each sends ten requests, unless their number is given.")
            .range(1, 1e6)
            .byDefault(32)
            .when({"arrivals", {"closed"}}));
    return parameters;
}

} // namespace

std::vector<Parameter> loadParameters()
{
    using namespace declare;
    const auto tokens = [](const char* name, const char* label, const char* help, int usual) {
        return integer(name, label, help).unit("tokens").range(1, maxLength).byDefault(usual);
    };
    const std::vector<Parameter> lengths = concatenated<Parameter>(
        {{file("trace", "Lengths",
               "Of prompts and outputs: a built-in set, or a trace of ours, Azure's, Mooncake's or BurstGPT's.",
               {".csv", ".tsv", ".jsonl", ".json"})
              .orWords({{"uniform", "Given lengths", "Those below."},
                        {"azure-chat", "Azure's chat", "As in the conversation trace of 2023, without its times."}})
              .byDefault("uniform")},
         when({"trace", {"uniform"}},
              {tokens("input_tokens", "Prompt", "The longest.", 1024),
               tokens("output_tokens", "Output", "The longest.", 256),
               number("shortest_share", "Shortest share", "Each length is uniform from this share of the longest.")
                   .range(0, 1)
                   .byDefault(1.0)
                   .group("Load")}),
         when({"trace", {Condition::anyFile}},
              group("Load", {text("prompt_column", "Prompt column", "By default the one with a usual name."),
                             text("output_column", "Output column", "By default the one with a usual name."),
                             flag("skip_bad_rows", "Skip bad rows",
                                  "Leave out rows without usable lengths with a warning, rather than stop.")}))});
    return about(Topic::Workload, concatenated({lengths, arrivalsWithClosedLoop(), group("Load", sampleParameters())}));
}

Load loadOf(const RunSpec& spec, RunContext& context)
{
    Load load;
    if (spec.is("arrivals", "closed")) {
        load.clients = spec.integer("clients");
        load.arrivals = {.process = ArrivalProcess::Saturated,
                         .requests =
                             spec.has("requests") ? spec.integer("requests") : requestsForEachClient * load.clients,
                         .seed = static_cast<std::uint64_t>(spec.integer("seed"))};
    } else {
        load.arrivals = arrivalsOf(spec);
    }
    if (spec.file("trace") != nullptr) {
        load.trace = context.shared<TokenTrace>(
            spec, {"trace", "prompt_column", "output_column", "skip_bad_rows", "arrival_column", "arrival_unit"},
            [](const RunSpec& named, RunContext&) { return readTokenTrace(named); });
    } else if (load.arrivals.process == ArrivalProcess::Trace) {
        throw InputError::inParameter("trace", "arrivals=trace needs a file with the columns arrival_ms, prompt and "
                                               "output, or one of Azure's, Mooncake's or BurstGPT's");
    } else if (spec.is("trace", "azure-chat")) {
        load.trace = context.shared<TokenTrace>("azure-chat", azureLengths);
    } else {
        load.inputTokens = spec.integer("input_tokens");
        load.outputTokens = spec.integer("output_tokens");
        load.shortestShare = spec.number("shortest_share");
    }
    return load;
}

Requests requestsOf(const Load& load, const RunContext& context)
{
    static const RequestTrace oneRow{.lengths = {{1}}};
    RequestStream stream = makeStream(load.arrivals, load.trace ? *load.trace : oneRow, context);
    Requests requests{
        .arrivalNs = std::move(stream.arrivalNs), .rows = std::move(stream.rows), .clients = load.clients};
    if (!load.trace) {
        Random random(load.arrivals.seed, 2);
        const auto draw = [&](std::int64_t longest) {
            const auto shortest = static_cast<std::int64_t>(load.shortestShare * static_cast<double>(longest));
            return static_cast<std::int32_t>(random.between(std::max<std::int64_t>(shortest, 1), longest));
        };
        for (std::size_t request = 0; request < requests.rows.size(); ++request) {
            requests.prompts.push_back(draw(load.inputTokens));
            requests.outputs.push_back(draw(load.outputTokens));
        }
        return requests;
    }
    const TokenTrace& trace = *load.trace;
    requests.prompts = mapped<std::int32_t>(requests.rows, [&](std::int32_t row) { return trace.lengths[0][row]; });
    requests.outputs = mapped<std::int32_t>(requests.rows, [&](std::int32_t row) { return trace.lengths[1][row]; });
    requests.prefixes = trace.prefixes;
    const std::int64_t firstNs = roundedNs(static_cast<double>(trace.firstArrivalNs) / load.arrivals.traceSpeedup);
    for (std::int64_t& ns : requests.arrivalNs) {
        ns += firstNs;
    }
    return requests;
}

} // namespace accelscope::serving
