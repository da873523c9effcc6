// The part of StudyForm that makes its widgets and puts them in order.

#include "core/base/collections.h"
#include "core/study/input_library.h"
#include "views/editor/own_files.h"
#include "views/form/case_list.h"
#include "views/form/parameter_field.h"
#include "views/form/study_edits.h"
#include "views/form/study_form.h"
#include "views/line_label.h"
#include "views/look.h"

#include <QBoxLayout>
#include <QLineEdit>
#include <QScrollArea>
#include <QScrollBar>
#include <QToolButton>

#include <utility>

namespace accelscope {
namespace {

/// In the order of the layouts, which is not that in which the widgets were made.
void gatherTabStops(const QLayout& layout, QWidgetList& stops)
{
    for (int index = 0; index < layout.count(); ++index) {
        QLayoutItem& item = *layout.itemAt(index);
        QWidget* widget = item.widget();
        if (widget != nullptr && (widget->focusPolicy() & Qt::TabFocus) != 0) {
            stops << widget;
        }
        if (const QLayout* inner = widget != nullptr ? widget->layout() : item.layout()) {
            gatherTabStops(*inner, stops);
        }
    }
}

} // namespace

QWidget* StudyForm::makeScopeBar()
{
    m_scopeName = new LineLabel("caseScope", Qt::AlignLeft);
    m_scopeName->setFont(fontOf(Type::Strong));
    QToolButton* all = makeFlatButton("Edit all", "allCases", "Edit all cases together");
    setRole(all, "link");
    auto* bar = new QFrame;
    bar->setObjectName("scopeBar");
    auto* row = new QHBoxLayout(bar);
    row->setContentsMargins(space::large, space::small, space::medium, space::small);
    row->addWidget(m_scopeName, 1);
    row->addWidget(all);
    bar->hide();
    connect(all, &QToolButton::clicked, this, [this] { setScope(std::nullopt); });
    return bar;
}

QWidget* StudyForm::makeSearch()
{
    m_search = new QLineEdit;
    m_search->setObjectName("settingSearch");
    m_search->setAccessibleName("Find a setting");
    m_search->setClearButtonEnabled(true);
    m_search->addAction(icon("search"), QLineEdit::LeadingPosition);
    for (QToolButton* button : m_search->findChildren<QToolButton*>()) {
        button->setAccessibleName(button->defaultAction()->objectName().isEmpty() ? "Search" : "Clear the search");
    }
    auto* bar = new QFrame;
    bar->setObjectName("searchBar");
    auto* row = new QHBoxLayout(bar);
    row->setContentsMargins(space::large, space::small, space::large, space::small);
    row->addWidget(m_search);
    connect(m_search, &QLineEdit::textChanged, this, [this] {
        refresh();
        m_scroll->verticalScrollBar()->setValue(0);
    });
    connect(m_search, &QLineEdit::returnPressed, this, [this] {
        if (const Entry* first = findBy(m_entries, true, &Entry::isShown)) {
            first->field->takeFocus();
        }
    });
    return bar;
}

std::size_t StudyForm::addSection(QVBoxLayout& page, const std::string& title, bool folds)
{
    const auto known = std::ranges::find_if(
        m_sections, [&](const Section& one) { return one.title == title && (one.fold != nullptr) == folds; });
    if (known != m_sections.end()) {
        return static_cast<std::size_t>(known - m_sections.begin());
    }
    Section& section = m_sections.emplace_back(Section{.title = title, .whole = new QWidget});
    section.rows = new QVBoxLayout(section.whole);
    section.rows->setContentsMargins(0, 0, 0, folds ? 0 : space::large + space::tight);
    section.rows->setSpacing(space::small);
    page.addWidget(section.whole);
    if (!folds) {
        section.rows->addWidget(makeLabel(toQt(title), "caption"));
        return m_sections.size() - 1;
    }
    section.fold = makeFlatButton({}, "section:" + toQt(title));
    setRole(section.fold, "section");
    section.fold->setCheckable(true);
    section.fold->setIconSize({10, 10});
    section.fold->setSizePolicy(QSizePolicy::Expanding, QSizePolicy::Fixed);
    section.rows->addWidget(section.fold);
    connect(section.fold, &QToolButton::clicked, this, [this, title] {
        if (m_open.erase(title) == 0) {
            m_open.insert(title);
        }
        refresh();
    });
    return m_sections.size() - 1;
}

void StudyForm::addField(const Parameter& parameter, std::size_t section, const StudyField* part)
{
    const bool isCompared = section == 0 && !contains(mapped<std::size_t>(m_entries, &Entry::section), section);
    auto* field = new ParameterField(parameter, isCompared);
    field->hide();
    m_sections[section].rows->addWidget(field);
    m_entries.push_back({field, section, part});
    const std::string name = parameter.name;
    connect(field, &ParameterField::edited, this, [this, name](const std::string& text) { setParameter(name, text); });
    connect(field, &ParameterField::previewed, this,
            [this, name](const std::string& text) { emit previewed(m_model.withText(name, text)); });
    connect(field, &ParameterField::previewDropped, this, [this] { emit edited(m_model.study(), {}); });
    connect(field, &ParameterField::restored, this, [this, field, part] {
        Study study = part != nullptr ? m_model.study() : m_model.withOriginal(field->parameter().name);
        if (part != nullptr) {
            part->write(study, part->read(m_model.origin()));
        }
        emit edited(study, "restore " + toQt(field->parameter().label));
    });
}

/// It stands under the setting that makes the file apply, so that it is in view before there is a file.
void StudyForm::addInvitation()
{
    m_invitation = nullptr;
    const Parameter* written = m_built.size() == 1 ? writtenParameter(*m_built.front()) : nullptr;
    if (written == nullptr) {
        return;
    }
    const std::string& above = written->appliesWhen.empty() ? written->name : written->appliesWhen.front().parameter;
    const Entry* entry = findBy(m_entries, above, [](const Entry& one) { return one.field->parameter().name; });
    m_invitation = makeFlatButton({}, "invitation", toQt(written->help));
    m_invitation->setIcon(icon("pencil", Role::Accent));
    m_invitation->setIconSize({18, 12});
    m_invitation->setToolButtonStyle(Qt::ToolButtonTextBesideIcon);
    setRole(m_invitation, "link");
    QVBoxLayout* rows = m_sections[entry->section].rows;
    rows->insertWidget(rows->indexOf(entry->field) + 1, m_invitation, 0, Qt::AlignLeft);
    connect(m_invitation, &QToolButton::clicked, this, &StudyForm::writingWanted);
}

void StudyForm::refreshInvitation(bool isSearching)
{
    if (m_invitation == nullptr) {
        return;
    }
    const Parameter& written = *writtenParameter(*m_built.front());
    const std::vector<std::string> files = filesOf(m_model.study(), written);
    const QString name = files.size() == 1
                             ? fontMetrics().elidedText(toQt(inputName(files[0])), Qt::ElideMiddle, minimumWidth() / 2)
                             : "my " + toQt(written.name) + "s";
    m_invitation->setText(buttonText(files.empty() ? written.invitation : "Edit " + name.toStdString()));
    m_invitation->setVisible(!isSearching);
}

/// A field keeps its place until another study is opened, so that none moves under the pointer.
void StudyForm::rebuild()
{
    m_built = m_model.descriptors();
    m_sections.clear();
    m_entries.clear();
    m_tabStops.clear();
    m_marked = nullptr;
    auto* page = new QWidget;
    auto* column = new QVBoxLayout(page);
    column->setContentsMargins(space::large, space::large, space::medium, space::small);
    column->setSpacing(0);
    for (const char* topic : {"Compare", "On", "Running"}) { // in the order of Topic
        addSection(*column, topic, false);
    }
    m_cases = new CaseList(m_model);
    m_cases->setContentsMargins(0, 0, 0, space::large);
    column->insertWidget(m_built.size() > 1 ? 0 : column->count(), m_cases);
    m_moreCaption = makeLabel("More settings", "caption");
    m_moreCaption->setContentsMargins(0, 0, 0, space::tight);
    column->addWidget(m_moreCaption);
    for (const Parameter& parameter : m_model.parameters()) {
        const bool leads = parameter.group.empty() || (m_model.isSwept(parameter) && !parameter.isReplicate);
        addField(parameter,
                 leads ? static_cast<std::size_t>(parameter.topic) : addSection(*column, parameter.group, true),
                 nullptr);
    }
    addInvitation();
    for (const StudyField& part : studyFields()) {
        addField(part.declaration, addSection(*column, "Study", true), &part);
    }
    std::ranges::stable_sort(m_entries, {}, &Entry::section);
    m_noMatch = makeLabel("No setting matches. Some apply only under another policy, preset or workload.", "quiet");
    m_noMatch->setObjectName("noMatch");
    column->addWidget(m_noMatch);
    column->addStretch(1);
    if (QWidget* old = m_scroll->takeWidget()) {
        old->deleteLater(); // one of its fields may be the caller
    }
    m_scroll->setWidget(page);
    page->setAutoFillBackground(false);

    connect(m_cases, &CaseList::edited, this, &StudyForm::edited);
    connect(m_cases, &CaseList::chosen, this, &StudyForm::setScope);
}

void StudyForm::orderTabs()
{
    QWidgetList stops{findChild<QWidget*>("allCases")};
    gatherTabStops(*m_scroll->widget()->layout(), stops);
    stops << m_search;
    if (stops != std::exchange(m_tabStops, stops)) {
        for (qsizetype index = 1; index < stops.size(); ++index) {
            setTabOrder(stops[index - 1], stops[index]);
        }
    }
}

} // namespace accelscope
