#include "views/kinds/machine/colours.h"

#include <array>

namespace accelscope::machine {

Colours::Colours(const MachinePanel& panel, const Theme& theme)
    : m_panel(panel), m_theme(theme), m_isDark(theme.background.lightness() < 128)
{
}

QColor Colours::ofShade(double shade) const
{
    using Ramp = std::array<QRgb, 5>;
    static constexpr std::array<Ramp, 4> ramps{{{0xFFF0D2, 0xFDCE8C, 0xF9A252, 0xE2692A, 0xA9330F},
                                                {0x54432E, 0x87592A, 0xC2742A, 0xF09A45, 0xFFCB8A},
                                                {0x2F6FB0, 0x8DBBE0, 0xF6EFE4, 0xF0A08A, 0xBB3A2E},
                                                {0x6DB3F2, 0x3A6A9A, 0x504C48, 0xA3513F, 0xF58A73}}};
    const Ramp& ramp = ramps.at((m_panel.colouring == Colouring::Change ? 2 : 0) + (m_isDark ? 1 : 0));
    const double place = shade * static_cast<double>(ramp.size() - 1);
    const std::size_t stop = std::min(static_cast<std::size_t>(place), ramp.size() - 2);
    return between(QColor(ramp.at(stop)), QColor(ramp.at(stop + 1)), place - static_cast<double>(stop));
}

QColor Colours::ofValue(double value) const
{
    return std::isnan(value) ? m_theme.background : ofShade(m_panel.shadeOf(value));
}

QColor Colours::ofItem(int item) const
{
    static constexpr std::array<QRgb, 8> hues{0x5E9FD6, 0x58BA92, 0xA08AD2, 0xE8B44F,
                                              0xDB807A, 0x4FB6C6, 0x97C05A, 0xD68BBB};
    return {hues.at(static_cast<std::size_t>(item) % hues.size())};
}

QColor Colours::ofState(UnitState state, const QColor& plain) const
{
    const QColor own = state.item >= 0 ? ofItem(state.item) : (plain == m_theme.background ? grey(0.55) : plain);
    switch (state.activity) {
    case UnitActivity::Idle:
        return grey(m_isDark ? 0.12 : 0.09);
    case UnitActivity::Waste:
        return grey(0.27);
    case UnitActivity::Holding:
        return m_theme.faded(own, 0.6);
    default:
        return own;
    }
}

QColor Colours::flow() const
{
    return m_isDark ? QColor(0x76, 0x82, 0x96) : QColor(0x87, 0x93, 0xA6);
}

QColor Colours::limit() const
{
    if (m_panel.isInfeasible) {
        return m_isDark ? QColor(0xFF, 0x7B, 0x72) : QColor(0xC6, 0x28, 0x28);
    }
    return m_theme.ink;
}

} // namespace accelscope::machine
