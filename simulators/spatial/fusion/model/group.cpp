#include "simulators/spatial/fusion/model/group.h"

#include "core/base/collections.h"

#include <map>
#include <numeric>

namespace accelscope::spatial::fusion {
namespace {

std::vector<int> readerCounts(const Group& group)
{
    std::vector<int> counts(group.maps.size());
    for (const Member& member : group.members) {
        for (const Link& operand : member.operands) {
            ++counts[operand.slot];
        }
    }
    return counts;
}

/// Settles which readings are local, which slots are overwritten, and how many samples can run apart.
void connect(Group& group)
{
    const std::vector<int> readers = readerCounts(group);
    group.samples = group.box().samples;
    for (Member& member : group.members) {
        const Form& form = *member.form;
        bool seeksPlace = form.worksInPlace;
        bool keepsSamples = form.box.samples == group.samples;
        for (std::size_t index = 0; index < member.operands.size(); ++index) {
            const Reading& reading = form.readings[index];
            Link& operand = member.operands[index];
            GroupMap& slot = group.maps[operand.slot];
            const bool isMade = slot.maker >= 0;
            const bool isAlike = slot.box == reading.box && !(isMade && group.members[slot.maker].form->isReordered);
            operand.isLocal = reading.isLocal && isAlike;
            keepsSamples = keepsSamples && slot.box.samples == reading.box.samples &&
                           (slot.box.samples == group.samples || (slot.box.samples == 1 && !isMade));
            if (seeksPlace && isMade && operand.isLocal && slot.box == form.box && readers[operand.slot] == 1 &&
                !slot.isNeededLater) {
                slot.isOverwritten = true;
                seeksPlace = false;
            }
        }
        group.samples = keepsSamples ? group.samples : 1;
    }
}

/// Works back from the member that ends the loop over slices. A slot is sliced if all its readers take slices, and its
/// maker can make them.
class Slicer {
public:
    Slicer(const Group& group, Slicing::Kind kind)
        : m_group(group), m_unslicedReaders(readerCounts(group)),
          m_slicing{.kind = kind,
                    .extent = 0,
                    .slicedSlots = std::vector<bool>(group.maps.size()),
                    .loops = std::vector<std::optional<Dimension>>(group.members.size())}
    {
    }

    std::optional<Slicing> fromResult()
    {
        const Member& last = m_group.members.back();
        if (!canMakeSlices(*last.form, false)) {
            return std::nullopt;
        }
        m_slicing.slicedSlots[last.result] = true;
        return workBack(m_group.members.size());
    }

    std::optional<Slicing> fromAdder(std::size_t index, std::int64_t heads)
    {
        const Member& adder = m_group.members[index];
        m_slicing.adder = static_cast<int>(index);
        m_slicing.loops[index] = C;
        m_slicing.extent = std::gcd(heads, adder.form->problem.sizes[C]);
        sliceOperand(adder, 0);
        sliceOperand(adder, 1);
        return workBack(index);
    }

private:
    [[nodiscard]] bool isByHeads() const { return m_slicing.kind == Slicing::Kind::Heads; }

    [[nodiscard]] bool canMakeSlices(const Form& form, bool isForAdder) const
    {
        if (form.mixing == Mixing::Softmax) {
            return isByHeads() ? form.box.samples > 1 : isForAdder;
        }
        return form.mixing != Mixing::Any;
    }

    void sliceOperand(const Member& member, std::size_t index)
    {
        const Link& operand = member.operands[index];
        const GroupMap& slot = m_group.maps[operand.slot];
        const Reading& reading = member.form->readings[index];
        const bool isForAdder = m_slicing.adder >= 0 && &member == &m_group.members[m_slicing.adder];
        const bool isReady = slot.maker < 0 ? slot.box == reading.box
                                            : (operand.isLocal || isByHeads()) && !slot.isNeededLater &&
                                                  canMakeSlices(*m_group.members[slot.maker].form, isForAdder);
        m_slicing.slicedSlots[operand.slot] = isReady && --m_unslicedReaders[operand.slot] == 0;
    }

