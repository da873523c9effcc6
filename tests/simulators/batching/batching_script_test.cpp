// Is a policy in Lua the equal of one in C++, and can a stranger's do no harm? batching_policies_test holds the
// examples to the contract, and limits_test stops runaway scripts in the real program.

#include "core/base/portable_math.h"
#include "core/base/text.h"
#include "core/run/local_context.h"
#include "core/study/effective_settings.h"
#include "core/study/sweep.h"
#include "simulators/simulators.h"
#include "tests/simulators/batching/toy_machine.h"
#include "tests/support/expectations.h"
#include "tests/support/reference.h"
#include "tests/support/scratch_folder.h"

#include <QProcess>
#include <QTest>

#include <fmt/core.h>

#include <clocale>

using namespace accelscope;
using namespace accelscope::testing;

namespace {

const std::string oneByOne = "\nfunction form() batch.add(1, queue.pop()) end\n";

const Simulator& batchingSimulator()
{
    return builtInCatalog().at("batching");
}

Arguments wordsOf(std::string_view text)
{
    const std::vector<std::string_view> words = split(text, ' ');
    return {words.begin(), words.end()};
}

Result runScript(const std::string& text, const Arguments& changes = {})
{
    return simulate(batchingSimulator(),
                    overridden(wordsOf("policy=script script=s.lua network=gnmt requests=20 lanes=4"), changes),
                    {InputFile::fromBytes("s.lua", text)});
}

/// What the statements print at the top of a script, one line after another.
std::string printedBy(const std::string& statements, const Arguments& changes = {})
{
    std::vector<std::string> lines;
    for (const std::string& warning : runScript(statements + oneByOne, changes).warnings) {
        if (const std::size_t start = warning.find("printed: "); start != std::string::npos) {
            lines.push_back(warning.substr(start + 9));
        }
    }
    return joined(lines, "|");
}

InputLibrary twoScripts()
{
    const auto script = [](const char* name, const std::string& text) {
        return std::pair(name, std::make_shared<const InputFile>(InputFile::fromBytes(name, text + oneByOne)));
    };
    return InputLibrary(
        {script("a.lua", "parameter{name = 'size', label = 'Size', unit = 'steps', default = 2, max = 9}\n"
                         "parameter{name = 'eager', default = true}"),
         script("b.lua", "parameter{name = 'order', default = 'old', choices = {'old', 'young'}} parameter'wait_ms'")});
}

/// Each run's script, and the parameters that it brought.
std::string runsOf(const Study& study)
{
    InputLibrary inputs = twoScripts();
    Sweep sweep(study, builtInCatalog(), inputs);
    std::vector<std::string> runs;
    while (const std::optional<SweepPoint> point = sweep.next()) {
        runs.push_back(point->spec.text("policy"));
        for (const char* name : {"script", "script.size", "script.eager", "script.order", "wait_ms"}) {
            runs.back() += point->spec.has(name) ? " " + point->spec.parameters[name].toString() : "";
        }
    }
    return joined(runs, "; ");
}

} // namespace

class BatchingScriptTest : public QObject {
    Q_OBJECT

private slots:
    void theExamplesGiveTheMetricsOfTheBuiltInPolicies_data()
    {
        QTest::addColumn<QByteArray>("policy");
        QTest::addColumn<QByteArray>("settings");
        const auto add = [](const char* policy, const char* settings) {
            QTest::addRow("%s %s", policy, settings) << QByteArray(policy) << QByteArray(settings);
        };
        for (const char* settings : {"queue_delay_ms=0", "queue_delay_ms=2.3456789", "queue_delay_ms=best"}) {
            add("padding", settings);
        }
        for (const char* settings :
             {"max_steps=512", "max_steps=0", "max_steps=17 wait_ms=0.3", "max_steps=auto latency_target_ms=400"}) {
            add("ebatch", settings);
        }
    }
    void theExamplesGiveTheMetricsOfTheBuiltInPolicies()
    {
        QFETCH(QByteArray, policy);
        QFETCH(QByteArray, settings);
        const std::string name = policy.toStdString();
        for (const char* load : {"network=deepspeech2 load_rps=150", "network=gnmt load_rps=2500 arrivals=bursty",
                                 "network=gnmt arrivals=saturated accelerator=tpu",
                                 "network=deepspeech2-bidirectional load_rps=200", "network=gnmt-full load_rps=400"}) {
            const Arguments shared = overridden(wordsOf(settings.toStdString() + " requests=1000"), wordsOf(load));
            const Result builtIn = simulate(batchingSimulator(), overridden(shared, {"policy=" + name}));
            const Result scripted = simulate(
                batchingSimulator(),
                overridden(shared, {"policy=script", "script=" + sourcePath("docs/examples/" + name + ".lua")}));
            QVERIFY2(scripted.metrics == builtIn.metrics, load);
            QVERIFY2(scripted.warnings == builtIn.warnings, load);
        }
    }

