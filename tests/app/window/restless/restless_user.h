#pragma once

#include "tests/app/window/restless/hands.h"
#include "tests/app/window/restless/kept_edits.h"
#include "tests/app/window/restless/trail.h"

#include <ctime>

namespace accelscope::testing {

/// Works the window at random, and seldom waits for it. The seed fixes the choices, but not when results arrive, so two
/// runs part ways in time. Every check holds whenever they arrive.
class RestlessUser {
public:
    explicit RestlessUser(unsigned seed);

    /// Takes at least so many actions, and goes on while a kind is missing. Ten faults end it.
    void act(int count);
    /// The kinds of action that never happened, and the kinds of edit that were never followed into the database.
    [[nodiscard]] QStringList missing() const;
    [[nodiscard]] Trail& trail() { return m_trail; }

private:
    struct Move {
        const char* kind = nullptr;
        int weight = 0;
        bool keepsEdits = false;
        void (RestlessUser::*make)() = nullptr; ///< does nothing, and counts nothing, if it finds nothing to work on
    };

    [[nodiscard]] static const std::vector<Move>& moves();
    void makeMove(bool mustKeepEdits);
    /// Counts the action that the current move is about to take.
    void note(const QString& details = {});
    [[nodiscard]] bool noteAt(const Hands::Spot& spot, const QString& details = {});
    [[nodiscard]] Session& session() const { return m_driver.window().session(); }
    void watchWindow();
    void stopLongWork();
    /// Closes dialogs and menus, and with `leavesField` ends the typing.
    void returnToWindow(bool leavesField);
    void reopen();
    void check();

    // These are in restless_moves.cpp.
    void click();
    void clickButton();
    void clickFigure();
    void clickMachine();
    void doubleClick();
    void drag();
    void dragSlider();
    void hover();
    void wheel();
    void pressKey();
    void typeText();
    void useContextMenu();
    void useMenu();
    void usePalette();
    void useDialog();
    void undoOrRedo();
    void undoAndRedo();
    void turnPage();
    void play();
    void changeTheme();
    void resize();
    void openStudy();
    void dropFile();
    void useHistory();
    void clickAt(const Hands::Spot& spot);
    void dragFrom(const Hands::Spot& spot);
    void chooseFromMenu();

    // These make edits whose outcome is known, and look for them.
    void editAndCheck();
    void editSetting();
    void editScript();
    void editFigure();
    void retitleFigure();

    Trail m_trail;
    WindowDriver m_driver;
    Hands m_hands;
    KeptEdits m_edits;
    QString m_kind;
    bool m_mayLag = false; ///< the study has failed or been stopped
    std::clock_t m_waitingSince = 0;
    QTimer m_impatience;
};

} // namespace accelscope::testing
