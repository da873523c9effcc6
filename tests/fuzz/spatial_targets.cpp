// The files and settings of spatial arrays. Each target goes on to simulate what it read.

#include "core/io/yaml.h"
#include "core/study/resolver.h"
#include "simulators/simulators.h"
#include "tests/fuzz/accounts.h"
#include "tests/fuzz/targets.h"
#include "tests/support/simulate.h"

namespace accelscope::fuzz {
namespace {

/// The bytes are one file of a folder, beside which lie the files that it may include.
std::string readTimeloopFolder(std::string_view bytes)
{
    const InputFile folder = InputFile::fromMembers(
        "design",
        {InputFile::fromBytes("net/layer.yaml", std::string(bytes)), InputFile::fromBytes("size.yaml", "4\n"),
         InputFile::fromBytes("machine.yaml", "arch: {arithmetic: {instances: 4}, storage: [{entries: 64}, {}]}")});
    return accountOf(testing::simulate(builtInCatalog().at("spatial"),
                                       {"arch=design", "workload=design", "scheduler=greedy"}, {folder}));
}

std::string readLayerNames(std::string_view bytes)
{
    const InputFile folder = InputFile::fromMembers(
        "network", {InputFile::fromBytes("layers.yaml", std::string(bytes)),
                    InputFile::fromBytes("conv.yaml", "problem: {R: 3, P: 4, C: 2, shape: cnn-layer}"),
                    InputFile::fromBytes("fc.yaml", "problem: {C: 8, K: 4}")});
    return accountOf(
        testing::simulate(builtInCatalog().at("spatial"), {"workload=network", "scheduler=greedy"}, {folder}));
}

std::string readMappingOfFolder(std::string_view bytes)
{
    const InputFile folder = InputFile::fromMembers("maps", {InputFile::fromBytes("any.yaml", std::string(bytes))});
    return accountOfRun("spatial", {"arch=machine.yaml", "workload=machine.yaml", "mapping=maps"}, folder);
}

/// A line as `evaluate` takes it. It may not name a file, or a search that takes long.
std::string readLineOfSettings(std::string_view bytes)
{
    testing::Arguments arguments;
    const YamlNode line = parseYaml("line", bytes);
    for (const YamlNode& entry : line.entries()) {
        const Parameter& parameter = declaredParameter(builtInCatalog().at("spatial").descriptor(), entry.key);
        if (parameter.kind != ParameterKind::File) {
            arguments.push_back(entry.key + "=" + (entry.isScalar() ? entry.scalar : entry.flow()));
        }
    }
    arguments.insert(arguments.end(), {"arch=machine.yaml", "workload=machine.yaml", "scheduler=greedy"});
    return accountOfRun("spatial", arguments, {});
}

std::string readFusionGroups(std::string_view bytes)
{
    return accountOfRun(
        "spatial", {"arch=eyeriss", "workload=net.yaml", "scheduler=greedy", "fusion_groups=" + std::string(bytes)},
        InputFile::fromBytes("net.yaml", R"(
input: [2, 8, 8]
layers:
  - {name: a, type: conv, filters: 4, kernel: 3, padding: same}
  - {name: b, type: conv, filters: 4, kernel: 3, padding: same}
  - {name: c, type: conv, filters: 2, kernel: 1}
  - {name: d, type: conv, filters: 2, kernel: 3})"));
}

} // namespace

std::vector<Target> spatialTargets()
{
    const auto searching = [](const char* setting) {
        return running("spatial", "all.yaml",
                       {"arch=all.yaml", "workload=all.yaml", "scheduler=annealing", "steps=30", setting});
    };
    return {{"timeloop", Form::Text,
             running("spatial", "all.yaml", {"arch=all.yaml", "workload=all.yaml", "mapping=all.yaml"})},
            {"timeloop-includes", Form::Text, readTimeloopFolder},
            {"timeloop-layers", Form::Text, readLayerNames},
            {"timeloop-nest", Form::Text,
             running("spatial", "map.txt", {"arch=machine.yaml", "workload=machine.yaml", "mapping=map.txt"})},
            {"timeloop-constraints", Form::Text,
             running("spatial", "limits.yaml",
                     {"arch=machine.yaml", "workload=machine.yaml", "constraints=limits.yaml", "scheduler=greedy"})},
            {"accelergy-tables", Form::Text,
             running("spatial", "tables.yaml",
                     {"arch=machine.yaml", "workload=machine.yaml", "ert=tables.yaml", "art=tables.yaml",
                      "scheduler=greedy"})},
            {"timeloop-sparse", Form::Text, searching("remainders=false")},
            {"timeloop-uneven", Form::Text, searching("remainders=true")},
            {"timeloop-mappings", Form::Text, readMappingOfFolder},
            {"spatial-line", Form::Exact, readLineOfSettings},
            {"fusion-groups", Form::Exact, readFusionGroups}};
}

} // namespace accelscope::fuzz
