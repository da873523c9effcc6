#include "views/answer/why_page.h"

#include "core/base/collections.h"
#include "views/figures/figure_board.h"
#include "views/look.h"
#include "views/text.h"

#include <QAbstractItemView>
#include <QBoxLayout>
#include <QComboBox>
#include <QLabel>
#include <QPushButton>
#include <QToolButton>

namespace accelscope {
namespace {

/// Long labels must not widen the window, so only the open list shows them whole.
QComboBox* makeWhyChoice(const QString& name, const QString& meaning)
{
    auto* box = new QComboBox;
    box->setObjectName(name);
    box->setAccessibleName(meaning);
    box->setToolTip(meaning);
    box->setSizeAdjustPolicy(QComboBox::AdjustToMinimumContentsLengthWithIcon);
    box->setMinimumContentsLength(6);
    return box;
}

void fitOpenList(QComboBox& box)
{
    box.view()->setMinimumWidth(std::min(box.view()->sizeHintForColumn(0) + space::wide, 900));
}

QPushButton* makeTrialButton(const QString& text, const QString& name)
{
    auto* button = new QPushButton(text);
    button->setObjectName(name);
    return button;
}

void offerTrial(QPushButton& button, bool isPossible, const QString& purpose, const QString& lack)
{
    button.setEnabled(isPossible);
    button.setToolTip(isPossible ? purpose + " The runs open as a study of their own; Undo returns here." : lack);
}

} // namespace

WhyPage::WhyPage(QWidget* parent)
    : QWidget(parent), m_from(makeWhyChoice("whyFrom", "The run to compare with")),
      m_to(makeWhyChoice("whyTo", "The run to explain")), m_metric(makeWhyChoice("whyMetric", "The metric to split")),
      m_subject(makeWhyChoice("whyLayer", "The whole run, or one layer")), m_pairChoices(makeChoices()),
      m_note(makeLabel({}, "quiet")), m_board(new FigureBoard),
      m_steps(makeTrialButton("Each setting's share", "trySteps")),
      m_effects(makeTrialButton("What matters?", "tryEffects")),
      m_survival(makeTrialButton("Does the winner survive?", "trySurvival"))
{
    setObjectName("whyPage");
    m_note->setObjectName("whyNote");
    auto* top = new QHBoxLayout;
    top->addWidget(m_pairChoices, 5);
    top->addWidget(m_subject, 1);
    top->addStretch();
    auto* trials = new QHBoxLayout;
    QLabel* caption = makeLabel("Run more to find out:", "quiet");
    caption->setWordWrap(false);
    for (QWidget* widget : std::initializer_list<QWidget*>{caption, m_effects, m_survival, m_steps}) {
        trials->addWidget(widget);
    }
    trials->addStretch(1);
    auto* column = new QVBoxLayout(this);
    column->setContentsMargins({});
    column->setSpacing(space::small);
    column->addLayout(top);
    column->addWidget(m_note);
    column->addWidget(m_board, 1);
    column->addLayout(trials);

    connect(m_metric, &QComboBox::activated, this,
            [this] { emit metricChosen(m_metric->currentData().toString().toStdString()); });
    connect(m_subject, &QComboBox::textActivated, this,
            [this](const QString& text) { emit subjectChosen(text.toStdString()); });
    connect(m_board, &FigureBoard::subjectChosen, this, &WhyPage::subjectChosen);
    connect(m_steps, &QPushButton::clicked, this, &WhyPage::stepsWanted);
    connect(m_effects, &QPushButton::clicked, this, &WhyPage::effectsWanted);
    connect(m_survival, &QPushButton::clicked, this, &WhyPage::survivalWanted);
    setWaiting(true);
}

QWidget* WhyPage::makeChoices()
{
    const auto runOf = [](const QComboBox* box) { return static_cast<std::size_t>(box->currentData().toULongLong()); };
    QToolButton* swap = makeIconButton("arrow-left-right", "whySwap", "Swap the two runs");
    auto* choices = new QWidget;
    auto* row = new QHBoxLayout(choices);
    row->setContentsMargins({});
    for (const auto& [word, box] : {std::pair("From", m_from), {"to", m_to}, {"in", m_metric}}) {
        QLabel* label = makeLabel(word, "quiet");
        label->setWordWrap(false);
        label->setBuddy(box);
        row->addWidget(label);
        row->addWidget(box, box == m_metric ? 1 : 2);
        if (box == m_to) {
            row->addWidget(swap);
        }
    }
    for (const QComboBox* box : {m_from, m_to}) {
        connect(box, &QComboBox::activated, this, [this, runOf] { emit pairChosen({runOf(m_from), runOf(m_to)}); });
    }
    connect(swap, &QToolButton::clicked, this, [this, runOf] { emit pairChosen({runOf(m_to), runOf(m_from)}); });
    return choices;
}

void WhyPage::setContent(const Content& content)
{
    setEnabled(true);
    const explaining::RunPair pair = content.pair.value_or(explaining::RunPair());
    for (const auto& [box, chosen] : {std::pair(m_from, pair.from), {m_to, pair.to}}) {
        box->clear();
        for (const auto& [run, label] : content.runs) {
            box->addItem(toQt(label), static_cast<qulonglong>(run));
        }
        box->setCurrentIndex(box->findData(static_cast<qulonglong>(chosen)));
        fitOpenList(*box);
    }
    m_metric->clear();
    for (const auto& [name, label] : content.metrics) {
        m_metric->addItem(toQt(label), toQt(name));
    }
    m_metric->setCurrentIndex(m_metric->findData(toQt(content.metric)));
    m_subject->clear();
    for (const std::string& subject : content.subjects) {
        m_subject->addItem(toQt(subject));
    }
    m_subject->setCurrentText(toQt(content.subject));
    fitOpenList(*m_metric);
    fitOpenList(*m_subject);
    m_pairChoices->setVisible(content.pair.has_value());
    m_subject->setVisible(content.subjects.size() > 1);

    m_note->setText(content.hasRun ? "There is one run. Give a setting two values to see why they differ."
                                   : "No run is feasible, so there is nothing to explain.");
    m_note->setVisible(!content.pair);
    m_board->setPlots(mapped<Figure>(content.plots, [](const auto& plot) { return plot->figure; }), content.plots);

    offerTrial(*m_effects, content.hasRun, "Halves and doubles each numeric setting, one at a time.",
               "It needs a simulated run.");
    offerTrial(*m_survival, content.hasWinner,
               "Halves and doubles each estimated constant, for the winner and its rivals.",
               "The answer names no winner among rivals.");
    offerTrial(*m_steps, content.hasSteps, "Goes from one run to the other, a setting at a time.",
               "It needs two runs of one simulator that differ in several settings.");
}

void WhyPage::setWaiting(bool isOfOtherStudy)
{
    setEnabled(false);
    if (isOfOtherStudy) {
        m_board->setPlots({}, {});
        m_pairChoices->hide();
        m_subject->hide();
        m_note->setText("The explanation follows once the study has run.");
        m_note->show();
    }
}

void WhyPage::showEvent(QShowEvent* /*event*/)
{
    emit visibilityChanged();
}

void WhyPage::hideEvent(QHideEvent* /*event*/)
{
    emit visibilityChanged();
}

} // namespace accelscope
