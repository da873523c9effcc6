#include "views/browse/gallery.h"

#include "views/flow_layout.h"
#include "views/look.h"
#include "views/text.h"

#include <QBoxLayout>
#include <QLabel>
#include <QPushButton>
#include <QToolButton>

namespace accelscope {
namespace {

QPushButton* makeCard(const BundledStudy& bundled)
{
    auto* card = new QPushButton;
    card->setObjectName("study:" + toQt(bundled.name));
    card->setProperty("role", "card");
    card->setAccessibleName(toQt(bundled.study.question));
    card->setToolTip(tooltipText(bundled.study.description + "\naccelscope run " + bundled.name));
    card->setCursor(Qt::PointingHandCursor);
    card->setAutoDefault(true);
    card->setFixedSize(QSize(56, 14) * card->fontInfo().pixelSize() / 2);
    auto* column = new QVBoxLayout(card);
    column->setContentsMargins(12, 10, 12, 8);
    column->addWidget(makeLabel(toQt(bundled.study.question), "heading"));
    column->addStretch();
    column->addWidget(makeLabel(toQt(bundled.study.title), "quiet"));
    return card;
}

} // namespace

Gallery::Gallery(const Catalog& catalog, QWidget* parent) : QScrollArea(parent)
{
    auto* page = new QWidget;
    auto* column = new QVBoxLayout(page);
    column->setContentsMargins(24, 18, 24, 18);
    column->addWidget(makeLabel("What would you like to find out?", "title"));
    column->addWidget(
        makeLabel("Pick a study to see its results, then change anything. Or drop a network, a trace, a study or an "
                  "exported figure here.",
                  "quiet"));

    const std::vector<BundledStudy> studies = bundledStudies(catalog);
    const auto addGroup = [&](const QString& title, const std::string& simulator) {
        auto* header = new QHBoxLayout;
        QLabel* heading = makeLabel(title, "heading");
        heading->setWordWrap(false);
        header->addWidget(heading);
        if (!simulator.empty()) {
            QToolButton* blank = makeFlatButton("Start from its defaults ›", "simulator:" + toQt(simulator));
            connect(blank, &QToolButton::clicked, this, [this, simulator] { emit chosen({.simulator = simulator}); });
            header->addWidget(blank);
        }
        header->addStretch();
        auto* cards = new FlowLayout(8);
        for (const BundledStudy& bundled : studies) {
            if (bundled.study.simulator == simulator) {
                QPushButton* card = makeCard(bundled);
                connect(card, &QPushButton::clicked, this, [this, study = bundled.study] { emit chosen(study); });
                cards->addWidget(card);
            }
        }
        column->addSpacing(10);
        column->addLayout(header);
        column->addLayout(cards);
    };
    for (const auto& simulator : catalog.simulators()) {
        addGroup(toQt(simulator->descriptor().title), simulator->descriptor().id);
    }
    if (!studies.empty() && studies.back().study.simulator.empty()) {
        addGroup("Across simulators", {});
    }
    column->addStretch();
    setWidget(page);
    setWidgetResizable(true);
    setFrameShape(QFrame::NoFrame);
    setHorizontalScrollBarPolicy(Qt::ScrollBarAlwaysOff);
}

} // namespace accelscope
