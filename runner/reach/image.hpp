#pragma once

// A binary as pieces that refer to each other: functions, named variables, and the nameless data
// between them, such as strings and tables. A piece is the same wherever the linker has put it.

#include <functional>
#include <map>

#include "runner/elf/elf_file.hpp"

namespace benchpair::reach {

struct Link {
  std::uint64_t address = 0;
  /// An instruction reads or writes just there. Otherwise the address is passed on, and anything
  /// after it may be read.
  bool is_access = false;
  /// It may be a number that looks like an address.
  bool is_guess = false;
  bool is_branch = false;
};

struct Extent {
  enum class Kind { kFunction, kVariable, kNameless, kGoType, kOpaque };
  Kind kind = Kind::kOpaque;
  std::uint64_t start = 0;
  std::uint64_t size = 0;
  /// Without what the compiler makes up anew in each build.
  std::string_view name;
};

struct Piece {
  /// With zeros in place of the links.
  std::string bytes;
  std::vector<Link> links;
};

class Image {
 public:
  /// Takes the build's own folders out of a text.
  using Neutral = std::function<std::string(std::string_view)>;

  /// Nothing for a file that cannot be taken apart: one that is stripped, or for another processor.
  [[nodiscard]] static std::optional<Image> open(const fs::path& file, Neutral neutral);

  /// Functions and variables, by address.
  [[nodiscard]] const std::vector<Extent>& named() const { return named_; }
  [[nodiscard]] Extent target_of(const Link& link) const;
  [[nodiscard]] Piece piece_of(const Extent& extent) const;
  /// The data that every thread begins with.
  [[nodiscard]] Extent thread_storage() const;
  /// In the file: the function's start, and wherever another branches into it.
  [[nodiscard]] std::vector<std::uint64_t> entrances_of(const Extent& function) const;
  [[nodiscard]] bool is_go() const { return is_go_; }
  [[nodiscard]] const ElfFile& elf() const { return elf_; }

 private:
  Image(ElfFile elf, Neutral neutral);
  void take_symbols();
  void guess_pointers();
  void find_boundaries();

  [[nodiscard]] const ElfFile::Section* section_at(std::uint64_t address) const;
  [[nodiscard]] const Extent* named_at(std::uint64_t address) const;
  [[nodiscard]] std::string_view bytes_at(std::uint64_t address, std::uint64_t size) const;
  /// A call of another binary's function goes through a stub, which reads a slot.
  [[nodiscard]] Link past_stub(const Link& link) const;
  [[nodiscard]] Piece piece_of_code(const Extent& extent) const;
  [[nodiscard]] Piece piece_of_data(const Extent& extent) const;
  [[nodiscard]] Piece piece_of_go_type(std::uint64_t address) const;
  [[nodiscard]] std::string_view go_name_at(std::uint64_t address) const;

  ElfFile elf_;
  Neutral neutral_;
  bool is_go_ = false;
  /// Its strings have a length, and no zero at their end.
  bool counts_strings_ = false;
  bool is_relocatable_ = false;
  // Each is in the order of the addresses.
  std::vector<ElfFile::Section> sections_;
  std::vector<Extent> named_;
  std::vector<ElfFile::Relocation> pointers_;
  /// Where something begins; the same with every place that is accessed; and branches' targets.
  std::vector<std::uint64_t> starts_;
  std::vector<std::uint64_t> accessed_;
  std::vector<std::uint64_t> entrances_;
  /// Go's regions of types, of strings, and of pointers to single functions, by their names.
  std::map<std::string_view, std::pair<std::uint64_t, std::uint64_t>> regions_;
};

}  // namespace benchpair::reach
