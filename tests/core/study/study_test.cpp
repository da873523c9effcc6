#include "core/base/text.h"
#include "core/io/files.h"
#include "core/study/effective_settings.h"
#include "core/study/study_file.h"
#include "core/study/value_set.h"
#include "tests/support/expectations.h"
#include "tests/support/toy.h"

#include <QTemporaryDir>
#include <QTest>

#include <set>

using namespace accelscope;
using namespace accelscope::testing;
using namespace std::string_literals;

namespace {

std::string valuesOf(const char* name, const char* text)
{
    std::vector<std::string> words;
    for (const Value& value : parseValueSet(*toyCatalog().at("toy").descriptor().findParameter(name), name, text)) {
        words.push_back(value.toString());
    }
    return joined(words, "|");
}

std::string fieldOfEachRun(const std::string& yaml, const std::vector<std::string>& names)
{
    const Comparison comparison = runInMemory("simulator: toy\n" + yaml);
    std::vector<std::string> runs(comparison.runs().size());
    for (std::size_t run = 0; run < runs.size(); ++run) {
        for (const std::string& name : names) {
            runs[run] += comparison.field(run, name).toString();
        }
    }
    return joined(runs, " ");
}

std::string evaluated(const char* text)
{
    Record row;
    row.set("rows", 8);
    row.set("cols", 8);
    row.set("chip", "tpu-v1");
    row.set("period", "rows");
    row.set("Latency (ms)", 2.5);
    return Expression(text, {"rows", "cols", "chip", "period", "Latency (ms)", "absent"})
        .evaluate([&](const std::string& name) { return row[name]; })
        .toString();
}

} // namespace

class StudyTest : public QObject {
    Q_OBJECT

private slots:
    void rangesIncludeTheirEnds()
    {
        QCOMPARE(valuesOf("size", "1..4"), "1|2|3|4"s);
        QCOMPARE(valuesOf("size", "100..900:400"), "100|500|900"s);
        QCOMPARE(valuesOf("boost", "8..64:x2, AUTO, 8"), "8|16|32|64|auto"s);
        QCOMPARE(valuesOf("gain", "0.1..0.3:0.1"), "0.1|0.2|0.3"s);
        QCOMPARE(valuesOf("tag", "1..2,a\\,b"), "1..2|a,b"s);
    }

    void badValuesSayWhatIsAllowed()
    {
        VERIFY_REFUSED(valuesOf("size", "0"), "size: '0' is not allowed. Give a whole number from 1 to 1,000,000");
        VERIFY_REFUSED(valuesOf("size", "1.5"), "'1.5' is not allowed");
        VERIFY_REFUSED(valuesOf("kind", "fnacy"), "Did you mean 'fancy'?");
        VERIFY_REFUSED(valuesOf("size", "9..1"), "runs backwards");
        VERIFY_REFUSED(valuesOf("size", "1..9:0"), "step above 0");
        VERIFY_REFUSED(valuesOf("size", "1..9:x1"), "factor above 1");
        VERIFY_REFUSED(valuesOf("seed", "1..1e15"), "limit of 1,000,000 values");
        VERIFY_REFUSED(runInMemory("simulator: toy\nparameters: {size: 1..9999, seed: 1..9999}"),
                       "the limit is 10,000,000");
        VERIFY_REFUSED(runInMemory("simulator: toy\nparameters:\n  szie: 2"),
                       "test.yaml:3: unknown toy parameter 'szie'. Did you mean 'size'?");
        VERIFY_REFUSED(runInMemory("simulator: toy\nparameters: {data: nowhere.dat}"),
                       "data: there is no file 'nowhere.dat'");
    }

    void theLastKeyVariesFastest()
    {
        QCOMPARE(fieldOfEachRun("parameters: {seed: '1,2', size: [3, 4]}", {"seed", "size"}), "13 14 23 24"s);
    }

    void aParameterThatDoesNotApplyMakesNoExtraRuns()
    {
        QCOMPARE(fieldOfEachRun("parameters: {boost: [1, 2], kind: [plain, fancy]}", {"kind", "boost"}),
                 "plain fancy1 fancy2"s);
    }

    void laterWinsOverDefaultPresetAndStudy()
    {
        QCOMPARE(fieldOfEachRun("parameters: {kind: [plain, fancy]}", {"gain"}), "1 2"s);
        QCOMPARE(
            fieldOfEachRun("parameters: {kind: fancy, gain: 5}\ncases: [{name: a}, {name: b, parameters: {gain: 7}}]",
                           {"gain"}),
            "5 7"s);

        Study study = parseStudy("s", "simulator: toy\ncases: [{name: b, parameters: {gain: 7}}]");
        overrideParameter(study, {"gain", "9"});
        QCOMPARE(runInMemory(study, toyCatalog()).field(0, "gain").number(), 9.0);
    }

