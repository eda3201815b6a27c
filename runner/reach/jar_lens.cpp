// The JVM logs each class that it loads. Classes in a folder need no lens, as each is a file.

#include <algorithm>

#include "runner/reach/lens.hpp"
#include "runner/reach/x86.hpp"

namespace benchpair::reach {
namespace {

/// Each entry's name, with its checksum and size. bench-run links no zip library, as it unpacks
/// nothing. None for a file without a plain index.
std::optional<std::set<std::pair<std::string, std::string>>> index_of_jar(const fs::path& jar) {
  constexpr std::size_t kEntry = 46;
  const std::string bytes = text_if_any(jar);
  const auto number = [&](std::size_t at, std::size_t size) {
    return static_cast<std::size_t>(signed_at(bytes, at, size)) &
           ((std::size_t{1} << 8 * size) - 1);
  };
  const std::size_t end = bytes.rfind("PK\x05\x06");
  if (end == std::string::npos) return std::nullopt;
  std::set<std::pair<std::string, std::string>> entries;
  for (std::size_t at = end - number(end + 12, 4); at != end;
       at += kEntry + number(at + 28, 2) + number(at + 30, 2) + number(at + 32, 2)) {
    if (at > end || end - at < kEntry || bytes.compare(at, 4, "PK\x01\x02") != 0)
      return std::nullopt;
    entries.emplace(bytes.substr(at + kEntry, number(at + 28, 2)),
                    bytes.substr(at + 16, 4) + bytes.substr(at + 24, 4));
  }
  return entries;
}

class JarLens : public Lens {
 public:
  using Lens::Lens;

  bool adopt(const DifferingFile& file) override {
    if (file.paths.head.extension() != ".jar") return false;
    const auto base = index_of_jar(file.paths.base);
    const auto head = index_of_jar(file.paths.head);
    if (!base || !head) return false;
    std::vector<std::pair<std::string, std::string>> differing;
    std::ranges::set_symmetric_difference(*base, *head, std::back_inserter(differing));
    std::erase_if(differing, [](const auto& entry) {
      const std::string& name = entry.first;
      return name.ends_with('/') || name == "META-INF/MANIFEST.MF" ||
             name.starts_with("META-INF/maven/");
    });
    for (const auto& [name, checksum] : differing) {
      if (!name.ends_with(".class") || name.starts_with("META-INF/")) return false;
    }
    for (const auto& entry : differing) {
      const std::string name =
          replace_all(fs::path(entry.first).replace_extension().native(), "/", ".");
      classes_[name] = changes().add(name, head->contains(entry));
    }
    return is_needed_ = true;
  }

  void dress(process::Command& command) const override {
    if (is_needed_)
      process::prepend_to(
          command, "JAVA_TOOL_OPTIONS",
          fmt::format("'-Xlog:class+load:file={}.%p.classes:none'", command.file_log.native()),
          ' ');
  }

  void read(const PerSide<fs::path>& logs, const PerSide<process::FileLog>& /*seen*/,
            Contacts& contacts) override {
    has_log_ = false;
    for (const auto& entry : fs::directory_iterator(logs.head.parent_path())) {
      if (entry.path().extension() != ".classes") continue;
      has_log_ = true;
      for (const auto& line : split(read_file(entry.path()), "\n")) {
        if (const auto loaded = classes_.find(line.substr(0, line.find(' ')));
            loaded != classes_.end())
          contacts.of_all.insert(loaded->second);
      }
    }
  }

  [[nodiscard]] bool explains(const DifferingFile& /*file*/) const override { return has_log_; }

 private:
  std::map<std::string, std::size_t> classes_;
  bool is_needed_ = false;
  bool has_log_ = false;
};

}  // namespace

std::unique_ptr<Lens> lens_for_jars(Changes& changes) {
  return std::make_unique<JarLens>(changes);
}

}  // namespace benchpair::reach
