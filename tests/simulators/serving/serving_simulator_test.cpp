#include "core/base/statistics.h"
#include "core/io/table_reader.h"
#include "core/model/machine_details.h"
#include "simulators/simulators.h"
#include "tests/simulators/serving/measured_serving.h"
#include "tests/support/expectations.h"
#include "tests/support/reference.h"
#include "tests/support/result_tables.h"
#include "tests/support/simulate.h"

#include <QTest>

#include <fmt/core.h>

#include <cmath>

using namespace accelscope;
using namespace accelscope::testing;

namespace {

Result served(const Arguments& arguments, const std::string& file = "")
{
    return simulate(builtInCatalog().at("serving"), arguments, {InputFile::fromBytes("file.csv", file)});
}

/// With steps of 1 ms.
Result played(const std::string& trace, Arguments arguments = {})
{
    arguments.insert(arguments.end(), {"trace=file.csv", "arrivals=trace", "step_ms=1"});
    return served(arguments, trace);
}

double metric(const Arguments& arguments, const char* name)
{
    return served(arguments).metrics[name].number();
}

std::string timesOf(const Result& result)
{
    const Table& table = *result.findTable("requests");
    std::string times;
    for (std::size_t row = 0; row < table.rowCount(); ++row) {
        times += fmt::format("{}-{} ", table.at(row, "first_token_ms").number(), table.at(row, "finish_ms").number());
    }
    return times;
}

bool isWithin(const std::vector<double>& errors, double median, double tail = 1e9)
{
    return quantile(errors, 0.5) <= median && quantile(errors, 0.9) <= tail;
}

const std::string twoRequests = "arrival_ms,prompt,output\n0,4,4\n2,4,2\n";

} // namespace

class ServingSimulatorTest : public QObject {
    Q_OBJECT

private slots:
    void eachPolicyTreatsALatecomerInItsOwnWay()
    {
        QCOMPARE(timesOf(played(twoRequests)), "1-4 3-4 ");
        QCOMPARE(timesOf(played(twoRequests, {"policy=static"})), "1-4 5-6 ");
        const Result stalled = played(twoRequests, {"policy=prefill-first"});
        QCOMPARE(timesOf(stalled), "1-5 3-4 ");
        QCOMPARE(stalled.metrics["itl_p99_ms"].number(), 2.0);
        // Four tokens of 128 KiB take 2 ms to send.
        const Result split = played(twoRequests, {"policy=disaggregated", "transfer_gb_per_s=0.262144"});
        QCOMPARE(timesOf(split), "1-6 3-6 ");
        QCOMPARE(
            flowBytes(served({"policy=disaggregated", "requests=2", "input_tokens=4"}), "KV cache", "Cache transfer"),
            8 * 131072.0);
        QCOMPARE(split.metrics["chips"].integer(), 2);
    }

    void clientsSendAsTheirRequestsEnd()
    {
        QCOMPARE(timesOf(served({"arrivals=closed", "clients=2", "requests=5", "output_tokens=3", "step_ms=1"})),
                 "1-3 1-3 4-6 4-6 7-9 ");
    }

    void rowsKeepTheTracesOrderAndItsTimes()
    {
        QCOMPARE(timesOf(played("arrival_ms,prompt,output\n20,4,1\n10,4,2\n")), "21-21 11-12 ");
    }

