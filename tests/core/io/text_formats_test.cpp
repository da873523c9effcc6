#include "core/base/text.h"
#include "core/formats/json.h"
#include "core/formats/table_writers.h"
#include "core/io/terms.h"
#include "core/io/text_decoding.h"
#include "core/io/yaml.h"
#include "tests/support/expectations.h"

#include <QStringEncoder>
#include <QTest>

using namespace accelscope;
using namespace std::string_literals;

namespace {

const std::vector<std::string> awkward{"",           " lead", "a: b",    "x #y", "[1, 2]", "it's \"so\"", "back\\slash",
                                       "two\nlines", "null",  "-dash",   "=1+1", "µ×",     "a_b & 50%",   "<b>x</b>",
                                       "*star",      "~",     "return\r"};

} // namespace

class TextFormatsTest : public QObject {
    Q_OBJECT

private slots:
    void everyEncodingGivesTheSameText()
    {
        for (const std::string& bytes : {"µ\nb"s, "\xEF\xBB\xBFµ\r\nb"s, "\xB5\rb"s, "µ\r\r\nb\x1A"s,
                                         "\xFF\xFE\xB5\0\n\0b\0"s, "\xFE\xFF\0\xB5\0\n\0b"s, "\xB5\0\n\0b\0"s}) {
            QCOMPARE(decodeText("f", bytes), "µ\nb"s);
        }
        VERIFY_REFUSED(decodeText("book.xlsx", "PK\x03\x04 rest"), "book.xlsx: is a spreadsheet");
    }

    /// Detectors that guess from letter frequencies get several of these wrong.
    void shortFilesReadTheSameInEachEncoding()
    {
        for (const QString text :
             {"5\n", "a,b\n1,2\n", "temp °C,ms\n1,2\n", "name,latency_µs\na,1\n", "Gerät;Größe\nä;1,5\n",
              "l1,1\u00A0024\n", "device\nCafé\n", "名前,ms\n卷积😀,1\n",
              "# This is the study that we ran for the second section of the paper.\ntitle: 8×8\n"}) {
            for (const auto encoding : {QStringConverter::Utf8, QStringConverter::Utf16LE, QStringConverter::Utf16BE}) {
                for (const auto mark : {QStringConverter::Flag::Default, QStringConverter::Flag::WriteBom}) {
                    const QByteArray bytes = QStringEncoder(encoding, mark)(text);
                    QCOMPARE(decodeText("f", bytes.toStdString()), text.toStdString());
                }
            }
            if (QString::fromLatin1(text.toLatin1()) == text) {
                QCOMPARE(decodeText("f", text.toLatin1().toStdString()), text.toStdString());
            }
        }
        QCOMPARE(decodeText("f", "\x93x\x94 \x96 3 \x80\x81"), "“x” – 3 €\uFFFD"s);
        QCOMPARE(decodeText("f", "µs,\xB5s,\xE2\x80"), "µs,µs,â€"s); // a file that two editors have saved
        QCOMPARE(decodeText("f", ""), ""s);
        VERIFY_REFUSED(decodeText("f", "a,b\n1\0,2\n"s), "zero bytes");
    }

    void anyTextSurvivesYamlJsonAndSelectors()
    {
        for (const std::string& text : awkward) {
            QCOMPARE(parseYaml("f", "key: " + yamlScalar(text)).at("key").text(), text);
            QCOMPARE(parseYaml("f", "[" + yamlScalar(text) + ", b]").items().at(0).text(), text);
            QCOMPARE(textsFromJson(toJson(std::vector{text})).at(0), text);
            QCOMPARE(parseTerms(equalityTerm("case", text) + " b=1").at(0).value, text);
        }
    }

    void jsonKeepsEachValuesTypeAndBits()
    {
        Record record;
        for (const Value& value : {Value(5), Value(5.0), Value(0.1 + 0.2), Value(1e300), Value(INT64_MAX), Value(true),
                                   Value(), Value("5")}) {
            record.set("v" + std::to_string(record.size()), value);
        }
        RecordReader reader;
        const Record back = reader.read(toJson(record));
        QVERIFY(back == record);
        QVERIFY(back["v0"].isInteger() && !back["v1"].isInteger());
        QVERIFY(reader.read(toJson(record)).names() == back.names());
    }

    void aRecordReadsTheSameWhateverCameBefore()
    {
        const std::vector<std::string> sound{R"({"a":1,"b":"x"})",
                                             R"({"a":12,"b":"x"})",
                                             R"({"a":1.0,"b":"xy"})",
                                             R"({"a":1e3,"b":null})",
                                             R"({"a":"1,","b":)" + toJson(Value("\"")) + "}",
                                             R"({"a":1})",
                                             R"({"a":1,"bb":"x"})",
                                             R"({"a":1,"b":"x","c":2})",
                                             R"({"b":"x","a":1})",
                                             R"({ "a" : 1 ,"b":"x"})",
                                             "{}"};
        const std::vector<std::string> damaged{R"({"a":1)", R"({"a":123,"b":})", R"({"a":1x,"b":"x"})", R"({"a":)", ""};
        for (const std::string& first : sound) {
            for (const std::string& second : sound) {
                RecordReader reader;
                for (const std::string& json : {first, second, first, first}) {
                    QCOMPARE(toJson(reader.read(json)), toJson(RecordReader().read(json)));
                }
                for (const std::string& json : damaged) {
                    QVERIFY_THROWS_EXCEPTION(InputError, static_cast<void>(reader.read(json)));
                    QCOMPARE(toJson(reader.read(second)), toJson(RecordReader().read(second)));
                }
            }
        }
    }

