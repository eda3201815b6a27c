#include "common/json/document.hpp"

#include <rapidjson/error/en.h>
#include <rapidjson/memorystream.h>
#include <rapidjson/schema.h>

#include <algorithm>

#include "common/json/storage.hpp"
#include "common/support/error.hpp"
#include "common/support/inert.hpp"
#include "common/support/text.hpp"

namespace benchpair::json {
namespace {

using rapidjson::SizeType;

/// Builds the document while it bounds the depth, converts numbers exactly and follows the path.
class GuardedBuilder : public rapidjson::BaseReaderHandler<rapidjson::UTF8<>, GuardedBuilder> {
 public:
  GuardedBuilder(rapidjson::Document& document, Document::NonFinite non_finite)
      : document_(document), non_finite_(non_finite) {}

  bool Null() { return advance(document_.Null()); }
  bool Bool(bool value) { return advance(document_.Bool(value)); }
  bool String(const char* text, SizeType length, bool /*copy*/) {
    return advance(document_.String(text, length, true));
  }
  bool RawNumber(const char* digits, SizeType length, bool /*copy*/) {
    const std::string_view text(digits, length);
    if (const auto whole = parse_unsigned(text)) return advance(document_.Uint64(*whole));
    if (const auto number = parse_number(text)) return advance(document_.Double(*number));
    if (non_finite_ == Document::NonFinite::kReadAsNull) return Null();
    problem_ = one_line(text, 20) + " is not a finite number";
    return false;
  }
  bool Key(const char* text, SizeType length, bool /*copy*/) {
    levels_.back().key.assign(text, length);
    return document_.Key(text, length, true);
  }
  bool StartObject() { return descend(false) && document_.StartObject(); }
  bool StartArray() { return descend(true) && document_.StartArray(); }
  bool EndObject(SizeType count) { return ascend(document_.EndObject(count)); }
  bool EndArray(SizeType count) { return ascend(document_.EndArray(count)); }

  [[nodiscard]] const std::string& problem() const { return problem_; }
  [[nodiscard]] std::string path() const {
    std::string path = "$";
    for (const auto& level : levels_) {
      if (level.is_array) {
        path += fmt::format("[{}]", level.index);
      } else if (!level.key.empty()) {
        path += "." + level.key;
      }
    }
    return one_line(path);
  }

 private:
  struct Level {
    bool is_array = false;
    std::size_t index = 0;
    std::string key;
  };

  bool advance(bool accepted) {
    if (!levels_.empty()) ++levels_.back().index;
    return accepted;
  }
  bool descend(bool is_array) {
    if (levels_.size() == kDeepestNesting) {
      problem_ = fmt::format("nested too deeply; the limit is {} levels", kDeepestNesting);
      return false;
    }
    levels_.push_back({.is_array = is_array});
    return true;
  }
  bool ascend(bool accepted) {
    levels_.pop_back();
    return advance(accepted);
  }

  rapidjson::Document& document_;
  Document::NonFinite non_finite_;
  std::vector<Level> levels_;
  std::string problem_;
};

/// Counts what a text holds and keeps none of it, as a value takes up to 16 times its bytes.
class Census : public rapidjson::BaseReaderHandler<rapidjson::UTF8<>, Census> {
 public:
  bool Default() {
    if (levels_.empty() || levels_.back().is_object) return true;
    return within(++levels_.back().size, kMostItems, "items in one list") &&
           within(++items_, kMostItemsInAll, "items in all its lists");
  }
  bool Key(const char* /*text*/, SizeType /*length*/, bool /*copy*/) {
    return within(++levels_.back().size, kMostMembers, "members in one object");
  }
  bool StartObject() { return descend(true); }
  bool StartArray() { return descend(false); }
  bool EndObject(SizeType /*count*/) { return ascend(); }
  bool EndArray(SizeType /*count*/) { return ascend(); }

  /// Empty too for a text that is no JSON, of which the builder says more.
  [[nodiscard]] const std::string& problem() const { return problem_; }

 private:
  static constexpr std::size_t kMostItems = 5'000'000;
  static constexpr std::size_t kMostItemsInAll = 20'000'000;
  static constexpr std::size_t kMostMembers = 1'000'000;

  struct Level {
    bool is_object;
    std::size_t size = 0;
  };

