#include "app/measure/commands.h"
#include "app/measure/flush/flush_sweep.h"
#include "app/measure/output_file.h"

#include <CLI/CLI.hpp>

#include <fstream>
#include <iostream>
#include <sstream>

namespace accelscope::measure {
namespace {

struct Arguments {
    SweepOptions sweep;
    int device = 0;
    bool listsDevices = false;
    std::string output;
    bool isForced = false;
};

void declareOptions(CLI::App& app, Arguments& arguments)
{
    SweepOptions& sweep = arguments.sweep;
    app.add_flag("--list", arguments.listsDevices, "List the OpenCL devices, and measure nothing");
    app.add_option("--device", arguments.device, "A number from --list, which has the GPUs first")
        ->check(CLI::Range(0, 4095))
        ->capture_default_str();
    app.add_option("--kernels", sweep.kernels, "Kernels in one run")->check(CLI::Range(2, 4096))->capture_default_str();
    app.add_option("--kernel-us", sweep.kernelUs, "The lengths of kernel to aim at, with a sweep for each")
        ->delimiter(',')
        ->check(CLI::Range(1.0, 1e5))
        ->capture_default_str();
    app.add_option("--periods", sweep.periods, "Kernels between flushes; by default 1,2,3,4,6,8,12,...")
        ->delimiter(',')
        ->check(CLI::Range(1, 4096));
    app.add_option("--repeats", sweep.repeats, "Runs of each period, of which the median is kept")
        ->check(CLI::Range(1, 10000))
        ->capture_default_str();
    app.add_option("-o,--output", arguments.output, "The CSV file to write; by default, standard output");
    app.add_flag("--force", arguments.isForced, "Replace that file if it exists");
}

int refuse(const std::string& message)
{
    std::cerr << "accelscope-measure: " << message << '\n';
    return 2;
}

int measure(const Arguments& arguments, const std::string& deviceName)
{
    // Appending finds a bad path before the wait, and leaves an earlier sweep whole if this one fails.
    if (!arguments.output.empty() && !std::ofstream(arguments.output, std::ios::app)) {
        return refuse("--output: cannot write '" + arguments.output + "'");
    }
    std::cerr << "Measuring " << deviceName << '\n';
    std::ostringstream csv;
    csv << "# " << deviceName << "; medians of " << arguments.sweep.repeats << " runs\n";
    writeFlushSweep(*openDevice(static_cast<std::size_t>(arguments.device)), arguments.sweep, csv);

    if (!overwriteComplaint(arguments.output, arguments.isForced).empty()) {
        std::cout << csv.str();
        throw std::runtime_error("another program wrote '" + arguments.output +
                                 "' meanwhile, so the sweep is on standard output");
    }
    std::ofstream file;
    if (!arguments.output.empty()) {
        file.open(arguments.output);
    }
    if (!((arguments.output.empty() ? std::cout : file) << csv.str() << std::flush)) {
        throw std::runtime_error("the sweep could not be written");
    }
    return 0;
}

} // namespace

int runFlushCommand(int argc, char** argv)
{
    CLI::App app("Times a chain of kernels at each flush period on an OpenCL device. Give the CSV that it writes to\n"
                 "'accelscope run mobile-gpu calibration=FILE'.",
                 "accelscope-measure flush");
    Arguments arguments;
    declareOptions(app, arguments);
    try {
        app.parse(argc, argv);
    } catch (const CLI::ParseError& error) {
        return app.exit(error) == 0 ? 0 : 2;
    }

    if (const std::string complaint = overwriteComplaint(arguments.output, arguments.isForced); !complaint.empty()) {
        return refuse("--output: " + complaint);
    }
    const std::vector<std::string> names = deviceNames();
    if (arguments.listsDevices) {
        for (std::size_t index = 0; index < names.size(); ++index) {
            std::cout << index << ": " << names[index] << '\n';
        }
        return 0;
    }
    const auto device = static_cast<std::size_t>(arguments.device);
    if (device >= names.size()) {
        return refuse("--device: there is no device " + std::to_string(device) + ". Give 0 to " +
                      std::to_string(names.size() - 1) + "; --list names them");
    }
    return measure(arguments, names[device]);
}

} // namespace accelscope::measure
