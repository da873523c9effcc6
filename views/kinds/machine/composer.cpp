#include "views/kinds/machine/composer.h"

#include "core/base/collections.h"
#include "core/base/text.h"
#include "views/kinds/machine/outline.h"
#include "views/kinds/machine/words.h"
#include "views/text.h"

namespace accelscope::machine {
namespace {

using Blocks = std::vector<int>;

constexpr double textLine = Lettering::lineEms;
constexpr double labelledGap = 4.2; ///< across, with room for a flow's bytes
constexpr std::int64_t mostCopies = 4;

/// Between two rows, with room for a flow's bytes.
Box drop()
{
    return gap(0, 1.6, {0, 0.25});
}

QString counted(std::int64_t count)
{
    return toQt(readableNumber(static_cast<double>(count), 9));
}

class Composer {
public:
    Composer(const MachinePanel& panel, const Lettering& lettering, bool isNarrow)
        : m_panel(panel), m_outline(panel), m_lettering(lettering), m_isNarrow(isNarrow)
    {
    }

    Composition compose()
    {
        std::vector<Box> chips;
        Blocks outside;
        std::vector<Box> below;
        for (const int part : m_outline.partsOf(-1)) {
            if (m_outline.isGroup(part)) {
                chips.push_back(boxOf(part, false));
            } else if (is(part, Queue)) {
                below.push_back(boxOf(part, false));
            } else {
                outside.push_back(part);
            }
        }
        Box box = withOutside(column(std::move(chips), drop()), outside);
        if (m_enlarged >= 0 && m_isEnteredSideways) {
            below.push_back(enlargedUnit());
        } else if (m_enlarged >= 0) {
            Box unit = column({gap(0, 0, {0, 3}), enlargedUnit()});
            unit.stretch.setWidth(box.stretch.width() / 2);
            box = row({box, unit}, gap(1.5, 0, {0.3, 0}));
        }
        if (!below.empty()) {
            box = column({box, row(std::move(below), gap(0.9, 0))}, gap(0, 1));
        }
        return {box, m_enlarged, !m_isEnteredSideways};
    }

private:
    using enum MachineBlock::Kind;

    [[nodiscard]] bool is(int block, MachineBlock::Kind kind) const { return m_panel.block(block).kind == kind; }
    [[nodiscard]] QString nameOf(int block) const { return toQt(m_panel.block(block).name); }

    /// A memory that feeds several sides of a chip runs down its left.
    Box withOutside(Box chips, const Blocks& outside)
    {
        if (outside.empty()) {
            return chips;
        }
        auto boxes = mapped<Box>(outside, [&](int part) { return boxOf(part, m_isEnteredSideways); });
        if (m_isEnteredSideways) {
            Box side = column(std::move(boxes), gap(0, 0.6));
            side.stretch = {chips.stretch.width() / 12, 0};
            return row({side, chips}, gap(labelledGap - 0.7, 0, {chips.stretch.width() / 20, 0}));
        }
        return column({row(std::move(boxes), gap(0.6, 0)), chips}, drop());
    }

    Box boxOf(int block, bool isSlim)
    {
        const MachineBlock& own = m_panel.block(block);
        if (m_outline.isGroup(block)) {
            return groupBox(m_outline.chainFrom(block));
        }
        if (own.kind == Queue) {
            return {Shape{Form::Queue, block, nameOf(block)},
                    {9.5, own.parent < 0 ? 4.4 : 6.5},
                    {2, own.parent < 0 ? 0.0 : 1.0}};
        }
        if (own.hasSlots() || (own.kind == Compute && own.count() > 1)) {
            return grid({block}, own.hasSlots() ? 5 : (m_scope < 0 ? 11 : 4));
        }
        return plate(block, isSlim);
    }

    [[nodiscard]] Box plate(int block, bool isSlim) const
    {
        constexpr double widest = 13;
        const MachineBlock& own = m_panel.block(block);
        Shape shape{Form::Plate, block, nameOf(block)};
        if (own.count() > 1 && factsOf(own).isEmpty()) {
            shape.title += " × " + counted(own.count());
        }
        if (contains(m_outline.folded(), block)) {
            shape.members = m_outline.folded();
            shape.title = QString("%1 more levels").arg(shape.members.size());
        }
        // The room is the same whatever the numbers are, so that the picture keeps still.
        const QString figures = listed({factsOf(own), "88%"});
        QSizeF least(std::max(m_lettering.emsOf(shape.title, true), m_lettering.emsOf(figures)), 2 * textLine);
        if (isSlim) {
            const auto widestWord = [&](const QString& text, bool isBold) {
                return std::ranges::max(mapped<double>(m_lettering.broken(text, 0, isBold), [&](const QString& word) {
                    return m_lettering.emsOf(word, isBold);
                }));
            };
            const double width = std::max({widestWord(shape.title, true), widestWord(factsOf(own), false), 2.6});
            least = {width, (m_lettering.emsOf(shape.title, true) > width ? 4 : 3) * textLine};
        }
        if (own.kind == Processor && own.tracks) {
            least = least.expandedTo({m_outline.partsOf(own.parent).size() > 3 ? 4.6 : 6.6, 4 * textLine});
        }
        return {shape, QSizeF(std::min(least.width(), widest), least.height()) + QSizeF(0.7, 0.45), {1, 0.3}};
    }

