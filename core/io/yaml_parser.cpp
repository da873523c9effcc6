// Builds YamlNodes from yaml-cpp's events, so that the limits bite while the document is still being read.

#include "core/base/text.h"
#include "core/io/text_decoding.h"
#include "core/io/yaml.h"

#include <fmt/core.h>
#include <yaml-cpp/eventhandler.h>
#include <yaml-cpp/exceptions.h>
#include <yaml-cpp/parser.h>

#include <algorithm>
#include <map>
#include <set>
#include <sstream>
#include <utility>

namespace accelscope {
namespace {

class Builder final : public YAML::EventHandler {
public:
    Builder(std::string_view file, bool allowRepeatedKeys) : m_file(file), m_allowRepeatedKeys(allowRepeatedKeys) {}

    YamlNode takeRoot()
    {
        m_root.file = m_file;
        return std::move(m_root);
    }

    void OnDocumentStart(const YAML::Mark& mark) override
    {
        // At a token that no document can take, yaml-cpp reports empty documents without end.
        if (std::exchange(m_documentStart, mark.pos) == mark.pos) {
            throw InputError::inFile(m_file, lineOf(mark), "is not valid YAML: a comma or a mark is out of place");
        }
    }
    void OnDocumentEnd() override {}
    void OnNull(const YAML::Mark& mark, YAML::anchor_t anchor) override
    {
        add(make(YamlNode::Kind::Null, mark, {}), anchor);
    }
    void OnAlias(const YAML::Mark& mark, YAML::anchor_t anchor) override
    {
        const auto found = m_anchors.find(anchor);
        if (found == m_anchors.end()) {
            throw InputError::inFile(m_file, lineOf(mark), "an alias may not refer to an entry that contains it");
        }
        chargeCopy(found->second, m_open.size(), lineOf(mark));
        add(found->second, YAML::NullAnchor);
    }
    void OnScalar(const YAML::Mark& mark, const std::string& tag, YAML::anchor_t anchor,
                  const std::string& value) override
    {
        YamlNode node = make(YamlNode::Kind::Scalar, mark, tag);
        node.scalar = value;
        node.quoted = tag == "!";
        add(std::move(node), anchor);
    }
    void OnSequenceStart(const YAML::Mark& mark, const std::string& tag, YAML::anchor_t anchor,
                         YAML::EmitterStyle::value /*style*/) override
    {
        m_open.push_back({make(YamlNode::Kind::Sequence, mark, tag), anchor});
    }
    void OnMapStart(const YAML::Mark& mark, const std::string& tag, YAML::anchor_t anchor,
                    YAML::EmitterStyle::value /*style*/) override
    {
        m_open.push_back({make(YamlNode::Kind::Map, mark, tag), anchor});
    }
    void OnSequenceEnd() override { close(); }
    void OnMapEnd() override { close(); }

private:
    struct Open {
        YamlNode node; ///< a map's children are its keys and values in turn, until it closes
        YAML::anchor_t anchor;
    };

    static std::size_t lineOf(const YAML::Mark& mark) { return static_cast<std::size_t>(mark.line) + 1; }

    void charge(std::size_t nodes, std::size_t depth, std::size_t line)
    {
        m_nodes += nodes;
        if (depth >= maxYamlDepth) {
            throw InputError::inFile(m_file, line, fmt::format("nests deeper than the limit of {}", maxYamlDepth));
        }
        if (m_nodes > maxYamlNodes) {
            throw InputError::inFile(
                m_file, line,
                fmt::format("has more than the limit of {} entries, with aliases expanded", maxYamlNodes));
        }
    }

    void chargeCopy(const YamlNode& node, std::size_t depth, std::size_t line)
    {
        charge(1 + (node.scalar.size() + node.key.size() + node.tag.size()) / 256, depth, line);
        for (const YamlNode& child : node.children) {
            chargeCopy(child, depth + 1, line);
        }
    }

    YamlNode make(YamlNode::Kind kind, const YAML::Mark& mark, const std::string& tag)
    {
        charge(1, m_open.size(), lineOf(mark));
        return {.kind = kind, .tag = tag.starts_with('!') ? tag.substr(1) : "", .file = m_file, .line = lineOf(mark)};
    }

