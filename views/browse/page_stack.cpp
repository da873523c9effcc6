#include "views/browse/page_stack.h"

#include "views/browse/deck.h"
#include "views/look.h"
#include "views/text.h"

#include <QBoxLayout>
#include <QTabBar>

namespace accelscope {

PageStack::PageStack(QWidget* figures, QWidget* parent)
    : QWidget(parent), m_figures(figures), m_tabs(new QTabBar), m_row(new QHBoxLayout), m_stack(new Deck)
{
    m_tabs->setObjectName("figureTabs");
    m_tabs->setAccessibleName("Pages");
    m_tabs->setExpanding(false);
    m_row->setSpacing(space::tight);
    m_row->addWidget(m_tabs);
    m_row->addStretch(1);
    m_stack->addWidget(figures);
    auto* column = new QVBoxLayout(this);
    column->setContentsMargins({});
    column->setSpacing(space::small);
    column->addLayout(m_row);
    column->addWidget(m_stack, 1);
    connect(m_tabs, &QTabBar::currentChanged, this, &PageStack::choose);
    connect(m_stack, &QStackedWidget::currentChanged, this, &PageStack::pageShown);
    updateTabs();
}

void PageStack::addPage(const QString& title, QWidget* page, Place place)
{
    m_stack->addWidget(page);
    m_others.emplace_back(place, Tab{title, page});
    updateTabs();
}

void PageStack::addToRow(QWidget* widget, Qt::Alignment side)
{
    m_row->insertWidget(side == Qt::AlignLeft ? 1 : -1, widget);
}

void PageStack::setFigureTabs(const QStringList& tabs, const QString& current)
{
    if (tabs != m_figureTabs || current != m_figureTab) {
        m_figureTabs = tabs;
        m_figureTab = current;
        updateTabs();
    }
}

void PageStack::showPage(QWidget* page)
{
    m_stack->setCurrentWidget(page);
    updateTabs();
}

void PageStack::showTab(const QString& title)
{
    if (const qsizetype index = titles().indexOf(title); index >= 0) {
        m_tabs->setCurrentIndex(static_cast<int>(index));
    }
}

QWidget* PageStack::currentPage() const
{
    return m_stack->currentWidget();
}

QString PageStack::currentTitle() const
{
    return titles().value(m_tabs->currentIndex());
}

QStringList PageStack::titles() const
{
    QStringList all;
    for (const Tab& tab : m_shown) {
        all << tab.title;
    }
    return all;
}

void PageStack::choose(int index)
{
    const Tab tab = m_shown.at(static_cast<std::size_t>(index));
    m_stack->setCurrentWidget(tab.page);
    if (tab.page == m_figures) {
        m_figureTab = tab.title;
        emit figureTabChosen(tab.title);
    }
}

void PageStack::updateTabs()
{
    m_shown.clear();
    for (const QString& title : m_figureTabs.empty() ? QStringList{"Overview"} : m_figureTabs) {
        m_shown.push_back({title, m_figures});
    }
    std::ptrdiff_t early = 1;
    for (const auto& [place, tab] : m_others) {
        m_shown.insert(place == Place::Last ? m_shown.end() : m_shown.begin() + early++, tab);
    }
    const QSignalBlocker quiet(m_tabs);
    while (m_tabs->count() > std::ssize(m_shown)) {
        m_tabs->removeTab(m_tabs->count() - 1);
    }
    int current = 0;
    for (int index = 0; index < std::ssize(m_shown); ++index) {
        const Tab& tab = m_shown[static_cast<std::size_t>(index)];
        if (index == m_tabs->count()) {
            m_tabs->addTab({});
        }
        m_tabs->setTabText(index, buttonText(tab.title.toStdString()));
        if (tab.page == currentPage() && (tab.page != m_figures || tab.title == m_figureTab)) {
            current = index;
        }
    }
    m_tabs->setCurrentIndex(current);
}

} // namespace accelscope
