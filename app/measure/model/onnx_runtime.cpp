#include "app/measure/model/inference_engine.h"
#include "core/base/random.h"
#include "core/base/text.h"
#include "core/workload/tensor_shape.h"

#include <Eigen/Core>
#include <dlfcn.h>
#include <fmt/core.h>
#include <onnxruntime_c_api.h>

#include <algorithm>
#include <cstring>
#include <stdexcept>

namespace accelscope::measure {
namespace {

constexpr std::uint32_t apiVersion = 15; // ONNX Runtime 1.15 has every call that we make
constexpr std::int64_t maxInputElements = std::int64_t{1} << 28;

template <typename T>
using Owned = std::unique_ptr<T, void (*)(T*)>;

void check(const OrtApi& api, OrtStatus* status)
{
    if (status != nullptr) {
        const Owned<OrtStatus> owned(status, api.ReleaseStatus);
        throw std::runtime_error(std::string(trimmed(replacedAll(api.GetErrorMessage(status), "\n", " "))));
    }
}

/// Calls a function of the C API whose last argument is its result.
template <typename Result, typename Function, typename... Arguments>
Result get(const OrtApi& api, Function function, Arguments... arguments)
{
    Result result{};
    check(api, function(arguments..., &result));
    return result;
}

/// Calls visit with a value of the C++ type that stands for an element type.
template <typename Visit>
void withType(ONNXTensorElementDataType type, const Visit& visit)
{
    switch (type) {
    case ONNX_TENSOR_ELEMENT_DATA_TYPE_FLOAT:
        return visit(0.0F);
    case ONNX_TENSOR_ELEMENT_DATA_TYPE_FLOAT16:
        return visit(Eigen::half());
    case ONNX_TENSOR_ELEMENT_DATA_TYPE_DOUBLE:
        return visit(0.0);
    case ONNX_TENSOR_ELEMENT_DATA_TYPE_UINT8:
    case ONNX_TENSOR_ELEMENT_DATA_TYPE_BOOL:
        return visit(std::uint8_t{});
    case ONNX_TENSOR_ELEMENT_DATA_TYPE_INT8:
        return visit(std::int8_t{});
    case ONNX_TENSOR_ELEMENT_DATA_TYPE_INT32:
        return visit(std::int32_t{});
    case ONNX_TENSOR_ELEMENT_DATA_TYPE_INT64:
        return visit(std::int64_t{});
    default:
        throw std::runtime_error(fmt::format("tensors of ONNX's type {} are not supported", static_cast<int>(type)));
    }
}

class OrtModel final : public Session {
public:
    OrtModel(const OrtApi& api, Owned<OrtSession> session, const SessionOptions& options)
        : m_api(api), m_session(std::move(session)),
          m_allocator(get<OrtAllocator*>(api, api.GetAllocatorWithDefaultOptions))
    {
        const auto inputCount = get<std::size_t>(api, api.SessionGetInputCount, m_session.get());
        for (std::size_t index = 0; index < inputCount; ++index) {
            m_inputNames.push_back(nameOf(api.SessionGetInputName, index));
            addInput(index, options);
        }
        const auto outputCount = get<std::size_t>(api, api.SessionGetOutputCount, m_session.get());
        for (std::size_t index = 0; index < outputCount; ++index) {
            m_outputNames.push_back(nameOf(api.SessionGetOutputName, index));
        }
        m_outputValues.resize(outputCount);
    }

    [[nodiscard]] InputDescription firstInput() const override
    {
        if (m_inputs.empty()) {
            return {};
        }
        const std::map<ONNXTensorElementDataType, InputDescription::Type> types{
            {ONNX_TENSOR_ELEMENT_DATA_TYPE_FLOAT, InputDescription::Type::Float32},
            {ONNX_TENSOR_ELEMENT_DATA_TYPE_FLOAT16, InputDescription::Type::Float16},
            {ONNX_TENSOR_ELEMENT_DATA_TYPE_UINT8, InputDescription::Type::Byte}};
        const auto found = types.find(m_inputs.front().type);
        return {m_inputs.front().shape, found == types.end() ? InputDescription::Type::Other : found->second};
    }

