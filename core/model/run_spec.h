#pragma once

#include "core/model/input_file.h"
#include "core/model/value.h"

#include <map>

namespace accelscope {

using InputFiles = std::map<std::string, std::shared_ptr<const InputFile>, std::less<>>;

/// All that a result depends on: every parameter that applies, checked and with its default filled in, and the
/// content of each file. The accessors throw std::logic_error for a parameter that the run does not have.
struct RunSpec {
    Record parameters; ///< a file's value is its path, which a result must not depend on
    InputFiles files;  ///< by parameter

    /// False if the parameter does not apply, or is optional and was not given.
    [[nodiscard]] bool has(std::string_view name) const { return parameters.has(name); }
    /// Whether it has this word as its value, as in is("max_steps", "auto").
    [[nodiscard]] bool is(std::string_view name, std::string_view word) const;

    [[nodiscard]] std::int64_t integer(std::string_view name) const;
    [[nodiscard]] double number(std::string_view name) const;
    [[nodiscard]] bool boolean(std::string_view name) const;
    [[nodiscard]] const std::string& text(std::string_view name) const;
    [[nodiscard]] std::vector<std::int64_t> list(std::string_view name) const;
    /// Null if the parameter holds one of its choices, or the run does not have it.
    [[nodiscard]] const InputFile* file(std::string_view name) const;
    /// A family's members, without the prefix, sorted by name.
    [[nodiscard]] Record family(std::string_view prefix) const;

    /// The named parameters and their files alone. Here and in key(), a name that ends in "." means its family.
    [[nodiscard]] RunSpec only(const std::vector<std::string_view>& names) const;
    /// A text that is equal for two specs exactly when these parameters and their files' names and contents are.
    [[nodiscard]] std::string key(const std::vector<std::string_view>& names) const;
};

} // namespace accelscope
