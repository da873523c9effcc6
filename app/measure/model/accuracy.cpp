#include "app/measure/model/accuracy.h"

#include "app/measure/model/images.h"
#include "core/base/error.h"
#include "core/base/text.h"
#include "core/io/files.h"
#include "core/io/text_decoding.h"
#include "core/workload/tensor_shape.h"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>
#include <filesystem>
#include <iostream>

namespace accelscope::measure {
namespace {

namespace fs = std::filesystem;

template <typename Keep>
std::vector<fs::path> sortedEntries(const fs::path& folder, const Keep& keep)
{
    std::vector<fs::path> paths;
    for (const fs::directory_entry& entry : fs::directory_iterator(folder)) {
        if (!entry.path().filename().string().starts_with('.') && keep(entry)) {
            paths.push_back(entry.path());
        }
    }
    std::ranges::sort(paths);
    return paths;
}

bool isImage(const fs::directory_entry& entry)
{
    const std::string extension = lowerCase(entry.path().extension().string());
    return extension == ".jpg" || extension == ".jpeg" || extension == ".png" || extension == ".bmp";
}

/// A line names its class as a whole, or by its first word, as in "n01440764 tench".
std::map<std::string, std::size_t> readLabels(const std::string& path)
{
    const std::string text = decodeText(path, readFile(path));
    std::vector<std::string> lines;
    for (const std::string_view line : split(text, '\n')) {
        if (!trimmed(line).empty()) {
            lines.push_back(lowerCase(trimmed(line)));
        }
    }
    std::map<std::string, std::size_t> labels;
    for (std::size_t index = 0; index < lines.size(); ++index) {
        labels.emplace(lines[index], index);
    }
    for (std::size_t index = 0; index < lines.size(); ++index) {
        labels.emplace(lines[index].substr(0, lines[index].find_first_of(" \t,")), index);
    }
    return labels;
}

std::optional<std::size_t> numberOf(const fs::path& folder)
{
    const std::optional<std::int64_t> number = parseInteger(folder.filename().string());
    return number && *number >= 0 ? std::optional(static_cast<std::size_t>(*number)) : std::nullopt;
}

struct Layout {
    int width = 0;
    int height = 0;
    bool isPlanar = true;
    bool takesBytes = false;
    std::size_t batch = 1;
};

Layout layoutOf(const InputDescription& input)
{
    const TensorShape& shape = input.shape;
    if (shape.size() != 4 || (shape[1] != 3 && shape[3] != 3) || elementCount(shape) == 0 ||
        input.type == InputDescription::Type::Other) {
        throw std::runtime_error(
            fmt::format("its first input ({}) is not a colour image of floats or bytes", shapeText(shape)));
    }
    const bool isPlanar = shape[1] == 3;
    return {.width = static_cast<int>(shape[isPlanar ? 3 : 2]),
            .height = static_cast<int>(shape[isPlanar ? 2 : 1]),
            .isPlanar = isPlanar,
            .takesBytes = input.type == InputDescription::Type::Byte,
            .batch = static_cast<std::size_t>(shape[0])};
}

/// The image is the first of the batch, and the others are 0.
std::vector<float> inputOf(const std::vector<std::uint8_t>& pixels, const Layout& layout, const Preprocessing& how)
{
    std::vector<float> values(pixels.size() * layout.batch);
    for (std::size_t index = 0; index < pixels.size(); ++index) {
        const std::size_t pixel = index / 3;
        const std::size_t colour = index % 3;
        const std::size_t channel = how.isBgr ? 2 - colour : colour;
        const double value =
            layout.takesBytes ? pixels[index] : (pixels[index] / 255.0 - how.mean[colour]) / how.deviation[colour];
        values[layout.isPlanar ? channel * (pixels.size() / 3) + pixel : pixel * 3 + channel] =
            static_cast<float>(value);
    }
    return values;
}

void checkClasses(std::size_t classes, const ImageSet& set, const LabelledImage& image)
{
    if (set.sortedClasses > 0 && set.sortedClasses != classes) {
        throw std::runtime_error(fmt::format("it has {} classes, but there are {} folders, so their order does not "
                                             "give the labels. Give --labels, or name each folder by its class number",
                                             classes, set.sortedClasses));
    }
    if (image.label >= classes) {
        throw std::runtime_error(
            fmt::format("it has {} classes, but {} is of class {}", classes, image.path, image.label));
    }
}

} // namespace

ImageSet findImages(const std::string& folder, const std::string& labelsPath, std::size_t limit)
{
    const auto classes = sortedEntries(folder, [](const fs::directory_entry& entry) { return entry.is_directory(); });
    const auto labels = labelsPath.empty() ? std::map<std::string, std::size_t>() : readLabels(labelsPath);
    const bool areNumbers =
        std::ranges::all_of(classes, [](const fs::path& path) { return numberOf(path).has_value(); });
    std::vector<LabelledImage> all;
    for (std::size_t index = 0; index < classes.size(); ++index) {
        std::size_t label = areNumbers ? *numberOf(classes[index]) : index;
        if (!labelsPath.empty()) {
            const std::string name = classes[index].filename().string();
            const auto found = labels.find(lowerCase(name));
            if (found == labels.end()) {
                throw InputError::inFile(labelsPath, 0, fmt::format("no line names the folder {}", inQuotes(name)));
            }
            label = found->second;
        }
        for (const fs::path& path : sortedEntries(classes[index], isImage)) {
            all.push_back({path.string(), label});
        }
    }
    if (all.empty()) {
        throw InputError::inFile(folder, 0, "expected a subfolder for each class, with .jpg, .png or .bmp images");
    }
    ImageSet set{.sortedClasses = labelsPath.empty() && !areNumbers ? classes.size() : 0};
    const std::size_t count = std::min(limit, all.size());
    for (std::size_t index = 0; index < count; ++index) {
        set.images.push_back(all[index * all.size() / count]);
    }
    return set;
}

Accuracy measureAccuracy(Session& session, const ImageSet& set, const Preprocessing& preprocessing)
{
    constexpr std::size_t progressStep = 1000;
    const Layout layout = layoutOf(session.firstInput());
    Accuracy accuracy;
    for (const LabelledImage& image : set.images) {
        const auto pixels = readCentreCrop(image.path, layout.width, layout.height, preprocessing.cropShare);
        if (!pixels) {
            accuracy.unreadable.push_back(image.path);
            continue;
        }
        session.setFirstInput(inputOf(*pixels, layout, preprocessing));
        session.run();
        std::vector<float> scores = session.firstOutput();
        scores.resize(scores.size() / layout.batch);
        checkClasses(scores.size(), set, image);
        const auto best = std::ranges::max_element(scores);
        if (!std::isnan(*best) && static_cast<std::size_t>(best - scores.begin()) == image.label) {
            ++accuracy.correct;
        }
        if (++accuracy.images % progressStep == 0) {
            std::cerr << fmt::format("  {} of {} images\n", accuracy.images, set.images.size());
        }
    }
    return accuracy;
}

} // namespace accelscope::measure
