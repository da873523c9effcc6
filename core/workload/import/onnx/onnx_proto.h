#pragma once

#include "core/workload/import/onnx/onnx_model.h"

#include <google/protobuf/unknown_field_set.h>
#include <onnx/onnx_pb.h>

// ONNX's protobuf messages, for the two files that implement onnx_model.h.
namespace accelscope::onnx_import {

/// Throws InputError if the file is not ONNX.
[[nodiscard]] onnx::ModelProto parseModel(const InputFile& file);

/// Weights are of no use for shapes. Small floats may be scales, and integers may be sizes or indices.
[[nodiscard]] bool keepsValues(const onnx::TensorProto& tensor);

[[nodiscard]] Tensor shapeOnly(const google::protobuf::RepeatedField<std::int64_t>& dims);
[[nodiscard]] Tensor convertTensor(const onnx::TensorProto& proto);
[[nodiscard]] Tensor numbersOf(const onnx::AttributeProto& proto);

// Debian 12's ONNX is older than these fields of onnx.proto, and leaves them among a message's unknown ones.
constexpr int nodeOverloadField = 8;
constexpr int functionDefaultsField = 11;
constexpr int functionOverloadField = 13;

template <typename Proto>
std::vector<std::string> unknownField(const Proto& proto, int number)
{
    std::vector<std::string> values;
    for (int index = 0; index < proto.unknown_fields().field_count(); ++index) {
        const google::protobuf::UnknownField& field = proto.unknown_fields().field(index);
        if (field.number() == number && field.type() == google::protobuf::UnknownField::TYPE_LENGTH_DELIMITED) {
            values.emplace_back(field.length_delimited());
        }
    }
    return values;
}

} // namespace accelscope::onnx_import
