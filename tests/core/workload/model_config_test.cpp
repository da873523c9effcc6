#include "core/io/files.h"
#include "core/io/table_reader.h"
#include "core/workload/import/model_config.h"
#include "core/workload/import/workload_file.h"
#include "simulators/simulators.h"
#include "tests/support/reference.h"
#include "tests/support/simulate.h"

#include <QTest>

using namespace accelscope;
using namespace accelscope::testing;

namespace {

InputFile configAt(const std::string& path)
{
    return InputFile::fromBytes("config.json", readFile(path));
}

InputFile seed(const std::string& name)
{
    return configAt(sourcePath("tests/fuzz/seeds/model-config/" + name + ".json"));
}

std::int64_t macsOf(const Workload& workload, std::string_view part)
{
    std::int64_t macs = 0;
    for (const Layer* layer : workload.computeLayers()) {
        macs += layer->name.find(part) != std::string::npos ? layer->macs() : 0;
    }
    return macs;
}

std::string refusalOf(const std::string& text)
{
    try {
        static_cast<void>(importWorkload(InputFile::fromBytes("config.json", text)));
    } catch (const InputError& error) {
        return error.what();
    }
    return {};
}

} // namespace

class ModelConfigTest : public QObject {
    Q_OBJECT

private slots:
    void sizesAreThoseOfTheReference()
    {
        REQUIRE_REFERENCE_DATA();
        const TextTable models = referenceTable("serving/models.csv");
        QVERIFY(models.rowCount() >= 12);
        for (std::size_t row = 0; row < models.rowCount(); ++row) {
            const auto number = [&](const char* column) { return models.number(row, models.column(column)); };
            const std::string name(models.cell(row, models.column("model")));
            const InputFile file = configAt(referencePath("serving/configs/" + name + ".json"));
            const networks::LanguageModel model = readModelConfig(file);
            const double expected = number("parameters") - number("vision_parameters");
            const auto isNear = [](std::int64_t ours, double theirs) {
                return std::abs(double(ours) / theirs - 1) < 1e-6;
            };
            for (const ImportOptions& options : {ImportOptions{.sequenceLength = 100}, {.batch = 3, .kvLength = 500}}) {
                QVERIFY2(isNear(importWorkload(file, options).parameters(), expected), name.c_str());
            }
            QVERIFY2(isNear(model.activeParameters(), number("active_parameters")), name.c_str());
            QCOMPARE(double(2 * model.cachedValues()), number("kv_bytes_per_token"));
            QCOMPARE(double(std::ranges::count_if(model.blocks, &networks::TransformerBlock::window)),
                     number("sliding_layers"));
        }
    }

    void latentAttentionHasThePublishedSize()
    {
        // DeepSeek-V3 Technical Report, 2024: 671 billion parameters, of which 37 billion are active.
        const networks::LanguageModel model = readModelConfig(InputFile::fromBytes("v3.json", R"({
            "model_type": "deepseek_v3", "hidden_size": 7168, "num_attention_heads": 128, "num_hidden_layers": 61,
            "vocab_size": 129280, "intermediate_size": 18432, "kv_lora_rank": 512, "q_lora_rank": 1536,
            "qk_nope_head_dim": 128, "qk_rope_head_dim": 64, "v_head_dim": 128, "n_routed_experts": 256,
            "n_shared_experts": 1, "num_experts_per_tok": 8, "moe_intermediate_size": 2048, "first_k_dense_replace": 3})"));
        QCOMPARE(model.parameters() / 1'000'000'000, 671);
        QCOMPARE(model.activeParameters() / 1'000'000'000, 37);
        QCOMPARE(model.cachedValues(), 61 * 576);
        QCOMPARE(model.pass({.kvLength = 4096}).parameters(), model.pass({.tokens = 50}).parameters());
    }

    void eachTokenPassesItsOwnExpertsAndWindow()
    {
        for (const std::int64_t tokens : {1, 3, 7}) {
            const Workload pass = importWorkload(seed("experts"), {.sequenceLength = tokens});
            QCOMPARE(macsOf(pass, "experts."), 2 * tokens * 2 * 3 * 64 * 16);
        }
        const Workload step = importWorkload(seed("windows"), {.kvLength = 100});
        QCOMPARE(macsOf(step, "block0.attention.scores"), 8 * 16 * 8);
        QCOMPARE(macsOf(step, "block1.attention.scores"), 8 * 16 * 100);
    }

    void everySimulatorTakesIt()
    {
        for (const char* simulator : {"systolic", "spatial", "mobile-gpu", "edge", "ipu"}) {
            for (const char* length : {"sequence_length=7", "kv_length=64"}) {
                const Result result =
                    simulate(builtInCatalog().at(simulator), {"workload=config.json", length}, {seed("experts")});
                QVERIFY2(result.status == Status::Ok, simulator);
            }
        }
    }

    void whatIsUnknownIsRefusedByName()
    {
        QVERIFY(refusalOf(R"({"model_type": "mamba", "hidden_size": 8})").find("architecture 'mamba'") !=
                std::string::npos);
        QVERIFY(refusalOf(R"({"architectures": ["Other"]})").find("model_type") != std::string::npos);
        QVERIFY(refusalOf(R"({"model_type": "llama", "hidden_size": 8})").find("num_attention_heads") !=
                std::string::npos);
    }
};

QTEST_APPLESS_MAIN(ModelConfigTest)
#include "model_config_test.moc"
