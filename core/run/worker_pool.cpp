#include "core/run/worker_pool.h"

#include <sched.h>

#include <algorithm>
#include <memory>

namespace accelscope {
namespace {

int usableCores()
{
#ifdef CPU_COUNT
    // A cluster's scheduler grants a job only some of the node's cores.
    if (cpu_set_t granted; sched_getaffinity(0, sizeof granted, &granted) == 0) {
        return CPU_COUNT(&granted);
    }
#endif
    return static_cast<int>(std::max(1U, std::thread::hardware_concurrency()));
}

/// Helpers may start after the loop is over, so they share this and touch the body only for an index they claimed.
struct Loop {
    const std::function<void(std::size_t)>* body = nullptr;
    std::size_t end = 0;
    std::size_t next = 0;
    std::size_t running = 0;
    std::exception_ptr error;
    std::mutex mutex;
    std::condition_variable idle;

    void help()
    {
        std::unique_lock lock(mutex);
        while (next < end) {
            const std::size_t index = next++;
            ++running;
            lock.unlock();
            std::exception_ptr thrown;
            try {
                (*body)(index);
            } catch (...) {
                thrown = std::current_exception();
            }
            lock.lock();
            --running;
            if (thrown && index < end) {
                error = thrown;
                end = index;
            }
        }
        idle.notify_all();
    }
};

} // namespace

WorkerPool::WorkerPool(int threads)
{
    for (int left = threads > 0 ? threads : usableCores(); left > 0; --left) {
        m_threads.emplace_back([this] { work(); });
    }
}

WorkerPool::~WorkerPool()
{
    {
        const std::lock_guard lock(m_mutex);
        m_isClosing = true;
    }
    m_wake.notify_all();
    for (std::thread& thread : m_threads) {
        thread.join();
    }
}

void WorkerPool::submit(std::function<void()> task)
{
    {
        const std::lock_guard lock(m_mutex);
        m_tasks.push_back(std::move(task));
    }
    m_wake.notify_one();
}

void WorkerPool::work()
{
    while (true) {
        std::unique_lock lock(m_mutex);
        m_wake.wait(lock, [this] { return m_isClosing || !m_tasks.empty(); });
        if (m_tasks.empty()) {
            return;
        }
        const std::function<void()> task = std::move(m_tasks.front());
        m_tasks.pop_front();
        lock.unlock();
        task();
    }
}

void WorkerPool::parallelFor(std::size_t count, const std::function<void(std::size_t)>& body)
{
    const auto loop = std::make_shared<Loop>();
    loop->body = &body;
    loop->end = count;
    for (std::size_t helper = 1; helper < std::min(count, size()); ++helper) {
        submit([loop] { loop->help(); });
    }
    loop->help();
    std::unique_lock lock(loop->mutex);
    loop->idle.wait(lock, [&] { return loop->running == 0; });
    if (loop->error) {
        std::rethrow_exception(loop->error);
    }
}

} // namespace accelscope
