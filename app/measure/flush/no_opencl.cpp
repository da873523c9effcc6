#include "app/measure/flush/compute_device.h"

#include <stdexcept>

namespace accelscope::measure {
namespace {

constexpr const char* remedy = "this build has no OpenCL. Install its headers and loader (on Debian: apt-get install "
                               "ocl-icd-opencl-dev), then configure and build again";

} // namespace

std::vector<std::string> deviceNames()
{
    throw std::runtime_error(remedy);
}

std::unique_ptr<ComputeDevice> openDevice(std::size_t /*index*/)
{
    throw std::runtime_error(remedy);
}

} // namespace accelscope::measure
