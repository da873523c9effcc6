#include "views/paper/value_table.h"

#include "core/base/collections.h"
#include "core/compare/comparison.h"
#include "core/io/terms.h"
#include "core/model/declarations.h"
#include "views/look.h"
#include "views/text.h"

#include <QComboBox>
#include <QHeaderView>
#include <QLineEdit>
#include <QStyledItemDelegate>

#include <algorithm>

namespace accelscope {
namespace {

/// A word of the paper's file, and how it is shown.
using LabelledWords = std::vector<std::pair<std::string, std::string>>;

/// The first column has the result, and the others follow namedValueKeys.
std::string NamedValue::* memberInColumn(int column)
{
    return namedValueKeys.at(static_cast<std::size_t>(column - 1)).second;
}

/// Each value of each axis, and then single runs.
LabelledWords filtersOf(const Comparison& comparison)
{
    constexpr std::size_t mostRuns = 200;
    const std::size_t runs = std::min(comparison.runs().size(), mostRuns);
    LabelledWords filters{{"", "All runs"}};
    for (const std::string& axis : comparison.axes()) {
        for (std::size_t run = 0; run < runs; ++run) {
            if (const Value value = comparison.field(run, axis); !value.isMissing()) {
                addUnique(filters, {equalityTerm(axis, value.toString()), comparison.standaloneLabel(axis, value)});
            }
        }
    }
    for (std::size_t run = 0; comparison.axes().size() > 1 && run < runs; ++run) {
        filters.emplace_back(comparison.selectorOf(run), comparison.runLabel(run));
    }
    return filters;
}

} // namespace

class ValueTable::Choices final : public QStyledItemDelegate {
public:
    using QStyledItemDelegate::QStyledItemDelegate;

    void set(LabelledWords words) { m_words = std::move(words); }

    [[nodiscard]] QString displayText(const QVariant& value, const QLocale& /*locale*/) const override
    {
        const auto* known = findBy(m_words, value.toString().toStdString(), &LabelledWords::value_type::first);
        return known != nullptr ? toQt(known->second) : value.toString();
    }

    QWidget* createEditor(QWidget* parent, const QStyleOptionViewItem& option, const QModelIndex& index) const override
    {
        if (m_words.empty()) {
            return QStyledItemDelegate::createEditor(parent, option, index);
        }
        auto* box = new QComboBox(parent);
        box->setEditable(true);
        box->setCompleter(nullptr); // It would turn a typed word into a label that starts alike.
        box->setInsertPolicy(QComboBox::NoInsert);
        for (const auto& [word, label] : m_words) {
            box->addItem(toQt(label), toQt(word));
        }
        box->view()->setMinimumWidth(box->view()->sizeHintForColumn(0) + 2 * space::large);
        connect(box, &QComboBox::activated, box, [box, table = qobject_cast<ValueTable*>(this->parent())] {
            table->commitData(box);
            table->closeEditor(box, NoHint);
        });
        return box;
    }

    void setEditorData(QWidget* editor, const QModelIndex& index) const override
    {
        if (auto* box = qobject_cast<QComboBox*>(editor)) {
            box->setCurrentIndex(box->findData(index.data().toString()));
            box->setEditText(displayText(index.data(), {}));
            box->lineEdit()->selectAll();
        } else {
            QStyledItemDelegate::setEditorData(editor, index);
        }
    }

