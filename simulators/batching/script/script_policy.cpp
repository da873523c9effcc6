#include "simulators/batching/script/script_policy.h"

#include "core/base/resources.h"
#include "simulators/batching/script/advice.h"
#include "simulators/batching/script/sandbox.h"
#include "simulators/batching/script/script_parameters.h"
#include "simulators/shared/requests/nanoseconds.h"

#include <queue>

#include <fmt/core.h>

namespace accelscope::batching {
namespace {

/// A script counts requests and lanes from 1, as Lua does. It checks the engine's contract itself, so that a breach
/// names the rule and the script's line.
class ScriptPolicy final : public Policy {
public:
    /// Without a setup it only runs the top level, which sees no machine either way.
    ScriptPolicy(const InputFile& script, const PolicySetup* setup, const Sandbox::Options& options)
        : m_sandbox(script, options), m_parameters(setup != nullptr ? &setup->spec : nullptr)
    {
        m_sandbox.define("parameter", [this](const LuaArguments& arguments) {
            if (m_book != nullptr) {
                throw InputError("parameter must be called at the top of the file, outside the functions");
            }
            return m_parameters.declare(arguments);
        });
        defineRequests();
        defineQueue();
        defineBatch();
        definePassTimes();
        for (const char* table : {"machine", "requests"}) {
            m_sandbox.refuseOtherFields(table, "is not known at the top of the file. Read it in function init()");
        }
        m_sandbox.runTopLevel();
        m_form = m_sandbox.find("form");
        if (!m_form) {
            throw m_sandbox.errorAt(0, "a policy needs a global 'function form(now_ns)', which fills the next batch");
        }
        m_enqueue = m_sandbox.find("enqueue");
        m_requeue = m_sandbox.find("requeue");
        m_requeue = m_requeue ? m_requeue : m_enqueue;
        m_start = m_sandbox.find("start");
        m_refill = m_sandbox.find("refill");
        m_observe = m_sandbox.find("observe");
        const std::optional<Sandbox::Callback> init = m_sandbox.find("init");
        if (setup != nullptr) {
            describe(*setup);
        }
        if (setup != nullptr && init) {
            m_sandbox.call(*init, {});
        }
    }

    [[nodiscard]] const std::vector<Parameter>& parameters() const { return m_parameters.declared(); }

    void enqueue(RequestId request) override
    {
        m_isQueued.resize(std::max<std::size_t>(m_isQueued.size(), request + 1));
        m_sandbox.grantInstructions();
        m_sandbox.grantMemory();
        hand(request, m_enqueue);
    }

    void requeue(std::span<const RequestId> requests) override
    {
        for (const RequestId request : requests) {
            m_sandbox.grantInstructions();
            hand(request, m_requeue);
        }
    }

    [[nodiscard]] std::int64_t startNs(std::int64_t nowNs) const override
    {
        constexpr std::int64_t endOfTime = 4'000'000'000'000'000'000; // later than any arrival
        const Value wanted = m_start ? m_sandbox.call(*m_start, {nowNs}) : Value();
        if (wanted.isMissing()) {
            return nowNs;
        }
        if (!wanted.isNumber()) {
            throw m_sandbox.errorAt(m_start->line, "start must return a time in ns, not " + inLuaWords(wanted));
        }
        if (nowNs >= endOfTime) {
            throw m_sandbox.errorAt(m_start->line, "start must not wait for ever: requests are waiting, and no more "
                                                   "will arrive. Give the wait a limit");
        }
        if (wanted.number() >= static_cast<double>(endOfTime)) {
            return endOfTime;
        }
        return wanted.isInteger() ? wanted.integer() : roundedNs(std::max(wanted.number(), 0.0));
    }

    void form(Batch& batch, std::int64_t nowNs) override
    {
        m_batch = &batch;
        m_sandbox.call(*m_form, {nowNs});
        m_batch = nullptr;
        if (batch.segments().empty()) {
            throw m_sandbox.errorAt(m_form->line,
                                    fmt::format("form must add at least one request to the batch, and added none of "
                                                "the {} waiting. A request that it takes must be added or put back",
                                                m_book->waitingCount()));
        }
    }

