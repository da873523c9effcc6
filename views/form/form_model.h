#pragma once

#include "core/plot/plot.h"
#include "core/study/effective_settings.h"

namespace accelscope {

/// A case whose value is not the one that the field shows.
struct CaseValue {
    std::string caseName;
    std::string text;

    friend bool operator==(const CaseValue&, const CaseValue&) = default;
};

/// All that a field shows. Texts are as a study spells them.
struct FieldState {
    bool applies = true;
    std::string text;     ///< what the runs have, whoever gave it
    bool isGiven = false; ///< by the study, and not by a default or a preset
    Mark mark = Mark::None;
    std::string source;
    std::optional<std::string> before; ///< if the user has changed it: what the study gave when it was opened
    std::vector<CaseValue> exceptions;
    std::string remark;
    double wordBits = 0;                 ///< if it counts words of a known width
    std::map<std::string, Style> styles; ///< of its values in the figures
    std::vector<std::string> designs;    ///< the user's own, which it offers beside its choices

    friend bool operator==(const FieldState&, const FieldState&) = default;
};

/// How the form's fields read and change a study. A field stands for the first case in scope to which it applies, and
/// for the others that have the same value. The rest are its exceptions.
class FormModel {
public:
    explicit FormModel(const Catalog& catalog) : m_catalog(catalog) {}

    /// Changes are counted from `origin`.
    void setStudy(const Study& study, const Study& origin);
    /// One for each case. They say which parameters apply, and what those that the study leaves open come to.
    void setSettings(std::vector<EffectiveSettings> settings) { m_settings = std::move(settings); }
    /// One case, or none for all.
    void setScope(std::optional<std::size_t> caseIndex) { m_scope = caseIndex; }

    [[nodiscard]] const Catalog& catalog() const { return m_catalog; }
    [[nodiscard]] const Study& study() const { return m_study; }
    [[nodiscard]] const Study& origin() const { return m_origin; }
    [[nodiscard]] std::optional<std::size_t> scope() const { return m_scope; }
    /// The simulators of the cases in scope.
    [[nodiscard]] std::vector<const Descriptor*> descriptors() const;
    /// Those that the files of the cases in scope declare.
    [[nodiscard]] std::vector<Parameter> members() const;
    /// Those that all of these simulators declare, with the members in place of their family.
    [[nodiscard]] std::vector<Parameter> parameters() const;

    [[nodiscard]] FieldState stateOf(const Parameter& parameter) const;
    /// Whether a case in scope gives it several values.
    [[nodiscard]] bool isSwept(const Parameter& parameter) const;
    /// What a case overrides, as in "Lanes 6 · Load 2,000 requests/s".
    [[nodiscard]] std::string overridesOf(std::size_t caseIndex) const;

    /// Empty text takes the assignment out. Throws InputError for a family's text that is not understood.
    [[nodiscard]] Study withText(const std::string& name, const std::string& text) const;
    /// With the parameter as it was when the study was opened, in all cases in scope.
    [[nodiscard]] Study withOriginal(const std::string& name) const;

private:
    [[nodiscard]] std::vector<std::size_t> casesInScope() const;
    [[nodiscard]] std::vector<std::size_t> casesUsing(const std::string& name) const;
    [[nodiscard]] std::string ownText(std::size_t caseIndex, const std::string& name) const;
    [[nodiscard]] std::string effectiveText(std::size_t caseIndex, const Parameter& parameter) const;
    [[nodiscard]] std::string rateInWords(std::size_t caseIndex, const Parameter& parameter) const;

    const Catalog& m_catalog;
    Study m_study;
    Study m_origin;
    std::vector<Case> m_cases; ///< as they run; none if the study names what this build does not know
    std::vector<EffectiveSettings> m_settings;
    std::optional<std::size_t> m_scope;
};

} // namespace accelscope
