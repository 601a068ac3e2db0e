#include "input/json_pieces.hpp"

#include <istream>
#include <stdexcept>
#include <streambuf>
#include <string>
#include <vector>

#include <fmt/format.h>

#include "support/limits.hpp"

namespace nearmiss {
namespace {

using Handling = JsonPieces::Handling;

/// Ends early at an error, or where more has been read than may be held.
class BoundedStream final : public std::streambuf {
 public:
  explicit BoundedStream(ByteSource& source) : source_(source) {}

  /// The bytes up to the parser's place that count against the limit.
  size_t held() const { return held_ - static_cast<size_t>(egptr() - gptr()); }
  void release_to(size_t bytes) { held_ -= held() - bytes; }
  const MaybeError& error() const { return error_; }

 protected:
  int_type underflow() override {
    if (held_ > limits::kJsonBytes) {
      error_ = Error{fmt::format("a part is larger than the limit of {} MiB for JSON",
                                 limits::kJsonBytes / limits::kMiB)};
    }
    if (total_ > limits::kReportBytes)
      error_ = Error{fmt::format("larger than the limit of {} MiB for JSON",
                                 limits::kReportBytes / limits::kMiB)};
    const Result<size_t> count = error_ ? Result<size_t>(*error_) : source_.read(buffer_);
    if (!count) error_ = count.error();
    if (!count || *count == 0) return traits_type::eof();
    held_ += *count;
    total_ += *count;
    setg(buffer_.data(), buffer_.data(), buffer_.data() + *count);
    return traits_type::to_int_type(buffer_.front());
  }

 private:
  ByteSource& source_;
  std::vector<char> buffer_ = std::vector<char>(size_t{64} * 1024);
  size_t held_ = 0;
  uint64_t total_ = 0;
  MaybeError error_;
};

/// As a tree, deep nesting would overflow the stack, a wide object take quadratic time, and tiny
/// values all memory, so each has a limit.
class PieceBuilder final : public nlohmann::json_sax<Json> {
 public:
  PieceBuilder(BoundedStream& stream, JsonPieces& pieces) : stream_(stream), pieces_(pieces) {}

  bool null() override { return add(nullptr); }
  bool boolean(bool value) override { return add(value); }
  bool number_integer(number_integer_t value) override { return add(value); }
  bool number_unsigned(number_unsigned_t value) override { return add(value); }
  bool number_float(number_float_t value, const string_t& /*text*/) override { return add(value); }
  bool string(string_t& value) override { return add(std::move(value)); }
  bool binary(binary_t& /*value*/) override { return false; }

  bool start_object(size_t /*size*/) override { return open(Json::value_t::object); }
  bool start_array(size_t /*size*/) override { return open(Json::value_t::array); }
  bool end_object() override { return close(); }
  bool end_array() override { return close(); }
  bool key(string_t& name) override {
    open_.back().name = name;
    return is_within(++open_.back().members, limits::kJsonMembers, "members in one object");
  }
  bool parse_error(size_t /*position*/, const std::string& /*token*/,
                   const Json::exception& error) override {
    if (stream_.error()) return false;
    throw std::runtime_error(error.what());
  }

  Result<Json> result() && {
    if (refusal_ || stream_.error()) return refusal_ ? *refusal_ : *stream_.error();
    return std::move(root_);
  }

 private:
  struct Value {
    Handling handling = Handling::keep;
    size_t outer_path = 0;
    // What was held when it began.
    size_t values = 0;
    size_t bytes = 0;
    Json json;
    std::string name;  ///< Of the member that is being read.
    size_t members = 0;
  };

  template <class T>
  bool add(T&& plain) {
    return open(std::forward<T>(plain)) && close();
  }

  template <class T>
  bool open(T&& content) {
    Value value{Handling::skip, path_.size(), values_, last_held_};
    if (open_.empty() || open_.back().handling != Handling::skip) {
      if (!open_.empty())
        path_.append("/").append(open_.back().json.is_array() ? "*" : name_in_path());
      value.handling = pieces_.choose(path_);
    }
    if (value.handling != Handling::skip) value.json = Json(std::forward<T>(content));
    open_.push_back(std::move(value));
    last_held_ = stream_.held();
    return is_within(open_.size() - 1, limits::kJsonDepth, "levels of nesting") &&
           is_within(++values_, limits::kJsonValues, "values in one part");
  }

  bool close() {
    Value value = std::move(open_.back());
    open_.pop_back();
    if (value.handling == Handling::take) pieces_.take(path_, value.json);
    path_.resize(value.outer_path);
    if (value.handling != Handling::keep) {
      values_ = value.values;
      stream_.release_to(value.bytes);
    } else if (open_.empty()) {
      root_ = std::move(value.json);
    } else if (Value& outer = open_.back(); outer.json.is_array()) {
      outer.json.push_back(std::move(value.json));
    } else {
      // Growing would copy every member.
      constexpr size_t kUsualMembers = 24;
      outer.json.get_ref<Json::object_t&>().reserve(kUsualMembers);
      outer.json[outer.name] = std::move(value.json);
    }
    last_held_ = stream_.held();
    return true;
  }

  /// A name must not pass for several, or for a list's item.
  std::string_view name_in_path() const {
    const std::string_view name = open_.back().name;
    return name.find_first_of("/*") == std::string_view::npos ? name : "?";
  }

  bool is_within(size_t count, size_t limit, std::string_view what) {
    if (count > limit)
      refusal_ = Error{fmt::format("more {} than the limit of {} for JSON", what, limit)};
    return !refusal_;
  }

  BoundedStream& stream_;
  JsonPieces& pieces_;
  std::vector<Value> open_;
  std::string path_;
  size_t values_ = 0;
  size_t last_held_ = 0;
  Json root_;
  MaybeError refusal_;
};

}  // namespace

Result<Json> read_in_pieces(ByteSource& source, JsonPieces& pieces) {
  BoundedStream buffer(source);
  std::istream stream(&buffer);
  PieceBuilder builder(buffer, pieces);
  Json::sax_parse(stream, &builder);
  return std::move(builder).result();
}

}  // namespace nearmiss
