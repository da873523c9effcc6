#pragma once

#include "database/database.h"

#include <QObject>
#include <QThreadPool>

#include <atomic>
#include <functional>

namespace accelscope {

/// A queue of work on a thread of its own, with its own connection to the database. Work takes copies of what it needs,
/// and hands results back through Task::post.
class WorkQueue final : public QObject {
    Q_OBJECT

    struct Ticket {
        std::atomic<bool> isCancelled = false;
        bool isStale = false; ///< touched only by the window's thread
    };

public:
    class Task {
    public:
        [[nodiscard]] Database& database() const;
        [[nodiscard]] const std::atomic<bool>* cancel() const { return &m_ticket->isCancelled; }
        /// Runs on the window's thread, unless newer work has superseded this by then.
        void post(std::function<void()> deliver) const;

    private:
        friend class WorkQueue;
        Task(WorkQueue& queue, std::shared_ptr<Ticket> ticket) : m_queue(queue), m_ticket(std::move(ticket)) {}

        WorkQueue& m_queue;
        std::shared_ptr<Ticket> m_ticket;
    };
    using Work = std::function<void(const Task&)>;

    explicit WorkQueue(std::string databasePath);
    /// Cancels the work that can be, and waits for it to stop.
    ~WorkQueue() override;

    /// Cancels the last work that was started this way, and drops its results.
    void supersede(Work work);
    /// Queues work that must not be dropped, such as a change to the history.
    void append(Work work);
    /// Asks the last superseding work to stop, and still takes its results.
    void cancel();
    /// Returns once all appended work is done.
    void finishAppended();

    [[nodiscard]] bool isBusy() const { return m_pending > 0; }

signals:
    /// `parameter` is the one at fault, or empty.
    void failed(const QString& message, const QString& parameter);
    /// Cancelling ended the work before it had anything to say.
    void stopped();
    void busyChanged();

private:
    void start(Work work, const std::shared_ptr<Ticket>& ticket);

    std::string m_databasePath;
    std::unique_ptr<Database> m_database;
    std::shared_ptr<Ticket> m_latest = std::make_shared<Ticket>();
    int m_pending = 0;
    std::weak_ptr<Ticket> m_lastAppended; ///< lives until that work has ended and delivered its results
    QThreadPool m_thread;
};

} // namespace accelscope
