#include "core/io/terms.h"

#include "core/base/text.h"

namespace accelscope {
namespace {

constexpr std::string_view relationLetters = "=!<>";

/// Inside quotes, a doubled quote is a plain one.
std::string takeWord(std::string_view& rest, std::string_view ends)
{
    std::string word;
    std::size_t at = 0;
    if (rest.starts_with('\'') || rest.starts_with('"')) {
        const char mark = rest[0];
        for (at = 1; at < rest.size(); ++at) {
            if (rest[at] == mark && (++at == rest.size() || rest[at] != mark)) {
                break;
            }
            word += rest[at];
        }
    } else {
        at = std::min(rest.find_first_of(ends), rest.size());
        word = rest.substr(0, at);
    }
    rest = trimmed(rest.substr(at));
    return word;
}

std::string quotedIfNeeded(const std::string& word)
{
    const bool isPlain =
        !word.empty() && trimmed(word) == word && word.find_first_of(" \t\n'\"=!<>") == std::string::npos;
    return isPlain ? word : "'" + replacedAll(word, "'", "''") + "'";
}

} // namespace

std::vector<Term> parseTerms(std::string_view text)
{
    std::vector<Term> terms;
    for (std::string_view rest = trimmed(text); !rest.empty();) {
        if (relationLetters.find(rest[0]) != std::string_view::npos) {
            terms.push_back({.value = takeWord(rest, " \t\n")});
            continue;
        }
        Term term{.value = takeWord(rest, " \t\n=!<>")};
        for (const std::string_view relation : {"==", "!=", "<=", ">=", "=", "<", ">"}) {
            if (rest.starts_with(relation)) {
                rest = trimmed(rest.substr(relation.size()));
                term = {term.value, std::string(relation == "==" ? "=" : relation), takeWord(rest, " \t\n")};
                break;
            }
        }
        terms.push_back(std::move(term));
    }
    return terms;
}

std::string equalityTerm(const std::string& name, const std::string& value)
{
    return quotedIfNeeded(name) + "=" + quotedIfNeeded(value);
}

} // namespace accelscope
