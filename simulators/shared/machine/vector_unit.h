#pragma once

#include "simulators/shared/technology/logic.h"

#include <cstdint>

// The unit that works beside an array on the layers without MACs.
namespace accelscope {

struct Layer;
struct Operand;

/// Estimated: a lane is a 16-bit floating-point MAC unit, with registers for its three operands.
[[nodiscard]] LogicCost vectorLaneCost(const Process& process);

/// These counts are estimated. A function of one value is one table look-up.
[[nodiscard]] std::int64_t vectorOperations(const Layer& layer);

/// All the values of the operand, except that a slice or a look-up reads only what it delivers.
[[nodiscard]] std::int64_t valuesRead(const Layer& layer, const Operand& operand);

} // namespace accelscope
