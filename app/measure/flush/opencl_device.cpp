#include "app/measure/flush/compute_device.h"
#include "core/base/statistics.h"

// Phones' drivers all have version 1.2.
#define CL_TARGET_OPENCL_VERSION 120
#ifdef __APPLE__
#include <OpenCL/cl.h>
#else
#include <CL/cl.h>
#endif

#include <algorithm>
#include <array>
#include <chrono>
#include <stdexcept>
#include <type_traits>

namespace accelscope::measure {
namespace {

constexpr std::size_t workItems = 4096;

// Each kernel reads what the one before wrote, as a network's layers do, so the driver cannot overlap them.
constexpr const char* kernelSource = R"(
__kernel void spin(__global float* values, int rounds)
{
    float value = values[get_global_id(0)];
    for (int done = 0; done < rounds; ++done) {
        value = value * 0.999f + 0.5f;
    }
    values[get_global_id(0)] = value;
})";

template <typename Handle>
using Owned = std::unique_ptr<std::remove_pointer_t<Handle>, cl_int(CL_API_CALL*)(Handle)>;

void check(cl_int status, const char* call)
{
    if (status != CL_SUCCESS) {
        throw std::runtime_error(std::string(call) + " failed with OpenCL error " + std::to_string(status));
    }
}

/// Calls one of OpenCL's constructors, whose last argument takes the status.
template <typename Handle, typename Create, typename... Arguments>
Owned<Handle> create(const char* call, cl_int(CL_API_CALL* release)(Handle), Create function, Arguments... arguments)
{
    cl_int status = CL_SUCCESS;
    Owned<Handle> owned(function(arguments..., &status), release);
    check(status, call);
    return owned;
}

std::string deviceText(cl_device_id device, cl_device_info what)
{
    std::size_t size = 0;
    check(clGetDeviceInfo(device, what, 0, nullptr, &size), "clGetDeviceInfo");
    std::string text(size, '\0');
    check(clGetDeviceInfo(device, what, size, text.data(), nullptr), "clGetDeviceInfo");
    std::erase_if(text, [](unsigned char letter) { return letter < ' '; });
    return text;
}

bool isGpu(cl_device_id device)
{
    cl_device_type type = 0;
    check(clGetDeviceInfo(device, CL_DEVICE_TYPE, sizeof(type), &type, nullptr), "clGetDeviceInfo");
    return (type & CL_DEVICE_TYPE_GPU) != 0;
}

std::vector<cl_device_id> allDevices()
{
    constexpr cl_uint most = 64;
    std::array<cl_platform_id, most> platforms{};
    cl_uint platformCount = 0;
    if (clGetPlatformIDs(most, platforms.data(), &platformCount) != CL_SUCCESS) {
        platformCount = 0; // the loader reports a lack of drivers as an error
    }
    std::vector<cl_device_id> all;
    for (cl_uint index = 0; index < std::min(platformCount, most); ++index) {
        std::array<cl_device_id, most> devices{};
        cl_uint count = 0;
        if (clGetDeviceIDs(platforms[index], CL_DEVICE_TYPE_ALL, most, devices.data(), &count) == CL_SUCCESS) {
            all.insert(all.end(), devices.begin(), devices.begin() + std::min(count, most));
        }
    }
    if (all.empty()) {
        throw std::runtime_error("no OpenCL device was found. Install the GPU's OpenCL driver, or try the command on "
                                 "the processor with PoCL (on Debian: apt-get install pocl-opencl-icd)");
    }
    std::stable_partition(all.begin(), all.end(), isGpu);
    return all;
}

cl_ulong eventTimeNs(cl_event event, cl_profiling_info what)
{
    cl_ulong time = 0;
    check(clGetEventProfilingInfo(event, what, sizeof(time), &time, nullptr), "clGetEventProfilingInfo");
    return time;
}

class OpenClDevice final : public ComputeDevice {
public:
    explicit OpenClDevice(cl_device_id device)
        : m_context(
              create("clCreateContext", clReleaseContext, clCreateContext, nullptr, 1U, &device, nullptr, nullptr)),
          m_queue(makeQueue(device, 0)), m_profiledQueue(makeQueue(device, CL_QUEUE_PROFILING_ENABLE)),
          m_values(makeValues()), m_kernel(makeKernel(device))
    {
    }

