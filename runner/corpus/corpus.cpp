#include "runner/corpus/corpus.hpp"

#include <algorithm>
#include <bit>

#include "common/support/error.hpp"
#include "runner/checkout/tree.hpp"

namespace benchpair {
namespace {

/// An open-addressed table: one allocation, where a set of nodes would make one for each input.
void keep_distinct(Inputs& inputs) {
  constexpr auto kFree = UINT32_MAX;
  std::vector<std::uint32_t> slots(std::bit_ceil(2 * inputs.size() + 1), kFree);
  std::uint32_t kept = 0;
  for (const std::string_view input : inputs) {
    if (trim(input).empty()) continue;
    std::size_t slot = std::hash<std::string_view>()(input) & (slots.size() - 1);
    while (slots[slot] != kFree && inputs[slots[slot]] != input)
      slot = (slot + 1) & (slots.size() - 1);
    if (slots[slot] != kFree) continue;
    slots[slot] = kept;
    inputs[kept++] = input;
  }
  inputs.resize(kept);
}

}  // namespace

Corpus::Corpus(const fs::path& path) {
  if (fs::is_directory(path)) {
    std::size_t bytes = 0;
    for (const auto& file : list_files(path)) {
      const std::string& text =
          files_.emplace_back(replace_all(without_bom(read_file(path / file)), "\r\n", "\n"));
      if ((bytes += text.size()) > kLargestFile)
        throw InputError("{}: too large; the limit is {} MiB", path.string(),
                         kLargestFile / kMebibyte);
      inputs_.push_back(std::string_view(text).substr(0, text.find_last_not_of('\n') + 1));
    }
  } else {
    std::string& text = files_.emplace_back(read_file(path));
    if (!contains(text, "\n")) std::ranges::replace(text, '\r', '\n');
    if (text.starts_with("\xFF\xFE") || text.starts_with("\xFE\xFF"))
      throw InputError("{}: this is UTF-16; save it as UTF-8", path.string());
    inputs_ = split_lines(without_bom(text));
  }
  keep_distinct(inputs_);
  if (inputs_.empty()) throw InputError("{}: the corpus is empty", path.string());
}

}  // namespace benchpair
