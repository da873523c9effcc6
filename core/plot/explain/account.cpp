#include "core/plot/explain/account.h"

#include "core/base/collections.h"
#include "core/base/readable_units.h"
#include "core/base/text.h"
#include "core/compare/phrases.h"

#include <algorithm>
#include <cmath>
#include <set>

namespace accelscope::explaining {
namespace {

/// What is left over below this share of a sum comes from rounding.
constexpr double roundingShare = 1e-9;

double sumOfParts(const Account::Amounts& amounts)
{
    return sumOf<double>(amounts, &Account::Amounts::value_type::second);
}

void addRest(Account::Amounts& amounts, double whole, const char* name)
{
    if (const double rest = whole - sumOfParts(amounts); std::abs(rest) > roundingShare * std::abs(whole)) {
        amounts[name] += rest;
    }
}

double amountOf(const CostShare& share, CostKind kind)
{
    return kind == CostKind::Time ? share.ns : share.energyPj;
}

double amountOf(const MachineWork& work, CostKind kind)
{
    return kind == CostKind::Time
               ? work.durationNs
               : sumOf<double>(work.blocks, [](const BlockUse& use) { return std::max(use.energyPj, 0.0); });
}

/// A table splits by a column of that name. One whose rows are named otherwise lists causes.
std::optional<std::size_t> keyColumnOf(const Table& table, SplitBy split)
{
    static const std::map<SplitBy, std::string> names{
        {SplitBy::Block, "block"}, {SplitBy::Tensor, "tensor"}, {SplitBy::Layer, "layer"}, {SplitBy::Cause, "cause"}};
    const std::optional<std::size_t> column = table.findColumn(names.at(split));
    const auto isKey = [&](const auto& name) { return table.findColumn(name.second).has_value(); };
    if (!column && split == SplitBy::Cause && table.at(0, 0).isText() && std::ranges::none_of(names, isKey)) {
        return 0;
    }
    return column;
}

Account::Amounts sumsByKey(const Table& table, std::size_t key, std::size_t column, SplitBy split)
{
    Account::Amounts amounts;
    for (std::size_t row = 0; row < table.rowCount(); ++row) {
        if (const Value& value = table.at(row, column); value.isNumber()) {
            const std::string name = table.at(row, key).toString();
            amounts[split == SplitBy::Cause ? capitalised(replacedAll(name, "_", " ")) : name] += value.number();
        }
    }
    return amounts;
}

void scaleParts(Account::Amounts& amounts, double factor)
{
    for (auto& part : amounts) {
        part.second *= factor;
    }
}

} // namespace

Account::Account(const Comparison& comparison, std::size_t run, ResultSource& source)
    : m_comparison(comparison), m_run(comparison.runs()[run]), m_source(source), m_result(source.withTables(m_run))
{
    if (const auto* descriptor = findBy(comparison.descriptors(), m_run.simulator, &Descriptor::id)) {
        m_measures = (*descriptor)->additive;
    }
    // Beside a declared time, a latency may be that of one sample among many under way.
    if (findBy(m_measures, CostKind::Time, &AdditiveMetric::kind) == nullptr) {
        m_measures.insert(m_measures.begin(), {"latency_ms", CostKind::Time});
    }
    m_measures.insert(m_measures.end(), {{"energy_pj", CostKind::Energy}, {"area_mm2", CostKind::Area}});
    std::erase_if(m_measures, [&](const AdditiveMetric& measure) {
        const Value& value = m_run.metrics[measure.metric];
        return !value.isNumber() || (isRate(measure.metric) && value.number() <= 0);
    });
}

bool Account::isRate(const std::string& metric) const
{
    return findBy(m_measures, metric, &AdditiveMetric::metric) != nullptr &&
           m_comparison.info(metric).better == Better::Higher;
}

double Account::costOf(const std::string& metric) const
{
    return isRate(metric) ? 1 / m_run.metrics[metric].number() : m_run.metrics[metric].number();
}

Account::Amounts Account::amounts(const std::string& metric, SplitBy split, const std::string& layer)
{
    if (!m_run.metrics[metric].isNumber()) {
        return {};
    }
    const AdditiveMetric* measure = findBy(m_measures, metric, &AdditiveMetric::metric);
    if (measure == nullptr || measure->kind == CostKind::Area) {
        const bool isSplit = layer.empty() && (measure == nullptr || split == SplitBy::Block);
        return isSplit ? fromTables(metric, split) : Amounts();
    }
    if (!layer.empty()) {
        return split == SplitBy::Layer || isRate(metric) ? Amounts() : fromDetails(*measure, split, layer);
    }
    // Tables are quicker to come by, but the details name causes and tensors in the words of the pictures.
    const bool isInTables = split == SplitBy::Block || split == SplitBy::Layer;
    Amounts found = isInTables ? fromTables(metric, split) : fromDetails(*measure, split, {});
    if (found.empty()) {
        found = isInTables ? fromDetails(*measure, split, {}) : fromTables(metric, split);
    }
    return found;
}

/// A column counts if it has the name of the metric, or of another measure of the same cost, and adds up to that.
Account::Amounts Account::fromTables(const std::string& metric, SplitBy split) const
{
    std::vector<std::string> columns{metric};
    if (const AdditiveMetric* measure = findBy(m_measures, metric, &AdditiveMetric::metric)) {
        for (const AdditiveMetric& other : m_measures) {
            if (other.kind == measure->kind && !isRate(other.metric)) {
                addUnique(columns, other.metric);
            }
        }
    }
    for (const Table& table : m_result->tables) {
        const std::optional<std::size_t> key = table.rowCount() > 0 ? keyColumnOf(table, split) : std::nullopt;
        for (const std::string& name : columns) {
            const std::optional<std::size_t> column = table.findColumn(name);
            if (!key || !column || isRate(name)) {
                continue;
            }
            Amounts amounts = sumsByKey(table, *key, *column, split);
            if (const double whole = costOf(name);
                std::abs(sumOfParts(amounts) - whole) <= roundingShare * std::abs(whole)) {
                scaleParts(amounts, name == metric || whole == 0 ? 1 : costOf(metric) / whole);
                return amounts;
            }
        }
    }
    return {};
}

Account::Amounts Account::fromDetails(const AdditiveMetric& measure, SplitBy split, const std::string& layer)
{
    const MachineDetails* details = machine(split == SplitBy::Layer || !layer.empty());
    if (details == nullptr) {
        return {};
    }
    const double whole = wholeOf(measure.kind, *details);
    double covered = whole;
    Amounts amounts;
    if (split == SplitBy::Layer) {
        for (const NetworkNode& node : details->network.nodes) {
            if (const double amount = measure.kind == CostKind::Time ? node.ns : node.energyPj; amount > 0) {
                amounts[node.name] += amount * details->passes;
            }
        }
    } else if (layer.empty()) {
        addWork(details->whole, measure.kind, split, amounts);
    } else {
        covered = 0;
        for (const LayerTurn& turn : details->layers) {
            if (turn.layer == layer) {
                const MachineWork& work = details->works[static_cast<std::size_t>(turn.work)];
                addWork(work, measure.kind, split, amounts);
                covered += amountOf(work, measure.kind);
            }
        }
    }
    if (amounts.empty() || whole <= 0) {
        return {};
    }
    addRest(amounts, covered, split == SplitBy::Layer ? outsideLayers : otherCosts);
    scaleParts(amounts, costOf(measure.metric) / whole);
    return amounts;
}

void Account::addWork(const MachineWork& work, CostKind kind, SplitBy split, Amounts& amounts) const
{
    if (kind == CostKind::Energy && split == SplitBy::Block) {
        for (int block = 0; const BlockUse& use : work.blocks) {
            if (use.energyPj > 0) {
                amounts[blockName(block)] += use.energyPj;
            }
            ++block;
        }
        return;
    }
    // What belongs to no tensor goes by its cause. Without any tensor, that would only be the split by cause again.
    const auto isOfTensor = [&](const CostShare& share) { return !share.tensor.empty(); };
    if (split == SplitBy::Tensor && std::ranges::none_of(work.shares, isOfTensor)) {
        return;
    }
    for (const CostShare& share : work.shares) {
        if (const double amount = amountOf(share, kind); amount != 0) {
            const bool isByTensor = split == SplitBy::Tensor && isOfTensor(share);
            amounts[split == SplitBy::Block ? blockName(share.block) : (isByTensor ? share.tensor : share.cause)] +=
                amount;
        }
    }
}

/// In nanoseconds or picojoules: a metric in a unit of time or energy, or else the sum of the shares.
double Account::wholeOf(CostKind kind, const MachineDetails& machine) const
{
    if (kind == CostKind::Energy && m_run.metrics["energy_pj"].isNumber()) {
        return m_run.metrics["energy_pj"].number();
    }
    for (const AdditiveMetric& measure : m_measures) {
        const ScaledUnit smallest = readableUnit(m_comparison.info(measure.metric).unit, 1e-300);
        if (kind == CostKind::Time && measure.kind == kind && smallest.unit == "ns") {
            return costOf(measure.metric) * smallest.factor;
        }
    }
    return sumOf<double>(machine.whole.shares, [&](const CostShare& share) { return amountOf(share, kind); });
}

std::vector<std::string> Account::layers()
{
    std::vector<std::string> names;
    std::set<std::string_view> seen;
    if (const MachineDetails* details = machine(true)) {
        for (const LayerTurn& turn : details->layers) {
            if (seen.insert(turn.layer).second) {
                names.push_back(turn.layer);
            }
        }
    }
    return names;
}

const MachineDetails* Account::machine(bool needsLayers)
{
    if (!needsLayers && m_result->findTable("blocks") == nullptr) {
        return nullptr;
    }
    if (!m_details) {
        m_details = m_source.details(m_run);
    }
    std::shared_ptr<const Details>& details = *m_details;
    if (needsLayers && details && details->machine && details->machine->isAbridged && !m_hasAskedForLayers) {
        m_hasAskedForLayers = true;
        details = m_source.unabridged(m_run);
    }
    return details ? details->machine.get() : nullptr;
}

std::string Account::blockName(int block) const
{
    const Table* blocks = m_result->findTable("blocks");
    const bool isKnown = blocks != nullptr && block >= 0 && static_cast<std::size_t>(block) < blocks->rowCount();
    return isKnown ? blocks->at(static_cast<std::size_t>(block), 0).toString() : otherCosts;
}

} // namespace accelscope::explaining
