#pragma once

#include "core/study/study.h"

namespace accelscope {

/// What a study's answer is about: its key `answer`, which docs/studies.md explains. What is empty gets a default.
struct Question {
    enum class Form { Default, Best, Change, Each, Range, Steps, Effects, Survival };

    Form form = Form::Default;
    std::vector<std::string> metrics; ///< the first decides
    Better goal = Better::Neither;
    std::vector<std::string> compare;
    std::string forEach;
    std::string table;
    std::string caseName;
    std::string filter;
    std::string limit;
    std::string against;
    bool isRelative = false;
    std::vector<std::string> given; ///< the settings to state as its conditions
    std::string name;               ///< these three are texts with fields in braces
    std::string lead;
    std::string says;

    // These say how the window shows it.
    std::string opensOn; ///< a tab's title
    std::string columns; ///< a filter of the runs that stand side by side
    std::string picture; ///< the name of the figure that they show
    std::optional<double> atMs;
    std::optional<double> spanMs; ///< of their timelines

    /// Whether the study's cases are trials that the program made from another study's runs.
    [[nodiscard]] bool isOfTrials() const { return form >= Form::Steps; }
};

[[nodiscard]] const std::vector<std::string>& questionKeys();

/// From Study::answer. Throws InputError for an unknown key or word. Fields are checked later, against the runs.
[[nodiscard]] Question readQuestion(const Assignments& keys);

/// Replaces each `{name}` in the text.
[[nodiscard]] std::string filledIn(const std::string& text, const std::function<std::string(const std::string&)>& fill);

} // namespace accelscope
