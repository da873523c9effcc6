#pragma once

#include "core/study/input_library.h"
#include "core/study/study.h"

namespace accelscope {

/// Turns the values that a user gave into a full run spec. Later wins: default, preset or file, the user's value.
class Resolver {
public:
    Resolver(const Descriptor& descriptor, InputLibrary& inputs);

    /// `given` holds values from parseValue. Those that do not apply are left out. If `origins` is not null, it gets
    /// the provenance of each of the spec's parameters, in their order.
    [[nodiscard]] RunSpec resolve(const Record& given, std::vector<Provenance>* origins = nullptr);

private:
    struct Implied {
        std::size_t target = 0;
        Value value;
        Provenance provenance;
    };

    void rescalePresets(Record& parameters, const std::vector<const Implied*>& implied,
                        const std::vector<const Value*>& values) const;
    [[nodiscard]] bool applies(std::size_t index, const std::vector<const Value*>& values, const RunSpec& spec) const;
    [[nodiscard]] const std::vector<Implied>& impliedBy(std::size_t index, const Value& value, const InputFile* file);
    [[nodiscard]] const std::vector<Parameter>& broughtBy(std::size_t index, const Value& value,
                                                          const std::vector<Parameter>& earlier);
    [[nodiscard]] std::size_t indexOf(std::string_view name) const;

    const Descriptor& m_descriptor;
    InputLibrary& m_inputs;
    std::vector<Value> m_defaults;
    std::vector<std::vector<std::size_t>> m_conditionSubjects;
    std::map<std::pair<std::size_t, std::string>, std::vector<Implied>> m_implied;
    std::map<std::pair<std::size_t, std::string>, std::vector<Parameter>> m_brought; ///< sorted by name
    Record m_last;
};

/// The declaration of a parameter that a user named. Throws InputError, with a suggestion, if there is none.
[[nodiscard]] const Parameter& declaredParameter(const Descriptor& descriptor, std::string_view name);

/// One value for each, ready for Resolver::resolve. Throws InputError for an unknown name or a bad value.
[[nodiscard]] Record parseValues(const Descriptor& descriptor, const Assignments& assignments);

/// In words, as in "policy is ebatch"; empty for a parameter that always applies.
[[nodiscard]] std::string conditionsInWords(const Parameter& parameter);

/// `name` is the parameter's, or a family member's.
[[nodiscard]] std::string noEffectWarning(const std::string& name, const Parameter& parameter);

/// Whether the run meets all its conditions. An optional parameter may apply and have no value.
[[nodiscard]] bool appliesTo(const RunSpec& spec, const Parameter& parameter);

} // namespace accelscope
