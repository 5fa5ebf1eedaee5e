"""PyABSA's half of peer.py, which runs it in PyABSA's own environment.

The heads are untrained, which changes no timing. Their aspects would be arbitrary, so the polarity
pass gets the listed ones instead.
"""

import json
import sys
import time
from pathlib import Path

from pyabsa import AspectTermExtraction
from transformers import AutoModel, AutoTokenizer

LABELS = ["B-ASP", "I-ASP", "O", "[CLS]", "[SEP]"]
REQUESTED, IGNORED = 100, -100


class Extractor(AspectTermExtraction.AspectExtractor):
    """Runs extraction as usual, but passes `aspects` to the polarity pass."""

    aspects: list

    def _extract(self, examples):
        return self.aspects, super()._extract(examples)[1]


def load_extractor(directory: str) -> Extractor:
    """Build an extractor with PyABSA's English settings and its faster local-context model."""
    encoder, tokenizer = (
        AutoModel.from_pretrained(directory),
        AutoTokenizer.from_pretrained(directory),
    )
    config = AspectTermExtraction.ATEPCConfigManager.get_atepc_config_english()
    config.model = AspectTermExtraction.ATEPCModelList.FAST_LCF_ATEPC
    config.model_name = config.model.__name__.lower()
    config.pretrained_bert, config.hidden_dim = directory, encoder.config.hidden_size
    config.label_list, config.num_labels, config.output_dim = LABELS, len(LABELS) + 1, 3
    config.index_to_label = dict(enumerate(["Negative", "Neutral", "Positive"]))
    config.label_to_index = {label: index for index, label in config.index_to_label.items()}
    config.sep_indices, config.spacy_model = tokenizer.sep_token_id, "blank:en"
    config.device, config.auto_device, config.verbose = "cpu", False, False
    return Extractor((config.model(encoder, config), config, tokenizer), auto_device=False)


def measure_throughput(extractor: Extractor, sentences: list[dict]) -> float:
    """Return the sentences per second of `extractor` on `sentences`."""
    extractor.aspects = []
    for index, sentence in enumerate(sentences):
        positions = range(len(sentence["words"]))
        for first, last in sentence["spans"]:
            inside = range(first, last)
            tags = ["B-ASP" if i == first else "I-ASP" if i in inside else "O" for i in positions]
            polarities = [REQUESTED if i in inside else IGNORED for i in positions]
            extractor.aspects.append((sentence["words"], tags, polarities, index))
    texts = [" ".join(sentence["words"]) for sentence in sentences]
    start = time.perf_counter()
    results = extractor.predict(texts, save_result=False, print_result=False)
    seconds = time.perf_counter() - start
    if sum(len(result["sentiment"]) for result in results) != len(extractor.aspects):
        sys.exit("PyABSA did not classify every listed aspect.")
    return len(sentences) / seconds


def main() -> None:
    """Measure each sample in inputs.json, and write rates.json."""
    extractor, inputs = load_extractor(sys.argv[1]), json.loads(Path("inputs.json").read_text())
    measure_throughput(extractor, next(iter(inputs.values()))[:8])
    rates = {name: measure_throughput(extractor, sentences) for name, sentences in inputs.items()}
    Path("rates.json").write_text(json.dumps(rates))


if __name__ == "__main__":
    main()
