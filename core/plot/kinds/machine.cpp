#include "core/base/collections.h"
#include "core/model/declarations.h"
#include "core/plot/kinds/run_panels.h"
#include "core/plot/kinds/timeline.h"
#include "core/plot/machine/machine_state.h"
#include "core/plot/notes.h"

#include <algorithm>
#include <array>
#include <map>

namespace accelscope::plot {
namespace {

double amountOf(const MachineBlock& block, Colouring colouring)
{
    return colouring == Colouring::Energy ? block.energyPj
                                          : (colouring == Colouring::Area ? block.areaMm2 : block.busy);
}

bool models(const MachinePanel& machine, Colouring colouring)
{
    return std::ranges::any_of(machine.blocks,
                               [&](const MachineBlock& block) { return amountOf(block, colouring) > 0; });
}

/// Gives each block's amount with those of its children. A group is as busy as its busiest part.
std::vector<double> amountsWithChildren(const MachinePanel& machine, Colouring colouring)
{
    auto amounts =
        mapped<double>(machine.blocks, [&](const MachineBlock& block) { return amountOf(block, colouring); });
    for (std::size_t index = amounts.size(); index-- > 0;) {
        if (const int parent = machine.blocks[index].parent; parent >= 0 && amounts[index] >= 0) {
            double& whole = amounts[static_cast<std::size_t>(parent)];
            whole =
                colouring == Colouring::Busy ? std::fmax(whole, amounts[index]) : std::fmax(whole, 0) + amounts[index];
        }
    }
    return amounts;
}

/// A change is that of a block's energy, or of its busy time where no energy is modelled.
void colourBlocks(MachinePanel& machine, const MachinePanel& baseline)
{
    const bool isChange = machine.colouring == Colouring::Change;
    const Colouring changed = models(machine, Colouring::Energy) ? Colouring::Energy : Colouring::Busy;
    const Colouring measure = isChange ? changed : machine.colouring;
    const std::vector<double> amounts = amountsWithChildren(machine, measure);
    const std::vector<double> baseAmounts = amountsWithChildren(baseline, measure);
    const double total = measure == Colouring::Busy ? 1 : sumOf<double>(machine.blocks, [&](const MachineBlock& block) {
        return std::fmax(amountOf(block, measure), 0);
    });
    for (std::size_t index = 0; index < amounts.size(); ++index) {
        MachineBlock& block = machine.blocks[index];
        if (!isChange) {
            block.own = amountOf(block, measure) / total;
            block.value = amounts[index] / total;
        } else if (const MachineBlock* base = findBy(baseline.blocks, block.name, &MachineBlock::name)) {
            block.own = amountOf(block, measure) / amountOf(*base, measure);
            block.value = amounts[index] / baseAmounts[static_cast<std::size_t>(base - baseline.blocks.data())];
        }
    }
}

double mostBytesOf(const MachinePanel& machine)
{
    std::map<std::pair<int, int>, double> both;
    double most = 0;
    for (const MachineFlow& flow : machine.flows) {
        most = std::max(most, both[std::minmax(flow.from, flow.to)] += std::fmax(flow.bytes, 0));
    }
    return most;
}

/// A wavefront moves a sixteenth of the way across in a step.
double stepThrough(const MachinePanel& machine)
{
    const MachineDetails& details = *machine.details->machine;
    if (details.layers.empty()) {
        return stepOf(machine.details->timelines.front());
    }
    if (const Folds& folds = details.works.front().folds; folds.block >= 0) {
        const MachineBlock& array = machine.block(folds.block);
        return folds.cycleNs * std::ceil(static_cast<double>(array.rows + array.columns) / 16);
    }
    return machine.durationNs / (machine.layer ? 100 : 5 * std::max(20.0, static_cast<double>(details.layers.size())));
}

class MachinePlotter {
public:
    MachinePlotter(const PlotInput& input, Plot& plot) : m_input(input), m_comparison(input.comparison), m_plot(plot) {}

