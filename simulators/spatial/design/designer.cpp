#include "simulators/spatial/design/designer.h"

#include "core/base/collections.h"
#include "core/base/text.h"
#include "simulators/spatial/design/controls.h"
#include "simulators/spatial/setup/hardware.h"
#include "simulators/spatial/setup/level_settings.h"
#include "simulators/spatial/timeloop/design_writer.h"

namespace accelscope::spatial {
namespace {

const std::string levelFamily = "level.";

/// `scale` applies on top of any design, so a copy of a preset that scales itself leaves it out.
Hardware unscaledDesign(RunSpec spec)
{
    spec.parameters.set("scale", 1);
    return designOf(spec);
}

/// A file states the clock and the node, which a preset leaves to its parameters.
Hardware withChipSettings(const RunSpec& spec, Hardware hardware)
{
    Architecture& architecture = hardware.architecture;
    hardware.clockMhz = spec.number("clock_mhz");
    if (const double nodeNm = spec.number("node_nm"); hardware.nodeNm() != nodeNm) {
        architecture.arithmetic.construction.nodeNm = nodeNm;
        for (Level& level : architecture.levels) {
            level.construction.nodeNm = nodeNm;
        }
    }
    architecture.arithmetic.construction.kind =
        spec.is("number_format", "float") ? Construction::Kind::FloatMac : Construction::Kind::IntegerMac;
    return hardware;
}

/// The run's settings that bear on its cost, and that a file of an architecture cannot hold.
std::vector<std::string> settingsLeftOut(const RunSpec& spec, const Level& top)
{
    const std::string ownKind(top.construction.dramKind.empty() ? "lpddr4" : top.construction.dramKind);
    std::vector<std::string> settings;
    for (const auto& [name, usual] : {std::pair<std::string, std::string>("dram", "ideal"),
                                      {"dram_channels", ""},
                                      {"dram_kind", ownKind},
                                      {"number_format", spec.is("number_format", "float") ? "float" : "int"},
                                      {"weight_bits", ""},
                                      {"activation_bits", ""},
                                      {"constraints", "none"}}) {
        if (spec.has(name) && !spec.is(name, usual)) {
            settings.push_back(name + "=" +
                               (spec.file(name) != nullptr ? spec.file(name)->name : spec.parameters[name].toString()));
        }
    }
    return settings;
}

void changeKeeping(Design& design, std::size_t level, const std::string& control, const std::string& text)
{
    const KeepAndBypass old = keepingOf(design.hardware(), level).value_or(KeepAndBypass());
    Mask allowed = everyTensor & ~old.bypass;
    const bool isFixed = control == "bypass" ? text == "never" : old.keep == allowed;
    if (control == "keeps") {
        allowed = 0;
        for (const Tensor tensor : allTensors) {
            allowed |= accelscope::contains(split(text, ','), tensorNames[tensor]) ? bit(tensor) : 0;
        }
    }
    const Mask stillFixed = control == "keeps" ? old.keep & allowed : 0;
    design.setKeeping(level, {.keep = isFixed ? allowed : stillFixed, .bypass = everyTensor & ~allowed});
}

/// Carries out a change of the levels or their names, and returns false for any other.
bool changeStructure(Design& design, DesignPart part, const std::string& control, const std::string& text,
                     DesignChange& change)
{
    const std::string name = design.nameOf(part);
    if (control == "name") {
        change.block = replacedAll(trimmed(text), " ", "_");
        change.summary = "rename " + name;
        change.renamed.push_back({levelFamily + name + ".", levelFamily + change.block + "."});
        design.rename(part, change.block);
    } else if (control == "addAbove" || control == "addBelow") {
        change.block = control == "addAbove" ? design.addAbove(part) : design.addBelow(part.level());
        change.summary = "add a level";
    } else if (control == "moveUp" || control == "moveDown") {
        design.swap(part.level(), design.neighbourOf(part.level(), control == "moveUp").value_or(part.level()));
        change.summary = "move " + name;
    } else if (control == "remove") {
        design.remove(part.level());
        change.block.clear();
        change.summary = "remove " + name;
    } else {
        return false;
    }
    return true;
}

void changePart(const RunSpec& spec, Design& design, const std::string& control, const std::string& text,
                DesignChange& change)
{
    const std::optional<DesignPart> part = design.find(change.block);
    if (!part || !accelscope::contains(mapped<std::string>(controlsFor(spec, design, *part),
                                                           [](const DesignControl& one) { return one.parameter.name; }),
                                       control)) {
        throw InputError("the design has no such part to change: " + inQuotes(change.block));
    }
    const std::vector<std::string> before = design.names();
    change.summary = "change " + design.nameOf(*part);
    if (changeStructure(design, *part, control, text, change)) {
        // Schedules that were edited by hand name the levels as they were.
        change.renamed.insert(change.renamed.end(), {{"schedule", ""}, {"schedule.", ""}});
    } else if (control == "keeps" || control == "bypass") {
        changeKeeping(design, part->level(), control, text);
    } else if (control == "kind") {
        design.setKind(part->level(), text == "sram" ? Construction::Kind::Sram : Construction::Kind::Registers);
    } else if (control == "estimate") {
        design.dropGivenCosts(part->part);
    } else {
        design.set(control.substr(levelFamily.size()), text, spec.number("clock_mhz"));
    }
    design.nameGroups();
    if (part->isGroup && control.starts_with(levelFamily)) { // it may have got its name, or be gone
        change.block = design.nameOf({part->part, design.startsGroup(part->part)});
    }
    for (const std::string& name : before) {
        if (control != "name" && !accelscope::contains(design.names(), name)) {
            change.renamed.push_back({levelFamily + name + ".", ""});
        }
    }
}

class ArchitectureDesigner final : public Designer {
public:
    [[nodiscard]] std::string formatName() const override { return "Timeloop YAML"; }