    void setModelData(QWidget* editor, QAbstractItemModel* model, const QModelIndex& index) const override
    {
        if (const auto* box = qobject_cast<QComboBox*>(editor)) {
            const QString text = box->currentText();
            // Two metrics may have one label, so the item that was picked comes first.
            const int item = box->itemText(box->currentIndex()) == text ? box->currentIndex() : box->findText(text);
            model->setData(index, item >= 0 ? box->itemData(item) : text);
        } else {
            QStyledItemDelegate::setModelData(editor, model, index);
        }
    }

private:
    LabelledWords m_words;
};

ValueTable::ValueTable()
{
    setObjectName("paperValues");
    setAccessibleName("Numbers for the text");
    const QStringList headings{"Number", "Macro", "Metric",    "Of",   "Against baseline", "Combined as",
                               "Digits", "Unit",  "Rows from", "Case", "Experiment"};
    setColumnCount(static_cast<int>(namedValueKeys.size()) + 1);
    setHorizontalHeaderLabels(headings);
    horizontalHeader()->setSectionResizeMode(QHeaderView::ResizeToContents);
    horizontalHeader()->setMinimumSectionSize(7 * fontInfo().pixelSize());
    horizontalHeader()->setDefaultAlignment(Qt::AlignLeft | Qt::AlignVCenter);
    verticalHeader()->hide();
    for (int column = 1; column < columnCount(); ++column) {
        setItemDelegateForColumn(column, new Choices(this));
    }
    choicesOf(&NamedValue::normalize).set({{"", "No"}, {"true", "Times the baseline"}, {"speedup", "Speed-up"}});
    choicesOf(&NamedValue::aggregate)
        .set({{"", "One value"},
              {"mean", "Mean"},
              {"geomean", "Geometric mean"},
              {"median", "Median"},
              {"min", "Minimum"},
              {"max", "Maximum"},
              {"sum", "Sum"}});
    choicesOf(&NamedValue::digits).set({{"", "Automatic"}, {"2", "2"}, {"3", "3"}, {"4", "4"}});
    choicesOf(&NamedValue::unit)
        .set({{"", "Automatic"}, {"none", "None"}, {"thousands", "Thousands"}, {"millions", "Millions"}});
    connect(this, &QTableWidget::itemClicked, this, [this](QTableWidgetItem* cell) {
        if (cell->column() > 0 && state() != EditingState) {
            editItem(cell);
        }
    });
    connect(this, &QTableWidget::itemChanged, this, [this](const QTableWidgetItem* cell) {
        const auto row = static_cast<std::size_t>(cell->row());
        NamedValue changed = m_values.at(row);
        changed.*memberInColumn(cell->column()) = cell->text().trimmed().toStdString();
        emit valueEdited(row, changed);
    });
}

ValueTable::Choices& ValueTable::choicesOf(std::string NamedValue::* member) const
{
    int column = 1;
    while (memberInColumn(column) != member) {
        ++column;
    }
    return dynamic_cast<Choices&>(*itemDelegateForColumn(column));
}

void ValueTable::setValues(const std::vector<NamedValue>& values)
{
    const QSignalBlocker quiet(this);
    m_values = values;
    setRowCount(static_cast<int>(values.size()));
    for (int row = 0; row < rowCount(); ++row) {
        for (int column = 0; column < columnCount(); ++column) {
            if (item(row, column) == nullptr) {
                setItem(row, column, new QTableWidgetItem);
            }
            if (column > 0) {
                item(row, column)->setText(toQt(values[static_cast<std::size_t>(row)].*memberInColumn(column)));
            }
        }
        item(row, 0)->setFlags(Qt::ItemIsEnabled | Qt::ItemIsSelectable);
        item(row, 0)->setFont(fontOf(Type::Strong));
    }
}

void ValueTable::setResults(const std::vector<std::string>& texts)
{
    const QSignalBlocker quiet(this);
    for (int row = 0; row < rowCount(); ++row) {
        item(row, 0)->setText(row < std::ssize(texts) ? toQt(texts[static_cast<std::size_t>(row)]) : "");
    }
}

void ValueTable::offer(const Comparison& comparison)
{
    LabelledWords metrics;
    for (const std::string& name : concatenated({comparison.headlineMetrics(), comparison.metricNames()})) {
        addUnique(metrics, {name, comparison.info(name).label});
    }
    LabelledWords tables{{"", "The runs"}};
    for (const std::string& name : comparison.tableNames()) {
        tables.emplace_back(name, name);
    }
    choicesOf(&NamedValue::value).set(std::move(metrics));
    choicesOf(&NamedValue::filter).set(filtersOf(comparison));
    choicesOf(&NamedValue::table).set(std::move(tables));
    viewport()->update();
}

} // namespace accelscope
