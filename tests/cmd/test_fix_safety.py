"""`nearmiss fix` loses nothing that it did not write, and no command hangs it."""

import os
import pty
import resource
import select
import signal
import subprocess
import termios
import time
from pathlib import Path

import pytest
from test_fix_rerun import HEAD, PYTEST, TWO_ASSERTIONS, place, rerun

SOURCE = HEAD + TWO_ASSERTIONS
# It ignores signals, and so does a child that has left its process group and its session.
STUBBORN = "trap '' INT TERM HUP; (setsid sleep 100 & echo $! >pid.new; mv pid.new pid); sleep 100"
needs_root = pytest.mark.skipif(os.geteuid() != 0, reason="only root can give a file away")


def once_edited(command):
    return f"if grep -q 5e-15 test_it.py; then {command}; fi; {PYTEST}"


def default_signals():
    resource.setrlimit(resource.RLIMIT_CORE, (0, 0))
    for number in (signal.SIGINT, signal.SIGQUIT, signal.SIGHUP):
        signal.signal(number, signal.SIG_DFL)


def wait_for(file, is_running):
    while is_running() and not file.exists():
        time.sleep(0.02)


def has_ended(pid_file):
    return not Path("/proc", pid_file.read_text().strip()).exists()


@pytest.fixture
def file(nearmiss):
    return place(nearmiss, TWO_ASSERTIONS)


@pytest.fixture
def log(nearmiss, file):
    subprocess.run(f"{PYTEST} >red.log", shell=True, cwd=nearmiss.folder, check=False)
    return nearmiss.folder / "red.log"


def test_taking_a_round_back_keeps_what_was_saved_meanwhile(nearmiss, file, says):
    save = "sed -i '1i # above' test_it.py; echo '# below' >>test_it.py; exit 1"
    assert says(rerun(nearmiss, command=once_edited(save)))
    assert file.read_text() == f"# above\n{SOURCE}# below\n"


def test_a_file_whose_edited_line_was_changed_is_left_and_the_line_is_named(nearmiss, file, says):
    said = rerun(nearmiss, command=once_edited("sed -i s/5e-15/7e-15/ *.py; exit 1"), status=2)
    assert says(said)
    assert file.read_text() == SOURCE.replace("1e-15", "7e-15", 1)


def test_earlier_rounds_are_found_again_below_statements_that_were_added(nearmiss, says):
    body = TWO_ASSERTIONS + "    assert_allclose(-X, X)\n"
    file = place(nearmiss, body)
    save = "grep -q MINE test_it.py || sed -i '3a MINE = 1' test_it.py"
    assert says(rerun(nearmiss, command=once_edited(save)))
    assert file.read_text() == HEAD + "MINE = 1\n" + body


@pytest.mark.parametrize("name", ["INT", "TERM", "HUP", "QUIT", "USR1", "ALRM", "ABRT", "KILL"])
def test_every_signal_stops_the_command_and_takes_the_open_round_back(nearmiss, file, name, says):
    number = signal.Signals["SIG" + name]
    sleeps = STUBBORN if name in ("INT", "KILL") else "echo $$ >pid.new; mv pid.new pid; sleep 100"
    process = subprocess.Popen(
        [nearmiss.program, "fix", "--write", "--rerun", once_edited(sleeps)],
        cwd=nearmiss.folder,
        env=nearmiss.environment,
        stderr=subprocess.PIPE,
        text=True,
        preexec_fn=default_signals,
    )
    wait_for(nearmiss.folder / "pid", lambda: process.poll() is None)
    process.send_signal(number)
    assert says(process.communicate(timeout=60)[1])
    assert process.returncode == -number or name == "ABRT"  # A sanitizer may catch that one.
    assert file.read_text() == SOURCE
    assert has_ended(nearmiss.folder / "pid")
    assert [path.name for path in nearmiss.folder.glob("test_it*")] == ["test_it.py"]


def test_a_command_is_killed_at_its_time_limit(nearmiss, file, log, says):
    said = rerun(nearmiss, log, "--time-limit", 1, command=STUBBORN, status=2)
    assert says(said)
    assert file.read_text() == SOURCE and has_ended(nearmiss.folder / "pid")


@pytest.mark.parametrize("typed", [b"yes\n", b"\x03"])
def test_a_prompt_on_the_terminal_is_answered_or_interrupted(nearmiss, typed):
    (nearmiss.folder / "green.log").write_text("test result: ok. 1 passed; 0 failed\n")
    ask = "stty -echo <&3; trap '' INT; touch asked; read -r answer <&3; stty echo <&3"
    command = f'exec 3</dev/tty; {ask}; [ "$answer" = yes ] && cat green.log'
    pid, terminal = pty.fork()
    if pid == 0:
        default_signals()
        os.chdir(nearmiss.folder)
        arguments = [nearmiss.program, "fix", "--write", "--rerun", command]
        os.execve(nearmiss.program, arguments, nearmiss.environment)
    wait_for(nearmiss.folder / "asked", lambda: os.waitpid(pid, os.WNOHANG)[0] == 0)
    os.write(terminal, typed)
    said = b""
    while b"written in" not in said and select.select([terminal], [], [], 60)[0]:
        said += os.read(terminal, 4096)
    assert termios.tcgetattr(terminal)[3] & termios.ECHO
    status = os.waitstatus_to_exitcode(os.waitpid(pid, 0)[1])
    assert status == (0 if typed == b"yes\n" else -signal.SIGINT)


def test_a_written_file_keeps_its_hard_links(nearmiss, file, log):
    os.link(file, nearmiss.folder / "twin")
    assert "1 edit written" in nearmiss("fix", "--write", log).stderr
    assert "5e-15" in file.read_text() and file.samefile(nearmiss.folder / "twin")


@needs_root
def test_a_written_file_keeps_its_owner(nearmiss, file, log):
    os.chown(file, 1234, 4321)
    assert "1 edit written" in nearmiss("fix", "--write", log).stderr
    assert (file.stat().st_uid, file.stat().st_gid) == (1234, 4321)


def test_a_read_only_file_is_declined_but_gets_its_patch(nearmiss, file, log, says):
    file.chmod(0o444)
    assert says(nearmiss("fix", "--write", log).stderr)
    assert file.read_text() == SOURCE
    assert "5e-15" in nearmiss("fix", log).stdout


@pytest.mark.parametrize("is_linked", [False, True])
def test_a_write_that_fails_is_not_called_written(nearmiss, file, log, is_linked):
    if is_linked:
        os.link(file, nearmiss.folder / "twin")
    done = subprocess.run(
        [nearmiss.program, "fix", "--write", log],
        cwd=nearmiss.folder,
        capture_output=True,
        text=True,
        preexec_fn=lambda: resource.setrlimit(resource.RLIMIT_FSIZE, (20, 20)),
    )
    assert done.returncode == 2 and "0 edits written" in done.stderr and "→" not in done.stderr
    assert file.read_text() == SOURCE


def test_the_root_has_its_own_configuration(nearmiss, file, log):
    project = nearmiss.folder / "project"
    project.mkdir()
    file.rename(project / file.name)
    (nearmiss.folder / ".nearmiss.toml").write_text("margin = 1.25\n")
    assert "5e-15" in nearmiss("fix", "--root", project, log).stdout
    (project / ".nearmiss.toml").write_text("max_loosening = 2\n")
    assert nearmiss("fix", "--root", project, log).stdout == ""
