#include "views/gallery/thumbnail.h"

#include "core/base/collections.h"
#include "core/base/resources.h"
#include "core/io/yaml.h"
#include "core/plot/kinds/chart.h"
#include "core/plot/kinds/timeline.h"
#include "core/plot/styles.h"
#include "views/plot/axis.h"
#include "views/plot/panel_renderer.h"
#include "views/plot/primitives.h"

#include <QBuffer>
#include <QPainter>
#include <QRegularExpression>
#include <QSvgGenerator>
#include <QSvgRenderer>

#include <fmt/core.h>

#include <set>

namespace accelscope {
namespace {

constexpr QRectF thumbnailRect(4, 4, 272, 122);
constexpr std::size_t mostThumbnailMarks = 400;

std::string svgColour(Style style)
{
    return fmt::format("#{:06x}", colourOf(style));
}

std::string svgRect(const QRectF& whole, const std::string& colour, double opacity = 1)
{
    const QRectF rect = whole.normalized() & thumbnailRect;
    if (rect.width() < 0.3 || rect.height() < 0.3) {
        return {};
    }
    return fmt::format(R"(<rect x="{:.1f}" y="{:.1f}" width="{:.1f}" height="{:.1f}" rx="{:.1f}" fill="{}"{}/>)"
                       "\n",
                       rect.x(), rect.y(), rect.width(), rect.height(),
                       std::min({2.0, rect.width() / 4, rect.height() / 4}), colour,
                       opacity < 1 ? fmt::format(R"( fill-opacity="{}")", opacity) : "");
}

std::string svgLine(const Series& series, const Frame& frame)
{
    const std::size_t step = 1 + series.points.size() / 60;
    std::string points;
    for (std::size_t index = 0; index < series.points.size(); index += step) {
        if (const QPointF at = frame.at(series.points[index]); thumbnailRect.adjusted(-2, -2, 2, 2).contains(at)) {
            points += fmt::format("{:.1f},{:.1f} ", at.x(), at.y());
        }
    }
    return fmt::format(R"(<polyline points="{}" fill="none" stroke="{}" {}/>)"
                       "\n",
                       points, svgColour(series.style),
                       series.shape == Shape::Dashed ? R"(stroke-width="1.2" stroke-dasharray="3 4")"
                                                     : R"(stroke-width="2.2")");
}

std::string svgSeries(const Series& series, const Frame& frame)
{
    if (series.shape != Shape::Bars && series.shape != Shape::Points) {
        return svgLine(series, frame);
    }
    const double pitch = barGroupWidth / series.slotCount;
    const double left = series.slot * pitch - barGroupWidth / 2;
    std::string marks;
    for (std::size_t index = 0; index < series.points.size(); index += 1 + series.points.size() / mostThumbnailMarks) {
        const PlotPoint& point = series.points[index];
        const QPointF at = frame.at(point);
        if (series.shape == Shape::Bars && std::isfinite(at.y())) {
            marks += svgRect({QPointF(frame.across(point.x + left), at.y()),
                              QPointF(frame.across(point.x + left + 0.9 * pitch), frame.up(point.base))},
                             svgColour(series.style));
        } else if (thumbnailRect.contains(at)) {
            marks += fmt::format(R"(<circle cx="{:.1f}" cy="{:.1f}" r="2.6" fill="{}"/>)"
                                 "\n",
                                 at.x(), at.y(), svgColour(series.style));
        }
    }
    return marks;
}

std::string svgChart(const Plot& plot, const Chart& chart, const Frame& frame)
{
    std::string marks;
    for (std::size_t row = 0; row < chart.series.size(); ++row) {
        if (plot.figure.kind != FigureKind::HeatMap) {
            marks += svgSeries(chart.series[row], frame);
            continue;
        }
        const auto place = static_cast<double>(row);
        for (const PlotPoint& cell : chart.series[row].points) {
            marks += svgRect({frame.at({cell.x - 0.47, place - 0.45}), frame.at({cell.x + 0.47, place + 0.45})},
                             heatColour(plot, Scale::of(*plot.colour, 0, 0).fraction(cell.y)).name().toStdString());
        }
    }
    return marks;
}

std::string svgTimeline(const TimelinePanel& panel, const Frame& frame)
{
    const std::vector<Track>& tracks = panel.timeline->tracks;
    const std::size_t count = std::min<std::size_t>(tracks.size(), 8);
    const double height = thumbnailRect.height() / static_cast<double>(count);
    std::string marks;
    for (std::size_t track = 0; track < count; ++track) {
        const double top = thumbnailRect.top() + static_cast<double>(track) * height;
        for (const Span& span : tracks[track].spans) {
            const auto category = static_cast<std::size_t>(span.category);
            marks += svgRect({QPointF(frame.across(static_cast<double>(span.startNs)), top + 1),
                              QPointF(frame.across(static_cast<double>(span.endNs)) - 0.4, top + height - 1)},
                             svgColour({.hue = panel.categoryStyles[category].hue, .isPart = true}),
                             panel.timeline->categories[category].isWaste ? 0.25 : 0.85);
        }
    }
    return marks;
}

/// Takes the words out of what QSvgGenerator wrote, and all that changes nothing at this size.
std::string bareSvg(QString svg)
{
    svg = svg.mid(svg.indexOf("<g "));
    for (const char* unwanted :
         {R"((?s)<text.*?</text>)", R"(<g [^>]*>\s*</g>)", R"(\s(font-\w+|vector-effect|fill-rule)="[^"]*")",
          R"re(\s(\w+-opacity="1"|stroke-line\w+="\w+"|transform="matrix\(1,0,0,1,0,0\)"))re", R"((?<=\d\d\.\d\d)\d+)",
          "</svg>"}) {
        svg.remove(QRegularExpression(unwanted));
    }
    // Each cell of an array comes in a group of its own, mostly with the style of the one before.
    QStringList groups = svg.simplified().replace("> <", "><").split("</g><g ");
    QString merged = groups.takeFirst();
    QString style;
    for (const QString& group : groups) {
        const QString own = group.left(group.indexOf('>') + 1);
        merged += own == style ? group.mid(own.size()) : QString("</g><g " + group);
        style = group.contains("<g ") || group.contains("</g>") ? QString() : own;
    }
    return merged.toStdString() + "\n";
}

/// A machine or a schedule at a moment of its work, drawn by its own renderer. Machines are about square, so the first
/// and the last stand side by side.
std::string svgMachine(const Plot& plot, std::optional<double> moment)
{
    QBuffer buffer;
    QSvgGenerator generator;
    generator.setOutputDevice(&buffer);
    QPainter painter(&generator);
    const Theme theme = Theme::forPaper(20); // so large that the picture leaves no room for a key
    const std::unique_ptr<PanelRenderer> renderer = makeRenderer(plot.figure.kind);
    const auto draw = [&](const Panel& panel, const QRectF& room) {
        const Frame frame{room};
        const std::vector<bool> selected;
        const QString search;
        const PanelView view{plot, panel, frame, theme, selected, search, moment};
        renderer->paint(painter, view);
        if (moment) {
            renderer->paintMoment(painter, view, *moment);
        }
    };
    const Theme small = Theme::forPaper(8);
    const double width = 30 * small.em();
    if (plot.figure.kind == FigureKind::Machine && plot.panels.size() > 1 &&
        renderer->height(plot, width, 1, small) > 0.7 * width) {
        const double shift = thumbnailRect.width() / 2 + 4;
        draw(plot.panels.front(), thumbnailRect.adjusted(0, 0, -shift, 0));
        draw(plot.panels.back(), thumbnailRect.adjusted(shift, 0, 0, 0));
    } else {
        draw(plot.panels.back(), thumbnailRect);
    }
    painter.end();
    return bareSvg(QString::fromUtf8(buffer.data()));
}

/// A machine may be idle at any one moment, so of several this takes the one with the most colours.
std::string svgBusyMachine(const Plot& plot)
{
    if (plot.durationNs == 0) {
        return svgMachine(plot, std::nullopt);
    }
    constexpr int moments = 24;
    const QRegularExpression colour("#[0-9a-f]{6}");
    std::string best;
    std::size_t most = 0;
    for (int moment = 1; moment < moments; ++moment) {
        std::string svg = svgMachine(plot, plot.durationNs * moment / moments);
        std::set<QString> colours;
        for (const QRegularExpressionMatch& match : colour.globalMatch(QString::fromStdString(svg))) {
            colours.insert(match.captured());
        }
        if (colours.size() > most) {
            most = colours.size();
            best = std::move(svg);
        }
    }
    return best;
}

} // namespace

std::vector<FrontStudy> frontStudies()
{
    const YamlNode list = parseYaml("gallery.yaml", resource("gallery.yaml"));
    return mapped<FrontStudy>(list.entries(), [](const YamlNode& one) { return FrontStudy{one.key, one.text()}; });
}

std::string thumbnailOf(const Plot& plot)
{
    if (plot.panels.empty()) {
        return {};
    }
    const Panel& panel = plot.panels.front();
    const Frame frame{thumbnailRect, Scale::of(panel.x, 0.02, 0.02), Scale::of(panel.y, 0.03, 0.03)};
    std::string marks;
    if (std::holds_alternative<std::shared_ptr<Chart>>(panel.content)) {
        marks = svgChart(plot, panel.as<Chart>(), frame);
    } else if (std::holds_alternative<std::shared_ptr<TimelinePanel>>(panel.content)) {
        marks = svgTimeline(panel.as<TimelinePanel>(), frame);
    } else if (plot.figure.kind == FigureKind::Machine || plot.figure.kind == FigureKind::Schedule) {
        marks = svgBusyMachine(plot);
    }
    if (marks.empty() || std::cmp_greater(std::ranges::count(marks, '\n'), mostThumbnailMarks)) {
        return {}; // too many would not read at that size
    }
    return R"(<svg xmlns="http://www.w3.org/2000/svg" viewBox="0 0 280 130" stroke-linejoin="round" )"
           "stroke-linecap=\"round\">\n" +
           marks + "</svg>\n";
}

std::string_view bundledThumbnail(const std::string& study)
{
    const Resource* found = findBy(allResources(), "thumbnails/" + study + ".svg", &Resource::path);
    return found != nullptr ? found->content : std::string_view();
}

void paintThumbnail(QPainter& painter, const QRectF& rect, std::string_view thumbnail)
{
    QString svg = QString::fromLatin1(thumbnail.data(), std::ssize(thumbnail));
    if (colourOf(Role::Surface).lightness() < 128) {
        constexpr int leastGrey = 135;
        static const QRegularExpression colours("#[0-9a-f]{6}");
        for (const QRegularExpressionMatch& match : colours.globalMatch(QString(svg))) {
            const QColor colour(match.captured());
            const int grey = std::min(qGray(colour.rgb()), leastGrey);
            svg.replace(match.capturedStart(), match.capturedLength(),
                        between(colour, Qt::white, (leastGrey - grey) / (255.0 - grey)).name());
        }
    }
    QSvgRenderer(svg.toLatin1()).render(&painter, rect);
}

} // namespace accelscope
