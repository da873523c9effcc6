#pragma once

#include "app/window/session/session.h"
#include "views/figures/plot_view.h"

#include <QPointer>

namespace accelscope {

class BlockEditor;

/// Opens the card of a block beside its picture, and hands the card's edits to the session.
class MachineEditing final : public QObject {
    Q_OBJECT

public:
    /// The card floats over `host`.
    MachineEditing(Session& session, const Catalog& catalog, std::string databasePath, QWidget& host);

    void open(const Hit& hit, PlotView* view);
    void close();

signals:
    void reported(const QString& message);

private:
    bool eventFilter(QObject* watched, QEvent* event) override;

    void follow();
    void showFault();
    void save(const std::string& name, const std::string& content);
    void write(const std::string& path, const std::string& content, const QString& done);

    Session& m_session;
    const Catalog& m_catalog;
    std::string m_databasePath;
    QWidget& m_host;
    BlockEditor* m_editor;
    QPointer<PlotView> m_view;
    std::size_t m_run = 0;
    QRect m_block; ///< where it was clicked, in the host's pixels
    QRect m_picture;
    std::optional<int> m_bottom; ///< of the card, once it is open
};

} // namespace accelscope
