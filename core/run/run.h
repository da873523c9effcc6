#pragma once

#include "core/model/result.h"
#include "core/model/run_spec.h"
#include "core/run/local_context.h"

namespace accelscope {

/// The simulator of runs that were imported: numbers that came from elsewhere.
constexpr std::string_view externalSimulator = "external";

/// One point of a study, and its result.
struct Run {
    std::int64_t resultId = 0; ///< its result's number in the database; 0 until it is stored
    std::size_t caseIndex = 0;
    std::string simulator;
    int modelVersion = 0;
    Record parameters;
    Record inputs; ///< the digest of each input file, by parameter
    std::string digest;

    Status status = Status::Ok;
    std::string reason;
    Record metrics;
    std::vector<std::string> warnings;
    /// The whole result, with its tables. Null if these were left in the database.
    std::shared_ptr<const Result> whole;
    bool hasDetails = false;

    RecordedSteps steps;
    double seconds = 0;
    std::string programVersion;
    std::string programCommit;
    /// Equal for runs that may stand in for each other. Empty if this one may not be reused.
    std::string reuseKey;

    /// Takes on a result, and its digest.
    void setResult(Result result);
    [[nodiscard]] std::string identity() const;
    /// The file that one of its parameters names, among files kept by path or by inputKey. Throws if it is not there.
    [[nodiscard]] std::shared_ptr<const InputFile> input(const InputFiles& files, const std::string& parameter) const;
};

/// Tells apart different contents that were known by one path.
[[nodiscard]] std::string inputKey(const std::string& path, const std::string& digest);
[[nodiscard]] bool isInputKey(std::string_view pathOrKey);

/// A few runs that between them have every parameter and metric name of all.
[[nodiscard]] std::vector<Run> oneOfEachShape(const std::vector<Run>& runs);

} // namespace accelscope
