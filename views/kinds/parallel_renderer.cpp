#include "core/base/collections.h"
#include "core/base/text.h"
#include "core/plot/kinds/parallel.h"
#include "views/plot/panel_renderer.h"
#include "views/plot/primitives.h"
#include "views/text.h"

#include <map>
#include <ranges>

namespace accelscope {
namespace {

constexpr double titleLines = 3; ///< above each upright axis
constexpr double rowLines = 3;   ///< for each level axis, with its title and its ticks

/// Where the axes of parallel coordinates stand. With too little width for their titles, they lie level, one under
/// another.
class ParallelFrame {
public:
    ParallelFrame(const ParallelPanel& panel, const QRectF& room, const Theme& theme)
        : m_isLevel(liesLevel(panel, room.width(), theme)),
          m_area(m_isLevel ? room.adjusted(2 * theme.em(), 0, -2 * theme.em(), 0)
                           : room.adjusted(0, titleLines * theme.lineHeight, 0, -theme.lineHeight / 2)),
          m_scales(mapped<Scale>(panel.axes, [](const PlotAxis& axis) { return Scale::of(axis, 0.03, 0.03); }))
    {
    }

    [[nodiscard]] static bool liesLevel(const ParallelPanel& panel, double width, const Theme& theme)
    {
        return width < 5.5 * theme.em() * static_cast<double>(panel.axes.size());
    }

    [[nodiscard]] bool isLevel() const { return m_isLevel; }
    [[nodiscard]] double length() const { return m_isLevel ? m_area.width() : m_area.height(); }
    [[nodiscard]] double slot() const
    {
        return (m_isLevel ? m_area.height() : m_area.width()) / static_cast<double>(m_scales.size());
    }
    [[nodiscard]] const Scale& scale(std::size_t axis) const { return m_scales[axis]; }

    [[nodiscard]] QLineF line(std::size_t axis) const
    {
        const double offset = (static_cast<double>(axis) + 0.5) * slot();
        return m_isLevel ? QLineF(m_area.topLeft(), m_area.topRight()).translated(0, offset)
                         : QLineF(m_area.bottomLeft(), m_area.topLeft()).translated(offset, 0);
    }
    [[nodiscard]] QPointF at(std::size_t axis, double value) const
    {
        return line(axis).pointAt(std::clamp(m_scales[axis].fraction(value), 0.0, 1.0));
    }

    [[nodiscard]] std::size_t axisAt(QPointF point) const
    {
        const double offset = m_isLevel ? point.y() - m_area.top() : point.x() - m_area.left();
        return static_cast<std::size_t>(std::clamp(offset / slot(), 0.0, static_cast<double>(m_scales.size()) - 1));
    }
    [[nodiscard]] double valueAt(std::size_t axis, QPointF point) const
    {
        const double along = m_isLevel ? point.x() - m_area.left() : m_area.bottom() - point.y();
        return m_scales[axis].valueAt(std::clamp(along / length(), 0.0, 1.0));
    }

