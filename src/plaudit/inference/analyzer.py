"""The object that `plaudit.load` returns."""

from collections import defaultdict, deque
from collections.abc import Iterable, Iterator, Mapping, Sequence
from concurrent.futures import Future, ThreadPoolExecutor
from dataclasses import replace

from plaudit.bundle.manifest import Bundle, Manifest
from plaudit.config.extras import require_extra
from plaudit.data.results import Result
from plaudit.data.tables.columns import find_text_column, normalize_name
from plaudit.data.tables.rows import SAMPLE_ROWS, Row, Table
from plaudit.errors import PlauditError
from plaudit.inference.predictor import Predictor
from plaudit.inference.requests import Request, read_request, read_terms
from plaudit.records import Aspect, Opinion, Review
from plaudit.text.languages import is_foreign

# Large enough to fill batches of similar lengths, and small enough to bound memory.
_CHUNK_CHARACTERS = 200_000
_ROW_OVERHEAD_CHARACTERS = 50
# The model processes one chunk while the other is read or written.
_MAX_PENDING_CHUNKS = 2
_MISSING_ASPECTS_MESSAGE = (
    "This model classifies only the aspects that you provide. Pass `aspects` (--aspects on the "
    "command line), or combine it with an extractor using `plaudit compose`."
)

ValidatedRow = tuple[Request, Predictor | None]
"""A request and, if it has a review, the predictor for that review."""


class ModelUnavailableError(PlauditError):
    """The model for one row is not available. Only that row fails."""


class Analyzer:
    """Converts reviews to results: one for each review, in order."""

    _is_question_model = False

    def __init__(self, bundle: Bundle) -> None:
        self._predictor = load_predictor(bundle)
        self._is_question_model = "qa" in self._predictor.tasks

    @property
    def manifest(self) -> Manifest:
        """The manifest of the default model."""
        return self.choose_predictor("").manifest

    def choose_language(self, text: str) -> str:
        """Return the language of the model that is responsible for `text`."""
        return self._predictor.manifest.language

    def choose_predictor(self, text: str) -> Predictor:
        """Return the predictor for `text`. An empty text selects the default model."""
        return self._predictor

    def analyze(
        self, texts: Iterable[object], aspects: Sequence[str] | str | None = None
    ) -> list[Result]:
        """Analyse texts, or mappings with `text` and optionally `id`, `aspects` and `question`.

        `aspects` restricts the analysis to those terms, in each row whose `aspects` field is not a
        list of strings. Only a polarity-only model takes terms from other values of that field.
        """
        if isinstance(texts, str | Mapping):
            texts = [texts]
        elif hasattr(texts, "columns") and hasattr(texts, "to_dict"):  # a data frame
            texts = _check_text_column(texts.to_dict("records"))
        return list(self.stream(texts, aspects))

    def stream(
        self,
        rows: Iterable[object],
        aspects: Sequence[str] | str | None = None,
        *,
        first_row_number: int = 1,
    ) -> Iterator[Result]:
        """Yield the results of `analyze` lazily, reading one chunk of `rows` at a time."""
        terms = read_terms(aspects, "the request")
        chunk: list[ValidatedRow] = []
        chunk_size = 0
        pending: deque[Future[list[Result]]] = deque()
        with ThreadPoolExecutor(_MAX_PENDING_CHUNKS) as pool:
            for row_number, row in enumerate(rows, first_row_number):
                chunk.append(self.validate_row(row, row_number, terms))
                chunk_size += len(chunk[-1][0].text or "") + _ROW_OVERHEAD_CHARACTERS
                if chunk_size >= _CHUNK_CHARACTERS:
                    pending.append(pool.submit(predict_batch, chunk))
                    # An oversized chunk finishes before the next is read, to bound memory.
                    max_pending = 1 if chunk_size >= 2 * _CHUNK_CHARACTERS else _MAX_PENDING_CHUNKS
                    chunk, chunk_size = [], 0
                    while len(pending) >= max_pending:
                        yield from pending.popleft().result()
            last_results = predict_batch(chunk)
            for future in pending:
                yield from future.result()
        yield from last_results

    def annotate(self, rows: Sequence[object], aspects: str | None = None) -> list[Review]:
        """Return predictions with their tokens and trees. Raise for a row without a prediction."""
        terms, reviews = read_terms(aspects, "the request"), []
        for row_number, row in enumerate(rows, 1):
            request, predictor = self.validate_row(row, row_number, terms)
            if request.review is None or predictor is None:
                cause = "in an unsupported language" if request.is_unsupported_language else "blank"
                raise PlauditError(request.error or f"Review {row_number} is {cause}. Replace it.")
            reviews += predictor.predict([request.review])
        return reviews

    def validate_row(self, row: object, row_number: int, terms: Sequence[str] = ()) -> ValidatedRow:
        """Validate `row` and choose its predictor, which prepares it for `predict_batch`."""
        request = read_request(row, row_number, terms)
        if (review := request.review) is None:
            return request, None
        text = (review.question or "") + review.text if self._is_question_model else review.text
        if is_foreign(text, self.choose_language(text)):
            return request.reject(), None
        try:
            predictor = self.choose_predictor(text)
        except ModelUnavailableError as error:
            return request.reject(str(error)), None
        if predictor.tasks == ("polarity",) and not request.terms:
            request = read_request(row, row_number, terms, requires_terms=True)
            if request.error or not request.terms:
                return request.reject(request.error or _MISSING_ASPECTS_MESSAGE), None
        if "polarity" in predictor.tasks:
            return request, predictor
        if terms:
            raise PlauditError(
                f"This {predictor.manifest.task} model cannot classify requested aspects. "
                "Omit `aspects`, or use a polarity model or an analyzer."
            )
        # A document model would read the question as part of the review.
        question = review.question if "qa" in predictor.tasks else None
        review = replace(review, aspects=None, question=question)
        return replace(request, review=review, terms=(), not_mentioned=()), predictor


