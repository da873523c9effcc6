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

    [[nodiscard]] double across(double value) const { return rect.left() + x.fraction(value) * rect.width(); }
    [[nodiscard]] double up(double value) const { return rect.bottom() - y.fraction(value) * rect.height(); }
    [[nodiscard]] QPointF at(const PlotPoint& point) const { return {across(point.x), up(point.base + point.y)}; }
    /// Fractions run from 0 at the bottom left to 1 at the top right.
    [[nodiscard]] QPointF fractionsAt(QPointF pixel) const
    {
        return {(pixel.x() - rect.left()) / rect.width(), (rect.bottom() - pixel.y()) / rect.height()};
    }
};

struct Ticks {
    std::vector<std::pair<double, QString>> marks;
    int rotation = 0;       ///< of the labels, in degrees
    double depth = 0;       ///< the room that the labels take, away from the axis
    double overhangLow = 0; ///< how far labels reach past each end of the axis
    double overhangHigh = 0;
    QString title; ///< the axis's, with the unit that the labels are in
};

/// Labels never overlap. Categories are wrapped, then turned, then thinned out; `mostDepth` bounds their length.
[[nodiscard]] Ticks chooseTicks(const PlotAxis& axis, const Scale& scale, Qt::Orientation orientation, double length,
                                double mostDepth, const Theme& theme);

/// About three digits, with k, M or G for large numbers.
[[nodiscard]] QString compactNumber(double value);

} // namespace accelscope
