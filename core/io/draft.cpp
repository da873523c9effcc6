#include "core/io/draft.h"

#include "core/base/error.h"
#include "core/base/text.h"
#include "core/io/files.h"

#include <fmt/core.h>
#include <unistd.h>

#include <array>
#include <cerrno>
#include <csignal>
#include <cstring>
#include <filesystem>
#include <utility>

namespace accelscope {
namespace {

namespace fs = std::filesystem;

constexpr std::size_t longestDraftPath = 4096;
enum SlotState { Free, Claimed, Filled };

/// A signal handler may neither lock nor allocate, so the paths of the open drafts lie in fixed slots.
struct DraftSlot {
    std::atomic<int> state = Free;
    std::array<char, longestDraftPath> path{};
};
std::array<DraftSlot, 8> draftSlots;

void removeWithJournals(std::string_view path)
{
    std::array<char, longestDraftPath + 16> name{};
    const std::size_t length = path.copy(name.data(), longestDraftPath);
    for (const char* suffix : {"-wal", "-shm", "-journal", ""}) {
        std::memcpy(name.data() + length, suffix, std::strlen(suffix) + 1);
        unlink(name.data());
    }
}

void removeAbandonedDrafts(const fs::path& target)
{
    // An export may write thousands of files into one folder, so the folder is listed only once.
    thread_local fs::path listed;
    thread_local std::vector<fs::path> drafts;
    if (std::exchange(listed, target.parent_path()) != target.parent_path()) {
        drafts.clear();
        std::error_code error;
        for (fs::directory_iterator entry(listed, error); entry != fs::directory_iterator(); entry.increment(error)) {
            if (entry->path().extension() == ".part") {
                drafts.push_back(entry->path());
            }
        }
    }
    for (const fs::path& draft : drafts) {
        const std::string number = draft.stem().extension().string();
        const auto process = static_cast<pid_t>(number.empty() ? 0 : parseInteger(number.substr(1)).value_or(0));
        const bool isOfTarget = process > 0 && draft == fmt::format("{}.{}.part", target.string(), process);
        if (isOfTarget && kill(process, 0) != 0 && errno == ESRCH) {
            removeWithJournals(draft.string());
        }
    }
}

} // namespace

Draft::Draft(const std::string& target)
{
    std::error_code error;
    const fs::path resolved = fs::weakly_canonical(fs::absolute(target), error);
    m_target = error ? fs::absolute(target) : resolved;
    if (fs::exists(m_target, error) && !isWritable(m_target)) { // renaming would not ask
        throw InputError::inFile(target, 0, "cannot be written: " + std::generic_category().message(errno));
    }
    fs::create_directories(fs::path(m_target).parent_path(), error);
    removeAbandonedDrafts(m_target);
    m_path = fmt::format("{}.{}.part", m_target, getpid());
    removeWithJournals(m_path); // a killed program may have had our number
    for (DraftSlot& slot : draftSlots) {
        if (int expected = Free;
            m_path.size() < longestDraftPath && slot.state.compare_exchange_strong(expected, Claimed)) {
            slot.path[m_path.copy(slot.path.data(), m_path.size())] = '\0';
            slot.state = Filled;
            m_slotState = &slot.state;
            break;
        }
    }
}

Draft::~Draft()
{
    removeWithJournals(m_path);
    if (m_slotState != nullptr) {
        *m_slotState = Free;
    }
}

void Draft::commit()
{
    std::error_code error;
    if (const fs::file_status before = fs::status(m_target, error); fs::exists(before)) {
        fs::permissions(m_path, before.permissions(), error);
    }
    fs::rename(m_path, m_target);
}

void Draft::removeAll()
{
    for (const DraftSlot& slot : draftSlots) {
        if (slot.state == Filled) {
            removeWithJournals(slot.path.data());
        }
    }
}

} // namespace accelscope
