// Finding the pieces. pieces.cpp reads them.

#include "runner/reach/image.hpp"

#include <algorithm>

#include "runner/reach/x86.hpp"

namespace benchpair::reach {
namespace {

using Kind = Extent::Kind;
constexpr std::uint64_t kWord = 8;

/// Tables that describe the binary itself, and so differ whenever anything has moved.
bool describes_the_binary(const ElfFile::Section& section) {
  static const Strings starts = split(
      ".eh_frame .gcc_except .gopclntab .data.rel.ro.gopclntab .go. .typelink .itablink .note .dyn "
      ".rela .gnu .hash .interp");
  return std::ranges::any_of(starts,
                             [&](const auto& start) { return section.name.starts_with(start); });
}

bool describes_the_binary(std::string_view symbol) {
  return symbol == "runtime.firstmoduledata" || symbol.starts_with("runtime.modinfo") ||
         symbol.starts_with("go:fipsinfo");
}

std::string_view lasting_name(std::string_view symbol) {
  const bool is_made_up = symbol.starts_with("anon.") || symbol.starts_with(".L") ||
                          symbol.starts_with("CSWTCH.") || contains(symbol, "..stmp_");
  return is_made_up ? "" : symbol.substr(0, symbol.find(".llvm."));
}

std::string_view region_named(std::string_view symbol) {
  if (symbol == "type:*" || symbol == "type.*") return "types";
  if (symbol == "go:string.*" || symbol == "go.string.*") return "strings";
  return symbol == "go:funcdesc" || symbol == "go:func.*" || symbol == "go.func.*" ? "functions"
                                                                                   : "";
}

void put_in_order(std::vector<std::uint64_t>& addresses) {
  std::ranges::sort(addresses);
  addresses.erase(std::unique(addresses.begin(), addresses.end()), addresses.end());
}

std::uint64_t next_after(const std::vector<std::uint64_t>& addresses, std::uint64_t address) {
  const auto next = std::ranges::upper_bound(addresses, address);
  return next == addresses.end() ? address : *next;
}

}  // namespace

std::optional<Image> Image::open(const fs::path& file, Neutral neutral) {
  auto elf = ElfFile::open(file);
  if (!elf || elf->is_stripped() || !elf->is_for_x86_64()) return std::nullopt;
  Image image(std::move(*elf), std::move(neutral));
  // Code without a name, as after `strip -x`, would have no breakpoint.
  std::uint64_t unnamed = image.elf_.section(".text").size;
  const std::uint64_t padding = 4096 + 64 * image.named_.size();
  for (const Extent& extent : image.named_)
    unnamed -= std::min(unnamed, extent.kind == Kind::kFunction ? extent.size : 0);
  const bool packs_relocations =
      std::ranges::count(image.sections_, ".relr.dyn", &ElfFile::Section::name) > 0;
  if (unnamed > padding || packs_relocations) return std::nullopt;
  return image;
}

Image::Image(ElfFile elf, Neutral neutral)
    : elf_(std::move(elf)),
      neutral_(std::move(neutral)),
      is_relocatable_(elf_.is_relocatable()),
      sections_(elf_.loaded_sections()),
      pointers_(elf_.relocations()) {
  std::erase_if(sections_, [](const ElfFile::Section& section) { return section.size == 0; });
  std::ranges::sort(sections_, {}, &ElfFile::Section::address);
  take_symbols();
  if (!is_relocatable_) guess_pointers();
  std::ranges::stable_sort(pointers_, {}, &ElfFile::Relocation::place);
  const auto twice = std::ranges::unique(pointers_, {}, &ElfFile::Relocation::place);
  pointers_.erase(twice.begin(), twice.end());
  find_boundaries();
}

void Image::take_symbols() {
  std::vector<ElfFile::Symbol> symbols = elf_.symbols();
  for (const auto& section : sections_)
    starts_.insert(starts_.end(), {section.address, section.address + section.size});
  for (const auto& symbol : symbols) {
    starts_.insert(starts_.end(), {symbol.address, symbol.address + symbol.size});
    is_go_ |= symbol.name == "runtime.main";
    counts_strings_ |= is_go_ || contains(symbol.name, "rust_begin_unwind");
  }
  put_in_order(starts_);
  // Of several names for one address, the same one comes first in every build.
  std::ranges::sort(symbols, {}, [](const ElfFile::Symbol& symbol) {
    return std::tuple(symbol.address, ~symbol.size, !symbol.is_function, symbol.name);
  });
  for (const auto& [address, size, name, is_function] : symbols) {
    const std::uint64_t room = next_after(starts_, address) - address;
    if (!region_named(name).empty()) {
      regions_[region_named(name)] = {address, address + std::max(size, room)};
    } else if ((size > 0 || is_function) && section_at(address) != nullptr &&
               (named_.empty() || address >= named_.back().start + named_.back().size)) {
      const Kind kind = describes_the_binary(name) ? Kind::kOpaque : Kind::kVariable;
      named_.push_back({is_function ? Kind::kFunction : kind, address, size > 0 ? size : room,
                        lasting_name(name)});
    }
  }
}

void Image::guess_pointers() {
  const auto [strings, end_of_strings] = regions_["strings"];
  for (const auto& section : sections_) {
    if (section.is_code || describes_the_binary(section)) continue;
    for (std::uint64_t at = -section.address % kWord; at + kWord <= section.bytes.size();
         at += kWord) {
      const std::uint64_t place = section.address + at;
      const auto value = static_cast<std::uint64_t>(signed_at(section.bytes, at, kWord));
      if (section_at(value) == nullptr || (strings <= place && place < end_of_strings)) continue;
      const Extent* target = named_at(value);
      // There, only the linker's own tables have pointers.
      const bool is_entry = target != nullptr && target->start == value;
      if (section.name != ".noptrdata" || is_entry) pointers_.push_back({place, value});
    }
  }
}

void Image::find_boundaries() {
  std::vector<std::uint64_t> passed_on;
  for (const auto& pointer : pointers_) {
    if (pointer.address) passed_on.push_back(*pointer.address);
  }
  for (const Extent& extent : named_) {
    if (extent.kind != Kind::kFunction) continue;
    for (const Link& link : piece_of_code(extent).links)
      (link.is_branch ? entrances_ : (link.is_access ? accessed_ : passed_on))
          .push_back(link.address);
  }
  starts_.insert(starts_.end(), passed_on.begin(), passed_on.end());
  accessed_.insert(accessed_.end(), starts_.begin(), starts_.end());
  for (auto* addresses : {&starts_, &accessed_, &entrances_}) put_in_order(*addresses);
}

const ElfFile::Section* Image::section_at(std::uint64_t address) const {
  const auto after = std::ranges::upper_bound(sections_, address, {}, &ElfFile::Section::address);
  return after != sections_.begin() && address - after[-1].address < after[-1].size ? &after[-1]
                                                                                    : nullptr;
}

const Extent* Image::named_at(std::uint64_t address) const {
  const auto after = std::ranges::upper_bound(named_, address, {}, &Extent::start);
  return after != named_.begin() && address - after[-1].start < after[-1].size ? &after[-1]
                                                                               : nullptr;
}

std::string_view Image::bytes_at(std::uint64_t address, std::uint64_t size) const {
  const ElfFile::Section* section = section_at(address);
  if (section == nullptr || address - section->address >= section->bytes.size()) return "";
  return section->bytes.substr(address - section->address, size);
}

Extent Image::target_of(const Link& link) const {
  const std::uint64_t address = link.address;
  if (const Extent* named = named_at(address)) return *named;
  const ElfFile::Section* section = section_at(address);
  if (section == nullptr || describes_the_binary(*section)) return {.start = address};
  const auto is_in = [&](std::string_view name) {
    const auto region = regions_.find(name);
    return region != regions_.end() && region->second.first <= address &&
           address < region->second.second;
  };
  if (is_in("types") && link.is_access)
    return {Kind::kNameless, address, address % kWord == 0 ? kWord : kWord / 2};
  if (is_in("types")) return {Kind::kGoType, address};
  if (section->name.starts_with(".got") || is_in("functions"))
    return {Kind::kNameless, address, kWord};
  std::uint64_t size = next_after(link.is_access ? accessed_ : starts_, address) - address;
  // The linker lets "world" be the end of "hello world".
  const std::string_view text = bytes_at(address, section->size);
  const bool is_text =
      std::ranges::all_of(text.substr(0, size), [](char one) { return one >= '\t'; });
  if (is_text && !text.empty() && !counts_strings_ && !link.is_access)
    size = std::min(text.find('\0'), text.size());
  return {Kind::kNameless, address, size};
}

Extent Image::thread_storage() const {
  const ElfFile::Section section = elf_.section(".tdata");
  return {Kind::kVariable, section.address, section.size};
}

std::vector<std::uint64_t> Image::entrances_of(const Extent& function) const {
  const ElfFile::Section* section = section_at(function.start);
  std::vector<std::uint64_t> places{function.start};
  places.insert(places.end(), std::ranges::upper_bound(entrances_, function.start),
                std::ranges::lower_bound(
                    entrances_, function.start + std::max<std::uint64_t>(function.size, 1)));
  for (std::uint64_t& place : places) place += section->offset - section->address;
  return places;
}

}  // namespace benchpair::reach
