// Is a design the machine that it was copied from, and does every edit leave one that can be read?

#include "core/base/collections.h"
#include "core/base/text.h"
#include "core/io/files.h"
#include "core/study/design_editor.h"
#include "core/study/study_file.h"
#include "core/study/sweep.h"
#include "simulators/simulators.h"
#include "tests/simulators/spatial/spatial_examples.h"
#include "tests/support/expectations.h"
#include "tests/support/reference.h"
#include "tests/support/result_tables.h"
#include "tests/support/scratch_folder.h"

#include <QTest>

using namespace accelscope;
using namespace accelscope::testing;

namespace {

const InputFile layer = InputFile::fromBytes("l.yaml", "problem: {R: 3, S: 3, P: 8, Q: 8, C: 16, K: 32}");

const std::string withContainers = R"(architecture:
  nodes:
    - !Container {name: System, attributes: {technology: 32nm, datawidth: 8, global_cycle_seconds: 3e-9}}
    - !Component {name: DRAM, class: DRAM, attributes: {type: DDR3, shared_bandwidth: 4}}
    - !Component {name: Buffer, class: smartbuffer_SRAM, energy_scale: 2, attributes: {depth: 1024, width: 64, technology: 45nm}}
    - !Container {name: Column, spatial: {meshX: 2}, constraints: {spatial: {factors: [C=1]}}}
    - !Container {name: PE, spatial: {meshY: 4}}
    - !Component {name: Spad, class: regfile, attributes: {entries: 16}, constraints: {dataspace: {keep: [Weights]}}}
    - !Component {name: mac, class: fpmac, attributes: {multiplier_width: 16}}
ERT: {tables: [{name: Spad, actions: [{name: read, energy: 1}, {name: write, energy: 2}, {name: leak, energy: 0.5}]},
               {name: mac, actions: [{name: compute, energy: 0.25}]}]}
ART: {tables: [{name: Spad, area: 100}, {name: "router[0..3]", area: 7}]}
)";

const Simulator& spatialSimulator()
{
    return builtInCatalog().at("spatial");
}

const Parameter& archParameter()
{
    return *designParameter(spatialSimulator().descriptor());
}

Result costOf(Arguments arguments, const std::string& file = {})
{
    arguments.insert(arguments.end(), {"workload=l.yaml", "steps=200"});
    return runSpatial(arguments, {layer, InputFile::fromBytes("d.yaml", file)});
}

RunSpec specOf(const Arguments& arguments, const std::string& file = {})
{
    return makeSpec(spatialSimulator(), arguments, {InputFile::fromBytes("d.yaml", file)});
}

bool readsBackTheSame(const Arguments& arguments, const std::string& file = {})
{
    const Result original = costOf(arguments, file);
    const std::string exported = archParameter().designer->exported(specOf(arguments, file));
    return original.status == Status::Ok && costOf({"arch=d.yaml"}, exported).metrics == original.metrics &&
           archParameter().designer->exported(specOf({"arch=d.yaml"}, exported)).size() == exported.size();
}

DesignEditor::Edit editOf(const Study& study, const std::string& block, const std::string& control,
                          const std::string& text = {})
{
    const DesignEditor editor(builtInCatalog(), study, 0, {}, {});
    const std::vector<DesignControl> controls = editor.controlsOf(block);
    return editor.edited(block, *findBy(controls, control, [](const DesignControl& one) { return one.parameter.name; }),
                         text);
}

Study studyOf(const std::string& yaml)
{
    return parseStudy("s.yaml", "simulator: spatial\n" + yaml, &builtInCatalog());
}

std::string anyValueOf(const DesignControl& control, Random& random)
{
    const std::vector<Choice>& choices = control.parameter.choices;
    if (control.kind == DesignControl::Kind::Name) {
        return "Part" + std::to_string(random.below(1'000'000));
    }
    if (control.kind == DesignControl::Kind::Number) {
        return std::to_string(control.wordBits > 0 ? 8 + random.below(500) : 1 + random.below(3));
    }
    return choices.empty() ? "" : choices[random.below(choices.size())].name;
}

} // namespace

