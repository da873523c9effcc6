#include "simulators/mobile_gpu/presets.h"

#include "core/base/resources.h"
#include "core/io/yaml.h"

#include <fmt/core.h>

#include <algorithm>

namespace accelscope::mobile_gpu {
namespace {

constexpr std::string_view gpusResource = "presets/mobile_gpu/gpus.yaml";
constexpr std::string_view rulesResource = "presets/mobile_gpu/flush_rules.yaml";

/// Missing if the preset has no such value.
Setting settingOf(const Choice& preset, std::string_view name)
{
    const auto found = std::ranges::find(preset.settings, name, &Setting::parameter);
    return found == preset.settings.end() ? Setting{} : *found;
}

FittedGpu readFitted(const std::string& name)
{
    const YamlNode root = parseYaml(fittedResource, resource(fittedResource));
    const YamlNode& latency = root.at(name).at("latency");
    const YamlNode& kernelTimes = root.at(name).at("kernel_times");
    FittedGpu gpu{.name = name,
                  .kernelFactor = latency.at("kernel_factor").number(),
                  .fixedUs = latency.at("fixed_us").number(),
                  .latencySource = latency.at("fitted").text(),
                  .kernelTimesSource = kernelTimes.at("fitted").text()};
    for (std::size_t index = 0; index < kernelClassNames.size(); ++index) {
        if (const YamlNode* costs = kernelTimes.at("costs_ns").find(kernelClassNames[index])) {
            Terms& terms = gpu.kernelTimes.costsNs[index].emplace();
            std::ranges::transform(termNames, terms.begin(), [&](std::string_view term) {
                const YamlNode* cost = costs->find(term);
                return cost != nullptr ? cost->number() : 0;
            });
        }
    }
    return gpu;
}

std::vector<FlushRule> readRules(std::string_view family)
{
    std::vector<FlushRule> rules;
    for (const Choice& preset : loadPresets(rulesResource)) {
        FlushRule rule{.name = preset.name,
                       .label = preset.label,
                       .period = settingOf(preset, family).value.integer(),
                       .blocks = settingOf(preset, "blocks").value == Value(true)};
        if (const Value counts = settingOf(preset, "counts").value; !counts.isMissing()) {
            rule.counts = counts == Value("layers") ? FlushRule::Counts::Layers : FlushRule::Counts::WorkGroups;
        }
        rules.push_back(std::move(rule));
    }
    return rules;
}

} // namespace

const FittedGpu& fittedGpu(GpuFamily family)
{
    static const FittedGpu adreno = readFitted("adreno640");
    static const FittedGpu mali = readFitted("malig76");
    return family == GpuFamily::Adreno ? adreno : mali;
}

GpuFamily familyNamed(std::string_view name)
{
    return name == "adreno" ? GpuFamily::Adreno : GpuFamily::Mali;
}

std::vector<Choice> gpuChoices()
{
    std::vector<Choice> gpus = loadPresets(gpusResource);
    for (Choice& gpu : gpus) {
        gpu.settings.push_back({"tflite_costs", gpu.name});
        gpu.settings.push_back({"acl_costs", gpu.name});
    }
    return gpus;
}

std::vector<Choice> hostCostChoices(std::string_view engine)
{
    const std::vector<Choice> gpus = loadPresets(gpusResource);
    std::vector<Choice> hosts = loadPresets(fmt::format("presets/mobile_gpu/{}.yaml", engine));
    for (Choice& host : hosts) {
        const Choice& gpu = *std::ranges::find(gpus, host.name, &Choice::name);
        const FittedGpu& fitted = fittedGpu(familyNamed(settingOf(gpu, "gpu_family").value.text()));
        const Provenance provenance =
            engine == "tflite" && host.name == fitted.name
                ? Provenance{Mark::Fitted, fitted.latencySource}
                : Provenance{Mark::Estimated, "As fitted to TensorFlow Lite on " + fitted.name};
        host.settings.push_back({"fixed_us", fitted.fixedUs, provenance});
        host.settings.push_back({"kernel_factor", fitted.kernelFactor, provenance});
    }
    return hosts;
}

const std::vector<FlushRule>& flushRules(GpuFamily family)
{
    static const std::vector<FlushRule> adreno = readRules("adreno");
    static const std::vector<FlushRule> mali = readRules("mali");
    return family == GpuFamily::Adreno ? adreno : mali;
}

std::vector<Choice> flushRuleChoices()
{
    std::vector<Choice> choices;
    for (const Choice& preset : loadPresets(rulesResource)) {
        const Provenance provenance = settingOf(preset, "mali").provenance;
        choices.push_back({preset.name, preset.label + "'s rule",
                           fmt::format("{} ({}: {})", preset.help, markName(provenance.mark), provenance.source)});
    }
    return choices;
}

} // namespace accelscope::mobile_gpu
