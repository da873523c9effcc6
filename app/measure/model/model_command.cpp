#include "app/measure/commands.h"
#include "app/measure/model/images.h"
#include "app/measure/model/model_report.h"
#include "app/measure/output_file.h"
#include "core/base/error.h"
#include "core/base/text.h"

#include <CLI/CLI.hpp>
#include <fmt/core.h>

#include <filesystem>
#include <fstream>
#include <iostream>
#include <set>

namespace accelscope::measure {
namespace {

namespace fs = std::filesystem;

struct Arguments {
    std::vector<std::string> files;
    std::string output;
    bool isForced = false;
    std::vector<int> threads{1};
    TimingOptions timing;
    std::string device;
    std::string precision;
    std::vector<std::string> bindings;
    std::string images;
    std::string labels;
    std::size_t maxImages = 1'000'000;
    Preprocessing preprocessing;
    std::string sensor;
    double idleSeconds = 1;
};

/// Unlike CLI::Range, it refuses "nan".
CLI::Validator between(double low, double high)
{
    const auto check = [low, high](const std::string& text) {
        const std::optional<double> number = parseNumber(text);
        return number && *number >= low && *number <= high
                   ? std::string()
                   : fmt::format("{} is not a number from {} to {}", inQuotes(text), low, high);
    };
    return {check, ""};
}

void declareOptions(CLI::App& app, Arguments& arguments)
{
    const auto number = [&app](const char* name, auto& target, const char* help, double low, double high) {
        return app.add_option(name, target, help)->check(between(low, high))->capture_default_str();
    };
    app.add_option("files", arguments.files, "ONNX files, or folders of them")->required()->check(CLI::ExistingPath);
    app.add_option("-o,--output", arguments.output, "The CSV file to write; by default, standard output");
    app.add_flag("--force", arguments.isForced, "Replace that file if it exists");
    number("--threads", arguments.threads, "Thread counts, as in 1,2,4", 1, 1024)
        ->delimiter(',')
        ->allow_extra_args(false);
    number("--warmup", arguments.timing.warmUpSeconds, "Seconds of runs that are not timed", 0, 3600);
    number("--seconds", arguments.timing.seconds, "Seconds of timed runs, of which there are at least five", 0, 3600);
    app.add_option("--runs", arguments.timing.runs, "So many timed runs instead")->check(between(1, 1e7));
    app.add_option("--device", arguments.device, "This device's name; by default, its board's or its processor's");
    app.add_option("--precision", arguments.precision, "The models' number format; by default, told from each file");
    app.add_option("--bind", arguments.bindings, "A size that the inputs leave open, as in sequence=128")
        ->delimiter(',')
        ->allow_extra_args(false);

    CLI::Option* images = app.add_option("--images", arguments.images,
                                         "Measure top-1 accuracy on a folder with a subfolder for each class")
                              ->check(CLI::ExistingDirectory);
    app.add_option("--labels", arguments.labels, "The subfolders' names, one to a line, in the order of the classes")
        ->check(CLI::ExistingFile)
        ->needs(images);
    app.add_option("--max-images", arguments.maxImages, "Use so many, evenly spaced")->check(between(1, 1e9));
    Preprocessing& how = arguments.preprocessing;
    number("--crop", how.cropShare, "The share of an image's shorter side that the model sees", 0.1, 1);
    number("--mean", how.mean, "Of red, green and blue, on a scale of 0 to 1", -1e3, 1e3)
        ->delimiter(',')
        ->allow_extra_args(false);
    number("--std", how.deviation, "Their standard deviations", 1e-6, 1e3)->delimiter(',')->allow_extra_args(false);
    app.add_flag("--bgr", how.isBgr, "The model takes blue first");

    app.add_option("--sensor", arguments.sensor,
                   "A RAPL or hwmon file of energy or power, or a folder to search; by default, /sys/class");
    number("--idle", arguments.idleSeconds, "Seconds to measure idle power, which is taken off; 0 keeps it in", 0,
           3600);
}

std::map<std::string, std::int64_t> parseBindings(const std::vector<std::string>& texts)
{
    std::map<std::string, std::int64_t> bindings;
    for (const std::string& text : texts) {
        const std::size_t sign = text.rfind('=');
        const auto size = sign == std::string::npos || sign == 0 ? std::nullopt : parseInteger(text.substr(sign + 1));
        if (!size || *size < 0) {
            throw InputError::inParameter("--bind", inQuotes(text) + " is not NAME=SIZE, as in sequence=128");
        }
        bindings[text.substr(0, sign)] = *size;
    }
    return bindings;
}

void spreadOverColours(std::string_view option, std::vector<double>& values)
{
    if (values.size() != 1 && values.size() != 3) {
        throw InputError::inParameter(option, "give one number, or three for red, green and blue");
    }
    values.resize(3, double{values.front()});
}

std::vector<std::string> modelFiles(const std::vector<std::string>& paths)
{
    std::vector<std::string> files;
    for (const std::string& path : paths) {
        if (!fs::is_directory(path)) {
            files.push_back(path);
            continue;
        }
        std::set<std::string> members;
        for (const fs::directory_entry& entry : fs::directory_iterator(path)) {
            if (lowerCase(entry.path().extension().string()) == ".onnx") {
                members.insert(entry.path().string());
            }
        }
        if (members.empty()) {
            throw InputError::inFile(path, 0, "this folder has no .onnx file");
        }
        files.insert(files.end(), members.begin(), members.end());
    }
    return files;
}

/// Measures one model after another.
class Bench {
public:
    explicit Bench(Arguments arguments)
        : m_arguments(std::move(arguments)), m_bindings(parseBindings(m_arguments.bindings)),
          m_meter(PowerMeter::find(m_arguments.sensor.empty() ? "/sys/class" : m_arguments.sensor))
    {
        spreadOverColours("--mean", m_arguments.preprocessing.mean);
        spreadOverColours("--std", m_arguments.preprocessing.deviation);
        if (!m_meter && !m_arguments.sensor.empty() && !fs::is_directory(m_arguments.sensor)) {
            throw InputError::inParameter("--sensor", "no number can be read from " + inQuotes(m_arguments.sensor));
        }
        m_engine = loadOnnxRuntime();
        if (!m_arguments.images.empty()) {
            requireImageSupport();
            m_images = findImages(m_arguments.images, m_arguments.labels, m_arguments.maxImages);
        }
        if (m_arguments.device.empty()) {
            m_arguments.device = thisDevice();
        }
    }

