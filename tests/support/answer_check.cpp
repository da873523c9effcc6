#include "tests/support/answer_check.h"

#include "core/base/collections.h"
#include "core/base/statistics.h"
#include "core/base/text.h"
#include "core/compare/answer/answer.h"
#include "core/compare/baseline.h"
#include "core/compare/designs.h"
#include "core/compare/phrases.h"
#include "core/study/question.h"

#include <map>
#include <regex>

namespace accelscope::testing {
namespace {

using Words = std::vector<std::string>;
using Place = std::map<std::string, Value>;

/// An alternative: where it lies on the axes, and each field's values over the seeds.
struct Point {
    Place place;
    std::map<std::string, std::vector<double>> values;

    [[nodiscard]] double at(const std::string& field) const { return mean(values.at(field)); }
};
using Points = std::vector<Point>;

Words numbersIn(const std::string& text)
{
    static const std::regex number("[0-9]([0-9,.e]*[0-9])?");
    return {std::sregex_token_iterator(text.begin(), text.end(), number), std::sregex_token_iterator()};
}

std::vector<Points> splitBy(const Points& points, const std::function<bool(const std::string&)>& isKept)
{
    std::map<Place, Points> groups;
    for (const Point& point : points) {
        Place key = point.place;
        std::erase_if(key, [&](const auto& axis) { return !isKept(axis.first); });
        groups[key].push_back(point);
    }
    return mapped<Points>(groups, [](const auto& group) { return group.second; });
}

class AnswerCheck {
public:
    AnswerCheck(const Comparison& comparison, ResultSource& source)
        : m_comparison(comparison), m_question(readQuestion(comparison.experiment().study.answer)),
          m_answer(answerOf(comparison, [&](const Run& run) { return source.withTables(run); })),
          m_numbers(numbersIn(m_answer.sentence + " " + m_answer.conditions)), m_metric(m_question.metrics.at(0))
    {
        const auto against = matchBaselines(
            comparison, parseTerms(m_question.against.empty() ? comparison.baselineSelector() : m_question.against));
        for (std::size_t run = 0; run < comparison.runs().size(); ++run) {
            const std::optional<std::size_t> over = m_question.isRelative ? against[run] : std::nullopt;
            const auto result = m_question.table.empty() ? nullptr : source.withTables(comparison.runs()[run]);
            const Table* table = result ? result->findTable(m_question.table) : nullptr;
            for (std::size_t row = 0; over != run && row < (table != nullptr ? table->rowCount() : 1); ++row) {
                add(run, table, row, over);
            }
        }
    }

    std::string fault()
    {
        switch (m_question.form) {
        case Question::Form::Best:
            checkBest();
            break;
        case Question::Form::Change:
            std::ranges::for_each(m_question.compare, [&](const std::string& axis) { checkChange(axis); });
            break;
        case Question::Form::Each:
            std::ranges::for_each(
                splitBy(m_points, [&](const auto& axis) { return contains(m_question.compare, axis); }),
                [&](const Points& group) { expectEnds(group); });
            break;
        default:
            expectEnds(m_points);
        }
        if (!m_answer.problem.empty() || m_expected == 0) {
            m_lacking.push_back("anything to check " + m_answer.problem);
        }
        return m_lacking.empty() ? ""
                                 : m_answer.sentence + " " + m_answer.conditions + " lacks " + joined(m_lacking, ", ");
    }

private:
    void add(std::size_t run, const Table* table, std::size_t row, std::optional<std::size_t> over)
    {
        const auto field = [&](const std::string& name) {
            return table != nullptr && table->findColumn(name) ? table->at(row, name) : m_comparison.field(run, name);
        };
        Words fields = table != nullptr ? table->columns() : m_comparison.fieldNames();
        if (!field(m_metric).isNumber() || (!m_question.caseName.empty() && field("case") != m_question.caseName) ||
            (!m_question.filter.empty() &&
             !Expression(m_question.filter, fieldsOffered(m_comparison, m_question.table)).holds(field))) {
            return;
        }
        Place place;
        for (const std::string& axis : m_comparison.axes()) {
            place[axis] = m_comparison.isReplicate(axis) ? Value() : field(axis);
        }
        for (std::size_t key = 0; table != nullptr && key < m_comparison.findTable(table->name())->keyColumns; ++key) {
            place[fields[key]] = field(fields[key]);
        }
        Point* point = findBy(m_points, place, &Point::place);
        point = point != nullptr ? point : &m_points.emplace_back(Point{place});
        for (const std::string& name : fields) {
            if (field(name).isNumber()) {
                point->values[name].push_back(
                    field(name).number() / (over && name == m_metric ? m_comparison.field(*over, name).number() : 1));
            }
        }
    }

