#include "app/window/paper_feed.h"

#include "app/window/workspace/workspace.h"
#include "app/workbench/paper/paper_writing.h"
#include "core/base/collections.h"
#include "core/io/files.h"
#include "core/io/yaml.h"
#include "database/experiment_writer.h"
#include "database/history.h"
#include "database/transfer.h"
#include "views/paper/paper_dialog.h"
#include "views/text.h"

#include <QDir>
#include <QSettings>

namespace accelscope {
namespace {

std::string paperOnDisk(const std::string& path)
{
    return QFileInfo::exists(toQt(path)) ? readFile(path, maxYamlBytes) : "";
}

/// Gives the number of `from`, if that is the open study with other settings or figures, and otherwise 0. A study that
/// is started again from the gallery or from its file has a new lineage, but the same title.
std::int64_t otherRevision(History& history, const std::string& from, const ExperimentSummary& open)
{
    try {
        const ExperimentSummary used = history.summary(history.find(from));
        const bool isSameStudy = used.lineage == open.lineage || (!open.title.empty() && used.title == open.title);
        return isSameStudy && used.digest != open.digest ? used.id : 0;
    } catch (const InputError&) {
        return 0; // a study's name, or an experiment of another database
    }
}

QString reportInWords(const PaperReport& report)
{
    const auto cell = [&](std::size_t row, std::size_t column) {
        const Value& value = report.moved.at(row, column);
        return value.isMissing() ? "absent" : toQt(value.toString());
    };
    // The text's numbers and the tables come first: they are few, and the author has to read them again.
    QString typeset;
    QString drawn;
    for (std::size_t row = 0; row < report.moved.rowCount(); ++row) {
        (cell(row, 0).endsWith(".tex") ? typeset : drawn) +=
            QString("\n%1: %2 was %3, and is %4").arg(cell(row, 0), cell(row, 1), cell(row, 2), cell(row, 3));
    }
    return toQt(report.summary()) + typeset + drawn;
}

} // namespace

PaperFeed::PaperFeed(Session& session, Workspace& workspace, WorkQueue& queue, const Catalog& catalog,
                     std::string databasePath, QWidget* window)
    : QObject(window), m_session(session), m_queue(queue), m_catalog(catalog), m_databasePath(std::move(databasePath)),
      m_dialog(new PaperDialog([this] { return pinOpenExperiment(); }, window))
{
    const auto offer = [this, &workspace] {
        if (m_session.comparison()) {
            m_dialog->offer(*m_session.comparison(), workspace.selectedRuns());
        }
    };
    offer();
    connect(&session, &Session::comparisonChanged, this, offer);
    connect(&workspace, &Workspace::runsSelected, this, offer);
    connect(&session, &Session::comparisonChanged, this, &PaperFeed::findUpdate);
    connect(m_dialog, &PaperDialog::previewWanted, this, &PaperFeed::findUpdate);
    connect(m_dialog, &PaperDialog::pathChosen, this, &PaperFeed::open);
    connect(m_dialog, &PaperDialog::edited, this, &PaperFeed::save);
    connect(m_dialog, &PaperDialog::previewWanted, this, &PaperFeed::preview);
    connect(m_dialog, &PaperDialog::writingWanted, this,
            [this](const QString& bundle) { write(bundle.toStdString()); });
    connect(m_dialog, &PaperDialog::stopWanted, &queue, &WorkQueue::cancel);
    connect(&queue, &WorkQueue::busyChanged, this, [this] {
        if (!m_queue.isBusy()) {
            m_dialog->setWriting(false);
        }
    });
}

void PaperFeed::show()
{
    const QSettings settings;
    const QDir folder(settings.value("export/folder", QDir::currentPath()).toString());
    open(settings.value("paper/file", folder.filePath("paper.yaml")).toString());
    m_dialog->show();
    m_dialog->raise();
    findUpdate();
}

void PaperFeed::add(const Plot& plot, const std::string& size)
{
    show();
    m_dialog->add(offerOf(*m_session.comparison(), plot), size);
}

void PaperFeed::findUpdate()
{
    if (!m_dialog->isVisible() || m_session.experiment() == 0) {
        return;
    }
    const std::vector<PaperExport>& exports = m_dialog->paper().exports;
    std::vector<std::string> sources;
    for (std::size_t step = 0; step < exports.size(); ++step) {
        for (const std::string& from : exports[(m_dialog->current().value_or(0) + step) % exports.size()].sources()) {
            addUnique(sources, from);
        }
    }
    m_queue.append([this, sources, open = m_session.comparison()->experiment().summary](const WorkQueue::Task& task) {
        History history(task.database());
        for (const std::string& from : sources) {
            if (const std::int64_t id = otherRevision(history, from, open); id != 0) {
                task.post([this, from, id] { m_dialog->offerUpdate(from, id); });
                return;
            }
        }
        task.post([this] { m_dialog->offerUpdate({}, 0); });
    });
}

std::string PaperFeed::pinOpenExperiment()
{
    if (m_session.experiment() == 0 || m_session.queue().isBusy()) {
        throw InputError("run a study, and let it finish, before adding from it");
    }
    Database database(m_databasePath);
    ExperimentWriter(database).freeze(m_session.experiment());
    return History(database).summary(m_session.experiment()).digest;
}

void PaperFeed::open(const QString& path)
{
    const std::string whole = QFileInfo(path).absoluteFilePath().toStdString();
    try {
        const std::string bytes = paperOnDisk(whole);
        if (whole == m_path && bytes == m_saved) {
            return;
        }
        Paper paper = bytes.empty() ? Paper() : parsePaper(whole, bytes);
        m_path = whole;
        m_saved = bytes;
        m_sources = std::make_shared<std::optional<PaperSources>>();
        QSettings().setValue("paper/file", toQt(whole));
        m_dialog->setPaper(toQt(whole), std::move(paper));
    } catch (const std::runtime_error& error) {
        m_path.clear();
        m_dialog->setPaper(path, {});
        m_dialog->showProblem(error.what());
    }
}

void PaperFeed::save()
{
    try {
        if (m_path.empty()) {
            throw InputError("Choose a file for the paper first.");
        }
        if (paperOnDisk(m_path) != m_saved) {
            open(toQt(m_path));
            throw InputError("Another program changed the paper's file, so it was read again, without your last edit.");
        }
        const std::string text = writePaper(m_dialog->paper());
        writeFile(m_path, text);
        m_saved = text;
    } catch (const std::runtime_error& error) {
        m_dialog->showProblem(error.what());
    }
}

void PaperFeed::preview()
{
    m_queue.supersede([this, paper = m_dialog->paper(), index = m_dialog->current(), sources = m_sources,
                       folder = folderOfPaper(m_path)](const WorkQueue::Task& task) {
        if (!index) {
            return;
        }
        try {
            if (!*sources) {
                sources->emplace(task.database(), m_catalog, PaperSources::Mode::Preview, folder);
            }
            const auto one =
                std::make_shared<const PreparedExport>((*sources)->prepare(paper, *index, {.cancel = task.cancel()}));
            task.post([this, one] {
                one->composition.parts.empty()
                    ? m_dialog->showValues(mapped<std::string>(one->numbers, &ShownNumbers::value_type::second))
                    : m_dialog->showFigure({one, &one->composition});
            });
        } catch (const Cancelled&) {
            return; // another export has been chosen
        } catch (const std::runtime_error& error) {
            task.post([this, message = QString(error.what())] { m_dialog->showFailure(message); });
        }
    });
}

void PaperFeed::write(const std::string& bundle)
{
    if (!m_path.empty()) {
        open(toQt(m_path));
    }
    if (m_path.empty() || m_dialog->paper().exports.empty()) {
        m_dialog->showProblem("The paper needs a file and an export first.");
        return;
    }
    m_dialog->showReport({});
    m_queue.supersede([this, bundle, paper = m_dialog->paper(),
                       folder = folderOfPaper(m_path)](const WorkQueue::Task& task) {
        try {
            task.post([this, bundle,
                       exports = preparePaper(task.database(), m_catalog, paper, folder, {.cancel = task.cancel()})] {
                finishWriting(exports, bundle);
            });
        } catch (const Cancelled&) {
            task.post([this] { m_dialog->showReport("Stopped before any file was written."); });
        } catch (const std::runtime_error& error) {
            task.post([this, message = QString(error.what())] { m_dialog->showProblem(message); });
        }
    });
    m_dialog->setWriting(true);
}

void PaperFeed::finishWriting(const std::vector<PreparedExport>& exports, const std::string& bundle)
{
    try {
        QString remarks;
        Database database(m_databasePath);
        const PaperReport report = writeExports(database, exports, folderOfPaper(m_path), Replace::EarlierExports,
                                                [&](const std::string& remark) { remarks += "\n" + toQt(remark); });
        const QString text = reportInWords(report) + remarks;
        m_dialog->showReport(text);
        if (!bundle.empty()) {
            m_queue.append([this, bundle, text, ids = report.experiments](const WorkQueue::Task& task) {
                Transfer(task.database()).bundle(withSourcesOfExports(task.database(), ids), bundle);
                task.post([this, file = toQt(bundle), text] {
                    m_dialog->showReport(
                        QString("Wrote %1. A reviewer opens it with Reproduce a figure, or checks every file "
                                "with:\naccelscope replay --all --figures checked --db %2\n%3")
                            .arg(file, QFileInfo(file).fileName(), text));
                });
            });
        }
    } catch (const FileInTheWay& file) {
        m_dialog->showProblem(toQt(file.path()) +
                              " exists, and is not an earlier export. Give the export another name.");
    } catch (const std::runtime_error& error) {
        m_dialog->showProblem(error.what());
    }
}

} // namespace accelscope