    void add(YamlNode node, YAML::anchor_t anchor)
    {
        if (anchor != YAML::NullAnchor) {
            chargeCopy(node, m_open.size(), node.line);
            m_anchors[anchor] = node;
        }
        if (!m_open.empty()) {
            m_open.back().node.children.push_back(std::move(node));
        } else if (m_root.isNull()) {
            m_root = std::move(node);
        } else if (!node.isNull()) {
            throw node.error("a second document starts here; a file may hold only one");
        }
    }

    void close()
    {
        Open open = std::move(m_open.back());
        m_open.pop_back();
        if (open.node.isMap()) {
            open.node.children = paired(std::move(open.node.children));
        }
        add(std::move(open.node), open.anchor);
    }

    [[nodiscard]] std::vector<YamlNode> paired(std::vector<YamlNode> keysAndValues) const
    {
        std::vector<YamlNode> entries;
        std::vector<YamlNode> merged;
        std::set<std::string> seen;
        for (std::size_t at = 0; at + 1 < keysAndValues.size(); at += 2) {
            const YamlNode& key = keysAndValues[at];
            YamlNode& value = keysAndValues[at + 1];
            if (key.scalar == "<<" && !key.quoted) {
                for (const YamlNode& source : value.isSequence() ? value.children : std::vector{value}) {
                    merged.insert(merged.end(), source.entries().begin(), source.entries().end());
                }
                continue;
            }
            if (key.isMap() || key.isSequence()) {
                throw key.error("a key must be plain text. Put text that starts with a bracket in quotes");
            }
            value.key = key.isScalar() ? key.scalar : key.flow();
            value.line = key.line;
            if (!seen.insert(value.key).second && !m_allowRepeatedKeys) {
                throw key.error(fmt::format("the key {} is given twice", inQuotes(value.key)));
            }
            entries.push_back(std::move(value));
        }
        for (YamlNode& entry : merged) {
            if (seen.insert(entry.key).second) {
                entries.push_back(std::move(entry));
            }
        }
        return entries;
    }

    std::string m_file;
    bool m_allowRepeatedKeys;
    std::size_t m_nodes = 0;
    int m_documentStart = -1;
    std::vector<Open> m_open;
    std::map<YAML::anchor_t, YamlNode> m_anchors;
    YamlNode m_root;
};

/// yaml-cpp cuts a whole bracketed list or map into tokens before its first event, at some hundred bytes for each mark.
/// So the marks are counted beforehand. No document within the limit on entries needs more.
void checkMarks(std::string_view fileName, std::string_view text)
{
    std::size_t brackets = 0;
    std::size_t others = 0;
    for (const char letter : text) {
        brackets += letter == '[' || letter == '{' ? 1 : 0;
        others += std::string_view(",:?&*!]}\"'").find(letter) != std::string_view::npos ? 1 : 0;
    }
    if (brackets > maxYamlNodes || others > 4 * maxYamlNodes) {
        throw InputError::inFile(fileName, 0, fmt::format("has more than the limit of {} entries", maxYamlNodes));
    }
}

/// What editors and web pages put into a file unseen, or unnoticed.
std::string likelyCause(std::string_view text)
{
    if (text.find("\n\t") != std::string_view::npos) {
        return ". Indent with spaces, not tabs";
    }
    if (const std::size_t at = text.find("\u00A0"); at != std::string_view::npos) {
        return fmt::format(". Line {} has a no-break space; type a plain one in its place",
                           std::ranges::count(text.substr(0, at), '\n') + 1);
    }
    return text.find("```") != std::string_view::npos ? ". Remove Markdown's ``` lines" : "";
}

} // namespace

YamlNode parseYaml(std::string_view fileName, std::string_view bytes, bool allowRepeatedKeys)
{
    if (bytes.size() > maxYamlBytes) {
        throw InputError::inFile(fileName, 0, fmt::format("is over the limit of {} MiB for YAML", maxYamlBytes >> 20));
    }
    const std::string text = decodeText(fileName, bytes);
    checkMarks(fileName, text);
    std::istringstream stream(text);
    Builder builder(fileName, allowRepeatedKeys);
    try {
        YAML::Parser parser(stream);
        while (parser.HandleNextDocument(builder)) {
        }
    } catch (const YAML::Exception& problem) {
        throw InputError::inFile(fileName, static_cast<std::size_t>(std::max(problem.mark.line + 1, 0)),
                                 "is not valid YAML: " + problem.msg + likelyCause(text));
    }
    return builder.takeRoot();
}

} // namespace accelscope
