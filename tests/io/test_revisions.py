from pathlib import Path

from dvc.repo import Repo

from plaudit.io import revisions

NAMES = "a1.csv", "a[1].csv", "b1/c1.csv", "b[1]/c1.csv", "b[1]/d/c[1].csv"


def test_download_revision_does_not_treat_name_as_glob(shell, tmp_path):
    for name in (f"{tracker}/{file_name}" for tracker in ("git", "dvc") for file_name in NAMES):
        Path(name).parent.mkdir(parents=True, exist_ok=True)
        Path(name).write_text(name)
    shell("git", "init")
    with Repo.init() as repository:
        repository.add("dvc")
    shell("git", "add", "--all")
    shell("git", "commit", "--message", "Track the data")

    for tracker in "git", "dvc":
        file, directory = (
            revisions.download_revision(
                str(tmp_path), "HEAD", f"{tracker}/{name}", Path("to", tracker)
            )
            for name in ("a[1].csv", "b[1]")
        )
        assert file.read_text() == f"{tracker}/a[1].csv"
        copies = {
            path.relative_to(directory.parent): path.read_text() for path in directory.rglob("*.*")
        }
        assert copies == {Path(name): f"{tracker}/{name}" for name in NAMES[3:]}
