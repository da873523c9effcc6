#include "core/base/collections.h"
#include "core/base/text.h"
#include "core/compare/answer/sentences.h"
#include "core/compare/phrases.h"

#include <fmt/core.h>

namespace accelscope::answering {
namespace {

/// The alternatives under one set of conditions.
struct Contest {
    const Finding* entrant = nullptr; ///< any of them, to tell the conditions by
    const Finding* winner = nullptr;  ///< null if none is within the limit
    const Finding* second = nullptr;
    std::size_t ranked = 0;
    std::vector<std::size_t> ranking; ///< a run of each of the best few
};

Contest contestOf(const Evidence& evidence, const Findings& group)
{
    std::vector<std::pair<double, std::size_t>> scores;
    const double sign = evidence.isHigherBetter() ? -1 : 1;
    for (std::size_t index = 0; index < group.size(); ++index) {
        if (evidence.isWithinLimit(*group[index])) {
            scores.emplace_back(sign * evidence.estimate(*group[index], evidence.metric()).mean(), index);
        }
    }
    const std::span best(scores.data(), std::min(scores.size(), longestRanking));
    std::ranges::partial_sort(scores, scores.begin() + std::ssize(best));
    const auto at = [&](std::size_t place) { return place < scores.size() ? group[scores[place].second] : nullptr; };
    return {group[0], at(0), at(1), scores.size(),
            mapped<std::size_t>(best, [&](const auto& score) { return group[score.second]->front().run; })};
}

class Ranking {
public:
    Ranking(const Evidence& evidence, const Findings& findings)
        : m_evidence(evidence), m_question(evidence.question()), m_findings(findings),
          m_conditions(evidence.varying(findings, m_question.compare))
    {
        for (const Findings& group : evidence.groupedBy(findings, m_conditions)) {
            const Contest& contest = m_contests.emplace_back(contestOf(evidence, group));
            if (contest.winner != nullptr) {
                addMargins(contest);
            }
        }
    }

    [[nodiscard]] Answer answer() const
    {
        if (m_winners.empty()) {
            return {.sentence = "No alternative has " + spokenLimit(m_evidence.comparison(), m_question)};
        }
        const bool isListed =
            !m_question.says.empty() && m_conditions == Names{m_question.forEach} && m_contests.size() <= mostListed;
        const bool hasOneWinner =
            m_winners.size() == m_contests.size() && m_evidence.groupedBy(m_winners, m_question.compare).size() == 1;
        Answer answer{.runs = namedRuns()};
        if (m_question.table.empty()) {
            answer.ranking = findBy(m_contests, m_winners[0], &Contest::winner)->ranking;
        }
        if (isListed || (m_contests.size() == 1 && !m_question.says.empty() && !m_question.forEach.empty())) {
            answer.sentence = lead() + listed();
        } else if (hasOneWinner) {
            answer.sentence = oneWinner() + margins(": ");
        } else {
            answer.sentence = severalWinners();
            answer.conditions = margins("The best is ");
            answer.conditions += answer.conditions.empty() ? "" : ".";
        }
        return answer;
    }

private:
    void addMargins(const Contest& contest)
    {
        const std::string& metric = m_evidence.metric();
        const Estimate best = m_evidence.estimate(*contest.winner, metric);
        m_winners.push_back(contest.winner);
        m_mostRanked = std::max(m_mostRanked, contest.ranked);
        if (contest.second != nullptr) {
            m_seconds.push_back(contest.second);
            m_overSecond.add(best, m_evidence.estimate(*contest.second, metric));
        }
        const std::optional<std::size_t> baseline = m_evidence.baselineOf(contest.winner->front().run);
        m_baselineWins += baseline == contest.winner->front().run ? 1 : 0;
        m_baselineSeconds += contest.second != nullptr && baseline == contest.second->front().run ? 1 : 0;
        m_overBaseline.add(best, baseline == contest.winner->front().run && !m_question.isRelative
                                     ? best
                                     : m_evidence.ofBaseline(*contest.winner, metric));
    }

    [[nodiscard]] std::vector<std::size_t> namedRuns() const
    {
        const Contest& first = *findBy(m_contests, m_winners[0], &Contest::winner);
        std::vector<std::size_t> runs{first.winner->front().run};
        if (first.second != nullptr) {
            addUnique(runs, first.second->front().run);
        }
        addUnique(runs, m_evidence.baselineOf(runs[0]).value_or(runs[0]));
        return runs;
    }

    [[nodiscard]] std::string lead() const
    {
        return m_question.lead.empty() ? "" : m_evidence.filled(m_question.lead, m_findings) + " ";
    }

    [[nodiscard]] std::string superlative() const
    {
        const std::string limit = spokenLimit(m_evidence.comparison(), m_question);
        return spokenSuperlative(m_evidence.info(m_evidence.metric()).label, m_evidence.isHigherBetter()) +
               (limit.empty() ? "" : " with " + limit);
    }

