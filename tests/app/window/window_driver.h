#pragma once

#include "app/window/main_window.h"
#include "views/figures/plot_view.h"

#include <QTemporaryDir>

namespace accelscope::testing {

/// The real window on a database of its own, worked through its widgets as a user would. Each action returns once the
/// window has settled. A widget that is not there throws.
class WindowDriver {
public:
    /// With a path, it uses that database instead.
    explicit WindowDriver(const Catalog& catalog, const QString& database = {});

    /// Closes the window and opens it again, as on the next day.
    void restart();
    void settle() const;

    [[nodiscard]] MainWindow& window() const { return *m_window; }
    [[nodiscard]] const Comparison& comparison() const { return *m_window->session().comparison(); }
    [[nodiscard]] QString path(const QString& name) const { return m_folder.filePath(name); }

    template <typename T>
    [[nodiscard]] T& find(const QString& name, const QObject* within = nullptr) const
    {
        T* found = (within != nullptr ? within : m_window.get())->findChild<T*>(name);
        if (found == nullptr) {
            throw std::runtime_error("the window has no " + name.toStdString());
        }
        return *found;
    }
    [[nodiscard]] PlotView& figure(const QString& name) const;
    /// Where a point of a figure's first panel is.
    [[nodiscard]] QPoint pointOf(const QString& figureName, double x, double y) const;

    void start(const std::string& yaml) const;
    void click(const QString& button, const QString& within = {}) const;
    void trigger(const QString& action) const;
    /// Into the line of the widget of that name, or into that line itself, ending with Return.
    void type(const QString& name, const QString& text) const;
    void showTab(const QString& tabBar, const QString& text) const;
    void drag(QWidget& widget, QPoint from, QPoint to, Qt::KeyboardModifiers keys = {}) const;
    void drop(const QString& file) const;

    /// A table's cells under the first header that starts with this text, separated by "|". Without a role, a
    /// metric gives its value alone.
    [[nodiscard]] QString column(const QString& table, const QString& header, std::optional<int> role = {}) const;

private:
    const Catalog& m_catalog;
    QTemporaryDir m_folder;
    QString m_database;
    std::unique_ptr<MainWindow> m_window;
};

} // namespace accelscope::testing
