#pragma once

#include "core/workload/layer_rules.h"
#include "core/workload/workload.h"

namespace accelscope {

/// Defines a network in code. Each call adds a layer and returns its output, to be passed to later calls:
///
///     NetworkBuilder net("tiny", batch);
///     Operand x = net.input({3, 32, 32});
///     x = net.activation(net.conv("conv1", x, 16, {.kernel = {3}, .padding = {1}}), "Relu");
///     net.dense("fc", net.flatten(net.globalPool("pool", x)), 10);
///     return net.finish();
///
/// Calls throw InputError for sizes that do not agree. Compilers order arguments differently, so let at most one
/// argument of a call add layers. Layers that take no name are named after their producer.
class NetworkBuilder {
public:
    NetworkBuilder(std::string name, std::int64_t batch);

    /// The shape of one sample: the batch is put before it.
    [[nodiscard]] Operand input(TensorShape sampleShape) const;
    [[nodiscard]] static Operand constant(TensorShape shape);

    Operand conv(std::string name, const Operand& x, std::int64_t filters, const Window& window,
                 std::int64_t groups = 1);
    Operand convTranspose(std::string name, const Operand& x, std::int64_t filters, const Window& window,
                          std::int64_t groups = 1);
    /// Over the last axis.
    Operand dense(std::string name, const Operand& x, std::int64_t outputs, bool hasBias = true);
    Operand matMul(std::string name, const Operand& a, const Operand& b);
    /// From batch, steps, features to batch, steps, directions x hidden. `kind` is Lstm, Gru or Rnn.
    Operand recurrent(std::string name, const Operand& x, LayerKind kind, std::int64_t hidden,
                      std::int64_t directions = 1);

    /// `op` is "MaxPool" or "AveragePool".
    Operand pool(std::string name, const Operand& x, std::string op, const Window& window);
    Operand globalPool(std::string name, const Operand& x);
    /// "LayerNormalization" and "RMSNormalization" scale the last axis, "LRN" has no parameters, and the others scale
    /// the channels.
    Operand norm(std::string name, const Operand& x, std::string op);
    Operand softmax(std::string name, const Operand& x);
    Operand activation(const Operand& x, std::string op);
    /// A constant operand counts among the parameters.
    Operand elementwise(std::string name, std::string op, const Operand& a, const Operand& b);
    Operand add(std::string name, const Operand& a, const Operand& b);
    /// Removes the axis.
    Operand reduce(std::string name, const Operand& x, std::string op, std::int64_t axis);

    /// Looks up a row of `width` values for each token.
    Operand embedding(std::string name, const Operand& tokens, std::int64_t vocabulary, std::int64_t width);
    Operand concat(std::string name, const std::vector<Operand>& parts, std::int64_t axis = 1);
    Operand transpose(const Operand& x, const std::vector<std::int64_t>& order);
    /// Any other copy, such as "Slice", "Pad" or "Resize".
    Operand move(const Operand& x, std::string op, TensorShape output);
    /// One size may be -1.
    Operand reshape(const Operand& x, TensorShape shape);
    Operand flatten(const Operand& x);
    /// The key-value cache of that shape, to which `entries` are added.
    [[nodiscard]] Operand cache(const Operand& entries, TensorShape shape);

    Operand append(std::string name, Layer layer);
    /// The layer that made `x`, to adjust it. The reference lasts until the next layer is added.
    [[nodiscard]] Layer& layerOf(const Operand& x);

    [[nodiscard]] Workload finish();

private:
    Operand appendAfter(const Operand& x, LayerKind kind, std::string op, TensorShape output);

    Workload m_workload;
};

} // namespace accelscope
