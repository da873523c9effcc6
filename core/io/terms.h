#pragma once

#include <string>
#include <vector>

namespace accelscope {

/// One word of a selector or a search: `lanes=64`, `latency_p99_ms<50`, `case='TPU v1'`, or plain text.
struct Term {
    std::string name;     ///< empty for plain text
    std::string relation; ///< = != < <= > >=
    std::string value;
};

/// Terms are separated by spaces. A value with spaces goes in single or double quotes.
[[nodiscard]] std::vector<Term> parseTerms(std::string_view text);

/// "name=value", quoted so that parseTerms reads it back.
[[nodiscard]] std::string equalityTerm(const std::string& name, const std::string& value);

} // namespace accelscope
