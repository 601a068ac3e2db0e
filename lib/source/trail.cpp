#include "source/trail.hpp"

#include <algorithm>
#include <utility>

#include "source/rows.hpp"

namespace nearmiss::source {
namespace {

/// What is still to be taken out of the expression at hand: `TOLS[dtype]["rtol"]` leads to `TOLS`
/// with two picks.
struct Pick {
  enum class Kind : uint8_t { any, row, index, key, field, type, type_if_table };

  Kind kind = Kind::any;
  size_t index = 0;
  std::string key;
  std::optional<Column> column;
  Span fallback;                ///< Of `.get(key, fallback)`, or a parameter's default.
  std::optional<Step> omitted;  ///< The call that a `**` operand without this key leaves it out of.
};

struct Walk {
  Trail trail;
  std::vector<Pick> picks;
  Step next;  ///< What is known of the next step before its expression is.
  bool is_in_default = false;
};

bool is_set_apart(const Case& which, const Span& condition) {
  return !which.set_apart_by.empty() && condition.mentions({which.set_apart_by});
}

/// Whether a case gets into a scope.
enum class Passage : uint8_t { closed, set_apart, possible, certain };

Passage passage_to(const Scope* scope, const Span& outside, const Case& which) {
  Passage least = Passage::certain;
  for (; scope != scope->owner() && !scope->body.holds(outside); scope = scope->parent) {
    if (scope->kind == ScopeKind::loop) least = std::min(least, Passage::possible);
    if (scope->kind != ScopeKind::branch) continue;
    const std::optional<bool> holds = holds_for(*scope, which.variant);
    if (holds == false) return Passage::closed;
    for (const Scope* branch = scope; !holds && branch != nullptr; branch = branch->alternative)
      least = std::min(
          least, is_set_apart(which, branch->condition) ? Passage::set_apart : Passage::possible);
  }
  return least;
}

/// The condition under which a helper fills in a parameter that was not given, or the expression
/// that does: `if rtol is None:`, `rtol = rtol or 1e-7`.
Span defaulting_of(const Binding& binding) {
  const std::string_view name = binding.name.text();
  for (const Scope* scope = binding.scope; scope != scope->owner(); scope = scope->parent) {
    for (const Scope* branch = scope; branch != nullptr; branch = branch->alternative) {
      if (branch->condition.mentions({name})) return branch->condition;
    }
  }
  const std::optional<Choice> choice = as_choice(binding.value);
  if (choice && choice->condition.mentions({name})) return choice->condition;
  return binding.value[0] == name && binding.value[1] == "or" ? binding.value : Span{};
}

class Tracer {
 public:
  Tracer(Names& names, const Case& which) : names_(names), case_(which) {}

  std::vector<Trail> trails() && { return std::move(trails_); }

  void visit(Walk walk, const Span& written) {
    constexpr size_t kMostSteps = 40;
    constexpr size_t kMostVisits = 4000;
    const Span value = unwrapped(written);
    if (!value || walk.trail.steps.size() > kMostSteps || ++visits_ > kMostVisits)
      return finish(std::move(walk), {});
    record(walk, value);
    if (const std::optional<Choice> choice = as_choice(value)) return visit_choice(walk, *choice);
    if (!walk.picks.empty() && take_pick(walk, value)) return;
    if (value.language() == Language::python && value[1] == "or")
      return visit(std::move(walk), value.upto(1));
    if (is_path(value) && !value.last_tree().is_group("<")) return visit_name(walk, value);
    if (!visit_lookup(walk, value) && !visit_gtest_parameter(walk, value))
      finish(std::move(walk), value);
  }