    [[nodiscard]] Box grid(const Blocks& nested, double side) const
    {
        const MachineBlock& own = m_panel.block(nested.back());
        std::int64_t rows = 1;
        for (const int block : nested) {
            rows *= m_panel.block(block).rows;
        }
        const std::int64_t columns = m_outline.countOf(nested) / rows;
        const bool isMesh = rows > 1 && columns > 1 && !own.hasSlots();
        QString title = nameOf(nested.back());
        if (!own.hasSlots()) {
            title += isMesh ? ", " + counted(rows) + " × " + counted(columns) : " × " + counted(rows * columns);
        }
        const double height =
            side * (isMesh ? std::clamp(static_cast<double>(rows) / static_cast<double>(columns), 0.4, 1.0) : 1);
        const double width = std::clamp(m_lettering.emsOf(title, true), side, side + 3);
        return {Shape{Form::Units, nested.back(), title, nested}, {width + 0.6, height + 2 * textLine + 0.9}, {3, 3}};
    }

    [[nodiscard]] Box label(int group, const QString& text) const
    {
        return {Shape{Form::Title, group, text}, {std::min(m_lettering.emsOf(text), 16.0) + 0.1, textLine}};
    }

    /// The title, and the overheads if there are any. They share a line if `isOneLine`.
    [[nodiscard]] Box heading(int group, const QString& title, bool isOneLine) const
    {
        constexpr std::size_t mostPills = 9;

        Blocks overheads = m_outline.overheadsOf(group);
        if (m_panel.block(group).energyPj > 0 || m_panel.block(group).areaMm2 > 0) {
            overheads.insert(overheads.begin(), group);
        }
        std::vector<std::vector<Box>> lines(1, {label(group, title), gap(0, 0, {1, 0})});
        for (std::size_t index = 0; index < std::min(overheads.size(), mostPills); ++index) {
            if (index % 3 == 0 && (index > 0 || !isOneLine)) {
                lines.emplace_back();
            }
            const QString label = overheads[index] == group ? "Static" : nameOf(overheads[index]);
            lines.back().push_back({Shape{Form::Pill, overheads[index], label},
                                    {std::min(m_lettering.emsOf(label + " +88%"), 9.0) + 0.9, textLine + 0.3},
                                    {lines.size() > 1 ? 1.0 : 0.0, 0}});
        }
        auto rows = mapped<Box>(lines, [](const std::vector<Box>& boxes) { return row(boxes, gap(0.3, 0)); });
        std::ranges::reverse(rows);
        Box box = column(std::move(rows), gap(0, 0.3));
        box.stretch = {0, 0};
        return box;
    }

    /// Where flows enter a frame from above, its title is at its foot.
    [[nodiscard]] Box frame(int group, Form form, const QString& title, const Box& content) const
    {
        const bool isAtFoot = (m_panel.block(group).parent < 0 || form == Form::Stack) && !m_isEnteredSideways;
        const Box head = heading(group, title, !isAtFoot || m_enlarged < 0);
        Box box = framed({form, group},
                         isAtFoot ? column({content, head}, gap(0, 0.45)) : column({head, content}, gap(0, 0.35)));
        return form == Form::Stack ? column({row({box, gap(0.2, 0)}), gap(0, 0.2)}) : box;
    }

    [[nodiscard]] bool isRepeated(int block) const
    {
        return m_outline.isGroup(block) && m_outline.countOf(m_outline.chainFrom(block)) > 1;
    }

    /// A few units, each with at most a buffer and many plain units.
    [[nodiscard]] bool standsInCopies(const Blocks& chain) const
    {
        const Blocks parts = m_outline.partsOf(chain.back());
        if (m_scope >= 0 || m_enlarged >= 0 || parts.size() > 2 || !isRepeated(parts.back())) {
            return false;
        }
        const Blocks inner = m_outline.chainFrom(parts.back());
        const std::int64_t count = m_outline.countOf(chain);
        return count > 1 && (count <= mostCopies || m_panel.block(inner.back()).tracks) &&
               m_outline.partsOf(inner.back()).size() <= (m_panel.block(inner.back()).tracks ? 3U : 2U) &&
               std::ranges::none_of(m_outline.partsOf(inner.back()), [&](int part) { return m_outline.isGroup(part); });
    }

