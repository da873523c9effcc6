#pragma once

#include "simulators/spatial/model/reuse.h"
#include "simulators/spatial/schedulers/exact/tile_lattice.h"

namespace accelscope::spatial {

/// A loop splits the avoidable demand in three: what it commits, what stays avoidable, and the rest, which it reuses.
struct ReuseSplit {
    double committed = 0;
    double avoidable = 1;
};

/// This automaton computes inputArrivals(), but takes the loops above an input buffer one factor at a time, from the
/// inside out. False reuse saves nothing here, since such schedules are not allowed.
class InputReuseAutomaton {
public:
    /// A closed automaton saves nothing, whatever loops follow.
    InputReuseAutomaton() = default;
    /// Starts at a buffer with this tile, before any loop above it.
    InputReuseAutomaton(const Problem& problem, const Extents& tile);

    [[nodiscard]] bool isClosed() const { return m_mode == Mode::Closed; }

    /// A factor of the same dimension as the last lengthens that loop. `shift` is how far one step of it moves the
    /// input.
    [[nodiscard]] ReuseSplit add(Dimension dimension, std::int64_t factor, std::int64_t shift);
    /// The next factor starts a loop of its own.
    void endLoop() { m_last = noLoop; }

    /// Forgets what can no longer matter now that the loops cover `tile`, so that more states are equal, and closes if
    /// nothing can be saved. Returns the least share of the avoidable demand that any outer loops could leave.
    [[nodiscard]] double simplify(const Problem& problem, const TileLattice::Tile& tile);

    /// Returns the share of the avoidable demand that these outer loops leave.
    [[nodiscard]] double shareAfter(const Problem& problem, Loops loops) const;

    friend bool operator==(const InputReuseAutomaton&, const InputReuseAutomaton&) = default;

private:
    enum class Mode : std::uint8_t {
        Closed,
        Fresh,      ///< no loop yet
        Stationary, ///< only loops of K
        Sliding,    ///< loops of K and of one axis
    };
    static constexpr std::uint8_t noLoop = dimensionCount;
    static constexpr std::int64_t neverMatches = -1;

    ReuseSplit close();
    ReuseSplit begin(Dimension dimension, std::int64_t factor, std::int64_t shift);
    ReuseSplit slide(Dimension dimension, std::int64_t factor, std::int64_t shift);
    double simplifyFresh(const Problem& problem, const TileLattice::Tile& tile);
    double simplifySliding(const Problem& problem, const TileLattice::Tile& tile);

    std::array<std::int64_t, 2> m_sides{}; ///< the input tile's sides while fresh; 0 where the window cannot slide
    std::int64_t m_firstMove = 0;
    std::int64_t m_modelRewind = 0;
    std::int64_t m_trueRewind = 0;
    Mode m_mode = Mode::Closed;
    std::uint8_t m_axis = 0;
    std::uint8_t m_last = noLoop;
    bool m_isSaving = false; ///< the last loop's advances are cheap
};

} // namespace accelscope::spatial
