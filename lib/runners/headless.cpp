// Messages under no runner: a script's traceback, or a paste that has lost its header.

#include "runners/pytest_words.hpp"
#include "runners/runner.hpp"
#include "support/text.hpp"

namespace nearmiss {
namespace {

bool starts_a_trace(std::string_view text) {
  return starts_with_any(text, {"Traceback (most recent", "def test", "Failed example:"});
}

bool starts_a_message(std::string_view text) {
  return text == "Expected:" ||
         starts_with_any(text, {"AssertionError", "Arrays are not ", "E   ", "Expected equality of",
                                "Expected: (", "Mismatched elements: ", "Max absolute diff",
                                "Mismatch count", "The difference between ", "Tensors are not ",
                                "Tensor-likes", "Greatest absolute difference",
                                "Not equal to tolerance", "Value of: ", "not close "});
}

class Headless : public Runner {
 public:
  using Runner::Runner;

  Cues cues() const override {
    return {{"Traceback", "def test", "File \"", "AssertionError", "Arrays", "E   ", "Expected",
             "Mismatch", "Max", "The difference", "Tensor", "Greatest", "Not equal", "Value of",
             "not close", "Failed example:"}};
  }
  bool wants_every_line() const override { return has_message_; }

  bool read(const Line& line) override {
    const std::string_view body = line.body;
    const bool starts_error_lines = is_error_line(body) && line.number > last_error_line_ + 1;
    if (is_error_line(body)) last_error_line_ = line.number;
    const bool trace = starts_a_trace(body);
    if (!trace && !starts_a_message(body) && !body.starts_with("File \"")) {
      if (has_message_ &&
          starts_with_any(body, {"During handling of", "The above exception was"})) {
        has_message_ = false;
      }
      if (has_message_ && out().block() == nullptr) has_message_ = false;
      return false;
    }
    const bool is_own = out().block() != nullptr && out().block()->runner.empty();
    const bool starts_another =
        has_message_ && (trace || body.starts_with("AssertionError") || body == "Expected:" ||
                         (starts_error_lines && starts_with_any(trim_left(body.substr(1)),
                                                                {"AssertionError", "assert "})));
    if (out().block() == nullptr || (is_own && starts_another)) {
      out().open_unnamed({});
      has_message_ = false;
    }
    has_message_ = has_message_ || starts_a_message(body);
    out().keep_open();
    return false;
  }

 private:
  uint64_t last_error_line_ = 0;
  bool has_message_ = false;
};

}  // namespace

std::unique_ptr<Runner> make_headless(Transcript& transcript, Wrapped& /*wrapped*/) {
  return std::make_unique<Headless>(transcript);
}

}  // namespace nearmiss
