#include "database/file/journal.h"

#include "core/base/collections.h"
#include "core/base/error.h"

#ifdef __linux__
#include <sys/vfs.h>
#endif

#include <algorithm>
#include <array>
#include <thread>

namespace accelscope {
namespace {

/// New network file systems keep appearing, so the list is of those that are known to be local.
bool isOnLocalFileSystem([[maybe_unused]] const std::string& path)
{
#ifdef __linux__
    // ext2 to ext4, XFS, Btrfs, ZFS, F2FS, bcachefs, JFS, ReiserFS, tmpfs, ramfs, overlayfs, eCryptfs, FAT, exFAT, NTFS
    constexpr std::array<std::uint32_t, 15> local{0xEF53,     0x58465342, 0x9123683E, 0x2FC12FC1, 0xF2F52010,
                                                  0xCA451A4E, 0x3153464A, 0x52654973, 0x01021994, 0x858458F6,
                                                  0x794C7630, 0xF15F,     0x4D44,     0x2011BAB0, 0x7366746E};
    struct statfs about{};
    return statfs(path.c_str(), &about) == 0 && contains(local, static_cast<std::uint32_t>(about.f_type));
#else
    return false;
#endif
}

bool isRollbackAskedFor()
{
    const char* variable = std::getenv("ACCELSCOPE_JOURNAL");
    const std::string word = variable != nullptr ? variable : "";
    if (!word.empty() && word != "auto" && word != "rollback") {
        throw InputError("ACCELSCOPE_JOURNAL: " + unknownWord("journal", word, {"auto", "rollback"}));
    }
    return word == "rollback";
}

/// A change of journal does not wait for other programs by itself. False if they have kept it from happening.
bool change(sql::Connection& connection, const char* statement)
{
    for (int tries = 0; tries < 400; ++tries) {
        if (connection.runUnlessBusy(statement)) {
            return true;
        }
        // The pauses differ, so that two programs with the same aim do not keep meeting.
        const auto jitter = std::chrono::steady_clock::now().time_since_epoch() % std::chrono::microseconds(4999);
        std::this_thread::sleep_for(std::chrono::milliseconds(2) + jitter);
    }
    return false;
}

} // namespace

void chooseJournal(sql::Connection& connection, bool isNew)
{
    if (connection.isReadOnly()) {
        return;
    }
    if (isRollbackAskedFor() || !isOnLocalFileSystem(connection.path())) {
        if (connection.isMarkedForLog() && !change(connection, "PRAGMA journal_mode = DELETE")) {
            throw std::runtime_error(connection.path() +
                                     ": another program has it open with a write-ahead log, which is not safe on a "
                                     "network file system. Close that program, and run the same command again");
        }
    } else if (isNew) {
        change(connection, "PRAGMA journal_mode = WAL"); // the rollback journal is only slower
    }
    // With the log, NORMAL survives a killed program, and a power cut costs only the last commits.
    connection.runScript(connection.isMarkedForLog() ? "PRAGMA synchronous = NORMAL" : "PRAGMA synchronous = FULL");
}

} // namespace accelscope
