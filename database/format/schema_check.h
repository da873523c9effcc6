#pragma once

#include "database/file/sqlite.h"

#include <span>

namespace accelscope {

/// Throws InputError unless the file has each table that the scripts make, as a plain table with the same columns. A
/// view, a virtual table or a computed column in the place of one would run a stranger's SQL when it is read. What the
/// user added beside them does no harm, since the connection runs neither views nor triggers.
void requireOwnTables(sql::Connection& connection, std::span<const char* const> scripts);

} // namespace accelscope
