#include "tests/support/conformance.h"

#include <algorithm>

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

} // namespace

std::string faultIn(const Result& result, const Descriptor& descriptor)
{
    std::vector<std::string> faults;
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
