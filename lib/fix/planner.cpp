#include "fix/planner.hpp"

#include <algorithm>

#include <fmt/format.h>

#include "facts/location.hpp"
#include "facts/words.hpp"
#include "fix/choose/edit_records.hpp"
#include "fix/find/members.hpp"
#include "fix/write/formatter.hpp"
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

/// The file and line, or else the test.
std::string where_is(const TracedRequest& traced) {
  if (const Span& own = traced.site.in_test)
    return fmt::format("{}:{}", own.file->path, own.line());
  const Frame* frame = own_frame(traced.comparison().frames);
  return frame == nullptr || traced.request->line_is_shared
             ? traced.request->test.id.function
             : fmt::format("{}:{}", frame->file, frame->line);
}

/// A statement inside a closure is edited with the one around it, if that is edited too.
std::map<Span, std::vector<const ChosenEdit*>> by_statement(
    const std::vector<const ChosenEdit*>& choices) {
  std::map<Span, std::vector<const ChosenEdit*>> all;
  for (const ChosenEdit* choice : choices)
    all[source::statement_of(choice->change.place)].push_back(choice);
  for (auto outer = all.begin(); outer != all.end(); ++outer) {
    for (auto inner = std::next(outer); inner != all.end() && outer->first.holds(inner->first);
         inner = all.erase(inner))
      move_to_end(outer->second, inner->second);
  }
  return all;
}

std::vector<TextEdit> edits_of(std::vector<const ChosenEdit*> choices) {
  // Authors write rtol before atol.
  std::ranges::stable_sort(choices, {}, [](const ChosenEdit* it) {
    return it->branches.front().candidates.front().traced->knob != KnobKind::rtol;
  });
  std::vector<TextEdit> edits;
  std::map<Span, std::vector<std::string>> appended;
  for (const ChosenEdit* choice : choices) {
    const SourceChange& change = choice->change;
    edits.insert(edits.end(), change.edits.begin(), change.edits.end());
    for (const std::string& element : change.appended) appended[change.place].push_back(element);
  }
  for (const auto& [brackets, elements] : appended)
    std::ranges::move(appending(brackets, elements), std::back_inserter(edits));
  return edits;
}

}  // namespace

Planner::Planner(Project& project, const Families& families, const Policy& policy,
                 const Options& options)
    : project_(project),
      families_(families),
      policy_(policy),
      options_(options),
      choice_options_{options.edits_shared, options.is_log_fresh, options.condition} {}

void Planner::protect(const EditRequest& request, Refusal why) {
  // Without that option, an edit reaches no test but those that ask for it.
  if (!options_.edits_shared) return;
  const Comparison& comparison = *request.seen.comparison;
  const auto frames = find_frames(project_, request.test.id, comparison,
                                  families_.syntax(comparison.family).language);
  if (frames) choice_options_.barred.emplace(frames->front().function, why);
}

Planner::FoundAssertion Planner::find_assertion(const EditRequest& request, const Syntax& syntax) {
  OrDeclined<Sites> sites = find_sites(project_, request.test.id, *request.seen.comparison, syntax);
  if (!sites) return sites.error();
  const std::vector<Site>& some = sites->nearest();
  if (some.empty()) return Declined{syntax.takes_arguments ? Refusal::lost : Refusal::no_form};
  Cases cases = cases_of(project_, *sites, some.front(), request);
  return std::make_shared<const Assertion>(Assertion{std::move(*sites), std::move(cases)});
}

OrDeclined<TracedRequest> Planner::start(const EditRequest& request) {
  const Syntax& syntax = families_.syntax(request.seen.comparison->family);
  if (!is_editable(syntax)) return Declined{Refusal::no_form};
  const std::string key = assertion_key_of(request);
  auto known = assertions_.find(key);
  if (known == assertions_.end())
    known = assertions_.emplace(key, find_assertion(request, syntax)).first;
  if (!known->second) return known->second.error();
  return start_tracing(request, *known->second, families_);
}