    void build()
    {
        m_plot.followsFocus = true;
        const std::vector<std::size_t> runs = chooseRuns();
        const Names axes = varyingAxes(m_comparison, runs);
        for (const std::size_t run : runs) {
            auto machine = std::make_shared<MachinePanel>(read(run, true));
            if (!machine->blocks.empty()) {
                m_plot.panels.push_back({.title = panelTitle(m_comparison, axes, run), .content = machine, .run = run});
            }
        }
        if (m_plot.panels.empty()) {
            throw NothingToDraw("no run has the table blocks");
        }
        nameRuns(m_comparison, runs, m_plot);
        nameLayer();
        colour(chooseColouring());
        for (const Panel& panel : m_plot.panels) {
            if (const auto& machine = panel.as<MachinePanel>(); machine.durationNs > 0) {
                m_plot.stepNs =
                    m_plot.durationNs > 0 ? std::min(m_plot.stepNs, stepThrough(machine)) : stepThrough(machine);
                m_plot.durationNs = std::max(m_plot.durationNs, machine.durationNs);
            }
        }
    }

private:
    /// A design that cannot run is shown if there is room, so that it can be mended on the picture.
    std::vector<std::size_t> chooseRuns()
    {
        std::vector<std::size_t> runs = fewRuns(m_input, m_plot);
        for (const std::size_t run : m_input.runs) {
            if (m_comparison.runs()[run].status == Status::Infeasible && runs.size() < mostRunsShown &&
                !m_plot.isSample) {
                runs.insert(std::ranges::upper_bound(runs, run), run);
            }
        }
        return runs;
    }

    [[nodiscard]] MachinePanel read(std::size_t index, bool needsDetails) const
    {
        const Run& run = m_comparison.runs()[index];
        const std::shared_ptr<const Result> result = m_input.source.withTables(run);
        needsDetails = needsDetails && result->findTable("blocks") != nullptr && run.status == Status::Ok;
        std::shared_ptr<const Details> details = needsDetails ? m_input.source.details(run) : nullptr;
        if (details && details->machine && details->machine->isAbridged) {
            details = m_input.source.unabridged(run);
        }
        return readMachine(*result, std::move(details), m_input.focus.subject);
    }

    void nameLayer()
    {
        const auto showsLayer = [](const Panel& panel) { return panel.as<MachinePanel>().layer.has_value(); };
        const auto leading = std::ranges::find_if(m_plot.panels, showsLayer);
        const bool isOfLayer = leading != m_plot.panels.end();
        const auto& machine = (isOfLayer ? *leading : m_plot.panels.front()).as<MachinePanel>();
        if (const MachineDetails* details = machine.details ? machine.details->machine.get() : nullptr;
            details != nullptr && !details->works.empty()) {
            const std::vector<LayerTurn>& turns = details->layers.empty() ? details->overlapping : details->layers;
            m_plot.subjects = concatenated<std::string>({{wholeRun}, mapped<std::string>(turns, &LayerTurn::layer)});
            m_plot.subject = isOfLayer ? m_input.focus.subject : wholeRun;
        }
        if (isOfLayer) {
            m_plot.scope.push_back("Layer " + m_plot.subject + ".");
            for (Panel& panel : m_plot.panels) {
                panel.title += showsLayer(panel) ? "" : " (whole run)";
            }
        }
    }

    /// Offers each colouring that has something to show, and returns the figure's if it is among them.
    Colouring chooseColouring()
    {
        using enum Colouring;
        std::vector<Colouring> offered;
        for (const auto& [colouring, label] :
             {std::pair(Energy, "Energy"), {Busy, "Busy"}, {Area, "Area"}, {Change, "Change"}}) {
            const auto hasIt = [&, wanted = colouring](const Panel& panel) {
                return wanted == Change ? m_comparison.baselineOf(panel.run).value_or(panel.run) != panel.run
                                        : models(panel.as<MachinePanel>(), wanted);
            };
            if (std::ranges::any_of(m_plot.panels, hasIt)) {
                offered.push_back(colouring);
                m_plot.choices.push_back({label, m_plot.figure});
                m_plot.choices.back().figure.colour = colouring;
            }
        }
        const Colouring asked = m_plot.figure.colour;
        // A baseline that is drawn alone keeps the colouring of the pictures beside it.
        const bool isBaseline = asked == Change && m_comparison.baselineOf(m_plot.panels.front().run).has_value();
        const Colouring chosen =
            contains(offered, asked) || isBaseline ? asked : (offered.empty() ? Busy : offered.front());
        if (asked != Auto && asked != chosen) {
            m_plot.notes.emplace_back(asked == Change ? "No run has a baseline, so the colours show no change."
                                                      : "The colour that was asked for is not modelled.");
        }
        for (FigureChoice& choice : m_plot.choices) {
            choice.isChosen = choice.figure.colour == chosen;
        }
        return chosen;
    }

