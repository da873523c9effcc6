#pragma once

#include "simulators/spatial/timeloop/architecture_reader.h"

namespace accelscope::spatial {

/// The architecture and its constraints in Timeloop's form of v0.3, which readHardware reads back as it is. The
/// hardware has only the costs that were given, so that ours follow its sizes. Each of `comments` becomes a line at the
/// head.
[[nodiscard]] std::string designText(const Hardware& hardware, bool hasLinks,
                                     const std::vector<std::string>& comments = {});
[[nodiscard]] bool isDesignText(std::string_view content);
/// Timeloop has no key for links, so only the head of a design's text can turn them off.
[[nodiscard]] bool impliesLinks(std::string_view content);

/// What the constraints say of a level's tensors. Empty if they contradict each other, or use a problem's own names.
[[nodiscard]] std::optional<KeepAndBypass> keepingOf(const Hardware& hardware, std::size_t level);
/// As Timeloop v3 spells it.
[[nodiscard]] Directive keepingDirective(const std::string& level, KeepAndBypass keeping);

} // namespace accelscope::spatial
