#include "views/answer/answer_line.h"

#include "core/compare/phrases.h"
#include "views/look.h"
#include "views/text.h"

#include <QAction>
#include <QBoxLayout>
#include <QClipboard>
#include <QGuiApplication>
#include <QLabel>
#include <QResizeEvent>
#include <QToolButton>

#include <utility>

namespace accelscope {

AnswerLine::AnswerLine(QWidget* parent)
    : QFrame(parent), m_body(new QWidget(this)), m_sentence(makeLabel({}, "title")), m_reason(makeLabel({})),
      m_conditions(makeLabel({}, "quiet")),
      m_original(makeFlatButton("Compare with the original", "againstOriginal",
                                "Sets this design beside the one that the study began with. Undo returns here."))
{
    setRole(this, "card");
    setObjectName("answerLine");
    setAccessibleName("The answer");
    m_sentence->setObjectName("answer");
    m_reason->setObjectName("answerReason");
    m_conditions->setObjectName("answerConditions");
    auto* text = new QVBoxLayout;
    text->setSpacing(space::tight);
    for (QLabel* label : {m_sentence, m_reason, m_conditions}) {
        label->setTextInteractionFlags(Qt::TextSelectableByMouse);
        label->setFocusPolicy(Qt::NoFocus);
        label->setSizePolicy(QSizePolicy::Ignored, QSizePolicy::Preferred);
        label->setWordWrap(true);
        label->setAlignment(Qt::AlignLeft | Qt::AlignTop);
    }
    setRole(m_original, "link");
    connect(m_original, &QToolButton::clicked, this, &AnswerLine::originalWanted);
    auto* foot = new QHBoxLayout;
    foot->addWidget(m_conditions, 1);
    foot->addStretch(); // A row of hidden widgets alone would leave the whole column no width.
    foot->addWidget(m_original, 0, Qt::AlignTop);
    text->addWidget(m_sentence);
    text->addWidget(m_reason);
    text->addLayout(foot);
    text->addStretch(1);

    auto* copy = new QAction("Copy the answer", this);
    connect(copy, &QAction::triggered, this, [this] {
        QStringList sentences{m_sentence->text(), m_reason->text(), m_conditions->text()};
        sentences.removeAll("");
        QGuiApplication::clipboard()->setText(sentences.join(' '));
    });
    QToolButton* button = makeIconButton("clipboard", "copyAnswer", copy->text());
    connect(button, &QToolButton::clicked, copy, &QAction::trigger);
    QToolButton* why = makeFlatButton("Why?", "explainAnswer", "Split the difference, and see what limits a run");
    setRole(why, "link");
    connect(why, &QToolButton::clicked, this, &AnswerLine::explanationWanted);
    auto* row = new QHBoxLayout(m_body);
    row->setContentsMargins(space::large, space::medium, space::small, space::medium);
    row->setSizeConstraint(QLayout::SetNoConstraint);
    row->addLayout(text, 1);
    row->addWidget(why, 0, Qt::AlignTop);
    row->addWidget(button, 0, Qt::AlignTop);
    clear();
}

void AnswerLine::setAnswer(const Answer& answer, bool isFinal)
{
    QStringList conditions{isFinal ? "" : "From the runs so far.", toQt(answer.conditions),
                           answer.problem.empty() ? "" : toQt(capitalised(answer.problem)) + "."};
    conditions.removeAll("");
    m_sentence->setText(toQt(answer.sentence));
    m_conditions->setText(conditions.join(' '));
    setAccessibleDescription(m_sentence->text());
    // The card only grows while answers follow one another, so that the figures below it stay still.
    if (!std::exchange(m_isFinal, isFinal) && isFinal) {
        setMinimumHeight(0);
    }
    fitText();
}

void AnswerLine::awaitReason()
{
    m_reason->setMinimumHeight(m_reason->isHidden() ? 0 : m_reason->height());
    m_reason->clear();
    fitText();
}

void AnswerLine::setReason(const QString& sentence)
{
    if (sentence.isEmpty() && !m_reason->isHidden()) {
        setMinimumHeight(0);
    }
    m_reason->setMinimumHeight(0);
    m_reason->setText(sentence);
    fitText();
}

void AnswerLine::offerOriginal(bool isOffered)
{
    m_original->setVisible(isOffered);
    fitText();
}

void AnswerLine::clear()
{
    m_original->hide();
    m_reason->clear();
    m_reason->setMinimumHeight(0);
    m_sentence->setText("Working out the answer…");
    m_conditions->clear();
    setFixedHeight(0);
    fitText();
}

void AnswerLine::resizeEvent(QResizeEvent* event)
{
    m_body->resize(size());
    if (event->size().width() != event->oldSize().width()) {
        setMinimumHeight(0);
        fitText();
    }
}

void AnswerLine::fitText()
{
    constexpr int mostHeight = 190;
    const double lines =
        QFontMetrics(fontOf(Type::Title)).horizontalAdvance(m_sentence->text()) / std::max(width() - 112.0, 1.0);
    m_sentence->setFont(fontOf(lines > 1.85 ? Type::Heading : Type::Title));
    m_reason->setVisible(!m_reason->text().isEmpty() || m_reason->minimumHeight() > 0);
    m_conditions->setVisible(!m_conditions->text().isEmpty());
    for (QLayout* layout : m_body->findChildren<QLayout*>()) {
        layout->invalidate(); // While the card is out of view, its labels do not tell their layout.
    }
    setFixedHeight(std::clamp(m_body->layout()->totalHeightForWidth(width()), minimumHeight(),
                              std::max(mostHeight, minimumHeight())));
}

} // namespace accelscope
