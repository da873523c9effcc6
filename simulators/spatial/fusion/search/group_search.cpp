#include "simulators/spatial/fusion/search/group_search.h"

#include "core/base/collections.h"

#include <set>
#include <utility>

namespace accelscope::spatial::fusion {
namespace {

// The budget, in nests for the scheduler.
constexpr std::size_t spareNests = 100;
constexpr std::size_t nestsForEachLayer = 20;
constexpr int mostRounds = 500;

/// Weights of the share of the unfused traffic, beside those of the unfused cycles and energy.
constexpr std::array leans{1.0, 16.0};

} // namespace

GroupSearch::GroupSearch(const Site& site, const Cuts& cuts, double slack, RunContext& context)
    : m_site(site), m_cuts(cuts), m_slack(slack), m_context(context), m_book(site, context),
      m_candidatesOfMove(cuts.moves().size())
{
    std::map<std::tuple<const Stage*, const Tiling*, double>, Candidate*> known;
    std::vector<Candidate*> ready;
    for (std::size_t index = 0; index < cuts.moves().size(); ++index) {
        context.throwIfCancelled();
        const Move& move = cuts.moves()[index];
        const double room = site.capacity() - move.stayingWords;
        const auto add = [&](const Tiling* tiling) {
            Candidate*& candidate = known[{move.stage, tiling, tiling == nullptr ? room : 0}];
            if (candidate == nullptr) {
                candidate = &m_candidates.emplace_back(Candidate{{site, m_book, *move.stage, tiling, room}});
                if (std::ranges::all_of(candidate->run.nests(),
                                        [this](const Nest& nest) { return m_book.has(nest); })) {
                    ready.push_back(candidate);
                }
            }
            m_candidatesOfMove[index].push_back(candidate);
        };
        if (move.stage->isAlone && (move.stayingWords == 0 || room >= 1)) {
            add(nullptr);
        }
        for (const TilingOption* option : move.stage->fronts.fitting(room)) {
            add(&option->tiling);
        }
    }
    cost(ready);
    for (int step = 0; step < std::ssize(cuts.graph().steps); ++step) {
        site.plan.checkpoint();
        std::vector<int> maps;
        const TilingSpace space{groupOf(cuts.graph(), step, step, maps)};
        const Stage stage{&space};
        m_unfused += totalsOf(StageRun(site, m_book, stage, nullptr, site.capacity()).cost(m_book).value());
    }
}

/// A product does not add up along a path. So for EDP the price is the sum of the shares of the unfused cycles and
/// energy: a path on which that is lower has a lower product than the unfused one too.
Price GroupSearch::priceOf(const Totals& totals, double lean) const
{
    const auto [cycles, energyPj] = totals.performance;
    const Objective objective = m_site.plan.config.search.objective;
    if (lean == 0 && objective != Objective::Edp) {
        return objective == Objective::Latency ? Price{cycles, energyPj} : Price{energyPj, cycles};
    }
    const auto share = [](double part, double whole) { return whole > 0 ? part / whole : 0; };
    return {share(cycles, m_unfused.performance.cycles) + share(energyPj, m_unfused.performance.energyPj) +
                lean * share(totals.traffic, m_unfused.traffic),
            cycles};
}

GroupSearch::Candidate* GroupSearch::bestOf(std::size_t move, bool mustBeCosted, double lean) const
{
    Candidate* best = nullptr;
    Price least{};
    for (Candidate* candidate : m_candidatesOfMove[move]) {
        if (!candidate->totals || (mustBeCosted && !candidate->isCosted)) {
            continue;
        }
        if (const Price price = priceOf(*candidate->totals, lean); best == nullptr || price < least) {
            best = candidate;
            least = price;
        }
    }
    return best;
}

std::vector<std::size_t> GroupSearch::bestPath(bool mustBeCosted, double lean) const
{
    return m_cuts.cheapest([&](std::size_t move) {
        const Candidate* candidate = bestOf(move, mustBeCosted, lean);
        return candidate != nullptr ? std::optional(priceOf(candidate->totals.value_or(Totals()), lean)) : std::nullopt;
    });
}

GroupSearch::Totals GroupSearch::totalsOf(const StageCost& cost)
{
    return {cost.performance, cost.footprint.traffic() * static_cast<double>(cost.members.front().repeats)};
}

GroupSearch::Totals GroupSearch::totalsAt(double lean) const
{
    Totals sum;
    for (const std::size_t move : bestPath(true, lean)) {
        sum += totalsOf(bestOf(move, true, lean)->cost);
    }
    return sum;
}

/// A path is preferred if it saves more than the slack in traffic, and is no worse than no fusion.
double GroupSearch::chosenLean() const
{
    if (m_slack == 0) {
        return 0;
    }
    const Objective objective = m_site.plan.config.search.objective;
    const Totals best = totalsAt(0);
    const double most = std::max(valueOf(objective, m_unfused.performance), valueOf(objective, best.performance));
    double chosen = 0;
    double traffic = best.traffic * (1 - m_slack);
    for (const double lean : leans) {
        const Totals other = totalsAt(lean);
        if (other.traffic < traffic && other.performance.cycles <= best.performance.cycles * (1 + m_slack) &&
            other.performance.energyPj <= best.performance.energyPj * (1 + m_slack) &&
            valueOf(objective, other.performance) <= most) {
            chosen = lean;
            traffic = other.traffic;
        }
    }
    return chosen;
}

double GroupSearch::concession() const
{
    const Objective objective = m_site.plan.config.search.objective;
    const double least = valueOf(objective, totalsAt(0).performance);
    const double chosen = valueOf(objective, totalsAt(chosenLean()).performance);
    return chosen > least ? chosen / least - 1 : 0;
}

void GroupSearch::cost(const std::vector<Candidate*>& candidates)
{
    std::vector<Nest> nests;
    for (const Candidate* candidate : candidates) {
        const std::vector<Nest> own = candidate->run.nests();
        nests.insert(nests.end(), own.begin(), own.end());
    }
    m_book.schedule(std::move(nests));
    for (Candidate* candidate : candidates) {
        if (!std::exchange(candidate->isCosted, true)) {
            std::optional<StageCost> own = candidate->run.cost(m_book);
            candidate->totals = own ? std::optional(totalsOf(*own)) : std::nullopt;
            candidate->cost = std::move(own).value_or(StageCost());
        }
    }
}

void GroupSearch::estimate()
{
    std::set<Nest> ideals;
    for (const Candidate& candidate : m_candidates) {
        for (const Member& member : candidate.run.stage().space->group.members) {
            if (member.form->macs > 0 && candidate.run.tiling() != nullptr) {
                ideals.insert(StageRun::idealNest(m_site, *member.form));
            }
        }
    }
    m_book.schedule({ideals.begin(), ideals.end()});
    for (Candidate& candidate : m_candidates) {
        if (!candidate.isCosted && !m_context.isCancelled()) {
            const std::optional<Performance> guess = candidate.run.estimate(m_book);
            candidate.totals = guess ? std::optional(Totals{*guess, candidate.run.leastTraffic()}) : std::nullopt;
        }
    }
}

void GroupSearch::run(const std::function<void(double)>& onProgress)
{
    const std::size_t budget = spareNests + nestsForEachLayer * m_site.plan.tasks.size();
    std::set<Nest> nests;
    std::vector<Candidate*> open;
    for (Candidate& candidate : m_candidates) {
        if (!candidate.isCosted) {
            const std::vector<Nest> own = candidate.run.nests();
            nests.insert(own.begin(), own.end());
            open.push_back(&candidate);
        }
    }
    if (nests.size() <= budget) {
        constexpr std::ptrdiff_t batch = 16;
        for (std::ptrdiff_t first = 0; first < std::ssize(open) && !m_context.isCancelled(); first += batch) {
            onProgress(static_cast<double>(first) / static_cast<double>(open.size()));
            cost({open.begin() + first, open.begin() + std::min(first + batch, std::ssize(open))});
        }
        return;
    }
    onProgress(0);
    estimate();
    refine(0, budget, onProgress);
    for (std::size_t index = 0; m_slack > 0 && index < leans.size(); ++index) {
        refine(leans.at(index), budget, onProgress);
    }
}

void GroupSearch::refine(double lean, std::size_t budget, const std::function<void(double)>& onProgress)
{
    for (int round = 0; !m_context.isCancelled(); ++round) {
        const auto open =
            mapped<Candidate*>(bestPath(false, lean), [&](std::size_t move) { return bestOf(move, false, lean); });
        const bool isSpent = m_book.searches() >= budget || round >= mostRounds;
        if (std::ranges::all_of(open, &Candidate::isCosted) || (isSpent && !bestPath(true, lean).empty())) {
            return;
        }
        cost(open);
        onProgress(std::min(static_cast<double>(m_book.searches()) / static_cast<double>(budget), 1.0));
    }
}

std::vector<PlacedStage> GroupSearch::best() const
{
    const double lean = chosenLean();
    return mapped<PlacedStage>(bestPath(true, lean), [&](std::size_t move) {
        const Candidate* candidate = bestOf(move, true, lean);
        return PlacedStage{&m_cuts.moves()[move], &candidate->run, &candidate->cost};
    });
}

const Move* GroupSearch::findBlockedMark() const
{
    for (std::size_t index = 0; index < m_candidatesOfMove.size(); ++index) {
        const Move& move = m_cuts.moves()[index];
        if (move.stayingWords == 0 && bestOf(index, false, 0) == nullptr &&
            findBy(m_cuts.rules().marks, move.firstStep, &MarkedGroup::first) != nullptr) {
            return &move;
        }
    }
    return nullptr;
}

bool GroupSearch::hasCostedAll() const
{
    return std::ranges::all_of(m_candidates, &Candidate::isCosted);
}

std::size_t GroupSearch::costedGroups() const
{
    return static_cast<std::size_t>(std::ranges::count_if(m_candidates, [](const Candidate& candidate) {
        return candidate.isCosted && candidate.run.tiling() != nullptr;
    }));
}

} // namespace accelscope::spatial::fusion