    [[nodiscard]] std::vector<DesignControl> controlsOf(const RunSpec& spec, const std::string& block) const override
    {
        const Design design(unscaledDesign(spec));
        const std::optional<DesignPart> part = design.find(block);
        return part ? controlsFor(spec, design, *part) : std::vector<DesignControl>();
    }

    [[nodiscard]] DesignChange change(const RunSpec& spec, const std::string& block, const std::string& control,
                                      const std::string& text) const override
    {
        const InputFile* file = spec.file("arch");
        Design design(file != nullptr ? designOf(spec) : withChipSettings(spec, unscaledDesign(spec)));
        if (!design.hardware().sparse.targets.empty()) {
            throw InputError::inParameter("arch", "a design cannot hold this file's sparse optimisations. Edit the "
                                                  "file, or set level.NAME.words and the like");
        }
        DesignChange change{.block = block, .absorbed = presetParameters(design)};
        change.absorbed.insert(change.absorbed.end(), {{"ert", ""}, {"art", ""}});
        if (control.empty()) {
            design.nameGroups();
        } else {
            changePart(spec, design, control, text, change);
        }
        change.content = designText(design.hardware(), file != nullptr && impliesLinks(file->content));
        return change;
    }

    [[nodiscard]] std::string exported(const RunSpec& spec) const override
    {
        Design design(withChipSettings(spec, resized(spec, designOf(spec))));
        design.nameGroups();
        std::vector<std::string> settings = settingsLeftOut(spec, design.levels().back());
        if (!design.hardware().sparse.targets.empty()) {
            settings.emplace_back("sparse_optimizations, which this file lacks");
        }
        return designText(design.hardware(), spec.boolean("links"),
                          settings.empty() ? settings : std::vector{"It ran with " + joined(settings, " ")});
    }

    [[nodiscard]] bool lacksPart(const RunSpec& spec, const std::string& parameter) const override
    {
        return parameter.starts_with(levelFamily) &&
               namesMissingPart(parameter.substr(levelFamily.size()), designOf(spec).architecture);
    }

    [[nodiscard]] std::string labelOf(const std::string& parameter, const Value& value) const override
    {
        if (!parameter.starts_with(levelFamily)) {
            return {};
        }
        const std::string words = replacedAll(parameter.substr(levelFamily.size()), ".word_bits", " word bits");
        return replacedAll(value.isText() ? replacedAll(words, ".words", " size") : words, ".", " ");
    }
};

} // namespace

const std::shared_ptr<const Designer>& architectureDesigner()
{
    static const std::shared_ptr<const Designer> designer = std::make_shared<const ArchitectureDesigner>();
    return designer;
}

} // namespace accelscope::spatial
