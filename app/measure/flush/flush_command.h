#pragma once

namespace accelscope::measure {

/// `accelscope-measure flush`. argv[0] is the command's name. Returns the exit status, or throws if the device fails.
int runFlushCommand(int argc, char** argv);

} // namespace accelscope::measure
