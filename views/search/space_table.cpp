#include "views/search/space_table.h"

#include "core/base/error.h"
#include "core/model/declarations.h"
#include "core/study/value_set.h"
#include "views/look.h"
#include "views/text.h"

#include <QCheckBox>
#include <QComboBox>
#include <QGridLayout>
#include <QLineEdit>
#include <QMenu>
#include <QToolButton>

#include <cmath>

namespace accelscope {
namespace {

std::vector<Value> valuesIfSound(const Parameter& parameter, const Assignment& assignment)
{
    try {
        return parseValueSet(parameter, assignment.name, assignment.text);
    } catch (const InputError&) {
        return {}; // the form has marked it
    }
}

const Parameter* parameterAmong(const std::vector<const Descriptor*>& descriptors, const EffectiveSettings& settings,
                                const std::string& name)
{
    if (const auto found = settings.find(name); found != settings.end() && found->second.member) {
        return &*found->second.member;
    }
    for (const Descriptor* descriptor : descriptors) {
        if (const Parameter* parameter = descriptor->findParameter(name)) {
            return parameter;
        }
    }
    return nullptr;
}

/// Counts of units and sizes of buffers, which cost area. A faster clock or a smaller process would always win.
bool sizesHardware(const Parameter& parameter)
{
    const bool isCount = parameter.kind == ParameterKind::Integer && parameter.topic == Topic::Hardware &&
                         (parameter.group.empty() || parameter.group == "Hardware");
    return isCount ||
           (parameter.topic != Topic::Workload && contains(std::array{"KiB", "MiB", "words"}, parameter.unit));
}

/// From a quarter of the value to four times it, as far as the parameter allows.
std::string doublingsAround(const Parameter& parameter, double value)
{
    const auto isAllowed = [&](double number) {
        return number >= parameter.minimum && number <= parameter.maximum &&
               (parameter.kind == ParameterKind::Number || number == std::floor(number));
    };
    double low = value;
    double high = value;
    for (int step = 0; step < 2; ++step) {
        low = isAllowed(low / 2) ? low / 2 : low;
        high = isAllowed(high * 2) ? high * 2 : high;
    }
    return Value(low).toString() + (low < high ? ".." + Value(high).toString() + ":x2" : "");
}

} // namespace

SpaceTable::SpaceTable(const Study& study, const std::vector<const Descriptor*>& descriptors,
                       EffectiveSettings settings)
    : m_study(study), m_settings(std::move(settings)), m_grid(new QGridLayout), m_more(new QMenu(this))
{
    QToolButton* more = makeFlatButton("Vary another setting", "moreSettings");
    setRole(more, "link");
    more->setPopupMode(QToolButton::InstantPopup);
    more->setMenu(m_more);
    m_grid->setColumnStretch(1, 1);
    m_grid->setVerticalSpacing(space::tight);
    auto* column = new QVBoxLayout(this);
    column->setContentsMargins({});
    column->addLayout(m_grid);
    column->addWidget(more, 0, Qt::AlignLeft);
    column->addStretch();

    Assignments given = study.parameters;
    for (const Case& one : study.cases) {
        given = concatenated({given, one.parameters});
    }
    for (const Assignment& assignment : given) {
        const Parameter* parameter = parameterAmong(descriptors, m_settings, assignment.name);
        if (parameter != nullptr && valuesIfSound(*parameter, assignment).size() > 1 &&
            findBy(m_rows, assignment.name, &Row::name) == nullptr) {
            addRow(*parameter, assignment.name, true);
        }
    }
    const bool hasSpace = std::ranges::any_of(
        m_rows, [](const Row& row) { return static_cast<Purpose>(row.purpose->currentIndex()) == Purpose::Choose; });
    for (const Descriptor* descriptor : descriptors) {
        for (const Parameter& parameter : descriptor->parameters) {
            if (findBy(m_rows, parameter.name, &Row::name) != nullptr || !m_settings.contains(parameter.name) ||
                parameter.isFamily()) {
                continue;
            }
            if (sizesHardware(parameter) && suggestedValues(parameter).find("..") != std::string::npos) {
                addRow(parameter, parameter.name, !hasSpace);
            } else {
                offer(parameter);
            }
        }
    }
    for (const auto& [name, setting] : m_settings) {
        if (setting.member && findBy(m_rows, name, &Row::name) == nullptr) {
            offer(*setting.member);
        }
    }
}

std::string SpaceTable::suggestedValues(const Parameter& parameter) const
{
    const auto found = m_settings.find(parameter.name);
    const Value value =
        found == m_settings.end() || found->second.values.empty() ? Value() : found->second.values.front();
    if (parameter.isReplicate) {
        return "1..3";
    }
    if (value.isNumber()) {
        return doublingsAround(parameter, value.number());
    }
    if (parameter.kind == ParameterKind::Boolean) {
        return "false,true";
    }
    return parameter.kind == ParameterKind::Choice ? joinSet(declaredNames(parameter.choices))
                                                   : joinSet({value.toString()});
}

SpaceTable::Purpose SpaceTable::purposeOf(const Parameter& parameter, const std::string& name) const
{
    const SearchSettings settings = m_study.search.value_or(SearchSettings());
    if (contains(settings.forEach, name)) {
        return Purpose::Separate;
    }
    const bool isSearched =
        m_study.search && findAssignment(m_study.parameters, name) != nullptr && !parameter.isReplicate;
    const bool isGivenWork = parameter.isReplicate || parameter.topic == Topic::Workload;
    return contains(settings.over, name) || (isGivenWork && !isSearched) ? Purpose::Aggregate : Purpose::Choose;
}

void SpaceTable::offer(const Parameter& parameter)
{
    if (parameter.kind == ParameterKind::Text || parameter.kind == ParameterKind::Tree) {
        return;
    }
    const QString section = buttonText(parameter.group);
    QMenu* menu = section.isEmpty() ? m_more : m_more->findChild<QMenu*>(section);
    if (menu == nullptr) {
        menu = m_more->addMenu(section);
        menu->setObjectName(section);
    }
    QAction* action = menu->addAction(buttonText(parameter.label));
    action->setObjectName("vary:" + toQt(parameter.name));
    connect(action, &QAction::triggered, this, [this, action, &parameter] {
        action->setVisible(false);
        addRow(parameter, parameter.name, true);
        m_rows.back().values->setFocus();
        emit changed();
    });
}

void SpaceTable::addRow(const Parameter& parameter, const std::string& name, bool isVaried)
{
    const std::string label =
        parameter.isFamily()
            ? name
            : parameter.label +
                  (parameter.unit.empty() || parameter.unit == "share" ? "" : " (" + parameter.unit + ")");
    const Row row{name, new QCheckBox(buttonText(label)), new QLineEdit, new QComboBox};
    const Assignment* shared = findAssignment(m_study.parameters, name);
    const bool isByCase = std::ranges::any_of(
        m_study.cases, [&](const Case& one) { return findAssignment(one.parameters, name) != nullptr; });
    row.isVaried->setObjectName("varied:" + toQt(name));
    row.isVaried->setToolTip(tooltipText(parameter.help));
    row.isVaried->setChecked(isVaried);
    row.values->setObjectName("values:" + toQt(name));
    row.values->setAccessibleName("Values of " + toQt(label));
    row.values->setToolTip(tooltipText("A set or a range, as in 8,16,32 or 8..256:8 or 8..256:x2. Each is " +
                                       allowedValues(parameter) + "."));
    row.values->setReadOnly(isByCase);
    if (isByCase) {
        row.values->setPlaceholderText("As the cases give it");
    } else {
        row.values->setText(toQt(shared != nullptr && valuesIfSound(parameter, *shared).size() > 1
                                     ? shared->text
                                     : suggestedValues(parameter)));
    }
    row.purpose->setObjectName("purpose:" + toQt(name));
    row.purpose->setAccessibleName("Purpose of " + toQt(label));
    row.purpose->addItems({"Choose the best", "One design for all", "Tune for each"});
    row.purpose->setToolTip(tooltipText(
        "Choose the best: the search picks a value.\nOne design for all: each design runs on every value, as on "
        "several workloads.\nTune for each: each value gets a search of its own, and they are compared at their "
        "best."));
    row.purpose->setCurrentIndex(static_cast<int>(purposeOf(parameter, name)));
    row.purpose->setEnabled(isVaried);
    const int line = static_cast<int>(m_rows.size());
    m_grid->addWidget(row.isVaried, line, 0);
    m_grid->addWidget(row.values, line, 1);
    m_grid->addWidget(row.purpose, line, 2);
    m_rows.push_back(row);
    connect(row.isVaried, &QCheckBox::toggled, row.purpose, &QWidget::setEnabled);
    connect(row.isVaried, &QCheckBox::toggled, this, &SpaceTable::changed);
    connect(row.values, &QLineEdit::textEdited, row.isVaried, [box = row.isVaried] { box->setChecked(true); });
    connect(row.values, &QLineEdit::textChanged, this, &SpaceTable::changed);
    connect(row.purpose, &QComboBox::currentIndexChanged, this, &SpaceTable::changed);
    // A setting that is no longer varied keeps its first value.
    const std::vector<Value> values = shared != nullptr ? valuesIfSound(parameter, *shared) : std::vector<Value>();
    if (values.size() > 1) {
        assign(m_study.parameters, {name, joinSet({values.front().toString()})});
    }
    row.isVaried->setEnabled(!isByCase || !isVaried);
}

void SpaceTable::applyTo(Study& study) const
{
    SearchSettings& settings = study.search ? *study.search : study.search.emplace();
    settings.over.clear();
    settings.forEach.clear();
    study.parameters = m_study.parameters;
    for (const Row& row : m_rows) {
        if (!row.isVaried->isChecked()) {
            continue;
        }
        if (!row.values->isReadOnly()) {
            assign(study.parameters, {row.name, row.values->text().trimmed().toStdString()});
        }
        if (const auto purpose = static_cast<Purpose>(row.purpose->currentIndex()); purpose != Purpose::Choose) {
            (purpose == Purpose::Aggregate ? settings.over : settings.forEach).push_back(row.name);
        }
    }
}

bool SpaceTable::aggregates() const
{
    return std::ranges::any_of(m_rows, [](const Row& row) {
        return row.isVaried->isChecked() && static_cast<Purpose>(row.purpose->currentIndex()) == Purpose::Aggregate;
    });
}

} // namespace accelscope
