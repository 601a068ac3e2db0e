#include "source/conditions.hpp"

#include <algorithm>

#include "source/expression.hpp"
#include "source/type_names.hpp"
#include "support/lists.hpp"

namespace nearmiss::source {
namespace {

using MaybeTrue = std::optional<bool>;

MaybeTrue negated(MaybeTrue truth) {
  return truth ? MaybeTrue(!*truth) : truth;
}

/// `deciding` is the value of one part that settles the whole: true for `or`.
MaybeTrue joined(const std::vector<MaybeTrue>& parts, bool deciding) {
  if (has_item(parts, MaybeTrue(deciding))) return deciding;
  return has_item(parts, MaybeTrue{}) ? MaybeTrue{} : MaybeTrue(!deciding);
}

MaybeTrue is_among(const Span& listed, const Variant& variant, bool by_class) {
  std::vector<MaybeTrue> each;
  for (const Span& item : as_sequence(listed).value_or(std::vector{listed})) {
    const std::string type = type_named(item);
    if (by_class && variant.type_of_self != nullptr) {
      each.emplace_back(as_string(item).value_or(last_name(item).text()) ==
                        variant.type_of_self->name.text());
    } else {
      const bool is_known = !by_class && !type.empty() && !variant.element_type.empty();
      each.push_back(is_known ? MaybeTrue(type == variant.element_type) : MaybeTrue{});
    }
  }
  return joined(each, true);
}

/// `dtype.itemsize == 4`, `sizeof(T) < 8`, `np.finfo(dtype).bits == 32`.
MaybeTrue size_holds(const Binary& comparison, const Variant& variant) {
  const std::optional<Dtype> dtype = from_name<Dtype>(variant.element_type);
  const std::optional<double> given = as_number(comparison.right);
  if (!dtype || !given || *dtype == Dtype::f80) return std::nullopt;
  double size = epsilon(*dtype) <= epsilon(Dtype::f64) ? 8 : is_narrow(*dtype) ? 2 : 4;
  if (comparison.left.mentions({"bits"})) {
    size *= 8;
  } else if (!comparison.left.mentions({"itemsize", "sizeof", "size_of"})) {
    return std::nullopt;
  } else if (real_part(*dtype) != *dtype) {
    size *= 2;
  }
  const std::string_view sign = comparison.sign.text();
  if (size == *given) return sign != "!=" && contains(sign, "=");
  return sign == "!=" || sign.starts_with(size < *given ? '<' : '>');
}

/// `np.issubdtype(dtype, np.floating)`, `dtype.is_complex`.
MaybeTrue kind_holds(const Span& condition, const Variant& variant) {
  if (variant.element_type.empty()) return std::nullopt;
  const std::optional<Dtype> dtype = from_name<Dtype>(variant.element_type);
  const bool is_complex = dtype && real_part(*dtype) != *dtype;
  if (condition.mentions({"floating", "is_floating_point"})) return dtype && !is_complex;
  if (condition.mentions({"complexfloating", "is_complex", "iscomplexobj"})) return is_complex;
  if (condition.mentions({"inexact", "integer"}))
    return condition.mentions({"inexact"}) == dtype.has_value();
  return std::nullopt;
}

/// `dtype.kind == "f"`, `dtype.kind in "fc"`. Here `f` is any real float, and not float32.
MaybeTrue kind_code_holds(const Binary& comparison, const Variant& variant) {
  const std::optional<Dtype> dtype = from_name<Dtype>(variant.element_type);
  if (!dtype || !contains_any(comparison.right.text(), {"'", "\""})) return std::nullopt;
  const bool is_listed = contains(comparison.right.text(), real_part(*dtype) == *dtype ? "f" : "c");
  return is_listed != comparison.sign.mentions({"!=", "not"});
}

MaybeTrue comparison_holds(const Binary& comparison, const Variant& variant) {
  if (squeezed(comparison.left.text()).ends_with("dtype.kind"))
    return kind_code_holds(comparison, variant);
  if (as_number(comparison.right)) return size_holds(comparison, variant);
  if (contains_any(comparison.sign.text(), {"<", ">"})) return std::nullopt;
  const bool is_reversed = !type_named(comparison.left).empty();
  const MaybeTrue is_equal = is_among(is_reversed ? comparison.left : comparison.right, variant,
                                      squeezed(comparison.left.text()).starts_with("type(self)"));
  return comparison.sign.mentions({"!=", "not"}) ? negated(is_equal) : is_equal;
}

MaybeTrue test_holds(const Span& test, const Variant& variant) {
  if (const std::optional<Binary> comparison = as_comparison(test))
    return comparison_holds(*comparison, variant);
  const size_t same = test.find({"is_same", "is_same_v", "same_as"});
  if (same == kNotFound) return kind_holds(test, variant);
  for (const Span& side : test.tree(same + 1).inside().split({","})) {
    if (!type_named(side).empty()) return is_among(side, variant, false);
  }
  return std::nullopt;
}

}  // namespace

MaybeTrue holds_for(const Span& condition, const Variant& variant) {
  if (condition.is_group("(")) return holds_for(condition.inside(), variant);
  for (const bool is_or : {true, false}) {
    const std::vector<Span> parts =
        is_or ? condition.split({"or", "||"}) : condition.split({"and", "&&"});
    if (parts.size() < 2) continue;
    std::vector<MaybeTrue> each;
    each.reserve(parts.size());
    for (const Span& part : parts) each.push_back(holds_for(part, variant));
    return joined(each, is_or);
  }
  if (is_one_of(condition[0], {"not", "!"}) && condition[1] != condition[0])
    return negated(holds_for(condition.from(1), variant));
  // A test may have a name: `is_single = dtype == np.float32`.
  const Span named = unwrapped(local_value_of(condition));
  const bool is_one_test = named && named.find({"or", "||", "and", "&&", "if", "?"}) == kNotFound &&
                           !is_one_of(named[0], {"not", "!"});
  return test_holds(is_one_test ? named : condition, variant);
}

MaybeTrue holds_for(const Scope& branch, const Variant& variant) {
  std::vector<MaybeTrue> needs{branch.condition ? holds_for(branch.condition, variant)
                                                : MaybeTrue(true)};
  for (const Scope* earlier = branch.alternative; earlier != nullptr;
       earlier = earlier->alternative)
    needs.push_back(negated(holds_for(earlier->condition, variant)));
  return joined(needs, false);
}

}  // namespace nearmiss::source
