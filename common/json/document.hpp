#pragma once

#include <cstdint>
#include <memory>
#include <optional>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

namespace benchpair::json {

inline constexpr std::size_t kDeepestNesting = 32;

struct Storage;

/// A place in a document, which must outlive it. A member that is absent reads as null.
///
/// Reading a value as the wrong type throws an InputError that names the file and the JSON path.
class Node {
 public:
  [[nodiscard]] bool is_null() const;
  [[nodiscard]] bool is_number() const;
  [[nodiscard]] bool is_string() const;
  [[nodiscard]] bool is_array() const;
  [[nodiscard]] bool is_object() const;
  /// False for anything but an object with a non-null member of that name.
  [[nodiscard]] bool has(std::string_view key) const;

  /// `key` must outlive the result. Members of null are null.
  [[nodiscard]] Node operator[](std::string_view key) const;
  [[nodiscard]] Node at(std::size_t index) const;
  [[nodiscard]] std::size_t size() const;
  [[nodiscard]] std::vector<Node> items() const;
  /// As `items`, but null is an empty list.
  [[nodiscard]] std::vector<Node> items_or_none() const;
  [[nodiscard]] std::vector<std::pair<std::string, Node>> members() const;

  [[nodiscard]] double number() const;
  [[nodiscard]] std::uint64_t whole() const;
  [[nodiscard]] bool boolean() const;
  [[nodiscard]] std::string text() const;
  /// The empty string for null.
  [[nodiscard]] std::string text_or_empty() const;
  [[nodiscard]] std::vector<std::string> texts() const;
  /// This value as compact JSON.
  [[nodiscard]] std::string dump() const;

  [[noreturn]] void fail(std::string_view problem) const;

 private:
  friend class Document;
  Node(const Storage* storage, const void* value, std::string_view missing = {})
      : storage_(storage), value_(value), missing_(missing) {}
  void require(bool matches, std::string_view type) const;

  const Storage* storage_;
  /// The value; for an absent member, the object that lacks `missing_`.
  const void* value_;
  std::string_view missing_;
};

/// Parsed JSON: valid UTF-8, exact doubles, bounded depth. A byte-order mark is skipped.
class Document {
 public:
  /// Some benchmark tools write bare NaN and Infinity.
  enum class NonFinite { kRefuse, kReadAsNull };

  /// `source` names the text in messages. Throws InputError.
  Document(std::string_view text, std::string source, NonFinite non_finite = NonFinite::kRefuse);
  Document(Document&& other) noexcept;
  Document& operator=(Document&& other) noexcept;
  ~Document();

  /// The document, if the text is one JSON object.
  [[nodiscard]] static std::optional<Document> try_object(
      std::string_view text, std::string source, NonFinite non_finite = NonFinite::kRefuse);

  [[nodiscard]] Node root() const;
  /// Throws InputError at the first place that breaks the JSON Schema (draft 4).
  void validate(std::string_view schema) const;

 private:
  std::unique_ptr<Storage> storage_;
};

}  // namespace benchpair::json
