#include "core/base/text.h"
#include "core/io/text_decoding.h"
#include "simulators/mobile_gpu/profile/profile_formats.h"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>

namespace accelscope::mobile_gpu {
namespace {

bool mentions(std::string_view lowerText, std::string_view word)
{
    return lowerText.find(word) != std::string_view::npos;
}

InputError delegateError(std::string_view fileName)
{
    return noKernelsError(fileName, "the whole GPU graph is one delegate row, as benchmark_model's "
                                    "--enable_op_profiling prints it, so the profile has no kernels");
}

/// Undoes what terminals and word processors do to a report: colour codes, hard spaces and long dashes.
std::string plainText(std::string_view text)
{
    std::string plain;
    while (!text.empty()) {
        const std::size_t code = std::min(text.find("\x1b["), text.size());
        plain += text.substr(0, code);
        text.remove_prefix(std::min(text.find_first_not_of("0123456789;", code + 2), text.size() - 1) + 1);
    }
    return replacedAll(replacedAll(replacedAll(plain, "\u00a0", " "), "\u2013", "-"), "\u2014", "-");
}

/// A row for a whole delegated graph. "Delegate/conv" is rather one of the kernels inside it.
bool isWholeGraph(const Kernel& kernel)
{
    const std::string name = lowerCase(kernel.name);
    return mentions(name, "delegate") && !mentions(name, "delegate/");
}

KernelList readAnyForm(const InputFile& file, const ProfileOptions& options)
{
    const std::string text = plainText(decodeText(file.name, file.content));
    if (trimmed(text).empty()) {
        throw noKernelsError(file.name, "the profile is empty, so it has no kernels");
    }
    const std::string lower = lowerCase(text);
    if (mentions(lower, "tflitegpudelegate") && !mentions(lower, "per kernel timing")) {
        throw delegateError(file.name);
    }
    for (const auto read : {readAclReport, readTfLiteReport}) {
        if (KernelList list = read(file.name, text); !list.kernels.empty()) {
            return list;
        }
    }
    if (mentions(lower, "calledtimes") || mentions(lower, "accumulated time per operation type")) {
        throw noKernelsError(file.name, "the profile has sums by type of operator, but no kernels in their order");
    }
    if (mentions(lower, "per kernel timing")) {
        throw noKernelsError(file.name, "the report lists no kernels");
    }
    return readKernelTable(file, options);
}

} // namespace

KernelList readProfile(const InputFile& file, const ProfileOptions& options)
{
    KernelList list = readAnyForm(file, options);
    if (list.kernels.empty()) {
        throw noKernelsError(file.name, "the profile has no kernels");
    }
    double totalNs = 0;
    double delegateNs = 0;
    for (const Kernel& kernel : list.kernels) {
        totalNs += static_cast<double>(kernel.timeNs);
        delegateNs += isWholeGraph(kernel) ? static_cast<double>(kernel.timeNs) : 0;
    }
    if (delegateNs > totalNs / 2) {
        throw delegateError(file.name);
    }
    if (totalNs == 0) {
        throw noKernelsError(file.name, "every kernel's time is 0");
    }
    if (totalNs > maxTimeNs) {
        throw InputError::inFile(
            file.name, 0,
            fmt::format("the kernels take more than the limit of {} s. Check the unit of the times",
                        readableNumber(maxTimeNs / 1e9, 9)));
    }
    return list;
}

std::int64_t checkedKernelNs(double ns, std::string_view fileName, std::size_t line)
{
    if (!(ns >= 0 && ns <= maxTimeNs)) {
        throw InputError::inFile(fileName, line,
                                 fmt::format("a kernel's time of {} ms is not allowed. It must be from 0 to {} s",
                                             readableNumber(ns / 1e6), readableNumber(maxTimeNs / 1e9, 9)));
    }
    return std::llround(ns);
}

void checkKernelCount(std::size_t count, std::string_view fileName)
{
    if (count > maxKernels) {
        throw InputError::inFile(fileName, 0,
                                 fmt::format("the profile has more than the limit of {} kernels. Keep one inference",
                                             readableNumber(maxKernels, 9)));
    }
}

void markLayers(std::vector<Kernel>& kernels, const std::vector<std::string>& layerKeys)
{
    for (std::size_t index = 0; index + 1 < kernels.size(); ++index) {
        kernels[index].endsLayer = layerKeys[index].empty() || layerKeys[index] != layerKeys[index + 1];
    }
}

InputError noKernelsError(std::string_view fileName, std::string_view problem)
{
    return InputError::inFile(
        fileName, 0,
        fmt::format("{}. Capture a time for each kernel: the 'Per kernel timing' report of TensorFlow Lite's "
                    "performance_profiling tool (delegates/gpu/cl/testing); the output of an ARM Compute Library "
                    "benchmark with --instruments=OPENCL_TIMESTAMPS; or a CSV with the columns name and time_us, in "
                    "the order of launch",
                    problem));
}

} // namespace accelscope::mobile_gpu
