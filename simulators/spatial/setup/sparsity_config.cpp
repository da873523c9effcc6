#include "simulators/spatial/setup/sparsity_config.h"

#include "core/base/collections.h"
#include "core/base/text.h"
#include "core/model/declarations.h"
#include "core/model/parameter_builder.h"

#include <algorithm>

namespace accelscope::spatial {

SparsityConfig::SparsityConfig(const RunSpec& spec, const Network& network, Hardware& hardware)
{
    if (!spec.is("sparsity", "none")) {
        m_saving = spec.is("sparsity", "gating") ? Saving::Gating : Saving::Skipping;
    }
    const bool hasOwnFeatures = !hardware.sparse.targets.empty();
    m_followsFile = hasOwnFeatures && m_saving == Saving::None;
    if (hasOwnFeatures && !m_followsFile) {
        hardware.warnings.push_back("sparsity=" + spec.text("sparsity") +
                                    " takes the place of the architecture's own sparse optimisations");
    }
    for (const Tensor tensor : {Weights, Inputs}) {
        const std::string name = tensor == Weights ? "weight_density" : "input_density";
        Given& given = m_given[tensor];
        if (spec.has(name)) {
            given.ofAll = spec.number(name);
        }
        const std::string family = name + ".";
        const Record own = spec.family(family);
        for (std::size_t index = 0; index < own.size(); ++index) {
            const std::string& layer = own.nameAt(index);
            if (findBy(network.layers, layer, &NetworkLayer::name) == nullptr) {
                throw InputError::inParameter(family + layer,
                                              unknownWord("layer", layer, declaredNames(network.layers)));
            }
            given.ofLayers[layer] = spec.number(family + layer);
        }
    }
    const bool isSparse =
        std::ranges::any_of(network.layers, [&](const NetworkLayer& layer) { return hasZeros(givenDensities(layer)); });
    if (isSparse && !isOn()) {
        hardware.warnings.emplace_back("the densities change nothing, since this hardware makes no use of zeros. Set "
                                       "sparsity to gating or skipping");
    } else if (!isSparse && m_saving != Saving::None && !m_given[Weights].ofAll && !m_given[Inputs].ofAll) {
        hardware.warnings.push_back("sparsity=" + spec.text("sparsity") +
                                    " changes nothing, since no layer has zeros. Set weight_density or input_density");
    }
}

Densities SparsityConfig::givenDensities(const NetworkLayer& layer) const
{
    Densities densities = layer.shape.densities;
    for (const Tensor tensor : {Weights, Inputs}) {
        const Given& given = m_given[tensor];
        const auto own = given.ofLayers.find(layer.name);
        densities[tensor].share =
            own != given.ofLayers.end() ? own->second : given.ofAll.value_or(densities[tensor].share);
    }
    if (!layer.shape.problem.hasWeights) {
        densities[Weights] = {};
    }
    return densities;
}

Densities SparsityConfig::densitiesOf(const NetworkLayer& layer) const
{
    return isOn() ? givenDensities(layer) : Densities();
}

std::shared_ptr<const Sparsity> SparsityConfig::bind(const Hardware& hardware, const NamedProblem& shape,
                                                     const Densities& densities) const
{
    if (!m_followsFile && densities[Weights].share == 1 && densities[Inputs].share == 1) {
        return nullptr;
    }
    const Architecture& architecture = hardware.architecture;
    return std::make_shared<const Sparsity>(architecture, shape.problem, densities,
                                            m_followsFile
                                                ? bindSparseFeatures(hardware.sparse, architecture, shape.names)
                                                : featuresFor(m_saving, architecture.levels.size(), densities));
}

std::vector<Parameter> sparsityParameters()
{
    const auto density = [](auto... texts) { return declare::number(texts...).range(0, 1).about(Topic::Workload); };
    return declare::group(
        "Sparsity",
        {declare::choice(
             "sparsity", "Use of zeros", "What the hardware does about zeros among the weights and inputs.",
             {{"none", "None", "Nothing, unless the architecture's file has Sparseloop's optimisations."},
              {"gating", "Gating", "A zero saves its MAC's energy and the read of the other operand, but no cycle."},
              {"skipping", "Skipping",
               "Operands are stored as a bitmask and their nonzeros, and a product with a zero takes no cycle."}})
             .about(Topic::Hardware),
         density("weight_density", "Weight density",
                 "The share of the weights that are not zero. Without it, that of the problem's file, or 1."),
         density("input_density", "Input density",
                 "The share of each layer's inputs that are not zero. Without it, that of the problem's file, or 1."),
         density("weight_density.", "Weight density of a layer",
                 "As `weight_density`, for the layer of that name alone."),
         density("input_density.", "Input density of a layer",
                 "As `input_density`, for the layer of that name alone.")});
}

} // namespace accelscope::spatial
