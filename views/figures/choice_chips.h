#pragma once

#include "core/plot/plot.h"

#include <QWidget>

class QButtonGroup;

namespace accelscope {

/// A chip for each of a plot's choices. It hides itself unless there are several.
class ChoiceChips final : public QWidget {
    Q_OBJECT

public:
    explicit ChoiceChips(QWidget* parent = nullptr);

    void setChoices(std::vector<FigureChoice> choices);

signals:
    void chosen(const accelscope::Figure& figure);

private:
    std::vector<FigureChoice> m_choices;
    QButtonGroup* m_chips;
};

} // namespace accelscope
