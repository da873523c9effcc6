#include "views/gallery/file_page.h"

#include "views/browse/buttons.h"
#include "views/gallery/tile.h"
#include "views/look.h"
#include "views/text.h"

#include <QBoxLayout>
#include <QLabel>
#include <QScrollArea>
#include <QTableView>
#include <QToolButton>

namespace accelscope {

FilePage::FilePage(QWidget* parent)
    : QWidget(parent), m_name(makeLabel({}, "display")), m_summary(makeLabel({}, "quiet")),
      m_advice(makeLabel({}, "caption")), m_model(new PlainTableModel(this)), m_table(makeTableView(m_model)),
      m_offers(new TileGrid(200))
{
    m_summary->setObjectName("fileSummary");
    m_advice->setObjectName("fileAdvice");
    m_table->setObjectName("fileContent");
    m_table->setAccessibleName("What the file holds");
    QToolButton* back = makeBackButton("leaveFile");
    connect(back, &QToolButton::clicked, this, &FilePage::galleryWanted);

    auto* offers = new QWidget;
    auto* list = new QVBoxLayout(offers);
    list->setContentsMargins({});
    list->setSpacing(space::small);
    list->addWidget(m_advice);
    list->addLayout(m_offers);
    list->addStretch();
    m_offers->setSpacing(space::small);
    auto* scroll = new QScrollArea;
    scroll->setWidget(offers);
    scroll->setWidgetResizable(true);
    scroll->setFocusPolicy(Qt::NoFocus);
    scroll->setFixedWidth(380);
    QFrame* card = makeCard();
    (new QVBoxLayout(card))->addWidget(m_table);
    auto* row = new QHBoxLayout;
    row->setSpacing(space::wide);
    row->addWidget(scroll);
    row->addWidget(card, 1);
    row->addStretch();

    auto* column = new QVBoxLayout(this);
    column->setContentsMargins(space::wide + space::small, space::large, space::wide + space::small, space::wide);
    column->setSpacing(space::small);
    column->addWidget(back, 0, Qt::AlignLeft);
    column->addWidget(m_name);
    column->addWidget(m_summary);
    column->addSpacing(space::small);
    column->addLayout(row, 1);
}

void FilePage::setReading(const QString& fileName)
{
    m_name->setText(fileName);
    setContent({.remark = "Reading it, and trying it on each simulator…"}, {});
    m_advice->clear();
}

void FilePage::setContent(AnnotatedTable table, const std::vector<Offer>& offers)
{
    m_summary->setText(toQt(table.remark));
    m_table->parentWidget()->setVisible(table.table.rowCount() > 0);
    m_model->setTable(std::move(table));
    fitColumns(*m_table);
    m_offers->clear();
    bool hasOffer = false;
    for (const Offer& offer : offers) {
        auto* tile = new Tile(offer.name, {.title = offer.title,
                                           .detail = offer.detail,
                                           .iconName = offer.take ? "play-fill" : "slash-circle",
                                           .isAccented = offer.take != nullptr});
        tile->setEnabled(offer.take != nullptr);
        m_offers->addWidget(tile);
        if (offer.take) {
            connect(tile, &Tile::clicked, this, offer.take);
            if (!std::exchange(hasOffer, true) && isVisible()) {
                tile->show();
                tile->setFocus();
            }
        }
    }
    m_advice->setText(hasOffer ? "Choose what runs it" : "Nothing can run it. Mend it, and drop it again");
}

} // namespace accelscope
