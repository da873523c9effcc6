#pragma once

#include "core/io/yaml.h"

#include <functional>

// Timeloop's front end passes its files through Jinja. Of that, only {{include_text('PATH')}} is read here.
namespace accelscope {

constexpr std::size_t maxIncludes = 1000;

/// A text that may be made of several files, and that knows where each line came from.
struct YamlSource {
    /// From `firstLine` of the text on, the lines are those of `file` from `line` on.
    struct Origin {
        std::size_t firstLine = 1;
        std::string file;
        std::size_t line = 1;
    };

    std::string text;            ///< UTF-8
    std::vector<Origin> origins; ///< at least one, in the text's order
};

/// Keys may repeat at the top level, since each file brings sections of its own.
[[nodiscard]] YamlNode parseYaml(const YamlSource& source);

/// Lists the paths that a file includes, as it writes them.
[[nodiscard]] std::vector<std::string> includedPaths(std::string_view fileName, std::string_view bytes);

/// Names an included file relative to the same folder as the file that includes it: "../b.yaml" in "x/a.yaml" is
/// "b.yaml".
[[nodiscard]] std::string includedName(const std::string& includer, const std::string& path);

/// Puts each included file's text in its place. `find` gives a file's bytes by includedName(), or null, so the disk is
/// never read. Throws InputError for any other template, a missing file, a loop, or a text past the limits.
[[nodiscard]] YamlSource expandIncludes(const std::string& fileName, std::string_view bytes,
                                        const std::function<const std::string*(const std::string&)>& find);

} // namespace accelscope
