#include "common/support/environment.hpp"

#include <unistd.h>

#include "common/support/text.hpp"

namespace benchpair {
namespace {

/// A CI system gives one token many names, and puts it into addresses too.
void remove_forge_tokens(Environment& variables) {
  constexpr std::size_t kShortestToken = 8;
  for (const auto& name :
       split("GITHUB_TOKEN GH_TOKEN GITHUB_ENTERPRISE_TOKEN GH_ENTERPRISE_TOKEN "
             "ACTIONS_RUNTIME_TOKEN ACTIONS_ID_TOKEN_REQUEST_TOKEN CI_JOB_TOKEN CI_BUILD_TOKEN "
             "CI_REGISTRY_PASSWORD CI_DEPENDENCY_PROXY_PASSWORD CI_DEPLOY_PASSWORD CI_JOB_JWT "
             "CI_JOB_JWT_V1 CI_JOB_JWT_V2 GITLAB_TOKEN GITLAB_ACCESS_TOKEN GITLAB_PRIVATE_TOKEN "
             "GITEA_TOKEN FORGEJO_TOKEN CI_REPOSITORY_URL")) {
    const auto token = variables.extract(name);
    if (!token || token.mapped().size() < kShortestToken) continue;
    std::erase_if(variables, [&](const auto& other) { return other.second == token.mapped(); });
    // Without its address, a package manager would quietly turn to the public registry.
    for (auto& [other, value] : variables) value = replace_all(value, token.mapped(), "");
  }
}

}  // namespace

Environment whole_environment() {
  Environment variables;
  for (char** entry = environ; *entry != nullptr; ++entry) {
    const std::string_view text = *entry;
    const auto equals = text.find('=');
    if (equals != std::string_view::npos)
      variables.emplace(text.substr(0, equals), text.substr(equals + 1));
  }
  return variables;
}

const Environment& inherited_environment() {
  static const Environment inherited = [] {
    Environment variables = whole_environment();
    remove_forge_tokens(variables);
    // Inside a git hook, these would point every git that we start at the hook's repository.
    for (const char* location : {"GIT_DIR", "GIT_WORK_TREE", "GIT_INDEX_FILE"})
      variables.erase(location);
    variables.try_emplace("PATH", "/usr/local/bin:/usr/bin:/bin");
    return variables;
  }();
  return inherited;
}

}  // namespace benchpair