    double profileKernelUs(int rounds, int count) override
    {
        std::vector<Owned<cl_event>> events;
        for (int index = 0; index < count; ++index) {
            cl_event event = nullptr;
            enqueue(m_profiledQueue.get(), rounds, &event);
            events.emplace_back(event, clReleaseEvent);
        }
        check(clFinish(m_profiledQueue.get()), "clFinish");
        std::vector<double> times;
        for (const Owned<cl_event>& event : events) {
            const cl_ulong start = eventTimeNs(event.get(), CL_PROFILING_COMMAND_START);
            const cl_ulong end = eventTimeNs(event.get(), CL_PROFILING_COMMAND_END);
            times.push_back(end > start ? static_cast<double>(end - start) / 1e3 : 0);
        }
        return nearestQuantile(std::move(times), 0.5);
    }

    double runKernelsMs(int rounds, int count, int period) override
    {
        const auto start = std::chrono::steady_clock::now();
        for (int queued = 1; queued <= count; ++queued) {
            enqueue(m_queue.get(), rounds, nullptr);
            if (queued % period == 0 || queued == count) {
                check(clFlush(m_queue.get()), "clFlush");
            }
        }
        check(clFinish(m_queue.get()), "clFinish");
        return std::chrono::duration<double, std::milli>(std::chrono::steady_clock::now() - start).count();
    }

private:
    Owned<cl_command_queue> makeQueue(cl_device_id device, cl_command_queue_properties properties)
    {
        return create("clCreateCommandQueue", clReleaseCommandQueue, clCreateCommandQueue, m_context.get(), device,
                      properties);
    }

    Owned<cl_mem> makeValues()
    {
        std::vector<float> ones(workItems, 1);
        return create("clCreateBuffer", clReleaseMemObject, clCreateBuffer, m_context.get(),
                      cl_mem_flags{CL_MEM_READ_WRITE | CL_MEM_COPY_HOST_PTR}, ones.size() * sizeof(float), ones.data());
    }

    Owned<cl_kernel> makeKernel(cl_device_id device)
    {
        const char* source = kernelSource;
        const auto program = create("clCreateProgramWithSource", clReleaseProgram, clCreateProgramWithSource,
                                    m_context.get(), 1U, &source, nullptr);
        check(clBuildProgram(program.get(), 1, &device, "", nullptr, nullptr), "clBuildProgram");
        return create("clCreateKernel", clReleaseKernel, clCreateKernel, program.get(), "spin");
    }

    /// Engines set a kernel's arguments at every launch, so that belongs to the cost of queueing.
    void enqueue(cl_command_queue queue, cl_int rounds, cl_event* event)
    {
        cl_mem values = m_values.get();
        check(clSetKernelArg(m_kernel.get(), 0, sizeof(cl_mem), &values), "clSetKernelArg");
        check(clSetKernelArg(m_kernel.get(), 1, sizeof(rounds), &rounds), "clSetKernelArg");
        check(clEnqueueNDRangeKernel(queue, m_kernel.get(), 1, nullptr, &workItems, nullptr, 0, nullptr, event),
              "clEnqueueNDRangeKernel");
    }

    Owned<cl_context> m_context;
    Owned<cl_command_queue> m_queue;
    Owned<cl_command_queue> m_profiledQueue;
    Owned<cl_mem> m_values;
    Owned<cl_kernel> m_kernel;
};

} // namespace

std::vector<std::string> deviceNames()
{
    std::vector<std::string> names;
    for (cl_device_id device : allDevices()) {
        names.push_back(deviceText(device, CL_DEVICE_NAME) + " (" + (isGpu(device) ? "GPU" : "not a GPU") +
                        ", driver " + deviceText(device, CL_DRIVER_VERSION) + ")");
    }
    return names;
}

std::unique_ptr<ComputeDevice> openDevice(std::size_t index)
{
    return std::make_unique<OpenClDevice>(allDevices().at(index));
}

} // namespace accelscope::measure
