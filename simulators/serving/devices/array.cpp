#include "simulators/serving/devices/array.h"

#include "core/base/collections.h"
#include "core/base/text.h"
#include "core/base/units.h"
#include "core/model/declarations.h"
#include "simulators/shared/array/network/network_ledger.h"
#include "simulators/shared/array/setup/accelerator_parameters.h"

#include <algorithm>
#include <bit>
#include <map>

namespace accelscope::serving {
namespace {

/// Sequences that decode are costed so many at once, so that several arrays can share them.
constexpr std::int64_t decodesAtOnce = 8;

/// Calls `visit(size, weight)` for the one or two sizes around x among 0, 1, 2, 3, 4, 6, 8, 12, 16 and so on.
template <typename Visit>
void aroundOnGrid(double x, const Visit& visit)
{
    const auto whole = static_cast<std::uint64_t>(x);
    const auto spacing = std::max<std::uint64_t>(std::bit_floor(whole) / 2, 1);
    const std::uint64_t below = whole / spacing * spacing;
    const double beyond = (x - static_cast<double>(below)) / static_cast<double>(spacing);
    visit(static_cast<std::int64_t>(below), 1 - beyond);
    if (beyond > 0) {
        visit(static_cast<std::int64_t>(below + spacing), beyond);
    }
}

class ArrayDevice final : public Device {
public:
    ArrayDevice(const RunSpec& spec, const Placement& placement, const RunContext& context)
        : m_accelerator(systolic::acceleratorOf(spec)), m_placement(placement), m_context(context),
          m_linkBytesPerNs(spec.number("link_gb_per_s")),
          m_jobs{{.inputBits = placement.cacheBits,
                  .filterBits = std::max(placement.weightBits, placement.cacheBits),
                  .outputBits = placement.cacheBits}},
          m_chip(m_accelerator, m_jobs)
    {
        for (const networks::TransformerBlock& block : placement.model->network.blocks) {
            const auto kind = std::ranges::find_if(m_kinds, [&](const Kind& known) {
                return known.block.window == block.window && known.block.experts.count == block.experts.count;
            });
            ++(kind == m_kinds.end() ? m_kinds.emplace_back(Kind{block}) : *kind).count;
        }
    }

    [[nodiscard]] double stepNs(const StepWork& work) override
    {
        double ns = 0;
        forPoints(work, [&](const Point& point, double weight) { ns += weight * point.ns; });
        return ns / static_cast<double>(m_placement.tensorChips) + linkNs(work.tokens());
    }

    void count(const StepWork& work, double steps) override
    {
        forPoints(work, [&](Point& point, double weight) { point.uses += steps * weight; });
        m_tokens += steps * work.tokens();
    }

    [[nodiscard]] double memoryBytes() const override
    {
        return static_cast<double>(m_accelerator.memory.capacityBytes);
    }

    [[nodiscard]] double linkBytesPerNs() const override { return m_linkBytesPerNs; }

    Parts addBlocks(Ledger& ledger, std::int64_t chips, double durationNs) override
    {
        const double allNs = static_cast<double>(chips) * durationNs;
        const Ledger::Id first = ledger.size();
        // Leakage and the clock go on between steps.
        const double idleNs =
            allNs - sumOf<double>(m_points, [](const auto& entry) { return entry.second.uses * entry.second.ns; });
        systolic::Cost idle{.array = {.stallCycles = 1}};
        m_chip.addStandby(idle.energyPj, 1);
        const Ledger idleCycle = systolic::ledgerOf(m_accelerator, m_chip, idle);
        std::vector<Block> blocks;
        std::map<std::string, Ledger::Id> ids;
        for (Ledger::Id id = 0; id < idleCycle.size(); ++id) {
            Block& block = blocks.emplace_back(idleCycle[id]);
            block.instances *= chips;
            block.energyPj = scaled(block.energyPj, std::max(idleNs, 0.0) / nanoseconds(1));
            block.areaMm2 = scaled(block.areaMm2, static_cast<double>(chips));
            block.parameters = withoutSystolicsOwn(block.parameters) + (id == 0 ? " device gpus replicas" : "");
            ids[block.name] = first + id;
        }
        for (const auto& [key, point] : m_points) {
            if (point.uses > 0) {
                addPoint(point, point.uses * point.ns / allNs, blocks, ids, ledger);
            }
        }
        for (Block& block : blocks) {
            ledger.add(std::move(block));
        }
        return {ids.at("Array"), ids.at("DRAM")};
    }

