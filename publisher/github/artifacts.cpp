#include "publisher/github/artifacts.hpp"

#include "common/artifact/serialize.hpp"
#include "common/files/files.hpp"
#include "common/files/sha256.hpp"
#include "common/support/inert.hpp"
#include "publisher/github/zip.hpp"

namespace benchpair::github {
namespace {

constexpr std::size_t kMostArtifacts = 64;
constexpr std::size_t kLargestDownload = 16 * kMebibyte;
constexpr std::size_t kMostUnpacked = 64 * kMebibyte;

struct Listed {
  std::uint64_t id = 0;
  std::uint64_t bytes = 0;
  bool expired = false;
  std::string digest;
};

std::map<std::string, Listed> list_artifacts(Api& api, std::uint64_t run_id,
                                             const std::string& prefix) {
  std::map<std::string, Listed> newest;
  api.list(fmt::format("actions/runs/{}/artifacts", run_id), "artifacts",
           [&](const json::Node& artifact) {
             if (!artifact["name"].text().starts_with(prefix)) return;
             Listed& known = newest[artifact["name"].text()];
             if (artifact["id"].whole() >= known.id)
               known = {artifact["id"].whole(), artifact["size_in_bytes"].whole(),
                        artifact["expired"].boolean(), artifact["digest"].text_or_empty()};
             if (newest.size() > kMostArtifacts)
               throw InputError("refused: the run has more than {} artifacts", kMostArtifacts);
           });
  return newest;
}

std::map<std::string, std::string> reports_in(std::string bytes, const std::string& source,
                                              std::size_t& bytes_left) {
  if (bytes.starts_with("PK")) return json_entries(bytes, source, bytes_left);
  if (bytes.size() > bytes_left)
    throw InputError("refused: the artifacts hold more than {} MiB", kMostUnpacked / kMebibyte);
  bytes_left -= bytes.size();
  return {{"", std::move(bytes)}};
}

}  // namespace

Strings artifact_names(Api& api, std::uint64_t run_id, const std::string& prefix) {
  Strings names;
  for (const auto& [name, listed] : list_artifacts(api, run_id, prefix)) names.push_back(name);
  return names;
}

Downloads download_artifacts(Api& api, std::uint64_t run_id, const std::string& prefix) {
  Downloads downloads;
  std::size_t bytes_left = kMostUnpacked;
  for (const auto& [name, listed] : list_artifacts(api, run_id, prefix)) {
    downloads.names.push_back(name);
    const std::string source = "the artifact " + quote(name);
    if (!listed.expired && listed.bytes > kLargestDownload)
      throw InputError("refused: {} is larger than {} MiB", source, kLargestDownload / kMebibyte);
    auto bytes = listed.expired ? std::nullopt
                                : api.download(fmt::format("actions/artifacts/{}/zip", listed.id),
                                               kLargestDownload);
    if (!bytes) {
      downloads.expired.push_back(name);
      continue;
    }
    if (!listed.digest.empty() && listed.digest != "sha256:" + sha256(*bytes))
      throw InputError("refused: {} does not match its digest", source);
    const auto reports = reports_in(std::move(*bytes), source, bytes_left);
    if (reports.empty()) throw InputError("refused: {} holds no .json file", source);
    if (downloads.runs.size() + reports.size() > kMostArtifacts)
      throw InputError("refused: the run has more than {} reports", kMostArtifacts);
    for (const auto& [entry, text] : reports) {
      downloads.runs.push_back({reports.size() == 1 ? name : fmt::format("{}/{}", name, entry),
                                read_artifact(text, source)});
    }
  }
  return downloads;
}

}  // namespace benchpair::github
