#include "simulators/spatial/fusion/search/cuts.h"

#include "core/base/collections.h"
#include "simulators/spatial/search/lower_bound.h"

#include <cmath>

namespace accelscope::spatial::fusion {

Cuts::Cuts(const StepGraph& graph, CutRules rules, RunContext& context, const std::function<void()>& onWork)
    : m_graph(graph), m_rules(std::move(rules)), m_markOfStep(graph.steps.size(), -1), m_places(graph.steps.size() + 1)
{
    for (int index = 0; const MarkedGroup& mark : m_rules.marks) {
        std::fill(m_markOfStep.begin() + mark.first, m_markOfStep.begin() + mark.last + 1, index++);
    }
    m_places.front()[{}] = 0;
    for (int first = 0; first < std::ssize(graph.steps); ++first) {
        context.throwIfCancelled();
        for (const int last : endsFrom(first)) {
            addMoves(first, last);
        }
    }
    context.parallelFor(m_spaces.size(), [&](std::size_t index) {
        context.throwIfCancelled();
        onWork();
        const TilingSpace& space = m_spaces[index];
        auto& stages = m_stages.at(&space);
        if (std::ranges::all_of(stages, [](const auto& entry) { return entry.second.isAlone; })) {
            return;
        }
        space.forEach(m_rules.store, [&](const Tiling& tiling, const Counts& counts) {
            for (auto& [staying, stage] : stages) {
                if (!stage.isAlone) {
                    stage.fronts.add(space.group, m_rules.store, tiling, counts,
                                     footprintOf(space.group, counts, m_rules.store, staying));
                }
            }
        });
    });
}

std::vector<int> Cuts::endsFrom(int first) const
{
    if (const int mark = m_markOfStep[first]; mark >= 0) {
        return first == m_rules.marks[mark].first ? std::vector{m_rules.marks[mark].last} : std::vector<int>();
    }
    std::vector<int> ends{first};
    const int end = std::min(first + m_rules.longestGroup, static_cast<int>(m_graph.steps.size()));
    for (int last = first + 1; last < end && m_markOfStep[last] < 0; ++last) {
        if (findOutsider(m_graph, first, last) < 0) {
            ends.push_back(last);
        }
    }
    return ends;
}

double Cuts::wordsOf(int map) const
{
    return std::ceil(static_cast<double>(m_graph.maps[map].values) * m_rules.store.heldWords[0]);
}

void Cuts::addMoves(int first, int last)
{
    std::vector<int> maps;
    Group group = groupOf(m_graph, first, last, maps);
    const int mark = m_markOfStep[first];
    const auto wishes = mark >= 0 ? std::optional(m_rules.marks[mark].wishes) : std::nullopt;
    const auto [known, isNew] = m_spaceIndexes.try_emplace({group, wishes}, m_spaces.size());
    if (isNew) {
        m_spaces.push_back({group, slicingsOf(group), wishes.value_or(TilingWishes()), m_rules.isCausal});
        m_stages.try_emplace(&m_spaces.back());
    }
    const int result = m_graph.steps[last].result;
    const int lastReader = m_graph.maps[result].lastReader;
    const bool isApart = m_graph.formOf(last).staysApart;
    const bool mayStay = m_rules.longestGroup > 0 && !isApart && lastReader > last && lastReader <= last + longestStay;
    for (const auto& [before, from] : m_places[first]) {
        std::vector<int> slots;
        Staying after;
        double words = 0;
        for (const int map : before) {
            words += wordsOf(map);
            if (const auto slot = std::ranges::find(maps, map); slot != maps.end()) {
                slots.push_back(static_cast<int>(slot - maps.begin()));
            }
            if (m_graph.maps[map].lastReader > last) {
                after.push_back(map);
            }
        }
        const auto add = [&, start = from, space = known->second] {
            const auto [place, isUnseen] = m_places[last + 1].try_emplace(after, m_placeCount);
            m_placeCount += isUnseen ? 1 : 0;
            m_moves.push_back({start, place->second, first, &stageOf(m_spaces[space], slots, mark >= 0), words});
        };
        if (!isApart || slots.empty()) {
            add();
        }
        if (mayStay && after.size() < mostStayingMaps) {
            after.push_back(result);
            slots.push_back(group.members.back().result);
            words += wordsOf(result);
            add();
        }
    }
}

const Stage& Cuts::stageOf(const TilingSpace& space, std::vector<int> staying, bool isMarked)
{
    std::ranges::sort(staying);
    const auto [entry, isNew] = m_stages[&space].try_emplace(staying);
    if (Stage& stage = entry->second; isNew) {
        const Member& member = space.group.members.front();
        stage = {&space, staying, !isMarked && staying.empty() && space.group.members.size() == 1};
        stage.leastTraffic = trafficAlone(*member.form, mapped<bool>(member.operands, [&](const Link& operand) {
            return space.group.maps[operand.slot].isConstant;
        }));
    }
    return entry->second;
}

double Cuts::trafficAlone(const Form& form, const std::vector<bool>& areConstant) const
{
    const auto moved = [this](std::int64_t values, bool isConstant) {
        return std::ceil(static_cast<double>(values) * m_rules.store.movedWords[isConstant ? 1 : 0]);
    };
    double words = 0;
    if (form.macs > 0) {
        for (const Tensor tensor : tensorsIn(form.problem.tensors())) {
            const std::int64_t values = compulsoryWords(form.problem, tensor);
            // The nest counts padding as input, which a group does not.
            const bool isPadded = tensor == Inputs && !form.staysApart && form.readings.front().box.values() < values;
            words += moved(isPadded ? form.readings.front().box.values() : values, tensor == Weights);
        }
        return words * static_cast<double>(form.repeats);
    }
    for (std::size_t operand = 0; operand < form.readings.size(); ++operand) {
        words += moved(form.readings[operand].box.values(), areConstant[operand]);
    }
    return m_rules.countsVectorWork ? words + moved(form.box.values(), false) : 0;
}

std::vector<std::size_t> Cuts::cheapest(const std::function<std::optional<Price>(std::size_t move)>& priceOf) const
{
    std::vector<std::optional<Price>> sums(m_placeCount);
    std::vector<std::size_t> arrivals(m_placeCount);
    sums.front() = Price{};
    for (std::size_t index = 0; index < m_moves.size(); ++index) {
        const std::optional<Price>& before = sums[m_moves[index].from];
        const std::optional<Price> price = before ? priceOf(index) : std::nullopt;
        if (before && price) {
            const Price sum{(*before)[0] + (*price)[0], (*before)[1] + (*price)[1]};
            if (std::optional<Price>& best = sums[m_moves[index].to]; !best || sum < *best) {
                best = sum;
                arrivals[m_moves[index].to] = index;
            }
        }
    }
    std::vector<std::size_t> path;
    for (int place = m_places.back().at({}); place != 0 && sums[place]; place = m_moves[path.back()].from) {
        path.push_back(arrivals[place]);
    }
    std::ranges::reverse(path);
    return path;
}

std::optional<double> Cuts::leastTraffic(double words) const
{
    const auto priceOf = [&](std::size_t index) {
        const Move& move = m_moves[index];
        std::optional<Price> least;
        if (move.stage->isAlone && move.stayingWords <= words) {
            least = {move.stage->leastTraffic};
        }
        for (const TilingOption* option : move.stage->fronts.fitting(words - move.stayingWords)) {
            least = std::min(least.value_or(Price{option->rank[0]}), Price{option->rank[0]});
        }
        return least;
    };
    const std::vector<std::size_t> path = cheapest(priceOf);
    if (path.empty()) {
        return std::nullopt;
    }
    return sumOf<double>(path, [&](std::size_t move) { return priceOf(move).value_or(Price())[0]; });
}

double Cuts::leastUnfusedTraffic() const
{
    return sumOf<double>(m_graph.steps, [this](const Step& step) {
        return trafficAlone(m_graph.forms[step.form],
                            mapped<bool>(step.operands, [this](int map) { return m_graph.maps[map].isConstant; }));
    });
}

} // namespace accelscope::spatial::fusion
