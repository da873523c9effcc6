#include "app/commands/command.h"
#include "app/gui.h"
#include "core/base/error.h"
#include "core/study/study_file.h"

namespace accelscope {
namespace {

int open(const Invocation& invocation)
{
    if (gui::canOpenWindow() || (!gui::canDraw() && invocation.command != nullptr)) {
        if (gui::canDraw() && invocation.has("--db")) {
            static_cast<void>(Database(invocation.databasePath())); // in a terminal, a refusal needs no dialog
        }
        return gui::runWindow(invocation.databasePath(), invocation.arguments.empty() ? "" : invocation.arguments[0]);
    }
    if (invocation.command != nullptr) {
        throw InputError("there is no display for the window. 'accelscope run' and the other commands need none");
    }
    Invocation tour = invocation;
    tour.arguments = {bundledStudies(*invocation.catalog).at(0).name};
    tour.options["--figures"] = {"accelscope-figures"};
    writeStderr("There is no window to open here, so this runs: accelscope run " + tour.arguments[0] +
                " --figures accelscope-figures");
    return runCommand().run(tour);
}

} // namespace

Command openCommand()
{
    return {"open", "[STUDY]", "Open the window", {0, 1}, {}, open};
}

} // namespace accelscope
