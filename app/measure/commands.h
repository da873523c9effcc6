#pragma once

namespace accelscope::measure {

/// `accelscope-measure flush`. argv[0] is the command's name. Returns the exit status, or throws if the device fails.
int runFlushCommand(int argc, char** argv);

/// `accelscope-measure model`; argv[0] is "model". Returns 0 if any model was measured, since one that the engine
/// rejects is an answer too; 1 if none was; and 2 for bad input.
int runModelCommand(int argc, char** argv);

} // namespace accelscope::measure
