#include "views/search/search_dialog.h"

#include "core/base/collections.h"
#include "core/base/error.h"
#include "core/base/text.h"
#include "core/compare/answer/evidence.h"
#include "core/compare/designs.h"
#include "core/compare/phrases.h"
#include "core/study/file_parameters.h"
#include "core/study/resolver.h"
#include "core/study/search_settings.h"
#include "core/study/value_set.h"
#include "views/look.h"
#include "views/search/space_table.h"
#include "views/text.h"

#include <QComboBox>
#include <QDialogButtonBox>
#include <QFormLayout>
#include <QLabel>
#include <QLineEdit>
#include <QMenu>
#include <QPushButton>
#include <QScrollArea>
#include <QSpinBox>
#include <QToolButton>

#include <cmath>

namespace accelscope {
namespace {

/// The study's fields and axes, and the number of its points, without reading a file. Throws InputError.
std::pair<Comparison, double> outlineOf(const Study& study, const Catalog& catalog,
                                        const std::vector<Parameter>& members = {})
{
    auto experiment = std::make_shared<Experiment>(Experiment{.study = study});
    experiment->study.baseline = "none";
    const SearchSettings settings = study.search.value_or(SearchSettings());
    double designs = 0;
    for (const Case& one : effectiveCases(study, catalog)) {
        CaseSummary& summary = experiment->cases.emplace_back(CaseSummary{one.name, one.simulator});
        double own = 1;
        for (const Assignment& given : study.search ? one.parameters : Assignments()) {
            const Parameter& parameter = declaredParameter(catalog.at(one.simulator).descriptor(), members, given.name);
            const std::size_t count = parseValueSet(parameter, given.name, given.text).size();
            own *= parameter.isReplicate || contains(settings.over, given.name) ? 1 : static_cast<double>(count);
            if (count > 1) {
                summary.axes.push_back(given.name);
            }
        }
        designs += own;
    }
    return {Comparison(std::move(experiment), catalog), designs};
}

Comparison fieldsOfStudy(Study study, const Catalog& catalog)
{
    study.search.reset();
    return outlineOf(study, catalog).first;
}

/// The metrics that can be ranked, the headline ones first.
std::vector<std::string> metricsToOffer(const Comparison& fields)
{
    std::vector<std::string> names = answering::rankedHeadlines(fields);
    for (const std::string& name : fields.metricNames()) {
        addUnique(names, name);
    }
    std::erase_if(names, [&](const std::string& name) {
        return fields.info(name).better == Better::Neither &&
               findAssignment(fields.experiment().study.derived, name) == nullptr;
    });
    return names;
}

/// Three digits, rounded so that the value itself is within the bound.
QString boundAround(double value, bool isUpper)
{
    const double step = value == 0 ? 1 : std::pow(10, std::floor(std::log10(std::abs(value))) - 2);
    const double steps = isUpper ? std::ceil(value / step - 1e-9) : std::floor(value / step + 1e-9);
    return QString::number(value == 0 ? 0 : steps * step, 'g', 3);
}

QWidget* sideBySide(std::initializer_list<QWidget*> widgets, QWidget* stretched)
{
    auto* holder = new QWidget;
    auto* row = new QHBoxLayout(holder);
    row->setContentsMargins({});
    for (QWidget* widget : widgets) {
        row->addWidget(widget, widget == stretched ? 1 : 0);
    }
    if (stretched == nullptr) {
        row->addStretch();
    }
    return holder;
}

} // namespace

SearchDialog::SearchDialog(const Study& study, const Catalog& catalog, const std::vector<EffectiveSettings>& settings,
                           const Comparison* shown, QWidget* parent)
    : QDialog(parent), m_study(study), m_catalog(catalog), m_fields(fieldsOfStudy(study, catalog)),
      m_limits(new QLineEdit), m_aggregate(new QComboBox), m_runs(new QSpinBox), m_seed(new QSpinBox),
      m_verdict(makeLabel({}, "quiet"))
{
    setWindowTitle("Find the best design");
    setAttribute(Qt::WA_DeleteOnClose);
    EffectiveSettings merged;
    for (const EffectiveSettings& ofCase : settings) {
        merged.insert(ofCase.begin(), ofCase.end());
    }
    for (const auto& setting : merged) {
        if (setting.second.member) {
            m_members.push_back(*setting.second.member);
        }
    }
    m_space = new SpaceTable(study, m_fields.descriptors(), std::move(merged));
    auto* scroll = new QScrollArea;
    scroll->setWidget(m_space);
    scroll->setWidgetResizable(true);
    scroll->setFrameShape(QFrame::NoFrame);

    auto* goal = new QFormLayout;
    if (study.search) {
        std::ranges::for_each(study.search->minimize, [&](const std::string& text) { addAim(*goal, text, false); });
        std::ranges::for_each(study.search->maximize, [&](const std::string& text) { addAim(*goal, text, true); });
    } else if (const std::vector<std::string> metrics = metricsToOffer(m_fields); !metrics.empty()) {
        addAim(*goal, metrics.front(), m_fields.info(metrics.front()).better == Better::Higher);
        if (contains(std::span(metrics).subspan(1), "area_mm2")) {
            suggestArea(*goal);
        }
    }
    while (m_aims.size() < maxObjectives) {
        addAim(*goal, {}, false);
    }
    goal->addRow("Within", makeLimits(shown));

    m_verdict->setObjectName("verdict");
    auto* column = new QVBoxLayout(this);
    column->setContentsMargins(space::wide, space::large, space::wide, space::large);
    column->addWidget(makeLabel("What is best?", "heading"));
    column->addLayout(goal);
    column->addSpacing(space::small);
    column->addWidget(makeLabel("What may change?", "heading"));
    column->addWidget(scroll, 1);
    column->addWidget(makeBudget());
    column->addWidget(m_verdict);
    column->addWidget(makeButtons());
    resize(680, 620);
    connect(m_space, &SpaceTable::changed, this, &SearchDialog::check);
    check();
}

void SearchDialog::addAim(QFormLayout& form, const std::string& text, bool isMaximised)
{
    const Aim aim{new QComboBox, new QComboBox};
    const QString number = QString::number(m_aims.size() + 1);
    aim.direction->setObjectName("direction" + number);
    aim.direction->setAccessibleName("Direction of objective " + number);
    aim.direction->addItems({"the lowest", "the highest"});
    aim.direction->setCurrentIndex(isMaximised ? 1 : 0);
    aim.field->setObjectName("objective" + number);
    aim.field->setAccessibleName("Objective " + number);
    aim.field->setEditable(true);
    aim.field->setInsertPolicy(QComboBox::NoInsert);
    aim.field->setCompleter(nullptr);
    aim.field->addItem({});
    for (const std::string& name : metricsToOffer(m_fields)) {
        aim.field->addItem(toQt(m_fields.info(name).label), toQt(name));
        aim.field->setItemData(aim.field->count() - 1, tooltipText(name + ": " + m_fields.info(name).help),
                               Qt::ToolTipRole);
    }
    aim.field->lineEdit()->setPlaceholderText(m_aims.empty()
                                                  ? "A metric, or a formula such as energy_pj*latency_ms"
                                                  : "Optional: a further objective gives a front of trade-offs");
    const int known = aim.field->findData(toQt(text));
    known >= 0 ? aim.field->setCurrentIndex(known) : aim.field->setEditText(toQt(text));
    form.addRow(m_aims.empty() ? "Aim at" : "and at", sideBySide({aim.direction, aim.field}, aim.field));
    m_aims.push_back(aim);
    connect(aim.field, &QComboBox::currentIndexChanged, this, [this, aim] {
        aim.direction->setCurrentIndex(
            m_fields.info(aim.field->currentData().toString().toStdString()).better == Better::Higher ? 1 : 0);
    });
    connect(aim.field, &QComboBox::currentTextChanged, this, &SearchDialog::check);
    connect(aim.direction, &QComboBox::currentIndexChanged, this, &SearchDialog::check);
}

/// Without the area as an objective or as a limit, the largest design wins. A limit on it takes the objective's place,
/// or else the design that is named would leave most of the allowed area unused.
void SearchDialog::suggestArea(QFormLayout& form)
{
    addAim(form, "area_mm2", false);
    QComboBox* field = m_aims.back().field;
    const auto untilChanged = connect(m_limits, &QLineEdit::textChanged, field, [field](const QString& limits) {
        if (limits.contains("area_mm2")) {
            field->setCurrentIndex(0);
        }
    });
    connect(field, &QComboBox::currentTextChanged, this, [untilChanged] { disconnect(untilChanged); });
}

QWidget* SearchDialog::makeLimits(const Comparison* shown)
{
    m_limits->setObjectName("limits");
    m_limits->setAccessibleName("Limits");
    m_limits->setPlaceholderText("Limits such as area_mm2<=10, with ; between them");
    m_limits->setText(toQt(joined(m_study.search.value_or(SearchSettings()).subjectTo, "; ")));
    QToolButton* add = makeFlatButton("Add a limit", "addLimit", "It starts at the first run's value");
    setRole(add, "link");
    add->setPopupMode(QToolButton::InstantPopup);
    add->setMenu(new QMenu(add));
    for (const std::string& name : metricsToOffer(m_fields)) {
        const Value value = shown != nullptr && !shown->runs().empty() ? shown->field(0, name) : Value();
        const bool isUpper = m_fields.info(name).better != Better::Higher;
        const QString bound = value.isNumber() ? boundAround(value.number(), isUpper) : "";
        const QString limit = toQt(name) + (isUpper ? "<=" : ">=") + bound;
        const auto append = [this, limit, length = bound.size()] {
            m_limits->setText(m_limits->text() + (m_limits->text().trimmed().isEmpty() ? "" : "; ") + limit);
            m_limits->setFocus();
            m_limits->cursorBackward(true, static_cast<int>(length));
        };
        const std::string unit = m_fields.info(name).unit;
        add->menu()
            ->addAction(buttonText(m_fields.info(name).label + (unit.empty() ? "" : " (" + unit + ")")), this, append)
            ->setObjectName("limit:" + toQt(name));
    }
    connect(m_limits, &QLineEdit::textChanged, this, &SearchDialog::check);
    return sideBySide({m_limits, add}, m_limits);
}

QWidget* SearchDialog::makeBudget()
{
    const SearchSettings settings = m_study.search.value_or(SearchSettings());
    m_runs->setObjectName("runs");
    m_runs->setRange(1, maxSearchRuns);
    m_runs->setSingleStep(100);
    m_runs->setValue(static_cast<int>(settings.runs));
    m_seed->setObjectName("seed");
    m_seed->setRange(0, INT_MAX);
    m_seed->setValue(static_cast<int>(std::clamp<std::int64_t>(settings.seed, 0, INT_MAX)));
    m_aggregate->setObjectName("aggregate");
    for (const SearchAggregate one : {SearchAggregate::Mean, SearchAggregate::Geomean, SearchAggregate::Worst}) {
        m_aggregate->addItem(toQt(aggregateInWords(one)));
    }
    m_aggregate->setCurrentIndex(static_cast<int>(m_study.search ? settings.aggregate : SearchAggregate::Geomean));
    const auto labelFor = [](const QString& text, QWidget* field) {
        auto* label = new QLabel(text);
        label->setBuddy(field);
        return label;
    };
    connect(m_runs, &QSpinBox::valueChanged, this, &SearchDialog::check);
    return sideBySide({labelFor("&Runs", m_runs), m_runs, labelFor("&Seed", m_seed), m_seed,
                       labelFor("&Judge one design for all by its", m_aggregate), m_aggregate},
                      nullptr);
}

QWidget* SearchDialog::makeButtons()
{
    auto* buttons = new QDialogButtonBox(QDialogButtonBox::Cancel);
    buttons->button(QDialogButtonBox::Cancel)->setIcon({});
    m_find = buttons->addButton("&Find", QDialogButtonBox::AcceptRole);
    m_find->setObjectName("findDesign");
    m_find->setDefault(true);
    setRole(m_find, "primary");
    if (m_study.search) {
        QPushButton* sweep = buttons->addButton("Run &Every Point Instead", QDialogButtonBox::ResetRole);
        sweep->setObjectName("sweepInstead");
        connect(sweep, &QPushButton::clicked, this, [this] {
            Study whole = study();
            whole.search.reset();
            whole.figures.clear(); // they may read the search's fields
            emit chosen(whole);
            accept();
        });
    }
    connect(buttons, &QDialogButtonBox::accepted, this, [this] {
        emit chosen(study());
        accept();
    });
    connect(buttons, &QDialogButtonBox::rejected, this, &QDialog::reject);
    return buttons;
}

Study SearchDialog::study() const
{
    SearchSettings settings{.runs = m_runs->value(), .seed = m_seed->value()};
    if (m_space->aggregates()) {
        settings.aggregate = static_cast<SearchAggregate>(m_aggregate->currentIndex());
    }
    for (const Aim& aim : m_aims) {
        const QString text = aim.field->currentText().trimmed();
        const int known = aim.field->findText(text, Qt::MatchFixedString);
        if (!text.isEmpty()) {
            (aim.direction->currentIndex() == 0 ? settings.minimize : settings.maximize)
                .push_back((known >= 0 ? aim.field->itemData(known).toString() : text).toStdString());
        }
    }
    for (const QString& limit : m_limits->text().split(';')) {
        if (!limit.trimmed().isEmpty()) {
            settings.subjectTo.push_back(limit.trimmed().toStdString());
        }
    }
    Study study = m_study;
    setSearch(study, std::move(settings));
    m_space->applyTo(study);
    return study;
}

void SearchDialog::check()
{
    m_aggregate->setEnabled(m_space->aggregates());
    std::string verdict;
    bool isSound = false;
    try {
        const double designs = outlineOf(study(), m_catalog, m_members).second;
        isSound = designs > 1;
        verdict = isSound ? "The search chooses among " + spokenQuantity(designs, "") + " designs."
                          : "Give a setting several values to choose the best of.";
    } catch (const InputError& error) {
        verdict = capitalised(error.what());
    }
    constexpr qsizetype longest = 240; // an unknown name is followed by all that are allowed
    m_verdict->setText(toQt(verdict).left(longest) + (toQt(verdict).size() > longest ? "…" : ""));
    setRole(m_verdict, isSound ? "quiet" : "error");
    m_find->setEnabled(isSound);
}

} // namespace accelscope
