#include "app/commands/output/explanation_tables.h"

#include "core/base/collections.h"
#include "core/base/readable_units.h"
#include "core/base/text.h"
#include "core/base/units.h"
#include "core/compare/explain/trials.h"
#include "core/compare/phrases.h"

#include <algorithm>
#include <cmath>

namespace accelscope {

Table exactParts(const explaining::Difference& difference, const std::string& name)
{
    Table table(name, {"name", "difference", "from", "to"});
    for (const explaining::Part& part : difference.parts) {
        table.addRow({part.name, part.difference, part.from, part.to});
    }
    return table;
}

Table readableParts(const explaining::Difference& difference, const std::string& unit, std::size_t most)
{
    Table table("parts", {difference.split == SplitBy::Auto ? "part" : explaining::splitName(difference.split),
                          "difference", "from", "to"});
    const double whole = std::max(std::abs(difference.from), std::abs(difference.to));
    const ScaledUnit scaled = readableUnit(unit, whole);
    const auto spoken = [&](std::optional<double> value) {
        return value ? Value(std::string(trimmed(readableNumber(*value * scaled.factor) + " " + scaled.unit)))
                     : Value();
    };
    double rest = 0;
    for (const explaining::Part& part : difference.parts) {
        if (table.rowCount() < most) {
            table.addRow({part.name, explaining::signedQuantity(part.difference, unit, whole), spoken(part.from),
                          spoken(part.to)});
        } else {
            rest += part.difference;
        }
    }
    if (const std::size_t others = difference.parts.size() - table.rowCount(); others > 0) {
        table.addRow({counted(others, "other"), explaining::signedQuantity(rest, unit, whole), Value(), Value()});
    }
    return table;
}

Table causeTable(const explaining::Bounds& bounds)
{
    Table table("causes", {"cause", "block", "time_ms", "gain_ms", "layers"});
    for (const explaining::Cause& cause : bounds.causes) {
        table.addRow({cause.name, cause.block, cause.ns / nsPerMs, cause.gainNs / nsPerMs,
                      bounds.layers.empty() ? Value() : Value(cause.layers)});
    }
    return table;
}

Table layerTable(const explaining::Bounds& bounds)
{
    Table table("layers", {"layer", "bound", "time_ms", "gain_ms"});
    for (const explaining::LayerBound& one : bounds.layers) {
        table.addRow({one.layer, one.bound, one.ns / nsPerMs, one.gainNs ? Value(*one.gainNs / nsPerMs) : Value()});
    }
    return table;
}

Table trialTable(const Comparison& comparison, const std::string& metric, bool isOfLeads)
{
    const explaining::Effects effects =
        isOfLeads ? explaining::leadsIn(comparison, metric) : explaining::effectsOn(comparison, metric);
    Table table("trials", isOfLeads ? std::vector<std::string>{"parameter", "factor", "lead", "survives", "winner"}
                                    : std::vector<std::string>{"parameter", "value", "run", "change", "area_change"});
    const Value area = comparison.field(effects.run, "area_mm2");
    for (const explaining::Effect& effect : effects.all) {
        for (const std::optional<explaining::Outcome>& side : effect.sides) {
            if (side && isOfLeads) {
                table.addRow({effect.parameter, side->factor, side->amount, !side->usurper,
                              side->usurper.value_or(effects.name)});
            } else if (side) {
                const Value own = comparison.field(side->run, "area_mm2");
                table.addRow({effect.parameter, side->setting, side->run + 1, side->amount,
                              own.isNumber() && area.isNumber() ? Value(own.number() / area.number() - 1) : Value()});
            }
        }
    }
    return table;
}

Table inPercent(const Table& exact, const std::vector<std::string>& columns)
{
    Table table(exact.name(), exact.columns());
    for (std::size_t row = 0; row < exact.rowCount(); ++row) {
        for (std::size_t column = 0; column < exact.columns().size(); ++column) {
            const Value& value = exact.at(row, column);
            const bool isShare = value.isNumber() && contains(columns, exact.columns()[column]);
            table.addCell(isShare ? Value(explaining::signedQuantity(value.number(), "share")) : value);
        }
    }
    return table;
}

} // namespace accelscope
