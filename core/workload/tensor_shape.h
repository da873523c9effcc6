#pragma once

#include <cstdint>
#include <string>
#include <vector>

namespace accelscope {

/// Sizes from the outermost axis in, as in ONNX: images are batch, channels, height, width. A scalar has none.
using TensorShape = std::vector<std::int64_t>;

/// Throws InputError past 2^63.
[[nodiscard]] std::int64_t elementCount(const TensorShape& shape);

/// As in "1x3x224x224".
[[nodiscard]] std::string shapeText(const TensorShape& shape);

/// NumPy's rule. Throws InputError if the shapes do not agree.
[[nodiscard]] TensorShape broadcastShapes(const TensorShape& a, const TensorShape& b);

/// An axis that may count from the end, as an index. Throws InputError if there is no such axis.
[[nodiscard]] std::size_t axisIndex(std::int64_t axis, std::size_t rank);

/// The shape with its axes in the given order. Throws InputError unless each is named once.
[[nodiscard]] TensorShape permutedShape(const TensorShape& shape, const std::vector<std::int64_t>& order);

/// The shape of the parts joined along an axis. Throws InputError if they differ on another.
[[nodiscard]] TensorShape concatenatedShape(const std::vector<TensorShape>& parts, std::int64_t axis);

/// `target` with its one -1, if it has any, replaced by what is left. Throws InputError if the counts differ.
[[nodiscard]] TensorShape reshapedShape(const TensorShape& shape, TensorShape target);

} // namespace accelscope
