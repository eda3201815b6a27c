#pragma once

// Numbers as all report formats show them. No function here returns untrusted text.

#include "common/judge/result.hpp"

namespace benchpair::report {

/// A fraction as "2.5%", with at most three significant digits.
[[nodiscard]] std::string percent(double fraction);
/// "41.20 ms", "5.0 MiB"; a bare number for a unit that we do not know.
[[nodiscard]] std::string amount(double value, std::string_view unit);
/// "41.2 ms", "5 MiB": without trailing zeros, for an axis or a limit.
[[nodiscard]] std::string short_amount(double value, std::string_view unit);
/// "median / p95, mean ± SD" of one side, as it was read.
[[nodiscard]] std::string spread(const Endpoint& endpoint, Side side);

/// The base's median, and that moved by the estimate. The head's own median would hold the noise
/// that pairing took out, and could contradict the change.
[[nodiscard]] PerSide<std::string> values(const Endpoint& endpoint);
/// The head against the base: "+12.3% (+11.1% to +13.6%) slower".
[[nodiscard]] std::string change(const Endpoint& endpoint);
/// The same, to follow a name: "is 12.3% slower".
[[nodiscard]] std::string claim(const Endpoint& endpoint);
/// What its interval rules out: "at most 7% slower", or "at least 40% slower" if that is beyond the
/// threshold. Empty where its doubt is about the interval itself.
[[nodiscard]] std::string what_is_known(const Endpoint& endpoint);

/// A value on the scale of the estimate: "7% slower", or "at 21 ms" for a limit.
[[nodiscard]] std::string level(const Endpoint& endpoint, double value);
/// Its interval is within the threshold, and its mean may not be.
[[nodiscard]] bool is_open_by_its_mean(const Endpoint& endpoint);
/// Of the changes in a framework's times.
[[nodiscard]] std::optional<double> geometric_mean(const ScenarioResult& scenario);
/// "threshold 5%", "limit 250 KiB"; empty if it is not gated.
[[nodiscard]] std::string bar(const Endpoint& endpoint);

}  // namespace benchpair::report
