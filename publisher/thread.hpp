#pragma once

#include "publisher/forges/forge.hpp"

namespace benchpair {

/// The state that a comment keeps: its first line has the run, and its last the workflow and what
/// that found.
struct Marker {
  std::uint64_t run = 0;
  std::uint64_t attempt = 0;
  std::string head;
  std::string workflow;
  /// Of the commit status.
  std::string state;

  bool operator==(const Marker&) const = default;
  [[nodiscard]] bool is_newer_than(const Marker& other) const {
    return std::tie(run, attempt) > std::tie(other.run, other.attempt);
  }
  /// With the blank line after it.
  [[nodiscard]] std::string first_line() const;
  [[nodiscard]] std::string last_line() const;
};

/// One workflow's one comment on a pull request: the oldest by our author that has its marker.
class Thread {
 public:
  /// `app_author` is who we are when the token is an app's, which has no user.
  Thread(Forge& forge, std::uint64_t number, const std::string& app_author);

  /// That of our comment, if there is one.
  [[nodiscard]] const std::optional<Marker>& marker() const { return marker_; }
  /// Those of other workflows' comments.
  [[nodiscard]] const std::vector<Marker>& others() const { return others_; }
  /// Creates or replaces our comment, and never makes a second. False if a newer run got there
  /// first.
  bool write(const Marker& marker, const std::string& body);

 private:
  void find_ours();

  Forge& forge_;
  Api& api_;
  CommentRoutes routes_;
  std::string author_;
  bool knows_author_ = false;
  std::uint64_t id_ = 0;
  std::optional<Marker> marker_;
  std::vector<Marker> others_;
};

}  // namespace benchpair
