#include "core/plot/wording.h"

#include "core/base/collections.h"
#include "core/base/quantity.h"
#include "core/base/readable_units.h"
#include "core/base/text.h"
#include "core/compare/phrases.h"
#include "core/plot/selection.h"

#include <algorithm>

namespace accelscope::plot {
namespace {

/// Walks an expression's tree.
class Teller {
public:
    Teller(const Comparison& comparison, const std::string& table, const std::string& text)
        : m_comparison(comparison), m_table(table), m_expression(text, fieldsOffered(comparison, table))
    {
    }

    [[nodiscard]] FieldInfo whole() const
    {
        const Node& root = m_expression.nodes().back();
        if (root.isCondition()) {
            return {.label = capitalised(phrase(root, {}, false))};
        }
        return quantity(root);
    }

    [[nodiscard]] std::string condition(const Names& unsaid) const
    {
        return phrase(m_expression.nodes().back(), unsaid, false);
    }

private:
    using Node = Expression::Node;
    using enum Expression::Operation;

    [[nodiscard]] const Node& operand(const Node& node, std::size_t at) const
    {
        return m_expression.nodes()[node.operands[at]];
    }

    [[nodiscard]] static int binding(const Node& node)
    {
        if (node.operation != Arithmetic) {
            return node.isCondition() ? 0 : 4;
        }
        if (node.name == "^") {
            return 3;
        }
        return node.name == "+" || node.name == "-" ? 1 : 2;
    }

    [[nodiscard]] FieldInfo quantity(const Node& node) const
    {
        if (node.operation == Constant) {
            return {.label = m_comparison.valueLabel({}, node.constant)};
        }
        if (node.operation == Field) {
            return describeField(m_comparison, m_table, node.name);
        }
        if (node.operation == Arithmetic) {
            return arithmetic(node);
        }
        if (node.isCondition()) {
            return {.label = phrase(node, {}, false)};
        }
        Names arguments;
        for (std::size_t at = 0; at < node.operands.size(); ++at) {
            arguments.push_back(quantity(operand(node, at)).label);
        }
        const bool keepsUnit = node.name != "log2" && node.name != "sqrt";
        return {node.name + "(" + joined(arguments, ", ") + ")", keepsUnit ? quantity(operand(node, 0)).unit : ""};
    }

    [[nodiscard]] FieldInfo arithmetic(const Node& node) const
    {
        const auto side = [&](std::size_t at) {
            FieldInfo about = quantity(operand(node, at));
            const int needed = binding(node) + (at == 1 && node.name != "+" && node.name != "*" ? 1 : 0);
            about.label = binding(operand(node, at)) < needed ? "(" + about.label + ")" : about.label;
            return about;
        };
        const FieldInfo left = side(0);
        const FieldInfo right = side(1);
        if (node.name == "-" && left.label == "0") {
            return {"−" + right.label, right.unit};
        }
        const std::string sign = replacedAll(replacedAll(node.name, "*", "×"), "-", "−");
        FieldInfo about{left.label + " " + sign + " " + right.label};
        // A constant factor may be there to change the unit, so nothing is known of the result's.
        const bool isScaled = operand(node, 0).operation == Constant || operand(node, 1).operation == Constant;
        if (binding(node) == 1) {
            about.unit = left.unit == right.unit ? left.unit : "";
        } else if (binding(node) == 2 && !isScaled && isTold(operand(node, 0), left) &&
                   isTold(operand(node, 1), right)) {
            about.unit = unitOf(left.unit, node.name == "*", right.unit);
        }
        return about;
    }

    /// A field without a unit is a plain number. A formula without one may have a unit that we could not tell.
    [[nodiscard]] static bool isTold(const Node& node, const FieldInfo& about)
    {
        return node.operation == Field || !about.unit.empty();
    }

    [[nodiscard]] static std::string unitOf(std::string left, bool isProduct, std::string right)
    {
        left = left == "share" ? "" : left;
        right = right == "share" ? "" : right;
        if (right.empty() || (isProduct && left.empty())) {
            return left + right;
        }
        if ((left + right).find_first_of("/ ") != std::string::npos || (!isProduct && left == right)) {
            return {};
        }
        return (left.empty() ? "1" : left) + (isProduct ? " x " : "/") + right;
    }

