#include "views/design/block_editor.h"

#include "core/base/collections.h"
#include "core/base/error.h"
#include "core/base/text.h"
#include "core/compare/phrases.h"
#include "views/form/controls/slider_stops.h"
#include "views/look.h"
#include "views/text.h"

#include <QKeyEvent>
#include <QLabel>
#include <QLineEdit>
#include <QScrollArea>
#include <QToolButton>

#include <algorithm>
#include <tuple>

namespace accelscope {

BlockEditor::BlockEditor(const Catalog& catalog, QWidget* parent) : QFrame(parent), m_model(catalog)
{
    setObjectName("blockEditor");
    setAccessibleName("The block's settings");
    setRole(this, "card");
    setState(this, "current", true);
    setFocusPolicy(Qt::ClickFocus);
    setAttribute(Qt::WA_NoMousePropagation);
    layOut();
    hide();
    parent->installEventFilter(this);
}

void BlockEditor::open(Target target, const InputFiles& known)
{
    m_target = std::move(target);
    m_design.reset();
    m_rows.clear();
    m_showsAll = false;
    attempt([&] {
        const std::vector<Case> cases = effectiveCases(m_model.study(), m_model.catalog());
        m_descriptor = nullptr;
        if (m_target.caseIndex < cases.size()) {
            m_descriptor = &m_model.catalog().at(cases[m_target.caseIndex].simulator).descriptor();
        }
        if (m_descriptor != nullptr && designParameter(*m_descriptor) != nullptr) {
            m_design.emplace(m_model.catalog(), m_model.study(), m_target.caseIndex, m_target.run, known);
        }
    });
    if (QWidget* focused = window()->focusWidget(); !isAncestorOf(focused)) {
        m_opener = focused;
    }
    show();
    raise();
    setFocus();
    refresh();
}

void BlockEditor::dismiss()
{
    if (!m_target.block.empty()) {
        m_target = {};
        if (isAncestorOf(window()->focusWidget())) {
            (m_opener && m_opener->isVisible() ? m_opener.data() : parentWidget())->setFocus();
        }
        hide();
        emit changed();
    }
}

void BlockEditor::setStudy(const Study& study, const Study& origin)
{
    const bool hasOtherCases = origin != m_model.origin() || study.cases.size() != m_model.study().cases.size();
    m_model.setStudy(study, origin);
    if (hasOtherCases) {
        dismiss();
    }
    if (!m_target.block.empty() && m_design) {
        attempt([&] { m_design->setStudy(study); });
    }
    refresh();
}

void BlockEditor::setSettings(std::vector<EffectiveSettings> settings)
{
    m_model.setSettings(std::move(settings));
    refresh();
}

void BlockEditor::setFault(const std::string& reason)
{
    if (const QString text = reason.empty() ? "" : toQt("Cannot run: " + reason); text != m_fault->text()) {
        m_fault->setText(text);
        m_fault->setVisible(!text.isEmpty());
        fit();
    }
}

std::vector<DesignControl> BlockEditor::findControls()
{
    constexpr std::size_t mostInView = 6;
    std::vector<DesignControl> controls =
        m_design ? m_design->controlsOf(m_target.block) : std::vector<DesignControl>();
    const bool isOfDesign = !controls.empty();
    for (DesignControl& control : controls) {
        if (control.kind == DesignControl::Kind::Setting) {
            const std::string label = control.parameter.label;
            control.parameter = *m_descriptor->findParameter(control.setting);
            control.parameter.label = label;
        }
    }
    for (const std::string& name : m_descriptor != nullptr ? m_target.parameters : std::vector<std::string>()) {
        const Parameter* parameter = m_descriptor->findParameter(name);
        if (parameter == nullptr || parameter->isFamily() || parameter->designer ||
            findBy(controls, name, &DesignControl::setting) != nullptr) {
            continue;
        }
        DesignControl control{.parameter = *parameter, .setting = name};
        control.isMinor = isOfDesign ? !parameter->group.empty() : controls.size() >= mostInView;
        if (stateOf(control).applies) {
            controls.push_back(std::move(control));
        }
    }
    return controls;
}

void BlockEditor::refresh()
{
    if (m_target.block.empty()) {
        return;
    }
    std::vector<DesignControl> controls;
    try {
        controls = findControls();
    } catch (const InputError& error) {
        m_error->setText(toQt(capitalised(error.what())));
        m_error->show();
    }
    const bool isNamed = findBy(controls, DesignControl::Kind::Name, &DesignControl::kind) != nullptr;
    if (!isNamed && !m_name->isHidden() && !m_rows.empty()) { // undoing has taken the part away
        dismiss();
        return;
    }
    const auto nameOf = [](const DesignControl& control) { return control.parameter.name; };
    if (m_rows.empty() ||
        !std::ranges::equal(controls, m_rows, {}, nameOf, [&](const Row& row) { return nameOf(row.control); })) {
        rebuild(controls);
    }
    m_title->setText(toQt(m_target.block));
    m_title->setVisible(!isNamed);
    m_name->setVisible(isNamed);
    for (std::size_t index = 0; index < m_rows.size(); ++index) {
        m_rows[index].control = controls[index];
        display(m_rows[index]);
    }
    m_more->setVisible(std::ranges::any_of(controls, &DesignControl::isMinor));
    m_more->setText(m_showsAll ? "Fewer settings" : "More settings");
    refreshSweep();
    m_footer->setVisible(m_design.has_value());
    if (m_design) {
        m_designName->setText(m_design->isOwn() ? toQt(m_design->name()) : "");
        m_origin->setText(
            toQt(m_design->isOwn() ? "Your design" : "Changing the levels makes a copy of " + m_design->name()));
        m_save->setVisible(m_design->isOwn());
        m_export->setToolTip(toQt("Export it as " + m_design->parameter().designer->formatName()));
    }
    fit();
}

/// One link sweeps the block's first number, which is the one that most people would.
void BlockEditor::refreshSweep()
{
    m_sweeping.reset();
    const auto first = std::ranges::find_if(m_rows, [](const Row& row) { return isNumeric(row.control.parameter); });
    if (first != m_rows.end()) {
        const Parameter& parameter = first->control.parameter;
        const FieldState state = stateOf(first->control);
        const NumberSet numbers = numbersIn(parameter, state.text);
        const bool isSwept = numbers.count > 1;
        const bool isSetting = first->control.kind == DesignControl::Kind::Setting;
        const std::string single = isSetting ? m_target.run[parameter.name].toString() : "";
        m_sweeping = {first->control, isSwept ? single : textOf(parameter, rangeAround(parameter, numbers))};
        m_sweep->setText(buttonText((isSwept ? "Stop sweeping " : "Sweep ") + midSentence(parameter.label)));
    }
    m_sweep->setVisible(m_sweeping.has_value());
}

FieldState BlockEditor::stateOf(const DesignControl& control)
{
    FieldState state{.text = control.text, .isGiven = true};
    if (control.kind == DesignControl::Kind::Setting) {
        const bool hasCases = m_model.study().cases.size() > 1;
        m_model.setScope(std::nullopt);
        const bool isShared = !hasCases || m_model.stateOf(control.parameter).exceptions.empty();
        m_model.setScope(hasCases ? std::optional(m_target.caseIndex) : std::nullopt);
        state = m_model.stateOf(control.parameter);
        if (isShared) {
            m_model.setScope(std::nullopt);
        }
        if (const Value& own = m_target.run[control.setting];
            !state.isGiven && splitSet(state.text).size() > 1 && !own.isMissing()) {
            state.text = joinSet({own.toString()});
            state.remark = "A change applies to all that are compared.";
        }
    }
    state.wordBits = control.wordBits;
    state.remark = control.remark.empty() ? state.remark : control.remark;
    return state;
}

DesignEditor::Edit BlockEditor::editOf(const DesignControl& control, const std::string& text)
{
    if (control.kind != DesignControl::Kind::Setting && m_design) {
        return m_design->edited(m_target.block, control, text);
    }
    static_cast<void>(stateOf(control));
    return {m_model.withText(control.setting, text), m_target.block, "change " + m_target.block};
}

void BlockEditor::apply(const DesignControl& control, const std::string& text)
{
    if (m_target.block.empty()) {
        return; // a line that is hidden offers its text
    }
    std::optional<DesignEditor::Edit> edit;
    attempt([&] { edit = editOf(control, text); });
    if (!edit) {
        emit edited(m_model.study(), {}); // that ends any preview
        refresh();
        return;
    }
    if (edit->block.empty()) {
        dismiss();
    } else if (edit->block != m_target.block) {
        m_target.block = edit->block;
        m_target.parameters =
            control.kind == DesignControl::Kind::Name ? m_target.parameters : std::vector<std::string>();
    }
    emit edited(edit->study, toQt(edit->summary));
}

void BlockEditor::attempt(const std::function<void()>& action)
{
    m_error->hide();
    try {
        action();
    } catch (const InputError& error) {
        m_error->setText(toQt(error.parameter().empty() ? capitalised(error.what()) : error.what()));
        m_error->show();
        fit();
    }
}

/// A field grows by itself when it refuses a value.
bool BlockEditor::eventFilter(QObject* watched, QEvent* event)
{
    const bool isOfPage = watched == m_scroll->widget() && event->type() == QEvent::LayoutRequest;
    if (isVisible() && (isOfPage || (watched == parent() && event->type() == QEvent::Resize))) {
        fit();
    }
    return false;
}

/// Tab goes round the card in reading order. Its rows are made anew for each block, so Qt's own order would leave it.
bool BlockEditor::focusNextPrevChild(bool isNext)
{
    QList<QWidget*> stops = findChildren<QWidget*>();
    stops.removeIf([&](const QWidget* widget) {
        return !widget->isVisible() || !widget->isEnabled() || (widget->focusPolicy() & Qt::TabFocus) == 0 ||
               widget->focusProxy() != nullptr || widget == m_scroll || widget->window() != window();
    });
    if (stops.isEmpty()) {
        return QFrame::focusNextPrevChild(isNext);
    }
    const auto placeOf = [&](const QWidget* widget) {
        const bool isInList = m_scroll->isAncestorOf(widget);
        const QPoint middle = widget->mapTo(this, widget->rect().center());
        return std::tuple(isInList ? m_scroll->y() : middle.y(), middle.y(), middle.x());
    };
    std::ranges::stable_sort(stops, {}, placeOf);
    if (!isNext) {
        std::ranges::reverse(stops);
    }
    stops[(stops.indexOf(window()->focusWidget()) + 1) % stops.size()]->setFocus(isNext ? Qt::TabFocusReason
                                                                                        : Qt::BacktabFocusReason);
    return true;
}

void BlockEditor::keyPressEvent(QKeyEvent* event)
{
    event->key() == Qt::Key_Escape ? dismiss() : event->ignore();
}

} // namespace accelscope
