#pragma once

#include "core/study/study.h"
#include "views/tables/plain_table_model.h"

#include <QWidget>

class QLabel;

namespace accelscope {

class TileGrid;

/// Shows what a user's file holds, such as a network's layers, beside what can be done with it.
class FilePage final : public QWidget {
    Q_OBJECT

public:
    struct Offer {
        QString name; ///< of its button
        QString title;
        QString detail;
        std::function<void()> take; ///< empty if it is not possible, and then `detail` says why
    };

    explicit FilePage(QWidget* parent = nullptr);

    /// Empties the page, and says that the file is being read.
    void setReading(const QString& fileName);
    /// The table's remark sums the file up.
    void setContent(AnnotatedTable table, const std::vector<Offer>& offers);

signals:
    void galleryWanted();

private:
    QLabel* m_name;
    QLabel* m_summary;
    QLabel* m_advice;
    PlainTableModel* m_model;
    QTableView* m_table;
    TileGrid* m_offers;
};

} // namespace accelscope
