#include "simulators/spatial/timeloop/problem_reader.h"

#include "core/base/checked.h"
#include "core/base/collections.h"
#include "core/base/text.h"
#include "core/model/declarations.h"
#include "simulators/spatial/model/schedule.h"
#include "simulators/spatial/timeloop/parsing/document.h"
#include "simulators/spatial/timeloop/sparse_reader.h"

#include <fmt/core.h>

#include <algorithm>
#include <map>
#include <optional>

namespace accelscope::spatial {
namespace {

/// Timeloop's built-in cnn-layer, with groups.
constexpr const char* convolutionShape = R"(
dimensions: [R, S, P, Q, C, K, N, G]
coefficients: [{name: Wstride, default: 1}, {name: Hstride, default: 1},
               {name: Wdilation, default: 1}, {name: Hdilation, default: 1}]
data-spaces:
  - {name: Weights, projection: [[[G]], [[C]], [[K]], [[R]], [[S]]]}
  - {name: Inputs, projection: [[[G]], [[N]], [[C]], [[R, Wdilation], [P, Wstride]], [[S, Hdilation], [Q, Hstride]]]}
  - {name: Outputs, projection: [[[G]], [[N]], [[K]], [[Q]], [[P]]], read-write: true}
)";

constexpr const char* shapeRemedy =
    "Write the layer as a matrix product, or as a convolution or pooling in up to three dimensions";

struct FileDimension {
    std::string name;
    std::int64_t size = 1;
};

struct Term {
    std::size_t dimension = 0; ///< among the file's
    std::int64_t coefficient = 1;
};

/// A sum of terms.
using Coordinate = std::vector<Term>;

bool isWindow(const Coordinate& terms)
{
    return terms.size() == 2 || terms[0].coefficient != 1;
}

struct DataSpace {
    std::string name;
    std::vector<Coordinate> coordinates;
    bool isWritten = false;

