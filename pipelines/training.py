"""The training pipeline: one loop for each section of params.yaml, over Plaudit's stage graph."""

from importlib import import_module

from kfp import dsl

from components.gather import gather
from components.promote import promote as promote_version
from components.resolve import resolve
from plaudit.kubeflow import SECTIONS, STAGES, Resources, Stage, Target

# To change a stage's requests:  RESOURCES["train"] = replace(RESOURCES["train"], memory="16Gi")
RESOURCES = {name: stage.resources for name, stage in STAGES.items()} | {
    "resolve": Resources(uses_s3=True, uses_mlflow=True, cached=False),
    "gather": Resources(memory="512Mi"),
    "promote": Resources(memory="3Gi", uses_mlflow=True, cached=False),
}
PARALLELISM = 4


def build(target: Target) -> dsl.base_component.BaseComponent:
    """Return the pipeline for the images, GPUs and settings of `target`."""

    # A nested pipeline, because KFP's local runner cannot loop over a task's named outputs.
    @dsl.pipeline(name="steps")
    def run_loops(
        datasets: list[str],
        corpora: list[str],
        vectors: list[str],
        experiments: list[str],
        analyzers: list[str],
        students: list[str],
        promotion: str,
        promote: str,
    ):
        job_lists = datasets, corpora, vectors, experiments, analyzers, students
        outputs = {}  # of each stage so far
        gathered = {}  # the inputs from earlier loops, by the names of their producers
        for section, jobs in zip(SECTIONS, job_lists, strict=True):
            stages = [stage for stage in STAGES.values() if section in stage.sections]
            for producers in (names for stage in stages for names in stage.producers.values()):
                is_in_loop = any(stage.name in producers for stage in stages)
                if not is_in_loop and producers not in gathered:
                    gathered[producers] = _add_gather_task(target, producers, outputs)
            # No `name`: a cluster cannot collect the outputs of a named loop.
            with dsl.ParallelFor(jobs, parallelism=target.limit_parallelism(PARALLELISM)) as job:
                tasks = {}
                for stage in stages:
                    tasks[stage.name] = _add_stage_task(target, stage, job, tasks, gathered)
                if "register" in tasks:
                    _add_promote_task(target, tasks["register"], promote, promotion)
            outputs |= {name: task.outputs["out"] for name, task in tasks.items()}

    @dsl.pipeline(name="plaudit-training", display_name="Plaudit training")
    def training(
        experiments: str = "",
        data: str = "",
        params: str = "",
        repository: str = "",
        revision: str = "",
        promote: str = "",
    ):
        """Validate reviews, train and evaluate models on them, and register those in MLflow.

        Args:
            experiments: The experiments, analyzers and students to train, separated by commas. Empty trains all.
            data: The s3:// location of labelled reviews to train on. Empty uses the data that the settings name.
            params: The s3:// location of a params.yaml. Empty uses the repository's, or else the one compiled in.
            repository: The git address of a DVC project, whose params.yaml and data files are then used.
            revision: A branch, tag or commit of the repository. Empty is its default branch.
            promote: The name of a model to offer to the promotion gate, such as reviews. Empty promotes nothing.
        """
        task = resolve(
            experiments=experiments,
            data=data,
            params=params,
            repository=repository,
            revision=revision,
            promote=promote,
            compiled_params=target.params,
        )
        target.configure_task(task, "Resolve data and settings", RESOURCES["resolve"])
        run_loops(promote=promote, **task.outputs).set_display_name("Train and register")

    return training


def _add_stage_task(
    target: Target, stage: Stage, job: str, tasks: dict, gathered: dict
) -> dsl.PipelineTask:
    """Add the stage's component. Its inputs come from this loop's `tasks`, or from `gathered`."""
    arguments = {}
    for name, producers in stage.producers.items():
        local_outputs = [tasks[key].outputs["out"] for key in producers if key in tasks]
        arguments[name] = local_outputs[0] if local_outputs else gathered[producers]
    resources = RESOURCES[stage.name]
    if stage.resources.max_gpu_count:
        arguments["gpus"] = target.count_gpus(resources)
    module_name = stage.name.replace("-", "_")
    task = getattr(import_module(f"components.{module_name}"), module_name)(job=job, **arguments)
    return target.configure_task(task, stage.name.replace("-", " ").capitalize(), resources)


def _add_gather_task(target: Target, producers: tuple[str, ...], outputs: dict) -> dsl.Artifact:
    """Merge the outputs of all iterations of the `producers` into one artifact."""
    collected = [dsl.Collected(outputs[name]) for name in producers]
    task = gather(**dict(zip(("artifacts", "more")[: len(collected)], collected, strict=True)))
    title = f"Gather {' and '.join(producers)}"
    return target.configure_task(task, title, RESOURCES["gather"]).output


def _add_promote_task(target: Target, register: dsl.PipelineTask, name: str, rules: str) -> None:
    """Offer the model of the task `register` to the gate, if it is the one called `name`."""
    with dsl.If(register.outputs["Output"] == name, name="If asked to promote"):
        task = promote_version(name=name, model=register.inputs["model"], rules=rules)
        target.configure_task(task, "Promote", RESOURCES["promote"])
