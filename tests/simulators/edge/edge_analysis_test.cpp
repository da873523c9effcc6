// Are the scores, speed-ups, fronts and predictions right, and do they say how far to trust them?

#include "core/base/random.h"
#include "core/base/text.h"
#include "core/io/files.h"
#include "core/io/table_reader.h"
#include "simulators/edge/analysis/latency_fit.h"
#include "simulators/edge/models/known_models.h"
#include "tests/core/workload/onnx_writer.h"
#include "tests/simulators/edge/edge_runs.h"
#include "tests/support/expectations.h"
#include "tests/support/reference.h"

#include <QTest>

#include <filesystem>

using namespace accelscope;
using namespace accelscope::edge;
using namespace accelscope::testing;
using namespace std::string_literals;

namespace {

/// A CSV of the suite's first models, each with the cells that `cells` gives it.
template <typename Cells>
std::string suiteCsv(const std::string& columns, std::size_t count, const Cells& cells)
{
    std::string csv = "model," + columns + "\n";
    for (std::size_t index = 0; index < count; ++index) {
        csv += suiteModels()[index].name + "," + cells(suiteModels()[index]) + "\n";
    }
    return csv;
}

std::string oneNsPerMac(const Model& model)
{
    return std::to_string(static_cast<double>(model.counts->macs()) / 1e6);
}

InputFile denseNetwork(const std::string& name, std::int64_t width)
{
    using namespace onnx_writer;
    const std::string graph = input("x", {"1", "100"}) + weights("w", {100, width}) +
                              node("MatMul", {"x", "w"}, {"y"}) + node("Relu", {"y"}, {"z"}) + output("z");
    return InputFile::fromBytes(name, model(graph).content);
}

double speedupOf(const Result& result, const std::string& engine, const std::string& kind)
{
    const Table& table = *result.findTable("speedups");
    for (std::size_t row = 0; row < table.rowCount(); ++row) {
        if (table.at(row, "engine").text() == engine && table.at(row, "kind").text() == kind) {
            return std::round(table.at(row, "speedup").number() * 100) / 100;
        }
    }
    return 0;
}

} // namespace

class EdgeAnalysisTest : public QObject {
    Q_OBJECT

private slots:
    void aLeftOutPredictionIsThatOfAFitWithoutIt()
    {
        Random random(2);
        std::vector<Sample> samples;
        for (const Model& model : suiteModels()) {
            samples.push_back({&*model.counts, model.family,
                               static_cast<double>(model.counts->macs()) / 1e7 + random.uniform(5, 30)});
        }
        const CheckedFit checked = fitLatency(samples);
        for (std::size_t index = 0; index < samples.size(); ++index) {
            const Sample& sample = samples[index];
            std::vector<Sample> rest = samples;
            std::erase_if(rest, [&](const Sample& other) { return other.counts == sample.counts; });
            QVERIFY(isNear(*checked.leftOut[index].modelOutMs, fitLatency(rest).fit.predictMs(*sample.counts), 1e-6));
            std::erase_if(rest, [&](const Sample& other) { return other.family == sample.family; });
            QVERIFY(isNear(*checked.leftOut[index].familyOutMs, fitLatency(rest).fit.predictMs(*sample.counts), 1e-6));
        }
    }

    void fewMeasurementsGetFewFeaturesAndStillFindASimpleLaw()
    {
        for (const auto& [count, features] : {std::pair(2U, 2), {5U, 3}, {11U, 3}, {33U, 8}}) {
            const Result result = runEdgeOn("a.csv", suiteCsv("latency_ms", count, oneNsPerMac), {"workload=resnet18"});
            const Table& table = *result.findTable("predictions");
            QCOMPARE(table.at(0, "features").integer(), features);
            QVERIFY(isNear(table.at(0, "latency_ms").number(), result.metrics["macs"].number() / 1e6, 1e-4));
        }
    }

