#include "core/base/statistics.h"
#include "core/base/text.h"
#include "simulators/mobile_gpu/profile/profile_formats.h"
#include "simulators/mobile_gpu/profile/time_column.h"

#include <fmt/core.h>

#include <algorithm>

// Under a heading "Per kernel timing(N kernels):", each kernel has a line in one of three spellings:
//
//     NAME - 1.04 ms
//     NAME - 1.04 ms, 12.5 Gbyte/s, 230.1 Gflops
//     NAME; 1.04 ms; 12.5 Gb/s; 230.1 Gflops
namespace accelscope::mobile_gpu {
namespace {

constexpr std::string_view heading = "per kernel timing";

struct TimedName {
    std::string_view name;
    double ns = 0;
};

std::optional<TimedName> parseKernelLine(std::string_view line)
{
    const auto isBlank = [](char letter) { return letter == ' ' || letter == '\t'; };
    for (std::size_t at = 1; at + 1 < line.size(); ++at) {
        if (line[at] == ';' || (line[at] == '-' && isBlank(line[at - 1]) && isBlank(line[at + 1]))) {
            if (const std::optional<double> ns = leadingTimeNs(line.substr(at + 1))) {
                return TimedName{trimmed(line.substr(0, at)), *ns};
            }
        }
    }
    return std::nullopt;
}

/// The kernels of one node, such as Winograd's three, have its number as their second word.
std::string nodeOf(const Kernel& kernel)
{
    const std::vector<std::string_view> words = split(kernel.name, ' ');
    return words.size() > 1 && parseInteger(words[1]) ? std::string(words[1]) : "";
}

struct Report {
    std::vector<Kernel> kernels;
    std::optional<std::int64_t> announced; ///< the heading's count
    std::size_t badLine = 0;               ///< the first that is no kernel
    std::string badText;

    [[nodiscard]] bool isShort() const { return announced && std::ssize(kernels) < *announced; }
};

class ReportReader {
public:
    explicit ReportReader(std::string_view fileName) : m_fileName(fileName) {}

    void read(std::string_view line, std::size_t number)
    {
        const std::string lower = lowerCase(line);
        if (const std::size_t at = lower.find(heading); at != std::string_view::npos) {
            begin(line, at);
        } else if (lower.find("accumulated time") != std::string_view::npos ||
                   lower.find("ideal total time") != std::string_view::npos) {
            m_isInReport = false;
        } else if (m_isInReport) {
            readKernel(withoutLogPrefix(line), number);
        }
    }

    std::vector<Report> finish()
    {
        for (const Report& report : m_reports) {
            if (report.badLine > 0 && !report.kernels.empty() && (report.isShort() || !report.announced)) {
                throw InputError::inFile(m_fileName, report.badLine,
                                         inQuotes(report.badText) + " is not a kernel, such as 'relu 1 - 0.25 ms'");
            }
        }
        std::erase_if(m_reports, [](const Report& report) { return report.kernels.empty(); });
        return std::move(m_reports);
    }

private:
    void begin(std::string_view line, std::size_t at)
    {
        if (!m_hasHeading) {
            m_reports.clear(); // what stands before the first heading is the tool's other output
        }
        m_hasHeading = true;
        m_isInReport = true;
        m_prefix = line.substr(0, at);
        const std::string_view rest = line.substr(std::min(line.find('(', at), line.size() - 1) + 1);
        m_reports.push_back({.announced = parseInteger(rest.substr(0, rest.find(' ')))});
    }

    /// Android's log starts every line with a time and a tag, of one width.
    [[nodiscard]] std::string_view withoutLogPrefix(std::string_view line) const
    {
        const bool hasPrefix = m_prefix.ends_with(": ") && line.substr(0, m_prefix.size()).ends_with(": ");
        return trimmed(hasPrefix ? line.substr(std::min(m_prefix.size(), line.size())) : line);
    }

    void readKernel(std::string_view line, std::size_t number)
    {
        Report& report = m_reports.back();
        const std::ptrdiff_t semicolons = std::ranges::count(line, ';');
        if (const std::optional<TimedName> kernel = parseKernelLine(line)) {
            if (!m_hasHeading && report.kernels.empty() && m_semicolonsAbove > 0 && m_semicolonsAbove == semicolons) {
                m_isInReport = false; // the line above is the header of a table, whose numbers follow other rules
                return;
            }
            report.kernels.push_back({std::string(kernel->name), checkedKernelNs(kernel->ns, m_fileName, number)});
            checkKernelCount(report.kernels.size(), m_fileName);
        } else if (line.starts_with("-----")) {
            m_isInReport = report.kernels.empty();
        } else if (report.badLine == 0 && line.find_first_not_of(". ") != std::string_view::npos &&
                   (m_hasHeading || !report.kernels.empty())) {
            report.badLine = number;
            report.badText = line;
        }
        if (!line.empty()) {
            m_semicolonsAbove = semicolons;
        }
    }

    std::string_view m_fileName;
    std::vector<Report> m_reports{1}; ///< the first takes kernel lines that were pasted without their heading
    std::string_view m_prefix;
    std::ptrdiff_t m_semicolonsAbove = 0;
    bool m_hasHeading = false;
    bool m_isInReport = true;
};

bool haveSameKernels(const Report& a, const Report& b)
{
    return std::ranges::equal(a.kernels, b.kernels, {}, &Kernel::name, &Kernel::name);
}

} // namespace

KernelList readTfLiteReport(std::string_view fileName, std::string_view text)
{
    ReportReader reader(fileName);
    std::size_t number = 0;
    for (const std::string_view line : split(text, '\n')) {
        reader.read(line, ++number);
    }
    std::vector<Report> reports = reader.finish();
    if (reports.empty()) {
        return {};
    }

    const Report last = reports.back();
    KernelList list{.kernels = last.kernels};
    if (std::erase_if(reports, [&](const Report& report) { return !haveSameKernels(report, last); }) > 0) {
        list.warnings.emplace_back("The profile has reports of different networks. Only the last network is used.");
    }
    if (last.announced && *last.announced != std::ssize(last.kernels)) {
        list.warnings.push_back(fmt::format("The profile's heading announces {} kernels, but it lists {}.",
                                            *last.announced, last.kernels.size()));
    }
    std::vector<std::string> nodes;
    std::vector<std::int64_t> times(reports.size());
    for (std::size_t index = 0; index < list.kernels.size(); ++index) {
        std::ranges::transform(reports, times.begin(), [&](const Report& one) { return one.kernels[index].timeNs; });
        list.kernels[index].timeNs = median(times);
        nodes.push_back(nodeOf(list.kernels[index]));
    }
    markLayers(list.kernels, nodes);
    return list;
}

} // namespace accelscope::mobile_gpu
