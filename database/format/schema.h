#pragma once

#include "database/file/sqlite.h"

#include <span>

namespace accelscope {

/// The script at index N turns format N into N + 1, and format 0 is an empty file. A script that has been released is
/// never edited: a change is one more script.
[[nodiscard]] std::span<const char* const> migrations();

[[nodiscard]] bool isFileOfDatabase(const std::string& file, const std::string& database);

enum class DatabaseAccess {
    OrCreate,
    Existing,
    AsSource ///< the file is only read, and may be someone else's, so it is not upgraded in place
};

/// Opens a database at the format that `scripts` lead to. An older file is first copied to PATH.format-N.bak; if it is
/// read-only, a temporary copy is upgraded instead. A foreign, damaged or newer file is refused with an InputError, and
/// left as it was.
[[nodiscard]] std::unique_ptr<sql::Connection> openDatabase(const std::string& path, DatabaseAccess how,
                                                            std::span<const char* const> scripts = migrations());

} // namespace accelscope