    Box groupBox(const Blocks& chain)
    {
        const int group = chain.back();
        const std::int64_t count = m_outline.countOf(chain);
        const Blocks parts = m_outline.partsOf(group);
        const QString title = nameOf(group) + (count > 1 ? " × " + counted(count) : "");
        if (std::ranges::any_of(parts, [&](int part) { return is(part, Processor); })) {
            return frame(group, Form::Frame, listed({title, toQt(m_panel.block(group).note)}),
                         pipeline(group, parts, count));
        }
        if (standsInCopies(chain)) {
            return copies(group, count);
        }
        if (count > 1 && m_enlarged < 0) {
            m_enlarged = chain.front();
            return grid(chain, 12);
        }
        const Box content = contentOf(group, parts);
        return frame(group, count > 1 ? Form::Stack : Form::Frame, listed({title, toQt(m_panel.block(group).note)}),
                     content);
    }

    Box copies(int group, std::int64_t count)
    {
        const Blocks parts = m_outline.partsOf(group);
        m_enlarged = parts.back();
        m_isEnteredSideways = true;
        std::vector<Box> inner;
        if (parts.size() > 1) {
            inner.push_back(boxOf(parts.front(), m_isNarrow));
        }
        inner.push_back(grid(m_outline.chainFrom(m_enlarged), m_isNarrow ? 4.5 : 5.2));
        for (Box& box : inner) {
            if (box.shape) {
                box.shape->isCopy = true;
            }
        }
        const Box between = m_isNarrow ? gap(0, 2.6, {0, 0.25}) : drop(); // A narrow one has its label across its flow.
        std::vector<Box> units;
        for (std::int64_t copy = 1; copy <= std::min(count, mostCopies); ++copy) {
            const QString number =
                copy == mostCopies && count > copy ? counted(copy) + "–" + counted(count) : counted(copy);
            units.push_back(frame(group, copy == mostCopies && count > copy ? Form::Stack : Form::Frame,
                                  nameOf(group) + " " + number, column(inner, between)));
        }
        return row(std::move(units), gap(0.3, 0, {0.2, 0}));
    }

    Box contentOf(int group, Blocks parts)
    {
        const auto array = std::ranges::find_if(parts, [&](int part) { return is(part, Compute); });
        const Blocks feeders(parts.begin(), array);
        if (array != parts.end() && !feeders.empty() && m_panel.block(group).instances == 1 &&
            (array + 1 != parts.end() || (feeders.size() == 2 && m_outline.ranksOf(feeders).size() == 1))) {
            return betweenBuffers(feeders, *array, {array + 1, parts.end()});
        }
        // The buffer that all copies share goes under them, so that the memory beside them reaches both.
        if (parts.size() == 2 && m_outline.isGroup(parts[1]) && standsInCopies(m_outline.chainFrom(parts[1]))) {
            return column({boxOf(parts[1], false), boxOf(parts[0], false)}, drop());
        }
        return column(mapped<Box>(m_outline.ranksOf(parts), [&](const Blocks& rank) { return rankBox(rank); }), drop());
    }

    /// Beside a row, there is a channel for each flow that passes it.
    Box rankBox(const Blocks& rank)
    {
        const Box box = row(mapped<Box>(rank,
                                        [&](int part) {
                                            return boxOf(part, m_scope >= 0 ? rank.size() > (m_isNarrow ? 1 : 2)
                                                                            : m_isNarrow && rank.size() > 2);
                                        }),
                            gap(0.4, 0));
        int passing = m_outline.flowsPast(rank, m_scope);
        for (const int outer : m_scope < 0 ? m_outline.partsOf(-1) : Blocks()) { // These stand above the chip.
            const auto isFed = [&](int part) { return part > rank.back() && m_outline.exchanges(outer, part); };
            const bool comesLater = outer > rank.back() && !m_outline.isGroup(outer) && !is(outer, Queue);
            passing +=
                comesLater && std::ranges::any_of(m_outline.partsOf(m_panel.block(rank[0]).parent), isFed) ? 1 : 0;
        }
        const bool isOverGroup = std::ranges::any_of(m_outline.partsOf(m_panel.block(rank[0]).parent), [&](int part) {
            return part > rank.back() && m_outline.isGroup(part);
        });
        const double channels =
            1.25 * std::min(passing, 3) + (m_scope < 0 ? 3.5 : (isOverGroup ? 0.65 : 0.35 * (passing - 1)));
        if (passing == 0) { // Under slim plates, each flow's label but the last has room before the next flow.
            return m_scope >= 0 && rank.size() > 2 ? row({box, gap(1.5, 0)}) : box;
        }
        return row({box, gap(channels, 0)});
    }

