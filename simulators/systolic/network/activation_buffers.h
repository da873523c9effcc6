#pragma once

#include "core/workload/workload.h"

namespace accelscope::systolic {

/// Which activations can stay on chip between layers.
///
/// A layer's output is a buffer. A view renames its input's buffer, and a vector layer that alone reads a buffer is
/// fused to its producer and works in place. A buffer stays on chip if, throughout its life, all live activations fit
/// together. That rule is cautious, but more room never moves a buffer off the chip, as a greedy choice could.
class ActivationBuffers {
public:
    explicit ActivationBuffers(const Workload& workload);

    /// Whether the layer works on this operand as it leaves its producer.
    [[nodiscard]] bool isFusedTo(std::size_t layer, const Operand& operand) const;
    /// The room for activations, in bits, from which on the operand need not be read from DRAM.
    [[nodiscard]] std::int64_t roomToRead(const Operand& operand) const;
    /// The same for writing the layer's result.
    [[nodiscard]] std::int64_t roomToWrite(std::size_t layer) const;

private:
    struct Buffer {
        std::size_t firstLayer = 0;
        std::size_t lastLayer = 0;
        std::int64_t bits = 0;
        bool startsInDram = false; ///< a view of an input, or the result of an unknown operator
        bool endsInDram = false;   ///< an output, or an operand of an unknown operator
        bool hasOneReader = true;
        std::int64_t roomBits = 0;
    };

    void assignBuffers(const Workload& workload);
    void findRooms(const Workload& workload);
    [[nodiscard]] std::size_t bufferOf(const Operand& operand) const
    {
        return m_bufferOfLayer[static_cast<std::size_t>(operand.producer)];
    }

    std::vector<Buffer> m_buffers;
    std::vector<std::size_t> m_bufferOfLayer;
};

} // namespace accelscope::systolic
