// Draws what scripts/make-pictures needs from the real window. Without names of studies, it takes every bundled one.
//
//     pictures_tool thumbnails FOLDER [STUDY...]     the gallery's, as STUDY.svg
//     pictures_tool screenshots FOLDER [STUDY...]    the gallery and each page, in both themes and at both sizes

#include "app/window/workspace.h"
#include "app/workbench/stored_results.h"
#include "core/base/collections.h"
#include "core/io/files.h"
#include "core/study/study_file.h"
#include "simulators/simulators.h"
#include "tests/app/window/window_driver.h"
#include "views/browse/page_stack.h"
#include "views/gallery/thumbnail.h"
#include "views/look.h"
#include "views/text.h"

#include <QApplication>
#include <QDir>

#include <iostream>

using namespace accelscope;
using namespace accelscope::testing;

namespace {

/// Of the first figure that has one, but of another kind than its neighbour's in the gallery if possible.
std::string nextThumbnail(const WindowDriver& user, const QString& database, std::optional<FigureKind>& lastKind)
{
    Database stored(database.toStdString());
    StoredResults results(stored, builtInCatalog(), user.window().session().experiment());
    std::string first;
    for (const Figure& figure : user.comparison().figures()) {
        const std::string drawn = thumbnailOf(buildPlot(user.comparison(), figure, results));
        if (!drawn.empty() && figure.kind != lastKind) {
            lastKind = figure.kind;
            return drawn;
        }
        first = first.empty() ? drawn : first;
    }
    return first;
}

void photograph(const WindowDriver& user, const QString& stem, const QStringList& pages)
{
    for (const auto& [theme, appearance] : {std::pair("dark", Appearance::Dark), {"light", Appearance::Light}}) {
        applyAppearance(appearance);
        for (const QSize size : {QSize(1366, 768), QSize(1600, 950)}) {
            user.window().resize(size);
            for (const QString& page : pages) {
                user.window().workspace().pages()->showTab(page);
                user.settle();
                const QString name = page.isEmpty() ? "" : QString("-" + page.toLower().replace(' ', '-'));
                user.window().grab().save(QString("%1%2-%3-%4.png").arg(stem, name, theme).arg(size.width()));
            }
        }
    }
}

} // namespace

int main(int argc, char** argv)
{
    const QApplication application(argc, argv);
    const QStringList arguments = QApplication::arguments().mid(1);
    if (arguments.size() < 2 || (arguments[0] != "thumbnails" && arguments[0] != "screenshots")) {
        std::cerr << "usage: pictures_tool thumbnails|screenshots FOLDER [STUDY...]\n";
        return 2;
    }
    const QDir folder(arguments[1]);
    folder.mkpath(".");
    // A database that is kept spares the next call from running the studies again.
    const QTemporaryDir scratch;
    const QString database = qEnvironmentVariable("PICTURES_DATABASE", scratch.filePath("pictures.db"));
    const WindowDriver user(builtInCatalog(), database);
    if (arguments[0] == "screenshots") {
        photograph(user, folder.filePath("gallery"), {""});
    }
    std::optional<FigureKind> lastKind;
    for (const auto& [name, study] : bundledStudies(builtInCatalog())) {
        if (arguments.size() > 2 && !arguments.mid(2).contains(toQt(name))) {
            continue;
        }
        user.click("study:" + toQt(name));
        if (arguments[0] == "screenshots") {
            photograph(user, folder.filePath(toQt(name)), user.window().workspace().pages()->titles());
        } else {
            writeFile(folder.filePath(toQt(name) + ".svg").toStdString(), nextThumbnail(user, database, lastKind));
        }
    }
}
