#include "views/paper/paper_dialog.h"

#include "core/base/collections.h"
#include "core/base/error.h"
#include "core/compare/comparison.h"
#include "core/compare/phrases.h"
#include "core/io/files.h"
#include "views/paper/page_view.h"
#include "views/text.h"

#include <QCheckBox>
#include <QComboBox>
#include <QInputDialog>
#include <QLabel>
#include <QLineEdit>
#include <QListWidget>
#include <QPlainTextEdit>
#include <QPushButton>
#include <QRegularExpression>
#include <QSpinBox>
#include <QStackedWidget>
#include <QTableWidget>

#include <algorithm>

namespace accelscope {
namespace {

std::string freeFileName(const Paper& paper, const std::string& stem, const std::string& extension)
{
    std::string name = stem + extension;
    for (int number = 2; findBy(paper.exports, name, &PaperExport::file) != nullptr; ++number) {
        name = stem + "-" + std::to_string(number) + extension;
    }
    return name;
}

QString exportSummary(const PaperExport& one)
{
    const std::size_t count = std::max(one.figures.size(), one.values.size());
    const QString what = one.values.empty() ? "%1 figures" : "%1 values";
    return toQt(one.file) + (count > 1 ? " (" + what.arg(count) + ")" : QString());
}

} // namespace

void PaperDialog::setPaper(const QString& path, Paper paper)
{
    m_paper = std::move(paper);
    m_path->setText(path);
    m_report->hide();
    showExports(0);
}

std::optional<std::size_t> PaperDialog::current() const
{
    const auto row = static_cast<std::size_t>(m_exports->currentRow());
    return row < m_paper.exports.size() ? std::optional(row) : std::nullopt;
}

void PaperDialog::offer(const Comparison& comparison)
{
    const QString chosen = m_figures->currentData().toString();
    m_offered = comparison.figures();
    m_metric = comparison.headlineMetrics().empty() ? "run" : comparison.headlineMetrics().front();
    m_figures->clear();
    for (const Figure& figure : m_offered) {
        m_figures->addItem(toQt(figure.title.empty() ? figure.name : figure.title), toQt(figure.name));
    }
    m_figures->setCurrentIndex(std::max(0, m_figures->findData(chosen)));
}

void PaperDialog::showFigure(std::shared_ptr<const Composition> figure)
{
    try {
        const std::size_t chosen = std::min(m_page->chosen(), figure->parts.size() - 1);
        m_page->setFigure(std::move(figure), parsePageSize(m_paper.exports.at(current().value_or(0)).size));
        m_page->setChosen(chosen);
    } catch (const InputError& error) {
        showProblem(error.what());
    }
}

void PaperDialog::showValues(const std::vector<std::string>& texts)
{
    const QSignalBlocker quiet(m_values);
    for (int row = 0; row < m_values->rowCount(); ++row) {
        m_values->item(row, 0)->setText(row < std::ssize(texts) ? toQt(texts[static_cast<std::size_t>(row)]) : "");
    }
}

void PaperDialog::showFailure(const QString& message)
{
    m_page->clear();
    showValues({});
    showProblem(message);
}

void PaperDialog::showProblem(const QString& message)
{
    m_problem->setText(message);
    m_problem->setVisible(!message.isEmpty());
}

void PaperDialog::setWriting(bool isWriting)
{
    m_body->setEnabled(!isWriting);
    findChild<QPushButton*>("stopPaper")->setVisible(isWriting);
    for (const char* name : {"writePaper", "bundlePaper"}) {
        findChild<QPushButton*>(name)->setEnabled(!isWriting);
    }
}

void PaperDialog::showReport(const QString& report)
{
    m_report->setPlainText(report);
    m_report->setVisible(!report.isEmpty());
}

void PaperDialog::change(const std::function<void(Paper&)>& edit, std::optional<std::size_t> show)
{
    Paper changed = m_paper;
    try {
        edit(changed);
        if (changed == m_paper) {
            return;
        }
        m_paper = parsePaper("paper", writePaper(changed));
    } catch (const std::runtime_error& error) {
        static const QRegularExpression place("^paper[:\\d]* ");
        showSettings();
        showProblem(toQt(capitalised(QString(error.what()).remove(place).toStdString())));
        return;
    }
    showExports(show.value_or(current().value_or(0)));
    emit edited();
}

void PaperDialog::changeExport(const std::function<void(PaperExport&)>& edit)
{
    if (const std::optional<std::size_t> index = current()) {
        change([&](Paper& paper) {
            edit(paper.exports[*index]);
            std::erase_if(paper.exports,
                          [](const PaperExport& one) { return one.figures.empty() && one.values.empty(); });
        });
    }
}

void PaperDialog::changePart(const std::function<void(PaperFigure&)>& edit)
{
    changeExport([&](PaperExport& one) {
        if (m_page->chosen() < one.figures.size()) {
            edit(one.figures[m_page->chosen()]);
        }
    });
}

void PaperDialog::addFigure(bool isPart)
{
    const std::optional<std::size_t> index = current();
    const bool joins = isPart && index && m_paper.exports[*index].values.empty();
    const auto add = [&](Paper& paper) {
        const std::string from = m_source();
        if (m_figures->currentIndex() < 0) {
            throw InputError("the open experiment has no figures");
        }
        const Figure& figure = m_offered.at(static_cast<std::size_t>(m_figures->currentIndex()));
        if (!joins) {
            const char* extension = figure.kind == FigureKind::Table ? ".tex" : ".pdf";
            paper.exports.push_back({.file = freeFileName(paper, safeFileName(figure.name), extension)});
        }
        (joins ? paper.exports[*index] : paper.exports.back()).figures.push_back({.from = from, .name = figure.name});
    };
    change(add, joins ? *index : m_paper.exports.size());
}

void PaperDialog::addValue()
{
    std::size_t index = current().value_or(0);
    if (!current() || m_paper.exports[index].values.empty()) {
        const auto found =
            std::ranges::find(m_paper.exports, false, [](const PaperExport& one) { return one.values.empty(); });
        index = static_cast<std::size_t>(found - m_paper.exports.begin());
    }
    const auto add = [&](Paper& paper) {
        if (index == paper.exports.size()) {
            paper.exports.push_back({.file = freeFileName(paper, "numbers", ".tex")});
        }
        std::vector<NamedValue>& values = paper.exports[index].values;
        std::string name = "resultA";
        while (findBy(values, name, &NamedValue::name) != nullptr) {
            name.back() == 'Z' ? name.push_back('A') : void(++name.back());
        }
        values.push_back({.name = name, .from = m_source(), .value = m_metric, .aggregate = "min"});
    };
    change(add, index);
}

void PaperDialog::removeItem()
{
    changeExport([&](PaperExport& one) {
        if (m_page->chosen() < one.figures.size()) {
            one.figures.erase(one.figures.begin() + static_cast<std::ptrdiff_t>(m_page->chosen()));
        } else if (const int row = m_values->currentRow(); row >= 0 && row < std::ssize(one.values)) {
            one.values.erase(one.values.begin() + row);
        }
    });
}

void PaperDialog::movePart(std::size_t from, std::size_t to)
{
    changeExport([&](PaperExport& one) {
        if (std::max(from, to) < one.figures.size()) {
            const PaperFigure part = one.figures[from];
            one.figures.erase(one.figures.begin() + static_cast<std::ptrdiff_t>(from));
            one.figures.insert(one.figures.begin() + static_cast<std::ptrdiff_t>(to), part);
        }
    });
    m_page->setChosen(to);
}

void PaperDialog::divideWidth(std::size_t part, double share)
{
    changeExport([&](PaperExport& one) {
        if (part + 1 < one.figures.size()) {
            const double both = one.figures[part].width + one.figures[part + 1].width;
            one.figures[part].width = std::round(100 * both * share) / 100;
            one.figures[part + 1].width = std::round(100 * both * (1 - share)) / 100;
        }
    });
}

void PaperDialog::askForNote(std::size_t part, const Arrow& arrow)
{
    auto* question = new QInputDialog(this);
    question->setAttribute(Qt::WA_DeleteOnClose);
    question->setObjectName("paperNote");
    question->setWindowTitle("Add a note");
    question->setLabelText("The text at the arrow");
    connect(question, &QInputDialog::textValueSelected, this, [this, part, note = arrow](const QString& text) mutable {
        note.text = text.trimmed().toStdString();
        m_page->setChosen(part);
        if (!note.text.empty()) {
            changePart([&](PaperFigure& figure) { figure.arrows.push_back(note); });
        }
    });
    question->open();
}

void PaperDialog::showExports(std::size_t chosen)
{
    const QSignalBlocker quiet(m_exports);
    m_exports->clear();
    m_exports->addItems([&] {
        QStringList lines;
        std::ranges::transform(m_paper.exports, std::back_inserter(lines), exportSummary);
        return lines;
    }());
    m_exports->setCurrentRow(std::min(static_cast<int>(chosen), m_exports->count() - 1));
    showProblem({});
    showSettings();
    emit previewWanted();
}

void PaperDialog::showSettings()
{
    const std::optional<std::size_t> index = current();
    const PaperExport one = index ? m_paper.exports[*index] : PaperExport();
    const int page = one.values.empty() ? 1 : 2;
    m_pages->setCurrentIndex(index ? page : 0);
    findChild<QWidget*>("addPart")->setEnabled(!one.figures.empty());
    findChild<QWidget*>("removeExport")->setEnabled(index.has_value());
    m_file->setEnabled(index.has_value());
    const QSignalBlocker quietColumns(m_columns);
    const QSignalBlocker quietValues(m_values);
    m_serif->setChecked(m_paper.serif);
    m_file->setText(toQt(one.file));
    m_size->setCurrentText(toQt(one.size));
    m_columns->setValue(one.columns);
    m_legend->setChecked(one.sharesLegend);
    m_notes->setChecked(one.notes);
    m_title->setText(m_page->chosen() < one.figures.size() ? toQt(one.figures[m_page->chosen()].title) : "");
    for (QWidget* widget : std::initializer_list<QWidget*>{m_columns, m_legend, m_title}) {
        widget->setEnabled(one.figures.size() > 1);
    }
    m_values->setRowCount(static_cast<int>(one.values.size()));
    for (int row = 0; row < m_values->rowCount(); ++row) {
        for (int column = 0; column < m_values->columnCount(); ++column) {
            if (m_values->item(row, column) == nullptr) {
                m_values->setItem(row, column, new QTableWidgetItem);
            }
            if (column > 0) {
                const auto member = namedValueKeys.at(static_cast<std::size_t>(column - 1)).second;
                m_values->item(row, column)->setText(toQt(one.values[static_cast<std::size_t>(row)].*member));
            }
        }
        m_values->item(row, 0)->setFlags(Qt::ItemIsEnabled | Qt::ItemIsSelectable);
        m_values->item(row, 0)->setFont(fontOf(Type::Strong));
    }
}

} // namespace accelscope
