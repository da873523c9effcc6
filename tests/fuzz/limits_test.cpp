// Does the real program refuse each excess with a message that states the limit, before it takes much memory? And does
// a stranger's bundle do no harm?

#include "core/base/text.h"
#include "core/formats/result_codec.h"
#include "core/io/files.h"
#include "core/model/bytes.h"
#include "database/format/compression.h"
#include "tests/core/workload/onnx_writer.h"
#include "tests/fuzz/bundles.h"
#include "tests/support/expectations.h"
#include "tests/support/measured_program.h"
#include "tests/support/program.h"

#include <QTest>

#include <fmt/core.h>

using namespace accelscope;
using namespace accelscope::fuzz;
using namespace accelscope::testing;

namespace {

constexpr std::size_t capMib = 1024;

std::string millions(std::size_t count, char letter)
{
    std::string text;
    text.resize(count * 1'000'000, letter);
    return text;
}

/// In `text`, {0} counts from 1 and {1} from 0.
std::string numbered(const std::string& text, int count)
{
    std::string all;
    for (int index = 0; index < count; ++index) {
        all += fmt::format(fmt::runtime(text), index + 1, index);
    }
    return all;
}

/// A sanitizer reserves terabytes of address space for itself, so under one there is no cap.
Measured run(const ScratchFolder& folder, const std::string& command)
{
    const std::vector<std::string_view> words = split(command, ' ');
    return runMeasured(folder, {words.begin(), words.end()},
                       {.memoryMib = std::string_view(ACCELSCOPE_SANITIZE).empty() ? capMib : 0});
}

/// Each function calls the one before it twice, and passes on an input whose name is a megabyte long.
std::string doublingOnnx()
{
    using namespace testing::onnx_writer;
    std::string functions = function("f0", {"a"}, "Relu");
    for (int level = 1; level <= 15; ++level) {
        functions += function("f" + std::to_string(level), {"a"}, "f" + std::to_string(level - 1), 2);
    }
    const std::string name(1 << 20, 'x');
    return model(input(name, {"1"}) + node("f15", {name}, {"y"}), functions).content;
}

/// A loop that never ends. Each pass makes a layer with a name of that length, and adds it to a sequence.
std::string endlessOnnx(std::size_t nameLength)
{
    using namespace testing::onnx_writer;
    const std::string name(nameLength, 'r');
    const std::string body = input("i", {}) + input("go", {}) + input("list", {}) + node("Relu", {"x"}, {name}) +
                             node("SequenceInsert", {"list", name}, {"longer"}) + output("go") + output("longer");
    return model(input("x", {"1"}) + node("SequenceEmpty", {}, {"none"}) +
                 node("Loop", {"", "", "none"}, {"all"}, subgraph("body", body)))
        .content;
}

std::string finelySplitOnnx()
{
    using namespace testing::onnx_writer;
    return model(scalar("zero", 0) + scalar("one", 1) + scalar("many", 1'000'000'000'000) +
                 node("Range", {"zero", "many", "one"}, {"r"}) + node("SplitToSequence", {"r"}, {"pieces"}))
        .content;
}

std::string modelConfig(int blocks, int denseBlocks)
{
    return fmt::format(R"({{"model_type": "mixtral", "hidden_size": 64, "num_attention_heads": 4, "vocab_size": 9,
        "intermediate_size": 96, "num_local_experts": 256, "num_experts_per_tok": 8, "num_hidden_layers": {},
        "mlp_only_layers": [{}0]}})",
                       blocks, numbered("0,", denseBlocks));
}

/// A zstd frame that claims `size` bytes, and has `blocks` of 128 KiB of zeros.
std::string frameOfZeros(std::uint64_t size, int blocks)
{
    std::string frame("\x28\xB5\x2F\xFD\xC0\x38", 6);
    for (int shift = 0; shift < 64; shift += 8) {
        frame += static_cast<char>(size >> shift);
    }
    for (int block = 1; block <= blocks; ++block) {
        frame += {block == blocks ? '\x03' : '\x02', '\x00', '\x10', '\x00'};
    }
    return frame;
}

} // namespace

#define VERIFY_ENDS(measured, exitStatus, phrase)                                                                      \
    do {                                                                                                               \
        const Measured ended = (measured);                                                                             \
        VERIFY_CONTAINS(ended.errors, phrase);                                                                         \
        QVERIFY2(ended.status == (exitStatus), ended.errors.c_str());                                                  \
    } while (false)

