"""Devices and process groups for single-process and distributed training."""

import os
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from typing import cast

import torch
from torch import distributed

from plaudit.errors import PlauditError
from plaudit.io.console import report_errors


@dataclass(frozen=True)
class Worker:
    """One training process: its device, its rank, and the world size `count`."""

    device: torch.device
    rank: int = 0
    count: int = 1

    @property
    def is_leader(self) -> bool:
        """Whether this process is rank 0."""
        return self.rank == 0

    def broadcast_result[T](self, function: Callable[[], T]) -> T:
        """Call `function` on rank 0 and broadcast its return value to all ranks."""
        results = [function() if self.is_leader else None]
        if self.count > 1:
            distributed.broadcast_object_list(results)
        return cast(T, results[0])


def is_leader() -> bool:
    """Return whether this process is rank 0, also before the process group exists."""
    return os.environ.get("RANK", "0") == "0"


def choose_device(requested: str, processes: int = 1) -> torch.device:
    """Resolve `auto`, `cpu` or `cuda` to a device. Each local process needs a separate GPU."""
    available_count = torch.cuda.device_count()
    required_count = int(os.environ.get("LOCAL_WORLD_SIZE", processes))
    if requested == "cpu" or (requested == "auto" and not torch.cuda.is_available()):
        return torch.device("cpu")
    if not torch.cuda.is_available() or available_count < required_count:
        raise PlauditError(
            f"This run needs {required_count} GPU(s), and PyTorch {torch.__version__} finds "
            f"{available_count}. Provide a GPU and a CUDA build of PyTorch, or train on the CPU."
        )
    return torch.device("cuda", int(os.environ.get("LOCAL_RANK", 0)))


@contextmanager
def join_workers(device: torch.device) -> Iterator[Worker]:
    """Yield this process's `Worker`, within the process group if torchrun launched it."""
    if device.type == "cuda":
        torch.cuda.set_device(device)
    if not distributed.is_torchelastic_launched():
        yield Worker(device)
        return
    distributed.init_process_group("nccl" if device.type == "cuda" else "gloo")
    try:
        yield Worker(device, distributed.get_rank(), distributed.get_world_size())
    finally:
        distributed.destroy_process_group()


def launch_workers(
    count: int, device: str, function: Callable[..., object], *arguments: object
) -> None:
    """Call `function(*arguments)` in `count` local processes, as torchrun would."""
    from torch.distributed.elastic.multiprocessing.errors import ChildFailedError
    from torch.distributed.launcher.api import LaunchConfig, elastic_launch

    choose_device(device, count)
    if count == 1:
        function(*arguments)
        return
    config = LaunchConfig(
        min_nodes=1,
        max_nodes=1,
        nproc_per_node=count,
        run_id="plaudit",
        rdzv_backend="c10d",
        rdzv_endpoint="127.0.0.1:0",
        local_addr="127.0.0.1",
        max_restarts=0,
    )
    try:
        elastic_launch(config, _run_with_error_reporting)(function, *arguments)
    except ChildFailedError:
        raise PlauditError("A training process failed. Its message is above.") from None


def _run_with_error_reporting(function: Callable[..., object], *arguments: object) -> None:
    with report_errors():
        function(*arguments)