    void aScriptsParametersAreSweptWhereTheyApply()
    {
        Study study{.simulator = "batching",
                    .parameters = {{"policy", "padding,script"},
                                   {"script", "a.lua,b.lua"},
                                   {"script.size", "1..3:2"},
                                   {"wait_ms", "0,7"}}};
        QCOMPARE(runsOf(study),
                 "padding; script a.lua 1 true; script a.lua 3 true; script b.lua old 0; script b.lua old 7");

        InputLibrary inputs = twoScripts();
        const EffectiveSettings settings = effectiveSettings(study, builtInCatalog(), inputs).at(0);
        QCOMPARE(settings.at("script.size").member->label, "Size");
        QCOMPARE(settings.at("script.eager").place, 1);
        QCOMPARE(settings.at("script.order").values.at(0).text(), "old");
        QVERIFY(settings.contains("wait_ms") && !settings.contains("max_steps"));

        assign(study.parameters, {"script.size", "10"});
        VERIFY_REFUSED(runsOf(study), "script.size: '10' is not allowed. Give a whole number from 0 to 9 steps");
        unassign(study.parameters, "script.size");
        assign(study.parameters, {"script.sise", "1"});
        VERIFY_REFUSED(runsOf(study), "Did you mean 'script.size'?");
    }

    void aSharedParameterMayBelongToOneCasesScriptAlone()
    {
        QCOMPARE(runsOf({.simulator = "batching",
                         .parameters = {{"policy", "script"}, {"script.order", "old,young"}},
                         .cases = {{.name = "a", .parameters = {{"script", "a.lua"}}},
                                   {.name = "b", .parameters = {{"script", "b.lua"}}}}}),
                 "script a.lua 2 true; script b.lua old 5; script b.lua young 5");
    }

    void aScriptsOwnNumbersCanBeTuned()
    {
        const auto run = [](const std::string& slice) {
            return simulate(batchingSimulator(), wordsOf("policy=script network=gnmt requests=1000 load_rps=1500 "
                                                         "script.slice_steps=" +
                                                         slice))
                .metrics;
        };
        const Record best = run("best");
        VERIFY_CONTAINS(best["best_settings"].text(), "script.slice_steps=");
        QVERIFY(best["latency_p99_ms"] < std::min(run("2")["latency_p99_ms"], run("1000")["latency_p99_ms"]));
    }