def load_predictor(bundle: Bundle) -> Predictor:
    """Load `bundle`. If it needs PyTorch and that is not installed, name the missing extra."""
    try:
        return Predictor(bundle)
    except ModuleNotFoundError:
        # Not checked in advance: a registered model's environment has only part of the extra.
        require_extra("train")
        raise


def predict_batch(rows: Sequence[ValidatedRow]) -> list[Result]:
    """Return the result of each row, in order, with one call of each predictor."""
    reviews: dict[Predictor, list[Review]] = defaultdict(list)
    for request, predictor in rows:
        if request.review and predictor:
            reviews[predictor].append(request.review)
    predictions = {predictor: iter(predictor.predict(reviews[predictor])) for predictor in reviews}
    return [
        _create_result(request, next(predictions[predictor])) | {"model": predictor.name}
        if predictor
        else _create_result(request, None)
        for request, predictor in rows
    ]


def serialize_aspect(aspect: Aspect) -> Result:
    """Return the fields of `aspect` that are not None."""
    return {key: value for key in Aspect.__slots__ if (value := getattr(aspect, key)) is not None}


def serialize_opinion(opinion: Opinion, text: str) -> Result:
    """Return the fields of `opinion`, with its terms from `text`. Only a target may be None."""
    fields = {key: getattr(opinion, key) for key in Opinion.__slots__}
    fields["phrase"] = text[opinion.start : opinion.end]
    fields["target"] = opinion.target and text[opinion.target_start : opinion.target_end]
    return {key: value for key, value in fields.items() if value is not None or "target" in key}


def _create_result(request: Request, review: Review | None) -> Result:
    """Build a `ResultRecord`, without `model`, from a request and its prediction, if any."""
    status = "ok" if review and review.sentences else "empty"
    result: Result = {"id": request.id, "status": status, "text": request.text}
    if request.is_unsupported_language:
        result["status"] = "unsupported_language"
    if request.error:
        result |= {"status": "failed", "error": request.error}
    if request.question is not None:
        result["question"] = request.question
    if review and review.polarity and status == "ok":
        result["polarity"] = review.polarity
        if review.confidence is not None:
            result["confidence"] = review.confidence
    # Terms are sliced from the input text, because the model's copy has lone surrogates replaced.
    result["aspects"] = [
        serialize_aspect(aspect) | {"term": result["text"][aspect.start : aspect.end]}
        for aspect in (review and review.aspects) or ()
    ]
    if review and review.opinions is not None:
        result["opinions"] = [serialize_opinion(item, result["text"]) for item in review.opinions]
    if review and review.sentences and review.sentences[0].polarity:
        result["sentences"] = [
            {"start": sentence.starts[0], "end": sentence.ends[-1]}
            | {"polarity": sentence.polarity, "confidence": sentence.confidence}
            for sentence in review.sentences
        ]
    if request.terms:
        result["not_mentioned"] = list(request.not_mentioned)
    return result


def _check_text_column(records: list[dict[object, object]]) -> list[dict[object, object]]:
    """Return a data frame's `records`, or raise if its `review` column is ambiguous."""
    sample = [
        Row("", {str(name): value for name, value in record.items()})
        for record in records[:SAMPLE_ROWS]
    ]
    if sample and "review" in map(normalize_name, sample[0].fields):
        find_text_column(Table("The data frame", iter(sample), sample, "json"), None)
    return records
