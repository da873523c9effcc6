#pragma once

#include "simulators/spatial/model/reuse.h"
#include "simulators/spatial/schedulers/exact/lattice.h"

namespace accelscope::spatial {

/// What becomes of traffic that loops further out might still save. The two shares sum to 1 or less.
struct Fate {
    double settled = 0; ///< is now certain
    double open = 1;    ///< might still be saved
};

/// inputArrivals() as an automaton that takes the loops above an input buffer one factor at a time, from the inside
/// out. False reuse saves nothing here, since such schedules are not allowed.
class Window {
public:
    /// Closed: no loop will save anything.
    Window() = default;
    /// For a buffer with this tile, before any loop above it.
    Window(const Problem& problem, const Extents& tile);

    [[nodiscard]] bool isClosed() const { return m_mode == Mode::Closed; }

    /// A factor of the same dimension as the last lengthens that loop. `shift` is how far one step of it moves the
    /// input.
    [[nodiscard]] Fate add(Dimension dimension, std::int64_t factor, std::int64_t shift);
    /// The next factor starts a loop of its own.
    void endLoop() { m_last = noLoop; }

    /// Forgets what can no longer matter now that the loops cover `tile`, so that more windows are equal, and closes if
    /// nothing can be saved. Returns the least share of the open traffic that any outer loops could leave.
    [[nodiscard]] double simplify(const Problem& problem, const Lattice::Tile& tile);

    /// The share of the open traffic that these outer loops leave.
    [[nodiscard]] double shareAfter(const Problem& problem, Loops loops) const;

    friend bool operator==(const Window&, const Window&) = default;

private:
    enum class Mode : std::uint8_t {
        Closed,
        Fresh,      ///< no loop yet
        Stationary, ///< only loops of K
        Sliding,    ///< loops of K and of one axis
    };
    static constexpr std::uint8_t noLoop = dimensionCount;
    static constexpr std::int64_t neverMatches = -1;

    Fate close();
    Fate begin(Dimension dimension, std::int64_t factor, std::int64_t shift);
    Fate slide(Dimension dimension, std::int64_t factor, std::int64_t shift);
    double simplifyFresh(const Problem& problem, const Lattice::Tile& tile);
    double simplifySliding(const Problem& problem, const Lattice::Tile& tile);

    std::array<std::int64_t, 2> m_sides{}; ///< while fresh; 0 where the window cannot slide
    std::int64_t m_firstMove = 0;
    std::int64_t m_modelRewind = 0;
    std::int64_t m_trueRewind = 0;
    Mode m_mode = Mode::Closed;
    std::uint8_t m_axis = 0;
    std::uint8_t m_last = noLoop;
    bool m_isSaving = false; ///< the last loop's advances are cheap
};

} // namespace accelscope::spatial
