#include "core/plot/explain/bar_rows.h"
#include "views/plot/panel_renderer.h"
#include "views/plot/primitives.h"
#include "views/text.h"

#include <algorithm>

namespace accelscope {
namespace {

bool hasLanes(const Plot& plot)
{
    return std::ranges::any_of(plot.panels.front().as<BarRows>().bars, [](const RowBar& bar) { return bar.lane != 0; });
}

/// However tall the window is, a bar stays about as thick as two lines of text.
QRectF rowBarRect(const PanelView& view, const RowBar& bar)
{
    const Frame& frame = view.frame;
    const auto row = static_cast<double>(bar.row);
    const double slot = std::abs(frame.up(row + 1) - frame.up(row));
    const double thickness =
        std::min(slot * (bar.lane == 0 ? 0.7 : 0.42), (bar.lane == 0 ? 2 : 1.3) * view.theme.lineHeight);
    const double middle = frame.up(row) + bar.lane * thickness / 2;
    const auto place = [&](double value) {
        return std::clamp(frame.across(value), frame.rect.left(), frame.rect.right());
    };
    return {QPointF(place(std::min(bar.from, bar.to)), middle - thickness / 2),
            QPointF(place(std::max(bar.from, bar.to)), middle + thickness / 2)};
}

const RowBar* rowBarAt(const PanelView& view, QPointF at)
{
    const RowBar* found = nullptr;
    for (const RowBar& bar : view.panel.as<BarRows>().bars) {
        const QRectF rect = rowBarRect(view, bar);
        if (at.y() >= rect.top() && at.y() <= rect.bottom() && (found == nullptr || rect.contains(at))) {
            found = &bar;
        }
    }
    return found;
}

class BarRowsRenderer final : public PanelRenderer {
public:
    [[nodiscard]] Features features() const override
    {
        return {.hasAxes = true, .hasXGrid = false, .isYAnchored = true};
    }

    [[nodiscard]] std::optional<double> leastWidth(const Plot& /*plot*/, const Theme& theme) const override
    {
        return 8 * theme.em();
    }

    [[nodiscard]] double height(const Plot& plot, double /*width*/, std::size_t /*rows*/,
                                const Theme& theme) const override
    {
        return static_cast<double>(plot.panels.front().x.categories.size()) * slotOf(plot, theme);
    }

    [[nodiscard]] std::optional<Sideways> sideways(const Plot& plot, const Theme& theme) const override
    {
        double widest = 0;
        for (const Panel& panel : plot.panels) {
            for (const RowBar& bar : panel.as<BarRows>().bars) {
                // The text of a short bar has the rest of the panel too.
                const double reach = (std::max(bar.from, bar.to) - panel.y.low) / (panel.y.high - panel.y.low);
                widest = std::max(widest, theme.widthOf(toQt(bar.text)) * theme.smallShare() + 3 * theme.unit -
                                              std::max(0.86 - reach, 0.0) * 5 * theme.em());
            }
        }
        return Sideways{.slot = slotOf(plot, theme), .valueWidth = widest, .isAlways = true};
    }

    [[nodiscard]] int leastHeight(const Plot& /*plot*/, int suitable) const override { return suitable; }

    void paint(QPainter& painter, const PanelView& view) const override
    {
        const auto& rows = view.panel.as<BarRows>();
        const Theme& theme = view.theme;
        const QRectF& room = view.frame.rect;
        for (const double value : {rows.origin, 0.0}) {
            painter.setPen(plainPen(value == 0 ? theme.ink : theme.quiet, 0.5 * theme.unit));
            painter.drawLine(QLineF(view.frame.across(value), room.top(), view.frame.across(value), room.bottom()));
        }
        painter.setFont(theme.smallFont);
        const RowBar* before = nullptr;
        for (const RowBar& bar : rows.bars) {
            QRectF rect = rowBarRect(view, bar);
            if (rect.center().y() < room.top() || rect.center().y() > room.bottom()) {
                continue;
            }
            if (rows.isChained && before != nullptr) {
                const double x = view.frame.across(before->to);
                painter.setPen(plainPen(theme.quiet, 0.4 * theme.unit));
                painter.drawLine(QLineF(x, rowBarRect(view, *before).bottom(), x, rect.top()));
            }
            before = &bar;
            if (bar.to != bar.from) { // However small a part is, it shows.
                rect.setWidth(std::max(rect.width(), (theme.isPaper ? 0.5 : 1.4) * theme.unit));
                drawBar(painter, theme, rect, bar.style, false);
            }
            if (view.isSelected(bar.run)) {
                painter.setPen(plainPen(theme.ink, 0.8 * theme.unit));
                painter.setBrush(Qt::NoBrush);
                painter.drawRect(rect);
            }
            const double height = 0.8 * theme.lineHeight * theme.smallShare();
            const QRectF place(rect.right() + 2 * theme.unit, rect.center().y() - height / 2,
                               theme.widthOf(toQt(bar.text)) * theme.smallShare(), height);
            if (!bar.text.empty() && rows.isChained) { // The line at 0 may run through it.
                painter.fillRect(place, theme.background);
            }
            painter.setPen(theme.ink);
            painter.drawText(place, Qt::AlignLeft | Qt::AlignVCenter | Qt::TextDontClip, toQt(bar.text));
        }
    }

    [[nodiscard]] std::string textOf(const Panel& panel) const override
    {
        std::string text;
        for (const RowBar& bar : panel.as<BarRows>().bars) {
            text += bar.text;
        }
        return text;
    }

    [[nodiscard]] std::optional<Hit> hit(const PanelView& view, QPointF at) const override
    {
        const RowBar* bar = rowBarAt(view, at);
        return bar != nullptr ? std::optional(Hit{bar->tip, bar->run, rowBarRect(view, *bar)}) : std::nullopt;
    }

    /// A click beside the runs leaves the selection, which says what the figure shows.
    Response click(const PanelView& view, const Pointer& pointer) override
    {
        Response response;
        if (const RowBar* bar = rowBarAt(view, pointer.at); bar != nullptr && bar->run != noRun) {
            response.picked = std::vector{bar->run};
        } else if (bar != nullptr && !bar->layer.empty()) {
            response.subject = bar->layer;
        }
        return response;
    }

private:
    [[nodiscard]] static double slotOf(const Plot& plot, const Theme& theme)
    {
        return theme.lineHeight * (hasLanes(plot) ? 2.05 * theme.smallShare() : 1.3);
    }
};

} // namespace

std::unique_ptr<PanelRenderer> waterfallRenderer()
{
    return std::make_unique<BarRowsRenderer>();
}

std::unique_ptr<PanelRenderer> limitsRenderer()
{
    return waterfallRenderer();
}

std::unique_ptr<PanelRenderer> effectsRenderer()
{
    return waterfallRenderer();
}

} // namespace accelscope
