import re
import subprocess


def test_the_man_page_renders_cleanly_and_has_every_option(nearmiss):
    rendered = subprocess.run(
        ["groff", "-man", "-ww", "-Tascii", "-P-cbou"],
        input=nearmiss("--man-page").stdout,
        capture_output=True,
        text=True,
    )
    assert (rendered.returncode, rendered.stderr) == (0, "")
    assert "nearmiss record [OPTION...] -o FILE -- COMMAND..." in rendered.stdout
    assert "nearmiss audit [OPTION...] RECORD..." in rendered.stdout
    for command in ["analyze", "comment", "fix"]:
        assert f"nearmiss {command} [" in rendered.stdout
        options = set(re.findall(r"--[a-z-]+", nearmiss(command, "--help").stdout))
        assert len(options) > 5
        assert options <= set(re.findall(r"--[a-z-]+", rendered.stdout))
