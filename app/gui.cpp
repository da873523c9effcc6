#include "app/gui.h"

#include "core/base/error.h"

#include <dlfcn.h>

#include <cstdlib>

namespace accelscope::gui {
namespace {

constinit Provider provided;

/// Loads the module, and returns why that failed, if it did.
const std::string& obstacle()
{
#ifdef ACCELSCOPE_GUI_MODULE
    static const std::string why = provided.draw != nullptr || dlopen(ACCELSCOPE_GUI_MODULE, RTLD_NOW) != nullptr
                                       ? ""
                                       : "this installation has no working Qt (" + std::string(dlerror()) + ")";
#else
    static const std::string why = "this build has no Qt";
#endif
    return why;
}

} // namespace

void provide(Provider provider)
{
    provided = provider;
}

bool canDraw()
{
    return obstacle().empty();
}

bool canOpenWindow()
{
#ifdef __APPLE__
    return canDraw();
#else
    const auto isSet = [](const char* name) {
        const char* value = std::getenv(name);
        return value != nullptr && *value != 0;
    };
    return (isSet("DISPLAY") || isSet("WAYLAND_DISPLAY")) && canDraw();
#endif
}

std::string draw(const Composition& figure, const PageSize& size, const std::string& extension,
                 const std::string& experimentDigest, const std::function<void(const std::string&)>& warn)
{
    if (!canDraw()) {
        throw InputError(obstacle() + ", so it cannot draw " + extension +
                         " files. Export .csv, .tex or .py, or open the database with a full build");
    }
    return provided.draw(figure, size, extension, experimentDigest, warn);
}

int runWindow(const std::string& databasePath, const std::string& file)
{
    if (!canDraw()) {
        throw InputError(obstacle() + ", and so no window. Open the database with a full build");
    }
    return provided.runWindow(databasePath, file);
}

} // namespace accelscope::gui
