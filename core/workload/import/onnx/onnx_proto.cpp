#include "core/workload/import/onnx/onnx_proto.h"

#include "core/base/error.h"
#include "core/workload/size_limits.h"

#if GOOGLE_PROTOBUF_VERSION < 4022000
#include <google/protobuf/stubs/logging.h>
#endif

#include <algorithm>
#include <bit>
#include <cmath>

namespace accelscope::onnx_import {
namespace {

using onnx::TensorProto;

constexpr std::int64_t maxKeptFloats = 64;

bool isIndexType(int type)
{
    return type == TensorProto::INT64 || type == TensorProto::INT32 || type == TensorProto::BOOL;
}

bool isHalfType(int type)
{
    return type == TensorProto::FLOAT16 || type == TensorProto::BFLOAT16;
}

double halfValue(int type, std::uint64_t bits)
{
    if (type == TensorProto::BFLOAT16) {
        return std::bit_cast<float>(static_cast<std::uint32_t>(bits << 16));
    }
    // In a float's place, its exponent's bias of 15 is 112 too small. Infinity becomes 65,536, which no shape minds.
    return std::bit_cast<float>(static_cast<std::uint32_t>((bits & 0x8000) << 16 | (bits & 0x7FFF) << 13)) * 0x1p112;
}

std::vector<double> rawValues(const TensorProto& tensor)
{
    const int type = tensor.data_type();
    const bool isWide = type == TensorProto::INT64 || type == TensorProto::DOUBLE;
    const std::size_t width = type == TensorProto::BOOL ? 1 : (isHalfType(type) ? 2 : (isWide ? 8 : 4));
    const std::string& bytes = tensor.raw_data();
    std::vector<double> values;
    for (std::size_t start = 0; start + width <= bytes.size() && std::ssize(values) <= maxFoldedValues;
         start += width) {
        std::uint64_t bits = 0;
        for (std::size_t byte = 0; byte < width; ++byte) {
            bits |= std::uint64_t{static_cast<unsigned char>(bytes[start + byte])} << (8 * byte);
        }
        if (isIndexType(type) || isHalfType(type)) {
            values.push_back(isWide ? static_cast<double>(static_cast<std::int64_t>(bits))
                                    : static_cast<std::int32_t>(bits));
        } else {
            values.push_back(isWide ? std::bit_cast<double>(bits)
                                    : std::bit_cast<float>(static_cast<std::uint32_t>(bits)));
        }
    }
    return values;
}

template <typename Numbers>
void appendNumbers(std::vector<double>& values, const Numbers& numbers)
{
    for (const auto number : numbers) {
        values.push_back(static_cast<double>(number));
    }
}

} // namespace

onnx::ModelProto parseModel(const InputFile& file)
{
    if (file.content.starts_with("version https://git-lfs")) {
        throw InputError::inFile(file.name, 0, "this is a Git LFS pointer, not the model. Run git lfs pull");
    }
#if GOOGLE_PROTOBUF_VERSION < 4022000 // later ones have no silencer
    const google::protobuf::LogSilencer silencer;
#endif
    onnx::ModelProto model;
    if (!model.ParseFromString(file.content) || !model.has_graph()) {
        throw InputError::inFile(file.name, 0, "this is not an ONNX model, or it is cut short or damaged");
    }
    return model;
}

bool keepsValues(const TensorProto& tensor)
{
    const int type = tensor.data_type();
    double count = 1;
    for (const std::int64_t size : tensor.dims()) {
        count *= static_cast<double>(size);
    }
    return isIndexType(type) ? count <= maxFoldedValues
                             : (type == TensorProto::FLOAT || type == TensorProto::DOUBLE || isHalfType(type)) &&
                                   count <= maxKeptFloats;
}

Tensor shapeOnly(const google::protobuf::RepeatedField<std::int64_t>& dims)
{
    if (std::any_of(dims.begin(), dims.end(), [](std::int64_t size) { return size < 0; })) {
        throw InputError("a stored tensor has a negative size");
    }
    checkAxisCount(static_cast<std::size_t>(dims.size()));
    return {.shape = {dims.begin(), dims.end()}};
}

Tensor convertTensor(const TensorProto& proto)
{
    Tensor tensor = shapeOnly(proto.dims());
    tensor.isInteger = isIndexType(proto.data_type());
    if (keepsValues(proto)) {
        std::vector<double> values = rawValues(proto);
        appendNumbers(values, proto.int64_data());
        appendNumbers(values, proto.int32_data());
        if (isHalfType(proto.data_type())) { // They were read as their bits.
            for (double& value : values) {
                value = halfValue(proto.data_type(),
                                  static_cast<std::uint16_t>(static_cast<std::int64_t>(std::fmod(value, 65536))));
            }
        }
        appendNumbers(values, proto.float_data());
        appendNumbers(values, proto.double_data());
        if (std::ssize(values) == elementCount(tensor.shape)) {
            tensor.values = std::move(values);
        }
    }
    return tensor;
}

Tensor numbersOf(const onnx::AttributeProto& proto)
{
    if (proto.has_t()) {
        return convertTensor(proto.t());
    }
    if (proto.has_sparse_tensor()) {
        return shapeOnly(proto.sparse_tensor().dims());
    }
    // Some writers leave out a field that is zero, and only its type tells that it is there.
    if (proto.has_i() || proto.type() == onnx::AttributeProto::INT) {
        return {.values = std::vector{static_cast<double>(proto.i())}, .isInteger = true};
    }
    if (proto.has_f() || proto.type() == onnx::AttributeProto::FLOAT) {
        return {.values = std::vector<double>{proto.f()}};
    }
    std::vector<double> values;
    appendNumbers(values, proto.ints());
    appendNumbers(values, proto.floats());
    return {.shape = {std::ssize(values)}, .values = values, .isInteger = proto.floats().empty()};
}

} // namespace accelscope::onnx_import
