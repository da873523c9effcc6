// What an experiment stores of an ONNX file.

#include "core/workload/import/onnx/onnx_proto.h"

namespace accelscope::onnx_import {
namespace {

using onnx::TensorProto;

void stripTensor(TensorProto& tensor)
{
    if (keepsValues(tensor)) {
        return;
    }
    TensorProto bare;
    bare.set_name(tensor.name());
    bare.set_data_type(tensor.data_type());
    *bare.mutable_dims() = tensor.dims();
    tensor.Swap(&bare);
}

/// Removes weights, documentation, and the unknown fields that parseGraph does not read.
class Stripper {
public:
    void strip(onnx::ModelProto& model)
    {
        model.clear_doc_string();
        model.clear_metadata_props();
        model.clear_training_info();
        stripGraph(*model.mutable_graph());
        for (onnx::FunctionProto& function : *model.mutable_functions()) {
            keep(function, functionDefaultsField);
            keep(function, functionOverloadField);
            for (onnx::NodeProto& node : *function.mutable_node()) {
                stripNode(node);
            }
        }
        model.DiscardUnknownFields();
        for (const KeptField& field : m_kept) {
            field.owner->AddLengthDelimited(field.number, field.bytes);
        }
    }

private:
    struct KeptField {
        google::protobuf::UnknownFieldSet* owner;
        int number;
        std::string bytes;
    };

    template <typename Proto>
    void keep(Proto& proto, int number)
    {
        for (std::string& bytes : unknownField(proto, number)) {
            m_kept.push_back({proto.mutable_unknown_fields(), number, std::move(bytes)});
        }
    }

    void stripNode(onnx::NodeProto& node)
    {
        keep(node, nodeOverloadField);
        node.clear_doc_string();
        for (onnx::AttributeProto& attribute : *node.mutable_attribute()) {
            if (attribute.has_t()) {
                stripTensor(*attribute.mutable_t());
            }
            if (attribute.has_g()) {
                stripGraph(*attribute.mutable_g());
            }
        }
    }

    void stripGraph(onnx::GraphProto& graph)
    {
        graph.clear_doc_string();
        for (TensorProto& tensor : *graph.mutable_initializer()) {
            stripTensor(tensor);
        }
        for (onnx::SparseTensorProto& tensor : *graph.mutable_sparse_initializer()) {
            stripTensor(*tensor.mutable_values());
            tensor.clear_indices();
        }
        for (onnx::NodeProto& node : *graph.mutable_node()) {
            stripNode(node);
        }
    }

    std::vector<KeptField> m_kept;
};

} // namespace

std::string withoutWeights(const InputFile& file)
{
    onnx::ModelProto model = parseModel(file);
    Stripper().strip(model);
    return model.SerializeAsString();
}

} // namespace accelscope::onnx_import
