#pragma once

#include "core/model/machine_details.h"
#include "core/model/result.h"
#include "core/plot/plot.h"

namespace accelscope {

/// A row of the table `blocks`, with the numbers of the run or the layer that is shown. Those not modelled are NaN.
struct MachineBlock {
    /// These are in the order of their words in the table.
    enum class Kind { Group, Compute, Vector, Sram, Registers, Dram, Wires, Clock, Processor, Queue, Link };

    std::string name;
    std::string note;
    Kind kind = Kind::Group;
    int parent = -1;
    std::int64_t instances = 1;
    std::int64_t rows = 1; ///< of its instances within one instance of the parent
    std::int64_t columns = 1;
    double bytes = noNumber;
    double busy = noNumber;
    double energyPj = noNumber;
    double areaMm2 = noNumber;
    BlockUse use;
    std::optional<BlockTracks> tracks;
    std::vector<std::string> parameters;

    /// What colours it: a share of the energy, area or time, or a ratio to the baseline. `own` leaves out its children.
    double own = noNumber;
    double value = noNumber;

    [[nodiscard]] std::int64_t count() const { return rows * columns; }
    /// Whether it is drawn with a slot for each of its tracks, in place of its instances.
    [[nodiscard]] bool hasSlots() const
    {
        return tracks && tracks->count > 1 && tracks->count != count() && tracks->count != rows;
    }
};

struct MachineFlow {
    int from = 0;
    int to = 0;
    double bytes = noNumber;
    double busy = noNumber;
};

/// One run's machine. Blocks and flows are those of the whole run, whichever layer is shown, so the picture keeps
/// still.
struct MachinePanel {
    std::vector<MachineBlock> blocks;
    std::vector<MachineFlow> flows;
    Colouring colouring = Colouring::Energy; ///< never Auto
    bool isBaseline = false;
    double mostBytes = 0; ///< between two blocks, in any panel: the widest flow
    int limit = -1;       ///< the block that limits the run, or at which it fails
    std::string verdict;  ///< the same in words
    bool isInfeasible = false;

    std::shared_ptr<const Details> details; ///< null unless it describes this machine
    std::optional<std::size_t> layer; ///< the one that is shown, of MachineDetails::layers or else of its `overlapping`
    std::vector<double> layerEndsNs;
    double durationNs = 0;
    std::vector<int> queueLengths; ///< at even times over that duration; empty if they are not known
    int longestQueue = 1;          ///< in any panel

    [[nodiscard]] const MachineBlock& block(int index) const { return blocks[static_cast<std::size_t>(index)]; }
    [[nodiscard]] bool isWithin(int inner, int outer) const;
    [[nodiscard]] std::vector<int> childrenOf(int parent) const;
    /// Gives a value's place on the scale of colours, from 0 to 1. The scale is the same in every figure.
    [[nodiscard]] double shadeOf(double value) const;
    /// Gives a flow's share of the widest one's width.
    [[nodiscard]] double widthOf(double bytes) const;
};

/// Reads a result's machine, for one layer if it has one of that name. It is empty if the result has no blocks.
[[nodiscard]] MachinePanel readMachine(const Result& result, std::shared_ptr<const Details> details,
                                       const std::string& layer);

[[nodiscard]] std::string_view kindWord(MachineBlock::Kind kind);

} // namespace accelscope
