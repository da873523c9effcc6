#pragma once

#include "core/model/details.h"
#include "core/model/network_graph.h"

// What a picture of the machine needs beyond the tables `blocks` and `flows`. A block is named by its row in `blocks`.
// A negative number stands for one that is not known.
namespace accelscope {

struct BlockUse {
    double busy = -1;
    double energyPj = -1;
    double inUse = -1; ///< the share of its instances that have work, as a mean over time
    double fill = -1;  ///< the share of its bytes that are taken
    /// If above 0, those in use are the first so many rows and columns, within one instance of the parent.
    int usedRows = 0;
    int usedColumns = 0;
    double wasted = 0; ///< the share of its instances that are taken but do nothing useful, as a mean over time
};

struct FlowUse {
    int from = 0;
    int to = 0;
    double bytes = -1;
    double busy = -1;
};

/// How a layer passes through a systolic array. Each product's stream is cut into pieces, and each piece runs down the
/// row folds of every column fold in turn. A value moves one cell a cycle.
struct Folds {
    int block = -1; ///< the array; -1 if there is none
    double cycleNs = 1;
    std::int64_t alongRows = 1;
    std::int64_t alongColumns = 1;
    std::int64_t stream = 1;
    std::int64_t pieceLength = 1; ///< the last piece may be shorter
    std::int64_t products = 1;
    std::int64_t loadCycles = 0;  ///< before a fold's stream, in which its stationary operand shifts in
    std::int64_t drainCycles = 0; ///< after it, in which its outputs shift out
    std::int64_t stallCycles = 0; ///< of the whole layer
    bool overlapsLoading = false; ///< a fold loads while the one before streams
    bool drainsEachProduct = false;
    int vectorBlock = -1; ///< it works from the last fold to the layer's end
};

/// A part of a work's time or energy. The parts of each add up to the whole.
struct CostShare {
    std::string cause;  ///< as in "Fill and drain"
    int block = -1;     ///< that the time goes to
    std::string tensor; ///< may be empty
    double ns = 0;
    double gainNs = -1; ///< what would be saved without it, if another limit keeps that below `ns`
    double energyPj = 0;
};

/// What the machine does in one layer, or in the whole run.
struct MachineWork {
    std::vector<BlockUse> blocks;
    std::vector<FlowUse> flows;
    int limit = -1;        ///< the block that limits it
    std::string reason;    ///< follows "Limited by", if the block's name does not say enough
    double durationNs = 0; ///< for the whole run, only if not all tracks of its timeline are known to the end
    Folds folds;
    std::vector<CostShare> shares;
};

struct LayerTurn {
    std::string layer;
    int work = 0; ///< index into MachineDetails::works
};

/// Ties a block to tracks of the run's first timeline. Its instances within one parent, or else its rows, follow one
/// track each. With another number of tracks, it is drawn with a slot for each.
struct BlockTracks {
    int block = 0;
    int first = 0;
    int count = 1;
};

/// The stay of one of the first timeline's items in the machine's queue.
struct Wait {
    std::int64_t startNs = 0;
    std::int64_t heldNs = 0; ///< for this long at first, nothing may take it
    std::int64_t lengthNs = 0;
    int item = 0;
    std::int64_t size = 1; ///< of the work that it brings, in any unit

    [[nodiscard]] double endNs() const { return static_cast<double>(startNs) + static_cast<double>(lengthNs); }
};

/// A simulator lists no more waits than this.
constexpr std::size_t mostWaits = 100'000;

struct BlockNote {
    int block = 0;
    std::string text; ///< a few words after its name, such as a rate
};

struct MachineDetails {
    MachineWork whole; ///< the tables have its busy times, energies and flows
    std::vector<BlockNote> notes;
    std::vector<MachineWork> works; ///< layers that do the same share one
    std::vector<LayerTurn> layers;  ///< they run one after another, from time 0
    /// In place of `layers`, where their times overlap. One may be selected, but moments stay those of the timeline.
    std::vector<LayerTurn> overlapping;

    std::vector<BlockTracks> tracks;
    /// One track of what the whole machine does. While that is waste, units without tracks of their own are idle.
    Timeline phases;
    std::vector<Wait> waits; ///< of the block of kind `queue`, in order of their starts
    std::string heldWord;    ///< as in "12 not flushed"
    /// It lacks layers, waits or the network, because RunContext::wantsPictures was false. A picture then runs it
    /// again.
    bool isAbridged = false;
    NetworkGraph network; ///< without nodes if the simulator costs no layers
    double passes = 1;    ///< how often the times of the network count in the run's
};

} // namespace accelscope
