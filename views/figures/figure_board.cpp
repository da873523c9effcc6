#include "views/figures/figure_board.h"

#include "core/base/collections.h"
#include "core/plot/plot_builder.h"
#include "views/look.h"
#include "views/text.h"

#include <QBoxLayout>
#include <QCoreApplication>
#include <QScrollArea>

#include <algorithm>

namespace accelscope {
namespace {

/// A wide card has a row to itself. The others fill rows as evenly as they can, in their order.
std::vector<std::vector<FigureCard*>> intoRows(const std::vector<FigureCard*>& cards, std::size_t mostColumns)
{
    auto narrow =
        static_cast<std::size_t>(std::ranges::count_if(cards, [](const FigureCard* card) { return !card->isWide(); }));
    std::vector<std::vector<FigureCard*>> rows;
    std::size_t open = 0;
    std::size_t places = 0; // that are left in the open row
    for (FigureCard* card : cards) {
        if (card->isWide()) {
            rows.push_back({card});
            continue;
        }
        if (places == 0) {
            const std::size_t rowsLeft = (narrow + mostColumns - 1) / mostColumns;
            places = (narrow + rowsLeft - 1) / rowsLeft;
            open = rows.size();
            rows.emplace_back();
        }
        rows[open].push_back(card);
        --places;
        --narrow;
    }
    return rows;
}

} // namespace

FigureBoard::FigureBoard(QWidget* parent) : QWidget(parent), m_scroll(new QScrollArea), m_rows(new QVBoxLayout)
{
    auto* page = new QWidget;
    page->setLayout(m_rows);
    m_rows->setContentsMargins({});
    m_rows->setSpacing(space::medium);
    m_scroll->setWidget(page);
    m_scroll->setWidgetResizable(true);
    m_scroll->setFocusPolicy(Qt::NoFocus);
    m_scroll->setFrameShape(QFrame::NoFrame);
    m_scroll->setHorizontalScrollBarPolicy(Qt::ScrollBarAlwaysOff);

    auto* column = new QVBoxLayout(this);
    column->setContentsMargins({});
    column->addWidget(m_scroll);
}

void FigureBoard::setPlots(std::vector<Figure> figures, std::vector<std::shared_ptr<const Plot>> plots)
{
    m_figures = std::move(figures);
    m_plots = std::move(plots);
    const std::string before = m_tab;
    updateTabs();
    updateCards();
    if (m_tab != before) {
        emit tabShown();
    }
}

void FigureBoard::setSelection(const std::vector<bool>& selected)
{
    m_selected = selected;
    for (FigureCard* card : m_shown) {
        card->view()->setSelection(selected);
    }
}

void FigureBoard::setSubject(const std::string& subject)
{
    m_subject = subject;
    for (FigureCard* card : m_shown) {
        card->view()->setSubject(subject);
    }
}

void FigureBoard::setEdited(const std::string& figure)
{
    m_edited = figure;
    for (const auto& [name, card] : m_cards) {
        card->setCurrent(name == figure);
    }
    revealEdited();
}

void FigureBoard::showTab(const std::string& tab)
{
    m_tab = tab;
    if (!m_figures.empty()) {
        updateTabs();
        updateCards();
        emit tabShown();
    }
}

std::shared_ptr<const Plot> FigureBoard::currentPlot() const
{
    const auto used = std::ranges::find_if(m_shown, [&](const FigureCard* card) {
        return card->view()->hasFocus() || card->plot()->figure.name == m_edited;
    });
    if (used != m_shown.end()) {
        return (*used)->plot();
    }
    return m_shown.empty() ? nullptr : m_shown.front()->plot();
}

std::shared_ptr<const Plot> FigureBoard::asZoomed(Plot plot) const
{
    if (const auto card = m_cards.find(plot.figure.name); card != m_cards.end()) {
        applyZoom(plot, card->second->view()->zoom());
        plot.focus.momentNs = card->second->view()->canvas().scene().momentNs;
    }
    return std::make_shared<const Plot>(std::move(plot));
}

void FigureBoard::resizeEvent(QResizeEvent* /*event*/)
{
    arrange();
}

bool FigureBoard::isOffered(std::size_t index) const
{
    const Figure& figure = m_figures[index];
    const bool isInViewAndFiltered = !figure.filter.empty() && m_cards.contains(figure.name);
    return !m_plots[index] || m_plots[index]->problem.empty() || figure.name == m_edited || isInViewAndFiltered;
}

void FigureBoard::updateTabs()
{
    QStringList names;
    for (std::size_t index = 0; index < m_figures.size(); ++index) {
        // The figure being edited may have been moved to another tab.
        if (m_figures[index].name == m_edited && m_cards.contains(m_edited) &&
            m_cards[m_edited]->plot()->figure.tab == m_tab) {
            m_tab = m_figures[index].tab;
        }
        if (isOffered(index) && !names.contains(toQt(m_figures[index].tab))) {
            names << toQt(m_figures[index].tab);
        }
    }
    if (!names.contains(toQt(m_tab)) && !names.empty()) {
        m_tab = names.front().toStdString();
    }
    m_tabs = names;
    emit tabsChanged();
}

FigureCard* FigureBoard::cardFor(const std::string& name)
{
    FigureCard*& card = m_cards[name];
    if (card == nullptr) {
        card = new FigureCard(m_scroll->widget());
        card->setCurrent(name == m_edited);
        connect(card, &FigureCard::editRequested, this, [this, name] { emit editRequested(name); });
        connect(card, &FigureCard::exportRequested, this,
                [this, name] { emit exportRequested(m_cards[name]->plot()); });
        connect(card, &FigureCard::edited, this, [this, card](const Figure& changed) {
            const std::shared_ptr<const Plot> shown = card->plot();
            emit figureEdited(changed, shown->figure);
        });
        connect(card, &FigureCard::subjectChosen, this, &FigureBoard::subjectChosen);
        connect(card->view(), &PlotView::subjectChosen, this, &FigureBoard::subjectChosen);
        connect(card->view(), &PlotView::runsPicked, this, &FigureBoard::runsPicked);
        connect(card->view(), &PlotView::runOpened, this, &FigureBoard::runOpened);
        connect(card->view(), &PlotView::blockClicked, this, &FigureBoard::blockClicked);
        connect(card->view(), &PlotView::editChosen, this, &FigureBoard::editChosen);
    }
    return card;
}

void FigureBoard::updateCards()
{
    m_shown.clear();
    for (std::size_t index = 0; index < m_figures.size(); ++index) {
        const Figure& figure = m_figures[index];
        if (figure.tab != m_tab || !isOffered(index)) {
            continue;
        }
        // Until its new plot is built, a card keeps the old one, so that nothing flickers.
        if (m_plots[index] || m_cards.contains(figure.name)) {
            m_shown.push_back(cardFor(figure.name));
            m_shown.back()->view()->setSelection(m_selected);
            m_shown.back()->view()->setSubject(m_subject);
            m_shown.back()->setPlot(m_plots[index] ? m_plots[index] : m_shown.back()->plot());
        }
    }
    std::erase_if(m_cards, [this](const auto& entry) {
        const bool isGone = !contains(m_shown, entry.second);
        if (isGone) {
            m_arranged.clear();
            entry.second->hide();
            entry.second->setObjectName({});
            entry.second->deleteLater();
        }
        return isGone;
    });
    arrange();
}

void FigureBoard::arrange()
{
    const int room = width() - 10; // beside a scroll bar
    const int columns = std::clamp(room / (30 * fontInfo().pixelSize()), 1, m_shown.size() > 4 ? 3 : 2);
    const std::vector<std::vector<FigureCard*>> rows = intoRows(m_shown, static_cast<std::size_t>(columns));
    bool hasMoved = rows != m_arranged;
    for (const std::vector<FigureCard*>& row : rows) {
        for (FigureCard* card : row) {
            const int before = card->view()->minimumHeight();
            card->fitTo((room + space::medium) / static_cast<int>(row.size()) - space::medium);
            hasMoved = hasMoved || card->view()->minimumHeight() != before;
        }
    }
    if (rows != m_arranged || rows.empty()) {
        while (m_rows->count() > 0) {
            delete m_rows->takeAt(0);
        }
        for (const std::vector<FigureCard*>& row : rows) {
            auto* line = new QHBoxLayout;
            m_rows->addLayout(line, row.front()->plot()->figure.top == 0 ? 0 : 1); // A strip gains nothing by height.
            for (FigureCard* card : row) {
                line->addWidget(card, 1);
                card->show();
            }
        }
        m_arranged = rows;
    }
    if (hasMoved) { // Left to Qt, each level would follow a frame after the one inside it.
        std::ranges::for_each(m_shown, [](FigureCard* card) { card->layout()->activate(); });
        m_rows->activate();
        QEvent request(QEvent::LayoutRequest);
        QCoreApplication::sendEvent(m_scroll, &request);
    }
    revealEdited();
}

void FigureBoard::revealEdited()
{
    if (const auto card = m_cards.find(m_edited); card != m_cards.end()) {
        m_scroll->ensureWidgetVisible(card->second, 0, 0);
    }
}

} // namespace accelscope
