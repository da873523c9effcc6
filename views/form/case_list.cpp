#include "views/form/case_list.h"

#include "views/form/study_edits.h"
#include "views/line_label.h"
#include "views/look.h"
#include "views/text.h"

#include <QBoxLayout>
#include <QInputDialog>
#include <QMenu>
#include <QPushButton>
#include <QToolButton>

namespace accelscope {
namespace {

/// A button as large as its layout needs.
class CaseCard final : public QPushButton {
public:
    [[nodiscard]] QSize sizeHint() const override { return layout()->sizeHint(); }
    [[nodiscard]] QSize minimumSizeHint() const override { return layout()->minimumSize(); }
};

} // namespace

CaseList::CaseList(const FormModel& model)
    : m_model(model), m_caption(makeLabel("Cases", "caption")), m_column(new QVBoxLayout(this))
{
    setObjectName("caseList");
    QToolButton* add =
        makeFlatButton("Add a case", "cases", "Set another configuration, or another simulator, beside this one");
    setRole(add, "link");
    add->setIcon(icon("plus-lg", Role::Accent));
    add->setIconSize({12, 12});
    add->setMenu(new QMenu(add));
    add->setPopupMode(QToolButton::InstantPopup);
    m_column->setContentsMargins({});
    m_column->setSpacing(space::tight + 2);
    m_column->addWidget(m_caption);
    m_column->addWidget(add, 0, Qt::AlignLeft);
    connect(add->menu(), &QMenu::aboutToShow, this, [this, add] { fillAddMenu(*add->menu()); });
}

void CaseList::addRow()
{
    const std::size_t index = m_rows.size();
    auto* card = new CaseCard;
    setRole(card, "card");
    card->setCheckable(true);
    auto* name = new LineLabel("name", Qt::AlignLeft);
    name->setFont(fontOf(Type::Strong));
    QLabel* overrides = makeLabel({}, "small");
    overrides->setObjectName("overrides");
    QToolButton* more = makeIconButton("three-dots", "caseMenu", "Rename or remove this case");
    more->setIconSize({12, 12});
    more->setMenu(new QMenu(more));
    more->setPopupMode(QToolButton::InstantPopup);
    more->menu()->addAction("Rename…", this, [this, index] { rename(index); });
    more->menu()->addAction("Remove", this, [this, index] {
        Study study = m_model.study();
        const QString what = "remove the case " + toQt(study.cases.at(index).name);
        removeCase(study, index, m_model.catalog());
        emit chosen(std::nullopt);
        emit edited(study, what);
    });

    auto* grid = new QGridLayout(card);
    grid->setContentsMargins(space::small + 2, space::tight, space::tight, space::small);
    grid->setSpacing(0);
    grid->addWidget(name, 0, 0);
    grid->addWidget(more, 0, 1);
    grid->addWidget(overrides, 1, 0, 1, 2);
    QSizePolicy policy(QSizePolicy::Preferred, QSizePolicy::Preferred);
    policy.setHeightForWidth(true);
    card->setSizePolicy(policy);
    m_column->insertWidget(m_column->count() - 1, card);
    m_rows.push_back(card);
    connect(card, &QPushButton::clicked, this,
            [this, index](bool isOn) { emit chosen(isOn ? std::optional(index) : std::nullopt); });
}

void CaseList::refresh()
{
    const std::vector<Case>& cases = m_model.study().cases;
    const std::size_t count = cases.size() > 1 ? cases.size() : 0;
    while (m_rows.size() < count) {
        addRow();
    }
    m_caption->setVisible(count > 0);
    for (std::size_t index = 0; index < m_rows.size(); ++index) {
        auto& card = *static_cast<QPushButton*>(m_rows[index]);
        const QString name = index < count ? toQt(cases[index].name) : QString();
        const QString overrides = index < count ? toQt(m_model.overridesOf(index)) : QString();
        card.setObjectName("case:" + name);
        card.setAccessibleName("Edit only the case " + name);
        card.setAccessibleDescription(overrides);
        card.setToolTip(m_model.scope() == index ? "Click to edit all cases again" : "Click to edit this case alone");
        card.findChild<QLabel*>("name")->setText(name);
        card.findChild<QLabel*>("overrides")->setText(overrides);
        card.setChecked(m_model.scope() == index);
        card.setVisible(index < count);
    }
}

void CaseList::fillAddMenu(QMenu& menu)
{
    const auto offer = [&](const QString& text, std::optional<std::size_t> original, const std::string& simulator) {
        menu.addAction(text, this, [this, original, simulator] {
            Study study = m_model.study();
            addCase(study, original, simulator);
            emit edited(study, "add the case " + toQt(study.cases.back().name));
            emit chosen(study.cases.size() > 1 ? std::optional(study.cases.size() - 1) : std::nullopt);
        });
    };
    menu.clear();
    const std::vector<Case>& cases = m_model.study().cases;
    if (cases.empty() && !m_model.descriptors().empty()) {
        offer("A copy of these settings", 0, {});
    }
    for (std::size_t index = 0; index < cases.size(); ++index) {
        offer(buttonText("A copy of " + cases[index].name), index, {});
    }
    menu.addSeparator();
    for (const auto& simulator : m_model.catalog().simulators()) {
        offer(buttonText(simulator->descriptor().title), std::nullopt, simulator->descriptor().id);
    }
}

void CaseList::rename(std::size_t index)
{
    Study study = m_model.study();
    const QString old = toQt(study.cases.at(index).name);
    renameCase(study, index,
               QInputDialog::getText(this, "Rename case", "Name", QLineEdit::Normal, old).trimmed().toStdString());
    emit edited(study, "rename the case " + old);
}

} // namespace accelscope
