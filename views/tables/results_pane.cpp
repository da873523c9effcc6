#include "views/tables/results_pane.h"

#include "core/io/terms.h"
#include "views/line_label.h"
#include "views/look.h"
#include "views/text.h"

#include <QBoxLayout>
#include <QComboBox>
#include <QHeaderView>
#include <QMenu>
#include <QScopedValueRollback>
#include <QStackedWidget>
#include <QTabBar>
#include <QTableView>
#include <QToolButton>

namespace accelscope {
namespace {

// A tab's data is one of these, or a table's name.
constexpr const char* runsTab = " runs";
constexpr const char* selectedTab = " selected";
constexpr const char* networkTab = " network";

} // namespace

ResultsPane::ResultsPane(QWidget* parent)
    : QWidget(parent), m_runs(new RunTableModel), m_plain(new PlainTableModel), m_runView(makeTableView(m_runs)),
      m_plainView(makeTableView(m_plain)), m_tabs(new QTabBar), m_pages(new QStackedWidget),
      m_remark(new LineLabel("remark", Qt::AlignRight)), m_column(new QComboBox)
{
    m_runView->setObjectName("runs");
    m_runView->setContextMenuPolicy(Qt::CustomContextMenu);
    m_plainView->setObjectName("table");
    m_tabs->setObjectName("tableTabs");
    m_tabs->setDrawBase(false);
    m_tabs->setExpanding(false);
    m_tabs->setDocumentMode(true);
    m_column->setObjectName("linedUp");
    m_column->setToolTip("Line one column up across the selected runs, sorted by each row's share of the difference");
    m_remark->setProperty("role", "quiet");
    m_pages->addWidget(m_runView);
    m_pages->addWidget(m_plainView);

    auto* header = new QHBoxLayout;
    header->setContentsMargins(8, 0, 8, 0);
    header->addWidget(m_tabs);
    header->addWidget(m_remark, 1);
    header->addWidget(m_column);
    header->addWidget(makeOptionsButton());
    header->setSpacing(6);
    auto* column = new QVBoxLayout(this);
    column->setContentsMargins({});
    column->setSpacing(0);
    column->addLayout(header);
    column->addWidget(m_pages);

    connect(m_tabs, &QTabBar::currentChanged, this, &ResultsPane::showTab);
    connect(m_column, &QComboBox::currentIndexChanged, this, &ResultsPane::requestChanged);
    connect(m_runs, &QAbstractItemModel::modelReset, this, &ResultsPane::selectRows);
    connect(m_runView->selectionModel(), &QItemSelectionModel::selectionChanged, this, &ResultsPane::announceSelection);
    connect(m_runView, &QTableView::activated, this, &ResultsPane::showSelectedRuns);
    connect(m_runView, &QWidget::customContextMenuRequested, this, &ResultsPane::showRunMenu);
}

QWidget* ResultsPane::makeOptionsButton()
{
    QToolButton* button = makeFlatButton("Compare", "tableOptions");
    auto* menu = new QMenu(button);
    m_pin = menu->addAction("Pin the selected run as the baseline", this, [this] {
        const auto run = std::ranges::find(m_selected, true);
        emit baselinePinned(m_comparison->selectorOf(static_cast<std::size_t>(run - m_selected.begin())));
    });
    m_pin->setObjectName("pinBaseline");
    m_pin->setEnabled(false);
    menu->addSeparator();
    const auto addOption = [&](const QString& text, const QString& name) {
        QAction* action = menu->addAction(text);
        action->setObjectName(name);
        action->setCheckable(true);
        connect(action, &QAction::toggled, this, [this] {
            updateRuns();
            emit requestChanged();
        });
        return action;
    };
    m_differences = addOption("Differences instead of ratios", "showDifferences");
    m_everything = addOption("All metrics and parameters", "showEverything");
    m_hideEqual = addOption("Hide what is equal", "hideEqual");
    button->setMenu(menu);
    button->setPopupMode(QToolButton::InstantPopup);
    return button;
}

void ResultsPane::setComparison(std::shared_ptr<const Comparison> comparison)
{
    m_comparison = std::move(comparison);
    updateRuns();
    updateTabs();
}

void ResultsPane::updateRuns()
{
    if (m_comparison) {
        m_runs->setComparison(m_comparison,
                              {m_differences->isChecked(), m_everything->isChecked(), m_hideEqual->isChecked()});
        fitColumns(*m_runView);
    }
}

void ResultsPane::updateTabs()
{
    const QSignalBlocker quiet(m_tabs);
    const QVariant current = m_tabs->tabData(m_tabs->currentIndex());
    while (m_tabs->count() > 0) {
        m_tabs->removeTab(0);
    }
    const auto add = [&](const QString& text, const QString& name, const std::string& help) {
        const int index = m_tabs->addTab(text);
        m_tabs->setTabData(index, name);
        m_tabs->setTabToolTip(index, tooltipText(help));
        m_tabs->setCurrentIndex(current == name ? index : m_tabs->currentIndex());
    };
    add(QString("Runs (%1)").arg(m_comparison->runs().size()), runsTab, "Every run, against its baseline");
    add("Selected", selectedTab, "Every parameter and metric of the selected runs, side by side");
    for (const Descriptor* descriptor : m_comparison->descriptors()) {
        for (const TableDeclaration& table : descriptor->tables) {
            if (m_comparison->findTable(table.name) == &table) {
                add(buttonText(table.label), toQt(table.name), table.help);
            }
        }
    }
    if (m_comparison->findParameter("workload") != nullptr) {
        add("Network", networkTab, "The layers of the selected run's workload");
    }
    showTab();
}

void ResultsPane::showTab()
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
    m_column->setVisible(declared != nullptr && m_comparison->runs().size() > 1);
    m_pages->setCurrentIndex(wanted.kind == TableRequest::Kind::Runs ? 0 : 1);
    const std::string& baseline = m_comparison->baselineLabel();
    m_remark->setText(wanted.kind == TableRequest::Kind::Runs && !baseline.empty() ? "Baseline: " + toQt(baseline)
                                                                                   : QString());
    emit requestChanged();
}

