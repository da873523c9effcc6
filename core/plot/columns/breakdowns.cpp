#include "core/base/collections.h"
#include "core/base/readable_units.h"
#include "core/plot/columns/side_by_side.h"
#include "core/plot/selection.h"

#include <fmt/core.h>

#include <cmath>

namespace accelscope {
namespace {

using Results = std::vector<std::shared_ptr<const Result>>;

/// A table's column, summed for each value of another.
struct Division {
    std::string table;
    std::string part;
    std::string amount;
    std::string layer; ///< if not empty, only this layer's rows count
};

bool hasColumns(const TableDeclaration& table, const std::vector<std::string>& names)
{
    return std::ranges::all_of(
        names, [&](const std::string& name) { return findBy(table.columns, name, &Metric::name) != nullptr; });
}

/// What a stacked figure divides a whole run into; or a layer, if some table has the same columns for each layer.
std::optional<Division> divisionOf(const Comparison& comparison, const Figure& figure, const std::string& layer)
{
    const TableDeclaration* table = comparison.findTable(figure.table);
    if (figure.kind != FigureKind::Stacked || table == nullptr || figure.y.size() != 1 || figure.series.size() != 1 ||
        !figure.filter.empty()) {
        return std::nullopt;
    }
    Division division{figure.table, hasColumns(*table, {figure.x}) ? figure.x : figure.series[0], figure.y[0]};
    if (division.part == "layer" || !hasColumns(*table, {division.part, division.amount})) {
        return std::nullopt;
    }
    for (const std::string& name : layer.empty() ? plot::Names() : comparison.tableNames()) {
        if (hasColumns(*comparison.findTable(name), {"layer", division.part, division.amount})) {
            return Division{name, division.part, division.amount, layer};
        }
    }
    return division;
}

/// Each part, with its amount in each result that has it.
std::vector<std::pair<Value, std::vector<Estimate>>> partsOf(const Division& division, const Results& results)
{
    std::vector<std::pair<Value, std::vector<Estimate>>> parts;
    for (std::size_t column = 0; column < results.size(); ++column) {
        const Table* table = results[column]->findTable(division.table);
        const bool isUsable =
            table != nullptr && table->findColumn(division.part) && table->findColumn(division.amount);
        for (std::size_t row = 0; isUsable && row < table->rowCount(); ++row) {
            const Value& amount = table->at(row, division.amount);
            if (!amount.isNumber() || (!division.layer.empty() && table->at(row, "layer") != division.layer)) {
                continue;
            }
            auto* part = findBy(parts, table->at(row, division.part), [](const auto& one) { return one.first; });
            part = part != nullptr
                       ? part
                       : &parts.emplace_back(table->at(row, division.part), std::vector<Estimate>(results.size()));
            part->second[column].values.resize(1);
            part->second[column].values[0] += amount.number();
        }
    }
    return parts;
}

/// All parts share the unit and the decimals of the largest, so that they can be read down the column.
KeyNumber partOf(const Estimate& own, const Estimate* first, const FieldInfo& info, double largest)
{
    const ScaledUnit scaled = readableUnit(info.unit, largest);
    const int decimals = std::clamp(2 - static_cast<int>(std::floor(std::log10(largest * scaled.factor))), 0, 9);
    const auto digits = [&](double value) { return fmt::format("{:.{}f}", std::abs(value) * scaled.factor, decimals); };
    const double amount = own.empty() ? 0 : own.mean();
    KeyNumber number{.share = std::abs(amount) / largest};
    if (!own.empty()) {
        number.value = (amount < 0 ? "−" : "") + digits(amount) + (scaled.unit == "%" ? "" : " ") + scaled.unit;
    }
    if (const double base = first == nullptr || first->empty() ? 0 : first->mean();
        first != nullptr && digits(amount - base) != digits(0)) {
        number.change = {(amount > base ? "+" : "−") + digits(amount - base),
                         changeOf({.values = {amount}}, {.values = {base}}, info).verdict};
    }
    return number;
}

void addDivision(SideBySide& page, const Comparison& comparison, const Figure& figure, const Division& division,
                 const Results& results)
{
    constexpr std::size_t mostParts = 16;
    const auto sizeOf = [](const Estimate& amount) { return amount.empty() ? 0 : std::abs(amount.mean()); };
    auto parts = partsOf(division, results);
    double largest = 0;
    std::erase_if(parts, [&](const auto& part) {
        const double size = std::ranges::max(mapped<double>(part.second, sizeOf));
        largest = std::max(largest, size);
        return size == 0;
    });
    if (parts.size() < 2 || parts.size() > mostParts) {
        return;
    }
    const FieldInfo info = comparison.info(division.amount, division.table);
    const plot::Renamer rename(figure);
    for (std::size_t column = 0; column < results.size(); ++column) {
        NumberGroup group{info.label + " by " + midSentence(comparison.info(division.part, division.table).label) +
                          (division.layer.empty() ? "" : ", in " + division.layer)};
        for (const auto& [name, amounts] : parts) {
            const Estimate& own = amounts[column];
            group.numbers.push_back(partOf(own, column == 0 ? nullptr : amounts.data(), info, largest));
            group.numbers.back().label = plot::keyLabel(comparison, division.table, {division.part}, {name}, true);
            rename(group.numbers.back().label);
        }
        page.columns[column].breakdowns.push_back(std::move(group));
    }
}

Estimate ofLayer(const Result& result, const std::string& tableName, const std::string& layer,
                 const std::string& metric)
{
    const Table* table = result.findTable(tableName);
    for (std::size_t row = 0; table != nullptr && table->findColumn(metric) && row < table->rowCount(); ++row) {
        if (table->at(row, "layer") == layer && table->at(row, metric).isNumber()) {
            return {.values = {table->at(row, metric).number()}};
        }
    }
    return {};
}

/// The headline metrics that a table with a row for each layer has too.
void addLayerNumbers(SideBySide& page, const Comparison& comparison, const Results& results)
{
    constexpr std::size_t most = 3;
    const std::vector<std::string> names = comparison.tableNames();
    const auto table = std::ranges::find_if(names, [&](const std::string& name) {
        return comparison.findTable(name)->keyColumns == 1 && comparison.findTable(name)->columns.at(0).name == "layer";
    });
    for (const std::string& metric : table == names.end() ? plot::Names() : comparison.headlineMetrics()) {
        const auto amounts = mapped<Estimate>(
            results, [&](const auto& result) { return ofLayer(*result, *table, page.subject, metric); });
        const FieldInfo info = comparison.info(metric, *table);
        const auto lacking = static_cast<std::size_t>(std::ranges::count_if(amounts, &Estimate::empty));
        if (results.size() - lacking < std::min<std::size_t>(results.size(), 2) ||
            page.columns[0].layer.numbers.size() == most) {
            continue;
        }
        for (std::size_t column = 0; column < results.size(); ++column) {
            const Estimate& own = amounts[column];
            page.columns[column].layer.title = "Layer " + page.subject;
            page.columns[column].layer.numbers.push_back(
                {.label = info.label,
                 .value = own.empty() ? "" : spokenQuantity(own.mean(), info.unit),
                 .change = column == 0 ? Change() : changeOf(own, amounts[0], info)});
        }
    }
}

} // namespace

void addBreakdowns(SideBySide& page, const Comparison& comparison, ResultSource& source)
{
    const auto results = mapped<std::shared_ptr<const Result>>(
        page.columns, [&](const SideColumn& column) { return source.withTables(comparison.runs()[column.runs[0]]); });
    if (!page.subject.empty() && !page.columns.empty()) {
        addLayerNumbers(page, comparison, results);
    }
    // A picture may offer the whole run among its subjects.
    const bool isLayer = !page.columns.empty() && !page.columns[0].layer.numbers.empty();
    for (const Figure& figure :
         comparison.descriptors().size() == 1 ? figuresOfSimulators(comparison) : std::vector<Figure>()) {
        if (const std::optional<Division> division = divisionOf(comparison, figure, isLayer ? page.subject : "")) {
            addDivision(page, comparison, figure, *division, results);
        }
    }
}

} // namespace accelscope
