#include "app/measure/model/inference_engine.h"

#include <stdexcept>

namespace accelscope::measure {

std::unique_ptr<InferenceEngine> loadOnnxRuntime()
{
    throw std::runtime_error("ONNX Runtime is missing from this build. Run scripts/install-onnxruntime, which needs "
                             "micromamba, and build again. Or unpack a release of ONNX Runtime, and configure with "
                             "-DONNXRUNTIME_ROOT=FOLDER");
}

} // namespace accelscope::measure
