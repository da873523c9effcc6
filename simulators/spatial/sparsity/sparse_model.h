#pragma once

#include "simulators/spatial/model/cost_model.h"
#include "simulators/spatial/sparsity/sparsity.h"

#include <memory>

namespace accelscope::spatial {

/// Costs schedules of a layer that may have zeros: it thins the dense model's counts to their expected values, and adds
/// the metadata. Without a Sparsity it is the dense model. For one thread at a time.
class SparseModel {
public:
    /// As for CostModel.
    SparseModel(const Architecture& architecture, const Problem& problem, std::shared_ptr<const Sparsity> sparsity,
                bool hasLinks = false);

    /// As CostModel::evaluate. With zeros, tiles are as stored, accesses are the actual ones, and Cost::sparse is set.
    const Cost& evaluate(const Schedule& schedule)
    {
        const Cost& dense = m_dense.evaluate(schedule);
        return m_sparsity && dense.isValid() ? thin(schedule, dense) : dense;
    }

private:
    struct Chances;

    const Cost& thin(const Schedule& schedule, const Cost& dense);
    void packChildren(const Schedule& schedule);
    [[nodiscard]] Density densityAt(std::size_t level, Tensor tensor) const;
    [[nodiscard]] Extents matchingTile(const Schedule& schedule, std::size_t level, Tensor target) const;
    void applyRules(const Schedule& schedule, std::size_t level, Tensor tensor, Chances& ofTensor,
                    Chances& ofMacs) const;
    void countTensor(const Schedule& schedule, std::size_t level, Tensor tensor, const Chances& ofFills,
                     const Chances& ofOthers);
    void countMacs(Chances chances);
    void checkCapacities(const Schedule& schedule);
    void priceTensor(const Schedule& schedule, std::size_t level, Tensor tensor, const Cost& dense,
                     SparseTensorCost& cost);
    void addUp(const Schedule& schedule, const Cost& dense);

    const Architecture& m_architecture;
    Problem m_problem;
    std::shared_ptr<const Sparsity> m_sparsity;
    CostModel m_dense;
    std::array<std::int64_t, tensorCount> m_totals{}; ///< the values of each tensor
    std::vector<Extents> m_tiles;                     ///< of each level
    std::vector<std::int64_t> m_fibres;
    double m_packing = 1; ///< the children in use over the spatial positions, under spatial skipping
    SparseCost m_sparse;  ///< it is lent to m_cost between evaluations
    Cost m_cost;
};

} // namespace accelscope::spatial
