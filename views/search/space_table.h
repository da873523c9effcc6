#pragma once

#include "core/study/effective_settings.h"

#include <QWidget>

class QCheckBox;
class QComboBox;
class QGridLayout;
class QLineEdit;
class QMenu;

namespace accelscope {

/// The settings that a search varies, each with its values and what it is there for. It starts with those that the
/// study compares, and offers ranges around the hardware's own values.
class SpaceTable final : public QWidget {
    Q_OBJECT

public:
    SpaceTable(const Study& study, const std::vector<const Descriptor*>& descriptors, EffectiveSettings settings);

    /// Gives the study the values, and its search's `over` and `for_each`.
    void applyTo(Study& study) const;
    /// Whether some setting's values are to be served by one design.
    [[nodiscard]] bool aggregates() const;

signals:
    void changed();

private:
    enum class Purpose { Choose, Aggregate, Separate };
    struct Row {
        std::string name;
        QCheckBox* isVaried = nullptr;
        QLineEdit* values = nullptr; ///< read-only if the cases give their own
        QComboBox* purpose = nullptr;
    };

    void addRow(const Parameter& parameter, const std::string& name, bool isVaried);
    void offer(const Parameter& parameter);
    [[nodiscard]] std::string suggestedValues(const Parameter& parameter) const;
    [[nodiscard]] Purpose purposeOf(const Parameter& parameter, const std::string& name) const;

    Study m_study;
    EffectiveSettings m_settings;
    QGridLayout* m_grid;
    QMenu* m_more;
    std::vector<Row> m_rows;
};

} // namespace accelscope
