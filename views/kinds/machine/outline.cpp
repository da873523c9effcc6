#include "views/kinds/machine/outline.h"

#include "core/base/collections.h"

#include <set>

namespace accelscope::machine {

using Kind = MachineBlock::Kind;

Outline::Outline(const MachinePanel& panel) : m_panel(panel), m_hasChildren(panel.blocks.size())
{
    constexpr std::ptrdiff_t keptAtEachEnd = 3;
    std::vector<int> stores;
    for (int index = 0; index < std::ssize(panel.blocks); ++index) {
        const MachineBlock& block = panel.block(index);
        if (block.kind == Kind::Sram || block.kind == Kind::Registers) {
            stores.push_back(index);
        }
        if (block.parent >= 0) {
            m_hasChildren[static_cast<std::size_t>(block.parent)] = true;
        }
    }
    if (std::ssize(stores) > 2 * keptAtEachEnd + 2) {
        m_folded.assign(stores.begin() + keptAtEachEnd - 1, stores.end() - keptAtEachEnd);
        std::erase(m_folded, panel.limit);
    }
}

bool Outline::isOverhead(int block) const
{
    const Kind kind = m_panel.block(block).kind;
    return kind == Kind::Wires || kind == Kind::Clock ||
           (kind == Kind::Group && !m_hasChildren[static_cast<std::size_t>(block)]);
}

std::vector<int> Outline::partsOf(int parent) const
{
    if (parent >= 0 && !m_hasChildren[static_cast<std::size_t>(parent)]) {
        return {};
    }
    std::vector<int> parts = m_panel.childrenOf(parent);
    std::erase_if(parts, [&](int part) { return isOverhead(part) || drawnAs(part) != part; });
    return parts;
}

std::vector<int> Outline::overheadsOf(int parent) const
{
    std::vector<int> overheads = m_panel.childrenOf(parent);
    std::erase_if(overheads, [&](int part) { return !isOverhead(part); });
    return overheads;
}

std::vector<int> Outline::chainFrom(int group) const
{
    std::vector<int> chain{group};
    for (std::vector<int> parts = partsOf(group);
         parts.size() == 1 && isGroup(parts[0]) &&
         (m_panel.block(group).parent >= 0 && overheadsOf(chain.back()).empty());
         parts = partsOf(parts[0])) {
        chain.push_back(parts[0]);
    }
    return chain;
}

std::int64_t Outline::countOf(const std::vector<int>& chain) const
{
    std::int64_t count = 1;
    for (const int block : chain) {
        count *= m_panel.block(block).count();
    }
    return count;
}

int Outline::drawnAs(int block) const
{
    return contains(m_folded, block) ? m_folded.front() : block;
}

bool Outline::exchanges(int a, int b) const
{
    return std::ranges::any_of(m_panel.flows, [&](const MachineFlow& flow) {
        const auto goes = [&](int from, int to) {
            return m_panel.isWithin(drawnAs(flow.from), from) && m_panel.isWithin(drawnAs(flow.to), to);
        };
        return goes(a, b) || goes(b, a);
    });
}

std::vector<std::vector<int>> Outline::ranksOf(const std::vector<int>& parts) const
{
    constexpr std::size_t mostInRank = 3;
    const auto isPlain = [&](int part) { return !isGroup(part) && m_panel.block(part).kind != Kind::Compute; };
    std::vector<std::vector<int>> ranks;
    for (const int part : parts) {
        const auto isApart = [&](int other) { return isPlain(other) && !exchanges(part, other); };
        if (ranks.empty() || m_panel.flows.empty() || !isPlain(part) || ranks.back().size() == mostInRank ||
            !std::ranges::all_of(ranks.back(), isApart)) {
            ranks.emplace_back();
        }
        ranks.back().push_back(part);
    }
    return ranks;
}

int Outline::flowsPast(const std::vector<int>& rank, int scope) const
{
    std::set<std::pair<int, int>> pairs;
    for (const MachineFlow& flow : m_panel.flows) {
        const int first = std::min(drawnAs(flow.from), drawnAs(flow.to));
        int last = std::max(drawnAs(flow.from), drawnAs(flow.to));
        if (first >= rank.front() || last <= rank.back() || m_panel.isWithin(last, rank.back()) ||
            !m_panel.isWithin(first, scope) || !m_panel.isWithin(last, m_panel.block(rank.front()).parent) ||
            m_panel.block(first).kind == Kind::Processor) {
            continue;
        }
        // From outside, all flows into a grid of units are one.
        while (scope < 0 && m_panel.block(last).parent >= 0 &&
               m_panel.block(m_panel.block(last).parent).instances > 1) {
            last = m_panel.block(last).parent;
        }
        pairs.emplace(first, last);
    }
    return static_cast<int>(pairs.size());
}

} // namespace accelscope::machine
