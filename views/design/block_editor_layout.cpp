// The part of BlockEditor that makes its widgets, and shows the controls' values in them.

#include "core/base/collections.h"
#include "core/base/text.h"
#include "core/study/value_set.h"
#include "views/design/block_editor.h"
#include "views/flow_layout.h"
#include "views/form/parameter_field.h"
#include "views/look.h"
#include "views/text.h"

#include <QBoxLayout>
#include <QLabel>
#include <QLineEdit>
#include <QScrollArea>
#include <QToolButton>

namespace accelscope {
namespace {

constexpr int editorWidthEms = 25;

QToolButton* makeEditorLink(const QString& text, const QString& name, const QString& tip = {})
{
    QToolButton* link = makeFlatButton(text, name, tip);
    setRole(link, "link");
    return link;
}

QLineEdit* makeNameLine(const QString& name, const QString& meaning)
{
    auto* line = new QLineEdit;
    line->setObjectName(name);
    line->setAccessibleName(meaning);
    line->setToolTip(meaning);
    line->setFont(fontOf(Type::Strong));
    return line;
}

/// Calls `take` once for each text that the user leaves in the line.
void onNewText(QLineEdit* line, const std::function<void(const std::string&)>& take)
{
    QObject::connect(line, &QLineEdit::editingFinished, line, [line, take] {
        if (line->isModified()) {
            line->setModified(false);
            take(line->text().trimmed().toStdString());
        }
    });
}

} // namespace

void BlockEditor::layOut()
{
    m_title = makeLabel({}, "heading");
    m_title->setObjectName("blockTitle");
    m_name = makeNameLine("blockName", "The name of this part");
    QToolButton* close = makeIconButton("x-lg", "closeBlock", "Close");
    m_fault = makeLabel({}, "error");
    m_fault->setObjectName("blockFault");
    m_error = makeLabel({}, "error");
    m_error->setObjectName("blockError");
    m_fault->hide();
    m_error->hide();
    m_scroll = new QScrollArea;
    m_scroll->setFixedHeight(space::wide);
    m_scroll->setWidgetResizable(true);
    m_scroll->setFocusPolicy(Qt::NoFocus);
    m_scroll->setHorizontalScrollBarPolicy(Qt::ScrollBarAlwaysOff);
    m_scroll->setBackgroundRole(QPalette::Base);

    auto* header = new QHBoxLayout;
    header->addWidget(m_title, 1);
    header->addWidget(m_name, 1);
    header->addWidget(close);
    auto* column = new QVBoxLayout(this);
    column->setSizeConstraint(QLayout::SetNoConstraint);
    column->setContentsMargins(space::large, space::medium, space::medium, space::medium);
    column->setSpacing(space::small);
    column->addLayout(header);
    column->addWidget(m_error);
    column->addWidget(m_fault);
    column->addWidget(m_scroll);
    column->addWidget(m_footer = makeFooter());

    connect(close, &QToolButton::clicked, this, [this] {
        setFocus(); // a value that is being typed comes first
        dismiss();
    });
    onNewText(m_name, [this](const std::string& name) {
        if (const Row* row = findBy(m_rows, DesignControl::Kind::Name, [](const Row& one) { return one.control.kind; });
            row != nullptr && name != row->control.text) {
            apply(DesignControl(row->control), name);
        }
    });
}

QWidget* BlockEditor::makeFooter()
{
    m_origin = makeLabel({}, "small");
    m_designName = makeNameLine("designName", "The name of your design");
    m_designName->setPlaceholderText("Name the copy");
    m_save = makeEditorLink("Save", "saveDesign", "Keep it for other studies");
    m_export = makeEditorLink("Export…", "exportDesign");
    auto* footer = new QFrame;
    footer->setObjectName("designBar");
    auto* row = new QHBoxLayout;
    row->setSpacing(space::tight);
    row->addWidget(m_designName, 1);
    row->addWidget(m_save);
    row->addWidget(m_export);
    auto* column = new QVBoxLayout(footer);
    column->setContentsMargins(0, space::small, 0, 0);
    column->setSpacing(space::tight);
    column->addWidget(m_origin);
    column->addLayout(row);

    const auto withDesign = [this](const std::function<void(const DesignEditor&)>& action) {
        attempt([&] {
            if (m_design && !m_target.block.empty()) {
                action(*m_design);
            }
        });
    };
    onNewText(m_designName, [this, withDesign](const std::string& name) {
        withDesign([&](const DesignEditor& design) {
            if (!name.empty() && name != design.name()) {
                emit edited(design.named(name), "name the design");
            }
        });
    });
    connect(m_save, &QToolButton::clicked, this, [this, withDesign] {
        setFocus(); // a name that is being typed comes first
        withDesign([this](const DesignEditor& design) { emit saveRequested(design.name(), design.exported()); });
    });
    connect(m_export, &QToolButton::clicked, this, [this, withDesign] {
        setFocus();
        withDesign([this](const DesignEditor& design) {
            const std::string& ending = design.parameter().extensions.front();
            const bool isFile = !design.isOwn() && design.name().ends_with(ending);
            emit exportRequested(m_export->toolTip(),
                                 (isFile ? "Copy of " : "") + design.name() + (isFile ? "" : ending),
                                 design.exported());
        });
    });
    return footer;
}

void BlockEditor::rebuild(const std::vector<DesignControl>& controls)
{
    auto* page = new QWidget;
    auto* column = new QVBoxLayout(page);
    column->setContentsMargins({});
    column->setSpacing(space::tight);
    auto* links = new QWidget;
    links->setLayout(new FlowLayout(space::tight));
    auto* actions = new QWidget;
    actions->setLayout(new FlowLayout(space::tight));
    m_sweep = makeEditorLink({}, "sweepBlock", "Any number can be swept: use its ⋯, or type 8,16,32 or 8..256:x2");
    m_more = makeEditorLink({}, "moreOfBlock");
    links->layout()->addWidget(m_sweep);
    links->layout()->addWidget(m_more);
    m_rows = mapped<Row>(controls, [](const DesignControl& control) { return Row{control}; });
    for (const bool isMinor : {false, true}) {
        for (std::size_t index = 0; index < m_rows.size(); ++index) {
            Row& row = m_rows[index];
            if (row.control.isMinor == isMinor && row.control.kind != DesignControl::Kind::Name) {
                row.widget = makeRow(index);
                (row.control.kind == DesignControl::Kind::Action ? actions->layout() : column)->addWidget(row.widget);
            }
        }
    }
    if (controls.empty()) {
        column->addWidget(makeLabel("It has no settings of its own.", "quiet"));
    }
    column->addWidget(links);
    column->addWidget(actions);
    actions->setVisible(actions->layout()->count() > 0);
    if (QWidget* old = m_scroll->widget()) {
        // First, since a control that loses the focus would report an edit of a row that is gone.
        for (QObject* child : old->findChildren<QObject*>()) {
            child->disconnect(this);
        }
        m_scroll->takeWidget()->hide();
        setFocus();
        old->deleteLater(); // one of its widgets may be the caller
    }
    m_scroll->setWidget(page);
    page->setAutoFillBackground(false);
    page->installEventFilter(this);

    connect(m_more, &QToolButton::clicked, this, [this] {
        m_showsAll = !m_showsAll;
        refresh();
    });
    connect(m_sweep, &QToolButton::clicked, this, [this] {
        if (const auto sweeping = m_sweeping) {
            apply(sweeping->first, sweeping->second);
        }
    });
}

QWidget* BlockEditor::makeRow(std::size_t index)
{
    const DesignControl control = m_rows[index].control;
    const Parameter& parameter = control.parameter;
    if (control.kind == DesignControl::Kind::OneOf || control.kind == DesignControl::Kind::AnyOf) {
        return makeChoices(index);
    }
    if (control.kind == DesignControl::Kind::Action) {
        QToolButton* button =
            makeFlatButton(buttonText(parameter.label), toQt(parameter.name), tooltipText(parameter.help));
        setRole(button, "action");
        connect(button, &QToolButton::clicked, this, [this, control] { apply(control, {}); });
        return button;
    }
    auto* field = new ParameterField(parameter, false);
    connect(field, &ParameterField::edited, this,
            [this, control](const std::string& text) { apply(control, std::string(text)); });
    connect(field, &ParameterField::previewed, this, [this, control](const std::string& text) {
        attempt([&] { emit previewed(editOf(control, text).study); });
    });
    connect(field, &ParameterField::previewDropped, this, [this] { emit edited(m_model.study(), {}); });
    connect(field, &ParameterField::restored, this, [this, control] {
        static_cast<void>(stateOf(control));
        emit edited(m_model.withOriginal(control.setting), "restore " + toQt(control.parameter.label));
    });
    return field;
}

QWidget* BlockEditor::makeChoices(std::size_t index)
{
    const Parameter& parameter = m_rows[index].control.parameter;
    auto* chips = new QWidget;
    chips->setLayout(new FlowLayout(space::tight));
    for (const Choice& choice : parameter.choices) {
        QToolButton* chip = makeChip(toQt(choice.label.empty() ? choice.name : choice.label));
        chip->setObjectName(toQt(choice.name));
        chips->layout()->addWidget(chip);
        connect(chip, &QToolButton::clicked, this, [this, index, word = choice.name] {
            const DesignControl control = m_rows[index].control;
            std::vector<std::string> words = splitSet(control.kind == DesignControl::Kind::AnyOf ? control.text : "");
            if (std::erase(words, word) == 0) {
                words.push_back(word);
            }
            std::erase(words, "");
            joinSet(words) == control.text ? refresh() : apply(control, joinSet(words));
        });
    }
    QLabel* remark = makeLabel({}, "small");
    remark->setObjectName("remark");
    auto* whole = new QWidget;
    whole->setObjectName(toQt(parameter.name));
    whole->setToolTip(tooltipText(parameter.help));
    auto* column = new QVBoxLayout(whole);
    column->setContentsMargins(0, space::tight, 0, space::tight);
    column->setSpacing(space::tight);
    column->addWidget(makeLabel(toQt(parameter.label), "quiet"));
    column->addWidget(chips);
    column->addWidget(remark);
    return whole;
}

void BlockEditor::display(const Row& row)
{
    const DesignControl& control = row.control;
    if (control.kind == DesignControl::Kind::Name) {
        if (!m_name->isModified()) {
            m_name->setText(toQt(control.text));
        }
        return;
    }
    row.widget->setVisible(m_showsAll || !control.isMinor);
    if (auto* field = qobject_cast<ParameterField*>(row.widget)) {
        field->display(stateOf(control));
    } else if (auto* remark = row.widget->findChild<QLabel*>("remark")) {
        remark->setText(toQt(control.remark));
        remark->setVisible(!control.remark.empty());
        for (QToolButton* chip : row.widget->findChildren<QToolButton*>()) {
            chip->setChecked(contains(splitSet(control.text), chip->objectName().toStdString()));
        }
    }
}

/// It is as tall as its content, and scrolls if its parent is not.
void BlockEditor::fit()
{
    const QWidget* page = m_scroll->widget();
    if (page == nullptr) {
        return;
    }
    const int wide = editorWidthEms * fontInfo().pixelSize();
    const QMargins margins = layout()->contentsMargins() + contentsMargins();
    const auto heightOf = [](const QLayout& column, int width) {
        return column.hasHeightForWidth() ? column.totalHeightForWidth(width) : column.totalSizeHint().height();
    };
    const int content = heightOf(*page->layout(), wide - margins.left() - margins.right());
    const int frame = heightOf(*layout(), wide) - m_scroll->minimumHeight();
    const int room = std::max(parentWidget()->height() - frame - 2 * space::small, 4 * space::wide);
    m_scroll->setVerticalScrollBarPolicy(content > room ? Qt::ScrollBarAlwaysOn : Qt::ScrollBarAlwaysOff);
    m_scroll->setFixedHeight(std::min(content, room));
    resize(wide, frame + std::min(content, room));
    emit changed();
}

} // namespace accelscope
