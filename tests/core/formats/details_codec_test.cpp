#include "core/formats/result_codec.h"
#include "core/model/bytes.h"

#include <QTest>

using namespace accelscope;
using namespace std::string_literals;

namespace {

Details sampleDetails()
{
    return {.timelines = {{"t", {{"c", true}}, {{"k", {{1, 3, 0, 7}}}}, "n", {"i"}, true}},
            .diagrams = {{"d", "s", {"c"}, {{"l", "n", 1, 0, 0.5, {{"e", {{"p", "v"}}}}}}, 2, {0, -1}}},
            .files = {{"f", "x"}}};
}

std::string withLength(const std::string& members)
{
    return static_cast<char>(members.size()) + members;
}

} // namespace

class DetailsCodecTest : public QObject {
    Q_OBJECT

private slots:
    void detailsOfTheFirstFormOpenWhole()
    {
        const QByteArray timeline = "01 0174 01 0163 01 01 016b 01 0204000e 016e 01 0169 01";
        const QByteArray diagram =
            "01 0164 0173 01 0163 01 016c 016e 02 00 000000000000e03f 01 0165 01 0170 0176 04 02 0001";
        const Details read = decodeDetails(QByteArray::fromHex(timeline + diagram + "01 0166 0178").toStdString());
        QCOMPARE(encodeDetails(read), encodeDetails(sampleDetails()));
    }

    void detailsReadBack()
    {
        const Details read = decodeDetails(encodeDetails(sampleDetails()));
        QCOMPARE(encodeDetails(read), encodeDetails(sampleDetails()));
        QCOMPARE(read.timelines.at(0).tracks.at(0).spans.at(0).endNs, 3);
        QCOMPARE(read.diagrams.at(0).nodes.at(0).edits.at(0).assignments.at(0).second, "v"s);
    }

    void missingMembersKeepTheirDefaultsAndUnknownOnesAreSkipped()
    {
        const std::string shorter = withLength("\1a");
        const std::string longer = withLength("\1b\1s\0\0\4\0later"s);
        const Details read = decodeDetails("\x80\0"s + withLength("\0\3"s + shorter + longer + shorter));
        QCOMPARE(read.diagrams.size(), 3U);
        QCOMPARE(read.diagrams[0].gridColumns, 0);
        QCOMPARE(read.diagrams[1].gridColumns, 2);
        QCOMPARE(read.diagrams[2].name, "a"s);
    }

    void damageIsRefused()
    {
        Details details = sampleDetails();
        const std::string sound = encodeDetails(details);
        QVERIFY_THROWS_EXCEPTION(DamagedData, static_cast<void>(decodeDetails(sound.substr(0, sound.size() - 1))));
        QVERIFY_THROWS_EXCEPTION(DamagedData, static_cast<void>(decodeDetails("\x80\0\5\0\1\1\1a"s)));
        details.diagrams[0].cells[0] = 1;
        QVERIFY_THROWS_EXCEPTION(DamagedData, static_cast<void>(decodeDetails(encodeDetails(details))));
    }
};

QTEST_APPLESS_MAIN(DetailsCodecTest)
#include "details_codec_test.moc"
