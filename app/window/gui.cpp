#include "app/gui.h"

#include "app/deadline.h"
#include "app/window/main_window.h"
#include "simulators/simulators.h"
#include "views/export/animation.h"
#include "views/export/figure_files.h"
#include "views/export/page.h"
#include "views/look.h"

#include <QApplication>
#include <QLoggingCategory>
#include <QSettings>

#include <array>

namespace accelscope::gui {
namespace {

/// Qt keeps the arguments by reference.
std::unique_ptr<QApplication> startQt()
{
    static int count = 1;
    static std::string name = "accelscope";
    static std::array<char*, 2> arguments{name.data(), nullptr};
    return std::make_unique<QApplication>(count, arguments.data());
}

std::string drawWithQt(const Composition& figure, const PageSize& size, const std::string& extension,
                       const std::string& experimentDigest, const std::function<void(const std::string&)>& warn)
{
    if (QCoreApplication::instance() == nullptr) {
        qputenv("QT_QPA_PLATFORM", "offscreen");
        QLoggingCategory::setFilterRules("default.warning=false");    // it misses a desktop that is not needed
        static QApplication* const application = startQt().release(); // Qt may not be torn down during exit
        static_cast<void>(application);
    }
    for (const Plot& plot : figure.parts) {
        if (const std::string letters = missingLetters(plot); !letters.empty()) {
            warn("no installed font has the letters " + letters +
                 ". Install one that does, or rename them in the figure");
        }
    }
    if (extension == ".gif") {
        return figureAsGif(figure.parts.front(), size, experimentDigest);
    }
    const Page page = pageOf(figure, size);
    if (extension == ".pdf") {
        return pageAsPdf(page, experimentDigest);
    }
    return extension == ".svg" ? pageAsSvg(page, experimentDigest) : pageAsPng(page, experimentDigest);
}

int runWithQt(const std::string& databasePath, const std::string& file)
{
    const std::unique_ptr<QApplication> application = startQt();
    QCoreApplication::setOrganizationName("accelscope");
    QCoreApplication::setApplicationName("accelscope");
    applyAppearance(static_cast<Appearance>(QSettings().value("window/appearance").toInt()));
    MainWindow::requireDatabase(databasePath);
    MainWindow window(builtInCatalog(), databasePath);
    window.show();
    file.empty() ? window.resume() : window.openFile(QString::fromStdString(file));
    const int status = QApplication::exec();
    window.finishChanges();
    static const std::atomic<bool> isClosed = true;
    setDeadline(isClosed, status, "");
    return status;
}

[[maybe_unused]] const bool isProvided = (provide({drawWithQt, runWithQt}), true);

} // namespace
} // namespace accelscope::gui
