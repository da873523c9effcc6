#include "core/workload/import/import_options.h"

#include "core/base/checked.h"
#include "core/base/error.h"
#include "core/base/text.h"

#include <fmt/core.h>

#include <algorithm>

namespace accelscope {
namespace {

bool mentions(std::string_view symbol, std::string_view word)
{
    return lowerCase(symbol).find(word) != std::string::npos;
}

} // namespace

ImportOptions importOptionsOf(const RunSpec& spec)
{
    ImportOptions options{.batch = spec.integer("batch"),
                          .skipsBadRows = spec.has("skip_bad_rows") && spec.boolean("skip_bad_rows")};
    if (spec.has("sequence_length")) {
        options.sequenceLength = spec.integer("sequence_length");
    }
    if (spec.has("kv_length")) {
        options.kvLength = spec.integer("kv_length");
    }
    const Record bindings = spec.family("bind.");
    for (std::size_t index = 0; index < bindings.size(); ++index) {
        options.bindings[bindings.nameAt(index)] = bindings.valueAt(index).integer();
    }
    return options;
}

bool SymbolTable::namesBatch(std::string_view symbol)
{
    return mentions(symbol, "batch");
}

bool SymbolTable::namesSequence(std::string_view symbol)
{
    return mentions(symbol, "seq") || mentions(symbol, "token");
}

std::optional<std::int64_t> SymbolTable::find(std::string_view symbol)
{
    std::optional<std::int64_t> sum = 0;
    for (const std::string_view term : split(symbol, '+')) {
        const std::optional<std::int64_t> value = findTerm(trimmed(term));
        sum = sum && value ? std::optional(checkedAdd(*sum, *value)) : std::nullopt;
    }
    return sum;
}

std::optional<std::int64_t> SymbolTable::findTerm(std::string_view term)
{
    if (const std::optional<std::int64_t> number = parseInteger(term)) {
        return number;
    }
    m_asked.emplace(term);
    if (const auto bound = m_options.bindings.find(std::string(term)); bound != m_options.bindings.end()) {
        return bound->second;
    }
    if (namesBatch(term)) {
        return m_options.batch;
    }
    const bool isPast = mentions(term, "past");
    if (isPast || mentions(term, "total") || mentions(term, "kv")) {
        m_kvSymbols.emplace(term);
        if (!isPast || !m_options.kvLength) {
            return m_options.kvLength;
        }
        return std::max<std::int64_t>(*m_options.kvLength - m_options.sequenceLength.value_or(1), 0);
    }
    if (namesSequence(term)) {
        m_sequenceSymbols.emplace(term);
        return m_options.sequenceLength;
    }
    return std::nullopt;
}

void SymbolTable::refuseUnusedBindings() const
{
    for (const auto& [symbol, value] : m_options.bindings) {
        if (!m_asked.contains(symbol)) {
            throw InputError::inParameter("bind." + symbol,
                                          m_asked.empty()
                                              ? "the workload has no symbolic sizes"
                                              : unknownWord("symbolic size", symbol, {m_asked.begin(), m_asked.end()}));
        }
    }
}

void SymbolTable::warnOfLengths(std::vector<std::string>& warnings) const
{
    if (m_options.sequenceLength && m_sequenceSymbols.empty()) {
        warnings.emplace_back("sequence_length changes nothing: the file has no symbolic size for it");
    }
    if (m_options.kvLength && m_kvSymbols.empty()) {
        warnings.emplace_back("kv_length changes nothing: the file has no symbolic size for it");
    }
    const auto namesEncoder = [](const std::string& symbol) { return mentions(symbol, "encoder"); };
    const auto warnOfGuess = [&](std::string_view parameter, const std::set<std::string>& symbols) {
        const auto encoder = std::ranges::find_if(symbols, namesEncoder);
        warnings.push_back(
            fmt::format("{} sets {}. An encoder and its decoder, or two inputs, seldom have one length: give "
                        "each its own, as in bind.{}=N",
                        parameter, joined({symbols.begin(), symbols.end()}, " and "),
                        encoder != symbols.end() ? *encoder : *symbols.rbegin()));
    };
    // A file with a cache is a decoder, whose own length is the number of new tokens.
    if (m_sequenceSymbols.size() > 1 ||
        (!m_kvSymbols.empty() && std::ranges::any_of(m_sequenceSymbols, namesEncoder))) {
        warnOfGuess("sequence_length", m_sequenceSymbols);
    }
    if (std::ranges::any_of(m_kvSymbols, namesEncoder)) {
        warnOfGuess("kv_length", m_kvSymbols);
    }
}

} // namespace accelscope