    void aFaultNamesItsLineAndItsRule_data()
    {
        QTest::addColumn<QByteArray>("script");
        QTest::addColumn<QByteArray>("message");
        const auto add = [](const std::string& script, const char* message) {
            QTest::newRow(QByteArray::fromStdString(script).simplified())
                << QByteArray::fromStdString("-- line 1\n" + script) << QByteArray(message);
        };
        const auto inForm = [&](const std::string& body, const char* message) {
            add("function form(now)\n" + body + "\nend", message);
        };
        const auto atTop = [&](const std::string& body, const char* message) { add(body + oneByOne, message); };
        add("x = 1", "s.lua: a policy needs a global 'function form");
        add("x = = 1", "s.lua:2: unexpected symbol near '='");
        add("x = 1 # 2", "s.lua:2: syntax error near '^'");
        inForm("if now != 0 then end", "s.lua:3: 'then' expected near '!'. Lua writes ~= for !=");
        inForm("now += 1", "s.lua:3: syntax error near '+'. Lua has no +=");
        inForm("if now > 0:\nbreak", "s.lua:3: 'then' expected near ':'. Lua's blocks are");
        inForm("while true do if now then continue end end", "Lua has no continue");
        inForm("# the oldest first", "A comment starts with --");
        inForm("local steps = queue.pop().length", "s.lua:3: attempt to index a number value. Requests and lanes are");
        atTop("function enque(request) end",
              "s.lua:2: nothing calls 'enque'. The engine calls the global 'function enqueue'");
        atTop("local function start() end", "s.lua:2: nothing calls the local 'start'");
        inForm("", "s.lua:2: form must add at least one request");
        inForm("batch.add(5, queue.pop())", "s.lua:3: batch.add: the lane must be a whole number from 1 to 4, not 5");
        inForm("batch.add(1, queue.pop(), 0.5)", "s.lua:3: batch.add: the steps must be a whole number from 1 to the");
        inForm("batch.add(1, queue.pop(), 1000)", "that request 1 has left, not 1000");
        inForm("batch.add(1, 1, 1) batch.add(2, 1, 1)", "s.lua:3: batch.add needs a request that is waiting");
        inForm("queue.pop() batch.add(1, queue.pop())", "not nil. An empty queue gives nil");
        inForm("requests.length(2)", "s.lua:3: requests.length needs a request that has arrived, not 2");
        inForm("queue.push(1)", "s.lua:3: queue.push: request 1 is in the queue already");
        inForm("batch.step()", "s.lua:3: unknown field of batch 'step'. Did you mean 'steps'?");
        inForm("return table.sort({1, 'a'})", "s.lua:2: attempt to compare string with number");
        inForm("parameter'wait_ms'", "s.lua:3: parameter must be called at the top");
        inForm("error({})", "s.lua:3: table");
        inForm("error('a\\27[2J\\xFF')", "s.lua:3: a [2J\xC3\xBF");
        add("function form() batch.add(1, queue.pop()) batch.allow_refills(1e6) end\nfunction refill() return 1 end",
            "s.lua:3: refill needs a request that is waiting, and request 1 has no steps left");
        atTop("function start() return math.huge end", "s.lua:2: start must not wait for ever");
        atTop("function start() return 'soon' end", "s.lua:2: start must return a time in ns, not 'soon'");
        atTop("function enqueue(request) batch.pad() end", "s.lua:2: batch.pad may be called only while form runs");
        atTop("start = 0", "the global 'start' must be a function");
        atTop("local lanes = machine.lanes", "s.lua:2: machine.lanes is not known at the top of the file");
        atTop("parameter{name = 'a', defualt = 1}", "s.lua:2: unknown key of a parameter 'defualt'. Did you mean");
        atTop("parameter{name = 'a b', default = 1}", "s.lua:2: a parameter's name must be one word");
        atTop("parameter{name = 'a', default = 5, max = 4}", "s.lua:2: the default 5 must lie between min and max");
        atTop("parameter{name = 'a'}", "s.lua:2: the parameter 'a' needs a default");
        atTop("parameter'load_rps'", "s.lua:2: 'load_rps' is not latency_target_ms, or a parameter of the hardware");

        for (const char* name : {"io", "os", "load", "require", "dofile", "debug", "pcall", "coroutine"}) {
            atTop(fmt::format("local stolen = _G['{}']", name), "' is not available: ");
        }
        atTop("string.dump(print)", "s.lua:2: unknown field of string 'dump'");
        atTop("local found = ('a'):find('a*b')", "s.lua:2: unknown field of string 'find'");
        atTop("math.sin(1)", "s.lua:2: unknown field of math 'sin'");
        atTop("setmetatable({}, {__gc = print})", "s.lua:2: a metatable may have only __index");
        atTop("for key in pairs{[{}] = 1} do end", "s.lua:2: keys that are tables or functions have no fixed order");
        atTop("string.format('%5p', {})", "s.lua:2: string.format has no %p");
        atTop("local _ENV <const> = 0", "s.lua:2: the name _ENV is reserved");
        atTop("string.rep('x', 1e12)", "s.lua:2: a string passes the limit of 100 KiB");
        atTop("local t = {} for i = 1, 70000 do t[-i] = i end",
              "s.lua:2: a table that is no list passes the limit of 65,536");
        atTop("table.move({}, 1, 1e15, 2)", "s.lua:2: the script was stopped here, at its limit of 50 million");
        atTop("local function deep() return 1 + deep() end deep()", "s.lua:2: ");
    }
    void aFaultNamesItsLineAndItsRule()
    {
        QFETCH(QByteArray, script);
        QFETCH(QByteArray, message);
        VERIFY_REFUSED(runScript(script.toStdString()), message.toStdString());
    }

    void aHelperMayBeNamedLikeACallback()
    {
        QCOMPARE(printedBy("function starts() return 1 end local function init() return 2 end\n"
                           "function unused() end print(starts(), init()) -- function enque()"),
                 "1 2");
    }

    void aCompiledChunkIsRefused() { VERIFY_REFUSED(runScript("\x1bLuaT"), "s.lua:1: is a compiled chunk"); }