    std::optional<RequestId> refillWithin(std::int64_t room) override
    {
        const Value chosen = m_refill ? m_sandbox.call(*m_refill, {room}) : pop();
        if (chosen.isMissing() || chosen == Value(false)) {
            return std::nullopt;
        }
        try {
            return waitingRequest(chosen, "refill");
        } catch (const InputError& error) {
            throw m_sandbox.errorAt(m_refill.value_or(*m_form).line, error.what());
        }
    }

    void observe(RequestId request, std::int64_t latencyNs) override
    {
        m_sandbox.grantInstructions();
        if (m_observe) {
            m_sandbox.call(*m_observe, {request + 1, latencyNs});
        }
    }

private:
    static constexpr std::int64_t mostSteps = std::int64_t{1} << 40;

    /// `body` takes the arguments, and the function's name for its messages.
    template <typename Body>
    void define(const char* name, Body body)
    {
        m_sandbox.define(name, [this, name, body](const LuaArguments& arguments) -> Value {
            if (m_book == nullptr) {
                throw InputError(fmt::format("{} cannot be called at the top of the file. Use function init()", name));
            }
            return body(arguments.withoutSelf(), name);
        });
    }

    void defineRequests()
    {
        define("requests.arrival_ns", [this](const LuaArguments& given, const char* name) {
            return m_book->arrivalNs(request(given[0], name));
        });
        define("requests.length",
               [this](const LuaArguments& given, const char* name) { return m_book->length(request(given[0], name)); });
        define("requests.remaining", [this](const LuaArguments& given, const char* name) {
            return m_book->remaining(request(given[0], name));
        });
        define("requests.is_waiting", [this](const LuaArguments& given, const char* name) {
            return m_book->isWaiting(request(given[0], name));
        });
        define("requests.waiting", [this](const LuaArguments&, const char*) { return m_book->waitingCount(); });
    }

    void defineQueue()
    {
        define("queue.push", [this](const LuaArguments& given, const char* name) {
            const RequestId pushed = waitingRequest(given[0], name);
            const Value rank = given.size() > 1 ? given[1] : Value(0);
            if (!rank.isNumber()) {
                throw InputError("queue.push: the rank must be a number, not " + inLuaWords(rank));
            }
            if (m_isQueued[pushed]) {
                throw InputError(fmt::format("queue.push: request {} is in the queue already", pushed + 1));
            }
            push(pushed, rank.number());
            return Value();
        });
        define("queue.pop", [this](const LuaArguments&, const char*) { return pop(); });
        define("queue.first", [this](const LuaArguments&, const char*) { return first(); });
        define("queue.size", [this](const LuaArguments&, const char*) { return m_queue.size(); });
        m_sandbox.refuseOtherFields("queue");
    }

    void defineBatch()
    {
        define("batch.add", [this](const LuaArguments& given, const char* name) {
            const std::int32_t chosen = lane(given[0], name);
            const RequestId added = waitingRequest(given[1], name);
            const std::int32_t remaining = m_book->remaining(added);
            const std::optional<std::int64_t> steps = given.size() > 2 ? wholeNumberIn(given[2]) : remaining;
            if (!steps || *steps < 1 || *steps > remaining) {
                throw InputError(fmt::format("batch.add: the steps must be a whole number from 1 to the {} that "
                                             "request {} has left, not {}",
                                             remaining, added + 1, inLuaWords(given[2])));
            }
            batch(name).add(chosen, added, static_cast<std::int32_t>(*steps));
            return Value();
        });
        define("batch.pad", [this](const LuaArguments&, const char* name) {
            batch(name).pad();
            return Value();
        });
        define("batch.allow_refills", [this](const LuaArguments& given, const char* name) {
            batch(name).allowRefills(within(given[0], 0, mostSteps, name, "the limit"));
            return Value();
        });
        define("batch.shortest_lane",
               [this](const LuaArguments&, const char* name) { return batch(name).shortestLane() + 1; });
        define("batch.lane_steps", [this](const LuaArguments& given, const char* name) {
            return batch(name).laneSteps(lane(given[0], name));
        });
        define("batch.steps", [this](const LuaArguments&, const char* name) { return batch(name).steps(); });
        m_sandbox.refuseOtherFields("batch");
    }