    /// Flows are scaled by the baselines too, so that runs drawn one to a figure can still be compared.
    void colour(Colouring colouring)
    {
        double mostBytes = 0;
        int longestQueue = 1;
        for (Panel& panel : m_plot.panels) {
            auto& machine = panel.as<MachinePanel>();
            const std::optional<std::size_t> base = m_comparison.baselineOf(panel.run);
            MachinePanel baseline = base ? read(*base, machine.layer.has_value()) : MachinePanel();
            if (baseline.layer.has_value() != machine.layer.has_value()) {
                baseline = {};
            }
            for (const int length : machine.queueLengths) {
                longestQueue = std::max(longestQueue, length);
            }
            machine.colouring = colouring;
            machine.isBaseline = base == panel.run;
            colourBlocks(machine, baseline);
            mostBytes = std::max({mostBytes, mostBytesOf(machine), mostBytesOf(baseline)});
        }
        for (Panel& panel : m_plot.panels) {
            panel.as<MachinePanel>().mostBytes = mostBytes;
            panel.as<MachinePanel>().longestQueue = longestQueue;
        }
        if (colouring == Colouring::Change) {
            m_plot.scope.push_back("Against " + m_comparison.baselineLabel() + ".");
        }
    }

    const PlotInput& m_input;
    const Comparison& m_comparison;
    Plot& m_plot;
};

void buildMachines(const PlotInput& input, Plot& plot)
{
    MachinePlotter(input, plot).build();
}

/// Says what a block is at: its one track's span, the length of its queue, or how many of its units work.
std::string stateInWords(const MachinePanel& machine, const MachineState& state, int index)
{
    constexpr std::int64_t mostCounted = 1 << 20;
    const MachineBlock& block = machine.block(index);
    if (block.kind == MachineBlock::Kind::Queue) {
        return std::to_string(state.waiting().size()) + " waiting";
    }
    if (block.tracks && block.tracks->count == 1) {
        const auto [activity, item] = state.wordsFor(state.span(index));
        return activity + (item.empty() ? "" : ", " + item);
    }
    const std::int64_t count = block.hasSlots() ? block.tracks->count : block.count();
    const std::int64_t columns = block.hasSlots() ? 1 : block.columns;
    const bool isKnown =
        block.tracks || block.kind == MachineBlock::Kind::Compute || state.inUse(index, block.parent) >= 0;
    if (count == 1 || count > mostCounted || !isKnown) {
        return {};
    }
    std::int64_t working = 0;
    for (std::int64_t unit = 0; unit < count; ++unit) {
        const UnitPlace place{unit / columns, unit % columns,
                              (static_cast<double>(unit) + 0.5) / static_cast<double>(count)};
        working += state.unit(std::array{index}, place).activity == UnitActivity::Working ? 1 : 0;
    }
    return std::to_string(working) + " of " + std::to_string(count) + " working";
}

/// A row is a block, or a flow from `block` to `to`.
Table machineRows(const Plot& plot)
{
    Table table("machine", {"panel", "block", "to", "kind", "instances", "bytes", "busy", "energy_pj", "area_mm2",
                            "colour", "limits", "state"});
    for (const Panel& panel : plot.panels) {
        const auto& machine = panel.as<MachinePanel>();
        const MachineState state(machine, plot.focus.momentNs);
        const bool isAtMoment = plot.focus.momentNs && machine.durationNs > 0;
        for (int index = 0; index < std::ssize(machine.blocks); ++index) {
            const MachineBlock& block = machine.block(index);
            table.addRow({panel.title,
                          block.name,
                          {},
                          kindWord(block.kind),
                          block.instances,
                          block.bytes,
                          block.busy,
                          block.energyPj,
                          block.areaMm2,
                          block.own,
                          index == machine.limit,
                          isAtMoment ? stateInWords(machine, state, index) : ""});
        }
        for (const MachineFlow& flow : machine.flows) {
            table.addRow({panel.title,
                          machine.block(flow.from).name,
                          machine.block(flow.to).name,
                          "flow",
                          {},
                          flow.bytes,
                          flow.busy,
                          {},
                          {},
                          {},
                          {},
                          {}});
        }
    }
    return table;
}

} // namespace

const KindTraits machineTraits{
    .build = buildMachines, .rows = machineRows, .optionalKeys = "colour columns", .needsDetails = true};

} // namespace accelscope::plot
