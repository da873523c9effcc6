// Networks, in each of their three forms.

#include "core/workload/import/workload_file.h"
#include "core/workload/workload_report.h"
#include "simulators/simulators.h"
#include "tests/core/workload/onnx_writer.h"
#include "tests/fuzz/accounts.h"
#include "tests/fuzz/targets.h"
#include "tests/support/simulate.h"

namespace accelscope::fuzz {
namespace {

std::string report(const std::string& name, std::string bytes)
{
    static const std::unique_ptr<Simulator> reporter = makeWorkloadReport();
    return accountOf(testing::simulate(*reporter, {"workload=" + name, "sequence_length=5"},
                                       {InputFile::fromBytes(name, std::move(bytes))}));
}

std::string readOnnx(std::string_view bytes)
{
    std::string bare = reduceWorkloadFile({"model.onnx", std::string(bytes)});
    expect(reduceWorkloadFile({"model.onnx", bare}) == bare, "stripping the weights twice changes nothing more");
    return report("model.onnx", std::move(bare));
}

std::vector<std::string> onnxSeeds()
{
    using namespace testing::onnx_writer;
    const std::string image = input("x", {"N", "4", "8", "8"}) + weights("w", {4, 2, 3, 3});
    const std::string tokens = input("x", {"1", "seq", "4"}) + indices("zero", {0}) + indices("two", {2});
    const auto branch = [](const std::string& name, const std::string& op) {
        return subgraph(name, node(op, {"x"}, {op}) + output(op));
    };
    const std::string runtime = domain("com.microsoft") + integer("num_heads", 2);
    const std::string pass =
        input("i", {}) + input("go", {}) + input("list", {}) + node("SequenceAt", {"pieces", "i"}, {"piece"}) +
        node("SequenceInsert", {"list", "piece"}, {"longer"}) + output("go") + output("longer") + output("piece");
    const std::string step =
        input("s", {}) + input("row", {}) + node("Add", {"s", "row"}, {"t"}) + output("t") + output("row");
    const std::vector<std::string> graphs{
        image + indices("size", {4, 4}) + indices("block", {1, 2}) + indices("rows", {1, 4, -1}) + scalar("hop", 2) +
            node("DeformConv", {"x", "w", "x"}, {"d"}, integer("group", 2)) +
            node("MaxUnpool", {"d", "d"}, {"u"}, integers("kernel_shape", {2, 2})) +
            node("Reshape", {"u", "rows"}, {"r"}) + node("Col2Im", {"r", "size", "block"}, {"c"}) +
            node("STFT", {"r", "hop", "", "hop"}, {"s"}),
        tokens + node("SplitToSequence", {"x"}, {"pieces"}, integer("axis", 1)) +
            node("SequenceLength", {"pieces"}, {"n"}) + node("SequenceConstruct", {"x"}, {"one"}) +
            node("SequenceErase", {"one"}, {"none"}) +
            node("Loop", {"n", "", "none"}, {"all", "each"}, subgraph("body", pass)) +
            node("ConcatFromSequence", {"all"}, {"y"}, integer("axis", 1) + integer("new_axis", 1)) +
            node("Scan", {"x", "y"}, {"sum", "rows"},
                 subgraph("body", step) + integer("num_scan_inputs", 1) + integers("scan_input_axes", {1})),
        tokens + input("past", {"1", "2", "3", "2"}) + weights("w", {4, 12}) + weights("b", {12}) + scalar("total", 8) +
            node("Attention", {"x", "x", "x", "", "past", "past"}, {"a", "k", "v"},
                 integer("q_num_heads", 2) + integer("kv_num_heads", 2)) +
            node("Attention", {"a", "w", "b"}, {"p", "kv"}, runtime + integers("qkv_hidden_sizes", {4, 4, 4})) +
            node("MultiHeadAttention", {"p", "a", "x", "b", "", "", "past", "past", "two"}, {"m"}, runtime) +
            node("GroupQueryAttention", {"m", "x", "x", "k", "v", "zero", "total"}, {"g"},
                 runtime + integer("kv_num_heads", 2) + integer("do_rotary", 1)),
        input("ids", {"1", "seq"}) + weights("t", {3, 4}) + weights("g", {4}) + weights("s", {3, 1}) +
            node("EmbedLayerNormalization", {"ids", "ids", "t", "t", "t", "g", "g"}, {"e", "lengths"}, runtime) +
            node("GatherBlockQuantized", {"t", "ids", "s"}, {"q"}, integer("block_size", 2)) + weights("w", {1, 2, 4}) +
            weights("r", {1, 2, 2}) + node("RNN", {"e", "w", "r"}, {"y"}),
        image + node("Conv", {"x", "w"}, {"c"}, integer("group", 2) + integers("pads", {1, 1, 1, 1})) +
            node("MaxPool", {"c"}, {"p"}, integers("kernel_shape", {2, 2}) + integer("ceil_mode", 1)) +
            node("ConvTranspose", {"p", "w"}, {"t"}, integers("strides", {2, 2}) + text("auto_pad", "SAME_UPPER")) +
            node("GlobalAveragePool", {"t"}, {"g"}) + node("Flatten", {"g"}, {"f"}) + weights("d", {3, 2}) +
            node("Gemm", {"f", "d"}, {"y"}, integer("transB", 1)) + output("y"),
        image + indices("sizes", {6, 6}) + indices("pads", {0, 0, 1, 1, 0, 0, 1, 1}) +
            node("Resize", {"x", "", "", "sizes"}, {"r"}, integers("axes", {2, 3})) +
            node("Pad", {"r", "pads"}, {"p"}) + node("DepthToSpace", {"p"}, {"d"}, integer("blocksize", 2)) +
            node("Split", {"d"}, {"a", "b"}, integer("axis", 2)) + node("ReduceMax", {"a"}, {"m"}) +
            node("Mystery", {"m"}, {"y"}) + storedShape("y", {"N", "3"}),
        tokens + node("Shape", {"x"}, {"s"}) + node("Slice", {"s", "zero", "two"}, {"head"}) +
            node("Gather", {"s", "two"}, {"last"}) + node("Div", {"last", "two"}, {"half"}) +
            node("Concat", {"head", "half", "two"}, {"to"}) + node("Reshape", {"x", "to"}, {"q"}) +
            node("Transpose", {"q"}, {"k"}, integers("perm", {0, 2, 1, 3})) +
            node("Einsum", {"k", "k"}, {"y"}, text("equation", "...id,...jd->...ij")),
        tokens + node("Range", {"zero", "two", "two"}, {"r"}) + node("Tile", {"r", "two"}, {"t"}) +
            node("Unsqueeze", {"t", "zero"}, {"u"}) + node("Squeeze", {"u"}, {"v"}) +
            node("ConstantOfShape", {"two"}, {"c"}) + node("Where", {"c", "v", "two"}, {"w"}) +
            node("Expand", {"w", "two"}, {"e"}) + node("Cast", {"e"}, {"f"}, integer("to", 9)) +
            node("TopK", {"x", "two"}, {"top", "at"}) + node("OneHot", {"at", "two"}, {"y"}),
        tokens + indices("at", {0, 1}) + node("NonZero", {"at"}, {"found"}) + node("GatherND", {"x", "at"}, {"g"}) +
            node("GatherElements", {"at", "zero"}, {"e"}) + node("ScatterND", {"x", "at", "g"}, {"s"}) +
            node("ScatterElements", {"at", "zero", "two"}, {"y"}, text("reduction", "add")),
        tokens + weights("w", {1, 8, 4}) + weights("r", {1, 8, 2}) +
            node("If", {"zero"}, {"i"}, branch("then_branch", "Relu") + branch("else_branch", "Tanh")) +
            node("Twice", {"i", "i"}, {"t"}) + node("LSTM", {"t", "w", "r"}, {"y", "h"}, integer("layout", 1))};
    std::vector<std::string> seeds;
    for (const std::string& graph : graphs) {
        seeds.push_back(model(graph, function("Twice", {"a", "b"}, "Add")).content);
    }
    return seeds;
}

/// Sizes that the reader lets through must be safe in each simulator that takes a network.
std::string costLayers(std::string_view bytes)
{
    const InputFile file = InputFile::fromBytes("net.yaml", std::string(bytes));
    if (constexpr std::size_t mostCosted = 40; importWorkload(file).layers.size() > mostCosted) {
        return "many layers";
    }
    const std::vector<std::pair<std::string, testing::Arguments>> runs{
        {"systolic", {"workload=net.yaml"}},
        {"spatial", {"workload=net.yaml", "scheduler=greedy"}},
        {"mobile-gpu", {"workload=net.yaml"}},
        {"edge", {"workload=net.yaml"}},
        {"ipu", {"workload=net.yaml", "ipus=2"}}};
    const auto& [simulator, arguments] = runs[bytes.size() % runs.size()];
    return accountOf(testing::simulate(builtInCatalog().at(simulator), arguments, {file}));
}

/// Spaces at the end bring each seed to each simulator.
std::vector<std::string> layersToCost()
{
    std::vector<std::string> seeds;
    for (const std::string& seed : targetNamed("layer-list").seeds()) {
        for (std::size_t spaces = 0; spaces < 5; ++spaces) {
            seeds.push_back(seed + std::string(spaces, ' '));
        }
    }
    return seeds;
}

} // namespace

std::vector<Target> workloadTargets()
{
    return {
        {"onnx", Form::Exact, readOnnx, onnxSeeds},
        {"topology", Form::Table, [](std::string_view bytes) { return report("net.csv", std::string(bytes)); }},
        {"layer-list", Form::Text, [](std::string_view bytes) { return report("net.yaml", std::string(bytes)); }},
        {"model-config", Form::Text, [](std::string_view bytes) { return report("config.json", std::string(bytes)); }},
        {"costed-layers", Form::Exact, costLayers, layersToCost}};
}

} // namespace accelscope::fuzz
