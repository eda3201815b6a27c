#pragma once

#include <concepts>
#include <cstdint>
#include <map>
#include <memory>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

namespace benchpair::json {

/// Writes JSON that is always valid: doubles round-trip, non-finite ones become null, and broken
/// UTF-8 is mended.
class Writer {
 public:
  using Filter = std::string (*)(std::string_view);

  /// The filter gets each `std::string` that is a value. Keys, and words of our own, are views.
  explicit Writer(Filter filter = nullptr);
  Writer(const Writer&) = delete;
  Writer& operator=(const Writer&) = delete;
  ~Writer();

  Writer& key(std::string_view name);
  void null();
  void value(std::string_view text);
  void value(const std::string& text) {
    value(std::string_view(filter_ != nullptr ? filter_(text) : text));
  }
  void value(const char* text) { value(std::string_view(text)); }
  void value(double number);
  void value(bool flag);
  template <std::integral Whole>
  void value(Whole number) {
    whole(static_cast<std::uint64_t>(number));
  }
  template <typename T>
  void value(const std::optional<T>& maybe) {
    if (maybe) {
      value(*maybe);
    } else {
      null();
    }
  }
  template <typename T>
  void value(const std::vector<T>& items) {
    array(items, [this](const T& item) { value(item); });
  }

  template <typename T>
  void value(const std::map<std::string, T>& members) {
    object([&] {
      for (const auto& member : members) field(member.first, member.second);
    });
  }

  template <typename T>
  void field(std::string_view name, const T& content) {
    key(name).value(content);
  }
  /// Leaves out an empty string or list.
  template <typename T>
  void field_if_any(std::string_view name, const T& content) {
    if (!content.empty()) field(name, content);
  }
  /// Writes null for an empty string.
  void field_or_null(std::string_view name, std::string_view text);

  template <typename WriteMembers>
  void object(WriteMembers write_members) {
    open('{');
    write_members();
    close('}');
  }
  template <typename Items, typename WriteItem>
  void array(const Items& items, WriteItem write_item) {
    open('[');
    for (const auto& item : items) write_item(item);
    close(']');
  }
  /// An array with one object for each item.
  template <typename Items, typename WriteMembers>
  void objects(const Items& items, WriteMembers write_members) {
    array(items, [&](const auto& item) { object([&] { write_members(item); }); });
  }

  /// The finished value on one line, with its newline.
  [[nodiscard]] std::string line() const;
  /// The finished value, indented for people.
  [[nodiscard]] std::string pretty() const;

 private:
  void whole(std::uint64_t number);
  void open(char bracket);
  void close(char bracket);

  struct Output;
  std::unique_ptr<Output> output_;
  Filter filter_;
};

}  // namespace benchpair::json
