#include "simulators/edge/import/log_lines.h"

#include "core/base/text.h"
#include "simulators/edge/models/known_models.h"

#include <algorithm>

namespace accelscope::edge {
namespace {

using Spelling = std::pair<std::string_view, std::string_view>;
constexpr std::size_t none = std::string_view::npos;

constexpr std::array<Spelling, 13> engines{{{"ncnn net", "ncnn"},
                                            {"mnn interpreter", "mnn"},
                                            {"tnn net", "tnn"},
                                            {"paddlepredictor", "paddle-lite"},
                                            {"tflite runtime interpreter", "tflite"},
                                            {"onnx runtime session", "onnxruntime"},
                                            {"pytorch module", "pytorch"},
                                            {"model", "pytorch"},
                                            {"openvino infer request", "openvino"},
                                            {"openvino model", "openvino"},
                                            {"tensorrt runtime execution context", "tensorrt"},
                                            {"cann om network", "cann"},
                                            {"coreml model", "coreml"}}};

constexpr std::array<Spelling, 15> processors{{{"cpu", "CPU"},
                                               {"gpu", "GPU"},
                                               {"npu", "NPU"},
                                               {"xnnpack", "CPU XNNPACK"},
                                               {"onednn", "CPU oneDNN"},
                                               {"pcore", "CPU P-core"},
                                               {"ecore", "CPU E-core"},
                                               {"opencl", "GPU OpenCL"},
                                               {"opengl", "GPU OpenGL"},
                                               {"vulkan", "GPU Vulkan"},
                                               {"cuda", "GPU CUDA"},
                                               {"metal", "GPU Metal"},
                                               {"armnn gpu", "GPU Arm NN"},
                                               {"nnapi", "NNAPI"},
                                               {"qnn", "QNN"}}};

template <std::size_t Size>
std::optional<std::string> lookUp(const std::array<Spelling, Size>& spellings, std::string_view word)
{
    const auto found =
        std::ranges::find_if(spellings, [&](const Spelling& one) { return equalIgnoringCase(one.first, word); });
    return found == spellings.end() ? std::nullopt : std::optional(std::string(found->second));
}

std::string processorName(std::string_view words)
{
    return lookUp(processors, words).value_or(std::string(words));
}

/// What follows the prefix, trimmed.
std::optional<std::string_view> after(std::string_view text, std::string_view prefix)
{
    if (!text.starts_with(prefix) && !equalIgnoringCase(text.substr(0, prefix.size()), prefix)) {
        return std::nullopt;
    }
    return trimmed(text.substr(prefix.size()));
}

std::optional<std::string_view> afterUsing(std::string_view line)
{
    return after(after(line, "INFO:").value_or(line), "Using ");
}

std::optional<std::int64_t> threadCount(std::string_view text)
{
    const std::optional<std::int64_t> count = parseInteger(trimmed(text));
    return count && *count > 0 && *count <= 65536 ? count : std::nullopt;
}

/// The first word that names a number format.
std::string formatIn(std::string_view words)
{
    for (const std::string_view word : split(words, ' ')) {
        if (word.starts_with("fp") || word.starts_with("bf") || word.starts_with("int")) {
            return std::string(word);
        }
    }
    return {};
}

std::string precisionIn(std::string_view words)
{
    const std::size_t plus = words.find('+');
    std::string weights = formatIn(words.substr(0, plus));
    const std::string arithmetic = plus == none ? "" : formatIn(words.substr(plus + 1));
    if (words.find("dynamic") != none) {
        return weights + " (dynamic)";
    }
    if (arithmetic.empty() || arithmetic == weights) {
        return weights;
    }
    return weights.empty() ? arithmetic : arithmetic + " (" + weights + " weights)";
}

/// What follows "KEY =" in a line in lower case.
std::optional<std::string_view> valueOf(std::string_view line, std::string_view key)
{
    for (std::size_t at = line.find(key); at != none; at = line.find(key, at + 1)) {
        const std::size_t sign = line.find_first_not_of(" \t", at + key.size());
        const bool startsWord = at == 0 || line[at - 1] < 'a' || line[at - 1] > 'z';
        if (startsWord && sign != none && line[sign] == '=') {
            return trimmed(line.substr(sign + 1));
        }
    }
    return std::nullopt;
}

/// The unit is required: it shows that the number was not cut short.
std::optional<double> leadingMilliseconds(std::string_view text)
{
    const auto isOfNumber = [](char letter) {
        return (letter >= '+' && letter <= '9' && letter != '/') || letter == 'e';
    };
    const auto end = static_cast<std::size_t>(std::ranges::find_if_not(text, isOfNumber) - text.begin());
    if (end == text.size()) {
        return std::nullopt;
    }
    const std::optional<double> number = parseNumber(replacedAll(text.substr(0, end), ",", "."));
    const std::string_view unit = trimmed(text.substr(end));
    if (!number || unit.starts_with("ms")) {
        return number;
    }
    if (unit.starts_with("us") || unit.starts_with("\u00B5s")) {
        return *number / 1000;
    }
    return unit.starts_with('s') ? std::optional(*number * 1000) : std::nullopt;
}

} // namespace

std::optional<ModelLine> parseModelLine(std::string_view line)
{
    std::optional<std::string_view> rest = after(line, "Creating ");
    if (!rest) {
        rest = after(line, "Load ");
    }
    const std::size_t colon = rest ? rest->find(':') : none;
    if (colon == none) {
        return std::nullopt;
    }
    const std::string_view words = trimmed(rest->substr(0, colon));
    const std::optional<std::string> engine = lookUp(engines, words);
    return ModelLine{.engine = engine ? *engine : lowerCase(words),
                     .model = std::string(nameOfModelFile(trimmed(rest->substr(colon + 1)))),
                     .isKnownEngine = engine.has_value()};
}

std::optional<Configuration> parseConfiguration(std::string_view line)
{
    const std::size_t mark = line.find(">>>>>");
    if (mark == none) {
        return std::nullopt;
    }
    line.remove_prefix(std::min(line.size(), line.find_first_not_of('>', mark)));
    line = line.substr(0, line.find('<'));
    const std::size_t colon = line.find(':');
    const std::string words = lowerCase(colon == none ? line : line.substr(colon + 1));
    std::string_view processor = colon == none ? "" : trimmed(line.substr(0, colon));

    Configuration configuration{.precision = precisionIn(words)};
    if (after(processor, "PCORE") || after(processor, "ECORE")) { // as in PCORE1 and ECORE4
        configuration.threads = threadCount(processor.substr(5)).value_or(0);
        processor = processor.substr(0, 5);
    }
    configuration.processor = processorName(processor);
    for (const std::string_view converter : {"litert", "tinynn"}) {
        if (words.find(converter) != none) {
            configuration.converter = converter;
        }
    }
    return configuration;
}

std::optional<TimingLine> parseTimingLine(std::string_view line)
{
    if (line.find('=') == none) {
        return std::nullopt;
    }
    const std::string lower = lowerCase(line);
    if (const std::optional<std::string_view> median = valueOf(lower, "median")) {
        return TimingLine{leadingMilliseconds(*median)};
    }
    const bool startsAsOne = lower.starts_with("min") || lower.find("iters]") != none;
    return startsAsOne && valueOf(lower, "min") ? std::optional(TimingLine{}) : std::nullopt;
}

std::optional<std::int64_t> parseThreadsLine(std::string_view line)
{
    const std::optional<std::string_view> rest = afterUsing(line);
    if (!rest || lowerCase(*rest).find("thread") == none) {
        return std::nullopt;
    }
    const std::size_t equals = rest->rfind('=');
    return threadCount(equals != none ? rest->substr(equals + 1) : rest->substr(0, rest->find(' ')));
}

std::optional<std::string> parseBackendLine(std::string_view line)
{
    const std::optional<std::string_view> rest = afterUsing(line);
    if (!rest) {
        return std::nullopt;
    }
    const std::string lower = lowerCase(*rest);
    if (lower.ends_with(" backend")) {
        return processorName(trimmed(rest->substr(0, lower.rfind(' '))));
    }
    return lower.find("cpu thread") != none ? std::optional<std::string>("CPU") : std::nullopt;
}

std::string_view plainLine(std::string_view line, std::string& room)
{
    if (line.find('\x1B') == none && line.find('\xC2') == none) {
        return trimmed(line);
    }
    std::string plain;
    for (std::size_t code = line.find("\x1B["); code != none; code = line.find("\x1B[")) {
        plain += line.substr(0, code);
        const std::size_t last = line.find_first_not_of("0123456789;", code + 2);
        line.remove_prefix(last == none ? line.size() : last + 1);
    }
    plain += line;
    room = replacedAll(plain, "\u00A0", " ");
    return trimmed(room);
}

} // namespace accelscope::edge