  void visit_operand(Walk walk, const Call& call, const Slot& slot, const Span& fallback) {
    const Operand* given = call.by_keyword(slot.keyword);
    if (given == nullptr) given = call.by_position(slot.position);
    if (given != nullptr) return visit(std::move(walk), given->value);

    Pick pick{
        .kind = Pick::Kind::key, .key = slot.keyword, .fallback = fallback, .omitted = walk.next};
    pick.omitted->value = call.brackets;
    pick.omitted->level = walk.trail.level;
    pick.omitted->omitted = slot.text;
    // Without a keyword, it can only be the next operand.
    pick.omitted->is_editable = !slot.keyword.empty() || slot.position == call.operands.size();
    const auto unpacked = std::ranges::find(call.operands, size_t{2}, &Operand::stars);
    if (unpacked == call.operands.end() || slot.keyword.empty())
      return visit_missing(std::move(walk), pick);
    walk.picks.push_back(std::move(pick));
    visit(std::move(walk), unpacked->value);
  }

  void visit_binding(Walk walk, const Binding& binding) {
    walk.next.binding = &binding;
    if (binding.how == Bound::parameter) return visit_parameter(std::move(walk), binding);
    if (binding.how != Bound::value && binding.how != Bound::element)
      return finish(walk, binding.how == Bound::import ? walk.next.use : Span{});
    for (auto place = binding.places.rbegin(); place != binding.places.rend(); ++place)
      walk.picks.push_back({Pick::Kind::index, *place});
    if (binding.how == Bound::element) walk.picks.push_back({Pick::Kind::any});
    visit(std::move(walk), binding.value);
  }

 private:
  static bool is_whole(const Walk& walk) {
    return walk.picks.empty() || walk.picks.back().kind == Pick::Kind::type_if_table;
  }

  static void record(Walk& walk, const Span& value) {
    Step step = std::exchange(walk.next, {});
    step.value = value;
    step.level = walk.trail.level;
    step.is_editable = is_whole(walk) && !walk.is_in_default;
    step.is_in_digits = walk.trail.is_in_digits;
    walk.trail.steps.push_back(std::move(step));
  }

  void finish(Walk walk, const Span& end) {
    walk.trail.end = is_whole(walk) ? end : Span{};
    trails_.push_back(std::move(walk.trail));
  }

  void visit_choice(const Walk& walk, const Choice& choice) {
    const std::optional<bool> holds = holds_for(choice.condition, case_.variant);
    if (!holds && is_set_apart(case_, choice.condition)) return finish(walk, {});
    if (holds != false) visit(walk, choice.then);
    if (holds != true) visit(walk, choice.otherwise);
  }

  void visit_name(Walk walk, const Span& path) {
    Bindings bindings = names_.resolve(path, case_.variant.type_of_self);
    if (bindings.empty()) return visit_field(std::move(walk), path);
    std::erase_if(bindings, [&](const Binding* binding) { return is_for_another_type(*binding); });
    if (bindings.empty()) return finish(std::move(walk), {});
    drop_defaulting(bindings, walk.trail);
    walk.next.use = path;
    for (const Binding* binding : bindings) {
      const Passage passage = passage_to(binding->scope, path, case_);
      if (passage == Passage::set_apart) return finish(std::move(walk), {});
      if (passage != Passage::closed) visit_binding(walk, *binding);
      if (passage == Passage::certain && binding->scope->kind == ScopeKind::branch) return;
    }
  }

  /// A constant in `impl Tolerant for f32`.
  bool is_for_another_type(const Binding& binding) const {
    const Span& head = binding.scope->head;
    const std::string type = head[0] == "impl" ? type_named(head.last_tree()) : "";
    return !type.empty() && !case_.variant.element_type.empty() &&
           type != case_.variant.element_type;
  }

