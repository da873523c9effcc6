#include "core/plot/kinds/diagram.h"

#include "core/base/collections.h"
#include "core/plot/kinds/run_panels.h"
#include "core/plot/schedule/schedule_panel.h"

#include <fmt/core.h>

#include <algorithm>

namespace accelscope::plot {
namespace {

std::vector<std::string> linesOf(const Panel& panel)
{
    return mapped<std::string>(panel.as<DiagramPanel>().diagram->nodes, [](const TreeNode& node) {
        return fmt::format("{}\n{}\n{}", node.label, node.note, node.category);
    });
}

/// Where most lines differ, marking them would say nothing.
void markDifferences(Plot& plot)
{
    bool isAnyMarked = false;
    for (std::size_t index = 0; plot.panels.size() > 1 && index < plot.panels.size(); ++index) {
        DiagramPanel& own = plot.panels[index].as<DiagramPanel>();
        own.differs = outsideCommonOrder(linesOf(plot.panels[index]), linesOf(plot.panels[index == 0 ? 1 : 0]));
        const auto marked = static_cast<std::size_t>(std::ranges::count(own.differs, true));
        if (2 * marked > own.differs.size()) {
            own.differs.assign(own.differs.size(), false);
        } else {
            isAnyMarked = isAnyMarked || marked > 0;
        }
    }
    if (isAnyMarked) {
        plot.legend.push_back({.label = plot.panels.size() == 2 ? "Differs between the two" : "Differs from the first",
                               .style = differenceStyle,
                               .shape = Shape::Bars,
                               .isPale = true,
                               .isFlat = true});
    }
}

std::size_t findHeading(const std::vector<TreeNode>& nodes, std::size_t from, const std::string& label)
{
    while (from < nodes.size() && !(nodes[from].label == label && isHeading(nodes, from))) {
        ++from;
    }
    return from;
}

/// Puts the headings that all panels share, such as the levels of a memory, on the same rows.
void alignRows(Plot& plot)
{
    const auto nodesOf = [](const Panel& panel) -> auto& { return panel.as<DiagramPanel>().diagram->nodes; };
    const auto placed = [](const Panel& panel) { return panel.as<DiagramPanel>().rows.size(); };
    const auto placeUpTo = [](Panel& panel, std::size_t end) {
        std::vector<std::size_t>& rows = panel.as<DiagramPanel>().rows;
        while (rows.size() < end) {
            rows.push_back(rows.empty() ? 0 : rows.back() + 1);
        }
    };
    for (const TreeNode& node : nodesOf(plot.panels.front())) {
        const auto heading = [&](const Panel& panel) { return findHeading(nodesOf(panel), placed(panel), node.label); };
        if (std::ranges::all_of(plot.panels,
                                [&](const Panel& panel) { return heading(panel) < nodesOf(panel).size(); })) {
            std::size_t row = 0;
            for (Panel& panel : plot.panels) {
                placeUpTo(panel, heading(panel) + 1);
                row = std::max(row, panel.as<DiagramPanel>().rows.back());
            }
            for (Panel& panel : plot.panels) {
                panel.as<DiagramPanel>().rows.back() = row;
            }
        }
    }
    for (Panel& panel : plot.panels) {
        placeUpTo(panel, nodesOf(panel).size());
    }
}

/// A run shows its diagram of the plot's subject, or else its first. The first panel decides the subject.
void addDiagram(Plot& plot, Panel panel, const std::shared_ptr<const Details>& details)
{
    const Diagram* chosen = nullptr;
    for (const Diagram& diagram : details->diagrams) {
        if (diagram.name != plot.figure.table && !plot.figure.table.empty()) {
            continue;
        }
        addUnique(plot.subjects, diagram.subject);
        if (chosen == nullptr || (diagram.subject == plot.subject && chosen->subject != plot.subject)) {
            chosen = &diagram;
        }
    }
    if (chosen == nullptr) {
        return;
    }
    if (plot.panels.empty()) {
        plot.subject = chosen->subject;
    }
    DiagramPanel content{{details, chosen}};
    const bool hasLegend = chosen->gridColumns > 0 && chosen->categories.size() <= 8;
    for (const std::string& category : chosen->categories) {
        content.categoryStyles.push_back(categoryStyle(plot, category, false, hasLegend));
    }
    panel.content = std::make_shared<DiagramPanel>(std::move(content));
    plot.panels.push_back(std::move(panel));
}

void buildDiagrams(const PlotInput& input, Plot& plot)
{
    plot.subject = input.focus.subject;
    plot.followsFocus = true;
    addRunPanels(input, plot, [&](Panel panel, const auto& details) { addDiagram(plot, std::move(panel), details); });
    markDifferences(plot);
    alignRows(plot);
    if (std::ranges::any_of(plot.panels.front().as<DiagramPanel>().diagram->nodes,
                            [](const TreeNode& node) { return node.fill >= 0; })) {
        plot.notes.emplace_back("Gauges show the share in use.");
    }
    nameLayers(plot, [](const Panel& panel) { return panel.as<DiagramPanel>().diagram->subject; }, "one");
}

Table diagramRows(const Plot& plot)
{
    Table table("diagram", {"panel", "depth", "label", "note", "category", "fill"});
    for (const Panel& panel : plot.panels) {
        const Diagram& diagram = *panel.as<DiagramPanel>().diagram;
        const auto category = [&](int index) {
            return index < 0 ? "" : diagram.categories[static_cast<std::size_t>(index)];
        };
        for (const TreeNode& node : diagram.nodes) {
            table.addRow({panel.title, node.depth, node.label, node.note, category(node.category),
                          node.fill < 0 ? Value() : Value(node.fill)});
        }
        const auto columns = static_cast<std::size_t>(std::max(diagram.gridColumns, 1));
        for (std::size_t cell = 0; cell < diagram.cells.size(); ++cell) {
            table.addRow({panel.title,
                          {},
                          fmt::format("row {}, column {}", cell / columns, cell % columns),
                          {},
                          category(diagram.cells[cell]),
                          {}});
        }
    }
    return table;
}

} // namespace

std::vector<bool> outsideCommonOrder(const std::vector<std::string>& own, const std::vector<std::string>& other)
{
    constexpr std::size_t mostCompared = 1000;
    std::vector<bool> differs(own.size());
    if (std::max(own.size(), other.size()) > mostCompared) {
        return differs;
    }
    std::vector<std::vector<int>> shared(own.size() + 1, std::vector<int>(other.size() + 1));
    for (std::size_t a = own.size(); a-- > 0;) {
        for (std::size_t b = other.size(); b-- > 0;) {
            shared[a][b] = own[a] == other[b] ? shared[a + 1][b + 1] + 1 : std::max(shared[a + 1][b], shared[a][b + 1]);
        }
    }
    for (std::size_t a = 0, b = 0; a < own.size();) {
        if (b < other.size() && own[a] == other[b]) {
            ++a;
            ++b;
        } else if (b < other.size() && shared[a][b + 1] > shared[a + 1][b]) {
            ++b;
        } else {
            differs[a++] = true;
        }
    }
    return differs;
}

void buildScheduleOrDiagram(const PlotInput& input, Plot& plot)
{
    const std::string loops = "loops";
    const bool asksForSchedule = plot.figure.kind == FigureKind::Schedule;
    Plot tree = plot;
    tree.figure.kind = FigureKind::Diagram;
    tree.figure.table = asksForSchedule ? loops : plot.figure.table;
    if (tree.figure.table.empty() || tree.figure.table == loops) {
        try {
            plot.figure.kind = FigureKind::Schedule;
            buildSchedules(input, plot);
            return;
        } catch (const NothingToDraw&) {
            plot = tree;
        }
    }
    buildDiagrams(input, plot);
}

const KindTraits diagramTraits{
    .build = buildScheduleOrDiagram, .rows = diagramRows, .needsDetails = true, .offersEdits = true};

} // namespace accelscope::plot

bool accelscope::isHeading(const std::vector<TreeNode>& nodes, std::size_t at)
{
    const bool hasChildren = at + 1 < nodes.size() && nodes[at + 1].depth > nodes[at].depth;
    return nodes[at].depth == 0 ||
           (at > 0 && nodes[at].category != nodes[at - 1].category && (hasChildren || nodes[at].category < 0));
}
