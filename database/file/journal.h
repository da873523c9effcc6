#pragma once

#include "database/file/sqlite.h"

namespace accelscope {

/// The write-ahead log needs memory that all programs share, which a network file system cannot give. So a new file
/// gets the log only on a file system that is known to be local, and a file that has it gives it up anywhere else, or
/// under ACCELSCOPE_JOURNAL=rollback. No file goes back to the log by itself: a cluster's file server sees a local disk
/// where its clients see a network, and a bundle keeps its bytes when it is read.
void chooseJournal(sql::Connection& connection, bool isNew);

} // namespace accelscope
