#pragma once

namespace accelscope::measure {

/// `accelscope-measure model`; argv[0] is "model". Returns 0 if any model was measured, since one that the engine
/// rejects is an answer too; 1 if none was; and 2 for bad input.
int runModelCommand(int argc, char** argv);

} // namespace accelscope::measure
