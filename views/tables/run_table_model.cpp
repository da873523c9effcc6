#include "views/tables/run_table_model.h"

#include "core/base/readable_units.h"
#include "core/base/text.h"
#include "core/compare/field_reader.h"
#include "core/compare/run_tables.h"
#include "views/look.h"
#include "views/plot/primitives.h"
#include "views/tables/plain_table_model.h"
#include "views/text.h"

#include <QGuiApplication>
#include <QPalette>
#include <QPixmap>

#include <numeric>

namespace accelscope {
namespace {

QPixmap markerPixmap(Style style)
{
    constexpr int side = 14;
    QPixmap pixmap(QSize(side, side) * 2);
    pixmap.setDevicePixelRatio(2);
    pixmap.fill(Qt::transparent);
    QPainter painter(&pixmap);
    painter.setRenderHint(QPainter::Antialiasing);
    drawMarker(painter, Theme::forScreen(QGuiApplication::palette(), side), {side / 2.0, side / 2.0}, style, false,
               1.3);
    return pixmap;
}

std::vector<Value> columnOf(const Comparison& comparison, const std::string& name)
{
    std::vector<Value> values;
    values.reserve(comparison.runs().size());
    FieldReader field(comparison, name);
    const bool isNumbering = name == "run";
    for (std::size_t run = 0; run < comparison.runs().size(); ++run) {
        values.push_back(isNumbering ? Value(run) : field(run));
    }
    return values;
}

} // namespace

void RunTableModel::setComparison(std::shared_ptr<const Comparison> comparison, Options options)
{
    beginResetModel();
    m_comparison = std::move(comparison);
    m_styles = std::make_unique<StyleBook>(*m_comparison);
    m_options = options;
    m_columns = {{"run", {.label = "Run"}}};
    for (const std::string& axis : m_comparison->axes()) {
        addColumn(axis, false);
    }
    const std::vector<Run>& runs = m_comparison->runs();
    if (std::ranges::any_of(runs, [](const Run& run) { return run.status != Status::Ok || !run.warnings.empty(); })) {
        m_columns.push_back({"status", {.label = "Status"}});
    }
    for (const std::string& metric :
         options.showsEverything ? m_comparison->metricNames() : m_comparison->headlineMetrics()) {
        addColumn(metric, true);
    }
    for (const std::string& name :
         options.showsEverything ? m_comparison->parameterNames() : std::vector<std::string>()) {
        addColumn(name, false);
    }
    sortRows();
    endResetModel();
}

void RunTableModel::addColumn(const std::string& field, bool isMetric)
{
    if (std::ranges::any_of(m_columns, [&](const Column& column) { return column.field == field; })) {
        return;
    }
    const Value first = m_comparison->runs().empty() ? Value() : m_comparison->field(0, field);
    bool isWorthShowing = !first.isMissing() && !(m_options.hidesEqual && m_comparison->runs().size() > 1);
    FieldReader valueIn(*m_comparison, field);
    for (std::size_t run = 1; run < m_comparison->runs().size() && !isWorthShowing; ++run) {
        isWorthShowing = valueIn(run) != first;
    }
    if (isWorthShowing) {
        m_columns.push_back({field, m_comparison->info(field)});
        if (isMetric && !first.isBoolean() && !first.isText() && !m_comparison->baselineLabel().empty()) {
            m_columns.push_back({field, m_comparison->info(field), true});
        }
    }
}

int RunTableModel::rowCount(const QModelIndex& parent) const
{
    return parent.isValid() ? 0 : static_cast<int>(m_order.size());
}

int RunTableModel::columnCount(const QModelIndex& parent) const
{
    return parent.isValid() ? 0 : static_cast<int>(m_columns.size());
}

Value RunTableModel::changeOf(const Value& own, const Value& base) const
{
    if (!own.isNumber() || !base.isNumber()) {
        return {};
    }
    return m_options.showsDifferences ? own.number() - base.number() : own.number() / base.number();
}

Value RunTableModel::valueOf(std::size_t run, const Column& column) const
{
    const Value own = m_comparison->field(run, column.field);
    const std::optional<std::size_t> baseline = m_comparison->baselineOf(run);
    return column.isChange ? changeOf(own, baseline ? m_comparison->field(*baseline, column.field) : Value()) : own;
}

QString RunTableModel::textOf(std::size_t run, const Column& column) const
{
    const Value value = valueOf(run, column);
    if (column.field == "status" && value == "ok") {
        return m_comparison->runs()[run].warnings.empty() ? "" : "warning";
    }
    if (!column.isChange) {
        return value.isText() || value.isBoolean() ? toQt(m_comparison->valueLabel(column.field, value))
                                                   : cellText(value, column.info.unit);
    }
    if (m_comparison->baselineOf(run) == run) {
        return "base";
    }
    return m_options.showsDifferences
               ? (value.isNumber() && value.number() > 0 ? "+" : "") + cellText(value, column.info.unit)
               : toQt(ratioText(value));
}

QVariant RunTableModel::colourOf(std::size_t run, const Column& column) const
{
    const QPalette palette = QGuiApplication::palette();
    if (column.field == "status") {
        return badColour(palette);
    }
    if (!column.isChange) {
        return {};
    }
    const std::optional<std::size_t> baseline = m_comparison->baselineOf(run);
    const Value own = m_comparison->field(run, column.field);
    const Value base = baseline ? m_comparison->field(*baseline, column.field) : own;
    if (own == base || column.info.better == Better::Neither) {
        return quietColour(palette);
    }
    return (base < own) == (column.info.better == Better::Higher) ? goodColour(palette) : badColour(palette);
}

QString RunTableModel::tipOf(std::size_t run, const Column& column) const
{
    const Run& one = m_comparison->runs()[run];
    if (column.field == "status" || column.field == "run") {
        return tooltipText(trimmed(m_comparison->runLabel(run) + "\n" + one.reason + joined(one.warnings, "\n")));
    }
    const std::optional<std::size_t> baseline = m_comparison->baselineOf(run);
    if (column.isChange) {
        return baseline ? tooltipText("Against " + m_comparison->runLabel(*baseline)) : QString();
    }
    return tooltipText(valueOf(run, column).toString() + " " + column.info.unit);
}

QVariant RunTableModel::data(const QModelIndex& index, int role) const
{
    const std::size_t run = runAt(index.row());
    const Column& column = m_columns[static_cast<std::size_t>(index.column())];
    switch (role) {
    case Qt::DisplayRole:
        return textOf(run, column);
    case Qt::ForegroundRole:
        return colourOf(run, column);
    case Qt::ToolTipRole:
        return tipOf(run, column);
    case Qt::DecorationRole:
        return index.column() == 0 ? QVariant(markerPixmap(m_styles->ofRun(run))) : QVariant();
    case Qt::TextAlignmentRole:
        return static_cast<int>(Qt::AlignVCenter |
                                (valueOf(run, column).isNumber() && !column.isChange ? Qt::AlignRight : Qt::AlignLeft));
    default:
        return {};
    }
}

QVariant RunTableModel::headerData(int section, Qt::Orientation orientation, int role) const
{
    if (orientation != Qt::Horizontal || section < 0 || section >= columnCount()) {
        return {};
    }
    const Column& column = m_columns[static_cast<std::size_t>(section)];
    if (role == Qt::ToolTipRole) {
        return tooltipText(column.isChange
                               ? column.info.label + " against the baseline, " + m_comparison->baselineLabel()
                               : column.field + "\n" + column.info.help);
    }
    if (role != Qt::DisplayRole) {
        return {};
    }
    return column.isChange ? QString(m_options.showsDifferences ? "Δ" : "ratio") : headerText(column.info);
}

void RunTableModel::sortRows()
{
    const std::vector<Value> values = columnOf(*m_comparison, m_sortedBy.field);
    const double sign = m_sortOrder == Qt::AscendingOrder ? 1 : -1;
    std::vector<std::pair<double, std::size_t>> numbers; // sorting these is several times as fast as sorting Values
    std::vector<std::size_t> missing;
    numbers.reserve(values.size());
    m_order.clear();
    for (std::size_t run = 0; run < values.size(); ++run) {
        const std::optional<std::size_t> baseline = m_comparison->baselineOf(run);
        const Value key =
            m_sortedBy.isChange ? changeOf(values[run], baseline ? values[*baseline] : Value()) : values[run];
        if (key.isNumber()) {
            numbers.emplace_back(sign * key.number(), run);
        } else {
            (key.isMissing() ? missing : m_order).push_back(run);
        }
    }
    std::ranges::stable_sort(m_order, [&](std::size_t a, std::size_t b) {
        return sign > 0 ? values[a] < values[b] : values[b] < values[a];
    });
    std::ranges::stable_sort(numbers, [](const auto& a, const auto& b) { return a.first < b.first; });
    m_order.insert(m_order.begin(), numbers.size(), 0);
    std::ranges::transform(numbers, m_order.begin(), [](const auto& number) { return number.second; });
    m_order.insert(m_order.end(), missing.begin(), missing.end());
}

void RunTableModel::sort(int column, Qt::SortOrder order)
{
    if (column >= 0 && column < columnCount()) {
        m_sortedBy = m_columns[static_cast<std::size_t>(column)];
        m_sortOrder = order;
        beginResetModel();
        sortRows();
        endResetModel();
    }
}

void RunTableModel::gather(const std::vector<bool>& runs)
{
    beginResetModel();
    std::ranges::stable_partition(m_order, [&](std::size_t run) { return run < runs.size() && runs[run]; });
    endResetModel();
}

} // namespace accelscope
