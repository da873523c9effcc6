#include "simulators/spatial/timeloop/parsing/variables.h"

#include "core/base/text.h"
#include "simulators/spatial/timeloop/parsing/arithmetic.h"
#include "simulators/spatial/timeloop/parsing/document.h"

#include <fmt/core.h>

#include <map>

namespace accelscope::spatial {
namespace {

// What is learnt about a scalar is kept in its YAML tag, which has no other use.
constexpr std::string_view faultTag = "fault: ";
constexpr const char* variableTag = "variable";
constexpr std::size_t longestWord = 100; // of a name or a value that is copied, so that copies stay small

struct Scope {
    const Scope* outer = nullptr;
    std::map<std::string, YamlNode*> names;

    [[nodiscard]] YamlNode* find(const std::string& name) const
    {
        const auto found = names.find(name);
        if (found == names.end()) {
            return outer != nullptr ? outer->find(name) : nullptr;
        }
        if (found->second->tag.empty()) {
            found->second->tag = variableTag;
        }
        return found->second;
    }

    [[nodiscard]] double numberOf(const std::string& name) const
    {
        const YamlNode* node = find(name);
        if (node == nullptr) {
            throw InputError(
                fmt::format("{} is not defined. Define it under 'variables'; if another file does, give the "
                            "folder that holds both",
                            inQuotes(name)));
        }
        if (const std::optional<double> number = parseNumber(node->scalar)) {
            return *number;
        }
        if (isOneOf(node->scalar, {"true", "false"})) {
            return node->boolean() ? 1 : 0;
        }
        throw InputError(
            fmt::format("{} is {}, which has no value as a number", inQuotes(name), inQuotes(node->scalar)));
    }
};

void evaluateScalar(YamlNode& node, const Scope& scope)
{
    if (!node.isScalar() || parseNumber(node.scalar) || isOneOf(node.scalar, {"true", "false"})) {
        return;
    }
    if (const YamlNode* named = scope.find(node.scalar); named != nullptr && named->scalar.size() <= longestWord) {
        node.scalar = named->scalar;
        node.tag = expressionFault(*named).empty() ? "" : named->tag;
        return;
    }
    try {
        node.scalar = fmt::format(
            "{}", evaluateArithmetic(node.scalar, [&](const std::string& name) { return scope.numberOf(name); }));
    } catch (const InputError& error) {
        node.tag = std::string(faultTag) + error.what();
    }
}

/// Evaluates a map's entries in order, and adds each to the scope.
void define(YamlNode& map, Scope& scope)
{
    for (YamlNode& entry : map.children) {
        evaluateScalar(entry, scope);
        if (entry.isScalar()) {
            scope.names[entry.key] = &entry;
        }
    }
}

/// Several files may define variables, but must agree on those that they share.
void defineVariables(YamlNode& section, Scope& variables)
{
    Scope own{&variables};
    define(section, own);
    for (const YamlNode& entry : section.entries()) {
        const auto earlier = variables.names.find(entry.key);
        if (earlier != variables.names.end() && entry.key != "version" && earlier->second->scalar != entry.scalar) {
            throw entry.error(fmt::format("the variable {} has another value in {}:{}", inQuotes(entry.key),
                                          earlier->second->file, earlier->second->line));
        }
    }
    variables.names.merge(own.names);
}

class ArchitectureEvaluator {
public:
    ArchitectureEvaluator(Scope& shared, bool isDumped) : m_shared(shared), m_isDumped(isDumped) {}

