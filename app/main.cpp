#include "app/cluster/process.h"
#include "app/commands/command_line.h"

#include <csignal>

int main(int argc, char** argv)
{
    std::signal(SIGXFSZ, SIG_IGN); // a limit on file size is then reported like a full disk
    accelscope::cluster::setOwnName(argv[0]);
    return accelscope::runCommandLine({argv + 1, argv + argc});
}
