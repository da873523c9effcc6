#include "views/gallery/gallery.h"

#include "core/base/collections.h"
#include "core/study/value_set.h"
#include "views/browse/buttons.h"
#include "views/browse/history_list.h"
#include "views/editor/own_files.h"
#include "views/gallery/thumbnail.h"
#include "views/gallery/tile.h"
#include "views/look.h"
#include "views/text.h"

#include <QBoxLayout>
#include <QLabel>
#include <QLineEdit>
#include <QListWidget>
#include <QMenu>
#include <QScrollArea>
#include <QToolButton>

namespace accelscope {
namespace {

constexpr int homeRow = 0;
constexpr int myExperimentsRow = 1;
constexpr int groupRole = Qt::UserRole;
constexpr int headingRole = Qt::UserRole + 1;

int tileWidth()
{
    return 250 * QFontInfo(fontOf(Type::Body)).pixelSize() / 13; // four columns at both 1366 and 1600 pixels
}

/// A parameter's values as they are typed and as they are shown, as in "resnet50 ResNet-50".
std::string wordsOfValues(const Parameter& parameter, const std::string& text)
{
    std::string words = ' ' + text;
    for (const std::string& value : splitSet(text)) {
        const Choice* choice = findBy(parameter.choices, value, &Choice::name);
        words += choice != nullptr ? ' ' + choice->label : "";
    }
    return words;
}

/// What a study says of itself, the choices that it makes, and the workload that it leaves at its default.
QString wordsOfStudy(const BundledStudy& bundled, const Catalog& catalog)
{
    const Study& study = bundled.study;
    std::string words = bundled.name + ' ' + study.question + ' ' + study.title + ' ' + study.description;
    for (const Case& one : effectiveCases(study, catalog)) {
        const Descriptor& about = catalog.at(one.simulator).descriptor();
        words += ' ' + about.title;
        for (const Parameter& parameter : about.parameters) {
            const Assignment* given = findAssignment(one.parameters, parameter.name);
            if (given != nullptr && !parameter.choices.empty()) {
                words += wordsOfValues(parameter, given->text);
            } else if (parameter.name == "workload") {
                words += wordsOfValues(parameter, given != nullptr ? given->text : parameter.fallback.toString());
            }
        }
    }
    return toQt(words);
}

} // namespace

Gallery::Gallery(const Catalog& catalog, QWidget* parent)
    : QWidget(parent), m_studies(bundledStudies(catalog)), m_designs(new QMenu(this)), m_groups(new QListWidget),
      m_search(new QLineEdit), m_heading(makeLabel({}, "display")), m_more(makeLabel({}, "quiet")),
      m_nothing(makeLabel({}, "quiet"))
{
    m_designs->setObjectName("designs");
    m_more->setObjectName("moreStudies");
    m_nothing->setObjectName("nothingFound");
    m_search->setObjectName("gallerySearch");
    m_search->setAccessibleName("Search the gallery");
    m_search->setPlaceholderText("Search, as in BERT or Eyeriss");
    m_search->setClearButtonEnabled(true);
    m_search->addAction(icon("search"), QLineEdit::LeadingPosition);
    m_search->setFixedWidth(tileWidth());
    auto* header = new QHBoxLayout;
    header->setSpacing(space::wide);
    header->addWidget(m_heading, 1);
    header->addWidget(m_search, 0, Qt::AlignTop);

    auto* page = new QWidget;
    auto* column = new QVBoxLayout(page);
    column->setContentsMargins(space::wide + space::small, space::wide, space::wide + space::small, space::wide);
    column->setSpacing(space::small);
    column->addLayout(header);
    column->addWidget(m_waysIn = makeWaysIn(catalog));
    addSection(m_experiments, "Recent experiments", *column);
    addSection(m_questions, "Questions", *column);
    column->addWidget(m_more);
    addSection(m_simulators, "Start from a simulator's defaults", *column);
    column->addWidget(m_nothing);
    column->addStretch();
    addStudies(catalog);

    auto* scroll = new QScrollArea;
    scroll->setWidget(page);
    scroll->setWidgetResizable(true);
    scroll->setFocusPolicy(Qt::NoFocus);
    scroll->setHorizontalScrollBarPolicy(Qt::ScrollBarAlwaysOff);
    auto* row = new QHBoxLayout(this);
    row->setContentsMargins({});
    row->setSpacing(0);
    row->addWidget(makeSideBar(catalog));
    row->addWidget(scroll, 1);
    setFocusProxy(m_search);

    connect(m_groups, &QListWidget::currentRowChanged, this, &Gallery::filter);
    connect(m_search, &QLineEdit::textChanged, this, &Gallery::filter);
    m_groups->setCurrentRow(homeRow);
}

QWidget* Gallery::makeSideBar(const Catalog& catalog)
{
    m_groups->setObjectName("groups");
    m_groups->setAccessibleName("Groups of questions");
    m_groups->setHorizontalScrollBarPolicy(Qt::ScrollBarAlwaysOff);
    setRole(m_groups, "menu");
    const auto addGroup = [this](const QString& title, const QString& heading, const std::string& simulator) {
        auto* item = new QListWidgetItem(title, m_groups);
        item->setData(groupRole, toQt(simulator));
        item->setData(headingRole, heading);
        return item;
    };
    addGroup("Home", "What do you want to find out?", {});
    addGroup("My experiments", "My experiments", {});
    addGroup({}, {}, {})->setFlags(Qt::NoItemFlags);
    for (const auto& simulator : catalog.simulators()) {
        const Descriptor& about = simulator->descriptor();
        addGroup(toQt(about.title), toQt(about.title), about.id);
    }
    if (std::ranges::any_of(m_studies, [](const BundledStudy& one) { return one.study.simulator.empty(); })) {
        addGroup("Across simulators", "Across simulators", {});
    }

    QLabel* name = makeLabel("accelscope", "title");
    name->setContentsMargins(space::small, 0, 0, space::large);
    auto* bar = new QFrame;
    bar->setObjectName("sideBar");
    setRole(bar, "panel");
    bar->setFixedWidth(17 * QFontInfo(fontOf(Type::Body)).pixelSize());
    m_sideBar = new QVBoxLayout(bar);
    m_sideBar->setContentsMargins(space::medium, space::wide + space::tight, space::medium, space::medium);
    m_sideBar->setSpacing(space::tight);
    m_sideBar->addWidget(name);
    m_sideBar->addWidget(m_groups, 1);
    return bar;
}

void Gallery::addToSideBar(QAction* action)
{
    QToolButton* button = makeActionButton(action, "gallery:" + action->objectName());
    m_sideBar->addWidget(button);
    button->setVisible(action->isEnabled());
    connect(action, &QAction::enabledChanged, button, &QWidget::setVisible);
}

QWidget* Gallery::makeWaysIn(const Catalog& catalog)
{
    auto* ways = new QWidget;
    auto* grid = new TileGrid(tileWidth() * 3 / 4, true);
    auto* around = new QVBoxLayout(ways);
    around->setContentsMargins(0, space::small, 0, 0);
    around->addLayout(grid);
    const auto add = [grid](const char* name, const char* iconName, const char* title, const char* detail) {
        auto* tile = new Tile(name, {.title = title, .detail = detail, .iconName = iconName, .isAccented = true});
        grid->addWidget(tile);
        return tile;
    };
    connect(add("runModel", "diagram-3", "Run my model", "ONNX, a topology or a trace of requests"), &Tile::clicked,
            this, &Gallery::modelWanted);
    Tile* design = add("designAccelerator", "cpu", "Design an accelerator", "From a preset, or from a Timeloop file");
    connect(design, &Tile::clicked, this,
            [this, design] { m_designs->popup(design->mapToGlobal(QPoint(0, design->height() + space::tight))); });
    for (const auto& simulator : catalog.simulators()) {
        if (const Parameter* written = writtenParameter(simulator->descriptor())) {
            connect(add("writeOwn", "pencil", written->invitation.c_str(), "From an example, beside the built-in ones"),
                    &Tile::clicked, this, [this, written] { emit writingWanted(*written); });
        }
    }
    connect(add("reproduceFigure", "file-earmark-bar-graph", "Reproduce a figure", "From a bundle or an exported PDF"),
            &Tile::clicked, this, &Gallery::figureWanted);
    return ways;
}

void Gallery::addSection(Section& section, const QString& caption, QVBoxLayout& column)
{
    section.caption = makeLabel(caption, "caption");
    section.caption->setContentsMargins(0, space::medium, 0, 0);
    section.grid = new TileGrid(tileWidth());
    column.addWidget(section.caption);
    column.addLayout(section.grid);
}

void Gallery::addStudies(const Catalog& catalog)
{
    const std::vector<FrontStudy> front = frontStudies();
    const auto placeOf = [&](const BundledStudy& one) {
        return std::ranges::find(front, one.name, &FrontStudy::name) - front.begin();
    };
    std::ranges::stable_sort(m_studies, {}, placeOf);
    for (const BundledStudy& bundled : m_studies) {
        const auto& [name, study] = bundled;
        auto* tile =
            new Tile("study:" + toQt(name),
                     {.title = toQt(study.question), .detail = toQt(study.title), .thumbnail = bundledThumbnail(name)});
        tile->setToolTip(tooltipText(study.description + "\n\naccelscope run " + name));
        connect(tile, &Tile::clicked, this, [this, &bundled] { emit chosen(bundled.study); });
        m_questions.grid->addWidget(tile);
        m_questions.entries.push_back(
            {tile, toQt(study.simulator), wordsOfStudy(bundled, catalog), placeOf(bundled) < std::ssize(front)});
    }
    if (const auto more = std::ranges::count(m_questions.entries, false, &Entry::isOnFront); more > 0) {
        m_more->setText(
            QString("%1 more are under their simulators, on the left. The search finds them too.").arg(more));
    }
    for (const auto& simulator : catalog.simulators()) {
        const Descriptor& about = simulator->descriptor();
        auto* tile = new Tile("simulator:" + toQt(about.id),
                              {.title = toQt(about.title), .detail = toQt(about.question), .iconName = "sliders"});
        connect(tile, &Tile::clicked, this, [this, id = about.id] { emit chosen({.simulator = id}); });
        m_simulators.grid->addWidget(tile);
        m_simulators.entries.push_back(
            {tile, toQt(about.id), toQt(about.id + ' ' + about.title + ' ' + about.question)});
    }
}

void Gallery::setExperiments(const std::vector<ExperimentSummary>& experiments)
{
    constexpr std::size_t most = 48; // the history has the rest
    m_recent.clear();
    for (auto about = experiments.begin(); about != experiments.end() && m_recent.size() < most; ++about) {
        if (findBy(m_recent, about->lineage, &ExperimentSummary::lineage) == nullptr) {
            m_recent.push_back(*about);
        }
    }
    m_areTilesStale = true;
    if (isVisible()) {
        addRecent();
    }
}

void Gallery::showEvent(QShowEvent* /*event*/)
{
    if (m_areTilesStale) {
        addRecent();
    }
}

void Gallery::addRecent()
{
    m_areTilesStale = false;
    m_experiments.grid->clear();
    m_experiments.entries.clear();
    QWidget* before = m_waysIn->findChildren<Tile*>().back();
    for (const ExperimentSummary& about : m_recent) {
        auto* tile =
            new Tile(QString("experiment:%1").arg(about.id), {.title = toQt(about.shownName()).simplified().left(90),
                                                              .detail = experimentDetail(about),
                                                              .iconName = "clock-history"});
        connect(tile, &Tile::clicked, this, [this, id = about.id] { emit opened(id); });
        m_experiments.grid->addWidget(tile);
        m_experiments.entries.push_back({tile, {}, toQt(about.name + ' ' + about.title + ' ' + about.notes)});
        setTabOrder(std::exchange(before, tile), tile);
    }
    filter();
}

void Gallery::showExperiments()
{
    m_search->clear();
    m_groups->setCurrentRow(myExperimentsRow);
}

void Gallery::filter()
{
    const int row = m_groups->currentRow();
    const QString group = m_groups->currentItem()->data(groupRole).toString();
    const QString search = m_search->text().trimmed();
    const bool isFront = row == homeRow && search.isEmpty();
    std::size_t found = 0;
    const auto show = [&](const Section& section, bool isWanted, std::size_t most) {
        std::size_t shown = 0;
        for (const Entry& entry : section.entries) {
            const bool isShown = isWanted && shown < most &&
                                 (isFront ? entry.isOnFront : row <= myExperimentsRow || entry.group == group) &&
                                 holdsEveryWord(entry.words, search);
            entry.tile->setVisible(isShown);
            shown += isShown ? 1 : 0;
        }
        section.caption->setVisible(shown > 0);
        found += shown;
    };
    show(m_experiments, row <= myExperimentsRow, isFront ? 4 : m_recent.size());
    show(m_questions, row != myExperimentsRow, m_questions.entries.size());
    show(m_simulators, row != myExperimentsRow, m_simulators.entries.size());
    m_waysIn->setVisible(isFront);
    m_more->setVisible(isFront && !m_more->text().isEmpty());
    m_heading->setText(m_groups->currentItem()->data(headingRole).toString());
    m_nothing->setText(search.isEmpty() ? "Whatever you run is kept here. Pick one of the questions to begin."
                                        : "Nothing here matches. Try fewer words, or search from Home.");
    m_nothing->setVisible(found == 0);
}

} // namespace accelscope