    /// A line has a gap at an axis on which it has no value.
    [[nodiscard]] std::vector<QLineF> segments(const ParallelLine& line) const
    {
        std::vector<QLineF> segments;
        for (std::size_t axis = 1; axis < m_scales.size(); ++axis) {
            if (!std::isnan(line.values[axis - 1]) && !std::isnan(line.values[axis])) {
                segments.emplace_back(at(axis - 1, line.values[axis - 1]), at(axis, line.values[axis]));
            }
        }
        return segments;
    }

private:
    bool m_isLevel;
    QRectF m_area;
    std::vector<Scale> m_scales;
};

double distanceFrom(const QLineF& segment, QPointF point)
{
    const QPointF along = segment.p2() - segment.p1();
    const double share = QPointF::dotProduct(point - segment.p1(), along) / QPointF::dotProduct(along, along);
    return QLineF(segment.pointAt(std::clamp(share, 0.0, 1.0)), point).length();
}

using ParallelLines = std::vector<const ParallelLine*>;

/// More lines than `most` would only be a smear, so the others are thinned out evenly.
void paintParallelLines(QPainter& painter, const ParallelFrame& frame, const Theme& theme, const ParallelLines& lines,
                        std::size_t most, double strength)
{
    const auto leading = static_cast<std::size_t>(std::ranges::count_if(lines, &ParallelLine::isLeading));
    const double crowd = std::clamp(3 / std::sqrt(static_cast<double>(std::min(lines.size(), most))), 0.12, 0.9);
    for (std::size_t index = 0; index < lines.size(); ++index) {
        const ParallelLine& line = *lines[index];
        if (index % ((line.isLeading ? leading : lines.size()) / most + 1) != 0) {
            continue;
        }
        QColor colour = theme.colour(line.style);
        colour.setAlphaF(static_cast<float>(strength * (line.isLeading ? 0.9 : crowd)));
        // On screen, only a pen of one pixel is quick.
        const bool isBold = line.isLeading && leading <= 40;
        painter.setPen(plainPen(colour, isBold ? 1.2 * theme.unit : (theme.isPaper ? 0.5 * theme.unit : 1)));
        const std::vector<QLineF> segments = frame.segments(line);
        painter.drawLines(segments.data(), static_cast<int>(segments.size()));
    }
}

void paintParallelAxes(QPainter& painter, const ParallelPanel& panel, const ParallelFrame& frame, Theme theme)
{
    theme.lineHeight *= theme.smallShare();
    theme.font = theme.smallFont;
    theme.knownWidths.clear();
    painter.setFont(theme.font);
    painter.setPen(plainPen(theme.ink, 0.6 * theme.unit));
    QColor halo = theme.background;
    halo.setAlphaF(0.8F);
    const auto write = [&](QPointF anchor, Qt::Alignment alignment, const QString& text) {
        const int flags = static_cast<int>(alignment) | Qt::TextDontClip;
        const QRectF rect = painter.boundingRect(QRectF(anchor, QSizeF(0, 0)), flags, text);
        painter.fillRect(rect.adjusted(-1, 1, 1, -1), halo);
        painter.drawText(rect, flags, text);
    };
    const QPointF tick = frame.isLevel() ? QPointF(0, 2 * theme.unit) : QPointF(-2 * theme.unit, 0);
    for (std::size_t axis = 0; axis < panel.axes.size(); ++axis) {
        const QLineF line = frame.line(axis);
        const double depth =
            frame.isLevel() ? theme.lineHeight : frame.slot() * (axis == 0 ? 0.5 : 0.9) - 4 * theme.unit;
        const Ticks ticks = chooseTicks(panel.axes[axis], frame.scale(axis),
                                        frame.isLevel() ? Qt::Horizontal : Qt::Vertical, frame.length(), depth, theme);
        painter.drawLine(line);
        if (frame.isLevel()) {
            write(line.p1() - tick / 2, Qt::AlignLeft | Qt::AlignBottom, theme.wrapped(ticks.title, frame.length(), 1));
        } else {
            write(line.p2() - QPointF(0, 0.6 * theme.lineHeight), Qt::AlignHCenter | Qt::AlignBottom,
                  theme.wrapped(ticks.title, frame.slot() - 2 * theme.unit, 3));
        }
        for (const auto& [value, label] : ticks.marks) {
            const QPointF at = frame.at(axis, value);
            painter.drawLine(QLineF(at, at + tick));
            write(at + 1.3 * tick,
                  frame.isLevel() ? Qt::AlignHCenter | Qt::AlignTop : Qt::AlignRight | Qt::AlignVCenter, label);
        }
    }
}

class ParallelRenderer final : public PanelRenderer {
public:
    Features features() const override
    {
        return {.hint =
                    "Drag along an axis to keep a range of it. Click a line to open its run, or an axis to let go."};
    }

    std::optional<double> leastWidth(const Plot& /*plot*/, const Theme& /*theme*/) const override
    {
        return std::nullopt;
    }
    bool isWide(const Plot& /*plot*/) const override { return true; }

