#include "common/support/environment.hpp"

#include <unistd.h>

namespace benchpair {

const Environment& inherited_environment() {
  static const Environment inherited = [] {
    Environment variables;
    for (char** entry = environ; *entry != nullptr; ++entry) {
      const std::string_view text = *entry;
      const auto equals = text.find('=');
      if (equals != std::string_view::npos)
        variables.emplace(text.substr(0, equals), text.substr(equals + 1));
    }
    for (const char* token :
         {"GITHUB_TOKEN", "GH_TOKEN", "ACTIONS_RUNTIME_TOKEN", "ACTIONS_ID_TOKEN_REQUEST_TOKEN",
          "CI_JOB_TOKEN", "GITLAB_TOKEN", "GITEA_TOKEN", "FORGEJO_TOKEN"}) {
      variables.erase(token);
    }
    // Inside a git hook, these would point every git that we start at the hook's repository.
    for (const char* location : {"GIT_DIR", "GIT_WORK_TREE", "GIT_INDEX_FILE"})
      variables.erase(location);
    variables.try_emplace("PATH", "/usr/local/bin:/usr/bin:/bin");
    return variables;
  }();
  return inherited;
}

}  // namespace benchpair
