#include "runner/elf/elf_file.hpp"

#include <fcntl.h>
#include <gelf.h>

#include <algorithm>

#include "common/files/descriptor.hpp"

namespace benchpair {
namespace {

struct Header : GElf_Shdr {
  Elf_Scn* section = nullptr;
};

/// SHT_NULL is any type.
std::vector<Header> headers_of(Elf* elf, GElf_Word type) {
  std::vector<Header> headers;
  for (Header header{}; (header.section = elf_nextscn(elf, header.section)) != nullptr;) {
    if (gelf_getshdr(header.section, &header) != nullptr &&
        (header.sh_type == type || type == SHT_NULL))
      headers.push_back(header);
  }
  return headers;
}

std::string_view string_at(Elf* elf, std::size_t table, std::size_t offset) {
  const char* text = elf_strptr(elf, table, offset);
  return text != nullptr ? text : "";
}

std::vector<ElfFile::Section> sections_of(Elf* elf, GElf_Word type) {
  std::size_t names = 0;
  elf_getshdrstrndx(elf, &names);
  std::vector<ElfFile::Section> sections;
  for (const auto& header : headers_of(elf, type)) {
    // The zeros of each thread's storage lie at no address of their own.
    const bool is_nowhere = header.sh_type == SHT_NOBITS && (header.sh_flags & SHF_TLS) != 0;
    if ((header.sh_flags & SHF_ALLOC) == 0 || is_nowhere) continue;
    const Elf_Data* data = elf_rawdata(header.section, nullptr);
    const bool has_bytes = data != nullptr && data->d_buf != nullptr;
    sections.push_back(
        {string_at(elf, names, header.sh_name), header.sh_addr,
         has_bytes ? std::string_view(static_cast<const char*>(data->d_buf), data->d_size) : "",
         header.sh_size, header.sh_offset, (header.sh_flags & SHF_EXECINSTR) != 0});
  }
  return sections;
}

/// By their index in the table.
std::vector<std::pair<GElf_Sym, std::string_view>> entries_of(Elf* elf, GElf_Word table) {
  std::vector<std::pair<GElf_Sym, std::string_view>> entries;
  for (const auto& header : headers_of(elf, table)) {
    Elf_Data* data = elf_getdata(header.section, nullptr);
    GElf_Sym symbol{};
    for (int i = 0; gelf_getsym(data, i, &symbol) != nullptr; ++i)
      entries.emplace_back(symbol, string_at(elf, header.sh_link, symbol.st_name));
  }
  return entries;
}

GElf_Ehdr header_of(Elf* elf) {
  GElf_Ehdr header{};
  gelf_getehdr(elf, &header);
  return header;
}

}  // namespace

std::optional<ElfFile> ElfFile::open(const fs::path& path) {
  elf_version(EV_CURRENT);
  const Descriptor descriptor(::open(path.c_str(), O_RDONLY | O_NONBLOCK | O_CLOEXEC));
  ElfFile file;
  file.elf_ = {elf_begin(descriptor.get(), ELF_C_READ_MMAP, nullptr), elf_end};
  GElf_Ehdr header{};
  if (gelf_getehdr(file.elf_.get(), &header) == nullptr ||
      (header.e_type != ET_EXEC && header.e_type != ET_DYN))
    return std::nullopt;
  elf_cntl(file.elf_.get(), ELF_C_FDREAD);
  return file;
}

std::vector<ElfFile::Section> ElfFile::contents() const {
  return sections_of(elf_.get(), SHT_PROGBITS);
}

std::vector<ElfFile::Section> ElfFile::loaded_sections() const {
  return sections_of(elf_.get(), SHT_NULL);
}

ElfFile::Section ElfFile::section(std::string_view name) const {
  const std::vector<Section> sections = contents();
  const auto found = std::ranges::find(sections, name, &Section::name);
  return found != sections.end() ? *found : Section{};
}

bool ElfFile::is_stripped() const {
  return headers_of(elf_.get(), SHT_SYMTAB).empty();
}

std::vector<ElfFile::Symbol> ElfFile::functions() const {
  std::vector<Symbol> symbols;
  for (const auto& [symbol, name] :
       entries_of(elf_.get(), is_stripped() ? SHT_DYNSYM : SHT_SYMTAB)) {
    if (GELF_ST_TYPE(symbol.st_info) == STT_FUNC && symbol.st_size > 0)
      symbols.push_back({symbol.st_value, symbol.st_size, name});
  }
  return symbols;
}

std::vector<ElfFile::Symbol> ElfFile::symbols() const {
  std::vector<Symbol> symbols;
  for (const auto& [symbol, name] : entries_of(elf_.get(), SHT_SYMTAB)) {
    const unsigned type = GELF_ST_TYPE(symbol.st_info);
    const bool is_function = type == STT_FUNC || type == STT_GNU_IFUNC;
    if ((is_function || type == STT_OBJECT || type == STT_NOTYPE) && symbol.st_shndx != SHN_UNDEF &&
        symbol.st_shndx != SHN_ABS)
      symbols.push_back({symbol.st_value, symbol.st_size, name, is_function});
  }
  return symbols;
}

std::vector<ElfFile::Relocation> ElfFile::relocations() const {
  const auto symbols = entries_of(elf_.get(), SHT_DYNSYM);
  std::vector<Relocation> relocations;
  for (const auto& header : headers_of(elf_.get(), SHT_RELA)) {
    Elf_Data* data =
        (header.sh_flags & SHF_ALLOC) != 0 ? elf_getdata(header.section, nullptr) : nullptr;
    GElf_Rela entry{};
    for (int i = 0; gelf_getrela(data, i, &entry) != nullptr; ++i) {
      const auto type = GELF_R_TYPE(entry.r_info);
      const auto addend = static_cast<std::uint64_t>(entry.r_addend);
      const auto [symbol, name] = GELF_R_SYM(entry.r_info) < symbols.size()
                                      ? symbols[GELF_R_SYM(entry.r_info)]
                                      : decltype(symbols)::value_type();
      if (type == R_X86_64_RELATIVE || type == R_X86_64_IRELATIVE) {
        relocations.push_back({entry.r_offset, addend});
      } else if (symbol.st_shndx != SHN_UNDEF && GELF_ST_TYPE(symbol.st_info) != STT_TLS &&
                 type != R_X86_64_COPY) {
        relocations.push_back({entry.r_offset, symbol.st_value + addend});
      } else {
        relocations.push_back({entry.r_offset, {}, fmt::format("{} {} {}", name, type, addend)});
      }
    }
  }
  return relocations;
}

ElfFile::Exchange ElfFile::exchange() const {
  Exchange exchange;
  const bool is_program = !section(".interp").bytes.empty();
  for (const auto& [symbol, name] : entries_of(elf_.get(), SHT_DYNSYM)) {
    if (symbol.st_shndx != SHN_UNDEF) exchange.offered.insert(name);
    // A program has a copy of its own of a library's variable.
    if (symbol.st_shndx == SHN_UNDEF || is_program) exchange.taken.insert(name);
  }
  return exchange;
}

bool ElfFile::is_for_x86_64() const {
  return header_of(elf_.get()).e_machine == EM_X86_64;
}

bool ElfFile::is_relocatable() const {
  return header_of(elf_.get()).e_type == ET_DYN;
}

}  // namespace benchpair