    [[nodiscard]] std::vector<TimeCause> causes() const override
    {
        std::vector<TimeCause> causes{{"Reading weights and cache", "DRAM"},
                                      {"Computing", "Array"},
                                      {"Links", "Links", linkNs(m_tokens)},
                                      {"Vector work", "Vector unit"}};
        for (const auto& [key, point] : m_points) {
            const double uses = point.uses / static_cast<double>(m_placement.tensorChips);
            causes[0].ns += uses * nanoseconds(point.cost.array.stallCycles);
            causes[1].ns += uses * nanoseconds(point.cost.array.computeCycles);
            causes[3].ns += uses * nanoseconds(point.cost.vector.cycles);
        }
        return causes;
    }

private:
    enum class Part { Weights, Head, Attention };

    struct Kind {
        networks::TransformerBlock block;
        double count = 0;
    };

    struct Key {
        std::size_t kind = 0;
        Part part = Part::Weights;
        std::int64_t batch = 1;
        std::int64_t tokens = 1;
        std::int64_t earlier = 1; ///< positions in the cache

        friend auto operator<=>(const Key&, const Key&) = default;
    };

    struct Point {
        systolic::Cost cost;
        double ns = 0;
        double uses = 0;
    };

    static std::optional<double> scaled(std::optional<double> amount, double factor)
    {
        return amount ? std::optional(*amount * factor) : std::nullopt;
    }

    static std::string withoutSystolicsOwn(const std::string& parameters)
    {
        return replacedAll(replacedAll(parameters, " weight_sparsity", ""), "activation_bits", "kv_bits");
    }

    [[nodiscard]] double nanoseconds(std::int64_t cycles) const { return m_accelerator.milliseconds(cycles) * nsPerMs; }

    [[nodiscard]] double linkNs(double tokens) const
    {
        return m_placement.linkBytes(tokens) / (m_linkBytesPerNs * linkEfficiency);
    }

    /// The chunks of a step are costed as so many of their mean size, and the decodes at their mean context.
    template <typename Visit>
    void forPoints(const StepWork& work, const Visit& visit)
    {
        aroundOnGrid(work.sampled, [&](std::int64_t batch, double weight) {
            if (batch > 0) {
                visit(pointAt({0, Part::Head, batch}), weight);
            }
        });
        for (std::size_t kind = 0; kind < m_kinds.size(); ++kind) {
            const double layers = m_kinds[kind].count;
            const Attended& attended = work.attended[m_kinds[kind].block.window > 0 ? 1 : 0];
            const auto attend = [&](std::int64_t batch, std::int64_t tokens, double earlier, double count) {
                aroundOnGrid(std::max(earlier, 0.0), [&](std::int64_t size, double weight) {
                    visit(pointAt({kind, Part::Attention, batch, tokens, size}), layers * count * weight);
                });
            };
            aroundOnGrid(work.tokens(), [&](std::int64_t batch, double weight) {
                visit(pointAt({kind, Part::Weights, batch}), layers * weight);
            });
            if (work.decodes > 0) {
                attend(decodesAtOnce, 1, attended.decodePositions / work.decodes - 1, work.decodes / decodesAtOnce);
            }
            if (work.chunks > 0) {
                aroundOnGrid(work.chunkTokens / work.chunks, [&](std::int64_t tokens, double weight) {
                    attend(1, tokens, (attended.chunkPositions - work.chunkTokens) / work.chunks, work.chunks * weight);
                });
            }
        }
    }

    static Part partOf(const Layer& layer)
    {
        const bool attends = layer.name.ends_with(".scores") || layer.name.ends_with(".context");
        const Part other = layer.name == "head" ? Part::Head : Part::Weights;
        return attends ? Part::Attention : other;
    }

