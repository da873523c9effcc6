// libFuzzer's entry points. It passes over options that start with two dashes, so these are ours:
//
//     accelscope_fuzz --list                         the targets' names
//     accelscope_fuzz --target=NAME --seeds=FOLDER   writes the target's seeds and past findings there
//     accelscope_fuzz --target=NAME [-option=...] CORPUS...

#include "core/base/error.h"
#include "core/io/files.h"
#include "tests/fuzz/targets.h"

#include <fmt/core.h>

#include <cstdlib>

using namespace accelscope;

namespace {

const fuzz::Target* chosen = nullptr;

void writeSeeds(std::string_view folder)
{
    int number = 0;
    for (const std::vector<std::string>& inputs : {chosen->seeds(), chosen->findings()}) {
        for (const std::string& input : inputs) {
            writeFile(fmt::format("{}/seed-{}", folder, ++number), input);
        }
    }
}

void takeOption(std::string_view option)
{
    const std::string_view value = option.substr(option.find('=') + 1);
    if (option == "--list") {
        for (const fuzz::Target& target : fuzz::allTargets()) {
            fmt::print("{}\n", target.name);
        }
        std::exit(0);
    } else if (option.starts_with("--target=")) {
        chosen = &fuzz::targetNamed(value);
    } else if (option.starts_with("--seeds=") && chosen != nullptr) {
        writeSeeds(value);
        std::exit(0);
    }
}

} // namespace

extern "C" int LLVMFuzzerInitialize(const int* count, char*** arguments)
{
    try {
        for (int index = 1; index < *count; ++index) {
            takeOption((*arguments)[index]);
        }
        if (chosen == nullptr) {
            throw InputError("give --target=NAME. --list has the names");
        }
    } catch (const InputError& error) {
        fmt::print(stderr, "{}\n", error.what());
        std::exit(2);
    }
    return 0;
}

extern "C" int LLVMFuzzerTestOneInput(const char* bytes, std::size_t size)
{
    static_cast<void>(fuzz::orRefused([&] { return chosen->read({bytes, size}); }));
    return 0;
}
