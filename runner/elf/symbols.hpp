#pragma once

#include "common/artifact/profile.hpp"
#include "runner/elf/elf_file.hpp"

namespace benchpair::profiling {

/// A symbol as a programmer would write it, without what differs between two builds: parameters,
/// hashes and the compiler's suffixes.
[[nodiscard]] Function function_of_symbol(std::string_view symbol);

[[nodiscard]] Function function_of_go_symbol(std::string_view symbol);

/// The functions of one binary.
class Symbols {
 public:
  explicit Symbols(const fs::path& file);

  /// An address in no function is named for the file.
  [[nodiscard]] Function at(std::uint64_t address) const;
  /// It is the program's own, and has lost its names.
  [[nodiscard]] bool lacks_names() const { return lacks_names_; }

 private:
  [[nodiscard]] bool is_go(std::uint64_t address) const {
    return go_code_.first <= address && address < go_code_.second;
  }

  std::optional<ElfFile> elf_;
  /// By address.
  std::vector<ElfFile::Symbol> functions_;
  std::string file_name_;
  bool is_system_library_ = false;
  /// With cgo, the rest is C.
  std::pair<std::uint64_t, std::uint64_t> go_code_;
  bool lacks_names_ = false;
};

}  // namespace benchpair::profiling
