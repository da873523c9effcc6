#pragma once

#include "core/figure/page_size.h"
#include "core/plot/plot.h"

#include <QDialog>

#include <functional>

class QComboBox;
class QLabel;
class QLineEdit;

namespace accelscope {

/// Shows a figure at its true printed size, and saves it, copies it or hands it to the paper.
class ExportDialog final : public QDialog {
    Q_OBJECT

public:
    /// Writes the file, or throws with a message for the user.
    using Writer = std::function<void(const Plot&, const PageSize&, const std::string& path)>;

    ExportDialog(const std::shared_ptr<const Plot>& plot, Writer write, QWidget* parent);

    /// Lets the user choose this plot too, unless one of its name is listed.
    void offer(const std::shared_ptr<const Plot>& plot);

signals:
    void paperWanted(const accelscope::Plot& plot, const std::string& size);

private:
    [[nodiscard]] std::optional<PageSize> pageSize();
    void choose(std::shared_ptr<const Plot> plot);
    void updatePreview();
    void browse();
    void copy();
    void save();

    std::vector<std::shared_ptr<const Plot>> m_plots;
    std::shared_ptr<const Plot> m_plot;
    Writer m_write;
    QComboBox* m_figures;
    QComboBox* m_size;
    QComboBox* m_format;
    QLineEdit* m_path;
    QLabel* m_preview;
    QLabel* m_caption;
    QString m_mayReplace; ///< a file that the user has agreed to overwrite
};

} // namespace accelscope
