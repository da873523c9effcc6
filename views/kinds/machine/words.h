#pragma once

#include "views/kinds/machine/picture.h"

// What a machine's picture says of its blocks and flows.
namespace accelscope::machine {

/// As in "17%" and "<1%".
[[nodiscard]] QString percent(double share);
/// As in "1 MiB". It is empty if the bytes are not known.
[[nodiscard]] QString bytesInWords(double bytes, int digits = 3);
/// What a block's colour stands for: "17% of energy", or in short "17%".
[[nodiscard]] QString valueInWords(const MachinePanel& panel, double value, bool isShort);
/// Its note, or else its size, with its number.
[[nodiscard]] QString factsOf(const MachineBlock& block);
/// Leaves out the parts that are empty.
[[nodiscard]] QString listed(QStringList parts);

/// Gives exact values, a line each.
[[nodiscard]] std::string describe(const MachinePanel& panel, int block);
[[nodiscard]] std::string describe(const MachinePanel& panel, const Route& route);

} // namespace accelscope::machine
