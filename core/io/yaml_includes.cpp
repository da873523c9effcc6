#include "core/io/yaml_includes.h"

#include "core/base/collections.h"
#include "core/base/text.h"
#include "core/io/text_decoding.h"

#include <fmt/core.h>

#include <algorithm>
#include <filesystem>
#include <optional>

namespace accelscope {
namespace {

/// A Jinja tag, such as "{{ x }}" or "{% if x %}".
struct TemplateTag {
    std::size_t start = 0;
    std::string_view text;
    std::optional<std::string> path; ///< if it is an include_text
};

std::optional<std::string> pathInTag(std::string_view tag)
{
    const auto strip = [&](std::string_view before, std::string_view after) {
        if (tag.size() < before.size() + after.size() || !tag.starts_with(before) || !tag.ends_with(after)) {
            return false;
        }
        tag = trimmed(tag.substr(before.size(), tag.size() - before.size() - after.size()));
        return true;
    };
    constexpr std::size_t longestPath = 4096;
    if (!strip("{{", "}}") || !strip("include_text", "") || !strip("(", ")") ||
        !(strip("'", "'") || strip("\"", "\"")) || tag.empty() || tag.size() > longestPath ||
        tag.find_first_of(std::string_view("'\"*\0", 4)) != std::string_view::npos) {
        return std::nullopt;
    }
    return std::string(tag);
}

/// Finds the next tag that is not in a YAML comment.
std::optional<TemplateTag> nextTag(std::string_view text, std::size_t from)
{
    for (std::size_t at = text.find_first_of("{#", from); at != std::string_view::npos;
         at = text.find_first_of("{#", at)) {
        if (text[at] == '#') {
            at = text.find('\n', at);
        } else if (++at < text.size() && std::string_view("{%#").find(text[at]) != std::string_view::npos) {
            const std::size_t close = text.find(text[at] == '{' ? std::string("}}") : std::string{text[at], '}'}, at);
            const std::size_t end = close != std::string_view::npos ? close + 2 : text.size();
            const std::string_view tag = text.substr(at - 1, end - at + 1);
            return TemplateTag{at - 1, tag, pathInTag(tag)};
        }
    }
    return std::nullopt;
}

class IncludeExpander {
public:
    explicit IncludeExpander(const std::function<const std::string*(const std::string&)>& find) : m_find(find) {}

    void add(const std::string& name, std::string_view bytes)
    {
        m_open.push_back(name);
        m_bytes += bytes.size();
        if (m_bytes > maxYamlBytes) {
            throw InputError::inFile(m_open.front(), 0,
                                     fmt::format("is over the limit of {} MiB for YAML{}", maxYamlBytes >> 20,
                                                 m_open.size() > 1 ? ", with the files that it includes" : ""));
        }
        std::string text = decodeText(name, bytes);
        if (m_open.size() > 1 && text.ends_with('\n')) { // as Jinja does
            text.resize(text.size() - (text.ends_with("\r\n") ? 2 : 1));
        }
        std::size_t at = 0;
        std::size_t line = 1;
        while (const std::optional<TemplateTag> tag = nextTag(text, at)) {
            line += append(name, line, std::string_view(text).substr(at, tag->start - at));
            include(name, line, *tag);
            line += static_cast<std::size_t>(std::ranges::count(tag->text, '\n'));
            at = tag->start + tag->text.size();
        }
        append(name, line, std::string_view(text).substr(at));
        m_open.pop_back();
    }

    YamlSource take() { return std::move(m_source); }

private:
    /// Returns the number of line breaks in the part. A line that several files share belongs to the last.
    std::size_t append(const std::string& name, std::size_t line, std::string_view part)
    {
        constexpr std::size_t longestName = 255; // every node keeps a copy
        const std::size_t skipped =
            m_source.origins.empty() || !trimmed(part.substr(0, part.find('\n'))).empty() ? 0 : 1;
        if (skipped == 0 || part.find('\n') != std::string_view::npos) {
            m_source.origins.push_back(
                {m_line + skipped, name.substr(name.size() - std::min(name.size(), longestName)), line + skipped});
        }
        const auto breaks = static_cast<std::size_t>(std::ranges::count(part, '\n'));
        m_source.text += part;
        m_line += breaks;
        return breaks;
    }

    void include(const std::string& includer, std::size_t line, const TemplateTag& tag)
    {
        const auto refusal = [&](const std::string& why) { return InputError::inFile(includer, line, why); };
        if (!tag.path) {
            throw refusal(fmt::format(
                "the Jinja template {} is not read; only {{{{include_text('FILE')}}}} is. Write what it stands "
                "for in its place, or give the parsed-processed-input.yaml that Timeloop's front end writes",
                inQuotes(tag.text)));
        }
        const std::string name = includedName(includer, *tag.path);
        if (contains(m_open, name)) {
            throw refusal(fmt::format("the includes form a loop: {} includes {}", joined(m_open, " includes "), name));
        }
        if (++m_count > maxIncludes || m_open.size() >= maxYamlDepth) {
            throw refusal(fmt::format("includes pass the limit of {} in all, or {} deep", maxIncludes, maxYamlDepth));
        }
        const std::string* bytes = m_find(name);
        if (bytes == nullptr) {
            throw refusal(fmt::format("there is no file {} to include. Its path counts from the folder of this file",
                                      inQuotes(*tag.path)));
        }
        add(name, *bytes);
    }

    const std::function<const std::string*(const std::string&)>& m_find;
    YamlSource m_source;
    std::vector<std::string> m_open; ///< the files that are being expanded, outermost first
    std::size_t m_line = 1;
    std::size_t m_bytes = 0;
    std::size_t m_count = 0;
};

} // namespace

std::vector<std::string> includedPaths(std::string_view fileName, std::string_view bytes)
{
    std::vector<std::string> paths;
    if (bytes.size() > maxYamlBytes) {
        return paths;
    }
    const std::string text = decodeText(fileName, bytes);
    for (auto tag = nextTag(text, 0); tag && tag->path && paths.size() <= maxIncludes;
         tag = nextTag(text, tag->start + tag->text.size())) {
        paths.push_back(*tag->path);
    }
    return paths;
}

std::string includedName(const std::string& includer, const std::string& path)
{
    return (std::filesystem::path(includer).parent_path() / path).lexically_normal().generic_string();
}

YamlSource expandIncludes(const std::string& fileName, std::string_view bytes,
                          const std::function<const std::string*(const std::string&)>& find)
{
    IncludeExpander expander(find);
    expander.add(fileName, bytes);
    return expander.take();
}

} // namespace accelscope
