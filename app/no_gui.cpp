#include "app/gui.h"
#include "core/base/error.h"

namespace accelscope::gui {

bool canDraw()
{
    return false;
}

bool canOpenWindow()
{
    return false;
}

std::string draw(const Plot& /*plot*/, const PageSize& /*size*/, const std::string& extension,
                 const std::string& /*experimentDigest*/, const std::function<void(const std::string&)>& /*warn*/)
{
    throw InputError("this build has no Qt, so it cannot draw " + extension +
                     " files. Export .csv, .tex or .py, or open the database with a full build");
}

int runWindow(const std::string& /*databasePath*/, const std::string& /*file*/)
{
    throw InputError("this build has no Qt, and so no window. Open the database with a full build");
}

} // namespace accelscope::gui
