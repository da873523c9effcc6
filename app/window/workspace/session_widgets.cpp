#include "app/window/workspace/session_widgets.h"

#include "app/window/session/session.h"
#include "app/workbench/saved_designs.h"
#include "app/workbench/titles.h"
#include "core/base/error.h"
#include "views/form/study_form.h"
#include "views/look.h"

#include <QLabel>

namespace accelscope {

void connectForm(StudyForm& form, Session& session, const Catalog& catalog, const std::string& databasePath)
{
    QObject::connect(&form, &StudyForm::edited, &session, [&](const Study& study, const QString& what) {
        Study whole;
        try {
            whole = withSavedDesigns(study, catalog, databasePath);
        } catch (const InputError&) {
            whole = study; // its run says what is wrong
        }
        session.edit(retitled(session.study(), whole, catalog), what);
    });
    QObject::connect(&form, &StudyForm::previewed, &session, &Session::preview);
    QObject::connect(&session, &Session::settingsFound, &form, &StudyForm::setSettings);
    QObject::connect(&session, &Session::wordWidthsFound, &form, &StudyForm::setWordWidths);
    QObject::connect(&session, &Session::studyChanged, &form, [&] {
        form.setSavedDesigns(savedDesignNames(databasePath));
        form.setStudy(session.study(), session.origin());
    });
    QObject::connect(&session, &Session::comparisonChanged, &form, [&] { form.setColours(*session.comparison()); });
}

QWidget* makeDraftBadge(Session& session)
{
    QLabel* badge = makeLabel({}, "badge");
    badge->setObjectName("draft");
    badge->setSizePolicy(QSizePolicy::Maximum, QSizePolicy::Fixed);
    badge->hide();
    QObject::connect(&session, &Session::draftNoted, badge, [badge](const QString& note) {
        const int room =
            std::min(badge->window()->width() / 3, badge->parentWidget()->width() - 30 * badge->fontInfo().pixelSize());
        badge->setText(
            badge->fontMetrics().elidedText(note, Qt::ElideRight, std::max(room, 7 * badge->fontInfo().pixelSize())));
        badge->setVisible(!note.isEmpty());
    });
    return badge;
}

} // namespace accelscope
