#include "simulators/spatial/timeloop/problem_reader.h"

#include "core/base/text.h"
#include "core/model/declarations.h"
#include "simulators/spatial/model/schedule.h"
#include "simulators/spatial/timeloop/document.h"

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

struct DataSpace {
    std::string name;
    std::vector<Coordinate> coordinates;
    bool isWritten = false;

    [[nodiscard]] bool has(std::size_t dimension) const
    {
        return std::ranges::any_of(coordinates, [&](const Coordinate& terms) {
            return std::ranges::find(terms, dimension, &Term::dimension) != terms.end();
        });
    }
    /// Only inputs may have windows and strides.
    [[nodiscard]] bool isPlain() const
    {
        return std::ranges::all_of(
            coordinates, [](const Coordinate& terms) { return terms.size() == 1 && terms[0].coefficient == 1; });
    }
};

struct Shape {
    std::vector<FileDimension> dimensions;
    std::map<std::string, std::int64_t> coefficients;
    std::vector<DataSpace> spaces;
};

void readInstance(const YamlNode& instance, Shape& shape)
{
    std::vector<std::string> known = declaredNames(shape.dimensions);
    for (const auto& coefficient : shape.coefficients) {
        known.push_back(coefficient.first);
    }
    for (const YamlNode& entry : instance.entries()) {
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
            if (entry.isScalar() || !entry.children.empty()) { // Timeloop's front end writes an empty map
                throw notModelled(entry, fmt::format("sparsity ({})", inQuotes(entry.key)));
            }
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
                throw notModelled(item, "a dimension that indexes one tensor twice");
            }
            space.coordinates.back().push_back(term);
        }
        if (space.coordinates.back().empty() || space.coordinates.back().size() > 2) {
            throw notModelled(coordinate, "a coordinate that is not one dimension or the sum of two");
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
    if (shape.spaces.size() != tensorCount || std::ranges::count(shape.spaces, true, &DataSpace::isWritten) != 1) {
        throw notModelled(node, "a shape that does not read two data spaces and write a third");
    }
    return shape;
}

/// Gives each of the file's dimensions one of ours, by the tensors that it indexes.
class Matcher {
public:
    Matcher(const Shape& shape, const std::array<const DataSpace*, tensorCount>& spaces)
        : m_shape(shape), m_spaces(spaces), m_ours(shape.dimensions.size())
    {
    }

    std::optional<NamedProblem> match()
    {
        if (!m_spaces[Weights]->isPlain() || !m_spaces[Outputs]->isPlain()) {
            return std::nullopt;
        }
        // Windows first, since they need particular places; then dimensions that keep their names; then the rest.
        for (const Coordinate& terms : m_spaces[Inputs]->coordinates) {
            if ((terms.size() == 2 || terms[0].coefficient != 1) && !placeWindow(terms)) {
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
            for (const Dimension dimension : {C, K, P, Q, N, R, S, G}) {
                place(theirs, dimension);
            }
            if (!m_ours[theirs]) {
                return std::nullopt;
            }
            order.push_back(m_ours[theirs].value_or(R));
        }
        m_result.names.order = orderStartingWith(order);
        nameTheRest();
        return m_result;
    }

private:
    [[nodiscard]] bool suits(std::size_t theirs, Dimension ours) const
    {
        return !contains(m_taken, ours) && std::ranges::all_of(allTensors, [&](Tensor tensor) {
            return m_spaces[tensor]->has(theirs) == uses(tensor, ours);
        });
    }

    void place(std::size_t theirs, Dimension ours)
    {
        if (!m_ours[theirs] && suits(theirs, ours)) {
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
            const Dimension ours = m_spaces[Weights]->has(term.dimension) ? filter : windowPartner(filter);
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
            m_result.names.tensors[tensor] = m_spaces[tensor]->name;
        }
        for (const Dimension dimension : allDimensions) {
            std::string& name = m_result.names.dimensions[dimension];
            const bool isOurs = std::ranges::find(m_ours, std::optional(dimension)) == m_ours.end();
            if (isOurs &&
                std::ranges::find(m_shape.dimensions, name, &FileDimension::name) != m_shape.dimensions.end()) {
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
    if (lowerCase(read[0]->name).starts_with('i') || lowerCase(read[1]->name).starts_with('w')) {
        std::swap(read[0], read[1]);
    }
    for (const std::size_t weights : {0U, 1U}) {
        const std::optional<NamedProblem> named = Matcher(shape, {read[weights], read[1 - weights], written}).match();
        if (named && hasOnlyTheFilesWindows(*named, *read[1 - weights])) {
            return *named;
        }
    }
    throw notModelled(node, "a shape other than a matrix product or a convolution in one or two dimensions");
}

} // namespace accelscope::spatial
