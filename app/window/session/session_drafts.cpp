// The part of Session that shows drafts. While a slider moves, one is under way at a time, and it is always finished
// and drawn; the next is of the newest value, and is computed while the last is painted.

#include "app/window/session/session.h"
#include "app/workbench/drafter.h"
#include "core/base/error.h"
#include "core/base/text.h"
#include "views/text.h"

#include <QScopedValueRollback>

#include <utility>

namespace accelscope {
namespace {

constexpr const char* refiningNote = "Draft, being refined…";

} // namespace

void Session::previewWithin(const Study& study, std::optional<double> seconds)
{
    if (m_lineageInView != m_state.lineage || study.search) {
        return; // its first results are still to come, or it has no sweep to draft
    }
    if (!m_drafter) {
        m_drafter =
            std::make_shared<Drafter>(m_catalog, m_stored ? m_stored : m_comparison, m_state.storedInputs, seconds);
    }
    m_nextDraft = study;
    if (m_draftStage == DraftStage::None) {
        draftNext();
    }
}

void Session::acknowledgeDrawing()
{
    if (m_draftStage == DraftStage::Drawing) {
        draftNext();
    }
}

void Session::draftNext()
{
    m_draftStage = m_nextDraft ? DraftStage::Computing : DraftStage::None;
    if (!m_nextDraft) {
        return;
    }
    m_queue.supersede([this, drafter = m_drafter, study = *m_nextDraft](const WorkQueue::Task& task) {
        try {
            if (std::optional<DraftRuns> draft = drafter->draft(study, {.cancel = task.cancel(), .shared = m_shared})) {
                const QString note = draft->shortcuts.empty() ? "" : toQt("Draft: " + joined(draft->shortcuts, ", "));
                const auto experiment = std::make_shared<const Experiment>(std::move(draft->experiment));
                findSettings(task, study, drafter->inputs());
                task.post([this, note, comparison = std::make_shared<const Comparison>(experiment, m_catalog)] {
                    m_draftStage = DraftStage::Drawing;
                    showDraft(comparison, note);
                });
            }
        } catch (const InputError& error) {
            task.post([this, error] {
                noteDraft(QString("Not drawn: ") + error.what());
                emit draftFailed(error.what());
                draftNext();
            });
        }
    });
    m_nextDraft.reset();
}

void Session::editWithDraft(const Study& study, const QString& what)
{
    const QScopedValueRollback wanted(m_wantsDraftFirst, m_drafter == nullptr); // a slider has shown its own
    edit(study, what);
}

std::shared_ptr<Drafter> Session::firstDrafter() const
{
    return m_wantsDraftFirst && m_lineageInView == m_state.lineage && !m_state.study.search
               ? std::make_shared<Drafter>(m_catalog, m_stored ? m_stored : m_comparison, m_state.storedInputs)
               : nullptr;
}

void Session::draftFirst(const WorkQueue::Task& task, const Study& study, Drafter& drafter)
{
    std::optional<DraftRuns> draft = drafter.canCutShort(study)
                                         ? drafter.draft(study, {.cancel = task.cancel(), .shared = m_shared}, true)
                                         : std::nullopt;
    if (draft) {
        const auto experiment = std::make_shared<const Experiment>(std::move(draft->experiment));
        task.post([this, comparison = std::make_shared<const Comparison>(experiment, m_catalog)] {
            showDraft(comparison, refiningNote);
        });
    }
}

void Session::showDraft(std::shared_ptr<const Comparison> comparison, const QString& note)
{
    m_comparison = std::move(comparison);
    m_isDraft = true;
    noteDraft(note);
    emit comparisonChanged();
}

void Session::endDrafts()
{
    m_nextDraft.reset();
    m_draftStage = DraftStage::None;
    if (std::exchange(m_drafter, nullptr)) {
        noteDraft(m_isDraft && m_draftNote.startsWith("Draft") ? refiningNote : "");
    }
}

void Session::dropAbandonedDraft()
{
    if (!m_isDraft || m_drafter || m_queue.isBusy()) {
        return;
    }
    noteDraft(m_stored ? "" : "Draft");
    if (m_stored && m_lineageInView == m_state.lineage) {
        m_isDraft = false;
        m_comparison = m_stored;
        emit comparisonChanged();
    }
}

void Session::noteDraft(const QString& note)
{
    if (std::exchange(m_draftNote, note) != note) {
        emit draftNoted(note);
    }
}

} // namespace accelscope
