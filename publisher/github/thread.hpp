#pragma once

#include "publisher/github/api.hpp"

namespace benchpair::github {

/// The state that a comment's first line keeps.
struct Marker {
  std::uint64_t run = 0;
  std::uint64_t attempt = 0;
  std::string head;

  bool operator==(const Marker&) const = default;
  [[nodiscard]] bool is_newer_than(const Marker& other) const {
    return std::tie(run, attempt) > std::tie(other.run, other.attempt);
  }
  /// With the blank line after it.
  [[nodiscard]] std::string text() const;
};

/// Our one comment on a pull request: the oldest by our author that starts with a marker.
class Thread {
 public:
  /// `app_author` is who we are when the token is an app's, which has no user.
  Thread(Api& api, std::uint64_t number, const std::string& app_author);

  /// That of our comment, if there is one.
  [[nodiscard]] const std::optional<Marker>& marker() const { return marker_; }
  /// Creates or replaces our comment, and never makes a second. False if a newer run got there
  /// first.
  bool write(const Marker& marker, const std::string& body);

 private:
  void find_ours();

  Api& api_;
  std::uint64_t number_;
  std::string author_;
  std::uint64_t id_ = 0;
  std::optional<Marker> marker_;
};

}  // namespace benchpair::github
