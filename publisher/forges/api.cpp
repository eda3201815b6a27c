#include "publisher/forges/api.hpp"

#include <ctime>
#include <thread>

#include "common/files/files.hpp"
#include "common/support/environment.hpp"
#include "common/support/error.hpp"
#include "common/support/inert.hpp"
#include "common/support/log.hpp"

namespace benchpair {
namespace {

constexpr double kMostSecondsWaiting = 200;
constexpr int kMostRedirects = 5;
constexpr int kMostPages = 50;
/// A comparison carries the patches of up to 300 files.
constexpr std::size_t kLargestReply = 64 * kMebibyte;

bool is_redirect(const http::Response& response) {
  return response.status == 301 || response.status == 302 || response.status == 307;
}

/// The seconds to wait, if the reply is a rate limit.
std::optional<double> rate_limit(const http::Response& response, int tries) {
  if (response.status != 403 && response.status != 429) return std::nullopt;
  if (const auto seconds = parse_number(response.header("retry-after"))) return seconds;
  const auto reset = parse_number(response.header("x-ratelimit-reset"));
  if (reset && response.header("x-ratelimit-remaining") == "0")
    return *reset - static_cast<double>(std::time(nullptr)) + 1;
  if (response.status == 429 || contains(lowercase(response.body), "secondary rate limit"))
    return 60 * tries;
  return std::nullopt;
}

std::string next_link(const std::string& header) {
  for (const auto& link : split(header, "<")) {
    const auto end = link.find('>');
    if (end != std::string::npos && contains(link.substr(end), "rel=\"next\""))
      return link.substr(0, end);
  }
  return "";
}

}  // namespace

std::string required_variable(const char* name) {
  std::string value = environment_value(name);
  if (value.empty())
    throw InputError(
        "{} is not set; this mode runs inside the forge's CI, and --repo runs anywhere", name);
  return value;
}

Api::Api(std::string address, std::string repository, const Strings& token_variables,
         ApiManners manners)
    : repository_(std::move(repository)), manners_(std::move(manners)) {
  while (address.ends_with('/')) address.pop_back();
  root_ = http::parse_url(address).value_or(http::Url{});
  root_.text = address;
  if (root_.origin.empty() || (!root_.is_https && !root_.is_loopback && !manners_.is_vouched_for))
    throw InputError("the API's address must be HTTPS, and is {}", quote(address));
  for (const auto& variable : token_variables) {
    if (token_.empty()) token_ = trim(environment_value((token_variable_ = variable).c_str()));
  }
  if (token_.empty())
    throw RunError("{} is not set; give the job a token in it", token_variables.front());
  manners_.headers.push_back("Authorization: Bearer " + token_);
}

std::string Api::url_of(const std::string& path) const {
  return root_.text + (path.starts_with('/') ? "" : repository_ + "/") + path;
}

std::string Api::own_url(const std::string& reference, const std::string& base) const {
  const auto url = http::parse_url(reference, base);
  if (!url || url->origin != root_.origin)
    throw InputError("refused: the API pointed to another origin, which must not get the token");
  return url->text;
}

bool Api::is_transient(const http::Response& response) {
  return response.status >= 500 || (response.status == 0 && !response.too_large);
}

void Api::wait(double seconds) {
  seconds = std::max(seconds, 0.0);
  if ((waited_seconds_ += seconds) > kMostSecondsWaiting)
    throw RunError(
        "the forge asks for a wait of {:.0f} s, and the limit is {} s in all; run this job again "
        "later",
        seconds, kMostSecondsWaiting);
  std::this_thread::sleep_for(std::chrono::duration<double>(seconds));
}

http::Response Api::exchange(const std::string& method, const std::string& url,
                             const std::string& body) {
  http::Request request{method, url, manners_.headers, body, kLargestReply, authorities()};
  if (method != "GET") request.headers.emplace_back("Content-Type: application/json");
  for (int tries = 1;; ++tries) {
    http::Response response = http::send(request);
    const auto limit = rate_limit(response, tries);
    if (tries == kMostTries || (!limit && (method == "POST" || !is_transient(response))))
      return response;
    if (limit) log::info(fmt::format("rate limited; waiting {:.0f} s", *limit));
    wait(limit.value_or(0.5 * tries));
  }
}

http::Response Api::follow(const std::string& method, std::string url, const std::string& body) {
  for (int hop = 0; hop <= kMostRedirects; ++hop) {
    http::Response response = exchange(method, url, body);
    if (!is_redirect(response)) return response;
    url = own_url(response.header("location"), url);
  }
  throw RunError("the API redirected more than {} times", kMostRedirects);
}

http::Response Api::send(const std::string& method, const std::string& path,
                         const std::string& body) {
  return follow(method, url_of(path), body);
}

json::Document Api::parse(const http::Response& response, const std::string& what) const {
  if (response.status / 100 != 2) {
    std::string hint = response.status == 401 ? "; check " + token_variable_ : "";
    if (response.status == 403) hint = "; check the token's permissions";
    const std::string status =
        response.status == 0 ? "no reply" : fmt::format("HTTP {}", response.status);
    throw RunError("{}: {}: {}{}", one_line(what), status,
                   one_line(replace_all(response.body, token_, "***")), hint);
  }
  try {
    return {response.body, "the reply to " + one_line(what)};
  } catch (const InputError& error) {
    throw RunError("{}", error.what());
  }
}

json::Document Api::get(const std::string& path) {
  return parse(send("GET", path), "GET " + path);
}

std::optional<json::Document> Api::find(const std::string& path) {
  const http::Response response = send("GET", path);
  if (response.status == kNotFound) return std::nullopt;
  return parse(response, "GET " + path);
}

void Api::list(const std::string& path, const std::string& member,
               const std::function<void(const json::Node&)>& visit) {
  std::string url = url_of(path) + (contains(path, "?") ? "&" : "?") + "per_page=100";
  for (int page = 0; page < kMostPages; ++page) {
    const http::Response response = follow("GET", url, "");
    const json::Document document = parse(response, "GET " + path);
    for (const auto& item : (member.empty() ? document.root() : document.root()[member]).items())
      visit(item);
    const std::string next = next_link(response.header("link"));
    if (next.empty()) return;
    const std::string query = next.substr(std::min(next.find('?'), next.size()));
    url = own_url(manners_.has_other_addresses ? url.substr(0, url.find('?')) + query : next, url);
  }
  throw InputError("refused: {} has more than {} pages", one_line(path), kMostPages);
}

std::optional<std::string> Api::download(const std::string& path, std::size_t largest) {
  constexpr long kGone = 410;
  for (int tries = 1;; ++tries) {
    // The signed address lasts a minute, so each try asks for a new one.
    const http::Response pointer = exchange("GET", url_of(path), "");
    if (pointer.status == kGone) return std::nullopt;
    if (!is_redirect(pointer)) {
      std::ignore = parse(pointer, "GET " + path);
      throw RunError("GET {}: expected a redirect to storage", path);
    }
    const auto url = http::parse_url(pointer.header("location"), url_of(path));
    if (!url || !(url->is_https || (url->is_loopback && root_.is_loopback)))
      throw InputError("refused: an artifact's storage address is not HTTPS");
    http::Response response =
        http::send({.url = url->text, .largest_reply = largest, .authorities = authorities()});
    if (response.too_large)
      throw InputError("refused: an artifact is larger than {} MiB", largest / kMebibyte);
    if (response.status == 200) return std::move(response.body);
    if (tries == kMostTries)
      throw RunError(
          "cannot download an artifact from storage: {}",
          response.status == 0 ? response.body : fmt::format("HTTP {}", response.status));
    wait(0.5 * tries);
  }
}

}  // namespace benchpair