class SpatialDesignTest : public QObject {
    Q_OBJECT

private slots:
    void anExportedDesignCostsWhatItDid()
    {
        for (const Choice& preset : archParameter().choices) {
            QVERIFY2(readsBackTheSame({"arch=" + preset.name}), preset.name.c_str());
            const RunSpec spec = specOf({"arch=" + preset.name, "scale=4"});
            const std::string copy = archParameter().designer->change(spec, {}, {}, {}).content;
            QCOMPARE(ofBlock(costOf({"arch=d.yaml", "scale=4"}, copy), "MAC", "instances"),
                     ofBlock(costOf({"arch=" + preset.name, "scale=4"}), "MAC", "instances"));
        }
        QVERIFY(readsBackTheSame({"arch=eyeriss", "clock_mhz=333", "node_nm=28", "mac_pj=0.3", "dram_pj=100"}));
        QVERIFY(readsBackTheSame({"arch=simba", "scale=4", "level.InputBuffer.words=1001", "level.Lane.rows=2"}));
        QVERIFY(readsBackTheSame({"arch=d.yaml"}, withContainers));
        QVERIFY(readsBackTheSame({"arch=d.yaml", "scale=4", "node_nm=22"}, withContainers));
        for (const char* links : {"links=true", "links=false"}) {
            const RunSpec spec = specOf({links});
            QCOMPARE(specOf({"arch=d.yaml"}, archParameter().designer->exported(spec)).boolean("links"),
                     spec.boolean("links"));
        }
        VERIFY_CONTAINS(archParameter().designer->exported(specOf({"dram=ddr4", "weight_bits=4"})),
                        "# It ran with dram=ddr4 dram_channels=1 weight_bits=4\n");
    }

    void timeloopsOwnDesignsAreCopiedFaithfully()
    {
        REQUIRE_REFERENCE_DATA();
        for (const std::string name :
             {"arch/simba.yaml", "arch/eyeriss.yaml", "arch/simple.yaml", "public/cosa/simba.arch.yaml",
              "public/v0.3/eyeriss.arch.yaml", "public/v0.3/spatial.arch.yaml", "public/v0.4/eyeriss.arch.yaml",
              "public/v0.4/spatial.arch.yaml"}) {
            QVERIFY2(readsBackTheSame({"arch=d.yaml"}, readFile(referencePath("timeloop/" + name))), name.c_str());
        }
    }

    void everyEditLeavesADesignThatIsDrawn()
    {
        const Designer& designer = *archParameter().designer;
        Random random(1);
        for (const std::string& start : {designer.exported(specOf({"arch=simba"})),
                                         designer.exported(specOf({"arch=ceiba-eyeriss"})), withContainers}) {
            std::string file = start;
            std::string next;
            for (int step = 0; step < 80; ++step) {
                const Result result = runSpatial({"arch=d.yaml", "workload=l.yaml", "scheduler=greedy"},
                                                 {layer, InputFile::fromBytes("d.yaml", file)});
                const RunSpec spec = specOf({"arch=d.yaml"}, file);
                QVERIFY2(next.empty() || (ofBlock(result, next, "instances").isNumber() &&
                                          !designer.controlsOf(spec, next).empty()),
                         file.c_str());
                const Table& blocks = *result.findTable("blocks");
                const std::string block = blocks.at(random.below(blocks.rowCount()), "block").text();
                if (const std::vector<DesignControl> controls = designer.controlsOf(spec, block); !controls.empty()) {
                    const DesignControl& control = controls[random.below(controls.size())];
                    const DesignChange change =
                        designer.change(spec, block, control.parameter.name, anyValueOf(control, random));
                    file = change.content;
                    next = change.block;
                }
            }
        }
    }