    void whatCannotBeCheckedIsSaidOrNotPredicted()
    {
        const Result one = runEdgeOn("a.csv", suiteCsv("latency_ms", 1, oneNsPerMac));
        QCOMPARE(one.findTable("predictions")->rowCount(), 0U);
        QVERIFY(warningWith(one, "at least 2 models").starts_with("no prediction for 1 of 1 series"));

        const Result family = runEdgeOn("a.csv", suiteCsv("latency_ms", 3, oneNsPerMac));
        QCOMPARE(rowsOf(family, "predictions", {"fitted_families", "family_out_error"}), "1,"s);
        QVERIFY(warningWith(family, "one family").starts_with("1 of 1 predictions"));
    }

    void withNoFileEverySeriesAnswersWithItsError()
    {
        const Result result = runEdge({});
        const Table& table = *result.findTable("predictions");
        QCOMPARE(table.rowCount(), 11U);
        for (std::size_t row = 0; row < table.rowCount(); ++row) {
            QVERIFY(table.at(row, "latency_ms").number() > 0 && table.at(row, "family_out_error").number() > 0);
        }
        QCOMPARE(joined(result.warnings, "|"), ""s);
        QCOMPARE(result.findTable("measurements")->rowCount(), 0U);
    }

    void predictionsAreRankedAndNamedByWhatDiffers()
    {
        QCOMPARE(rowsOf(runEdge({"only_engine=pytorch"}), "predictions", {"engine", "variant", "rank"}),
                 "pytorch-trace,CPU,2; pytorch-inductor,CPU,3; pytorch-trace,GPU CUDA,1"s);
    }

    void theSuitesModelsAreWorkloadsByName()
    {
        const Result result = runEdge({"workload=emo_1m", "batch=2", "only_model=LeViT_128"});
        QCOMPARE(rowsOf(result, "models", {"model", "macs", "nodes"}),
                 "LeViT_128,405321728,495; EMO_1M (workload),510475344,428"s);
    }

    void aNetworkUnlikeTheMeasuredOnesIsFlagged()
    {
        const Result result = runEdge({"workload=bert-large"});
        QVERIFY(warningWith(result, "extrapolated").starts_with("11 of 11 predictions"));
        QVERIFY(
            result.findTable("predictions")->at(0, "extrapolation").text().ends_with("the MACs of any measured model"));
    }

    void aFitThatIgnoresTheWorkIsNeverTheBest()
    {
        // PyTorch's series on CUDA is bound by its launches, so its fit has no cost for convolution or dense MACs.
        for (const std::string work : {"batch=2", "batch=4096", "workload=deepspeech2", "workload=llama3-8b-prefill"}) {
            const Result result = runEdge({work});
            QCOMPARE(result.metrics["best_setup"].text(), "Jetson Orin, GPU CUDA, onnxruntime-python, fp32"s);
            VERIFY_CONTAINS(warningWith(result, "only lower bounds"), "Measure a model or batch of this size");
        }
        const Result alone = runEdge({"batch=64", "only_processor=cuda", "only_engine=pytorch"});
        QVERIFY(!alone.metrics.has("best_latency_ms"));
        QCOMPARE(rowsOf(alone, "predictions", {"rank", "extrapolation"}),
                 ",only a lower bound: the fit has no cost for convolution MACs"s);

        const Result measuredSize = runEdge({"only_processor=cuda", "only_engine=pytorch"});
        QVERIFY(measuredSize.metrics.has("best_latency_ms"));
        QVERIFY(measuredSize.warnings.at(0).starts_with("the best setup's fit has no cost for convolution MACs"));
    }

    void theUsersOwnModelsTeachTheFit()
    {
        const InputFile csv = InputFile::fromBytes("a.csv", "model,latency_ms\nslim,1\nwide,4\n");
        const InputFile folder =
            InputFile::fromMembers("nets", {denseNetwork("slim.onnx", 10), denseNetwork("wide.int8.onnx", 40)});
        const Result result = runEdge({"measurements=a.csv", "models=nets", "workload=new.onnx"},
                                      {csv, folder, denseNetwork("new.onnx", 20)});
        QCOMPARE(rowsOf(result, "predictions", {"latency_ms", "fitted_models", "measured_ms"}), "2,2,"s);
    }

