#include "core/figure/figure.h"

#include "core/base/collections.h"
#include "core/base/text.h"
#include "core/io/yaml.h"
#include "core/model/value.h"

#include <fmt/core.h>

#include <algorithm>
#include <array>
#include <set>

namespace accelscope {
namespace {

using Words = std::vector<std::string>;

#define ACCELSCOPE_WORD(enumerator, word) #word,
const Words& kindWords()
{
    static const Words words{ACCELSCOPE_FIGURE_KINDS(ACCELSCOPE_WORD)};
    return words;
}
#undef ACCELSCOPE_WORD

const Words overlayShapeWords{"line", "dashed", "points"};

std::size_t wordIndex(const YamlNode& node, const Words& words)
{
    std::string word = lowerCase(node.text());
    if (word == "yes" || word == "no") {
        word = word == "yes" ? "true" : "false";
    }
    if (!contains(words, word)) {
        throw node.error(unknownWord(node.key, node.text(), words));
    }
    return static_cast<std::size_t>(std::ranges::find(words, word) - words.begin());
}

template <typename T>
void read(const YamlNode& node, const FigureKey& key, T& value)
{
    if constexpr (std::is_enum_v<T>) {
        value = static_cast<T>(wordIndex(node, key.words));
    } else if constexpr (std::is_same_v<T, std::string>) {
        value = node.text();
    } else if constexpr (std::is_same_v<T, Words>) {
        value = node.texts();
    } else if constexpr (std::is_same_v<T, bool>) {
        value = node.boolean();
    } else {
        value = node.number();
    }
}

std::string written(const Words& texts)
{
    const auto scalars = mapped<std::string>(texts, yamlScalar);
    return scalars.size() == 1 ? scalars[0] : "[" + joined(scalars, ", ") + "]";
}

constexpr std::array overlayTexts{std::pair("label", &Overlay::label),   std::pair("table", &Overlay::table),
                                  std::pair("case", &Overlay::caseName), std::pair("filter", &Overlay::filter),
                                  std::pair("x", &Overlay::x),           std::pair("y", &Overlay::y)};

Overlay readOverlay(const YamlNode& node)
{
    node.allowOnly({"mark", "label", "table", "case", "filter", "x", "y", "series"});
    Overlay overlay;
    for (const auto& [name, member] : overlayTexts) {
        if (const YamlNode* entry = node.find(name)) {
            overlay.*member = entry->text();
        }
    }
    if (const YamlNode* mark = node.find("mark")) {
        overlay.shape = static_cast<OverlayShape>(wordIndex(*mark, overlayShapeWords));
    }
    if (const YamlNode* series = node.find("series")) {
        overlay.series = series->texts();
    }
    return overlay;
}

std::string written(const Overlay& overlay)
{
    std::string text = "{mark: " + overlayShapeWords[static_cast<std::size_t>(overlay.shape)];
    for (const auto& [name, member] : overlayTexts) {
        text += (overlay.*member).empty() ? "" : fmt::format(", {}: {}", name, yamlScalar(overlay.*member));
    }
    return text + (overlay.series.empty() ? "" : ", series: " + written(overlay.series)) + "}";
}

ReferenceLine readLine(const YamlNode& node)
{
    node.allowOnly({"x", "y", "label"});
    const bool isVertical = node.find("x") != nullptr;
    if (isVertical && node.find("y") != nullptr) {
        throw node.error("a reference line takes x or y, not both");
    }
    const YamlNode* label = node.find("label");
    return {isVertical, node.at(isVertical ? "x" : "y").text(), label != nullptr ? label->text() : ""};
}

std::string written(const ReferenceLine& line)
{
    return fmt::format("{{{}: {}{}}}", line.isVertical ? "x" : "y", yamlScalar(line.value),
                       line.label.empty() ? "" : ", label: " + yamlScalar(line.label));
}

std::string written(const Arrow& arrow)
{
    return writeArrow(arrow);
}

template <typename Item>
void appendList(Words& lines, const std::string& key, const std::vector<Item>& items)
{
    if (!items.empty()) {
        lines.push_back(key + ":");
    }
    for (const Item& item : items) {
        lines.push_back("  - " + written(item));
    }
}

} // namespace

const std::string& kindName(FigureKind kind)
{
    return kindWords()[static_cast<std::size_t>(kind)];
}

Words FigureKey::wordsIn(const Figure& figure) const
{
    const auto spell = [&]<typename T>(T Figure::* field) -> Words {
        const T& value = figure.*field;
        if constexpr (std::is_enum_v<T>) {
            return {words[static_cast<std::size_t>(value)]};
        } else if constexpr (std::is_same_v<T, Words>) {
            return value;
        } else {
            return {Value(value).toString()};
        }
    };
    return std::visit(spell, member);
}

const std::vector<FigureKey>& figureKeys()
{
    using enum FigureKey::Role;
    static const Words switches{"auto", "true", "false"};
    static const std::vector<FigureKey> keys{
        {"name", "Name", &Figure::name},
        {"title", "Title", &Figure::title},
        {"tab", "Tab", &Figure::tab},
        {"kind", "Kind", &Figure::kind, Plain, kindWords()},
        {"table", "Rows from", &Figure::table, Table},
        {"case", "Case", &Figure::caseName, Case},
        {"filter", "Filter", &Figure::filter},
        {"x", "X", &Figure::x, Field},
        {"y", "Y", &Figure::y, Field},
        {"z", "Colour", &Figure::z, Field},
        {"colour",
         "Colour shows",
         &Figure::colour,
         Plain,
         {"auto", "energy", "busy", "area", "change", "time", "limit"}},
        {"overlay_y", "Several Y in one panel", &Figure::overlayY},
        {"series", "Series", &Figure::series, Field},
        {"panels", "Panels", &Figure::panels, Field},
        {"over", "Aggregate over", &Figure::over, Field},
        {"aggregate", "Aggregate by", &Figure::aggregate, Plain, {"mean", "geomean", "median", "min", "max", "sum"}},
        {"along", "Join points along", &Figure::along, Field},
        {"normalize", "Relative to baseline", &Figure::normalize, Plain, {"false", "true", "speedup"}},
        {"baseline", "Its own baseline", &Figure::baseline},
        {"summary", "Geometric mean group", &Figure::summary},
        {"hollow", "Draw open when", &Figure::hollow},
        {"hollow_label", "Open means", &Figure::hollowLabel},
        {"order", "Order", &Figure::order},
        {"top", "Keep the largest", &Figure::top},
        {"pareto", "Pareto front", &Figure::pareto},
        {"log_x", "Logarithmic X", &Figure::logX, Plain, switches},
        {"log_y", "Logarithmic Y", &Figure::logY, Plain, switches},
        {"rename", "Rename", &Figure::rename},
        {"x_label", "X label", &Figure::xLabel},
        {"y_label", "Y label", &Figure::yLabel},
        {"x_min", "X from", &Figure::xMin},
        {"x_max", "X to", &Figure::xMax},
        {"y_min", "Y from", &Figure::yMin},
        {"y_max", "Y to", &Figure::yMax},
        {"steps", "Staircase", &Figure::steps},
        {"errors", "Over seeds", &Figure::errors, Plain, {"bars", "band", "none", "spread"}},
        {"values", "Write values", &Figure::values},
        {"point_labels", "Point labels", &Figure::pointLabels, Field},
        {"legend", "Legend", &Figure::legend, Plain, {"top", "bottom", "right", "none", "auto"}},
        {"notes", "Print the notes", &Figure::notes},
        {"columns", "Panels to a row", &Figure::columns},
        {"group", "Group layers", &Figure::group, Plain, {"none", "block", "kind"}},
        {"y_range", "Range from, to", &Figure::yRange, Field},
        {"range_label", "The range means", &Figure::rangeLabel},
        {"y_unit", "Y unit", &Figure::yUnit},
        {"share_y", "Panels share the Y axis", &Figure::shareY, Plain, switches},
        {"bars", "Bars", &Figure::bars, Plain, {"auto", "horizontal", "vertical"}},
        {"z_label", "Colour label", &Figure::zLabel},
        {"z_centre", "Colours part at", &Figure::zCentre},
        {"split", "Split by", &Figure::split, Plain, {"auto", "block", "tensor", "layer", "cause", "parameter"}},
        {"runs", "Runs, by number", &Figure::runs},
        {"rows", "Rows", &Figure::rows, Field},
        {"sort", "Sort by", &Figure::sort, Field},
        {"units", "Units", &Figure::units},
        {"digits", "Significant digits", &Figure::digits},
        {"bold", "Best value in bold", &Figure::bold},
        {"serif", "Serif font on paper", &Figure::serif},
    };
    return keys;
}

Arrow readArrow(const YamlNode& node)
{
    constexpr std::int64_t mostPanels = 12;
    node.allowOnly({"text", "x", "y", "series", "panel"});
    Arrow arrow{.text = node.at("text").text(), .x = node.at("x").text()};
    if (const YamlNode* y = node.find("y")) {
        arrow.y = y->number();
    }
    if (const YamlNode* series = node.find("series")) {
        arrow.series = series->text();
    }
    if (const YamlNode* panel = node.find("panel")) {
        if (panel->integer() < 1 || panel->integer() > mostPanels) {
            throw panel->error(fmt::format("panel takes a number from 1 to {}", mostPanels));
        }
        arrow.panel = static_cast<int>(panel->integer());
    }
    return arrow;
}

std::string writeArrow(const Arrow& arrow)
{
    return fmt::format("{{text: {}, x: {}{}{}{}}}", yamlScalar(arrow.text), yamlScalar(arrow.x),
                       arrow.y ? ", y: " + Value(arrow.y).toString() : "",
                       arrow.series.empty() ? "" : ", series: " + yamlScalar(arrow.series),
                       arrow.panel == 1 ? "" : fmt::format(", panel: {}", arrow.panel));
}

Figure readFigure(const YamlNode& node)
{
    Words names{"overlays", "lines", "arrows"};
    Figure figure;
    for (const FigureKey& key : figureKeys()) {
        names.push_back(key.name);
        if (const YamlNode* entry = node.find(key.name); entry != nullptr && !entry->isNull()) {
            std::visit([&](auto member) { read(*entry, key, figure.*member); }, key.member);
        }
    }
    node.allowOnly(names);
    if (const YamlNode* overlays = node.find("overlays")) {
        figure.overlays = mapped<Overlay>(overlays->items(), readOverlay);
    }
    if (const YamlNode* lines = node.find("lines")) {
        figure.lines = mapped<ReferenceLine>(lines->items(), readLine);
    }
    if (const YamlNode* arrows = node.find("arrows")) {
        figure.arrows = mapped<Arrow>(arrows->items(), readArrow);
    }
    return figure;
}

std::vector<Figure> readFigures(const YamlNode& list)
{
    std::vector<Figure> figures;
    std::set<std::string> names;
    for (const YamlNode& node : list.items()) {
        Figure figure = readFigure(node);
        if (figure.name.empty()) {
            figure.name = fmt::format("figure-{}", figures.size() + 1);
        }
        if (!names.insert(figure.name).second) {
            throw node.error(fmt::format("two figures are named {}", inQuotes(figure.name)));
        }
        figures.push_back(std::move(figure));
    }
    return figures;
}

std::string writeFigures(const std::vector<Figure>& figures, const std::string& indent)
{
    const Figure plain;
    std::string text;
    for (const Figure& figure : figures) {
        Words lines;
        for (const FigureKey& key : figureKeys()) {
            if (const Words words = key.wordsIn(figure); words != key.wordsIn(plain) || key.name == "kind") {
                lines.push_back(key.name + ": " +
                                (std::holds_alternative<bool Figure::*>(key.member) ||
                                         std::holds_alternative<std::optional<double> Figure::*>(key.member)
                                     ? words.front()
                                     : written(words)));
            }
        }
        appendList(lines, "overlays", figure.overlays);
        appendList(lines, "lines", figure.lines);
        appendList(lines, "arrows", figure.arrows);
        text += indent + "- " + joined(lines, "\n" + indent + "  ") + "\n";
    }
    return text;
}

} // namespace accelscope
