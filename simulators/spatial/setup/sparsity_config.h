#pragma once

#include "core/model/descriptor.h"
#include "core/model/run_spec.h"
#include "simulators/spatial/setup/layers.h"
#include "simulators/spatial/timeloop/architecture_reader.h"

#include <map>

namespace accelscope::spatial {

/// The densities that the user gives, and what the hardware does about zeros.
class SparsityConfig {
public:
    SparsityConfig() = default;
    /// It adds a warning to the hardware's for each setting that changes nothing or replaces a file's.
    SparsityConfig(const RunSpec& spec, const Network& network, Hardware& hardware);

    /// Whether the hardware makes use of zeros.
    [[nodiscard]] bool isOn() const { return m_saving != Saving::None || m_followsFile; }
    /// A layer's own parameter wins over that of all layers, and that over the problem's file. Unless the hardware
    /// makes use of zeros, all are 1.
    [[nodiscard]] Densities densitiesOf(const NetworkLayer& layer) const;
    /// Null if the dense model holds.
    [[nodiscard]] std::shared_ptr<const Sparsity> bind(const Hardware& hardware, const NamedProblem& shape,
                                                       const Densities& densities) const;

private:
    struct Given {
        std::optional<double> ofAll;
        std::map<std::string, double> ofLayers;
    };

    [[nodiscard]] Densities givenDensities(const NetworkLayer& layer) const;

    Saving m_saving = Saving::None;
    bool m_followsFile = false;
    std::array<Given, 2> m_given; ///< for the weights and the inputs
};

[[nodiscard]] std::vector<Parameter> sparsityParameters();

} // namespace accelscope::spatial
