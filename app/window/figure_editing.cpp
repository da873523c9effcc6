// The part of Workspace that turns the figure editor's changes into edits of the study.

#include "app/window/workspace.h"
#include "core/base/collections.h"
#include "views/figures/figure_board.h"
#include "views/figures/figure_editor.h"

namespace accelscope {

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
    if (figure == nullptr) {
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
    m_session.edit(study, what);
    editFigure(edited);
}

void Workspace::addFigure(std::optional<Figure> original)
{
    if (!m_shown) {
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

void Workspace::removeFigure()
{
    std::vector<Figure> all = figures();
    std::erase_if(all, [this](const Figure& figure) { return figure.name == m_edited; });
    setFigures(std::move(all), {}, "remove a figure");
}

} // namespace accelscope
