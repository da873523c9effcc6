#include "core/base/text.h"
#include "core/base/units.h"
#include "core/io/table_reader.h"
#include "simulators/serving/load/load.h"
#include "simulators/shared/requests/nanoseconds.h"
#include "simulators/shared/requests/request_parameters.h"

#include <algorithm>
#include <unordered_map>

namespace accelscope::serving {
namespace {

constexpr std::int64_t tokensInMooncakeHash = 512;

class PrefixReader {
public:
    PrefixReader(const TextTable& table, const std::vector<std::size_t>& rows, const std::vector<std::int32_t>& prompts)
        : m_table(table), m_rows(rows), m_prompts(prompts)
    {
    }

    /// The first `prefix_tokens` of a prompt are common to its `prefix_group`.
    Prefixes fromGroups()
    {
        const std::size_t groups = m_table.column("prefix_group");
        const std::size_t lengths = m_table.column("prefix_tokens");
        m_prefixes.pieceTokens = maxLength;
        for (std::size_t index = 0; index < m_rows.size(); ++index) {
            const std::size_t row = m_rows[index];
            const bool isShared = !m_table.isMissing(row, groups) && !m_table.isMissing(row, lengths);
            const std::int64_t tokens = isShared ? m_table.integer(row, lengths) : 0;
            if (tokens < 0) {
                throw m_table.error(row, lengths, "is not a number of tokens");
            }
            m_prefixes.byRow.push_back({m_prefixes.pieces.size(),
                                        static_cast<std::int32_t>(std::min<std::int64_t>(tokens, m_prompts[index]))});
            addPiece(m_table.cell(row, groups));
        }
        return std::move(m_prefixes);
    }

    /// A hash that only one request has needs no label, so a shared start ends before it.
    Prefixes fromHashes()
    {
        const std::size_t column = m_table.column("hash_ids");
        m_prefixes.pieceTokens = tokensInMooncakeHash;
        for (const std::size_t row : m_rows) {
            m_prefixes.byRow.push_back({m_prefixes.pieces.size()});
            constexpr std::string_view between = "[], ;";
            const std::string_view hashes = m_table.isMissing(row, column) ? "" : m_table.cell(row, column);
            for (std::size_t at = hashes.find_first_not_of(between); at != std::string_view::npos;) {
                const std::size_t end = hashes.find_first_of(between, at);
                addPiece(hashes.substr(at, end - at));
                at = hashes.find_first_not_of(between, end);
            }
        }
        for (std::size_t index = 0; index < m_rows.size(); ++index) {
            Prefixes::Prefix& prefix = m_prefixes.byRow[index];
            const std::size_t end =
                index + 1 < m_rows.size() ? m_prefixes.byRow[index + 1].firstPiece : m_prefixes.pieces.size();
            for (std::size_t piece = prefix.firstPiece; piece < end && m_uses[m_prefixes.pieces[piece]] > 1; ++piece) {
                prefix.tokens = std::min<std::int32_t>(prefix.tokens + tokensInMooncakeHash, m_prompts[index]);
            }
        }
        return std::move(m_prefixes);
    }

private:
    void addPiece(std::string_view name)
    {
        const std::int32_t piece =
            m_numbers.try_emplace(lowerCase(name), static_cast<std::int32_t>(m_uses.size())).first->second;
        m_uses.resize(m_numbers.size());
        ++m_uses[piece];
        m_prefixes.pieces.push_back(piece);
    }

    const TextTable& m_table;
    const std::vector<std::size_t>& m_rows;
    const std::vector<std::int32_t>& m_prompts;
    Prefixes m_prefixes;
    std::unordered_map<std::string, std::int32_t> m_numbers;
    std::vector<std::int32_t> m_uses;
};

/// Our own column `arrival_ms` counts from the run's start, unless it holds times since 1970.
std::int64_t firstArrivalNsOf(const TextTable& table, const std::vector<std::size_t>& rows)
{
    constexpr double latestStartMs = 1e9;
    const std::optional<std::size_t> column = table.findColumn("arrival_ms");
    double earliest = latestStartMs;
    for (const std::size_t row : rows) {
        if (column && table.isNumber(row, *column)) {
            earliest = std::min(earliest, table.number(row, *column));
        }
    }
    return earliest > 0 && earliest < latestStartMs ? roundedNs(earliest * nsPerMs) : 0;
}

} // namespace

TokenTrace readTokenTrace(const RunSpec& spec)
{
    TraceFormat format = traceFormatOf(spec);
    format.lengths = {traceColumnOf(spec, "prompt_column",
                                    {"prompt", "prompt_tokens", "input_tokens", "input_length", "ContextTokens",
                                     "Request tokens", "num_prefill_tokens"}),
                      traceColumnOf(spec, "output_column",
                                    {"output", "output_tokens", "completion_tokens", "output_length", "GeneratedTokens",
                                     "Response tokens", "num_decode_tokens"})};
    format.skipsBadRows = spec.boolean("skip_bad_rows");
    format.countsTokens = true;
    TokenTrace trace;
    format.readRest = [&](const TextTable& table, const std::vector<std::size_t>& rows, const RequestTrace& read) {
        PrefixReader reader(table, rows, read.lengths.front());
        if (table.findColumn("prefix_group") || table.findColumn("prefix_tokens")) {
            trace.prefixes = std::make_shared<const Prefixes>(reader.fromGroups());
        } else if (table.findColumn("hash_ids")) {
            trace.prefixes = std::make_shared<const Prefixes>(reader.fromHashes());
        }
        if (spec.is("arrival_unit", "auto") || spec.is("arrival_unit", "ms")) {
            trace.firstArrivalNs = firstArrivalNsOf(table, rows);
        }
    };
    static_cast<RequestTrace&>(trace) = readTrace(*spec.file("trace"), format);
    return trace;
}

} // namespace accelscope::serving
