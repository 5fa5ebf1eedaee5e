"""The labels, words and tokenizer that a model fixes before training."""

import re
from dataclasses import dataclass, field
from hashlib import blake2b
from typing import Any

# All but the last four digits of a number of seven or more.
_LEADING_DIGITS = re.compile(r"(?<!\d)\d{3,}(?=\d{4})")


def hash_term(term: str) -> str:
    """Return the digest that represents `term` in a vocabulary, which thus holds no review text.

    A long number contributes its last four digits only, because the hash of a whole phone number
    could be inverted by enumeration.
    """
    masked_term = _LEADING_DIGITS.sub("#", term)
    return blake2b(masked_term.encode(errors="surrogatepass"), digest_size=8).hexdigest()


@dataclass(frozen=True)
class Vocabulary:
    """The content of vocabulary.json. The first `seen` of `words` occur in the training data."""

    labels: list[str]
    words: list[str]
    seen: int = 0
    vector_size: int = 0
    characters: str = ""
    encoder: dict[str, Any] = field(default_factory=dict)
    """The architecture of a pretrained encoder, as in its config.json."""
    tokenizer: str = ""
    """That encoder's tokenizer.json."""
    hashed: bool = False
    """Whether `words` holds `hash_term` digests instead of plain text."""

    def encode_term(self, term: str) -> str:
        """Return `term` in the form in which `words` stores it."""
        return hash_term(term) if self.hashed else term
