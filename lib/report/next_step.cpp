#include "report/next_step.hpp"

#include <fmt/format.h>

namespace nearmiss {
namespace {

std::string where_to_look(const Reason& reason) {
  switch (reason.rule) {
    case Rule::integers:
      return "Check the indexing, overflow, and how ties are broken.";
    case Rule::non_finite:
      return "Find where the first NaN or infinity arises.";
    case Rule::stalled_sum:
      return fmt::format("Check whether the kernel accumulates in {}; if so, accumulate in {}.",
                         name_of(reason.dtype.value_or(Dtype::f32)),
                         is_narrow(reason.dtype.value_or(Dtype::f32)) ? "f32" : "f64");
    case Rule::exactly_f32:
      return "Find where the value passes through f32.";
    case Rule::zero:
    case Rule::zeros_returned:
      return "Check for output that is never written, or is masked by mistake.";
    case Rule::flipped_sign:
      return "Check the sign convention and the order of operands.";
    case Rule::exact_factor:
      return "Check for a step that is applied twice, or a missing scale factor.";
    case Rule::absurd_magnitude:
      return "Check for uninitialised memory, an overflow or a wrong byte order.";
    case Rule::whole_numbers:
      return "Check the indexing, and any rounding to an integer.";
    case Rule::same_size_in_coarser_dtype:
      return "Check the formula and its constants.";
    case Rule::beyond_noise:
      return "`nearmiss explain` finds the change that did it.";
    case Rule::other_case:
    case Rule::other_run:
      return "Fix that failure first.";
    default:
      return std::string(kFindTheCause);
  }
}

std::string_view tf32_switch_of(const Judgement& judgement) {
  if (!judgement.tf32_switch.empty()) return judgement.tf32_switch;
  return "`torch.backends.cudnn.allow_tf32 = False` and `torch.backends.cuda.matmul.allow_tf32 = "
         "False` in PyTorch, or `NVIDIA_TF32_OVERRIDE=0` in the environment";
}

std::string how_to_settle(NextStep step, const Judgement& judgement) {
  switch (step) {
    case NextStep::baseline:
      return "To settle it, give a green run of this platform as --baseline: if the test passed "
             "there, the code has changed.";
    case NextStep::dtype:
      return "To settle it, give the dtype: with --dtype, in .nearmiss.toml, or in the test's "
             "parameters.";
    case NextStep::f64_run:
      return "To settle it, run the test in f64: rounding shrinks, and a bug stays.";
    case NextStep::values:
      return "To settle it, keep the whole message in the log, or use an assertion that prints its "
             "values in full.";
    case NextStep::gpu:
      return fmt::format("To settle it, name the GPU with --platform, or turn TF32 off ({}).",
                         tf32_switch_of(judgement));
    case NextStep::code_change:
      return "To settle it, let `nearmiss explain` find what has changed since the baseline.";
    case NextStep::reference:
      return "To settle it, compare both sides with a reference in higher precision.";
    case NextStep::same_code:
      return "To settle it, add --only-platform-changed if this code passes on another machine or "
             "toolchain, or give that job's log too. Give a run of older code as --baseline.";
    case NextStep::pattern:
      return "To settle it, describe this message under [[assertions]] in .nearmiss.toml.";
    case NextStep::other_failure:
      break;
  }
  return "Fix the other failure first.";
}

}  // namespace

std::string next_step_of(const Judgement& judgement) {
  if (judgement.verdict == Verdict::suspect) return where_to_look(judgement.reasons.front());
  if (judgement.settled_by) return how_to_settle(*judgement.settled_by, judgement);
  switch (judgement.reasons.back().rule) {
    case Rule::crashed:
      return "Run it alone.";
    case Rule::no_message:
      return "Use the whole log, or rerun with the test's output shown.";
    case Rule::not_numeric:
      return {};
    case Rule::above_ceiling:
      return "Make the result more accurate, or raise the ceiling.";
    case Rule::above_max_loosening:
      return "Make the result more accurate, or raise max_loosening.";
    case Rule::too_little_shown:
      return "Loosen the tolerance by hand; against 0, only an absolute one helps.";
    case Rule::switches_check_off:
      return "Compare in another way, such as a norm over the whole result.";
    case Rule::heavy_tail:
      return "Seed the inputs, and then take the tolerance from a seeded run.";
    default:
      break;
  }
  if (judgement.rule() != Rule::tf32) return "Loosen the tolerance.";
  return fmt::format(
      "Either turn TF32 off for the test ({}), or loosen the tolerance on those GPUs alone and "
      "keep the CPU's.",
      tf32_switch_of(judgement));
}

}  // namespace nearmiss
