#include "tests/core/workload/onnx_writer.h"

#include "core/base/text.h"

namespace accelscope::testing::onnx_writer {
namespace {

std::string varint(std::uint64_t value)
{
    std::string bytes;
    for (; value >= 128; value >>= 7) {
        bytes += static_cast<char>(value | 128);
    }
    return bytes + static_cast<char>(value);
}

std::string field(std::uint64_t number, std::int64_t value)
{
    return varint(number << 3) + varint(static_cast<std::uint64_t>(value));
}

std::string field(std::uint64_t number, const std::string& bytes)
{
    return varint(number << 3 | 2) + varint(bytes.size()) + bytes;
}

template <typename Values>
std::string repeated(std::uint64_t number, const Values& values)
{
    std::string bytes;
    for (const auto& value : values) {
        bytes += field(number, value);
    }
    return bytes;
}

std::string declared(const std::string& name, const Names& sizes)
{
    std::string shape;
    for (const std::string& size : sizes) {
        const std::optional<std::int64_t> number = parseInteger(size);
        shape += field(1, number ? field(1, *number) : field(2, size));
    }
    return field(1, name) + field(2, field(1, field(1, 1) + field(2, shape)));
}

} // namespace

std::string integer(const std::string& name, std::int64_t value)
{
    return field(5, field(1, name) + field(3, value));
}

std::string integers(const std::string& name, const TensorShape& values)
{
    return field(5, field(1, name) + repeated(8, values));
}

std::string text(const std::string& name, const std::string& value)
{
    return field(5, field(1, name) + field(4, value));
}

std::string subgraph(const std::string& name, const std::string& graph)
{
    return field(5, field(1, name) + field(6, graph));
}

std::string domain(const std::string& name)
{
    return field(7, name);
}

std::string node(const std::string& op, const Names& inputs, const Names& outputs, const std::string& attributes)
{
    return field(1, repeated(1, inputs) + repeated(2, outputs) + field(4, op) + attributes);
}

std::string input(const std::string& name, const Names& sizes)
{
    return field(11, declared(name, sizes));
}

std::string output(const std::string& name)
{
    return field(12, field(1, name));
}

std::string storedShape(const std::string& name, const Names& sizes)
{
    return field(13, declared(name, sizes));
}

std::string weights(const std::string& name, const TensorShape& shape)
{
    const std::string data(static_cast<std::size_t>(4 * elementCount(shape)), '\x3f');
    return field(5, repeated(1, shape) + field(2, 1) + field(8, name) + field(9, data));
}

std::string indices(const std::string& name, const TensorShape& values)
{
    return field(5, field(1, std::ssize(values)) + field(2, 7) + repeated(7, values) + field(8, name));
}

std::string halfFloats(const std::string& name, const TensorShape& bits, bool isRaw)
{
    std::string raw;
    for (const std::int64_t value : bits) {
        raw += {static_cast<char>(value & 255), static_cast<char>(value >> 8)};
    }
    return field(5, field(1, std::ssize(bits)) + field(2, 10) + field(8, name) +
                        (isRaw ? field(9, raw) : repeated(5, bits)));
}

std::string scalar(const std::string& name, std::int64_t value)
{
    return field(5, field(2, 7) + field(7, value) + field(8, name));
}

std::string function(const std::string& name, const Names& inputs, const std::string& op, std::size_t times)
{
    const std::string body = repeated(1, inputs) + field(2, "result") + field(4, op);
    return field(25, field(1, name) + repeated(4, inputs) + field(5, "result") + repeated(7, Names(times, body)));
}

std::string stridedFunction(const std::string& name, const std::string& overload, std::int64_t stride)
{
    const std::string inputs = repeated(1, Names{"x", "w"});
    const std::string body =
        inputs + field(2, "y") + field(4, "Conv") + field(5, field(1, "strides") + field(21, "st"));
    return field(25, field(1, name) + repeated(4, Names{"x", "w"}) + field(5, "y") + field(7, body) +
                         field(11, field(1, "st") + repeated(8, TensorShape{stride, stride})) + field(13, overload));
}

std::string overload(const std::string& name)
{
    return field(8, name);
}

InputFile model(const std::string& graph, const std::string& functions)
{
    return InputFile::fromBytes("model.onnx", field(1, 8) + field(7, graph) + functions);
}

} // namespace accelscope::testing::onnx_writer