OrDeclined<std::optional<SourceTolerance>> Planner::read_tolerance(const EditRequest& request) {
  const OrDeclined<TracedRequest> started = start(request);
  return started ? tolerance_in_source(project_, *started) : started.error();
}

const EditRequest& Planner::keep(EditRequest request) {
  numbers_[&requests_.emplace_back(std::move(request))] = fixes_.outcomes.size();
  fixes_.outcomes.emplace_back();
  return requests_.back();
}

void Planner::add(EditRequest request) {
  const EditRequest& kept = keep(std::move(request));
  OrDeclined<TracedRequest> traced = start(kept);
  if (traced) traced = trace(project_, std::move(*traced));
  if (traced && may_get_exact_members(project_, *traced)) traced = Declined{Refusal::exact_cases};
  if (!traced) return decline({&kept, &kept.wanted}, traced.error());
  if (const Span& own = traced->site.in_test)
    fixes_.outcomes.back().statement = {own.file->path, own.line()};
  traced_.push_back(std::move(*traced));
}

void Planner::add_declined(EditRequest request, const Declined& why) {
  const EditRequest& kept = keep(std::move(request));
  decline({&kept, &kept.wanted}, why);
}

void Planner::decline(const TracedRequest& traced, const Declined& why) {
  if (traced.is_companion) return;
  fixes_.outcomes[numbers_.at(traced.request)].is_met = false;
  Leftover leftover{why, where_is(traced), traced.wanted->code, 0, traced.request->function};
  const auto [known, is_new] = leftover_numbers_.try_emplace(
      {why.refusal, leftover.place, leftover.advice}, fixes_.leftovers.size());
  if (is_new) fixes_.leftovers.push_back(std::move(leftover));
  if (counted_.emplace(known->second, traced.request->identity).second)
    ++fixes_.leftovers[known->second].tests;
}

void Planner::decline(const std::vector<const ChosenEdit*>& choices, Refusal refusal) {
  for (const ChosenEdit* choice : choices) {
    for (const Branch& branch : choice->branches) {
      for (const EditCandidate& candidate : branch.candidates)
        decline(*candidate.traced, {refusal});
    }
  }
}

void Planner::edit_file(const std::vector<const ChosenEdit*>& choices) {
  const source::File& file = *choices.front()->change.place.file;
  if (options_.untouchable.contains(file.path)) return decline(choices, Refusal::broke_the_run);
  if (options_.writes && is_read_only(options_.root + "/" + file.path))
    return decline(choices, Refusal::read_only);
  const Style style = style_of(project_.checkout, file);
  std::map<Span, std::string> texts;
  std::vector<const ChosenEdit*> kept;
  std::vector<Edit> edits;
  for (auto& [statement, in_statement] : by_statement(choices)) {
    std::optional<std::string> text =
        statement ? edited_statement(statement, edits_of(in_statement), style) : std::nullopt;
    if (!text || *text == statement.text()) {
      decline(in_statement, text ? Refusal::changed : Refusal::does_not_parse);
      continue;
    }
    texts.emplace(statement, std::move(*text));
    std::ranges::move(record_of(statement, in_statement), std::back_inserter(edits));
    move_to_end(kept, in_statement);
  }
  if (texts.empty()) return;
  std::optional<EditedFile> edited = with_statements(file, texts, style);
  if (!edited) return decline(kept, Refusal::does_not_parse);
  fixes_.files.push_back(with_formatting(project_.checkout, file, std::move(*edited)));
  move_to_end(fixes_.edits, edits);
}

Fixes Planner::finish() && {
  const ChosenEdits choices = choose_edits(project_, policy_, traced_, choice_options_);
  for (const auto& [traced, why] : choices.declined) decline(*traced, why);
  std::map<std::string, std::vector<const ChosenEdit*>> by_file;
  for (const ChosenEdit& choice : choices.made)
    by_file[choice.change.place.file->path].push_back(&choice);
  for (const auto& [path, in_file] : by_file) edit_file(in_file);
  std::ranges::stable_sort(fixes_.leftovers, {}, [](const Leftover& it) { return it.why.refusal; });
  return std::move(fixes_);
}

}  // namespace nearmiss::fix
