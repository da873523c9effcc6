#include "core/run/local_context.h"

#include "core/run/shared_values.h"
#include "core/run/worker_pool.h"

#include <chrono>

namespace accelscope {
namespace {

constexpr double publishIntervalSeconds = 0.2;

double clockSeconds()
{
    return std::chrono::duration<double>(std::chrono::steady_clock::now().time_since_epoch()).count();
}

} // namespace

LocalContext::LocalContext() : LocalContext(Options{}) {}

LocalContext::LocalContext(Options options)
    : m_options(std::move(options)), m_nextPublish(clockSeconds() + publishIntervalSeconds)
{
    if (!m_options.shared) {
        m_options.shared = std::make_shared<SharedValues>();
    }
}

bool LocalContext::isCancelled() const
{
    return m_options.cancel != nullptr && m_options.cancel->load(std::memory_order_relaxed);
}

void LocalContext::publish(double progress, const std::function<Result()>& make)
{
    if (!m_options.onPartial) {
        return;
    }
    const std::unique_lock lock(m_publishMutex, std::try_to_lock);
    if (lock.owns_lock() && clockSeconds() >= m_nextPublish) {
        m_options.onPartial(progress, make());
        m_nextPublish = clockSeconds() + publishIntervalSeconds;
    }
}

void LocalContext::parallelFor(std::size_t count, const std::function<void(std::size_t)>& body)
{
    if (m_options.pool != nullptr) {
        m_options.pool->parallelFor(count, body);
        return;
    }
    for (std::size_t index = 0; index < count; ++index) {
        body(index);
    }
}

std::shared_ptr<const void> LocalContext::findShared(const std::string& key,
                                                     const std::function<std::shared_ptr<const void>()>& make)
{
    return m_options.shared->find(key, make);
}

std::optional<std::int64_t> LocalContext::recordedSteps(const std::string& name) const
{
    const auto found = m_options.replay.find(name);
    return found == m_options.replay.end() ? std::nullopt : std::optional(found->second);
}

void LocalContext::recordSteps(const std::string& name, std::int64_t steps)
{
    const std::lock_guard lock(m_stepsMutex);
    m_steps[name] = steps;
}

} // namespace accelscope
