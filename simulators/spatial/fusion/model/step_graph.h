#pragma once

#include "simulators/spatial/setup/layers.h"

// A network as fusion sees it: steps that read and make maps. docs/simulators/fusion.md states the rules.
namespace accelscope::spatial::fusion {

/// The axes along which a group is cut into tiles with halos.
enum Axis : std::uint8_t { Rows, Columns };

/// A map's sizes. An image's depth is its channels. A matrix has one column, and its own columns as its depth.
struct Box {
    std::int64_t samples = 1;
    std::array<std::int64_t, 2> sides{1, 1}; ///< by Axis
    std::int64_t depth = 1;

    [[nodiscard]] std::int64_t values() const { return samples * sides[Rows] * sides[Columns] * depth; }

    friend auto operator<=>(const Box&, const Box&) = default;
};

/// Along one axis, output i reads `span` inputs from i x stride - padding on.
struct Reach {
    std::int64_t span = 1;
    std::int64_t stride = 1;
    std::int64_t padding = 0;

    friend auto operator<=>(const Reach&, const Reach&) = default;
};

/// How a step reads an operand.
struct Reading {
    Box box;
    bool isLocal = false; ///< a tile of the output needs only what `reach` says; otherwise all rows and columns
    std::array<Reach, 2> reach;
    Tensor role = Inputs; ///< Weights for the second operand of a layer with MACs, even if it is an activation

    friend auto operator<=>(const Reading&, const Reading&) = default;
};

/// What a channel of the output needs of the input's channels.
enum class Mixing {
    Product,  ///< a sum over all of them, with its own slice of the second operand
    Separate, ///< its own alone, or those of its own group
    Softmax,  ///< its own, and the maximum and sum over all of them
    Any,
};

/// All that a step's cost depends on.
struct Form {
    Box box; ///< of the output
    std::vector<Reading> readings;
    Mixing mixing = Mixing::Any;
    Problem problem;       ///< its nest; without MACs, one over its output
    Dimension rowLoop = Q; ///< the nest's loop along the rows
    Dimension sampleLoop = N;
    std::int64_t macs = 0;
    std::int64_t repeats = 1;    ///< of a recurrent layer's nest
    std::int64_t operations = 0; ///< of the vector unit
    std::int64_t heads = 1;      ///< of a product of two activations
    std::int64_t queries = 1; ///< of such a product: its rows run through so many positions, once for each query head
    int task = -1;            ///< that schedules it when it runs alone; -1 without MACs
    bool worksInPlace = false;
    bool isReordered = false; ///< it ends in a transposition
    bool staysApart = false;  ///< it joins no group, and its operands and result go through DRAM

    friend auto operator<=>(const Form&, const Form&) = default;
};

/// A layer, with the functions of one value and the transpositions that work on its output as that is made.
struct Step {
    std::string name;
    int form = 0;
    std::vector<int> operands; ///< maps, one for each reading
    int result = 0;
    const NetworkLayer* nest = nullptr; ///< null without MACs
};

/// An activation or a constant. A view is another name for its input's map.
struct Map {
    std::int64_t values = 0;
    int maker = -1;      ///< a step; -1 if it starts in DRAM
    int lastReader = -1; ///< a step
    bool isConstant = false;
    bool isOutput = false; ///< it must reach DRAM
};

struct StepGraph {
    std::vector<Step> steps;
    std::vector<Map> maps;
    std::vector<Form> forms;      ///< each different from the others
    std::vector<int> stepOfLayer; ///< for each of the workload's layers; -1 for a view of an input

    [[nodiscard]] const Form& formOf(int step) const { return forms[steps[step].form]; }
};

/// What a run has settled for one of a network's nests.
struct NestUse {
    int task = 0;
    bool isGiven = false; ///< the user gave its schedule
};

/// The network must outlive the graph. Without a workload, its nests are steps that share no map.
[[nodiscard]] StepGraph stepsOf(const Network& network, const std::vector<NestUse>& uses);

} // namespace accelscope::spatial::fusion
