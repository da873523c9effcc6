#pragma once

#include "core/plot/machine/machine_state.h"
#include "views/plot/theme.h"

namespace accelscope::machine {

/// The colours of a machine's picture.
class Colours {
public:
    Colours(const MachinePanel& panel, const Theme& theme);

    /// More stands further out from the page, in greyscale too. A change is blue for less and red for more.
    [[nodiscard]] QColor ofShade(double shade) const;
    /// What is not modelled has no colour.
    [[nodiscard]] QColor ofValue(double value) const;
    [[nodiscard]] QColor ofItem(int item) const;
    /// A unit that works on no item has the colour `plain`.
    [[nodiscard]] QColor ofState(UnitState state, const QColor& plain) const;
    /// A share of 1 is the ink, and 0 the page.
    [[nodiscard]] QColor grey(double share) const { return m_theme.faded(m_theme.ink, 1 - share); }
    [[nodiscard]] QColor flow() const;
    /// Of the outline around the block that limits the run.
    [[nodiscard]] QColor limit() const;

private:
    const MachinePanel& m_panel;
    const Theme& m_theme;
    bool m_isDark;
};

} // namespace accelscope::machine
