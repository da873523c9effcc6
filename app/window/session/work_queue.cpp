#include "app/window/session/work_queue.h"

#include "core/base/error.h"

namespace accelscope {

Database& WorkQueue::Task::database() const
{
    if (!m_queue.m_database) {
        m_queue.m_database = std::make_unique<Database>(m_queue.m_databasePath);
    }
    return *m_queue.m_database;
}

void WorkQueue::Task::post(std::function<void()> deliver) const
{
    const auto unlessStale = [ticket = m_ticket, deliver = std::move(deliver)] {
        if (!ticket->isStale) {
            deliver();
        }
    };
    QMetaObject::invokeMethod(&m_queue, unlessStale, Qt::QueuedConnection);
}

WorkQueue::WorkQueue(std::string databasePath) : m_databasePath(std::move(databasePath))
{
    m_thread.setMaxThreadCount(1);
}

WorkQueue::~WorkQueue()
{
    cancel();
    m_thread.waitForDone();
}

void WorkQueue::supersede(Work work)
{
    cancel();
    m_latest->isStale = true;
    m_latest = std::make_shared<Ticket>();
    start(std::move(work), m_latest);
}

void WorkQueue::append(Work work)
{
    const auto ticket = std::make_shared<Ticket>();
    m_lastAppended = ticket;
    start(std::move(work), ticket);
}

void WorkQueue::finishAppended()
{
    if (!m_lastAppended.expired()) {
        m_thread.waitForDone();
    }
}

void WorkQueue::cancel()
{
    m_latest->isCancelled = true;
}

void WorkQueue::start(Work work, const std::shared_ptr<Ticket>& ticket)
{
    ++m_pending;
    emit busyChanged();
    m_thread.start([this, work = std::move(work), task = Task(*this, ticket)] {
        try {
            *task.cancel() ? task.post([this] { emit stopped(); }) : work(task);
        } catch (const InputError& error) {
            task.post([this, error] { emit failed(error.what(), QString::fromStdString(error.parameter())); });
        } catch (const std::exception& error) {
            task.post([this, isStopped = task.cancel()->load(), message = QString(error.what())] {
                isStopped ? emit stopped() : emit failed(message, {});
            });
        }
        const auto finish = [this] {
            --m_pending;
            emit busyChanged();
        };
        QMetaObject::invokeMethod(this, finish, Qt::QueuedConnection);
    });
}

} // namespace accelscope
