#pragma once

#include <cstdint>
#include <string>
#include <vector>

// What a picture of a schedule needs: a nest of loops over tensors, in levels of storage, and the edits that it offers.
namespace accelscope {

struct NestDimension {
    std::string name;
    std::int64_t size = 1;
    std::string meaning; ///< such as "output channels"; empty if it is not known
};

struct AxisTerm {
    int dimension = 0;
    std::int64_t pitch = 1;
};

/// A place on the axis is the sum of its terms' indices, each times its pitch.
struct TensorAxis {
    std::string name;
    std::vector<AxisTerm> terms;
};

struct NestTensor {
    std::string name;
    std::vector<TensorAxis> axes; ///< the first two that are longer than 1 make its face in the picture
};

/// What an edit would give. Its numbers that stand for text are indexes into LoopNest::phrases.
struct NestEffect {
    std::int64_t cycles = 0;
    double energyChangePj = 0;
    int caveat = -1;        ///< or why it is refused
    std::vector<int> value; ///< joined, they are the parameter's value; empty if the edit is refused

    [[nodiscard]] bool isAllowed() const { return !value.empty(); }
};

/// A loop runs in time, or spreads its iterations over the units beneath its level.
enum class LoopWay : int { InTime, AlongX, AlongY };

/// It takes a factor out of a loop. If the level already has a loop of that dimension and way, the factor joins it.
struct LoopMove {
    std::int64_t factor = 1;
    int level = 0;
    LoopWay way = LoopWay::InTime;
    int place = 0; ///< where it ends up among that level's loops of that way, from the outermost
    NestEffect effect;
};

/// The counts of a dimension's loops may multiply to more than its size. Iterations that would start past its end do
/// not run, so its last tiles are shorter.
struct NestLoop {
    int dimension = 0;
    std::int64_t count = 1;
    LoopWay way = LoopWay::InTime;
    std::vector<LoopMove> moves;
};

/// One tensor at one level.
struct TileUse {
    bool isKept = false;
    std::int64_t words = 0;    ///< that its tile takes in one instance
    std::int64_t accesses = 0; ///< words read and written, in all instances
    NestEffect toggle;         ///< of bypassing it, or of keeping it
};

struct NestLevel {
    std::string name;
    std::vector<NestLoop> loops; ///< from the outermost; those in time come first
    std::vector<TileUse> tiles;  ///< by tensor
    std::int64_t capacity = -1;  ///< in words; -1 for no limit, and 0 for a level that only fans out
    std::int64_t columns = 1;    ///< of the units that one instance is wired to
    std::int64_t rows = 1;
    double energyPj = 0; ///< of its accesses
};

struct NestEnergy {
    std::string name;
    double pj = 0;
};

/// Its cycles, energies and accesses are those of one pass through the loops.
struct LoopNest {
    std::vector<NestDimension> dimensions;
    std::vector<NestTensor> tensors; ///< the last is the result
    std::vector<NestLevel> levels;   ///< from the outermost
    std::string unitName;            ///< of the units beneath the last level, which do the arithmetic
    std::int64_t cycles = 1;
    double energyPj = 0;
    int limit = -1;     ///< the level that sets the pace; -1 for the units
    std::string remark; ///< a sentence, such as what it is proved best among
    std::vector<std::string> phrases;
    std::vector<NestEnergy> otherEnergies; ///< with those of the levels, they add up to energyPj
};

struct NestTurn {
    std::string layer;
    int nest = 0;
    std::int64_t passes = 1;
};

struct ScheduleDetails {
    std::vector<LoopNest> nests; ///< layers of one shape share one
    std::vector<NestTurn> layers;
    double cycleNs = 1;
    std::string parameter;   ///< an edit sets this, followed by the layer's name
    bool lacksEdits = false; ///< because RunContext::wantsPictures was false; a picture then runs it again

    /// Says whether every index is in range, and every count and place fits in 64 bits. Pictures rely on it.
    [[nodiscard]] bool isSound() const;
};

} // namespace accelscope
