#pragma once

#include "core/compare/comparison.h"

#include <QScrollArea>

class QFormLayout;
class QLabel;
class QLineEdit;

namespace accelscope {

/// A form for one figure, made from figureKeys(). It shows only the keys that affect the figure's kind.
class FigureEditor final : public QScrollArea {
    Q_OBJECT

public:
    explicit FigureEditor(QWidget* parent = nullptr);

    void setFigure(const Figure& figure, const Comparison& comparison);
    [[nodiscard]] const Figure& figure() const { return m_figure; }
    void setProblem(const std::string& problem);

signals:
    void edited(const accelscope::Figure& figure);
    void duplicateRequested();
    void removeRequested();

private:
    [[nodiscard]] QWidget* makeEditor(const FigureKey& key);
    void take(const FigureKey& key, const QString& text);
    void takeLines(const QString& text);
    void offer(const Figure& changed);

    Figure m_figure;
    QFormLayout* m_form;
    std::vector<QWidget*> m_editors; ///< one for each key
    QLineEdit* m_lines;
    QLabel* m_problem;
};

} // namespace accelscope