    void setFirstInput(const std::vector<float>& values) override
    {
        fill(m_inputs.at(0), [&](std::size_t index) { return values.at(index); });
    }

    void run() override
    {
        m_outputs.clear();
        std::ranges::fill(m_outputValues, nullptr);
        OrtStatus* status =
            m_api.Run(m_session.get(), nullptr, m_inputNames.data(), m_inputValues.data(), m_inputValues.size(),
                      m_outputNames.data(), m_outputNames.size(), m_outputValues.data());
        for (OrtValue* value : m_outputValues) {
            m_outputs.emplace_back(value, m_api.ReleaseValue);
        }
        check(m_api, status);
    }

    [[nodiscard]] std::vector<float> firstOutput() const override
    {
        OrtValue* value = m_outputs.at(0).get();
        const Owned<OrtTensorTypeAndShapeInfo> info(
            get<OrtTensorTypeAndShapeInfo*>(m_api, m_api.GetTensorTypeAndShape, value),
            m_api.ReleaseTensorTypeAndShapeInfo);
        std::vector<float> values(get<std::size_t>(m_api, m_api.GetTensorShapeElementCount, info.get()));
        const void* data = get<void*>(m_api, m_api.GetTensorMutableData, value);
        withType(get<ONNXTensorElementDataType>(m_api, m_api.GetTensorElementType, info.get()), [&]<typename T>(T) {
            const T* typed = static_cast<const T*>(data);
            std::transform(typed, typed + values.size(), values.begin(), [](T one) { return static_cast<float>(one); });
        });
        return values;
    }

private:
    struct Input {
        Owned<OrtValue> value;
        TensorShape shape;
        ONNXTensorElementDataType type;
    };

    template <typename Function>
    const char* nameOf(Function function, std::size_t index)
    {
        char* name = get<char*>(m_api, function, m_session.get(), index, m_allocator);
        m_names.push_back(std::make_unique<std::string>(name));
        check(m_api, m_api.AllocatorFree(m_allocator, name));
        return m_names.back()->c_str();
    }

    [[nodiscard]] TensorShape boundShape(const OrtTensorTypeAndShapeInfo* info, const SessionOptions& options) const
    {
        TensorShape shape(get<std::size_t>(m_api, m_api.GetDimensionsCount, info));
        std::vector<const char*> symbols(shape.size());
        check(m_api, m_api.GetDimensions(info, shape.data(), shape.size()));
        check(m_api, m_api.GetSymbolicDimensions(info, symbols.data(), symbols.size()));
        for (std::size_t axis = 0; axis < shape.size(); ++axis) {
            if (shape[axis] >= 0) {
                continue;
            }
            const std::string symbol = symbols[axis] != nullptr ? symbols[axis] : "";
            const auto bound = options.bindings.find(symbol);
            if (bound == options.bindings.end() && axis > 0) {
                throw std::runtime_error(fmt::format(
                    "axis {} of the input {} has no size. {}", axis, inQuotes(m_inputNames.back()),
                    symbol.empty() ? "Export the model with one" : fmt::format("Give --bind {}=SIZE", symbol)));
            }
            shape[axis] = bound == options.bindings.end() ? 1 : bound->second;
        }
        if (elementCount(shape) > maxInputElements) {
            throw std::runtime_error(fmt::format("the input {} is {}, past the limit of {} values",
                                                 inQuotes(m_inputNames.back()), shapeText(shape), maxInputElements));
        }
        return shape;
    }

    void addInput(std::size_t index, const SessionOptions& options)
    {
        const Owned<OrtTypeInfo> typeInfo(
            get<OrtTypeInfo*>(m_api, m_api.SessionGetInputTypeInfo, m_session.get(), index), m_api.ReleaseTypeInfo);
        const auto* info = get<const OrtTensorTypeAndShapeInfo*>(m_api, m_api.CastTypeInfoToTensorInfo, typeInfo.get());
        if (info == nullptr) {
            throw std::runtime_error(fmt::format("the input {} is not a tensor", inQuotes(m_inputNames.back())));
        }
        const TensorShape shape = boundShape(info, options);
        const auto type = get<ONNXTensorElementDataType>(m_api, m_api.GetTensorElementType, info);
        auto* value =
            get<OrtValue*>(m_api, m_api.CreateTensorAsOrtValue, m_allocator, shape.data(), shape.size(), type);
        m_inputs.push_back({{value, m_api.ReleaseValue}, shape, type});
        m_inputValues.push_back(value);

        // Values from 1 to 2 are ordinary pixels; as integers they are 1, which is a valid token and an open mask.
        Random random(index);
        fill(m_inputs.back(), [&](std::size_t) { return static_cast<float>(random.uniform(1, 1.99)); });
    }

