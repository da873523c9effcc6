#include "core/workload/workload_report.h"

#include "core/base/checked.h"
#include "core/base/collections.h"
#include "core/base/text.h"
#include "core/model/declarations.h"
#include "core/workload/workload_parameters.h"

namespace accelscope {
namespace {

std::vector<Metric> declareMetrics()
{
    return {
        {"macs", "MACs", "", "Multiply-accumulates of the compute layers, for the whole batch.", Better::Neither, true},
        {"compute_layers", "Compute layers", "", "Convolutions, products and recurrent layers.", Better::Neither, true},
        {"weight_params", "Weights", "",
         "Values in the constant operands that compute layers multiply, each tensor once.", Better::Neither, true},
        {"total_params", "Parameters", "", "The weights, with biases, scales and embedding tables."},
        {"weight_bytes", "Size of the weights", "B", "At their precision."},
        {"samples", "Samples", "", "The batch that the layers' shapes include."},
        {"uncosted_layers", "Layers not costed", "", "Those whose operator is unknown. Each has a warning."}};
}

std::vector<TableDeclaration> declareTables()
{
    const Metric name{"name", "Layer", "", "Its name, which is unique."};
    const Metric kind{"kind", "Kind", "", "What it does."};
    const Metric op{"op", "Operator", "", "ONNX's name for it."};
    const Metric output{"output_shape", "Output", "", "The shape of its result."};
    return {{"layers",
             "Compute layers",
             "Each is `count` products of an m x k input and a k x n second operand.",
             {name,
              kind,
              op,
              {"input_shape", "Input", "", "The shape of its first operand."},
              {"weight_shape", "Second operand", "", "The shape of its weights, or of another activation."},
              output,
              {"count", "Products", "", "Groups, heads or time-steps."},
              {"m", "M", "", "Rows of the input."},
              {"n", "N", "", "Columns of the result."},
              {"k", "K", "", "The summed dimension."},
              {"weight_params", "Weights", "", "Values in its constant operands."},
              {"macs", "MACs", "", "Multiply-accumulates."}}},
            {"other_layers",
             "Other layers",
             "They have no MACs. Those of the kind `unknown` are not costed by any simulator.",
             {name,
              kind,
              op,
              {"input_shapes", "Inputs", "", "The shapes of its operands."},
              output,
              {"elements", "Values", "", "In its result."}}}};
}

std::string inputShapes(const Layer& layer)
{
    return joined(mapped<std::string>(layer.inputs, [](const Operand& operand) { return shapeText(operand.shape); }),
                  " ");
}

class WorkloadReport final : public Simulator {
public:
    [[nodiscard]] const Descriptor& descriptor() const override { return m_descriptor; }

    [[nodiscard]] Result run(const RunSpec& spec, RunContext& context) const override
    {
        const std::shared_ptr<const Workload> workload = loadWorkload(spec, context);
        Table compute = declaredTable(m_descriptor, "layers");
        Table others = declaredTable(m_descriptor, "other_layers");
        std::int64_t weightBytes = 0;
        std::int64_t uncosted = 0;
        for (const Layer& layer : workload->layers) {
            if (!layer.isCompute()) {
                others.addRow({layer.name, kindName(layer.kind), layer.op, inputShapes(layer), shapeText(layer.output),
                               layer.outputElements()});
                uncosted += layer.kind == LayerKind::Unknown ? 1 : 0;
                continue;
            }
            const MatrixProduct& product = layer.product;
            compute.addRow({layer.name, layerClass(layer), layer.op, shapeText(layer.inputs[0].shape),
                            shapeText(layer.inputs[1].shape), shapeText(layer.output), product.count, product.m,
                            product.n, product.k, layer.weights, layer.macs()});
            const std::int64_t bits = checkedMultiply(layer.sharesWeights ? 0 : layer.weights, layer.weightBits);
            weightBytes = checkedAdd(weightBytes, ceilDiv(bits, 8));
        }
        Result result{.warnings = workload->warnings};
        result.metrics.set("macs", workload->macs());
        result.metrics.set("compute_layers", compute.rowCount());
        result.metrics.set("weight_params", workload->weights());
        result.metrics.set("total_params", workload->parameters());
        result.metrics.set("weight_bytes", weightBytes);
        result.metrics.set("samples", workload->batch);
        result.metrics.set("uncosted_layers", uncosted);
        result.tables.push_back(std::move(compute));
        result.tables.push_back(std::move(others));
        return result;
    }

private:
    Descriptor m_descriptor{.id = "workload",
                            .title = "Workload",
                            .question = "What layers does this network have, and how much work is each?",
                            .parameters = workloadParameters(),
                            .metrics = declareMetrics(),
                            .tables = declareTables()};
};

} // namespace

std::unique_ptr<Simulator> makeWorkloadReport()
{
    return std::make_unique<WorkloadReport>();
}

} // namespace accelscope
