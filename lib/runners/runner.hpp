#pragma once

#include <memory>
#include <string_view>

#include "input/line.hpp"
#include "runners/cues.hpp"
#include "runners/transcript.hpp"

namespace nearmiss {

/// Reads one test runner's grammar from one stream. Nearly all of a log is no runner's, so a runner
/// is offered only the lines that fit its cues, unless it wants every line.
class Runner {
 public:
  explicit Runner(Transcript& transcript) : out_(transcript) {}
  Runner(const Runner&) = delete;
  Runner& operator=(const Runner&) = delete;
  virtual ~Runner() = default;

  virtual Cues cues() const = 0;

  /// True while any line may matter to it. It is asked after each line that it is offered.
  virtual bool wants_every_line() const { return false; }

  /// True if the line is this runner's own. Other lines go on to the next runner, and at last into
  /// the open block. The line's body is never empty.
  virtual bool read(const Line& line) = 0;

  /// True while no other runner may interpret lines, as when it echoes a test's captured output.
  virtual bool owns_the_stream() const { return false; }

  /// The program's output is over, with or without its summary.
  virtual void finish() {}

 protected:
  Transcript& out() const { return out_; }

 private:
  Transcript& out_;
};

/// How a wrapper marks off the output of the programs that it runs.
class Wrapped {
 public:
  Wrapped() = default;
  Wrapped(const Wrapped&) = delete;
  Wrapped& operator=(const Wrapped&) = delete;
  virtual ~Wrapped() = default;

  /// Ends the output of the program that wrote to the wrapper's own stream.
  virtual void end_output() = 0;
  /// Announces a stream whose lines will carry this tag.
  virtual void begin_stream(std::string_view tag, Sighting wrapper) = 0;
  /// Ends that stream. Returns whether it had any lines.
  virtual bool end_stream(std::string_view tag, bool passed) = 0;
};

using MakeRunner = std::unique_ptr<Runner>(Transcript& transcript, Wrapped& wrapped);
MakeRunner make_bazel;
MakeRunner make_boost;
MakeRunner make_catch2;
MakeRunner make_cppunit;
MakeRunner make_ctest;
MakeRunner make_doctest;
MakeRunner make_ggml;
MakeRunner make_go;
MakeRunner make_gradle;
MakeRunner make_gtest;
MakeRunner make_java;
MakeRunner make_julia;
MakeRunner make_libtest;
MakeRunner make_maven;
MakeRunner make_meson;
MakeRunner make_nextest;
MakeRunner make_pytest;
MakeRunner make_testthat;
MakeRunner make_unittest;
/// Picks up messages that stand under no runner, as in a paste.
MakeRunner make_headless;

/// Whether the line is at least `length` repetitions of `mark` and nothing else.
inline bool is_rule(std::string_view text, char mark, size_t length) {
  return text.size() >= length && text.front() == mark &&
         text.find_first_not_of(mark) == std::string_view::npos;
}

}  // namespace nearmiss
