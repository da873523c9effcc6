#pragma once

#include "core/base/error.h"
#include "database/database.h"

#include <optional>
#include <set>

namespace accelscope {

/// Which existing files an export may replace. It never replaces a database, and may always write the same bytes again.
enum class Replace {
    Nothing,
    EarlierExports, ///< and a picture that the user has named, since cropping one removes its stamp
    Anything        ///< the user has been asked
};

/// A file that only Replace::Anything would replace.
class FileInTheWay : public InputError {
public:
    FileInTheWay(const std::string& path, const std::string& reason);

    [[nodiscard]] const std::string& path() const { return m_path; }

private:
    std::string m_path;
};

/// Throws InputError if the file is the open database, or any other.
void refuseDatabase(const Database& database, const std::string& path);

/// Writes the files of one experiment, and overwrites nothing unasked.
class FileGuard {
public:
    enum class Name { Ours, Users };

    FileGuard(Database& database, std::int64_t experiment, Replace replace)
        : m_database(database), m_experiment(experiment), m_replace(replace)
    {
    }

    /// Returns the digest of the file that it replaced, or empty. `name` says who chose the file's name.
    std::string write(const std::string& path, const std::string& bytes, Name name = Name::Ours);

private:
    [[nodiscard]] bool isInput(const std::string& digest);
    [[nodiscard]] bool isEarlierExport(const std::string& path, const std::string& old, const std::string& bytes,
                                       Name name);

    Database& m_database;
    std::int64_t m_experiment;
    Replace m_replace;
    std::optional<std::set<std::string>> m_inputDigests;
};

/// The absolute folder of a path and its last part, as records of exports keep them.
[[nodiscard]] std::pair<std::string, std::string> folderAndName(const std::string& path);

} // namespace accelscope
