// Reading a piece of a binary, with its addresses taken out.

#include <algorithm>

#include "runner/reach/image.hpp"
#include "runner/reach/x86.hpp"

namespace benchpair::reach {
namespace {

std::uint64_t unsigned_at(std::string_view bytes, std::size_t offset, std::size_t size) {
  return static_cast<std::uint64_t>(signed_at(bytes, offset, size));
}

void take_out(Piece& piece, std::size_t offset, std::size_t size, const Link& link) {
  piece.bytes.replace(offset, size, size, '\0');
  piece.links.push_back(link);
}

}  // namespace

Piece Image::piece_of(const Extent& extent) const {
  if (extent.kind == Extent::Kind::kOpaque) return {};
  if (extent.kind == Extent::Kind::kGoType) return piece_of_go_type(extent.start);
  return extent.kind == Extent::Kind::kFunction ? piece_of_code(extent) : piece_of_data(extent);
}

Link Image::past_stub(const Link& link) const {
  const ElfFile::Section* section = section_at(link.address);
  if (section == nullptr || !section->is_code || !contains(section->name, "plt")) return link;
  std::uint64_t address = link.address;
  while (const auto instruction = decode_x86(bytes_at(address, section->size))) {
    const std::uint64_t distance =
        unsigned_at(bytes_at(address, section->size), instruction->displacement.offset, 4);
    address += instruction->length;
    if (instruction->has_relative_displacement) return {address + distance, true};
  }
  return link;
}

Piece Image::piece_of_code(const Extent& extent) const {
  const std::string_view code = bytes_at(extent.start, extent.size);
  // Go's own code has no absolute addresses, and its functions' names have a dot.
  const bool may_be_absolute = !is_relocatable_ && !(is_go_ && contains(extent.name, "."));
  Piece piece{std::string(code)};
  std::size_t at = 0;
  while (const auto instruction = decode_x86(code.substr(at))) {
    const auto follow = [&](Instruction::Field field, bool is_relative, Link link) {
      link.address = unsigned_at(code, at + field.offset, field.size) +
                     (is_relative ? extent.start + at + instruction->length : 0);
      link.is_guess = !is_relative;
      const bool is_address =
          is_relative ? link.address - extent.start >= extent.size
                      : may_be_absolute && field.size >= 4 && section_at(link.address) != nullptr;
      if (is_address) take_out(piece, at + field.offset, field.size, past_stub(link));
    };
    const bool is_relative = instruction->has_relative_displacement;
    follow(instruction->displacement, is_relative,
           {.is_access = is_relative && !instruction->is_lea});
    follow(instruction->immediate, instruction->is_branch, {.is_branch = instruction->is_branch});
    at += instruction->length;
  }
  return piece;
}

Piece Image::piece_of_data(const Extent& extent) const {
  constexpr std::size_t kPointer = 8;
  constexpr std::size_t kJump = 4;
  const std::string_view data = bytes_at(extent.start, extent.size);
  Piece piece{std::string(data)};
  const bool is_nameless = extent.kind == Extent::Kind::kNameless;
  // A `switch` has a table of distances from the table to the code.
  for (std::size_t at = 0; is_nameless && is_relocatable_ && at + kJump <= data.size();
       at += kJump) {
    const std::uint64_t target = extent.start + unsigned_at(data, at, kJump);
    const ElfFile::Section* section = section_at(target);
    if (section == nullptr || !section->is_code) break;
    take_out(piece, at, kJump, {.address = target, .is_guess = true});
  }
  std::string symbols;
  for (auto pointer =
           std::ranges::lower_bound(pointers_, extent.start, {}, &ElfFile::Relocation::place);
       pointer != pointers_.end() && pointer->place + kPointer <= extent.start + data.size();
       ++pointer) {
    const std::size_t at = pointer->place - extent.start;
    symbols += fmt::format("{} {};", at, pointer->symbol);
    piece.bytes.replace(at, kPointer, kPointer, '\0');
    if (pointer->address)
      piece.links.push_back(
          past_stub({.address = *pointer->address, .is_guess = !is_relocatable_}));
  }
  // Rust keeps a file, a line and a column for each panic, and a new line above moves them all.
  constexpr std::size_t kLocation = 24;
  if (data.size() >= kLocation && data.size() < kLocation + 16 && piece.links.size() == 1 &&
      bytes_at(piece.links[0].address, unsigned_at(data, kPointer, kPointer)).ends_with(".rs"))
    piece.bytes.replace(2 * kPointer, kPointer, kPointer, '\0');
  // Padding, or a variable's zeros. Its size tells those.
  piece.bytes.erase(piece.bytes.find_last_not_of('\0') + 1);
  if (contains(piece.bytes, "/")) piece.bytes = neutral_(piece.bytes);
  piece.bytes += symbols + (is_nameless ? "" : std::to_string(extent.size));
  return piece;
}

/// A byte of flags, then the name and perhaps a tag, each after its length.
std::string_view Image::go_name_at(std::uint64_t address) const {
  constexpr std::uint64_t kLongestName = 1U << 16U;
  const std::string_view bytes = bytes_at(address, kLongestName);
  const bool has_tag = (unsigned_at(bytes, 0, 1) & 2U) != 0;
  std::size_t end = 1;
  for (int text = has_tag ? 2 : 1; text > 0; --text) {
    const std::uint64_t low = unsigned_at(bytes, end++, 1) & 0xFFU;
    const std::uint64_t high = low < 0x80 ? 0 : unsigned_at(bytes, end++, 1) & 0x7FU;
    end += (low & 0x7FU) + (high << 7U);
  }
  return bytes.substr(0, end);
}

/// After internal/abi/type.go. Methods are code, and have their own breakpoints.
Piece Image::piece_of_go_type(std::uint64_t address) const {
  enum GoKind { kArray = 17, kChannel = 18, kInterface = 20, kMap, kPointer, kSlice, kStruct = 25 };
  constexpr std::uint64_t kMostMembers = 1U << 16U;
  const auto word = [&](std::uint64_t place) { return unsigned_at(bytes_at(place, 8), 0, 8); };
  // Its size, its pointers, the hash of its name, its alignment and its kind.
  Piece piece{std::string(bytes_at(address, 24))};
  const std::uint64_t kind = unsigned_at(piece.bytes, 23, 1) & 31U;
  if (kind == kArray || kind == kChannel || kind == kMap || kind == kPointer || kind == kSlice)
    piece.links.push_back({word(address + 48)});
  if (kind == kMap) piece.links.push_back({word(address + 56)});
  const std::uint64_t members = word(address + 56);
  const std::uint64_t count = kind == kStruct || kind == kInterface ? word(address + 64) : 0;
  for (std::uint64_t i = 0; i < std::min(count, kMostMembers); ++i) {
    if (kind == kInterface) {
      piece.bytes += go_name_at(regions_.at("types").first + (word(members + 8 * i) & 0xFFFFFFFFU));
      continue;
    }
    piece.bytes.append(go_name_at(word(members + 24 * i)))
        .append(bytes_at(members + 24 * i + 16, 8));
    piece.links.push_back({word(members + 24 * i + 8)});
  }
  return piece;
}

}  // namespace benchpair::reach
