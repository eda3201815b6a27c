#pragma once

#include <deque>

#include "common/files/files.hpp"
#include "common/support/text.hpp"

namespace benchpair {

using Inputs = std::vector<std::string_view>;

/// The distinct inputs of a text file with one a line, or of a folder with one a file, in the order
/// in which they first appear. Blank inputs, byte-order marks and line endings do not count.
class Corpus {
 public:
  /// Throws InputError when it is unreadable or empty.
  explicit Corpus(const fs::path& path);
  Corpus(const Corpus&) = delete;
  Corpus& operator=(const Corpus&) = delete;
  ~Corpus() = default;

  [[nodiscard]] const Inputs& inputs() const { return inputs_; }

 private:
  std::deque<std::string> files_;
  Inputs inputs_;
};

}  // namespace benchpair
