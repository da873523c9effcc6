#pragma once

#include "core/model/run_spec.h"
#include "core/study/study.h"

#include <algorithm>
#include <chrono>

namespace accelscope::cluster {

/// All that a task needs: it reads no other file.
struct Plan {
    Study study;
    InputFiles inputs;
    std::vector<bool> isWanted; ///< for each point. Those that are wanted are dealt to the tasks as shards
    std::int64_t tasks = 0;

    [[nodiscard]] std::int64_t wantedCount() const { return std::ranges::count(isWanted, true); }
};

struct TaskProgress {
    std::int64_t runs = 0;
    std::int64_t experiment = 0; ///< in its database, once it has finished and closed that; until then 0
};

/// Where one sweep's tasks and their submitter meet. Each file has one writer, and no database is open on two hosts at
/// once.
class WorkFolder {
public:
    explicit WorkFolder(std::string path) : m_path(std::move(path)) {}
    ~WorkFolder();
    WorkFolder(const WorkFolder&) = delete;
    WorkFolder& operator=(const WorkFolder&) = delete;

    [[nodiscard]] const std::string& path() const { return m_path; }
    [[nodiscard]] bool exists() const;
    /// Makes the folder, and keeps other submitters out while this object lives. Throws if there is one.
    void claim();
    void remove();

    [[nodiscard]] bool hasPlan() const;
    void writePlan(const Plan& plan);
    /// Throws if a build with other sources wrote it.
    [[nodiscard]] Plan readPlan() const;
    /// Returns the script and its arguments. Its text is fixed: all that a user gave is in the plan or an argument.
    [[nodiscard]] std::vector<std::string> writeScript(const std::string& program);

    [[nodiscard]] std::string database(std::int64_t task) const;
    [[nodiscard]] std::string log(std::int64_t task) const;
    [[nodiscard]] TaskProgress progress(std::int64_t task) const;
    void setProgress(std::int64_t task, TaskProgress progress);

private:
    std::string m_path;
    int m_lock = -1;
};

/// How long to wait between reports or looks at the queue. It grows with the time spent, so that a short sweep ends
/// promptly and a long one spares the controller and the file server.
[[nodiscard]] std::chrono::steady_clock::duration pauseAfter(std::chrono::steady_clock::duration spent);

} // namespace accelscope::cluster
