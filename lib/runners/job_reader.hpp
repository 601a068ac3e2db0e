#pragma once

#include <map>
#include <memory>
#include <string>

#include "input/line_reader.hpp"
#include "runners/events.hpp"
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

  void read(const Line& line);
  void finish();

 private:
  friend class Stream;

  Stream& stream_for(std::string_view name);
  Stream& add_stream(const std::string& name);

  Events& events_;
  ClueReader clues_;
  std::unique_ptr<Stream> main_;
  std::map<std::string, std::unique_ptr<Stream>, std::less<>> tagged_;
};

}  // namespace nearmiss
