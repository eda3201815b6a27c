#include "publisher/forges/http.hpp"

#include <curl/curl.h>

#include <memory>

namespace benchpair::http {
namespace {

template <auto Free, typename T>
auto owned(T* pointer) {
  return std::unique_ptr<T, decltype([](T* held) { Free(held); })>(pointer);
}

struct Transfer {
  Response response;
  std::size_t largest_reply;
};

std::size_t take_body(char* bytes, std::size_t /*size*/, std::size_t count, Transfer* transfer) {
  Response& response = transfer->response;
  response.too_large = response.body.size() + count > transfer->largest_reply;
  if (response.too_large) return 0;
  response.body.append(bytes, count);
  return count;
}

/// curl has a call for headers only since 7.83.
std::size_t take_header(char* bytes, std::size_t /*size*/, std::size_t count, Response* response) {
  const std::string_view line(bytes, count);
  if (const auto colon = line.find(':'); colon != std::string_view::npos)
    response->headers[lowercase(line.substr(0, colon))] = trim(line.substr(colon + 1));
  return count;
}

}  // namespace

Response send(const Request& request) {
  const auto handle = owned<curl_easy_cleanup>(curl_easy_init());
  auto headers = owned<curl_slist_free_all>(curl_slist_append(nullptr, "Expect:"));
  for (const auto& header : request.headers) curl_slist_append(headers.get(), header.c_str());
  Transfer transfer{.largest_reply = request.largest_reply};
  CURL* curl = handle.get();
  curl_easy_setopt(curl, CURLOPT_URL, request.url.c_str());
  curl_easy_setopt(curl, CURLOPT_CUSTOMREQUEST, request.method.c_str());
  curl_easy_setopt(curl, CURLOPT_HTTPHEADER, headers.get());
  curl_easy_setopt(curl, CURLOPT_USERAGENT, "bench-publish");
  curl_easy_setopt(curl, CURLOPT_CONNECTTIMEOUT, 15L);
  curl_easy_setopt(curl, CURLOPT_TIMEOUT, 60L);
  curl_easy_setopt(curl, CURLOPT_WRITEFUNCTION, take_body);
  curl_easy_setopt(curl, CURLOPT_WRITEDATA, &transfer);
  curl_easy_setopt(curl, CURLOPT_HEADERFUNCTION, take_header);
  curl_easy_setopt(curl, CURLOPT_HEADERDATA, &transfer.response);
  if (!request.authorities.empty())
    curl_easy_setopt(curl, CURLOPT_CAINFO, request.authorities.c_str());
  if (parse_url(request.url).value_or(Url{}).is_loopback) curl_easy_setopt(curl, CURLOPT_PROXY, "");
  if (request.method != "GET") curl_easy_setopt(curl, CURLOPT_POSTFIELDS, request.body.c_str());

  if (const CURLcode code = curl_easy_perform(curl); code != CURLE_OK)
    return {.body = curl_easy_strerror(code), .too_large = transfer.response.too_large};
  Response& response = transfer.response;
  curl_easy_getinfo(curl, CURLINFO_RESPONSE_CODE, &response.status);
  return std::move(response);
}

std::optional<Url> parse_url(const std::string& reference, const std::string& base) {
  const auto url = owned<curl_url_cleanup>(curl_url());
  if (!base.empty()) curl_url_set(url.get(), CURLUPART_URL, base.c_str(), 0);
  if (reference.empty() ||
      curl_url_set(url.get(), CURLUPART_URL, reference.c_str(), 0) != CURLUE_OK)
    return std::nullopt;
  const auto part = [&](CURLUPart which, unsigned flags = 0) {
    char* text = nullptr;
    curl_url_get(url.get(), which, &text, flags);
    return std::string(text == nullptr ? "" : owned<curl_free>(text).get());
  };
  const std::string scheme = part(CURLUPART_SCHEME);
  const std::string host = lowercase(part(CURLUPART_HOST));
  if (scheme != "http" && scheme != "https") return std::nullopt;
  return Url{part(CURLUPART_URL),
             fmt::format("{}://{}:{}", scheme, host, part(CURLUPART_PORT, CURLU_DEFAULT_PORT)),
             scheme == "https", host == "localhost" || host == "127.0.0.1" || host == "[::1]"};
}

std::string percent_encoded(const std::string& text) {
  return owned<curl_free>(curl_easy_escape(nullptr, text.c_str(), static_cast<int>(text.size())))
      .get();
}

}  // namespace benchpair::http
