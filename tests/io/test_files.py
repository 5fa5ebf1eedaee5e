import os
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager, suppress
from pathlib import Path

import pytest

from plaudit.errors import PlauditError
from plaudit.io.files import fill_cache, stage_directory, stage_file

OUTPUT = Path("out")
WRITER = """
from pathlib import Path
from plaudit.io.files import stage_directory

with stage_directory(Path("out")) as directory:
    (directory / "other").touch()
    print("writing", flush=True)
    input()
"""
STOPPED_BETWEEN_RENAMES = """
import os, sys
from pathlib import Path
from plaudit.io.files import stage_directory

def stop(event, arguments):
    if event == "os.rename" and Path(arguments[0]).name == "draft":
        {stop}

sys.addaudithook(stop)
with stage_directory(Path("out")) as directory:
    (directory / "new").touch()
"""


def write_output(name, output_directory=OUTPUT):
    with stage_directory(output_directory) as directory:
        (directory / name).touch()


def list_visible(directory):
    return sorted(name for name in os.listdir(directory) if not name.startswith("."))


@contextmanager
def start_writer():
    pipes = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE}
    with subprocess.Popen([sys.executable, "-c", WRITER], text=True, **pipes) as child:
        assert child.stdout.readline() == "writing\n"
        yield child


def test_stage_directory_replaces_all_old_files():
    write_output("old")
    write_output("new")
    assert (os.listdir(), list_visible(OUTPUT)) == (["out"], ["new"])


@pytest.mark.parametrize("stage", [stage_directory, stage_file])
def test_interrupted_write_leaves_no_files(stage):
    def write_and_interrupt():
        with stage(OUTPUT) as temporary_path:
            temporary_path.touch()
            raise KeyboardInterrupt

    with pytest.raises(KeyboardInterrupt):
        write_and_interrupt()
    assert os.listdir() == []


@pytest.mark.parametrize("has_old_output", [False, True])
def test_killed_writer_changes_nothing_and_next_writer_cleans_up(has_old_output):
    if has_old_output:
        write_output("old")
    with start_writer() as child:
        child.kill()
    assert list_visible(OUTPUT) == ["old"] if has_old_output else not OUTPUT.exists()
    write_output("new")
    assert (os.listdir(), list_visible(OUTPUT)) == (["out"], ["new"])


def test_concurrent_writer_is_rejected_and_first_writer_succeeds():
    with start_writer() as child:
        with pytest.raises(PlauditError, match="Another run is writing out"):
            write_output("rejected")
        child.communicate("\n")
    assert (child.returncode, list_visible(OUTPUT)) == (0, ["other"])


def test_user_file_is_not_deleted():
    write_output("old")
    (OUTPUT / "notes.txt").touch()
    with pytest.raises(PlauditError, match=r"out holds notes\.txt"):
        write_output("new")
    with pytest.raises(PlauditError, match=r"notes\.txt is a file"):
        write_output("new", OUTPUT / "notes.txt")
    assert list_visible(OUTPUT) == ["notes.txt", "old"]


def test_file_added_during_write_is_not_deleted():
    write_output("old")
    with pytest.raises(PlauditError, match="out holds late"), stage_directory(OUTPUT):
        (OUTPUT / "late").touch()
    assert list_visible(OUTPUT) == ["late", "old"]


def test_symlinked_output_remains_symlink():
    Path("disk").mkdir()
    OUTPUT.symlink_to("disk")
    write_output("new")
    assert OUTPUT.is_symlink()
    assert list_visible("disk") == ["new"]


def test_stage_file_renames_after_block():
    path = Path("new/results.jsonl")
    with stage_file(path) as temporary_path:
        temporary_path.write_text("whole")
        assert not path.exists()
    assert (os.listdir("new"), path.read_text()) == ([path.name], "whole")
    with pytest.raises(PlauditError, match="new is a directory"), stage_file(path.parent):
        pass


def test_fifo_is_written_directly():
    os.mkfifo(OUTPUT)
    with stage_file(OUTPUT) as temporary_path:
        assert temporary_path == OUTPUT
    assert OUTPUT.is_fifo()


@pytest.mark.parametrize("stop", ["raise KeyboardInterrupt", "os._exit(9)"])
def test_interruption_between_renames_preserves_old_output(stop):
    write_output("old")
    script = STOPPED_BETWEEN_RENAMES.format(stop=stop)
    assert subprocess.run([sys.executable, "-c", script], capture_output=True).returncode
    with pytest.raises(ZeroDivisionError), stage_directory(OUTPUT):
        raise ZeroDivisionError
    assert (os.listdir(), list_visible(OUTPUT)) == (["out"], ["old"])


def test_corrupt_contents_file_prevents_replacement():
    write_output("old")
    (OUTPUT / ".plaudit").write_text('["ol')
    with pytest.raises(PlauditError, match=r"\.plaudit is damaged"):
        write_output("new")
    assert list_visible(OUTPUT) == ["old"]


def test_racing_writers_never_mix_their_files():
    def write_repeatedly(name):
        for _ in range(40):
            with suppress(PlauditError), stage_directory(OUTPUT) as directory:
                (directory / f"{name}1").touch()
                (directory / f"{name}2").touch()

    with ThreadPoolExecutor() as pool:
        list(pool.map(write_repeatedly, "abc"))
    assert list_visible(OUTPUT) in [[f"{name}1", f"{name}2"] for name in "abc"]


@pytest.mark.parametrize("name", ["part", ".checksums.json"])
def test_cache_is_filled_once_and_refilled_after_corruption(name):
    calls = []

    def write_files(temporary_path):
        calls.append((temporary_path / "part").write_text("whole"))

    with ThreadPoolExecutor() as pool:
        list(pool.map(fill_cache, [OUTPUT] * 3, [write_files] * 3))
    assert len(calls) == 1
    (OUTPUT / name).write_text("wh0le")
    fill_cache(OUTPUT, write_files)
    assert (len(calls), (OUTPUT / "part").read_text()) == (2, "whole")


def test_edited_file_in_an_output_directory_is_kept():
    write_output("mistakes.jsonl")
    (OUTPUT / "mistakes.jsonl").write_text("corrected")
    with pytest.raises(PlauditError, match=r"mistakes\.jsonl was edited"):
        write_output("new")
    assert (OUTPUT / "mistakes.jsonl").read_text() == "corrected"


def test_new_file_is_no_more_readable_than_the_files_it_replaces():
    write_output("old")
    (OUTPUT / "old").chmod(0o600)
    write_output("new")
    assert (OUTPUT / "new").stat().st_mode & 0o777 == 0o600


def test_replaced_file_keeps_its_group_and_gets_a_new_modification_time():
    OUTPUT.touch()
    group = 4242 if os.geteuid() == 0 else max(os.getgroups(), default=os.getegid())
    os.chown(OUTPUT, -1, group)
    os.utime(OUTPUT, (0, 0))
    with stage_file(OUTPUT) as temporary_path:
        temporary_path.touch()
    assert OUTPUT.stat().st_gid == group
    assert OUTPUT.stat().st_mtime > 0
