#include "core/figure/paper.h"

#include "core/base/collections.h"
#include "core/base/text.h"
#include "core/figure/page_size.h"
#include "core/io/yaml.h"
#include "core/model/declarations.h"
#include "core/model/value.h"

#include <fmt/core.h>

#include <algorithm>
#include <filesystem>
#include <set>

namespace accelscope {
namespace {

constexpr std::size_t mostParts = 12;

PaperFigure readPaperFigure(const YamlNode& node)
{
    node.allowOnly({"from", "figure", "title", "width", "arrows", "layer", "runs"});
    PaperFigure part{.from = node.at("from").text()};
    if (const YamlNode& figure = node.at("figure"); figure.isMap()) {
        part.own = readFigure(figure);
    } else {
        part.name = figure.text();
    }
    if (const YamlNode* title = node.find("title")) {
        part.title = title->text();
    }
    if (const YamlNode* width = node.find("width")) {
        part.width = width->number();
        if (part.width < 0.01 || part.width > 1000) {
            throw width->error("width takes a number from 0.01 to 1000, against the others of its row");
        }
    }
    if (const YamlNode* arrows = node.find("arrows")) {
        part.arrows = mapped<Arrow>(arrows->items(), readArrow);
    }
    if (const YamlNode* layer = node.find("layer")) {
        part.layer = layer->text();
    }
    if (const YamlNode* runs = node.find("runs")) {
        part.runs = runs->texts();
    }
    return part;
}

NamedValue readNamedValue(const YamlNode& node)
{
    node.allowOnly(mapped<std::string>(namedValueKeys, [](const auto& key) { return key.first; }));
    NamedValue named{node.at("name").text(), node.at("from").text(), node.at("value").text()};
    for (const auto& [key, member] : namedValueKeys) {
        if (const YamlNode* entry = node.find(key)) {
            named.*member = entry->text();
        }
    }
    const auto isLetter = [](char c) { return (c >= 'a' && c <= 'z') || (c >= 'A' && c <= 'Z'); };
    if (named.name.empty() || !std::ranges::all_of(named.name, isLetter) || named.name.starts_with("end")) {
        throw node.error(inQuotes(named.name) + " cannot name a LaTeX macro. Use the letters a to z and A to Z alone, "
                                                "and do not start with 'end'");
    }
    return named;
}

void checkExport(const YamlNode& node, const PaperExport& one)
{
    const std::filesystem::path path = std::filesystem::path(one.file).lexically_normal();
    if (path.is_absolute() || !path.has_extension() || *path.begin() == "..") {
        throw node.error(inQuotes(one.file) +
                         " is not allowed. Name a file within the paper's folder, with its extension");
    }
    const std::string extension = lowerCase(path.extension().string());
    if (one.figures.empty() == one.values.empty()) {
        throw node.error("an export takes either figures or values");
    }
    if (!one.values.empty() && extension != ".tex") {
        throw node.error("values are written as .tex");
    }
    if (one.figures.size() > mostParts) {
        throw node.error(fmt::format("at most {} figures can be composed", mostParts));
    }
    if (one.figures.size() > 1 && extension != ".pdf" && extension != ".svg" && extension != ".png") {
        throw node.error("a composed figure is written as .pdf, .svg or .png");
    }
    try {
        static_cast<void>(parsePageSize(one.size));
    } catch (const InputError& error) {
        throw node.error(replacedAll(error.what(), "--size: ", ""));
    }
}

PaperExport readExport(const YamlNode& node)
{
    node.allowOnly({"file", "size", "columns", "share_legend", "notes", "figures", "values"});
    PaperExport one{.file = node.at("file").text()};
    if (const YamlNode* size = node.find("size")) {
        one.size = size->text();
    }
    if (const YamlNode* columns = node.find("columns")) {
        if (columns->integer() < 1 || columns->integer() > static_cast<std::int64_t>(mostParts)) {
            throw columns->error(fmt::format("columns takes a number from 1 to {}", mostParts));
        }
        one.columns = static_cast<int>(columns->integer());
    }
    if (const YamlNode* shares = node.find("share_legend")) {
        one.sharesLegend = shares->boolean();
    }
    if (const YamlNode* notes = node.find("notes")) {
        one.notes = notes->boolean();
    }
    if (const YamlNode* figures = node.find("figures")) {
        one.figures = mapped<PaperFigure>(figures->items(), readPaperFigure);
    }
    if (const YamlNode* values = node.find("values")) {
        one.values = mapped<NamedValue>(values->items(), readNamedValue);
    }
    checkExport(node, one);
    return one;
}

std::string partAsYaml(const PaperFigure& part)
{
    std::string text = "      - from: " + yamlScalar(part.from) + "\n        figure:";
    if (part.own) {
        constexpr std::size_t indent = 8; // The figure's keys are those of a list's item, without its dash.
        text += "\n" + writeFigures({*part.own}, std::string(indent, ' ')).replace(indent, 1, " ");
    } else {
        text += " " + yamlScalar(part.name) + "\n";
    }
    text += part.title.empty() ? "" : "        title: " + yamlScalar(part.title) + "\n";
    text += part.width == 1 ? "" : "        width: " + Value(part.width).toString() + "\n";
    text += part.layer.empty() ? "" : "        layer: " + yamlScalar(part.layer) + "\n";
    text +=
        part.runs.empty() ? "" : "        runs: [" + joined(mapped<std::string>(part.runs, yamlScalar), ", ") + "]\n";
    text += part.arrows.empty() ? "" : "        arrows:\n";
    for (const Arrow& arrow : part.arrows) {
        text += "          - " + writeArrow(arrow) + "\n";
    }
    return text;
}

std::string valueAsYaml(const NamedValue& named)
{
    std::vector<std::string> entries;
    for (const auto& [key, member] : namedValueKeys) {
        if (!(named.*member).empty()) {
            entries.push_back(fmt::format("{}: {}", key, yamlScalar(named.*member)));
        }
    }
    return "      - {" + joined(entries, ", ") + "}\n";
}

} // namespace

std::vector<std::string> PaperExport::sources() const
{
    return concatenated(
        {mapped<std::string>(figures, &PaperFigure::from), mapped<std::string>(values, &NamedValue::from)});
}

Paper parsePaper(std::string_view fileName, std::string_view bytes)
{
    const YamlNode root = parseYaml(fileName, bytes);
    root.allowOnly({"serif", "exports"});
    Paper paper;
    if (const YamlNode* serif = root.find("serif")) {
        paper.serif = serif->boolean();
    }
    std::set<std::string> files;
    std::set<std::string> macros;
    for (const YamlNode& node : root.at("exports").items()) {
        const PaperExport& one = paper.exports.emplace_back(readExport(node));
        // A replay writes them all into one folder.
        if (const std::string name = std::filesystem::path(one.file).filename().string();
            !files.insert(lowerCase(name)).second) {
            throw node.error("two exports are named " + inQuotes(name));
        }
        for (const NamedValue& named : one.values) {
            if (!macros.insert(named.name).second) {
                throw node.error("two values are named " + inQuotes(named.name));
            }
        }
    }
    return paper;
}

std::string writePaper(const Paper& paper)
{
    std::string text = paper.serif ? "serif: true\nexports:\n" : "exports:\n";
    for (const PaperExport& one : paper.exports) {
        text += "  - file: " + yamlScalar(one.file) + "\n";
        text += one.size == PaperExport().size ? "" : "    size: " + yamlScalar(one.size) + "\n";
        text += one.columns == 0 ? "" : fmt::format("    columns: {}\n", one.columns);
        text += one.sharesLegend ? "" : "    share_legend: false\n";
        text += one.notes ? "" : "    notes: false\n";
        text += one.figures.empty() ? "" : "    figures:\n" + joined(mapped<std::string>(one.figures, partAsYaml), "");
        text += one.values.empty() ? "" : "    values:\n" + joined(mapped<std::string>(one.values, valueAsYaml), "");
    }
    return text;
}

std::string latexToInclude(const PaperExport& one)
{
    if (!one.values.empty()) {
        const auto macros =
            mapped<std::string>(one.values, [](const NamedValue& named) { return "\\" + named.name + "{}"; });
        return fmt::format("\\input{{{}}} % defines {}\n", one.file, joined(macros, " "));
    }
    const std::filesystem::path path(one.file);
    const std::string extension = lowerCase(path.extension().string());
    if (extension != ".tex" && extension != ".pdf" && extension != ".png") {
        return {};
    }
    constexpr int widestColumn = 300; // points
    const std::string star = parsePageSize(one.size).width > widestColumn ? "*" : "";
    if (extension == ".tex") {
        return fmt::format(
            "\\begin{{table{0}}}\n  \\caption{{}}\\label{{tab:{1}}}\n  \\input{{{2}}}\n\\end{{table{0}}}\n", star,
            path.stem().string(), one.file);
    }
    return fmt::format("\\begin{{figure{0}}}\n  \\centering\\includegraphics{{{2}}}\n  "
                       "\\caption{{}}\\label{{fig:{1}}}\n\\end{{figure{0}}}\n",
                       star, path.stem().string(), one.file);
}

} // namespace accelscope
