#pragma once

#include "database/file/sqlite.h"

namespace accelscope {

/// The write-ahead log needs memory that all programs share, which a network file system cannot give. So a new file
/// gets the log only on a local disk, and a file that has it gives it up on a network, or under
/// ACCELSCOPE_JOURNAL=rollback. No file goes back to the log by itself: a cluster's file server sees a local disk where
/// its clients see a network, and a bundle keeps its bytes when it is read.
void chooseJournal(sql::Connection& connection, bool isNew);

} // namespace accelscope