    void begin()
    {
        std::cerr << fmt::format("Measuring {} with {}\n", m_arguments.device, m_engine->name());
        if (!m_meter) {
            std::cerr << "No RAPL or hwmon counter can be read (RAPL's needs root), so power and energy stay empty\n";
            return;
        }
        std::cerr << fmt::format("Power is from {}\n", m_meter->description());
        m_idleW = m_arguments.idleSeconds > 0 ? measureIdleW(*m_meter, m_arguments.idleSeconds) : std::nullopt;
    }

    /// Writes a line for each thread count, and returns whether the engine ran the model.
    bool measure(const std::string& path, std::ostream& out)
    {
        ReportRow row = describeModel(path, m_bindings);
        row.setup.device = m_arguments.device;
        row.setup.processor = "CPU";
        row.setup.engine = m_engine->name();
        if (!m_arguments.precision.empty()) {
            row.setup.precision = m_arguments.precision;
        }
        row.idleW = m_idleW;
        bool isFirst = true;
        for (const int threads : std::set<int>(m_arguments.threads.begin(), m_arguments.threads.end())) {
            row.setup.threads = threads;
            try {
                measureOn(path, isFirst, row);
            } catch (const std::runtime_error& error) {
                row.timing.reset();
                row.note = fmt::format("rejected by ONNX Runtime: {}", error.what());
                std::cerr << fmt::format("  {}\n", row.note);
                out << reportLine(row) << std::flush;
                return !isFirst;
            }
            out << reportLine(row) << std::flush;
            isFirst = false;
        }
        return true;
    }

private:
    void measureOn(const std::string& path, bool isFirst, ReportRow& row)
    {
        const std::unique_ptr<Session> session =
            m_engine->open(path, {.threads = static_cast<int>(row.setup.threads), .bindings = m_bindings});
        if (row.setup.precision.empty()) {
            row.setup.precision = session->firstInput().type == InputDescription::Type::Float16 ? "fp16" : "fp32";
        }
        row.timing = timeSession(*session, m_arguments.timing, m_meter ? &*m_meter : nullptr);
        const std::optional<double> powerW = row.powerW();
        std::cerr << fmt::format("  {}, {} thread{}: median {:.4g} ms ({:.4g} to {:.4g} in {} runs){}\n",
                                 row.setup.precision, row.setup.threads, row.setup.threads == 1 ? "" : "s",
                                 row.timing->medianMs, row.timing->minMs, row.timing->maxMs, row.timing->runs,
                                 powerW ? fmt::format(", {:.3g} W", *powerW) : "");
        if (!isFirst) {
            return;
        }
        takeName(row);
        if (m_images) {
            scoreImages(*session, row);
        }
        if (!row.note.empty()) {
            std::cerr << fmt::format("  {}\n", row.note);
        }
    }

