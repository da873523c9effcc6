#pragma once

#include "core/model/descriptor.h"

// The one way to declare parameters:
//
//     declare::number("clock_mhz", "Clock", "The array's clock.").unit("MHz").range(1, 1e4).byDefault(700)
namespace accelscope::declare {

/// A Parameter that sets its own fields, which descriptor.h explains.
struct Builder : Parameter {
    Builder& byDefault(Value value) { return with(fallback, std::move(value)); }
    Builder& range(double lowest, double highest) { return with(minimum, lowest).with(maximum, highest); }
    Builder& unit(std::string_view symbol) { return with(Parameter::unit, symbol); }
    /// Words that a number, list or file may hold as well, such as "auto" or presets.
    Builder& orWords(std::vector<Choice> words) { return with(choices, std::move(words)); }
    Builder& when(Condition condition);
    Builder& group(std::string_view title) { return with(Parameter::group, title); }
    Builder& about(Topic subject) { return with(topic, subject); }
    Builder& published(std::string_view source) { return marked(Mark::Published, source); }
    Builder& fitted(std::string_view source) { return marked(Mark::Fitted, source); }
    Builder& estimated(std::string_view reasoning) { return marked(Mark::Estimated, reasoning); }
    Builder& replicate() { return with(isReplicate, true); }
    Builder& inverseTo(std::string_view other) { return with(inverseOf, other); }
    Builder& orFolder() { return with(allowsFolder, true); }
    Builder& implying(decltype(fileSettings) settings) { return with(fileSettings, std::move(settings)); }
    Builder& reducedBy(decltype(reduce) reduction) { return with(reduce, std::move(reduction)); }

private:
    Builder& marked(Mark mark, std::string_view text)
    {
        return with(provenance.mark, mark).with(provenance.source, text);
    }

    /// It is not inlined, since hundreds of copies would slow the build and gain nothing.
    template <typename Field, typename Given>
    [[gnu::noinline]] Builder& with(Field& field, Given given)
    {
        field = std::move(given);
        return *this;
    }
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
[[nodiscard]] std::vector<Parameter> about(Topic topic, std::vector<Parameter> parameters);
/// Adds the condition to each parameter.
[[nodiscard]] std::vector<Parameter> when(const Condition& condition, std::vector<Parameter> parameters);

} // namespace accelscope::declare
