#pragma once

#include "app/window/session/session.h"

class QAction;

namespace accelscope {

class HistoryList;

/// Fills the history list from the database, and carries out its commands.
class HistoryPane final : public QObject {
    Q_OBJECT

public:
    HistoryPane(Session& session, const Catalog& catalog, const std::string& databasePath);

    /// The window gives it a place.
    [[nodiscard]] HistoryList* list() const { return m_list; }
    [[nodiscard]] const QList<QAction*>& commands() const { return m_commands; }
    [[nodiscard]] std::vector<WorkQueue*> queues() { return {&m_reader, &m_writer, &m_replays}; }

    void refresh();
    /// Changes the database off the window's thread, then reports the text that `change` returns, and refreshes.
    void change(std::function<QString(Database&)> change);

signals:
    /// All of the newest experiments, whatever is searched for.
    void listed(const std::vector<accelscope::ExperimentSummary>& experiments);
    void reported(const QString& message);

private:
    void addCommand(const QString& text, const char* name, const QKeySequence& key, void (HistoryPane::*command)());
    [[nodiscard]] std::vector<std::int64_t> chosenIds(bool revisions = false) const;
    void fork();
    void compare();
    void annotate();
    void replayChosen();
    void bundle();
    void remove();

    Session& m_session;
    const Catalog& m_catalog;
    HistoryList* m_list;
    QList<QAction*> m_commands;
    WorkQueue m_reader;
    WorkQueue m_writer;
    WorkQueue m_replays;
};

} // namespace accelscope
