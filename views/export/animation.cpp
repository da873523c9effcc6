#include "views/export/animation.h"

#include "core/base/error.h"
#include "core/base/text.h"
#include "core/plot/output/stamp.h"
#include "views/export/figure_files.h"

#include <gif_lib.h>

#include <map>
#include <span>
#include <unordered_map>

namespace accelscope {
namespace {

constexpr int gifColours = 256;
constexpr GifPixelType unchangedPixel = gifColours - 1; ///< transparent, so the frame before shows

std::span<const QRgb> pixelsOf(const QImage& image)
{
    return {static_cast<const QRgb*>(static_cast<const void*>(image.constBits())),
            static_cast<std::size_t>(image.width()) * static_cast<std::size_t>(image.height())};
}

/// The commonest colours of some frames. Figures are flat, so their fills stay exact and only edges are rounded.
class GifPalette {
public:
    explicit GifPalette(const std::vector<QImage>& samples)
    {
        std::map<QRgb, std::int64_t> counts;
        for (const QImage& image : samples) {
            for (auto last = counts.try_emplace(0xFFFFFFFF).first; const QRgb pixel : pixelsOf(image)) {
                last = last->first == pixel ? last : counts.try_emplace(pixel).first;
                ++last->second;
            }
        }
        std::vector<std::pair<QRgb, std::int64_t>> ranked(counts.begin(), counts.end());
        std::ranges::stable_sort(ranked, std::greater(), [](const auto& entry) { return entry.second; });
        constexpr int leastDistance = 27; // Shades that no eye tells apart would crowd out rare hues.
        for (const auto& [colour, count] : ranked) {
            if (m_colours.size() < unchangedPixel &&
                (m_colours.empty() || distance(m_colours[nearest(colour)], colour) >= leastDistance)) {
                m_colours.push_back({static_cast<GifByteType>(qRed(colour)), static_cast<GifByteType>(qGreen(colour)),
                                     static_cast<GifByteType>(qBlue(colour))});
            }
        }
    }

    [[nodiscard]] std::vector<GifColorType> table() const
    {
        std::vector<GifColorType> all = m_colours;
        all.resize(gifColours);
        return all;
    }

    [[nodiscard]] GifPixelType indexOf(QRgb colour)
    {
        const auto [known, isNew] = m_indexes.try_emplace(colour);
        return isNew ? known->second = nearest(colour) : known->second;
    }

private:
    [[nodiscard]] static int distance(GifColorType a, QRgb b)
    {
        const auto square = [](int value) { return value * value; };
        return square(a.Red - qRed(b)) + square(a.Green - qGreen(b)) + square(a.Blue - qBlue(b));
    }

    [[nodiscard]] GifPixelType nearest(QRgb colour) const
    {
        const auto found =
            std::ranges::min_element(m_colours, {}, [&](GifColorType own) { return distance(own, colour); });
        return static_cast<GifPixelType>(found - m_colours.begin());
    }

    std::vector<GifColorType> m_colours;
    std::unordered_map<QRgb, GifPixelType> m_indexes;
};

/// Writes to memory, so it fails only for lack of that.
class GifWriter {
public:
    GifWriter(QSize size, GifPalette palette, const std::string& comment)
        : m_palette(std::move(palette)), m_file(EGifOpen(&m_bytes, append, nullptr), close)
    {
        require(m_file ? GIF_OK : GIF_ERROR);
        std::vector<GifColorType> colours = m_palette.table();
        const ColorMapObject map{gifColours, 8, false, colours.data()};
        EGifSetGifVersion(m_file.get(), true);
        require(EGifPutScreenDesc(m_file.get(), size.width(), size.height(), 8, 0, &map));
        constexpr std::string_view looping = "NETSCAPE2.0";
        constexpr std::array<GifByteType, 3> forEver{1, 0, 0};
        require(EGifPutExtensionLeader(m_file.get(), APPLICATION_EXT_FUNC_CODE));
        require(EGifPutExtensionBlock(m_file.get(), looping.size(), looping.data()));
        require(EGifPutExtensionBlock(m_file.get(), forEver.size(), forEver.data()));
        require(EGifPutExtensionTrailer(m_file.get()));
        require(EGifPutComment(m_file.get(), comment.c_str()));
    }

