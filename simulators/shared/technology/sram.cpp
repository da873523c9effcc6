#include "simulators/shared/technology/sram.h"

#include "core/base/portable_math.h"
#include "core/base/resources.h"
#include "core/io/table_reader.h"

#include <algorithm>
#include <array>
#include <cmath>
#include <numbers>

namespace accelscope {
namespace {

/// The natural logarithms of read energy, write energy, leakage, area and access time.
using LogCosts = std::array<double, 5>;

/// What CACTI can be asked for, and what the fit covers.
constexpr double fewestMacroBits = 32;
constexpr double mostMacroBits = 1024;
constexpr double fewestWordsInBank = 64;
constexpr double mostMacroBanks = 32;
constexpr double mostMacroBytes = 1 << 25;

/// Below CACTI's smallest node, each cost is a power of the node. All are estimated, from 45 to 7 nm for energy
/// (0.385 times, Jouppi et al., ISCA 2021), and from 20 to 7 nm for area and delay (0.28 and 0.51 times, Stillmaker
/// and Baas, Integration 2017). Leakage is taken to follow energy.
constexpr LogCosts nodeExponents{0.51, 0.51, 0.51, 1.21, 0.64};

struct SramFit {
    struct Term {
        std::array<std::int64_t, 4> powers{}; ///< of size, width, banks and node
        LogCosts weights{};
    };
    struct Node {
        double nm = 0;
        LogCosts offsets{};
    };
    std::vector<Term> terms;
    std::array<std::vector<Node>, 3> nodes; ///< by SramCells, from the smallest
};

SramFit readSramFit()
{
    const auto read = [](std::string_view path) { return readTable(path, resource(path)); };
    const auto lastColumns = [](const TextTable& table, std::size_t row) {
        LogCosts costs{};
        for (std::size_t cost = 0; cost < costs.size(); ++cost) {
            costs[cost] = table.number(row, table.columnCount() - costs.size() + cost);
        }
        return costs;
    };
    SramFit fit;
    const TextTable terms = read("presets/technology/sram_terms.csv");
    for (std::size_t row = 0; row < terms.rowCount(); ++row) {
        fit.terms.push_back(
            {{terms.integer(row, 0), terms.integer(row, 1), terms.integer(row, 2), terms.integer(row, 3)},
             lastColumns(terms, row)});
    }
    const TextTable nodes = read("presets/technology/sram_nodes.csv");
    constexpr std::array<std::string_view, 3> cells{"lstp", "hp", "lop"};
    for (std::size_t row = 0; row < nodes.rowCount(); ++row) {
        const auto kind = static_cast<std::size_t>(std::ranges::find(cells, nodes.cell(row, 0)) - cells.begin());
        fit.nodes.at(kind).push_back({nodes.number(row, 1), lastColumns(nodes, row)});
    }
    return fit;
}

double portableLog2(double value)
{
    return portable::log(value) / std::numbers::ln2;
}

/// Of one macro that lies inside the fit, at any node.
LogCosts macroCosts(const Sram& sram, double bytes, double widthBits, double banks)
{
    static const SramFit fit = readSramFit();
    const std::vector<SramFit::Node>& nodes = fit.nodes[static_cast<std::size_t>(sram.cells)];
    const double fittedNm = std::clamp(sram.nodeNm, nodes.front().nm, nodes.back().nm);
    const auto above = std::ranges::lower_bound(nodes.begin() + 1, nodes.end(), fittedNm, {}, &SramFit::Node::nm);
    const auto below = above - 1;
    const double share = portable::log(fittedNm / below->nm) / portable::log(above->nm / below->nm);

    LogCosts costs{};
    for (std::size_t cost = 0; cost < costs.size(); ++cost) {
        costs[cost] = (1 - share) * below->offsets[cost] + share * above->offsets[cost] +
                      nodeExponents[cost] * portable::log(sram.nodeNm / fittedNm);
    }
    const std::array variables{(portableLog2(bytes) - 16) / 4, (portableLog2(widthBits) - 7) / 2,
                               (portableLog2(banks) - 2) / 2, portableLog2(fittedNm / 45)};
    for (const SramFit::Term& term : fit.terms) {
        double product = 1;
        for (std::size_t variable = 0; variable < variables.size(); ++variable) {
            for (std::int64_t power = 0; power < term.powers[variable]; ++power) {
                product *= variables[variable];
            }
        }
        for (std::size_t cost = 0; cost < costs.size(); ++cost) {
            costs[cost] += product * term.weights[cost];
        }
    }
    return costs;
}

} // namespace

SramCost costOf(const Sram& sram)
{
    // A wide word is cut into slices, which all work in each access.
    const double slices = std::max(static_cast<double>(sram.widthBits) / mostMacroBits, 1.0);
    const double sliceBits = static_cast<double>(sram.widthBits) / slices;
    const double words = static_cast<double>(sram.bytes) * 8 / static_cast<double>(sram.widthBits);
    const auto banks = static_cast<double>(sram.banks);

    // A narrow or shallow slice is a part of CACTI's smallest, by the rule of Accelergy's plug-in.
    const double macroBits = std::max(sliceBits, fewestMacroBits);
    const double macroWords = std::max(words, fewestWordsInBank * banks);
    const double narrower = sliceBits / macroBits;
    const double shallower = words / macroWords;

    // A large slice is tiled from macros. An access crosses the tiling, whose side grows as the root of their number.
    const double bytes = macroWords * macroBits / 8;
    const double macros = std::max({bytes / mostMacroBytes, banks / mostMacroBanks, 1.0});
    const double side = std::sqrt(macros);

    const LogCosts macro = macroCosts(sram, bytes / macros, macroBits, std::min(banks, mostMacroBanks));
    const double energy = slices * side * (0.3 + 0.7 * narrower) * portable::pow(shallower, 0.78);
    const double bits = slices * macros * narrower * shallower;
    return {.readPj = energy * portable::exp(macro[0]),
            .writePj = energy * portable::exp(macro[1]),
            .leakageMw = bits * portable::exp(macro[2]),
            .areaUm2 = bits * portable::exp(macro[3]),
            .accessNs = side * portable::exp(macro[4]),
            .isEstimated = sram.nodeNm < 22 || slices > 1 || banks > mostMacroBanks ||
                           static_cast<double>(sram.bytes) > mostMacroBytes};
}

} // namespace accelscope