    /// Two files of one name and format would read as a repeated measurement.
    void takeName(ReportRow& row)
    {
        const int uses = ++m_names[edge::modelKey(row.model.name + "\n" + row.setup.precision)];
        if (uses > 1) {
            row.model.name += fmt::format(" ({})", uses);
            std::cerr << fmt::format("  an earlier model has its name, so it is called {}\n", inQuotes(row.model.name));
        }
    }

    void scoreImages(Session& session, ReportRow& row)
    {
        try {
            row.accuracy = measureAccuracy(session, *m_images, m_arguments.preprocessing);
        } catch (const std::runtime_error& error) {
            row.note += fmt::format("{}no accuracy, because {}", row.note.empty() ? "" : "; ", error.what());
            return;
        }
        std::cerr << fmt::format("  top-1: {} of {} images\n", row.accuracy->correct, row.accuracy->images);
        if (!row.accuracy->unreadable.empty()) {
            std::cerr << fmt::format("  left out {} that cannot be decoded, such as {}\n",
                                     row.accuracy->unreadable.size(), row.accuracy->unreadable.front());
        }
    }

    Arguments m_arguments;
    std::map<std::string, std::int64_t> m_bindings;
    std::optional<PowerMeter> m_meter;
    std::optional<double> m_idleW;
    std::unique_ptr<InferenceEngine> m_engine;
    std::optional<ImageSet> m_images;
    std::map<std::string, int> m_names;
};

int measureAll(const Arguments& arguments)
{
    const std::vector<std::string> files = modelFiles(arguments.files);
    if (lowerCase(arguments.output).ends_with(".onnx")) {
        throw InputError::inParameter("--output", inQuotes(arguments.output) + " would overwrite a model; give a .csv");
    }
    if (const std::string complaint = overwriteComplaint(arguments.output, arguments.isForced); !complaint.empty()) {
        throw InputError::inParameter("--output", complaint);
    }
    Bench bench(arguments);
    std::ofstream file;
    if (!arguments.output.empty()) {
        file.open(arguments.output);
        if (!file) {
            throw InputError::inParameter("--output", "cannot write " + inQuotes(arguments.output));
        }
    }
    // Each line is written at once, so that an interrupted session keeps what it has measured.
    std::ostream& out = arguments.output.empty() ? std::cout : file;
    out << reportHeader() << std::flush;
    bench.begin();
    std::vector<std::string> rejected;
    for (std::size_t index = 0; index < files.size(); ++index) {
        std::cerr << fmt::format("[{}/{}] {}\n", index + 1, files.size(), files[index]);
        if (!bench.measure(files[index], out)) {
            rejected.push_back(files[index]);
        }
        if (!out) {
            throw std::runtime_error("the measurements could not be written");
        }
    }
    std::cerr << fmt::format("Measured {} of {} models{}{}\n", files.size() - rejected.size(), files.size(),
                             rejected.empty() ? "" : "; rejected: ", joined(rejected, ", "));
    return rejected.size() < files.size() ? 0 : 1;
}

} // namespace

int runModelCommand(int argc, char** argv)
{
    CLI::App app("Times ONNX models on this device's CPU with ONNX Runtime. Give the CSV that it writes to\n"
                 "'accelscope run edge measurements=FILE'.",
                 "accelscope-measure model");
    Arguments arguments;
    declareOptions(app, arguments);
    try {
        app.parse(argc, argv);
        return measureAll(arguments);
    } catch (const CLI::ParseError& error) {
        return app.exit(error) == 0 ? 0 : 2;
    } catch (const InputError& error) {
        std::cerr << "accelscope-measure: " << error.what() << '\n';
        return 2;
    }
}

} // namespace accelscope::measure
