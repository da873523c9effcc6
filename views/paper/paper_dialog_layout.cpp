// The part of PaperDialog that makes its widgets, and connects them.

#include "views/paper/page_view.h"
#include "views/paper/paper_dialog.h"
#include "views/paper/value_table.h"
#include "views/text.h"

#include <QBoxLayout>
#include <QCheckBox>
#include <QClipboard>
#include <QComboBox>
#include <QFileDialog>
#include <QGuiApplication>
#include <QLabel>
#include <QLineEdit>
#include <QListWidget>
#include <QPlainTextEdit>
#include <QPushButton>
#include <QSpinBox>
#include <QStackedWidget>

namespace accelscope {
namespace {

QPushButton* addPaperButton(QBoxLayout& to, const QString& text, const char* name, const std::function<void()>& act)
{
    auto* button = new QPushButton(text);
    button->setObjectName(name);
    button->setAutoDefault(false); // Return ends a field, and does nothing else.
    QObject::connect(button, &QPushButton::clicked, button, act);
    to.addWidget(button);
    return button;
}

void addPaperField(QBoxLayout& to, const QString& label, const char* name, QWidget* field, int stretch = 0)
{
    QLabel* caption = makeLabel(label, "quiet");
    caption->setWordWrap(false);
    field->setObjectName(name);
    field->setAccessibleName(label);
    to.addWidget(caption);
    to.addWidget(field, stretch);
}

} // namespace

PaperDialog::PaperDialog(Source source, QWidget* parent)
    : QDialog(parent), m_source(std::move(source)), m_body(new QWidget), m_path(new QLineEdit),
      m_serif(new QCheckBox("Serif font")), m_exports(new QListWidget), m_figures(new QComboBox),
      m_pages(new QStackedWidget), m_page(new PageView), m_values(new ValueTable), m_file(new QLineEdit),
      m_size(new QComboBox), m_columns(new QSpinBox), m_legend(new QCheckBox("Shared legend")),
      m_notes(new QCheckBox("Footnote")), m_title(new QLineEdit), m_update(makeLabel({})),
      m_problem(makeLabel({}, "banner")), m_report(new QPlainTextEdit)
{
    setObjectName("paper");
    setWindowTitle("Paper");
    QLabel* empty = makeLabel("A paper is a set of exports that can all be written again.\nChoose a figure or a table "
                              "of the open experiment on the left, and add it.",
                              "quiet");
    empty->setAlignment(Qt::AlignCenter);
    m_pages->addWidget(empty);
    m_pages->addWidget(makeFigurePage());
    m_pages->addWidget(makeValuePage());
    auto* middle = new QHBoxLayout;
    middle->setSpacing(space::large);
    middle->addLayout(makeSide());
    middle->addWidget(m_pages, 1);
    auto* body = new QVBoxLayout(m_body);
    body->setContentsMargins({});
    body->addLayout(makeHead());
    body->addWidget(makeUpdateBar());
    body->addLayout(middle, 1);
    m_problem->setObjectName("paperProblem");
    m_report->setObjectName("paperReport");
    m_report->setAccessibleName("What was written");
    m_report->setReadOnly(true);
    m_report->setMaximumHeight(7 * fontMetrics().height());
    auto* column = new QVBoxLayout(this);
    column->addWidget(m_body, 1);
    column->addWidget(m_problem);
    column->addWidget(m_report);
    column->addLayout(makeFoot());
    resize(1100, 660);
    setWriting(false);
    setPaper({}, {});
}

QLayout* PaperDialog::makeHead()
{
    auto* row = new QHBoxLayout;
    addPaperField(*row, "The list is kept in", "paperPath", m_path, 1);
    addPaperButton(*row, "Open or Start…", "openPaper", [this] {
        const QString path =
            QFileDialog::getSaveFileName(this, "Open a paper, or start one", m_path->text(), "Papers (*.yaml)", nullptr,
                                         QFileDialog::DontConfirmOverwrite);
        if (!path.isEmpty()) {
            emit pathChosen(path);
        }
    });
    m_serif->setObjectName("paperSerif");
    m_serif->setToolTip("Sets every figure in a font like Times");
    row->addWidget(m_serif);
    connect(m_path, &QLineEdit::editingFinished, this, [this] { emit pathChosen(m_path->text()); });
    connect(m_serif, &QCheckBox::clicked, this,
            [this](bool isOn) { change([&](Paper& paper) { paper.serif = isOn; }); });
    return row;
}

QWidget* PaperDialog::makeUpdateBar()
{
    auto* bar = new QFrame;
    setRole(bar, "card");
    auto* row = new QHBoxLayout(bar);
    row->setContentsMargins(space::medium, space::tight, space::tight, space::tight);
    m_update->setObjectName("paperUpdate");
    row->addWidget(m_update, 1);
    addPaperButton(*row, "Use the Open One Instead", "updatePaper", [this] { takeFromOpenExperiment(); });
    bar->hide();
    return bar;
}

QLayout* PaperDialog::makeSide()
{
    auto* side = new QVBoxLayout;
    side->setSpacing(space::tight);
    addPaperField(*side, "Exports", "paperExports", m_exports, 1);
    addPaperField(*side, "File name", "paperFile", m_file);
    addPaperButton(*side, "Copy LaTeX That Includes It", "copyLatex", [this] {
        QGuiApplication::clipboard()->setText(toQt(latexToInclude(m_paper.exports.at(current().value_or(0)))));
    });
    addPaperButton(*side, "Remove the Export", "removeExport",
                   [this] { changeExport([](PaperExport& one) { one = {}; }); });
    side->addSpacing(space::medium);
    addPaperField(*side, "From the open experiment", "paperFigures", m_figures);
    addPaperButton(*side, "Add as an Export", "addExport", [this] { addFigure(false); });
    addPaperButton(*side, "Add to This Figure", "addPart", [this] { addFigure(true); });
    addPaperButton(*side, "Add a Number for the Text", "addValue", [this] { addValue(); });
    for (QWidget* widget : std::initializer_list<QWidget*>{m_exports, m_file, m_figures}) {
        widget->setFixedWidth(18 * fontInfo().pixelSize());
    }
    connect(m_exports, &QListWidget::currentRowChanged, this, [this] {
        showFailure({});
        m_page->setChosen(0);
        emit previewWanted();
    });
    connect(m_file, &QLineEdit::editingFinished, this,
            [this] { changeExport([&](PaperExport& one) { one.file = m_file->text().trimmed().toStdString(); }); });
    return side;
}

QWidget* PaperDialog::makeFigurePage()
{
    auto* whole = new QHBoxLayout;
    m_size->setEditable(true);
    m_size->setInsertPolicy(QComboBox::NoInsert);
    m_size->setToolTip("A preset, or inches as in 3.5x2in");
    for (const std::string& name : pageSizeNames()) {
        m_size->addItem(toQt(name));
    }
    m_columns->setRange(0, 12);
    m_columns->setSpecialValueText("Automatic");
    addPaperField(*whole, "Size", "paperSize", m_size);
    addPaperField(*whole, "Parts to a row", "paperColumns", m_columns);
    whole->addWidget(m_legend);
    whole->addWidget(m_notes);
    whole->addStretch();
    auto* part = new QHBoxLayout;
    m_title->setPlaceholderText("The figure's own");
    addPaperField(*part, "Title of the chosen part", "paperTitle", m_title, 1);
    addPaperButton(*part, "Clear Its Notes", "clearNotes",
                   [this] { changePart([](PaperFigure& one) { one.arrows.clear(); }); });
    addPaperButton(*part, "Remove It", "removePart", [this] { removeItem(); });
    auto* page = new QWidget;
    auto* column = new QVBoxLayout(page);
    column->setContentsMargins({});
    column->addLayout(whole);
    column->addWidget(m_page, 1);
    column->addWidget(makeLabel("Drag a part to move it, or a gap to set the widths. Double-click a mark for a note "
                                "with an arrow.",
                                "quiet"));
    column->addLayout(part);

    const auto takeSize = [this] {
        changeExport([&](PaperExport& one) { one.size = m_size->currentText().trimmed().toStdString(); });
    };
    connect(m_size, &QComboBox::textActivated, this, takeSize);
    connect(m_size->lineEdit(), &QLineEdit::editingFinished, this, takeSize);
    connect(m_columns, &QSpinBox::valueChanged, this,
            [this](int count) { changeExport([&](PaperExport& one) { one.columns = count; }); });
    connect(m_legend, &QCheckBox::clicked, this,
            [this](bool isOn) { changeExport([&](PaperExport& one) { one.sharesLegend = isOn; }); });
    connect(m_notes, &QCheckBox::clicked, this,
            [this](bool isOn) { changeExport([&](PaperExport& one) { one.notes = isOn; }); });
    connect(m_title, &QLineEdit::editingFinished, this,
            [this] { changePart([&](PaperFigure& one) { one.title = m_title->text().trimmed().toStdString(); }); });
    connect(m_page, &PageView::partChosen, this, [this] {
        if (!m_title->hasFocus() && !m_file->hasFocus()) {
            showSettings();
        }
    });
    connect(m_page, &PageView::moved, this, &PaperDialog::movePart);
    connect(m_page, &PageView::divided, this, &PaperDialog::divideWidth);
    connect(m_page, &PageView::markChosen, this, &PaperDialog::askForNote);
    return page;
}

QWidget* PaperDialog::makeValuePage()
{
    auto* foot = new QHBoxLayout;
    foot->addWidget(makeLabel("Each row becomes a LaTeX macro. Click a cell to choose or to type.", "quiet"), 1);
    addPaperButton(*foot, "Remove the Number", "removeValue", [this] { removeItem(); });
    auto* page = new QWidget;
    auto* column = new QVBoxLayout(page);
    column->setContentsMargins({});
    column->addWidget(m_values, 1);
    column->addLayout(foot);
    connect(m_values, &ValueTable::valueEdited, this, [this](std::size_t row, const NamedValue& value) {
        changeExport([&](PaperExport& one) { one.values.at(row) = value; });
    });
    return page;
}

QLayout* PaperDialog::makeFoot()
{
    auto* row = new QHBoxLayout;
    row->addStretch();
    addPaperButton(*row, "Stop", "stopPaper", [this] { emit stopWanted(); });
    addPaperButton(*row, "Bundle for a Reviewer…", "bundlePaper", [this] {
        const QString path = QFileDialog::getSaveFileName(
            this, "Bundle", QFileInfo(m_path->text()).dir().filePath("review.db"), "Databases (*.db)");
        if (!path.isEmpty()) {
            emit writingWanted(path);
        }
    });
    setRole(addPaperButton(*row, "Write All", "writePaper", [this] { emit writingWanted({}); }), "primary");
    addPaperButton(*row, "Close", "closePaper", [this] { close(); });
    return row;
}

} // namespace accelscope
