// The part of a trail that leads into a table, a row or a record.

#include <algorithm>

#include "source/records.hpp"
#include "source/tracer.hpp"
#include "source/type_names.hpp"

namespace nearmiss::source {
namespace {

bool is_literal_key(const Span& key) {
  return as_string(key) || is_all_digits(key.text());
}

}  // namespace

/// `row.tol`. Where the row leads to no record, the path itself is as far as the trail goes.
void Tracer::visit_field(Walk walk, const Span& path) {
  const size_t known = trails_.size();
  if (path.size() > 2 && path[path.size() - 2] == ".") {
    Walk inner = walk;
    inner.picks.push_back({.kind = Pick::Kind::field, .key = std::string(path[path.size() - 1])});
    visit(std::move(inner), path.upto(path.size() - 2));
  }
  const auto has_an_end = [](const Trail& trail) { return static_cast<bool>(trail.end); };
  if (std::ranges::any_of(std::span(trails_).subspan(known), has_an_end)) return;
  trails_.resize(known);
  finish(std::move(walk), path);
}

/// `GetParam()` leads to the values of its suite's instantiations, also through `std::get<1>`.
bool Tracer::visit_gtest_parameter(Walk& walk, const Span& value) {
  const std::optional<Call> call =
      value.language() == Language::cpp ? as_call(value) : std::nullopt;
  if (!call) return false;
  const std::string_view name = call->name.text();
  const std::optional<uint64_t> index = parse_count(call->name.next().inside().text());
  if (name == "get" && index && call->operands.size() == 1) {
    walk.picks.push_back({Pick::Kind::index, *index});
    visit(std::move(walk), call->operands.front().value);
    return true;
  }
  const Scope* test = scope_of(value).nearest(ScopeKind::function);
  if (name != "GetParam" || test == nullptr || test->bases.empty()) return false;
  const size_t known = trails_.size();
  for (const Span& suite :
       value.file->outline.mentions(test->bases.back().text(), value.file->all())) {
    const std::optional<Call> macro = call_with(suite.group());
    if (!macro || !macro->name.text().starts_with("INSTANTIATE_") || macro->operands.size() < 3)
      continue;
    Walk inner = walk;
    inner.picks.push_back({Pick::Kind::any});
    visit(std::move(inner), macro->operands[2].value);
  }
  return trails_.size() > known;
}

/// The literal that a parameter has in this case; empty if the key is anything else.
Span Tracer::argument_of_the_case(const LevelPtr& level, const Span& key) {
  const auto bindings = key.file->outline.bindings(scope_of(key).owner(), key.text());
  if (case_.logged == nullptr || bindings.size() != 1 ||
      bindings.front().how != BindingKind::parameter)
    return {};
  const size_t known = trails_.size();
  visit({.trail = {.level = level}}, key);
  const Span end = trails_.size() == known + 1 ? trails_.back().end : Span{};
  trails_.resize(known);
  return is_literal_key(end) && type_named(end).empty() ? end : Span{};
}

/// `table[key]` and `table.get(key, fallback)`.
bool Tracer::visit_lookup(Walk& walk, const Span& value) {
  const std::optional<Call> call = as_call(value);
  const Span last = value.last_tree();
  Span table = value.upto(value.size() - last.size());
  Span key = last.inside();
  Pick pick{Pick::Kind::type};
  if (call && is_one_of(call->name.text(), {"get", "pop"}) && !call->operands.empty()) {
    table = call->qualifier();
    key = call->operands.front().value;
    if (call->operands.size() > 1) pick.fallback = call->operands[1].value;
  } else if (!last.is_group("[") || as_arithmetic(value)) {
    return false;
  }
  if (!table) return false;
  if (const Span argument = argument_of_the_case(walk.trail.level, key)) {
    key = argument;
    pick.is_by_case = true;
    walk.trail.key_of_the_case = argument;
  }
  if (const auto index = parse_count(key.text())) {
    pick.kind = Pick::Kind::index;
    pick.index = *index;
  } else if (const auto text = as_string(key)) {
    pick.kind = Pick::Kind::key;
    pick.key = *text;
  } else {
    pick.key = type_named(key);
  }
  walk.picks.push_back(std::move(pick));
  visit(std::move(walk), table);
  return true;
}

bool Tracer::take_pick(const Walk& holding, const Span& value) {
  Walk walk = holding;
  const Pick pick = std::move(walk.picks.back());
  walk.picks.pop_back();
  if (pick.kind == Pick::Kind::field) return take_field(walk, value, pick.key);
  if (const auto entries = as_table(value)) {
    take_entry(std::move(walk), value, *entries, pick);
    return true;
  }
  if (pick.kind == Pick::Kind::type_if_table || pick.kind == Pick::Kind::key) return false;
  const RowFinder* rows = pick.column && case_.logged != nullptr
                              ? names_.row_finder(*pick.column, value, is_whole_list(holding))
                              : nullptr;
  if (const auto elements = rows != nullptr ? rows->rows_for(*case_.logged) : as_sequence(value)) {
    if (pick.kind <= Pick::Kind::row && value.last_tree().inside().find({","}) != kNotFound)
      walk.trail.has_other_rows = true;
    take_element(walk, *elements, pick);
    return true;
  }
  return pick.kind != Pick::Kind::index && take_from_joined(holding, value);
}

/// In a bare row of values whose fields are unknown, any may be the one; the log's figure tells.
bool Tracer::take_field(Walk walk, const Span& record, std::string_view name) {
  const Span list = record.last_tree();
  const bool is_made_here =
      list.is_group("{") ||
      (list.is_group("(") && (list == record || (list.previous().is(TokenKind::name) &&
                                                 is_upper(list.previous()[0].front()) &&
                                                 !record.mentions({"GetParam"}))));
  if (!is_made_here) return false;
  const Span type = record.upto(record.size() - list.size());
  const std::optional<Fields> known = type ? fields_of(names_, type, name) : Fields{};
  const Fields fields = known.value_or(Fields{});
  const auto own = static_cast<size_t>(std::ranges::find(fields, name) - fields.begin());
  const bool may_be_any = list.is_group("{") || !type;
  // The figures of the other rows still tell how far an override may go.
  if (!known || (own == fields.size() && !may_be_any && !list.inside().mentions({name})))
    walk.is_read_only = true;
  const std::vector<Span> cells = list.inside().split({","});
  for (size_t i = 0; i < cells.size(); ++i) {
    const size_t sign = cells[i].upto(3).find({"=", ":"});
    const bool is_in_its_place = own < fields.size() ? i == own : may_be_any || walk.is_read_only;
    if (sign == kNotFound ? is_in_its_place : cells[i][sign - 1] == name)
      visit(walk, cells[i].from(sign + 1));
  }
  // It is left to its default, which other rows may share.
  const bool may_be_left_out = own < fields.size() ? own >= cells.size() : walk.is_read_only;
  if (may_be_left_out && !list.inside().mentions({name})) visit(walk, Span{});
  return true;
}

/// Whether the list at hand is not part of a sum of lists, so that its rows keep their numbers.
bool Tracer::is_whole_list(const Walk& walk) {
  return std::ranges::none_of(walk.trail.steps, [](const Step& step) {
    return !step.is_editable && as_arithmetic(step.value);
  });
}

/// Where one list alone has types, and the case's once, that place; else any.
Pick Tracer::pick_in_zip(const Call& zip) const {
  const auto has_types = [](const Operand& list) { return !types_in(list.value).empty(); };
  const std::string& own = case_.variant.element_type;
  if (own.empty() || std::ranges::count_if(zip.operands, has_types) != 1) return {Pick::Kind::any};
  const std::vector<Span> types = as_sequence(std::ranges::find_if(zip.operands, has_types)->value)
                                      .value_or(std::vector<Span>{});
  const auto is_own = [&](const Span& type) { return type_named(type) == own; };
  if (std::ranges::count_if(types, is_own) != 1) return {Pick::Kind::any};
  return {Pick::Kind::index,
          static_cast<size_t>(std::ranges::find_if(types, is_own) - types.begin())};
}

/// `a + b`, `zip(a, b)` and `table.items()`.
bool Tracer::take_from_joined(Walk walk, const Span& value) {
  if (const auto sum = as_arithmetic(value); sum && sum->sign.text() == "+") {
    visit(walk, sum->left);
    visit(walk, sum->right);
    return true;
  }
  const std::optional<Call> call = as_call(value);
  const size_t count = walk.picks.size();
  if (!call || count < 2 || walk.picks[count - 2].kind != Pick::Kind::index) return false;
  const size_t index = walk.picks[count - 2].index;
  const bool is_zipped = call->name.text() == "zip" && call->by_position(index) != nullptr;
  if (!is_zipped && !(call->name.text() == "items" && index == 1)) return false;
  walk.picks.pop_back();
  walk.picks.back() = is_zipped ? pick_in_zip(*call) : Pick{Pick::Kind::type};
  visit(std::move(walk), is_zipped ? call->operands[index].value : call->qualifier());
  return true;
}

/// Whether a row that names element types is for the case.
bool Tracer::is_for_case(const Span& row) const {
  const std::string& own = case_.variant.element_type;
  if (own.empty() && case_.set_apart_by.empty()) return true;
  std::set<std::string> types;
  const std::optional<Call> call = as_call(row);
  for (const Span& cell : (call ? call->brackets : row).inside().split({",", "=", ":"}))
    types.insert(type_named(cell));
  types.erase("");
  return types.empty() || types.contains(own);
}

void Tracer::take_element(const Walk& walk, const std::vector<Span>& elements, const Pick& pick) {
  if (pick.kind == Pick::Kind::index)
    return visit(walk, pick.index < elements.size() ? elements[pick.index] : Span{});
  for (const Span& element : elements) {
    if (!is_for_case(element)) continue;
    Walk inner = walk;
    if (!pick.column) {
      visit(std::move(inner), element);
    } else if (const auto cells = pick.column->cells_of(element);
               pick.column->index < cells.size()) {
      inner.next.is_in_id = pick.column->shows_in_id(element);
      visit(std::move(inner), cells[pick.column->index]);
    } else {
      inner.picks.push_back({Pick::Kind::index, pick.column->index});
      visit(std::move(inner), element);
    }
  }
}

void Tracer::take_entry(Walk walk, const Span& table, const std::vector<Entry>& entries,
                        const Pick& pick) {
  const bool by_type = pick.kind == Pick::Kind::type || pick.kind == Pick::Kind::type_if_table;
  const std::string& type = pick.key.empty() ? case_.variant.element_type : pick.key;
  if (pick.kind == Pick::Kind::type_if_table) {
    for (Step& step : walk.trail.steps) step.is_editable = false;
  }
  bool has_entry = false;
  for (const Entry& entry : entries) {
    const std::string key_type = by_type ? type_named(entry.key) : "";
    bool may_be = !entry.key || key_type.empty() || key_type == type ||
                  (type.empty() && case_.set_apart_by.empty());
    if (entry.key && pick.kind == Pick::Kind::key)
      may_be = as_string(entry.key).value_or(entry.key.text()) == pick.key;
    if (entry.key && pick.kind == Pick::Kind::index)
      may_be = parse_count(entry.key.text()) == pick.index;
    if (!may_be && (!pick.is_by_case || is_literal_key(entry.key))) continue;
    has_entry = true;
    Walk inner = walk;
    if (!entry.key) inner.picks.push_back(pick);
    // A loop over a table takes its keys.
    visit(std::move(inner), entry.key && pick.kind <= Pick::Kind::row ? entry.key : entry.value);
  }
  if (has_entry) return;
  if (pick.kind != Pick::Kind::type_if_table) return visit_missing(std::move(walk), pick);
  walk.trail.lacks_entry = true;
  visit_missing(walk,
                {.omitted = Step{.value = table, .level = walk.trail.level, .omitted = "$value"}});
}

}  // namespace nearmiss::source
