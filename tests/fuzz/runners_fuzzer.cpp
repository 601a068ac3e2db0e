// A whole log or saved report to every kind of output, and back through the JSON.

#include <cstdint>
#include <cstdlib>

#include "analysed.hpp"
#include "input/archive.hpp"
#include "report/markdown.hpp"
#include "report/text.hpp"
#include "support/unicode.hpp"

extern "C" int LLVMFuzzerTestOneInput(const uint8_t* data, size_t size) {
  using namespace nearmiss;
  const std::string_view log(reinterpret_cast<const char*>(data), size);
  if (is_archive(log)) return -1;
  const Report report = analysed(log);
  for (const std::string& page : {render_text(report), render_markdown(report)}) {
    if (page != printable(page)) std::abort();
  }
  const std::string json = json_of(report);
  if (report.has_tests && json_of(analysed(json)) != json) std::abort();
  return 0;
}
