#include "simulators/serving/engine/server.h"

#include "simulators/shared/requests/nanoseconds.h"

#include <algorithm>
#include <stdexcept>
#include <utility>

namespace accelscope::serving {
namespace {

/// The keys that the first so many tokens of a sequence see, summed.
double causalPairs(double tokens, double window)
{
    const double within = std::min(tokens, window);
    return within * (within + 1) / 2 + (tokens - within) * window;
}

} // namespace

Server::Server(const Service& service, std::size_t number, const Limits& limits, Policy policy, bool onlyPrefills)
    : m_service(service), m_scheduler(limits), m_policy(std::move(policy)), m_onlyPrefills(onlyPrefills),
      m_stretch{.server = number}
{
}

void Server::enqueue(std::int32_t request, bool isPrefilled, std::int64_t nowNs)
{
    const Requests& requests = m_service.requests;
    const std::int32_t prompt = requests.prompts[request];
    Sequence& sequence =
        m_scheduler.m_waiting.emplace_back(Sequence{.request = request,
                                                    .prompt = prompt,
                                                    .length = prompt + (isPrefilled ? 1 : 0),
                                                    .received = isPrefilled ? prompt : 0,
                                                    .lastTokenNs = m_service.outcome.requests[request].firstTokenNs});
    if (const Prefixes* prefixes = requests.prefixes.get()) {
        const Prefixes::Prefix& prefix = prefixes->byRow[requests.rows[request]];
        sequence.holding.start = {prefixes->pieces.data() + prefix.firstPiece,
                                  static_cast<std::int32_t>(prefixes->pieceTokens), prefix.tokens};
    }
    if (m_stretch.steps > 1) {
        for (std::int64_t tooFew = 0; m_stretch.steps - tooFew > 1;) {
            const std::int64_t middle = (tooFew + m_stretch.steps) / 2;
            (endAfter(middle) >= nowNs ? m_stretch.steps : tooFew) = middle;
        }
        m_stretch.endNs = endAfter(m_stretch.steps);
    }
}

void Server::start(std::int64_t nowNs)
{
    m_scheduler.beginStep();
    m_policy(m_scheduler);
    m_stretch.steps = measureStep();
    if (m_work.tokens() == 0) {
        throw std::logic_error("the policy granted no token, though its server holds requests");
    }
    // Within a stretch only the contexts grow, and a step's time grows in line with them.
    const std::int64_t later = m_stretch.steps - 1;
    m_firstStepNs = m_service.costs.stepNs(m_work);
    m_stepGrowthNs =
        later > 0 ? (m_service.costs.stepNs(workAfter(later)) - m_firstStepNs) / static_cast<double>(later) : 0;
    m_stretch.startNs = nowNs;
    m_stretch.endNs = endAfter(m_stretch.steps);
}

void Server::addChunk(const Sequence& sequence)
{
    const double end = sequence.done + sequence.granted;
    m_work.chunks += 1;
    m_work.chunkTokens += sequence.granted;
    m_work.sampled += sequence.done + sequence.granted == sequence.length ? 1 : 0;
    for (const bool slides : {false, true}) {
        const double window = slides ? static_cast<double>(m_service.window) : end;
        Attended& attended = m_work.attended[slides ? 1 : 0];
        attended.chunkPositions += std::min(end, window + sequence.granted - 1);
        attended.chunkPairs += causalPairs(end, window) - causalPairs(sequence.done, window);
    }
}

std::int64_t Server::measureStep()
{
    m_work = {};
    const std::int64_t window = m_service.window;
    std::int64_t decodes = 0;
    std::int64_t positions = 0;
    std::int64_t windowed = 0;
    std::int64_t withinWindow = 0;
    std::int64_t steps = anyTokens;
    for (const Sequence& sequence : m_scheduler.m_running) {
        if (sequence.granted > 0 && sequence.isDecoding()) {
            ++decodes;
            positions += sequence.length;
            windowed += std::min<std::int64_t>(sequence.length, window);
            steps = std::min<std::int64_t>(steps, sequence.prompt + m_service.requests.outputs[sequence.request] -
                                                      sequence.length);
            if (sequence.length < window) {
                ++withinWindow;
                steps = std::min(steps, window - sequence.length + 1);
            }
        } else if (sequence.granted > 0) {
            addChunk(sequence);
        }
    }
    m_work.decodes = static_cast<double>(decodes);
    m_work.sampled += m_work.decodes;
    m_work.attended[0].decodePositions = static_cast<double>(positions);
    m_work.attended[1].decodePositions = static_cast<double>(windowed);
    m_withinWindow = static_cast<double>(withinWindow);
    const bool repeats = m_service.isSteady && decodes > 0 && decodes == std::ssize(m_scheduler.m_running) &&
                         !m_scheduler.m_hasAdmitted && m_scheduler.m_preempted.empty();
    return repeats ? std::min(steps, 1 + m_scheduler.freeBlocks() / decodes * m_scheduler.limits().blockSize) : 1;
}

StepWork Server::workAfter(std::int64_t steps) const
{
    StepWork work = m_work;
    work.attended[0].decodePositions += static_cast<double>(steps) * work.decodes;
    work.attended[1].decodePositions += static_cast<double>(steps) * m_withinWindow;
    return work;
}

std::int64_t Server::endAfter(std::int64_t steps) const
{
    const auto count = static_cast<double>(steps);
    const std::int64_t ns = std::max(roundedNs(count * (m_firstStepNs + m_stepGrowthNs * (count - 1) / 2)), steps);
    static_cast<void>(roundedNs(static_cast<double>(m_stretch.startNs + ns))); // refuses a time past the limit
    return m_stretch.startNs + ns;
}

void Server::finish(std::vector<std::int32_t>& leaving)
{
    const std::int64_t freeAtStart = m_scheduler.freeBlocks();
    if (m_stretch.steps > 1) {
        for (Sequence& sequence : m_scheduler.m_running) {
            m_scheduler.m_cache.take(sequence.holding, m_scheduler.blocksLacked(sequence, m_stretch.steps));
        }
    }
    countStretch(freeAtStart);
    if (m_service.observer) {
        m_service.observer(m_stretch, m_scheduler);
    }
    makeTokens(leaving);
    m_stretch.steps = 0;
}

void Server::countStretch(std::int64_t freeAtStart)
{
    Outcome& outcome = m_service.outcome;
    const std::int64_t steps = m_stretch.steps;
    const auto ns = static_cast<double>(m_stretch.endNs - m_stretch.startNs);
    const std::int64_t blocks = m_scheduler.limits().blocks;
    outcome.endNs = m_stretch.endNs;
    outcome.steps += steps;
    outcome.scheduledTokens += steps * static_cast<std::int64_t>(m_work.tokens());
    outcome.madeTokens += steps * static_cast<std::int64_t>(m_work.sampled);
    outcome.soughtTokens += std::exchange(m_scheduler.m_soughtTokens, 0);
    outcome.hitTokens += std::exchange(m_scheduler.m_hitTokens, 0);
    outcome.peakBlocks = std::max(outcome.peakBlocks, blocks - m_scheduler.freeBlocks());
    outcome.busyNs += ns;
    outcome.blockNs += ns * static_cast<double>(2 * blocks - freeAtStart - m_scheduler.freeBlocks()) / 2;
    outcome.sequenceNs += ns * (m_work.decodes + m_work.chunks);
    for (const std::int32_t request : m_scheduler.m_preempted) {
        ++outcome.requests[request].preemptions;
    }
    if (m_service.countsWork && steps == 1) {
        m_service.costs.count(m_work, 1);
    } else if (m_service.countsWork) {
        m_service.costs.count(m_work, static_cast<double>(steps) / 2);
        m_service.costs.count(workAfter(steps - 1), static_cast<double>(steps) / 2);
    }
}

void Server::makeTokens(std::vector<std::int32_t>& leaving)
{
    Outcome& outcome = m_service.outcome;
    const auto steps = static_cast<std::int32_t>(m_stretch.steps);
    const std::int64_t stepNs = (m_stretch.endNs - m_stretch.startNs) / steps;
    const std::size_t leftBefore = leaving.size();
    std::int64_t evenGaps = 0;
    for (Sequence& sequence : m_scheduler.m_running) {
        sequence.done += std::exchange(sequence.granted, 0) * steps;
        if (sequence.done < sequence.length) {
            continue;
        }
        if (sequence.length == sequence.prompt) {
            outcome.requests[sequence.request].firstTokenNs = m_stretch.endNs;
        } else if (sequence.lastTokenNs == m_stretch.startNs) {
            evenGaps += steps;
        } else {
            outcome.tokenGaps.add(m_stretch.startNs + stepNs - sequence.lastTokenNs, 1);
            evenGaps += steps - 1;
        }
        sequence.length += steps;
        sequence.lastTokenNs = m_stretch.endNs;
        if (m_onlyPrefills || sequence.length - sequence.prompt == m_service.requests.outputs[sequence.request]) {
            m_scheduler.m_cache.release(sequence.holding, 0);
            leaving.push_back(sequence.request);
            sequence.length = 0;
        }
    }
    if (evenGaps > 0) {
        outcome.tokenGaps.add(stepNs, evenGaps);
    }
    if (leaving.size() > leftBefore) {
        std::erase_if(m_scheduler.m_running, [](const Sequence& sequence) { return sequence.length == 0; });
    }
}

} // namespace accelscope::serving