    [[nodiscard]] bool has(std::size_t dimension) const
    {
        return std::ranges::any_of(coordinates, [&](const Coordinate& terms) {
            return findBy(terms, dimension, &Term::dimension) != nullptr;
        });
    }
    /// Only inputs may have windows and strides.
    [[nodiscard]] bool isPlain() const { return std::ranges::none_of(coordinates, isWindow); }
};

struct Shape {
    std::vector<FileDimension> dimensions;
    std::map<std::string, std::int64_t> coefficients;
    std::vector<DataSpace> spaces;
    std::vector<YamlNode> densities; ///< later ones win
};

void readInstance(const YamlNode& instance, Shape& shape)
{
    std::vector<std::string> known = declaredNames(shape.dimensions);
    for (const auto& coefficient : shape.coefficients) {
        known.push_back(coefficient.first);
    }
    // A layer's own entries stand before those that it merges in, and win even in another letter case (HStride).
    const std::vector<YamlNode>& entries = instance.entries();
    for (const YamlNode& entry : std::vector(entries.rbegin(), entries.rend())) {
        auto match = std::ranges::find(known, entry.key);
        if (match == known.end()) {
            match = std::ranges::find_if(known,
                                         [&](const std::string& name) { return equalIgnoringCase(name, entry.key); });
        }
        const auto index = static_cast<std::size_t>(match - known.begin());
        if (index < shape.dimensions.size()) {
            shape.dimensions[index].size = integerFrom(entry, 1, maxDimensionSize);
        } else if (match != known.end()) {
            shape.coefficients[*match] = integerFrom(entry, 1, maxDimensionSize);
        } else if (isOneOf(entry.key, {"densities", "density", "commonDensity"})) {
            shape.densities.push_back(entry);
        } else if (!isOneOf(entry.key, {"shape", "version", "H", "W", "Hpad", "Wpad"})) { // P and Q already say these
            throw entry.error(unknownWord("dimension or coefficient", entry.key, known));
        }
    }
}

Term readTerm(const YamlNode& node, const Shape& shape)
{
    const std::vector<std::string> parts = node.texts();
    if (parts.empty() || parts.size() > 2) {
        throw node.error("a term of a projection is a dimension, with a coefficient or without, as in [P, Wstride]");
    }
    const auto dimension = std::ranges::find(shape.dimensions, parts[0], &FileDimension::name);
    if (dimension == shape.dimensions.end()) {
        throw node.error(fmt::format("{} is not among the shape's dimensions", inQuotes(parts[0])));
    }
    Term term{.dimension = static_cast<std::size_t>(dimension - shape.dimensions.begin())};
    if (parts.size() == 2) {
        const auto coefficient = shape.coefficients.find(parts[1]);
        if (coefficient == shape.coefficients.end()) {
            throw node.error(fmt::format("{} is not among the shape's coefficients", inQuotes(parts[1])));
        }
        term.coefficient = coefficient->second;
    }
    return term;
}

DataSpace readDataSpace(const YamlNode& node, const Shape& shape)
{
    checkKeys(node, {"name", "projection", "read-write"});
    const YamlNode* written = findKey(node, {"read-write"});
    DataSpace space{.name = node.at("name").text(), .isWritten = written != nullptr && written->boolean()};
    for (const YamlNode& coordinate : node.at("projection").items()) {
        space.coordinates.emplace_back();
        for (const YamlNode& item : coordinate.items()) {
            const Term term = readTerm(item, shape);
            if (space.has(term.dimension)) {
                throw notModelled(item, "a dimension that indexes one tensor twice", shapeRemedy);
            }
            space.coordinates.back().push_back(term);
        }
        if (space.coordinates.back().empty() || space.coordinates.back().size() > 2) {
            throw notModelled(coordinate, "a coordinate that is not one dimension or the sum of two", shapeRemedy);
        }
    }
    return space;
}

Shape readShape(const YamlNode& node, const YamlNode& instance)
{
    checkKeys(node, {"name", "dimensions", "coefficients", "data-spaces"});
    Shape shape;
    for (const std::string& name : node.at("dimensions").texts()) {
        shape.dimensions.push_back({.name = name});
    }
    if (const YamlNode* coefficients = node.find("coefficients")) {
        for (const YamlNode& coefficient : coefficients->items()) {
            checkKeys(coefficient, {"name", "default"});
            shape.coefficients[coefficient.at("name").text()] =
                integerFrom(coefficient.at("default"), 1, maxDimensionSize);
        }
    }
    if (constexpr std::size_t mostNames = 64; shape.dimensions.size() + shape.coefficients.size() > mostNames) {
        throw node.error(fmt::format("a shape may have at most {} dimensions and coefficients", mostNames));
    }
    readInstance(instance, shape);
    const YamlNode* spaces = findKey(node, {"data-spaces"});
    for (const YamlNode& space : (spaces != nullptr ? *spaces : node.at("data-spaces")).items()) {
        shape.spaces.push_back(readDataSpace(space, shape));
    }
    if (shape.spaces.size() < 2 || shape.spaces.size() > tensorCount ||
        std::ranges::count(shape.spaces, true, &DataSpace::isWritten) != 1) {
        throw notModelled(node, "a shape that does not read one or two data spaces and write another", shapeRemedy);
    }
    return shape;
}

/// Gives each of the file's dimensions one of ours, by the tensors that it indexes. Pooling has no weights.
class Matcher {
public:
    Matcher(const Shape& shape, const std::array<const DataSpace*, tensorCount>& spaces)
        : m_shape(shape), m_spaces(spaces), m_ours(shape.dimensions.size())
    {
    }

