#include "views/form/study_form.h"

#include "core/base/collections.h"
#include "core/base/error.h"
#include "core/base/text.h"
#include "core/plot/styles.h"
#include "core/study/value_set.h"
#include "views/editor/own_files.h"
#include "views/form/case_list.h"
#include "views/form/parameter_field.h"
#include "views/form/study_edits.h"
#include "views/look.h"
#include "views/text.h"

#include <QApplication>
#include <QBoxLayout>
#include <QLabel>
#include <QLineEdit>
#include <QScrollArea>
#include <QToolButton>

#include <utility>

namespace accelscope {
namespace {

bool matchesSearch(const Parameter& parameter, const QStringList& words)
{
    std::string text = joined({parameter.label, parameter.name, parameter.group, parameter.unit, parameter.help}, " ");
    for (const Choice& choice : parameter.choices) {
        text += " " + choice.name + " " + choice.label;
    }
    return std::ranges::all_of(
        words, [all = toQt(text)](const QString& word) { return all.contains(word, Qt::CaseInsensitive); });
}

std::string signatureOf(const std::vector<Parameter>& parameters)
{
    std::string text;
    for (const Parameter& one : parameters) {
        text += joined({one.name, one.label, one.help, one.fallback.toString(), allowedValues(one)}, "\n");
    }
    return text;
}

QString editOf(const Parameter& parameter, const std::string& text)
{
    constexpr std::size_t longest = 40;
    const std::string value = readableText(parameter, text);
    return toQt(text.empty() || value.size() > longest ? "change " + parameter.label
                                                       : "set " + parameter.label + " to " + value);
}

} // namespace

StudyForm::StudyForm(const Catalog& catalog, QWidget* parent)
    : QWidget(parent), m_model(catalog), m_scroll(new QScrollArea)
{
    m_scroll->setWidgetResizable(true);
    m_scroll->setFrameShape(QFrame::NoFrame);
    m_scroll->setFocusPolicy(Qt::NoFocus);
    m_scroll->setHorizontalScrollBarPolicy(Qt::ScrollBarAlwaysOff);
    m_scroll->setBackgroundRole(QPalette::Base);
    setBackgroundRole(QPalette::Base);
    setAutoFillBackground(true);
    auto* column = new QVBoxLayout(this);
    column->setContentsMargins({});
    column->setSpacing(0);
    column->addWidget(makeScopeBar());
    column->addWidget(m_scroll, 1);
    column->addWidget(makeSearch());
    setMinimumWidth(21 * fontInfo().pixelSize());
    rebuild();
}

void StudyForm::setStudy(const Study& study, const Study& origin)
{
    const bool isAnother = origin != m_model.origin();
    m_model.setStudy(study, origin);
    if (isAnother) {
        const QSignalBlocker quiet(m_search);
        m_search->clear();
        m_colouredAxis.clear();
        m_wordWidths.clear();
        m_open.clear();
        rebuild();
    }
    refresh();
}

void StudyForm::setSettings(std::vector<EffectiveSettings> settings)
{
    m_model.setSettings(std::move(settings));
    refresh();
}

void StudyForm::setWordWidths(const std::map<std::string, double>& bits)
{
    if (std::exchange(m_wordWidths, bits) != bits) {
        refresh();
    }
}

void StudyForm::setColours(const Comparison& comparison)
{
    constexpr std::size_t mostRuns = 5000; // more would hold up the window
    std::map<std::string, Style> colours;
    std::string axis;
    if (comparison.runs().size() <= mostRuns) {
        const StyleBook book(comparison);
        axis = book.leadingAxis();
        for (std::size_t run = 0; run < comparison.runs().size() && !axis.empty(); ++run) {
            colours.try_emplace(comparison.field(run, axis).toString(), book.ofRun(run));
        }
    }
    if (axis != m_colouredAxis || colours != m_colours) {
        m_colouredAxis = axis;
        m_colours = colours;
        refresh();
    }
}

std::vector<Parameter> StudyForm::settings() const
{
    std::vector<Parameter> found;
    for (const Entry& entry : m_entries) {
        if (entry.applies) {
            found.push_back(entry.field->parameter());
        }
    }
    return found;
}

void StudyForm::setParameter(const std::string& name, const std::string& text)
{
    const Entry* entry = findBy(m_entries, name, [](const Entry& one) { return one.field->parameter().name; });
    try {
        Study study = m_model.study();
        if (entry != nullptr && entry->part != nullptr) {
            entry->part->write(study, text);
        } else {
            study = m_model.withText(name, text);
        }
        emit edited(study, entry != nullptr ? editOf(entry->field->parameter(), text) : "change " + toQt(name));
    } catch (const InputError& error) {
        if (ParameterField* field = bringIntoView(name)) {
            field->refuse(error.what());
        }
    }
}

ParameterField* StudyForm::bringIntoView(const std::string& name)
{
    const auto found = std::ranges::find_if(m_entries, [&](const Entry& entry) {
        const Parameter& declared = entry.field->parameter();
        return entry.applies && (declared.name == name || (declared.isFamily() && name.starts_with(declared.name)));
    });
    if (found == m_entries.end()) {
        return nullptr;
    }
    ParameterField* field = found->field;
    if (!found->isShown) {
        m_open.insert(m_sections[found->section].title);
        m_search->clear();
        refresh();
    }
    QTimer::singleShot(0, field, [this, field] {
        for (int depth = 0; depth < 4; ++depth) { // each layout tells only its parent that it has grown
            QApplication::sendPostedEvents(nullptr, QEvent::LayoutRequest);
        }
        m_scroll->ensureVisible(0, field->mapTo(field->parentWidget()->parentWidget(), field->rect().center()).y(), 0,
                                field->height() / 2 + space::large);
    });
    return field;
}

bool StudyForm::reveal(const QString& name)
{
    ParameterField* field = bringIntoView(name.toStdString());
    if (field != nullptr) {
        field->takeFocus();
    }
    return field != nullptr;
}

bool StudyForm::showError(const std::string& parameter, const QString& message)
{
    if (m_marked != nullptr) {
        m_marked->setFailure({});
    }
    m_marked = message.isEmpty() ? nullptr : bringIntoView(parameter);
    if (m_marked != nullptr) {
        m_marked->setFailure(message);
    }
    return m_marked != nullptr;
}

void StudyForm::setScope(std::optional<std::size_t> caseIndex)
{
    m_model.setScope(caseIndex);
    refresh();
}

FieldState StudyForm::stateOf(const Entry& entry) const
{
    const Parameter& parameter = entry.field->parameter();
    if (entry.part == nullptr) {
        FieldState state = m_model.stateOf(parameter);
        if (parameter.name == m_colouredAxis) {
            state.styles = m_colours;
        }
        if (parameter.designer || !parameter.invitation.empty()) {
            state.designs = ownFilesFor(m_model.study(), parameter, m_model.catalog());
        }
        if (parameter.designer) {
            std::ranges::for_each(m_savedDesigns, [&](const std::string& name) { addUnique(state.designs, name); });
        }
        if (const auto width = m_wordWidths.find(parameter.name); width != m_wordWidths.end()) {
            state.wordBits = width->second;
        }
        return state;
    }
    constexpr std::size_t longestInLine = 32;
    const std::string text = entry.part->read(m_model.study());
    const std::string before = entry.part->read(m_model.origin());
    return {.text = text,
            .isGiven = !text.empty(),
            .before = text != before ? std::optional(before) : std::nullopt,
            .remark = text.size() > longestInLine ? replacedAll(text, "; ", "\n") : ""};
}

void StudyForm::refresh()
{
    const auto isOutdated = [this] {
        return signatureOf(m_model.members()) != m_builtMembers || m_model.descriptors() != m_built;
    };
    // A field that loses the focus ends its edit, which comes back here. That must not happen halfway through rebuild.
    if (QWidget* focused = QApplication::focusWidget(); m_scroll->isAncestorOf(focused) && isOutdated()) {
        focused->clearFocus();
    }
    if (isOutdated()) {
        m_builtMembers = signatureOf(m_model.members());
        rebuild();
    }
    const QStringList words = m_search->text().split(' ', Qt::SkipEmptyParts);
    std::vector<Tally> tallies(m_sections.size());
    int folded = 0;
    for (Entry& entry : m_entries) {
        const Section& section = m_sections[entry.section];
        const FieldState state = stateOf(entry);
        const bool isOpen = section.fold == nullptr || m_open.contains(section.title);
        entry.applies = state.applies;
        entry.isShown = state.applies && (words.empty() ? isOpen : matchesSearch(entry.field->parameter(), words));
        if (entry.isShown) {
            entry.field->display(state);
        }
        entry.field->setVisible(entry.isShown);
        Tally& tally = tallies[entry.section];
        tally.offered += entry.isShown || (state.applies && words.empty()) ? 1 : 0;
        tally.shown += entry.isShown ? 1 : 0;
        tally.changed += state.applies && state.before ? 1 : 0;
        folded += state.applies && !isOpen ? 1 : 0;
    }
    for (std::size_t index = 0; index < m_sections.size(); ++index) {
        refreshSection(m_sections[index], tallies[index]);
    }
    refreshInvitation(!words.empty());
    m_cases->refresh();
    m_cases->setVisible(words.empty());
    m_moreCaption->setVisible(words.empty());
    m_noMatch->setVisible(!words.empty() && findBy(m_entries, true, &Entry::isShown) == nullptr);
    m_search->setPlaceholderText(folded > 0 ? QString("Find a setting (%1 more)").arg(folded) : "Find a setting");
    const std::optional<std::size_t> scope = m_model.scope();
    m_scopeName->setText(scope ? toQt("Only case " + m_model.study().cases[*scope].name) : QString());
    m_scopeName->parentWidget()->setVisible(scope.has_value());
    orderTabs();
}

void StudyForm::refreshSection(const Section& section, const Tally& tally)
{
    section.whole->setVisible(tally.offered > 0);
    if (section.fold == nullptr) {
        return;
    }
    const bool isOpen = tally.shown > 0;
    section.fold->setText(buttonText(section.title) +
                          (tally.changed > 0 ? QString(" · %1 changed").arg(tally.changed) : ""));
    setState(section.fold, "changed", tally.changed > 0);
    if (section.fold->icon().isNull() || section.fold->property("isOpen").toBool() != isOpen) {
        section.fold->setProperty("isOpen", isOpen);
        section.fold->setIcon(icon(isOpen ? "chevron-down" : "chevron-right"));
        section.rows->setContentsMargins(0, 0, 0, isOpen ? space::medium : 0);
    }
    section.fold->setChecked(isOpen);
}

} // namespace accelscope
