#include "runner/sampling/ledger.hpp"

#include "common/artifact/limits.hpp"
#include "common/files/files.hpp"
#include "common/support/error.hpp"

namespace benchpair {

void Ledger::admit(std::size_t metrics, std::size_t cells, std::size_t numbers) {
  constexpr std::size_t kBytesPerNumber = 25;
  constexpr const char* kAdvice = "measure less in one run, or split the suite into separate ones";
  try {
    check_counts(metrics_ + metrics, cells_ + cells, "the artifact would be too large");
  } catch (const InputError& error) {
    throw RunError("{}; {}", error.what(), kAdvice);
  }
  if ((numbers_ + numbers) * kBytesPerNumber > kLargestFile)
    throw RunError("the artifact would be larger than {} MiB; {}", kLargestFile / kMebibyte,
                   kAdvice);
  metrics_ += metrics;
  cells_ += cells;
  numbers_ += numbers;
}

void Ledger::save() {
  saved_ = Clock::now();
  save_();
  saving_seconds_ = seconds_since(saved_);
}

void Ledger::save_if_cheap() {
  if (seconds_since(saved_) > 10 * saving_seconds_) save();
}

void Ledger::save_if_due() {
  if (seconds_since(saved_) > std::max(1.0, 50 * saving_seconds_)) save();
}

std::size_t count_numbers(const Pair& pair) {
  std::size_t numbers = 4;
  for (const auto* one :
       {&pair.samples.base, &pair.samples.head, &pair.across.base, &pair.across.head}) {
    const auto& sample = *one;
    if (!sample) continue;
    numbers += sample->control_before.size() + sample->control_after.size() +
               4 * sample->spans.size() + sample->checksum.size() / 16;
    for (const auto& readings : sample->values) numbers += readings.size();
    for (const auto& factors : sample->factors) numbers += factors.size();
  }
  return numbers;
}

}  // namespace benchpair
