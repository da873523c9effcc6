// Draws what scripts/make-pictures needs from the real window. Without names of studies, it takes every bundled one.
//
//     pictures_tool thumbnails FOLDER [STUDY...]     the gallery's, as STUDY.svg
//     pictures_tool screenshots FOLDER [STUDY...]    the gallery and each page, in both themes and at both sizes

#include "app/window/workspace/workspace.h"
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

/// Of the kind that resources/gallery.yaml names. Otherwise it is of the first figure that has one, but if possible of
/// a kind that its last neighbours in the gallery are not.
std::string nextThumbnail(const WindowDriver& user, const QString& database, const std::string& study,
                          std::vector<FigureKind>& kinds)
{
    const std::vector<FrontStudy> front = frontStudies();
    const FrontStudy* named = findBy(front, study, &FrontStudy::name);
    Database stored(database.toStdString());
    StoredResults results(stored, builtInCatalog(), user.window().session().experiment());
    std::string best;
    std::ptrdiff_t bestDistance = -1;
    FigureKind bestKind = FigureKind::Line;
    for (const Figure& figure : user.comparison().figures()) {
        if (named != nullptr && named->pictured != kindName(figure.kind)) {
            continue;
        }
        constexpr std::ptrdiff_t farEnough = 4;
        const auto last = std::find(kinds.rbegin(), kinds.rend(), figure.kind);
        const std::ptrdiff_t distance = last == kinds.rend() ? farEnough : std::min(farEnough, last - kinds.rbegin());
        if (std::string drawn = thumbnailOf(buildPlot(user.comparison(), figure, results));
            !drawn.empty() && distance > bestDistance) {
            best = std::move(drawn);
            bestDistance = distance;
            bestKind = figure.kind;
        }
    }
    kinds.push_back(bestKind);
    return best;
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
        user.click("writeOwn");
        photograph(user, folder.filePath("script"), {"Overview"});
    }
    std::vector<FigureKind> kinds;
    for (const auto& [name, study] : bundledStudies(builtInCatalog())) {
        if (arguments.size() > 2 && !arguments.mid(2).contains(toQt(name))) {
            continue;
        }
        user.click("study:" + toQt(name));
        if (arguments[0] == "screenshots") {
            photograph(user, folder.filePath(toQt(name)), user.window().workspace().pages()->titles());
        } else {
            writeFile(folder.filePath(toQt(name) + ".svg").toStdString(), nextThumbnail(user, database, name, kinds));
        }
    }
}
