#include "common/json/writer.hpp"

#include <fmt/format.h>
#include <rapidjson/prettywriter.h>
#include <rapidjson/reader.h>
#include <rapidjson/stringbuffer.h>

#include <cmath>

#include "common/support/inert.hpp"
#include "common/support/text.hpp"

namespace benchpair::json {
namespace {

/// Indents a document and passes its numbers through digit for digit.
struct Indenter : rapidjson::PrettyWriter<rapidjson::StringBuffer> {
  using PrettyWriter::PrettyWriter;
  bool RawNumber(const char* digits, rapidjson::SizeType length, bool /*copy*/) {
    return RawValue(digits, length, rapidjson::kNumberType);
  }
};

/// "##[" would be a workflow command wherever it stood. It can only be inside a string.
std::string finished(const rapidjson::StringBuffer& buffer) {
  return replace_all({buffer.GetString(), buffer.GetSize()}, "##[", "##\\u005B") + '\n';
}

}  // namespace

struct Writer::Output {
  rapidjson::StringBuffer buffer;
  rapidjson::Writer<rapidjson::StringBuffer> writer{buffer};
};

Writer::Writer(Filter filter) : output_(std::make_unique<Output>()), filter_(filter) {}
Writer::~Writer() = default;

Writer& Writer::key(std::string_view name) {
  value(name);
  return *this;
}

void Writer::null() {
  output_->writer.Null();
}
void Writer::value(bool flag) {
  output_->writer.Bool(flag);
}
void Writer::whole(std::uint64_t number) {
  output_->writer.Uint64(number);
}

void Writer::value(std::string_view text) {
  const std::string valid = valid_utf8(text);
  output_->writer.String(valid.data(), static_cast<rapidjson::SizeType>(valid.size()));
}

void Writer::value(double number) {
  const std::string digits = std::isfinite(number) ? fmt::format("{}", number) : "null";
  output_->writer.RawValue(digits.data(), digits.size(), rapidjson::kNumberType);
}

void Writer::field_or_null(std::string_view name, std::string_view text) {
  field(name, text.empty() ? std::nullopt : std::optional(text));
}

void Writer::open(char bracket) {
  bracket == '{' ? output_->writer.StartObject() : output_->writer.StartArray();
}

void Writer::close(char bracket) {
  bracket == '}' ? output_->writer.EndObject() : output_->writer.EndArray();
}

std::string Writer::line() const {
  return finished(output_->buffer);
}

std::string Writer::pretty() const {
  rapidjson::StringBuffer indented;
  Indenter indenter(indented);
  indenter.SetIndent(' ', 2);
  rapidjson::StringStream compact(output_->buffer.GetString());
  rapidjson::Reader().Parse<rapidjson::kParseNumbersAsStringsFlag>(compact, indenter);
  return finished(indented);
}

}  // namespace benchpair::json
