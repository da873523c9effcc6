// Do energy, area and DRAM time agree with Accelergy, the Eyeriss chip, `systolic` and a played trace? Each test prints
// the figures of docs/validation.md.

#include "core/base/text.h"
#include "core/io/files.h"
#include "core/io/table_reader.h"
#include "core/run/local_context.h"
#include "simulators/simulators.h"
#include "simulators/spatial/setup/config.h"
#include "simulators/spatial/spatial_simulator.h"
#include "tests/simulators/spatial/spatial_examples.h"
#include "tests/support/reference.h"
#include "tests/support/result_tables.h"

#include <QTest>

#include <fmt/core.h>

#include <cmath>

using namespace accelscope;
using namespace accelscope::spatial;
using namespace accelscope::testing;

namespace {

double errorOf(double ours, double theirs)
{
    return ours / theirs - 1;
}

void print(const std::string& line)
{
    qInfo("%s", line.c_str());
}

std::string accelergyFile(const std::string& name)
{
    QFETCH(QString, design);
    return referencePath("technology/accelergy/" + design.toStdString() + "/" + name);
}

Arguments accelergyDesign(bool hasTables)
{
    Arguments arguments{"arch=" + accelergyFile("arch.yaml"), "workload=" + accelergyFile("prob.yaml"),
                        "mapping=" + accelergyFile("map.yaml")};
    if (hasTables) {
        arguments.insert(arguments.end(), {"ert=" + accelergyFile("ERT.yaml"), "art=" + accelergyFile("ART.yaml")});
    }
    return arguments;
}

void addAccelergyRows()
{
    QTest::addColumn<QString>("design");
    for (const char* design : {"eyeriss", "simba", "weight_stationary"}) {
        QTest::newRow(design) << design;
    }
}

/// The number between two marks.
double numberBetween(std::string_view text, std::string_view before, std::string_view after)
{
    text.remove_prefix(text.rfind(before) + before.size());
    return parseNumber(trimmed(text.substr(0, text.find(after)))).value();
}

double ofEyeriss(const std::string& scope, std::string_view quantity)
{
    static const TextTable chips = referenceTable("technology/chips.csv");
    for (std::size_t row = 0; row < chips.rowCount(); ++row) {
        if (chips.cell(row, 0) == "eyeriss" && chips.cell(row, chips.column("scope")) == scope &&
            chips.cell(row, chips.column("quantity")) == quantity) {
            return parseNumber(chips.cell(row, chips.column("value"))).value();
        }
    }
    throw std::logic_error("chips.csv has no " + scope);
}

/// Energies are in mJ, without DRAM.
struct ChipLayer {
    double measured = 0;
    double ours = 0;
    double atMeasuredLatency = 0; ///< leakage and the clock run for as long as the chip took
    double clockAtMeasuredLatency = 0;
    double areaMm2 = 0;

