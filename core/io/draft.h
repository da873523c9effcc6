#pragma once

#include <atomic>
#include <string>

namespace accelscope {

/// A file that is written beside its target, as TARGET.PID.part, and takes the target's place once it is whole.
/// Otherwise it is removed, along with any files that SQLite made beside it.
class Draft {
public:
    /// Follows a link, makes the folder, and removes the target's drafts that a killed program left. Throws InputError
    /// if the target is read-only.
    explicit Draft(const std::string& target);
    ~Draft();
    Draft(const Draft&) = delete;
    Draft& operator=(const Draft&) = delete;

    [[nodiscard]] const std::string& path() const { return m_path; }
    /// A file that it replaces keeps its permissions.
    void commit();

    /// For a program that is about to end without unwinding. A signal handler may call it.
    static void removeAll();

private:
    std::string m_target;
    std::string m_path;
    std::atomic<int>* m_slotState = nullptr;
};

} // namespace accelscope
