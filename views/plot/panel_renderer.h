#pragma once

#include "core/model/details.h"
#include "views/plot/plot_layout.h"

class QPainter;

namespace accelscope {

struct PanelView {
    const Plot& plot;
    const Panel& panel;
    const Frame& frame;
    const Theme& theme;
    const std::vector<bool>& selected; ///< by run; may be empty
    const QString& search;
    std::optional<double> momentNs; ///< the playhead, if there is one and the plot can be played

    [[nodiscard]] bool isSelected(std::size_t run) const { return run < selected.size() && selected[run]; }
};

struct Hit {
    std::string text; ///< exact values with their units
    std::size_t run = noRun;
    QRectF outline;
    bool isRound = false;
    std::vector<DiagramEdit> edits;      ///< a click offers these
    std::string block;                   ///< its name in the table `blocks`, if it is a part of a machine
    std::vector<std::string> parameters; ///< those that set the block
};

struct Pointer {
    QPointF at;
    QPointF last;
    QPointF pressed;
    Qt::MouseButton button = Qt::NoButton; ///< the one that is held
    Qt::KeyboardModifiers keys;            ///< as they were when it was pressed
    bool isDragging = false;
};

/// The new ends of each axis, in fractions of the present view.
struct ViewMove {
    double left = 0;
    double right = 1;
    double bottom = 0;
    double top = 1;
};

/// What a gesture asks of the window.
struct Response {
    std::optional<ViewMove> move;
    std::optional<std::vector<std::size_t>> picked; ///< runs to select
    bool opensPicked = false;
    std::optional<QString> report;      ///< a line to show under the figure
    std::optional<std::string> subject; ///< a layer to select
    std::optional<DiagramEdit> edit;    ///< a change of the study, after a drop
};

/// Sizes and paints the panels of one kind of figure, and answers the mouse there. Each view has a renderer of its own,
/// so it may keep the state of a gesture. Sizes must not depend on that state.
class PanelRenderer {
public:
    struct Features {
        bool hasAxes = false; ///< Panel::x and Panel::y are drawn, and can be zoomed
        bool hasXGrid = true;
        bool isYAnchored = false; ///< the y axis cannot be zoomed or leave its span, as bars need
        bool keepsXZoom = false;  ///< the zoom outlasts an edit of the study
        QString searchPrompt;     ///< if not empty, the figure gets a search field
        QString hint;             ///< if not empty, the figure gets a line for reports, which starts with this
        QString invitation;       ///< says what a click does. It stands beside the title, and so is always in view
    };

    /// What a panel needs to lie on its side, with its categories down the left.
    struct Sideways {
        double slot = 0;        ///< the height of a category
        double valueWidth = 0;  ///< the width of what is written past the end of a mark
        double uprightSlot = 0; ///< with less width than this for a category, it is better on its side
        bool isAlways = false;  ///< it has no upright form
    };

    virtual ~PanelRenderer() = default;

    [[nodiscard]] virtual Features features() const { return {}; }

    /// Gives the width that a panel needs beside others. Without one, panels stand under one another.
    [[nodiscard]] virtual std::optional<double> leastWidth(const Plot& plot, const Theme& theme) const = 0;
    /// Gives the height that suits each panel at that width, when they stand in that many rows.
    [[nodiscard]] virtual double height(const Plot& plot, double width, std::size_t rows, const Theme& theme) const = 0;
    /// A kind that answers this must place all that it paints with Frame::at.
    [[nodiscard]] virtual std::optional<Sideways> sideways(const Plot& /*plot*/, const Theme& /*theme*/) const
    {
        return std::nullopt;
    }
    /// Says whether a panel of that size shows all that it must.
    [[nodiscard]] virtual bool fits(const Plot& /*plot*/, QSizeF /*size*/, const Theme& /*theme*/) const
    {
        return true;
    }
    /// Says how far the window may squeeze a figure whose height would suitably be `suitable`.
    [[nodiscard]] virtual int leastHeight(const Plot& /*plot*/, int suitable) const { return suitable * 8 / 10; }
    /// Says whether the figure needs the window's whole width.
    [[nodiscard]] virtual bool isWide(const Plot& plot) const { return plot.panels.size() > 1; }

    virtual void paint(QPainter& painter, const PanelView& view) const = 0;
    /// Paints the state at a moment over what paint() drew. Only this is called for each frame of a playback, so it
    /// must be quick, and paint() may depend on whether there is a moment, but not on which.
    virtual void paintMoment(QPainter& /*painter*/, const PanelView& /*view*/, double /*ns*/) const {}
    /// Gives the user's text that paint() writes, so that letters which no font has can be reported.
    [[nodiscard]] virtual std::string textOf(const Panel& /*panel*/) const { return {}; }
    [[nodiscard]] virtual std::optional<Hit> hit(const PanelView& view, QPointF at) const = 0;
    /// Gives what a click on each block of a machine would hit, without its text.
    [[nodiscard]] virtual std::vector<Hit> blocks(const PanelView& /*view*/) const { return {}; }
    /// Gives the outline of a machine's block, if the panel draws one of that name.
    [[nodiscard]] virtual std::optional<QRectF> placeOf(const PanelView& /*view*/, const std::string& /*block*/) const
    {
        return std::nullopt;
    }

    // The view is of the panel in which the button went down.
    /// By default a click selects the run that it hits.
    virtual Response click(const PanelView& view, const Pointer& pointer);
    /// By default the middle button pans.
    virtual Response drag(const PanelView& view, const Pointer& pointer);
    virtual Response drop(const PanelView& /*view*/, const Pointer& /*pointer*/) { return {}; }
    /// `zoom` is below 1 for zooming in. By default that needs Ctrl. Without a move, the page scrolls.
    [[nodiscard]] virtual std::optional<ViewMove> wheel(const PanelView& view, const Pointer& pointer,
                                                        double zoom) const;
    /// Paints the state of a gesture over the finished picture, with the painter's pen and brush.
    virtual void paintFeedback(QPainter& /*painter*/, const PlotLayout& /*layout*/, const Theme& /*theme*/,
                               const std::optional<Pointer>& /*pointer*/) const
    {
    }
    /// Gives the span of x that can be panned over, if that is not the plot's own.
    [[nodiscard]] virtual std::optional<Scale> xLimits(const Plot& /*plot*/) const { return std::nullopt; }
    /// Gives a view of x that shows the search's next match, if there is one.
    virtual std::optional<Scale> nextMatch(const PanelView& /*view*/) { return std::nullopt; }

protected:
    [[nodiscard]] static ViewMove panned(const Frame& frame, const Pointer& pointer);
    [[nodiscard]] static ViewMove zoomedAt(const Frame& frame, QPointF at, double across, double up);
};

[[nodiscard]] std::unique_ptr<PanelRenderer> makeRenderer(FigureKind kind);

#define ACCELSCOPE_DECLARE(enumerator, word) std::unique_ptr<PanelRenderer> word##Renderer();
ACCELSCOPE_FIGURE_KINDS(ACCELSCOPE_DECLARE)
#undef ACCELSCOPE_DECLARE

} // namespace accelscope
