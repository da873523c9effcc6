#include "core/plot/network/outline.h"

#include "core/base/collections.h"

#include <fmt/core.h>

#include <array>
#include <set>
#include <span>

namespace accelscope {
namespace {

using NetworkNodes = std::vector<NetworkNode>;

/// How many groups start at a node, and how many go on or end just before it.
struct GroupBorder {
    int starting = 0;
    int crossing = 0;
    int ended = 0;
};

using GroupBorders = std::vector<GroupBorder>; ///< before each node, and after the last

GroupBorders bordersOf(const std::vector<NetworkGroup>& groups, std::size_t nodes)
{
    GroupBorders borders(nodes + 1);
    for (const NetworkGroup& group : groups) {
        ++borders.at(group.first).starting;
        ++borders.at(group.last + 1).ended;
        for (int node = group.first + 1; node <= group.last; ++node) {
            ++borders[node].crossing;
        }
    }
    return borders;
}

/// Whether the block of `length` nodes at `start` comes again at once, and feeds its copy. Both may also read one
/// earlier node, as decoder blocks read an encoder.
bool comesAgain(const NetworkNodes& nodes, const GroupBorders& borders, int start, int length)
{
    bool isFed = false;
    for (int index = start; index < start + length; ++index) {
        const NetworkNode& node = nodes[index];
        const NetworkNode& copy = nodes[index + length];
        const auto isAlike = [&](int input, int copied) {
            isFed = isFed || copied == start + length - 1;
            return copied == input || (copied == input + length && input >= start - 1);
        };
        const bool isGroupedAlike = borders[index].starting == borders[index + length].starting &&
                                    borders[index + 1].ended == borders[index + length + 1].ended;
        if (node.form != copy.form || !isGroupedAlike || !std::ranges::equal(node.inputs, copy.inputs, isAlike)) {
            return false;
        }
    }
    return isFed && borders[start].crossing == 0 && borders[start + length].crossing == 0;
}

/// Gives the length and the number of the blocks from `start` that save the most rows.
std::pair<int, int> repeatAt(const NetworkNodes& nodes, const GroupBorders& borders, int start)
{
    constexpr int longestBlock = 256;
    const auto count = static_cast<int>(nodes.size());
    std::pair best(1, 1);
    for (int length = 1; length <= longestBlock && start + 2 * length <= count; ++length) {
        int repeats = 1;
        while (start + (repeats + 1) * length <= count &&
               comesAgain(nodes, borders, start + (repeats - 1) * length, length)) {
            ++repeats;
        }
        if (length * (repeats - 1) > best.first * (best.second - 1)) {
            best = {length, repeats};
        }
    }
    return best;
}

/// Makes "block0–11.query" of "block0.query" and "block11.query". Names that differ in more than a number give the
/// first.
std::string nameOfRange(const std::string& first, const std::string& last)
{
    constexpr const char* digits = "0123456789";
    auto start = static_cast<std::size_t>(std::ranges::mismatch(first, last).in1 - first.begin());
    start = start == 0 ? 0 : first.find_last_not_of(digits, start - 1) + 1;
    const std::size_t firstEnd = std::min(first.find_first_not_of(digits, start), first.size());
    const std::size_t lastEnd = std::min(last.find_first_not_of(digits, start), last.size());
    if (firstEnd == start || lastEnd == start || first.substr(firstEnd) != last.substr(lastEnd) || first == last) {
        return first;
    }
    return first.substr(0, firstEnd) + "–" + last.substr(start);
}

std::vector<OutlineRow> foldedRows(const NetworkNodes& nodes, const GroupBorders& borders)
{
    std::vector<OutlineRow> rows;
    for (int start = 0; start < std::ssize(nodes);) {
        const auto [length, repeats] = repeatAt(nodes, borders, start);
        for (int first = start; first < start + length; ++first) {
            OutlineRow row{.block = repeats > 1 ? start : -1, .repeats = repeats};
            for (int copy = 0; copy < repeats; ++copy) {
                row.nodes.push_back(first + copy * length);
            }
            const NetworkNode& node = nodes[first];
            row.label = node.isJoin() ? node.kind : nameOfRange(node.name, nodes[row.nodes.back()].name);
            rows.push_back(std::move(row));
        }
        start += length * repeats;
    }
    return rows;
}

void absorbRow(OutlineRow& row, const OutlineRow& next)
{
    row.nodes.insert(row.nodes.end(), next.nodes.begin(), next.nodes.end());
    row.isSummary = true;
    if (row.block != next.block) {
        row.block = -1;
        row.repeats = 1;
    }
}

/// Many rows are first joined evenly, since the search for the least pair is quadratic.
std::vector<OutlineRow> summarisedRows(std::vector<OutlineRow> all, const std::vector<double>& amounts,
                                       const GroupBorders& borders, std::size_t most)
{
    constexpr std::size_t mostSearched = 1000;
    const std::size_t chunk = 1 + all.size() / std::max(most, mostSearched);
    std::vector<OutlineRow> rows;
    for (std::size_t index = 0; index < all.size(); ++index) {
        if (index % chunk == 0) {
            rows.push_back(std::move(all[index]));
        } else {
            absorbRow(rows.back(), all[index]);
        }
    }
    auto sums = mapped<double>(
        rows, [&](const OutlineRow& row) { return sumOf<double>(row.nodes, [&](int node) { return amounts[node]; }); });
    const auto costOfJoining = [&](std::ptrdiff_t index) {
        const GroupBorder& border = borders[rows[index + 1].nodes.front()];
        return std::pair(border.starting + border.ended > 0, sums[index] + sums[index + 1]);
    };
    while (rows.size() > most) {
        std::ptrdiff_t least = 0;
        for (std::ptrdiff_t index = 1; index + 1 < std::ssize(rows); ++index) {
            least = costOfJoining(index) < costOfJoining(least) ? index : least;
        }
        absorbRow(rows[least], rows[least + 1]);
        sums[least] += sums[least + 1];
        rows.erase(rows.begin() + least + 1);
        sums.erase(sums.begin() + least + 1);
    }
    return rows;
}

void nameSummary(OutlineRow& row, const NetworkNodes& nodes)
{
    std::ranges::sort(row.nodes);
    std::vector<int> layers = row.nodes;
    std::erase_if(layers, [&](int node) { return nodes[node].isJoin(); });
    if (const auto count = std::ssize(layers) / row.repeats; count > 0) {
        const std::string name = nameOfRange(nodes[layers.front()].name, nodes[layers[(row.repeats - 1) * count]].name);
        row.label = count > 1 ? fmt::format("{} + {}", name, count - 1) : name;
        row.isSummary = count > 1;
    }
}

std::vector<OutlineEdge> edgesBetween(const std::vector<OutlineRow>& rows, const NetworkNodes& nodes)
{
    std::vector<int> rowOf(nodes.size() + 1); // from the network's input on
    for (int row = 0; row < std::ssize(rows); ++row) {
        for (const int node : rows[row].nodes) {
            rowOf[node + 1] = row;
        }
    }
    std::set<OutlineEdge> edges;
    for (std::size_t node = 0; node < nodes.size(); ++node) {
        for (const int input : nodes[node].inputs) {
            if (rowOf[input + 1] < rowOf[node + 1]) {
                edges.insert({rowOf[input + 1], rowOf[node + 1]});
            }
        }
    }
    return {edges.begin(), edges.end()};
}

/// Gives each row and each edge a lane, so that no edge runs through a row's node.
class LanePlanner {
public:
    explicit LanePlanner(NetworkOutline& outline) : m_outline(outline), m_isOnTrunk(outline.rows.size())
    {
        m_owners.fill(std::vector<int>(outline.rows.size(), nobody));
    }

