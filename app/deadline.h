#pragma once

#include <atomic>

namespace accelscope {

/// A signal handler that removes half-written files, and then lets the signal end the program.
void endOnSignal(int number);

/// Ends the program 0.8 s after `isDue` turns true, unless it has ended by then or `isDue` is false again. Simulators
/// stop far sooner when they are cancelled, but reading a huge file or waiting for another program's lock does not.
/// The database takes no harm from a sudden end. `isDue` and `message` must be static.
void setDeadline(const std::atomic<bool>& isDue, int status, const char* message);

} // namespace accelscope
