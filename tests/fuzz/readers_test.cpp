// Does every reader take each form that people save, and answer damage with an InputError and nothing else?

#include "core/base/error.h"
#include "core/base/random.h"
#include "core/base/text.h"
#include "tests/core/workload/onnx_writer.h"
#include "tests/fuzz/alterations.h"
#include "tests/support/expectations.h"

#include <QTest>

using namespace accelscope;
using namespace accelscope::fuzz;

namespace {

void addTargets(const std::function<bool(const Target&)>& isWanted)
{
    QTest::addColumn<int>("unused"); // a row's name is all that it needs, but Qt Test insists on a column
    for (const Target& target : allTargets()) {
        if (isWanted(target)) {
            QTest::newRow(target.name.c_str()) << 0;
        }
    }
}

const Target& currentTarget()
{
    return targetNamed(QTest::currentDataTag());
}

std::string accountOrError(const Target& target, const std::string& bytes)
{
    try {
        return lowerCase(target.read(bytes));
    } catch (const InputError& error) {
        return error.what();
    }
}

/// Empty if the reader succeeds or throws InputError.
QByteArray faultOn(const Target& target, const std::string& bytes)
{
    try {
        static_cast<void>(orRefused([&] { return target.read(bytes); }));
        return {};
    } catch (const std::exception& error) {
        return QByteArray(error.what()) + ", on " + QByteArray::fromStdString(bytes).left(600).toPercentEncoding(" ,:");
    }
}

} // namespace

class ReadersTest : public QObject {
    Q_OBJECT

private slots:
    void seedsAreRead_data()
    {
        addTargets([](const Target& target) { return target.name != "bundle-cell"; });
    }
    void seedsAreRead()
    {
        const std::vector<std::string> seeds = currentTarget().seeds();
        QVERIFY(!seeds.empty());
        for (const std::string& seed : seeds) {
            try {
                QVERIFY(!currentTarget().read(seed).empty());
            } catch (const InputError& error) {
                QFAIL(error.what());
            }
        }
    }

    void everySavedFormGivesTheSameResult_data()
    {
        addTargets([](const Target& target) { return target.form != Form::Exact; });
    }
    void everySavedFormGivesTheSameResult()
    {
        const Target& target = currentTarget();
        for (const std::string& seed : target.seeds()) {
            const std::string expected = lowerCase(target.read(seed));
            for (const SavedForm& form : savedForms(seed, target.form)) {
                const std::string found = accountOrError(target, form.bytes);
                QVERIFY2(found == expected, (form.name + ": " + found + "\nand not " + expected).c_str());
            }
        }
    }

    void aColumnOfDatesWithOneSerialNumberNamesThatCell()
    {
        VERIFY_REFUSED(targetNamed("trace").read("time,length\n2024-01-31,1\n45322.5,2\n"),
                       "trace.csv:3: column 'time': '45322.5' is not a valid date");
    }

    void anOnnxGraphWithTwoInputsOfOneNameIsRefused()
    {
        using namespace testing::onnx_writer;
        const std::string graph = input("x", {"1", "8"}) + input("x", {"n", "8"}) + node("Relu", {"x"}, {"y"});
        VERIFY_REFUSED(targetNamed("onnx").read(model(graph).content), "two inputs are named 'x'");
    }

    /// The name is too long to lie within its string, so destroying it twice would be seen.
    void aBadCellOfAWideTableIsRefused()
    {
        VERIFY_REFUSED(targetNamed("edge-table").read("model,phone|1large|float|mean\na_model_with_a_long_name,0\n"),
                       "runs.csv:2: column");
    }

    void aScriptPastedFromADocumentIsToldWhatToType()
    {
        const std::string form = "\nfunction form() batch.add(1, queue.pop()) end";
        for (const char* line : {"\nlocal a = \u201Cx\u201D", "\nlocal\u00A0a = 1"}) {
            VERIFY_REFUSED(targetNamed("policy-script").read(line + form), "s.lua:2: outside strings and comments");
        }
        QVERIFY(targetNamed("policy-script").read("local a = '\u00B5s' -- \u201Cx\u201D" + form).starts_with("ok"));
    }

    void damageIsReadOrRefused_data()
    {
        addTargets([](const Target&) { return true; });
    }
    void damageIsReadOrRefused()
    {
        const Target& target = currentTarget();
        const std::vector<std::string> seeds = target.seeds();
        Random random(1);
        const std::size_t count = 300;
        for (std::size_t index = 0; index < count; ++index) {
            const QByteArray fault = faultOn(target, mutated(seeds[index % seeds.size()], random));
            QVERIFY2(fault.isEmpty(), fault);
        }
    }

    void pastFindingsAreReadOrRefused()
    {
        for (const Target& target : allTargets()) {
            for (const std::string& finding : target.findings()) {
                const QByteArray fault = faultOn(target, finding);
                QVERIFY2(fault.isEmpty(), fault);
            }
        }
    }
};

QTEST_APPLESS_MAIN(ReadersTest)
#include "readers_test.moc"
