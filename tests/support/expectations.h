#pragma once

#include "tests/support/simulate.h"

#include <cmath>

namespace accelscope::testing {

/// Whether the value differs from the expected one by at most that share of it.
inline bool isNear(double value, double expected, double share)
{
    return std::abs(value - expected) <= share * std::abs(expected);
}

inline std::string asText(std::string_view text)
{
    return std::string(text);
}

} // namespace accelscope::testing

/// Checks that some text holds a phrase, and shows the text if it does not.
#define VERIFY_CONTAINS(text, phrase)                                                                                  \
    do {                                                                                                               \
        const std::string whole = accelscope::testing::asText(text);                                                   \
        QVERIFY2(whole.find(phrase) != std::string::npos, whole.c_str());                                              \
    } while (false)

/// Checks that an expression throws an InputError whose message holds the phrase.
#define VERIFY_REFUSED(expression, phrase)                                                                             \
    VERIFY_CONTAINS(accelscope::testing::inputErrorOf([&] { static_cast<void>(expression); }), phrase)
