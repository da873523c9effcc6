#include "app/commands/command_line.h"

int main(int argc, char** argv)
{
    return accelscope::runCommandLine({argv + 1, argv + argc});
}
