#pragma once

#include <map>
#include <optional>

#include "common/support/text.hpp"

namespace benchpair::http {

struct Request {
  std::string method = "GET";
  std::string url;
  Strings headers;
  std::string body;
  std::size_t largest_reply = 0;
  /// The file of those to trust; empty for the system's.
  std::string authorities;
};

struct Response {
  /// Zero when no reply came.
  long status = 0;
  /// By lower-case name.
  std::map<std::string, std::string> headers;
  /// Without a reply, the cause. It never holds the URL.
  std::string body;
  bool too_large = false;

  [[nodiscard]] std::string header(const std::string& name) const {
    return headers.contains(name) ? headers.at(name) : "";
  }
};

/// One exchange, with a time limit. Redirects are not followed.
[[nodiscard]] Response send(const Request& request);

struct Url {
  std::string text;
  /// Scheme, host and port.
  std::string origin;
  bool is_https = false;
  bool is_loopback = false;
};

/// `reference` may be relative to `base`. Nothing unless it is an HTTP or HTTPS URL.
[[nodiscard]] std::optional<Url> parse_url(const std::string& reference,
                                           const std::string& base = "");
[[nodiscard]] std::string percent_encoded(const std::string& text);

}  // namespace benchpair::http