    void aValuesTextOutlivesTheValueThatItWasCopiedFrom()
    {
        std::optional<Value> first(std::string(100, 'x'));
        Value copy = *first;
        first.reset();
        QCOMPARE(copy.text(), std::string(100, 'x'));
        copy = "";
        QVERIFY(copy.isText() && copy.text().empty() && copy < Value("a") && copy != Value());
        QCOMPARE(sizeof(Value), 2 * sizeof(double)); // a sweep holds millions
    }

    void yamlErrorsNameTheLine()
    {
        VERIFY_REFUSED(parseYaml("s.yaml", "a: 1\nb: 2\na: 3\n"), "s.yaml:3: the key 'a' is given twice");
        QCOMPARE(parseYaml("s.yaml", "a: [1]\nb: 2\na: [1]\n").flow().c_str(), "{a: [1], b: 2}");
        const char* deep = "a: &a {m: {x: 1, y: 2}, l: [1], n: [1]}\nb: {<<<: *a, m: {x: 3}, l: [2], n: !nomerge [2]}";
        QCOMPARE(parseYaml("s.yaml", deep).at("b").flow().c_str(), "{m: {x: 3, y: 2}, l: [2, 1], n: [2]}");
        VERIFY_REFUSED(parseYaml("s.yaml", "a: 1\nb: x\n").at("b").integer(),
                       "s.yaml:2: 'b' must be a whole number, not 'x'");
        VERIFY_REFUSED(parseYaml("s.yaml", "a: 1\nlnaes: 2\n").allowOnly({"a", "lanes"}),
                       "s.yaml:2: unknown key 'lnaes'. Did you mean 'lanes'?");
    }

    void yamlErrorsNameWhatCannotBeSeen()
    {
        VERIFY_REFUSED(parseYaml("s.yaml", "a: 1\nb:\u00A02\nc: 3\n"), "Line 2 has a no-break space");
        VERIFY_REFUSED(parseYaml("s.yaml", "```yaml\na: 1\n```\n"), "Remove Markdown's");
        VERIFY_REFUSED(parseYaml("c.json", "// mine\n{\"a\": 1}\n"),
                       "is not valid JSON: illegal map value. Remove the comments that start with //");
        VERIFY_REFUSED(parseYaml("s.yaml", "{a: 1},\n"), "s.yaml:1: is not valid YAML: a comma");
    }

    void yamlMergesKeysAndRefusesRunawayDocuments()
    {
        const YamlNode merged = parseYaml("f", "base: &b {x: 1, y: 2}\nown: {<<: *b, y: 3}");
        QCOMPARE(merged.at("own").flow(), "{y: 3, x: 1}"s);

        std::string doubling = "a0: &a0 [x, x]\n";
        for (int level = 1; level < 40; ++level) {
            doubling += QString("a%1: &a%1 [*a%2, *a%2]\n").arg(level).arg(level - 1).toStdString();
        }
        VERIFY_REFUSED(parseYaml("f", doubling), "limit of 500000 entries");
        VERIFY_REFUSED(parseYaml("f", std::string(500, '[') + std::string(500, ']')), "deeper than the limit of 64");
        VERIFY_REFUSED(parseYaml("f", "&a [*a]"), "contains it");
    }

    void usersTextStaysTextInSpreadsheetsAndLatex()
    {
        QCOMPARE(csvLine({"=1+1", "a,b", -3, "-3", "@x", "say \"hi\""}),
                 "'=1+1,\"a,b\",-3,-3,'@x,\"say \"\"hi\"\"\"\n"s);
        Table table("t", {"name"});
        table.addRow({"a_b & 50%"});
        table.addRow({"<b>x</b>"});
        VERIFY_CONTAINS(toLatex(table), "a\\_b \\& 50\\% \\\\\n\\textless{}b\\textgreater{}x");
    }

    void aLatexColumnHasOneNumberOfDecimals()
    {
        Table table("t", {"count", "gain", "time"});
        table.addRow({8, 0.5, 1234.56});
        table.addRow({16, 12.345, -20.0});
        VERIFY_CONTAINS(toLatex(table), "8 & 0.50 & 1,235 \\\\\n16 & 12.35 & -20");
    }

    void aTerminalsColumnsLineUpAfterWideLettersAndAccents()
    {
        Table table("t", {"name", "n"});
        table.addRow({"卷积", 1});
        table.addRow({"e\u0301µ", 2});
        QCOMPARE(TextLayout().format(table), "name  n\n卷积  1\ne\u0301µ    2\n"s);
    }

    void numbersReadAsPeopleWriteThem()
    {
        QCOMPARE(readableNumber(1234567.8), "1,234,568"s);
        QCOMPARE(readableNumber(-0.0123456), "-0.01235"s);
        QCOMPARE(readableNumber(100), "100"s);
        QCOMPARE(readableNumber(2.5e14), "2.5e14"s);
        QCOMPARE(parseInteger("1e6"), 1'000'000);
        QVERIFY(!parseInteger("1.5") && !parseNumber("nan") && !parseInteger("9223372036854775808"));
    }
};

QTEST_APPLESS_MAIN(TextFormatsTest)
#include "text_formats_test.moc"
