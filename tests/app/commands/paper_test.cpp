// Do a paper's tables, numbers and composed figures say what the runs say, and does the whole come back?

#include "app/gui.h"
#include "app/workbench/paper/paper_writing.h"
#include "core/formats/table_writers.h"
#include "core/io/files.h"
#include "core/io/yaml.h"
#include "core/plot/chart/arrows.h"
#include "core/plot/kinds/chart.h"
#include "core/plot/output/plot_formats.h"
#include "core/plot/output/table_formats.h"
#include "core/plot/paper/named_values.h"
#include "database/history.h"
#include "tests/support/expectations.h"
#include "tests/support/program.h"
#include "tests/support/toy.h"

#include <QStandardPaths>
#include <QTemporaryDir>
#include <QTest>

using namespace accelscope;
using namespace accelscope::testing;
using namespace std::string_literals;

namespace {

const std::string toys = "{simulator: toy, parameters: {kind: [plain, fancy], size: [2, 4, 8]}, baseline: kind=plain}";

Plot plotOf(const std::string& figure, const std::string& study = toys)
{
    WholeResults source;
    return buildPlot(runInMemory(study), readFigure(parseYaml("figure", figure)), source);
}

std::string valueOf(const NamedValue& named)
{
    WholeResults source;
    return evaluateNamedValue(runInMemory(toys), source, named);
}

} // namespace

class PaperTest : public QObject {
    Q_OBJECT

    [[nodiscard]] std::string at(const QString& name) const { return m_folder->filePath(name).toStdString(); }

    Finished call(const QString& line, const QString& database = "a.db")
    {
        return callIn(m_folder->path(), line + " --db " + database);
    }

    /// Gives pdflatex's log, or its complaint.
    std::string typeset(const QString& document)
    {
        const Finished done = runProgram(
            "pdflatex", {"-interaction=nonstopmode", "-halt-on-error", "-no-shell-escape", document}, m_folder->path());
        return done.status == 0 ? readFile(at(document + ".log")) : "pdflatex failed: " + done.out;
    }

    std::unique_ptr<QTemporaryDir> m_folder;

private slots:
    void init() { m_folder = std::make_unique<QTemporaryDir>(); }

    void aTableKeepsTheBestRowsOfEachGroup()
    {
        const Plot plot = plotOf("{kind: table, y: speed, panels: kind, top: 2, digits: 3, summary: true}");
        VERIFY_CONTAINS(plotAsMarkdown(plot),
                        "| Plain | 8 | **8.00** |\n| Plain | 4 | 4.00 |\n| Plain | Mean | 6.00 |\n"
                        "| Fancy | 8 | **16.0** |\n| Fancy | 4 | 8.00 |\n| Fancy | Mean | 12.0 |\n");
        VERIFY_CONTAINS(plot.footnote(), "Shows 4 of 6 rows");
        VERIFY_CONTAINS(tableAsLatex(plot, {}), "8 & \\textbf{16.0\\phantom{0}} \\\\");
        VERIFY_CONTAINS(toCsv(plottedNumbers(plot)), "\nFancy,8,16");
    }

    void seriesCompeteWithinARow()
    {
        const Plot plot = plotOf("{kind: table, y: speed, series: kind, normalize: true, summary: true, digits: 2}");
        VERIFY_CONTAINS(plotAsMarkdown(plot), "| 8 | 1.0 | **2.0** |\n| Geomean | 1.0 | **2.0** |\n");
    }

    void aColumnTakesAUnitOfItsQuantity()
    {
        VERIFY_CONTAINS(plotAsMarkdown(plotOf("{kind: table, y: cost, units: nJ, filter: kind=plain}")),
                        "Cost (nJ) |\n| ---: | ---: |\n| 2 | **0.00400** |");
        VERIFY_CONTAINS(plotOf("{kind: table, y: cost, units: ms}").problem, "cannot be given in 'ms'");
        VERIFY_CONTAINS(plotOf("{kind: table, y: cost, digits: 0}").problem, "from 1 to 15");
    }

    void aTableThatCannotFitSaysSo()
    {
        const Plot wide = plotOf("{name: wide, kind: table, y: [speed, cost], series: [kind, size]}");
        VERIFY_REFUSED(tableAsLatex(wide, parsePageSize("ieee-column")), "'wide' does not fit");
    }

