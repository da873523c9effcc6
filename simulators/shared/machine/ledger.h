#pragma once

#include "core/model/descriptor.h"
#include "core/model/result.h"

namespace accelscope {

/// docs/hardware.md says what each is. A Group only holds other blocks, such as a chip or a processing element.
enum class BlockKind { Group, Compute, Vector, Sram, Registers, Dram, Wires, Clock, Processor, Queue, Link };

/// A part of the machine. Its energy and area cover all its instances, and leave out its children. What is not
/// modelled stays empty.
struct Block {
    std::string name; ///< for people, and unique in the machine
    BlockKind kind = BlockKind::Group;
    std::string parent;
    std::int64_t instances = 1;        ///< in the whole machine
    std::int64_t rows = 1;             ///< that its instances within one instance of the parent stand in
    std::optional<std::int64_t> bytes; ///< of one instance
    std::optional<double> busy;        ///< the share of the run in which it works
    std::optional<double> energyPj;
    std::optional<double> areaMm2;
    std::string parameters; ///< those that set it, with spaces between
};

/// Adds up what a machine's parts do, and reports it as the standard tables `blocks` and `flows`.
class Ledger {
public:
    using Id = std::size_t;

    struct Flow {
        Id from = 0;
        Id to = 0;
        std::optional<double> bytes;
        std::optional<double> busy;
    };

    /// A parent comes before its children.
    Id add(Block block);
    /// Adds to the block's energy: `actions` accesses, operations, cycles or milliseconds, at `pjEach`.
    void charge(Id block, double actions, double pjEach);
    /// Adds to the traffic in one direction. `busy` is the share of the run that it takes on their link. A flow
    /// of commands has no bytes.
    void move(Id from, Id to, std::optional<double> bytes, std::optional<double> busy = {});

    [[nodiscard]] const Block& operator[](Id block) const { return m_blocks[block]; }
    [[nodiscard]] std::size_t size() const { return m_blocks.size(); }
    [[nodiscard]] const std::vector<Flow>& flows() const { return m_flows; }
    [[nodiscard]] double energyPj() const;
    [[nodiscard]] double areaMm2() const;

    [[nodiscard]] static std::vector<TableDeclaration> declaredTables();
    void addTablesTo(Result& result) const;
    /// For a design that cannot run, so that it is drawn all the same: its parts and paths, without any cost.
    void addIdleTablesTo(Result& result) const;

private:
    std::vector<Block> m_blocks;
    std::vector<Flow> m_flows;
};

} // namespace accelscope
