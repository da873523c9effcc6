#pragma once

#include <QWidget>

class QHBoxLayout;
class QStackedWidget;
class QTabBar;

namespace accelscope {

/// One row of tabs over an experiment's pages. The study's tabs of figures share one widget; every other page has its
/// own.
class PageStack final : public QWidget {
    Q_OBJECT

public:
    enum class Place { AfterOverview, Last };

    explicit PageStack(QWidget* figures, QWidget* parent = nullptr);

    void addPage(const QString& title, QWidget* page, Place place);
    /// Sets a widget in the row of tabs: right after them, or at its far end.
    void addToRow(QWidget* widget, Qt::Alignment side);
    /// `current` is the tab that the figures' widget shows. Without any tab, there is still an overview.
    void setFigureTabs(const QStringList& tabs, const QString& current);

    void showPage(QWidget* page);
    /// Does nothing if no tab has that title.
    void showTab(const QString& title);
    [[nodiscard]] QWidget* currentPage() const;
    [[nodiscard]] QString currentTitle() const;
    [[nodiscard]] QStringList titles() const;

signals:
    void figureTabChosen(const QString& tab);
    void pageShown();

private:
    struct Tab {
        QString title;
        QWidget* page = nullptr;
    };

    void choose(int index);
    void updateTabs();

    QWidget* m_figures;
    QStringList m_figureTabs;
    QString m_figureTab;
    std::vector<std::pair<Place, Tab>> m_others;
    std::vector<Tab> m_shown;
    QTabBar* m_tabs;
    QHBoxLayout* m_row;
    QStackedWidget* m_stack;
};

} // namespace accelscope
