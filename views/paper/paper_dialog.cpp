#include "views/paper/paper_dialog.h"

#include "core/base/collections.h"
#include "core/base/error.h"
#include "core/compare/comparison.h"
#include "core/compare/phrases.h"
#include "views/paper/page_view.h"
#include "views/paper/value_table.h"
#include "views/text.h"

#include <QAbstractItemView>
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

void PaperDialog::offer(const Comparison& comparison, const std::vector<std::size_t>& selected)
{
    m_offered = offersOf(comparison, selected);
    m_metric = comparison.headlineMetrics().empty() ? "run" : comparison.headlineMetrics().front();
    m_values->offer(comparison);
    showOffers(m_figures->currentText());
}

void PaperDialog::add(const PaperOffer& offer, const std::string& size)
{
    std::erase_if(m_offered, [&](const PaperOffer& one) { return one.title == offer.title; });
    m_offered.insert(m_offered.begin(), offer);
    showOffers(toQt(offer.title));
    addFigure(false, size);
}

void PaperDialog::showOffers(const QString& chosen)
{
    m_figures->clear();
    for (const PaperOffer& one : m_offered) {
        m_figures->addItem(toQt(one.title));
    }
    m_figures->view()->setMinimumWidth(std::min(m_figures->view()->sizeHintForColumn(0) + 2 * space::large, width()));
    m_figures->setCurrentIndex(std::max(0, m_figures->findText(chosen)));
}

void PaperDialog::offerUpdate(const std::string& from, std::int64_t experiment)
{
    m_outdated = from;
    QStringList files;
    for (const PaperExport& one : m_paper.exports) {
        if (contains(one.sources(), from)) {
            files << toQt(one.file);
        }
    }
    m_update->setText(QString("Experiment %1 is another revision of the study that is open. It is used in %2.")
                          .arg(experiment)
                          .arg(files.join(", ")));
    m_update->parentWidget()->setVisible(!files.empty());
}

void PaperDialog::takeFromOpenExperiment()
{
    change([this](Paper& paper) {
        const std::string open = m_source();
        const auto replace = [&](auto& item) { item.from = item.from == m_outdated ? open : item.from; };
        for (PaperExport& one : paper.exports) {
            std::ranges::for_each(one.figures, replace);
            std::ranges::for_each(one.values, replace);
        }
    });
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
    m_values->setResults(texts);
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

void PaperDialog::addFigure(bool isPart, const std::string& size)
{
    const std::optional<std::size_t> index = current();
    const bool joins = isPart && index && m_paper.exports[*index].values.empty();
    const auto add = [&](Paper& paper) {
        const std::string from = m_source();
        if (m_figures->currentIndex() < 0) {
            throw InputError("the open experiment has no figures");
        }
        PaperOffer offer = m_offered.at(static_cast<std::size_t>(m_figures->currentIndex()));
        offer.part.from = from;
        if (!joins) {
            paper.exports.push_back({.file = freeFileName(paper, offer.stem, offer.extension), .size = size});
        }
        (joins ? paper.exports[*index] : paper.exports.back()).figures.push_back(offer.part);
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
    findChild<QWidget*>("copyLatex")->setEnabled(!latexToInclude(one).empty());
    m_file->setEnabled(index.has_value());
    const QSignalBlocker quietColumns(m_columns);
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
    m_values->setValues(one.values);
}

} // namespace accelscope
