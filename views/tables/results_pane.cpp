#include "views/tables/results_pane.h"

#include "core/base/collections.h"
#include "core/base/text.h"
#include "views/flow_layout.h"
#include "views/look.h"
#include "views/tables/metric_delegate.h"
#include "views/text.h"

#include <QBoxLayout>
#include <QButtonGroup>
#include <QComboBox>
#include <QHeaderView>
#include <QLabel>
#include <QLineEdit>
#include <QMenu>
#include <QStackedWidget>
#include <QTableView>
#include <QToolButton>

namespace accelscope {
namespace {

// A chip's object name is one of these, or "table:" and a table's name.
constexpr const char* alternativesChip = "showAlternatives";
constexpr const char* runsChip = "showRuns";
constexpr const char* selectedChip = "showSelected";
constexpr const char* networkChip = "showNetwork";

struct TableOffer {
    QString name;
    std::string title;
    std::string help;
};

/// Adds what its rows are, as in "Energy by level and tensor", where its label does not say so.
std::string titleOf(const TableDeclaration& table)
{
    const std::string label = lowerCase(table.label);
    std::vector<std::string> keys;
    for (std::size_t index = 0; index < std::min(table.keyColumns, table.columns.size()); ++index) {
        keys.push_back(midSentence(table.columns[index].label));
    }
    const bool saysSo = keys.empty() || keys.size() > 2 || label.find(' ') != std::string::npos ||
                        label.starts_with(lowerCase(keys[0]));
    return saysSo ? table.label : table.label + " by " + spokenList(keys);
}

std::vector<TableOffer> tablesOf(const Comparison& comparison)
{
    const bool hasSeeds = !seedAxisOf(comparison).empty();
    std::vector<TableOffer> offers{{alternativesChip, "Alternatives", "Each alternative, against its baseline"}};
    if (hasSeeds) {
        offers.push_back({runsChip, "Runs, seed by seed", "Each run, against the baseline's run with the same seed"});
    }
    offers.push_back({selectedChip, "All settings and metrics",
                      "Every parameter and metric of the selected runs, and their differences"});
    for (const Descriptor* descriptor : comparison.descriptors()) {
        for (const TableDeclaration& table : descriptor->tables) {
            if (comparison.findTable(table.name) == &table) {
                offers.push_back({"table:" + toQt(table.name), titleOf(table), table.help});
            }
        }
    }
    if (comparison.findParameter("workload") != nullptr) {
        offers.push_back({networkChip, "The network's shapes", "The layers of the selected run's workload"});
    }
    return offers;
}

} // namespace

ResultsPane::ResultsPane(QWidget* parent)
    : QFrame(parent), m_chosen(alternativesChip), m_runs(new RunTableModel), m_plain(new PlainTableModel),
      m_cells(new MetricDelegate(this)), m_runView(makeTableView(m_runs)), m_plainView(makeTableView(m_plain)),
      m_chips(new QWidget), m_tables(new QButtonGroup(this)), m_pages(new QStackedWidget), m_filter(new QLineEdit),
      m_caption(makeLabel({}, "quiet")), m_notes(makeLabel({}, "warning")), m_column(new QComboBox)
{
    setRole(this, "card");
    m_runView->setObjectName("runs");
    m_runView->setAccessibleName("Alternatives and their metrics");
    m_runView->setContextMenuPolicy(Qt::CustomContextMenu);
    m_runView->setItemDelegate(m_cells);
    m_plainView->setObjectName("table");
    m_plainView->setAccessibleName("A table of the selected runs");
    connect(m_plainView->selectionModel(), &QItemSelectionModel::currentRowChanged, this,
            &ResultsPane::announceSubject);
    m_column->setObjectName("linedUp");
    m_column->setAccessibleName("The column to line up");
    m_column->setToolTip("Line one column up across the selected runs, sorted by each row's share of the difference");
    m_column->hide();
    m_filter->setObjectName("tableFilter");
    m_filter->setAccessibleName("Filter the rows");
    m_filter->setPlaceholderText("Filter by words or a condition");
    m_filter->setToolTip(tooltipText("Words that a row must hold, or a condition such as latency_ms<5. A heading's "
                                     "tooltip gives its field's name."));
    m_filter->addAction(icon("funnel"), QLineEdit::LeadingPosition);
    m_filter->setClearButtonEnabled(true);
    m_filter->setFixedWidth(20 * fontInfo().pixelSize());
    m_caption->setObjectName("remark");
    m_notes->setObjectName("tableNotes");
    m_notes->setTextInteractionFlags(Qt::TextSelectableByMouse);
    m_notes->setFocusPolicy(Qt::NoFocus);
    layOutParts();

    connect(m_tables, &QButtonGroup::buttonClicked, this,
            [this](const QAbstractButton* chip) { choose(chip->objectName()); });
    connect(m_column, &QComboBox::currentIndexChanged, this, &ResultsPane::requestChanged);
    connect(m_filter, &QLineEdit::textChanged, this,
            [this] { request().kind == TableRequest::Kind::Runs ? emit sheetWanted() : emit requestChanged(); });
    connect(m_runs, &RunTableModel::sortWanted, this, [this](const std::string& field, bool isDescending) {
        m_sortedBy = field;
        m_isDescending = isDescending;
        emit sheetWanted();
    });
    connect(m_runView->selectionModel(), &QItemSelectionModel::selectionChanged, this, &ResultsPane::announceSelection);
    connect(m_runView, &QTableView::activated, this, &ResultsPane::showSelectedRuns);
    connect(m_runView, &QWidget::customContextMenuRequested, this, &ResultsPane::showRunMenu);
}

void ResultsPane::layOutParts()
{
    m_chips->setLayout(new FlowLayout(space::tight));
    m_pages->addWidget(m_runView);
    m_pages->addWidget(m_plainView);
    auto* tools = new QHBoxLayout;
    tools->setSpacing(space::small);
    tools->addWidget(m_caption, 1);
    tools->addWidget(m_column);
    tools->addWidget(m_filter);
    tools->addWidget(makeOptionsButton());
    auto* column = new QVBoxLayout(this);
    column->setContentsMargins(space::medium, space::medium, space::medium, space::small);
    column->setSpacing(space::small);
    column->addWidget(m_chips);
    column->addLayout(tools);
    column->addWidget(m_pages, 1);
    column->addWidget(m_notes);
}

QWidget* ResultsPane::makeOptionsButton()
{
    QToolButton* button = makeIconButton("three-dots", "tableOptions", "Options of the table");
    auto* menu = new QMenu(button);
    m_pin = menu->addAction("Pin the selected row as the baseline", this, [this] {
        if (const std::optional<std::size_t> alternative = onlySelected()) {
            emit baselinePinned(m_runs->sheet()->alternatives().selectorOf(*alternative));
        }
    });
    m_pin->setObjectName("pinBaseline");
    m_pin->setEnabled(false);
    menu->addSeparator();
    const auto addOption = [&](const QString& text, const QString& name) {
        QAction* action = menu->addAction(text);
        action->setObjectName(name);
        action->setCheckable(true);
        connect(action, &QAction::toggled, this, &ResultsPane::sheetWanted);
        connect(action, &QAction::toggled, this, &ResultsPane::requestChanged);
        return action;
    };
    m_differences = addOption("Show differences instead of ratios", "showDifferences");
    m_byChange = addOption("Sort by the change, not the value", "sortByChange");
    m_everything = addOption("Show all metrics and parameters", "showEverything");
    m_hideEqual = addOption("Hide what is equal", "hideEqual");
    button->setMenu(menu);
    button->setPopupMode(QToolButton::InstantPopup);
    return button;
}

void ResultsPane::setComparison(std::shared_ptr<const Comparison> comparison)
{
    m_comparison = std::move(comparison);
    updateChips();
    showChosen();
}

void ResultsPane::updateChips()
{
    const std::vector<TableOffer> offers = tablesOf(*m_comparison);
    const QList<QAbstractButton*> old = m_tables->buttons();
    if (std::ranges::equal(offers, old, {}, &TableOffer::name, &QObject::objectName)) {
        return;
    }
    qDeleteAll(old);
    QWidgetList order;
    for (const TableOffer& offer : offers) {
        QToolButton* chip = makeChip(toQt(offer.title));
        chip->setObjectName(offer.name);
        chip->setToolTip(tooltipText(offer.help));
        m_tables->addButton(chip);
        m_chips->layout()->addWidget(chip);
        order << chip;
    }
    order << m_column << m_filter << findChild<QWidget*>("tableOptions") << m_runView << m_plainView;
    for (qsizetype index = 1; index < order.size(); ++index) {
        setTabOrder(order[index - 1], order[index]);
    }
    if (m_chips->findChild<QAbstractButton*>(m_chosen) == nullptr) {
        m_chosen = alternativesChip;
    }
    const QSignalBlocker quiet(m_filter);
    m_filter->clear();
}

void ResultsPane::setAbsentTables(std::vector<std::string> names)
{
    m_absentTables = std::move(names);
    hideAbsentTables();
}

/// The chosen one stays, so that an edit does not take the user elsewhere.
void ResultsPane::hideAbsentTables()
{
    for (QAbstractButton* chip : m_tables->buttons()) {
        chip->setVisible(chip->isChecked() ||
                         !contains(m_absentTables, chip->objectName().section(':', 1).toStdString()));
    }
}

void ResultsPane::choose(const QString& table)
{
    const bool wasSheet = request().kind == TableRequest::Kind::Runs;
    const bool isSame = std::exchange(m_chosen, table) == table;
    if (!isSame && !(wasSheet && request().kind == TableRequest::Kind::Runs)) {
        const QSignalBlocker quiet(m_filter);
        m_filter->clear(); // it was written for other rows
    }
    showChosen();
}

void ResultsPane::showChosen()
{
    const TableRequest wanted = request();
    const TableDeclaration* declared = m_comparison->findTable(wanted.table);
    {
        const QSignalBlocker quiet(m_column);
        m_column->clear();
        m_column->addItem("All columns");
        for (std::size_t index = declared != nullptr ? declared->keyColumns : 0;
             declared != nullptr && index < declared->columns.size(); ++index) {
            m_column->addItem("Line up: " + toQt(declared->columns[index].label), toQt(declared->columns[index].name));
        }
        m_column->setCurrentIndex(std::max(0, m_column->findData(toQt(wanted.column))));
    }
    m_chips->findChild<QAbstractButton*>(m_chosen)->setChecked(true);
    hideAbsentTables();
    m_column->setVisible(declared != nullptr && m_comparison->runs().size() > 1);
    m_pages->setCurrentIndex(wanted.kind == TableRequest::Kind::Runs ? 0 : 1);
    emit sheetWanted();
    emit requestChanged();
}

void ResultsPane::showSelectedRuns()
{
    choose(selectedChip);
}

RunSheet::Options ResultsPane::sheetOptions() const
{
    return {.seeds = m_chosen == runsChip ? Alternatives::Seeds::Apart : Alternatives::Seeds::Joined,
            .showsDifferences = m_differences->isChecked(),
            .showsEverything = m_everything->isChecked(),
            .hidesEqual = m_hideEqual->isChecked(),
            .filter = request().kind == TableRequest::Kind::Runs ? m_filter->text().toStdString() : "",
            .sortedBy = m_sortedBy,
            .isDescending = m_isDescending,
            .sortsByChange = m_byChange->isChecked()};
}

TableRequest ResultsPane::request() const
{
    using enum TableRequest::Kind;
    const std::map<QString, TableRequest::Kind> kinds{
        {alternativesChip, Runs}, {runsChip, Runs}, {selectedChip, Selected}, {networkChip, Network}};
    return {kinds.contains(m_chosen) ? kinds.at(m_chosen) : Declared, m_chosen.section(':', 1).toStdString(),
            m_column->currentData().toString().toStdString(), m_hideEqual->isChecked(), m_filter->text().toStdString()};
}

void ResultsPane::setSheet(std::shared_ptr<const StyledSheet> sheet)
{
    const QModelIndex current = m_runView->currentIndex();
    m_runs->setSheet(std::move(sheet));
    const std::vector<RunSheet::Column>& columns = m_runs->sheet()->columns();
    const auto sorted = std::ranges::find(columns, m_sortedBy, &RunSheet::Column::field);
    {
        const QSignalBlocker quiet(m_runView->horizontalHeader());
        m_runView->horizontalHeader()->setSortIndicator(
            sorted == columns.end() ? -1 : static_cast<int>(sorted - columns.begin()),
            m_isDescending ? Qt::DescendingOrder : Qt::AscendingOrder);
    }
    m_runView->selectionModel()->setCurrentIndex(m_runs->index(current.row(), current.column()),
                                                 QItemSelectionModel::NoUpdate);
    selectRows();
    m_needsFitting = true;
    fitSheet();
}

/// The metrics' bars get the width that is left over.
void ResultsPane::fitSheet()
{
    if (!isVisible() || m_runs->sheet() == nullptr) {
        return;
    }
    if (std::exchange(m_needsFitting, false)) {
        m_cells->measure(*m_runs);
    }
    fitColumns(*m_runView);
    const std::vector<RunSheet::Column>& columns = m_runs->sheet()->columns();
    const auto metrics = static_cast<int>(std::ranges::count_if(columns, &RunSheet::Column::isMetric));
    const int spare = width() - 2 * space::wide - m_runView->horizontalHeader()->length();
    for (int column = 0; column < std::ssize(columns) && spare > 0; ++column) {
        if (columns[static_cast<std::size_t>(column)].isMetric) {
            m_runView->setColumnWidth(column,
                                      m_runView->columnWidth(column) + std::min(spare / metrics, 4 * space::wide));
        }
    }
}

void ResultsPane::showEvent(QShowEvent* /*event*/)
{
    fitSheet();
    emit shown();
}

void ResultsPane::resizeEvent(QResizeEvent* /*event*/)
{
    fitSheet();
}

void ResultsPane::setTable(AnnotatedTable table)
{
    setCaption(table.remark, table.filterProblem);
    m_notes->hide();
    m_plain->setTable(std::move(table));
    m_plainView->horizontalHeader()->setSortIndicator(-1, Qt::AscendingOrder);
    fitColumns(*m_plainView);
    selectSubject();
}

void ResultsPane::setCaption(const std::string& text, const std::string& filterProblem)
{
    m_caption->setText(toQt(filterProblem.empty() ? text : "The filter: " + filterProblem));
    setState(m_filter, "invalid", !filterProblem.empty());
}

} // namespace accelscope
