#include "views/browse/history_list.h"

#include "views/browse/buttons.h"
#include "views/flow_layout.h"
#include "views/look.h"
#include "views/text.h"

#include <QBoxLayout>
#include <QDateTime>
#include <QLabel>
#include <QLineEdit>
#include <QPainter>
#include <QStyledItemDelegate>
#include <QTreeWidget>
#include <QTreeWidgetItemIterator>

#include <set>

namespace accelscope {
namespace {

constexpr int indexRole = Qt::UserRole;
constexpr int detailRole = Qt::UserRole + 1;

/// A name, and under it a quieter line.
class EntryDelegate final : public QStyledItemDelegate {
public:
    using QStyledItemDelegate::QStyledItemDelegate;

    [[nodiscard]] QSize sizeHint(const QStyleOptionViewItem& option, const QModelIndex& /*index*/) const override
    {
        return {0, 2 * option.fontMetrics.height() + space::large};
    }

    void paint(QPainter* painter, const QStyleOptionViewItem& option, const QModelIndex& index) const override
    {
        if (option.state.testFlag(QStyle::State_Selected)) {
            painter->fillRect(option.rect, colourOf(Role::AccentSoft));
        }
        const QRect room = option.rect.adjusted(space::tight, space::small - 1, -space::tight, 1 - space::small);
        const auto write = [&](int role, Qt::Alignment where, const QColor& colour) {
            painter->setPen(colour);
            painter->drawText(room, static_cast<int>(where),
                              option.fontMetrics.elidedText(index.data(role).toString(), Qt::ElideRight, room.width()));
        };
        write(Qt::DisplayRole, Qt::AlignTop, option.palette.color(QPalette::Text));
        write(detailRole, Qt::AlignBottom, quietColour(option.palette));
    }
};

} // namespace

QString experimentDetail(const ExperimentSummary& about)
{
    const QDateTime created = QDateTime::fromString(toQt(about.created), Qt::ISODate).toLocalTime();
    const QString when = created.toString(created.date() == QDate::currentDate() ? "HH:mm" : "d MMM yyyy");
    const QString runs = about.state == ExperimentState::Complete
                             ? QString("%1 run%2").arg(about.runCount).arg(about.runCount == 1 ? "" : "s")
                             : toQt(stateName(about.state));
    return QString("#%1 · %2 · %3").arg(about.id).arg(when, runs);
}

HistoryList::HistoryList(QWidget* parent)
    : QWidget(parent), m_search(new QLineEdit), m_tree(new QTreeWidget), m_empty(makeLabel({}, "quiet"))
{
    m_search->setObjectName("historySearch");
    m_search->setPlaceholderText("Search");
    m_search->setAccessibleName("Search the history");
    m_search->setToolTip(tooltipText(
        "Words in names, notes and studies, and conditions that a run meets:\ntpu lanes=64 latency_p99_ms<50"));
    m_search->setClearButtonEnabled(true);
    m_tree->setObjectName("history");
    m_tree->setAccessibleName("Experiments");
    m_tree->setHeaderHidden(true);
    m_tree->setIndentation(14);
    m_tree->setUniformRowHeights(true);
    m_tree->setSelectionMode(QAbstractItemView::ExtendedSelection);
    m_tree->setContextMenuPolicy(Qt::ActionsContextMenu);
    m_tree->setItemDelegate(new EntryDelegate(m_tree));
    auto* column = new QVBoxLayout(this);
    column->setContentsMargins(space::medium, 0, space::medium, space::medium);
    column->addWidget(m_search);
    column->addWidget(m_tree);
    (new QVBoxLayout(m_tree->viewport()))->addWidget(m_empty, 0, Qt::AlignTop);

    // Ctrl and Shift only add to the selection, and a right click only opens the menu.
    const auto open = [this](const QTreeWidgetItem* item) {
        const std::int64_t id = m_experiments[item->data(0, indexRole).toULongLong()].id;
        if (m_tree->selectedItems().size() == 1 && id != m_current) {
            emit opened(id);
        }
    };
    connect(m_search, &QLineEdit::textChanged, this, &HistoryList::searchChanged);
    connect(m_tree, &QTreeWidget::itemClicked, this, open);
    connect(m_tree, &QTreeWidget::itemActivated, this, open);
}

std::string HistoryList::search() const
{
    return m_search->text().toStdString();
}

void HistoryList::focusSearch()
{
    m_search->setFocus();
    m_search->selectAll();
}

void HistoryList::setExperiments(std::vector<ExperimentSummary> experiments)
{
    std::set<std::int64_t> unfolded;
    for (int row = 0; row < m_tree->topLevelItemCount(); ++row) {
        if (const QTreeWidgetItem* item = m_tree->topLevelItem(row); item->isExpanded()) {
            unfolded.insert(m_experiments[item->data(0, indexRole).toULongLong()].lineage);
        }
    }
    m_experiments = std::move(experiments);
    m_empty->setText(search().empty() ? "Whatever you run is kept here." : "Nothing matches.");
    m_empty->setVisible(m_experiments.empty());
    m_tree->clear();
    std::map<std::int64_t, QTreeWidgetItem*> studies;
    for (std::size_t index = 0; index < m_experiments.size(); ++index) {
        const ExperimentSummary& about = m_experiments[index];
        QTreeWidgetItem*& study = studies[about.lineage];
        auto* item = study == nullptr ? new QTreeWidgetItem(m_tree) : new QTreeWidgetItem(study);
        if (study == nullptr) {
            study = item;
        }
        item->setText(0, toQt(about.shownName()).simplified());
        item->setData(0, indexRole, static_cast<qulonglong>(index));
        item->setData(0, detailRole, experimentDetail(about));
        item->setToolTip(0, tooltipText(about.shownName() + (about.notes.empty() ? "" : "\n" + about.notes)));
        study->setExpanded(unfolded.contains(about.lineage));
    }
    setCurrent(m_current);
}

void HistoryList::setCurrent(std::int64_t experiment)
{
    m_current = experiment;
    m_tree->clearSelection();
    for (QTreeWidgetItemIterator item(m_tree); *item != nullptr; ++item) {
        if (m_experiments[(*item)->data(0, indexRole).toULongLong()].id == experiment) {
            m_tree->setCurrentItem(*item);
        }
    }
}

std::vector<ExperimentSummary> HistoryList::chosen(bool revisions) const
{
    std::vector<ExperimentSummary> found;
    for (const QTreeWidgetItem* item : m_tree->selectedItems()) {
        found.push_back(m_experiments[item->data(0, indexRole).toULongLong()]);
        for (int child = 0; revisions && child < item->childCount(); ++child) {
            found.push_back(m_experiments[item->child(child)->data(0, indexRole).toULongLong()]);
        }
    }
    return found;
}

void HistoryList::addCommands(const QList<QAction*>& actions)
{
    m_tree->addActions(actions);
    auto* buttons = new FlowLayout(space::tight);
    for (QAction* action : actions) {
        buttons->addWidget(makeActionButton(action, "history:" + action->objectName()));
    }
    static_cast<QBoxLayout*>(layout())->addLayout(buttons);
}

} // namespace accelscope
