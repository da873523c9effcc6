#pragma once

#include <stdexcept>
#include <string>
#include <string_view>
#include <vector>

namespace accelscope {

/// Something that the user gave is wrong. The message names the file and line or the parameter, the bad value, and
/// what is allowed. The command line exits with 2; any other exception is a failure, and exits with 1.
class InputError : public std::runtime_error {
public:
    explicit InputError(const std::string& message, std::string parameter = {});

    /// "FILE:LINE: message". A line of 0 is left out.
    [[nodiscard]] static InputError inFile(std::string_view file, std::size_t line, std::string_view message);
    /// "PARAMETER: message". The window marks that parameter's field.
    [[nodiscard]] static InputError inParameter(std::string_view parameter, std::string_view message);

    /// The parameter at fault, or empty.
    [[nodiscard]] const std::string& parameter() const { return m_parameter; }

private:
    std::string m_parameter;
};

/// The candidate that `word` is most likely a slip for, or empty if none is near.
[[nodiscard]] std::string nearestWord(std::string_view word, const std::vector<std::string>& candidates);

/// " Did you mean 'x'?", to follow a sentence; empty if no candidate is near.
[[nodiscard]] std::string didYouMean(std::string_view word, const std::vector<std::string>& candidates);

/// "unknown WHAT 'word'. Did you mean 'x'? Allowed: a, b, c"
[[nodiscard]] std::string unknownWord(std::string_view what, std::string_view word,
                                      const std::vector<std::string>& allowed);

} // namespace accelscope
