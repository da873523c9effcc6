#include "views/export/page.h"

#include "core/base/collections.h"
#include "core/base/error.h"
#include "core/base/text.h"
#include "views/plot/legend_layout.h"
#include "views/text.h"

#include <algorithm>
#include <cmath>

namespace accelscope {
namespace {

constexpr int tallestPoints = 660; // a page's text is no taller

Theme paperTheme(const Plot& plot, const PageSize& size)
{
    return Theme::forPaper(qRound(size.fontSize * pixelsPerPoint), plot.figure.serif);
}

int wholePoints(double pixels)
{
    return static_cast<int>(std::ceil(pixels / pixelsPerPoint));
}

/// The outline of all the panels, without their labels.
QRectF dataRect(const PlotLayout& layout)
{
    QRectF all;
    for (const PlacedPanel& panel : layout.panels) {
        all |= panel.frame.rect;
    }
    return all;
}

class PageComposer {
public:
    PageComposer(const Composition& composition, const PageSize& size)
        : m_composition(composition), m_size(size), m_width(size.width * pixelsPerPoint),
          m_theme(paperTheme(composition.parts.front(), size))
    {
        m_theme.lettersPanels = false;
        const std::size_t count = composition.parts.size();
        const auto fitting = std::clamp<std::size_t>(static_cast<std::size_t>(m_width / (20 * m_theme.em())), 1, count);
        const std::size_t rows = (count + fitting - 1) / fitting;
        const std::size_t columns =
            composition.columns > 0 ? static_cast<std::size_t>(composition.columns) : (count + rows - 1) / rows;
        for (std::size_t first = 0; first < count; first += columns) {
            addRow(first, std::min(count, first + columns));
        }
        alignLeftEdges();
    }

    Page compose()
    {
        const auto frame = std::make_shared<const Plot>(Plot{.legend = m_composition.legend});
        QRectF area(0, m_theme.unit, m_width, tallestPoints * pixelsPerPoint);
        placeLegend(*frame, false, m_theme, area, m_frame);
        const double share = m_theme.smallShare();
        const QString footnote =
            m_theme.wrapped(toQt(m_composition.footnote()), (m_width - 3 * m_theme.unit) / share, 12);
        const double foot = share * m_theme.heightOf(footnote);

        // The panels take up any difference between the height that they want and the page's.
        const double gap = m_theme.em() / 2; // so that a caption is nearer to its part than to the next
        const double natural =
            area.top() + sumOf<double>(m_rows, [&](const Row& row) { return heightOf(row) + gap; }) - gap + foot;
        const int points = m_size.height > 0 ? m_size.height : std::min(tallestPoints, wholePoints(natural));
        const auto data = sumOf<double>(m_rows, &Row::data);
        const double stretch = (data + points * pixelsPerPoint - natural) / data;

        Page page{m_composition.name, {m_size.width, points}, m_theme};
        double top = area.top();
        for (Row& row : m_rows) {
            row.data *= stretch;
            place(row, top, page);
            top += heightOf(row) + (&row == &m_rows.back() ? 0 : gap);
        }
        if (!footnote.isEmpty()) {
            m_frame.texts.push_back({{m_theme.unit, top, m_width - m_theme.unit, foot},
                                     footnote,
                                     Qt::AlignLeft | Qt::AlignTop,
                                     TextRole::Footnote});
        }
        m_frame.size = page.points * pixelsPerPoint;
        page.plots.insert(page.plots.begin(), {frame, m_frame, {}});
        return page;
    }

private:
    struct Part {
        std::shared_ptr<const Plot> plot;
        double left = 0;
        double width = 0;
        double indent = 0; ///< lines its left axis up with those above and below
        QString caption;
        PlotLayout layout;
    };
    struct Row {
        std::vector<Part> parts;
        double data = 0; ///< the height of the panels
    };

    static double above(const Part& part) { return dataRect(part.layout).top(); }
    static double below(const Part& part) { return part.layout.size.height() - dataRect(part.layout).bottom(); }

    template <typename Read>
    static double most(const Row& row, const Read& read)
    {
        return std::ranges::max(mapped<double>(row.parts, read));
    }

    [[nodiscard]] double heightOf(const Row& row) const
    {
        return most(row, above) + row.data + most(row, below) + 5 * m_theme.unit +
               most(row, [&](const Part& part) { return m_theme.heightOf(part.caption); });
    }

    void arrange(Part& part, double height) const
    {
        part.layout = layOut(*part.plot, wholeViews(*part.plot), {part.width - part.indent, height}, m_theme);
    }

