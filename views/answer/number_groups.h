#pragma once

#include "core/plot/columns/side_by_side.h"

#include <QWidget>

namespace accelscope {

[[nodiscard]] QColor verdictColour(Verdict verdict);

/// A group of key numbers, each with its change beneath it; or a breakdown, as one bar for each part. Its height does
/// not depend on the values, so groups in neighbouring columns stay level.
class NumberGroupView final : public QWidget {
    Q_OBJECT

public:
    enum class Form { Large, Small, Bars };

    explicit NumberGroupView(Form form, QWidget* parent = nullptr);

    /// It hides itself for an empty group.
    void setGroup(NumberGroup group, Style style);
    [[nodiscard]] const NumberGroup& group() const { return m_group; }

    [[nodiscard]] bool hasHeightForWidth() const override { return true; }
    [[nodiscard]] int heightForWidth(int width) const override;

private:
    void paintEvent(QPaintEvent* event) override;
    void paintNumber(QPainter& painter, const KeyNumber& number, const QRect& cell) const;
    void paintBar(QPainter& painter, const KeyNumber& number, const QRect& cell) const;
    [[nodiscard]] int perRow(int width) const;
    [[nodiscard]] int rowHeight() const;
    [[nodiscard]] int titleHeight() const;

    Form m_form;
    NumberGroup m_group;
    Style m_style;
    int m_labelWidth = 0;
};

} // namespace accelscope
