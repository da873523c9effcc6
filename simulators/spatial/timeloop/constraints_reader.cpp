#include "simulators/spatial/timeloop/constraints_reader.h"

#include "core/base/text.h"
#include "simulators/spatial/model/diagnosis.h"
#include "simulators/spatial/timeloop/parsing/document.h"

#include <fmt/core.h>

#include <algorithm>

namespace accelscope::spatial {
namespace {

constexpr std::int64_t wholeRemainder = -1; // stands among the fixed factors until all of them are known

class Binder {
public:
    Binder(const Architecture& architecture, const ProblemNames& names) : m_architecture(architecture), m_names(names)
    {
        m_constraints.levels.resize(architecture.levels.size());
        for (std::size_t level = 0; level < architecture.top(); ++level) {
            m_constraints.levels[level].mustBypass = architecture.levels[level].entries == 0 ? everyTensor : 0;
        }
        m_constraints.levels.back().mustKeep = everyTensor;
    }

    void add(const Directive& directive)
    {
        const std::size_t index = levelNamed(directive.target, directive.target.text(), m_architecture);
        LevelConstraints& level = m_constraints.levels[index];
        m_statement = describe(directive, m_architecture.levels[index].name);
        if (directive.kind == Directive::Kind::Datatype) {
            addDatatypes(directive.body, level);
            return;
        }
        m_constraints.statements.push_back(m_statement);
        const std::vector<Dimension> order = readPermutation(findKey(directive.body, {"permutation"}), m_names);
        if (directive.kind == Directive::Kind::Temporal) {
            addFactors(directive.body, level.temporal);
            addOrder(order, level.innermost);
            return;
        }
        addFactors(directive.body, level.spatial);
        if (const std::optional<std::size_t> split = readSplit(directive.body, m_names)) {
            addSplit(order, *split, level);
        }
    }

    Constraints finish(const Problem& problem)
    {
        for (const Dimension dimension : allDimensions) {
            std::int64_t left = problem.sizes[dimension];
            std::vector<std::int64_t*> remainders;
            for (LevelConstraints& level : m_constraints.levels) {
                for (std::int64_t* fixed : {&level.spatial.fixed[dimension], &level.temporal.fixed[dimension]}) {
                    left /= std::max<std::int64_t>(*fixed, 1);
                    if (*fixed == wholeRemainder) {
                        remainders.push_back(fixed);
                    }
                }
            }
            for (std::int64_t* fixed : remainders) {
                *fixed = std::max<std::int64_t>(left, 1);
            }
        }
        for (std::size_t level = 0; level < m_architecture.top() && !problem.hasWeights; ++level) {
            m_constraints.levels[level].mustKeep &= ~bit(Weights);
            m_constraints.levels[level].mustBypass |= bit(Weights);
        }
        return std::move(m_constraints);
    }

private:
    static std::string describe(const Directive& directive, const std::string& level)
    {
        std::vector<std::string> parts;
        for (const YamlNode& entry : directive.body.entries()) {
            if (!isOneOf(entry.key, {"target", "type"}) && !entry.isNull()) {
                parts.push_back(
                    fmt::format("{} {}", entry.key, entry.isMap() ? entry.flow() : joined(entry.texts(), " ")));
            }
        }
        constexpr std::array kinds{"temporal", "spatial", "datatype"};
        return fmt::format("{} {}: {} ({}:{})", level, kinds.at(static_cast<std::size_t>(directive.kind)),
                           joined(parts, ", "), directive.body.file, directive.body.line);
    }

    void contradict(const std::string& what)
    {
        if (m_constraints.contradiction.empty()) {
            m_constraints.contradiction = fmt::format("the constraint '{}' contradicts {}", m_statement, what);
        }
    }

    void addDatatypes(const YamlNode& body, LevelConstraints& level)
    {
        const KeepAndBypass given = readKeepAndBypass(body, m_names);
        if (const Mask both = given.keep & level.mustBypass; both != 0) {
            contradict(fmt::format("another, by which {} must bypass that level", tensorList(both, m_names)));
        }
        if (const Mask both = given.bypass & level.mustKeep; both != 0) {
            contradict(fmt::format("another, by which that level must keep {}", tensorList(both, m_names)));
        }
        level.mustKeep |= given.keep;
        level.mustBypass |= given.bypass;
    }

