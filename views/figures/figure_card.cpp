#include "views/figures/figure_card.h"

#include "views/figures/choice_chips.h"
#include "views/line_label.h"
#include "views/look.h"
#include "views/text.h"

#include <QBoxLayout>
#include <QComboBox>
#include <QKeyEvent>
#include <QLabel>
#include <QLineEdit>
#include <QMenu>
#include <QToolButton>

#include <utility>

namespace accelscope {

FigureCard::FigureCard(QWidget* parent)
    : QFrame(parent), m_title(makeLabel({}, "heading")), m_choices(new ChoiceChips(this)), m_subjects(new QComboBox),
      m_search(new QLineEdit), m_view(new PlotView), m_notes(makeLabel({}, "small")), m_report(makeLabel({}, "small")),
      m_invitation(new LineLabel("invitation", Qt::AlignLeft)), m_field(new QLineEdit(this))
{
    setProperty("role", "card");
    setSizePolicy(QSizePolicy::Ignored, QSizePolicy::Preferred); // cards of a row are equally wide
    m_title->setObjectName("figureTitle");
    m_title->setCursor(Qt::IBeamCursor);
    m_title->setToolTip("Change the title (F2)");
    m_title->installEventFilter(this);
    m_field->setObjectName("partField");
    m_field->setPlaceholderText("Automatic");
    m_field->setAccessibleName("Text of a part of the figure");
    m_field->installEventFilter(this);
    m_field->hide();
    m_search->setObjectName("spanSearch");
    m_search->setAccessibleName("Find in the figure");
    m_search->setClearButtonEnabled(true);
    m_search->setMaximumWidth(170);
    setRole(m_invitation, "quiet");
    m_notes->setObjectName("footnote");
    m_report->setObjectName("report");
    m_report->setTextInteractionFlags(Qt::TextSelectableByMouse);
    m_subjects->setAccessibleName("What the diagram shows");
    QToolButton* edit = makeIconButton("pencil", "editFigure", "Edit this figure");
    QToolButton* save = makeIconButton("download", "exportFigure", "Export this figure");

    auto* header = new QHBoxLayout;
    header->setSpacing(space::tight);
    header->addWidget(m_title, 1);
    header->addWidget(m_invitation, 3);
    for (QWidget* widget : std::initializer_list<QWidget*>{m_choices, m_subjects, m_search, edit, save}) {
        header->addWidget(widget, 0, Qt::AlignTop);
    }
    auto* column = new QVBoxLayout(this);
    column->setContentsMargins(space::medium, space::small, space::medium, space::small);
    column->setSpacing(2);
    column->addLayout(header);
    column->addWidget(m_view, 1);
    column->addWidget(m_notes);
    column->addWidget(m_report);

    const auto report = [this](const QString& text) {
        m_report->setText(text.isEmpty() ? m_view->renderer().features().hint : text);
    };
    connect(edit, &QToolButton::clicked, this, &FigureCard::editRequested);
    connect(save, &QToolButton::clicked, this, &FigureCard::exportRequested);
    connect(m_choices, &ChoiceChips::chosen, this, &FigureCard::edited);
    connect(m_subjects, &QComboBox::textActivated, this,
            [this](const QString& text) { emit subjectChosen(text.toStdString()); });
    connect(m_search, &QLineEdit::textChanged, m_view, &PlotView::setSearch);
    connect(m_search, &QLineEdit::returnPressed, this,
            [this, report] { report(m_view->showNextMatch() ? "" : "Nothing matches."); });
    connect(m_view, &PlotView::reported, this, report);
    connect(m_view, &PlotView::partClicked, this, [this](FigurePart part) {
        if (part.kind == FigurePart::Kind::Legend) {
            offerLegendPlaces(m_view->mapToGlobal(part.rect.bottomLeft().toPoint()));
        } else {
            part.rect.translate(m_view->pos());
            openField(part);
        }
    });
    connect(m_field, &QLineEdit::editingFinished, this, &FigureCard::takeField);
}

void FigureCard::setPlot(const std::shared_ptr<const Plot>& plot)
{
    if (plot == m_plot) {
        return;
    }
    const bool hasOtherSubjects = !m_plot || m_plot->subjects != plot->subjects;
    m_plot = plot;
    const Figure& figure = plot->figure;
    setObjectName("figure:" + toQt(figure.name));
    m_title->setText(toQt(figure.title.empty() ? figure.name : figure.title));
    const std::string advice = plot->isSample ? " Select runs, or set a filter, to see others." : "";
    m_notes->setText(toQt(plot->footnote() + advice));
    m_notes->setVisible(!m_notes->text().isEmpty());
    if (hasOtherSubjects) {
        m_subjects->clear();
        for (const std::string& subject : plot->subjects) {
            m_subjects->addItem(toQt(subject));
        }
    }
    m_subjects->setCurrentText(toQt(plot->subject));
    m_subjects->setVisible(plot->subjects.size() > 1);
    m_choices->setChoices(plot->choices);
    m_view->setPlot(plot);
    const PanelRenderer::Features features = m_view->renderer().features();
    m_search->setPlaceholderText(features.searchPrompt);
    m_search->setVisible(!features.searchPrompt.isEmpty());
    m_report->setText(features.hint);
    m_report->setVisible(!features.hint.isEmpty());
    m_invitation->setText(features.invitation);
    fitInvitation();
}

/// It gives way to the title and the controls, and is left out rather than cut.
void FigureCard::fitInvitation()
{
    const QString text = m_plot ? m_view->renderer().features().invitation : QString();
    const int controls = m_choices->sizeHint().width() + (m_subjects->isHidden() ? 0 : m_subjects->sizeHint().width());
    const int title = m_title->fontMetrics().horizontalAdvance(m_title->text());
    const int own = m_invitation->fontMetrics().horizontalAdvance(text);
    const int spare = width() - controls - 8 * fontInfo().pixelSize(); // for the buttons and the margins
    m_invitation->setVisible(!text.isEmpty() && title + own < spare);
    auto* header = static_cast<QBoxLayout*>(layout()->itemAt(0)->layout());
    header->setStretchFactor(m_title, std::max(1, title));
    header->setStretchFactor(m_invitation, std::max(1, spare - title));
}

void FigureCard::resizeEvent(QResizeEvent* /*event*/)
{
    fitInvitation();
}

void FigureCard::setCurrent(bool isCurrent)
{
    if (property("current").toBool() != isCurrent) {
        setState(this, "current", isCurrent);
    }
}

bool FigureCard::isWide() const
{
    return !m_plot->panels.empty() && (m_view->renderer().isWide(*m_plot) || m_plot->legend.size() > 12);
}

void FigureCard::fitTo(int width)
{
    const QMargins margins = layout()->contentsMargins() + contentsMargins();
    m_view->setMinimumHeight(std::max(m_view->leastHeight(width - margins.left() - margins.right()), 110));
}

bool FigureCard::eventFilter(QObject* watched, QEvent* event)
{
    if (watched == m_title && event->type() == QEvent::MouseButtonRelease &&
        static_cast<QMouseEvent*>(event)->button() == Qt::LeftButton) {
        editTitle();
    } else if (watched == m_field && (event->type() == QEvent::KeyPress || event->type() == QEvent::ShortcutOverride) &&
               static_cast<QKeyEvent*>(event)->key() == Qt::Key_Escape) {
        event->accept(); // It is not the window's shortcut.
        if (event->type() == QEvent::KeyPress) {
            m_part.reset();
            m_view->setFocus();
            m_field->hide();
        }
        return true;
    } else if (watched == m_field && event->type() == QEvent::FocusOut &&
               static_cast<QFocusEvent*>(event)->reason() != Qt::PopupFocusReason) {
        takeField();
        m_part.reset();
        m_field->hide();
    }
    return false;
}

void FigureCard::keyPressEvent(QKeyEvent* event)
{
    if (event->key() == Qt::Key_F2) {
        editTitle();
    } else {
        event->ignore();
    }
}

void FigureCard::contextMenuEvent(QContextMenuEvent* event)
{
    if (!m_plot->legend.empty()) {
        offerLegendPlaces(event->globalPos());
    }
}

void FigureCard::editTitle()
{
    openField({FigurePart::Kind::Title, m_title->geometry(), m_plot->figure.title});
}

void FigureCard::openField(const FigurePart& part)
{
    m_part = part;
    m_field->setText(toQt(part.text));
    m_field->setAccessibleName(part.purpose());
    setState(m_field, "invalid", false);
    const int wanted =
        part.kind == FigurePart::Kind::Title ? m_title->width() : fontMetrics().horizontalAdvance(m_field->text()) + 80;
    const QSize size(std::min(wanted, width() - 2 * space::tight), m_field->sizeHint().height());
    const QPoint corner = part.rect.center().toPoint() - QPoint(size.width(), size.height()) / 2;
    m_field->setGeometry({{std::max(space::tight, std::min(corner.x(), width() - space::tight - size.width())),
                           std::max(0, std::min(corner.y(), height() - size.height()))},
                          size});
    m_field->show();
    m_field->raise();
    m_field->setFocus();
    m_field->selectAll();
}

void FigureCard::takeField()
{
    if (!m_part) {
        return;
    }
    const std::string text = m_field->text().trimmed().toStdString();
    const std::optional<Figure> changed = text == m_part->text ? m_plot->figure : withText(*m_plot, *m_part, text);
    setState(m_field, "invalid", !changed);
    if (!changed) {
        return;
    }
    m_part.reset();
    if (m_field->hasFocus()) {
        m_view->setFocus();
    }
    m_field->hide();
    if (*changed != m_plot->figure) {
        m_view->resetView(); // A zoom would hide a limit.
        emit edited(*changed);
    }
}

void FigureCard::offerLegendPlaces(QPoint where)
{
    auto* menu = new QMenu(this);
    menu->setObjectName("legendMenu");
    menu->setAttribute(Qt::WA_DeleteOnClose);
    for (const auto& [label, place] : {std::pair("Legend where it fits best", LegendPlace::Auto),
                                       {"Legend above", LegendPlace::Top},
                                       {"Legend below", LegendPlace::Bottom},
                                       {"Legend on the right", LegendPlace::Right},
                                       {"No legend", LegendPlace::None}}) {
        QAction* action = menu->addAction(label, this, [this, chosen = place] {
            Figure changed = m_plot->figure;
            changed.legend = chosen;
            emit edited(changed);
        });
        action->setCheckable(true);
        action->setChecked(place == m_plot->figure.legend);
    }
    menu->popup(where);
}

} // namespace accelscope
