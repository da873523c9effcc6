#pragma once

#include "core/figure/figure.h"
#include "core/model/catalog.h"

namespace accelscope {

/// A name and its text as the user typed it, such as "lanes" and "8..64:x2".
struct Assignment {
    std::string name;
    std::string text;

    friend bool operator==(const Assignment&, const Assignment&) = default;
};

using Assignments = std::vector<Assignment>;

struct Case {
    std::string name;
    std::string simulator; ///< the study's, if empty
    Assignments parameters;

    friend bool operator==(const Case&, const Case&) = default;
};

/// How the runs of one design, on several workloads or seeds, give one value of an objective.
enum class SearchAggregate { Mean, Geomean, Worst };

/// Makes a study's sets and ranges a space to search. docs/search.md explains the members.
struct SearchSettings {
    std::vector<std::string> minimize;
    std::vector<std::string> maximize;
    std::vector<std::string> subjectTo;
    std::int64_t runs = 300;
    std::int64_t seed = 1;
    std::vector<std::string> over;
    SearchAggregate aggregate = SearchAggregate::Mean;
    std::vector<std::string> forEach;

    friend bool operator==(const SearchSettings&, const SearchSettings&) = default;
};

/// What to run and what to draw: the content of a study file. docs/studies.md explains the members.
struct Study {
    std::string title;
    std::string question;
    std::string description;
    std::string simulator;
    Assignments parameters;
    std::vector<Case> cases;
    std::vector<std::string> constraints;
    std::int64_t samplePoints = 0; ///< 0 runs every point
    std::int64_t sampleSeed = 1;
    std::vector<std::string> included; ///< stored experiments, whose runs stand beside the study's own
    std::optional<SearchSettings> search;

    // These change no run.
    std::string baseline;
    Assignments derived;
    std::vector<Figure> figures;
    Assignments answer; ///< what the answer is about, key by key; empty for the default answer

    Assignments designs; ///< files that the study holds itself: a file parameter gives the name in place of a path

    friend bool operator==(const Study&, const Study&) = default;
};

[[nodiscard]] const Assignment* findAssignment(const Assignments& assignments, std::string_view name);
/// Replaces the text in place, or adds the assignment at the end.
void assign(Assignments& assignments, const Assignment& assignment);
void unassign(Assignments& assignments, std::string_view name);

/// From "key=value". Throws InputError if it is not of that form.
[[nodiscard]] Assignment parseAssignment(std::string_view argument);

/// The cases as they run: each with its simulator, and with the shared parameters that its simulator declares. A study
/// without cases has one, without a name. Throws InputError for an unknown simulator or parameter.
[[nodiscard]] std::vector<Case> effectiveCases(const Study& study, const Catalog& catalog);

/// The shared parameters, and then each case's own.
[[nodiscard]] std::vector<Assignments*> parameterLists(Study& study);

/// Sets a parameter for all cases. It goes last, so that of those given last, the last varies fastest.
void overrideParameter(Study& study, const Assignment& assignment);

/// Replaces each path that a file parameter holds.
void rewritePaths(Study& study, const Catalog& catalog, const std::function<std::string(const std::string&)>& rewrite);

/// Whether the two expand to the same runs, and so differ at most in how these are shown.
[[nodiscard]] bool haveSameRuns(const Study& a, const Study& b);

} // namespace accelscope
