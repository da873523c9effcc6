#pragma once

#include "app/measure/model/inference_engine.h"

namespace accelscope::measure {

struct LabelledImage {
    std::string path;
    std::size_t label = 0;
};

struct ImageSet {
    std::vector<LabelledImage> images;
    /// If the labels are only the folders' places in sorted order, how many there are; otherwise 0.
    std::size_t sortedClasses = 0;
};

/// The defaults are ImageNet's usual ones. A model that takes bytes gets the pixels as they are.
struct Preprocessing {
    double cropShare = 0.875;
    std::vector<double> mean{0.485, 0.456, 0.406}; ///< of red, green and blue, on a scale of 0 to 1
    std::vector<double> deviation{0.229, 0.224, 0.225};
    bool isBgr = false;
};

struct Accuracy {
    std::size_t correct = 0;
    std::size_t images = 0;
    std::vector<std::string> unreadable;
};

/// The folder has a subfolder for each class. Its label is its line in `labelsPath`, if that is not empty; else its
/// name, if all are numbers; else its place in sorted order. Past `limit` images, it takes evenly spaced ones. Throws
/// InputError.
[[nodiscard]] ImageSet findImages(const std::string& folder, const std::string& labelsPath, std::size_t limit);

/// Throws std::runtime_error if the model is no classifier of these images.
[[nodiscard]] Accuracy measureAccuracy(Session& session, const ImageSet& set, const Preprocessing& preprocessing);

} // namespace accelscope::measure
