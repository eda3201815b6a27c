#include "runner/heap/blind_spots.hpp"

#include <algorithm>

#include "runner/elf/elf_file.hpp"

namespace benchpair::heap {
namespace {

constexpr const char* kOwnAllocator =
    "has an allocator of its own, which cannot be seen; build it with the system's";

/// Each has an allocator that our variables turn off, or counters of its own.
bool is_python_or_node(const fs::path& binary) {
  const std::string name = binary.filename();
  return std::ranges::any_of(split("python libpython libnode.so"),
                             [&](const std::string& start) { return name.starts_with(start); }) ||
         name == "node";
}

}  // namespace

bool is_node(const Account& process) {
  return fs::path(process.program.data()).filename() == "node";
}

std::string what_hides_in(const fs::path& binary, bool was_executed) {
  const auto elf = ElfFile::open(binary);
  const std::string name = binary.filename();
  const bool is_system = name.starts_with("libc.so") || name.starts_with("libc-2") ||
                         name.starts_with("ld-") || name.starts_with("libbenchpair-heap");
  if (!elf || is_system || is_python_or_node(binary)) return "";
  if (name == "libjvm.so")
    return "is a JVM, which tells its count only to JMH; use the measure jmh";
  if (!elf->section(".gopclntab").bytes.empty())
    return "is written in Go, which tells its count only to a benchmark; use the measure go";
  if (was_executed && elf->section(".interp").bytes.empty())
    return "is linked statically, so nothing can be preloaded; link it dynamically";
  auto [defined, taken] = elf->exchange();
  for (const auto& symbol : elf->functions()) defined.insert(symbol.name);
  const auto has_any = [](const std::set<std::string_view>& names, std::string_view wanted) {
    return std::ranges::any_of(split(wanted),
                               [&](const std::string& one) { return names.contains(one); });
  };
  constexpr std::string_view kSanitizers =
      "__asan_init __tsan_init __msan_init __lsan_init __hwasan_init";
  if (has_any(defined, kSanitizers) || has_any(taken, kSanitizers))
    return "is built with a sanitizer, whose allocator cannot be seen; count a build without it";
  const bool asks_the_system = has_any(taken, "malloc calloc aligned_alloc posix_memalign");
  const bool serves_new =
      defined.contains("_Znwm") || std::ranges::any_of(defined, [](std::string_view one) {
        return one.ends_with("__rust_alloc");
      });
  if (has_any(defined,
              "malloc mallocx je_malloc _rjem_malloc mi_malloc mi_malloc_aligned tc_malloc") ||
      (serves_new && !asks_the_system))
    return kOwnAllocator;
  return "";
}

std::string what_hides_in(const Account& process) {
  // An allocator takes more at once than this, and a program that only needs some pages takes less.
  constexpr std::int64_t kLeastArena = std::int64_t{256} * 1024;
  const bool has_arena =
      process.most_mapped >= kLeastArena && process.most_mapped > process.allocated;
  return has_arena && !is_python_or_node(process.program.data()) ? kOwnAllocator : "";
}

}  // namespace benchpair::heap
