#include "views/browse/command_palette.h"

#include "views/look.h"
#include "views/text.h"

#include <QApplication>
#include <QBoxLayout>
#include <QKeyEvent>
#include <QLabel>
#include <QLineEdit>
#include <QListWidget>
#include <QPainter>
#include <QStyledItemDelegate>

namespace accelscope {
namespace {

constexpr int commandKindRole = Qt::UserRole;
constexpr int commandHintRole = Qt::UserRole + 1;

/// Its kind, its title, and at the far end its hint.
class CommandDelegate final : public QStyledItemDelegate {
public:
    using QStyledItemDelegate::QStyledItemDelegate;

    [[nodiscard]] QSize sizeHint(const QStyleOptionViewItem& option, const QModelIndex& /*index*/) const override
    {
        return {0, option.fontMetrics.height() + space::large};
    }

    void paint(QPainter* painter, const QStyleOptionViewItem& option, const QModelIndex& index) const override
    {
        if (option.state.testFlag(QStyle::State_Selected)) {
            painter->setRenderHint(QPainter::Antialiasing);
            painter->setPen(Qt::NoPen);
            painter->setBrush(colourOf(Role::AccentSoft));
            painter->drawRoundedRect(option.rect, space::fieldRadius, space::fieldRadius);
        }
        const QFontMetrics& metrics = option.fontMetrics;
        const QString hint = index.data(commandHintRole).toString();
        const QRect room = option.rect.adjusted(space::small, 0, -space::small, 0);
        painter->setPen(colourOf(Role::Quiet));
        painter->drawText(room, Qt::AlignVCenter, index.data(commandKindRole).toString());
        painter->drawText(room, Qt::AlignVCenter | Qt::AlignRight, hint);
        const QRect middle = room.adjusted(metrics.horizontalAdvance("Experiment") + space::large, 0,
                                           -metrics.horizontalAdvance(hint) - space::medium, 0);
        painter->setPen(colourOf(Role::Ink));
        painter->drawText(middle, Qt::AlignVCenter,
                          metrics.elidedText(index.data().toString(), Qt::ElideRight, middle.width()));
    }
};

/// Lower is better, and 4 is no match.
int rankOf(const CommandPalette::Command& command, const QString& search)
{
    if (command.hint.compare(search, Qt::CaseInsensitive) == 0 ||
        command.title.compare(search, Qt::CaseInsensitive) == 0) {
        return search.isEmpty() ? 1 : 0;
    }
    if (command.title.startsWith(search, Qt::CaseInsensitive)) {
        return 1;
    }
    const QString shown = command.kind + ' ' + command.title + ' ' + command.hint;
    if (holdsEveryWord(shown, search)) {
        return 2;
    }
    return holdsEveryWord(shown + ' ' + command.moreWords, search) ? 3 : 4;
}

} // namespace

CommandPalette::CommandPalette(std::vector<Command> commands, QWidget* window)
    : QDialog(window, Qt::Popup), m_commands(std::move(commands)), m_search(new QLineEdit), m_list(new QListWidget)
{
    setObjectName("palette");
    setAccessibleName("Commands");
    setAttribute(Qt::WA_DeleteOnClose);
    m_search->setObjectName("paletteSearch");
    m_search->setAccessibleName("Find an action, a study or a setting");
    m_search->setPlaceholderText(m_search->accessibleName());
    m_search->addAction(icon("search"), QLineEdit::LeadingPosition);
    m_search->installEventFilter(this);
    m_list->setObjectName("commands");
    m_list->setAccessibleName("Matches");
    m_list->setUniformItemSizes(true);
    m_list->setItemDelegate(new CommandDelegate(m_list));
    auto* column = new QVBoxLayout(this);
    column->setContentsMargins(space::medium, space::medium, space::medium, space::small);
    column->setSpacing(space::small);
    column->addWidget(m_search);
    column->addWidget(m_list);
    column->addWidget(
        makeLabel("Up and Down choose, Return runs, Esc closes. Type name=value to set a setting.", "small"));

    auto* shade = new QFrame(window);
    shade->setObjectName("shade");
    shade->setGeometry(window->rect());
    shade->show();
    connect(this, &QDialog::finished, shade, &QObject::deleteLater);
    const QSize size = QSize(760, 460).boundedTo(window->size() - QSize(2 * space::wide, 120));
    setGeometry({window->mapToGlobal(QPoint((window->width() - size.width()) / 2, 90)), size});
    connect(m_search, &QLineEdit::textChanged, this, &CommandPalette::search);
    connect(m_search, &QLineEdit::returnPressed, this, &CommandPalette::runCurrent);
    connect(m_list, &QListWidget::itemClicked, this, &CommandPalette::runCurrent);
    connect(m_list, &QListWidget::itemActivated, this, &CommandPalette::runCurrent);
    search();
    m_search->setFocus();
}

bool CommandPalette::eventFilter(QObject* watched, QEvent* event)
{
    if (event->type() == QEvent::KeyPress) {
        const int key = static_cast<QKeyEvent*>(event)->key();
        if (key == Qt::Key_Up || key == Qt::Key_Down || key == Qt::Key_PageUp || key == Qt::Key_PageDown) {
            QCoreApplication::sendEvent(m_list, event);
            return true;
        }
    }
    return QDialog::eventFilter(watched, event);
}

void CommandPalette::search()
{
    m_list->clear();
    m_listed.clear();
    const auto add = [this](const Command& command) {
        auto* item = new QListWidgetItem(command.title, m_list);
        item->setData(commandKindRole, command.kind);
        item->setData(commandHintRole, command.hint);
        m_listed.push_back(command.run);
    };
    const QString text = m_search->text().trimmed();
    const QString words = text.section('=', 0, 0).trimmed();
    const QString value = text.section('=', 1).trimmed();
    std::array<std::vector<const Command*>, 5> ranked;
    for (const Command& command : m_commands) {
        ranked.at(static_cast<std::size_t>(rankOf(command, words))).push_back(&command);
    }
    ranked.back().clear();
    for (const std::vector<const Command*>& commands : ranked) {
        for (const Command* command : commands) {
            if (value.isEmpty()) {
                add(*command);
            } else if (command->assign) {
                add({command->kind, "Set " + command->title + " to " + value, command->hint,
                     [assign = command->assign, value] { assign(value); }});
            }
        }
    }
    if (m_listed.empty()) {
        add({.title = "Nothing matches. Try fewer words."});
    }
    m_list->setCurrentRow(m_listed.front() ? 0 : -1);
}

void CommandPalette::runCurrent()
{
    const int row = m_list->currentRow();
    if (const auto run = row < 0 ? nullptr : m_listed.at(static_cast<std::size_t>(row)); run && isVisible()) {
        close();
        // A command may open a dialog, whose event loop would delete this one from under it.
        QMetaObject::invokeMethod(parent(), run, Qt::QueuedConnection);
    }
}

} // namespace accelscope
