#pragma once

#include "simulators/spatial/timeloop/architecture_reader.h"

namespace accelscope::spatial {

/// What a block of the picture stands for.
struct DesignPart {
    std::size_t part = 0; ///< 0 for the MAC units, and then the levels from the innermost
    bool isGroup = false; ///< then it is the group that the part's instances start

    [[nodiscard]] bool isLevel() const { return !isGroup && part > 0; }
    [[nodiscard]] std::size_t level() const { return part - 1; }
};

/// A hierarchy that is being edited. Every edit leaves it without a structural fault. A constraint on loops in space
/// stays with its fan-out, and any other with its level.
class Design {
public:
    explicit Design(Hardware hardware);

    [[nodiscard]] const Hardware& hardware() const { return m_hardware; }
    [[nodiscard]] const std::vector<Level>& levels() const { return m_hardware.architecture.levels; }
    [[nodiscard]] std::optional<DesignPart> find(const std::string& block) const;
    /// The name that `level.NAME.` takes for it.
    [[nodiscard]] std::string nameOf(DesignPart part) const;
    /// Those of all its levels and groups, and of the MAC units.
    [[nodiscard]] std::vector<std::string> names() const;
    /// Whether the part's instances are a group of their own.
    [[nodiscard]] bool startsGroup(std::size_t part) const;
    /// Whether the level stores nothing, and only fans out for a container of a file.
    [[nodiscard]] bool isContainer(std::size_t level) const;

    [[nodiscard]] bool canAddAbove(DesignPart part) const;
    [[nodiscard]] bool canRemove(std::size_t level) const;
    /// The storage level with which it would change places. The outermost stays.
    [[nodiscard]] std::optional<std::size_t> neighbourOf(std::size_t level, bool isAbove) const;

    // These return the new level's name.
    std::string addAbove(DesignPart part);
    std::string addBelow(std::size_t level);

    void remove(std::size_t level);
    /// The fan-outs stay where they are.
    void swap(std::size_t first, std::size_t second);
    /// Throws InputError for a name that is taken, or that Timeloop would misread.
    void rename(DesignPart part, const std::string& name);
    void setKeeping(std::size_t level, KeepAndBypass keeping);
    void setKind(std::size_t level, Construction::Kind kind);
    /// Leaves its energy and area to the technology model.
    void dropGivenCosts(std::size_t part);
    /// `member` is one of the family `level.`. A bandwidth may be "unlimited" too.
    void set(const std::string& member, const std::string& text, double clockMhz);

    /// Names each group that has no name, and forgets the names of those that are gone.
    void nameGroups();

private:
    std::string insert(std::size_t index, const Units& like, std::int64_t entries);
    void retarget(const std::string& from, const std::string& to, bool isOnlySpatial);
    void dropDirectives(const std::string& level, std::optional<Directive::Kind> kind);
    [[nodiscard]] std::string freeName(const std::string& stem) const;

    Hardware m_hardware;
};

} // namespace accelscope::spatial
