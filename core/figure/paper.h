#pragma once

#include "core/figure/figure.h"

#include <array>

// A paper is a set of exports. docs/paper.md explains the members.
namespace accelscope {

struct PaperFigure {
    std::string from; ///< a study, or an experiment's number or digest
    std::string name; ///< of one of its figures, unless `own` is set
    std::optional<Figure> own;
    std::string title; ///< replaces the figure's
    double width = 1;  ///< against the others of its row
    std::vector<Arrow> arrows;
    std::string layer;
    std::vector<std::string> runs; ///< filters, for a figure that shows a few of many runs

    friend bool operator==(const PaperFigure&, const PaperFigure&) = default;
};

/// A number for the paper's text. Its members are as the user typed them.
struct NamedValue {
    std::string name;
    std::string from;
    std::string value;
    std::string filter;
    std::string normalize;
    std::string aggregate;
    std::string digits;
    std::string unit;
    std::string table;
    std::string caseName;

    friend bool operator==(const NamedValue&, const NamedValue&) = default;
};

inline constexpr std::array namedValueKeys{
    std::pair("name", &NamedValue::name),           std::pair("value", &NamedValue::value),
    std::pair("filter", &NamedValue::filter),       std::pair("normalize", &NamedValue::normalize),
    std::pair("aggregate", &NamedValue::aggregate), std::pair("digits", &NamedValue::digits),
    std::pair("unit", &NamedValue::unit),           std::pair("table", &NamedValue::table),
    std::pair("case", &NamedValue::caseName),       std::pair("from", &NamedValue::from)};

/// One file, which has either figures or values.
struct PaperExport {
    std::string file; ///< within the paper's folder
    std::string size = "ieee-column";
    int columns = 0; ///< 0 for as many as suit the width
    bool sharesLegend = true;
    bool notes = true;
    std::vector<PaperFigure> figures;
    std::vector<NamedValue> values;

    /// The `from` of each figure or value.
    [[nodiscard]] std::vector<std::string> sources() const;

    friend bool operator==(const PaperExport&, const PaperExport&) = default;
};

struct Paper {
    bool serif = false;
    std::vector<PaperExport> exports;

    friend bool operator==(const Paper&, const Paper&) = default;
};

/// Throws InputError, with the line, for anything that no experiment could make right.
[[nodiscard]] Paper parsePaper(std::string_view fileName, std::string_view bytes);
[[nodiscard]] std::string writePaper(const Paper& paper);

/// Gives the lines that put an export into a LaTeX document in the paper's folder. Empty for a form that LaTeX cannot
/// take.
[[nodiscard]] std::string latexToInclude(const PaperExport& one);

} // namespace accelscope
