#include "app/window/lane.h"

#include "core/base/error.h"

namespace accelscope {

Database& Lane::Task::database() const
{
    if (!m_lane.m_database) {
        m_lane.m_database = std::make_unique<Database>(m_lane.m_databasePath);
    }
    return *m_lane.m_database;
}

void Lane::Task::post(std::function<void()> deliver) const
{
    const auto unlessStale = [ticket = m_ticket, deliver = std::move(deliver)] {
        if (!ticket->isStale) {
            deliver();
        }
    };
    QMetaObject::invokeMethod(&m_lane, unlessStale, Qt::QueuedConnection);
}

Lane::Lane(std::string databasePath) : m_databasePath(std::move(databasePath))
{
    m_thread.setMaxThreadCount(1);
}

Lane::~Lane()
{
    cancel();
    m_thread.waitForDone();
}

void Lane::supersede(Work work)
{
    cancel();
    m_latest->isStale = true;
    m_latest = std::make_shared<Ticket>();
    start(std::move(work), m_latest);
}

void Lane::append(Work work)
{
    const auto ticket = std::make_shared<Ticket>();
    m_lastAppended = ticket;
    start(std::move(work), ticket);
}

void Lane::finishAppended()
{
    if (!m_lastAppended.expired()) {
        m_thread.waitForDone();
    }
}

void Lane::cancel()
{
    m_latest->isCancelled = true;
}

void Lane::start(Work work, const std::shared_ptr<Ticket>& ticket)
{
    ++m_pending;
    emit busyChanged();
    m_thread.start([this, work = std::move(work), task = Task(*this, ticket)] {
        try {
            if (!*task.cancel()) {
                work(task);
            }
        } catch (const InputError& error) {
            task.post([this, error] { emit failed(error.what(), QString::fromStdString(error.parameter())); });
        } catch (const std::exception& error) {
            if (!*task.cancel()) {
                task.post([this, message = QString(error.what())] { emit failed(message, {}); });
            }
        }
        const auto finish = [this] {
            --m_pending;
            emit busyChanged();
        };
        QMetaObject::invokeMethod(this, finish, Qt::QueuedConnection);
    });
}

} // namespace accelscope