    void scoresFollowEtbenchsRules()
    {
        // Scores of 2, 4 and 8 have a geometric mean of 4, and 1, 2 and 3 W a mean of 2.
        const Result family = runEdgeOn("a.csv", "model,latency_ms,power_w\nEMO_1M,138.875,1\nEMO_2M,96.5525,2\n"
                                                 "EMO_6M,79.50375,3\nEMO_5M,1,9\nLeViT_128,1,1\n");
        QCOMPARE(rowsOf(family, "scores", {"family", "score", "power_w", "score_per_watt"}), "EMO,4,2,2"s);

        const auto halfTheBaseline = [](const Model& model) {
            return std::to_string(model.baselineMs.value_or(2) / 2);
        };
        QCOMPARE(rowsOf(runEdgeOn("a.csv", suiteCsv("latency_ms", 33, halfTheBaseline)), "scores",
                        {"family", "score", "power_w"}),
                 "EfficientFormerV2,2,; SwiftFormer,2,; EMO,2,; EdgeNeXt,2,; MobileViTv2,2,; MobileViT,2,; LeViT,2,; "
                 "total,2,"s);
    }

    void thePublishedAccuracyNeverStandsInForInt8()
    {
        const Result result = runEdgeOn("a.csv", "model,precision,latency_ms,top1\nEMO_1M,fp32,10,\nEMO_1M,int8,20,\n"
                                                 "EMO_1M,fp16,5,71\nEMO_2M,int8,30,60\n");
        QCOMPARE(rowsOf(result, "measurements", {"top1", "top1_origin", "speedup", "on_front"}),
                 "0.71492,published,,true; ,,0.5,; 0.71,measured,2,true; 0.6,measured,,false"s);
    }

    void threadsScaleWithinOneKindOfCore()
    {
        const Result result = runEdgeOn("a.csv", "model,processor,threads,latency_ms\nx,CPU 1small,1,90\n"
                                                 "x,CPU 4small,4,30\nx,CPU 1large,1,20\nx,CPU 1large1med,2,15\n");
        QCOMPARE(rowsOf(result, "scaling", {"setup", "threads", "speedup"}), "CPU small,1,1; CPU small,4,3"s);
    }

    void aSliceKeepsItsBaselineAndItsFit()
    {
        const std::string csv = "model,processor,precision,latency_ms\nEMO_1M,CPU 1large,fp32,10\n"
                                "EMO_1M,CPU 1large,int8,5\nresnet50,CPU 1large,int8,50\nEMO_1M,CPU 1large1med,fp16,4\n";
        const Result result =
            runEdgeOn("a.csv", csv, {"only_processor=1LARGE", "only_precision=int8|fp16", "only_model=emo"});
        QCOMPARE(rowsOf(result, "measurements", {"latency_ms", "speedup"}), "5,2"s);
        QCOMPARE(rowsOf(result, "predictions", {"fitted_models", "measured_ms"}), "2,50"s);

        QCOMPARE(runEdgeOn("a.csv", csv, {"only_processor=1large", "only_precision=fp16"}).status, Status::Infeasible);
        QCOMPARE(inputErrorOf([&] { (void)runEdgeOn("a.csv", csv, {"only_precision=imt8"}); }),
                 "only_precision: unknown precision 'imt8'. Did you mean 'int8'? Allowed: fp16, fp32, int8"s);
    }

    void aCappedListSaysSoAndCutsNothingElse()
    {
        const Result result = runEdgeOn("a.csv", suiteCsv("latency_ms", 33, oneNsPerMac), {"max_rows=2"});
        QCOMPARE(result.findTable("measurements")->rowCount(), 2U);
        QVERIFY(warningWith(result, "first 2 of 33 rows").starts_with("the table"));
        QCOMPARE(rowsOf(result, "predictions", {"fitted_models"}), "33"s);
        QCOMPARE(result.findTable("scores")->rowCount(), 8U);
    }

