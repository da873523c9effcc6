#pragma once

#include <QStringList>

#include <map>

namespace accelscope::testing {

/// Counts a random test's actions, and keeps its faults, which include Qt's warnings. With each fault, and if the
/// program crashes, it prints the seed and the last actions. Only one may live at a time.
class Trail {
public:
    explicit Trail(unsigned seed);
    ~Trail();
    Trail(const Trail&) = delete;
    Trail& operator=(const Trail&) = delete;

    /// Call it before the action.
    void note(const QString& kind, const QString& details = {});
    void fault(const QString& what);

    [[nodiscard]] int count() const { return m_count; }
    [[nodiscard]] const std::map<QString, int>& counts() const { return m_counts; }
    /// With the warnings that have come since the last action.
    [[nodiscard]] const QStringList& faults();

private:
    unsigned m_seed;
    int m_count = 0;
    std::map<QString, int> m_counts;
    QStringList m_last;
    QStringList m_faults;
};

} // namespace accelscope::testing
