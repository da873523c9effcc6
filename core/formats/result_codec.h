#pragma once

#include "core/model/result.h"
#include "core/model/run_spec.h"

// Canonical bytes of results, for digests and for storage. The layouts are part of the database's format, but details
// can gain members without a migration (details_codec.cpp).
namespace accelscope {

[[nodiscard]] std::string encodeTables(const std::vector<Table>& tables);
[[nodiscard]] std::string encodeDetails(const Details& details);
[[nodiscard]] std::string encodeFolder(const std::vector<InputFile>& members);

/// These throw an InputError on damaged bytes.
[[nodiscard]] std::vector<Table> decodeTables(std::string_view bytes);
[[nodiscard]] Details decodeDetails(std::string_view bytes);
[[nodiscard]] std::vector<InputFile> decodeFolder(std::string_view bytes);

/// What identifies a run: the simulator, its model version, and the parameters in any order. `fileDigests` gives, by
/// parameter, the content that stands in for a file's path.
[[nodiscard]] std::string runIdentity(std::string_view simulator, int modelVersion, const Record& parameters,
                                      const Record& fileDigests);
[[nodiscard]] Record fileDigestsOf(const RunSpec& spec);

/// Covers the identity and the result, but for its timings and details.
[[nodiscard]] std::string resultDigest(std::string_view identity, const Result& result);

} // namespace accelscope