    /// The node is the section, a branch, a container or a component, in any of the forms.
    void visit(YamlNode& node)
    {
        Scope own{&m_shared};
        const bool isFlat = node.key == "arithmetic" || findKey(node, {"class", "attributes", "spatial"}) == nullptr;
        const bool isContainer = findKey(node, {"class"}) == nullptr && !isOneOf(node.tag, {"Component"});
        for (YamlNode& entry : node.children) {
            if (isOneOf(entry.key, {"attributes"})) {
                define(entry, isContainer ? m_shared : own);
                markAsVariables(entry);
            }
        }
        for (YamlNode& entry : node.children) {
            if (isOneOf(entry.key, {"nodes", "subtree", "local", "storage"})) {
                visitEach(entry);
            } else if (isOneOf(entry.key, {"arithmetic"}) && entry.isMap()) {
                visit(entry);
            } else if (isOneOf(entry.key, {"spatial", "constraints", "enabled", "energy_scale"})) {
                evaluateSettings(entry, own);
            } else if (isOneOf(entry.key, {"name"})) {
                evaluateRange(entry, own);
            } else if (isFlat) {
                evaluateScalar(entry, own);
            }
        }
        publish(node);
    }

    /// Evaluates the numbers among a fan-out's or a constraint's settings, but not the names of levels or dimensions.
    static void evaluateSettings(YamlNode& node, const Scope& scope)
    {
        if (isOneOf(node.key, {"meshX", "meshY", "split", "default_max_factor", "enabled", "energy_scale"})) {
            evaluateScalar(node, scope);
        }
        for (YamlNode& child : node.children) {
            evaluateSettings(child, scope);
        }
    }

private:
    void visitEach(YamlNode& list)
    {
        for (YamlNode& item : list.children) {
            if (item.isMap()) {
                visit(item);
            }
        }
    }

    void markAsVariables(YamlNode& attributes) const
    {
        for (YamlNode& entry : attributes.children) {
            if (m_isDumped) {
                entry.tag = variableTag;
            }
        }
    }

    /// Turns "PE[0..LANES-1]" into "PE[0..15]".
    static void evaluateRange(YamlNode& name, const Scope& scope)
    {
        const std::size_t dots = name.scalar.find("..", name.scalar.find('['));
        if (dots != std::string::npos && name.scalar.ends_with(']')) {
            YamlNode last{.kind = YamlNode::Kind::Scalar,
                          .scalar = name.scalar.substr(dots + 2, name.scalar.size() - dots - 3)};
            evaluateScalar(last, scope);
            name.scalar = name.scalar.substr(0, dots + 2) + last.scalar + "]";
        }
    }

    /// Later nodes may say buffer.attributes.depth or PE.spatial.meshX.
    void publish(YamlNode& node)
    {
        const YamlNode* name = findKey(node, {"name"});
        for (YamlNode& part : node.children) {
            if (name != nullptr && name->scalar.size() <= longestWord && isOneOf(part.key, {"attributes", "spatial"})) {
                for (YamlNode& entry : part.children) {
                    m_shared.names[name->scalar + "." + part.key + "." + entry.key] = &entry;
                }
            }
        }
    }

    Scope& m_shared; ///< the attributes of the containers so far
    bool m_isDumped;
};

} // namespace

void evaluateExpressions(YamlNode& root)
{
    Scope variables;
    for (YamlNode& section : root.children) {
        if (isOneOf(section.key, {"variables"})) {
            defineVariables(section, variables);
        }
    }
    for (YamlNode& section : root.children) {
        Scope scope{&variables};
        if (isOneOf(section.key, {"arch", "architecture"}) && section.isMap()) {
            ArchitectureEvaluator(scope, findKey(root, {"dumped_by_timeloop_front_end"}) != nullptr).visit(section);
        } else if (isOneOf(section.key, {"problem"})) {
            for (YamlNode& entry : section.children) {
                if (isOneOf(entry.key, {"instance"})) {
                    define(entry, scope);
                } else if (!isOneOf(entry.key, {"shape"})) {
                    evaluateScalar(entry, scope);
                }
            }
        } else if (isConstraintsKey(section.key)) {
            ArchitectureEvaluator::evaluateSettings(section, scope);
        }
    }
}

std::string_view expressionFault(const YamlNode& node)
{
    return node.tag.starts_with(faultTag) ? std::string_view(node.tag).substr(faultTag.size()) : std::string_view();
}

bool isUsersVariable(const YamlNode& attribute)
{
    return attribute.tag == variableTag;
}

} // namespace accelscope::spatial
