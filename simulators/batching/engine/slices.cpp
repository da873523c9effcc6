#include "simulators/batching/engine/slices.h"

#include "simulators/batching/engine/tally.h"

#include <queue>

#include <algorithm>
#include <functional>

namespace accelscope::batching {
namespace {

class Slices {
public:
    Slices(const System& system, const Requests& requests, std::int32_t slice, double tailNs)
        : m_costs(system.config.costs), m_requests(requests), m_slice(slice), m_tally(system, requests, tailNs)
    {
    }

    std::optional<Outcome> run()
    {
        while (m_tally.goesOn()) {
            if (m_running.empty()) {
                m_nowNs = std::max(m_nowNs, m_requests.arrivalNs[m_next]);
            }
            const std::int64_t carried = std::ssize(m_running);
            for (; hasRoomForNext() && m_requests.arrivalNs[m_next] <= m_nowNs; ++m_next) {
                m_running.push((m_pass + (m_requests.lengths[m_next] - 1) / m_slice) * ids + m_next);
            }
            if (std::ssize(m_running) == carried && m_running.top() / ids > m_pass + 1) {
                repeatPasses();
            } else {
                runPass(carried);
            }
        }
        return m_tally.finish(m_nowNs);
    }

private:
    static constexpr std::int64_t ids = 1 << 25;
    static_assert(ids >= maxRequests);

    [[nodiscard]] bool hasRoomForNext() const
    {
        return m_next < m_requests.size() && std::ssize(m_running) < m_costs.lanes;
    }

    /// Runs equal passes, until one in which a request may join or end.
    void repeatPasses()
    {
        const std::int64_t count = std::ssize(m_running);
        const Pass pass{.steps = m_slice, .usefulSteps = count * m_slice, .restores = count, .saves = count};
        const std::int64_t eachNs = m_tally.addStackPasses(pass, 1);
        std::int64_t times = m_running.top() / ids - m_pass;
        if (hasRoomForNext()) {
            times = std::min(times, ceilDiv(m_requests.arrivalNs[m_next] - m_nowNs, eachNs));
        }
        m_nowNs = checkedAdd(m_nowNs, checkedAdd(eachNs, times > 1 ? m_tally.addStackPasses(pass, times - 1) : 0));
        m_pass += times;
    }

    void runPass(std::int64_t carried)
    {
        Pass pass{.restores = carried};
        m_finished.clear();
        for (; !m_running.empty() && m_running.top() / ids == m_pass; m_running.pop()) {
            m_finished.push_back(static_cast<RequestId>(m_running.top() % ids));
            const std::int32_t steps = (m_requests.lengths[m_finished.back()] - 1) % m_slice + 1;
            pass.steps = std::max<std::int64_t>(pass.steps, steps);
            pass.usefulSteps += steps;
        }
        pass.saves = std::ssize(m_running);
        pass.steps = pass.saves > 0 ? m_slice : pass.steps;
        pass.usefulSteps += pass.saves * m_slice;
        m_nowNs = checkedAdd(m_nowNs, m_tally.addStackPasses(pass, 1));
        for (const RequestId request : m_finished) {
            m_tally.complete(request, m_nowNs);
        }
        m_tally.endPass(m_nowNs, m_finished.size() + 1);
        ++m_pass;
    }

    const CostModel& m_costs;
    const Requests& m_requests;
    std::int32_t m_slice;
    Tally m_tally;
    std::int64_t m_nowNs = 0;
    std::int64_t m_pass = 0;
    RequestId m_next = 0; ///< the oldest that has not started
    /// Each is the number of a request's last pass, times `ids`, plus its own.
    std::priority_queue<std::int64_t, std::vector<std::int64_t>, std::greater<>> m_running;
    std::vector<RequestId> m_finished;
};

} // namespace

std::optional<Outcome> serveSlices(const System& system, const Requests& requests, std::int32_t slice, double tailNs)
{
    return Slices(system, requests, slice, tailNs).run();
}

} // namespace accelscope::batching
