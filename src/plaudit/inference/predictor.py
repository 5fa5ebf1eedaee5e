"""Run a bundle's models over raw reviews."""

import threading
from collections.abc import Sequence
from typing import TYPE_CHECKING

from plaudit.bundle.manifest import ANALYZER_TASK, GRAPH_FILE, Bundle
from plaudit.records import Review
from plaudit.tasks import get_task

if TYPE_CHECKING:
    from plaudit.models.base import Model


class Predictor:
    """A loaded bundle. It is thread-safe, and imports only the libraries that the bundle needs."""

    def __init__(self, bundle: Bundle) -> None:
        self.manifest = bundle.manifest
        self.name = bundle.name
        task = self.manifest.task
        self.tasks = ("polarity", "extraction") if task == ANALYZER_TASK else (task,)
        self.task = get_task(task).configure(self.manifest.settings)
        self.models: dict[str, Model] = {}
        """The PyTorch models by task. Empty if the bundle has an ONNX graph."""
        self.graph = None
        if GRAPH_FILE in self.manifest.files:
            from plaudit.inference.runtime import GraphModel

            self.graph = GraphModel(bundle)
            return
        from plaudit.bundle.weights import load_model
        from plaudit.text.parser import Parser
        from plaudit.text.segmenter import Segmenter

        self.models = {part.manifest.task: load_model(part) for part in bundle.parts().values()}
        self._segmenter = Segmenter()
        parser = self.manifest.parser
        self._parser = parser and Parser(parser.name, parser.version)
        self._lock = threading.Lock()  # spaCy's tokeniser and parser are not thread-safe

    def predict(self, reviews: Sequence[Review]) -> list[Review]:
        """Classify each review's aspects, after extracting them where `aspects` is None."""
        if self.graph:
            return self.graph.annotate(self.task, reviews)
        with self._lock:
            annotated = [self._segmenter.segment(review) for review in reviews]
            if "extraction" in self.models:
                unlabelled = [review for review in annotated if review.aspects is None]
                extracted = iter(self._annotate("extraction", unlabelled))
                annotated = [next(extracted) if row.aspects is None else row for row in annotated]
            if self._parser:
                annotated = self._parser.parse(annotated)
            for task in self.models.keys() - {"extraction"}:
                annotated = self._annotate(task, annotated)
            return annotated

    def predict_from_text(self, reviews: Sequence[Review]) -> list[Review]:
        """Predict with the gold spans removed, so that not even tokenisation uses them."""
        return self.predict([review.remove_spans() for review in reviews])

    def _annotate(self, task: str, reviews: Sequence[Review]) -> list[Review]:
        return self.models[task].annotate(get_task(task), reviews)
