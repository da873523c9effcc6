#pragma once

#include "core/run/run.h"
#include "core/study/study.h"

#include <atomic>

namespace accelscope {

/// One way to use a file: a study of one run, or the reason why that simulator cannot take it.
struct FileOffer {
    Study study;
    std::string title;
    std::string detail; ///< what the file is taken as, or why it is refused
    bool isPossible = false;
};

struct FileOffers {
    std::optional<Run> network;    ///< the report on its layers, if it is a network
    std::vector<FileOffer> offers; ///< first those that are possible
};

/// Goes by the file's extension alone.
[[nodiscard]] bool takesFile(const Parameter& parameter, const std::string& path);

/// Tries the file on every parameter that takes its extension. Each trial is a real run, stopped after a moment: a
/// simulator that has not refused the file by then is offered.
[[nodiscard]] FileOffers offersFor(const std::string& path, const Catalog& catalog, const std::atomic<bool>& cancel);

} // namespace accelscope
