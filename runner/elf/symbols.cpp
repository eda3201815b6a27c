#include "runner/elf/symbols.hpp"

#include <algorithm>
#include <cstring>
#include <memory>
#include <regex>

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

template <typename Number>
std::uint64_t number_in(std::string_view bytes, std::uint64_t at) {
  Number value = 0;
  if (at + sizeof value <= bytes.size()) std::memcpy(&value, bytes.data() + at, sizeof value);
  return value;
}

/// Where Go's code begins, which with cgo is not where `.text` does. Go 1.26 has moved that from
/// the table to the module's data.
std::uint64_t start_of_go_code(const ElfFile& elf, std::string_view table) {
  for (const std::uint64_t start :
       {number_in<std::uint64_t>(table, 24),
        number_in<std::uint64_t>(elf.section(".go.module").bytes, 176)}) {
    if (start != 0) return start;
  }
  return elf.section(".text").address;
}

/// Go keeps its own table when the symbols are stripped, as `go test` does. This is its layout
/// since Go 1.18.
std::vector<ElfFile::Symbol> go_functions(const ElfFile& elf) {
  const std::string_view table = elf.section(".gopclntab").bytes;
  const auto number = [&](std::uint64_t at) { return number_in<std::uint32_t>(table, at); };
  std::vector<ElfFile::Symbol> functions;
  if ((number(0) | 1U) != 0xFFFFFFF1) return functions;
  const std::uint64_t code = start_of_go_code(elf, table);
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

/// One name for all instances of a generic function, as an argument may be a whole closure's path.
std::string without_generic_arguments(std::string_view name) {
  std::string kept;
  int depth = 0;
  for (std::size_t i = 0; i < name.size(); ++i) {
    // Otherwise it opens a "<Type as Trait>".
    const bool follows_name =
        !kept.empty() &&
        (std::isalnum(static_cast<unsigned char>(kept.back())) != 0 || kept.back() == ':') &&
        !name.substr(i).starts_with("<impl ");
    if (name[i] == '<' && (depth > 0 || follows_name)) {
      if (depth++ == 0 && kept.ends_with("::")) kept.resize(kept.size() - 2);
    } else if (depth == 0) {
      kept += name[i];
    } else if (name[i] == '>' && name[i - 1] != '-') {
      --depth;
    }
  }
  return kept;
}

/// It is the standard library's unless its type or its trait is another crate's.
Function function_of_rust_name(std::string_view demangled) {
  std::string name = without_generic_arguments(demangled);
  static const std::regex crate(R"((?:^|[<&\[( ])(?!(?:std|core|alloc|hashbrown|__rustc)::)\w+::)");
  static const std::regex own_method(R"(^<([\w:]+)>)");
  const bool is_library = !std::regex_search(name, crate);
  return {std::regex_replace(name, own_method, "$1"), library_if(is_library)};
}

}  // namespace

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

Function function_of_symbol(std::string_view symbol) {
  // As in "parse.constprop.0", "parse.cold" and "memcpy@GLIBC_2.14". Rust writes "::" as "..".
  std::size_t end = std::min(symbol.find_first_of(".@", 1), symbol.size());
  if (contains(symbol, "..")) end = std::min(symbol.find("E."), symbol.size() - 1) + 1;
  const std::string plain(symbol.substr(0, end));
  const std::unique_ptr<char, void (*)(void*)> demangled(cplus_demangle(plain.c_str(), DMGL_AUTO),
                                                         std::free);
  const std::string name = demangled ? demangled.get() : plain;
  static const std::regex rust_hash("17h[0-9a-f]{16}E$");
  if (demangled && (plain.starts_with("_R") || std::regex_search(plain, rust_hash)))
    return function_of_rust_name(name);
  const bool is_library = starts_with_any(name, "std:: __ operator") || name == "_start";
  return {name, library_if(is_library)};
}

Symbols::Symbols(const fs::path& file) : elf_(ElfFile::open(file)), file_name_(file.filename()) {
  is_system_library_ = starts_with_any(file_name_,
                                       "libc.so libc-2 libm.so libm-2 libstdc++ libc++ libgcc_s "
                                       "libpthread ld-linux ld-musl ld-2 [vdso");
  if (file_name_.starts_with("[vdso")) file_name_ = "vdso";
  if (!elf_) return;
  functions_ = go_functions(*elf_);
  if (!functions_.empty())
    go_code_ = {functions_.front().address, functions_.back().address + functions_.back().size};
  lacks_names_ = functions_.empty() && !is_system_library_ && elf_->is_stripped();
  std::ranges::copy_if(elf_->functions(), std::back_inserter(functions_),
                       [&](const ElfFile::Symbol& symbol) { return !is_go(symbol.address); });
  // Of several names for one address the shortest comes last, and is the one that is found.
  std::ranges::sort(functions_, {}, [](const ElfFile::Symbol& symbol) {
    return std::tuple(symbol.address, -std::ssize(symbol.name), symbol.name);
  });
}

Function Symbols::at(std::uint64_t address) const {
  const auto after = std::ranges::upper_bound(functions_, address, {}, &ElfFile::Symbol::address);
  if (after == functions_.begin() || address - after[-1].address >= after[-1].size)
    return {"[" + file_name_ + "]", library_if(!lacks_names_)};
  Function function = (is_go(address) ? function_of_go_symbol : function_of_symbol)(after[-1].name);
  if (is_system_library_) function.kind = FunctionKind::kLibrary;
  return function;
}

}  // namespace benchpair::profiling
