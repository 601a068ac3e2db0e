#include "runners/job_reader.hpp"

#include <array>
#include <bit>

#include "input/cut_number.hpp"
#include "runners/halts.hpp"
#include "runners/runner.hpp"
#include "runners/secret_lines.hpp"
#include "support/pattern.hpp"
#include "support/text.hpp"
#include "support/unicode.hpp"

namespace nearmiss {

struct RunnerRow {
  MakeRunner* make;
  /// Its name, if its lines are so plain that another runner's test may print them. It is then
  /// offered none while another runner is at work.
  std::string_view waits_as;
};

/// A line is offered to them in this order, so wrappers stand first and the catch-all last.
constexpr auto kRunnerTable = std::to_array<RunnerRow>({
    {make_ctest},
    {make_bazel},
    {make_meson},
    {make_pytest},
    {make_nextest},
    {make_libtest},
    {make_unittest},
    {make_gtest},
    {make_catch2},
    {make_doctest},
    {make_boost},
    {make_ggml},
    {make_go, "go"},
    {make_maven, "maven"},
    {make_gradle, "gradle"},
    {make_julia, "julia"},
    {make_testthat, "testthat"},
    {make_cppunit, "cppunit"},
    {make_java, "java"},
    {make_headless},
});
constexpr size_t kRunnerCount = kRunnerTable.size();
constexpr size_t kMostStreams = 1024;

/// The output of one program, or of several in turn.
class Stream : public Wrapped {
 public:
  Stream(JobReader& job, std::string name)
      : job_(job),
        name_(std::move(name)),
        transcript_(job.events_, job.recent_, after_last(name_, "/")) {
    wanting_all_ = wanting_all_at_first();
  }

  // The bits after those of the runners.
  static constexpr ReaderSet kClueReader = 1U << kRunnerCount;
  static constexpr ReaderSet kHaltReader = kClueReader << 1U;
  static constexpr ReaderSet kOriginReader = kHaltReader << 1U;
  static constexpr ReaderSet kSecretReader = kOriginReader << 1U;
  static constexpr ReaderSet kDiffReader = kSecretReader << 1U;
  static_assert(kDiffReader != 0, "ReaderSet needs more bits");

  /// Every stream has the same runners, so they share one table.
  const CueTable& cue_table() {
    static const auto kTable = [&] {
      auto table = std::make_unique<CueTable>();
      for (size_t i = 0; i < runners_.size(); ++i)
        table->add(runner(i).cues(), static_cast<ReaderSet>(1U << i));
      table->add(ClueReader::cues(), kClueReader);
      table->add(halt_cues(), kHaltReader);
      table->add(OriginReader::cues(), kOriginReader);
      table->add(secret_cues(), kSecretReader);
      table->add(DiffHunks::cues(), kDiffReader);
      return table;
    }();
    return *kTable;
  }

  [[gnu::always_inline]] void read(const Line& line) {
    has_lines_ = true;
    transcript_.move_to(line);
    const unsigned cued = (line.readers & kRunners) | wanting_all_;
    if (line.body.empty() || (cued | owner_) == 0 || !is_claimed(line, cued))
      transcript_.append(line.text);
  }

  void end_output() override {
    for (const auto& runner : runners_) {
      if (runner) runner->finish();
    }
    owner_ = 0;
    transcript_.finish();
  }

