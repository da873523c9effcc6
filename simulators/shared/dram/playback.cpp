#include "simulators/shared/dram/playback.h"

#include "simulators/shared/dram/address_map.h"

#include <deque>

namespace accelscope::dram {
namespace {

class Player {
public:
    Player(const Device& device, std::span<const Request> requests, std::int64_t outstanding)
        : m_map(device), m_requests(requests), m_outstanding(outstanding),
          m_channels(static_cast<std::size_t>(device.channels), Controller(device, m_counts))
    {
        if (!requests.empty()) {
            m_next = m_map.locate(requests.front());
        }
    }

    Counts play(const std::function<void()>& poll)
    {
        for (std::uint16_t events = 0; m_now != never; ++events) {
            if (events == 0) {
                poll();
            }
            while (entryCycle() <= m_now) {
                enter();
            }
            Cycle next = never;
            for (Controller& channel : m_channels) {
                if (channel.nextCycle() == m_now) {
                    if (const Cycle end = channel.step(); m_outstanding > 0 && end > 0) {
                        m_readEnds.push_back(end);
                    }
                }
                next = std::min(next, channel.nextCycle());
            }
            m_now = std::max(m_now + 1, std::min(next, entryCycle()));
        }
        return m_counts;
    }

private:
    /// When the next request may enter, or `never` if that waits for a controller.
    [[nodiscard]] Cycle entryCycle() const
    {
        if (m_requests.empty() || !m_channels[m_next.channel].hasRoomFor(m_next.access.command)) {
            return never;
        }
        if (!waitsForRead()) {
            return m_requests.front().earliest;
        }
        return m_readEnds.empty() ? never : std::max(m_readEnds.front(), m_requests.front().earliest);
    }

    /// Once the limit has been reached, each request takes the place of the read that ends next.
    [[nodiscard]] bool waitsForRead() const { return m_outstanding > 0 && m_readsUnderWay == m_outstanding; }

    void enter()
    {
        if (waitsForRead()) {
            m_readEnds.pop_front();
            --m_readsUnderWay;
        }
        m_readsUnderWay += m_next.access.command == Read ? 1 : 0;
        m_channels[m_next.channel].accept(m_next.access, m_now);
        m_requests = m_requests.subspan(1);
        if (!m_requests.empty()) {
            m_next = m_map.locate(m_requests.front());
            return;
        }
        for (Controller& channel : m_channels) {
            channel.flush(m_now);
        }
    }

    AddressMap m_map;
    std::span<const Request> m_requests; ///< those that have not entered
    Located m_next;
    std::int64_t m_outstanding;
    std::int64_t m_readsUnderWay = 0;
    std::deque<Cycle> m_readEnds; ///< in order, since every read takes as long once it is issued
    Counts m_counts;
    std::vector<Controller> m_channels;
    Cycle m_now = 0;
};

} // namespace

Counts play(const Device& device, std::span<const Request> requests, std::int64_t outstanding,
            const std::function<void()>& poll)
{
    return Player(device, requests, outstanding).play(poll);
}

} // namespace accelscope::dram
