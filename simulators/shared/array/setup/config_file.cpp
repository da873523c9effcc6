#include "simulators/shared/array/setup/config_file.h"

#include "core/base/collections.h"
#include "core/base/error.h"
#include "core/base/text.h"
#include "core/io/text_decoding.h"

#include <fmt/core.h>

#include <algorithm>
#include <map>

namespace accelscope::systolic {
namespace {

const std::vector<std::string> knownKeys{
    "ArrayHeight", "ArrayWidth", "IfmapSramSzkB", "FilterSramSzkB", "OfmapSramSzkB", "Dataflow", "Bandwidth",
    "InterfaceBandwidth", "IfmapSRAMBankBandwidth", "FilterSRAMBankBandwidth", "IfmapCustomLayout",
    "FilterCustomLayout", "SparsitySupport", "SparseRep", "OptimizedMapping", "UseRamulatorTrace",
    // Names, addresses, and settings of features that we do not model.
    "run_name", "TopologyCsvLoc", "LayoutCsvLoc", "IfmapOffset", "FilterOffset", "OfmapOffset", "MemoryBanks",
    "OnChipMemoryBanks", "OnChipMemoryBankPorts", "NonZeroElems", "ReadRequestBuffer", "WriteRequestBuffer",
    "IfmapSRAMBankNum", "IfmapSRAMBankPort", "FilterSRAMBankNum", "FilterSRAMBankPort", "BlockSize",
    "RandomNumberGeneratorSeed", "TimeLinearModel"};

struct Entry {
    std::string value;
    std::size_t line = 0;
};

std::string_view unquoted(std::string_view text)
{
    const bool isQuoted = text.size() >= 2 && text.front() == text.back() && (text[0] == '"' || text[0] == '\'');
    return isQuoted ? text.substr(1, text.size() - 2) : text;
}

/// The file's keys, whatever their section and letter case.
class Entries {
public:
    explicit Entries(const InputFile& file) : m_fileName(file.name)
    {
        const std::string text = replacedAll(decodeText(file.name, file.content), "\u00a0", " ");
        std::size_t line = 0;
        for (const std::string_view whole : split(text, '\n')) {
            addLine(trimmed(whole.substr(0, whole.find_first_of("#;"))), ++line);
        }
    }

    [[nodiscard]] bool has(const std::string& key) const { return m_entries.contains(key); }

    [[nodiscard]] double number(const std::string& key, double minimum, bool isWhole) const
    {
        const std::string& text = at(key).value;
        const std::optional<double> value = parseNumber(text);
        if (!value || *value < minimum || (isWhole && !parseInteger(text))) {
            throw InputError::inFile(m_fileName, at(key).line,
                                     fmt::format("{} is {}, but must be one {}number of at least {}", key,
                                                 inQuotes(text), isWhole ? "whole " : "", minimum));
        }
        return *value;
    }

    /// Gives the word in lower case.
    [[nodiscard]] std::string word(const std::string& key, const std::vector<std::string>& allowed) const
    {
        std::string given = lowerCase(at(key).value);
        if (!contains(allowed, given)) {
            throw InputError::inFile(m_fileName, at(key).line, unknownWord(key, at(key).value, allowed));
        }
        return given;
    }

private:
    void addLine(std::string_view text, std::size_t line)
    {
        if (text.empty() || (text.front() == '[' && text.back() == ']')) {
            return;
        }
        const std::size_t mark = text.find_first_of(":=");
        if (mark == std::string_view::npos) {
            throw InputError::inFile(m_fileName, line,
                                     inQuotes(text) + " is neither a [section] nor a 'Key: value' line");
        }
        const std::string given(trimmed(text.substr(0, mark)));
        // Version 1 leaves the unit off the SRAM sizes.
        const auto key = std::ranges::find_if(knownKeys, [&](const std::string& known) {
            return equalIgnoringCase(known, given) || equalIgnoringCase(known, given + "kB");
        });
        if (key == knownKeys.end()) {
            throw InputError::inFile(m_fileName, line, unknownWord("key", given, knownKeys));
        }
        const auto [entry, isNew] =
            m_entries.emplace(*key, Entry{std::string(unquoted(trimmed(text.substr(mark + 1)))), line});
        if (!isNew) {
            throw InputError::inFile(m_fileName, line,
                                     fmt::format("{} is already set on line {}", *key, entry->second.line));
        }
    }

