// The part of Workspace that turns changes of its figures and diagrams into edits of the study.

#include "app/window/workspace/workspace.h"
#include "core/base/collections.h"
#include "core/plot/kind_traits.h"
#include "core/study/value_set.h"
#include "views/browse/page_stack.h"
#include "views/figures/figure_board.h"
#include "views/figures/figure_editor.h"
#include "views/text.h"

#include <QStackedWidget>

#include <utility>

namespace accelscope {
namespace {

/// Makes in `figure` only the change that leads from `before` to `after`.
void repeatChange(Figure& figure, const Figure& before, const Figure& after)
{
    std::vector<std::string> names = figure.rename;
    for (const FigureKey& key : figureKeys()) {
        if (key.wordsIn(before) != key.wordsIn(after)) {
            std::visit([&](auto member) { figure.*member = after.*member; }, key.member);
        }
    }
    std::erase_if(names,
                  [&](const std::string& one) { return contains(before.rename, one) && !contains(after.rename, one); });
    for (const std::string& one : after.rename) {
        if (!contains(before.rename, one)) {
            addUnique(names, one);
        }
    }
    figure.rename = std::move(names);
}

} // namespace

std::vector<Figure> Workspace::figures() const
{
    // The first edit of a default figure makes them all the study's own.
    return m_session.study().figures.empty() ? m_shown->experiment().defaultFigures : m_session.study().figures;
}

void Workspace::editFigure(const std::string& name)
{
    m_edited = name;
    m_board->setEdited(name);
    updateEditor();
    emit editorWanted(!m_edited.empty());
}

void Workspace::stopEditing()
{
    m_edited.clear();
    m_board->setEdited({});
}

void Workspace::updateEditor()
{
    if (m_edited.empty()) {
        return;
    }
    std::vector<Figure> all = figures();
    const Figure* figure = findBy(all, m_edited, &Figure::name);
    if (figure == nullptr || !showsOwnResults()) {
        editFigure({});
        return;
    }
    m_editor->setFigure(*figure, *m_shown);
    for (const std::shared_ptr<const Plot>& plot : m_feed.plots()) {
        if (plot && plot->figure == *figure) {
            m_editor->setProblem(plot->problem);
        }
    }
}

void Workspace::setFigures(std::vector<Figure> figures, const std::string& edited, const QString& what)
{
    Study study = m_session.study();
    study.figures = std::move(figures);
    m_edited = edited;
    m_session.edit(study, what);
    editFigure(m_edited);
}

void Workspace::addFigure(std::optional<Figure> original)
{
    if (!showsOwnResults()) {
        emit reported("Wait for the study's first results before adding a figure.");
        return;
    }
    std::vector<Figure> all = figures();
    Figure added = original ? std::move(*original) : suggestedFigure(*m_shown);
    if (!m_board->currentTab().empty()) {
        added.tab = m_board->currentTab();
    }
    const std::string stem = added.name;
    for (int number = 2; findBy(all, added.name, &Figure::name) != nullptr; ++number) {
        added.name = stem + "-" + std::to_string(number);
    }
    all.push_back(added);
    m_pages->showPage(m_figures);
    setFigures(std::move(all), added.name, "add a figure");
}

void Workspace::changeFigure(const Figure& figure)
{
    std::vector<Figure> all = figures();
    if (figure.name.empty() || figure.tab.empty() ||
        (figure.name != m_edited && findBy(all, figure.name, &Figure::name) != nullptr)) {
        m_editor->setProblem("A figure needs a tab, and a name that no other has");
    } else if (Figure* old = findBy(all, m_edited, &Figure::name)) {
        *old = figure;
        setFigures(std::move(all), figure.name, "edit a figure");
    }
}

/// A card goes on showing its old plot while a study runs, so its figure may lack the edits made since.
void Workspace::changeInPlace(const Figure& changed, const Figure& shown)
{
    std::vector<Figure> all = figures();
    if (Figure* figure = findBy(all, changed.name, &Figure::name); figure != nullptr && showsOwnResults()) {
        repeatChange(*figure, shown, changed);
        setFigures(std::move(all), m_edited, "edit a figure");
    }
}

void Workspace::removeFigure()
{
    std::vector<Figure> all = figures();
    std::erase_if(all, [this](const Figure& figure) { return figure.name == m_edited; });
    setFigures(std::move(all), {}, "remove a figure");
}

void Workspace::applyDiagramEdit(const DiagramEdit& edit, std::size_t run)
{
    Study study = m_session.study();
    const std::size_t caseIndex = run < m_shown->runs().size() ? m_shown->runs()[run].caseIndex : noRun;
    if (caseIndex >= m_shown->experiment().cases.size() || !m_shown->experiment().cases[caseIndex].origin.empty()) {
        emit reported("That run belongs to another experiment. Open that one to change it.");
        return;
    }
    if (!showsOwnResults() || study.cases.size() < m_shown->experiment().study.cases.size()) {
        emit reported("That run is of an earlier study. Wait for this one's results to change it.");
        return;
    }
    // In a sweep the edit would apply to every run, so it becomes a case of its own, beside the run that it came from.
    const CaseSummary& origin = m_shown->experiment().cases[caseIndex];
    Assignments* target = caseIndex < study.cases.size() ? &study.cases[caseIndex].parameters : &study.parameters;
    if (!origin.axes.empty()) {
        if (study.cases.empty()) {
            study.title = m_shown->experiment().summary.title; // or else the names of its cases would make one
            study.cases.push_back({.name = "Original"});
        }
        Case edited = study.cases.at(caseIndex);
        const std::string& name = edit.caseName.empty() ? edit.label : edit.caseName;
        edited.name = name;
        for (int number = 2; findBy(study.cases, edited.name, &Case::name) != nullptr; ++number) {
            edited.name = name + " (" + std::to_string(number) + ")";
        }
        for (const std::string& axis : origin.axes) {
            if (const Value value = m_shown->field(run, axis); !value.isMissing()) {
                assign(edited.parameters, {axis, joinSet({value.toString()})});
            }
        }
        for (Figure& figure : study.figures) {
            if (traitsOf(figure.kind).offersEdits && figure.caseName == origin.name) {
                figure.caseName.clear();
            }
        }
        target = &study.cases.emplace_back(std::move(edited)).parameters;
    }
    for (const auto& [name, text] : edit.assignments) {
        assign(*target, {name, joinSet({text})});
    }
    m_session.edit(study, toQt(edit.label));
}

} // namespace accelscope
