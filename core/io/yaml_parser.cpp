// Builds YamlNodes from yaml-cpp's events, so that the limits bite while the document is still being read.

#include "core/base/text.h"
#include "core/io/text_decoding.h"
#include "core/io/yaml_includes.h"

#include <fmt/core.h>
#include <yaml-cpp/eventhandler.h>
#include <yaml-cpp/exceptions.h>
#include <yaml-cpp/parser.h>

#include <algorithm>
#include <map>
#include <span>
#include <sstream>
#include <utility>

namespace accelscope {
namespace {

YamlNode nodeAt(const YamlSource& source, const YAML::Mark& mark)
{
    const auto line = static_cast<std::size_t>(std::max(mark.line + 1, 0));
    const auto after = std::ranges::upper_bound(source.origins, line, {}, &YamlSource::Origin::firstLine);
    if (after == source.origins.begin()) {
        return {.file = source.origins.front().file};
    }
    return {.file = std::prev(after)->file, .line = std::prev(after)->line + line - std::prev(after)->firstLine};
}

bool hasSameValue(const YamlNode& a, const YamlNode& b)
{
    return a.kind == b.kind && a.scalar == b.scalar && a.tag == b.tag &&
           std::ranges::equal(a.children, b.children, [](const YamlNode& x, const YamlNode& y) {
               return x.key == y.key && hasSameValue(x, y);
           });
}

/// A map's entries, with an index by key.
class MapEntries {
public:
    explicit MapEntries(std::vector<YamlNode>& entries) : m_entries(entries)
    {
        for (std::size_t at = 0; at < entries.size(); ++at) {
            m_index.emplace(entries[at].key, at);
        }
    }

    [[nodiscard]] YamlNode* find(const std::string& key)
    {
        const auto found = m_index.find(key);
        return found != m_index.end() ? &m_entries[found->second] : nullptr;
    }

    void add(YamlNode entry)
    {
        m_index.emplace(entry.key, m_entries.size());
        m_entries.push_back(std::move(entry));
    }

    /// Adds the entries that the map lacks. A deep merge, Timeloop's "<<<", also merges the maps that both have, and
    /// joins the lists, unless the map's own is tagged !nomerge.
    void merge(const YamlNode& source, bool isDeep)
    {
        for (const YamlNode& entry : source.entries()) {
            YamlNode* own = find(entry.key);
            if (own == nullptr) {
                add(entry);
            } else if (isDeep && own->tag != "nomerge" && own->isMap() && entry.isMap()) {
                MapEntries(own->children).merge(entry, true);
            } else if (isDeep && own->tag != "nomerge" && own->isSequence() && entry.isSequence()) {
                own->children.insert(own->children.end(), entry.children.begin(), entry.children.end());
            }
        }
    }

private:
    std::vector<YamlNode>& m_entries;
    std::map<std::string, std::size_t> m_index;
};

class Builder final : public YAML::EventHandler {
public:
    /// Keys may repeat with different values in maps that lie less than `lenientDepth` deep.
    Builder(const YamlSource& source, std::size_t lenientDepth) : m_source(source), m_lenientDepth(lenientDepth) {}

    YamlNode takeRoot()
    {
        if (m_root.file != m_source.origins.front().file) {
            m_root.file = m_source.origins.front().file;
            m_root.line = 0;
        }
        return std::move(m_root);
    }

