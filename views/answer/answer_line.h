#pragma once

#include "core/compare/answer/answer.h"

#include <QFrame>

class QLabel;

namespace accelscope {

/// The sentence that answers the study's question, with its conditions beneath.
class AnswerLine final : public QFrame {
    Q_OBJECT

public:
    explicit AnswerLine(QWidget* parent = nullptr);

    /// It does not shrink for a shorter answer, so that the figures hold still while a slider moves.
    void setAnswer(const Answer& answer, bool isFinal);
    /// For another study.
    void clear();

private:
    void resizeEvent(QResizeEvent* event) override;
    void fitText();

    /// No layout holds it, or each new answer would lay out the whole window again.
    QWidget* m_body;
    QLabel* m_sentence;
    QLabel* m_conditions;
    bool m_isFinal = true;
};

} // namespace accelscope
