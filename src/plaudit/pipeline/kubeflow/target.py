"""What is fixed when a pipeline is compiled, and how each task is configured for a cluster.

Pods import this module too. There KFP hides its authoring API, so only functions may refer to it.
"""

from collections.abc import Callable
from dataclasses import dataclass
from typing import Any

from kfp import dsl

from plaudit import __version__
from plaudit.pipeline.graph import Resources

IMAGE = f"plaudit:{__version__}"
SECRET = "plaudit"

# Each is optional: without them, boto3 uses the pod's role.
_S3_KEYS = ("AWS_ACCESS_KEY_ID", "AWS_SECRET_ACCESS_KEY", "AWS_DEFAULT_REGION", "AWS_ENDPOINT_URL")
_MLFLOW_KEYS = ("MLFLOW_TRACKING_USERNAME", "MLFLOW_TRACKING_PASSWORD")


def component(function: Callable[..., Any]) -> Any:
    """Decorate `function` as a container step, which installs nothing when it starts."""
    return dsl.component(function, base_image=IMAGE, install_kfp_package=False)


@dataclass(frozen=True)
class Target:
    """The compile options that a pipeline's `build` function receives."""

    params: str
    """The project's params.yaml, as JSON."""
    image: str = IMAGE
    gpu_image: str = f"{IMAGE}-gpu"
    gpus: int = 0
    local: bool = False

    def limit_parallelism(self, parallelism: int) -> int:
        """Return `parallelism`, or 1 under the local runner, where each step uses every core."""
        return 1 if self.local else parallelism

    def count_gpus(self, resources: Resources) -> int:
        """Return the number of GPUs that a task with these `resources` gets."""
        return min(self.gpus, resources.max_gpu_count)

    def configure_task(
        self, task: dsl.PipelineTask, title: str, resources: Resources
    ) -> dsl.PipelineTask:
        """Set a task's title, image, requests, retries and secrets, and return it."""
        from kfp import kubernetes

        gpu_count, cpu_count = self.count_gpus(resources), str(resources.cpu_count)
        task.set_display_name(title).set_container_image(
            self.gpu_image if gpu_count else self.image
        )
        task.set_cpu_request(cpu_count).set_memory_request(resources.memory)
        task.set_caching_options(resources.cached)
        if self.local:
            return task
        task.set_retry(2, backoff_duration="30s", backoff_factor=2)
        # By default, each library starts a thread for every core of the node.
        for variable in "OMP_NUM_THREADS", "LOKY_MAX_CPU_COUNT":
            task.set_env_variable(variable, cpu_count)
        if gpu_count:
            # A constant: for a pipeline parameter KFP omits a field that older backends need.
            task.set_accelerator_type("nvidia.com/gpu").set_accelerator_limit(gpu_count)
            kubernetes.add_toleration(
                task, key="nvidia.com/gpu", operator="Exists", effect="NoSchedule"
            )
        if gpu_count > 1:  # NCCL needs more than a pod's small /dev/shm
            kubernetes.empty_dir_mount(task, "shm", "/dev/shm", medium="Memory")
        if resources.uses_mlflow:
            # Required, or a model would be registered in a store that is deleted with the pod.
            _use_secret_keys(task, "MLFLOW_TRACKING_URI", optional=False)
        if resources.uses_s3 or resources.uses_mlflow:
            checkpoint_keys = ("PLAUDIT_CHECKPOINTS",) if resources.uses_s3 else ()
            mlflow_keys = _MLFLOW_KEYS if resources.uses_mlflow else ()
            _use_secret_keys(task, *_S3_KEYS, *checkpoint_keys, *mlflow_keys, optional=True)
        return task


def _use_secret_keys(task: dsl.PipelineTask, *keys: str, optional: bool) -> None:
    from kfp import kubernetes

    kubernetes.use_secret_as_env(task, SECRET, {key: key for key in keys}, optional=optional)
