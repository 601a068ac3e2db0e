#include "support/json_writer.hpp"

#include <algorithm>
#include <cmath>
#include <cstring>
#include <vector>

#include <rapidjson/stringbuffer.h>
#include <rapidjson/writer.h>

#include "support/parallel.hpp"
#include "support/text.hpp"
#include "support/unicode.hpp"

namespace nearmiss {

/// RapidJSON does not check what `malloc` returns, so it gets its memory from `new`.
// NOLINTBEGIN(readability-identifier-naming): RapidJSON sets these names.
struct CheckedMemory {
  static void* Realloc(void* old, size_t old_size, size_t size) {
    void* memory = ::operator new(size);
    if (old != nullptr) std::memcpy(memory, old, std::min(old_size, size));
    Free(old);
    return memory;
  }
  static void Free(void* memory) { ::operator delete(memory); }
};
// NOLINTEND(readability-identifier-naming)

struct JsonWriter::State {
  using Utf8 = rapidjson::UTF8<>;
  using Buffer = rapidjson::GenericStringBuffer<Utf8, CheckedMemory>;

  Buffer buffer;
  rapidjson::Writer<Buffer, Utf8, Utf8, CheckedMemory> writer{buffer};
};

JsonWriter::JsonWriter() : state_(std::make_unique<State>()) {}
JsonWriter::~JsonWriter() = default;

void JsonWriter::write_null() {
  state_->writer.Null();
}
void JsonWriter::write_bool(bool value) {
  state_->writer.Bool(value);
}
void JsonWriter::write_count(uint64_t value) {
  state_->writer.Uint64(value);
}
void JsonWriter::write_integer(int64_t value) {
  state_->writer.Int64(value);
}
void JsonWriter::open_list() {
  state_->writer.StartArray();
}
void JsonWriter::close_list() {
  state_->writer.EndArray();
}

void JsonWriter::write_text(std::string_view text) {
  if (all_bytes(text, [](char c) { return c >= ' ' && c <= '~' && c != '"' && c != '\\'; }))
    return write_unescaped(text);
  const std::string valid = as_valid_utf8(text);
  state_->writer.String(valid.data(), static_cast<rapidjson::SizeType>(valid.size()));
}

/// RapidJSON copies a byte at a time, so here it only writes the comma or colon that is due.
void JsonWriter::write_unescaped(std::string_view plain) {
  state_->writer.RawValue("", 0, rapidjson::kStringType);
  char* quoted = state_->buffer.Push(plain.size() + 2);
  quoted[0] = quoted[plain.size() + 1] = '"';
  plain.copy(quoted + 1, plain.size());
}

void JsonWriter::write_figure(double value) {
  if (std::isnan(value)) return write_unescaped("nan");
  if (std::isinf(value)) return write_unescaped(value > 0 ? "inf" : "-inf");
  state_->writer.Double(value);
}

std::string_view JsonWriter::take() {
  const std::string_view text(state_->buffer.GetString(), state_->buffer.GetSize());
  state_->buffer.Clear();
  state_->writer.Reset(state_->buffer);
  return text;
}

JsonObject::JsonObject(JsonWriter& json) : json_(json) {
  json_.state_->writer.StartObject();
}
JsonObject::~JsonObject() {
  json_.state_->writer.EndObject();
}

void write_json_lines(size_t count, const std::function<void(JsonWriter&, size_t)>& fill,
                      const std::function<size_t(size_t)>& weight_of, const Sink& sink) {
  constexpr size_t kChunkWeight = 64;
  constexpr size_t kChunksPerRound = 16;
  std::vector<size_t> bounds{0};
  for (size_t i = 0, weight = 0; i < count; ++i) {
    weight += std::max<size_t>(weight_of(i), 1);
    if (weight < kChunkWeight && i + 1 < count) continue;
    bounds.push_back(i + 1);
    weight = 0;
  }
  const auto encode_chunk = [&](size_t chunk, std::string& text) {
    JsonWriter json;
    text.clear();
    for (size_t i = bounds[chunk]; i < bounds[chunk + 1]; ++i) {
      fill(json, i);
      text.append(i == 0 ? "\n" : ",\n").append(json.take());
    }
  };
  std::vector<std::string> encoded{"["};
  std::vector<std::string> to_write;
  for (size_t done = 0; done + 1 < bounds.size(); done += kChunksPerRound) {
    to_write.swap(encoded);
    encoded.resize(std::min(kChunksPerRound, bounds.size() - 1 - done));
    for_each_in_parallel(1 + encoded.size(), [&](size_t task) {
      if (task == 0) std::ranges::for_each(to_write, sink);
      if (task > 0) encode_chunk(done + task - 1, encoded[task - 1]);
    });
  }
  std::ranges::for_each(encoded, sink);
  sink("]");
}

}  // namespace nearmiss
