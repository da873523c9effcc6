#pragma once

#include "core/figure/paper.h"
#include "core/plot/paper/composition.h"
#include "views/paper/paper_offers.h"

#include <QDialog>

#include <functional>

class QCheckBox;
class QComboBox;
class QLabel;
class QLineEdit;
class QListWidget;
class QPlainTextEdit;
class QSpinBox;
class QStackedWidget;

namespace accelscope {

class Comparison;
class PageView;
class ValueTable;

/// Lists a paper's exports, and edits them. It stays open beside the window, whose experiment it takes figures from.
class PaperDialog final : public QDialog {
    Q_OBJECT

public:
    /// Gives the `from` of the experiment that is open, or throws with a message for the user.
    using Source = std::function<std::string()>;

    PaperDialog(Source source, QWidget* parent);

    void setPaper(const QString& path, Paper paper);
    [[nodiscard]] const Paper& paper() const { return m_paper; }
    [[nodiscard]] std::optional<std::size_t> current() const;
    /// Offers the figures of the experiment that is open.
    void offer(const Comparison& comparison, const std::vector<std::size_t>& selected);
    /// Adds a figure of that experiment as an export of its own, and keeps it on offer, to be composed.
    void add(const PaperOffer& offer, const std::string& size);
    /// Offers to put the open experiment in place of `from`, which has that number. An empty `from` ends the offer.
    void offerUpdate(const std::string& from, std::int64_t experiment);

    // These show the current export.
    void showFigure(std::shared_ptr<const Composition> figure);
    void showValues(const std::vector<std::string>& texts);
    void showFailure(const QString& message);
    void showProblem(const QString& message);

    /// While the paper is written, it cannot be edited.
    void setWriting(bool isWriting);
    void showReport(const QString& report);

signals:
    void edited();
    void previewWanted();
    void pathChosen(const QString& path);
    /// With a path, the bundle is written there too.
    void writingWanted(const QString& bundle);
    void stopWanted();

private:
    // These are in paper_dialog_layout.cpp.
    [[nodiscard]] QLayout* makeHead();
    [[nodiscard]] QWidget* makeUpdateBar();
    [[nodiscard]] QLayout* makeSide();
    [[nodiscard]] QWidget* makeFigurePage();
    [[nodiscard]] QWidget* makeValuePage();
    [[nodiscard]] QLayout* makeFoot();

    /// Takes the change unless it makes the paper invalid, and then says why.
    void change(const std::function<void(Paper&)>& edit, std::optional<std::size_t> show = std::nullopt);
    void changeExport(const std::function<void(PaperExport&)>& edit);
    void changePart(const std::function<void(PaperFigure&)>& edit);
    void addFigure(bool isPart, const std::string& size = PaperExport().size);
    void takeFromOpenExperiment();
    void showOffers(const QString& chosen);
    void addValue();
    void removeItem();
    void movePart(std::size_t from, std::size_t to);
    void divideWidth(std::size_t part, double share);
    void askForNote(std::size_t part, const Arrow& arrow);
    void showExports(std::size_t chosen);
    void showSettings();

    Source m_source;
    Paper m_paper;
    std::vector<PaperOffer> m_offered;
    std::string m_outdated; ///< the `from` that the open experiment can replace
    std::string m_metric;   ///< which a value starts with
    QWidget* m_body;
    QLineEdit* m_path;
    QCheckBox* m_serif;
    QListWidget* m_exports;
    QComboBox* m_figures;
    QStackedWidget* m_pages;
    PageView* m_page;
    ValueTable* m_values;
    QLineEdit* m_file;
    QComboBox* m_size;
    QSpinBox* m_columns;
    QCheckBox* m_legend;
    QCheckBox* m_notes;
    QLineEdit* m_title;
    QLabel* m_update;
    QLabel* m_problem;
    QPlainTextEdit* m_report;
};

} // namespace accelscope