    void OnDocumentStart(const YAML::Mark& mark) override
    {
        // At a token that no document can take, yaml-cpp reports empty documents without end.
        if (std::exchange(m_documentStart, mark.pos) == mark.pos) {
            throw nodeAt(m_source, mark).error("is not valid YAML: a comma or a mark is out of place");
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
            throw nodeAt(m_source, mark).error("an alias may not refer to an entry that contains it");
        }
        chargeCopy(found->second, m_open.size(), nodeAt(m_source, mark));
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

    void charge(std::size_t nodes, std::size_t depth, const YamlNode& place)
    {
        m_nodes += nodes;
        if (depth >= maxYamlDepth) {
            throw place.error(fmt::format("nests deeper than the limit of {}", maxYamlDepth));
        }
        if (m_nodes > maxYamlNodes) {
            throw place.error(
                fmt::format("has more than the limit of {} entries, with aliases expanded", maxYamlNodes));
        }
    }

    void chargeCopy(const YamlNode& node, std::size_t depth, const YamlNode& place)
    {
        charge(1 + (node.scalar.size() + node.key.size() + node.tag.size()) / 256, depth, place);
        for (const YamlNode& child : node.children) {
            chargeCopy(child, depth + 1, place);
        }
    }

    YamlNode make(YamlNode::Kind kind, const YAML::Mark& mark, const std::string& tag)
    {
        YamlNode node = nodeAt(m_source, mark);
        node.kind = kind;
        node.tag = tag.starts_with('!') ? tag.substr(1) : "";
        charge(1, m_open.size(), node);
        return node;
    }

    void add(YamlNode node, YAML::anchor_t anchor)
    {
        if (anchor != YAML::NullAnchor) {
            chargeCopy(node, m_open.size(), node);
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
        std::vector<YamlNode> children;
        MapEntries entries(children);
        std::vector<YamlNode> merges;
        for (std::size_t at = 0; at + 1 < keysAndValues.size(); at += 2) {
            const YamlNode& key = keysAndValues[at];
            YamlNode& value = keysAndValues[at + 1];
            if (key.isMap() || key.isSequence()) {
                throw key.error("a key must be plain text. Put text that starts with a bracket in quotes");
            }
            value.key = key.isScalar() ? key.scalar : key.flow();
            if ((key.scalar == "<<" || key.scalar == "<<<") && !key.quoted) {
                merges.push_back(std::move(value));
                continue;
            }
            value.file = key.file;
            value.line = key.line;
            const YamlNode* earlier = entries.find(value.key);
            if (earlier != nullptr && hasSameValue(*earlier, value)) {
                continue;
            }
            if (earlier != nullptr && m_open.size() >= m_lenientDepth) {
                throw key.error(fmt::format("the key {} is given twice, with different values", inQuotes(value.key)));
            }
            entries.add(std::move(value));
        }
        mergeAll(merges, entries);
        return children;
    }

    static void mergeAll(const std::vector<YamlNode>& merges, MapEntries& entries)
    {
        constexpr std::size_t mostDeepMerges = 100; // each one indexes the nested maps again
        std::size_t deepMerges = 0;
        for (const YamlNode& merge : merges) {
            for (const YamlNode& source : merge.isSequence() ? std::span(merge.children) : std::span(&merge, 1)) {
                if (merge.key == "<<<" && ++deepMerges > mostDeepMerges) {
                    throw merge.error(fmt::format("'<<<' merges more than the limit of {} maps", mostDeepMerges));
                }
                entries.merge(source, merge.key == "<<<");
            }
        }
    }

    const YamlSource& m_source;
    std::size_t m_lenientDepth;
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
    if (trimmed(text).starts_with("//") || text.find(" // ") != std::string_view::npos) {
        return ". Remove the comments that start with //";
    }
    return text.find("```") != std::string_view::npos ? ". Remove Markdown's ``` lines" : "";
}

YamlNode parseSource(const YamlSource& source, std::size_t lenientDepth)
{
    checkMarks(source.origins.front().file, source.text);
    std::istringstream stream(source.text);
    Builder builder(source, lenientDepth);
    try {
        YAML::Parser parser(stream);
        while (parser.HandleNextDocument(builder)) {
        }
    } catch (const YAML::Exception& problem) {
        const YamlNode place = nodeAt(source, problem.mark);
        throw place.error(fmt::format("is not valid {}: {}{}", place.file.ends_with(".json") ? "JSON" : "YAML",
                                      problem.msg, likelyCause(source.text)));
    }
    return builder.takeRoot();
}

} // namespace

YamlNode parseYaml(std::string_view fileName, std::string_view bytes, bool allowRepeatedKeys)
{
    if (bytes.size() > maxYamlBytes) {
        throw InputError::inFile(fileName, 0, fmt::format("is over the limit of {} MiB for YAML", maxYamlBytes >> 20));
    }
    return parseSource({decodeText(fileName, bytes), {{.file = std::string(fileName)}}},
                       allowRepeatedKeys ? maxYamlDepth : 0);
}

YamlNode parseYaml(const YamlSource& source)
{
    return parseSource(source, 1);
}

} // namespace accelscope
