#pragma once

#include "core/figure/page_size.h"
#include "core/plot/plot.h"

#include <QDialog>

#include <functional>

class QComboBox;
class QLabel;
class QLineEdit;

namespace accelscope {

/// Shows a figure at its true printed size, and saves or copies it.
class ExportDialog final : public QDialog {
    Q_OBJECT

public:
    /// Writes the file, or throws with a message for the user.
    using Writer = std::function<void(const Plot&, const PageSize&, const std::string& path)>;

    /// The user can choose among the plots, and starts with the first.
    ExportDialog(const std::vector<std::shared_ptr<const Plot>>& plots, Writer write, QWidget* parent);

private:
    [[nodiscard]] std::optional<PageSize> pageSize();
    void choose(std::shared_ptr<const Plot> plot);
    void updatePreview();
    void browse();
    void copy();
    void save();

    std::shared_ptr<const Plot> m_plot;
    Writer m_write;
    QComboBox* m_size;
    QComboBox* m_format;
    QLineEdit* m_path;
    QLabel* m_preview;
    QLabel* m_caption;
    QString m_mayReplace; ///< a file that the user has agreed to overwrite
};

} // namespace accelscope