    void plan()
    {
        placeTrunk();
        for (int row = 0; row < std::ssize(m_outline.rows); ++row) {
            if (!m_isOnTrunk[row]) {
                placeBranch(row);
            }
        }
        for (OutlineEdge& edge : m_outline.edges) {
            const int from = m_outline.rows[edge.from].lane;
            const int to = m_outline.rows[edge.to].lane;
            edge.lane = take(edge, edge.from + 1, edge.to - 1, {std::max(from, to), std::min(from, to)});
        }
    }

private:
    static constexpr int nobody = -1;
    static constexpr int mostLanes = 6;

    void placeTrunk()
    {
        std::vector<int> depth(m_outline.rows.size());
        std::vector<int> before(m_outline.rows.size(), nobody);
        for (const OutlineEdge& edge : m_outline.edges) {
            if (depth[edge.from] + 1 > depth[edge.to]) {
                depth[edge.to] = depth[edge.from] + 1;
                before[edge.to] = edge.from;
            }
        }
        for (auto row = static_cast<int>(std::ranges::max_element(depth) - depth.begin()), end = row + 1; row != nobody;
             end = row, row = before[row]) {
            m_isOnTrunk[row] = true;
            std::fill(m_owners[0].begin() + row, m_owners[0].begin() + end, row);
        }
    }

    /// A branch keeps its lane down to the first row that reads it, and from the trunk if it starts there.
    void placeBranch(int row)
    {
        int input = row - 1;
        int reader = nobody;
        for (const OutlineEdge& edge : m_outline.edges) {
            input = edge.to == row ? edge.from : input;
            reader = edge.from == row && reader == nobody ? edge.to : reader;
        }
        const int inherited = std::max(m_outline.rows[input].lane, 1);
        m_outline.rows[row].lane = take({row, row}, row, std::max(row, reader - 1), {inherited});
    }

    /// Takes the first lane in which no third row has any of those from `first` to `last`. The last lane takes all.
    int take(OutlineEdge ends, int first, int last, std::vector<int> lanes)
    {
        for (int lane = 1; lane < mostLanes; ++lane) {
            lanes.push_back(lane);
        }
        const auto stretch = [&](int lane) { return std::span(m_owners.at(lane)).subspan(first, last + 1 - first); };
        const auto isOpen = [&](int owner) { return owner == nobody || owner == ends.from || owner == ends.to; };
        const int chosen = *std::find_if(lanes.begin(), lanes.end() - 1,
                                         [&](int lane) { return std::ranges::all_of(stretch(lane), isOpen); });
        std::ranges::replace(stretch(chosen), nobody, ends.from);
        m_outline.lanes = std::max(m_outline.lanes, chosen + 1);
        return chosen;
    }

    NetworkOutline& m_outline;
    std::vector<bool> m_isOnTrunk;
    std::array<std::vector<int>, mostLanes> m_owners; ///< the row whose node or result is in a lane, at each row
};

} // namespace

NetworkOutline outlineOf(const NetworkGraph& graph, const std::vector<double>& amounts, std::size_t mostRows,
                         const std::vector<NetworkGroup>& groups)
{
    const GroupBorders borders = bordersOf(groups, graph.nodes.size());
    NetworkOutline outline{
        summarisedRows(foldedRows(graph.nodes, borders), amounts, borders, std::max<std::size_t>(mostRows, 1))};
    for (OutlineRow& row : outline.rows) {
        if (row.isSummary) {
            nameSummary(row, graph.nodes);
        }
    }
    outline.rows.insert(outline.rows.begin(), {"Input"});
    outline.edges = edgesBetween(outline.rows, graph.nodes);
    LanePlanner(outline).plan();
    return outline;
}

} // namespace accelscope
