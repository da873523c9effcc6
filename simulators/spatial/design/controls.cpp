#include "simulators/spatial/design/controls.h"

#include "core/base/collections.h"
#include "core/base/quantity.h"
#include "core/base/text.h"
#include "core/model/parameter_builder.h"
#include "simulators/spatial/model/diagnosis.h"
#include "simulators/spatial/setup/level_settings.h"
#include "simulators/spatial/timeloop/design_writer.h"

#include <fmt/core.h>

#include <array>

namespace accelscope::spatial {
namespace {

using ControlKind = DesignControl::Kind;

std::string memberName(const std::string& part, std::string_view field)
{
    return fmt::format("level.{}.{}", part, field);
}

/// Those of a preset, but for `scale`, which any design has.
std::vector<std::string> listedParameters(const std::string& names)
{
    auto all = mapped<std::string>(split(names, ' '), [](std::string_view name) { return std::string(name); });
    std::erase_if(all, [](const std::string& name) { return name.empty() || name == "scale"; });
    return all;
}

/// Any other parameter of a preset's group counts its instances along X.
bool countsRows(const std::string& parameter)
{
    return parameter.ends_with("_rows");
}

std::string presetParameter(const Units& units, std::string_view ending)
{
    for (const std::string& name : listedParameters(units.parameters)) {
        if (name.ends_with(ending)) {
            return name;
        }
    }
    return {};
}

/// Small buffers are counted in words, since a slider over their bytes would stop between words.
std::string sizeText(const Level& level)
{
    constexpr double leastBytes = 1024;
    const double bytes = static_cast<double>(level.entries) * static_cast<double>(level.wordBits) / 8;
    return bytes >= leastBytes && level.wordBits % 8 == 0
               ? replacedAll(replacedAll(spelledQuantity(bytes, "B"), ",", ""), " ", "")
               : std::to_string(level.entries);
}

class ControlList {
public:
    ControlList(const RunSpec& spec, const Design& design, DesignPart part)
        : m_spec(spec), m_design(design), m_architecture(design.hardware().architecture), m_part(part),
          m_units(m_architecture.childOf(part.part))
    {
    }

    std::vector<DesignControl> make()
    {
        add(ControlKind::Name, declare::text("name", "Name", "As in Timeloop's files: letters, digits and _."),
            m_design.nameOf(m_part));
        if (m_part.isLevel()) {
            addLevel(m_architecture.levels[m_part.level()]);
        } else {
            addMesh(m_part.part, "Columns", "Rows");
        }
        if (!m_part.isGroup) {
            addNumber(declare::integer("word_bits", m_part.isLevel() ? "Word" : "Operands", "Their width.")
                          .range(1, 4096)
                          .unit("bits"),
                      std::to_string(m_units.wordBits), {})
                .isMinor = m_part.isLevel();
        }
        addActions();
        return std::move(m_controls);
    }

private:
    DesignControl& add(ControlKind kind, Parameter parameter, std::string text = {})
    {
        return m_controls.emplace_back(DesignControl{kind, std::move(parameter), std::move(text)});
    }

    DesignControl& addNumber(Parameter parameter, std::string text, const std::string& ofPreset,
                             std::optional<DesignPart> owner = {})
    {
        parameter.name = memberName(m_design.nameOf(owner.value_or(m_part)), parameter.name);
        DesignControl& control = add(ControlKind::Number, std::move(parameter), std::move(text));
        control.setting = ofPreset;
        if (m_spec.integer("scale") > 1 && m_controls.size() == 2) {
            control.remark = fmt::format("These are the values before the scale of {}.", m_spec.integer("scale"));
        }
        return control;
    }

    void addLevel(const Level& level)
    {
        if (level.entries != unlimitedWords) {
            DesignControl& size =
                addNumber(declare::integer("words", "Size", "Of one instance.").range(1, 1e15).unit("words"),
                          sizeText(level), presetParameter(level, "_words"));
            size.wordBits = static_cast<double>(level.wordBits);
            if (!level.isEnergyEstimated) {
                size.remark = "Its energy is given, and does not follow its size.";
            }
        }
        const bool isTop = m_part.part == m_architecture.levels.size();
        if (!isTop || !m_spec.has("dram_channels")) {
            const bool isDivided = level.readBandwidth > 0 && level.writeBandwidth > 0 && level.sharedBandwidth == 0;
            const double words = isDivided
                                     ? level.readBandwidth + level.writeBandwidth
                                     : std::max({level.sharedBandwidth, level.readBandwidth, level.writeBandwidth});
            addNumber(declare::number("bandwidth", "Bandwidth", "Of one instance, for reads and writes together.")
                          .range(1e-3, 1e15)
                          .unit("words/cycle")
                          .orWords({{"unlimited", "Unlimited"}}),
                      words > 0 ? Value(words).toString() : "unlimited", presetParameter(level, "_bandwidth"));
            if (isDivided && !level.isDram()) { // a preset's own parameter counts one direction
                m_controls.back().remark =
                    fmt::format("{} for reads, and {} for writes", readableNumber(level.readBandwidth),
                                readableNumber(level.writeBandwidth));
            }
        }
        if (!isTop) {
            addKeeping();
        }
        if (m_part.level() == 0 || !m_design.isContainer(m_part.level() - 1)) {
            addMesh(m_part.level(), "Fan-out, columns", "Fan-out, rows");
        }
        if (!level.isDram()) {
            add(ControlKind::OneOf,
                declare::choice("kind", "Built as", "It sets the energy and the area.",
                                {{"sram", "SRAM"}, {"registers", "Registers"}}),
                level.construction.kind == Construction::Kind::Sram ? "sram" : "registers")
                .isMinor = true;
        }
    }

