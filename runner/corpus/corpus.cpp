#include "runner/corpus/corpus.hpp"

#include <algorithm>
#include <unordered_set>

#include "common/support/error.hpp"
#include "runner/checkout/tree.hpp"

namespace benchpair {
namespace {

void keep_distinct(Inputs& inputs) {
  std::unordered_set<std::string_view> seen(inputs.size());
  std::erase_if(inputs, [&](std::string_view input) {
    return trim(input).empty() || !seen.insert(input).second;
  });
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
    refuse_utf16(text, path.string());
    inputs_ = split_lines(without_bom(text));
  }
  keep_distinct(inputs_);
  if (inputs_.empty()) throw InputError("{}: the corpus is empty", path.string());
}

}  // namespace benchpair
