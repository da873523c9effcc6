#include "core/base/text.h"
#include "simulators/mobile_gpu/profile/profile_formats.h"
#include "simulators/mobile_gpu/profile/time_column.h"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>
#include <map>

// The benchmarks print rows sorted by name, in which #N is the order of launch:
//
//     OpenCLTimestamps/[end]LAYER/KERNEL GWS[8,3136,1] LWS[4,1,1] #2:    AVG=1121306920 ms
//     OpenCLTimer/LAYER/KERNEL GWS[8,3136,1] #2:    AVG=0.2500 ms
namespace accelscope::mobile_gpu {
namespace {

constexpr std::size_t nowhere = std::string_view::npos;

/// A clock in nanoseconds can pass 2^53, so the whole units are kept apart.
struct Reading {
    std::int64_t whole = 0;
    double fraction = 0;
    double unitNs = 1;
    std::size_t line = 0;

    [[nodiscard]] double nsSince(const Reading& earlier) const
    {
        if (unitNs != earlier.unitNs) {
            return (static_cast<double>(whole) + fraction) * unitNs -
                   (static_cast<double>(earlier.whole) + earlier.fraction) * earlier.unitNs;
        }
        return (static_cast<double>(whole - earlier.whole) + (fraction - earlier.fraction)) * unitNs;
    }
};

struct Launch {
    std::string name;
    std::optional<Reading> start;
    std::optional<Reading> end;
    std::optional<Reading> duration;
    std::size_t line = 0;
};

/// Reads what follows "AVG=".
std::optional<Reading> parseReading(std::string_view text, std::size_t line)
{
    const std::size_t gap = std::min(text.find_first_not_of("0123456789.,eE+"), text.size());
    const std::string digits = replacedAll(text.substr(0, gap), ",", ".");
    const std::string_view rest = trimmed(text.substr(gap));
    const std::optional<double> unitNs = nanosecondsIn(rest.substr(0, rest.find_first_of(", \t")));
    const std::optional<double> number = parseNumber(digits);
    if (!unitNs || !number || *number > 9e18) {
        return std::nullopt;
    }
    const std::size_t point = std::min(digits.find('.'), digits.size());
    const std::optional<std::int64_t> whole = parseInteger(digits.substr(0, point));
    if (!whole || digits.find_first_of("eE") != nowhere) {
        return Reading{0, *number, *unitNs, line};
    }
    return Reading{*whole, parseNumber("0" + digits.substr(point)).value_or(0), *unitNs, line};
}

/// The product of the sizes in "GWS[8,3136,1]", or 0.
double sizeAfter(std::string_view name, std::string_view key)
{
    const std::size_t at = name.find(key);
    if (at == nowhere) {
        return 0;
    }
    name.remove_prefix(at + key.size());
    double product = 1;
    for (const std::string_view size : split(name.substr(0, name.find(']')), ',')) {
        product *= std::clamp(parseNumber(size).value_or(1), 1.0, 1e9);
    }
    return std::min(product, 1e15);
}

std::int64_t workGroupsOf(std::string_view name)
{
    constexpr double driversChoice = 64; // estimated
    const double local = sizeAfter(name, "LWS[");
    return std::llround(std::ceil(sizeAfter(name, "GWS[") / (local > 0 ? local : driversChoice)));
}

void readRow(std::string_view fileName, std::string_view text, std::size_t line,
             std::map<std::int64_t, Launch>& launches)
{
    const std::string lower = lowerCase(text);
    const std::size_t instrument = std::min(lower.find("opencltimestamps/"), lower.find("opencltimer/"));
    const std::size_t hash = lower.rfind('#');
    if (instrument == nowhere || hash == nowhere || hash < instrument) {
        return; // other instruments, and the rows that tie the GPU's clock to the host's
    }
    std::size_t nameAt = lower.find('/', instrument) + 1;
    std::string_view event;
    if (lower[nameAt] == '[' && lower.find(']', nameAt) < hash) {
        event = std::string_view(lower).substr(nameAt, lower.find(']', nameAt) + 1 - nameAt);
        nameAt += event.size();
    }
    const std::size_t average = lower.find("avg=", hash);
    const std::optional<std::int64_t> order = parseInteger(text.substr(hash + 1, text.find(':', hash) - hash - 1));
    const std::optional<Reading> reading =
        average == nowhere ? std::nullopt : parseReading(text.substr(average + 4), line);
    if (!order || !reading) {
        throw InputError::inFile(fileName, line, inQuotes(text.substr(hash)) + " is not of the form '#2: AVG=1250 us'");
    }

    const std::string_view name = trimmed(text.substr(nameAt, hash - nameAt));
    Launch& launch = launches.try_emplace(*order, Launch{.name = std::string(name), .line = line}).first->second;
    if (!equalIgnoringCase(launch.name, name)) {
        throw InputError::inFile(
            fileName, line,
            fmt::format("kernel #{} has another name on line {}. Keep the output of one network", *order, launch.line));
    }
    checkKernelCount(launches.size(), fileName);
    if (event.empty()) {
        launch.duration = reading;
    } else if (event == "[start]") {
        launch.start = reading;
    } else if (event == "[end]") {
        launch.end = reading;
    }
}

/// With `fromEnds`, a kernel counts from the end of the one before, and the first takes no time.
std::int64_t durationNs(std::string_view fileName, const Launch& launch, const Launch& previous, bool fromEnds)
{
    if (launch.duration) {
        return checkedKernelNs(launch.duration->nsSince({}), fileName, launch.duration->line);
    }
    const std::optional<Reading>& start = fromEnds ? previous.end : launch.start;
    if (!start || !launch.end) {
        throw InputError::inFile(fileName, launch.line,
                                 fmt::format("the kernel {} has no [{}] row. Capture the benchmark's whole output",
                                             inQuotes(launch.name), launch.end ? "start" : "end"));
    }
    return checkedKernelNs(launch.end->nsSince(*start), fileName, launch.end->line);
}

} // namespace

KernelList readAclReport(std::string_view fileName, std::string_view text)
{
    std::map<std::int64_t, Launch> launches;
    std::size_t line = 0;
    for (const std::string_view row : split(text, '\n')) {
        readRow(fileName, row, ++line, launches);
    }
    if (launches.empty()) {
        return {};
    }
    const bool fromEnds =
        std::ranges::none_of(launches, [](const auto& entry) { return entry.second.start || entry.second.duration; });

    KernelList list;
    std::vector<std::string> layers;
    const Launch* previous = &launches.begin()->second;
    for (const auto& [order, launch] : launches) {
        const std::size_t slash = launch.name.rfind('/');
        layers.push_back(slash == nowhere ? "" : launch.name.substr(0, slash));
        list.kernels.push_back({.name = launch.name.substr(0, launch.name.find(" GWS[")),
                                .timeNs = durationNs(fileName, launch, *previous, fromEnds),
                                .workGroups = workGroupsOf(launch.name)});
        previous = &launch;
    }
    markLayers(list.kernels, layers);

    if (fromEnds) {
        list.warnings.emplace_back("The profile has no [start] rows. Each kernel is timed from the end of the one "
                                   "before, idle time included, and the first counts as 0.");
    }
    if (std::ranges::all_of(list.kernels, [](const Kernel& kernel) { return kernel.timeNs % 1'000'000 == 0; })) {
        list.warnings.emplace_back("The profile's times are whole milliseconds, which is longer than most kernels. "
                                   "Capture it with --instruments=OPENCL_TIMESTAMPS, which prints nanoseconds.");
    }
    const auto span = static_cast<double>(launches.rbegin()->first) - static_cast<double>(launches.begin()->first);
    if (span >= static_cast<double>(launches.size())) {
        list.warnings.emplace_back("The profile's kernel numbers have gaps, so it lacks some kernels.");
    }
    return list;
}

} // namespace accelscope::mobile_gpu
