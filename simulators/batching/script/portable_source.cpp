#include "simulators/batching/script/portable_source.h"

#include "core/base/error.h"
#include "core/base/text.h"
#include "core/io/text_decoding.h"

#include <fmt/core.h>

#include <algorithm>

namespace accelscope::batching {
namespace {

constexpr std::string_view powerName = "_POWER_";
constexpr std::string_view lengthName = "_LENGTH_";

/// Of the long string, such as [==[ ... ]==], that the text starts with; 0 if it starts with none.
std::size_t longBracketLength(std::string_view text)
{
    const std::size_t second = text.find_first_not_of('=', 1);
    if (!text.starts_with('[') || second == std::string_view::npos || text[second] != '[') {
        return 0;
    }
    const std::size_t end = text.find("]" + std::string(second - 1, '=') + "]", second);
    return end == std::string_view::npos ? text.size() : end + second + 1;
}

} // namespace

std::size_t luaTokenLength(std::string_view text)
{
    if (text.starts_with("--")) {
        const std::size_t bracketed = longBracketLength(text.substr(2));
        return bracketed > 0 ? 2 + bracketed : std::min(text.find('\n'), text.size());
    }
    if (text[0] == '"' || text[0] == '\'') {
        std::size_t end = 1;
        while (end < text.size() && text[end] != text[0]) {
            end += text[end] == '\\' ? 2 : 1;
        }
        return std::min(end + 1, text.size());
    }
    const std::size_t word = text.find_first_not_of("abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789_");
    return std::max({std::min(word, text.size()), longBracketLength(text), std::size_t{1}});
}

std::string portableSource(const InputFile& script)
{
    if (script.content.size() > maxScriptBytes) {
        throw InputError::inFile(script.name, 0,
                                 fmt::format("is larger than the limit of {} KiB", maxScriptBytes >> 10));
    }
    if (script.content.starts_with('\x1b')) {
        throw InputError::inFile(script.name, 1,
                                 "is a compiled chunk, which cannot be checked. Give the script's text");
    }
    const std::string text = decodeText(script.name, script.content);
    std::string source = fmt::format("local {}, {} = ...; ", powerName, lengthName);
    const auto errorHere = [&](std::string_view message) {
        return InputError::inFile(script.name, 1 + static_cast<std::size_t>(std::ranges::count(source, '\n')), message);
    };
    for (std::string_view rest = text; !rest.empty();) {
        const std::string_view token = rest.substr(0, luaTokenLength(rest));
        rest.remove_prefix(token.size());
        if (token == powerName || token == lengthName || token == "_ENV") {
            throw errorHere(fmt::format("the name {} is reserved", token));
        }
        if (static_cast<unsigned char>(token.front()) > 0x7F) {
            throw errorHere("outside strings and comments, Lua takes only ASCII. Pasted text may have curly quotes, "
                            "dashes or no-break spaces: type plain ones");
        }
        if (token == "^") {
            source += fmt::format("^{}^", powerName);
        } else if (token == "#") {
            source += fmt::format(" {}^", lengthName);
        } else {
            source += token;
        }
    }
    return source;
}

std::string inScriptsOwnWords(std::string_view message)
{
    return replacedAll(replacedAll(message, lengthName, "#"), "<eof>", "the end of the file");
}

} // namespace accelscope::batching