    template <typename ValueAt>
    void fill(const Input& input, const ValueAt& valueAt)
    {
        void* data = get<void*>(m_api, m_api.GetTensorMutableData, input.value.get());
        const auto count = static_cast<std::size_t>(elementCount(input.shape));
        withType(input.type, [&]<typename T>(T) {
            for (std::size_t index = 0; index < count; ++index) {
                static_cast<T*>(data)[index] = static_cast<T>(valueAt(index));
            }
        });
    }

    const OrtApi& m_api;
    Owned<OrtSession> m_session;
    OrtAllocator* m_allocator;
    std::vector<std::unique_ptr<std::string>> m_names;
    std::vector<Input> m_inputs;
    std::vector<Owned<OrtValue>> m_outputs;
    // The same, in the form that Run takes.
    std::vector<const char*> m_inputNames;
    std::vector<const char*> m_outputNames;
    std::vector<const OrtValue*> m_inputValues;
    std::vector<OrtValue*> m_outputValues;
};

class OnnxRuntime final : public InferenceEngine {
public:
    OnnxRuntime(const OrtApi& api, std::string version)
        : m_api(api), m_version(std::move(version)),
          m_environment(get<OrtEnv*>(api, api.CreateEnv, ORT_LOGGING_LEVEL_FATAL, "accelscope"), api.ReleaseEnv)
    {
        check(api, api.DisableTelemetryEvents(m_environment.get()));
    }

    [[nodiscard]] std::string name() const override { return "onnxruntime-" + m_version; }

    [[nodiscard]] std::unique_ptr<Session> open(const std::string& path, const SessionOptions& options) override
    {
        const Owned<OrtSessionOptions> settings(get<OrtSessionOptions*>(m_api, m_api.CreateSessionOptions),
                                                m_api.ReleaseSessionOptions);
        check(m_api, m_api.SetIntraOpNumThreads(settings.get(), options.threads));
        check(m_api, m_api.SetSessionGraphOptimizationLevel(settings.get(), ORT_ENABLE_ALL));
        Owned<OrtSession> session(
            get<OrtSession*>(m_api, m_api.CreateSession, m_environment.get(), path.c_str(), settings.get()),
            m_api.ReleaseSession);
        return std::make_unique<OrtModel>(m_api, std::move(session), options);
    }

private:
    const OrtApi& m_api;
    std::string m_version;
    Owned<OrtEnv> m_environment;
};

} // namespace

std::unique_ptr<InferenceEngine> loadOnnxRuntime()
{
    constexpr const char* remedy =
        "Unpack a release of it or run scripts/install-onnxruntime, and name its lib folder in LD_LIBRARY_PATH";
    // It is never closed, because its threads and statics last until the program ends.
    void* library = nullptr;
    for (const char* name : {"libonnxruntime.so", "libonnxruntime.so.1"}) {
        if (library == nullptr) {
            library = dlopen(name, RTLD_NOW | RTLD_LOCAL);
        }
    }
    void* entry = library != nullptr ? dlsym(library, "OrtGetApiBase") : nullptr;
    if (entry == nullptr) {
        throw std::runtime_error(fmt::format("ONNX Runtime is missing: {}. {}", dlerror(), remedy));
    }
    const OrtApiBase* base = reinterpret_cast<const OrtApiBase* (*)()>(entry)();
    const OrtApi* api = base->GetApi(apiVersion);
    if (api == nullptr) {
        throw std::runtime_error(
            fmt::format("ONNX Runtime {} is older than 1.15. {}", base->GetVersionString(), remedy));
    }
    return std::make_unique<OnnxRuntime>(*api, base->GetVersionString());
}

} // namespace accelscope::measure