    void add(const QImage& frame)
    {
        constexpr int hundredths = 10;
        const GraphicsControlBlock control{DISPOSE_DO_NOT, false, hundredths, unchangedPixel};
        std::array<GifByteType, 4> extension{};
        EGifGCBToExtension(&control, extension.data());
        require(EGifPutExtension(m_file.get(), GRAPHICS_EXT_FUNC_CODE, extension.size(), extension.data()));
        require(EGifPutImageDesc(m_file.get(), 0, 0, frame.width(), frame.height(), false, nullptr));
        const std::span<const QRgb> pixels = pixelsOf(frame);
        const std::span<const QRgb> before = pixelsOf(m_before);
        std::vector<GifPixelType> indexes(pixels.size(), unchangedPixel);
        for (std::size_t at = 0; at < pixels.size(); ++at) {
            if (before.empty() || before[at] != pixels[at]) {
                indexes[at] = m_palette.indexOf(pixels[at]);
            }
        }
        require(EGifPutLine(m_file.get(), indexes.data(), static_cast<int>(indexes.size())));
        m_before = frame;
    }

    [[nodiscard]] std::string finish()
    {
        m_file.reset();
        return std::move(m_bytes);
    }

private:
    static int append(GifFileType* file, const GifByteType* bytes, int count)
    {
        static_cast<std::string*>(file->UserData)
            ->append(static_cast<const char*>(static_cast<const void*>(bytes)), count);
        return count;
    }
    static void close(GifFileType* file) { EGifCloseFile(file, nullptr); }
    static void require(int status)
    {
        if (status != GIF_OK) {
            throw std::runtime_error("the animation could not be encoded");
        }
    }

    std::string m_bytes;
    GifPalette m_palette;
    QImage m_before;
    std::unique_ptr<GifFileType, void (*)(GifFileType*)> m_file;
};

} // namespace

std::vector<double> animatedMoments(const Plot& plot)
{
    constexpr int mostFrames = 120;
    const PlotAxis& axis = plot.panels.front().x;
    const bool hasTimeAxis = axis.unit == "ns";
    const double start = plot.focus.momentNs.value_or(hasTimeAxis ? std::max(axis.low, 0.0) : 0);
    const double end = hasTimeAxis ? std::min(axis.high, plot.durationNs) : plot.durationNs;
    const double step = plot.focus.momentNs ? plot.stepNs : std::max(plot.stepNs, (end - start) / mostFrames);
    std::vector<double> moments{start};
    for (int frame = 1; frame < mostFrames && start + frame * step < end; ++frame) {
        moments.push_back(start + frame * step);
    }
    return moments;
}

std::string figureAsGif(const Plot& plot, const PageSize& size, const std::string& digest)
{
    if (plot.durationNs <= 0) {
        throw InputError("the figure " + inQuotes(plot.figure.name) +
                         " does not change with time, so it has no animation. Export it as .png, or choose a timeline, "
                         "a machine or a schedule");
    }
    constexpr double slidePixels = 1280;
    const double dotsPerInch = std::min(216.0, 72 * slidePixels / std::max(size.width, size.height));
    Plot moving = plot;
    const auto frameAt = [&](double ns) {
        moving.focus.momentNs = ns;
        return figureAsImage(moving, size, dotsPerInch);
    };
    const std::vector<double> moments = animatedMoments(plot);
    std::vector<QImage> samples;
    for (std::size_t frame = 0; frame < moments.size(); frame += 1 + moments.size() / 8) {
        samples.push_back(frameAt(moments[frame]));
    }
    GifWriter writer(samples.front().size(), GifPalette(samples), stampFor(digest));
    for (const double ns : moments) {
        writer.add(frameAt(ns));
    }
    return writer.finish();
}

} // namespace accelscope
