#pragma once

#include "common/artifact/artifact.hpp"
#include "common/json/document.hpp"
#include "common/json/writer.hpp"

namespace benchpair {

[[nodiscard]] std::string write_artifact(const Artifact& artifact,
                                         json::Writer::Filter filter = nullptr);

/// Validates against the schema. Throws InputError, naming the JSON path.
[[nodiscard]] Artifact read_artifact(const json::Document& document);
/// Parses, validates and checks the limits: the only way in for text that is not trusted.
[[nodiscard]] Artifact read_artifact(std::string_view text, const std::string& source);

}  // namespace benchpair
