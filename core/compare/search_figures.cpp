#include "core/compare/search_figures.h"

#include "core/base/collections.h"
#include "core/compare/designs.h"

namespace accelscope {

std::vector<Figure> searchFigures(const Comparison& comparison, std::vector<Figure> own)
{
    const Designs& designs = *comparison.designs();
    const std::vector<std::string> objectives = designs.objectiveFields();
    Figure front{.name = "front",
                 .title = "The designs that were tried",
                 .kind = FigureKind::Front,
                 .x = "design",
                 .y = objectives};
    Figure course = front;
    course.name = "course";
    course.title = "The course of the search";
    course.tab = "Course";
    if (objectives.size() > 1) {
        front.x = objectives[0];
        front.y.erase(front.y.begin());
    } else if (!designs.limitFields().empty()) {
        front.x = designs.limitFields().front();
    }
    std::vector<Figure> figures{front};
    for (Figure& figure : own) {
        // The machine also stands beside the front, where it shows the point that is clicked.
        if (figure.kind == FigureKind::Machine) {
            figures.emplace_back(figure).tab = front.tab;
            figure.name = "chosen-" + figure.name;
        }
        figure.tab = figure.tab == front.tab ? "Chosen design" : figure.tab;
        figure.filter = figure.filter.empty() ? "chosen" : "chosen and (" + figure.filter + ")";
    }
    figures.push_back({.name = "parallel", .title = "Every setting and result", .kind = FigureKind::Parallel});
    if (front.x != course.x) {
        figures.push_back(course);
    }
    std::ranges::copy_if(own, std::back_inserter(figures), [&](const Figure& figure) {
        // One design has no baseline, and draws no curve of metrics.
        const bool isOfOneDesign = !figure.table.empty() || figure.y.empty();
        return isOfOneDesign && figure.normalize == Normalize::None &&
               findBy(figures, figure.name, &Figure::name) == nullptr;
    });
    return figures;
}

} // namespace accelscope
