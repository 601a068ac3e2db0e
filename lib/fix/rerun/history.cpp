#include "fix/rerun/history.hpp"

#include <algorithm>
#include <cmath>
#include <map>

#include "fix/find/knobs.hpp"
#include "fix/find/traced_request.hpp"
#include "fix/write/formatter.hpp"
#include "fix/write/line_limit.hpp"
#include "fix/write/merge.hpp"

namespace nearmiss::fix {
namespace {

const source::File* file_of(Project& project, const StatementId& id) {
  const Result<const source::File*> file =
      project.checkout.file_at(id.path, source::language_of(id.path).value_or(Language::cpp));
  return file ? *file : nullptr;
}

std::vector<std::string_view> statements_in(const source::File& file) {
  std::vector<std::string_view> texts;
  texts.reserve(file.outline.statement_count());
  for (size_t i = 0; i < file.outline.statement_count(); ++i)
    texts.push_back(file.outline.statement(i).text());
  return texts;
}

}  // namespace

void EditHistory::record(Fixes round) {
  for (const EditedFile& file : round.files)
    texts_.try_emplace(file.path, Texts{file.before}).first->second.last = file.after;
  rounds_.push_back(std::move(round.edits));
}

void EditHistory::renumber(const source::File& old, const source::File& now) {
  const std::vector<std::string_view> before = statements_in(old);
  const std::vector<std::string_view> after = statements_in(now);
  const auto is_found = [&](StatementId& id) {
    if (id.path != now.path) return true;
    const auto number = id.number < before.size()
                            ? find_again(before, id.number, id.number + 1, after)
                            : std::nullopt;
    id.number = number.value_or(0);
    return number.has_value();
  };
  for (std::vector<Edit>& round : rounds_) {
    std::vector<Edit> kept;
    for (Edit& edit : round) {
      for (EditEffect& effect : edit.effects) {
        std::set<StatementId> assertions;
        for (StatementId id : effect.assertions) {
          if (is_found(id)) assertions.insert(std::move(id));
        }
        effect.assertions = std::move(assertions);
      }
      if (is_found(edit.statement)) kept.push_back(std::move(edit));
    }
    round = std::move(kept);
  }
}

void EditHistory::follow(Project& project) {
  for (auto& [path, texts] : texts_) {
    const source::File* now = file_of(project, {path});
    if (now == nullptr || now->text == texts.last) continue;
    if (const auto old = source::read_file(path, texts.last, now->language)) renumber(**old, *now);
    if (texts.unedited) {
      auto unedited = merged({path, texts.last, *texts.unedited}, now->text);
      texts.unedited = unedited ? std::optional(std::move(*unedited)) : std::nullopt;
    }
    texts.last = now->text;
  }
}

std::set<StatementId> EditHistory::statements_for(const std::set<uint64_t>& functions) const {
  std::set<StatementId> statements;
  const auto is_for_one = [&](const EditEffect& it) { return functions.contains(it.function); };
  for (const std::vector<Edit>& round : rounds_) {
    for (const Edit& edit : round) {
      if (std::ranges::any_of(edit.effects, is_for_one)) statements.insert(edit.statement);
    }
  }
  return statements;
}

std::vector<EditedFile> EditHistory::without_edits_for(Project& project,
                                                       const std::set<uint64_t>& functions) const {
  const std::set<StatementId> doubted = statements_for(functions);
  std::map<const source::File*, std::map<Span, std::string>> originals;
  std::set<std::string> keep_edits;
  for (const std::vector<Edit>& round : rounds_) {
    for (const Edit& edit : round) {
      if (!doubted.contains(edit.statement)) {
        keep_edits.insert(edit.statement.path);
      } else if (const source::File* file = file_of(project, edit.statement)) {
        originals[file].try_emplace(file->outline.statement(edit.statement.number),
                                    edit.old_statement);
      }
    }
  }
  std::vector<EditedFile> files;
  for (const auto& [file, statements] : originals) {
    const std::optional<std::string>& unedited = texts_.at(file->path).unedited;
    std::optional<EditedFile> restored =
        unedited && !keep_edits.contains(file->path)
            ? EditedFile{file->path, file->text, *unedited}
            : with_statements(*file, statements, line_limit_of(project.checkout, *file));
    if (restored) files.push_back(std::move(*restored));
  }
  return files;
}

void EditHistory::forget(const EditedFile& file, const std::set<uint64_t>& functions) {
  const std::set<StatementId> doubted = statements_for(functions);
  for (std::vector<Edit>& round : rounds_) {
    std::erase_if(round, [&](const Edit& edit) {
      return edit.statement.path == file.path && doubted.contains(edit.statement);
    });
  }
  texts_.at(file.path).last = file.after;
}

std::vector<EditHistory::Revision> EditHistory::with_siblings_alike(Project& project) const {
  std::map<StatementId, size_t> counts;
  std::map<std::string, std::vector<const Edit*>> siblings;
  for (const std::vector<Edit>& round : rounds_) {
    for (const Edit& edit : round) {
      ++counts[edit.statement];
      if (!edit.sibling_key.empty()) siblings[edit.sibling_key].push_back(&edit);
    }
  }
  std::map<const source::File*, std::pair<std::map<Span, std::string>, std::vector<Edit>>> changes;
  for (const auto& [sibling_key, edits] : siblings) {
    const Edit& widest = *std::ranges::max(edits, {}, &Edit::factor);
    for (const Edit* edit : edits) {
      const source::File* file = file_of(project, edit->statement);
      if (file == nullptr || counts[edit->statement] > 1 || edit->new_text == widest.new_text ||
          widest.factor > kLargestTrustedFactor * edit->factor)
        continue;
      const Span statement = file->outline.statement(edit->statement.number);
      const size_t at = find_last(statement.text(), edit->new_text);
      if (at == kNotFound || at != statement.text().find(edit->new_text)) continue;
      auto text = edited_statement(
          statement, {{statement.offset() + at, edit->new_text.size(), widest.new_text}},
          line_limit_of(project.checkout, *file));
      if (!text) continue;
      changes[file].first.emplace(statement, std::move(*text));
      Edit& alike = changes[file].second.emplace_back(*edit);
      alike.description = widest.description;
      alike.factor = widest.factor;
    }
  }
  std::vector<Revision> revisions;
  for (auto& [file, change] : changes) {
    if (auto edited = with_statements(*file, change.first, line_limit_of(project.checkout, *file)))
      revisions.emplace_back(with_formatting(project.checkout, *file, std::move(*edited)),
                             std::move(change.second));
  }
  return revisions;
}

void EditHistory::revise(const EditedFile& file, const std::vector<Edit>& edits) {
  for (std::vector<Edit>& round : rounds_) {
    for (Edit& edit : round) {
      const auto revised = std::ranges::find(edits, edit.statement, &Edit::statement);
      if (revised != edits.end()) edit = *revised;
    }
  }
  texts_.at(file.path).last = file.after;
}

std::vector<Edit> EditHistory::in_sum(Project& project) const {
  using Knob = std::tuple<StatementId, KnobKind, std::optional<Dtype>>;
  std::map<StatementId, Edit> sums;
  std::map<Knob, double> factors;
  for (const std::vector<Edit>& round : rounds_) {
    std::map<Knob, double> in_round;
    for (const Edit& edit : round) {
      const auto [known, is_new] = sums.try_emplace(edit.statement, edit);
      Edit& sum = known->second;
      if (!is_new) sum.description += ", then " + edit.description;
      sum.tests = std::max(sum.tests, edit.tests);
      sum.remarks = edit.remarks;
      for (const EditEffect& effect : edit.effects) {
        double& factor = in_round[{edit.statement, effect.knob, effect.only_for}];
        factor = std::max(factor, effect.factor);
      }
    }
    for (const auto& [knob, factor] : in_round) {
      double& total = factors.try_emplace(knob, 1).first->second;
      total *= factor;
      Edit& sum = sums.at(std::get<StatementId>(knob));
      sum.factor = std::max(sum.factor, total);
    }
  }
  std::vector<Edit> all;
  for (auto& [id, edit] : sums) {
    if (const source::File* file = file_of(project, id))
      edit.line = file->outline.statement(id.number).line();
    all.push_back(std::move(edit));
  }
  return all;
}

}  // namespace nearmiss::fix
