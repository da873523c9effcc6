#pragma once

#include "tests/fuzz/targets.h"

namespace accelscope {
class Random;
}

namespace accelscope::fuzz {

struct SavedForm {
    std::string name;
    std::string bytes;
};

/// The same content as editors and Windows save it, and for a table as spreadsheets do. A table must have a header, and
/// no quoted cells.
[[nodiscard]] std::vector<SavedForm> savedForms(const std::string& clean, Form form);

/// The bytes after one to three slips: a changed byte, a piece cut out or repeated, an extreme number, a stray mark.
[[nodiscard]] std::string mutated(std::string bytes, Random& random);

} // namespace accelscope::fuzz
