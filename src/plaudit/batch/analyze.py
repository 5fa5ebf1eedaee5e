"""`plaudit analyze`: from a text, a file or standard input to results."""

import logging
import os
import shutil
import sys
import tempfile
from collections.abc import Iterator, Sequence
from contextlib import ExitStack
from dataclasses import astuple, dataclass
from itertools import islice, product
from pathlib import Path
from typing import BinaryIO

from plaudit.api import ModelName, load
from plaudit.batch.progress import report_progress
from plaudit.batch.resume_log import recover_resume_log
from plaudit.bundle.manifest import MANIFEST_FILE, Bundle
from plaudit.config.installation import hash_code
from plaudit.config.settings import Source
from plaudit.data.label_studio import UncertaintySampler, get_config_path
from plaudit.data.ownership import require_replaceable, stage_output
from plaudit.data.results import Result, StatusCounter
from plaudit.data.tables import Layout, open_table
from plaudit.data.writers import check_output_suffix, convert_results, load_results, write_results
from plaudit.errors import PlauditError
from plaudit.inference.rows import Entry, analyze_entries, read_entries
from plaudit.io.files import hash_file
from plaudit.io.sources import open_source

_STDIN, _STDOUT = 0, 1
_RESUME_LOG_BUFFER_BYTES = 8_192  # bounds the finished results that SIGKILL can lose

Inputs = Sequence[tuple[Path | BinaryIO, str]]
"""Each input file or stream, with its name for messages."""

log = logging.getLogger(__name__)


@dataclass(frozen=True)
class AnalyzeOptions:
    """The options of `plaudit analyze`."""

    model: ModelName
    aspects: str | None
    output_path: Path | None
    layout: Layout
    tasks_path: Path | None
    """Where to write the `task_count` least confident results for Label Studio."""
    task_count: int
    force: bool
    """Overwrite outputs that Plaudit did not write. Inputs are never overwritten."""

    @property
    def output_paths(self) -> list[Path]:
        """Every file that the run writes."""
        config_path = self.tasks_path and get_config_path(self.tasks_path)
        return [path for path in (self.output_path, self.tasks_path, config_path) if path]


def analyze_text(text: str, question: str | None, options: AnalyzeOptions) -> None:
    """Analyse one text, and write its result to the output file or standard output."""
    _check_output_paths(options)
    _require_replaceable_outputs(options)
    (result,) = load(options.model).analyze([{"text": text, "question": question}], options.aspects)
    if result["status"] == "failed":
        raise PlauditError(result["error"])
    if options.output_path is None:
        write_results([result], sys.stdout.buffer)
        return
    with (
        stage_output(options.output_path, force=options.force) as temporary_path,
        tempfile.NamedTemporaryFile() as lines,
    ):
        write_results([result], lines)
        convert_results(Path(lines.name), temporary_path, options.output_path.name)


def analyze_file(location: str | None, options: AnalyzeOptions) -> None:
    """Analyse each row at `location`, or of standard input. A run into a file is resumable."""
    _check_output_paths(options)
    output_path, layout = options.output_path, options.layout
    statuses, sampler = StatusCounter(), UncertaintySampler(options.task_count)

    def record_result(result: Result) -> Result:
        statuses.add_result(result)
        if options.tasks_path:
            sampler.add_result(result)
        return result

    with ExitStack() as stack:
        inputs = _open_inputs(location, options, stack)
        files = [source for source, _ in inputs if isinstance(source, Path)]
        # A first pass counts the rows, and finds a malformed file before inference starts.
        total_count = sum(1 for _ in _read_inputs(inputs, layout, verbose=True)) if files else None
        analyzer = load(options.model)

        def write_remaining_results(stream: BinaryIO, completed_count: int = 0) -> None:
            entries = islice(_read_inputs(inputs, layout, verbose=not files), completed_count, None)
            results = analyze_entries(analyzer, entries, options.aspects, completed_count + 1)
            if not stream.isatty():  # progress would interleave with the results
                results = report_progress(results, completed_count, total_count)
            write_results(map(record_result, results), stream)
            statuses.require_success(Source(path=location).name if location else "standard input")

        if output_path is None:
            write_remaining_results(sys.stdout.buffer)
        elif output_path.exists() and not output_path.is_file():  # a pipe or a device
            with output_path.open("wb") as pipe:
                write_remaining_results(pipe)
        else:
            model_name = options.model and analyzer.choose_predictor("").name
            content = [name for _, name in inputs], list(map(hash_file, files))
            # Other code may split the input into other rows, so it must not resume this log.
            job = hash_code(), model_name, content, options.aspects, astuple(layout)
            with stage_output(output_path, force=options.force, resume=True) as temporary_path:
                log_path = temporary_path.with_name("results.jsonl")
                completed_count = recover_resume_log(log_path, job, analyzer)
                for result in load_results(log_path):
                    record_result(result)
                with log_path.open("ab", _RESUME_LOG_BUFFER_BYTES) as stream:
                    write_remaining_results(stream, completed_count)
                convert_results(log_path, temporary_path, output_path.name)
    log.info("%s", statuses.format_summary())
    if options.tasks_path:
        _write_tasks(sampler, options.tasks_path, options.force)