    void fix(FactorRule& rule, Dimension dimension, std::int64_t value)
    {
        if (rule.fixed[dimension] != 0 && rule.fixed[dimension] != value) {
            contradict(fmt::format("an earlier factor of {} for the same loops", m_names.dimensions[dimension]));
        }
        rule.fixed[dimension] = value;
    }

    void addFactors(const YamlNode& body, FactorRule& rule)
    {
        const YamlNode* only = findValue(body, {"factors_only"});
        Mask named = 0;
        for (const YamlNode* node : {findKey(body, {"factors"}), only}) {
            for (const FactorTerm& term : readFactors(node, m_names)) {
                if (term.lastBound != 0) {
                    throw notModelled(*node, "a constraint on a last bound", "Give it in a mapping");
                }
                named |= bit(term.dimension);
                if (term.isLimit) {
                    rule.most[term.dimension] = std::min(rule.most[term.dimension], term.value);
                } else {
                    fix(rule, term.dimension, term.value == 0 ? wholeRemainder : term.value);
                }
            }
        }
        const YamlNode* most = findValue(body, {"default_max_factor"});
        for (const Dimension dimension : allDimensions) {
            if (!contains(named, dimension) && only != nullptr) {
                fix(rule, dimension, 1);
            } else if (!contains(named, dimension) && most != nullptr) {
                rule.most[dimension] = std::min(rule.most[dimension], integerFrom(*most, 1, maxDimensionSize));
            }
        }
    }

    void addOrder(const std::vector<Dimension>& order, std::vector<Dimension>& innermost)
    {
        const auto ends = std::mismatch(order.begin(), order.end(), innermost.begin(), innermost.end());
        if (ends.first != order.end() && ends.second != innermost.end()) {
            contradict("an earlier permutation of the same loops");
        } else if (order.size() > innermost.size()) {
            innermost = order;
        }
    }

    /// Loops before the split lie along X. Those that the permutation leaves out come after the others.
    static void addSplit(const std::vector<Dimension>& order, std::size_t split, LevelConstraints& level)
    {
        constexpr std::size_t timeloopDimensions = 7;
        for (const Dimension dimension : allDimensions) {
            const std::size_t position = positionIn(order, dimension);
            if (split >= std::max(timeloopDimensions, order.size()) || (position < split && position < order.size())) {
                level.mayLieAlongY &= ~bit(dimension);
            } else if (position >= split) {
                level.mayLieAlongX &= ~bit(dimension);
            }
        }
    }

    const Architecture& m_architecture;
    const ProblemNames& m_names;
    Constraints m_constraints;
    std::string m_statement; ///< the current directive, in words
};

void addSection(const YamlNode& section, std::vector<Directive>& all)
{
    if (!section.isMap()) {
        const std::vector<Directive> directives = readDirectives(section);
        all.insert(all.end(), directives.begin(), directives.end());
        return;
    }
    // Of several lists "constraints_NAME", "constraints: NAME" chooses one.
    if (const YamlNode* choice = section.find("constraints"); choice != nullptr && choice->isScalar()) {
        YamlNode chosen = section;
        std::erase_if(chosen.children, [](const YamlNode& entry) { return entry.key.starts_with("constraints"); });
        addSection(chosen, all);
        addSection(section.at("constraints_" + choice->text()), all);
        return;
    }
    checkKeys(section, {"targets", "constraints"}, {"version", "template"});
    if (const YamlNode* kind = section.find("template"); kind != nullptr && !isOneOf(kind->text(), {"uber", "ruby"})) {
        throw kind->error(unknownWord("template", kind->text(), {"uber", "ruby"}));
    }
    for (const YamlNode& entry : section.entries()) {
        if (isOneOf(entry.key, {"targets", "constraints"})) {
            addSection(entry, all);
        }
    }
}

} // namespace

std::vector<Directive> readConstraintSections(const YamlNode& root)
{
    std::vector<Directive> all;
    for (const YamlNode& section : root.entries()) {
        if (isConstraintsKey(section.key)) {
            addSection(section, all);
        }
    }
    return all;
}

Constraints bindConstraints(const std::vector<Directive>& directives, const Architecture& architecture,
                            const Problem& problem, const ProblemNames& names)
{
    Binder binder(architecture, names);
    for (const Directive& directive : directives) {
        binder.add(directive);
    }
    return binder.finish(problem);
}

} // namespace accelscope::spatial
