#pragma once

#include <cstdint>
#include <string_view>

#include <nlohmann/json.hpp>

#include "input/byte_source.hpp"

/// Reads JSON that is too large to hold as one tree. Slow to compile: include it only where needed.
namespace nearmiss {

using Json = nlohmann::ordered_json;

/// A value's path has a slash before each name, and `*` for an item of a list: `/runs/*/job`.
class JsonPieces {
 public:
  enum class Handling : uint8_t {
    keep,  ///< It stays in the value around it.
    take,  ///< It is handed over when it ends, and dropped.
    skip,
  };

  JsonPieces() = default;
  JsonPieces(const JsonPieces&) = delete;
  JsonPieces& operator=(const JsonPieces&) = delete;
  virtual ~JsonPieces() = default;

  virtual Handling choose(std::string_view path) = 0;
  virtual void take(std::string_view path, const Json& piece) = 0;
};

/// What is left of the document. An error is the source's, or names a limit; bad syntax throws.
Result<Json> read_in_pieces(ByteSource& source, JsonPieces& pieces);

}  // namespace nearmiss
