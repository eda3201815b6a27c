#pragma once

#include <cstdint>
#include <memory>
#include <optional>
#include <set>

#include "common/files/files.hpp"
#include "common/support/text.hpp"

struct Elf;

namespace benchpair {

/// An executable or a shared library. What it returns is valid while it lives.
class ElfFile {
 public:
  struct Section {
    std::string_view name;
    std::uint64_t address = 0;
    /// Empty for one that the loader fills with zeros.
    std::string_view bytes;
    std::uint64_t size = 0;
    /// In the file.
    std::uint64_t offset = 0;
    bool is_code = false;
  };
  struct Symbol {
    std::uint64_t address = 0;
    std::uint64_t size = 0;
    std::string_view name;
    bool is_function = true;
  };
  /// A word that the loader fills in: with an address in this file, or else with a symbol's.
  struct Relocation {
    std::uint64_t place = 0;
    std::optional<std::uint64_t> address;
    std::string symbol;
  };
  /// The names that it offers to other binaries, and those that it may take from them.
  struct Exchange {
    std::set<std::string_view> offered;
    std::set<std::string_view> taken;
  };

  /// Nothing for any other file.
  [[nodiscard]] static std::optional<ElfFile> open(const fs::path& path);

  /// The code and data that are loaded, without the tables that tools rewrite after a link.
  [[nodiscard]] std::vector<Section> contents() const;
  /// An empty one if there is none.
  [[nodiscard]] Section section(std::string_view name) const;
  /// From the full table, or else the dynamic one.
  [[nodiscard]] std::vector<Symbol> functions() const;
  [[nodiscard]] bool is_stripped() const;

  /// All that take up addresses, tables too.
  [[nodiscard]] std::vector<Section> loaded_sections() const;
  /// Of code and data in the full table, with or without a size.
  [[nodiscard]] std::vector<Symbol> symbols() const;
  [[nodiscard]] std::vector<Relocation> relocations() const;
  [[nodiscard]] Exchange exchange() const;
  [[nodiscard]] bool is_for_x86_64() const;
  /// Otherwise it is loaded at the addresses that it was linked for.
  [[nodiscard]] bool is_relocatable() const;

 private:
  std::shared_ptr<Elf> elf_;
};

}  // namespace benchpair
