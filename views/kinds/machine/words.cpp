#include "views/kinds/machine/words.h"

#include "core/base/readable_units.h"
#include "core/base/text.h"
#include "views/text.h"

namespace accelscope::machine {
namespace {

constexpr int exactDigits = 6;

QString changeInWords(double ratio)
{
    if (ratio >= 2) {
        return toQt(readableNumber(ratio, 2)) + "×";
    }
    return std::abs(ratio - 1) < 0.005
               ? "same"
               : (ratio > 1 ? "+" : "−") + QString::number(qRound(100 * std::abs(ratio - 1))) + "%";
}

} // namespace

QString percent(double share)
{
    return share > 0 && share < 0.005 ? "<1%" : QString::number(qRound(100 * std::min(share, 1e3))) + "%";
}

QString bytesInWords(double bytes, int digits)
{
    if (std::isnan(bytes)) {
        return {};
    }
    const ScaledUnit scaled = readableUnit("B", 2 * bytes); // so that 1 MiB is not written in KiB
    return toQt(readableNumber(bytes * scaled.factor, digits) + " " + scaled.unit);
}

QString valueInWords(const MachinePanel& panel, double value, bool isShort)
{
    if (!std::isfinite(value) || (panel.colouring == Colouring::Change && panel.isBaseline)) {
        return {};
    }
    switch (panel.colouring) {
    case Colouring::Change:
        return changeInWords(value);
    case Colouring::Busy:
        return percent(value) + (isShort ? "" : " busy");
    case Colouring::Area:
        return percent(value) + (isShort ? "" : " of area");
    default:
        return percent(value) + (isShort ? "" : " of energy");
    }
}

QString factsOf(const MachineBlock& block)
{
    if (!block.note.empty()) {
        return toQt(block.note);
    }
    const QString count = toQt(readableNumber(static_cast<double>(block.count()), 9));
    if (block.count() == 1 || std::isnan(block.bytes)) {
        return bytesInWords(block.bytes);
    }
    return count + " × " + bytesInWords(block.bytes);
}

QString listed(QStringList parts)
{
    parts.removeAll(QString());
    return parts.join(", ");
}

std::string describe(const MachinePanel& panel, int block)
{
    const MachineBlock& own = panel.block(block);
    std::string text = own.name + (own.note.empty() ? "" : ", " + own.note);
    const auto add = [&](const char* label, double value, const char* unit) {
        text += value >= 0 ? "\n" + std::string(label) + ": " + readableQuantity(value, unit, exactDigits) : "";
    };
    add("Instances", own.instances > 1 ? static_cast<double>(own.instances) : noNumber, "");
    add(own.instances > 1 ? "Size of each" : "Size", own.bytes, "B");
    add("Full", own.use.fill, "share");
    add("In use", own.use.inUse, "share");
    add("Wasted", own.use.wasted > 0 ? own.use.wasted : noNumber, "share");
    add("Busy", own.busy, "share");
    double energyPj = noNumber;
    double areaMm2 = noNumber;
    const auto gather = [](double& sum, double part) { sum = part >= 0 ? std::fmax(sum, 0) + part : sum; };
    for (int index = block; index < std::ssize(panel.blocks); ++index) {
        if (panel.isWithin(index, block)) {
            gather(energyPj, panel.block(index).energyPj);
            gather(areaMm2, panel.block(index).areaMm2);
        }
    }
    add("Energy", energyPj, "pJ");
    add("Area", areaMm2, "mm²");
    if (panel.colouring == Colouring::Change) {
        add("Over the baseline's", panel.isBaseline ? noNumber : own.value, "×");
    } else if (panel.colouring != Colouring::Busy) {
        add(panel.colouring == Colouring::Area ? "Share of the area" : "Share of the energy", own.value, "share");
    }
    return text + (block == panel.limit ? "\n" + panel.verdict : "");
}

std::string describe(const MachinePanel& panel, const Route& route)
{
    std::vector<std::string> lines;
    for (const std::size_t index : route.flows) {
        const MachineFlow& flow = panel.flows[index];
        lines.push_back(panel.block(flow.from).name + " to " + panel.block(flow.to).name +
                        (flow.bytes >= 0 ? ": " + readableQuantity(flow.bytes, "B", exactDigits) : "") +
                        (flow.busy >= 0 ? ", " + readableQuantity(flow.busy, "share") + " of the time" : ""));
    }
    return joined(lines, "\n");
}

} // namespace accelscope::machine
