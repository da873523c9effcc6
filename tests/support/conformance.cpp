#include "tests/support/conformance.h"

#include "core/base/text.h"
#include "tests/support/result_tables.h"

#include <algorithm>
#include <cmath>
#include <set>

namespace accelscope::testing {
namespace {

std::string faultIn(const Table& table, const Descriptor& descriptor)
{
    const TableDeclaration* declared = descriptor.findTable(table.name());
    if (declared == nullptr) {
        return "the table " + table.name() + " is not declared";
    }
    for (const std::string& column : table.columns()) {
        const auto isIt = [&](const Metric& known) { return known.name == column; };
        if (std::none_of(declared->columns.begin(), declared->columns.end(), isIt)) {
            return "the column " + column + " of " + table.name() + " is not declared";
        }
    }
    return {};
}

std::string faultIn(const Timeline& timeline)
{
    for (const Track& track : timeline.tracks) {
        std::int64_t time = 0;
        for (const Span& span : track.spans) {
            if (span.startNs < time || span.endNs < span.startNs) {
                return "spans overlap or are out of order on " + track.name;
            }
            if (span.category < 0 || static_cast<std::size_t>(span.category) >= timeline.categories.size()) {
                return "a span on " + track.name + " has no category";
            }
            time = span.endNs;
        }
    }
    return {};
}

std::string faultInBlock(const Table& blocks, std::size_t row, const Descriptor& descriptor)
{
    if (const Value& busy = blocks.at(row, "busy"); !busy.isMissing() && !(std::abs(busy.number() - 0.5) < 0.500001)) {
        return " is busy for " + std::to_string(busy.number()) + " of the time";
    }
    if (const Value& names = blocks.at(row, "parameters"); !names.isMissing()) {
        for (const std::string_view name : split(names.text(), ' ')) {
            if (descriptor.findParameter(name) == nullptr) {
                return " is set by " + std::string(name) + ", which is no parameter";
            }
        }
    }
    return {};
}

/// The blocks make a tree, add up to the run, and are all that flows join.
std::string faultInMachine(const Result& result, const Descriptor& descriptor)
{
    const Table* blocks = result.findTable("blocks");
    if (blocks == nullptr) {
        return {};
    }
    std::set<std::string> names;
    for (std::size_t row = 0; row < blocks->rowCount(); ++row) {
        const std::string& name = blocks->at(row, "block").text();
        const Value& parent = blocks->at(row, "parent");
        if ((!parent.isMissing() && !names.contains(parent.text())) || !names.insert(name).second) {
            return "the block " + name + " comes twice, or before its parent";
        }
        if (const std::string fault = faultInBlock(*blocks, row, descriptor); !fault.empty()) {
            return "the block " + name + fault;
        }
    }
    for (const std::string metric : {"energy_pj", "area_mm2"}) {
        const Value& whole = result.metrics[metric];
        if (whole.isNumber() &&
            std::abs(columnSum(result, "blocks", metric) - whole.number()) > 1e-9 * whole.number()) {
            return "the blocks do not add up to " + metric;
        }
    }
    const Table& flows = *result.findTable("flows");
    for (std::size_t row = 0; row < flows.rowCount(); ++row) {
        if (!names.contains(flows.at(row, "from").text()) || !names.contains(flows.at(row, "to").text())) {
            return "a flow joins an unknown block";
        }
    }
    return {};
}

} // namespace

std::string faultIn(const Result& result, const Descriptor& descriptor)
{
    std::vector<std::string> faults{faultInMachine(result, descriptor)};
    if (result.status == Status::Infeasible && result.reason.empty()) {
        faults.emplace_back("an infeasible run gives no reason");
    }
    for (std::size_t index = 0; index < result.metrics.size(); ++index) {
        if (descriptor.findMetric(result.metrics.nameAt(index)) == nullptr) {
            faults.push_back("the metric " + result.metrics.nameAt(index) + " is not declared");
        }
    }
    for (const std::vector<Table>* tables : {&result.tables, &result.timings}) {
        for (const Table& table : *tables) {
            faults.push_back(faultIn(table, descriptor));
        }
    }
    for (const Timeline& timeline : result.details.timelines) {
        faults.push_back(faultIn(timeline));
    }
    std::erase(faults, "");
    return faults.empty() ? "" : faults.front();
}

} // namespace accelscope::testing
