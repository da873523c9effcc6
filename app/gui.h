#pragma once

#include "core/figure/page_size.h"
#include "core/plot/paper/composition.h"

#include <functional>

// All that needs Qt. It is in a module that is loaded at first use, because loading Qt takes longer than most commands,
// and a cluster's nodes may lack it. Without the module, these say what is missing.
namespace accelscope::gui {

[[nodiscard]] bool canDraw();
[[nodiscard]] bool canOpenWindow();

/// The bytes of a file with this extension: ".pdf", ".svg", ".png", or for one part ".gif". It needs no display. Call
/// it from the main thread.
[[nodiscard]] std::string draw(const Composition& figure, const PageSize& size, const std::string& extension,
                               const std::string& experimentDigest,
                               const std::function<void(const std::string&)>& warn);

/// Returns when the window is closed. `file` is a study or anything else that could be dropped on it, or empty.
int runWindow(const std::string& databasePath, const std::string& file);

struct Provider {
    decltype(&gui::draw) draw = nullptr;
    decltype(&gui::runWindow) runWindow = nullptr;
};

/// window/gui.cpp calls this as it is loaded.
void provide(Provider provider);

} // namespace accelscope::gui
