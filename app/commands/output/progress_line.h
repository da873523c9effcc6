#pragma once

#include <unistd.h>

#include <cstdio>
#include <string>
#include <utility>

namespace accelscope {

/// A line on a terminal that rewrites itself. Elsewhere it prints nothing.
class ProgressLine {
public:
    [[nodiscard]] static bool isSeen() { return isatty(STDERR_FILENO) != 0; }

    void show(const std::string& text)
    {
        if (isSeen()) {
            m_isShown = true;
            std::fputs(("\r" + text + "\033[K").c_str(), stderr);
        }
    }

    void clear()
    {
        if (std::exchange(m_isShown, false)) {
            std::fputs("\r\033[K", stderr);
        }
    }

private:
    bool m_isShown = false;
};

} // namespace accelscope
