#pragma once

#include "app/window/session/work_queue.h"
#include "core/plot/plot_builder.h"

namespace accelscope {

/// Builds the plots of an experiment off the window's thread: first those in view, then the others. Figures of a run's
/// details wait until their tab is shown, since those may have to be computed.
class FigureFeed final : public QObject {
    Q_OBJECT

public:
    FigureFeed(const Catalog& catalog, const std::string& databasePath);

    void setComparison(std::shared_ptr<const Comparison> comparison, const PlotFocus& focus, const std::string& tab);
    void setFocus(const PlotFocus& focus);
    void setTab(const std::string& tab);
    /// Builds the figures of every tab, this once.
    void buildAll() { build(true); }

    /// One for each figure; null if it is not built yet.
    [[nodiscard]] const std::vector<std::shared_ptr<const Plot>>& plots() const { return m_plots; }
    [[nodiscard]] WorkQueue& queue() { return m_queue; }

signals:
    void plotsChanged();

private:
    void build(bool wantsAll = false);

    const Catalog& m_catalog;
    std::shared_ptr<const Comparison> m_comparison;
    PlotFocus m_focus;
    std::string m_tab;
    std::vector<std::shared_ptr<const Plot>> m_plots;
    WorkQueue m_queue;
};

} // namespace accelscope
