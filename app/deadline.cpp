#include "app/deadline.h"

#include "core/io/draft.h"

#include <unistd.h>

#include <csignal>
#include <cstdlib>
#include <cstring>
#include <thread>

namespace accelscope {

void endOnSignal(int number)
{
    Draft::removeAll();
    std::signal(number, SIG_DFL);
    std::raise(number);
}

void setDeadline(const std::atomic<bool>& isDue, int status, const char* message)
{
    // A signal handler may only set a flag, so the flag is polled.
    std::thread([&isDue, status, message] {
        constexpr auto tick = std::chrono::milliseconds(50);
        constexpr auto grace = std::chrono::milliseconds(750);
        do {
            while (!isDue) {
                std::this_thread::sleep_for(tick);
            }
            std::this_thread::sleep_for(grace);
        } while (!isDue);
        [[maybe_unused]] const ssize_t written = write(STDERR_FILENO, message, std::strlen(message));
        Draft::removeAll();
        std::_Exit(status);
    }).detach();
}

} // namespace accelscope
