#include "runner/reach/x86.hpp"

#include <cstring>

namespace benchpair::reach {
namespace {

// What follows each opcode, after the opcode maps in Intel's manual, volume 2, appendix A:
//   .  nothing        m  ModRM            B, Z  ModRM, and an immediate like b or z
//   b  1 byte         w  2 bytes          e  3 bytes          a  an address
//   z  2 or 4 bytes   v  2, 4 or 8 bytes  j, J  a branch by 1 byte, or by 4
//   g  ModRM, and for TEST an immediate   p  it is a prefix   x  it is invalid, or an escape
constexpr std::string_view kOneByte =
    "mmmmbzxxmmmmbzxx"
    "mmmmbzxxmmmmbzxx"
    "mmmmbzpxmmmmbzpx"
    "mmmmbzpxmmmmbzpx"
    "pppppppppppppppp"
    "................"
    "xxxmppppzZbB...."
    "jjjjjjjjjjjjjjjj"
    "BZxBmmmmmmmmmmmm"
    "..........x....."
    "aaaa....bz......"
    "bbbbbbbbvvvvvvvv"
    "BBw.xxBZe.w..bx."
    "mmmmxxx.mmmmmmmm"
    "jjjjbbbbJJxj...."
    "p.pp..gg......mm";
constexpr std::string_view kAfter0F =
    "mmmmx.....x.xm.B"
    "mmmmmmmmmmmmmmmm"
    "mmmmxxxxmmmmmmmm"
    "......x.xxxxxxxx"
    "mmmmmmmmmmmmmmmm"
    "mmmmmmmmmmmmmmmm"
    "mmmmmmmmmmmmmmmm"
    "BBBBmmm.mmmmmmmm"
    "JJJJJJJJJJJJJJJJ"
    "mmmmmmmmmmmmmmmm"
    "...mBmxx...mBmmm"
    "mmmmmmmmmmBmmmmm"
    "mmBmBBBm........"
    "mmmmmmmmmmmmmmmm"
    "mmmmmmmmmmmmmmmm"
    "mmmmmmmmmmmmmmmm";
constexpr std::size_t kLongestInstruction = 15;

class Decoder {
 public:
  explicit Decoder(std::string_view code) : code_(code.substr(0, kLongestInstruction)) {}

  std::optional<Instruction> decode() {
    const char form = read_opcode();
    if (form == 'x') return std::nullopt;
    const bool has_operand = form == 'm' || form == 'B' || form == 'Z' || form == 'g';
    const unsigned operand = has_operand ? read_operand() : 0;
    const bool is_test = form == 'g' && (operand >> 3U & 7U) < 2;
    const std::size_t size = size_of_immediate(is_test ? (opcode_ == 0xF6 ? 'b' : 'z') : form);
    result_.immediate = {at_, size};
    result_.is_branch = form == 'j' || form == 'J';
    result_.length = at_ + size;
    return result_.length <= code_.size() ? std::optional(result_) : std::nullopt;
  }

 private:
  unsigned next() { return at_++ < code_.size() ? static_cast<unsigned char>(code_[at_ - 1]) : 0; }

  char read_opcode() {
    while (kOneByte[opcode_ = next()] == 'p') {
      is_narrow_ |= opcode_ == 0x66;
      has_short_address_ |= opcode_ == 0x67;
      is_wide_ = (opcode_ & 0xF8U) == 0x48;
    }
    result_.is_lea = opcode_ == 0x8D;
    unsigned map = 1;
    if (opcode_ == 0x0F) {
      const unsigned second = next();
      if (second != 0x38 && second != 0x3A) return kAfter0F[second];
      map = second == 0x38 ? 2 : 3;
    } else if (opcode_ == 0xC5) {
      ++at_;
    } else if (opcode_ == 0xC4 || opcode_ == 0x62) {
      map = next() & 7U;
      at_ += opcode_ == 0xC4 ? 1 : 2;
    } else {
      return kOneByte[opcode_];
    }
    const char in_first_map = kAfter0F[next()];
    return map == 1 ? in_first_map : (map == 3 ? 'B' : 'm');
  }

  unsigned read_operand() {
    const unsigned operand = next();
    const unsigned mode = operand >> 6U;
    if (mode == 3) return operand;
    const bool has_index = (operand & 7U) == 4;
    const bool lacks_base = ((has_index ? next() : operand) & 7U) == 5 && mode == 0;
    result_.has_relative_displacement = lacks_base && !has_index;
    result_.displacement = {at_, mode == 2 || lacks_base ? 4 : mode};
    at_ += result_.displacement.size;
    return operand;
  }

  [[nodiscard]] std::size_t size_of_immediate(char form) const {
    if (form == 'b' || form == 'B' || form == 'j') return 1;
    if (form == 'w' || form == 'e') return form == 'w' ? 2 : 3;
    if (form == 'a') return has_short_address_ ? 4 : 8;
    if (form == 'v' && is_wide_) return 8;
    if (form == 'z' || form == 'Z' || form == 'v') return is_narrow_ && !is_wide_ ? 2 : 4;
    return form == 'J' ? 4 : 0;
  }

  std::string_view code_;
  std::size_t at_ = 0;
  unsigned opcode_ = 0;
  bool is_narrow_ = false;
  bool is_wide_ = false;
  bool has_short_address_ = false;
  Instruction result_;
};

}  // namespace

std::optional<Instruction> decode_x86(std::string_view code) {
  return Decoder(code).decode();
}

std::int64_t signed_at(std::string_view bytes, std::size_t offset, std::size_t size) {
  if (size == 0 || offset > bytes.size() || size > bytes.size() - offset) return 0;
  std::uint64_t value = 0;
  std::memcpy(&value, bytes.data() + offset, size);
  const std::size_t unused = 64 - 8 * size;
  return static_cast<std::int64_t>(value << unused) >> unused;
}

}  // namespace benchpair::reach