    double height(const Plot& plot, double width, std::size_t /*rows*/, const Theme& theme) const override
    {
        const auto& panel = plot.panels.front().as<ParallelPanel>();
        return ParallelFrame::liesLevel(panel, width, theme)
                   ? rowLines * theme.lineHeight * static_cast<double>(panel.axes.size())
                   : std::clamp(0.3 * width, 15 * theme.em(), 21 * theme.em());
    }

    int leastHeight(const Plot& /*plot*/, int suitable) const override { return suitable; }

    std::string textOf(const Panel& panel) const override
    {
        std::string text;
        for (const PlotAxis& axis : panel.as<ParallelPanel>().axes) {
            text += axis.title() + joined(axis.categories, "");
        }
        return text;
    }

    void paint(QPainter& painter, const PanelView& view) const override
    {
        m_painted = view.panel;
        const auto& panel = view.panel.as<ParallelPanel>();
        const ParallelFrame frame(panel, view.frame.rect, view.theme);
        ParallelLines all;
        std::vector<ParallelLine> selected;
        for (const ParallelLine& line : panel.lines) {
            all.push_back(&line);
            if (std::ranges::any_of(line.runs, [&](std::size_t run) { return view.isSelected(run); })) {
                selected.push_back({.values = line.values, .style = {.hue = -1}, .isLeading = true});
            }
        }
        constexpr std::size_t mostPainted = 1000;
        paintParallelLines(painter, frame, view.theme, all, mostPainted, selected.empty() ? 1 : 0.6);
        if (m_ranges.empty()) {
            paintParallelLines(painter, frame, view.theme,
                               mapped<const ParallelLine*>(selected, [](const ParallelLine& one) { return &one; }),
                               mostPainted, 1);
        }
        paintParallelAxes(painter, panel, frame, view.theme);
    }

    void paintFeedback(QPainter& painter, const PlotLayout& layout, const Theme& theme,
                       const std::optional<Pointer>& /*pointer*/) const override
    {
        if (m_ranges.empty() || !m_painted || layout.panels.empty()) {
            return;
        }
        const auto& panel = m_painted->as<ParallelPanel>();
        const ParallelFrame frame(panel, layout.panels.front().frame.rect, theme);
        painter.save();
        painter.fillRect(layout.panels.front().frame.rect, theme.background);
        constexpr std::size_t mostWhileDragging = 300;
        const ParallelLine backdrop{.style = {.hue = -1, .grey = 170}};
        std::vector<ParallelLine> others;
        for (std::size_t index = 0; index < panel.lines.size(); index += panel.lines.size() / mostWhileDragging + 1) {
            others.emplace_back(backdrop).values = panel.lines[index].values;
        }
        paintParallelLines(painter, frame, theme,
                           mapped<const ParallelLine*>(others, [](const ParallelLine& one) { return &one; }),
                           mostWhileDragging, 0.5);
        paintParallelLines(painter, frame, theme, kept(panel), mostWhileDragging, 1);
        paintParallelAxes(painter, panel, frame, theme);
        painter.restore();
        for (std::size_t axis = 0; axis < panel.axes.size(); ++axis) {
            if (const Range* range = rangeOf(panel.axes[axis])) {
                const QPointF aside = frame.isLevel() ? QPointF(0, 3 * theme.unit) : QPointF(3 * theme.unit, 0);
                painter.drawRect(
                    QRectF(frame.at(axis, range->first) - aside, frame.at(axis, range->second) + aside).normalized());
            }
        }
    }

    std::optional<Hit> hit(const PanelView& view, QPointF at) const override
    {
        const auto& panel = view.panel.as<ParallelPanel>();
        const ParallelFrame frame(panel, view.frame.rect, view.theme);
        const ParallelLine* nearest = nullptr;
        double least = 3 * view.theme.unit;
        for (const ParallelLine* line : kept(panel)) {
            for (const QLineF& segment : frame.segments(*line)) {
                const double distance = distanceFrom(segment, at) - (line->isLeading ? view.theme.unit : 0);
                if (distance <= least) {
                    nearest = line;
                    least = distance;
                }
            }
        }
        if (nearest == nullptr) {
            return std::nullopt;
        }
        std::vector<std::string> lines;
        for (std::size_t axis = 0; axis < panel.axes.size(); ++axis) {
            lines.push_back(panel.axes[axis].label + ": " + parallelValueText(panel.axes[axis], nearest->values[axis]));
        }
        return Hit{joined(lines, "\n"), nearest->runs.front()};
    }

