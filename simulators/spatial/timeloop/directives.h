#pragma once

#include "core/io/yaml.h"
#include "simulators/spatial/model/architecture.h"

#include <optional>

// The entries of which Timeloop's mappings and constraints both consist.
namespace accelscope::spatial {

struct Directive {
    enum class Kind { Temporal, Spatial, Datatype };

    Kind kind = Kind::Temporal;
    YamlNode target; ///< a level's name
    YamlNode body;   ///< a map with `factors`, `permutation` and `split`, or with `keep` and `bypass`
};

/// `type` is the word, such as "temporal", and `place` is where errors about it point.
[[nodiscard]] Directive makeDirective(const YamlNode& place, std::string_view type, YamlNode target, YamlNode body);

/// Reads a list of entries that each have a `target` and a `type`.
[[nodiscard]] std::vector<Directive> readDirectives(const YamlNode& list);

/// As in "C=16", "C16", "C<=16", or with a last bound "C=16,9".
struct FactorTerm {
    Dimension dimension = R;
    std::int64_t value = 1; ///< 0 stands for all that the other factors leave
    bool isLimit = false;
    std::int64_t lastBound = 0; ///< 0 if none is written
};

/// Throws InputError at `place` for an unknown name, with a suggestion.
[[nodiscard]] std::size_t levelNamed(const YamlNode& place, std::string_view word, const Architecture& architecture);
[[nodiscard]] Dimension dimensionNamed(const YamlNode& place, std::string_view word, const ProblemNames& names);
[[nodiscard]] Tensor tensorNamed(const YamlNode& place, std::string_view word, const ProblemNames& names);

// A null node gives nothing.
[[nodiscard]] std::vector<FactorTerm> readFactors(const YamlNode* node, const ProblemNames& names);
[[nodiscard]] std::vector<Dimension> readPermutation(const YamlNode* node, const ProblemNames& names);
/// Returns how many of the permutation's loops lie along X, if the directive says.
[[nodiscard]] std::optional<std::size_t> readSplit(const YamlNode& body, const ProblemNames& names);

struct KeepAndBypass {
    Mask keep = 0;
    Mask bypass = 0;
};

[[nodiscard]] KeepAndBypass readKeepAndBypass(const YamlNode& body, const ProblemNames& names,
                                              bool isOutermost = false);

} // namespace accelscope::spatial
