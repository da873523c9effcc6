#include "tests/simulators/batching/toy_machine.h"

namespace accelscope::testing {

Arguments overridden(Arguments arguments, const Arguments& changes)
{
    for (const std::string& change : changes) {
        const std::string key = change.substr(0, change.find('=') + 1);
        std::erase_if(arguments, [&key](const std::string& argument) { return argument.starts_with(key); });
        arguments.push_back(change);
    }
    return arguments;
}

Arguments toyMachine()
{
    return {"network=custom", "cell=rnn",        "depth=2",       "width=1000",      "lanes=2",
            "gate_units=1",   "dot_width=2000",  "clock_mhz=1",   "dram_gb_per_s=1", "state_bits=0",
            "arrivals=trace", "arrival_unit=ms", "lengths=t.csv", "adder_cycles=0",  "mu_cycles=0"};
}

Result playOnToyMachine(const Simulator& simulator, const std::string& rows, const Arguments& changes)
{
    return simulate(simulator, overridden(toyMachine(), changes),
                    {InputFile::fromBytes("t.csv", "time,length\n" + rows)});
}

} // namespace accelscope::testing
