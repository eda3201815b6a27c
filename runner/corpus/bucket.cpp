#include "runner/corpus/bucket.hpp"

#include <algorithm>
#include <charconv>
#include <cmath>

namespace benchpair {
namespace {

struct Number {
  double value = 0;
  /// Digits after the point.
  std::size_t decimals = 0;
};

bool is_digit(std::string_view text, std::size_t at) {
  return at < text.size() && text[at] >= '0' && text[at] <= '9';
}

/// Takes an unsigned number off the front, if one is there.
std::optional<Number> take_number(std::string_view& text) {
  if (!is_digit(text, text.starts_with('.') ? 1 : 0)) return std::nullopt;
  Number number;
  const auto length = static_cast<std::size_t>(
      std::from_chars(text.data(), text.data() + text.size(), number.value).ptr - text.data());
  const auto point = text.substr(0, length).find('.');
  while (point != std::string_view::npos && is_digit(text, point + 1 + number.decimals))
    ++number.decimals;
  text.remove_prefix(length);
  return number;
}

bool is_rounding(const Number& one, const Number& two) {
  const double gap = std::abs(one.value - two.value);
  const auto [fewer, more] = std::minmax(one.decimals, two.decimals);
  if (gap == 0) return true;
  if (more > 0 && gap <= 1e-3 * std::max(one.value, two.value)) return true;
  return fewer > 0 && fewer < more && gap < std::pow(10, -static_cast<double>(fewer));
}

bool differ_by_rounding(std::string_view one, std::string_view two) {
  while (!one.empty() && !two.empty()) {
    const auto first = take_number(one);
    const auto second = take_number(two);
    if (first || second) {
      if (!first || !second || !is_rounding(*first, *second)) return false;
    } else if (one.front() == two.front()) {
      one.remove_prefix(1);
      two.remove_prefix(1);
    } else {
      return false;
    }
    one = trim(one);
    two = trim(two);
  }
  return one == two;
}

}  // namespace

std::optional<Bucket> bucket_of(const Answer& base, const Answer& head) {
  const auto either = [&](Reception status) {
    return base.status == status || head.status == status;
  };
  if (either(Reception::kCrash)) return Bucket::kCrash;
  if (either(Reception::kTimeout)) return Bucket::kTimeout;
  if (either(Reception::kMisaligned)) return Bucket::kOther;
  if (base.status != head.status) return Bucket::kOnlyOneAccepts;
  if (base.status == Reception::kRejected || base.text == head.text) return std::nullopt;
  if (join(split(base.text), "") == join(split(head.text), "")) return Bucket::kWhitespace;
  return differ_by_rounding(trim(base.text), trim(head.text)) ? Bucket::kRounding : Bucket::kOther;
}

}  // namespace benchpair