    void addRow(std::size_t first, std::size_t end)
    {
        const std::vector<double> widths(m_composition.widths.begin() + static_cast<std::ptrdiff_t>(first),
                                         m_composition.widths.begin() + static_cast<std::ptrdiff_t>(end));
        const double gap = m_theme.em();
        const double room = m_width - gap * static_cast<double>(widths.size() - 1);
        Row& row = m_rows.emplace_back();
        double left = 0;
        for (std::size_t index = first; index < end; ++index) {
            auto plot = std::make_shared<Plot>(m_composition.parts[index]);
            plot->figure.notes = false;
            Part part{plot, left, std::floor(room * widths[index - first] / sumOf<double>(widths))};
            if (part.width < 8 * m_theme.em()) {
                refuse(index);
            }
            part.caption = m_theme.wrapped(toQt(partLetter(index) + " " + plot->figure.title), part.width, 4);
            arrange(part, 0);
            row.data = std::max(row.data, dataRect(part.layout).height());
            left += part.width + gap;
            row.parts.push_back(std::move(part));
        }
    }

    void alignLeftEdges()
    {
        std::map<double, std::vector<Part*>> byColumn;
        for (Row& row : m_rows) {
            for (Part& part : row.parts) {
                if (makeRenderer(part.plot->figure.kind)->features().hasAxes) {
                    byColumn[part.left].push_back(&part);
                }
            }
        }
        const auto margin = [](const Part* part) { return dataRect(part->layout).left(); };
        for (const auto& column : byColumn) {
            const double widest = std::ranges::max(mapped<double>(column.second, margin));
            for (Part* part : column.second) {
                // Long names beside one part are no reason to empty a third of another.
                if (const double indent = widest - margin(part); indent > 0 && indent < part->width / 4) {
                    part->indent = indent;
                    arrange(*part, 0);
                }
            }
        }
    }

    void place(Row row, double top, Page& page)
    {
        const double dataTop = top + most(row, above);
        const double captionTop = dataTop + row.data + most(row, below);
        const double bottom = top + heightOf(row);
        for (Part& part : row.parts) {
            if (row.data < m_theme.em()) {
                refuse(page.cells.size());
            }
            // A title that stood beside a taller axis may move above it, and change the margins.
            for (int round = 0; round < 2; ++round) {
                arrange(part, std::min(above(part), dataTop - top) + row.data +
                                  std::min(below(part), captionTop - dataTop - row.data));
            }
            if (!part.layout.fits) {
                refuse(page.cells.size());
            }
            page.plots.push_back({part.plot, part.layout,
                                  QPointF(part.left + part.indent, std::max(top, dataTop - above(part))).toPoint()});
            page.cells.emplace_back(part.left, top, part.width, bottom - top);
            // The caption is centred on the panels, as far as the part's room allows.
            const double width = m_theme.widthOf(part.caption);
            const double centred = part.indent + dataRect(part.layout).center().x() - width / 2;
            m_frame.texts.push_back({{part.left + std::max(0.0, std::min(centred, part.width - width)),
                                      captionTop + m_theme.unit, width, m_theme.heightOf(part.caption)},
                                     part.caption,
                                     Qt::AlignHCenter | Qt::AlignTop});
        }
    }

    [[noreturn]] void refuse(std::size_t part) const
    {
        throw InputError(
            "part " + partLetter(part) + " of the figure " + inQuotes(m_composition.name) +
            " does not fit that size. Choose a larger one, give the part more width, or put fewer in a row");
    }

    const Composition& m_composition;
    PageSize m_size;
    double m_width;
    Theme m_theme;
    std::vector<Row> m_rows;
    PlotLayout m_frame; ///< the shared legend, the captions and the footnote
};

} // namespace

Page pageOf(const Plot& plot, const PageSize& size)
{
    const Theme theme = paperTheme(plot, size);
    PlotLayout layout = layOut(plot, wholeViews(plot), QSizeF(size.width, size.height) * pixelsPerPoint, theme);
    if (size.height == 0 && layout.size.height() > tallestPoints * pixelsPerPoint) {
        return pageOf(plot, {size.width, tallestPoints, size.fontSize});
    }
    if (!layout.fits) {
        throw InputError("the figure '" + plot.figure.name + "' does not fit that size. Choose a larger one, " +
                         (plot.figure.kind == FigureKind::Table ? "or fewer columns or rows"
                                                                : "filter out some panels, or set notes: false"));
    }
    const QSize points(size.width, wholePoints(layout.size.height()));
    layout.size.setHeight(points.height() * pixelsPerPoint);
    return {plot.figure.title.empty() ? plot.figure.name : plot.figure.title,
            points,
            theme,
            {{{std::shared_ptr<void>(), &plot}, layout, {}}},
            {QRectF({}, layout.size)}};
}

Page pageOf(const Composition& composition, const PageSize& size)
{
    return composition.parts.size() == 1 ? pageOf(composition.parts.front(), size)
                                         : PageComposer(composition, size).compose();
}

} // namespace accelscope
