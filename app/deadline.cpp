#include "app/deadline.h"

#include <unistd.h>

#include <cstdlib>
#include <cstring>
#include <thread>

namespace accelscope {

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
        std::_Exit(status);
    }).detach();
}

} // namespace accelscope
