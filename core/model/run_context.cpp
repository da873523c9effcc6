#include "core/model/run_context.h"

#include <algorithm>
#include <ctime>

namespace accelscope {
namespace {

double threadSeconds()
{
    timespec now{};
    clock_gettime(CLOCK_THREAD_CPUTIME_ID, &now);
    return static_cast<double>(now.tv_sec) + static_cast<double>(now.tv_nsec) * 1e-9;
}

} // namespace

void RunContext::throwIfCancelled() const
{
    if (isCancelled()) {
        throw Cancelled();
    }
}

Budget::Budget(RunContext& context, std::string name, std::int64_t steps, double seconds)
    : m_context(context), m_name(std::move(name)), m_steps(steps), m_seconds(seconds), m_start(threadSeconds())
{
    if (const std::optional<std::int64_t> recorded = m_context.recordedSteps(m_name)) {
        m_steps = *recorded;
        m_seconds = 0;
    }
}

Budget::~Budget()
{
    if (m_seconds > 0) {
        m_context.recordSteps(m_name, m_spent);
    }
}

double Budget::elapsedSeconds() const
{
    return threadSeconds() - m_start;
}

bool Budget::check()
{
    const double elapsed = elapsedSeconds();
    if (m_spent >= m_steps || m_context.isCancelled() || (m_seconds > 0 && elapsed >= m_seconds)) {
        m_steps = m_spent;
        return false;
    }
    // The clock is a system call, so the stride settles where it is read about every quarter of a millisecond.
    constexpr double intervalSeconds = 250e-6;
    constexpr std::int64_t longestStride = 4096;
    m_stride = std::clamp<std::int64_t>(elapsed - m_lastCheck < intervalSeconds ? m_stride * 2 : m_stride / 2, 1,
                                        longestStride);
    m_lastCheck = elapsed;
    m_nextCheck = m_spent + std::min(m_stride, m_steps - m_spent);
    return true;
}

} // namespace accelscope
