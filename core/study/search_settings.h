#pragma once

#include "core/study/study.h"

namespace accelscope {

constexpr std::int64_t maxSearchRuns = 100'000;
constexpr std::size_t maxObjectives = 3;
constexpr std::size_t maxLimits = 20;

/// The word of each SearchAggregate, in their order.
[[nodiscard]] const std::vector<std::string>& searchAggregateWords();
/// Throws InputError for an unknown word.
[[nodiscard]] SearchAggregate parseSearchAggregate(std::string_view word);

/// Throws InputError if there are too few or too many objectives, limits or runs. Fields are checked by Goal.
void checkSearch(const SearchSettings& settings);

/// From a study's key `search`.
[[nodiscard]] SearchSettings readSearch(const YamlNode& node);
/// That key and its lines.
[[nodiscard]] std::string writeSearch(const SearchSettings& settings);

/// Gives a study a search. If it had none, it loses what was written for a full sweep: its question, sample, baseline,
/// answer and figures. Its figures go too if the objectives change or a limit goes, since they read those by number.
void setSearch(Study& study, SearchSettings settings);

} // namespace accelscope
