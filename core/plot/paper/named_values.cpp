#include "core/plot/paper/named_values.h"

#include "core/base/collections.h"
#include "core/base/error.h"
#include "core/base/text.h"
#include "core/formats/latex_text.h"
#include "core/plot/chart/cells.h"
#include "core/plot/paper/number_form.h"

#include <fmt/core.h>

#include <algorithm>

namespace accelscope {
namespace {

template <typename Enumeration>
Enumeration enumeratorOf(const std::string& key, const std::string& word)
{
    const std::vector<std::string>& words = findBy(figureKeys(), key, &FigureKey::name)->words;
    if (!word.empty() && !contains(words, lowerCase(word))) {
        throw InputError(unknownWord(key, word, words));
    }
    return static_cast<Enumeration>(word.empty() ? 0 : std::ranges::find(words, lowerCase(word)) - words.begin());
}

double combinedValue(const Comparison& comparison, ResultSource& source, const Figure& figure)
{
    const std::vector<std::size_t> runs = plot::selectRuns(comparison, figure);
    plot::Roles roles{.values = figure.y};
    std::ranges::copy_if(plot::varyingAxes(comparison, runs), std::back_inserter(roles.replicates),
                         [&](const std::string& axis) { return comparison.isReplicate(axis); });
    const plot::Cells cells = plot::gatherCells(comparison, figure, roles, runs, source);
    if (cells.all.empty()) {
        throw InputError(runs.empty() ? "no run meets its filter" : "none of its runs has that number");
    }
    return cells.all.front().point.y;
}

} // namespace

std::string evaluateNamedValue(const Comparison& comparison, ResultSource& source, const NamedValue& named)
{
    const bool isBare = named.unit == "none";
    try {
        Figure figure{.kind = FigureKind::Table,
                      .table = named.table,
                      .caseName = named.caseName,
                      .filter = named.filter,
                      .y = {named.value},
                      .aggregate =
                          enumeratorOf<Aggregate>("aggregate", named.aggregate.empty() ? "min" : named.aggregate),
                      .normalize = enumeratorOf<Normalize>("normalize", named.normalize),
                      .units = {isBare ? "" : named.unit}};
        figure.digits.resize(named.digits.empty() ? 0 : 1, named.digits);
        checkFigure(comparison, figure);
        const double number = combinedValue(comparison, source, figure);
        figure.aggregate = Aggregate::Max;
        if (named.aggregate.empty() && combinedValue(comparison, source, figure) != number) {
            throw InputError("it differs between runs or rows. Pick one with filter, or combine them with aggregate");
        }
        const plot::NumberForm form = plot::numberForm(comparison, figure, 0, {number});
        // "12 millions of cycles" heads a column, but a sentence has "12 million cycles".
        std::string unit = replacedAll(replacedAll(form.unit, "llions", "llion"), "thousands", "thousand");
        unit = isBare ? "" : replacedAll(unit, " of ", " ");
        return form(number) + (unit.empty() || unit == "%" || unit == "×" ? "" : " ") + unit;
    } catch (const InputError& error) {
        throw InputError(
            fmt::format("the value {}: {}", inQuotes(named.name), replacedAll(error.what(), "the figure '': ", "")));
    }
}

std::string latexMacro(const std::string& name, const std::string& text)
{
    std::string body = text.starts_with('-') ? "$-$" + latexText(text.substr(1)) : latexText(text);
    if (const std::size_t space = body.find(' '); space != std::string::npos) {
        body[space] = '~';
    }
    return fmt::format("\\newcommand{{\\{}}}{{{}}}\n", name, body);
}

} // namespace accelscope