    Response click(const PanelView& view, const Pointer& pointer) override
    {
        const auto& panel = view.panel.as<ParallelPanel>();
        const ParallelFrame frame(panel, view.frame.rect, view.theme);
        const std::size_t axis = frame.axisAt(pointer.at);
        if (distanceFrom(frame.line(axis), pointer.at) <= 4 * view.theme.unit &&
            m_ranges.erase(panel.axes[axis].title()) > 0) {
            return filtered(panel, true);
        }
        if (const std::optional<Hit> found = hit(view, pointer.at)) {
            return {.picked = std::vector{found->run}, .opensPicked = true};
        }
        m_ranges.clear();
        return filtered(panel, true);
    }

    Response drag(const PanelView& view, const Pointer& pointer) override
    {
        if (!pointer.isDragging || pointer.button != Qt::LeftButton) {
            return {};
        }
        const auto& panel = view.panel.as<ParallelPanel>();
        const ParallelFrame frame(panel, view.frame.rect, view.theme);
        const std::size_t axis = frame.axisAt(pointer.pressed);
        m_ranges[panel.axes[axis].title()] =
            std::minmax({frame.valueAt(axis, pointer.pressed), frame.valueAt(axis, pointer.at)});
        return filtered(panel, false);
    }

    Response drop(const PanelView& view, const Pointer& pointer) override
    {
        return drag(view, pointer).report ? filtered(view.panel.as<ParallelPanel>(), true) : Response();
    }

private:
    using Range = std::pair<double, double>;

    [[nodiscard]] const Range* rangeOf(const PlotAxis& axis) const
    {
        const auto found = m_ranges.find(axis.title());
        return found == m_ranges.end() ? nullptr : &found->second;
    }

    /// The lines that pass through every range.
    [[nodiscard]] ParallelLines kept(const ParallelPanel& panel) const
    {
        auto lines = mapped<const ParallelLine*>(panel.lines, [](const ParallelLine& line) { return &line; });
        for (std::size_t axis = 0; axis < panel.axes.size(); ++axis) {
            if (const Range* range = rangeOf(panel.axes[axis])) {
                std::erase_if(lines, [&](const ParallelLine* line) {
                    return std::isnan(line->values[axis]) || line->values[axis] < range->first ||
                           line->values[axis] > range->second;
                });
            }
        }
        return lines;
    }

    [[nodiscard]] Response filtered(const ParallelPanel& panel, bool selects) const
    {
        std::vector<std::string> terms;
        for (const PlotAxis& axis : panel.axes) {
            if (const Range* range = rangeOf(axis)) {
                terms.push_back(axis.categories.empty() ? axis.label + " from " + readableNumber(range->first, 3) +
                                                              " to " + parallelValueText(axis, range->second, 3)
                                                        : "the marked " + axis.label);
            }
        }
        const ParallelLines lines = terms.empty() ? ParallelLines() : kept(panel);
        Response response{.report = terms.empty() ? features().hint
                                                  : QString("%L1 of %L2 have %3.")
                                                        .arg(lines.size())
                                                        .arg(panel.lines.size())
                                                        .arg(toQt(joined(terms, ", and ")))};
        if (selects) {
            std::vector<std::size_t>& runs = response.picked.emplace();
            for (const auto* line : std::views::reverse(lines)) {
                runs.insert(runs.end(), line->runs.begin(), line->runs.end());
            }
        }
        return response;
    }

    std::map<std::string, Range> m_ranges; ///< by the axis's title, so that they outlast a plot that grows
    mutable std::optional<Panel> m_painted;
};

} // namespace

std::unique_ptr<PanelRenderer> parallelRenderer()
{
    return std::make_unique<ParallelRenderer>();
}

} // namespace accelscope
