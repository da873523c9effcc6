#pragma once

#include <cstdint>
#include <map>
#include <memory>
#include <string>
#include <vector>

// Failures throw std::runtime_error with the engine's own words.
namespace accelscope::measure {

struct SessionOptions {
    int threads = 1;
    std::map<std::string, std::int64_t> bindings; ///< symbolic sizes by name; an unnamed or unbound first axis is 1
};

struct InputDescription {
    enum class Type { Float32, Float16, Byte, Other };

    std::vector<std::int64_t> shape;
    Type type = Type::Other;
};

/// A model that is ready to run on the CPU, with fixed values in all its inputs.
class Session {
public:
    virtual ~Session() = default;

    [[nodiscard]] virtual InputDescription firstInput() const = 0;
    /// One value for each element. They are converted to the input's type.
    virtual void setFirstInput(const std::vector<float>& values) = 0;
    virtual void run() = 0;
    /// The values are those of the last run.
    [[nodiscard]] virtual std::vector<float> firstOutput() const = 0;
};

class InferenceEngine {
public:
    virtual ~InferenceEngine() = default;

    /// The name includes the version, as in "onnxruntime-1.24.2".
    [[nodiscard]] virtual std::string name() const = 0;
    /// The session must not outlive the engine.
    [[nodiscard]] virtual std::unique_ptr<Session> open(const std::string& path, const SessionOptions& options) = 0;
};

[[nodiscard]] std::unique_ptr<InferenceEngine> loadOnnxRuntime();

} // namespace accelscope::measure
