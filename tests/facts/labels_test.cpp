#include <gmock/gmock.h>

#include "analysed.hpp"
#include "facts/dtype.hpp"
#include "facts/op.hpp"
#include "facts/platform.hpp"
#include "runners/dialect.hpp"

namespace nearmiss {
namespace {

struct Named {
  const char* runner;
  const char* test;
  const char* op;
  const char* dtype;
  const char* parameters = "";
};

TEST(NameResolver, GiveTheOpAndTheDtype) {
  for (const Named& named : std::vector<Named>{
           {"cargo", "tests::cube::autodiff::f16_ty::ad_cos::tests::should_diff_cos", "cos", "f16"},
           {"cargo", "tensor::bf16::ty::ops::trig::should_support_tanh", "tanh", "bf16"},
           {"cargo", "tensor::float::ops::module_conv_transpose2d::simple", "conv_transpose2d", ""},
           {"unittest", "test_check_output (__main__.TestElementwiseSubFP16OP_ZeroDim1)",
            "elementwise_sub", "f16"},
           {"unittest", "test_check_grad (__main__.TestPool2DCUDNNFp16Op.test_check_grad)",
            "pool2d", "f16"},
           {"unittest", "test_check_output (__main__.TestScaleOpUint16)", "", "bf16"},
           {"unittest", "testSum0 (__main__.ReducerTest)", "sum", "f16",
            "(dtype=<class 'numpy.float16'>)"},
           {"pytest",
            "test_ops.py::TestCommonCUDA::test_noncontiguous_samples_nn_functional_conv3d_cuda_"
            "bfloat16",
            "conv3d", "bf16"},
           {"pytest", "test_ops.py::TestCommonCPU::test_compare_cpu_special_zeta_cpu_complex64",
            "special_zeta", "c64"},
           {"pytest", "a.py::test_matmul[torch.float16-128]", "matmul", "f16"},
           {"pytest", "a.py::test_accuracy_adaptive_avg_pool2d_forward[dtype0]",
            "adaptive_avg_pool2d", ""},
           {"pytest", "test_layer_norm.py::test_double_backward", "layer_norm", ""},
           {"pytest", "a.py::TestFilters::test_basic_1d", "", ""},
           {"cargo", "distribution::log_normal::tests::test_pdf", "", ""},
           {"pytest", "a.py::test_round_basic", "round", ""},
           {"pytest", "a.py::test_round_trip", "", ""},
           {"gtest", "GemmTest/1.Small", "gemm", "c128", "TypeParam = std::complex<double>"},
           {"gtest", "Kernels/0.LayerNorm", "layer_norm", "f32", "TypeParam = float"},
           {"gtest", "Sum/2.Small", "sum", "f80", "TypeParam = long double"},
           {"pytest", "a.py::test_op[svd-float32]", "svd", "f32"},
           {"gtest", "MatMulIntegerToFloat.NoBias", "matmul", ""}}) {
    Failure failure{.test = named.test, .runner = named.runner, .parameters = named.parameters};
    apply_dialect(failure);
    const auto dtype = infer_dtypes(failure, {}, {}).of_test;
    EXPECT_EQ(infer_op(failure, {}).name, named.op) << named.test;
    EXPECT_EQ(dtype ? name_of(dtype->dtype) : "", named.dtype) << named.test;
  }
}

TEST(Dtypes, SayWhereTheyCameFrom) {
  const auto source_in = [](const char* log, const char* test) {
    const Report report = analysed(fixture(log));
    return finding_named(report, test).facts.dtype_source;
  };
  EXPECT_EQ(source_in("logs/pytest-numpy.log", "near_zero"), DtypeSource::operands);
  EXPECT_EQ(source_in("written/burn.log", "sum_rule"), DtypeSource::name);
  EXPECT_EQ(source_in("written/burn.log", "hidden_positions"), DtypeSource::default_tolerance);
  EXPECT_EQ(source_in("logs/gtest.log", "near_loop"), DtypeSource::values);
}

TEST(Dtypes, ComeFromArgumentsAndNeverFromEchoedSource) {
  const std::string body =
      "    def test_x(dtype):\n        if dtype == torch.float64:\n>           check()\nE          "
      " KeyError\n";
  EXPECT_EQ(analysed("___ test_x[dtype0] ___\n\nshape = (1, 2), dtype = torch.bfloat16\n\n" + body)
                .findings.at(0)
                .facts.dtype,
            Dtype::bf16);
  EXPECT_EQ(analysed("___ test_x[dtype0] ___\n\n" + body).findings.at(0).facts.dtype, std::nullopt);
}

std::string platform_of(const std::string& header, const std::string& source = "ci.log") {
  const Evidence evidence = evidence_in(header + "\ntest a::b ... FAILED\n", {source});
  return platform_of_run(evidence.runs.at(0), {}).label;
}

TEST(Platforms, ComeFromWhatTheMachineSaysOfItself) {
  EXPECT_EQ(platform_of("##[group]Runner Image\nImage: macos-15-arm64\n##[endgroup]"),
            "macos-arm64");
  EXPECT_EQ(platform_of("##[group]Runner Image\nImage: macos-15\n##[endgroup]"), "macos-x86_64");
  EXPECT_EQ(platform_of("Requested labels: macos-15"), "macos-arm64");
  EXPECT_EQ(platform_of("Requested labels: macos-latest"), "macos");
  EXPECT_EQ(platform_of("Complete job name: test (linux-arm64-t2a-48)"), "linux-arm64");
  EXPECT_EQ(platform_of("platform win32 -- Python 3.12.1, pytest-8.0.0"), "windows");
  EXPECT_EQ(
      platform_of(
          "  Running tests/a.rs (target/i686-unknown-linux-gnu/debug/deps/a-0123456789abcdef)"),
      "linux-i686");
  EXPECT_EQ(platform_of("|   0  NVIDIA A100-SXM4-40GB          On  | 00000000:00:04.0 Off |"),
            "a100");
  EXPECT_EQ(platform_of("", "logs/windows-x86-n2-64.txt"), "windows-x86");
}

TEST(Platforms, StayUnknownWithoutEvidence) {
  EXPECT_EQ(
      platform_of("Downloading nvidia_cudnn_cu12-9.1-py3-none-manylinux2014_x86_64.whl\nInstalled "
                  "NVIDIA H100 support"),
      "");
}

TEST(Platforms, IncludeTheTestsOwnDevice) {
  const Report bazel = analysed(fixture("written/bazel.log"));
  EXPECT_EQ(finding_named(bazel, "xla").facts.platform.label, "x86_64-h100");
  EXPECT_EQ(analysed("FAILED a.py::TestOpsCUDA::test_compare_cpu_add_cuda\n")
                .findings.at(0)
                .facts.platform.accelerator,
            "cuda");
  EXPECT_EQ(analysed("FAILED a.py::test_add_cuda\n", "My rig").findings.at(0).facts.platform.label,
            "My rig");
}

}  // namespace
}  // namespace nearmiss
