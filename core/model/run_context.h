#pragma once

#include "core/model/result.h"
#include "core/model/run_spec.h"

#include <functional>

namespace accelscope {

class RunContext;

/// Thrown by RunContext::throwIfCancelled. The runner drops the run.
struct Cancelled : std::exception {
    [[nodiscard]] const char* what() const noexcept override { return "cancelled"; }
};

/// The allowance of one search, used by one thread. A limit in seconds counts that thread's processor time, and is
/// recorded as the steps reached, by which the search is later replayed. So a search may learn of time only through
/// spend(): it must take the same path under any limit in seconds, and just stop sooner or later.
class Budget {
public:
    /// `name` is unique within the run. `seconds` of 0 means no limit in time.
    Budget(RunContext& context, std::string name, std::int64_t steps, double seconds = 0);
    ~Budget();
    Budget(const Budget&) = delete;
    Budget& operator=(const Budget&) = delete;

    /// Takes one step. False, for good, once none is left or the run is cancelled. The first step is always granted.
    [[nodiscard]] bool spend()
    {
        if (m_spent >= m_nextCheck && !check()) {
            return false;
        }
        ++m_spent;
        return true;
    }
    [[nodiscard]] std::int64_t spent() const { return m_spent; }
    /// For Result::timings only.
    [[nodiscard]] double elapsedSeconds() const;

private:
    bool check();

    RunContext& m_context;
    std::string m_name;
    std::int64_t m_steps;
    double m_seconds;
    double m_start;
    double m_lastCheck = 0;
    std::int64_t m_spent = 0;
    std::int64_t m_nextCheck = 1;
    std::int64_t m_stride = 1;
};

/// What the runner lends a simulator. Every function may be called from any thread of the run.
class RunContext {
public:
    virtual ~RunContext() = default;

    /// Long loops ask at least ten times a second. With something worth keeping, return it as Status::Partial.
    [[nodiscard]] virtual bool isCancelled() const = 0;
    void throwIfCancelled() const;

    /// Whether to fill Result::details. The rest of the result must not depend on it.
    [[nodiscard]] virtual bool wantsDetails() const = 0;
    /// Whether the details are to hold all that pictures need. If not, see MachineDetails::isAbridged.
    [[nodiscard]] virtual bool wantsPictures() const { return wantsDetails(); }

    /// Offers the result so far, with the share of the work done. `make` is called only now and then, when someone
    /// is watching, and before publish returns.
    virtual void publish(double progress, const std::function<Result()>& make) = 0;

    /// Calls body(0) to body(count - 1), in any order and on any free threads. Of those that throw, the exception of
    /// the lowest index is rethrown.
    virtual void parallelFor(std::size_t count, const std::function<void(std::size_t)>& body) = 0;

    /// Shares a costly value, such as a parsed file, between the runs of a sweep. `make(spec, context)` captures
    /// nothing and sees only the named parameters, so the value cannot depend on one that its key lacks.
    template <typename T, typename Make>
    [[nodiscard]] std::shared_ptr<const T> shared(const RunSpec& spec, const std::vector<std::string_view>& names,
                                                  const Make& make)
    {
        static_assert(std::is_empty_v<Make>, "make must be a lambda that captures nothing");
        return shared<T>(typeKey<Make>() + spec.key(names), [&] { return make(spec.only(names), *this); });
    }

    /// The same for a value that depends on more than parameters. `key` must name all that it depends on, for which
    /// RunSpec::key helps. Values of different types are never mixed up.
    template <typename T, typename Make>
    [[nodiscard]] std::shared_ptr<const T> shared(const std::string& key, const Make& make)
    {
        return std::static_pointer_cast<const T>(
            findShared(typeKey<T>() + key,
                       [&make]() -> std::shared_ptr<const void> { return std::make_shared<const T>(make()); }));
    }

protected:
    friend class Budget;

    virtual std::shared_ptr<const void> findShared(const std::string& key,
                                                   const std::function<std::shared_ptr<const void>()>& make) = 0;
    /// During replay, the steps that this search reached before.
    [[nodiscard]] virtual std::optional<std::int64_t> recordedSteps(const std::string& name) const = 0;
    virtual void recordSteps(const std::string& name, std::int64_t steps) = 0;

private:
    /// An address tells apart even types of one name in different files, which typeid's name does not.
    template <typename T>
    [[nodiscard]] static std::string typeKey()
    {
        static char tag = 0;
        return std::to_string(reinterpret_cast<std::uintptr_t>(&tag)) + '\n';
    }
};

} // namespace accelscope
