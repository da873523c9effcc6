// The part of MainWindow that comes before a study: the gallery, and the page of a user's file.

#include "app/window/main_window.h"
#include "app/workbench/file_offers.h"
#include "app/workbench/saved_designs.h"
#include "core/base/collections.h"
#include "core/formats/table_writers.h"
#include "core/io/files.h"
#include "core/io/table_reader.h"
#include "core/model/designer.h"
#include "core/study/input_library.h"
#include "core/workload/workload_report.h"
#include "views/gallery/file_page.h"
#include "views/gallery/gallery.h"
#include "views/text.h"

#include <QFileDialog>
#include <QMenu>

namespace accelscope {
namespace {

AnnotatedTable layersOf(const Run& report)
{
    const TableDeclaration declared = makeWorkloadReport()->descriptor().tables.front();
    const std::vector<std::string> names{"name", "kind", "input_shape", "output_shape", "weight_params", "macs"};
    AnnotatedTable layers{Table(declared.name, names)};
    for (const std::string& name : names) {
        const Metric& column = *findBy(declared.columns, name, &Metric::name);
        layers.columns.push_back({column.label, column.unit, column.help});
    }
    const Table& all = *report.whole->findTable(declared.name);
    for (std::size_t row = 0; row < all.rowCount(); ++row) {
        layers.table.addRow(mapped<Value>(names, [&](const std::string& name) { return all.at(row, name); }));
    }
    layers.remark = readableValue(report.metrics["compute_layers"]) + " compute layers, " +
                    readableValue(report.metrics["macs"]) + " MACs, " + readableValue(report.metrics["total_params"]) +
                    " parameters.";
    if (!report.warnings.empty()) {
        layers.remark += " Note: " + report.warnings.front();
    }
    return layers;
}

Study designStudy(const std::string& simulator, const std::string& parameter, const std::string& design)
{
    return {.simulator = simulator, .parameters = {{parameter, design}}, .answer = {{"opens_on", "Machine"}}};
}

bool isTableFile(const QString& path)
{
    return QStringList{"csv", "tsv", "jsonl"}.contains(QFileInfo(path).suffix().toLower());
}

/// Nothing for a file that is no table. Its faults are for the simulators to report.
AnnotatedTable firstRowsOf(const QString& path)
{
    constexpr std::size_t mostRows = 200;
    constexpr std::size_t mostColumns = 30;
    if (!isTableFile(path)) {
        return {};
    }
    try {
        const TextTable text = readTable(path.toStdString(), readFile(path.toStdString()), {.headerIsOptional = true});
        std::vector<std::string> names = text.columns();
        names.resize(std::min(text.columnCount(), mostColumns));
        AnnotatedTable rows{Table("rows", names)};
        for (const std::string& name : names) {
            rows.columns.push_back({name});
        }
        for (std::size_t cell = 0; cell < std::min(text.rowCount(), mostRows) * names.size(); ++cell) {
            rows.table.addCell(Value(text.cell(cell / names.size(), cell % names.size())));
        }
        rows.remark = "A table of " + readableValue(Value(text.rowCount())) + " rows" +
                      (text.rowCount() > mostRows ? ", of which these are the first." : ".");
        return rows;
    } catch (const InputError&) {
        return {};
    }
}

} // namespace

void MainWindow::connectGallery()
{
    connect(m_gallery, &Gallery::chosen, &m_session, &Session::start);
    connect(m_gallery, &Gallery::opened, this, [this](std::int64_t id) { m_session.open(std::to_string(id)); });
    connect(m_gallery, &Gallery::modelWanted, this, &MainWindow::chooseModel);
    connect(m_gallery, &Gallery::figureWanted, this, &MainWindow::chooseFigure);
    connect(&m_history, &HistoryPane::listed, m_gallery, &Gallery::setExperiments);
    connect(m_filePage, &FilePage::galleryWanted, this, [this] { showPage(m_gallery); });

    QMenu& designs = m_gallery->designs();
    for (const auto& [id, name] : {std::pair("spatial", "arch"), {"systolic", "config"}, {"batching", "accelerator"}}) {
        const Simulator* simulator = m_catalog.find(id);
        for (const Choice& preset :
             simulator != nullptr ? simulator->descriptor().findParameter(name)->choices : std::vector<Choice>()) {
            const Study study = designStudy(id, name, preset.name);
            const std::string label = preset.label.empty() ? preset.name : preset.label;
            designs.addAction(buttonText("Design from " + label + "\t" + simulator->descriptor().title), this,
                              [this, study] { m_session.start(study); });
        }
        designs.addSeparator();
    }
    designs.addAction("Design from a Timeloop or SCALE-Sim file…", this,
                      [this] { chooseFile("Design an accelerator", "Designs (*.yaml *.yml *.cfg)"); });
    connect(&designs, &QMenu::aboutToShow, this, &MainWindow::offerSavedDesigns);
}

void MainWindow::offerSavedDesigns()
{
    QMenu& designs = m_gallery->designs();
    qDeleteAll(designs.findChildren<QAction*>("savedDesign"));
    for (const std::string& id : m_catalog.ids()) {
        const Descriptor& descriptor = m_catalog.at(id).descriptor();
        const Parameter* parameter = designParameter(descriptor);
        for (const std::string& name :
             parameter != nullptr ? savedDesignNames(m_databasePath) : std::vector<std::string>()) {
            const auto start = [this, study = designStudy(id, parameter->name, name)] {
                try {
                    m_session.start(withSavedDesigns(study, m_catalog, m_databasePath));
                } catch (const InputError& error) {
                    showError(error.what());
                }
            };
            designs.addAction(buttonText("Open " + name + "\t" + descriptor.title), this, start)
                ->setObjectName("savedDesign");
        }
    }
}

void MainWindow::chooseModel()
{
    chooseFile("Run my model", "Networks and traces (*.onnx *.csv *.tsv *.yaml *.yml *.json *.jsonl *.txt *.trace)");
}

void MainWindow::chooseFigure()
{
    chooseFile("Reproduce a figure", "Bundles and exported figures (*.db *.sqlite *.pdf *.svg *.png *.gif *.tex *.py)");
}

void MainWindow::chooseFile(const QString& title, const QString& filter)
{
    if (const QString path = QFileDialog::getOpenFileName(this, title, {}, filter + ";;All files (*)");
        !path.isEmpty()) {
        showPage(m_gallery); // so that it is not given to the open study
        openFile(path);
    }
}

void MainWindow::offerFile(const QString& path)
{
    m_filePage->setReading(toQt(inputName(path.toStdString())));
    showPage(m_filePage);
    m_files.supersede([this, path](const WorkQueue::Task& task) {
        const FileOffers found = offersFor(path.toStdString(), m_catalog, *task.cancel());
        std::vector<FilePage::Offer> offers;
        for (const FileOffer& one : found.offers) {
            offers.push_back({"offer:" + toQt(one.study.simulator), toQt(one.title), toQt(one.detail)});
            if (one.isPossible) {
                offers.back().take = [this, study = one.study] { m_session.start(study); };
            }
        }
        if (!found.network && isTableFile(path)) {
            offers.insert(std::ranges::find_if(offers, [](const FilePage::Offer& offer) { return !offer.take; }),
                          {"offer:import", "My own numbers",
                           "Import each row as a run, to plot it or to set it beside a study.",
                           [this, path] { importTable(path); }});
        }
        task.post([this, offers, table = found.network ? layersOf(*found.network) : firstRowsOf(path)] {
            m_filePage->setContent(table, offers);
        });
    });
}

} // namespace accelscope