    void addKeeping()
    {
        const std::optional<KeepAndBypass> keeping = keepingOf(m_design.hardware(), m_part.level());
        if (!keeping) {
            return;
        }
        const Mask allowed = everyTensor & ~keeping->bypass;
        add(ControlKind::AnyOf,
            declare::choice("keeps", "Keeps", "The other tensors bypass this level.",
                            mapped<Choice>(tensorNames, [](const char* name) { return Choice{name}; })),
            replacedAll(tensorList(allowed), " ", ""))
            .remark = keeping->keep == allowed ? "" : "A schedule may bypass them too.";
        add(ControlKind::OneOf,
            declare::choice("bypass", "Keeps them", "Whether a schedule may let a tensor bypass this level.",
                            {{"never", "Always"}, {"free", "Where it pays"}}),
            keeping->keep == allowed ? "never" : "free")
            .isMinor = true;
    }

    void addMesh(std::size_t part, const char* columns, const char* rows)
    {
        const DesignPart owner{part, m_design.startsGroup(part)};
        const FanOut mesh = meshOf(m_architecture, part);
        std::array<std::string, 2> ofPreset;
        for (const std::string& name : listedParameters(m_architecture.childOf(part).groupParameters)) {
            ofPreset.at(countsRows(name) ? 1 : 0) = name;
        }
        const std::string help =
            fmt::format("How many instances of {} one instance of the level above feeds", m_design.nameOf(owner));
        addNumber(declare::integer("columns", columns, help + ", along X.").range(1, maxInstances),
                  std::to_string(mesh.x), ofPreset[0], owner);
        addNumber(declare::integer("rows", rows, help + ", along Y.").range(1, maxInstances), std::to_string(mesh.y),
                  ofPreset[1], owner);
    }

    void addActions()
    {
        const auto offer = [&](bool isPossible, const char* name, const char* label, const std::string& help) {
            if (isPossible) {
                add(ControlKind::Action, declare::text(name, label, help));
            }
        };
        offer(m_design.canAddAbove(m_part), "addAbove", "Add a level above", "It is nearer the DRAM.");
        if (m_part.isLevel()) {
            const std::size_t level = m_part.level();
            offer(m_design.levels().size() < maxLevels, "addBelow", "Add a level below",
                  "It is nearer the MAC units, and takes over this level's fan-out.");
            for (const bool isUp : {true, false}) {
                if (const std::optional<std::size_t> other = m_design.neighbourOf(level, isUp)) {
                    offer(true, isUp ? "moveUp" : "moveDown", isUp ? "Move up" : "Move down",
                          "It changes places with " + m_design.levels()[*other].name + ". The fan-outs stay.");
                }
            }
            offer(m_design.canRemove(level), "remove", "Remove", "The level above feeds what this one fed.");
        }
        offer(!m_part.isGroup && (!m_units.isEnergyEstimated || m_units.isAreaGiven), "estimate", "Estimate its costs",
              "Drops the energy and area that are given, so that they follow its size.");
    }

    const RunSpec& m_spec;
    const Design& m_design;
    const Architecture& m_architecture;
    DesignPart m_part;
    const Units& m_units;
    std::vector<DesignControl> m_controls;
};

} // namespace

std::vector<DesignControl> controlsFor(const RunSpec& spec, const Design& design, DesignPart part)
{
    return ControlList(spec, design, part).make();
}

std::vector<Succession> presetParameters(const Design& design)
{
    std::vector<Succession> all;
    for (std::size_t part = 0; part <= design.levels().size(); ++part) {
        const Units& units = design.hardware().architecture.childOf(part);
        for (const std::string& name : listedParameters(units.parameters)) {
            // A buffer's parameter gives the bandwidth of one direction, and the DRAM's that of both.
            const char* field = name.ends_with("_words") ? "words" : (name == "dram_bandwidth" ? "bandwidth" : nullptr);
            all.push_back({name, field != nullptr ? memberName(units.name, field) : ""});
        }
        for (const std::string& name : listedParameters(units.groupParameters)) {
            all.push_back({name, memberName(design.nameOf({part, design.startsGroup(part)}),
                                            countsRows(name) ? "rows" : "columns")});
        }
    }
    return all;
}

} // namespace accelscope::spatial
