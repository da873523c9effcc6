#include "views/figures/figure_card.h"

#include "core/base/text.h"
#include "views/look.h"
#include "views/text.h"

#include <QBoxLayout>
#include <QComboBox>
#include <QLabel>
#include <QLineEdit>
#include <QStyle>
#include <QToolButton>

namespace accelscope {

FigureCard::FigureCard(QWidget* parent)
    : QFrame(parent), m_title(makeLabel({}, "heading")), m_subjects(new QComboBox), m_search(new QLineEdit),
      m_view(new PlotView), m_notes(makeLabel({}, "quiet")), m_report(makeLabel({}, "quiet"))
{
    setProperty("role", "card");
    setSizePolicy(QSizePolicy::Ignored, QSizePolicy::Preferred); // cards of a row are equally wide
    m_search->setObjectName("spanSearch");
    m_search->setPlaceholderText("Find spans");
    m_search->setClearButtonEnabled(true);
    m_search->setMaximumWidth(170);
    m_report->setObjectName("report");
    m_report->setTextInteractionFlags(Qt::TextSelectableByMouse);
    m_subjects->setAccessibleName("What the diagram shows");
    QToolButton* edit = makeFlatButton("Edit", "editFigure", "Change what this figure shows");
    QToolButton* save = makeFlatButton("Export", "exportFigure", "Save it for a paper, or copy it");

    auto* header = new QHBoxLayout;
    header->setSpacing(2);
    header->addWidget(m_title, 1);
    for (QWidget* widget : std::initializer_list<QWidget*>{m_subjects, m_search, edit, save}) {
        header->addWidget(widget, 0, Qt::AlignTop);
    }
    auto* column = new QVBoxLayout(this);
    column->setContentsMargins(9, 5, 5, 4);
    column->setSpacing(0);
    column->addLayout(header);
    column->addWidget(m_view, 1);
    column->addWidget(m_notes);
    column->addWidget(m_report);

    const auto report = [this](const QString& text) {
        m_report->setText(
            text.isEmpty() ? "Scroll to zoom, drag to pan, Shift+drag to measure, double-click to see all." : text);
    };
    report({});
    connect(edit, &QToolButton::clicked, this, &FigureCard::editRequested);
    connect(save, &QToolButton::clicked, this, &FigureCard::exportRequested);
    connect(m_subjects, &QComboBox::textActivated, this,
            [this](const QString& text) { emit subjectChosen(text.toStdString()); });
    connect(m_search, &QLineEdit::textChanged, m_view, &PlotView::setSearch);
    connect(m_search, &QLineEdit::returnPressed, this,
            [this, report] { report(m_view->showNextMatch() ? "" : "No span matches."); });
    connect(m_view, &PlotView::reported, this, report);
}

void FigureCard::setPlot(const std::shared_ptr<const Plot>& plot)
{
    if (plot == m_plot) {
        return;
    }
    m_plot = plot;
    const Figure& figure = plot->figure;
    setObjectName("figure:" + toQt(figure.name));
    m_title->setText(toQt(figure.title.empty() ? figure.name : figure.title));
    m_notes->setText(toQt(plot->problem.empty() ? joined(plot->notes, " ") : plot->problem));
    m_notes->setVisible(!m_notes->text().isEmpty());
    m_search->setVisible(figure.kind == "timeline");
    m_report->setVisible(figure.kind == "timeline");
    m_subjects->clear();
    for (const std::string& subject : plot->subjects) {
        m_subjects->addItem(toQt(subject));
    }
    m_subjects->setCurrentText(toQt(plot->subject));
    m_subjects->setVisible(plot->subjects.size() > 1);
    m_view->setPlot(plot);
}

void FigureCard::setCurrent(bool isCurrent)
{
    if (property("current").toBool() != isCurrent) {
        setProperty("current", isCurrent);
        style()->polish(this);
    }
}

bool FigureCard::isWide() const
{
    if (m_plot->panels.empty()) {
        return false;
    }
    const auto& first = m_plot->panels.front();
    const std::size_t bars =
        first.x.categories.size() * static_cast<std::size_t>(first.series.empty() ? 1 : first.series.front().slotCount);
    const bool isFewBars = m_plot->panels.size() == 2 && bars > 0 && bars <= 5;
    return first.timeline || (m_plot->panels.size() > 1 && !isFewBars) || bars > 20 || m_plot->legend.size() > 9;
}

void FigureCard::fitTo(int width)
{
    const int suitable =
        m_view->suitableHeight(width - layout()->contentsMargins().left() - layout()->contentsMargins().right());
    // A timeline of many tracks can be squeezed. One of few needs a line for each track's name.
    const bool isTimeline = m_plot->figure.kind == "timeline";
    const bool isRigid = m_plot->figure.kind == "diagram" ||
                         (isTimeline && !m_plot->panels.empty() && m_plot->panels.front().y.categories.size() <= 4);
    m_view->setMinimumHeight(std::max(isRigid ? suitable : suitable * (isTimeline ? 7 : 9) / 10, 110));
}

} // namespace accelscope
