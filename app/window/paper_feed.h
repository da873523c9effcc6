#pragma once

#include "app/window/session/session.h"
#include "app/workbench/paper/paper_sources.h"

namespace accelscope {

class PaperDialog;
class Workspace;

/// Keeps the dialog Paper in step with its file, and previews and writes its exports off the window's thread.
class PaperFeed final : public QObject {
    Q_OBJECT

public:
    PaperFeed(Session& session, Workspace& workspace, WorkQueue& queue, const Catalog& catalog,
              std::string databasePath, QWidget* window);

    /// Shows the dialog, at first with the paper that was open last.
    void show();
    /// Shows it, and adds a plot of the open experiment.
    void add(const Plot& plot, const std::string& size);

private:
    [[nodiscard]] std::string pinOpenExperiment();
    void open(const QString& path);
    void save();
    void preview();
    /// Looks among the paper's sources for another revision of the open study, first in the current export.
    void findUpdate();
    void write(const std::string& bundle);
    void finishWriting(const std::vector<PreparedExport>& exports, const std::string& bundle);

    Session& m_session;
    WorkQueue& m_queue;
    const Catalog& m_catalog;
    std::string m_databasePath;
    PaperDialog* m_dialog;
    std::string m_path;  ///< empty unless it holds this paper, or does not exist
    std::string m_saved; ///< what the file held when it was last read or written
    /// Only the queue's thread touches the content.
    std::shared_ptr<std::optional<PaperSources>> m_sources = std::make_shared<std::optional<PaperSources>>();
};

} // namespace accelscope