    /// A name is a subject by itself, and settings are not.
    [[nodiscard]] std::string claimOf(const Finding& winner) const
    {
        const bool hasName =
            !m_question.name.empty() || std::ranges::any_of(m_question.compare, [&](const std::string& axis) {
                return m_evidence.valueOf(winner.front(), axis).isText();
            });
        const std::string name = m_evidence.nameOf(winner);
        return (hasName ? name + " has " : "choosing " + name + " gives ") + superlative();
    }

    [[nodiscard]] std::string conditionOf(const Finding& finding) const
    {
        return m_evidence.described(finding, m_conditions);
    }

    [[nodiscard]] std::string allConditions() const
    {
        return m_conditions.size() == 1 ? m_evidence.countOf(m_findings, m_conditions[0])
                                        : counted(m_contests.size(), "combination") + " of " +
                                              spokenList(mapped<std::string>(m_conditions, [&](const auto& axis) {
                                                  return midSentence(m_evidence.info(axis).label);
                                              }));
    }

    [[nodiscard]] std::string listed() const
    {
        return spokenList(mapped<std::string>(m_contests, [&](const Contest& contest) {
            return contest.winner != nullptr ? m_evidence.filled(m_question.says, {contest.winner})
                                             : "none of those tried suffices for " +
                                                   m_evidence.described(*contest.entrant, {m_question.forEach});
        }));
    }

    [[nodiscard]] std::string oneWinner() const
    {
        const std::string everywhere =
            m_contests.size() == 1
                ? ""
                : (m_contests.size() == 2 ? " for both" + allConditions().substr(1) : " for all " + allConditions());
        if (!m_question.says.empty()) {
            return lead() + m_evidence.filled(m_question.says, m_winners) + everywhere;
        }
        return fmt::format("{}{}{}", lead(), claimOf(*m_winners[0]),
                           m_contests.size() == 1 ? ", " + m_evidence.spoken(m_winners, m_evidence.metric())
                                                  : everywhere);
    }

    /// Those that win most often come first.
    [[nodiscard]] std::string severalWinners() const
    {
        constexpr std::size_t mostWinners = 3;
        std::vector<Findings> wins = m_evidence.groupedBy(m_winners, m_question.compare);
        std::ranges::stable_sort(wins, std::greater(), &Findings::size);
        const bool isNamed = m_contests.size() <= mostListed;
        Names parts;
        std::size_t left = m_winners.size();
        for (std::size_t index = 0; index < wins.size() && (isNamed || index < mostWinners); ++index) {
            const Findings& won = wins[index];
            const std::string where =
                isNamed ? spokenList(mapped<std::string>(won, [&](const Finding* one) { return conditionOf(*one); }))
                        : std::to_string(won.size()) + (index == 0 ? " of " + allConditions() : "");
            parts.push_back((index == 0 ? claimOf(*won[0]) : m_evidence.nameOf(*won[0])) + " for " + where);
            left -= won.size();
        }
        if (left > 0) {
            parts.push_back(fmt::format("others for {}", left));
        }
        if (m_winners.size() < m_contests.size()) {
            parts.push_back(fmt::format("none meets the limit for {}", m_contests.size() - m_winners.size()));
        }
        return (m_question.says.empty() ? lead() : "") + joined(parts, "; ");
    }

    [[nodiscard]] std::string margins(const std::string& opening) const
    {
        const bool isSecondTheBaseline = m_baselineSeconds == m_winners.size();
        Names parts;
        if (!m_overSecond.empty()) {
            std::string other = isSecondTheBaseline ? "the baseline" : "the next best";
            if (m_evidence.groupedBy(m_seconds, m_question.compare).size() == 1) {
                const std::string name = m_evidence.nameOf(*m_seconds[0]);
                other = m_mostRanked == 2 && m_question.limit.empty() ? name : other + " (" + name + ")";
            }
            parts.push_back(m_overSecond.against() + " " + other + m_overSecond.noise());
        }
        if (!m_overBaseline.empty() && !isSecondTheBaseline && m_baselineWins < m_winners.size()) {
            parts.push_back(fmt::format("{} the baseline ({}){}", m_overBaseline.against(), m_evidence.baselineLabel(),
                                        m_overBaseline.noise()));
        }
        return parts.empty() ? "" : opening + joined(parts, ", and ");
    }

    const Evidence& m_evidence;
    const Question& m_question;
    const Findings& m_findings;
    Names m_conditions; ///< the axes that vary and are not compared
    std::vector<Contest> m_contests;
    Findings m_winners;
    Findings m_seconds;
    Margins m_overSecond;
    Margins m_overBaseline;
    std::size_t m_mostRanked = 0;
    std::size_t m_baselineWins = 0;
    std::size_t m_baselineSeconds = 0;
};

} // namespace

Answer sayBest(const Evidence& evidence, const Findings& findings)
{
    return Ranking(evidence, findings).answer();
}

} // namespace accelscope::answering
