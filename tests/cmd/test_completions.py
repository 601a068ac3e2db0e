"""The completion scripts, each in its own shell."""

import os
import pty
import subprocess

import pytest


def in_bash(script, line):
    words = " ".join(f"'{word}'" for word in line.split(" "))
    code = f"COMP_WORDS=({words}); COMP_CWORD={line.count(' ')}; _nearmiss; echo ${{COMPREPLY[@]}}"
    return subprocess.check_output(["bash", "-c", f". {script}; {code}"], cwd=script.parent)


def in_fish(script, line):
    command = ["fish", "--no-config", "-c", f"source {script}; complete -C '{line}'"]
    return subprocess.check_output(command, cwd=script.parent)


def in_zsh(script, line):
    """zsh completes only on a terminal, where the finished line is then printed."""
    setup = f"fpath=({script.parent} $fpath); autoload compinit; compinit -u -D; "
    keys = f"{setup}nearmiss() {{ print -r -- $@ >said; }}\n{line}\t\nexit\n"
    ours, theirs = pty.openpty()
    shell = subprocess.Popen(
        ["zsh", "-fi"],
        stdin=theirs,
        stdout=theirs,
        stderr=theirs,
        cwd=script.parent,
        start_new_session=True,
    )
    os.write(ours, keys.encode())
    shell.wait(timeout=60)
    os.close(ours)
    os.close(theirs)
    return (script.parent / "said").read_bytes()


@pytest.mark.parametrize("shell, complete", [("bash", in_bash), ("fish", in_fish), ("zsh", in_zsh)])
@pytest.mark.parametrize(
    "line, word",
    [
        ("nearmiss com", "comment"),
        ("nearmiss fix --rer", "--rerun"),
        ("nearmiss --format ht", "html"),
        ("nearmiss analyze --fail-on sus", "suspect"),
        ("nearmiss fix some", "some.log"),
    ],
)
def test_commands_flags_values_and_files_are_completed(nearmiss, shell, complete, line, word):
    script = nearmiss.folder / "_nearmiss"
    script.write_text(nearmiss("--completions", shell).stdout)
    (nearmiss.folder / "some.log").touch()
    assert word in complete(script, line).decode()
