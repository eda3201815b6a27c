#pragma once

// The checks of the suite keys that take more than a line. Each throws InputError.

#include "common/suite/setting.hpp"
#include "common/suite/suite.hpp"

namespace benchpair {

[[nodiscard]] std::string read_command(const Setting& setting, bool shell);
[[nodiscard]] Strings read_commands(const Setting& setting, bool shell);
/// Paths inside the project's folder.
[[nodiscard]] Strings read_inner_paths(const Setting& setting);
[[nodiscard]] std::vector<int> read_exit_codes(const Setting& setting);
/// In rising order.
[[nodiscard]] std::vector<std::uint64_t> read_sizes(const Setting& setting,
                                                    const ScenarioSpec& spec);
[[nodiscard]] Instructions read_instructions(const Setting& setting, const ScenarioSpec& spec);
[[nodiscard]] Pairing read_pairing(const Setting& setting, const ScenarioSpec& spec);
[[nodiscard]] std::size_t read_layouts(const Setting& setting);
/// Each of these two also sets the measure.
void read_service(const Setting& setting, ScenarioSpec& spec);
void read_files(const Setting& setting, ScenarioSpec& spec);
void read_benchmark_rules(const Setting& setting, ScenarioSpec& spec);
/// A gate on instructions also turns their counting on.
void read_gates(const Setting& setting, ScenarioSpec& spec);

}  // namespace benchpair
