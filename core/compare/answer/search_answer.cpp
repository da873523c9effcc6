#include "core/compare/answer/search_answer.h"

#include "core/base/text.h"
#include "core/compare/answer/sentences.h"
#include "core/compare/designs.h"
#include "core/compare/phrases.h"
#include "core/model/declarations.h"

#include <fmt/core.h>

#include <set>

namespace accelscope::answering {
namespace {

class SearchSpeaker {
public:
    SearchSpeaker(const Comparison& comparison, const Designs& designs)
        : m_comparison(comparison), m_designs(designs), m_limits(designs.goal().limits()), m_ranked(designs.ranked()),
          m_front(designs.front())
    {
    }

    [[nodiscard]] Answer answer(const Design& chosen) const
    {
        Answer answer{.sentence = capitalised(m_front.empty() ? sayNearest(chosen) : sayChosen(chosen)) + ".",
                      .conditions = conditions(),
                      .runs = {chosen.firstRun}};
        for (const Design* rival : m_designs.alternativeAxes().empty() ? m_ranked : leaders()) {
            if (rival != &chosen && answer.runs.size() < 2) {
                answer.runs.push_back(rival->firstRun);
            }
            if (rival->assessment.isWithinLimits() && answer.ranking.size() < longestRanking) {
                answer.ranking.push_back(rival->firstRun);
            }
        }
        for (const Goal::Objective& objective : m_designs.goal().objectives()) {
            if (contains(m_comparison.metricNames(), objective.text)) {
                answer.metrics.push_back(objective.text);
            }
        }
        return answer;
    }

private:
    [[nodiscard]] std::string valueOf(const Design& design, const std::string& field) const
    {
        return spokenValue(m_comparison, field, m_comparison.field(design.firstRun, field));
    }

    [[nodiscard]] std::string labelOf(const std::string& field) const
    {
        return midSentence(m_comparison.info(field).label);
    }

    /// "latency 1.2 ms and area 9.8 mm²".
    [[nodiscard]] std::string figuresOf(const Design& design, Names fields) const
    {
        std::erase_if(fields,
                      [&](const std::string& field) { return m_comparison.field(design.firstRun, field).isMissing(); });
        return spokenList(mapped<std::string>(
            fields, [&](const std::string& field) { return labelOf(field) + " " + valueOf(design, field); }));
    }

    [[nodiscard]] Names settingsOf(const Design& design, const Names& axes) const
    {
        Names settings;
        for (const std::string& axis : axes) {
            for (std::size_t run = design.firstRun; run < design.firstRun + design.runCount; ++run) {
                if (const Value value = m_comparison.field(run, axis);
                    !value.isMissing() && m_comparison.isAxisOf(run, axis)) {
                    settings.push_back(spokenSetting(m_comparison, axis, value));
                    break;
                }
            }
        }
        return settings;
    }

    [[nodiscard]] std::string alternativeOf(const Design& design) const
    {
        return joined(settingsOf(design, m_designs.alternativeAxes()), ", ");
    }

    /// "has rows 32 and columns 64", or "is E-BATCH with lanes 64".
    [[nodiscard]] std::string described(const Design& design) const
    {
        const std::string settings = spokenList(settingsOf(design, m_designs.searchedAxes()));
        const std::string alternative = alternativeOf(design);
        if (alternative.empty()) {
            return settings.empty() ? "is the only one" : "has " + settings;
        }
        return "is " + alternative + (settings.empty() ? "" : " with " + settings);
    }

    /// The first of each alternative's ranked designs.
    [[nodiscard]] std::vector<const Design*> leaders() const
    {
        std::set<std::size_t> seen;
        std::vector<const Design*> leaders;
        std::ranges::copy_if(m_ranked, std::back_inserter(leaders),
                             [&](const Design* design) { return seen.insert(design->alternative).second; });
        return leaders;
    }

    [[nodiscard]] std::string limitInWords(std::size_t index) const
    {
        return spokenLimit(m_comparison, {.limit = m_limits[index].text});
    }

    [[nodiscard]] std::string sayNearest(const Design& nearest) const
    {
        Names brokenBySome;
        Names brokenByAll;
        Names missed;
        Names fields;
        for (std::size_t index = 0; index < m_limits.size(); ++index) {
            const auto breaks = [&](const Design* design) { return design->assessment.margins[index] > 0; };
            if (std::ranges::any_of(m_ranked, breaks)) {
                brokenBySome.push_back(limitInWords(index));
            }
            if (std::ranges::all_of(m_ranked, breaks)) {
                brokenByAll.push_back(m_limits[index].text);
            }
            if (breaks(&nearest)) {
                missed.push_back(limitInWords(index));
                fields.push_back(fmt::format("limit_{}", index + 1));
            }
        }
        const std::string figures = figuresOf(nearest, fields);
        const std::string failure = brokenByAll.empty()
                                        ? fmt::format("has {} at once", spokenList(brokenBySome))
                                        : fmt::format("meets the limit {}", joined(brokenByAll, ", or "));
        return fmt::format("no design that was tried {}; the nearest {}: {}", failure, described(nearest),
                           figures.empty() ? "it misses " + spokenList(missed) : figures);
    }

