#include "fix/messages.hpp"

#include <algorithm>
#include <cmath>

#include <fmt/format.h>

#include "numeric/printed.hpp"

namespace nearmiss::fix {

std::string factor_of(const Edit& edit) {
  const double factor = edit.shown_factor();
  const std::string figure = format_factor(std::max(factor, 1 / factor));
  return figure.empty() ? "" : figure + (factor < 1 ? " tighter" : " looser");
}

std::string message_for(const Edit& edit) {
  const std::string factor = factor_of(edit);
  return fmt::format("{}:{}: {} ({}{}){}{}", edit.statement.path, edit.line, edit.description,
                     factor.empty() ? "" : factor + ", ", counted(edit.tests, "test"),
                     edit.remarks.empty() ? "" : "; ", join(edit.remarks, "; "));
}

std::vector<std::string> messages_for(const std::vector<DeclinedEdit>& declined_edits) {
  std::vector<std::string> paragraphs;
  for (auto first = declined_edits.begin(); first != declined_edits.end();) {
    const DeclineReason reason = first->why.reason;
    const auto end = std::find_if(first, declined_edits.end(),
                                  [&](const DeclinedEdit& it) { return it.why.reason != reason; });
    const DeclineWords words = words_for(reason);
    std::string text = fmt::format("{} not edited: {}.\n    {}",
                                   counted(static_cast<size_t>(end - first), "assertion"),
                                   words.reason, words.remedy);
    for (; first != end; ++first) {
      const std::string& detail = first->why.detail;
      text += fmt::format("\n      {} ({}{}{})", first->place, counted(first->tests, "test"),
                          detail.empty() ? "" : "; ", detail);
      // Advice for a stale log, or beside a bug, is not to be pasted.
      if (reason != DeclineReason::changed && reason != DeclineReason::beside_a_bug &&
          !first->advice.empty())
        text += ": " + first->advice;
    }
    paragraphs.push_back(std::move(text));
  }
  return paragraphs;
}

}  // namespace nearmiss::fix
