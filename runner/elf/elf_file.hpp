#pragma once

#include <cstdint>
#include <memory>
#include <optional>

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
    std::string_view bytes;
  };
  struct Symbol {
    std::uint64_t address = 0;
    std::uint64_t size = 0;
    std::string_view name;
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

 private:
  std::shared_ptr<Elf> elf_;
};

}  // namespace benchpair
