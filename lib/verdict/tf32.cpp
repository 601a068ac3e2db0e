// NVIDIA's TF32 gives f32 matrix products the error of a half type, and needs advice of its own.

#include <fmt/core.h>

#include "verdict/verdict.hpp"

namespace nearmiss {
namespace {

bool fits_tf32(const Case& facts) {
  const bool is_f32 =
      facts.dtype ? real_part(facts.dtype->dtype) == Dtype::f32 : facts.limits.name.empty();
  if (!is_f32 || facts.kind != OpKind::matmul || facts.tf32 == Tf32Support::no) return false;
  const Measurement& measured = facts.measured;
  if (measured.relative && *measured.relative < kTf32Least) return false;
  if (const auto error = measured.at_scale ? measured.at_scale : measured.relative;
      error && *error <= kTf32Most) {
    return *error >= kTf32Least &&
           (measured.at_scale || measured.absolute.value_or(1) >= kTf32Least);
  }
  return !measured.at_scale && !measured.is_scalar && measured.absolute >= 2 * kTf32Least &&
         measured.absolute <= kTf32MostAbsolute;
}

std::string_view switch_for(const Syntax& syntax) {
  if (!syntax.tf32_switch.empty()) return syntax.tf32_switch;
  return "`torch.backends.cudnn.allow_tf32 = False` and "
         "`torch.backends.cuda.matmul.allow_tf32 = False` in PyTorch, or "
         "`NVIDIA_TF32_OVERRIDE=0` in the environment";
}

}  // namespace

void consider_tf32(const Case& facts, Ruling& ruling) {
  if (!fits_tf32(facts)) return;
  Judgement& judgement = ruling.judgement;
  const bool likely = facts.tf32 == Tf32Support::yes;
  judgement.tf32 = likely ? Tf32::likely : Tf32::possible;
  if (judgement.verdict != Verdict::rounding) {
    ruling.near_zero = !(facts.measured.relative && *facts.measured.relative <= kTf32Most);
    judgement.verdict = likely ? Verdict::rounding : Verdict::unclear;
    judgement.reasons = {fmt::format(
        "An error of {} is more than f32 itself explains.",
        format_brief(facts.measured.absolute.value_or(facts.measured.relative.value_or(0))))};
  }
  judgement.reasons.push_back(
      likely ? fmt::format("This is TF32's error: on `{}`, f32 matmuls, convolutions and RNNs may "
                           "keep only 10 bits of each input.",
                           facts.accelerator)
             : "TF32 is possible: it gives this error on NVIDIA GPUs from Ampere on, but the log "
               "names no GPU.");
  judgement.next_step = fmt::format(
      "Either turn TF32 off for the test ({}), or loosen the tolerance on those GPUs alone and "
      "keep the CPU's.",
      switch_for(facts.syntax));
}

}  // namespace nearmiss