    void definePassTimes()
    {
        const auto definePart = [this](const char* function, auto part) {
            define(function, [this, part](const LuaArguments& given, const char* name) {
                const auto count = [&](int index, const char* what) {
                    return index > 0 && index >= given.size() ? 0 : within(given[index], 0, mostSteps, name, what);
                };
                const std::int64_t steps = count(0, "the steps");
                const std::int64_t moves = count(1, "the moves");
                return Value(std::invoke(part, m_costs->passPhases(steps, moves, count(2, "the lanes' steps"))));
            });
        };
        definePart("machine.pass_ns", &LayerPhases::totalNs);
        definePart("machine.compute_ns", &LayerPhases::computeNs);
        definePart("machine.stall_ns", &LayerPhases::stallNs);
        definePart("machine.state_ns", &LayerPhases::stateNs);
    }

    void describe(const PolicySetup& setup)
    {
        m_book = &setup.requests;
        m_costs = &setup.costs;
        m_sandbox.set("requests.can_split", m_book->canSplit());
        m_sandbox.set("requests.knows_lengths", m_book->knowsLengths());
        m_sandbox.set("requests.mean_length", setup.meanLength);
        m_sandbox.set("machine.lanes", m_costs->lanes);
        m_sandbox.set("machine.loads_weights", m_costs->loadsWeights);
        m_sandbox.set("machine.lead_ns", m_costs->leadNs());
        for (std::size_t index = 0; index < m_costs->layers.size(); ++index) {
            const LayerTiming& layer = m_costs->layers[index];
            const std::string prefix = fmt::format("machine.layers.{}.", index + 1);
            m_sandbox.set(prefix + "count", layer.count);
            m_sandbox.set(prefix + "load_ns", layer.loadNs);
            m_sandbox.set(prefix + "step_ns", layer.stepNs());
            m_sandbox.set(prefix + "state_ns", layer.stateNs);
        }
        using enum Component;
        for (const auto& [name, part] : {std::pair("static", Static),
                                         {"compute", Compute},
                                         {"operands", Operands},
                                         {"held_weights", HeldWeights},
                                         {"streamed_weights", StreamedWeights},
                                         {"activations", Activations},
                                         {"loads", Loads},
                                         {"state", State}}) {
            m_sandbox.set(std::string("machine.pj.") + name, m_costs->pjPerEvent[part]);
        }
        for (const char* table : {"machine", "machine.pj", "requests"}) {
            m_sandbox.refuseOtherFields(table);
        }
    }

    static std::int64_t within(const Value& value, std::int64_t low, std::int64_t high, const char* function,
                               const char* what)
    {
        const std::optional<std::int64_t> number = wholeNumberIn(value);
        if (!number || *number < low || *number > high) {
            throw InputError(fmt::format("{}: {} must be a whole number from {} to {}, not {}", function, what, low,
                                         high == mostSteps ? "2^40" : std::to_string(high), inLuaWords(value)));
        }
        return *number;
    }

    [[nodiscard]] std::int32_t lane(const Value& value, const char* function) const
    {
        return static_cast<std::int32_t>(within(value, 1, m_costs->lanes, function, "the lane") - 1);
    }

    /// The book holds the future too, so this is what keeps a script causal.
    [[nodiscard]] RequestId request(const Value& value, const char* function) const
    {
        const std::optional<std::int64_t> number = wholeNumberIn(value);
        if (!number || *number < 1 || *number > std::ssize(m_isQueued)) {
            throw InputError(fmt::format("{} needs a request that has arrived, not {}{}", function, inLuaWords(value),
                                         value.isMissing() ? ". An empty queue gives nil" : ""));
        }
        return static_cast<RequestId>(*number - 1);
    }