    void theTracesOfOthersAreRead()
    {
        QCOMPARE(timesOf(played("TIMESTAMP,ContextTokens,GeneratedTokens\n2023-11-16 18:15:46.6805900,374,44\n"
                                "2023-11-16 18:15:47.6805900,396,109\n")),
                 "1-44 1001-1109 ");
        const Result burst = played("Timestamp,Model,Request tokens,Response tokens,Total tokens,Log Type\n"
                                    "5,ChatGPT,472,18,490,Conversation log\n6,ChatGPT,0,0,0,API log\n"
                                    "7,GPT-4,1087,2,1089,API log\n");
        QCOMPARE(timesOf(burst), "1-18 2001-2002 ");
        VERIFY_CONTAINS(burst.warnings.back(), "1 of 3 rows");
        const std::string mooncake =
            R"({"timestamp": 0, "input_length": 1500, "output_length": 2, "hash_ids": [0, 1, 2]}
{"timestamp": 9, "input_length": 1100, "output_length": 2, "hash_ids": [0, 1, 3]}
{"timestamp": 20, "input_length": 600, "output_length": 2, "hash_ids": [0.0, "4"]})";
        QCOMPARE(played(mooncake).metrics["cache_hit_rate"].number(), (1024 + 512) / 3200.0);
        QCOMPARE(played(mooncake, {"prefix_caching=false"}).metrics["cache_hit_rate"].number(), 0.0);
        VERIFY_REFUSED(played("arrival_ms,prompt,output\n0,-3,4\n"), "file.csv:2");
        VERIFY_REFUSED(played("arrival_ms,prompt,output,prefix_group\n0,3,4,a\n"), "prefix_tokens");
        VERIFY_REFUSED(served({"arrivals=trace"}), "needs a file");
    }

    void routingByPrefixKeepsHits()
    {
        std::string trace = "arrival_ms,prompt,output,prefix_group,prefix_tokens\n";
        for (int request = 0; request < 4; ++request) {
            trace += fmt::format("{},64,1,{},32\n", 10 * request, request < 2 ? "a" : "b");
        }
        QCOMPARE(played(trace, {"replicas=2", "router=round-robin"}).metrics["cache_hit_rate"].number(), 0.0);
        QCOMPARE(played(trace, {"replicas=2", "router=prefix"}).metrics["cache_hit_rate"].number(), 0.25);
    }

    void builtInLengthsAreLikeAzuresTrace()
    {
        REQUIRE_REFERENCE_DATA();
        const Result real =
            served({"trace=" + referencePath("batching/traces/AzureLLMInferenceTrace_conv.csv"), "arrivals=trace"});
        const Result drawn = served({"trace=azure-chat", "load_rps=5.53", "requests=19366"});
        QCOMPARE(real.metrics["completed"].integer(), 19366);
        for (const char* name : {"scheduled_tokens", "made_tokens", "ttft_mean_ms", "tpot_mean_ms"}) {
            QVERIFY2(isNear(drawn.metrics[name].number(), real.metrics[name].number(), 0.05), name);
        }
    }

    void modelsHaveTheirPublishedSizes()
    {
        REQUIRE_REFERENCE_DATA();
        const TextTable models = referenceTable("serving/models.csv");
        const Parameter& workload = *builtInCatalog().at("serving").descriptor().findParameter("workload");
        for (std::size_t row = 0; row < models.rowCount(); ++row) {
            const std::string name(models.cell(row, 0));
            const auto cell = [&](const char* column) { return models.integer(row, models.column(column)); };
            const std::string file = referencePath("serving/configs/" + name + ".json");
            if (cell("kv_bytes_per_token") == 0) {
                VERIFY_REFUSED(served({"workload=" + file}), "encoder");
                continue;
            }
            for (const std::string& given : {file, workload.findChoice(name) != nullptr ? name : file}) {
                const Record sizes = served({"workload=" + given, "device=mi300x", "gpus=8", "requests=2"}).metrics;
                QCOMPARE(sizes["kv_bytes_per_token"].integer(), cell("kv_bytes_per_token"));
                QVERIFY2(isNear(sizes["total_params"].number(),
                                static_cast<double>(cell("parameters") - cell("vision_parameters")), 1e-3),
                         given.c_str());
            }
        }
    }

    void whatDoesNotFitIsInfeasibleWithItsSizes()
    {
        const Result large = served({"workload=llama-3.1-70b"});
        QCOMPARE(large.status, Status::Infeasible);
        VERIFY_CONTAINS(large.reason, "131 GiB");
        VERIFY_CONTAINS(large.reason, "72 GiB");
        VERIFY_CONTAINS(large.reason, "at least 2 tensor-parallel chips");
        VERIFY_CONTAINS(served({"workload=llama-3.1-405b", "pipeline_stages=2"}).reason, "at least 6 tensor-parallel");
        QCOMPARE(served({"workload=llama-3.1-70b", "pipeline_stages=2", "requests=5"}).status, Status::Ok);
        VERIFY_CONTAINS(served({"kv_blocks=79"}).reason, "1,279 tokens");
        QCOMPARE(served({"kv_blocks=80", "requests=5"}).status, Status::Ok);
        // 72 GiB less 8,030,261,248 weights of two bytes, in blocks of 2 MiB.
        QCOMPARE(metric({"requests=1"}, "cache_blocks"), 29205.0);
    }

    void aLoneDecodeReadsTheWeightsOnce()
    {
        const double bytes = 2 * (8'030'261'248.0 - 128256.0 * 4096); // but for the embedding
        QVERIFY(isNear(metric({"requests=1", "input_tokens=1", "output_tokens=2", "memory_efficiency=1", "layer_us=0",
                               "sequence_us=0"},
                              "tpot_mean_ms"),
                       bytes / 3350e6, 1e-3));
    }

    void moreChipsServeMore()
    {
        const double one = metric({"arrivals=saturated", "requests=2000"}, "tokens_per_s");
        for (const char* more : {"replicas=2", "pipeline_stages=2"}) {
            QVERIFY2(isNear(metric({"arrivals=saturated", "requests=4000", more}, "tokens_per_s"), 2 * one, 0.03),
                     more);
        }
        const double split = metric({"arrivals=saturated", "requests=2000", "gpus=2"}, "tokens_per_s");
        QVERIFY(split > one && split < 2 * one);
    }

    void anArraysStepsCostWhatSystolicSays()
    {
        const auto systolic = [](Arguments arguments) {
            arguments.insert(arguments.end(), {"config=tpu-v4", "weight_bits=16", "activation_bits=16"});
            return simulate(builtInCatalog().at("systolic"), arguments).metrics;
        };
        const Record prefill = systolic({"workload=llama3-8b-prefill", "sequence_length=1024"});
        const Record ours = served({"device=array", "requests=1", "output_tokens=1"}).metrics;
        QVERIFY(isNear(ours["ttft_mean_ms"].number(), prefill["latency_ms"].number(), 0.03));
        QVERIFY(isNear(ours["energy_pj"].number(), prefill["energy_pj"].number(), 0.03));
        QCOMPARE(ours["area_mm2"].number(), prefill["area_mm2"].number());
        QVERIFY(isNear(metric({"device=array", "arrivals=saturated", "requests=20", "input_tokens=1400",
                               "output_tokens=2", "token_budget=30000"},
                              "tpot_mean_ms"),
                       systolic({"workload=llama3-8b-decode", "batch=20", "kv_length=1401"})["latency_ms"].number(),
                       0.03));
    }

    void theHighestLoadMeetsBothTargetsAndMoreDoesNot()
    {
        const double highest = metric({"find_max_load=true", "tpot_target_ms=15"}, "max_load_rps");
        const auto meets = [](double rps) {
            return served({"tpot_target_ms=15", fmt::format("load_rps={}", rps)}).metrics["meets_targets"].boolean();
        };
        QVERIFY(meets(0.98 * highest) && !meets(1.05 * highest));
        QCOMPARE(metric({"find_max_load=true", "tpot_target_ms=1", "requests=50"}, "max_load_rps"), 0.0);
    }

    void theFewestReplicasMeetBothTargetsAndOneLessDoesNot()
    {
        // Eleven requests come at once, each for one step, and a server that takes one at a time ends two in time.
        std::string trace = "arrival_ms,prompt,output\n";
        for (int request = 0; request < 11; ++request) {
            trace += "0,4,1\n";
        }
        const auto sized = [&](Arguments arguments) {
            arguments.insert(arguments.end(), {"replicas=fewest", "max_sequences=1"});
            return played(trace, arguments);
        };
        const Result six = sized({"ttft_target_ms=2", "gpus=2"});
        QCOMPARE(six.metrics["replicas_needed"].integer(), 6);
        QCOMPARE(six.metrics["chips_needed"].integer(), 12);
        QVERIFY(six.warnings.empty());
        QCOMPARE(sized({"ttft_target_ms=11"}).metrics["replicas_needed"].integer(), 1);
        QCOMPARE(sized({"ttft_target_ms=2", "pipeline_stages=2"}).metrics["replicas_needed"].integer(), 3);
        VERIFY_CONTAINS(sized({"ttft_target_ms=0.5"}).reason, "even with 256 replicas, the first token takes 1 ms");
        VERIFY_CONTAINS(sized({"ttft_target_ms=2", "policy=disaggregated"}).reason, "more prefill replicas");
        QCOMPARE(sized({"ttft_target_ms=2", "policy=disaggregated", "prefill_replicas=6"})
                     .metrics["replicas_needed"]
                     .integer(),
                 7);

        const auto chat = [](const std::string& replicas) {
            return served(
                {"trace=azure-chat", "load_rps=60", "tpot_target_ms=20", "requests=500", "replicas=" + replicas});
        };
        const Result fewest = chat("fewest");
        const std::int64_t replicas = fewest.metrics["replicas_needed"].integer();
        QCOMPARE(fewest.metrics["energy_pj"], chat(std::to_string(replicas)).metrics["energy_pj"]);
        QVERIFY(fewest.metrics["meets_targets"].boolean());
        QVERIFY(!chat(std::to_string(replicas - 1)).metrics["meets_targets"].boolean());
        VERIFY_CONTAINS(fewest.warnings.at(0), "Give more requests");
    }

    void aLoadAboveTheCapacityIsCalledAnOverload()
    {
        // One request at a time, for ten steps of 1 ms: the capacity is 100 requests a second.
        const auto warningsAt = [](const std::string& load) {
            return served({"step_ms=1", "max_sequences=1", "input_tokens=1", "output_tokens=10", "shortest_share=1",
                           "ttft_target_ms=2", "requests=20000", load})
                .warnings;
        };
        VERIFY_CONTAINS(warningsAt("load_rps=110").at(0), "overload: the queue grows");
        QVERIFY(warningsAt("load_rps=95").empty());
        QVERIFY(warningsAt("arrivals=saturated").empty());
    }

    void theTimelineShowsEachRequestAboveTheCache()
    {
        const Result result = played(twoRequests, {"policy=static", "block_size=1", "kv_blocks=8"});
        const Timeline& timeline = result.details.timelines.front();
        const auto spansOf = [&](std::size_t track) {
            std::string text;
            for (const Span& span : timeline.tracks[track].spans) {
                text += fmt::format("{} {}, ", timeline.categories[span.category].name, span.endNs / 1'000'000);
            }
            return text;
        };
        QCOMPARE(spansOf(0), "Prefill 1, Decode 4, ");
        QCOMPARE(spansOf(1), "Waiting 4, Prefill 5, Decode 6, ");
        QCOMPARE(spansOf(2), "");
        QCOMPARE(spansOf(3), "Cache in use 4, ");
        QCOMPARE(spansOf(9), "Cache in use 6, ");
        QCOMPARE(result.details.machine->waits.size(), 1U);
    }

    void aFitFindsTheConstantsThatMadeItsMeasurements()
    {
        const auto timesAt = [](int clients, int prompt, Arguments arguments, const std::string& file = "") {
            arguments.insert(arguments.end(),
                             {"device=l40s", "arrivals=closed", "output_tokens=64", fmt::format("clients={}", clients),
                              fmt::format("input_tokens={}", prompt)});
            return served(arguments, file);
        };
        const Arguments truth{"memory_efficiency=0.6", "compute_efficiency=0.3", "layer_us=120"};
        std::string table = "clients,input_tokens,output_tokens,ttft_ms,tpot_ms\n";
        for (const auto& [clients, prompt] : {std::pair(1, 100), {4, 2000}, {32, 500}, {16, 4000}}) {
            const Record times = timesAt(clients, prompt, truth).metrics;
            table += fmt::format("{},{},64,{},{}\n", clients, prompt, times["ttft_mean_ms"].number(),
                                 times["tpot_mean_ms"].number());
        }
        const Result fitted = timesAt(8, 1000, {"calibration=file.csv"}, table);
        QVERIFY(isNear(fitted.metrics["latency_mean_ms"].number(),
                       timesAt(8, 1000, truth).metrics["latency_mean_ms"].number(), 0.02));
        QVERIFY(fitted.warnings.empty());
        VERIFY_CONTAINS(timesAt(8, 1000, {}).warnings.front(), "never fitted");
        QVERIFY(isNear(timesAt(8, 1000, {"calibration=file.csv"}, "tpot_ms\n70\n").metrics["tpot_mean_ms"].number(), 70,
                       0.02));
        VERIFY_REFUSED(timesAt(8, 1000, {"calibration=file.csv"}, "clients,tpot_ms\n4,70\n"), "needs input_tokens");
        VERIFY_REFUSED(timesAt(8, 1000, {"calibration=file.csv", "replicas=fewest"}, "tpot_ms\n70\n"),
                       "number of replicas");
        VERIFY_REFUSED(timesAt(8, 1000, {"calibration=file.csv"}, "device,tpot_ms\nh100-sxm,70\n"), "no row");
    }

    void presetsMeetTheirTargets()
    {
        REQUIRE_REFERENCE_DATA();
        using enum ServingTime;
        for (const std::string device : {"h100-sxm", "h200-sxm", "b200-sxm"}) {
            QVERIFY2(isWithin(servingErrors(runsOfPreset(device), presetSheet(device), LaterToken), 6, 20),
                     device.c_str());
            const ServingRuns llama = publishedRuns("closed-loop", device, "vllm", "llama-3.1-70b");
            QVERIFY2(isWithin(servingErrors(llama, presetSheet(device), FirstToken), 12, 30), device.c_str());
        }
        QVERIFY(isWithin(servingErrors(runsOfPreset("a100-sxm-40"), presetSheet("a100-sxm-40"), Whole), 8, 25));
        QVERIFY(isWithin(servingErrors(runsOfPreset("mi300x"), presetSheet("mi300x"), Whole), 15));
        for (const std::string device : {"rtx-4090", "rtx-pro-6000"}) {
            for (const serving::Measurement& run : runsOfPreset(device)) {
                const bool isQwen = byModel(run) == "qwen3-30b-a3b";
                QVERIFY(isWithin(servingErrors({run}, presetSheet(device), FirstToken), isQwen ? 15 : 5));
                QVERIFY(isWithin(servingErrors({run}, presetSheet(device), LaterToken), isQwen ? 7 : 3));
                QVERIFY(isWithin(servingErrors({run}, presetSheet(device), Whole), isQwen ? 7 : 3));
            }
        }
    }

    void aGpuCountLeftOutOfTheFitIsPredicted()
    {
        REQUIRE_REFERENCE_DATA();
        const ServingRuns runs = publishedRuns("closed-loop", "h100-sxm", "vllm", "gpt-oss-120b");
        QVERIFY(isWithin(leftOutServingErrors(runs, "h100-sxm", byGpuCount)[1], 10, 30));
    }
};

QTEST_APPLESS_MAIN(ServingSimulatorTest)
#include "serving_simulator_test.moc"
