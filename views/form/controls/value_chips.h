#pragma once

#include "core/plot/plot.h"

#include <QWidget>

#include <optional>

class QToolButton;

namespace accelscope {

/// Rows of chips, of which any number are on. A click changes none of them: its owner shows what came of it.
class ValueChips final : public QWidget {
    Q_OBJECT

public:
    struct Chip {
        std::string name;
        std::string label;
        std::string help;
        bool isOn = false;
        std::optional<Style> style; ///< of its runs in the figures
    };

    explicit ValueChips(QString groupName);

    /// If `isMultiple`, each has a dot, and a click adds it or takes it out. Otherwise only Ctrl+click does.
    void setChips(std::vector<Chip> chips, bool isMultiple);
    /// Onto the first that is on.
    void takeFocus();

signals:
    void toggled(const std::string& name);
    void chosenAlone(const std::string& name);

private:
    bool eventFilter(QObject* watched, QEvent* event) override;
    void changeEvent(QEvent* event) override;

    void addButton();
    void dressButtons();

    QString m_groupName;
    std::vector<Chip> m_chips;
    std::vector<QToolButton*> m_buttons; ///< those beyond the chips are hidden
    Qt::KeyboardModifiers m_keys;
    bool m_isMultiple = false;
};

} // namespace accelscope
