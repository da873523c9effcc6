#pragma once

#include "simulators/batching/load/requests.h"

namespace accelscope::batching {

/// Requests are numbered from 0 in order of arrival, so a lower number is older.
using RequestId = std::uint32_t;

/// What the layers that a policy serves allow it.
enum class Sequences : std::uint8_t {
    OneWay,  ///< lengths are known, and a request may be split over passes
    TwoWay,  ///< a bidirectional layer needs the whole sequence, so a request runs whole
    Decoded, ///< a request may be split, but its length is unknown until it ends
};

/// The state of each request. A policy reads it, and only for requests that it has been given.
class RequestBook {
public:
    explicit RequestBook(const Requests& requests, Sequences sequences = Sequences::OneWay)
        : m_requests(requests), m_sequences(sequences), m_remaining(requests.lengths),
          m_states(requests.size(), State::Absent)
    {
    }

    /// If not, a batch takes all of a request's steps, however few it is asked to.
    [[nodiscard]] bool canSplit() const { return m_sequences != Sequences::TwoWay; }
    /// If not, `length` and `remaining` count up to the most steps that the request may take. It usually ends sooner.
    [[nodiscard]] bool knowsLengths() const { return m_sequences != Sequences::Decoded; }

    [[nodiscard]] std::int64_t arrivalNs(RequestId request) const { return m_requests.arrivalNs[request]; }
    [[nodiscard]] std::int32_t length(RequestId request) const { return m_requests.lengths[request]; }
    /// Counts the steps that no batch has taken yet.
    [[nodiscard]] std::int32_t remaining(RequestId request) const { return m_remaining[request]; }

    /// A waiting request has arrived, is unfinished, and is not in the batch.
    [[nodiscard]] bool isWaiting(RequestId request) const
    {
        return request < m_states.size() && m_states[request] == State::Waiting;
    }
    [[nodiscard]] std::size_t waitingCount() const { return m_waitingCount; }

    // The rest is for the engine.

    void markWaiting(RequestId request)
    {
        m_states[request] = State::Waiting;
        ++m_waitingCount;
    }
    void take(RequestId request, std::int32_t steps)
    {
        m_states[request] = State::Absent;
        --m_waitingCount;
        m_remaining[request] -= steps;
    }
    void setRemaining(RequestId request, std::int32_t steps) { m_remaining[request] = steps; }

private:
    enum class State : std::uint8_t { Absent, Waiting };

    const Requests& m_requests;
    Sequences m_sequences;
    std::vector<std::int32_t> m_remaining;
    std::vector<State> m_states;
    std::size_t m_waitingCount = 0;
};

} // namespace accelscope::batching
