#include "support/json_limits.hpp"

#include <vector>

#include <fmt/core.h>
#include <nlohmann/json.hpp>

#include "support/limits.hpp"

namespace nearmiss {
namespace {

class ShapeCheck final : public nlohmann::json_sax<nlohmann::json> {
 public:
  bool null() override { return add_value(); }
  bool boolean(bool /*value*/) override { return add_value(); }
  bool number_integer(number_integer_t /*value*/) override { return add_value(); }
  bool number_unsigned(number_unsigned_t /*value*/) override { return add_value(); }
  bool number_float(number_float_t /*value*/, const string_t& /*text*/) override {
    return add_value();
  }
  bool string(string_t& /*value*/) override { return add_value(); }
  bool binary(binary_t& /*value*/) override { return add_value(); }

  bool start_object(size_t /*size*/) override { return enter(); }
  bool start_array(size_t /*size*/) override { return enter(); }
  bool end_object() override { return leave(); }
  bool end_array() override { return leave(); }
  bool key(string_t& /*name*/) override {
    return is_within(++members_.back(), limits::kJsonMembers, "members in one object");
  }
  bool parse_error(size_t /*position*/, const std::string& /*token*/,
                   const nlohmann::json::exception& /*error*/) override {
    return false;
  }

  const MaybeError& refusal() const { return refusal_; }

 private:
  bool add_value() { return is_within(++values_, limits::kJsonValues, "values"); }

  bool enter() {
    members_.push_back(0);
    return is_within(members_.size(), limits::kJsonDepth, "levels of nesting") &&
           is_within(++objects_, limits::kJsonObjects, "objects and lists");
  }

  bool leave() {
    members_.pop_back();
    return true;
  }

  bool is_within(size_t count, size_t limit, std::string_view what) {
    if (count > limit)
      refusal_ = Error{fmt::format("more {} than the limit of {} for JSON", what, limit)};
    return !refusal_;
  }

  std::vector<size_t> members_;  ///< Of each object and list that is open.
  size_t objects_ = 0;
  size_t values_ = 0;
  MaybeError refusal_;
};

}  // namespace

MaybeError check_json_limits(std::string_view json) {
  ShapeCheck check;
  nlohmann::json::sax_parse(json, &check);
  return check.refusal();
}

}  // namespace nearmiss
