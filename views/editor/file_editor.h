#pragma once

#include "core/model/run_spec.h"
#include "core/study/study.h"

#include <QTimer>
#include <QWidget>

class QComboBox;
class QLabel;
class QPlainTextEdit;
class QToolButton;

namespace accelscope {

class CodeEdit;
struct Run;

/// The pane in which users write a study's files. A pause in typing offers the study with the new text as a preview,
/// and a longer one as an edit.
class FileEditor final : public QWidget {
    Q_OBJECT

public:
    explicit FileEditor(const Catalog& catalog);
    ~FileEditor() override;

    /// `known` files stand in for those on disk. What is being typed stays, unless the study's text has changed.
    void setStudy(const Study& study, const InputFiles& known);
    [[nodiscard]] bool hasFile() const { return !m_file.empty(); }
    /// Shows why the study did not run, and marks the line if the fault is in the open file. Then it returns true.
    bool showError(const QString& message);
    /// Clears the error, and shows what the open file printed in these runs.
    void showRuns(const std::vector<Run>& runs);
    /// If the user has typed text that `stored` lacks, it asks whether to save it. False if they choose to stay.
    [[nodiscard]] bool mayClose(const Study& stored);

signals:
    void previewed(const accelscope::Study& study);
    void edited(const accelscope::Study& study, const QString& what);
    void reported(const QString& message);

private:
    [[nodiscard]] QLayout* makeHeader();
    void open(const std::string& file);
    void load(bool isAnother);
    void showMessage();
    /// What is typed, under the name that it has once the study holds it.
    [[nodiscard]] Assignment typed() const;
    [[nodiscard]] Study revised() const;
    void commit();
    void dropPending();
    void offer(const Study& study, const Assignment& file, const std::string& verb);
    void duplicate();
    void rename();
    bool save();

    const Catalog& m_catalog;
    Study m_study;
    InputFiles m_known;
    const Parameter* m_parameter = nullptr;
    std::string m_file; ///< as the study names it; empty if it has none
    QString m_agreed;   ///< the text as it was last loaded or offered
    QString m_error;
    QString m_folder; ///< where a file was last saved
    bool m_isLoading = false;
    bool m_isPending = false; ///< what is typed has not been offered as an edit
    bool m_meetsTunedRivals = false;
    bool m_isUnsaved = false;
    QTimer m_pause;
    QTimer m_longPause;
    QComboBox* m_files;
    CodeEdit* m_code;
    QLabel* m_hint;
    QLabel* m_message;
    QToolButton* m_goToLine;
    QPlainTextEdit* m_printed;
};

} // namespace accelscope
