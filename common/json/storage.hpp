#pragma once

// Private to this layer: the only header that exposes RapidJSON's document.

#include <rapidjson/document.h>

#include <string>
#include <string_view>

namespace benchpair::json {

struct Storage {
  rapidjson::Document document;
  std::string source;
};

inline std::string_view view_of(const rapidjson::Value& string) {
  return {string.GetString(), string.GetStringLength()};
}

}  // namespace benchpair::json
