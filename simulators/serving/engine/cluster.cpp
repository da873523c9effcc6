#include "simulators/serving/engine/cluster.h"

#include "simulators/shared/requests/nanoseconds.h"

#include <queue>

#include <algorithm>
#include <span>

namespace accelscope::serving {
namespace {

/// At one moment, steps end first, then requests are delivered, and then steps start.
class EventLoop {
public:
    EventLoop(const Cluster& cluster, const Service& service)
        : m_cluster(cluster), m_service(service), m_requests(service.requests), m_linkFreeNs(cluster.prefillServers)
    {
        m_servers.reserve(cluster.allServers());
        for (std::size_t number = 0; number < cluster.allServers(); ++number) {
            m_servers.emplace_back(service, number, cluster.limits, cluster.policy, number >= cluster.servers);
        }
    }

    void run(const RunContext& context)
    {
        constexpr std::int64_t eventsBetweenChecks = 256;
        m_service.outcome.requests.resize(m_requests.size());
        for (std::int64_t events = 0; m_finished < m_requests.size(); ++events) {
            if (events % eventsBetweenChecks == 0) {
                context.throwIfCancelled();
            }
            const std::int64_t nowNs = nextEventNs();
            for (std::size_t number = 0; number < m_servers.size(); ++number) {
                if (m_servers[number].endNs() == nowNs) {
                    finishStretch(number, nowNs);
                }
            }
            while (nextArrivalNs() <= nowNs) {
                send(nowNs);
            }
            for (; !m_underWay.empty() && m_underWay.top().ns <= nowNs; m_underWay.pop()) {
                const Delivery& delivery = m_underWay.top();
                route(delivery).enqueue(delivery.request, delivery.isPrefilled, nowNs);
            }
            for (Server& server : m_servers) {
                if (server.endNs() == Server::never && server.load() > 0) {
                    server.start(nowNs);
                }
            }
        }
    }

private:
    struct Delivery {
        std::int64_t ns = 0;
        std::int32_t request = 0;
        bool isPrefilled = false;

        friend auto operator<=>(const Delivery&, const Delivery&) = default;
    };

    [[nodiscard]] std::int64_t nextArrivalNs() const
    {
        const bool waitsForClient = m_requests.clients > 0 && m_sent >= static_cast<std::size_t>(m_requests.clients);
        return m_sent == m_requests.size() || waitsForClient ? Server::never : m_requests.arrivalNs[m_sent];
    }

    [[nodiscard]] std::int64_t nextEventNs() const
    {
        std::int64_t ns = std::min(nextArrivalNs(), m_underWay.empty() ? Server::never : m_underWay.top().ns);
        for (const Server& server : m_servers) {
            ns = std::min(ns, server.endNs());
        }
        return ns;
    }

    void send(std::int64_t nowNs)
    {
        m_service.outcome.requests[m_sent].sentNs = nowNs;
        m_underWay.push({nowNs + roundedNs(m_service.costs.entryNs(m_requests.prompts[m_sent])),
                         static_cast<std::int32_t>(m_sent)});
        ++m_sent;
    }

    void finishStretch(std::size_t number, std::int64_t nowNs)
    {
        m_leaving.clear();
        m_servers[number].finish(m_leaving);
        for (const std::int32_t request : m_leaving) {
            if (number >= m_cluster.servers && m_requests.outputs[request] > 1) {
                const double bytes = m_requests.prompts[request] * m_cluster.cacheBytesPerToken;
                std::int64_t& freeNs = m_linkFreeNs[number - m_cluster.servers];
                freeNs = roundedNs(static_cast<double>(std::max(freeNs, nowNs)) + bytes / m_cluster.transferBytesPerNs);
                m_service.outcome.handedBytes += bytes;
                m_underWay.push({std::max(freeNs, nowNs), request, true});
                continue;
            }
            m_service.outcome.requests[request].finishNs = nowNs;
            ++m_finished;
            if (m_requests.clients > 0 && m_sent < m_requests.size()) {
                send(nowNs);
            }
        }
    }

    Server& route(const Delivery& delivery)
    {
        const bool needsPrefill = m_cluster.prefillServers > 0 && !delivery.isPrefilled;
        const std::span<Server> pool = needsPrefill ? std::span(m_servers).subspan(m_cluster.servers)
                                                    : std::span(m_servers).first(m_cluster.servers);
        if (m_cluster.router == Router::RoundRobin) {
            return pool[m_turns[needsPrefill ? 1 : 0]++ % pool.size()];
        }
        if (m_cluster.router == Router::Prefix && m_requests.prefixes && !delivery.isPrefilled) {
            // The second piece tells conversations apart that have only a system prompt in common.
            const Prefixes& prefixes = *m_requests.prefixes;
            if (const Prefixes::Prefix& prefix = prefixes.byRow[m_requests.rows[delivery.request]]; prefix.tokens > 0) {
                const std::size_t piece = prefix.firstPiece + (prefix.tokens > prefixes.pieceTokens ? 1 : 0);
                return pool[static_cast<std::size_t>(prefixes.pieces[piece]) % pool.size()];
            }
        }
        return *std::ranges::min_element(pool, {}, &Server::load);
    }

    const Cluster& m_cluster;
    const Service& m_service;
    const Requests& m_requests;
    std::vector<Server> m_servers;
    std::vector<std::int64_t> m_linkFreeNs;
    std::priority_queue<Delivery, std::vector<Delivery>, std::greater<>> m_underWay;
    std::vector<std::int32_t> m_leaving;
    std::array<std::size_t, 2> m_turns{};
    std::size_t m_sent = 0;
    std::size_t m_finished = 0;
};

} // namespace

Outcome serve(const Cluster& cluster, const Requests& requests, StepCosts& costs, const RunContext& context,
              const Watching& watching)
{
    Outcome outcome;
    const Service service{requests,           costs, outcome, watching.observer, cluster.window, cluster.isSteady,
                          watching.countsWork};
    EventLoop(cluster, service).run(context);
    return outcome;
}

} // namespace accelscope::serving
