#include "tests/app/window/restless/kept_edits.h"

#include "core/base/text.h"
#include "core/study/study_file.h"
#include "database/experiment_reader.h"
#include "views/text.h"

#include <algorithm>
#include <utility>

namespace accelscope::testing {
namespace {

/// The lines of each that the other lacks.
QString differenceOf(const Study& shown, const Study& other)
{
    const QStringList left = toQt(writeStudy(shown)).split('\n');
    const QStringList right = toQt(writeStudy(other)).split('\n');
    QString text;
    for (const QString& line : left + right) {
        if (left.contains(line) != right.contains(line)) {
            text += (left.contains(line) ? "\n  + " : "\n  - ") + line;
        }
    }
    return text.left(600);
}

} // namespace

void KeptEdits::add(Edit edit)
{
    std::erase_if(m_edits, [&](const Edit& old) { return old.kind == edit.kind && old.target == edit.target; });
    m_edits.push_back(std::move(edit));
}

void KeptEdits::addSetting(const std::string& name, const std::string& text)
{
    add({"setting", name, text,
         [=](const Study& study) {
             const Assignment* given = findAssignment(study.parameters, name);
             return given != nullptr && given->text == text;
         },
         [=](const Run& run, const InputFiles& /*files*/) {
             return !run.parameters.has(name) || run.parameters[name] == Value(parseNumber(text));
         }});
}

void KeptEdits::addScriptText(const std::string& text)
{
    add({"script", text, text,
         [=](const Study& study) {
             return std::ranges::any_of(study.designs,
                                        [&](const Assignment& file) { return file.text.find(text) != text.npos; });
         },
         [=](const Run& run, const InputFiles& files) {
             return !run.inputs.has("script") || run.input(files, "script")->content.find(text) != text.npos;
         }});
}

void KeptEdits::addFigureText(const std::string& figure, std::string Figure::* key, const std::string& text)
{
    add({"figure", figure + (key == &Figure::title ? "'s title" : "'s label"), text,
         [=](const Study& study) {
             return std::ranges::any_of(study.figures,
                                        [&](const Figure& one) { return one.name == figure && one.*key == text; });
         },
         [](const Run& /*run*/, const InputFiles& /*files*/) { return true; }});
}

QStringList KeptEdits::losses(bool mayLag)
{
    const Session& session = m_driver.window().session();
    QStringList lost;
    const auto lose = [&](const Edit& edit, const char* place) {
        lost << "The " + edit.kind + toQt(" " + edit.target + " = " + edit.text + " is not in " + place);
    };
    for (const Edit& edit : m_edits) {
        if (!edit.isIn(session.study())) {
            lose(edit, "the study");
        }
    }
    if (session.study() == Study()) {
        return lost;
    }
    if (session.experiment() == 0) {
        return mayLag ? lost : lost << "The study is not stored, though it has neither failed nor been stopped";
    }

    Database database(m_driver.path("window.db").toStdString());
    const Experiment stored = ExperimentReader(database).load(session.experiment());
    if (stored.study != session.study()) {
        return mayLag ? lost : lost << "The stored study is another:" + differenceOf(session.study(), stored.study);
    }
    if (!mayLag && (m_driver.comparison().experiment().study != stored.study ||
                    m_driver.comparison().experiment().summary.digest != stored.summary.digest)) {
        lost << "The results in view are not the stored ones";
    }
    const InputFiles files = ExperimentReader(database).loadInputs(stored.runs);
    for (const Edit& edit : m_edits) {
        if (std::ranges::all_of(stored.runs, [&](const Run& run) { return edit.isInRun(run, files); })) {
            ++m_found[edit.kind];
        } else {
            lose(edit, "the stored runs");
        }
    }
    return lost;
}

} // namespace accelscope::testing
