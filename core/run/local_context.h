#pragma once

#include "core/model/run_context.h"

#include <atomic>
#include <map>
#include <mutex>

namespace accelscope {

class SharedValues;
class WorkerPool;

/// The steps that each search limited by seconds reached.
using RecordedSteps = std::map<std::string, std::int64_t>;

/// The context of one run in this process. By default it is serial and is never cancelled.
class LocalContext final : public RunContext {
public:
    struct Options {
        bool details = false;
        const std::atomic<bool>* cancel = nullptr;
        WorkerPool* pool = nullptr;
        std::shared_ptr<SharedValues> shared; ///< the context has its own if this is null
        RecordedSteps replay;                 ///< searches named here stop by steps, and ignore the clock
        std::function<void(double, Result)> onPartial;
        bool pictures = true; ///< if there are details
    };

    LocalContext();
    explicit LocalContext(Options options);

    [[nodiscard]] bool isCancelled() const override;
    [[nodiscard]] bool wantsDetails() const override { return m_options.details; }
    [[nodiscard]] bool wantsPictures() const override { return m_options.details && m_options.pictures; }
    void publish(double progress, const std::function<Result()>& make) override;
    void parallelFor(std::size_t count, const std::function<void(std::size_t)>& body) override;

    /// Read it after the run.
    [[nodiscard]] const RecordedSteps& steps() const { return m_steps; }

private:
    std::shared_ptr<const void> findShared(const std::string& key,
                                           const std::function<std::shared_ptr<const void>()>& make) override;
    [[nodiscard]] std::optional<std::int64_t> recordedSteps(const std::string& name) const override;
    void recordSteps(const std::string& name, std::int64_t steps) override;

    Options m_options;
    std::mutex m_stepsMutex;
    RecordedSteps m_steps;
    std::mutex m_publishMutex;
    double m_nextPublish;
};

} // namespace accelscope
