"""The heads of `onepass` that tag opinion phrases, link them to targets and classify the pairs."""

import torch
from torch import Tensor, nn

from plaudit.models.batches import Batch
from plaudit.models.encoder_model import HeadOutput
from plaudit.tasks import links
from plaudit.tasks.opinions import JointOpinions


class OpinionHeads(nn.Module):
    """One linear head for each opinion output of `task`."""

    def __init__(self, size: int, task: JointOpinions) -> None:
        super().__init__()
        self._columns = task.columns
        self._heads = {name: nn.Linear(size, width) for name, width in task.head_sizes.items()}
        for name, head in self._heads.items():
            self.add_module(name, head)

    def forward(self, states: Tensor) -> tuple[Tensor, ...]:
        """Map `states` (windows, n, size) to each head's output."""
        return tuple(head(states) for head in self.children())

    def compute_head_outputs(
        self, scores: Tensor, phrase_tags: Tensor, batch: Batch
    ) -> list[HeadOutput]:
        """Return the logits and targets of the phrase tags, and of the batch's candidate pairs."""
        pairs, columns, heads = batch["pairs"], self._columns, self._heads
        example_indexes = torch.repeat_interleave(batch["pair_counts"], output_size=len(pairs))
        sums = nn.functional.pad(scores, (0, 0, 1, 0)).cumsum(dim=1)

        def pool_spans(first: Tensor, last: Tensor) -> Tensor:
            span_sums = sums[example_indexes, last] - sums[example_indexes, first]
            return span_sums / (last - first).clamp(min=1)[:, None]

        phrases, targets = pool_spans(*pairs[:, 0:2].T), pool_spans(*pairs[:, 2:4].T)
        is_linked, polarities, categories = pairs[:, 7:].T
        queries, keys = phrases[:, columns["link_queries"]], targets[:, columns["link_keys"]]
        link_logits = links.compute_link_logits(queries, keys, queries.gather(1, pairs[:, 4:7]))
        tag_logits = scores[..., columns["phrase_tag_logits"]]
        outputs = [
            (heads["phrase_tag_logits"], tag_logits.flatten(0, 1), phrase_tags.flatten()),
            # The link logit is linear in the queries, so scaling that head scales the logit.
            (heads["link_queries"], nn.functional.pad(link_logits[:, None], (1, 0)), is_linked),
        ]
        for name, labels in ("opinion_logits", polarities), ("category_logits", categories):
            if name in heads:
                logits = links.compute_class_logits(
                    phrases[:, columns[name]], targets[:, columns[name]]
                )
                outputs.append((heads[name], logits, labels))
        return outputs
