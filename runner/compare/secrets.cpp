#include "runner/compare/secrets.hpp"

#include <algorithm>
#include <cctype>

#include "common/git/git.hpp"
#include "common/support/inert.hpp"

namespace benchpair {
namespace {

constexpr std::string_view kDigits = "0123456789";
constexpr std::string_view kOfAName =
    "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789_-.";
constexpr std::string_view kEndsOfAValue = " \t\r\n;&|()<>'\"";
/// A shorter text turns up by chance, in the names of benchmarks too.
constexpr std::size_t kShortestOnItsOwn = 8;

bool is_made_of(std::string_view text, std::string_view characters) {
  return text.find_first_not_of(characters) == std::string_view::npos;
}

bool is_letter(unsigned char next) {
  return std::isalpha(next) != 0;
}

/// "production", "Release", "ON".
bool is_ordinary_word(std::string_view text) {
  constexpr std::size_t kLongestWord = 12;
  const auto capitals =
      std::ranges::count_if(text, [](unsigned char next) { return std::isupper(next) != 0; });
  return text.size() <= kLongestWord && std::ranges::all_of(text, is_letter) &&
         (capitals <= 1 || capitals == std::ssize(text));
}

/// A commit's name is as random, but public.
bool looks_random(std::string_view text) {
  constexpr std::size_t kShortest = 16;
  constexpr int kFewestChanges = 7;
  if (text.size() < kShortest || !is_made_of(text, std::string(kOfAName) + "+=") ||
      is_object_name(text))
    return false;
  const auto begins_it = [&](const std::string& mark) { return text.starts_with(mark); };
  const auto is_hexadecimal = [](const std::string& piece) {
    return piece.size() >= kShortest && is_made_of(piece, "0123456789abcdefABCDEF") &&
           !is_made_of(piece, kDigits);
  };
  int changes = 0;
  for (std::size_t i = 1; i < text.size(); ++i) {
    const auto [one, two] = std::minmax(text[i - 1], text[i]);
    changes += is_made_of({&one, 1}, kDigits) && is_letter(static_cast<unsigned char>(two)) ? 1 : 0;
  }
  return changes >= kFewestChanges || std::ranges::any_of(split(text, "_-."), is_hexadecimal) ||
         std::ranges::any_of(split("ghp_ ghs_ gho_ github_pat_ glpat- xoxb- AKIA eyJ"), begins_it);
}

/// A setting that tells two commands apart: a word, a number, flags, a plain path, "gcc-12".
bool is_harmless(std::string_view value) {
  constexpr std::size_t kShort = 4;
  constexpr std::size_t kLongestNumber = 10;
  const Strings pieces = split(value, "/:,=._+- ");
  const auto is_short = [](const std::string& piece) { return piece.size() <= kShort; };
  const auto is_plain = [&](const std::string& piece) {
    return is_short(piece) || is_ordinary_word(piece.substr(0, piece.size() - 1));
  };
  const bool is_path = contains(value, "/") && !contains(value, "://");
  return value.starts_with('-') || value.starts_with('$') || contains(value, "{") ||
         is_ordinary_word(value) || (is_path && std::ranges::all_of(pieces, is_plain)) ||
         (value.size() <= kLongestNumber &&
          (is_made_of(value, kDigits) || std::ranges::all_of(pieces, is_short)));
}

/// Whether a variable, flag or header of that name holds a secret, if it has that value.
bool is_named_secret(std::string_view name, std::string_view value) {
  constexpr std::size_t kLongestCount = 5;
  const bool is_setting = (value.size() <= kLongestCount && is_made_of(value, kDigits)) ||
                          value == "true" || value == "false" || value.find_first_of("-${`") == 0;
  std::error_code no_path;
  if (is_setting || (value.starts_with('/') && fs::exists(value, no_path))) return false;
  static const Strings sure =
      split("token secret secrets password passwd passphrase credential credentials apikey");
  static const Strings likely =
      split("key pass pw pwd auth authorization bearer basic cookie pat dsn sig signature webhook");
  return std::ranges::any_of(split(lowercase(name), "_-.:/"), [&](const std::string& word) {
    return std::ranges::any_of(sure, [&](const std::string& end) { return word.ends_with(end); }) ||
           (std::ranges::count(likely, word) > 0 && !is_harmless(value));
  });
}

/// What stands between "://" and "@" in each URL.
std::vector<std::string_view> logins_in(std::string_view text) {
  std::vector<std::string_view> logins;
  for (auto mark = text.find("://"); mark != std::string_view::npos; mark = text.find("://")) {
    text.remove_prefix(mark + 3);
    const std::string_view host = text.substr(0, text.find_first_of("/ \t\r\n'\""));
    if (contains(host, "@")) logins.push_back(host.substr(0, host.rfind('@')));
  }
  return logins;
}

/// "--api-key" gives "API_KEY".
std::string as_variable(std::string_view name) {
  std::string variable;
  for (const auto& piece : split(name, "-.:/")) variable += (variable.empty() ? "" : "_") + piece;
  std::erase_if(variable, [](char next) { return !is_made_of({&next, 1}, kOfAName); });
  if (variable != name) {
    for (char& next : variable)
      next = static_cast<char>(std::toupper(static_cast<unsigned char>(next)));
  }
  return variable.empty() || is_made_of(variable.substr(0, 1), kDigits) ? "SECRET" : variable;
}

std::string placeholder_of(std::string_view name) {
  return fmt::format("${{{}}}", name);
}

/// Only where it is a whole path, or the start of one.
std::string without_folder(std::string_view text, std::string_view folder, std::string_view name) {
  std::string kept;
  for (auto at = text.find(folder); at != std::string_view::npos; at = text.find(folder)) {
    kept += text.substr(0, at);
    text.remove_prefix(at + folder.size());
    const auto word = kept.find_last_of(" \t\n=:,'\"") + 1;
    const bool begins = word == kept.size() || (kept[word] == '-' && kept.size() == word + 2) ||
                        kept.ends_with("://");
    const bool ends = text.empty() || !is_made_of(text.substr(0, 1), kOfAName);
    kept += begins && ends ? placeholder_of(name) : std::string(folder);
  }
  return kept += text;
}

}  // namespace

void Secrets::learn(std::string_view name, std::string_view value, std::string_view before) {
  if (value.empty()) return;
  const auto known =
      std::ranges::find_if(values_, [&](const auto& entry) { return entry.second == value; });
  std::string own = known != values_.end() ? known->first : as_variable(name);
  for (int number = 2; values_.try_emplace(own, value).first->second != value; ++number)
    own = fmt::format("{}_{}", as_variable(name), number);
  replacements_.try_emplace(std::string(before) + std::string(value),
                            std::string(before) + placeholder_of(own));
}

void Secrets::learn_urls(std::string_view text) {
  for (const std::string_view login : logins_in(text)) {
    // Without a colon it is a user's name, or a token.
    const std::size_t start = login.find(':') + 1;
    const std::string_view password = login.substr(start);
    if (password.find_first_of("${") == 0 || (start == 0 && is_harmless(password))) continue;
    const bool stands_out = password.size() >= kShortestOnItsOwn && !is_ordinary_word(password);
    learn("PASSWORD", password, stands_out ? "" : "://" + std::string(login.substr(0, start)));
  }
}

void Secrets::learn_variables(const Environment& variables) {
  // What test databases are given. These are words of many a benchmark's name too.
  static const Strings public_passwords = split("postgres password benchmark");
  for (const auto& [name, value] : variables) {
    if (name == "HOME" && value.size() > 1 && value.starts_with('/') && folders_.empty()) {
      std::error_code gone;
      const fs::path here = fs::current_path(gone);
      if (here != value && is_within(here, value)) folders_.emplace_back("PWD", here);
      folders_.emplace_back(name, value.substr(0, value.find_last_not_of('/') + 1));
    }
    learn_urls(value);
    if (value.size() < kShortestOnItsOwn || std::ranges::count(public_passwords, value) > 0 ||
        !(is_named_secret(name, value) || looks_random(value)))
      continue;
    learn(name, value);
    // A log shows only the last lines of a key.
    for (const auto& line : split(value, "\r\n")) {
      if (line.size() >= 2 * kShortestOnItsOwn) learn(name, line);
    }
  }
}

void Secrets::learn_assignments(std::string_view command) {
  for (auto at = command.find('='); at != std::string_view::npos; at = command.find('=', at + 1)) {
    const std::size_t start = command.substr(0, at).find_last_not_of(kOfAName) + 1;
    const std::string_view name = command.substr(start, at - start);
    const std::string_view opening = command.substr(at + 1, 1);
    const bool is_quoted = opening == "'" || opening == "\"";
    const std::size_t from = at + (is_quoted ? 2 : 1);
    const std::string_view value = command.substr(
        from, command.find_first_of(is_quoted ? opening : kEndsOfAValue, from) - from);

    const bool begins_word = start == 0 || is_made_of(command.substr(start - 1, 1), kEndsOfAValue);
    const bool is_variable = begins_word && !name.empty() && as_variable(name) == name &&
                             (start == 0 || contains(name, "_") || lowercase(name) != name);
    const bool is_sure = is_named_secret(name, value) || looks_random(value);
    const bool stands_out =
        is_sure && value.size() >= kShortestOnItsOwn && !is_ordinary_word(value);
    if (is_sure || (is_variable && !is_harmless(value)))
      learn(name, value, stands_out ? "" : command.substr(start, from - start));
  }
}

void Secrets::learn_words(std::string_view command) {
  std::string_view last;
  for (auto start = command.find_first_not_of(kEndsOfAValue); start != std::string_view::npos;) {
    const std::size_t end = std::min(command.find_first_of(kEndsOfAValue, start), command.size());
    const std::string_view word = command.substr(start, end - start);
    // As in "--token x", "X-Api-Key: x", "Bearer x" and "//host/:_authToken x".
    const bool is_label =
        !contains(last, "=") && (last.starts_with('-') || contains(last, ":") || last == "Bearer" ||
                                 last == "Basic" || (last == "token" && !is_harmless(word)));
    if (is_label && is_named_secret(last, word)) {
      const bool stands_out = word.size() >= kShortestOnItsOwn && !is_ordinary_word(word);
      learn(last.substr(last.rfind('/') + 1), word,
            stands_out ? "" : std::string_view(last.begin(), word.begin()));
    } else if ((last == "-u" || last == "--user") && contains(word, ":") &&
               !is_made_of(word, "0123456789:") && !contains(word, "$")) {
      learn("PASSWORD", word.substr(word.find(':') + 1), word.substr(0, word.find(':') + 1));
    } else if (!contains(word, "=") && looks_random(word)) {
      learn("SECRET", word);
    }
    last = word;
    start = command.find_first_not_of(kEndsOfAValue, end);
  }
}

void Secrets::learn_command(std::string_view command) {
  learn_assignments(command);
  learn_urls(command);
  learn_words(command);
}

void Secrets::learn_suite(const Suite& suite) {
  learn_variables(suite.environment);
  for (const Strings& steps : {suite.install, suite.build, suite.setup}) {
    for (const auto& step : steps) learn_command(step);
  }
  for (const auto& spec : suite.scenarios) {
    learn_variables(spec.environment);
    learn_variables(spec.parameters);
    for (const Strings& commands : {Strings{spec.commands.base, spec.commands.head, spec.service},
                                    spec.prepare, spec.cleanup}) {
      for (const auto& command : commands) learn_command(fill(command, spec.parameters));
    }
  }
}

std::string Secrets::hidden(std::string_view text) const {
  std::string kept(text);
  for (const auto& [secret, replacement] : replacements_) {
    if (contains(kept, secret)) kept = replace_all(kept, secret, replacement);
  }
  // A program may print one from its own settings.
  const std::string known = kept;
  for (const std::string_view login : logins_in(known)) {
    const std::size_t start = login.find(':') + 1;
    if (start > 0 && login.substr(start).find_first_of("${") != 0)
      kept = replace_all(kept, fmt::format("://{}@", login),
                         fmt::format("://{}***@", login.substr(0, start)));
  }
  return kept;
}

std::string Secrets::fit_to_publish(std::string_view text) const {
  std::string kept = hidden(text);
  for (const auto& [name, folder] : folders_) kept = without_folder(kept, folder, name);
  return kept;
}

Strings Secrets::names_in(const Strings& texts) const {
  const std::string all = fit_to_publish(join(texts, "\n"));
  Strings names;
  for (const auto& [name, folder] : folders_) names.push_back(name);
  for (const auto& [name, value] : values_) names.push_back(name);
  std::erase_if(names,
                [&](const std::string& name) { return !contains(all, placeholder_of(name)); });
  return names;
}

Secrets& known_secrets() {
  static Secrets secrets = [] {
    Secrets found;
    found.learn_variables(whole_environment());
    return found;
  }();
  set_censor([](std::string_view text) { return secrets.hidden(text); });
  return secrets;
}

}  // namespace benchpair