    void whatLuaLeavesToChanceIsFixed_data()
    {
        QTest::addColumn<QByteArray>("script");
        QTest::addColumn<QByteArray>("printed");
        const auto add = [](const char* name, const char* script, const std::string& printed) {
            QTest::newRow(name) << QByteArray(script) << QByteArray::fromStdString(printed);
        };
        add("pairs",
            "for k in pairs{b = 1, [true] = 1, [10] = 1, a = 1, [2.5] = 1, B = 1, [false] = 1} do print(k) end",
            "2.5|10|B|a|b|false|true");
        add("next", "local t = {z = 1, y = 2, 3} print(next(t)) print(next(t, 1)) print(next(t, 'z'))", "1 3|y 2|nil");
        add("removing during pairs", "local t = {1, 2, 3} for k in pairs(t) do t[2] = nil print(k) end", "1|3");
        add("addresses", "print(tostring({}), string.format('%s %d%%p', print, 1))", "table function 1%p");
        // Lua's own lengths of these two are 4 and 1.
        add("holes", "local t = {1} t[4] = 4 print(#{1, nil, nil, 4}, #t, #'abc', #{}, -#{1, 2} + 1)", "1 1 3 0 -1");
        add("ties",
            "local t = {} for i = 1, 300 do t[i] = i end table.sort(t, function(a, b) return a % 3 < b % 3 end)"
            "print(t[1], t[2], t[100], t[101], t[300])",
            "3 6 300 1 299");
        add("lists",
            "local t = {'a'} table.insert(t, 'c') table.insert(t, 2, 'b') print(table.concat(t, '-'))"
            "print(table.remove(t, 1), table.remove(t), table.remove({}), table.unpack(t))",
            "a-b-c|a c nil b");
        add("precedence of ^", "print(2^3^2, -2^2, 2^-1, 2^#'ab' * 3, (1 + 1)^(2^2))", "512 -4 0.5 12 16");
        add("^ and # in text", "print('#^\\'#', [==[]]#]==]) --[[ ' ]] print(#\"^\") -- '\nprint(2^2)", "#^'# ]]#|1|4");
        add("portable maths", "print(1.7^2.9, math.exp(0.3), math.log(0.3), math.log(1000, 10))",
            fmt::format("{} {} {} 3", portable::pow(1.7, 2.9), portable::exp(0.3), portable::log(0.3)));
        add("weak tables",
            "local meta = {__index = {}} local t = setmetatable({{}}, meta) meta.__mode = 'v'"
            "for i = 1, 1e5 do local garbage = {} end print(t[1], getmetatable(t) == meta)",
            "table true");
    }
    void whatLuaLeavesToChanceIsFixed()
    {
        QFETCH(QByteArray, script);
        QFETCH(QByteArray, printed);
        QCOMPARE(printedBy(script.toStdString()), printed.toStdString());
    }

    void randomNumbersFollowTheSeed()
    {
        const std::string draws = "print(math.random(), math.random(1e9), math.random(-5, -5))";
        QCOMPARE(printedBy(draws, {"seed=2"}), printedBy(draws, {"seed=2"}));
        QVERIFY(printedBy(draws, {"seed=2"}) != printedBy(draws, {"seed=3"}));
        QVERIFY(printedBy(draws).ends_with(" -5"));
    }

    void theUsersLocaleChangesNothing()
    {
        const ScratchFolder folder;
        QProcess::execute("localedef",
                          {"-i", "de_DE", "-f", "ISO-8859-1", QString::fromStdString(folder.at("commas"))});
        qputenv("LOCPATH", folder.at("").c_str());
        QVERIFY(std::setlocale(LC_ALL, "commas") != nullptr);
        const std::string printed = printedBy("print(0.5 .. '', 'B' < 'a')");
        std::setlocale(LC_ALL, "C");
        QCOMPARE(printed, "0.5 true");
    }

    void aLongRunEarnsItsInstructionsAndMemory()
    {
        // It takes 80 million instructions, 200,000 keys and about 70 MB, which is more than it starts with.
        const std::string script = "local kept = {} function observe(request)\n"
                                   "  kept[-request] = {1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11, 12, 13, 14, 15, 16}\n"
                                   "  for i = 1, 400 do end end";
        QCOMPARE(runScript(script + oneByOne, {"requests=200000", "load_rps=1", "timeline_spans=0"})
                     .metrics["completed"]
                     .integer(),
                 200'000);
    }

    void aScriptIsCancelledWithinACall()
    {
        const std::atomic<bool> cancel = true;
        LocalContext context({.cancel = &cancel});
        const RunSpec spec = makeSpec(batchingSimulator(), {"policy=script", "script=s.lua", "requests=1"},
                                      {InputFile::fromBytes("s.lua", "function form() while true do end end")});
        QVERIFY_THROWS_EXCEPTION(Cancelled, (void)batchingSimulator().run(spec, context));
    }
};

QTEST_APPLESS_MAIN(BatchingScriptTest)
#include "batching_script_test.moc"