    void expectOneOf(const Words& spellings)
    {
        ++m_expected;
        if (std::ranges::none_of(spellings,
                                 [&](const auto& text) { return contains(m_numbers, numbersIn(text).at(0)); })) {
            m_lacking.push_back(spellings[0]);
        }
    }

    void expectValue(double value)
    {
        expectOneOf({spokenValue(m_comparison, m_metric, value, m_question.table), spokenRatio(value)});
    }

    void expectEnds(const Points& points)
    {
        const auto [low, high] =
            std::ranges::minmax(mapped<double>(points, [&](const Point& one) { return one.at(m_metric); }));
        expectValue(low);
        expectValue(high);
    }

    void expectRatios(const std::vector<double>& ratios)
    {
        for (const double ratio : {std::ranges::min(ratios), std::ranges::max(ratios)}) {
            if (ratio != 1) {
                expectOneOf({spokenRatio(ratio), spokenPercent(ratio)});
            }
        }
    }

    void checkBest()
    {
        const auto isCondition = [&](const std::string& axis) {
            return m_question.compare.empty() ? axis == m_question.forEach || isWorkloadAxis(m_comparison, axis)
                                              : !contains(m_question.compare, axis);
        };
        const Better goal =
            m_question.goal != Better::Neither ? m_question.goal : m_comparison.info(m_metric, m_question.table).better;
        const std::vector<Points> contests = splitBy(m_points, isCondition);
        const bool isListed = !m_question.says.empty() && !m_question.forEach.empty();
        std::vector<double> margins;
        for (Points entrants : contests) {
            std::erase_if(entrants, [&](const Point& one) {
                return !m_question.limit.empty() &&
                       !Expression(m_question.limit, m_comparison.fieldNames()).holds([&](const auto& name) {
                           return one.at(name);
                       });
            });
            std::ranges::stable_sort(entrants, {}, [&](const Point& one) {
                return goal == Better::Lower ? one.at(m_metric) : -one.at(m_metric);
            });
            if (entrants.empty()) {
                continue;
            }
            if (contests.size() == 1 || isListed) {
                expectValue(entrants[0].at(m_metric));
            }
            if (entrants.size() > 1 && !isListed) {
                margins.push_back(entrants[0].at(m_metric) / entrants[1].at(m_metric));
            }
            for (const std::string& axis : m_question.compare) {
                const std::string name = m_comparison.valueLabel(axis, entrants[0].place.at(axis));
                const std::string claim = m_answer.sentence.substr(0, m_answer.sentence.find(": "));
                if (lowerCase(claim).find(lowerCase(name)) == std::string::npos) {
                    m_lacking.push_back("the winner, " + name);
                }
            }
        }
        if (!margins.empty()) {
            expectRatios(margins);
        }
    }

    void checkChange(const std::string& axis)
    {
        auto values = mapped<Value>(m_points, [&](const Point& one) { return one.place.at(axis); });
        if (values[0].isNumber()) {
            std::sort(values.begin(), values.end());
        }
        for (const Points& group : splitBy(m_points, [&](const auto& other) { return other == m_question.forEach; })) {
            for (const std::string& metric : m_question.metrics) {
                std::vector<double> firsts;
                std::vector<double> lasts;
                std::vector<double> ratios;
                for (const Points& line : splitBy(group, [&](const auto& other) { return other != axis; })) {
                    const auto on = [&](const Point& one) { return one.place.at(axis); };
                    if (const Point *from = findBy(line, values.front(), on), *to = findBy(line, values.back(), on);
                        from != nullptr && to != nullptr) {
                        ratios.push_back(lasts.emplace_back(to->at(metric)) / firsts.emplace_back(from->at(metric)));
                    }
                }
                expectRatios(m_question.isRelative ? std::vector{geometricMean(firsts), geometricMean(lasts)} : ratios);
            }
        }
    }

    const Comparison& m_comparison;
    Question m_question;
    Answer m_answer;
    Words m_numbers;
    std::string m_metric;
    Points m_points;
    Words m_lacking;
    int m_expected = 0;
};

} // namespace

std::string answerFault(const Comparison& comparison, ResultSource& source)
{
    if (comparison.designs() != nullptr) {
        return comparison.designs()->front().empty() ? "the search found no design within its limits" : "";
    }
    return readQuestion(comparison.experiment().study.answer).metrics.empty() ? "the study's answer names no metric"
                                                                              : AnswerCheck(comparison, source).fault();
}

} // namespace accelscope::testing
