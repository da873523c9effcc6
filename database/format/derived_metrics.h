#pragma once

#include "database/file/sqlite.h"

namespace accelscope {

/// Works out the study's derived metrics for an experiment's runs after the first `skipped`, and keeps them for the SQL
/// views. The program itself never reads them back.
void storeDerivedMetrics(sql::Connection& connection, std::int64_t experiment, std::int64_t skipped = 0);

/// The same for every experiment that can be read.
void storeAllDerivedMetrics(sql::Connection& connection);

} // namespace accelscope
