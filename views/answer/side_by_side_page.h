#pragma once

#include "core/plot/columns/side_by_side.h"
#include "views/figures/plot_view.h"

#include <QWidget>

class QButtonGroup;
class QComboBox;
class QHBoxLayout;
class QLabel;
class QMenu;
class QScrollArea;
class QToolButton;

namespace accelscope {

class ChoiceChips;
class SideCard;

/// Two to four alternatives in columns. Changing a column changes the selection of runs, which the columns follow.
class SideBySidePage final : public QWidget {
    Q_OBJECT

public:
    explicit SideBySidePage(QWidget* parent = nullptr);

    /// The numbers come at once. Until the whole page follows, pictures stay if the columns have the same names.
    void setNumbers(SideBySide page);
    void setPage(SideBySide page);
    /// The title of the picture that the user chose last.
    [[nodiscard]] const std::string& wantedPicture() const { return m_wantedPicture; }
    [[nodiscard]] Colouring wantedColouring() const { return m_wantedColouring; }

signals:
    /// It came into view, or another picture or colouring was chosen.
    void contentWanted();
    void picturesChanged();
    void runsPicked(const std::vector<std::size_t>& runs, bool adds);
    void baselinePinned(const std::string& selector);
    void subjectChosen(const std::string& subject);
    void blockClicked(const accelscope::Hit& hit, accelscope::PlotView* view);
    void editChosen(const accelscope::DiagramEdit& edit, std::size_t run);

private:
    void showEvent(QShowEvent* event) override;
    void resizeEvent(QResizeEvent* event) override;

    void addCard();
    void updateChoices();
    void fitPictures();
    void fillMenu(QMenu& menu, std::size_t column);
    /// Picks the columns' runs, with these in place of one column's.
    void replace(std::size_t column, std::vector<std::size_t> runs);

    SideBySide m_page;
    std::string m_wantedPicture;
    Colouring m_wantedColouring = Colouring::Auto;
    ChoiceChips* m_colourings;
    QButtonGroup* m_pictures;
    QHBoxLayout* m_chips;
    QComboBox* m_subjects;
    QLabel* m_caption;
    QToolButton* m_move;
    QToolButton* m_add;
    QScrollArea* m_scroll;
    QHBoxLayout* m_row;
    std::vector<SideCard*> m_cards;
};

} // namespace accelscope
