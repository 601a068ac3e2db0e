#include "runners/job_reader.hpp"

#include <algorithm>
#include <array>

#include "runners/runner.hpp"
#include "support/text.hpp"

namespace nearmiss {

/// The output of one program, or of several in turn.
class Stream : public Wrapped {
 public:
  Stream(JobReader& job, std::string name)
      : job_(job),
        name_(std::move(name)),
        transcript_(job.events_, after_last(name_, "/")),
        wrappers_{make_ctest(transcript_, *this), make_bazel(transcript_, *this)},
        runners_{
            make_pytest(transcript_),   make_nextest(transcript_), make_libtest(transcript_),
            make_unittest(transcript_), make_gtest(transcript_),   make_catch2(transcript_),
            make_doctest(transcript_),  make_ggml(transcript_),    make_headless(transcript_)} {}

  void read(const Line& line) {
    has_lines_ = true;
    transcript_.move_to(line);
    if (line.body.empty() || !is_claimed(line)) transcript_.append(line.text);
  }

  void end_output() override {
    for (const auto& runner : runners_) runner->finish();
    speaker_ = nullptr;
    transcript_.finish();
  }

  void begin_stream(std::string_view tag, Sighting wrapper) override {
    Transcript& inner = job_.add_stream(name_of_inner(tag)).transcript_;
    inner.set_wrapper(wrapper.test);
    inner.open(std::move(wrapper));
  }

  bool end_stream(std::string_view tag, bool passed) override {
    const auto found = job_.tagged_.find(name_of_inner(tag));
    if (found == job_.tagged_.end()) return false;
    Stream& inner = *found->second;
    const bool had_lines = inner.has_lines_;
    if (passed || !had_lines) inner.transcript_.discard();
    inner.end_output();
    job_.tagged_.erase(found);
    return had_lines;
  }

  Transcript& transcript() { return transcript_; }

 private:
  bool is_claimed(const Line& line) {
    for (const auto& wrapper : wrappers_) {
      if (wrapper->read(line)) return true;
    }
    if (speaker_ != nullptr && speaker_->has_the_floor()) {
      if (speaker_->read(line)) return true;
      if (speaker_->has_the_floor()) return false;
    }
    for (const auto& runner : runners_) {
      if (!runner->read(line)) continue;
      speaker_ = runner.get();
      return true;
    }
    return false;
  }

  std::string name_of_inner(std::string_view tag) const {
    return name_.empty() ? std::string(tag) : std::string(name_).append("/").append(tag);
  }

  JobReader& job_;
  std::string name_;
  Transcript transcript_;
  std::array<std::unique_ptr<Runner>, 2> wrappers_;
  std::array<std::unique_ptr<Runner>, 9> runners_;
  Runner* speaker_ = nullptr;
  bool has_lines_ = false;
};

JobReader::JobReader(Events& events)
    : events_(events), clues_(events), main_(std::make_unique<Stream>(*this, "")) {}

JobReader::~JobReader() = default;

Stream& JobReader::add_stream(const std::string& name) {
  std::unique_ptr<Stream>& stream = tagged_[name];
  if (stream) stream->end_output();
  stream = std::make_unique<Stream>(*this, name);
  return *stream;
}

Stream& JobReader::stream_for(std::string_view name) {
  if (name.empty()) return *main_;
  if (const auto found = tagged_.find(name); found != tagged_.end()) return *found->second;
  const size_t slash = name.rfind('/');
  Stream& outer = stream_for(name.substr(0, slash == kNotFound ? 0 : slash));
  // What looks like a new stream in the middle of a test is that test's own numbered output, and so
  // is a flood of them.
  constexpr size_t kMostStreams = 1024;
  if (outer.transcript().block() != nullptr || tagged_.size() >= kMostStreams) return outer;
  return add_stream(std::string(name));
}

void JobReader::read(const Line& line) {
  if (line.is_boundary) {
    main_->end_output();
    for (const auto& [name, stream] : tagged_) stream->end_output();
    tagged_.clear();
  }
  clues_.read(line);
  stream_for(line.stream).read(line);
}

void JobReader::finish() {
  read({.is_boundary = true});
  main_->transcript().report_unrecognised();
}

}  // namespace nearmiss