class LimitsTest : public QObject {
    Q_OBJECT

private slots:
    void eachExcessIsRefused_data()
    {
        QTest::addColumn<QByteArray>("command");
        QTest::addColumn<QByteArray>("content"); // of the file that ends the command
        QTest::addColumn<QByteArray>("message");
        const auto add = [](const char* name, const char* command, const std::string& content, const char* message) {
            QTest::newRow(name) << QByteArray(command) << QByteArray::fromStdString(content) << QByteArray(message);
        };
        const std::string study = "simulator: systolic\n";
        const char* run = "run f.yaml";
        add("YAML nesting", run, study + "title: " + std::string(100'000, '['), "deeper than the limit of 64");
        add("YAML brackets", run, millions(16, '['), "limit of 500000 entries");
        add("YAML entries", run, "[" + numbered("1,", 500'001) + "]", "limit of 500000 entries");
        add("YAML aliases", run, "a0: &a0 [x]\n" + numbered("a{0}: &a{0} [*a{1}, *a{1}]\n", 60), "aliases expanded");
        add("YAML aliases of long text", run,
            "a: &a " + std::string(1'000'000, 'x') + "\nb:\n" + numbered("- *a\n", 10'000), "aliases expanded");
        add("YAML merges", run, "a0: &a0 {x: 1}\n" + numbered("a{0}: &a{0} {{<<: *a{1}, k{0}: 1}}\n", 10'000),
            "aliases expanded");
        add("YAML keys in keys", run, std::string(60, '{') + "'\"'" + numbered(": 1}}", 60),
            "a key must be plain text");
        add("values of a parameter", run, study + "parameters: {clock_mhz: 1..2:1e-9}", "limit of 1,000,000 values");
        add("listed values", run, study + "parameters:\n  rows: 1" + numbered(",1", 1'000'001),
            "limit of 1,000,000 values");
        add("values of a case", run, study + "parameters:\n" + numbered("  bind.s{0}: 1..1000000\n", 100),
            "10,000,000 values in all");
        add("values of all cases", run,
            study + "parameters: {rows: 1..1000000}\ncases:\n" + numbered("- name: c{0}\n", 100),
            "10,000,000 values in all");
        add("points", run, study + "parameters: {rows: 1..4000, cols: 1..4000}", "the limit is 10,000,000");
        add("an expression", run, study + "constraints: " + std::string(100'000, '('), "limit of 1000 characters");
        add("derived metrics", run, study + "derived:\n" + numbered("  d{0}: macs\n", 1000), "at most 200 derived");
        add("doubling derived metrics", run, study + "derived:\n  d0: macs\n" + numbered("  d{0}: d{1} + d{1}\n", 60),
            "written out, it is longer than the limit");

        add("columns", "import f.csv", millions(10, ',') + "x", "at most 4096 columns");
        add("cells", "import f.csv",
            "{" + numbered("\"k{0}\":1,", 4000) + "\"z\":1}\n" + numbered("{{\"z\":1}}\n", 20'000),
            "at most 64 million cells");
        add("JSON nesting", "import f.csv", numbered("{{\"a\":", 100'000), "nested at most 64 deep");
        add("JSON keys", "import f.csv",
            "{\"" + std::string(1'000'000, 'k') + "\":{" + numbered("\"{0}\":1,", 4000) + "\"z\":1}}",
            "limit of 1000 characters");

        const std::string layers = "input: [8]\nlayers:\n  - ";
        add("layers", "workload f.yaml", layers + "{type: relu, repeat: 1000000000}", "at most 200000 layers");
        add("a layer's name", "workload f.yaml",
            layers + "{type: softmax, repeat: 100000, name: " + std::string(100'000, 'n') + "}",
            "at most 1000 characters");
        add("axes", "workload f.yaml", layers + "{type: embedding, vocabulary: 1, width: 1, repeat: 100000}",
            "at most 32 axes");
        add("ONNX calls", "workload f.onnx", doublingOnnx(), "at most 512 MiB without its weights");
        add("ONNX loop", "workload f.onnx", endlessOnnx(1), "at most 256 MiB");
        add("ONNX loop with long names", "workload f.onnx", endlessOnnx(1 << 20), "at most 256 MiB");
        add("ONNX sequence", "workload f.onnx", finelySplitOnnx(), "at most 256 MiB");
        add("levels", "run spatial arch= f.yaml",
            "arch:\n nodes:\n - !Parallel\n  nodes:\n" +
                numbered("  - {{name: b{0}, class: sram, constraints: {{dataspace: {{keep: [Inputs]}}}}}}\n", 5000),
            "at most 32 levels");
        add("kernels", "run mobile-gpu profile= f.csv", "name,time_us\n" + numbered("k,1\n", 50'001),
            "limit of 50,000 kernels");

        const std::string search = study + "parameters: {rows: 1..2000, cols: 1..4}\nsearch: {minimize: ";
        add("a search's runs", run, search + "macs, runs: 100001}", "from 1 to 100,000 runs");
        add("objectives", run, search + "[macs, tops, latency_ms, energy_pj]}", "at most 3 objectives");
        add("a search's limits", run, search + "macs, subject_to: [" + numbered("tops>{0},", 21) + "]}",
            "at most 20 limits");
        add("alternatives", run, search + "macs, for_each: rows}", "the limit is 1,000");
        add("a number", run, study + "parameters: {max_stream: 18446744073709551615}", "The largest is 1e18");
        add("composed figures", "paper f.yaml",
            "exports: [{file: a.pdf, figures: [" + numbered("{{from: 1, figure: a}},", 13) + "]}]",
            "at most 12 figures");
        add("a model's blocks", "workload f.json", modelConfig(2049, 0), "at most 2048");
        add("its dense blocks", "workload f.json", modelConfig(2048, 400'000), "at most 2048 layers");
        add("recurrent layers", "run batching network= f.yaml", "{cell: gru, width: 8, depth: 1025}", "from 1 to 1024");
        add("a script", "run batching policy=script script= f.lua", std::string((100 << 10) + 1, ' '),
            "limit of 100 KiB");
        add("addresses", "run memory kind=dram trace= f.trace", millions(11, '\n'), "at most 10000000 lines");
        const char* calibrate = "run serving requests=1 calibration= f.csv";
        add("measured runs", calibrate, "ttft_ms\n" + numbered("5\n", 5001), "f.csv:5002: a calibration takes at most");
        add("measured requests", calibrate, "clients,tokens,ttft_ms\n" + numbered("100000,2,5\n", 300),
            "f.csv:7: a calibration takes at most");
        const std::string sparse = "arch: {arithmetic: {}, storage: [{name: B, entries: 64}, {name: DRAM}]}\n"
                                   "sparse_optimizations:\n targets:\n - name: B\n   ";
        const char* design = "run spatial workload=alexnet scheduler=greedy arch= f.yaml";
        add("ranks", design,
            sparse + "representation-format: {data-spaces: [{name: Inputs, ranks: [" + numbered("{{format: B}},", 65) +
                "]}]}",
            "at most 64 ranks");
        add("optimisations", design,
            sparse + "action-optimization: [" +
                numbered("{{type: gating, target: Inputs, condition-on: Weights}},", 257) + "]",
            "at most 256 optimisations");
    }
    void eachExcessIsRefused()
    {
        QFETCH(QByteArray, command);
        QFETCH(QByteArray, content);
        QFETCH(QByteArray, message);
        const ScratchFolder folder;
        folder.write(command.split(' ').back().toStdString(), content.toStdString());
        VERIFY_ENDS(run(folder, command.replace("= ", "=").toStdString()), 2, message.toStdString());
    }

    void aRunawayScriptIsStoppedAtItsLine_data()
    {
        QTest::addColumn<QByteArray>("line");
        QTest::addColumn<QByteArray>("message");
        const auto add = [](const char* name, const char* line, const char* message) {
            QTest::newRow(name) << QByteArray(line) << QByteArray(message);
        };
        const char* stopped = "the script was stopped here";
        add("an endless loop", "while true do end", stopped);
        add("one that calls C", "while true do math.random() end", stopped);
        add("one of slow instructions", "local s = ('\\0'):rep(1e5) while s <= s do end", stopped);
        add("one of long lists of arguments",
            "local function f(...) while true do select(1, ...) end end f(table.unpack({}, 1, 3e5))", stopped);
        add("one that would catch its error", "while true do pcall(form) end", "'pcall' is not available");
        add("one that runs as it is stopped", "local t <close> = setmetatable({}, {__close = form})",
            "a metatable may");
        add("a hog of small tables", "local t while true do t = {t} end", stopped);
        add("a hog of one table", "local t = {} for i = 1, 1e12 do t[i] = i end", stopped);
        add("a hog of strings", "local t = {} for i = 1, 1e12 do t[i] = ('x'):rep(1e5) end", stopped);
        add("a hog of one string", "local s = 'x' while true do s = s .. s end", "a string passes the limit");
        add("garbage at the limit", "local t = {} for i = 1, 1e12 do t[i] = {} for j = 1, 9 do local u = {} end end",
            stopped);
        add("keys that collide", "local t = {} for i = 1, 1e6 do t[i * 262143] = 1 end", "a table that is no list");
        add("endless recursion", "form()", "");
        add("a syntax error", "if then", "unexpected symbol");
        add("io", "io.open('made', 'w')", "'io' is not available");
        add("os", "os.exit(0)", "'os' is not available");
    }
    void aRunawayScriptIsStoppedAtItsLine()
    {
        QFETCH(QByteArray, line);
        QFETCH(QByteArray, message);
        const ScratchFolder folder;
        folder.write("s.lua", "function form()\n" + line.toStdString() + "\nend\n");
        const bool isPlain = std::string_view(ACCELSCOPE_SANITIZE).empty();
        const Measured ended = runMeasured(folder, {"run", "batching", "policy=script", "script=s.lua", "-j1"},
                                           isPlain ? ProcessCaps{.memoryMib = 512, .cpuSeconds = 5} : ProcessCaps());
        VERIFY_CONTAINS(ended.errors, "s.lua:2: " + message.toStdString());
        QCOMPARE(ended.status, 2);
    }

    void aScriptThatPutsOffItsStartForEverIsStopped()
    {
        const ScratchFolder folder;
        folder.write("s.lua", "function form() end\nfunction start(now) return now + 1 end");
        VERIFY_ENDS(run(folder, "run batching policy=script script=s.lua"), 2, "s.lua:2: the script was stopped here");
    }

    void aLargeFileIsRefusedUnread()
    {
        const ScratchFolder folder;
        std::filesystem::resize_file(folder.write("huge.csv", ""), std::uint64_t{3} << 30);
        VERIFY_ENDS(run(folder, "import huge.csv"), 2, "limit of 512 MiB");
        VERIFY_ENDS(run(folder, "workload huge.csv"), 2, "limit of 2048 MiB");
        VERIFY_ENDS(run(folder, "run huge.csv"), 2, "limit of 16 MiB");
    }

    void whatIsWithinTheLimitsIsReadUnderTheCap()
    {
        const ScratchFolder folder;
        folder.write("chain.yaml", "input: [8]\nlayers: [{type: relu, repeat: 100000}]");
        VERIFY_ENDS(run(folder, "workload chain.yaml"), 0, "");
        folder.write("marks.yaml", numbered("\xEF\xBB\xBF", 1'000'000) + "simulator: systolic");
        VERIFY_ENDS(run(folder, "run marks.yaml -j1"), 0, "Stored");
        folder.write("set.yaml", "simulator: systolic\nsample: 1\nparameters:\n  rows: 1" + numbered(",{0}", 500'001));
        VERIFY_ENDS(run(folder, "run set.yaml -j1"), 0, "Stored");
        VERIFY_ENDS(run(folder, "show 2"), 0, "");
        folder.write("config.json", modelConfig(2048, 0));
        VERIFY_ENDS(run(folder, "run serving workload=config.json requests=2 output_tokens=2 -j1"), 0, "Stored");
        folder.write("net.yaml", "{cell: lstm, depth: 1024, width: 65536, decoder: attention, decoder_depth: 1024}");
        VERIFY_ENDS(run(folder, "run batching network=net.yaml requests=2 -j1"), 0, "Stored");
    }

    void evaluateRefusesALongLineAndAnswersTheNext()
    {
        const ScratchFolder folder;
        const Finished ended = callIn(QString::fromStdString(folder.at("")), "evaluate memory",
                                      QByteArray::fromStdString(millions(40, 'x') + "\n{}"));
        VERIFY_CONTAINS(ended.err, "is over the limit of 16 MiB");
        VERIFY_CONTAINS(ended.out, R"("status":"ok")");
        QCOMPARE(ended.status, 2);
    }

    void theCapBites()
    {
        if (!std::string_view(ACCELSCOPE_SANITIZE).empty()) {
            QSKIP("a sanitizer cannot run under a cap on address space");
        }
        const ScratchFolder folder;
        std::filesystem::resize_file(folder.write("large.onnx", ""), std::uint64_t{1500} << 20);
        VERIFY_ENDS(run(folder, "workload large.onnx"), 1, "out of memory");
    }

    void aBundleWithOtherTablesIsRefusedAndLeftAlone_data()
    {
        QTest::addColumn<QByteArray>("change");
        QTest::newRow("an endless view") << QByteArray(
            "DROP TABLE input; CREATE VIEW input AS WITH RECURSIVE n(x) AS (SELECT 1 UNION ALL SELECT x "
            "FROM n) SELECT x AS digest, x AS is_folder, x AS content FROM n");
        QTest::newRow("a virtual table") << QByteArray(
            "DROP TABLE input; CREATE VIRTUAL TABLE input USING fts5(digest, is_folder, content)");
        QTest::newRow("a computed column")
            << QByteArray("DROP TABLE input; CREATE TABLE input (digest TEXT PRIMARY KEY, is_folder INTEGER, "
                          "content BLOB AS (zeroblob(999999999)))");
        QTest::newRow("a missing table") << QByteArray("DROP TABLE input");
    }
    void aBundleWithOtherTablesIsRefusedAndLeftAlone()
    {
        QFETCH(QByteArray, change);
        const ScratchFolder folder;
        tamper(folder.write("theirs.db", soundBundle()), change.toStdString());
        const std::string before = readFile(folder.at("theirs.db"));
        for (const char* command : {"merge theirs.db", "list --db theirs.db", "export 1 --files out --db theirs.db"}) {
            VERIFY_ENDS(run(folder, command), 2, "theirs.db: is damaged or was altered: its table 'input'");
        }
        QVERIFY(readFile(folder.at("theirs.db")) == before);
    }

    void aBundlesTriggersNeverRun()
    {
        const ScratchFolder folder;
        const std::string path = folder.write("own.db", soundBundle());
        tamper(path, "CREATE TRIGGER harm AFTER UPDATE ON experiment BEGIN DELETE FROM result; END");
        VERIFY_ENDS(run(folder, "annotate 1 --name mine"), 0, "");
        QCOMPARE(tamper(path, "SELECT name FROM experiment").at(0), "mine");
        QCOMPARE(tamper(path, "SELECT count(*) FROM result").at(0), "2");
    }

    void aBundlesBlobsCannotAskForAnyMemory()
    {
        constexpr std::size_t rows = (std::size_t{2} << 30) / sizeof(Value) + 1;
        ByteWriter table;
        table.count(1);
        table.text("parts");
        table.texts({"cost"});
        table.count(rows);
        const std::vector<std::pair<std::string, std::string>> blobs{
            {frameOfZeros(1'000'000'000, 1), "are damaged"},
            {frameOfZeros(std::uint64_t{1} << 34, 1 << 17), "unpack to more than the limit of 1 GiB"},
            {compress(table.take() + std::string(rows, '\0')), "more than the limit of 2 GiB of memory"}};
        for (const auto& [blob, message] : blobs) {
            const ScratchFolder folder;
            tamper(folder.write("theirs.db", soundBundle()), "UPDATE result_tables SET tables = ?", blob);
            VERIFY_ENDS(run(folder, "merge theirs.db"), 2, message);
            VERIFY_ENDS(run(folder, "show 1 --format json --db theirs.db"), 2, message);
            QCOMPARE(tamper(folder.at("own.db"), "SELECT count(*) FROM experiment").at(0), "0");
        }
    }

    void aBundlesFileNamesStayInsideTheFolder()
    {
        const ScratchFolder folder;
        const Details details{
            .timelines = {{.name = "../../t"}},
            .files = {{"../../up", "x"}, {folder.at("absolute"), "x"}, {"..\\..\\back", "x"}, {"a/..", "x"}}};
        const std::string path = folder.write("own.db", soundBundle());
        tamper(path, "UPDATE result_details SET details = ?", compress(encodeDetails(details)));
        tamper(path, "UPDATE experiment_run SET parameters = json_set(parameters, '$.kind', '/../../run')");
        VERIFY_ENDS(run(folder, "export 1 --files a/b/out"), 0, "");
        int inside = 0;
        for (const auto& entry : std::filesystem::recursive_directory_iterator(folder.at(""))) {
            const std::string name = entry.path().string();
            const bool isInside = name.starts_with(folder.at("a/b/out/run-"));
            QVERIFY2(isInside || entry.is_directory() || name.starts_with(path) || name.ends_with("errors.txt"),
                     name.c_str());
            inside += isInside && entry.is_regular_file() ? 1 : 0;
        }
        QCOMPARE(inside, 2 * 5);
    }
};

QTEST_APPLESS_MAIN(LimitsTest)
#include "limits_test.moc"
