#pragma once

#include <map>
#include <string>

namespace benchpair {

/// The `.json` entries of an untrusted zip, by name, unpacked in memory. Their size is taken from
/// `bytes_left`. Throws InputError for a zip that is broken, odd or past a limit.
[[nodiscard]] std::map<std::string, std::string> json_entries(std::string_view zip,
                                                              const std::string& source,
                                                              std::size_t& bytes_left);

}  // namespace benchpair
