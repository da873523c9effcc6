// The part of MainWindow that takes files in and gives them out.

#include "app/window/main_window.h"
#include "app/workbench/exports/exporting.h"
#include "app/workbench/file_offers.h"
#include "app/workbench/importing.h"
#include "app/workbench/merging.h"
#include "app/workbench/stored_results.h"
#include "core/base/error.h"
#include "core/io/files.h"
#include "core/io/yaml_includes.h"
#include "core/plot/output/stamp.h"
#include "core/study/study_file.h"
#include "core/study/value_set.h"
#include "database/history.h"
#include "views/form/study_form.h"
#include "views/gallery/gallery.h"
#include "views/text.h"

#include <QAbstractButton>
#include <QCoreApplication>
#include <QDateTime>
#include <QDropEvent>
#include <QFileDialog>
#include <QMenu>
#include <QMessageBox>
#include <QMimeData>
#include <QProcess>
#include <QSettings>

namespace accelscope {
namespace {

bool isStudyFile(const QString& path)
{
    const QString suffix = QFileInfo(path).suffix().toLower();
    if (suffix != "yaml" && suffix != "yml") {
        return false;
    }
    const std::string bytes = readFile(path.toStdString(), maxYamlBytes);
    if (!includedPaths(path.toStdString(), bytes).empty()) {
        return false; // it is Timeloop's, and no YAML until its includes are expanded
    }
    const YamlNode root = parseYaml(path.toStdString(), bytes, true);
    return root.isMap() &&
           (root.find("simulator") != nullptr || root.find("cases") != nullptr || root.find("include") != nullptr);
}

bool hasTaker(const Catalog& catalog, const QString& path)
{
    return std::ranges::any_of(catalog.simulators(), [&](const auto& simulator) {
        return std::ranges::any_of(simulator->descriptor().parameters, [&](const Parameter& parameter) {
            return takesFile(parameter, path.toStdString());
        });
    });
}

bool isInHistory(const std::string& databasePath, const std::string& digest)
{
    Database database(databasePath);
    try {
        return History(database).find(digest) != 0;
    } catch (const InputError&) {
        return false;
    }
}

} // namespace

void MainWindow::dragEnterEvent(QDragEnterEvent* event)
{
    event->setAccepted(event->mimeData()->urls().value(0).isLocalFile());
}

void MainWindow::dropEvent(QDropEvent* event)
{
    openFile(event->mimeData()->urls().value(0).toLocalFile());
}

void MainWindow::openFile(const QString& path)
{
    const QString suffix = QFileInfo(path).suffix().toLower();
    try {
        if (!QFileInfo::exists(path) || isStudyFile(path)) {
            m_session.start(findStudy(path.toStdString(), m_catalog));
        } else if (QStringList{"pdf", "svg", "png", "gif", "tex", "md", "py"}.contains(suffix)) {
            openExport(path);
        } else if (suffix == "db" || suffix == "sqlite") {
            mergeBundle(path);
        } else if (!hasTaker(m_catalog, path)) {
            importTable(path);
        } else if (!giveToOpenStudy(path)) {
            offerFile(path);
        }
    } catch (const std::runtime_error& error) {
        showError(error.what());
    }
}

void MainWindow::openExport(const QString& path)
{
    const std::string digest = digestInStamp(readFile(path.toStdString()));
    if (digest.empty() || isInHistory(m_databasePath, digest)) {
        Database database(m_databasePath); // Looked up here, so that a foreign file cancels no running work.
        m_session.open(std::to_string(findExperimentOrFigure(database, path.toStdString())));
        return;
    }
    const QFileInfo file(path);
    showError(file.fileName() + " comes from an experiment that is not in your history. Choose the bundle (.db) that "
                                "came with it, or ask its author for one.");
    auto* dialog = new QFileDialog(this, "The bundle of " + file.fileName(), file.path(), "Bundles (*.db *.sqlite)");
    dialog->setObjectName("bundleOfExport");
    dialog->setAttribute(Qt::WA_DeleteOnClose);
    dialog->setFileMode(QFileDialog::ExistingFile);
    connect(dialog, &QFileDialog::fileSelected, this, [this, path](const QString& bundle) {
        m_session.queue().append([this, path, bundle](const WorkQueue::Task& task) {
            mergeDatabases(task.database(), {bundle.toStdString()});
            task.post([this, path] { openFile(path); });
        });
    });
    dialog->open();
}

void MainWindow::mergeBundle(const QString& path)
{
    m_history.change([path](Database& database) {
        const MergeReport report = mergeDatabases(database, {path.toStdString()});
        std::set<std::int64_t> added;
        for (const MergedExperiment& one : report.experiments) {
            if (one.isNew) {
                added.insert(one.experiment);
            }
        }
        QString text = QString("Added %1 experiments to the history.").arg(added.size());
        for (const std::string& warning : report.warnings) {
            text += QString(" Warning: %1.").arg(QString::fromStdString(warning));
        }
        return text;
    });
    isStudyShown() ? m_showHistory->setChecked(true) : m_gallery->showExperiments();
}

/// If several of its parameters take such a file, the user chooses.
bool MainWindow::giveToOpenStudy(const QString& path)
{
    const std::string text = joinSet({path.toStdString()});
    auto* menu = new QMenu(this);
    menu->setAttribute(Qt::WA_DeleteOnClose);
    const std::vector<const Descriptor*> open =
        isStudyShown() ? m_form->descriptors() : std::vector<const Descriptor*>();
    for (const Parameter& parameter : open.empty() ? std::vector<Parameter>() : open.front()->parameters) {
        if (takesFile(parameter, path.toStdString())) {
            menu->addAction("Use as " + buttonText(parameter.label), this, [this, parameter, text] {
                m_form->setParameter(parameter.name, text);
                if (!parameter.invitation.empty()) {
                    writeInOpenStudy();
                }
            });
        }
    }
    const QList<QAction*> takers = menu->actions();
    if (takers.size() > 1) {
        menu->addSeparator();
        menu->addAction("Other uses…", this, [this, path] { offerFile(path); });
        menu->popup(QCursor::pos());
        return true;
    }
    menu->deleteLater();
    if (!takers.empty()) {
        takers.front()->trigger();
    }
    return !takers.empty();
}

void MainWindow::importTable(const QString& path)
{
    m_session.queue().append([this, path](const WorkQueue::Task& task) {
        const std::int64_t id = importRuns(task.database(), m_catalog, path.toStdString());
        task.post([this, id] { m_session.open(std::to_string(id)); });
    });
}

QString MainWindow::chooseOutput(const QString& title, const QString& suggested, const QString& filter)
{
    QString path = QFileDialog::getSaveFileName(this, title, suggested, filter);
    try {
        refuseDatabase(Database(m_databasePath), path.toStdString());
    } catch (const std::runtime_error& error) {
        showError(error.what());
        path.clear();
    }
    return path;
}

void MainWindow::saveStudy()
{
    const QString suggested =
        toQt(safeFileName(m_session.study().title.empty() ? "study" : m_session.study().title)) + ".yaml";
    const QString path =
        m_session.comparison() ? chooseOutput("Save the study", suggested, "Studies (*.yaml)") : QString();
    try {
        if (!path.isEmpty()) {
            saveStudyFile(
                path.toStdString(),
                studyToRepeat({.summary = m_session.comparison()->experiment().summary, .study = m_session.study()}),
                m_catalog);
            report("Wrote " + path);
        }
    } catch (const std::runtime_error& error) {
        showError(error.what());
    }
}

void MainWindow::exportAll(const QString& folder)
{
    const std::string size = QSettings().value("export/size", "ieee-column").toString().toStdString();
    const auto write = [folder, size](const Comparison& comparison, ResultSource& source, Exporter& background) {
        return [=, plots = plotsToExport(comparison, source, background.warn())](Exporter& exporter) {
            const std::size_t count = exporter.figures(plots, parsePageSize(size), folder.toStdString()).size();
            return QString(QString("Wrote %1 figures to ").arg(count) + folder);
        };
    };
    exportWith(write, Replace::Nothing);
}

void MainWindow::exportWith(const Export& write, Replace replace)
{
    if (m_session.experiment() == 0 || m_session.queue().isBusy()) {
        report("Run a study, and let it finish, before exporting.");
        return;
    }
    report("Exporting…");
    m_session.queue().append([this, write, replace, id = m_session.experiment(),
                              comparison = m_session.comparison()](const WorkQueue::Task& task) {
        const auto remarks = std::make_shared<QString>();
        const Warn warn = [remarks](const std::string& remark) { *remarks += "  " + toQt(remark); };
        Exporter background(task.database(), id, replace, warn);
        StoredResults source(task.database(), m_catalog, id);
        try {
            task.post([=, this, finish = write(*comparison, source, background)] {
                try {
                    Database database(m_databasePath);
                    Exporter exporter(database, id, replace, warn);
                    const QString done = finish(exporter);
                    report(done + *remarks);
                } catch (const FileInTheWay& file) {
                    askToReplace(file, write);
                } catch (const std::runtime_error& error) {
                    showError(error.what());
                }
            });
        } catch (const FileInTheWay& file) {
            task.post([this, file, write] { askToReplace(file, write); });
        }
    });
}

void MainWindow::askToReplace(const FileInTheWay& file, const Export& write)
{
    report("The export stopped at a file that exists.");
    auto* box = new QMessageBox(QMessageBox::Warning, "Export", {}, QMessageBox::Yes | QMessageBox::Cancel, this);
    box->setAttribute(Qt::WA_DeleteOnClose);
    box->setTextFormat(Qt::PlainText);
    box->setText(toQt(file.path()) + " exists. Replace it, and any other file that this export would write?");
    box->setDefaultButton(QMessageBox::Cancel);
    connect(box->button(QMessageBox::Yes), &QAbstractButton::clicked, this,
            [this, write] { exportWith(write, Replace::Anything); });
    box->open();
}

void MainWindow::measureModels()
{
    const QStringList models =
        QFileDialog::getOpenFileNames(this, "Models to measure on this machine", {}, "ONNX models (*.onnx)");
    const QString output = models.empty() ? QString() : chooseOutput("Keep the measurements in", "measurements.csv");
    if (output.isEmpty()) {
        return;
    }
    auto* process = new QProcess(this);
    const auto said = std::make_shared<QString>();
    connect(process, &QProcess::readyReadStandardError, this, [this, process, said] {
        *said += QString::fromUtf8(process->readAllStandardError());
        report(said->trimmed().section('\n', -1));
    });
    connect(process, &QProcess::errorOccurred, this,
            [this, process] { showError("accelscope-measure: " + process->errorString()); });
    connect(process, &QProcess::finished, this,
            [this, process, said, output, started = QDateTime::currentDateTime().addSecs(-1)](int status) {
                process->deleteLater();
                // It goes on past a model that the engine rejects, so a failure may still have left measurements.
                if (QFileInfo(output).lastModified() >= started) {
                    m_session.start(
                        {.simulator = "edge", .parameters = {{"measurements", joinSet({output.toStdString()})}}});
                }
                if (status != 0) {
                    showError(said->trimmed().right(1500));
                }
            });
    report("Measuring…");
    process->start(QCoreApplication::applicationDirPath() + "/accelscope-measure",
                   QStringList{"model"} + models + QStringList{"-o", output, "--force"});
}

} // namespace accelscope
