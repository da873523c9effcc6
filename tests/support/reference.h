#pragma once

#include "core/io/table_reader.h"

#include <string>
#include <string_view>

namespace accelscope::testing {

/// A path under the reference data, which lies in ../shared/reference beside the checkout.
[[nodiscard]] std::string referencePath(std::string_view relative);
[[nodiscard]] TextTable referenceTable(const std::string& relative);
[[nodiscard]] bool hasReferenceData();
[[nodiscard]] bool isUnderCi();

[[nodiscard]] std::string sourcePath(std::string_view relative);
/// A path in the build folder, such as "accelscope".
[[nodiscard]] std::string builtPath(std::string_view relative);

} // namespace accelscope::testing

/// Opens a Qt test that reads reference data. Without the data the test skips, but under CI it fails.
#define REQUIRE_REFERENCE_DATA()                                                                                       \
    do {                                                                                                               \
        if (!accelscope::testing::hasReferenceData()) {                                                                \
            QVERIFY2(!accelscope::testing::isUnderCi(), "CI needs the reference data in ../shared/reference");         \
            QSKIP("the reference data (../shared/reference) is not beside this checkout");                             \
        }                                                                                                              \
    } while (false)
