#pragma once

#include <condition_variable>
#include <deque>
#include <functional>
#include <mutex>
#include <thread>
#include <vector>

namespace accelscope {

/// A fixed number of threads, which both a sweep's runs and the loops inside them use.
class WorkerPool {
public:
    /// 0 means one for each core that this process may use.
    explicit WorkerPool(int threads);
    /// Finishes the tasks that were submitted.
    ~WorkerPool();
    WorkerPool(const WorkerPool&) = delete;
    WorkerPool& operator=(const WorkerPool&) = delete;

    [[nodiscard]] std::size_t size() const { return m_threads.size(); }

    /// The task must not throw.
    void submit(std::function<void()> task);

    /// As RunContext::parallelFor. The caller works too, so a task may call it without deadlock.
    void parallelFor(std::size_t count, const std::function<void(std::size_t)>& body);

private:
    void work();

    std::mutex m_mutex;
    std::condition_variable m_wake;
    std::deque<std::function<void()>> m_tasks;
    bool m_isClosing = false;
    std::vector<std::thread> m_threads;
};

} // namespace accelscope
