#include "core/workload/import/workload_file.h"

#include "core/base/error.h"
#include "core/base/text.h"
#include "core/io/files.h"
#include "core/io/text_decoding.h"
#include "core/workload/import/layer_list.h"
#include "core/workload/import/model_config.h"
#include "core/workload/import/onnx/onnx_import.h"
#include "core/workload/import/onnx/onnx_inputs.h"
#include "core/workload/import/topology_table.h"

namespace accelscope {
namespace {

enum class Form { Onnx, LayerList, ModelConfig, Topology };

Form formOf(const InputFile& file)
{
    const std::string extension = file.extension();
    // An ONNX file opens with field 1 as a number, which no text does.
    if (extension == ".onnx" || file.content.starts_with('\x08')) {
        return Form::Onnx;
    }
    if (file.content.size() > maxInputBytes) {
        throw InputError::inFile(file.name, 0, "only an ONNX file may be larger than 512 MiB");
    }
    if (extension == ".cfg") {
        throw InputError::inFile(file.name, 0, "this describes an array, not a network. Give it as config");
    }
    if (extension == ".yaml" || extension == ".yml" || extension == ".csv" || extension == ".tsv") {
        return extension.starts_with(".y") ? Form::LayerList : Form::Topology;
    }
    const std::string text = lowerCase(decodeText(file.name, file.content));
    const bool hasLayers = text.find("layers:") != std::string::npos || text.find("\"layers\"") != std::string::npos;
    if (isModelConfig(text)) {
        return Form::ModelConfig;
    }
    return hasLayers ? Form::LayerList : Form::Topology;
}

} // namespace

Workload importWorkload(const InputFile& file, const ImportOptions& options)
{
    const Form form = formOf(file);
    if (form == Form::Onnx) {
        return importOnnx(file, options);
    }
    if (form == Form::ModelConfig) {
        return importModelConfig(file, options);
    }
    return form == Form::LayerList ? importLayerList(file, options) : importTopology(file, options);
}

std::string reduceWorkloadFile(const InputFile& file)
{
    return formOf(file) == Form::Onnx ? onnx_import::withoutWeights(file) : file.content;
}

std::vector<Setting> workloadFileSettings(const InputFile& file)
{
    const Form form = formOf(file);
    std::int64_t batch = 1;
    if (form == Form::Onnx) {
        batch = onnx_import::savedBatch(onnx_import::parseGraph(file));
    } else if (form == Form::Topology) {
        batch = topologyBatch(file);
    }
    if (batch == 1) {
        return {};
    }
    return {{.parameter = "batch", .value = batch}};
}

} // namespace accelscope
