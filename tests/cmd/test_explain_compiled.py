"""`nearmiss explain` with the real cargo, GoogleTest and CMake, and with a compiled extension."""

import subprocess

from checkout import Checkout, blamed
from conftest import PYTEST

RUST = """#![deny(warnings)]

pub fn ratio(pressure: f64) -> f64 {
    pressure / standard()
}

pub fn total(values: &[f64]) -> f64 {
    values.iter().sum()
}

pub fn third(x: f32) -> f32 {
    x / 3.0
}

fn standard() -> f64 {
    101325.0
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn of_ratio() {
        let value = ratio(90000.0);
        assert!((value - 0.888230940044).abs() < 1e-9, "{} vs {}", value, 0.888230940044);
    }

    #[test]
    fn of_total() {
        assert_eq!(total(&[0.1, 0.2]), 0.30000000000000004);
        assert_eq!(total(&[0.1, 0.2, 0.3]), 0.6000000000000001);
    }

    #[test]
    fn of_third() {
        assert_eq!(third(1.0), 0.33333334);
    }
}
"""
C = """double ratio(double pressure) {
  return pressure / 101325.0;
}

double total(double a, double b, double c) {
  return a + b + c;
}
"""
GTEST = """#include <gtest/gtest.h>
extern "C" double ratio(double), total(double, double, double);
TEST(Air, Ratio) { EXPECT_NEAR(ratio(90000), 0.888230940044, 1e-9); }
TEST(Air, Total) { EXPECT_NEAR(total(0.1, 0.2, 0.3), 0.6000000000000001, 1e-17); }
"""
CMAKE = """cmake_minimum_required(VERSION 3.20)
project(air C CXX)
add_executable(air_test air.c air_test.cc)
target_link_libraries(air_test gtest_main gtest pthread)
enable_testing()
add_test(NAME air COMMAND air_test)
"""


def rules(failures):
    return {name: it["grounds"][0]["rule"] for name, it in failures.items()}


def test_cargo_gets_its_noise_from_the_base_and_a_rename_that_does_not_build_is_passed_over(
    nearmiss,
):
    checkout = Checkout(nearmiss)
    checkout.write("Cargo.toml", "[package]\nname = 'air'\nversion = '0.1.0'\nedition = '2021'\n")
    checkout.write("src/lib.rs", RUST)
    checkout.commit()
    checkout.edit(
        "src/lib.rs",
        ("/ standard()", "/ sea_level()"),
        ("fn standard()", "fn sea_level()"),
        ("101325.0", "101325.001"),
        ("iter().sum()", "iter().rev().sum()"),
        ("x / 3.0", "x * 0.3333"),
    )
    shared = checkout.outside / "target"
    failures = checkout.explain(
        command=["cargo", "test", "--offline"], env={"CARGO_TARGET_DIR": str(shared)}
    )
    assert blamed(failures) == {
        "of_ratio": ["src/lib.rs:15", "src/lib.rs:4"],
        "of_total": ["src/lib.rs:8"],
        "of_third": ["src/lib.rs:12"],
    }
    assert rules(failures) == {
        "of_ratio": "beyond_noise",
        "of_total": "within_noise",
        "of_third": "beyond_noise",
    }
    assert not shared.exists()


def test_a_cmake_build_of_the_checkout_goes_on_in_the_copy_with_the_recorder(nearmiss, says):
    checkout = Checkout(nearmiss)
    for name, text in {"air.c": C, "air_test.cc": GTEST, "CMakeLists.txt": CMAKE}.items():
        checkout.write(name, text)
    checkout.commit()
    checkout.edit("air.c", ("101325.0", "101325.001"), ("a + b + c", "a + (b + c)"))
    subprocess.run(
        "cmake -B build -G Ninja && ninja -C build", shell=True, cwd=checkout.root, check=True
    )

    failures = checkout.explain(
        command=["cmake --build build && ctest --test-dir build --output-on-failure"]
    )
    assert blamed(failures) == {"Air.Ratio": ["air.c:2"], "Air.Total": ["air.c:6"]}
    assert rules(failures) == {"Air.Ratio": "beyond_noise", "Air.Total": "within_noise"}
    assert failures["Air.Total"]["location"]["file"] == f"{checkout.root}/air_test.cc"

    assert says(checkout.refusal(command=["build/air_test"]))


def test_an_extension_must_be_built_by_the_command(nearmiss, says):
    checkout = Checkout(nearmiss)
    checkout.write("air.c", C)
    checkout.write(
        "test_air.py",
        "import ctypes, pytest\n\ndef test_ratio():\n    ratio = ctypes.CDLL('./air.so').ratio\n"
        "    ratio.restype = ctypes.c_double\n"
        "    assert ratio(ctypes.c_double(90000)) == pytest.approx(0.888230940044)\n",
    )
    checkout.commit()
    checkout.edit("air.c", ("101325.0", "101300.0"))
    build = "cc -shared -fPIC air.c -o air.so"
    subprocess.run(build, shell=True, cwd=checkout.root, check=True)
    assert says(checkout.refusal())
    assert blamed(checkout.explain(command=[f"{build} && {' '.join(PYTEST)}"])) == {
        "test_ratio": ["air.c:2"]
    }


def test_a_header_is_blamed_though_the_makefile_does_not_know_of_it(nearmiss):
    checkout = Checkout(nearmiss)
    checkout.write("a.h", "#define STANDARD 101325.0\n")
    checkout.write("air.c", '#include "a.h"\n' + C.replace("101325.0", "STANDARD"))
    checkout.write("air_test.cc", GTEST)
    checkout.write("Makefile", "run: air.o air_test.o\n\t$(CXX) $^ -lgtest_main -lgtest -o $@\n")
    checkout.commit()
    checkout.edit("a.h", ("101325.0", "101300.0"))
    checkout.edit("air.c", ("a + b + c", "b + a + c"))
    assert blamed(checkout.explain(command=["make && ./run"])) == {"Air.Ratio": ["a.h:1"]}


def test_the_tests_that_a_crash_cuts_off_are_blamed_on_no_harmless_hunk(nearmiss):
    checkout = Checkout(nearmiss)
    gap = "\n" * 9
    checkout.write(
        "a.c",
        f"int guard(void) {{ return 1; }}{gap}double one(void) {{ return 1.5; }}{gap}"
        "double two(void) { return 2.5; }\n",
    )
    # The first bug crashes the program, unless the harmless change is there too.
    checkout.write(
        "a_test.cc",
        '#include <gtest/gtest.h>\nextern "C" { int guard(); double one(), two(); }\n'
        "TEST(A, One) {\n  EXPECT_NEAR(one(), 1.5, 1e-9);\n"
        "  if (one() != 1.5 && guard() == 1) abort();\n}\n"
        "TEST(A, AlsoOne) { EXPECT_NEAR(one() * 2, 3, 1e-9); }\n"
        "TEST(A, Two) { EXPECT_NEAR(two(), 2.5, 1e-9); }\n",
    )
    checkout.write("Makefile", "run: a.o a_test.o\n\t$(CXX) $^ -lgtest_main -lgtest -o $@\n")
    checkout.commit()
    checkout.edit("a.c", ("return 1;", "return 2;"), ("1.5", "1.51"), ("2.5", "2.51"))
    found = blamed(checkout.explain(command=["make && ./run"]))
    assert (found["A.AlsoOne"], found["A.Two"]) == (["a.c:10"], ["a.c:19"])
