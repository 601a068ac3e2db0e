#include "fix/planner.hpp"

#include <algorithm>

#include <fmt/format.h>

#include "facts/function.hpp"
#include "facts/location.hpp"
#include "fix/choose/edit_records.hpp"
#include "fix/find/members.hpp"
#include "fix/find/trace.hpp"
#include "fix/write/formatter.hpp"
#include "fix/write/line_limit.hpp"
#include "fix/write/operands.hpp"
#include "support/lists.hpp"
#include "support/output_file.hpp"

namespace nearmiss::fix {
namespace {

/// The cases of one test body share their assertion, and a body can have thousands.
std::string assertion_key_of(const EditRequest& request) {
  const Comparison& comparison = *request.seen.comparison;
  const std::optional<Dtype>& dtype = request.seen.dtype;
  std::string key = fmt::format("{}|{}|{}|{}|{}|{}", request.function, test_body(request.test.id),
                                join(request.test.id.scopes, "."), comparison.family,
                                dtype ? name_of(*dtype) : "", comparison.call);
  for (const Frame& frame : comparison.frames) key += fmt::format("|{}:{}", frame.file, frame.line);
  return key;
}

std::string line_in_test(const EditRequest& request) {
  const Frame& own = request.seen.comparison->frames.front();
  return fmt::format("{}:{}", own.file, own.line);
}

TracedRequest untraced(const EditRequest& request) {
  return {&request, &request.wanted};
}

/// The file and line, or else the test.
std::string where_is(const TracedRequest& traced) {
  if (const Span& own = traced.site.in_test)
    return fmt::format("{}:{}", own.file->path, own.line());
  const Frame* frame = own_frame(traced.comparison().frames);
  return frame == nullptr || traced.request->location_is_shared
             ? traced.request->test.id.function
             : fmt::format("{}:{}", frame->file, frame->line);
}

/// A statement inside a closure is edited with the one around it, if that is edited too.
std::map<Span, std::vector<const ChosenEdit*>> by_statement(
    const std::vector<const ChosenEdit*>& all_chosen) {
  std::map<Span, std::vector<const ChosenEdit*>> all;
  for (const ChosenEdit* chosen : all_chosen)
    all[source::statement_of(chosen->change.place)].push_back(chosen);
  for (auto outer = all.begin(); outer != all.end(); ++outer) {
    for (auto inner = std::next(outer); inner != all.end() && outer->first.holds(inner->first);
         inner = all.erase(inner))
      move_to_end(outer->second, inner->second);
  }
  return all;
}

std::vector<TextEdit> edits_of(std::vector<const ChosenEdit*> all_chosen) {
  // Authors write rtol before atol.
  std::ranges::stable_sort(all_chosen, {}, [](const ChosenEdit* it) {
    return it->branches.front().candidates.front().traced->knob != KnobKind::rtol;
  });
  std::vector<TextEdit> edits;
  std::map<Span, std::vector<std::string>> appended;
  for (const ChosenEdit* chosen : all_chosen) {
    const SourceChange& change = chosen->change;
    edits.insert(edits.end(), change.edits.begin(), change.edits.end());
    for (const std::string& element : change.appended) appended[change.place].push_back(element);
  }
  for (const auto& [brackets, elements] : appended)
    std::ranges::move(appending(brackets, elements), std::back_inserter(edits));
  return edits;
}

}  // namespace

EditPlanner::EditPlanner(Project& project, const Families& families, const Policy& policy,
                         const Options& options)
    : project_(project),
      families_(families),
      policy_(policy),
      options_(options),
      chooser_options_{options.edits_shared, options.is_log_fresh, options.condition} {}

void EditPlanner::protect(const TestId& test, const Comparison& comparison, DeclineReason why) {
  // Without that option, an edit reaches no test but those that ask for it.
  const Language language = families_.syntax(comparison.family).language;
  if (!options_.edits_shared || language == Language::other) return;
  const auto frames = find_frames(project_, test, comparison, language);
  if (frames) chooser_options_.barred.emplace(frames->front().function, why);
}

EditPlanner::FoundAssertion EditPlanner::find_assertion(const EditRequest& request,
                                                        const Syntax& syntax) {
  OrDeclined<Sites> sites = find_sites(project_, request.test.id, *request.seen.comparison, syntax);
  if (!sites) return sites.error();
  const std::vector<Site>& some = sites->nearest();
  if (some.empty())
    return Declined{syntax.takes_arguments ? DeclineReason::tolerance_not_found
                                           : DeclineReason::unsupported_assertion};
  Cases cases = cases_of(project_, *sites, some.front(), request);
  return std::make_shared<const Assertion>(Assertion{std::move(*sites), std::move(cases)});
}

OrDeclined<TracedRequest> EditPlanner::start(const EditRequest& request) {
  const Syntax& syntax = families_.syntax(request.seen.comparison->family);
  if (!is_editable(syntax)) return Declined{DeclineReason::unsupported_assertion};
  const std::string key = assertion_key_of(request);
  auto known = assertions_.find(key);
  if (known == assertions_.end())
    known = assertions_.emplace(key, find_assertion(request, syntax)).first;
  if (!known->second) return known->second.error();
  return start_tracing(request, *known->second, families_);
}

OrDeclined<std::optional<SourceTolerance>> EditPlanner::read_tolerance(const EditRequest& request) {
  const OrDeclined<TracedRequest> started = start(request);
  return started ? tolerance_in_source(project_, *started) : started.error();
}

const EditRequest& EditPlanner::keep(EditRequest request) {
  numbers_[&requests_.emplace_back(std::move(request))] = fixes_.outcomes.size();
  fixes_.outcomes.emplace_back();
  return requests_.back();
}

void EditPlanner::add(EditRequest request) {
  const EditRequest& kept = keep(std::move(request));
  OrDeclined<TracedRequest> traced = start(kept);
  if (traced) traced = trace(project_, std::move(*traced));
  if (traced && may_get_exact_members(project_, *traced))
    traced = Declined{DeclineReason::exact_cases};
  if (!traced) return decline(untraced(kept), traced.error());
  if (const Span& own = traced->site.in_test)
    fixes_.outcomes.back().statement = {own.file->path, own.line()};
  traced_.push_back(std::move(*traced));
}

void EditPlanner::add_declined(EditRequest request, const Declined& why) {
  const EditRequest& kept = keep(std::move(request));
  decline(untraced(kept), why);
}

void EditPlanner::decline(const TracedRequest& traced, const Declined& why) {
  if (traced.is_companion) return;
  fixes_.outcomes[numbers_.at(traced.request)].is_met = false;
  if (!traced.asks_for_an_edit()) return;
  DeclinedEdit declined{why, where_is(traced), traced.wanted->code, 0, traced.request->function};
  const auto [known, is_new] = leftover_numbers_.try_emplace(
      {why.reason, declined.place, declined.advice}, fixes_.declined_edits.size());
  if (is_new) fixes_.declined_edits.push_back(std::move(declined));
  if (counted_.emplace(known->second, traced.request->identity).second)
    ++fixes_.declined_edits[known->second].tests;
}

void EditPlanner::decline(const std::vector<const ChosenEdit*>& all_chosen, DeclineReason reason) {
  for (const ChosenEdit* chosen : all_chosen) {
    for (const Branch& branch : chosen->branches) {
      for (const EditCandidate& candidate : branch.candidates) decline(*candidate.traced, {reason});
    }
  }
}

void EditPlanner::edit_file(const std::vector<const ChosenEdit*>& all_chosen) {
  const source::File& file = *all_chosen.front()->change.place.file;
  if (options_.untouchable.contains(file.path))
    return decline(all_chosen, DeclineReason::broke_the_run);
  if (options_.writes && is_read_only(options_.root + "/" + file.path))
    return decline(all_chosen, DeclineReason::read_only);
  const size_t line_limit = line_limit_of(project_.checkout, file);
  std::map<Span, std::string> texts;
  std::vector<const ChosenEdit*> kept;
  std::vector<Edit> edits;
  for (auto& [statement, in_statement] : by_statement(all_chosen)) {
    std::optional<std::string> text =
        statement ? edited_statement(statement, edits_of(in_statement), line_limit) : std::nullopt;
    if (!text || *text == statement.text()) {
      decline(in_statement, text ? DeclineReason::changed : DeclineReason::does_not_parse);
      continue;
    }
    texts.emplace(statement, std::move(*text));
    std::ranges::move(edits_in_statement(statement, in_statement), std::back_inserter(edits));
    move_to_end(kept, in_statement);
  }
  if (texts.empty()) return;
  std::optional<EditedFile> edited = with_statements(file, texts, line_limit);
  if (!edited) return decline(kept, DeclineReason::does_not_parse);
  fixes_.files.push_back(with_formatting(project_.checkout, file, std::move(*edited)));
  move_to_end(fixes_.edits, edits);
}

/// If one case of an assertion could not be traced, none is tightened, since it may use the same
/// value.
void EditPlanner::keep_from_tightening_blindly() {
  std::set<std::string> untraced_lines;
  for (const EditRequest& request : requests_) {
    if (request.direction == Direction::tighter && !fixes_.outcomes[numbers_.at(&request)].is_met)
      untraced_lines.insert(line_in_test(request));
  }
  std::erase_if(traced_, [&](const TracedRequest& traced) {
    if (!traced.tightens() || !untraced_lines.contains(line_in_test(*traced.request))) return false;
    decline(traced, {DeclineReason::needed_by_others});
    return true;
  });
}

Fixes EditPlanner::finish() && {
  keep_from_tightening_blindly();
  const ChosenEdits all_chosen = choose_edits(project_, policy_, traced_, chooser_options_);
  for (const auto& [traced, why] : all_chosen.declined) decline(*traced, why);
  std::map<std::string, std::vector<const ChosenEdit*>> by_file;
  for (const ChosenEdit& chosen : all_chosen.made)
    by_file[chosen.change.place.file->path].push_back(&chosen);
  for (const auto& [path, in_file] : by_file) edit_file(in_file);
  std::ranges::stable_sort(fixes_.declined_edits, {},
                           [](const DeclinedEdit& it) { return it.why.reason; });
  return std::move(fixes_);
}

}  // namespace nearmiss::fix
