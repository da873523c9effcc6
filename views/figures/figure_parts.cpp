#include "views/figures/figure_parts.h"

#include "core/base/text.h"
#include "core/plot/kind_traits.h"

#include <algorithm>

namespace accelscope {
namespace {

using PartKind = FigurePart::Kind;

std::optional<FigurePart> partOfText(const Plot& plot, const PlacedText& text)
{
    const bool hasLabels = traitsOf(plot.figure.kind).takes("x_label");
    const auto part = [&](bool isOffered, PartKind kind) {
        return isOffered ? std::optional(FigurePart{kind, text.rect, text.source}) : std::nullopt;
    };
    switch (text.role) {
    case TextRole::Heading:
    case TextRole::Name:
        return part(!text.source.empty(), PartKind::Name);
    case TextRole::XTitle:
        return part(hasLabels, PartKind::XLabel);
    case TextRole::YTitle: // `y_label` would give several quantities one name.
        return part(hasLabels,
                    plot.panels.front().y.label == plot.panels.back().y.label ? PartKind::YLabel : PartKind::Name);
    case TextRole::ColourTitle:
        return part(true, PartKind::ColourLabel);
    default:
        return std::nullopt;
    }
}

/// `strip` holds the axis's labels.
std::optional<FigurePart> partOfAxis(const Plot& plot, std::size_t panel, const PlacedPanel& placed, bool isBottom,
                                     QRectF strip, QPointF at)
{
    const Frame& frame = placed.frame;
    const bool isX = isBottom != frame.isSideways;
    const PlotAxis& axis = isX ? plot.panels[panel].x : plot.panels[panel].y;
    const Scale& scale = isX ? frame.x : frame.y;
    const double fraction = isX ? frame.fractionsAt(at).x() : frame.fractionsAt(at).y();
    const auto narrow = [&](double from, double to) {
        strip = isBottom ? QRectF(QPointF(frame.across(from), strip.top()), QPointF(frame.across(to), strip.bottom()))
                         : QRectF(QPointF(strip.left(), frame.up(from)), QPointF(strip.right(), frame.up(to)));
        return strip.normalized();
    };
    if (!axis.categories.empty()) {
        const double place = std::round(scale.valueAt(fraction));
        if (place < 0 || place >= static_cast<double>(axis.categories.size())) {
            return std::nullopt;
        }
        return FigurePart{PartKind::Name, narrow(place - 0.5, place + 0.5), axis.categoryAt(place)};
    }
    if (!traitsOf(plot.figure.kind).takes(isX ? "x_min" : "y_min")) {
        return std::nullopt;
    }
    const bool isHigh = fraction > 0.5;
    const double shown = (isBottom ? placed.bottom : placed.left).factor;
    const PartKind kind = isX ? (isHigh ? PartKind::XMax : PartKind::XMin) : (isHigh ? PartKind::YMax : PartKind::YMin);
    const double end = isHigh ? scale.high : scale.low;
    return FigurePart{kind, narrow(scale.valueAt(0.5), end), replacedAll(readableNumber(end * shown, 3), ",", ""),
                      shown * axis.factor};
}

/// A name that a rule has made already changes that rule.
std::optional<Figure> renamed(Figure figure, const std::string& shown, const std::string& text)
{
    std::string original = shown;
    std::erase_if(figure.rename, [&](const std::string& rule) {
        const std::size_t sign = rule.find('=');
        const bool makesIt = sign != std::string::npos && trimmed(std::string_view(rule).substr(sign + 1)) == shown;
        original = makesIt ? std::string(trimmed(std::string_view(rule).substr(0, sign))) : original;
        return makesIt;
    });
    if (original.find('=') != std::string::npos) {
        return std::nullopt;
    }
    if (!text.empty() && text != original) {
        figure.rename.push_back(original + "=" + text);
    }
    return figure;
}

/// Takes numbers as ticks write them, such as "−2" or "50k".
std::optional<Figure> limited(Figure figure, std::optional<double> Figure::* limit, std::string text, double factor)
{
    const std::size_t suffix = text.empty() ? std::string::npos : std::string_view("kMGT").find(text.back());
    if (suffix != std::string::npos) {
        text.replace(text.size() - 1, 1, "e" + std::to_string(3 * suffix + 3));
    }
    const std::optional<double> number = parseNumber(replacedAll(text, "−", "-"));
    if (!number && !text.empty()) {
        return std::nullopt;
    }
    figure.*limit = number ? parseNumber(replacedAll(readableNumber(*number / factor, 12), ",", "")) : std::nullopt;
    return figure;
}

} // namespace

QString FigurePart::purpose() const
{
    switch (kind) {
    case Kind::Title:
        return "Change the title";
    case Kind::Name:
        return "Change this name";
    case Kind::XMin:
    case Kind::YMin:
        return "Set where this axis starts";
    case Kind::XMax:
    case Kind::YMax:
        return "Set where this axis ends";
    case Kind::Legend:
        return "Move or hide the legend";
    default:
        return "Change this label";
    }
}

std::optional<FigurePart> partAt(const Plot& plot, const PlotLayout& layout, const Theme& theme, QPointF at)
{
    for (const PlacedText& text : layout.texts) {
        if (text.rect.contains(at)) {
            return partOfText(plot, text);
        }
    }
    for (const PlacedLegendEntry& entry : layout.legend) {
        if (entry.icon.contains(at)) {
            return FigurePart{PartKind::Legend, entry.icon};
        }
    }
    const double gap = 3 * theme.unit;
    for (std::size_t index = 0; index < layout.panels.size(); ++index) {
        const PlacedPanel& placed = layout.panels[index];
        const QRectF& rect = placed.frame.rect;
        const QRectF below(rect.left(), rect.bottom() + gap, rect.width(), placed.bottom.depth + theme.unit);
        const QRectF beside(rect.left() - gap - placed.left.depth - theme.unit, rect.top(),
                            placed.left.depth + theme.unit, rect.height());
        if (placed.showsBottom && below.contains(at)) {
            return partOfAxis(plot, index, placed, true, below, at);
        }
        if (placed.showsLeft && beside.adjusted(0, -gap, 0, gap).contains(at)) {
            return partOfAxis(plot, index, placed, false, beside, at);
        }
    }
    return std::nullopt;
}

std::optional<Figure> withText(const Plot& plot, const FigurePart& part, const std::string& text)
{
    Figure figure = plot.figure;
    const auto with = [&](std::string Figure::* label) {
        figure.*label = text;
        return figure;
    };
    switch (part.kind) {
    case PartKind::Title:
        return with(&Figure::title);
    case PartKind::XLabel:
        return with(&Figure::xLabel);
    case PartKind::YLabel:
        return with(&Figure::yLabel);
    case PartKind::ColourLabel:
        return with(&Figure::zLabel);
    case PartKind::Name:
        return renamed(figure, part.text, text);
    case PartKind::XMin:
        return limited(figure, &Figure::xMin, text, part.factor);
    case PartKind::XMax:
        return limited(figure, &Figure::xMax, text, part.factor);
    case PartKind::YMin:
        return limited(figure, &Figure::yMin, text, part.factor);
    case PartKind::YMax:
        return limited(figure, &Figure::yMax, text, part.factor);
    default:
        return std::nullopt;
    }
}

} // namespace accelscope