    void thePhoneTablesGiveThePublishedInt8Speedups()
    {
        REQUIRE_REFERENCE_DATA();
        const Arguments large{"only_processor=1large"};
        for (const Result& result : {runEdgeOnReference("nearest/results-phones-vit.csv", large),
                                     runEdgeOnReference("nearest", large), runEdge({"measurements=phones"})}) {
            QCOMPARE(speedupOf(result, "tflite", "hybrid"), 0.88);
            QCOMPARE(speedupOf(result, "pytorch-mobile", "hybrid"), 0.60);
        }
        QCOMPARE(speedupOf(runEdgeOnReference("nearest/tflite_cnn_e2e.csv", large), "tflite", "cnn"), 1.41);
    }

    void leftOutErrorsOnEtbenchMeetTheirGoals()
    {
        REQUIRE_REFERENCE_DATA();
        const Result result = runEdgeOnReference("results.csv");
        QCOMPARE(result.findTable("predictions")->rowCount(), 12U);
        QVERIFY(result.metrics["model_out_error"].number() <= 0.07);
        QVERIFY(result.metrics["family_out_error"].number() <= 0.12);

        // fit.csv has each series' errors from another solver, in percent to one decimal.
        const TextTable peer = referenceTable("etbench/fit.csv");
        const Table& series = *result.findTable("series");
        for (std::size_t row = 0; row < series.rowCount(); ++row) {
            const std::size_t eight = 4 * row + 3;
            QCOMPARE(series.at(row, "engine").text(), std::string(peer.cell(eight, peer.column("engine"))));
            for (const std::string kind : {"model", "family"}) {
                const double percent = peer.number(eight, peer.column(kind + "_out_median_pct"));
                QVERIFY(std::abs(100 * series.at(row, kind + "_out_error").number() - percent) < 0.06);
            }
        }
    }

    void thePresetsAreTheFitsToEtbenchsLogs()
    {
        REQUIRE_REFERENCE_DATA();
        const Result refitted = runEdgeOnReference("results.csv", {"only_device=orin|m1", "workload=vgg16"});
        const Result preset = runEdge({"workload=vgg16"});
        for (const std::string_view name : {"series", "predictions"}) {
            const Table& expected = *refitted.findTable(name);
            const Table& table = *preset.findTable(name);
            QCOMPARE(table.rowCount(), expected.rowCount());
            for (std::size_t row = 0; row < table.rowCount(); ++row) {
                for (const std::string& column : table.columns()) {
                    const Value& value = table.at(row, column);
                    QVERIFY2(column == "setup" || value == expected.at(row, column) ||
                                 isNear(value.number(), expected.at(row, column).number(), 1e-5),
                             column.c_str());
                }
            }
        }
    }

    void importedGraphsCountAsTheBuiltInModelsDo()
    {
        REQUIRE_REFERENCE_DATA();
        int graphs = 0;
        for (const auto& entry : std::filesystem::directory_iterator(referencePath("etbench/graphs"))) {
            const Model model =
                modelOf(importAsSaved(InputFile::fromBytes(entry.path().filename(), readFile(entry.path()))));
            const Model known = *findKnownModel(model.name);
            QCOMPARE(model.kind, known.kind);
            for (const CountColumn& column : countColumns) {
                const auto count = static_cast<double>((*model.counts).*column.member);
                const auto expected = static_cast<double>((*known.counts).*column.member);
                // An export folds batch norms and expands attention biases, which moves the parameters a little.
                QVERIFY2(isNear(count, expected, column.name == "params" ? 0.1 : 0),
                         qPrintable(QString("%1 %2: %3, not %4")
                                        .arg(model.name.c_str(), column.name.data())
                                        .arg(count)
                                        .arg(expected)));
            }
            ++graphs;
        }
        QCOMPARE(graphs, 9);
    }
};

QTEST_APPLESS_MAIN(EdgeAnalysisTest)
#include "edge_analysis_test.moc"
