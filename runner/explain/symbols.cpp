#include "runner/explain/symbols.hpp"

#include <algorithm>
#include <cstring>
#include <memory>

// Or libiberty declares a basename that clashes with the C library's.
#define HAVE_DECL_BASENAME 1
#include <libiberty/demangle.h>

namespace benchpair::profiling {
namespace {

bool starts_with_any(std::string_view text, std::string_view starts) {
  return std::ranges::any_of(split(starts),
                             [&](const std::string& start) { return text.starts_with(start); });
}

FunctionKind library_if(bool is_library) {
  return is_library ? FunctionKind::kLibrary : FunctionKind::kFunction;
}

Function function_of_go_symbol(std::string_view symbol) {
  constexpr std::string_view kStandard =
      "runtime. runtime/ internal/ sync. sync/ syscall. os. time. reflect. sort. slices. maps. "
      "strings. bytes. strconv. fmt. io. bufio. math. math/ unicode. unicode/ encoding/ regexp. "
      "regexp/ hash/ crypto/ compress/ container/ net. net/ testing. type: type. _rt0";
  if (symbol.ends_with(".abi0")) symbol.remove_suffix(std::strlen(".abi0"));
  // The runtime's assembly has no package.
  return {std::string(symbol),
          library_if(starts_with_any(symbol, kStandard) || !contains(symbol, "."))};
}

/// Go keeps its own table when the symbols are stripped, as `go test` does. This is its layout
/// since Go 1.18.
std::vector<ElfFile::Symbol> go_functions(const ElfFile& elf) {
  const std::string_view table = elf.section(".gopclntab").bytes;
  const auto number = [&](std::uint64_t at) {
    std::uint32_t value = 0;
    if (at + sizeof value <= table.size()) std::memcpy(&value, table.data() + at, sizeof value);
    return std::uint64_t{value};
  };
  std::vector<ElfFile::Symbol> functions;
  if ((number(0) | 1U) != 0xFFFFFFF1) return functions;
  const std::uint64_t code = number(24) != 0 ? number(24) : elf.section(".text").address;
  const std::uint64_t names = number(32);
  const std::uint64_t entries = number(64);
  for (std::uint64_t i = 0; i < number(8) && entries + 8 * i < table.size(); ++i) {
    const std::uint64_t start = number(entries + 8 * i);
    const std::uint64_t record = entries + number(entries + 8 * i + 4);
    const std::string_view name =
        table.substr(std::min<std::uint64_t>(names + number(record + 4), table.size()));
    functions.push_back(
        {code + start, number(entries + 8 * i + 8) - start, name.substr(0, name.find('\0'))});
  }
  return functions;
}

}  // namespace

Function function_of_symbol(std::string_view symbol) {
  // As in "parse.constprop.0", "parse.cold" and "memcpy@GLIBC_2.14". Rust writes "::" as "..".
  std::size_t end = std::min(symbol.find_first_of(".@", 1), symbol.size());
  if (contains(symbol, "..")) end = std::min(symbol.find("E."), symbol.size() - 1) + 1;
  const std::string plain(symbol.substr(0, end));
  const std::unique_ptr<char, void (*)(void*)> demangled(cplus_demangle(plain.c_str(), DMGL_AUTO),
                                                         std::free);
  const std::string name = demangled ? demangled.get() : plain;
  // Rust names a trait's method as "<Type as Trait>::method".
  const std::string_view owner =
      std::string_view(name).substr(std::min(name.find_first_not_of("<&"), name.size()));
  const bool is_library =
      starts_with_any(owner, "std:: core:: alloc:: hashbrown:: __ operator") || name == "_start";
  return {name, library_if(is_library)};
}

Symbols::Symbols(const fs::path& file) : elf_(ElfFile::open(file)), file_name_(file.filename()) {
  is_system_library_ = starts_with_any(file_name_,
                                       "libc.so libc-2 libm.so libm-2 libstdc++ libc++ libgcc_s "
                                       "libpthread ld-linux ld-musl ld-2 [vdso");
  if (file_name_.starts_with("[vdso")) file_name_ = "vdso";
  if (!elf_) return;
  functions_ = go_functions(*elf_);
  is_go_ = !functions_.empty();
  lacks_names_ = !is_go_ && !is_system_library_ && elf_->is_stripped();
  if (is_go_) return;
  functions_ = elf_->functions();
  // Of several names for one address the shortest comes last, and is the one that is found.
  std::ranges::sort(functions_, {}, [](const ElfFile::Symbol& symbol) {
    return std::tuple(symbol.address, -std::ssize(symbol.name), symbol.name);
  });
}

Function Symbols::at(std::uint64_t address) const {
  const auto after = std::ranges::upper_bound(functions_, address, {}, &ElfFile::Symbol::address);
  if (after == functions_.begin() || address - after[-1].address >= after[-1].size)
    return {"[" + file_name_ + "]", library_if(!lacks_names_)};
  Function function = (is_go_ ? function_of_go_symbol : function_of_symbol)(after[-1].name);
  if (is_system_library_) function.kind = FunctionKind::kLibrary;
  return function;
}

}  // namespace benchpair::profiling