    void aValueIsOneNumberOrSaysHowToCombineThem()
    {
        QCOMPARE(valueOf({.value = "speed", .filter = "kind=fancy", .normalize = "true", .digits = "2"}), "2.0×"s);
        QCOMPARE(valueOf({.value = "cost", .filter = "kind=plain", .aggregate = "sum"}), "84 pJ"s);
        VERIFY_REFUSED(valueOf({.name = "n", .value = "cost"}), "differs between runs");
        VERIFY_REFUSED(valueOf({.value = "cost", .filter = "size=5"}), "no run meets");
        QCOMPARE(latexMacro("gain", "-2.5 %"), "\\newcommand{\\gain}{$-$2.5~\\%}\n"s);
    }

    void panelsOfVeryDifferentScalesGetTheirOwnAxes()
    {
        const std::string study = "{simulator: toy, parameters: {kind: [plain, fancy], size: [20, 30, 100]}}";
        const auto isShared = [&](const std::string& keys) {
            const Plot plot = plotOf("{kind: bar, x: kind, panels: size, " + keys + "}", study);
            return plot.panels.at(0).y.high == plot.panels.at(2).y.high;
        };
        QVERIFY(isShared("y: speed") && !isShared("y: cost"));
        QVERIFY(isShared("y: cost, share_y: true") && !isShared("y: speed, share_y: false"));
    }

    void anArrowFollowsItsMark()
    {
        const Plot plot = plotOf("{y: speed, arrows: [{text: a, x: 4, series: Plain}, {text: b, x: nowhere}]}");
        QCOMPARE(plot::targetOf(plot, plot.figure.arrows[0]).value().y, 4.0);
        VERIFY_CONTAINS(plot.footnote(), "“b” has nothing to point at");
    }

    void aSharedLegendGivesEachNameOneStyle()
    {
        Composition both{
            .parts = {plotOf("{y: speed}"),
                      plotOf("{y: speed}", "{simulator: toy, parameters: {kind: [fancy, plain], size: 1..2}}")}};
        shareLegend(both);
        QCOMPARE(both.legend.size(), 2U);
        QVERIFY(both.legend[0].style != both.legend[1].style);
        for (const Plot& part : both.parts) {
            QVERIFY(part.legend.empty());
            for (const Series& series : part.panels[0].as<Chart>().series) {
                QVERIFY(series.style == both.legend[series.label == "Plain" ? 0 : 1].style);
            }
        }
    }

    void aChartWithoutALegendTakesNoColourOfTheSharedOne()
    {
        Composition all{.parts = {plotOf("{y: speed}"), plotOf("{y: cost}"), plotOf("{y: cost, over: kind}")}};
        shareLegend(all);
        const Style own = all.parts[2].panels[0].as<Chart>().series.at(0).style;
        QVERIFY(own.hue != all.legend.at(0).style.hue && own.hue != all.legend.at(1).style.hue);
    }

    void aPaperRefusesWhatItCouldNotWrite()
    {
        const auto paper = [](const std::string& one) { return parsePaper("p.yaml", "exports:\n  - " + one); };
        VERIFY_REFUSED(paper("{file: a/../../x.pdf, figures: [{from: 1, figure: f}]}"),
                       "p.yaml:2: 'a/../../x.pdf' is not");
        VERIFY_REFUSED(paper("{file: n.tex, values: [{name: 'x}2', from: 1, value: v}]}"), "cannot name a LaTeX macro");
        VERIFY_REFUSED(paper("{file: n.tex, figures: [{from: 1, figure: f}, {from: 1, figure: g}]}"),
                       "is written as .pdf");
    }

    void aChangedModelSaysWhichNumbersMoved()
    {
        writeFile(at("toys.yaml"), toys);
        const Paper paper = parsePaper("paper.yaml", R"(exports:
  - {file: t.md, figures: [{from: toys.yaml, figure: {kind: table, y: [speed, cost], filter: size=2 kind=plain}}]}
  - file: n.tex
    values: [{name: top, from: toys.yaml, value: speed, aggregate: max, unit: none},
             {name: cost, from: toys.yaml, value: cost, aggregate: min}])");
        Database database(at("a.db"));
        const auto write = [&](const Catalog& catalog) {
            return writeExports(database, preparePaper(database, catalog, paper, at("."), {}), at("."),
                                Replace::EarlierExports, [](const std::string&) {});
        };
        QCOMPARE(toCsv(write(toyCatalog()).files), "file,state,moved\nt.md,new,0\nn.tex,new,0\n"s);
        QCOMPARE(toCsv(write(toyCatalog()).files), "file,state,moved\nt.md,same,0\nn.tex,same,0\n"s);
        QCOMPARE(History(database).list().size(), 1U);
        const PaperReport report = write(revisedToyCatalog());
        QCOMPARE(report.summary(), "Wrote 2 files. 2 numbers moved."s);
        VERIFY_CONTAINS(toCsv(report.moved), ",2,3\nn.tex,top,16,17\n");
        VERIFY_CONTAINS(readFile(at("n.tex")), "\\newcommand{\\top}{17}");

        writeFile(at("n.tex"), "My own text");
        VERIFY_REFUSED(write(toyCatalog()), "is not an earlier export");
    }

