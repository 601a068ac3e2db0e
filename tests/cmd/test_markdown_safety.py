"""A fork controls its log. Whatever that holds must be code on the rendered page."""

import json
import subprocess
from html.parser import HTMLParser

import pytest
from made_logs import BUG, ROUNDING, in_own_files, many_tests, pytest_log

OWN_TAGS = set(
    "p h4 strong code pre table thead tbody tr th td ul li details summary sub br".split()
)
ATTACKS = [
    "a|b\\|c\\\\|d",
    "`one``two```three````",
    "\\`",
    "~~~",
    "`" * 90 + "<b>",
    "\n" + "`" * 300 + "\n<b>",
    "@user @org/team #12 GH-12 owner/project#3 :tada: $x$",
    "<img/src=x><script>x</script></code></pre></details></table>",
    "<!-- nearmiss --><!--",
    "[a](https://example.invalid)![b](c)www.example.invalid",
    "__b__**c**~~d~~&lt;",
    "\r::error::x ##[error]y",
    "\x1b]0;title\x07\x1b[2J\x9b2J\u202e\u2028::error::x",
]


class Page(HTMLParser):
    """The Markdown as GitHub's own parser renders it, with raw HTML let through."""

    def __init__(self, markdown):
        super().__init__()
        self.open, self.prose, self.code, self.comments = [], "", "", []
        command = "cmark-gfm --unsafe -e table -e autolink -e strikethrough -e tasklist".split()
        self.feed(subprocess.check_output(command, input=markdown.encode()).decode())
        assert self.open == []

    def handle_starttag(self, tag, attributes):
        assert tag in OWN_TAGS
        assert {name for name, _ in attributes} <= {"class"}
        if tag != "br":
            self.open.append(tag)

    def handle_endtag(self, tag):
        assert self.open.pop() == tag

    def handle_data(self, data):
        if "code" in self.open:
            self.code += data
        else:
            self.prose += data

    def handle_comment(self, data):
        self.comments.append(data)


def hostile_log(text):
    return pytest_log(
        {
            f"test_sin[float16-{text}]": ROUNDING,
            f"test_matmul[float16-{text}]": f"{BUG}\n{text}",
            f"test_parse[{text}]": f"ValueError: {text}\n{text}\n```\n{text}",
        },
        file=f"tests/{text.split()[0]}/test_ops.py",
    )


def with_every_name_replaced(report, text):
    """A saved report is an input too, and any of its strings can be anything."""
    for run in report["evidence"]["runs"]:
        run |= {"source": text, "job": text, "label": text + run["label"], "warnings": [text]}
        for failure in run["failures"]:
            failure |= {"suite": text, "test": failure["test"] + text}
    report["evidence"]["errors"] = [text]
    return json.dumps(report)


@pytest.fixture(params=ATTACKS, ids=range(len(ATTACKS)))
def inputs(request, nearmiss, tmp_path):
    text = f"EVIL{request.param}EVIL"
    (tmp_path / "ci.log").write_text(hostile_log(text))
    report = nearmiss.report("--platform", "one", "ci.log", "--platform", "two", "ci.log")
    (tmp_path / "saved.json").write_text(with_every_name_replaced(report, f"{text}\n\n{text}"))
    return ["ci.log", "saved.json"]


def test_log_text_is_only_ever_code(nearmiss, inputs):
    for name in inputs:
        body = nearmiss("comment", "--dry-run", name).stdout
        page = Page(body)
        assert "EVIL" in page.code
        assert "EVIL" not in page.prose
        assert not set("@#$|`") & set(page.prose)
        assert page.comments == [" nearmiss "]
        assert body.count("<!-- nearmiss") == 1


def test_no_format_holds_a_workflow_command_or_an_escape_sequence(nearmiss, inputs):
    for form in ["text", "markdown", "json", "github"]:
        done = nearmiss("-f", form, *inputs)
        output = done.stdout + done.stderr
        assert "EVIL" in output
        assert "##[" not in output
        assert not set("\x1b\x07\r") & set(output)
        assert not set("\x9b\u202e") & set(output)
        commands = [line for line in output.split("\n") if line.lstrip().startswith("::")]
        assert all(form == "github" and "title=" in command for command in commands)


def test_a_bar_does_not_move_a_tables_cells(nearmiss):
    log = pytest_log({"test_sin_float16": ROUNDING}, file="a|b.py")
    page = Page(nearmiss("-f", "markdown", stdin=log.encode()).stdout.split("<details>")[0])
    assert "a|b.py:2" in page.code and page.prose.split()[-1] == "5x"


def test_a_shortened_comment_leaves_nothing_open(nearmiss, says):
    body = nearmiss("comment", "--dry-run", stdin=in_own_files(many_tests(200)).encode()).stdout
    assert says(Page(body).prose)


def test_the_step_summary_keeps_within_the_room_that_is_left(nearmiss, tmp_path, says):
    summary = tmp_path / "summary.md"
    summary.write_text("x" * (2**20 - 5000))
    log = in_own_files(many_tests(200)).encode()
    nearmiss("--step-summary", stdin=log, env={"GITHUB_STEP_SUMMARY": str(summary)})
    assert summary.stat().st_size <= 2**20
    assert says(summary.read_text())
