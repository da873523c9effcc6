#pragma once

#include "views/form/form_model.h"

#include <QWidget>

#include <set>

class QLabel;
class QLineEdit;
class QScrollArea;
class QToolButton;
class QVBoxLayout;

namespace accelscope {

class CaseList;
class Comparison;
class ParameterField;
struct StudyField;

/// The form that edits a study, made from its simulators' declarations. The leading settings come first, by topic; the
/// others are in folded sections, and a search finds them. Each edit is offered as a whole new study.
class StudyForm final : public QWidget {
    Q_OBJECT

public:
    explicit StudyForm(const Catalog& catalog, QWidget* parent = nullptr);

    /// `origin` is the study as it was opened. What differs from it is marked as changed.
    void setStudy(const Study& study, const Study& origin);
    /// One for each case, as FormModel takes them.
    void setSettings(std::vector<EffectiveSettings> settings);
    /// The bits in a word, for parameters that count words. Those then read as sizes.
    void setWordWidths(const std::map<std::string, double>& bits);
    /// The names of those that are kept for all studies.
    void setSavedDesigns(std::vector<std::string> names) { m_savedDesigns = std::move(names); }
    /// Gives chips the colours that their runs have in the figures.
    void setColours(const Comparison& comparison);
    /// Marks a parameter's field, and clears the last such mark. False if there is no such field.
    bool showError(const std::string& parameter, const QString& message);
    /// Unfolds a setting, scrolls to it and gives it the focus. False if the form has none of that name that applies.
    bool reveal(const QString& name);

    /// The simulators of the cases that the form is editing.
    [[nodiscard]] std::vector<const Descriptor*> descriptors() const { return m_model.descriptors(); }
    /// Those that `reveal` takes.
    [[nodiscard]] std::vector<Parameter> settings() const;
    /// Sets a parameter as if it had been typed.
    void setParameter(const std::string& name, const std::string& text);

signals:
    void edited(const accelscope::Study& study, const QString& what);
    /// While a slider moves. `edited` follows, even if the slider came back to where it was.
    void previewed(const accelscope::Study& study);
    /// The user wants to write the study's files: see Parameter::invitation.
    void writingWanted();

private:
    struct Section {
        std::string title;
        QWidget* whole = nullptr;
        QToolButton* fold = nullptr; ///< null for a topic, which is always open
        QVBoxLayout* rows = nullptr;
    };
    struct Entry {
        ParameterField* field = nullptr;
        std::size_t section = 0;
        const StudyField* part = nullptr; ///< null for a simulator's parameter
        bool applies = false;
        bool isShown = false;
    };
    /// Counts of a section's fields.
    struct Tally {
        int offered = 0;
        int shown = 0;
        int changed = 0;
    };

    // These are in form_layout.cpp.
    [[nodiscard]] QWidget* makeScopeBar();
    [[nodiscard]] QWidget* makeSearch();
    void rebuild();
    std::size_t addSection(QVBoxLayout& page, const std::string& title, bool folds);
    void addField(const Parameter& parameter, std::size_t section, const StudyField* part);
    void addInvitation();
    void refreshInvitation(bool isSearching);
    void orderTabs();

    void setScope(std::optional<std::size_t> caseIndex);
    void refresh();
    static void refreshSection(const Section& section, const Tally& tally);
    [[nodiscard]] FieldState stateOf(const Entry& entry) const;
    /// Unfolds it and scrolls to it. Null if there is none that applies.
    ParameterField* bringIntoView(const std::string& name);

    FormModel m_model;
    std::vector<const Descriptor*> m_built;
    std::string m_builtMembers; ///< all that their fields show of their declarations
    std::vector<Section> m_sections;
    std::vector<Entry> m_entries;
    std::set<std::string> m_open;
    std::string m_colouredAxis;
    std::map<std::string, Style> m_colours;
    QWidgetList m_tabStops;
    std::map<std::string, double> m_wordWidths;
    std::vector<std::string> m_savedDesigns;
    ParameterField* m_marked = nullptr;
    CaseList* m_cases = nullptr;
    QToolButton* m_invitation = nullptr;
    QLabel* m_moreCaption = nullptr;
    QLabel* m_noMatch = nullptr;
    QLabel* m_scopeName = nullptr;
    QLineEdit* m_search = nullptr;
    QScrollArea* m_scroll;
};

} // namespace accelscope