  bool within(std::size_t count, std::size_t limit, std::string_view what) {
    if (count > limit) problem_ = fmt::format("too many {}; the limit is {}", what, limit);
    return count <= limit;
  }
  bool descend(bool is_object) {
    const bool goes_on = Default() && levels_.size() < kDeepestNesting;
    levels_.push_back({is_object});
    return goes_on;
  }
  bool ascend() {
    levels_.pop_back();
    return true;
  }

  std::vector<Level> levels_;
  std::size_t items_ = 0;
  std::string problem_;
};

/// What a broken schema `keyword` of `rule` means, in words.
[[noreturn]] void explain(const Node& place, const Node& rule, std::string_view keyword) {
  if (keyword == "required") {
    for (const auto& key : rule["required"].texts()) {
      if (!place.has(key)) place.fail(fmt::format("the member '{}' is missing", key));
    }
  }
  const std::string limit = rule[keyword].dump();
  const std::string found =
      place.is_object() || place.is_array() ? "" : ", found " + one_line(place.dump(), 60);
  if (keyword == "minimum") place.fail(fmt::format("expected at least {}{}", limit, found));
  if (keyword == "maximum") place.fail(fmt::format("expected at most {}{}", limit, found));
  if (keyword == "type" || keyword == "enum")
    place.fail(fmt::format("expected {}{}", limit, found));
  place.fail(fmt::format("breaks the rule {} = {}{}", keyword, limit, found));
}

}  // namespace

Document::Document(std::string_view text, std::string source, NonFinite non_finite)
    : storage_(std::make_unique<Storage>()) {
  storage_->source = std::move(source);
  text = without_bom(text);
  if (trim(text).empty()) throw InputError("{}: the file is empty", storage_->source);

  constexpr unsigned kFlags = rapidjson::kParseValidateEncodingFlag |
                              rapidjson::kParseNumbersAsStringsFlag |
                              rapidjson::kParseNanAndInfFlag;
  constexpr std::size_t kLongestUncounted = 4'000'000;
  if (text.size() > kLongestUncounted) {
    Census census;
    rapidjson::MemoryStream counted(text.data(), text.size());
    rapidjson::Reader().Parse<kFlags>(counted, census);
    if (!census.problem().empty()) throw InputError("{}: {}", storage_->source, census.problem());
  }
  GuardedBuilder builder(storage_->document, non_finite);
  rapidjson::MemoryStream stream(text.data(), text.size());
  rapidjson::ParseResult result;
  auto parse = [&](rapidjson::Document& /*document*/) {
    result = rapidjson::Reader().Parse<kFlags>(stream, builder);
    return !result.IsError();
  };
  storage_->document.Populate(parse);
  // RapidJSON takes a NUL byte for the end of the text.
  if (!result.IsError() && stream.Tell() == text.size()) return;

  std::string problem = builder.problem();
  if (problem.empty() && stream.Tell() >= text.size()) {
    problem = "the JSON ends too early: the file is truncated";
  } else if (problem.empty()) {
    const auto before = text.substr(0, stream.Tell());
    problem =
        fmt::format("invalid JSON on line {}: {}", 1 + std::ranges::count(before, '\n'),
                    result.IsError() ? rapidjson::GetParseError_En(result.Code()) : "a NUL byte");
  }
  throw InputError("{}: {}: {}", storage_->source, builder.path(), problem);
}

Document::Document(Document&& other) noexcept = default;
Document& Document::operator=(Document&& other) noexcept = default;
Document::~Document() = default;

std::optional<Document> Document::try_object(std::string_view text, std::string source,
                                             NonFinite non_finite) {
  text = trim(text);
  if (!text.starts_with('{') || !text.ends_with('}')) return std::nullopt;
  try {
    return Document(text, std::move(source), non_finite);
  } catch (const InputError&) {
    return std::nullopt;
  }
}

Node Document::root() const {
  return {storage_.get(), static_cast<const rapidjson::Value*>(&storage_->document)};
}

void Document::validate(std::string_view schema) const {
  const Document rules(schema, "the built-in schema");
  const rapidjson::SchemaDocument compiled(rules.storage_->document);
  rapidjson::SchemaValidator validator(compiled);
  if (storage_->document.Accept(validator)) return;

  const rapidjson::Value* place = validator.GetInvalidDocumentPointer().Get(storage_->document);
  const rapidjson::Value* rule = validator.GetInvalidSchemaPointer().Get(rules.storage_->document);
  explain(place != nullptr ? Node(storage_.get(), place) : root(),
          rule != nullptr ? Node(rules.storage_.get(), rule) : rules.root(),
          validator.GetInvalidSchemaKeyword());
}

}  // namespace benchpair::json
