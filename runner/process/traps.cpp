#include "runner/process/traps.hpp"

#include <sys/ptrace.h>
#include <sys/user.h>

#include <cerrno>
#include <sstream>
#include <utility>

#include "common/support/text.hpp"

namespace benchpair::process {
namespace {

constexpr char kBreakpoint = '\xCC';

fs::path plan_for(const fs::path& log) {
  return log.native() + ".traps";
}

struct CodeMapping {
  std::uint64_t start = 0;
  std::uint64_t end = 0;
  std::uint64_t offset = 0;
  std::string file;
};

std::vector<CodeMapping> code_of(pid_t thread) {
  const std::string maps = text_if_any(fmt::format("/proc/{}/maps", thread));
  std::vector<CodeMapping> mappings;
  for (const std::string_view line : split_lines(maps)) {
    if (!contains(line, "xp ") || !contains(line, "/")) continue;
    CodeMapping& mapping =
        mappings.emplace_back(CodeMapping{.file = std::string(line.substr(line.find('/')))});
    char dash = 0;
    std::string rights;
    std::istringstream(std::string(line)) >> std::hex >> mapping.start >> dash >> mapping.end >>
        rights >> mapping.offset;
  }
  return mappings;
}

bool poke(pid_t thread, std::uint64_t address, char byte) {
  errno = 0;
  const auto word =
      static_cast<unsigned long>(ptrace(PTRACE_PEEKTEXT, thread, address & ~7UL, nullptr));
  const unsigned long shift = 8 * (address & 7U);
  const unsigned long changed =
      (word & ~(0xFFUL << shift)) | (static_cast<unsigned char>(byte) + 0UL) << shift;
  return errno == 0 && ptrace(PTRACE_POKETEXT, thread, address & ~7UL, changed) == 0;
}

}  // namespace

void plan_traps(const fs::path& log, const std::set<Place>& places) {
  std::string plan;
  std::string bytes;
  const fs::path* last = nullptr;
  for (const auto& [file, offset] : places) {
    if (last == nullptr || *last != file) {
      plan += '\0' + file.native() + '\0';
      bytes = read_file(*(last = &file), fs::file_size(file));
    }
    plan += fmt::format("{} {} ", offset, static_cast<unsigned char>(bytes.at(offset)) + 0);
  }
  write_file(plan_for(log), plan);
}

Traps::Traps(const fs::path& log) {
  const Strings records = split(text_if_any(plan_for(log)), {"\0", 1});
  for (std::size_t i = 0; i + 1 < records.size(); i += 2) {
    auto& originals = planned_[records[i]];
    const Strings numbers = split(records[i + 1]);
    for (std::size_t j = 0; j + 1 < numbers.size(); j += 2) {
      // One that is there already is the program's own.
      if (const auto byte = static_cast<char>(std::stoi(numbers[j + 1])); byte != kBreakpoint)
        originals[std::stoull(numbers[j])] = byte;
    }
  }
}

bool Traps::arm(pid_t thread) {
  if (planned_.empty()) return true;
  const std::set<std::uint64_t> earlier = std::exchange(armed_[thread], {});
  for (const auto& [start, end, offset, file] : code_of(thread)) {
    const auto planned = planned_.find(file);
    if (planned == planned_.end()) continue;
    armed_[thread].insert(start);
    if (earlier.contains(start)) continue;
    for (auto trap = planned->second.lower_bound(offset);
         trap != planned->second.end() && trap->first - offset < end - start; ++trap) {
      if (!poke(thread, start + trap->first - offset, kBreakpoint)) return false;
    }
  }
  return true;
}

std::optional<Place> Traps::spring([[maybe_unused]] pid_t thread) const {
#ifdef __x86_64__
  user_regs_struct registers{};
  if (planned_.empty() || ptrace(PTRACE_GETREGS, thread, nullptr, &registers) != 0)
    return std::nullopt;
  const std::uint64_t address = --registers.rip;
  for (const auto& [start, end, offset, file] : code_of(thread)) {
    const auto planned = planned_.find(file);
    if (address < start || address >= end || planned == planned_.end()) continue;
    const auto trap = planned->second.find(address - start + offset);
    if (trap != planned->second.end() && poke(thread, address, trap->second) &&
        ptrace(PTRACE_SETREGS, thread, nullptr, &registers) == 0)
      return Place(file, trap->first);
  }
#endif
  return std::nullopt;
}

}  // namespace benchpair::process