    std::optional<NamedProblem> match()
    {
        m_result.problem.hasWeights = m_spaces[Weights] != nullptr;
        if ((m_result.problem.hasWeights && !m_spaces[Weights]->isPlain()) || !m_spaces[Outputs]->isPlain()) {
            return std::nullopt;
        }
        // Windows first, since they need particular places; then dimensions that keep their names; then the rest.
        for (const Coordinate& terms : m_spaces[Inputs]->coordinates) {
            if (isWindow(terms) && !placeWindow(terms)) {
                return std::nullopt;
            }
        }
        for (const Dimension dimension : allDimensions) {
            const auto same =
                std::ranges::find(m_shape.dimensions, ProblemNames().dimensions[dimension], &FileDimension::name);
            if (same != m_shape.dimensions.end()) {
                place(static_cast<std::size_t>(same - m_shape.dimensions.begin()), dimension);
            }
        }
        std::vector<Dimension> order;
        for (std::size_t theirs = 0; theirs < m_ours.size(); ++theirs) {
            if (!m_result.problem.hasWeights) {
                place(theirs, G); // channels that are pooled apart are no batch
            }
            for (const Dimension dimension : {C, K, P, Q, N, R, S, G}) {
                place(theirs, dimension);
            }
            if (m_ours[theirs]) {
                order.push_back(m_ours[theirs].value_or(R));
            } else if (!merge(theirs)) {
                return std::nullopt;
            }
        }
        m_result.names.order = orderStartingWith(order);
        nameTheRest();
        return m_result;
    }

private:
    [[nodiscard]] bool suits(std::size_t theirs, Dimension ours) const
    {
        return std::ranges::all_of(allTensors, [&](Tensor tensor) {
            return m_spaces[tensor] == nullptr || m_spaces[tensor]->has(theirs) == uses(tensor, ours);
        });
    }

    /// Our loops that suit the dimension are all taken, so it multiplies one that belongs to no window. A size of 1
    /// suits any.
    bool merge(std::size_t theirs)
    {
        const FileDimension& dimension = m_shape.dimensions[theirs];
        for (const Dimension ours : {C, K, N, G}) {
            if (suits(theirs, ours) || (ours == G && dimension.size == 1)) {
                std::int64_t& size = m_result.problem.sizes[ours];
                size = checkedMultiply(size, dimension.size);
                m_result.names.merged.push_back({dimension.name, ours});
                return true;
            }
        }
        return false;
    }

    void place(std::size_t theirs, Dimension ours)
    {
        if (!m_ours[theirs] && !contains(m_taken, ours) && suits(theirs, ours)) {
            m_ours[theirs] = ours;
            m_taken |= bit(ours);
            m_result.problem.sizes[ours] = m_shape.dimensions[theirs].size;
            m_result.names.dimensions[ours] = m_shape.dimensions[theirs].name;
        }
    }

    bool placeWindow(const Coordinate& terms)
    {
        const std::string& name = m_shape.dimensions[terms[0].dimension].name;
        const auto isFree = [&](Dimension filter) {
            return (m_taken & (bit(filter) | bit(windowPartner(filter)))) == 0;
        };
        const Dimension filter = isFree(S) && (name == "S" || name == "Q" || !isFree(R)) ? S : R;
        if (!isFree(filter)) {
            return false;
        }
        const bool isPlaced = std::ranges::all_of(terms, [&](const Term& term) {
            const Dimension ours = m_spaces[Outputs]->has(term.dimension) ? windowPartner(filter) : filter;
            place(term.dimension, ours);
            m_result.problem.pitch[ours] = term.coefficient;
            return m_ours[term.dimension].has_value();
        });
        m_taken |= bit(filter) | bit(windowPartner(filter)); // another dimension here would join the window
        return isPlaced;
    }

    void nameTheRest()
    {
        for (const Tensor tensor : allTensors) {
            if (m_spaces[tensor] != nullptr) {
                m_result.names.tensors[tensor] = m_spaces[tensor]->name;
            }
        }
        for (const Dimension dimension : allDimensions) {
            std::string& name = m_result.names.dimensions[dimension];
            const bool isOurs = !accelscope::contains(m_ours, std::optional(dimension));
            if (isOurs && findBy(m_shape.dimensions, name, &FileDimension::name) != nullptr) {
                name += "_";
            }
        }
    }

