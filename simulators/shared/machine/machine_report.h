#pragma once

#include "core/model/machine_details.h"
#include "simulators/shared/machine/hardware_parameters.h"
#include "simulators/shared/machine/ledger.h"
#include "simulators/shared/machine/network_report.h"

#include <map>

namespace accelscope {

/// Adds a share for each tensor, in proportion to its traffic. Without any traffic, it belongs to none.
void addByTensor(std::vector<CostShare>& shares, const CostShare& whole,
                 std::initializer_list<std::pair<const char*, double>> traffic);

/// Fills in a machine's details, with its blocks known by their names.
class MachineReport : public MachineDetails {
public:
    /// The result has the table `blocks`.
    explicit MachineReport(const Result& result);

    /// It is -1 if there is no such block.
    [[nodiscard]] int indexOf(const std::string& block) const;
    /// Gives the numbers of a ledger of one layer.
    [[nodiscard]] MachineWork workOf(const Ledger& layer) const;

    void note(const std::string& block, std::string text);
    /// A node of 0 is left out.
    void noteChip(const std::string& block, double nodeNm, double clockMhz);
    /// `flatGbPerS` is the rate of an ideal DRAM, or 0 if that has no limit.
    void noteDram(const std::string& block, const Dram& memory, double flatGbPerS);

    /// Adds to the whole run's shares of the same cause, block and tensor.
    void addShares(const std::vector<CostShare>& shares);
    /// Adds a share of the whole run's time. Without it, the run would still take `leastNs`.
    void addTime(std::string cause, const std::string& block, double ns, double runNs, double leastNs);

    /// Sets the whole run's share of each block in use, from those of its layers.
    void averageUse();
    /// Sets the network from the layers and their works. The workload may be null.
    void connectLayers(const Workload* workload, const Table& blocks);
    /// Moves the details there.
    void addTo(Result& result);

private:
    std::map<std::string, int> m_indexes;
};

} // namespace accelscope
