#pragma once

#include "app/workbench/exports/file_guard.h"
#include "core/compare/tidy_tables.h"

namespace accelscope {

/// Writes the tables as a SQLite file of their own, whole or not at all, and returns the columns table and rows. It
/// replaces an earlier file of this kind, but never another database.
Table writePlainTables(const Database& source, const TidyTables& tidy, const std::string& path, Replace replace);

} // namespace accelscope
