#include "core/study/question.h"

#include "core/base/collections.h"
#include "core/base/error.h"
#include "core/base/text.h"
#include "core/study/value_set.h"

#include <algorithm>

namespace accelscope {

const std::vector<std::string>& questionKeys()
{
    static const std::vector<std::string> keys{"form",   "metric",   "goal",    "compare",  "for",   "table",  "case",
                                               "filter", "limit",    "against", "relative", "given", "name",   "lead",
                                               "says",   "opens_on", "columns", "picture",  "at_ms", "span_ms"};
    return keys;
}

Question readQuestion(const Assignments& keys)
{
    for (const Assignment& key : keys) {
        if (!contains(questionKeys(), key.name)) {
            throw InputError(unknownWord("key", key.name, questionKeys()));
        }
    }
    const auto text = [&](std::string_view key) {
        const Assignment* found = findAssignment(keys, key);
        return found != nullptr ? found->text : "";
    };
    const auto names = [&](std::string_view key) {
        std::vector<std::string> items = splitSet(text(key));
        std::erase(items, "");
        return items;
    };
    // Words count from 1, and a key that is not given is 0.
    const auto word = [&](const std::string& key, const std::vector<std::string>& words) {
        const auto found = std::ranges::find(words, text(key));
        if (found == words.end() && !text(key).empty()) {
            throw InputError(unknownWord("value of " + key, text(key), words));
        }
        return found == words.end() ? 0 : static_cast<int>(found - words.begin()) + 1;
    };
    const auto time = [&](const std::string& key) {
        const std::optional<double> ms = parseNumber(text(key));
        if (!text(key).empty() && !(ms >= 0 && ms <= 1e12)) {
            throw InputError(key + " takes a time in milliseconds, from 0 up, not " + inQuotes(text(key)));
        }
        return ms;
    };
    return {.form = static_cast<Question::Form>(
                word("form", {"best", "change", "each", "range", "steps", "effects", "survival"})),
            .metrics = names("metric"),
            .goal = static_cast<Better>(word("goal", {"highest", "lowest"})),
            .compare = names("compare"),
            .forEach = text("for"),
            .table = text("table"),
            .caseName = text("case"),
            .filter = text("filter"),
            .limit = text("limit"),
            .against = text("against"),
            .isRelative = word("relative", {"true", "false"}) == 1,
            .given = names("given"),
            .name = text("name"),
            .lead = text("lead"),
            .says = text("says"),
            .opensOn = text("opens_on"),
            .columns = text("columns"),
            .picture = text("picture"),
            .atMs = time("at_ms"),
            .spanMs = time("span_ms")};
}

std::string filledIn(const std::string& text, const std::function<std::string(const std::string&)>& fill)
{
    std::string result;
    std::size_t done = 0;
    for (std::size_t open = text.find('{'); open != std::string::npos; open = text.find('{', done)) {
        const std::size_t close = text.find('}', open);
        if (close == std::string::npos) {
            break;
        }
        result += text.substr(done, open - done) + fill(std::string(trimmed(text.substr(open + 1, close - open - 1))));
        done = close + 1;
    }
    return result + text.substr(done);
}

} // namespace accelscope
