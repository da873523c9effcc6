#include "simulators/shared/requests/request_parameters.h"

#include "core/model/parameter_builder.h"

#include <map>

namespace accelscope {

std::vector<Parameter> arrivalParameters(double defaultLoadRps)
{
    using namespace declare;
    const Condition isTrace{"arrivals", {"trace"}};
    return {
        choice("arrivals", "Arrivals", "When requests arrive.",
               {{"poisson", "Poisson", "Independently, at the given load.", {{"requests", 20'000}}},
                {"bursty", "Bursty", "At the given load, with gaps from a gamma distribution.", {{"requests", 20'000}}},
                {"saturated", "Saturated", "All wait at the start, which measures capacity.", {{"requests", 60'000}}},
                {"trace", "Trace", "The rows of the lengths file, at their own timestamps."}}),
        text("arrival_column", "Arrival column",
             "Dates, or numbers in the arrival unit. By default the one named timestamp, arrival or time.")
            .when(isTrace),
        choice("arrival_unit", "Arrival unit", "Of an arrival column that holds numbers.",
               {{"auto", "auto", "The unit that ends the column's name; or else a guess, with a warning."},
                {"s", "seconds"},
                {"ms", "milliseconds"},
                {"us", "microseconds"},
                {"ns", "nanoseconds"}})
            .when(isTrace),
        number("trace_speedup", "Trace speed-up", "Plays the trace this many times as fast.")
            .range(1e-6, 1e9)
            .byDefault(1.0)
            .when(isTrace),
        number("load_rps", "Load", "The mean rate of arrivals.")
            .unit("requests/s")
            .range(1e-3, 1e9)
            .byDefault(defaultLoadRps)
            .when({"arrivals", {"poisson", "bursty"}}),
        number("burstiness", "Burstiness",
               "The standard deviation of the gaps between arrivals over their mean. Poisson's is 1.")
            .range(0.01, 100)
            .byDefault(3.0)
            .when({"arrivals", {"bursty"}})};
}

std::vector<Parameter> sampleParameters()
{
    using declare::integer;
    return {
        integer("requests", "Requests", "How many are simulated. A trace is played whole unless this is given.")
            .range(1, maxRequests),
        integer("seed", "Seed", "Fixes the lengths and arrivals, for every policy. Several give confidence intervals.")
            .byDefault(1)
            .replicate()};
}

Arrivals arrivalsOf(const RunSpec& spec)
{
    using enum ArrivalProcess;
    static const std::map<std::string, ArrivalProcess> processes{
        {"poisson", Poisson}, {"bursty", Bursty}, {"saturated", Saturated}, {"trace", Trace}};
    const auto numberOrOne = [&spec](std::string_view name) { return spec.has(name) ? spec.number(name) : 1; };
    return {.process = processes.at(spec.text("arrivals")),
            .loadRps = numberOrOne("load_rps"),
            .burstiness = numberOrOne("burstiness"),
            .traceSpeedup = numberOrOne("trace_speedup"),
            .requests = spec.has("requests") ? std::optional(spec.integer("requests")) : std::nullopt,
            .seed = static_cast<std::uint64_t>(spec.integer("seed"))};
}

TraceColumn traceColumnOf(const RunSpec& spec, const std::string& parameter, std::vector<std::string> usualNames)
{
    return {parameter, spec.has(parameter) ? std::optional(spec.text(parameter)) : std::nullopt, std::move(usualNames)};
}

TraceFormat traceFormatOf(const RunSpec& spec)
{
    if (!spec.has("arrival_unit")) {
        return {};
    }
    std::vector<std::string> names;
    for (const char* unit : {"", "_s", "_ms", "_us", "_ns", " (s)", " (ms)", " (us)", " (ns)"}) {
        for (const std::string stem : {"timestamp", "arrival", "arrival_time", "arrived_at", "time"}) {
            names.push_back(stem + unit);
        }
    }
    return {.arrivals = traceColumnOf(spec, "arrival_column", names),
            .timeUnit = spec.is("arrival_unit", "auto") ? "" : spec.text("arrival_unit")};
}

} // namespace accelscope
