"""Reports keep to one screen, and a row is a cause or an edit."""

import re

import pytest
from made_logs import BUG, CALL, RED, ROUNDING, SOURCE_OF_RED, mismatch, pytest_log, word


def off_by(error):
    return (
        "AssertionError:\nNot equal to tolerance rtol=1e-13, atol=0\n\n"
        f"Mismatched elements: 1 / 1 (100%)\nMax absolute difference: {error}\n"
        f"Max relative difference: {error}\n x: array([{1 + error}])\n y: array([1.])"
    )


def crowded(nearmiss):
    """Many files, verdicts, platforms and warnings, all with long names."""
    arguments = []
    for n in range(60):
        long = word(n) * 30
        failures = {
            f"test_{long}_float16": ROUNDING,
            f"test_a{long}": BUG if n % 2 else mismatch(0.5 + n),
            f"test_b{long}": off_by(3e-11 * 1.02**n),
            f"test_c{long}": f"ValueError: {long * 9}",
        }
        log = pytest_log(failures, file=f"tests/test_{long}.py") if n % 9 else "no tests"
        (nearmiss.folder / f"{long}.log").write_text(log)
        arguments += ["--platform", f"machine-{n % 7}", f"{long}.log"]
    return arguments


def test_the_text_keeps_to_80_lines_and_counts_the_rest(nearmiss):
    arguments = crowded(nearmiss)
    text = nearmiss(*arguments).stdout
    assert 60 < text.count("\n") <= 80 and max(map(len, text.splitlines())) <= 100
    headings = ["Looks like a bug", "Unclear", "Rounding", "Not numeric"]
    assert re.findall(f"(?m)^({'|'.join(headings)})", text) == headings
    assert re.search(r"and \d+ more rows with \d+ tests \(--all lists them\)", text)
    assert "more rows" not in nearmiss("--all", *arguments).stdout


def test_the_unfolded_comment_keeps_to_4000_bytes(nearmiss, says):
    comment = nearmiss("comment", "--dry-run", *crowded(nearmiss)).stdout
    unfolded = re.sub(r"(?s)<details.*</details>", "", comment)
    assert 3000 < len(unfolded.encode()) <= 4000 and says(unfolded)


def test_errors_of_one_size_in_several_files_are_one_row(nearmiss, says):
    log = "".join(
        pytest_log({f"test_{word(n)}": off_by(error)}, file=f"test_{word(n)}.py")
        for n, error in enumerate([1.7e-6, 2e-6, 1.9e-6, 3e-3])
    )
    text = " ".join(nearmiss("-", stdin=log.encode()).stdout.split())
    assert says(text)
    assert f"test_{word(3)}.py (" in text


def test_group_by_makes_the_rows(nearmiss):
    log = pytest_log({"test_sin_float16": ROUNDING, "test_cos_float16": ROUNDING}).encode()
    assert nearmiss("-", stdin=log).stdout.count("(f16, 1 test)") == 2
    assert "(f16, 2 tests" in nearmiss("--group-by", "dtype", "-", stdin=log).stdout


@pytest.mark.parametrize("call, is_said", [(CALL, False), ("assert_close(got, want)", True)])
def test_a_default_is_blamed_only_where_the_tests_use_it(nearmiss, call, is_said):
    log = pytest_log({f"test_{word(n)}_float16": ROUNDING for n in range(5)}).replace(CALL, call)
    assert ("share a default" in nearmiss("-", stdin=log.encode()).stdout) == is_said


def test_a_comment_links_each_place_to_the_commit_and_says_what_the_patch_covers(nearmiss, says):
    (nearmiss.folder / "tests").mkdir()
    (nearmiss.folder / "tests/test_ops.py").write_text(SOURCE_OF_RED)
    workflow = {
        "GITHUB_SERVER_URL": "https://github.example",
        "GITHUB_REPOSITORY": "owner/name",
        "GITHUB_RUN_ID": "7",
        "GITHUB_SHA": "abc123",
    }
    arguments = ["comment", "--dry-run", "--root", ".", "-"]
    comment = nearmiss(*arguments, stdin=RED.encode(), env=workflow).stdout
    address = "https://github.example/owner/name/blob/abc123/tests/test_ops.py#L2"
    assert f"[`test_ops.py:2`]({address})" in comment
    assert says(comment)
    assert "](" not in nearmiss(*arguments, stdin=RED.encode()).stdout
