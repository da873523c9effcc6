#include "app/cluster/process.h"
#include "app/commands/command_line.h"
#include "app/deadline.h"

#include <csignal>

int main(int argc, char** argv)
{
    std::signal(SIGXFSZ, SIG_IGN); // a limit on file size is then reported like a full disk
    for (const int number : {SIGINT, SIGTERM, SIGHUP}) {
        if (std::signal(number, accelscope::endOnSignal) == SIG_IGN) {
            std::signal(number, SIG_IGN); // as under nohup
        }
    }
    accelscope::cluster::setOwnName(argv[0]);
    return accelscope::runCommandLine({argv + 1, argv + argc});
}
