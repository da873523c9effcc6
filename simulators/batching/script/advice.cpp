#include "simulators/batching/script/advice.h"

#include "core/base/collections.h"
#include "core/base/error.h"
#include "core/io/text_decoding.h"
#include "simulators/batching/script/portable_source.h"

#include <fmt/core.h>

#include <algorithm>
#include <map>

namespace accelscope::batching {
namespace {

struct ScriptToken {
    std::string text;
    int line = 0;
};

/// Without comments and blank space. A sign is a token of its own, even where Lua reads two as one.
std::vector<ScriptToken> tokensOf(const InputFile& script)
{
    const std::string text = decodeText(script.name, script.content);
    std::vector<ScriptToken> tokens;
    int line = 1;
    for (std::string_view rest = text; !rest.empty();) {
        const std::string_view token = rest.substr(0, luaTokenLength(rest));
        rest.remove_prefix(token.size());
        if (!token.starts_with("--") && token.find_first_not_of(" \t\r\n") != std::string_view::npos) {
            tokens.push_back({std::string(token), line});
        }
        line += static_cast<int>(std::ranges::count(token, '\n'));
    }
    return tokens;
}

} // namespace

std::string adviceOnSyntax(const InputFile& script, int line)
{
    constexpr const char* comments = "A comment starts with --";
    constexpr const char* updates = "Lua has no += or the like: write x = x + 1";
    constexpr const char* logic = "Lua writes ~= for !=, and the words and, or and not for &&, || and !";
    constexpr const char* blocks =
        "Lua's blocks are if ... then ... elseif ... then ... else ... end, while ... do ... "
        "end, for i = 1, n do ... end and function f(x) ... end";
    static const std::map<std::string, const char*> signs{
        {"!", logic},
        {"&&", logic},
        {"||", logic},
        {"+=", updates},
        {"-=", updates},
        {"*=", updates},
        {"/=", updates},
        {"++", updates},
        {"def", blocks},
        {"elif", blocks},
        {"range", blocks},
        {"/*", comments},
        {"continue", "Lua has no continue: put the rest of the loop's body under an if"}};
    std::vector<ScriptToken> tokens = tokensOf(script);
    std::erase_if(tokens, [&](const ScriptToken& token) { return token.line != line; });
    if (!tokens.empty() && (tokens.front().text == "#" || tokens.front().text == "/")) {
        return fmt::format(". {}", comments);
    }
    for (std::size_t index = 0; index < tokens.size(); ++index) {
        const std::string& text = tokens[index].text;
        const auto sign =
            signs.find(signs.contains(text) || index + 1 == tokens.size() ? text : text + tokens[index + 1].text);
        if (sign != signs.end()) {
            return fmt::format(". {}", sign->second);
        }
    }
    return !tokens.empty() && (tokens.back().text == ":" || tokens.back().text == "{") ? fmt::format(". {}", blocks)
                                                                                       : "";
}

std::string adviceOnFault(std::string_view message)
{
    return message.starts_with("attempt to index a number value")
               ? ". Requests and lanes are numbers: write requests.length(request), not request.length"
               : "";
}

void refuseMissedCallbacks(const InputFile& script, const std::vector<std::string>& callbacks)
{
    const std::vector<ScriptToken> tokens = tokensOf(script);
    std::map<std::string, int> mentions;
    for (const ScriptToken& token : tokens) {
        ++mentions[token.text];
    }
    for (std::size_t index = 1; index + 1 < tokens.size(); ++index) {
        const auto& [name, line] = tokens[index];
        if (tokens[index - 1].text != "function" || tokens[index + 1].text != "(" || mentions[name] > 1) {
            continue;
        }
        const bool isLocal = index > 1 && tokens[index - 2].text == "local";
        const std::string meant = contains(callbacks, name) ? name : nearestWord(name, callbacks);
        if (meant == name ? isLocal : !meant.empty() && !mentions.contains(meant)) {
            throw InputError::inFile(script.name, static_cast<std::size_t>(line),
                                     fmt::format("nothing calls {}'{}'. The engine calls the global 'function {}'",
                                                 isLocal ? "the local " : "", name, meant));
        }
    }
}

} // namespace accelscope::batching
