#include "common/files/gzip.hpp"

#include <zlib.h>

#include <array>
#include <cstring>
#include <memory>

#include "common/support/error.hpp"

namespace benchpair {

std::string read_maybe_gzipped(const fs::path& path) {
  const std::unique_ptr<gzFile_s, decltype(&gzclose)> file(gzopen(path.c_str(), "rbe"), gzclose);
  if (!file) throw InputError("cannot read {}: {}", path.string(), std::strerror(errno));
  std::string bytes;
  std::array<char, 1U << 16U> buffer;
  for (int count = 0; (count = gzread(file.get(), buffer.data(), buffer.size())) > 0;) {
    bytes.append(buffer.data(), static_cast<std::size_t>(count));
    if (bytes.size() > kLargestFile)
      throw InputError("{}: too large; the limit is {} MiB", path.string(),
                       kLargestFile / kMebibyte);
  }
  int code = Z_OK;
  const char* problem = gzerror(file.get(), &code);
  if (code != Z_OK) throw InputError("cannot read {}", problem);
  return bytes;
}

std::size_t gzipped_size(std::string_view bytes) {
  // The same stream, with a header and a trailer of 18 bytes in place of zlib's 6.
  constexpr std::size_t kLongerWrapping = 12;
  uLongf size = compressBound(bytes.size());
  std::string packed(size, '\0');
  compress2(reinterpret_cast<Bytef*>(packed.data()), &size,
            reinterpret_cast<const Bytef*>(bytes.data()), bytes.size(), Z_BEST_COMPRESSION);
  return size + kLongerWrapping;
}

}  // namespace benchpair
