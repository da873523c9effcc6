#include "database/file/journal.h"

#include "core/base/error.h"

#ifdef __linux__
#include <sys/vfs.h>
#endif

#include <algorithm>
#include <array>
#include <thread>

namespace accelscope {
namespace {

bool isOnNetworkFileSystem([[maybe_unused]] const std::string& path)
{
#ifdef __linux__
    // NFS, SMB, CIFS, SMB2, Lustre, GPFS, Ceph, BeeGFS, AFS (two), PanFS, 9P, OCFS2, GFS2, and FUSE, which sshfs and
    // Gluster use.
    constexpr std::array<std::uint32_t, 15> networked{0x6969,     0x517B,     0xFF534D42, 0xFE534D42, 0x0BD00BD0,
                                                      0x47504653, 0x00C36400, 0x19830326, 0x5346414F, 0x6B414653,
                                                      0xAAD7AAEA, 0x01021997, 0x7461636F, 0x01161970, 0x65735546};
    struct statfs about{};
    return statfs(path.c_str(), &about) == 0 &&
           std::find(networked.begin(), networked.end(), static_cast<std::uint32_t>(about.f_type)) != networked.end();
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
    if (isRollbackAskedFor() || isOnNetworkFileSystem(connection.path())) {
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
