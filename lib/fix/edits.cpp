#include "fix/edits.hpp"

#include <algorithm>
#include <map>

#include <fmt/core.h>

#include "advice/suggest.hpp"
#include "facts/location.hpp"
#include "fix/change.hpp"
#include "numeric/dtype_names.hpp"

namespace nearmiss {
namespace {

class Fixer {
 public:
  Fixer(Checkout checkout, const Families& families, const FixOptions& options)
      : checkout_(std::move(checkout)), families_(families), options_(options) {}

  Fixes fix(const Report& report) && {
    for (const Finding& finding : report.findings) {
      for (const Assessment& assessment : finding.assessments) {
        Verdict& gravest =
            verdicts_
                .try_emplace(assertion_site(finding, *assessment.comparison), Verdict::rounding)
                .first->second;
        gravest = std::min(gravest, assessment.judgement.verdict);
      }
    }
    for (const Finding& finding : report.findings) {
      for (const Assessment& assessment : finding.assessments) {
        if (assessment.suggestion)
          consider({&finding, assessment.comparison, &*assessment.suggestion},
                   assessment.judgement);
      }
    }
    for (const auto& [key, change] : changes_) make(change);
    for (auto& [path, edits] : edits_)
      fixes_.files.push_back(edited(*edits.first, std::move(edits.second)));
    return std::move(fixes_);
  }

 private:
  MaybeError objection_to(const Request& request, const Judgement& judgement,
                          const Syntax& syntax) const {
    const Verdict gravest = verdicts_.at(assertion_site(*request.finding, *request.comparison));
    if (gravest == Verdict::suspect)
      return Error{"another failure of this assertion looks like a bug"};
    if (gravest == Verdict::unclear && !options_.includes_unclear) {
      return Error{"it is unclear whether this is rounding; --unclear applies it all the same"};
    }
    if (judgement.tf32 == Tf32::likely)
      return Error{"TF32 causes this, and an edit would loosen the test on CPUs too"};
    const Syntax& target = families_.syntax(request.suggestion->family);
    const bool is_editable = syntax.evaluate || (syntax.takes_arguments && target.takes_arguments &&
                                                 !syntax.calls.empty());
    if (!is_editable) return Error{"this kind of assertion is not edited automatically"};
    if (request.suggestion->code.empty())
      return Error{"the test asserts through a helper, which other tests may share"};
    return std::nullopt;
  }

  void consider(const Request& request, const Judgement& judgement) {
    const Syntax& syntax = families_.syntax(request.comparison->family);
    if (const MaybeError objection = objection_to(request, judgement, syntax))
      return decline({request}, *objection);
    // The cases of one test body share their answer, and a body can have thousands.
    const Finding& finding = *request.finding;
    const Frame* own = own_frame(request.comparison->frames);
    const std::string key =
        fmt::format("{}|{}|{}|{}|{}|{}", assertion_site(finding, *request.comparison),
                    own == nullptr ? "" : own->file, finding.dtype ? name_of(*finding.dtype) : "",
                    request.comparison->tolerance.atol.value_or(-1),
                    request.comparison->tolerance.rtol.value_or(-1), request.comparison->call);
    auto known = sites_.find(key);
    if (known == sites_.end())
      known = sites_.emplace(key, find_site(checkout_, finding, *request.comparison, syntax)).first;
    const Result<Site>& site = known->second;
    if (!site) return decline({request}, site.error());
    const std::string_view setter =
        syntax.evaluate ? precision_name(finding.dtype.value_or(Dtype::f32)) : "";
    Change& change = changes_[{site->file->path, site->file->offset_of(site->call.name), setter}];
    change.site = *site;
    change.requests.push_back(request);
  }

  void decline(const std::vector<Request>& requests, const Error& reason) {
    for (const Request& request : requests) {
      const Frame* frame = own_frame(request.comparison->frames);
      const bool has_own_line = frame != nullptr && !request.finding->location_is_shared;
      const FixOutcome outcome{.place = has_own_line
                                            ? fmt::format("{}:{}", frame->file, frame->line)
                                            : request.finding->failure->id.function,
                               .change = request.suggestion->code_or_change(),
                               .refusal = reason.message};
      const auto [known, is_new] = declined_.try_emplace(
          outcome.place + outcome.change + outcome.refusal, fixes_.outcomes.size());
      if (is_new) fixes_.outcomes.push_back(outcome);
      ++fixes_.outcomes[known->second].tests;
    }
  }

  void make(const Change& change) {
    const Request& first = change.requests.front();
    const Suggestion widest = widest_of(change.requests);
    const Syntax& from = families_.syntax(first.comparison->family);
    const Rewrite rewrite{from, from.evaluate ? from : families_.syntax(widest.family),
                          as_written(first.comparison->tolerance, *first.comparison),
                          widest.tolerance, first.finding->dtype};
    const Result<std::vector<TextEdit>> edits = edits_for(change, rewrite);
    if (!edits) return decline(change.requests, edits.error());

    const SourceFile& file = *change.site.file;
    auto& [source, all] = edits_[file.path];
    source = &file;
    all.insert(all.end(), edits->begin(), edits->end());
    FixOutcome outcome{.place = fmt::format("{}:{}", file.path,
                                            file.line_at(file.offset_of(change.site.call.name))),
                       .change = spell_change(rewrite),
                       .tests = change.requests.size()};
    if (widest.guarantee == Guarantee::lower_bound)
      outcome.remarks.emplace_back("only a lower bound: the test may need more");
    if (widest.needs_review) outcome.remarks.emplace_back("unclear: check that it covers no bug");
    if (first.finding->novelty && first.finding->is_unvouched_near_miss())
      outcome.remarks.emplace_back(
          "a near miss, and the baseline does not name the test as passing here");
    if (!widest.only_on.empty())
      outcome.remarks.push_back("loosens every platform, and only " + join(widest.only_on, ", ") +
                                " needs it");
    fixes_.outcomes.push_back(std::move(outcome));
  }

  static EditedFile edited(const SourceFile& file, std::vector<TextEdit> edits) {
    const auto parts = [](const TextEdit& edit) { return std::tie(edit.offset, edit.replacement); };
    std::ranges::sort(edits, {}, parts);
    // Several assertions can need the same import.
    edits.erase(std::ranges::unique(edits, {}, parts).begin(), edits.end());
    return {file.path, file.text, apply_edits(file.text, edits)};
  }

  Checkout checkout_;
  const Families& families_;
  const FixOptions& options_;
  std::map<std::string, Verdict> verdicts_;
  std::map<std::string, Result<Site>> sites_;
  std::map<std::tuple<std::string, size_t, std::string_view>, Change> changes_;
  std::map<std::string, std::pair<const SourceFile*, std::vector<TextEdit>>> edits_;
  std::map<std::string, size_t> declined_;
  Fixes fixes_;
};

}  // namespace

Result<Fixes> plan_fixes(const Report& report, const Families& families,
                         const FixOptions& options) {
  Result<Checkout> checkout = Checkout::open(options.root);
  if (!checkout) return checkout.error();
  return Fixer(std::move(*checkout), families, options).fix(report);
}

}  // namespace nearmiss