    void add(const ChipLayer& other)
    {
        *this = {measured + other.measured, ours + other.ours, atMeasuredLatency + other.atMeasuredLatency,
                 clockAtMeasuredLatency + other.clockAtMeasuredLatency, other.areaMm2};
    }
    void show(const std::string& name) const
    {
        print(fmt::format(
            "{}: chip {:.2f} mJ, ours {:.2f} ({:+.1f}%), at its latency {:.2f} ({:+.1f}%), of which clock {:.3f}", name,
            measured, ours, 100 * errorOf(ours, measured), atMeasuredLatency,
            100 * errorOf(atMeasuredLatency, measured), clockAtMeasuredLatency));
    }
};

std::string alexNetProblem(const std::string& scope)
{
    const auto size = [&](std::string_view quantity) { return std::lround(ofEyeriss(scope, quantity)); };
    return fmt::format("problem: {{R: {0}, S: {0}, P: {1}, Q: {1}, C: {2}, K: {3}, N: 4, Wstride: {4}, Hstride: {4}}}",
                       size("filter_side"), size("output_side"), size("input_channels"), size("output_channels"),
                       size("stride"));
}

ChipLayer runOnEyeriss(const std::string& scope, const std::string& problem, Arguments arguments = {})
{
    arguments.insert(arguments.end(), {"arch=eyeriss", "constraints=row-stationary", "workload=layer.yaml"});
    const Result result = runSpatial(arguments, {InputFile::fromBytes("layer.yaml", problem)});
    if (std::abs(result.metrics["macs"].number() / 1e9 - ofEyeriss(scope, "macs")) > 0.006) {
        throw std::logic_error(scope + " is not the chip's layer");
    }
    const double clockPj = ofBlock(result, "Clock", "energy_pj").number();
    double standbyPj = clockPj;
    const Table& energy = *result.findTable("energy");
    for (std::size_t row = 0; row < energy.rowCount(); ++row) {
        standbyPj += energy.at(row, "tensor").text() == "Leakage" ? energy.at(row, "energy_pj").number() : 0;
    }
    const double oursPj = result.metrics["energy_pj"].number() - ofBlock(result, "DRAM", "energy_pj").number();
    const double stretch = ofEyeriss(scope, "latency") / result.metrics["latency_ms"].number();
    const ChipLayer layer{ofEyeriss(scope, "power") * ofEyeriss(scope, "latency") / 1e3, oursPj / 1e9,
                          (oursPj + standbyPj * (stretch - 1)) / 1e9, clockPj * stretch / 1e9,
                          result.metrics["area_mm2"].number()};
    layer.show(scope);
    return layer;
}

double playedNs(const std::string& device, const Result& result)
{
    const OutputFile& trace = result.details.files.back();
    const Result played =
        simulate(builtInCatalog().at("memory"), {"kind=dram", "dram=" + device, "trace=t.trace", "outstanding=0"},
                 {InputFile::fromBytes("t.trace", trace.content)});
    const auto requests = static_cast<double>(std::ranges::count(trace.content, '\n'));
    return requests * static_cast<double>(dram::deviceNamed(device).requestBytes) / played.metrics["gb_per_s"].number();
}

} // namespace

class SpatialValidationTest : public QObject {
    Q_OBJECT

private slots:
    void accelergysTablesGiveTimeloopsFigures_data() { addAccelergyRows(); }
    void accelergysTablesGiveTimeloopsFigures()
    {
        REQUIRE_REFERENCE_DATA();
        const Result result = runSpatial(accelergyDesign(true));
        const double error = errorOf(result.metrics["energy_pj"].number(),
                                     numberBetween(readFile(accelergyFile("stats.txt")), "\nEnergy:", "uJ") * 1e6);
        print(fmt::format("energy {:+.4f}%", 100 * error));
        QVERIFY(std::abs(error) < 1e-3);

        double um2 = 0;
        const YamlNode areas = parseYaml("ART.yaml", readFile(accelergyFile("ART.yaml")));
        for (const YamlNode& entry : areas.at("ART").at("tables").items()) {
            um2 += parseNumber(entry.at("area").text()).value() * numberBetween(entry.at("name").text(), "..", "]");
        }
        QCOMPARE(result.metrics["area_mm2"].number(), um2 / 1e6);

        const std::string joint = readFile(accelergyFile("arch.yaml")) + "\n" + readFile(accelergyFile("ERT.yaml")) +
                                  "\n" + readFile(accelergyFile("ART.yaml"));
        Arguments arguments = accelergyDesign(false);
        arguments.front() = "arch=joint.yaml";
        const Record inside = runSpatial(arguments, {InputFile::fromBytes("joint.yaml", joint)}).metrics;
        QCOMPARE(inside["energy_pj"], result.metrics["energy_pj"]);
        QCOMPARE(inside["area_mm2"], result.metrics["area_mm2"]);
    }

