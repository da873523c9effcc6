#pragma once

#include "core/model/run_spec.h"

#include <optional>
#include <set>

namespace accelscope {

struct ImportOptions {
    std::int64_t batch = 1;
    std::optional<std::int64_t> sequenceLength;
    std::optional<std::int64_t> kvLength;
    std::map<std::string, std::int64_t> bindings; ///< symbolic sizes by name
    bool skipsBadRows = false;
};

[[nodiscard]] ImportOptions importOptionsOf(const RunSpec& spec);

/// Gives values to the sizes that a file leaves open, and keeps account of what was given and what was asked for.
class SymbolTable {
public:
    explicit SymbolTable(const ImportOptions& options) : m_options(options) {}

    /// From `bind.NAME`, or else from `batch`, `sequence_length` or `kv_length` if the name suggests one of them. A
    /// symbol may be a sum, as in "past_sequence_length + 1".
    [[nodiscard]] std::optional<std::int64_t> find(std::string_view symbol);
    [[nodiscard]] static bool namesBatch(std::string_view symbol);
    [[nodiscard]] static bool namesSequence(std::string_view symbol);

    /// Throws InputError for a binding that no symbol asked for.
    void refuseUnusedBindings() const;
    /// Adds a warning for each length that was given and changed nothing, or that set sizes which usually differ.
    void warnOfLengths(std::vector<std::string>& warnings) const;

private:
    std::optional<std::int64_t> findTerm(std::string_view term);

    const ImportOptions& m_options;
    std::set<std::string> m_asked;
    std::set<std::string> m_sequenceSymbols; ///< those that took sequence_length
    std::set<std::string> m_kvSymbols;
};

} // namespace accelscope
