#include "views/answer/side_by_side_page.h"

#include "core/base/collections.h"
#include "views/answer/side_card.h"
#include "views/figures/choice_chips.h"
#include "views/figures/plot_view.h"
#include "views/look.h"
#include "views/text.h"

#include <QBoxLayout>
#include <QButtonGroup>
#include <QComboBox>
#include <QCoreApplication>
#include <QLabel>
#include <QMenu>
#include <QScrollArea>
#include <QToolButton>

namespace accelscope {

SideBySidePage::SideBySidePage(QWidget* parent)
    : QWidget(parent), m_colourings(new ChoiceChips), m_pictures(new QButtonGroup(this)), m_chips(new QHBoxLayout),
      m_subjects(new QComboBox), m_caption(makeLabel({}, "quiet")),
      m_move(makeFlatButton("Other conditions", "moveColumns", "The same columns for another workload, load or case")),
      m_add(makeFlatButton("Add a column", "addColumn")), m_scroll(new QScrollArea), m_row(new QHBoxLayout)
{
    setObjectName("sideBySide");
    m_subjects->setObjectName("sideLayer");
    m_subjects->setAccessibleName("The layer to compare");
    m_subjects->setSizeAdjustPolicy(QComboBox::AdjustToMinimumContentsLengthWithIcon);
    m_subjects->setMinimumContentsLength(16);
    m_subjects->hide();
    m_caption->setObjectName("sideCaption");
    m_caption->setSizePolicy(QSizePolicy::Ignored, QSizePolicy::Preferred);
    m_caption->setContentsMargins(space::small, 0, 0, 0);
    for (QToolButton* button : {m_move, m_add}) {
        setRole(button, "link");
        button->setIcon(icon(button == m_add ? "plus-lg" : "chevron-down", Role::Accent));
        button->setPopupMode(QToolButton::InstantPopup);
        button->setMenu(new QMenu(button));
    }
    m_chips->setSpacing(space::tight);

    auto* cards = new QWidget;
    m_row->setContentsMargins({});
    m_row->setSpacing(space::medium);
    auto* top = new QVBoxLayout(cards); // cards with little to show stay short
    top->setContentsMargins({});
    top->addLayout(m_row);
    top->addStretch(1);
    m_scroll->setWidget(cards);
    m_scroll->setWidgetResizable(true);
    m_scroll->setHorizontalScrollBarPolicy(Qt::ScrollBarAlwaysOff);
    m_scroll->setAccessibleName("The columns");
    auto* header = new QHBoxLayout;
    header->setSpacing(space::small);
    header->addLayout(m_chips);
    header->addWidget(m_subjects);
    header->addStretch(1);
    header->addWidget(m_move);
    header->addWidget(m_add);
    auto* column = new QVBoxLayout(this);
    column->setContentsMargins({});
    column->setSpacing(space::small);
    column->addLayout(header);
    auto* under = new QHBoxLayout;
    under->addWidget(m_caption, 1);
    under->addWidget(m_colourings, 0, Qt::AlignTop);
    column->addLayout(under);
    column->addWidget(m_scroll, 1);

    connect(m_add->menu(), &QMenu::aboutToShow, this, [this] { fillMenu(*m_add->menu(), m_page.columns.size()); });
    connect(m_move->menu(), &QMenu::aboutToShow, this, [this] {
        m_move->menu()->clear();
        for (const SideBySide::Offer& move : m_page.moves) {
            m_move->menu()->addAction(buttonText(move.label), this,
                                      [this, runs = move.runs] { emit runsPicked(runs, false); });
        }
    });
    connect(m_subjects, &QComboBox::textActivated, this,
            [this](const QString& text) { emit subjectChosen(text.toStdString()); });
    connect(m_colourings, &ChoiceChips::chosen, this, [this](const Figure& figure) {
        m_wantedColouring = figure.colour;
        emit contentWanted();
    });
    connect(m_pictures, &QButtonGroup::idClicked, this, [this](int index) {
        m_wantedPicture = m_page.pictures.at(static_cast<std::size_t>(index));
        emit contentWanted();
    });
}

void SideBySidePage::addCard()
{
    const std::size_t index = m_cards.size();
    SideCard* card = m_cards.emplace_back(new SideCard);
    card->setObjectName(QString("column:%1").arg(index + 1));
    m_row->addWidget(card, 1);
    auto* menu = new QMenu(card);
    card->button()->setMenu(menu);
    connect(menu, &QMenu::aboutToShow, this, [this, menu, index] { fillMenu(*menu, index); });
    connect(card->view(), &PlotView::blockClicked, this, &SideBySidePage::blockClicked);
    connect(card->view(), &PlotView::editChosen, this, &SideBySidePage::editChosen);
    connect(card->view(), &PlotView::subjectChosen, this, &SideBySidePage::subjectChosen);
    for (const auto viewOf : {&SideCard::view, &SideCard::timeline}) {
        const PlotView* view = (card->*viewOf)();
        connect(view, &PlotView::reported, this,
                [this](const QString& text) { m_caption->setText(text.isEmpty() ? toQt(m_page.caption) : text); });
        connect(view, &PlotView::viewMoved, this, [this, card, view, viewOf] {
            for (const SideCard* other : m_cards) {
                if (other != card) {
                    (other->*viewOf)()->followView(*view);
                }
            }
        });
    }
}

void SideBySidePage::setNumbers(SideBySide page)
{
    if (!std::ranges::equal(page.columns, m_page.columns, {}, &SideColumn::label, &SideColumn::label)) {
        page.caption += " Working out the details…";
        setPage(std::move(page));
        return;
    }
    for (std::size_t index = 0; index < page.columns.size(); ++index) {
        m_cards[index]->setNumbers(page, index);
    }
}

void SideBySidePage::setPage(SideBySide page)
{
    m_page = std::move(page);
    while (m_cards.size() < m_page.columns.size()) {
        addCard();
    }
    for (std::size_t index = 0; index < m_cards.size(); ++index) {
        m_cards[index]->setVisible(index < m_page.columns.size());
        if (index < m_page.columns.size()) {
            m_cards[index]->setColumn(m_page, index);
        }
    }
    if (m_page.columns.size() == 1) {
        m_page.caption =
            "Give a setting a second value, or compare with an experiment from the history, to fill the next column.";
    }
    if (!m_page.columns.empty() && m_page.columns.front().picture) {
        const QString invitation = m_cards.front()->view()->renderer().features().invitation;
        m_page.caption = QString(toQt(m_page.caption) + " " + invitation).trimmed().toStdString();
    }
    m_caption->setText(toQt(m_page.caption));
    m_move->setVisible(!m_page.moves.empty());
    m_add->setEnabled(m_page.columns.size() < mostColumns && !m_page.offers.empty());
    updateChoices();
    fitPictures();
    emit picturesChanged();
}

void SideBySidePage::updateChoices()
{
    for (int index = 0; index < std::max<qsizetype>(std::ssize(m_page.pictures), m_pictures->buttons().size());
         ++index) {
        if (m_pictures->button(index) == nullptr) {
            m_pictures->addButton(makeChip({}), index);
            m_pictures->button(index)->setObjectName(QString("picture:%1").arg(index + 1));
            m_chips->addWidget(m_pictures->button(index));
        }
        QAbstractButton* chip = m_pictures->button(index);
        chip->setVisible(index < std::ssize(m_page.pictures) && m_page.pictures.size() > 1);
        if (index < std::ssize(m_page.pictures)) {
            chip->setText(buttonText(m_page.pictures[static_cast<std::size_t>(index)]));
            chip->setChecked(m_page.pictures[static_cast<std::size_t>(index)] == m_page.picture);
        }
    }
    const auto pictured =
        std::ranges::find_if(m_page.columns, [](const SideColumn& one) { return one.picture != nullptr; });
    m_colourings->setChoices(pictured != m_page.columns.end() ? pictured->picture->choices
                                                              : std::vector<FigureChoice>());
    m_subjects->clear();
    for (const std::string& subject : m_page.subjects) {
        m_subjects->addItem(toQt(subject));
    }
    m_subjects->setCurrentText(toQt(m_page.subject));
    m_subjects->setVisible(m_page.subjects.size() > 1);
}

/// All get one size, so that their axes and what follows them stay level.
void SideBySidePage::fitPictures()
{
    const int count = std::max(1, static_cast<int>(m_page.columns.size()));
    const int room = (width() - (count + 1) * space::medium) / count - space::large - space::medium - 2;
    int tallest = 0;
    int least = 0;
    int timelines = 0;
    for (std::size_t index = 0; index < m_page.columns.size(); ++index) {
        if (m_page.columns[index].picture) {
            tallest = std::max(tallest, m_cards[index]->view()->suitableHeight(room));
            least = std::max(least, m_cards[index]->view()->leastHeight(room));
        }
        if (m_page.columns[index].timeline) {
            timelines = std::max(timelines, m_cards[index]->timeline()->leastHeight(room));
        }
    }
    if (timelines > 0) {                                 // A machine gives way, so that its timeline is in view too.
        const int numbers = 19 * fontInfo().pixelSize(); // with the title and the caption
        tallest = std::clamp(height() - numbers - timelines, std::min(least, tallest), tallest);
    }
    for (const SideCard* card : m_cards) {
        card->view()->setFixedSize(std::max(room, 0), tallest);
        card->timeline()->setFixedSize(std::max(room, 0), timelines);
        card->layout()->activate();
    }
    // Posted requests would climb one level at a time, with overlapping parts painted in between.
    m_scroll->widget()->layout()->activate();
    QEvent request(QEvent::LayoutRequest);
    QCoreApplication::sendEvent(m_scroll, &request);
}

void SideBySidePage::fillMenu(QMenu& menu, std::size_t column)
{
    menu.clear();
    if (column < m_page.columns.size()) {
        menu.addAction("Make it the baseline", this, [this, selector = m_page.columns[column].selector] {
            replace(m_page.columns.size(), {}); // so that the columns stay, whatever the answer then names
            emit baselinePinned(selector);
        });
        menu.addAction("Remove this column", this, [this, column] { replace(column, {}); })
            ->setEnabled(m_page.columns.size() > 2);
        menu.addSeparator();
    }
    for (const SideBySide::Offer& offer : m_page.offers) {
        menu.addAction((column < m_page.columns.size() ? "Show " : "") + buttonText(offer.label), this,
                       [this, column, runs = offer.runs] { replace(column, runs); });
    }
    menu.addSeparator();
    menu.addAction("Or select runs in a figure or in the table")->setEnabled(false);
}

void SideBySidePage::replace(std::size_t column, std::vector<std::size_t> runs)
{
    for (std::size_t index = 0; index < m_page.columns.size(); ++index) {
        if (index != column) {
            runs.insert(runs.end(), m_page.columns[index].runs.begin(), m_page.columns[index].runs.end());
        }
    }
    emit runsPicked(runs, false);
}

void SideBySidePage::showEvent(QShowEvent* /*event*/)
{
    emit contentWanted();
}

void SideBySidePage::resizeEvent(QResizeEvent* /*event*/)
{
    fitPictures();
}

} // namespace accelscope
