#pragma once

#include "core/study/design_editor.h"
#include "views/form/form_model.h"

#include <QFrame>
#include <QPointer>

class QLabel;
class QLineEdit;
class QScrollArea;
class QToolButton;

namespace accelscope {

/// The card that a click on a block of a machine opens. It has the settings that the block names and, if the simulator
/// has a designer, all that can be changed about the design there. Each edit is offered as a whole new study.
class BlockEditor final : public QFrame {
    Q_OBJECT

public:
    struct Target {
        std::string block;
        std::vector<std::string> parameters; ///< that set it
        std::size_t caseIndex = 0;
        Record run; ///< the parameters of the run that is pictured
    };

    BlockEditor(const Catalog& catalog, QWidget* parent);

    /// `known` files are used without a look at the disk.
    void open(Target target, const InputFiles& known);
    void dismiss();
    /// These are as for StudyForm, and are needed while it is closed too.
    void setStudy(const Study& study, const Study& origin);
    void setSettings(std::vector<EffectiveSettings> settings);
    /// Why the machine cannot run, or empty.
    void setFault(const std::string& reason);

    /// Empty while it is closed.
    [[nodiscard]] const std::string& block() const { return m_target.block; }

signals:
    void edited(const accelscope::Study& study, const QString& what);
    /// While a slider moves. `edited` follows.
    void previewed(const accelscope::Study& study);
    /// It has been opened, closed or resized, or has gone on to another block.
    void changed();
    void saveRequested(const std::string& name, const std::string& content);
    void exportRequested(const QString& title, const std::string& fileName, const std::string& content);

private:
    struct Row {
        DesignControl control;
        QWidget* widget = nullptr;
    };

    bool focusNextPrevChild(bool isNext) override;
    void keyPressEvent(QKeyEvent* event) override;
    bool eventFilter(QObject* watched, QEvent* event) override;

    // These are in block_editor_layout.cpp.
    void layOut();
    [[nodiscard]] QWidget* makeFooter();
    void rebuild(const std::vector<DesignControl>& controls);
    [[nodiscard]] QWidget* makeRow(std::size_t index);
    [[nodiscard]] QWidget* makeChoices(std::size_t index);
    void display(const Row& row);
    void fit();

    void refresh();
    void refreshSweep();
    [[nodiscard]] std::vector<DesignControl> findControls();
    /// Also narrows the model to the pictured case, if the others have another value.
    [[nodiscard]] FieldState stateOf(const DesignControl& control);
    [[nodiscard]] DesignEditor::Edit editOf(const DesignControl& control, const std::string& text);
    void apply(const DesignControl& control, const std::string& text);
    /// Shows an InputError in the card.
    void attempt(const std::function<void()>& action);

    FormModel m_model;
    Target m_target;
    const Descriptor* m_descriptor = nullptr;
    std::optional<DesignEditor> m_design;
    std::vector<Row> m_rows;
    std::optional<std::pair<DesignControl, std::string>> m_sweeping; ///< what the link does
    bool m_showsAll = false;
    QPointer<QWidget> m_opener; ///< gets the focus back
    QLabel* m_title = nullptr;
    QLineEdit* m_name = nullptr;
    QLabel* m_fault = nullptr;
    QLabel* m_error = nullptr;
    QScrollArea* m_scroll = nullptr;
    QToolButton* m_more = nullptr;
    QToolButton* m_sweep = nullptr;
    QWidget* m_footer = nullptr;
    QLabel* m_origin = nullptr;
    QLineEdit* m_designName = nullptr;
    QToolButton* m_save = nullptr;
    QToolButton* m_export = nullptr;
};

} // namespace accelscope
