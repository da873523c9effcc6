#include "app/commands/command.h"
#include "core/base/text.h"
#include "core/formats/table_writers.h"
#include "core/io/yaml.h"
#include "core/study/resolver.h"
#include "core/study/study_file.h"
#include "core/study/value_set.h"

#include <fmt/core.h>

#include <array>
#include <utility>

namespace accelscope {
namespace {

std::vector<Table> overview(const Catalog& catalog)
{
    Table simulators("simulators", {"simulator", "model_version", "question"});
    for (const auto& simulator : catalog.simulators()) {
        simulators.addRow(
            {simulator->descriptor().id, simulator->descriptor().modelVersion, simulator->descriptor().question});
    }
    Table studies("studies", {"study", "question"});
    for (const BundledStudy& bundled : bundledStudies(catalog)) {
        studies.addRow({bundled.name, bundled.study.question});
    }
    return {simulators, studies};
}

Table parameterTable(const Descriptor& descriptor)
{
    constexpr std::array kinds{"integer", "number", "boolean", "choice", "text", "file", "list", "tree"};
    Table table("parameters", {"name", "label", "kind", "default", "unit", "allowed", "applies_when", "group", "mark",
                               "source", "help"});
    for (const Parameter& one : descriptor.parameters) {
        table.addRow({one.listedName(), one.label, kinds.at(static_cast<std::size_t>(one.kind)), one.fallback, one.unit,
                      allowedValues(one), conditionsInWords(one), one.group, markName(one.provenance.mark),
                      one.provenance.source, one.help});
    }
    return table;
}

std::vector<Table> otherTables(const Descriptor& descriptor)
{
    constexpr std::array directions{"", "higher", "lower"};
    Table metrics("metrics", {"name", "unit", "better", "help"});
    for (const Metric& metric : descriptor.metrics) {
        metrics.addRow({metric.name, metric.unit, directions.at(static_cast<std::size_t>(metric.better)), metric.help});
    }
    Table tables("tables", {"table", "column", "unit", "help"});
    for (const TableDeclaration& table : descriptor.tables) {
        for (const Metric& column : table.columns) {
            tables.addRow({table.name, column.name, column.unit, column.help});
        }
    }
    Table presets("presets", {"preset", "parameter", "value", "mark", "source"});
    for (const Parameter& parameter : descriptor.parameters) {
        for (const Choice& choice : parameter.choices) {
            for (const Setting& setting : choice.settings) {
                presets.addRow({parameter.name + "=" + choice.name, setting.parameter, setting.value,
                                markName(setting.provenance.mark), setting.provenance.source});
            }
        }
    }
    Table figures("figures", {"figure", "kind", "title"});
    for (const Figure& figure : readFigures(parseYaml(descriptor.id, descriptor.figures))) {
        figures.addRow({figure.name, kindName(figure.kind), figure.title});
    }
    return {metrics, tables, presets, figures};
}

std::string wrapped(std::string_view text)
{
    constexpr std::size_t width = 100;
    const std::string indent(6, ' ');
    std::string all;
    std::string line;
    for (const std::string_view word : split(trimmed(text), ' ')) {
        if (!line.empty() && line.size() + word.size() >= width) {
            all += indent + std::exchange(line, {}) + "\n";
        }
        line.append(line.empty() ? "" : " ").append(word);
    }
    return line.empty() ? all : all + indent + line + "\n";
}

/// Parameters have too much to say for one line each.
std::string parameterText(const Descriptor& descriptor)
{
    std::string text = fmt::format("{} (model version {})\n{}\n\nParameters\n", descriptor.title,
                                   descriptor.modelVersion, descriptor.question);
    for (const Parameter& one : descriptor.parameters) {
        const std::string when = conditionsInWords(one);
        text +=
            fmt::format("  {}{}\n", one.listedName(), one.fallback.isMissing() ? "" : " = " + one.fallback.toString());
        text += wrapped(one.help) + wrapped(fmt::format("Takes {}.{}", allowedValues(one),
                                                        when.empty() ? "" : " Applies when " + when + "."));
    }
    return text + "\nMetrics, tables, presets and figures\n";
}

int describe(const Invocation& invocation)
{
    if (invocation.arguments.empty()) {
        invocation.print(overview(*invocation.catalog));
        return 0;
    }
    const Simulator* simulator = invocation.catalog->find(invocation.arguments[0]);
    if (simulator == nullptr) {
        invocation.print(findStudy(invocation.arguments[0], *invocation.catalog));
        return 0;
    }
    std::vector<Table> tables = otherTables(simulator->descriptor());
    if (invocation.format == Format::Table) {
        writeStdout(parameterText(simulator->descriptor()));
    } else {
        tables.insert(tables.begin(), parameterTable(simulator->descriptor()));
    }
    invocation.print(tables);
    return 0;
}

} // namespace

Command describeCommand()
{
    return {"describe", "[SIMULATOR|STUDY]", "List simulators and studies, or explain one", {0, 1}, {}, describe};
}

} // namespace accelscope