int ResultsPane::usefulHeight() const
{
    constexpr int mostRows = 1000;
    const int rows = m_pages->currentIndex() == 0 ? std::min(m_runs->rowCount({}), mostRows) : mostRows;
    // Four rows more make room for the headings and a scroll bar.
    return m_tabs->sizeHint().height() + (rows + 4) * m_runView->verticalHeader()->defaultSectionSize();
}

TableRequest ResultsPane::request() const
{
    using enum TableRequest::Kind;
    const QString tab = m_tabs->tabData(m_tabs->currentIndex()).toString();
    const std::map<QString, TableRequest::Kind> kinds{
        {"", Runs}, {runsTab, Runs}, {selectedTab, Selected}, {networkTab, Network}};
    return {kinds.contains(tab) ? kinds.at(tab) : Declared, tab.toStdString(),
            m_column->currentData().toString().toStdString(), m_hideEqual->isChecked()};
}

void ResultsPane::setTable(AnnotatedTable table)
{
    m_remark->setText(toQt(table.remark));
    m_plain->setTable(std::move(table));
    m_plainView->horizontalHeader()->setSortIndicator(-1, Qt::AscendingOrder);
    fitColumns(*m_plainView);
}

void ResultsPane::setSelection(const std::vector<bool>& selected)
{
    constexpr std::ptrdiff_t mostScattered = 200; // a view slows with every separate range that is selected
    const std::ptrdiff_t count = std::ranges::count(selected, true);
    m_selected = selected;
    m_pin->setEnabled(count == 1);
    if (m_isUpdating) {
        return;
    }
    count > mostScattered ? m_runs->gather(selected) : selectRows();
    if (const QItemSelection rows = m_runView->selectionModel()->selection(); !rows.empty()) {
        m_runView->scrollTo(rows.front().topLeft());
    }
}

void ResultsPane::showSelectedRuns()
{
    m_tabs->setCurrentIndex(1);
}

void ResultsPane::selectRows()
{
    constexpr qsizetype mostRanges = 1000;
    const QScopedValueRollback updating(m_isUpdating, true);
    const auto isSelected = [this](int row) {
        return row < m_runs->rowCount() && m_runs->runAt(row) < m_selected.size() && m_selected[m_runs->runAt(row)];
    };
    QItemSelection rows;
    for (int row = 0; row < m_runs->rowCount() && rows.size() < mostRanges; ++row) {
        const int first = row;
        while (isSelected(row)) {
            ++row;
        }
        if (row > first) {
            rows.select(m_runs->index(first, 0), m_runs->index(row - 1, m_runs->columnCount() - 1));
        }
    }
    m_runView->selectionModel()->select(rows, QItemSelectionModel::ClearAndSelect);
}

void ResultsPane::announceSelection()
{
    if (m_isUpdating) {
        return;
    }
    const QScopedValueRollback updating(m_isUpdating, true);
    std::vector<std::size_t> runs;
    for (const QItemSelectionRange& range : m_runView->selectionModel()->selection()) {
        for (int row = range.top(); row <= range.bottom(); ++row) {
            runs.push_back(m_runs->runAt(row));
        }
    }
    emit runsPicked(runs, false);
}

void ResultsPane::showRunMenu(QPoint at)
{
    const QModelIndex index = m_runView->indexAt(at);
    if (!index.isValid()) {
        return;
    }
    auto* menu = new QMenu(this);
    menu->setAttribute(Qt::WA_DeleteOnClose);
    menu->addAction(m_pin);
    const std::size_t run = m_runs->runAt(index.row());
    for (const std::string& axis :
         m_comparison->axes().size() > 1 ? m_comparison->axes() : std::vector<std::string>()) {
        if (const Value value = m_comparison->field(run, axis);
            m_comparison->isAxisOf(run, axis) && !value.isMissing()) {
            menu->addAction("Compare each run with its " + buttonText(m_comparison->standaloneLabel(axis, value)), this,
                            [this, selector = equalityTerm(axis, value.toString())] { emit baselinePinned(selector); });
        }
    }
    menu->addAction("Show in full", this, &ResultsPane::showSelectedRuns);
    menu->popup(m_runView->viewport()->mapToGlobal(at));
}

} // namespace accelscope