    void theFormLearnsWhatAppliesAndWhereValuesComeFrom()
    {
        InputLibrary inputs;
        const auto settingsFor = [&](const char* kinds) {
            return effectiveSettings({.simulator = "toy", .parameters = {{"kind", kinds}}}, toyCatalog(), inputs)[0];
        };
        QVERIFY(!settingsFor("plain").contains("boost") && settingsFor("plain").contains("data"));
        QVERIFY(settingsFor("plain,fancy").contains("boost"));
        QCOMPARE(settingsFor("plain,fancy").at("gain").values.size(), 2U);
        QCOMPARE(settingsFor("fancy").at("gain").provenance.mark, Mark::Estimated);
    }

    void constraintsDropPointsAndSamplesAreDistinctAndRepeatable()
    {
        QCOMPARE(fieldOfEachRun("parameters: {size: 1..3, seed: 1..3}\nconstraints: size*seed>=6", {"size", "seed"}),
                 "23 32 33"s);
        QCOMPARE(
            fieldOfEachRun("parameters: {kind: [plain, fancy], boost: 1..2}\nconstraints: boost>1", {"kind", "boost"}),
            "plain fancy2"s);

        const std::string study =
            "parameters: {size: 1000..99999, seed: 1..99999}\nconstraints: size<seed\nsample: {points: 50, seed: ";
        const Comparison sample = runInMemory("simulator: toy\n" + study + "1}");
        std::set<std::string> digests;
        for (const Run& run : sample.runs()) {
            QVERIFY(run.parameters["size"] < run.parameters["seed"]);
            digests.insert(run.digest);
        }
        QCOMPARE(digests.size(), 50U);
        QCOMPARE(fieldOfEachRun(study + "1}", {"size"}), fieldOfEachRun(study + "1}", {"size"}));
        QVERIFY(fieldOfEachRun(study + "1}", {"size"}) != fieldOfEachRun(study + "2}", {"size"}));
    }

    void expressionsFollowArithmeticAndMatchWords()
    {
        QCOMPARE(evaluated("2 + rows * 2^3 - -1"), "67"s);
        QCOMPARE(evaluated("max(1, log2(rows)) / 1e-1"), "30"s);
        QCOMPARE(evaluated("Latency (ms)"), "2.5"s);
        QCOMPARE(evaluated("`Latency (ms)` * 2"), "5"s);
        QCOMPARE(evaluated("absent + 1"), ""s);
        for (const char* holds : {"chip=TPU-v1", "chip=epur,tpu-v1 rows<=8", "rows=cols", "period=rows", "rows=4*2",
                                  "absent!=1", "not absent<1", "rows>9 or (cols=8 and chip!='x y')"}) {
            QVERIFY2(evaluated(holds) == "true", holds);
        }
        QCOMPARE(evaluated("chip=tpu"), "false"s);
        VERIFY_REFUSED(evaluated("rosw*2"), "Did you mean 'rows'?");
        VERIFY_REFUSED(evaluated("(rows"), "closing bracket");
    }

    void aStudyReadsBackAsItWasWritten()
    {
        const Study study = parseStudy("s", R"(
title: "a_b & 50%: <b>x</b>"
simulator: toy
parameters: {tag: ['a,b', c], size: 1..4}
cases: [{name: "=1+1", simulator: toy, parameters: {kind: fancy}}]
baseline: size=1
constraints: [size<4]
derived: {worth: speed/cost}
sample: {points: 2, seed: 3}
figures:
  - {name: f, kind: scatter, x: 'max(size, 2)', y: [speed, cost], y_max: 2.5, pareto: true, lines: [{y: 1, label: One}],
     overlays: [{mark: dashed, table: parts, y: cost, series: part}]}
)",
                                       &toyCatalog());
        QCOMPARE(findAssignment(study.parameters, "tag")->text, "a\\,b,c"s);
        QVERIFY(parseStudy("s", writeStudy(study)) == study);
    }

    void pathsAreRelativeToTheStudyThatHoldsThem()
    {
        const QTemporaryDir folder;
        const std::string root = folder.path().toStdString();
        writeFile(root + "/in/a.dat", "12345");
        writeFile(root + "/in/s.yaml", "simulator: toy\nparameters: {data: a.dat}");
        saveStudyFile(root + "/out/s.yaml", loadStudyFile(root + "/in/s.yaml", toyCatalog()), toyCatalog());
        VERIFY_CONTAINS(readFile(root + "/out/s.yaml"), "data: ../in/a.dat");
        QCOMPARE(runInMemory(findStudy(root + "/out/s.yaml", toyCatalog()), toyCatalog()).field(0, "bytes").integer(),
                 5);
    }
};

QTEST_APPLESS_MAIN(StudyTest)
#include "study_test.moc"