    void aPartShowsTheRunsThatItsFiltersSelect()
    {
        writeFile(at("toys.yaml"), "{simulator: toy, parameters: {kind: [plain, fancy], size: 1..12}}");
        const Paper paper = parsePaper("paper.yaml", R"(exports:
  - {file: t.pdf, figures: [{from: toys.yaml, figure: time, runs: [kind=fancy size=8, kind=plain size=4]}]})");
        Database database(at("a.db"));
        const std::vector<PreparedExport> prepared = preparePaper(database, toyCatalog(), paper, at("."), {});
        std::vector<std::size_t> shown;
        for (const Panel& panel : prepared.at(0).composition.parts.at(0).panels) {
            shown.push_back(panel.run);
        }
        std::ranges::sort(shown);
        QCOMPARE(shown, (std::vector<std::size_t>{3, 19}));
    }

    void usersTextStaysText()
    {
        const Plot plot = plotOf(
            R"({kind: table, y: speed, rename: ['Plain=[\input{x} a|b', 'Fancy=*<b>_&%$#', 'Speed=~^ of [all] of them']})");
        VERIFY_CONTAINS(plotAsMarkdown(plot), R"(| \[\\input{x} a\|b |)");
        VERIFY_CONTAINS(plotAsMarkdown(plot), R"(| \*\<b\>\_\&%\$\# |)");
        if (QStandardPaths::findExecutable("pdflatex").isEmpty()) {
            QSKIP("pdflatex is not installed: scripts/install-packages test");
        }
        // The widest table that is let through fits, even in Computer Modern.
        PageSize size{.width = 60};
        while (inputErrorOf([&] { static_cast<void>(tableAsLatex(plot, size)); }).find("not fit") !=
               std::string::npos) {
            ++size.width;
        }
        writeFile(at("t.tex"),
                  "\\documentclass{article}\\usepackage{booktabs}\\textwidth=" + std::to_string(size.width) +
                      "pt\\begin{document}\n" + tableAsLatex(plot, size) + "\\end{document}");
        const std::string log = typeset("t");
        VERIFY_CONTAINS(log, "Output written on t.pdf");
        QVERIFY2(log.find("Overfull") == std::string::npos, log.c_str());
        VERIFY_CONTAINS(runProgram("pdftotext", {"t.pdf", "-"}, m_folder->path()).out, "input{x} a|b");
    }

    void theExampleIsTypesetAndItsBundleGivesTheSameBytes()
    {
        if (!gui::canDraw() || QStandardPaths::findExecutable("pdflatex").isEmpty()) {
            QVERIFY2(!gui::canDraw() || !qEnvironmentVariableIsSet("CI"), "CI needs pdflatex");
            QSKIP("it needs Qt, and pdflatex: scripts/install-packages test");
        }
        const Finished written = call("paper . --example --bundle review.db");
        QVERIFY2(written.status == 0, written.err.c_str());
        const std::string log = typeset("paper");
        VERIFY_CONTAINS(log, "Output written on paper.pdf (1 page");
        QVERIFY2(log.find("Overfull") == std::string::npos, log.c_str());
        VERIFY_CONTAINS(runProgram("pdffonts", {"dataflows.pdf"}, m_folder->path()).out, "LiberationSerif");
        QCOMPARE(call("bundle dataflows.pdf -o one.db").status, 0); // It takes the other part's experiment too.
        QCOMPARE(call("list --format json", "one.db").json()["experiments"][1].isObject(), true);

        std::map<QString, std::string> exports;
        for (const char* name : {"dataflows.pdf", "speedups.tex", "costs.tex", "numbers.tex"}) {
            exports[name] = readFile(at(name));
            QVERIFY(QFile::remove(m_folder->filePath(name)));
        }
        QVERIFY(QFile::remove(m_folder->filePath("a.db")));
        const Finished replayed = call("replay --all --figures .", "review.db");
        QVERIFY2(replayed.status == 0, replayed.err.c_str());
        for (const auto& [name, bytes] : exports) {
            QVERIFY2(readFile(at(name)) == bytes, qPrintable(name));
        }
    }
};

QTEST_GUILESS_MAIN(PaperTest)
#include "paper_test.moc"
