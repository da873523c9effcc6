#include "views/export/export_dialog.h"

#include "core/base/error.h"
#include "core/io/files.h"
#include "core/plot/kind_traits.h"
#include "views/export/figure_files.h"
#include "views/look.h"
#include "views/text.h"

#include <QClipboard>
#include <QComboBox>
#include <QDialogButtonBox>
#include <QFileDialog>
#include <QFormLayout>
#include <QGuiApplication>
#include <QLabel>
#include <QLineEdit>
#include <QMimeData>
#include <QPushButton>
#include <QScreen>
#include <QScrollArea>
#include <QSettings>

#include <utility>

namespace accelscope {

ExportDialog::ExportDialog(const std::shared_ptr<const Plot>& plot, Writer write, QWidget* parent)
    : QDialog(parent), m_write(std::move(write)), m_figures(new QComboBox), m_size(new QComboBox),
      m_format(new QComboBox), m_path(new QLineEdit), m_preview(new QLabel), m_caption(makeLabel({}))
{
    setWindowTitle("Export figure");
    setAttribute(Qt::WA_DeleteOnClose);
    const QSettings settings;
    m_size->setObjectName("size");
    m_size->setEditable(true);
    m_size->setToolTip("A preset, or inches as in 3.5x2in");
    for (const std::string& name : pageSizeNames()) {
        m_size->addItem(toQt(name));
    }
    m_size->setCurrentText(settings.value("export/size", m_size->itemText(0)).toString());
    m_format->setObjectName("format");
    m_figures->setObjectName("figure");
    m_path->setObjectName("path");
    m_path->setAccessibleName("File");
    m_path->setText(QDir(settings.value("export/folder", QDir::currentPath()).toString()).filePath("figure.pdf"));
    auto* browseButton = new QPushButton("Browse…");
    auto* pathRow = new QHBoxLayout;
    pathRow->addWidget(m_path);
    pathRow->addWidget(browseButton);
    auto* form = new QFormLayout;
    form->addRow("Fi&gure", m_figures);
    form->addRow("&Size", m_size);
    form->addRow("&Format", m_format);
    form->addRow("File", pathRow);

    m_preview->setObjectName("preview");
    m_preview->setAlignment(Qt::AlignCenter);
    m_caption->setObjectName("caption");
    auto* sheet = new QScrollArea;
    sheet->setWidget(m_preview);
    sheet->setWidgetResizable(true);
    sheet->setAccessibleName("Preview");
    sheet->setBackgroundRole(QPalette::Mid);
    auto* buttons = new QDialogButtonBox(QDialogButtonBox::Save | QDialogButtonBox::Cancel);
    QPushButton* copyButton = buttons->addButton("&Copy", QDialogButtonBox::ActionRole);
    copyButton->setObjectName("copy");
    QPushButton* paperButton = buttons->addButton("Add to the &Paper", QDialogButtonBox::ResetRole);
    paperButton->setObjectName("addToPaper");
    paperButton->setToolTip("A paper composes figures, and writes them all again after a change");
    buttons->button(QDialogButtonBox::Save)->setObjectName("save");
    auto* column = new QVBoxLayout(this);
    column->addWidget(sheet, 1);
    column->addWidget(m_caption);
    column->addLayout(form);
    column->addWidget(buttons);
    resize(780, 540);

    connect(m_size, &QComboBox::currentTextChanged, this, &ExportDialog::updatePreview);
    connect(m_format, &QComboBox::currentIndexChanged, this, [this] {
        const QFileInfo file(m_path->text());
        m_path->setText(file.dir().filePath(file.completeBaseName() + "." + m_format->currentData().toString()));
    });
    connect(browseButton, &QPushButton::clicked, this, &ExportDialog::browse);
    connect(copyButton, &QPushButton::clicked, this, &ExportDialog::copy);
    connect(buttons, &QDialogButtonBox::accepted, this, &ExportDialog::save);
    connect(buttons, &QDialogButtonBox::rejected, this, &QDialog::reject);
    connect(paperButton, &QPushButton::clicked, this, [this] {
        if (pageSize()) {
            accept();
            emit paperWanted(*m_plot, m_size->currentText().toStdString());
        }
    });
    connect(m_figures, &QComboBox::currentIndexChanged, this,
            [this](int index) { choose(m_plots.at(static_cast<std::size_t>(index))); });
    offer(plot);
}

void ExportDialog::offer(const std::shared_ptr<const Plot>& plot)
{
    const Figure& figure = plot->figure;
    if (m_figures->findData(toQt(figure.name)) < 0) {
        m_plots.push_back(plot);
        m_figures->addItem(toQt(figure.title.empty() ? figure.name : figure.title), toQt(figure.name));
    }
}

void ExportDialog::choose(std::shared_ptr<const Plot> plot)
{
    m_plot = std::move(plot);
    const QSignalBlocker quiet(m_format);
    m_format->clear();
    for (const auto& [label, extension] : {std::pair("PDF", "pdf"),
                                           {"SVG", "svg"},
                                           {"PNG", "png"},
                                           {"Numbers (CSV)", "csv"},
                                           {"LaTeX table", "tex"},
                                           {"Markdown table", "md"},
                                           {"matplotlib script", "py"}}) {
        m_format->addItem(label, extension);
    }
    if (m_plot->durationNs > 0) {
        m_format->addItem("Animation (GIF)", "gif");
    }
    if (traitsOf(m_plot->figure.kind).trace != nullptr) {
        m_format->addItem("Trace for Perfetto", "json");
    }
    m_format->setCurrentIndex(m_format->findData(m_plot->figure.kind == FigureKind::Table ? "tex" : "pdf"));
    m_path->setText(QFileInfo(m_path->text())
                        .dir()
                        .filePath(toQt(safeFileName(m_plot->figure.name)) + "." + m_format->currentData().toString()));
    m_preview->clear();
    updatePreview();
}

std::optional<PageSize> ExportDialog::pageSize()
{
    try {
        const PageSize size = parsePageSize(m_size->currentText().toStdString());
        static_cast<void>(printedSize(*m_plot, size));
        return size;
    } catch (const InputError& error) {
        m_caption->setText(QString(error.what()).remove("--size: "));
        return std::nullopt;
    }
}

void ExportDialog::updatePreview()
{
    if (const std::optional<PageSize> size = pageSize()) {
        QImage image = figureAsImage(*m_plot, *size,
                                     std::clamp(screen()->physicalDotsPerInch(), 72.0, 300.0) * devicePixelRatioF());
        image.setDevicePixelRatio(devicePixelRatioF());
        m_preview->setPixmap(QPixmap::fromImage(image));
        const QSizeF inches = QSizeF(printedSize(*m_plot, *size)) / 72;
        m_caption->setText(QString("Shown at its printed size: %1 × %2 in, with %3 pt text.")
                               .arg(inches.width(), 0, 'f', 2)
                               .arg(inches.height(), 0, 'f', 2)
                               .arg(size->fontSize));
    }
}

void ExportDialog::browse()
{
    if (const QString path = QFileDialog::getSaveFileName(this, "Export figure", m_path->text()); !path.isEmpty()) {
        m_path->setText(path);
        m_mayReplace = path; // the dialog has asked
    }
}

void ExportDialog::copy()
{
    if (const std::optional<PageSize> size = pageSize()) {
        auto* forms = new QMimeData;
        forms->setImageData(figureAsImage(*m_plot, *size, 300));
        forms->setData("image/svg+xml", QByteArray::fromStdString(figureAsSvg(*m_plot, *size, {})));
        QGuiApplication::clipboard()->setMimeData(forms);
        accept();
    }
}

void ExportDialog::save()
{
    const std::optional<PageSize> size = pageSize();
    if (!size) {
        return;
    }
    if (QFileInfo::exists(m_path->text()) && std::exchange(m_mayReplace, m_path->text()) != m_path->text()) {
        m_caption->setText("That file exists. Save again to replace it.");
        return;
    }
    try {
        m_write(*m_plot, *size, m_path->text().toStdString());
    } catch (const std::runtime_error& error) {
        m_caption->setText(error.what());
        return;
    }
    QSettings settings;
    settings.setValue("export/size", m_size->currentText());
    settings.setValue("export/folder", QFileInfo(m_path->text()).absolutePath());
    accept();
}

} // namespace accelscope
