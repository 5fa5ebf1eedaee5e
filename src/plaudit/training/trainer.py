"""Optimisation steps with Adam, mixed precision, DDP and an EMA of the weights."""

from collections.abc import Collection, Iterator, Sequence
from contextlib import contextmanager, nullcontext
from typing import Any

import torch
from torch import Tensor, distributed, nn
from torch.optim.swa_utils import get_ema_multi_avg_fn

from plaudit.config.settings import TrainingSettings
from plaudit.errors import PlauditError
from plaudit.models.base import Model
from plaudit.models.batches import Batch, Features, collate_batch
from plaudit.training.workers import Worker

_PRECISIONS = {"fp32": torch.float32, "bf16": torch.bfloat16, "fp16": torch.float16}


class _LossModule(nn.Module):
    """Exposes `compute_loss` as `forward`, the only method whose gradients DDP synchronises."""

    def __init__(self, model: Model) -> None:
        super().__init__()
        self.model = model

    def forward(self, batch: Batch) -> Tensor:
        return self.model.compute_loss(batch)


class Trainer:
    """Holds a model's optimiser, gradient scaler and exponential moving average (EMA)."""

    def __init__(self, model: Model, worker: Worker) -> None:
        self._model, self._worker = model.to(worker.device), worker
        # cuDNN's attention recompiles for each batch shape, which costs more than the step.
        torch.backends.cuda.enable_cudnn_sdp(False)
        self._loss: nn.Module = _LossModule(model)
        if worker.count > 1:
            for tensor in model.state_dict().values():  # includes the frozen word vectors
                distributed.broadcast(tensor, 0)
            self._loss = nn.parallel.DistributedDataParallel(self._loss, broadcast_buffers=False)
        groups: dict[float, list[Tensor]] = {}
        for name, weight in model.named_parameters():
            if weight.requires_grad:
                groups.setdefault(model.get_learning_rate(name), []).append(weight)
        self._base_rates = list(groups)
        self._parameters = [weight for group in groups.values() for weight in group]
        # The EMA also covers the running statistics of batch normalisation.
        buffers = [tensor for tensor in model.buffers() if tensor.dtype == torch.float32]
        self._model_tensors = [*self._parameters, *buffers]
        self._ema_tensors = [tensor.detach().clone() for tensor in self._model_tensors]
        self._optimizer = torch.optim.Adam(
            [{"params": group} for group in groups.values()],
            weight_decay=model.settings.weight_decay,
            fused=True,
        )
        self._dtype = _choose_precision(model, worker.device)
        self._scaler = torch.GradScaler(worker.device.type, enabled=self._dtype == torch.float16)
        self._step_count = 0

    def run_epoch(self, batches: Collection[Sequence[Features]]) -> float:
        """Run one optimiser step per batch, and return the mean loss over all ranks."""
        self._model.train()
        total_steps = len(batches) * self._model.settings.epochs
        loss = torch.stack([self._run_step(examples, total_steps) for examples in batches]).mean()
        if self._worker.count > 1:
            distributed.all_reduce(loss)
        if not loss.isfinite():
            raise PlauditError("Training diverged. Lower `learning_rate`, or set `clip_norm`.")
        return float(loss) / self._worker.count

    def _run_step(self, examples: Sequence[Features], total_steps: int) -> Tensor:
        settings, worker = self._model.settings, self._worker
        # Ranks share each batch, so that the world size does not change the gradient.
        # A rank without examples must still join the all-reduce, and does so with weight 0.
        local_batch = examples[worker.rank :: worker.count]
        weight = worker.count / _count_targets(examples) if local_batch else 0
        *micro_batches, last_micro_batch = self._model.split_batch(local_batch or examples[:1])
        self._optimizer.zero_grad()
        # Ranks may have different numbers of micro-batches, so only the last one synchronises.
        with getattr(self._loss, "no_sync", nullcontext)():
            loss = sum(self._accumulate_gradients(part, weight) for part in micro_batches)
        loss = self._accumulate_gradients(last_micro_batch, weight) + loss
        if settings.clip_norm:
            self._scaler.unscale_(self._optimizer)
            nn.utils.clip_grad_norm_(self._parameters, settings.clip_norm)
        for group, rate in zip(self._optimizer.param_groups, self._base_rates, strict=True):
            group["lr"] = _schedule_learning_rate(rate, settings, self._step_count, total_steps)
        self._scaler.step(self._optimizer)
        self._scaler.update()
        self._step_count += 1
        # EMA warm-up: a low initial decay lets the average leave the random initialisation.
        ema_decay = min(settings.averaging, self._step_count / (self._step_count + 9))
        get_ema_multi_avg_fn(ema_decay)(self._ema_tensors, self._model_tensors, self._step_count)
        return loss

    def _accumulate_gradients(self, examples: Sequence[Features], weight: float) -> Tensor:
        """Backpropagate a micro-batch in which each target has `weight`, and return its loss."""
        device = self._worker.device
        batch = collate_batch(examples, device)
        with torch.autocast(device.type, self._dtype, enabled=self._dtype != torch.float32):
            loss: Tensor = weight * _count_targets(examples) * self._loss(batch)
        self._scaler.scale(loss).backward()
        return loss.detach().float()

    @contextmanager
    def use_ema_weights(self) -> Iterator[None]:
        """Give the model its EMA weights for the duration of the context."""
        self._swap_ema()
        try:
            yield
        finally:
            self._swap_ema()

    @torch.no_grad()
    def _swap_ema(self) -> None:
        for weight, average in zip(self._model_tensors, self._ema_tensors, strict=True):
            current = weight.clone()
            weight.copy_(average)
            average.copy_(current)

    def copy_weights(self) -> dict[str, Tensor]:
        """Return a CPU copy of the model's state, without the frozen float16 word vectors."""
        return {
            name: tensor.to("cpu", copy=True)
            for name, tensor in self._model.state_dict().items()
            if tensor.dtype != torch.float16
        }

    def state_dict(self) -> dict[str, Any]:
        """Return the state that is needed to resume training."""
        return {
            "weights": self.copy_weights(),
            "ema": self._ema_tensors,
            "optimizer": self._optimizer.state_dict(),
            "scaler": self._scaler.state_dict(),
            "steps": self._step_count,
        }

    def load_state_dict(self, state: dict[str, Any]) -> None:
        """Resume from a result of `state_dict`."""
        self._model.load_state_dict(state["weights"], strict=False)
        self._ema_tensors = [tensor.to(self._worker.device) for tensor in state["ema"]]
        self._optimizer.load_state_dict(state["optimizer"])
        self._scaler.load_state_dict(state["scaler"])
        self._step_count = state["steps"]


def _schedule_learning_rate(
    rate: float, settings: TrainingSettings, step: int, total_steps: int
) -> float:
    """Return `rate` at `step`, after linear warm-up and decay, and inverse-time decay."""
    if settings.warmup:
        progress = (step + 0.5) / total_steps
        rate *= max(min(progress / settings.warmup, (1 - progress) / (1 - settings.warmup)), 0)
    return rate / (1 + settings.learning_rate_decay * step)


def has_native_bfloat16() -> bool:
    """Return whether the CPU has AVX-512 BF16 instructions."""
    return bool(torch.cpu._is_avx512_bf16_supported())


def _choose_precision(model: Model, device: torch.device) -> torch.dtype:
    if model.settings.precision != "auto":
        return _PRECISIONS[model.settings.precision]
    if device.type == "cpu":
        # In a small model, compiling kernels for each batch shape costs more than bfloat16 saves.
        return torch.bfloat16 if model.is_matrix_bound and has_native_bfloat16() else torch.float32
    has_bfloat16 = torch.cuda.is_bf16_supported(including_emulation=False)
    return torch.bfloat16 if has_bfloat16 else torch.float16


def _count_targets(examples: Sequence[Features]) -> int:
    return sum(len(example["targets"]) for example in examples)
