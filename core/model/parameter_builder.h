#pragma once

#include "core/model/descriptor.h"

// The one way to declare parameters:
//
//     declare::number("clock_mhz", "Clock", "The array's clock.").unit("MHz").range(1, 1e4).byDefault(700)
namespace accelscope::declare {

/// A Parameter that sets its own fields, which descriptor.h explains.
struct Builder : Parameter {
    Builder& byDefault(Value value);
    Builder& range(double lowest, double highest);
    Builder& unit(std::string_view symbol);
    /// Words that a number, list or file may hold as well, such as "auto" or presets.
    Builder& orWords(std::vector<Choice> words);
    Builder& when(Condition condition);
    Builder& group(std::string_view title);
    Builder& published(std::string_view source);
    Builder& fitted(std::string_view source);
    Builder& estimated(std::string_view reasoning);
    Builder& replicate();
    Builder& inverseTo(std::string_view other);
    Builder& orFolder();
    Builder& implying(std::function<std::vector<Setting>(const InputFile&)> settings);
    Builder& reducedBy(std::function<std::string(const InputFile&)> reduction);
};

[[nodiscard]] Builder integer(std::string_view name, std::string_view label, std::string_view help);
[[nodiscard]] Builder number(std::string_view name, std::string_view label, std::string_view help);
[[nodiscard]] Builder text(std::string_view name, std::string_view label, std::string_view help);
[[nodiscard]] Builder list(std::string_view name, std::string_view label, std::string_view help);
[[nodiscard]] Builder tree(std::string_view name, std::string_view label, std::string_view help);
/// Its default is false.
[[nodiscard]] Builder flag(std::string_view name, std::string_view label, std::string_view help);
/// Its default is the first choice.
[[nodiscard]] Builder choice(std::string_view name, std::string_view label, std::string_view help,
                             std::vector<Choice> choices);
[[nodiscard]] Builder file(std::string_view name, std::string_view label, std::string_view help,
                           std::vector<std::string> extensions);

/// Puts the parameters into one section of the form.
[[nodiscard]] std::vector<Parameter> group(std::string_view title, std::vector<Parameter> parameters);
/// Adds the condition to each parameter.
[[nodiscard]] std::vector<Parameter> when(const Condition& condition, std::vector<Parameter> parameters);

} // namespace accelscope::declare
