#pragma once

#include "runner/corpus/implementation.hpp"

namespace benchpair {

enum class Bucket { kOnlyOneAccepts, kCrash, kTimeout, kWhitespace, kRounding, kOther };
template <>
struct Names<Bucket> {
  static constexpr std::array kValues{"only one accepts", "crash", "timeout", "whitespace only",
                                      "numeric rounding", "other"};
};

/// How the answers differ; nothing when they agree. Two rejections agree, and a fault never does.
[[nodiscard]] std::optional<Bucket> bucket_of(const Answer& base, const Answer& head);

}  // namespace benchpair