    void columnsAndRowsSetOneFanOut()
    {
        const Result result = costOf({"arch=eyeriss", "level.PE.columns=4", "level.MAC.rows=2"});
        QCOMPARE(ofBlock(result, "PE", "instances"), Value(48));
        QCOMPARE(ofBlock(result, "PE", "instance_rows"), Value(12));
        QCOMPARE(ofBlock(result, "MAC", "instances"), Value(96));
    }

    void aSpatialConstraintStaysWithItsFanOut()
    {
        Study study = studyOf("parameters: {arch: mine}");
        study.designs = {
            {"mine",
             "arch: {arithmetic: {instances: 4}, storage: [{name: A, entries: 64}, {name: DRAM}]}\n"
             "constraints: [{target: A, type: spatial, factors: K4}, {target: A, type: temporal, factors: P1}]"}};
        study = editOf(study, "A", "addBelow").study;
        VERIFY_CONTAINS(study.designs[0].text, "{target: Buffer, type: spatial, factors: K4}");
        VERIFY_CONTAINS(study.designs[0].text, "{target: A, type: temporal, factors: P1}");
        for (const char* action : {"moveUp", "remove"}) {
            VERIFY_CONTAINS(editOf(study, "Buffer", action).study.designs[0].text,
                            "{target: A, type: spatial, factors: K4}");
        }
    }

    void sweepsAndFiguresFollowTheirLevel()
    {
        Study study = studyOf("parameters: {arch: eyeriss, global_buffer_words: [8192, 16384], pe_rows: 4}\n"
                              "figures: [{name: f, kind: line, x: global_buffer_words, y: cycles}]");
        study = editOf(study, "GlobalBuffer", "name", "Big buffer").study;
        QVERIFY(study.parameters == Assignments({{"arch", "My design"}, {"level.Big_buffer.words", "8192,16384"}}));
        QCOMPARE(study.figures[0].x, "level.Big_buffer.words");
        QVERIFY(editOf(study, "Big_buffer", "remove").study.parameters == Assignments({{"arch", "My design"}}));
    }

    void aStudyFileHoldsItsDesigns()
    {
        Study study = editOf(studyOf("parameters: {arch: [simba, eyeriss]}"), "GlobalBuffer", "addBelow").study;
        study.title = "Mine";
        study.designs.push_back({"odd", "  indented\r\n\n"});
        const ScratchFolder folder;
        saveStudyFile(folder.at("s.yaml"), study, builtInCatalog());
        QVERIFY(loadStudyFile(folder.at("s.yaml"), builtInCatalog()) == study);
        VERIFY_CONTAINS(readFile(folder.at("s.yaml")), "  My design: |\n    # A design");
        VERIFY_REFUSED(studyOf("designs: {../up: text}"), "s.yaml:2: '../up' cannot name a design");
        VERIFY_REFUSED(studyOf("designs: {mine: {arch: 1}}"), "Write '|' after its name");
    }

    void aLevelThatOnlyOneDesignHasIsSweptInThatOne()
    {
        const auto pointsOf = [](const std::string& level) {
            InputLibrary inputs;
            Sweep sweep(studyOf("parameters: {arch: [simba, eyeriss], level." + level + ".words: [8, 16]}"),
                        builtInCatalog(), inputs);
            std::string points;
            while (const std::optional<SweepPoint> point = sweep.next()) {
                points +=
                    point->spec.text("arch") + point->spec.parameters["level." + level + ".words"].toString() + " ";
            }
            return points;
        };
        QCOMPARE(pointsOf("PsumSpad"), "simba eyeriss8 eyeriss16 ");
        QCOMPARE(pointsOf("Slip"), "simba8 simba16 eyeriss8 eyeriss16 "); // which the simulator refuses
    }
};

QTEST_GUILESS_MAIN(SpatialDesignTest)
#include "spatial_design_test.moc"
