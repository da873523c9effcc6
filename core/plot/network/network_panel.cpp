#include "core/plot/network/network_panel.h"

#include "core/base/collections.h"
#include "core/base/text.h"
#include "core/io/yaml.h"
#include "core/model/machine_details.h"
#include "core/plot/kinds/run_panels.h"

namespace accelscope {
namespace {

/// Each is a first and a last node. One layer that repeats at once is taken as a whole.
std::vector<std::pair<int, int>> stretchesBetween(const OutlineRow& one, const OutlineRow& other)
{
    const bool isOneLayer = one.nodes.back() - one.nodes.front() < one.repeats;
    const std::size_t repeats = one.block >= 0 && one.block == other.block && !isOneLayer ? one.repeats : 1;
    const std::size_t ones = one.nodes.size() / repeats;
    const std::size_t others = other.nodes.size() / repeats;
    std::vector<std::pair<int, int>> stretches;
    for (std::size_t repeat = 0; repeat < repeats; ++repeat) {
        stretches.emplace_back(std::min(one.nodes[repeat * ones], other.nodes[repeat * others]),
                               std::max(one.nodes[(repeat + 1) * ones - 1], other.nodes[(repeat + 1) * others - 1]));
    }
    return stretches;
}

} // namespace

double NetworkPanel::total() const
{
    return sumOf<double>(amounts);
}

double NetworkPanel::amountOf(const std::vector<int>& nodes) const
{
    return sumOf<double>(nodes, [this](int node) { return amounts[node]; });
}

int NetworkPanel::leaderOf(const std::vector<int>& nodes) const
{
    std::map<std::string_view, double> byLimit;
    for (const int node : nodes) {
        byLimit[graph->nodes[node].limit] += amounts[node];
    }
    return std::ranges::max(nodes, {},
                            [&](int node) { return std::pair(byLimit[graph->nodes[node].limit], amounts[node]); });
}

const NetworkGroup* NetworkPanel::groupOf(int node) const
{
    const auto group = std::ranges::lower_bound(graph->groups, node, {}, &NetworkGroup::last);
    return group != graph->groups.end() && group->first <= node ? &*group : nullptr;
}

std::vector<std::pair<int, int>> NetworkPanel::groupedRows() const
{
    std::vector<int> rowOf(graph->nodes.size());
    for (int row = 0; row < std::ssize(outline.rows); ++row) {
        for (const int node : outline.rows[row].nodes) {
            rowOf[node] = row;
        }
    }
    auto ofGroups = mapped<std::pair<int, int>>(graph->groups, [&](const NetworkGroup& group) {
        return std::pair(rowOf[group.first], std::max(rowOf[group.first], rowOf[group.last]));
    });
    std::ranges::sort(ofGroups);
    std::vector<std::pair<int, int>> joinedRows;
    for (const auto& [first, last] : ofGroups) {
        if (!joinedRows.empty() && first <= joinedRows.back().second) {
            joinedRows.back().second = std::max(joinedRows.back().second, last);
        } else if (!outline.rows.empty()) {
            joinedRows.emplace_back(first, last);
        }
    }
    return joinedRows;
}

DiagramEdit NetworkPanel::marking(const OutlineRow& one, const OutlineRow& other) const
{
    const std::vector<std::pair<int, int>> stretches = stretchesBetween(one, other);
    const auto nameOf = [this](int first, int last) {
        return graph->nodes[first].name + ".." + graph->nodes[last].name;
    };
    const bool parts = std::ranges::all_of(stretches, [this](const std::pair<int, int>& stretch) {
        const NetworkGroup* group = groupOf(stretch.first);
        return group != nullptr && !group->mark.empty() &&
               (stretch.first == stretch.second || stretch == std::pair(group->first, group->last));
    });
    std::vector<std::string> marks = graph->marks;
    for (const auto& [first, last] : stretches) {
        for (const NetworkGroup& group : graph->groups) {
            if (group.first <= last && first <= group.last) {
                std::erase(marks, group.mark);
            }
        }
    }
    for (const auto& [first, last] : stretches) {
        if (!parts && first < last) {
            marks.push_back(yamlScalar(nameOf(first, last)));
        }
    }
    if (marks == graph->marks) {
        return {};
    }
    const auto [first, last] = stretches.front();
    return {parts ? "Part " + nameOf(groupOf(first)->first, groupOf(first)->last) : "Fuse " + nameOf(first, last),
            {{graph->markParameter, "[" + joined(marks, ", ") + "]"}}};
}

namespace plot {
namespace {

/// Offers each colouring that all runs have numbers for, and returns the figure's if it is among them.
Colouring chooseNetworkColouring(Plot& plot)
{
    const auto allHave = [&](const auto& isKnown) {
        return std::ranges::all_of(plot.panels, [&](const Panel& panel) {
            return std::ranges::any_of(panel.as<NetworkPanel>().graph->nodes, isKnown);
        });
    };
    const auto offer = [&](Colouring colouring, const char* label) {
        plot.choices.push_back({label, plot.figure, colouring == plot.figure.colour});
        plot.choices.back().figure.colour = colouring;
    };
    if (allHave([](const NetworkNode& node) { return !node.limit.empty(); })) {
        offer(Colouring::Limit, "Limit");
    }
    offer(Colouring::Time, "Time");
    if (allHave([](const NetworkNode& node) { return node.energyPj > 0; })) {
        offer(Colouring::Energy, "Energy");
    }
    if (const FigureChoice* chosen = findBy(plot.choices, true, &FigureChoice::isChosen)) {
        return chosen->figure.colour;
    }
    if (plot.figure.colour != Colouring::Auto) {
        plot.notes.emplace_back("The colour that was asked for is not modelled.");
    }
    plot.choices.front().isChosen = true;
    return plot.choices.front().figure.colour;
}

/// Limits get their hues in the order of their names, so that another figure of the same machine agrees.
void styleLimits(Plot& plot)
{
    std::map<std::string, Style> styles;
    for (const Panel& panel : plot.panels) {
        for (const NetworkNode& node : panel.as<NetworkPanel>().graph->nodes) {
            styles.try_emplace(node.limit);
        }
    }
    styles.erase("");
    constexpr std::array hues{4, 1, 2, 0, 6, 5, 9, 8, 7}; // of parts; the red one is kept for main memory
    constexpr int memoryHue = 3;
    for (std::size_t next = 0; auto& [limit, style] : styles) {
        style = {.hue = limit == "DRAM" ? memoryHue : hues.at(next++ % hues.size()), .isPart = true};
        plot.legend.push_back({.label = limit, .style = style, .shape = Shape::Bars, .isFlat = true});
    }
    for (Panel& panel : plot.panels) {
        panel.as<NetworkPanel>().limitStyles = styles;
    }
}

/// Runs of one network get the same rows and scales, so that they can be compared line by line.
void outlineNetworks(Plot& plot)
{
    constexpr double usualRows = 44;
    const auto mostRows = static_cast<std::size_t>(std::clamp(plot.figure.top.value_or(usualRows), 0.0, 1000.0));
    std::vector<std::vector<NetworkPanel*>> families;
    for (Panel& panel : plot.panels) {
        auto& network = panel.as<NetworkPanel>();
        auto family = std::ranges::find_if(families, [&](const auto& others) {
            return std::ranges::equal(others.front()->graph->nodes, network.graph->nodes, {}, &NetworkNode::name,
                                      &NetworkNode::name);
        });
        if (family != families.end()) {
            family->push_back(&network);
        } else {
            families.push_back({&network});
        }
    }
    for (const std::vector<NetworkPanel*>& family : families) {
        NetworkPanel& first = *family.front();
        std::vector<NetworkGroup> groups;
        for (const NetworkPanel* network : family) {
            groups.insert(groups.end(), network->graph->groups.begin(), network->graph->groups.end());
        }
        const NetworkOutline outline =
            mostRows > 0 ? outlineOf(*first.graph, first.amounts, mostRows, groups) : NetworkOutline();
        for (NetworkPanel* network : family) {
            network->outline = outline;
            first.longestTotal = std::max(first.longestTotal, network->total());
            first.largestNode = std::max(first.largestNode, std::ranges::max(network->amounts));
            for (const OutlineRow& row : network->outline.rows) {
                first.largestRow = std::max(first.largestRow, network->amountOf(row.nodes));
            }
        }
        const double longest = first.longestTotal;
        for (NetworkPanel* network : family) {
            const bool isSliver = 8 * network->total() < longest; // Its layers could be neither seen nor clicked.
            network->longestTotal = isSliver ? network->total() : longest;
            if (isSliver) {
                addUnique(plot.notes, "A strip under an eighth of the longest has a scale of its own.");
            }
            network->largestNode = first.largestNode;
            network->largestRow = first.largestRow;
        }
    }
}

void offerLayers(Plot& plot, const std::string& subject)
{
    plot.subjects = {plot.subject = wholeRun};
    for (Panel& panel : plot.panels) {
        auto& network = panel.as<NetworkPanel>();
        for (int index = 0; const NetworkNode& node : network.graph->nodes) {
            if (!node.isJoin() && &panel == &plot.panels.front()) {
                plot.subjects.push_back(node.name);
            }
            if (!node.isJoin() && node.name == subject) {
                network.selected = index;
                plot.subject = subject;
            }
            ++index;
        }
    }
}

void explainNetworks(Plot& plot, Colouring colouring)
{
    const auto anyRow = [&](const auto& condition) {
        return std::ranges::any_of(plot.panels, [&](const Panel& panel) {
            return std::ranges::any_of(panel.as<NetworkPanel>().outline.rows, condition);
        });
    };
    plot.scope.emplace_back(colouring == Colouring::Limit  ? "Length is time, and colour is what limits a layer."
                            : colouring == Colouring::Time ? "Length is time, and darker layers take more."
                                                           : "Length is energy, and darker layers take more.");
    if (anyRow([](const OutlineRow& row) { return row.repeats > 1; })) {
        plot.scope.emplace_back("Repeats are summed.");
    }
    if (anyRow(&OutlineRow::isSummary)) {
        plot.scope.emplace_back("A name with + n also stands for the next n layers.");
    }
    if (std::ranges::any_of(plot.panels,
                            [](const Panel& panel) { return !panel.as<NetworkPanel>().graph->groups.empty(); })) {
        plot.scope.emplace_back("Outlined layers are fused; one alone has an input or output that stays on chip.");
    }
    for (const Panel& panel : plot.panels) {
        if (const std::string& remark = panel.as<NetworkPanel>().graph->remark; !remark.empty()) {
            addUnique(plot.scope, remark);
        }
    }
}

void buildNetworks(const PlotInput& input, Plot& plot)
{
    plot.followsFocus = true;
    addRunPanels(input, plot, [&](Panel panel, std::shared_ptr<const Details> details) {
        if (details->machine && details->machine->isAbridged) {
            details = input.source.unabridged(input.comparison.runs()[panel.run]);
        }
        if (details && details->machine && !details->machine->network.nodes.empty()) {
            panel.content = std::make_shared<NetworkPanel>(NetworkPanel{{details, &details->machine->network}});
            plot.panels.push_back(std::move(panel));
        }
    });
    const Colouring colouring = chooseNetworkColouring(plot);
    for (Panel& panel : plot.panels) {
        auto& network = panel.as<NetworkPanel>();
        network.colouring = colouring;
        network.amounts = mapped<double>(network.graph->nodes, [&](const NetworkNode& node) {
            return std::fmax(colouring == Colouring::Energy ? node.energyPj : node.ns, 0);
        });
    }
    if (colouring == Colouring::Limit) {
        styleLimits(plot);
    }
    outlineNetworks(plot);
    offerLayers(plot, input.focus.subject);
    explainNetworks(plot, colouring);
}

/// A row is a node, `reads` names its inputs, and `group` the first node of its group.
Table networkRows(const Plot& plot)
{
    Table table("network", {"panel", "layer", "kind", "reads", "time_ns", "energy_pj", "limited_by", "group"});
    const auto known = [](double number) { return number < 0 ? Value() : Value(number); };
    for (const Panel& panel : plot.panels) {
        const auto& network = panel.as<NetworkPanel>();
        const std::vector<NetworkNode>& nodes = network.graph->nodes;
        for (int index = 0; const NetworkNode& node : nodes) {
            const NetworkGroup* group = network.groupOf(index++);
            std::string reads;
            for (const int input : node.inputs) {
                reads += (reads.empty() ? "" : " ") + (input < 0 ? "input" : nodes[input].name);
            }
            table.addRow({panel.title, node.name, node.kind, reads, known(node.ns), known(node.energyPj), node.limit,
                          group != nullptr ? Value(nodes[group->first].name) : Value()});
        }
    }
    return table;
}

} // namespace

const KindTraits networkTraits{.build = buildNetworks,
                               .rows = networkRows,
                               .optionalKeys = "colour columns top",
                               .needsDetails = true,
                               .offersEdits = true};

} // namespace plot
} // namespace accelscope
