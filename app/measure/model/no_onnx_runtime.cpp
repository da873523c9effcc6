#include "app/measure/model/inference_engine.h"

#include <stdexcept>

namespace accelscope::measure {

std::unique_ptr<InferenceEngine> loadOnnxRuntime()
{
    throw std::runtime_error(std::string("ONNX Runtime is missing from this build. ") + howToGetOnnxRuntime);
}

} // namespace accelscope::measure