    /// Gives an operand of a comparison, in the unit of what it is compared with.
    [[nodiscard]] std::string compared(const Node& subject, const Node& other) const
    {
        if (other.constant.isNumber()) {
            return readableQuantity(other.constant.number(), quantity(subject).unit, 6);
        }
        // After "=", a word may be the name of a field too.
        const bool isWord = other.operation == Constant || (other.constant.isText() && quantity(subject).unit.empty());
        return isWord ? m_comparison.valueLabel(subject.name, other.constant) : midSentence(quantity(other).label);
    }

    [[nodiscard]] std::string comparison(const Node& node, bool isDenied) const
    {
        static const std::map<std::string, std::pair<std::string, std::string>> relations{
            {"<", {"below ", "at least "}},
            {"<=", {"at most ", "above "}},
            {">", {"above ", "at most "}},
            {">=", {"at least ", "below "}},
            {"", {"", "other than "}}};
        const Node& subject = operand(node, 0);
        Names others;
        for (std::size_t at = 1; at < node.operands.size(); ++at) {
            others.push_back(compared(subject, operand(node, at)));
        }
        const auto& [plain, denied] = relations.at(node.name);
        const std::string label = quantity(subject).label;
        const bool isPhrase = subject.operation == Field && std::ranges::count(label, ' ') > 2;
        return "with " + (isPhrase ? "“" + label + "”" : midSentence(label)) + " " + (isDenied ? denied : plain) +
               joined(others, " or ");
    }

    [[nodiscard]] std::string phrase(const Node& node, const Names& unsaid, bool isDenied) const
    {
        if (node.operation == Not) {
            return phrase(operand(node, 0), unsaid, !isDenied);
        }
        if (node.operation == And || node.operation == Or) {
            const bool isBoth = (node.operation == And) != isDenied;
            Names parts;
            for (const std::size_t at : {0U, 1U}) {
                const Node& part = operand(node, at);
                const bool isMixed = part.operation == (node.operation == And ? Or : And);
                const std::string words = phrase(part, isBoth ? unsaid : Names(), isDenied);
                parts.push_back(isMixed && !words.empty() ? "(" + words + ")" : words);
            }
            std::erase(parts, "");
            return joined(parts, isBoth ? " and " : " or ");
        }
        const Node& subject = node.isCondition() ? operand(node, 0) : node;
        if (node.operation != Order && subject.operation == Field && contains(unsaid, subject.name)) {
            return {};
        }
        return node.isCondition() ? comparison(node, isDenied)
                                  : (isDenied ? "not marked “" : "marked “") + quantity(node).label + "”";
    }

