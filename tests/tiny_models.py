"""Small builds of every model and ablation, and a few reviews with explicit dependency trees."""

from itertools import accumulate

import pytest
import torch
from tiny_encoder import get_tiny_encoder

from plaudit.models import get_model_class
from plaudit.models.base import MultiTaskModel
from plaudit.models.batches import collate_batch
from plaudit.models.layers.embedding import UNKNOWN_ID
from plaudit.records import Aspect, Opinion, Review, Sentence
from plaudit.tasks import get_task

TINY = "the tiny encoder"
SIZES = {
    "asgcn": {"vector_size": 6, "hidden": 8},
    "dtda": {"vector_size": 6, "hidden": 5, "position_size": 3, "attention_size": 12},
    "cia-crf": {"vector_size": 6, "hidden": 5, "attention_size": 7, "character_size": 3},
    "encoder": {"encoder": TINY, "window": 32},
    "linear": {},
    "onepass": {"encoder": TINY, "window": 32},
    "sliced-gru": {"vector_size": 6, "hidden": 4, "ways": 2, "levels": 2, "window": 8},
    "qa-joint": {"vector_size": 6, "hidden": 4},
}
ABLATIONS = {
    "asgcn": [
        {},
        {"graph": "dt"},
        {"position_weights": False},
        {"aspect_mask": False},
        {"layers": 0},
        {"layers": 0, "aspect_mask": False},
        {"layers": 1},
        {"layers": 3},
    ],
    "dtda": [
        {},
        {"merge": "mean"},
        {"batch_norm": True},
        {"tree_distance": False},
        {"linear_distance": False},
        {"linear_distance": False, "tree_distance": False, "merge": "mean"},
        {"query": "aspect"},
        {"query": "average"},
    ],
    "cia-crf": [
        {},
        {"window": 2},
        {"attention": "global"},
        {"attention": "none", "characters": False},
        {"interactive": False},
        {"characters": False},
        {"interactive": False, "characters": False},
        {"preset": "bert", "encoder": TINY},
        {"preset": "bert-bilstm-crf", "encoder": TINY},
        {"preset": "bert-cia-crf", "encoder": TINY},
    ],
    "encoder": [{"task": "document"}, {"task": "qa"}],
    "onepass": [
        {},
        {"layers": 1},
        {"crf": True},
        {"local_attention": 2},
        {"distance_weights": True},
        {"opinions": True, "categories": ["price", "taste"], "passage_words": 0},
    ],
    "linear": [{"task": "polarity"}, {"task": "document"}, {"task": "qa"}],
    "sliced-gru": [
        {},
        {"truncate": True},
        {"attention": False},
        {"bidirectional": False},
        {"attention": False, "bidirectional": False},
        {"levels": 0},
        {"ways": 3, "levels": 1, "window": 12},
    ],
    "qa-joint": [
        {},
        {"auxiliary_weight": 0},
        {"auxiliary_weight": 0.3},
        {"shared": "none"},
        {"shared": "none", "gated": "question"},
        {"shared": "none", "gated": "answer"},
        {"gated": "none", "auxiliary_weight": 0},
        {"gated": "none", "shared": "bilstm", "auxiliary_weight": 0},
        {"gated": "none", "shared": "lstm", "auxiliary_weight": 0},
    ],
}


def parametrize_variants(*names):
    """Parametrize `name` and `changes` over all ablations of the models `names`."""
    return pytest.mark.parametrize(
        ("name", "changes"),
        [
            pytest.param(name, changes, id=name + "".join(f" {k}={v}" for k, v in changes.items()))
            for name in names
            for changes in ABLATIONS[name]
        ],
    )


def make_review(text, heads, aspects, question="Any good ?"):
    """Create a review from space-separated tokens. `aspects` maps token spans to polarities."""
    words = tuple(text.split())
    starts = tuple(accumulate((len(word) + 1 for word in words[:-1]), initial=0))
    ends = tuple(start + len(word) for start, word in zip(starts, words, strict=True))
    labelled_aspects = tuple(
        Aspect(" ".join(words[first:last]), starts[first], ends[last - 1], polarity)
        for (first, last), polarity in aspects.items()
    )
    last_word = starts[-1], ends[-1]
    opinions = tuple(
        Opinion.from_spans(text, last_word, aspect.span, aspect.polarity, "taste")
        for aspect in labelled_aspects
    )
    return Review(
        text,
        text,
        labelled_aspects,
        labelled_aspects[0].polarity,
        question=question,
        sentences=(Sentence(words, starts, ends, tuple(heads)),),
        question_words=tuple(question.split()),
        opinions=opinions,
    )


ONE_TOKEN = make_review("Tea", [-1], {(0, 1): "neutral"})
SEVERAL_ROOTS = make_review(
    "Cold soup lovely view meh", [1, -1, 3, -1, -1], {(1, 2): "negative", (3, 4): "positive"}
)
REVIEWS = [
    make_review(
        "The fish soup was rich but our young waiter was very slow",
        [2, 2, 3, -1, 3, 3, 8, 8, 9, 3, 11, 9],
        {(1, 3): "positive", (8, 9): "negative"},
    ),
    ONE_TOKEN,
    SEVERAL_ROOTS,
    # The subtree of "lamp" has a gap in it.
    make_review("A lamp came today that hums", [1, 2, -1, 2, 5, 1], {(1, 2): "negative"}, "Quiet"),
    # The words of the aspect lie in different subtrees.
    make_review("Nice wine list we had", [1, 4, 3, 4, -1], {(1, 3): "positive"}),
    make_review("battery life", [1, -1], {(0, 2): "neutral"}),
]


def build_model(name, changes, tables=()):
    """Return a task and a model with noise on every weight, so that no zero hides a bug."""
    torch.manual_seed(0)
    model_class = get_model_class(name)
    task = get_task(changes.get("task", model_class.tasks[0])).configure(changes)
    examples = task.create_examples(REVIEWS)
    values = SIZES[name] | changes
    if values.get("encoder") == TINY:
        values["encoder"] = get_tiny_encoder()
    settings = model_class.Settings(**values)
    model = model_class.build(settings, examples, task.list_labels(examples), tables)
    for key, weight in model.state_dict().items():
        if weight.dtype == torch.float32 and key != "idf":
            weight += 0.4 * torch.rand_like(weight) - 0.2
        if key == "embedding.learned":
            weight[UNKNOWN_ID] = 0
    return task, model


def make_features(task, model, reviews):
    """Featurise `reviews`. For a multi-task model, each is also its own auxiliary review."""
    return [
        model.featurize_labelled(task, example)
        | (model.featurize_auxiliary(example) if isinstance(model, MultiTaskModel) else {})
        for example in task.create_examples(reviews)
    ]


def make_batch(task, model, reviews):
    """Featurise `reviews` and collate them into one batch."""
    return collate_batch(make_features(task, model, reviews), model.device)
