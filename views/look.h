#pragma once

#include <QColor>
#include <QString>

class QFont;
class QFrame;
class QIcon;
class QLabel;
class QPalette;
class QToolButton;
class QWidget;

// The window's one theme, in light and dark: colours by role, a spacing scale, a type scale and icons. Ask for a colour
// when painting, not before, so that a change of appearance reaches it.
namespace accelscope {

enum class Appearance { System, Light, Dark };

/// For the whole application. `System` is light or dark as the desktop is.
void applyAppearance(Appearance appearance);

enum class Role {
    Page,       ///< behind cards
    Surface,    ///< cards, bars and fields
    Sunken,     ///< a well in a surface, and what the pointer is over
    Line,       ///< borders and the grooves of sliders
    Ink,        ///< text
    Quiet,      ///< labels and remarks
    Accent,     ///< what is chosen, changed or can be followed
    AccentSoft, ///< behind what is chosen
    OnAccent,   ///< text on the accent
    Good,       ///< better than the baseline
    Bad,        ///< worse than the baseline, and errors
    Warning,
};

[[nodiscard]] QColor colourOf(Role role);

/// Gaps and margins, in pixels.
namespace space {
constexpr int tight = 4;
constexpr int small = 8;
constexpr int medium = 12;
constexpr int large = 16;
constexpr int wide = 24;
constexpr int fieldRadius = 6;
constexpr int cardRadius = 10;
} // namespace space

/// At the usual size these are 11, 12, 13, 13, 14, 17, 22 and 24 pixels high. `Small` and `Body` are regular, and the
/// others semibold.
enum class Type { Caption, Small, Body, Strong, Heading, Title, Number, Display };

[[nodiscard]] QFont fontOf(Type type);

/// One of the Bootstrap icons that views/CMakeLists.txt lists. It follows the appearance, and is sharp at any density.
[[nodiscard]] QIcon icon(const QString& name, Role role = Role::Quiet);

/// A share of 0 gives `a`, and 1 gives `b`.
[[nodiscard]] QColor between(const QColor& a, const QColor& b, double share);
[[nodiscard]] QColor quietColour(const QPalette& palette);

/// Styles a widget, or styles it again, by its property "role". views/look.qss defines the roles:
///
/// - labels: those of `makeLabel`
/// - frames: "card", "well", and "panel", which is a surface without a border
/// - buttons: "primary", "link", "chip", "section" and "card"
/// - fields: "value", which looks like text until it is hovered over or has the focus
void setRole(QWidget* widget, const char* role);
/// Sets a property that the style reads: "invalid" or "changed" on a field, or "current" on a card.
void setState(QWidget* widget, const char* state, bool isOn);

/// Shows its text as typed, and wraps. The role is "", "quiet", "small", "caption", "strong", "heading", "title",
/// "number", "display", "good", "warning", "error", "banner" or "badge".
[[nodiscard]] QLabel* makeLabel(const QString& text, const char* role = "", QWidget* parent = nullptr);
/// A small button without a frame. `name` is its object name.
[[nodiscard]] QToolButton* makeFlatButton(const QString& text, const QString& name, const QString& tip = {});
/// A button that shows only an icon. `meaning` is its tooltip and its accessible name.
[[nodiscard]] QToolButton* makeIconButton(const QString& iconName, const QString& name, const QString& meaning);
/// A rounded button that is on or off. It shows its text as typed, after its icon if it is given one.
[[nodiscard]] QToolButton* makeChip(const QString& text);
/// A rounded surface with a border, and no layout.
[[nodiscard]] QFrame* makeCard(QWidget* parent = nullptr);

} // namespace accelscope
