#pragma once

#include <functional>

#include "common/json/document.hpp"
#include "common/support/environment.hpp"
#include "publisher/forges/http.hpp"

namespace benchpair {

inline constexpr long kNotFound = 404;

/// What is particular to one forge's API.
struct ApiManners {
  Strings headers;
  /// The file of the certificate authorities to trust; empty for the system's.
  std::string authorities = environment_value("SSL_CERT_FILE");
  /// The forge itself gave the job this address, which inside its network is often plain HTTP.
  bool is_vouched_for = false;
  /// Its links have its public address, which need not be the one that reaches it.
  bool has_other_addresses = false;
};

/// A forge's REST API for one repository. The token goes to the API's origin and nowhere else.
/// A network or token failure throws RunError, and a pointer to another origin InputError.
class Api {
 public:
  /// `repository` is its path below the `address`, as in "/repos/org/name". The token is from the
  /// first of the variables that is set.
  Api(std::string address, std::string repository, const Strings& token_variables,
      ApiManners manners = {});

  [[nodiscard]] const std::string& address() const { return root_.text; }
  [[nodiscard]] const std::string& authorities() const { return manners_.authorities; }
  [[nodiscard]] const std::string& token() const { return token_; }

  /// A path that starts with a slash is from the API's root; any other is from the repository's.
  /// Waits out rate limits and follows redirects. It tries again after a server error, unless the
  /// method is POST, which may have taken effect.
  [[nodiscard]] http::Response send(const std::string& method, const std::string& path,
                                    const std::string& body = "");

  [[nodiscard]] json::Document get(const std::string& path);
  /// Nothing for 404.
  [[nodiscard]] std::optional<json::Document> find(const std::string& path);
  /// Visits the items of all pages. They are the reply's `member`, or else the reply itself.
  void list(const std::string& path, const std::string& member,
            const std::function<void(const json::Node&)>& visit);
  /// Fetches from the storage that the path redirects to, without the token. Nothing once expired.
  [[nodiscard]] std::optional<std::string> download(const std::string& path, std::size_t largest);

  /// The reply as JSON. Throws RunError unless it is a success.
  [[nodiscard]] json::Document parse(const http::Response& response, const std::string& what) const;
  /// Whether trying again might help.
  [[nodiscard]] static bool is_transient(const http::Response& response);
  /// Sleeps before another try. Throws RunError once the waits add up to too much.
  void wait(double seconds);

 private:
  [[nodiscard]] std::string url_of(const std::string& path) const;
  [[nodiscard]] std::string own_url(const std::string& reference, const std::string& base) const;
  [[nodiscard]] http::Response exchange(const std::string& method, const std::string& url,
                                        const std::string& body);
  [[nodiscard]] http::Response follow(const std::string& method, std::string url,
                                      const std::string& body);

  http::Url root_;
  std::string repository_;
  std::string token_variable_;
  std::string token_;
  ApiManners manners_;
  double waited_seconds_ = 0;
};

inline constexpr int kMostTries = 3;

/// Throws InputError when the variable is not set.
[[nodiscard]] std::string required_variable(const char* name);

}  // namespace benchpair
