#pragma once

#include "core/compare/answer/answer.h"

#include <QFrame>

class QLabel;
class QToolButton;

namespace accelscope {

/// The sentence that answers the study's question, with one on why and its conditions beneath.
class AnswerLine final : public QFrame {
    Q_OBJECT

public:
    explicit AnswerLine(QWidget* parent = nullptr);

    /// It does not shrink for a shorter answer, so that the figures hold still while a slider moves.
    void setAnswer(const Answer& answer, bool isFinal);
    /// Empties the sentence on why, but keeps its room for the next, so that the figures below stay still.
    void awaitReason();
    /// An empty sentence gives the room back.
    void setReason(const QString& sentence);
    /// Shows or hides the link that gives originalWanted().
    void offerOriginal(bool isOffered);
    /// For another study.
    void clear();

signals:
    void explanationWanted();
    void originalWanted();

private:
    void resizeEvent(QResizeEvent* event) override;
    void fitText();

    /// No layout holds it, or each new answer would lay out the whole window again.
    QWidget* m_body;
    QLabel* m_sentence;
    QLabel* m_reason;
    QLabel* m_conditions;
    QToolButton* m_original;
    bool m_isFinal = true;
};

} // namespace accelscope