    /// The part's compute layers, each with the vector layers that follow it.
    [[nodiscard]] systolic::NetworkPlan planOf(const Workload& workload, Part part) const
    {
        systolic::NetworkPlan plan = systolic::planNetwork(workload, systolic::Convention::Physical);
        const auto isOther = [&](const systolic::ArrayStep& step) {
            return partOf(workload.layers[step.layer]) != part;
        };
        std::erase_if(plan.vectorSteps, [&](const auto& step) { return isOther(plan.arraySteps[step.owner]); });
        std::erase_if(plan.arraySteps, isOther);
        for (systolic::VectorStep& step : plan.vectorSteps) {
            step.owner = 0; // only the total is used
        }
        plan.jobs.push_back(m_jobs.front());
        return plan;
    }

    /// Costs a part of a model that has one such block.
    Point& pointAt(const Key& key)
    {
        if (const auto found = m_points.find(key); found != m_points.end()) {
            return found->second;
        }
        networks::LanguageModel network = m_placement.model->network;
        network.blocks = {m_kinds[key.kind].block};
        Workload workload = network.pass({key.batch, key.tokens, key.tokens + key.earlier});
        for (Layer& layer : workload.layers) {
            layer.weightBits = m_placement.weightBits;
            layer.activationBits = m_placement.cacheBits;
        }
        Point point{systolic::costNetwork(planOf(workload, key.part), m_accelerator, m_context).total};
        point.ns = nanoseconds(point.cost.elapsedCycles());
        return m_points.emplace(key, point).first->second;
    }

    void addPoint(const Point& point, double timeShare, std::vector<Block>& blocks,
                  const std::map<std::string, Ledger::Id>& ids, Ledger& ledger) const
    {
        const Ledger own = systolic::ledgerOf(m_accelerator, m_chip, point.cost);
        for (Ledger::Id id = 0; id < own.size(); ++id) {
            if (Block& block = blocks[id]; block.energyPj) {
                *block.energyPj += own[id].energyPj.value_or(0) * point.uses;
            }
            if (Block& block = blocks[id]; block.busy) {
                block.busy = std::min(*block.busy + own[id].busy.value_or(0) * timeShare, 1.0);
            }
        }
        Result tables;
        own.addTablesTo(tables);
        const Table& flows = *tables.findTable("flows");
        for (std::size_t row = 0; row < flows.rowCount(); ++row) {
            const Value& busy = flows.at(row, "busy");
            ledger.move(ids.at(flows.at(row, "from").text()), ids.at(flows.at(row, "to").text()),
                        flows.at(row, "bytes").number() * point.uses,
                        busy.isNumber() ? std::optional(busy.number() * timeShare) : std::nullopt);
        }
    }

    systolic::Accelerator m_accelerator;
    Placement m_placement;
    const RunContext& m_context;
    double m_linkBytesPerNs;
    std::vector<systolic::ArrayJob> m_jobs; ///< one with the widest words, for which the chip is built
    systolic::Chip m_chip;
    std::vector<Kind> m_kinds;
    std::map<Key, Point> m_points;
    double m_tokens = 0;
};

} // namespace

std::vector<Parameter> arrayParameters()
{
    std::vector<Parameter> parameters = concatenated({systolic::designParameters(), systolic::unitCostParameters()});
    std::erase_if(parameters, [](const Parameter& parameter) {
        return parameter.name == "convention" || parameter.name.starts_with("trace_");
    });
    for (Parameter& parameter : parameters) {
        std::erase_if(parameter.appliesWhen, [](const Condition& rule) { return rule.parameter == "convention"; });
        if (parameter.name == "config") {
            parameter.fallback = "tpu-v4";
        } else if (!contains(std::array<std::string_view, 4>{"rows", "cols", "dram", "bandwidth"}, parameter.name)) {
            parameter.group = parameter.group.empty() ? "Array" : parameter.group;
        }
    }
    return parameters;
}

std::unique_ptr<Device> makeArray(const RunSpec& spec, const Placement& placement, const RunContext& context)
{
    RunSpec untraced = spec;
    untraced.parameters.set("trace_layer", 1);
    untraced.parameters.set("trace_requests", 0);
    return std::make_unique<ArrayDevice>(untraced, placement, context);
}

} // namespace accelscope::serving
