#include "core/formats/latex_text.h"
#include "core/formats/table_writers.h"
#include "tests/support/expectations.h"

#include <QTest>

using namespace accelscope;
using namespace std::string_literals;

class LatexTextTest : public QObject {
    Q_OBJECT

private slots:
    void greekAndSignsBecomeCommands()
    {
        const std::string text = latexText("αβ ≤ × Δ₂ 10⁻⁴ µs é");
        QCOMPARE(text, R"($\alpha$$\beta$ $\leq$ $\times$ $\Delta$$_2$ 10$^-$$^4$ \textmu{}s é)"s);
        QCOMPARE(latexWarning(text), ""s);
    }

    void quotesOpenAndCloseAndNothingJoins()
    {
        QCOMPARE(latexText("\"a\" (\"b\") a---b !`\n\\"),
                 R"(``a'' (``b'') a-{}-{}-b !\textasciigrave{} \textbackslash{})"s);
    }

    void lettersThatPdflatexLacksAreNamedOnce()
    {
        Table table("t", {"name"});
        table.addRow({"Жук Ж 中 ð ü"});
        VERIFY_CONTAINS(latexWarning(toLatex(table)), "the letters Жук中ð. Use lualatex");
        QVERIFY(toLatex(table).starts_with("% Warning: pdflatex cannot set"));
    }
};

QTEST_APPLESS_MAIN(LatexTextTest)
#include "latex_text_test.moc"