    Box betweenBuffers(const Blocks& feeders, int array, const Blocks& receivers)
    {
        m_isEnteredSideways = true;
        const Box fixedDrop = gap(0, drop().least.height());
        const auto fixed = [&](int part) {
            Box box = boxOf(part, false);
            box.stretch.setHeight(0);
            return box;
        };
        std::vector<Box> above = mapped<Box>(Blocks(feeders.begin() + 1, feeders.end()), fixed);
        std::vector<Box> under = mapped<Box>(receivers, fixed);
        const auto heightOf = [&](const std::vector<Box>& boxes) {
            return sumOf<double>(boxes, [&](const Box& box) { return box.least.height() + fixedDrop.least.height(); });
        };
        Box left = boxOf(feeders.front(), true);
        left.stretch = {0.6, 3};
        const double passage =
            std::ranges::any_of(
                m_outline.partsOf(-1),
                [&](int outer) { return !m_outline.isGroup(outer) && m_outline.exchanges(outer, array); })
                ? 2.4
                : 0;
        left = column({gap(0, heightOf(above) + passage), left, gap(0, heightOf(under))});

        Box cells = grid({array}, 9.5);
        cells.shape->isArray = true;
        above.push_back(cells);
        above.insert(above.end(), under.begin(), under.end());
        return row({left, column(std::move(above), fixedDrop)}, gap(labelledGap, 0, {0.3, 0}));
    }

    /// The first instance is drawn in full, and the others small.
    Box pipeline(int group, const Blocks& parts, std::int64_t count)
    {
        const bool areTiles = parts.size() > 8;
        const std::size_t inRow = areTiles ? (parts.size() > 16 ? 16 : 8) : (m_isNarrow ? 4 : 8);
        const Box between =
            areTiles
                ? gap(0.15, 0.15)
                : gap(m_isNarrow && parts.size() > 3 ? 1.5 : (is(parts[parts.size() / 2], Queue) ? 2.2 : labelledGap),
                      0, {0.3, 0});
        std::vector<Box> rows;
        for (std::size_t first = 0; first < parts.size(); first += inRow) {
            std::vector<Box> boxes;
            for (std::size_t index = first; index < std::min(first + inRow, parts.size()); ++index) {
                boxes.push_back(areTiles ? Box{Shape{Form::Tile, parts[index], nameOf(parts[index])},
                                               {inRow > 8 ? 1.6 : 3.3, inRow > 8 ? 1.25 : 2.5},
                                               {1, 0.3}}
                                         : boxOf(parts[index], true));
            }
            boxes.resize(first > 0 ? inRow : boxes.size(), gap(boxes[0].least.width(), 0, boxes[0].stretch));
            rows.push_back(row(std::move(boxes), between));
        }
        Box box = column(std::move(rows), areTiles ? between : drop());
        if (count > 1) {
            const double cells = static_cast<double>(count - 1) * static_cast<double>(parts.size());
            const Box others{
                Shape{Form::Replicas, group, "And " + counted(count - 1) + " more, in step with it", {group}},
                {13, std::clamp(std::sqrt(cells) * 0.6, 1.0, 8.0) + textLine + 0.3},
                {1, 0.5}};
            box = column({box, others}, gap(0, 0.6));
        }
        return box;
    }

    Box enlargedUnit()
    {
        const int group = m_outline.chainFrom(m_enlarged).back();
        const Blocks parts = m_outline.partsOf(group);
        QString name = nameOf(group);
        name = name.size() > 1 && name[1].isLower() && name.mid(1) == name.mid(1).toLower() ? name.toLower() : name;
        m_scope = m_enlarged;
        const Box content =
            m_isEnteredSideways
                ? row(mapped<Box>(parts, [&](int part) { return plate(part, m_isNarrow && parts.size() > 2); }),
                      gap(m_isNarrow ? 1.6 : labelledGap, 0))
                : contentOf(group, parts);
        const QString all = " of all " + counted(m_panel.block(group).instances);
        if (m_isEnteredSideways) {
            return frame(group, Form::Frame, "Each " + name + ", with the totals" + all, content);
        }
        return frame(group, Form::Frame, "Each " + name, column({content, label(group, "Totals" + all)}, gap(0, 0.35)));
    }

    const MachinePanel& m_panel;
    Outline m_outline;
    const Lettering& m_lettering;
    bool m_isNarrow;
    bool m_isEnteredSideways = false;
    int m_enlarged = -1;
    int m_scope = -1; ///< the enlarged group, while its parts are being arranged
};

} // namespace

Composition compose(const MachinePanel& panel, const Lettering& lettering, bool isNarrow)
{
    return Composer(panel, lettering, isNarrow).compose();
}

} // namespace accelscope::machine
