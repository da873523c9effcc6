#pragma once

#include "views/plot/theme.h"

#include <QRectF>

#include <cmath>

namespace accelscope {

/// The part of an axis that is in view.
struct Scale {
    double low = 0;
    double high = 1;
    bool isLogarithmic = false;

    /// The fraction is 0 at `low` and 1 at `high`. What a logarithm cannot place lies far below.
    [[nodiscard]] double fraction(double value) const
    {
        if (!isLogarithmic) {
            return (value - low) / (high - low);
        }
        return value > 0 ? std::log(value / low) / std::log(high / low) : -1000;
    }
    [[nodiscard]] double valueAt(double share) const
    {
        return isLogarithmic ? low * std::pow(high / low, share) : low + share * (high - low);
    }

    /// The axis's whole span, with a margin at each end that is not fixed.
    [[nodiscard]] static Scale of(const PlotAxis& axis, double lowMargin, double highMargin)
    {
        const Scale tight{axis.low, axis.high, axis.isLogarithmic};
        const double low = axis.isLowFixed ? axis.low : tight.valueAt(-lowMargin);
        const double high = axis.isHighFixed ? axis.high : tight.valueAt(1 + highMargin);
        return {axis.isReversed ? high : low, axis.isReversed ? low : high, axis.isLogarithmic};
    }
};

/// Where a panel's data are drawn.
struct Frame {
    QRectF rect;
    Scale x;
    Scale y;
    bool isSideways = false; ///< x runs down the left, and y along the bottom

    [[nodiscard]] Scale bottomScale() const { return isSideways ? y : x; }
    [[nodiscard]] Scale leftScale() const { return isSideways ? Scale{x.high, x.low, x.isLogarithmic} : y; }
    /// These place a value of the bottom axis, and one of the left axis.
    [[nodiscard]] double across(double value) const
    {
        return rect.left() + bottomScale().fraction(value) * rect.width();
    }
    [[nodiscard]] double up(double value) const { return rect.bottom() - leftScale().fraction(value) * rect.height(); }
    [[nodiscard]] QPointF at(const PlotPoint& point) const
    {
        const double value = point.base + point.y;
        return isSideways ? QPointF(across(value), up(point.x)) : QPointF(across(point.x), up(value));
    }
    /// Gives the fractions of x and of y, each from 0 at its low end to 1 at its high one.
    [[nodiscard]] QPointF fractionsAt(QPointF pixel) const
    {
        const double right = (pixel.x() - rect.left()) / rect.width();
        const double down = (pixel.y() - rect.top()) / rect.height();
        return isSideways ? QPointF(down, right) : QPointF(right, 1 - down);
    }
};

struct Ticks {
    std::vector<std::pair<double, QString>> marks;
    int rotation = 0;       ///< of the labels, in degrees
    double depth = 0;       ///< the room that the labels take, away from the axis
    double overhangLow = 0; ///< how far labels reach past each end of the axis
    double overhangHigh = 0;
    QString title;     ///< the axis's, with the unit that the labels are in
    double factor = 1; ///< from the axis's unit to that one
};

/// Labels never overlap. Categories are wrapped, then turned, then thinned out; `mostDepth` bounds their length.
[[nodiscard]] Ticks chooseTicks(const PlotAxis& axis, const Scale& scale, Qt::Orientation orientation, double length,
                                double mostDepth, const Theme& theme);

/// Says whether each category's name fits that width in two lines, broken between words.
[[nodiscard]] bool fitsLevel(const PlotAxis& axis, double slot, const Theme& theme);
[[nodiscard]] bool areNumbers(const PlotAxis& axis);

/// Writes numbers that are read together: with the same decimals, which give the largest about three digits, and with
/// k, M or G if they are large. Numbers of very different sizes each get three digits.
class NumberStyle {
public:
    NumberStyle(const std::vector<double>& numbers, bool differInSize);
    [[nodiscard]] QString operator()(double number) const;

private:
    double m_largest = 0;
    std::optional<int> m_decimals;
};

} // namespace accelscope
