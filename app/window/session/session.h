#pragma once

#include "app/window/session/work_queue.h"
#include "core/compare/comparison.h"
#include "core/study/effective_settings.h"

#include <QUndoStack>

namespace accelscope {

class Drafter;

/// The study that the window is editing, and the experiment that it last gave. Every edit runs, off the window's
/// thread, and is stored as a revision.
class Session final : public QObject {
    Q_OBJECT

public:
    Session(const Catalog& catalog, const std::string& databasePath);

    [[nodiscard]] const Study& study() const { return m_state.study; }
    /// The study as it was started or opened.
    [[nodiscard]] const Study& origin() const { return m_state.origin; }
    /// The comparison is null until something has run. While a study runs, it holds the runs so far.
    [[nodiscard]] const std::shared_ptr<const Comparison>& comparison() const { return m_comparison; }
    /// The stored experiment that comparison() shows; 0 while a study runs, and for a draft.
    [[nodiscard]] std::int64_t experiment() const;
    /// The last revision of this study that was stored, which may lack its latest edits; 0 if there is none.
    [[nodiscard]] std::int64_t lastRevision() const;
    /// Whether comparison() is of a preview, and not of the study.
    [[nodiscard]] bool isDraft() const { return m_isDraft; }
    /// Stays the same through the edits of one study.
    [[nodiscard]] std::shared_ptr<const void> identity() const { return m_state.lineage; }
    /// The files of an experiment that was opened.
    [[nodiscard]] const InputFiles& storedInputs() const { return m_state.storedInputs; }
    [[nodiscard]] QUndoStack& undoStack() { return m_undo; }
    [[nodiscard]] WorkQueue& queue() { return m_queue; }

    // Each of these can be undone.
    /// Runs a study as a new entry of the history.
    void start(const Study& study) { startWith(study, {}); }
    /// The same, with files that are used in place of those on disk.
    void startWith(const Study& study, InputFiles storedInputs);
    /// Opens an experiment by its number or digest, or an exported figure. Edits continue its entry, or with `asFork`
    /// start a new one.
    void open(const std::string& reference, bool asFork = false) { openWith(reference, asFork, std::nullopt); }
    /// Opens an experiment, and at once makes an edit of it.
    void openEdited(std::int64_t experiment, const Study& study) { openWith(std::to_string(experiment), false, study); }
    /// Does nothing while studyChanged is being sent. A field that loses the focus then offers an edit of a study that
    /// has gone, and the undo stack is in the middle of a step.
    void edit(const Study& study, const QString& what);
    /// The same, but a slow study shows a draft until its results are there.
    void editWithDraft(const Study& study, const QString& what);

    /// Shows drafts of these studies, and stores none, until the next edit. That may be of the study as it is.
    void preview(const Study& study) { previewWithin(study, std::nullopt); }
    /// The same, but only a study that takes longer than this is cut short.
    void previewWithin(const Study& study, std::optional<double> seconds);
    /// Says that comparison() has been drawn, so that the next draft may start.
    void acknowledgeDrawing();

    /// Reads the input files again and, if `isFresh`, computes even the runs that are stored.
    void runAgain(bool isFresh);

signals:
    void studyChanged();
    void settingsFound(const std::vector<accelscope::EffectiveSettings>& settings);
    /// As wordWidths gives them, for the stored results.
    void wordWidthsFound(const std::map<std::string, double>& bits);
    void comparisonChanged();
    /// How the figures fall short of the study's; empty if they do not.
    void draftNoted(const QString& note);
    void draftFailed(const QString& message);
    void progressed(double done, qint64 total);
    /// The history has changed too.
    void finished(const QString& summary);

private:
    struct State {
        Study study;
        InputFiles storedInputs; ///< of an experiment that was opened, in place of files that may be gone
        /// Its entry in the history, once it has one. Only the queue's thread touches the number.
        std::shared_ptr<std::int64_t> lineage = std::make_shared<std::int64_t>();
        std::int64_t experiment = 0; ///< a stored experiment of exactly this study, which need not run again
        Study origin;
    };
    enum class DraftStage { None, Computing, Drawing };
    class Change;
    class Progress;

    void openWith(const std::string& reference, bool asFork, const std::optional<Study>& edited);
    void push(State state, const QString& what);
    void apply(State state);
    void execute(bool isFresh);
    /// Shows and stores an edit that changes no run, such as one of a figure or of the baseline.
    void updatePresentation();
    void load();
    void present(const WorkQueue::Task& task, const State& state, Experiment experiment, bool isOpened);
    void findSettings(const WorkQueue::Task& task, const Study& study, InputLibrary& inputs);
    void show(const WorkQueue::Task& task, Experiment experiment, std::optional<QString> summary);

    // These are in session_drafts.cpp.
    void draftNext();
    /// Null unless this edit wants a draft first.
    [[nodiscard]] std::shared_ptr<Drafter> firstDrafter() const;
    void draftFirst(const WorkQueue::Task& task, const Study& study, Drafter& drafter);
    void showDraft(std::shared_ptr<const Comparison> comparison, const QString& note);
    void endDrafts();
    /// Goes back to the stored results if the run that was to replace a draft has failed or been stopped.
    void dropAbandonedDraft();
    void noteDraft(const QString& note);

    const Catalog& m_catalog;
    State m_state;
    std::shared_ptr<const Comparison> m_comparison;
    std::shared_ptr<const Comparison> m_stored;    ///< the last that was no draft, unless its study was still running
    std::shared_ptr<std::int64_t> m_lineageInView; ///< of both
    std::shared_ptr<Experiment> m_justRead;        ///< by open(), for the load() that follows
    std::shared_ptr<SharedValues> m_shared;
    std::shared_ptr<Drafter> m_drafter; ///< from the first preview until the next edit
    std::optional<Study> m_nextDraft;
    DraftStage m_draftStage = DraftStage::None;
    std::int64_t m_lastRevision = 0; ///< of the lineage in view
    bool m_isChanging = false;
    bool m_isDraft = false;
    bool m_wantsDraftFirst = false;
    QString m_draftNote;
    QUndoStack m_undo;
    WorkQueue m_queue; ///< last, so that its work ends first
};

} // namespace accelscope
