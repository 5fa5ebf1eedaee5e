"""Run jobs of the stage graph in this process, for `plaudit train`."""

from collections.abc import Mapping, Sequence
from pathlib import Path

from plaudit.config.settings import Params
from plaudit.pipeline.dependencies import JobId, get_entries, resolve_inputs
from plaudit.pipeline.graph import Job
from plaudit.pipeline.stages import STAGES


class InProcessRunner:
    """Runs each job at most once, after its dependencies, and writes under `root`."""

    def __init__(self, params: Params, root: Path) -> None:
        self.params = params
        self._root = root
        self._finished: dict[JobId, Path] = {}

    def run_job(
        self,
        job_id: JobId,
        inputs: Mapping[str, Sequence[Path]] = {},
        output_directory: Path | None = None,
    ) -> Path:
        """Return the job's main output. `inputs` replace those that other jobs would supply."""
        if job_id not in self._finished:
            stage = STAGES[job_id.stage]
            directories = {
                name: inputs[name] if name in inputs else list(map(self.run_job, jobs))
                for name, jobs in resolve_inputs(self.params, job_id).items()
            }
            outputs = stage.get_output_paths(job_id.name, self._root)
            outputs["out"] = output_directory or outputs["out"]
            outputs.pop("docs", None)  # nobody could open them, and they take a second to render
            entry = get_entries(self.params, stage)[job_id.name]
            parameters = {key: getattr(self.params, key) for key in stage.parameters}
            stage.run_job(Job(job_id.name, entry, directories, outputs, parameters))
            self._finished[job_id] = outputs["out"]
        return self._finished[job_id]
