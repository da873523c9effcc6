#pragma once

#include "core/run/experiment.h"
#include "core/study/study_file.h"

#include <QWidget>

class QLabel;
class QLineEdit;
class QListWidget;
class QMenu;
class QVBoxLayout;

namespace accelscope {

class Tile;
class TileGrid;

/// The first page: the ways in, the recent experiments, and a few bundled studies, each titled with the question that
/// it answers. The others are under their simulators, and in the search.
class Gallery final : public QWidget {
    Q_OBJECT

public:
    explicit Gallery(const Catalog& catalog, QWidget* parent = nullptr);

    [[nodiscard]] const std::vector<BundledStudy>& studies() const { return m_studies; }
    /// The latest revision of each of the last few dozen studies.
    [[nodiscard]] const std::vector<ExperimentSummary>& recent() const { return m_recent; }
    /// What "Design an accelerator" offers. The window fills it.
    [[nodiscard]] QMenu& designs() const { return *m_designs; }

    /// Newest first, revisions included.
    void setExperiments(const std::vector<ExperimentSummary>& experiments);
    void showExperiments();
    /// Sets a button for the action at the foot of the side bar.
    void addToSideBar(QAction* action);

signals:
    void chosen(const accelscope::Study& study);
    void writingWanted(const accelscope::Parameter& parameter);
    void opened(std::int64_t experiment);
    void modelWanted();
    void figureWanted();

private:
    struct Entry {
        Tile* tile = nullptr;
        QString group; ///< a simulator's id; empty for a study of several
        QString words; ///< what a search looks through
        bool isOnFront = true;
    };
    struct Section {
        QLabel* caption = nullptr;
        TileGrid* grid = nullptr;
        std::vector<Entry> entries;
    };

    void showEvent(QShowEvent* event) override;

    [[nodiscard]] QWidget* makeSideBar(const Catalog& catalog);
    [[nodiscard]] QWidget* makeWaysIn(const Catalog& catalog);
    void addSection(Section& section, const QString& caption, QVBoxLayout& column);
    void addStudies(const Catalog& catalog);
    void addRecent();
    void filter();

    std::vector<BundledStudy> m_studies;
    std::vector<ExperimentSummary> m_recent;
    bool m_areTilesStale = false; ///< m_recent changed while the gallery was out of view
    QMenu* m_designs;
    QListWidget* m_groups;
    QLineEdit* m_search;
    QLabel* m_heading;
    QLabel* m_more;
    QLabel* m_nothing;
    QWidget* m_waysIn = nullptr;
    QVBoxLayout* m_sideBar = nullptr;
    Section m_experiments;
    Section m_questions;
    Section m_simulators;
};

} // namespace accelscope
