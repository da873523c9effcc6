#include "core/base/error.h"
#include "core/base/text.h"
#include "core/io/text_decoding.h"
#include "simulators/systolic/scalesim/scalesim_files.h"

#include <fmt/core.h>

#include <algorithm>
#include <map>

namespace accelscope::systolic {
namespace {

const std::vector<std::string> knownKeys{
    "ArrayHeight", "ArrayWidth", "IfmapSramSzkB", "FilterSramSzkB", "OfmapSramSzkB", "Dataflow", "Bandwidth",
    "InterfaceBandwidth", "IfmapCustomLayout", "FilterCustomLayout", "SparsitySupport", "UseRamulatorTrace",
    // Names, addresses, and settings of features that we do not model.
    "run_name", "TopologyCsvLoc", "LayoutCsvLoc", "IfmapOffset", "FilterOffset", "OfmapOffset", "MemoryBanks",
    "OnChipMemoryBanks", "OnChipMemoryBankPorts", "NonZeroElems", "ReadRequestBuffer", "WriteRequestBuffer",
    "IfmapSRAMBankBandwidth", "IfmapSRAMBankNum", "IfmapSRAMBankPort", "FilterSRAMBankBandwidth", "FilterSRAMBankNum",
    "FilterSRAMBankPort", "SparseRep", "OptimizedMapping", "BlockSize", "RandomNumberGeneratorSeed", "TimeLinearModel"};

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
        if (std::ranges::count(allowed, given) == 0) {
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
        config.warnings.emplace_back("SCALE-Sim gives the config file's Bandwidth to each operand, but here the three "
                                     "share it, and stalls come from our own memory model");
    }
    for (const std::string key : {"SparsitySupport", "IfmapCustomLayout", "FilterCustomLayout", "UseRamulatorTrace"}) {
        if (entries.has(key) && entries.word(key, {"true", "false"}) == "true") {
            config.warnings.push_back(key + " is on in the config file, but is not modelled: it is costed as if off");
        }
    }
    return config;
}

} // namespace accelscope::systolic
