#pragma once

#include "tests/support/simulate.h"

namespace accelscope::testing {

[[nodiscard]] Result runEdge(const Arguments& arguments, const std::vector<InputFile>& files = {});
/// With this text as the measurements.
[[nodiscard]] Result runEdgeOn(const std::string& name, const std::string& content, Arguments arguments = {});
/// With a path under the ETBench reference data as the measurements.
[[nodiscard]] Result runEdgeOnReference(const std::string& path, Arguments arguments = {});

/// Those columns of a table, with commas between cells and "; " between rows. Numbers have five significant digits.
[[nodiscard]] std::string rowsOf(const Result& result, std::string_view table, const std::vector<std::string>& columns);
/// The first warning that has these words, or else all of them after "none of: ".
[[nodiscard]] std::string warningWith(const Result& result, std::string_view words);

} // namespace accelscope::testing
