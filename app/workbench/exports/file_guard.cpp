#include "app/workbench/exports/file_guard.h"

#include "app/workbench/exports/exporting.h"
#include "core/base/digest.h"
#include "core/io/files.h"
#include "core/plot/output/stamp.h"
#include "database/experiment_reader.h"
#include "database/export_log.h"

#include <filesystem>
#include <fstream>

namespace accelscope {
namespace {

namespace fs = std::filesystem;

/// At most the first bytes of a plain file; empty for anything else, such as a pipe.
std::string startOfFile(const std::string& path, std::uintmax_t most)
{
    std::error_code error;
    const std::uintmax_t size = fs::file_size(path, error);
    std::string bytes(error ? 0 : std::min(size, most), '\0');
    if (!bytes.empty()) {
        std::ifstream(path, std::ios::binary).read(bytes.data(), std::ssize(bytes));
    }
    return bytes;
}

/// CSV, traces and other tools' files have no room for a stamp, but each form always opens with the same word.
std::string_view openingOf(std::string_view bytes)
{
    constexpr std::size_t letters = 6;
    return bytes.substr(0, std::min(letters, bytes.find_first_of("0123456789\n")));
}

} // namespace

FileInTheWay::FileInTheWay(const std::string& path, const std::string& reason)
    : InputError(path + ": " + reason + ". Write elsewhere, or replace it with --force"), m_path(path)
{
}

void refuseDatabase(const Database& database, const std::string& path)
{
    constexpr std::string_view sqliteHeader = "SQLite format 3";
    if (database.isStoredIn(path) || startOfFile(path, sqliteHeader.size()) == sqliteHeader) {
        throw InputError::inFile(path, 0, "is a database, and is not replaced. Choose another name");
    }
}

std::string FileGuard::write(const std::string& path, const std::string& bytes, Name name)
{
    refuseDatabase(m_database, path);
    const std::string old = startOfFile(path, maxInputBytes);
    std::string replaced = old.empty() ? "" : digestOf(old);
    if (!old.empty() && old != bytes && m_replace != Replace::Anything && isWritable(path)) {
        if (m_replace == Replace::Nothing) {
            throw FileInTheWay(path, "exists already");
        }
        if (isInput(replaced)) {
            throw FileInTheWay(path, "is an input of this experiment");
        }
        if (!isEarlierExport(path, old, bytes, name)) {
            throw FileInTheWay(path, "exists, and is not an earlier export");
        }
    }
    writeFile(path, bytes);
    return replaced;
}

bool FileGuard::isInput(const std::string& digest)
{
    if (!m_inputDigests) {
        m_inputDigests.emplace();
        for (const auto& [path, file] : ExperimentReader(m_database).loadInputs(m_experiment)) {
            m_inputDigests->insert(file->digest);
            for (const InputFile& member : file->members) {
                m_inputDigests->insert(member.digest);
            }
        }
    }
    return m_inputDigests->contains(digest);
}

bool FileGuard::isEarlierExport(const std::string& path, const std::string& old, const std::string& bytes, Name name)
{
    if (isPicture(path)) {
        const auto [folder, file] = folderAndName(path);
        return name == Name::Users || !digestInStamp(old).empty() ||
               ExportLog(m_database).latestAt(folder, file).has_value();
    }
    if (!digestInStamp(bytes).empty()) {
        return !digestInStamp(old).empty();
    }
    const auto isOurTable = [](std::string_view csv) {
        return csv.starts_with("panel,") || csv.starts_with("run,case,");
    };
    return openingOf(old) == openingOf(bytes) || (isOurTable(old) && isOurTable(bytes));
}

std::pair<std::string, std::string> folderAndName(const std::string& path)
{
    fs::path whole = fs::absolute(path).lexically_normal();
    if (!whole.has_filename()) {
        whole = whole.parent_path();
    }
    return {whole.parent_path().string(), whole.filename().string()};
}

} // namespace accelscope
