#include "views/editor/file_editor.h"

#include "core/base/collections.h"
#include "core/base/error.h"
#include "core/io/files.h"
#include "core/io/text_decoding.h"
#include "core/run/run.h"
#include "core/study/input_library.h"
#include "views/editor/code_edit.h"
#include "views/editor/own_files.h"
#include "views/look.h"
#include "views/text.h"

#include <QBoxLayout>
#include <QComboBox>
#include <QDir>
#include <QFileDialog>
#include <QInputDialog>
#include <QLabel>
#include <QMessageBox>
#include <QRegularExpression>
#include <QScopedValueRollback>
#include <QToolButton>

#include <utility>

namespace accelscope {
namespace {

constexpr int pauseMs = 250;
constexpr int longPauseMs = 1200;
constexpr std::uint64_t largestEdited = 1 << 20;

/// Blank space at the end is no change, and a study file spells a text best with one line end there.
QString withOneLineEnd(QString text)
{
    while (!text.isEmpty() && text.back().isSpace()) {
        text.chop(1);
    }
    return text + '\n';
}

/// Whether others run with a setting of `best`, while all the numbers that the files declare are fixed.
bool meetsTunedRivals(const std::vector<Run>& runs, const Parameter& parameter)
{
    bool hasTunedRival = false;
    bool hasNumber = false;
    for (const Run& run : runs) {
        for (std::size_t index = 0; index < run.parameters.size(); ++index) {
            const Value& value = run.parameters.valueAt(index);
            const bool isMember = run.parameters.nameAt(index).starts_with(parameter.name + ".");
            if (isMember && value == "best") {
                return false;
            }
            hasNumber = hasNumber || (isMember && value.isNumber());
            hasTunedRival = hasTunedRival || (value == "best" && !run.parameters.has(parameter.name));
        }
    }
    return hasTunedRival && hasNumber;
}

} // namespace

FileEditor::FileEditor(const Catalog& catalog)
    : m_catalog(catalog), m_files(new QComboBox), m_code(new CodeEdit), m_hint(makeLabel({}, "small")),
      m_message(makeLabel({}, "banner")), m_goToLine(makeFlatButton("Show", "goToError", "Go to the line")),
      m_printed(new QPlainTextEdit)
{
    setObjectName("fileEditor");
    setFocusProxy(m_code);
    m_hint->setObjectName("codeHint");
    m_code->setObjectName("code");
    m_code->setAccessibleName("The file's text");
    m_message->setObjectName("codeMessage");
    m_message->setTextInteractionFlags(Qt::TextSelectableByMouse);
    m_message->setContentsMargins({});
    m_message->setMinimumWidth(1); // or a long word would widen the pane
    setRole(m_goToLine, "link");
    m_printed->setObjectName("printed");
    m_printed->setAccessibleName("What it printed");
    m_printed->setReadOnly(true);
    m_printed->setFont(m_code->font());
    m_printed->setFixedHeight(7 * m_printed->fontMetrics().height());
    m_printed->hide();
    auto* footer = new QHBoxLayout;
    footer->addWidget(m_hint, 1);
    footer->addWidget(m_message, 1);
    footer->addWidget(m_goToLine);
    auto* column = new QVBoxLayout(this);
    column->setContentsMargins(space::medium, 0, space::medium, space::medium);
    column->setSpacing(space::small);
    column->addLayout(makeHeader());
    column->addWidget(m_code, 1);
    column->addWidget(m_printed);
    column->addLayout(footer);

    m_pause.setSingleShot(true);
    m_longPause.setSingleShot(true);
    connect(m_code, &QPlainTextEdit::textChanged, this, [this] { // which highlighting sends too
        if (m_isLoading || !hasFile()) {
            return;
        }
        if (m_isPending || withOneLineEnd(m_code->toPlainText()) != m_agreed) {
            m_isPending = m_isUnsaved = true;
            m_pause.start(pauseMs);
            m_longPause.start(longPauseMs);
        }
    });
    connect(&m_pause, &QTimer::timeout, this, [this] { emit previewed(revised()); });
    connect(&m_longPause, &QTimer::timeout, this, &FileEditor::commit);
    connect(m_code, &CodeEdit::left, this, &FileEditor::commit);
    connect(m_code, &CodeEdit::saveWanted, this, &FileEditor::save);
    connect(m_goToLine, &QToolButton::clicked, m_code, &CodeEdit::goToMark);
}

FileEditor::~FileEditor()
{
    m_code->disconnect(this); // it outlives the members, and signals that it loses the focus
}

QLayout* FileEditor::makeHeader()
{
    m_files->setObjectName("openFile");
    m_files->setAccessibleName("The file to edit");
    m_files->setSizeAdjustPolicy(QComboBox::AdjustToMinimumContentsLengthWithIcon);
    connect(m_files, &QComboBox::activated, this, [this] { open(m_files->currentData().toString().toStdString()); });
    auto* row = new QHBoxLayout;
    row->setSpacing(space::tight);
    row->addWidget(m_files, 1);
    const auto add = [&](const char* text, const char* name, const char* tip, auto act) {
        QToolButton* button = makeFlatButton(text, name, tip);
        setRole(button, "link");
        connect(button, &QToolButton::clicked, this, act);
        row->addWidget(button);
    };
    add("Rename", "renameFile", "Change the name that the figures show", &FileEditor::rename);
    add("Try a variant", "duplicateFile", "Go on in a copy, and compare it with this one", &FileEditor::duplicate);
    add("Save as…", "saveFile", "Write it to a file (Ctrl+S)", &FileEditor::save);
    return row;
}

void FileEditor::setStudy(const Study& study, const InputFiles& known)
{
    m_study = study;
    m_known = known;
    m_parameter = writtenParameter(study, m_catalog);
    const auto files = m_parameter != nullptr ? filesOf(study, *m_parameter) : std::vector<std::string>();
    const bool isAnother = !contains(files, m_file);
    m_file = files.empty() ? "" : (isAnother ? files.back() : m_file);
    m_files->clear();
    for (const std::string& file : files) {
        m_files->addItem(toQt(inputName(file)), toQt(file));
    }
    m_files->setCurrentIndex(m_files->findData(toQt(m_file)));
    if (isAnother) {
        m_error.clear();
        m_printed->hide();
    }
    load(isAnother);
}

void FileEditor::open(const std::string& file)
{
    commit();
    if (contains(filesOf(m_study, *m_parameter), file) && std::exchange(m_file, file) != file) {
        m_printed->hide();
        load(true);
    }
    m_files->setCurrentIndex(m_files->findData(toQt(m_file)));
}

void FileEditor::load(bool isAnother)
{
    QString text;
    try {
        const Assignment* own = findAssignment(m_study.designs, m_file);
        if (own != nullptr || !hasFile()) {
            text = own != nullptr ? toQt(own->text) : QString();
        } else {
            const auto stored = m_known.find(m_file);
            const std::string bytes = stored != m_known.end() ? stored->second->content.substr(0, largestEdited)
                                                              : readFile(m_file, largestEdited);
            text = toQt(decodeText(m_file, bytes));
        }
        m_code->setReadOnly(!hasFile());
    } catch (const InputError& error) {
        m_error = error.what();
        m_code->setReadOnly(true);
    }
    if (withOneLineEnd(text) != m_agreed || isAnother) {
        const QScopedValueRollback loading(m_isLoading, true);
        m_agreed = withOneLineEnd(text);
        m_code->setLanguage(hasFile() ? m_parameter->extensions.front() : "");
        isAnother ? m_code->setPlainText(text) : m_code->replaceText(text);
        dropPending();
        m_isUnsaved = false;
        showMessage();
    }
}

Assignment FileEditor::typed() const
{
    const bool isOwn = findAssignment(m_study.designs, m_file) != nullptr;
    return {isOwn ? m_file : ownNameFor(m_study, *m_parameter, m_file),
            withOneLineEnd(m_code->toPlainText()).toStdString()};
}

Study FileEditor::revised() const
{
    return withoutLostMembers(withFileReplaced(m_study, *m_parameter, m_file, typed()), *m_parameter,
                              m_agreed.toStdString());
}

void FileEditor::commit()
{
    if (m_isPending) {
        offer(revised(), typed(), "edit ");
    }
}

void FileEditor::dropPending()
{
    m_isPending = false;
    m_pause.stop();
    m_longPause.stop();
}

/// The study names `file`, which is then the open one.
void FileEditor::offer(const Study& study, const Assignment& file, const std::string& verb)
{
    dropPending();
    m_file = file.name;
    m_agreed = toQt(file.text);
    emit edited(study, toQt(verb + file.name));
}

void FileEditor::duplicate()
{
    commit();
    Study named = m_study;
    assign(named.designs, {inputName(m_file), {}});
    const Assignment copy{ownNameFor(named, *m_parameter, m_file), typed().text};
    offer(withFileAdded(m_study, *m_parameter, copy), copy, "add ");
    m_code->setFocus();
}

void FileEditor::rename()
{
    const QString old = toQt(inputName(m_file));
    const QString name =
        QInputDialog::getText(this, "Rename", "The name that the figures show:", QLineEdit::Normal, old);
    if (!name.trimmed().isEmpty() && name != old && hasFile()) {
        const std::string& extension = m_parameter->extensions.front();
        const std::string whole =
            name.trimmed().toStdString() + (name.trimmed().endsWith(toQt(extension)) ? "" : extension);
        const Assignment file{ownNameFor(m_study, *m_parameter, whole), typed().text};
        offer(withFileReplaced(m_study, *m_parameter, m_file, file), file, "rename it ");
    }
}

bool FileEditor::save()
{
    const Assignment file = typed();
    const QString filter = "*" + toQt(m_parameter->extensions.front());
    const QString path =
        QFileDialog::getSaveFileName(this, "Save as", QDir(m_folder).filePath(toQt(file.name)), filter);
    if (path.isEmpty()) {
        return false;
    }
    try {
        writeFile(path.toStdString(), file.text);
    } catch (const std::runtime_error& error) {
        showError(error.what());
        return false;
    }
    m_folder = QFileInfo(path).path();
    m_isUnsaved = false;
    emit reported("Wrote " + path);
    return true;
}

bool FileEditor::mayClose(const Study& stored)
{
    if (!m_isUnsaved || !hasFile() || contains(stored.designs, typed())) {
        return true;
    }
    QMessageBox box(QMessageBox::Warning, "accelscope", {},
                    QMessageBox::Save | QMessageBox::Discard | QMessageBox::Cancel, this);
    box.setTextFormat(Qt::PlainText);
    box.setText("Your last changes to " + toQt(inputName(m_file)) +
                " have not run, so the history does not have them.");
    const int answer = box.exec();
    return answer == QMessageBox::Discard || (answer == QMessageBox::Save && save());
}

bool FileEditor::showError(const QString& message)
{
    m_error = message;
    showMessage();
    return hasFile() && m_message->text() != message;
}

void FileEditor::showRuns(const std::vector<Run>& runs)
{
    load(false); // running again reads a file again
    m_error.clear();
    m_meetsTunedRivals = hasFile() && meetsTunedRivals(runs, *m_parameter);
    showMessage();
    const std::string prefix = hasFile() ? typed().name + ":" : "";
    QStringList lines;
    for (auto run = runs.begin(); run != runs.end() && lines.empty() && hasFile(); ++run) {
        for (const std::string& warning : run->warnings) {
            if (warning.starts_with(prefix)) {
                lines << "Line " + toQt(warning.substr(prefix.size()));
            }
        }
    }
    m_printed->setPlainText(lines.join('\n'));
    m_printed->setVisible(!lines.empty());
}

void FileEditor::showMessage()
{
    QString text = m_error;
    int line = 0;
    if (hasFile()) {
        const QString names =
            QRegularExpression::escape(toQt(m_file)) + '|' + QRegularExpression::escape(toQt(typed().name));
        const auto place = QRegularExpression("^(?:" + names + "):(?:(\\d+):)? ").match(m_error);
        line = place.captured(1).toInt();
        text = (line > 0 ? QString("Line %1: ").arg(line) : QString()) + m_error.mid(place.capturedLength());
    }
    const bool isOwn = findAssignment(m_study.designs, m_file) != nullptr;
    const QString keeping = isOwn ? "Each version that runs is kept in the history, with the study."
                                  : "Your changes go into a copy that the study holds. The file stays as it is.";
    m_hint->setText(
        m_meetsTunedRivals
            ? "The others are tuned, and yours is not: set its parameters to “best” to compare like with like. " +
                  keeping
            : keeping);
    m_hint->setVisible(text.isEmpty());
    m_message->setText(text);
    m_message->setVisible(!text.isEmpty());
    m_printed->setEnabled(text.isEmpty()); // it is an earlier version's
    m_code->markLine(line);
    m_goToLine->setVisible(line > 0);
}

} // namespace accelscope