    [[nodiscard]] RequestId waitingRequest(const Value& value, const char* function) const
    {
        const RequestId found = request(value, function);
        if (!m_book->isWaiting(found)) {
            throw InputError(fmt::format("{} needs a request that is waiting, and request {} {}", function, found + 1,
                                         m_book->remaining(found) > 0
                                             ? "is not. A request runs once in a batch, and returns after the pass"
                                             : "has no steps left"));
        }
        return found;
    }

    [[nodiscard]] Batch& batch(const char* function) const
    {
        if (m_batch == nullptr) {
            throw InputError(fmt::format("{} may be called only while form runs", function));
        }
        return *m_batch;
    }

    void hand(RequestId request, const std::optional<Sandbox::Callback>& taker)
    {
        if (taker) {
            m_sandbox.call(*taker, {request + 1});
        } else if (!m_isQueued[request]) {
            push(request, 0);
        }
    }

    void push(RequestId request, double rank)
    {
        m_isQueued[request] = true;
        m_queue.emplace(rank, request);
    }

    [[nodiscard]] Value first() const { return m_queue.empty() ? Value() : Value(m_queue.top().second + 1); }

    Value pop()
    {
        Value popped = first();
        if (!m_queue.empty()) {
            m_isQueued[m_queue.top().second] = false;
            m_queue.pop();
        }
        return popped;
    }

    using Ranked = std::pair<double, RequestId>;

    mutable Sandbox m_sandbox; ///< a script may change its state in start
    ScriptParameters m_parameters;
    const RequestBook* m_book = nullptr; ///< null while the top level runs
    const CostModel* m_costs = nullptr;
    Batch* m_batch = nullptr;
    std::priority_queue<Ranked, std::vector<Ranked>, std::greater<>> m_queue;
    std::vector<bool> m_isQueued; ///< for each request that has arrived
    std::optional<Sandbox::Callback> m_enqueue;
    std::optional<Sandbox::Callback> m_requeue;
    std::optional<Sandbox::Callback> m_start;
    std::optional<Sandbox::Callback> m_form;
    std::optional<Sandbox::Callback> m_refill;
    std::optional<Sandbox::Callback> m_observe;
};

} // namespace

std::vector<Parameter> parametersOfScript(const InputFile& script)
{
    std::vector<Parameter> parameters = ScriptPolicy(script, nullptr, {}).parameters();
    refuseMissedCallbacks(script, {"init", "enqueue", "requeue", "start", "form", "refill", "observe"});
    return parameters;
}

ScriptedRun::ScriptedRun(const RunSpec& spec, RunContext& context)
    : m_script(spec.file(scriptParameter) != nullptr
                   ? *spec.file(scriptParameter)
                   : InputFile::fromBytes("example.lua", std::string(resource(exampleScript))))
{
    const auto parameters =
        context.shared<std::vector<Parameter>>(m_script.digest, [this] { return parametersOfScript(m_script); });
    const auto kind = [&](std::vector<std::string>* printed) {
        const auto make = [this, &context, printed](const PolicySetup& setup) {
            // The requests are drawn from the first streams. An encoder and its decoder have a policy each.
            const Random random(static_cast<std::uint64_t>(setup.spec.integer("seed")),
                                setup.requests.knowsLengths() ? 16 : 17);
            return std::make_unique<ScriptPolicy>(m_script, &setup, Sandbox::Options{random, &context, printed});
        };
        return PolicyKind{.name = scriptParameter, .parameters = *parameters, .make = make};
    };
    m_policy = kind(&m_printed);
    m_trialPolicy = kind(nullptr);
}

void ScriptedRun::addTo(Result& result, bool wantsDetails) const
{
    result.warnings.insert(result.warnings.end(), m_printed.begin(), m_printed.end());
    if (wantsDetails) {
        result.details.files.push_back({m_script.name, m_script.content});
    }
}

} // namespace accelscope::batching
