#include "evidence/dead_shards.hpp"

#include "support/pattern.hpp"
#include "support/words.hpp"

namespace nearmiss {
namespace {

std::string_view ending_of(std::string_view path) {
  const std::string_view name = file_name(path);
  return contains(name, ".") ? name.substr(name.rfind('.')) : std::string_view{};
}

std::string_view stem_of(std::string_view path) {
  return path.substr(0, path.size() - ending_of(path).size());
}

}  // namespace

std::string series_of(std::string_view name) {
  static const Pattern kNumber(R"(\d+)");
  return kNumber.replace_all(name, "#");
}

void DeadShards::add_file_with_tests(const std::string& name, std::string_view first_line) {
  stems_.emplace(stem_of(name));
  endings_.emplace(ending_of(name));
  series_.insert(series_of(file_name(name)));
  if (!first_line.empty()) first_lines_.insert(series_of(first_line));
}

bool DeadShards::includes(const LogRun& file) const {
  // A CI service's log says itself whether its job failed, and `a.xml` speaks for `a.log`.
  if (!file.job.empty() || stems_.contains(stem_of(file.source))) return false;
  const std::string_view ending = ending_of(file.source);
  if (!endings_.contains(ending) && ending != ".log") return false;
  // A job that went well may have written nothing to its standard error.
  if (file.first_line.empty()) {
    return !has_word(series_of(file_name(file.source)),
                     {"err", "stderr", "error", "errors", "errlog", "errorlog", "errout"});
  }
  return file.ends_in_an_error || series_.contains(series_of(file_name(file.source))) ||
         first_lines_.contains(series_of(file.first_line));
}

}  // namespace nearmiss
