#include "core/plot/kinds/parallel.h"

#include "core/base/error.h"
#include "core/base/readable_units.h"
#include "core/base/text.h"
#include "core/compare/designs.h"
#include "core/compare/field_reader.h"
#include "core/model/declarations.h"
#include "core/plot/notes.h"
#include "core/plot/styles.h"

#include <fmt/core.h>

#include <set>

namespace accelscope {
namespace plot {
namespace {

constexpr std::size_t mostParallelAxes = 24;

Names parallelFields(const PlotInput& input, const Figure& figure)
{
    if (figure.y.size() > mostParallelAxes) {
        throw InputError(fmt::format("parallel coordinates take at most {} fields", mostParallelAxes));
    }
    if (!figure.y.empty()) {
        return figure.y;
    }
    const Designs* designs = input.comparison.designs();
    Names settings = designs != nullptr ? concatenated({designs->alternativeAxes(), designs->searchedAxes()})
                                        : varyingAxes(input.comparison, input.runs);
    settings.resize(std::min(settings.size(), mostParallelAxes));
    return concatenated({settings, designs != nullptr
                                       ? concatenated({designs->limitFields(), designs->objectiveFields()})
                                       : input.comparison.headlineMetrics()});
}

/// Makes the axis for one field, and adds each line's place on it. A field without any value gets none.
void addParallelAxis(const Comparison& comparison, const std::string& field, const std::vector<Value>& values,
                     ParallelPanel& panel)
{
    std::set<Value> distinct(values.begin(), values.end());
    distinct.erase(Value());
    if (distinct.empty()) {
        return;
    }
    const FieldInfo info = comparison.info(field);
    PlotAxis axis{.label = info.label};
    std::map<Value, double> places;
    if (distinct.size() > 1 && std::ranges::all_of(distinct, &Value::isNumber)) {
        const ScaledUnit unit =
            readableUnit(info.unit, std::max(-distinct.begin()->number(), distinct.rbegin()->number()));
        for (const Value& value : distinct) {
            places[value] = value.number() * unit.factor;
        }
        axis.unit = unit.unit;
        axis.low = places.begin()->second;
        axis.high = places.rbegin()->second;
        axis.isLogarithmic = axis.low > 0 && axis.high >= 8 * axis.low;
        if (constexpr std::size_t mostTicks = 12; contains(comparison.axes(), field) && places.size() <= mostTicks) {
            axis.sweptValues = mapped<double>(places, [](const auto& place) { return place.second; });
        }
    } else {
        for (const Value& value : distinct) {
            places[value] = static_cast<double>(axis.categories.size());
            axis.categories.push_back(value.isNumber() ? readableQuantity(value.number(), info.unit)
                                                       : comparison.valueLabel(field, value));
        }
        axis.spanCategories(0.25);
    }
    for (std::size_t line = 0; line < values.size(); ++line) {
        panel.lines[line].values.push_back(values[line].isMissing() ? noNumber : places.at(values[line]));
    }
    panel.axes.push_back(std::move(axis));
}

/// Gives the line's label.
std::string styleByStanding(const Comparison& comparison, const StyleBook& styles, const std::string& standing,
                            ParallelLine& line)
{
    const std::size_t run = line.runs.front();
    line.isLeading = comparison.field(run, "on_front") == Value(true) || standing == "Nearest";
    line.isFaint = !line.isLeading && comparison.field(run, "within_limits") != Value(true);
    line.style = line.isFaint ? Style{.hue = -1, .grey = 170} : Style{.hue = line.isLeading ? 1 : 0};
    const Names& axes = comparison.designs()->alternativeAxes();
    if (axes.empty() || line.isFaint) {
        return standing;
    }
    const Key key = comparison.fields(run, axes);
    line.style = line.isLeading ? Style{.hue = -1} : styles.ofKeys(axes, {key}).front();
    return line.isLeading ? standing : keyLabel(comparison, {}, axes, key, true);
}

/// A search's lines tell its best designs from the beaten ones, and from those that break a limit. Where there are
/// alternatives, the beaten ones have their colours. In a sweep, a run has its own colour.
void styleParallelLines(const Comparison& comparison, ParallelPanel& panel, Plot& plot)
{
    const StyleBook styles(comparison);
    const std::string leading = styles.leadingAxis();
    for (ParallelLine& line : panel.lines) {
        const std::size_t run = line.runs.front();
        const Value standing = comparison.designs() != nullptr ? comparison.field(run, "standing") : Value();
        std::string label;
        if (standing.isText()) {
            label = styleByStanding(comparison, styles, standing.text(), line);
        } else if (const Value value = comparison.field(run, leading); value.isText()) {
            label = comparison.valueLabel(leading, value);
            line.style = styles.ofRun(run);
        }
        if (constexpr std::size_t most = 12;
            !label.empty() && plot.legend.size() < most && findBy(plot.legend, label, &LegendEntry::label) == nullptr) {
            plot.legend.push_back({.label = label, .style = line.style, .shape = Shape::Bars, .isFlat = true});
        }
    }
    if (comparison.designs() != nullptr) {
        std::ranges::stable_sort(plot.legend, std::greater(), [](const LegendEntry& entry) { return entry.style.hue; });
    }
    std::ranges::stable_sort(panel.lines, {},
                             [](const ParallelLine& line) { return std::pair(line.isLeading, !line.isFaint); });
}

void buildParallel(const PlotInput& input, Plot& plot)
{
    const Comparison& comparison = input.comparison;
    const Names fields = parallelFields(input, plot.figure);
    const auto expressions =
        mapped<Expression>(fields, [&](const std::string& text) { return Expression(text, comparison.fieldNames()); });
    FieldReaders field(comparison);
    ParallelPanel panel;
    std::vector<std::vector<Value>> columns(fields.size());
    Key last;
    for (const std::size_t run : input.runs) {
        if (comparison.runs()[run].status == Status::Infeasible ||
            (comparison.designs() != nullptr && field(run, "standing") == Value("Infeasible"))) {
            continue;
        }
        Key key = mapped<Value>(expressions, [&](const Expression& expression) {
            return expression.evaluate([&](const std::string& name) { return field(run, name); });
        });
        if (panel.lines.empty() || key != last) {
            panel.lines.emplace_back();
            for (std::size_t index = 0; index < key.size(); ++index) {
                columns[index].push_back(key[index]);
            }
        }
        panel.lines.back().runs.push_back(run);
        last = std::move(key);
    }
    for (std::size_t index = 0; index < fields.size(); ++index) {
        addParallelAxis(comparison, fields[index], columns[index], panel);
    }
    if (panel.axes.size() < 2) {
        throw NothingToDraw("it needs two fields that the runs have");
    }
    styleParallelLines(comparison, panel, plot);
    nameRuns(comparison, input.runs, plot);
    plot.panels.push_back({.content = std::make_shared<ParallelPanel>(std::move(panel))});
}

Table parallelRows(const Plot& plot)
{
    const auto& panel = plot.panels.front().as<ParallelPanel>();
    Table table("lines", concatenated({{"run"}, mapped<std::string>(panel.axes, &PlotAxis::title)}));
    for (const ParallelLine& line : panel.lines) {
        table.addCell(line.runs.front() + 1);
        for (std::size_t index = 0; index < panel.axes.size(); ++index) {
            const double value = line.values[index];
            const PlotAxis& axis = panel.axes[index];
            table.addCell(axis.categories.empty() || std::isnan(value) ? Value(value) : Value(axis.categoryAt(value)));
        }
    }
    return table;
}

} // namespace

const KindTraits parallelTraits{.build = buildParallel, .rows = parallelRows, .optionalKeys = "y"};

} // namespace plot

std::string parallelValueText(const PlotAxis& axis, double value, int digits)
{
    if (std::isnan(value)) {
        return "none";
    }
    return axis.categories.empty()
               ? readableNumber(value, digits) + (axis.unit.empty() || axis.unit == "%" ? "" : " ") + axis.unit
               : axis.categoryAt(value);
}

} // namespace accelscope