    void sliceMember(std::size_t index)
    {
        const Member& member = m_group.members[index];
        const Form& form = *member.form;
        const bool isPerHead = isByHeads() && form.box.samples > 1;
        if (form.mixing == Mixing::Product && !isPerHead) {
            m_slicing.loops[index] = K;
            sliceOperand(member, 1);
        } else {
            m_slicing.loops[index] = isPerHead ? form.sampleLoop : G;
            for (std::size_t operand = 0; operand < member.operands.size(); ++operand) {
                const Box& box = form.readings[operand].box;
                if (form.macs > 0 || (box.depth == form.box.depth && (!isPerHead || box.samples > 1))) {
                    sliceOperand(member, operand);
                }
            }
        }
        m_slicing.extent = std::gcd(m_slicing.extent, form.problem.sizes[m_slicing.loops[index].value_or(G)]);
        if (form.mixing == Mixing::Softmax && !isByHeads()) {
            m_slicing.kind = Slicing::Kind::Keys;
        }
    }

    std::optional<Slicing> workBack(std::size_t end)
    {
        while (end-- > 0) {
            if (m_slicing.slicedSlots[m_group.members[end].result]) {
                sliceMember(end);
            }
        }
        return m_slicing.extent > 1 ? std::optional(m_slicing) : std::nullopt;
    }

    const Group& m_group;
    std::vector<int> m_unslicedReaders;
    Slicing m_slicing;
};

} // namespace

bool Group::hasHalos() const
{
    const auto overlaps = [](const Reading& reading) {
        return std::ranges::any_of(reading.reach, [](const Reach& reach) { return reach.span > reach.stride; });
    };
    return std::ranges::any_of(
        members, [&](const Member& member) { return std::ranges::any_of(member.form->readings, overlaps); });
}

int findOutsider(const StepGraph& graph, int first, int last)
{
    std::vector<bool> isRead(last + 1 - first);
    for (int step = first; step <= last; ++step) {
        for (const int operand : graph.steps[step].operands) {
            if (const int maker = graph.maps[operand].maker; maker >= first) {
                isRead[maker - first] = true;
            }
        }
    }
    for (int step = first; step <= last; ++step) {
        if (graph.formOf(step).staysApart || (step < last && !isRead[step - first])) {
            return step;
        }
    }
    return -1;
}

Group groupOf(const StepGraph& graph, int first, int last, std::vector<int>& maps)
{
    Group group;
    std::map<int, int> slotOf;
    maps.clear();
    const auto place = [&](int map, const GroupMap& slot) {
        const auto [entry, isNew] = slotOf.try_emplace(map, std::ssize(maps));
        if (isNew) {
            maps.push_back(map);
            group.maps.push_back(slot);
        }
        return entry->second;
    };
    for (int index = first; index <= last; ++index) {
        const Step& step = graph.steps[index];
        Member member{.form = &graph.formOf(index)};
        for (std::size_t operand = 0; operand < step.operands.size(); ++operand) {
            const Reading& reading = member.form->readings[operand];
            const int map = step.operands[operand];
            member.operands.push_back(
                {place(map, {.box = reading.box, .isConstant = graph.maps[map].isConstant, .isWeights = true})});
            GroupMap& slot = group.maps[member.operands.back().slot];
            slot.isWeights = slot.isWeights && reading.role == Weights;
            if (slot.maker < 0 && reading.box.values() > slot.box.values()) {
                slot.box = reading.box;
            }
        }
        const Map& result = graph.maps[step.result];
        member.result =
            place(step.result, {.box = member.form->box,
                                .maker = index - first,
                                .isNeededLater = result.isOutput || result.lastReader > last || index == last,
                                .isOutput = result.isOutput});
        group.members.push_back(std::move(member));
    }
    connect(group);
    return group;
}

std::vector<Slicing> slicingsOf(const Group& group)
{
    std::vector<Slicing> slicings;
    const auto offer = [&](std::optional<Slicing> slicing) {
        if (slicing) {
            slicings.push_back(std::move(*slicing));
        }
    };
    std::size_t adder = group.members.size() - 1;
    while (adder > 0 && group.members[adder].form->macs == 0) {
        --adder;
    }
    if (const Member& member = group.members[adder]; member.form->mixing == Mixing::Product) {
        const int maker = group.maps[member.operands.front().slot].maker;
        const std::int64_t heads = maker >= 0 && member.form->box.samples == 1 ? group.members[maker].form->heads : 1;
        offer(heads > 1 ? Slicer(group, Slicing::Kind::Heads).fromAdder(adder, heads)
                        : Slicer(group, Slicing::Kind::Channels).fromAdder(adder, 0));
    }
    offer(Slicer(group, Slicing::Kind::Outputs).fromResult());
    return slicings;
}

} // namespace accelscope::spatial::fusion
