#include "views/figures/figure_card.h"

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
    m_search->setClearButtonEnabled(true);
    m_search->setMaximumWidth(170);
    m_notes->setObjectName("footnote");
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
        m_report->setText(text.isEmpty() ? m_view->renderer().features().hint : text);
    };
    connect(edit, &QToolButton::clicked, this, &FigureCard::editRequested);
    connect(save, &QToolButton::clicked, this, &FigureCard::exportRequested);
    connect(m_subjects, &QComboBox::textActivated, this,
            [this](const QString& text) { emit subjectChosen(text.toStdString()); });
    connect(m_search, &QLineEdit::textChanged, m_view, &PlotView::setSearch);
    connect(m_search, &QLineEdit::returnPressed, this,
            [this, report] { report(m_view->showNextMatch() ? "" : "Nothing matches."); });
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
    const std::string advice = plot->isSample ? " Select runs, or set a filter, to see others." : "";
    m_notes->setText(toQt(plot->problem.empty() ? plot->footnote() + advice : plot->problem));
    m_notes->setVisible(!m_notes->text().isEmpty());
    m_subjects->clear();
    for (const std::string& subject : plot->subjects) {
        m_subjects->addItem(toQt(subject));
    }
    m_subjects->setCurrentText(toQt(plot->subject));
    m_subjects->setVisible(plot->subjects.size() > 1);
    m_view->setPlot(plot);
    const PanelRenderer::Features features = m_view->renderer().features();
    m_search->setPlaceholderText(features.searchPrompt);
    m_search->setVisible(!features.searchPrompt.isEmpty());
    m_report->setText(features.hint);
    m_report->setVisible(!features.hint.isEmpty());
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
    return !m_plot->panels.empty() && (m_view->renderer().isWide(*m_plot) || m_plot->legend.size() > 9);
}

void FigureCard::fitTo(int width)
{
    const int suitable =
        m_view->suitableHeight(width - layout()->contentsMargins().left() - layout()->contentsMargins().right());
    const int least = m_plot->panels.empty() ? 0 : m_view->renderer().leastHeight(*m_plot, suitable);
    m_view->setMinimumHeight(std::max(least, 110));
}

} // namespace accelscope
