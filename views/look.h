#pragma once

#include <QColor>
#include <QString>

class QLabel;
class QPalette;
class QToolButton;
class QWidget;

// The window's appearance. Every colour comes from the palette, so that light and dark both work.
namespace accelscope {

enum class Appearance { System, Light, Dark };

/// For the whole application.
void applyAppearance(Appearance appearance);

/// A share of 0 gives `a`, and 1 gives `b`.
[[nodiscard]] QColor between(const QColor& a, const QColor& b, double share);
[[nodiscard]] QColor goodColour(const QPalette& palette);
[[nodiscard]] QColor badColour(const QPalette& palette);
[[nodiscard]] QColor quietColour(const QPalette& palette);

/// Shows its text as typed, and wraps. The role is "", "heading", "title", "quiet" or "error".
[[nodiscard]] QLabel* makeLabel(const QString& text, const char* role = "", QWidget* parent = nullptr);
/// A small button without a frame. `name` is its object name.
[[nodiscard]] QToolButton* makeFlatButton(const QString& text, const QString& name, const QString& tip = {});

} // namespace accelscope
