"""Extracts code blocks from the documentation, and lists the commands that no test runs."""

import re
import subprocess
from pathlib import Path

from markdown_it import MarkdownIt

ROOT = Path(__file__).parents[2]
PAGES = {path.name: path for path in (ROOT / "README.md", *ROOT.glob("docs/*.md"))}

SKIPPED_COMMANDS = {
    r"^make (run|test)$": "installs into .venv, then trains a real model or runs these tests",
    r"^pip install ": "installs packages",
    r"^(make (papers|sweeps)|cd papers)\b": "downloads corpora and trains for hours",
    r"\bbenchmarks/\w+\.py": "benchmarks a real model",
    r"^(docker|make images) ": "needs a Docker daemon or an image registry",
    r"^kubectl .* (rollout|port-forward) ": "needs a cluster that runs pods",
    r"^plaudit kubeflow submit ": "needs a Kubeflow cluster",
}


def read_blocks(page):
    """Return (language, text) for each fenced block of `page`, a key of PAGES or a path."""
    tokens = MarkdownIt().parse(PAGES.get(page, page).read_text(encoding="utf-8"))
    return [(token.info, token.content) for token in tokens if token.type == "fence"]


def read_samples(page, language):
    """Return the text of each block of `page` that is in `language`."""
    return [text for block_language, text in read_blocks(page) if block_language == language]


def list_commands(page):
    """Return the commands of `page` in order. A Python block becomes one that prints `results`."""
    commands = []
    for language, text in read_blocks(page):
        if language == "sh":
            commands += _split_commands(text)
        elif language == "python":
            commands.append(f"python <<'END'\n{text}import json; print(json.dumps(results))\nEND")
    return commands


def is_left_out(command):
    """Return whether `command` matches a pattern of SKIPPED_COMMANDS."""
    return any(re.search(pattern, command) for pattern in SKIPPED_COMMANDS)


def _split_commands(script):
    """Yield each command of `script`. It ends at the first line that completes its bash syntax."""
    command = ""
    for line in re.sub(r"(?m)(^| +)# .*", "", script).splitlines(keepends=True):
        command += line
        parsed = subprocess.run(["bash", "-n"], input=command.encode(), capture_output=True)
        if command.strip() and not parsed.stderr and not line.endswith("\\\n"):
            yield command.strip()
            command = ""
    assert not command.strip(), f"bash cannot parse {command}"