    const Shape& m_shape;
    std::array<const DataSpace*, tensorCount> m_spaces;
    std::vector<std::optional<Dimension>> m_ours;
    Mask m_taken = 0;
    NamedProblem m_result;
};

/// A filter and an output dimension on one axis form a window for us, which the file must have meant.
bool hasOnlyTheFilesWindows(const NamedProblem& named, const DataSpace& inputs)
{
    const Extents& sizes = named.problem.sizes;
    const auto windows = (sizes[R] > 1 && sizes[P] > 1 ? 1 : 0) + (sizes[S] > 1 && sizes[Q] > 1 ? 1 : 0);
    return windows <= std::ranges::count(inputs.coordinates, 2U, &Coordinate::size);
}

/// Takes a third window out of the inputs and returns it, as a list of layers does: its taps and its outputs become
/// plain coordinates. It is the window that is not named as the width or the height, or else the last.
Coordinate unrollThirdAxis(DataSpace& inputs, const Shape& shape)
{
    if (std::ranges::count_if(inputs.coordinates, isWindow) != 3) {
        return {};
    }
    const auto rank = [&](const Coordinate& terms) {
        return std::pair(isWindow(terms), !isOneOf(shape.dimensions[terms[0].dimension].name, {"R", "S", "P", "Q"}));
    };
    const auto third = std::max_element(inputs.coordinates.rbegin(), inputs.coordinates.rend(),
                                        [&](const Coordinate& a, const Coordinate& b) { return rank(a) < rank(b); });
    Coordinate window = *third;
    inputs.coordinates.erase(std::next(third).base());
    for (const Term& term : window) {
        inputs.coordinates.push_back({{.dimension = term.dimension}});
    }
    return window;
}

std::optional<NamedProblem> matchShape(const Shape& shape, const DataSpace* weights, DataSpace inputs,
                                       const DataSpace& outputs)
{
    const Coordinate third = unrollThirdAxis(inputs, shape);
    std::optional<NamedProblem> named = Matcher(shape, {weights, &inputs, &outputs}).match();
    if (!named || !hasOnlyTheFilesWindows(*named, inputs)) {
        return std::nullopt;
    }
    for (const Term& term : third) {
        const FileDimension& dimension = shape.dimensions[term.dimension];
        const bool isInN = named->names.dimensions[N] == dimension.name ||
                           std::ranges::any_of(named->names.merged, [&](const MergedDimension& one) {
                               return one.name == dimension.name && one.into == N;
                           });
        if (isInN) {
            named->depth = dimension.size;
        } else if (!outputs.has(term.dimension)) {
            named->isUnrolled = dimension.size > 1;
        }
    }
    return named;
}

} // namespace

NamedProblem readProblem(const YamlNode& section)
{
    const YamlNode* instance = section.find("instance");
    if (instance != nullptr) {
        checkKeys(section, {"shape", "instance"}, {"version"});
    }
    static const YamlNode convolution = parseYaml("cnn-layer", convolutionShape);
    const YamlNode* given = section.find("shape");
    if (given != nullptr && given->isScalar() && !isOneOf(given->text(), {"cnn-layer", "cnn-layer.yaml"})) {
        throw given->error(fmt::format("the shape {} is in another file. Write it out here, or use cnn-layer",
                                       inQuotes(given->text())));
    }
    const YamlNode& node = given != nullptr && given->isMap() ? *given : convolution;
    const Shape shape = readShape(node, instance != nullptr ? *instance : section);

    std::vector<const DataSpace*> read;
    const DataSpace* written = nullptr;
    for (const DataSpace& space : shape.spaces) {
        (space.isWritten ? written : read.emplace_back()) = &space;
    }
    if (read.size() == 1) {
        read.insert(read.begin(), nullptr);
    } else if (lowerCase(read[0]->name).starts_with('i') || lowerCase(read[1]->name).starts_with('w')) {
        std::swap(read[0], read[1]);
    }
    for (const std::size_t inputs : {1U, 0U}) {
        if (read[inputs] == nullptr) {
            continue;
        }
        if (std::optional<NamedProblem> named = matchShape(shape, read[1 - inputs], *read[inputs], *written)) {
            for (const YamlNode& entry : shape.densities) {
                readDensities(entry, named->names, named->densities);
            }
            return *named;
        }
    }
    throw notModelled(node, "a shape other than a matrix product, a convolution or a pooling", shapeRemedy);
}

} // namespace accelscope::spatial