def _write_tasks(sampler: UncertaintySampler, tasks_path: Path, force: bool) -> None:
    config_path = get_config_path(tasks_path)
    with (
        stage_output(config_path, force=force) as temporary_config_path,
        stage_output(tasks_path, force=force) as temporary_tasks_path,
    ):
        task_count = sampler.write_tasks(temporary_tasks_path, temporary_config_path)
    message = "%s tasks for Label Studio are in %s, and their labelling config in %s."
    log.info(message, f"{task_count:,}", tasks_path, config_path)


def _check_output_paths(options: AnalyzeOptions) -> None:
    """Reject an unsupported suffix, a URI, a directory, or one path for two outputs."""
    if options.output_path:
        check_output_suffix(str(options.output_path))
    for path in options.output_paths:
        if path.parts and path.parts[0].endswith(":") and not path.drive:
            raise PlauditError("The output must be a local file. Pass a path, then upload it.")
        if path.is_dir():
            raise PlauditError(f"{path} is a directory. Pass a file path for the output.")
    if len({path.resolve() for path in options.output_paths}) < len(options.output_paths):
        raise PlauditError("--out and --label-studio name the same file. Pass different paths.")


def _require_replaceable_outputs(options: AnalyzeOptions) -> None:
    """Reject an output that is a file of the model, or a file that Plaudit did not write."""
    model_directory = Path(os.path.expanduser(options.model or "")).resolve()
    for path in options.output_paths:
        if options.model and os.path.isfile(model_directory / MANIFEST_FILE):
            name = Path(os.path.relpath(path.resolve(), model_directory)).as_posix()
            if not name.startswith("../") and name in Bundle.open(model_directory).list_files():
                raise PlauditError(f"{path} is a file of the model. Choose another output path.")
        require_replaceable(path, force=options.force)


def _open_inputs(location: str | None, options: AnalyzeOptions, stack: ExitStack) -> Inputs:
    """Open a URI, a file, a directory, a pipe or standard input until `stack` closes.

    The outputs are checked before any input is downloaded or consumed.
    """
    path = Path(os.path.expanduser(location or "-"))
    if location and not os.path.exists(path):
        if "://" not in location:
            raise PlauditError(
                f"{location:.300} does not exist. Check the path, or pass a review with --text."
            )
        _require_replaceable_outputs(options)
        source = Source(path=location)
        files = stack.enter_context(open_source(source))
        return [(file, source.name if len(files) == 1 else file.name) for file in files]
    name = str(path) if location else "standard input"
    if location and (path.is_file() or path.is_dir()):
        files = stack.enter_context(open_source(Source(path=name)))
        _reject_overwritten_inputs([path, *files], options, name)
        _require_replaceable_outputs(options)
        return [(file, str(file)) for file in files]
    _reject_overwritten_inputs([] if location else [_STDIN], options, name)
    _require_replaceable_outputs(options)
    stream = stack.enter_context(path.open("rb")) if location else sys.stdin.buffer
    if options.output_path is None:
        return [(stream, name)]
    # Resumption compares the input's checksum with an earlier run's, which requires a copy.
    copy = stack.enter_context(tempfile.NamedTemporaryFile(prefix="plaudit-"))  # noqa: SIM115
    shutil.copyfileobj(stream, copy)
    copy.flush()
    return [(Path(copy.name), name)]


def _reject_overwritten_inputs(
    sources: Sequence[Path | int], options: AnalyzeOptions, input_name: str
) -> None:
    """Raise if an output, or standard output, is one of `sources` or lies inside one."""
    targets: list[Path | int] = [*options.output_paths, _STDOUT]
    for target, source in product(targets, sources):
        if isinstance(source, Path) and isinstance(target, Path) and source.is_dir():
            if target.resolve().is_relative_to(source.resolve()):
                raise PlauditError(f"{target} is inside the input. Choose another output path.")
        elif os.path.isfile(source) and os.path.isfile(target) and os.path.samefile(source, target):
            name = input_name if target == _STDOUT else target
            raise PlauditError(f"{name} is the input. Choose another output path.")


def _read_inputs(inputs: Inputs, layout: Layout, *, verbose: bool) -> Iterator[Entry]:
    for source, name in inputs:
        with open_table(source, name, layout) as table:
            yield from read_entries(
                table, layout.text_column, verbose=verbose, aspect_column=layout.aspect_column
            )
