#include "publisher/github/zip.hpp"

#include <sys/stat.h>
#include <zip.h>

#include <algorithm>
#include <array>
#include <memory>
#include <set>

#include "common/support/error.hpp"
#include "common/support/inert.hpp"
#include "common/support/text.hpp"

namespace benchpair {
namespace {

constexpr zip_int64_t kMostEntries = 100;

using Archive = std::unique_ptr<zip_t, decltype(&zip_discard)>;

Archive open_archive(std::string_view bytes, const std::string& source) {
  // A ZIP64 locator stands just before the end record. libzip would read any number of entries.
  constexpr std::size_t kLocatorSize = 20;
  const auto end = bytes.rfind("PK\x05\x06");
  if (end != std::string_view::npos && end >= kLocatorSize &&
      bytes.substr(end - kLocatorSize).starts_with("PK\x06\x07")) {
    throw InputError("refused: {} is a ZIP64 archive", source);
  }
  zip_error_t error;
  zip_error_init(&error);
  zip_source_t* buffer = zip_source_buffer_create(bytes.data(), bytes.size(), 0, &error);
  Archive archive(zip_open_from_source(buffer, ZIP_RDONLY, &error), zip_discard);
  const std::string problem = zip_error_strerror(&error);
  zip_error_fini(&error);
  if (archive) return archive;
  zip_source_free(buffer);
  throw InputError("refused: {} is a broken zip: {}", source, problem);
}

/// What is wrong with an entry; null when nothing is.
const char* oddity(zip_t* archive, const zip_stat_t& entry) {
  zip_uint8_t system = 0;
  zip_uint32_t attributes = 0;
  zip_file_get_external_attributes(archive, entry.index, 0, &system, &attributes);
  const std::string_view name = entry.name;
  if (name.starts_with('/') || name.starts_with('\\') ||
      std::ranges::count(split(name, "/\\"), "..") > 0)
    return "a path that leaves the archive";
  if (system == ZIP_OPSYS_UNIX && S_ISLNK(attributes >> 16U)) return "a symbolic link";
  if (entry.encryption_method != ZIP_EM_NONE) return "encrypted";
  if (entry.comp_method != ZIP_CM_STORE && entry.comp_method != ZIP_CM_DEFLATE)
    return "compressed by an unusual method";
  return nullptr;
}

/// Counts what really comes out, since the stated size may be a lie.
std::string inflate(zip_t* archive, zip_uint64_t index, const std::string& source,
                    std::size_t& bytes_left) {
  const std::unique_ptr<zip_file_t, decltype(&zip_fclose)> file(zip_fopen_index(archive, index, 0),
                                                                zip_fclose);
  if (!file) throw InputError("refused: {} is a broken zip: {}", source, zip_strerror(archive));
  std::string bytes;
  std::array<char, 1U << 16U> buffer;
  while (const zip_int64_t count = zip_fread(file.get(), buffer.data(), buffer.size())) {
    if (count < 0)
      throw InputError("refused: {} is a broken zip: {}", source, zip_file_strerror(file.get()));
    const auto size = static_cast<std::size_t>(count);
    if (size > bytes_left) throw InputError("refused: {} unpacks to more than the limit", source);
    bytes_left -= size;
    bytes.append(buffer.data(), size);
  }
  return bytes;
}

}  // namespace

std::map<std::string, std::string> json_entries(std::string_view zip, const std::string& source,
                                                std::size_t& bytes_left) {
  const Archive archive = open_archive(zip, source);
  const zip_int64_t count = zip_get_num_entries(archive.get(), 0);
  if (count > kMostEntries)
    throw InputError("refused: {} has {} entries; the limit is {}", source, count, kMostEntries);
  std::set<std::string> names;
  std::map<std::string, std::string> entries;
  for (zip_uint64_t index = 0; index < static_cast<zip_uint64_t>(count); ++index) {
    zip_stat_t entry{};
    if (zip_stat_index(archive.get(), index, 0, &entry) != 0)
      throw InputError("refused: {} is a broken zip: {}", source, zip_strerror(archive.get()));
    const std::string name = entry.name;
    const char* problem = names.insert(name).second ? oddity(archive.get(), entry) : "there twice";
    if (problem != nullptr)
      throw InputError("refused: in {}, the entry {} is {}", source, quote(name), problem);
    if (name.ends_with(".json")) entries[name] = inflate(archive.get(), index, source, bytes_left);
  }
  return entries;
}

}  // namespace benchpair
