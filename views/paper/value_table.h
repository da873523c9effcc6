#pragma once

#include "core/figure/paper.h"

#include <QTableWidget>

namespace accelscope {

class Comparison;

/// Edits the numbers of a paper's text, one to a row. A cell lists its choices in words, and also takes what is typed.
class ValueTable final : public QTableWidget {
    Q_OBJECT

public:
    ValueTable();

    void setValues(const std::vector<NamedValue>& values);
    /// Shows what they come to. Rows past the last text are blank.
    void setResults(const std::vector<std::string>& texts);
    /// Takes the choices of metrics, runs and tables from an experiment.
    void offer(const Comparison& comparison);

signals:
    void valueEdited(std::size_t row, const accelscope::NamedValue& value);

private:
    class Choices;

    [[nodiscard]] Choices& choicesOf(std::string NamedValue::* member) const;

    std::vector<NamedValue> m_values;
};

} // namespace accelscope
