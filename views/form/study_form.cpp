#include "views/form/study_form.h"

#include "core/base/collections.h"
#include "core/base/error.h"
#include "core/base/text.h"
#include "views/form/parameter_field.h"
#include "views/form/study_edits.h"
#include "views/look.h"
#include "views/text.h"

#include <QBoxLayout>
#include <QComboBox>
#include <QInputDialog>
#include <QLabel>
#include <QMenu>
#include <QScrollArea>
#include <QToolButton>

#include <numeric>
#include <utility>

namespace accelscope {
namespace {

constexpr const char* studySection = "Study";

/// Nothing, if the study names what this build does not know; the error is shown when it runs.
std::vector<Case> casesOf(const Study& study, const Catalog& catalog)
{
    try {
        return effectiveCases(study, catalog);
    } catch (const InputError&) {
        return {};
    }
}

} // namespace

StudyForm::StudyForm(const Catalog& catalog, QWidget* parent)
    : QWidget(parent), m_catalog(catalog), m_heading(makeLabel({}, "heading")), m_scope(new QComboBox),
      m_scroll(new QScrollArea)
{
    m_scope->setObjectName("caseScope");
    m_scope->setToolTip("Which cases the form edits. A * marks a parameter that some cases set for themselves.");
    m_scope->setSizeAdjustPolicy(QComboBox::AdjustToMinimumContentsLengthWithIcon);
    QToolButton* cases =
        makeFlatButton("Cases", "cases", "Set another configuration, or another simulator, beside this one");
    auto* menu = new QMenu(cases);
    cases->setMenu(menu);
    cases->setPopupMode(QToolButton::InstantPopup);
    m_scroll->setWidgetResizable(true);
    m_scroll->setFrameShape(QFrame::NoFrame);
    m_scroll->setHorizontalScrollBarPolicy(Qt::ScrollBarAlwaysOff);

    auto* header = new QGridLayout;
    header->setContentsMargins(8, 4, 8, 0);
    header->addWidget(m_heading, 0, 0);
    header->addWidget(cases, 0, 1);
    header->addWidget(m_scope, 1, 0, 1, 2);
    header->setColumnStretch(0, 1);
    auto* column = new QVBoxLayout(this);
    column->setContentsMargins({});
    column->addLayout(header);
    column->addWidget(m_scroll);
    setMinimumWidth(23 * fontInfo().pixelSize());

    connect(menu, &QMenu::aboutToShow, this, [this, menu] { fillCaseMenu(*menu); });
    connect(m_scope, &QComboBox::currentIndexChanged, this, &StudyForm::refresh);
}

void StudyForm::setStudy(const Study& study)
{
    if (study.simulator != m_study.simulator || study.cases.size() != m_study.cases.size()) {
        m_settings.clear();
    }
    const int scope = study.title == m_study.title ? m_scope->currentIndex() : 0;
    m_study = study;
    const QSignalBlocker quiet(m_scope);
    m_scope->clear();
    m_scope->addItem(QString("All %1 cases").arg(study.cases.size()));
    for (const Case& one : study.cases) {
        m_scope->addItem(toQt(one.name));
    }
    m_scope->setCurrentIndex(scope > 0 && scope < m_scope->count() ? scope : 0);
    m_scope->setVisible(study.cases.size() > 1);
    refresh();
}

void StudyForm::setSettings(std::vector<EffectiveSettings> settings)
{
    m_settings = std::move(settings);
    refresh();
}

std::vector<std::size_t> StudyForm::casesInScope() const
{
    std::vector<std::size_t> indexes(casesOf(m_study, m_catalog).size());
    std::iota(indexes.begin(), indexes.end(), 0);
    return m_scope->currentIndex() > 0 && !indexes.empty()
               ? std::vector{static_cast<std::size_t>(m_scope->currentIndex() - 1)}
               : indexes;
}

std::vector<std::size_t> StudyForm::casesUsing(const std::string& name) const
{
    std::vector<std::size_t> indexes = casesInScope();
    std::erase_if(indexes,
                  [&](std::size_t index) { return index < m_settings.size() && !m_settings[index].contains(name); });
    return indexes;
}

std::optional<std::size_t> StudyForm::ownerOf(const std::string& name) const
{
    if (m_scope->currentIndex() > 0) {
        return m_scope->currentIndex() - 1;
    }
    const std::vector<std::size_t> users = casesUsing(name);
    const auto hasItsOwn = [&](std::size_t index) {
        return index < m_study.cases.size() && !textOf(m_study.cases[index].parameters, {.name = name}).empty();
    };
    return !users.empty() && std::ranges::all_of(users, hasItsOwn) ? std::optional(users.front()) : std::nullopt;
}

std::vector<const Descriptor*> StudyForm::descriptors() const
{
    const std::vector<Case> cases = casesOf(m_study, m_catalog);
    std::vector<const Descriptor*> found;
    for (const std::size_t index : casesInScope()) {
        const Descriptor* descriptor = &m_catalog.at(cases[index].simulator).descriptor();
        addUnique(found, descriptor);
    }
    return found;
}

void StudyForm::setParameter(const std::string& name, const std::string& text)
{
    Study study = m_study;
    try {
        setText(study, ownerOf(name), name, text);
    } catch (const InputError& error) {
        showError(name, error.what());
        return;
    }
    emit edited(study, "change " + toQt(name));
}

bool StudyForm::showError(const std::string& parameter, const QString& message)
{
    if (m_marked != nullptr) {
        std::exchange(m_marked, nullptr)->setError({});
    }
    for (const auto& [title, section] : m_sections) {
        for (ParameterField* field : section.fields) {
            const Parameter& declared = field->parameter();
            if (!field->isHidden() &&
                (declared.name == parameter || (declared.isFamily() && parameter.starts_with(declared.name)))) {
                m_marked = field;
                field->setError(message.startsWith(toQt(parameter + ": ")) ? message.mid(toQt(parameter).size() + 2)
                                                                           : message);
                static_cast<QToolButton*>(section.header)->setChecked(true);
                m_scroll->ensureWidgetVisible(field);
                return true;
            }
        }
    }
    return false;
}

StudyForm::Section& StudyForm::addSection(QVBoxLayout& page, const std::string& title)
{
    Section& section = m_sections[title];
    if (section.body != nullptr) {
        return section;
    }
    auto* header = new QToolButton;
    header->setObjectName("section:" + toQt(title));
    header->setProperty("role", "section");
    header->setText(buttonText(title));
    header->setCheckable(true);
    header->setToolButtonStyle(Qt::ToolButtonTextBesideIcon);
    header->setIconSize({10, 10});
    header->setSizePolicy(QSizePolicy::Expanding, QSizePolicy::Fixed);
    section = {header, new QWidget};
    auto* rows = new QVBoxLayout(section.body);
    rows->setContentsMargins(0, 0, 0, 6);
    rows->setSpacing(5);
    page.addWidget(header);
    page.addWidget(section.body);
    const auto fold = [this, header, title, body = section.body](bool isOpen) {
        header->setArrowType(isOpen ? Qt::DownArrow : Qt::RightArrow);
        body->setVisible(isOpen);
        isOpen ? static_cast<void>(m_open.insert(title)) : static_cast<void>(m_open.erase(title));
    };
    header->setChecked(title.empty() || m_open.contains(title));
    fold(header->isChecked());
    connect(header, &QToolButton::toggled, this, fold);
    return section;
}

void StudyForm::rebuild()
{
    m_sections.clear();
    m_studyFields.clear();
    m_marked = nullptr;
    auto* page = new QWidget;
    auto* column = new QVBoxLayout(page);
    column->setContentsMargins(8, 2, 8, 8);
    column->setSpacing(0);
    const auto addField = [&](const Parameter& parameter, const std::string& group) {
        Section& section = addSection(*column, group);
        section.fields.push_back(new ParameterField(parameter));
        section.body->layout()->addWidget(section.fields.back());
        return section.fields.back();
    };
    addSection(*column, {});
    for (const Parameter& parameter : m_built.empty() ? std::vector<Parameter>() : m_built.front()->parameters) {
        const std::string name = parameter.name;
        const auto declaresIt = [&](const Descriptor* one) {
            return one->findParameter(parameter.isFamily() ? name + "x" : name) != nullptr;
        };
        if (std::ranges::all_of(m_built, declaresIt)) {
            connect(addField(parameter, parameter.group), &ParameterField::edited, this,
                    [this, name](const std::string& text) { setParameter(name, text); });
        }
    }
    for (const StudyField& part : studyFields()) {
        m_studyFields.push_back(addField(part.declaration, studySection));
        connect(m_studyFields.back(), &ParameterField::edited, this, [this, &part](const std::string& text) {
            try {
                Study study = m_study;
                part.write(study, text);
                emit edited(study, "change " + toQt(part.declaration.name));
            } catch (const InputError& error) {
                showError(part.declaration.name, error.what());
            }
        });
    }
    column->addStretch();
    if (QWidget* old = m_scroll->takeWidget()) {
        old->deleteLater(); // one of its fields may be the caller
    }
    m_scroll->setWidget(page);
}

bool StudyForm::refreshField(ParameterField& field, const std::vector<Case>& cases)
{
    const Parameter& parameter = field.parameter();
    const std::optional<std::size_t> owner = ownerOf(parameter.name);
    const std::string text =
        textOf(owner && *owner < cases.size() ? cases[*owner].parameters : m_study.parameters, parameter);
    const std::vector<std::size_t> users = casesUsing(parameter.name);
    std::string exceptions;
    EffectiveSetting merged;
    for (const std::size_t index : users) {
        if (const std::string own = textOf(cases[index].parameters, parameter); own != text) {
            exceptions += "\n" + cases[index].name + ": " + own;
        } else if (index < m_settings.size()) {
            const EffectiveSetting& setting = m_settings[index].at(parameter.name);
            merged.provenance = setting.provenance;
            std::ranges::copy_if(setting.values, std::back_inserter(merged.values),
                                 [&](const Value& value) { return !contains(merged.values, value); });
        }
    }
    field.display(text, merged, exceptions);
    return !users.empty() && (!m_settings.empty() || parameter.appliesWhen.empty() || !text.empty());
}

void StudyForm::refresh()
{
    if (const std::vector<const Descriptor*> wanted = descriptors(); wanted != m_built || m_sections.empty()) {
        m_built = wanted;
        rebuild();
    }
    m_heading->setText(m_built.size() == 1 ? toQt(m_built[0]->title)
                                           : (m_built.empty() ? "Stored runs" : "Several simulators"));
    const std::vector<Case> cases = casesOf(m_study, m_catalog);
    for (std::size_t index = 0; index < m_studyFields.size(); ++index) {
        m_studyFields[index]->display(studyFields()[index].read(m_study), {}, {});
    }
    for (const auto& [title, section] : m_sections) {
        bool hasFields = title == studySection;
        for (ParameterField* field : section.fields) {
            if (!contains(m_studyFields, field)) {
                field->setVisible(refreshField(*field, cases));
                hasFields = hasFields || !field->isHidden();
            }
        }
        section.header->setVisible(hasFields && !title.empty());
    }
}

void StudyForm::fillCaseMenu(QMenu& menu)
{
    const auto act = [this](QMenu& into, const QString& text, const std::function<void(Study&)>& change) {
        return into.addAction(text, this, [this, change] {
            Study study = m_study;
            change(study);
            const bool isAdded = study.cases.size() > m_study.cases.size();
            emit edited(study, "change cases");
            m_scope->setCurrentIndex(isAdded ? m_scope->count() - 1 : m_scope->currentIndex());
        });
    };
    const auto current = static_cast<std::size_t>(std::max(m_scope->currentIndex() - 1, 0));
    const bool hasCurrent = m_scope->currentIndex() > 0;
    menu.clear();
    act(menu, "Add a copy of this case", [current](Study& study) {
        addCase(study, current, {});
    })->setEnabled(!m_built.empty());
    QMenu* others = menu.addMenu("Add a case of");
    for (const auto& simulator : m_catalog.simulators()) {
        act(*others, buttonText(simulator->descriptor().title),
            [id = simulator->descriptor().id](Study& study) { addCase(study, std::nullopt, id); });
    }
    act(menu, "Rename this case…", [this, current](Study& study) {
        renameCase(study, current,
                   QInputDialog::getText(this, "Rename case", "Name", QLineEdit::Normal, m_scope->currentText())
                       .trimmed()
                       .toStdString());
    })->setEnabled(hasCurrent);
    act(menu, "Remove this case", [this, current](Study& study) {
        removeCase(study, current, m_catalog);
    })->setEnabled(hasCurrent && m_study.cases.size() > 1);
}

} // namespace accelscope
