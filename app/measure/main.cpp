#include "app/measure/commands.h"

#include <array>
#include <cstdio>
#include <exception>
#include <string_view>

namespace {

struct Command {
    const char* name;
    const char* summary;
    int (*run)(int argc, char** argv);
};

constexpr std::array commands{
    Command{"flush", "Sweep the flush period on an OpenCL device, for mobile-gpu's calibration",
            accelscope::measure::runFlushCommand},
#ifdef ACCELSCOPE_MEASURE_MODEL
    Command{"model", "Time a network on this device, for edge's measurements", accelscope::measure::runModelCommand},
#endif
};

void printUsage(std::FILE* stream)
{
    std::fputs("Takes measurements on this device for accelscope.\n\n"
               "Usage: accelscope-measure COMMAND [OPTIONS]\n\nCommands:\n",
               stream);
    for (const Command& command : commands) {
        std::fprintf(stream, "  %-7s%s\n", command.name, command.summary);
    }
    std::fputs("\n'accelscope-measure COMMAND --help' lists a command's options.\n", stream);
}

} // namespace

/// Exits as accelscope does: 0 when done, 1 if something failed, and 2 for bad input.
int main(int argc, char** argv)
{
    const std::string_view word = argc > 1 ? argv[1] : "";
    if (word == "--help" || word == "-h" || word == "help") {
        printUsage(stdout);
        return 0;
    }
    for (const Command& command : commands) {
        if (word != command.name) {
            continue;
        }
        try {
            return command.run(argc - 1, argv + 1);
        } catch (const std::exception& error) {
            std::fprintf(stderr, "accelscope-measure: %s\n", error.what());
            return 1;
        }
    }
    if (argc > 1) {
        std::fprintf(stderr, "accelscope-measure: unknown command '%s'\n\n", argv[1]);
    }
    printUsage(stderr);
    return 2;
}
