#pragma once

#include "common/artifact/artifact.hpp"
#include "common/json/document.hpp"

namespace benchpair {

// What any artifact, native or imported, may ask of an analysis.
inline constexpr std::size_t kMostScenarios = 2000;
inline constexpr std::size_t kMostMetrics = 20'000;
/// Pairs times metrics, summed over the parts.
inline constexpr std::size_t kMostCells = 5'000'000;
inline constexpr double kLargestReading = 1e30;

[[nodiscard]] std::size_t count_cells(const Artifact& artifact);

/// Throws InputError past the limits.
void check_counts(std::size_t metrics, std::size_t cells, std::string_view source);
/// Throws InputError for an artifact past the limits, or with a name used twice.
void check_limits(const Artifact& artifact, std::string_view source);

/// A number from another tool's file that is fit to be a reading.
[[nodiscard]] double read_reading(const json::Node& node);
[[nodiscard]] Readings read_readings(const json::Node& array);

}  // namespace benchpair
