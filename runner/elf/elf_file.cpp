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

std::vector<Header> headers_of(Elf* elf, GElf_Word type) {
  std::vector<Header> headers;
  for (Header header{}; (header.section = elf_nextscn(elf, header.section)) != nullptr;) {
    if (gelf_getshdr(header.section, &header) != nullptr && header.sh_type == type)
      headers.push_back(header);
  }
  return headers;
}

std::string_view string_at(Elf* elf, std::size_t table, std::size_t offset) {
  const char* text = elf_strptr(elf, table, offset);
  return text != nullptr ? text : "";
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
  std::size_t names = 0;
  elf_getshdrstrndx(elf_.get(), &names);
  std::vector<Section> sections;
  for (const auto& header : headers_of(elf_.get(), SHT_PROGBITS)) {
    const Elf_Data* data =
        (header.sh_flags & SHF_ALLOC) != 0 ? elf_rawdata(header.section, nullptr) : nullptr;
    if (data == nullptr) continue;
    sections.push_back({string_at(elf_.get(), names, header.sh_name),
                        header.sh_addr,
                        {static_cast<const char*>(data->d_buf), data->d_size}});
  }
  return sections;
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
  for (const auto& header : headers_of(elf_.get(), is_stripped() ? SHT_DYNSYM : SHT_SYMTAB)) {
    Elf_Data* data = elf_getdata(header.section, nullptr);
    GElf_Sym symbol{};
    for (int i = 0; gelf_getsym(data, i, &symbol) != nullptr; ++i) {
      if (GELF_ST_TYPE(symbol.st_info) == STT_FUNC && symbol.st_size > 0)
        symbols.push_back({symbol.st_value, symbol.st_size,
                           string_at(elf_.get(), header.sh_link, symbol.st_name)});
    }
  }
  return symbols;
}

}  // namespace benchpair