    void ourComponentsAreNearAccelergys_data() { addAccelergyRows(); }
    void ourComponentsAreNearAccelergys()
    {
        REQUIRE_REFERENCE_DATA();
        const auto costed = [](bool hasTables) {
            LocalContext context;
            return configOf(makeSpec(*makeSimulator(), accelergyDesign(hasTables)), context).hardware.architecture;
        };
        const Architecture ours = costed(false);
        const Architecture theirs = costed(true);
        for (std::size_t part = 0; part <= ours.levels.size(); ++part) {
            if (part > 0 && ours.levels[part - 1].entries == 0) {
                continue;
            }
            const Units& own = ours.childOf(part);
            const Units& entry = theirs.childOf(part);
            const double entryWritePj = part > 0 ? theirs.levels[part - 1].fillPj : 0;
            const std::array errors{errorOf(own.energyPj, entry.energyPj),
                                    entryWritePj > 0 ? errorOf(ours.levels[part - 1].fillPj, entryWritePj) : 0,
                                    entry.areaUm2 > 0 ? errorOf(own.areaUm2, entry.areaUm2) : 0};
            print(fmt::format("{}: read or compute {:+.0f}%, write {:+.0f}%, area {:+.0f}%", own.name, 100 * errors[0],
                              100 * errors[1], 100 * errors[2]));
            QVERIFY2(own.construction.kind == Construction::Kind::Registers ||
                         std::ranges::all_of(errors, [](double error) { return std::abs(error) < 0.25; }),
                     own.name.c_str());
        }
    }

    void eyerissIsNearTheChipOnAlexNet()
    {
        REQUIRE_REFERENCE_DATA();
        ChipLayer total;
        for (int index = 1; index <= 5; ++index) {
            const std::string scope = fmt::format("alexnet/conv{}", index);
            const ChipLayer layer = runOnEyeriss(scope, alexNetProblem(scope));
            QVERIFY(std::abs(errorOf(layer.ours, layer.measured)) < 0.3);
            total.add(layer);
        }
        total.show("AlexNet");
        print(fmt::format("area {:.2f} mm2", total.areaMm2));
        QVERIFY(std::abs(errorOf(total.areaMm2, ofEyeriss("chip", "core_area"))) < 0.2);

        // The clock's constant is fitted to this sum. If other constants move, multiply it by the factor.
        const double refit = 1 + (total.measured - total.atMeasuredLatency) / total.clockAtMeasuredLatency;
        QVERIFY2(std::abs(refit - 1) < 0.02,
                 fmt::format("the fit asks for {} times the clock's energy", refit).c_str());
    }

    void eyerissWithGatingIsNearTheChipOnAlexNet()
    {
        REQUIRE_REFERENCE_DATA();
        ChipLayer total;
        double worst = 0;
        for (int index = 1; index <= 5; ++index) {
            const std::string scope = fmt::format("alexnet/conv{}", index);
            const ChipLayer layer = runOnEyeriss(
                scope, alexNetProblem(scope),
                {"sparsity=gating", fmt::format("input_density={}", 1 - ofEyeriss(scope, "input_zeros") / 100)});
            worst = std::max(worst, std::abs(errorOf(layer.ours, layer.measured)));
            total.add(layer);
        }
        total.show("AlexNet with gating");
        QVERIFY(worst < 0.3);
        QVERIFY(std::abs(errorOf(total.ours, total.measured)) < 0.2);
    }

    /// The fit has not seen these layers.
    void eyerissIsNearTheChipOnVgg()
    {
        REQUIRE_REFERENCE_DATA();
        ChipLayer total;
        int channels = 3;
        for (int stage = 1; stage <= 5; ++stage) {
            for (int index = 1; index <= (stage <= 2 ? 2 : 3); ++index) {
                const int filters = std::min(32 << stage, 512);
                total.add(runOnEyeriss(fmt::format("vgg16/conv{}-{}", stage, index),
                                       fmt::format("problem: {{R: 3, S: 3, P: {0}, Q: {0}, C: {1}, K: {2}, N: 3}}",
                                                   448 >> stage, channels, filters)));
                channels = filters;
            }
        }
        total.show("VGG-16");
        QVERIFY(std::abs(errorOf(total.atMeasuredLatency, total.measured)) < 0.3);
    }