  /// `row.tol`. Where the row leads to no record, the path itself is as far as the trail goes.
  void visit_field(Walk walk, const Span& path) {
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
  bool visit_gtest_parameter(Walk& walk, const Span& value) {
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

  /// What a helper does without an argument has no bearing on giving one.
  static void drop_defaulting(Bindings& bindings, Trail& trail) {
    const Scope* function = bindings.front()->scope->owner();
    const std::span<const Binding> all =
        function->body.file->outline.bindings(function, bindings.front()->name.text());
    if (all.empty() || all.front().how != Bound::parameter || !trail.level->caller) return;
    std::erase_if(bindings, [&](const Binding* binding) {
      const Span condition = binding->how == Bound::parameter ? Span{} : defaulting_of(*binding);
      if (condition.find({"None"}) != condition.find_last({"None"})) trail.has_joint_default = true;
      return static_cast<bool>(condition);
    });
    if (bindings.empty()) bindings.push_back(&all.front());
  }

  void visit_parameter(Walk walk, const Binding& parameter) {
    Levels level = walk.trail.level;
    while (level && level->function != parameter.scope) level = level->caller;
    if (!level || (level->caller && !level->call)) return finish(std::move(walk), {});
    const std::string name(parameter.name.text());
    if (!level->caller) {
      std::optional<Column> column = column_of(*parameter.scope, name);
      if (!column) return visit(std::move(walk), parameter.value);
      const Span rows = column->rows;
      walk.picks.push_back({.kind = Pick::Kind::row, .column = std::move(column)});
      return visit(std::move(walk), rows);
    }
    walk.trail.level = level->caller;
    if (parameter.stars == 2 && !walk.picks.empty() && walk.picks.back().kind == Pick::Kind::key) {
      const Pick pick = std::move(walk.picks.back());
      walk.picks.pop_back();
      const std::string text = pick.omitted ? pick.omitted->omitted : pick.key + "=$value";
      return visit_operand(std::move(walk), *level->call, {pick.key, kNotFound, text},
                           pick.fallback);
    }
    if (parameter.stars > 0) return finish(std::move(walk), {});
    Slot slot{.text = "$value"};
    if (parameter.name.language() == Language::python && !parameter.is_positional_only)
      slot = {name, kNotFound, name + "=$value"};
    if (!parameter.places.empty())
      slot.position = parameter.places.front() - level->implicit_operands;
    visit_operand(std::move(walk), *level->call, slot, parameter.value);
  }

  /// The key of the pick is not there.
  void visit_missing(Walk walk, const Pick& pick) {
    if (pick.omitted) {
      for (Step& step : walk.trail.steps) step.is_editable = false;
      walk.trail.steps.push_back(*pick.omitted);
      walk.trail.steps.back().is_editable &= is_whole(walk) && !walk.is_in_default;
      walk.trail.steps.back().is_in_digits = walk.trail.is_in_digits;
      walk.next = {};
      walk.is_in_default = true;
    }
    visit(std::move(walk), pick.fallback);
  }

  /// `table[key]` and `table.get(key, fallback)`.
  bool visit_lookup(Walk& walk, const Span& value) {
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

  bool take_pick(const Walk& holding, const Span& value) {
    Walk walk = holding;
    const Pick pick = std::move(walk.picks.back());
    walk.picks.pop_back();
    if (pick.kind == Pick::Kind::field) return take_field(walk, value, pick.key);
    if (const auto entries = as_table(value)) {
      take_entry(std::move(walk), value, *entries, pick);
      return true;
    }
    if (pick.kind == Pick::Kind::type_if_table || pick.kind == Pick::Kind::key) return false;
    if (const auto elements = as_sequence(value)) {
      take_element(walk, *elements, pick, is_whole_list(holding));
      return true;
    }
    return pick.kind != Pick::Kind::index && take_from_joined(holding, value);
  }

  /// Where a record's fields have no names, any may be the one; the log's figure tells.
  bool take_field(const Walk& walk, const Span& record, std::string_view name) {
    const Span list = record.last_tree();
    const bool is_made_here =
        list.is_group("{") ||
        (list.is_group("(") && (list == record || (list.previous().is(TokenKind::name) &&
                                                   is_upper(list.previous()[0].front()) &&
                                                   !record.mentions({"GetParam"}))));
    if (!is_made_here) return false;
    for (const Span& cell : list.inside().split({","})) {
      const size_t sign = cell.upto(3).find({"=", ":"});
      if (sign == kNotFound || cell[sign - 1] == name) visit(walk, cell.from(sign + 1));
    }
    return true;
  }

  /// Whether the list at hand is not part of a sum of lists, so that its rows keep their numbers.
  static bool is_whole_list(const Walk& walk) {
    return std::ranges::none_of(walk.trail.steps, [](const Step& step) {
      return !step.is_editable && as_arithmetic(step.value);
    });
  }

  /// `a + b`, `zip(a, b)` and `table.items()`.
  bool take_from_joined(Walk walk, const Span& value) {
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
    walk.picks.back() = {is_zipped ? Pick::Kind::any : Pick::Kind::type};
    visit(std::move(walk), is_zipped ? call->operands[index].value : call->qualifier());
    return true;
  }

  /// Whether a row that names element types is for the case.
  bool is_for_case(const Span& row) const {
    const std::string& own = case_.variant.element_type;
    if (own.empty() && case_.set_apart_by.empty()) return true;
    std::set<std::string> types;
    const std::optional<Call> call = as_call(row);
    for (const Span& cell : (call ? call->brackets : row).inside().split({",", "=", ":"}))
      types.insert(type_named(cell));
    types.erase("");
    return types.empty() || types.contains(own);
  }

  void take_element(const Walk& walk, const std::vector<Span>& elements, const Pick& pick,
                    bool is_numbered) {
    if (pick.kind == Pick::Kind::index)
      return visit(walk, pick.index < elements.size() ? elements[pick.index] : Span{});
    for (size_t i = 0; i < elements.size(); ++i) {
      const Span& element = elements[i];
      if (pick.column && case_.failure != nullptr &&
          !pick.column->may_be(element, is_numbered ? std::optional(i) : std::nullopt,
                               *case_.failure))
        continue;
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

  void take_entry(Walk walk, const Span& table, const std::vector<Entry>& entries,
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
      if (!may_be) continue;
      has_entry = true;
      Walk inner = walk;
      if (!entry.key) inner.picks.push_back(pick);
      // A loop over a table takes its keys.
      visit(std::move(inner), entry.key && pick.kind <= Pick::Kind::row ? entry.key : entry.value);
    }
    if (has_entry) return;
    if (pick.kind != Pick::Kind::type_if_table) return visit_missing(std::move(walk), pick);
    walk.trail.lacks_entry = true;
    visit_missing(
        walk, {.omitted = Step{.value = table, .level = walk.trail.level, .omitted = "$value"}});
  }

  Names& names_;
  const Case& case_;
  std::vector<Trail> trails_;
  size_t visits_ = 0;
};

Walk walk_from(Trail trail, Shape shape) {
  Walk walk{.is_in_default = trail.is_left_out()};
  walk.trail = std::move(trail);
  if (shape == Shape::by_type) walk.picks.push_back({Pick::Kind::type_if_table});
  return walk;
}

}  // namespace

bool Trail::is_left_out() const {
  return std::ranges::any_of(steps, [](const Step& step) { return !step.omitted.empty(); });
}

std::vector<Trail> follow(Names& names, const Case& which, Trail trail, const Span& value,
                          Shape shape) {
  Tracer tracer(names, which);
  tracer.visit(walk_from(std::move(trail), shape), value);
  return std::move(tracer).trails();
}

std::vector<Trail> follow(Names& names, const Case& which, const Levels& level, const Call& call,
                          const Slot& slot, Shape shape) {
  Tracer tracer(names, which);
  tracer.visit_operand(walk_from({.level = level}, shape), call, slot, {});
  return std::move(tracer).trails();
}

std::vector<Trail> follow(Names& names, const Case& which, const Levels& level,
                          const Binding& binding) {
  Tracer tracer(names, which);
  tracer.visit_binding({.trail = {.level = level}}, binding);
  return std::move(tracer).trails();
}

bool reaches(const Case& which, const Span& statement) {
  return passage_to(&scope_of(statement), {}, which) >= Passage::possible;
}

}  // namespace nearmiss::source
