#pragma once

// Where an x86-64 instruction ends, and which of its bytes may hold an address.

#include <cstdint>
#include <optional>
#include <string_view>

namespace benchpair::reach {

struct Instruction {
  /// Some of its bytes, which are a signed number.
  struct Field {
    std::size_t offset = 0;
    std::size_t size = 0;
  };

  std::size_t length = 0;
  Field displacement;
  Field immediate;
  /// These two count from the end of the instruction.
  bool has_relative_displacement = false;
  bool is_branch = false;
  /// It computes an address, and reads nothing there.
  bool is_lea = false;
};

/// The first in `code`; nothing if that is no instruction.
[[nodiscard]] std::optional<Instruction> decode_x86(std::string_view code);

[[nodiscard]] std::int64_t signed_at(std::string_view bytes, std::size_t offset, std::size_t size);

}  // namespace benchpair::reach
