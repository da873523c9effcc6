#pragma once

#include "database/file/sqlite.h"

namespace accelscope {

/// Hides the earlier, interrupted attempts at this experiment's study that hold nothing which it lacks: no finished
/// run, name or note. One that is frozen stays, since a figure or another experiment may refer to it.
void hideSuperseded(sql::Connection& connection, std::int64_t experiment);

} // namespace accelscope
