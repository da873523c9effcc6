#include "views/answer/side_card.h"

#include "core/base/collections.h"
#include "core/base/text.h"
#include "views/answer/number_groups.h"
#include "views/figures/plot_view.h"
#include "views/look.h"
#include "views/tables/run_table_model.h"
#include "views/text.h"

#include <QBoxLayout>
#include <QEvent>
#include <QLabel>
#include <QToolButton>

namespace accelscope {

SideCard::SideCard(QWidget* parent)
    : QFrame(parent), m_marker(new QLabel), m_title(makeLabel({}, "title")), m_role(makeLabel({}, "badge")),
      m_button(makeIconButton("three-dots", "columnMenu", "Change this column")),
      m_whole(new NumberGroupView(NumberGroupView::Form::Large)),
      m_layer(new NumberGroupView(NumberGroupView::Form::Small)), m_pictureTitle(makeLabel({}, "strong")),
      m_view(new PlotView), m_timeline(new PlotView), m_parts(new QVBoxLayout), m_notes(makeLabel({}, "warning"))
{
    setRole(this, "card");
    setSizePolicy(QSizePolicy::Ignored, QSizePolicy::Preferred); // columns are equally wide
    m_title->setObjectName("columnTitle");
    m_title->setSizePolicy(QSizePolicy::Ignored, QSizePolicy::Preferred);
    m_title->setWordWrap(true);
    m_view->setObjectName("sidePicture");
    m_timeline->setObjectName("sideTimeline");
    m_whole->setObjectName("keyNumbers");
    m_layer->setObjectName("layerNumbers");
    m_notes->setObjectName("columnNotes");
    m_button->setPopupMode(QToolButton::InstantPopup);
    m_parts->setSpacing(space::medium);
    auto* header = new QHBoxLayout;
    header->setSpacing(space::small);
    header->addWidget(m_marker);
    header->addWidget(m_title, 1);
    header->addWidget(m_role, 0, Qt::AlignVCenter);
    header->addWidget(m_button);
    auto* column = new QVBoxLayout(this);
    column->setContentsMargins(space::large, space::medium, space::medium, space::medium);
    column->setSpacing(space::small);
    column->addLayout(header);
    for (QWidget* widget : std::initializer_list<QWidget*>{m_whole, m_pictureTitle, m_view, m_timeline, m_layer}) {
        column->addWidget(widget);
        widget->hide();
    }
    column->addLayout(m_parts);
    column->addWidget(m_notes);
    column->addStretch(1);
}

void SideCard::setNumbers(const SideBySide& page, std::size_t index)
{
    const SideColumn& column = page.columns[index];
    m_style = column.style;
    setAccessibleName(toQt(column.label));
    m_marker->setPixmap(markerOf(m_style));
    m_title->setText(toQt(column.label));
    // Long titles wrap, and all get the same lines, so that the numbers below stay level.
    const std::size_t longest =
        std::ranges::max(mapped<std::size_t>(page.columns, [](const SideColumn& one) { return one.label.size(); }));
    const bool isLong = longest * page.columns.size() > 56;
    m_title->setFont(fontOf(isLong ? Type::Strong : Type::Title));
    m_title->setMinimumHeight(isLong ? 2 * m_title->fontMetrics().lineSpacing() : 0);
    m_role->setText(page.startsWithBaseline ? "baseline" : "reference");
    m_role->setVisible(index == 0 && page.columns.size() > 1);
    m_button->setVisible(page.columns.size() > 1);
    m_whole->setGroup(column.whole, m_style);
    m_notes->setText(toQt(joined(column.notes, "\n")));
    m_notes->setVisible(!column.notes.empty());
}

void SideCard::setColumn(const SideBySide& page, std::size_t index)
{
    setNumbers(page, index);
    const SideColumn& column = page.columns[index];
    m_layer->setGroup(column.layer, m_style);
    m_pictureTitle->setText(toQt(page.picture));
    m_pictureTitle->setVisible(column.picture && page.pictures.size() == 1);
    m_view->setVisible(column.picture != nullptr);
    if (column.picture) {
        m_view->setPlot(column.picture);
        m_view->setAccessibleName(toQt(page.picture + " of " + column.label));
    }
    m_timeline->setVisible(column.timeline != nullptr);
    if (column.timeline) {
        m_timeline->setPlot(column.timeline);
        m_timeline->setAccessibleName(toQt(page.timeline + " of " + column.label));
    }
    while (m_breakdowns.size() < column.breakdowns.size()) {
        m_parts->addWidget(m_breakdowns.emplace_back(new NumberGroupView(NumberGroupView::Form::Bars)));
        m_breakdowns.back()->setObjectName("breakdown");
    }
    for (std::size_t part = 0; part < m_breakdowns.size(); ++part) {
        m_breakdowns[part]->setGroup(part < column.breakdowns.size() ? column.breakdowns[part] : NumberGroup(),
                                     m_style);
    }
}

void SideCard::changeEvent(QEvent* event)
{
    if (event->type() == QEvent::PaletteChange) {
        m_marker->setPixmap(markerOf(m_style));
    }
    QFrame::changeEvent(event);
}

} // namespace accelscope
