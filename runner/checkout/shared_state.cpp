#include "runner/checkout/shared_state.hpp"

#include <algorithm>

#include "common/files/sha256.hpp"
#include "runner/checkout/build_cache.hpp"
#include "runner/checkout/own_folders.hpp"

namespace benchpair {
namespace {

bool is_named_by_content(const fs::path& file) {
  constexpr std::size_t kShortestHash = 24;
  return std::ranges::any_of(split(file.native(), "/._-"), [](const std::string& piece) {
    return piece.size() >= kShortestHash &&
           piece.find_first_not_of("0123456789abcdef") == std::string::npos;
  });
}

bool may_carry_code(const SideFacts& facts, const fs::path& file) {
  return !facts.is_in_a_side(file) && !is_bookkeeping(file) && !is_named_by_content(file) &&
         !is_in_common_cache(file);
}

/// In the next run nobody writes it, and both sides just read what this one left.
fs::path memory_of(const fs::path& file) {
  return cache_folder() / "handed" / sha256(file.native());
}

}  // namespace

fs::path find_handed_file(const SideFacts& facts, const Sighting& sighting) {
  const bool has_memories = fs::exists(memory_of("").parent_path());
  for (const Side side : kSides) {
    for (const auto& [file, identity] : sighting.logs[side].inputs) {
      const bool is_handed = sighting.logs[other(side)].written.contains(identity) &&
                             process::time_of_change(file) >= sighting.began;
      const bool was_handed = has_memories && text_if_any(memory_of(file)) == identity;
      if (!(is_handed || was_handed) || !may_carry_code(facts, file)) continue;
      write_file(memory_of(file), identity);
      return file;
    }
  }
  return {};
}

fs::path find_scratch_file(const SideFacts& facts, const Sighting& sighting) {
  for (const auto& file : sighting.logs.base.read_back) {
    if (sighting.logs.head.read_back.contains(file) && may_carry_code(facts, file)) return file;
  }
  return {};
}

}  // namespace benchpair