    [[nodiscard]] const Entry& at(const std::string& key) const
    {
        if (!has(key)) {
            throw InputError::inFile(m_fileName, 0, key + " is missing from [architecture_presets]");
        }
        return m_entries.at(key);
    }

    std::string m_fileName;
    std::map<std::string, Entry> m_entries;
};

/// SCALE-Sim has a channel for each operand. Version 2 gives Bandwidth to each. Version 3 keeps it for the output, and
/// reads at the rates of two keys of its own.
std::string bandwidthWarning(const Entries& entries)
{
    const double output = entries.number("Bandwidth", 0.001, false);
    const auto rateOf = [&](const std::string& key) {
        return entries.has(key) ? entries.number(key, 0.001, false) : output;
    };
    const double ifmap = rateOf("IfmapSRAMBankBandwidth");
    const double filter = rateOf("FilterSRAMBankBandwidth");
    const std::string theirs =
        entries.has("IfmapSRAMBankBandwidth") || entries.has("FilterSRAMBankBandwidth")
            ? fmt::format("SCALE-Sim 3 reads inputs at {} words a cycle (IfmapSRAMBankBandwidth) and filters at {} "
                          "(FilterSRAMBankBandwidth), and only writes at the config file's Bandwidth of {}",
                          ifmap, filter, output)
            : fmt::format("SCALE-Sim 2 gives the config file's Bandwidth of {} to each operand", output);
    return fmt::format("{}. Here the three share one channel, of that Bandwidth unless you give another: their sum is "
                       "bandwidth={}. Stalls come from our own memory model",
                       theirs, ifmap + filter + output);
}

} // namespace

ConfigFile readConfigFile(const InputFile& file)
{
    const Entries entries(file);
    const auto size = [&entries](const char* key) { return static_cast<std::int64_t>(entries.number(key, 1, true)); };
    ConfigFile config{.settings = {{"rows", size("ArrayHeight")},
                                   {"cols", size("ArrayWidth")},
                                   {"ifmap_kib", size("IfmapSramSzkB")},
                                   {"filter_kib", size("FilterSramSzkB")},
                                   {"ofmap_kib", size("OfmapSramSzkB")},
                                   {"dataflow", entries.word("Dataflow", {"ws", "os", "is"})}}};
    if (entries.has("InterfaceBandwidth") && entries.word("InterfaceBandwidth", {"calc", "user"}) == "user") {
        config.settings.push_back({"bandwidth", entries.number("Bandwidth", 0.001, false)});
        config.warnings.push_back(bandwidthWarning(entries));
    }
    const auto isOn = [&](const std::string& key) {
        return entries.has(key) && entries.word(key, {"true", "false"}) == "true";
    };
    if (isOn("SparsitySupport")) {
        if (isOn("OptimizedMapping")) {
            config.warnings.emplace_back("OptimizedMapping, which draws each filter's sparsity at random, is not "
                                         "modelled: each layer has its row's N:M");
        }
        config.settings.push_back({"weight_sparsity", "workload"});
        if (entries.has("SparseRep") && entries.word("SparseRep", {"ellpack_block", "csr", "csc"}) != "ellpack_block") {
            config.warnings.emplace_back(
                "SparseRep is not modelled: weights are stored as ellpack_block, each with its place in its block");
        }
    }
    for (const std::string key : {"IfmapCustomLayout", "FilterCustomLayout", "UseRamulatorTrace"}) {
        if (isOn(key)) {
            config.warnings.push_back(key + " is on in the config file, but is not modelled: it is costed as if off");
        }
    }
    return config;
}

} // namespace accelscope::systolic
