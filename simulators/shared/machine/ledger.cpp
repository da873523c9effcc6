#include "simulators/shared/machine/ledger.h"

#include "core/base/collections.h"
#include "core/model/columns.h"

#include <algorithm>
#include <array>
#include <cmath>

namespace accelscope {
namespace {

struct FlowRow {
    const std::string& from;
    const std::string& to;
    std::optional<double> bytes;
    std::optional<double> busy;
};

const Value& blockKindName(BlockKind kind)
{
    static const std::array<Value, 11> names{"group", "compute", "vector",    "sram",  "registers", "dram",
                                             "wires", "clock",   "processor", "queue", "link"};
    return names.at(static_cast<std::size_t>(kind));
}

/// A count stays an integer, where one can hold it.
Value wholeBytes(double bytes)
{
    return bytes < 0x1p62 ? Value(static_cast<std::int64_t>(std::ceil(bytes))) : Value(bytes);
}

Value textOrMissing(const std::string& text)
{
    return text.empty() ? Value() : Value(text);
}

const TableOf<Block>& blocksTable()
{
    static const TableOf<Block> table{
        "blocks",
        "Parts of the machine",
        "Each row covers all its instances and leaves out its children, so energy and area add up to the run's.",
        {{{"block", "Block", "", "A part of the machine."}, [](auto& block) { return block.name; }},
         {{"kind", "Kind", "", "What sort of part it is."}, [](auto& block) { return blockKindName(block.kind); }},
         {{"parent", "Inside", "", "The block that holds it."},
          [](auto& block) { return textOrMissing(block.parent); }},
         {{"instances", "Instances", "", "In the whole machine."}, [](auto& block) { return block.instances; }},
         {{"bytes", "Size", "B", "Of one instance."}, [](auto& block) { return block.bytes; }},
         {{"busy", "Busy", "share", "Of the run's time, over all its instances."},
          [](auto& block) { return block.busy; }},
         {{"energy_pj", "Energy", "pJ", "With its leakage.", Better::Lower},
          [](auto& block) { return block.energyPj; }},
         {{"area_mm2", "Area", "mm²", "On the chip.", Better::Lower}, [](auto& block) { return block.areaMm2; }},
         {{"instance_rows", "Rows", "", "That its instances stand in, within one instance of its parent."},
          [](auto& block) { return block.rows; }},
         {{"parameters", "Set by", "", "The parameters that set it."},
          [](auto& block) { return textOrMissing(block.parameters); }}}};
    return table;
}

const TableOf<FlowRow>& flowsTable()
{
    static const TableOf<FlowRow> table{
        "flows",
        "Traffic between parts",
        "The bytes that go from one block to another.",
        {{{"from", "From", "", "A block."}, [](auto& flow) { return flow.from; }},
         {{"to", "To", "", "A block."}, [](auto& flow) { return flow.to; }},
         {{"bytes", "Traffic", "B", "Over the whole run, and all instances.", Better::Lower},
          [](auto& flow) { return flow.bytes ? wholeBytes(*flow.bytes) : Value(); }},
         {{"busy", "Busy", "share", "Of the run's time, where the link's rate is limited."},
          [](auto& flow) { return flow.busy; }}},
        2};
    return table;
}

} // namespace

Ledger::Id Ledger::add(Block block)
{
    m_blocks.push_back(std::move(block));
    return m_blocks.size() - 1;
}

void Ledger::charge(Id block, double actions, double pjEach)
{
    m_blocks[block].energyPj = m_blocks[block].energyPj.value_or(0) + actions * pjEach;
}

void Ledger::move(Id from, Id to, std::optional<double> bytes, std::optional<double> busy)
{
    auto flow = std::ranges::find_if(m_flows, [&](const Flow& known) { return known.from == from && known.to == to; });
    if (flow == m_flows.end()) {
        flow = m_flows.insert(flow, {.from = from, .to = to});
    }
    if (bytes) {
        flow->bytes = flow->bytes.value_or(0) + *bytes;
    }
    if (busy) {
        flow->busy = flow->busy.value_or(0) + *busy;
    }
}

double Ledger::energyPj() const
{
    return sumOf<double>(m_blocks, [](const Block& block) { return block.energyPj.value_or(0); });
}

double Ledger::areaMm2() const
{
    return sumOf<double>(m_blocks, [](const Block& block) { return block.areaMm2.value_or(0); });
}

std::vector<TableDeclaration> Ledger::declaredTables()
{
    return {blocksTable().declaration(), flowsTable().declaration()};
}

void Ledger::addIdleTablesTo(Result& result) const
{
    Ledger idle = *this;
    for (Block& block : idle.m_blocks) {
        block.busy = block.energyPj = block.areaMm2 = std::nullopt;
    }
    for (Flow& flow : idle.m_flows) {
        flow.bytes = flow.busy = std::nullopt;
    }
    idle.addTablesTo(result);
}

void Ledger::addTablesTo(Result& result) const
{
    result.tables.push_back(blocksTable().of(m_blocks));
    Table& flows = result.tables.emplace_back(flowsTable().empty());
    flows.reserveRows(m_flows.size());
    for (const Flow& flow : m_flows) {
        flowsTable().addRow(flows, {m_blocks[flow.from].name, m_blocks[flow.to].name, flow.bytes, flow.busy});
    }
}

} // namespace accelscope
