#include <rapidjson/stringbuffer.h>
#include <rapidjson/writer.h>

#include "common/json/document.hpp"
#include "common/json/storage.hpp"
#include "common/support/error.hpp"
#include "common/support/inert.hpp"

namespace benchpair::json {
namespace {

using rapidjson::Value;

const Value& value_of(const void* value) {
  return *static_cast<const Value*>(value);
}

/// Paths are searched for when an error needs one, so that nodes stay cheap.
std::optional<std::string> path_to(const Value& from, const void* target) {
  if (&from == target) return "";
  if (from.IsArray()) {
    for (rapidjson::SizeType i = 0; i < from.Size(); ++i) {
      if (const auto rest = path_to(from[i], target)) return fmt::format("[{}]{}", i, *rest);
    }
  } else if (from.IsObject()) {
    for (const auto& member : from.GetObject()) {
      if (const auto rest = path_to(member.value, target)) {
        return fmt::format(".{}{}", view_of(member.name), *rest);
      }
    }
  }
  return std::nullopt;
}

}  // namespace

bool Node::is_null() const {
  return !missing_.empty() || value_of(value_).IsNull();
}
bool Node::is_number() const {
  return !is_null() && value_of(value_).IsNumber();
}
bool Node::is_string() const {
  return !is_null() && value_of(value_).IsString();
}
bool Node::is_array() const {
  return !is_null() && value_of(value_).IsArray();
}
bool Node::is_object() const {
  return !is_null() && value_of(value_).IsObject();
}
bool Node::has(std::string_view key) const {
  return is_object() && !(*this)[key].is_null();
}

Node Node::operator[](std::string_view key) const {
  if (is_null()) return *this;
  require(is_object(), "an object");
  for (const auto& member : value_of(value_).GetObject()) {
    if (view_of(member.name) == key) return {storage_, &member.value};
  }
  return {storage_, value_, key.empty() ? "\"\"" : key};
}

std::size_t Node::size() const {
  require(is_array(), "an array");
  return value_of(value_).Size();
}

Node Node::at(std::size_t index) const {
  if (index >= size()) fail(fmt::format("expected at least {} entries", index + 1));
  return {storage_, &value_of(value_)[static_cast<rapidjson::SizeType>(index)]};
}

std::vector<Node> Node::items() const {
  std::vector<Node> items;
  items.reserve(size());
  for (const auto& item : value_of(value_).GetArray()) items.push_back({storage_, &item});
  return items;
}

std::vector<Node> Node::items_or_none() const {
  return is_null() ? std::vector<Node>{} : items();
}

std::vector<std::pair<std::string, Node>> Node::members() const {
  std::vector<std::pair<std::string, Node>> members;
  if (is_null()) return members;
  require(is_object(), "an object");
  for (const auto& member : value_of(value_).GetObject()) {
    members.emplace_back(view_of(member.name), Node(storage_, &member.value));
  }
  return members;
}

double Node::number() const {
  require(is_number(), "a number");
  return value_of(value_).GetDouble();
}

std::uint64_t Node::whole() const {
  require(is_number() && value_of(value_).IsUint64(), "a whole number");
  return value_of(value_).GetUint64();
}

bool Node::boolean() const {
  require(!is_null() && value_of(value_).IsBool(), "true or false");
  return value_of(value_).GetBool();
}

std::string Node::text() const {
  require(is_string(), "a string");
  return std::string(view_of(value_of(value_)));
}

std::string Node::text_or_empty() const {
  return is_null() ? "" : text();
}

std::vector<std::string> Node::texts() const {
  std::vector<std::string> texts;
  for (const auto& item : items_or_none()) texts.push_back(item.text());
  return texts;
}

std::string Node::dump() const {
  if (is_null()) return "null";
  rapidjson::StringBuffer buffer;
  rapidjson::Writer<rapidjson::StringBuffer> writer(buffer);
  value_of(value_).Accept(writer);
  return {buffer.GetString(), buffer.GetSize()};
}

void Node::fail(std::string_view problem) const {
  std::string path = "$" + path_to(storage_->document, value_).value_or("");
  if (!missing_.empty()) path += fmt::format(".{}", missing_);
  throw InputError("{}: {}: {}", storage_->source, one_line(path), problem);
}

void Node::require(bool matches, std::string_view type) const {
  if (!matches) fail(fmt::format("{}expected {}", missing_.empty() ? "" : "missing; ", type));
}

}  // namespace benchpair::json