    const Comparison& m_comparison;
    const std::string& m_table;
    Expression m_expression;
};

/// Makes "Read" and "pJ/byte" of read_pj_per_byte, by the way in which the simulators' own metrics are named.
FieldInfo fromName(const std::string& name)
{
    static const std::map<std::string_view, std::pair<std::string, std::string>> units{
        {"ns", {"ns", "Time"}},   {"us", {"µs", "Time"}},   {"ms", {"ms", "Time"}},   {"s", {"s", "Time"}},
        {"pj", {"pJ", "Energy"}}, {"nj", {"nJ", "Energy"}}, {"uj", {"µJ", "Energy"}}, {"mj", {"mJ", "Energy"}},
        {"kib", {"KiB", "Size"}}, {"mib", {"MiB", "Size"}}, {"gib", {"GiB", "Size"}}, {"mm2", {"mm²", "Area"}},
        {"um2", {"µm²", "Area"}}, {"mw", {"mW", "Power"}}};
    static const std::map<std::string_view, std::string> acronyms{{"mac", "MAC"},   {"macs", "MACs"}, {"edp", "EDP"},
                                                                  {"dram", "DRAM"}, {"sram", "SRAM"}, {"pe", "PE"},
                                                                  {"pes", "PEs"},   {"tops", "TOPS"}};
    FieldInfo about;
    Names words;
    for (const std::string_view word : split(name, '_')) {
        const auto unit = units.find(word);
        const auto acronym = acronyms.find(word);
        if (unit != units.end() && about.unit.empty() && !contains(words, std::string("per"))) {
            about.unit = unit->second.first;
            words.resize(std::max<std::size_t>(words.size(), 1), unit->second.second);
        } else if (unit != units.end()) {
            words.push_back(unit->second.first);
        } else {
            words.emplace_back(acronym != acronyms.end() ? std::string_view(acronym->second) : word);
        }
    }
    about.label = capitalised(joined(words, " "));
    return about;
}

} // namespace

FieldInfo describeField(const Comparison& comparison, const std::string& table, const std::string& text)
{
    FieldInfo about = comparison.info(text, table);
    if (about.label != text || text.empty()) {
        return about;
    }
    if (const Assignment* derived = findAssignment(comparison.experiment().study.derived, text)) {
        about = fromName(text);
        // Only a formula of declared fields is followed, since derived metrics may read one another.
        const Names read = Expression(derived->text, comparison.fieldNames()).fields();
        if (about.unit.empty() && std::ranges::none_of(read, [&](const std::string& name) {
                return findAssignment(comparison.experiment().study.derived, name) != nullptr;
            })) {
            about.unit = Teller(comparison, {}, derived->text).whole().unit;
        }
        return about;
    }
    return contains(fieldsOffered(comparison, table), text) ? about : Teller(comparison, table, text).whole();
}

std::string conditionInWords(const Comparison& comparison, const std::string& table, const std::string& condition,
                             const Names& unsaid)
{
    return Teller(comparison, table, condition).condition(unsaid);
}

bool isSizeUnit(const std::string& unit)
{
    return unit == "B" || unit == "KiB" || unit == "MiB" || unit == "GiB";
}

std::string valueInWords(const Comparison& comparison, const std::string& table, const std::string& field,
                         const Value& value, bool standalone)
{
    if (value.isMissing() || field.empty()) {
        return comparison.valueLabel(field, value);
    }
    const FieldInfo about = describeField(comparison, table, field);
    const bool isSize = value.isNumber() && isSizeUnit(about.unit);
    const std::string words =
        isSize ? spelledQuantity(value.number(), about.unit) : comparison.valueLabel(field, value);
    const bool isColumn = isTableColumn(comparison, table, field);
    if (!standalone) {
        return words;
    }
    if (value.isBoolean()) {
        if (!isColumn && comparison.findParameter(field) != nullptr) {
            return comparison.standaloneLabel(field, value);
        }
        return value.boolean() ? about.label : "Not " + midSentence(about.label);
    }
    if (!value.isNumber()) {
        const bool saysAll = isColumn || comparison.standaloneLabel(field, value) == words;
        return saysAll ? words : about.label + ": " + midSentence(words);
    }
    const std::string noun = midSentence(about.label);
    if (about.unit.empty() && value.isInteger() && noun.ends_with('s') && !noun.ends_with("ss") &&
        noun.find(' ') == std::string::npos) {
        return words + " " + noun.substr(0, noun.size() - (value.number() == 1 ? 1 : 0));
    }
    const bool hasUnit = !isSize && !about.unit.empty() && about.unit != "share" &&
                         lowerCase(about.label).find(lowerCase(about.unit)) == std::string::npos;
    // A number would run into the last word of "Step limit N" or "IPUs a replica".
    const bool isPhrase = std::ranges::count(about.label, ' ') > 1;
    return about.label + (isPhrase ? ": " : " ") + words + (hasUnit ? " " + readableUnit(about.unit, 0).unit : "");
}

std::string pluralOf(const std::string& label)
{
    const bool isAcronym = label.size() > 1 && lowerCase(label.substr(1)) != label.substr(1);
    const std::string noun = isAcronym ? label : lowerCase(label);
    if (noun.ends_with('y') && noun.find_last_of("aeou") != noun.size() - 2) {
        return noun.substr(0, noun.size() - 1) + "ies";
    }
    return noun + (noun.ends_with('s') || noun.ends_with("ch") ? "es" : "s");
}

} // namespace accelscope::plot