  void begin_stream(std::string_view tag, Sighting wrapper) override {
    if (job_.tagged_.size() >= kMostStreams) return;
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
  static constexpr unsigned kWrappers = 0b111;
  static constexpr unsigned kRunners = (1U << kRunnerCount) - 1;

  /// A wrapper has a stream for each of its tests, and most streams need one runner or none.
  Runner& runner(size_t index) {
    if (!runners_[index]) [[unlikely]]
      make_runner(index);
    return *runners_[index];
  }

  [[gnu::noinline]] void make_runner(size_t index) {
    runners_[index] = kRunnerTable[index].make(transcript_, *this);
  }

  /// Those that want every line of a stream from its first.
  unsigned wanting_all_at_first() {
    static const unsigned kWanting = [&] {
      unsigned wanting = 0;
      for (size_t i = 0; i < kRunnerCount; ++i)
        wanting |= runner(i).wants_every_line() ? 1U << i : 0;
      return wanting;
    }();
    return kWanting;
  }

  [[gnu::always_inline]] bool is_claimed(const Line& line, unsigned cued) {
    if (owner_ == 0) return offer(line, cued);
    const unsigned owner = owner_;
    return offer(line, (cued & kWrappers) | owner) ||
           (owner_ == 0 && offer(line, cued & ~(kWrappers | owner)));
  }

  [[gnu::always_inline]] bool offer(const Line& line, unsigned runners) {
    for (; runners != 0; runners &= runners - 1) {
      const unsigned bit = runners & -runners;
      const auto index = static_cast<size_t>(std::countr_zero(runners));
      const std::string_view waits_as = kRunnerTable[index].waits_as;
      if (!waits_as.empty() && transcript_.is_taken_from(waits_as)) continue;
      Runner& reader = runner(index);
      const bool claimed = reader.read(line);
      wanting_all_ = reader.wants_every_line() ? wanting_all_ | bit : wanting_all_ & ~bit;
      if (bit == owner_ || (claimed && (bit & kWrappers) == 0))
        owner_ = reader.owns_the_stream() ? bit : 0;
      if (claimed) return true;
    }
    return false;
  }

  std::string name_of_inner(std::string_view tag) const {
    return name_.empty() ? std::string(tag) : std::string(name_).append("/").append(tag);
  }

  JobReader& job_;
  std::string name_;
  Transcript transcript_;
  /// In the order of asking, wrappers first. In a set of runners, each has the bit of its place.
  std::array<std::unique_ptr<Runner>, kRunnerCount> runners_;
  unsigned wanting_all_ = 0;
  unsigned owner_ = 0;  ///< The runner that owns the stream, if any.
  bool has_lines_ = false;
};

JobReader::JobReader(Events& events)
    : events_(events),
      clues_(events),
      origin_(events),
      main_(std::make_unique<Stream>(*this, "")) {}

JobReader::~JobReader() = default;

LineMarker JobReader::marker() const {
  return [&cues = main_->cue_table()](std::span<Line> lines) { cues.mark(lines); };
}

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
  if (outer.transcript().block() != nullptr || tagged_.size() >= kMostStreams) return outer;
  return add_stream(std::string(name));
}

void JobReader::end_streams() {
  main_->end_output();
  for (const auto& [name, stream] : tagged_) stream->end_output();
  tagged_.clear();
}

void JobReader::wrap_in(Sighting wrapper) {
  main_->transcript().set_wrapper(wrapper.test);
  main_->transcript().open(std::move(wrapper));
}

/// A diff among a test's output belongs to that test.
bool JobReader::is_in_a_diff(const Line& line) {
  const Transcript& transcript = stream_for(line.stream).transcript();
  if (transcript.is_in_a_run() || !transcript.is_free() || !diff_.read(line)) return false;
  end_of_diff_ = line.number;
  return true;
}

/// What the job says of itself, as opposed to its tests.
void JobReader::read_around_tests(const Line& line, Stream& stream) {
  const ReaderSet cued = line.readers;
  if ((cued & Stream::kSecretReader) != 0) events_.saw_possible_secret(line.body);
  if (((cued & Stream::kOriginReader) != 0 || line.has_tag || origin_.wants_every_line()) &&
      origin_.read(line, !line.stream.empty() || !main_->transcript().is_idle()))
    return recent_.start_below(line.number);
  if ((cued & Stream::kHaltReader) == 0 || line.is_script) return;
  if (std::optional<Halt> halt = halt_in(line, recent_, stream.transcript().is_in_a_run()))
    events_.halted(std::move(*halt));
}

void JobReader::read(std::span<const Line> lines) {
  constexpr ReaderSet kAroundTests =
      Stream::kSecretReader | Stream::kOriginReader | Stream::kHaltReader;
  recent_.enter(lines);
  for (const Line& line : lines) {
    if (line.is_boundary) end_streams();
    const ReaderSet cued = line.readers;
    if (((cued & Stream::kDiffReader) != 0 || diff_.is_open()) && is_in_a_diff(line)) continue;
    Stream& stream = line.stream.empty() ? *main_ : stream_for(line.stream);
    if (!line.is_script) {
      if ((cued & Stream::kClueReader) != 0 || clues_.attends_to(line)) clues_.read(line);
      stream.read(line);
    }
    if ((cued & kAroundTests) != 0 || line.has_tag || origin_.wants_every_line())
      read_around_tests(line, stream);
  }
  recent_.leave();
}

bool JobReader::ends_in_an_error() const {
  static const Pattern kError(
      R"((?m)^\s*(?:\S+: )?(?:[\w.]*(?:Error|Exception)|ERROR|FATAL|(?:fatal )?error|fatal|Terminated)\b|)"
      R"((?i:\btimed out\b|\bout of memory\b|\bno space left\b))");
  return kError.occurs_in(recent_.text_between(0, UINT64_MAX));
}

size_t JobReader::open_text_bytes() const {
  size_t bytes = main_->transcript().text_bytes();
  for (const auto& [name, stream] : tagged_) bytes += stream->transcript().text_bytes();
  return bytes;
}

void JobReader::finish() {
  // A log that breaks off in the middle of a run may do so in the middle of a number.
  if (Sighting* last = main_->transcript().block();
      last != nullptr && last->session && last->session->started) {
    std::string_view text = last->text;
    if (consume_suffix(text, "\n") && ends_inside_a_number(text, LineEnd::doubtful))
      last->text.insert(text.size(), kCutMark);
  }
  if (std::optional<Halt> halt = halt_at_end(recent_, main_->transcript().end_of_last_session());
      halt && halt->gap.line > end_of_diff_)
    events_.halted(std::move(*halt));
  // A paste from one CTest test has its number in front of every line.
  if (tagged_.size() == 1) tagged_.begin()->second->transcript().report_unrecognised();
  end_streams();
  main_->transcript().report_unrecognised();
}

}  // namespace nearmiss
