"""The batch scoring pipeline, for files that are too large for one machine."""

from kfp import dsl

from components.delete_shards import delete_shards
from components.merge import merge
from components.pin_model import pin_model
from components.score import score
from components.shard import shard
from plaudit.kubeflow import Resources, Target

# Nothing is cached: the file and the alias may both change behind the same parameters.
S3_STEP = Resources(uses_s3=True, cached=False)
MLFLOW_STEP = Resources(uses_mlflow=True, cached=False)
SCORING_STEP = Resources(cpu_count=2, uses_mlflow=True, cached=False)
PARALLELISM = 16


def build(target: Target) -> dsl.base_component.BaseComponent:
    """Return the pipeline for the image of `target`."""

    # A nested pipeline, because KFP's local runner cannot pass a task's output into a loop.
    @dsl.pipeline(name="steps")
    def score_all(reviews: str, output: str, model: str, rows_per_shard: int, text_column: str):
        task = shard(
            reviews=reviews,
            output=output,
            rows_per_shard=rows_per_shard,
            text_column=text_column,
            run_id=dsl.PIPELINE_JOB_ID_PLACEHOLDER,
        )
        outputs = target.configure_task(task, "Shard", S3_STEP).outputs
        shards, files = outputs["Output"], outputs["files"]

        # No `name`: a cluster cannot collect the outputs of a named loop.
        with dsl.ParallelFor(
            shards, parallelism=target.limit_parallelism(PARALLELISM)
        ) as description:
            task = score(shard=description, model=model, files=files)
            scored = target.configure_task(task, "Score", SCORING_STEP).output

        task = merge(shards=shards, model=model, output=output, scored=dsl.Collected(scored))
        target.configure_task(task, "Merge", S3_STEP)

    @dsl.pipeline(name="plaudit-scoring", display_name="Plaudit batch scoring")
    def scoring(
        reviews: str = "data/starter/english.jsonl",
        output: str = "",
        model: str = "models:/reviews@champion",
        rows_per_shard: int = 50_000,
        text_column: str = "",
    ):
        """Analyse a file of reviews in parallel shards, with one version of a registered model.

        Args:
            reviews: The s3:// location of CSV, Excel, JSON, Parquet or text. The default is the starter data.
            output: The s3:// location for the results: JSON Lines, or CSV or Parquet by its suffix. Empty keeps them only as the last step's artifact.
            model: A registry URI. An alias is resolved to a version once, at the start.
            rows_per_shard: How many reviews each scoring step takes.
            text_column: The column that holds the review. Empty finds it.
        """
        cleanup = delete_shards(output=output, run_id=dsl.PIPELINE_JOB_ID_PLACEHOLDER)
        with dsl.ExitHandler(
            target.configure_task(cleanup, "Delete shards", S3_STEP), name="Scoring"
        ):
            version = target.configure_task(
                pin_model(model=model), "Pin the model", MLFLOW_STEP
            ).output
            task = score_all(
                reviews=reviews,
                output=output,
                model=version,
                rows_per_shard=rows_per_shard,
                text_column=text_column,
            )
            task.set_display_name("Score the reviews")

    return scoring
