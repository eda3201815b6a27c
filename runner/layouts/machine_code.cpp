#include "runner/layouts/machine_code.hpp"

#include <algorithm>
#include <unordered_map>

#include "common/files/sha256.hpp"
#include "runner/elf/elf_file.hpp"

namespace benchpair {
namespace {

constexpr std::size_t kPiece = 16;
constexpr std::uint64_t kRepeated = 0;

/// The address of each aligned piece, by its hash. Bytes need no symbols to be followed.
using Pieces = std::unordered_map<std::size_t, std::uint64_t>;

Pieces pieces_of(const ElfFile::Section& code, std::size_t one_in) {
  Pieces pieces;
  for (std::size_t at = -code.address % kPiece; at + kPiece <= code.bytes.size(); at += kPiece) {
    const std::size_t hash = std::hash<std::string_view>()(code.bytes.substr(at, kPiece));
    if (hash % one_in == 0 && !pieces.emplace(hash, code.address + at).second)
      pieces[hash] = kRepeated;
  }
  return pieces;
}

}  // namespace

std::optional<Fingerprint> fingerprint_of(const fs::path& file) {
  const auto elf = ElfFile::open(file);
  if (!elf) return std::nullopt;
  Fingerprint fingerprint;
  std::string hashes;
  for (const auto& section : elf->contents()) {
    const std::string hash = sha256(section.bytes);
    hashes += hash;
    if (section.name == ".text") fingerprint.code = hash;
  }
  fingerprint.whole = sha256(hashes);
  return fingerprint.code.empty() ? std::nullopt : std::optional(fingerprint);
}

Movement movement_between(std::span<const fs::path> links) {
  constexpr std::size_t kMostPieces = 50'000;
  constexpr std::uint64_t kCacheLine = 64;
  std::vector<Pieces> all;
  std::size_t one_in = 0;
  for (const auto& link : links) {
    const auto elf = ElfFile::open(link);
    const ElfFile::Section code = elf ? elf->section(".text") : ElfFile::Section{};
    if (one_in == 0) one_in = 1 + code.bytes.size() / kPiece / kMostPieces;
    all.push_back(pieces_of(code, one_in));
  }
  Movement movement;
  for (const auto& piece : all.at(0)) {
    std::vector<std::uint64_t> addresses;
    for (auto& pieces : all) {
      const auto found = pieces.find(piece.first);
      if (found != pieces.end() && found->second != kRepeated) addresses.push_back(found->second);
    }
    // What lies in front of the padding is the runtime's, and no change to the program moves it.
    if (addresses.size() < all.size() ||
        std::ranges::count(addresses, piece.second) == std::ssize(all))
      continue;
    const auto bytes = static_cast<double>(kPiece * one_in);
    movement.followed += bytes;
    const auto differs = [&](std::uint64_t address) {
      return (address - piece.second) % kCacheLine != 0;
    };
    if (std::ranges::any_of(addresses, differs)) movement.moved += bytes;
  }
  return movement;
}

}  // namespace benchpair
