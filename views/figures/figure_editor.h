#pragma once

#include "core/compare/comparison.h"

#include <QWidget>

class QFormLayout;
class QLabel;
class QLineEdit;
class QVBoxLayout;

namespace accelscope {

/// A form for one figure, made from figureKeys(). It shows only the keys that affect the figure's kind, in sections.
/// A problem appears under the form, so that no field moves.
class FigureEditor final : public QWidget {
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
    struct Row {
        const FigureKey* key = nullptr;
        QWidget* editor = nullptr;
        QFormLayout* form = nullptr;
    };

    void addSection(const QString& title, const std::vector<std::string>& keys, bool isOpen, QVBoxLayout& column);
    [[nodiscard]] QWidget* makeEditor(const FigureKey& key);
    void take(const FigureKey& key, const QString& text);
    void takeLines(const QString& text);
    void offer(const Figure& changed);

    Figure m_figure;
    std::vector<Row> m_rows;
    std::map<QWidget*, std::vector<std::string>> m_sections; ///< each with its keys
    QLineEdit* m_lines;
    QLabel* m_problem;
};

} // namespace accelscope
