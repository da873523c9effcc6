#include "core/plot/kinds/diagram.h"

#include "core/base/collections.h"
#include "core/plot/kinds/run_panels.h"

#include <fmt/core.h>

#include <algorithm>

namespace accelscope::plot {
namespace {

/// Marks the nodes of `own` that are not in the longest subsequence that it shares with `other`.
std::vector<bool> differingNodes(const std::vector<TreeNode>& own, const std::vector<TreeNode>& other)
{
    constexpr std::size_t mostCompared = 1000;
    std::vector<bool> differs(own.size());
    if (std::max(own.size(), other.size()) > mostCompared) {
        return differs;
    }
    const auto same = [&](std::size_t a, std::size_t b) {
        return own[a].label == other[b].label && own[a].note == other[b].note && own[a].category == other[b].category;
    };
    std::vector<std::vector<int>> shared(own.size() + 1, std::vector<int>(other.size() + 1));
    for (std::size_t a = own.size(); a-- > 0;) {
        for (std::size_t b = other.size(); b-- > 0;) {
            shared[a][b] = same(a, b) ? shared[a + 1][b + 1] + 1 : std::max(shared[a + 1][b], shared[a][b + 1]);
        }
    }
    for (std::size_t a = 0, b = 0; a < own.size();) {
        if (b < other.size() && same(a, b)) {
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

void markDifferences(Plot& plot)
{
    for (std::size_t index = 0; plot.panels.size() > 1 && index < plot.panels.size(); ++index) {
        const Diagram& own = *plot.panels[index].as<DiagramPanel>().diagram;
        const Diagram& other = *plot.panels[index == 0 ? 1 : 0].as<DiagramPanel>().diagram;
        std::vector<bool>& differs = plot.panels[index].as<DiagramPanel>().differs;
        differs = differingNodes(own.nodes, other.nodes);
        const bool isSameGrid = own.gridColumns == other.gridColumns && own.cells.size() == other.cells.size();
        for (std::size_t cell = 0; cell < own.cells.size(); ++cell) {
            differs.push_back(isSameGrid && (own.cells[cell] < 0) != (other.cells[cell] < 0));
        }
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
    const auto subjectOf = [](const Panel& panel) { return panel.as<DiagramPanel>().diagram->subject; };
    if (std::ranges::any_of(plot.panels, [&](const Panel& panel) { return subjectOf(panel) != plot.subject; })) {
        for (Panel& panel : plot.panels) {
            panel.title += ": " + subjectOf(panel);
        }
    } else if (!plot.subject.empty()) {
        const std::size_t count = plot.subjects.size();
        plot.scope.push_back("Layer " + plot.subject + (count > 1 ? fmt::format(", one of {}.", count) : "."));
    }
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

const KindTraits diagramTraits{.build = buildDiagrams, .rows = diagramRows, .needsDetails = true, .offersEdits = true};

} // namespace accelscope::plot