    void aWeightStationaryArrayCostsWhatItDoesInSystolic()
    {
        const Result ours = runSpatial(
            {"arch=" + sourcePath("docs/examples/weight-stationary.yaml"), "workload=resnet50", "links=false"});
        const Result theirs =
            simulate(builtInCatalog().at("systolic"), {"workload=resnet50", "rows=32", "cols=32", "dataflow=ws"});
        for (const Result* result : {&ours, &theirs}) {
            const Table& blocks = *result->findTable("blocks");
            for (std::size_t row = 0; row < blocks.rowCount(); ++row) {
                print(fmt::format("{}: {} pJ, {} mm2", blocks.at(row, "block").text(),
                                  blocks.at(row, "energy_pj").toString(), blocks.at(row, "area_mm2").toString()));
            }
        }
        for (const char* metric : {"energy_pj", "area_mm2"}) {
            const double error = errorOf(ours.metrics[metric].number(), theirs.metrics[metric].number());
            print(fmt::format("{}: {} against {}, {:+.1f}%", metric, ours.metrics[metric].number(),
                              theirs.metrics[metric].number(), 100 * error));
            QVERIFY(std::abs(error) < 0.2);
        }
        QCOMPARE(ofBlock(ours, "InputSRAM", "area_mm2").number(), ofBlock(theirs, "Input SRAM", "area_mm2").number());
    }

    void aLayersDramTimeIsNearThatOfItsTrace()
    {
        const std::array problems{"{R: 3, S: 3, P: 28, Q: 28, C: 32, K: 64}", "{P: 56, Q: 56, C: 64, K: 32}",
                                  "{C: 1024, K: 512}", "{R: 3, S: 3, P: 56, Q: 56, G: 32}",
                                  "{R: 7, S: 7, P: 56, Q: 56, C: 3, K: 32, Wstride: 2, Hstride: 2}"};
        const std::array<Arguments, 3> designs{{{"arch=simba"},
                                                {"arch=eyeriss", "dram_layout=nchw"},
                                                {"arch=simba", "packed_weights=false", "global_buffer_words=8192"}}};
        std::vector<double> errors;
        for (const dram::Device& device : dram::devices()) {
            for (const char* problem : problems) {
                for (Arguments arguments : designs) {
                    // At such a clock, DRAM always sets the pace, and a cycle is a picosecond.
                    arguments.insert(arguments.end(), {fmt::format("dram={}", device.name), "workload=l.yaml",
                                                       "scheduler=greedy", "clock_mhz=1e6", "trace_requests=5000000"});
                    const Result result =
                        runSpatial(arguments, {InputFile::fromBytes("l.yaml", std::string("problem: ") + problem)});
                    QCOMPARE(result.findTable("layers")->at(0, "limited_by").text().c_str(), "DRAM");
                    QCOMPARE(result.details.files.back().name.c_str(), "dram_layer1.trace");
                    errors.push_back(std::abs(errorOf(result.metrics["latency_ms"].number() * 1e6,
                                                      playedNs(std::string(device.name), result))));
                }
            }
        }
        std::ranges::sort(errors);
        print(fmt::format("{} layers: median {:.1f}%, 90th percentile {:.1f}%, worst {:.1f}%", errors.size(),
                          100 * errors[errors.size() / 2], 100 * errors[errors.size() * 9 / 10], 100 * errors.back()));
        QVERIFY(errors[errors.size() / 2] < 0.1);
    }
};

QTEST_APPLESS_MAIN(SpatialValidationTest)
#include "spatial_validation_test.moc"