    [[nodiscard]] std::string sayChosen(const Design& chosen) const
    {
        const std::string figures =
            figuresOf(chosen, concatenated({m_designs.objectiveFields(), m_designs.limitFields()}));
        if (m_front.size() > 1) {
            return fmt::format("of the {} on the front, the best balanced {}: {}", counted(m_front.size(), "design"),
                               described(chosen), figures);
        }
        return fmt::format("the best design {}: {}{}", described(chosen), figures, againstRivals(chosen));
    }

    [[nodiscard]] std::string againstRivals(const Design& chosen) const
    {
        Names rivals;
        for (const Design* rival : leaders()) {
            if (rival != &chosen && rival->isOnFront && rivals.size() + 1 < mostListed &&
                m_designs.objectiveFields().size() == 1) {
                const double ratio = rival->assessment.objectives[0] / chosen.assessment.objectives[0];
                const bool isTelling = std::isfinite(ratio) && ratio > 0 && ratio != 1;
                rivals.push_back(fmt::format(
                    "{} reaches {}{}", alternativeOf(*rival), valueOf(*rival, "objective_1"),
                    isTelling ? fmt::format(" ({} {})", spokenPercent(ratio), ratio > 1 ? "more" : "less") : ""));
            }
        }
        return rivals.empty()
                   ? ""
                   : fmt::format("; at {} best, {}", rivals.size() == 1 ? "its" : "their", spokenList(rivals));
    }

    [[nodiscard]] std::string spanOfFront() const
    {
        if (m_front.size() < 2) {
            return {};
        }
        const auto spans = mapped<std::string>(m_designs.objectiveFields(), [&](const std::string& field) {
            const auto [low, high] = std::ranges::minmax(m_front, {}, [&](const Design* design) {
                return m_comparison.field(design->firstRun, field).number();
            });
            return fmt::format("{} from {} to {}", labelOf(field), valueOf(*low, field), valueOf(*high, field));
        });
        return fmt::format("The front spans {}.", spokenList(spans));
    }

    [[nodiscard]] std::string conditions() const
    {
        const std::size_t tried = m_designs.all().size();
        const auto within =
            std::ranges::count_if(m_ranked, [](const Design* design) { return design->assessment.isWithinLimits(); });
        Names limits;
        for (std::size_t index = 0; index < m_limits.size(); ++index) {
            limits.push_back(limitInWords(index));
        }
        Names outside;
        for (const Design* leader : m_front.empty() ? m_front : leaders()) {
            if (leader->isNearest && outside.size() < mostListed) {
                outside.push_back(alternativeOf(*leader));
            }
        }
        Names parts{spanOfFront(),
                    fmt::format("The search tried {}{}{}.", counted(tried, "design"),
                                limits.empty() || within == 0
                                    ? ""
                                    : fmt::format("; {} met its limits ({})",
                                                  readableNumber(static_cast<double>(within)), joined(limits, ", ")),
                                tried == m_ranked.size()
                                    ? ""
                                    : fmt::format("; {} had no result",
                                                  readableNumber(static_cast<double>(tried - m_ranked.size())))),
                    outside.empty() ? ""
                                    : fmt::format("No design of {} was within the limits.", joined(outside, " or ")),
                    aggregationInWords(m_comparison)};
        std::erase(parts, "");
        return joined(parts, " ");
    }

    const Comparison& m_comparison;
    const Designs& m_designs;
    const std::vector<Goal::Limit>& m_limits;
    std::vector<const Design*> m_ranked;
    std::vector<const Design*> m_front;
};

} // namespace

Answer answerOfSearch(const Comparison& comparison)
{
    const Designs& designs = *comparison.designs();
    if (const Design* chosen = designs.chosen()) {
        return SearchSpeaker(comparison, designs).answer(*chosen);
    }
    if (std::ranges::all_of(comparison.runs(), [](const Run& run) { return run.status == Status::Infeasible; })) {
        return {};
    }
    return {.sentence =
                fmt::format("No design has a value of {} in all its runs.",
                            spokenList(mapped<std::string>(designs.goal().objectives(), &Goal::Objective::text)))};
}

} // namespace accelscope::answering
