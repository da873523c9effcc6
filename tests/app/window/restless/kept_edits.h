#pragma once

#include "core/run/experiment.h"
#include "tests/app/window/window_driver.h"

namespace accelscope::testing {

/// The edits that a user has made and not taken back, and the places where each has to be.
class KeptEdits {
public:
    explicit KeptEdits(const WindowDriver& driver) : m_driver(driver) {}

    /// Each of these replaces an earlier edit of the same thing. The study must have no cases.
    void addSetting(const std::string& name, const std::string& text);
    void addScriptText(const std::string& text);
    void addFigureText(const std::string& figure, std::string Figure::* key, const std::string& text);
    void clear() { m_edits.clear(); }

    /// For a window that has settled: what is missing from its study, from the database, or from the stored runs.
    /// With `mayLag`, as after a failure or a stop, the results may be those of an earlier study.
    [[nodiscard]] QStringList losses(bool mayLag);
    /// How many times an edit of that kind was found in the database.
    [[nodiscard]] const std::map<QString, int>& found() const { return m_found; }

private:
    struct Edit {
        QString kind;
        std::string target;
        std::string text;
        std::function<bool(const Study&)> isIn;
        std::function<bool(const Run&, const InputFiles&)> isInRun;
    };

    void add(Edit edit);

    const WindowDriver& m_driver;
    std::vector<Edit> m_edits;
    std::map<QString, int> m_found;
};

} // namespace accelscope::testing
