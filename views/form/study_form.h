#pragma once

#include "core/study/effective_settings.h"

#include <QWidget>

#include <set>

class QComboBox;
class QLabel;
class QMenu;
class QScrollArea;
class QVBoxLayout;

namespace accelscope {

class ParameterField;

/// The form that edits a study, made from its simulators' declarations. It holds no state of its own: each edit is
/// offered as a whole new study.
class StudyForm final : public QWidget {
    Q_OBJECT

public:
    explicit StudyForm(const Catalog& catalog, QWidget* parent = nullptr);

    void setStudy(const Study& study);
    /// One for each case. They say which parameters apply, and what those that the study leaves open come to.
    void setSettings(std::vector<EffectiveSettings> settings);
    /// Marks a parameter's field, and clears the last such mark. False if there is no such field in view.
    bool showError(const std::string& parameter, const QString& message);

    /// The simulators of the cases that the form is editing.
    [[nodiscard]] std::vector<const Descriptor*> descriptors() const;
    /// Sets a parameter as if it had been typed.
    void setParameter(const std::string& name, const std::string& text);

signals:
    void edited(const accelscope::Study& study, const QString& what);

private:
    struct Section {
        QWidget* header = nullptr;
        QWidget* body = nullptr;
        std::vector<ParameterField*> fields;
    };

    [[nodiscard]] std::vector<std::size_t> casesInScope() const;
    [[nodiscard]] std::vector<std::size_t> casesUsing(const std::string& name) const;
    /// The case that the field of this name edits. Over all cases it edits the shared value, unless no case uses that;
    /// then it edits the first case's.
    [[nodiscard]] std::optional<std::size_t> ownerOf(const std::string& name) const;
    void rebuild();
    Section& addSection(QVBoxLayout& page, const std::string& title);
    void refresh();
    /// Returns whether the parameter applies.
    bool refreshField(ParameterField& field, const std::vector<Case>& cases);
    void fillCaseMenu(QMenu& menu);

    const Catalog& m_catalog;
    Study m_study;
    std::vector<EffectiveSettings> m_settings;
    std::vector<const Descriptor*> m_built;
    std::map<std::string, Section> m_sections;
    std::vector<ParameterField*> m_studyFields;
    std::set<std::string> m_open;
    ParameterField* m_marked = nullptr;
    QLabel* m_heading;
    QComboBox* m_scope;
    QScrollArea* m_scroll;
};

} // namespace accelscope
