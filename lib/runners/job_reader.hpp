#pragma once

#include <map>
#include <memory>
#include <span>
#include <string>

#include "input/line.hpp"
#include "runners/events.hpp"
#include "runners/origin_reader.hpp"
#include "runners/platform_clues.hpp"

namespace nearmiss {

class Stream;

/// Reads the lines of one job. Streams interleave, so each gets its own set of runners.
class JobReader {
 public:
  explicit JobReader(Events& events);
  JobReader(const JobReader&) = delete;
  JobReader& operator=(const JobReader&) = delete;
  ~JobReader();

  /// Makes the lines that follow the output of a wrapper's test.
  void wrap_in(Sighting wrapper);
  void read(std::span<const Line> lines);
  void finish();

  /// The text in the open blocks of all streams.
  size_t open_text_bytes() const;

 private:
  friend class Stream;

  Stream& stream_for(std::string_view name);
  Stream& add_stream(const std::string& name);
  void end_streams();

  Events& events_;
  ClueReader clues_;
  OriginReader origin_;
  std::unique_ptr<Stream> main_;
  const CueTable& cues_;
  std::map<std::string, std::unique_ptr<Stream>, std::less<>> tagged_;
};

}  // namespace nearmiss
