#pragma once

#include "core/compare/answer/answer.h"
#include "core/compare/phrases.h"
#include "core/plot/plot_builder.h"

// A few alternatives in columns, each against the first.
namespace accelscope {

constexpr std::size_t mostColumns = 4;

struct KeyNumber {
    std::string label;
    std::string value;    ///< with its unit; empty if this alternative has none
    std::string interval; ///< over the seeds, as in "± 31"; may be empty
    Change change;
    double share = 0; ///< in a breakdown: of the largest part in any column
};

struct NumberGroup {
    std::string title;
    std::vector<KeyNumber> numbers; ///< all columns have the same labels, in the same order
};

struct SideColumn {
    std::vector<std::size_t> runs; ///< one for each seed; pictures and parts are of the first
    std::string label;
    std::string selector;
    Style style;
    std::vector<std::string> notes;
    NumberGroup whole;
    NumberGroup layer;                    ///< of the layer that the picture shows, if any
    std::shared_ptr<const Plot> picture;  ///< of one panel, on the same axes as the others'; may be null
    std::shared_ptr<const Plot> timeline; ///< the same, to stand under a picture of the machine
    std::vector<NumberGroup> breakdowns;
};

struct SideBySide {
    /// Runs that could be shown instead.
    struct Offer {
        std::string label;
        std::vector<std::size_t> runs;
    };

    std::vector<SideColumn> columns;   ///< the first is what the others are compared with
    bool startsWithBaseline = false;   ///< the first is the study's baseline too
    std::string caption;               ///< what the columns share, and which other settings differ
    std::vector<Offer> offers;         ///< for one column
    std::vector<Offer> moves;          ///< for all columns: the same alternatives under another condition
    std::vector<std::string> pictures; ///< the titles of those that these runs have
    std::string picture;
    std::string timeline;
    std::vector<std::string> subjects;
    std::string subject;
};

/// The columns and their key numbers. They are the first few selected alternatives; failing those, the ones that the
/// study names, or the answer's.
[[nodiscard]] SideBySide chooseColumns(const Comparison& comparison, const std::vector<std::size_t>& selected,
                                       const Answer& answer);

/// The default figures of each of its simulators, which pictures and breakdowns are taken from.
[[nodiscard]] std::vector<Figure> figuresOfSimulators(const Comparison& comparison);

/// Adds the picture of that title, or else the study's choice, or the first that most columns have. A machine comes
/// with its timeline. It has that colouring, if it offers it. It may have to compute the runs' details.
void addPictures(SideBySide& page, const Comparison& comparison, ResultSource& source, const std::string& title,
                 const std::string& subject, Colouring colouring = Colouring::Auto);

/// Adds what the simulator's stacked figures divide a run into, and the numbers of the page's subject.
void addBreakdowns(SideBySide& page, const Comparison& comparison, ResultSource& source);

} // namespace accelscope
