#pragma once

#include <cstdint>
#include <memory>
#include <string>
#include <vector>

// A new member of these structs is stored once core/formats/details_codec.cpp lists it.
namespace accelscope {

struct Span {
    std::int64_t startNs = 0;
    std::int64_t endNs = 0;
    std::int32_t category = 0; ///< index into Timeline::categories
    std::int32_t item = -1;    ///< which request, kernel or micro-batch; -1 for none
};

/// Spans are in order of time, and do not overlap.
struct Track {
    std::string name;
    std::vector<Span> spans;
};

struct SpanCategory {
    std::string name;
    bool isWaste = false; ///< drawn pale, so that useful work stands out
};

struct Timeline {
    std::string name;
    std::vector<SpanCategory> categories;
    std::vector<Track> tracks;
    std::string itemNoun;               ///< a span is shown as "<noun> <item>"
    std::vector<std::string> itemNames; ///< or by this name, if there is one at its index
    bool isCut = false;                 ///< the cap on spans was reached before the end
};

/// A change that the user can pick on a diagram. It sets parameters of the study, which then runs again.
struct DiagramEdit {
    std::string label;
    std::vector<std::pair<std::string, std::string>> assignments; ///< parameter and one plain value
    std::string caseName; ///< for the design that it gives, if the label would not suit that
};

/// A line of a tree, which lies under the last line of smaller depth.
struct TreeNode {
    std::string label;
    std::string note; ///< shown after the label, in a quieter colour
    int depth = 0;
    int category = -1; ///< index into Diagram::categories; -1 for none
    double fill = -1;  ///< a gauge from 0 to 1, such as a buffer's occupancy; negative for none
    std::vector<DiagramEdit> edits;
};

/// A tree or a grid. Those of one name and subject stand side by side across runs, with their differences marked.
struct Diagram {
    std::string name;
    std::string subject; ///< what it is of, such as a layer; the window offers a choice
    std::vector<std::string> categories;
    std::vector<TreeNode> nodes;
    int gridColumns = 0;    ///< above 0 it is a grid
    std::vector<int> cells; ///< row by row: a category, or -1 for an unused cell
};

/// A file for another tool, which `export --files` writes.
struct OutputFile {
    std::string name;
    std::string content;
};

/// The bulky part of a result. A large sweep leaves it out, and computes it for a run when that run is opened.
struct Details {
    std::vector<Timeline> timelines;
    std::vector<Diagram> diagrams;
    std::vector<OutputFile> files;
    std::shared_ptr<const struct MachineDetails> machine;    ///< see machine_details.h; may be null
    std::shared_ptr<const struct ScheduleDetails> schedules; ///< see schedule_details.h; may be null
};

} // namespace accelscope
