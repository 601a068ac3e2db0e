#include "runners/cues.hpp"

#include <numeric>
#include <string>

namespace nearmiss {
namespace {

/// The bytes that fit one place of a cue; any, if the cue is too short to have that place.
std::string bytes_fitting(std::string_view place) {
  if (!place.empty()) return place == "0" ? "0123456789" : std::string(place);
  std::string all(256, '\0');
  std::iota(all.begin(), all.end(), uint8_t{0});
  return all;
}

}  // namespace

void CueTable::mark(Table& table, std::string_view outer, std::string_view inner,
                    ReaderSet reader) {
  for (const char first : bytes_fitting(outer)) {
    for (const char second : bytes_fitting(inner)) table[index_of(first, second)] |= reader;
  }
}

void CueTable::add(const Cues& cues, ReaderSet reader) {
  for (const std::string_view start : cues.starts)
    mark(by_start_, start.substr(0, 1), start.substr(1, 1), reader);
  for (const std::string_view end : cues.ends) {
    mark(by_end_, end.substr(end.size() - 1), end.size() > 1 ? end.substr(end.size() - 2, 1) : "",
         reader);
  }
}

}  // namespace nearmiss
