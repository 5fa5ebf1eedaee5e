"""List the texts of English files that an English model would flag as another language.

    python benchmarks/languages.py reviews.jsonl.gz Laptop_Train_v2.xml

Corpora of English hold some foreign reviews, so read the list. It ends with the recall on the
foreign reviews in tests/text/languages.tsv, which are model-written.
"""

import argparse
from pathlib import Path

from plaudit.data.readers import Notes, read_file
from plaudit.text.languages import is_foreign

LABELLED_REVIEWS = Path(__file__).parents[1] / "tests" / "text" / "languages.tsv"


def main() -> None:
    """Print the flagged texts of each file, and the recall on the foreign reviews."""
    parser = argparse.ArgumentParser(description="Count the texts that are flagged as foreign.")
    parser.add_argument("files", type=Path, nargs="+", help="reviews in English")
    for path in parser.parse_args().files:
        texts = [review.text for review in read_file(path, Notes())]
        flagged = [text for text in texts if is_foreign(text, "en")]
        print(f"{path.name}: {len(flagged):,} of {len(texts):,} flagged")
        for text in flagged:
            print(f"  {text[:100]!r}")
    rows = (line.split("\t") for line in LABELLED_REVIEWS.read_text(encoding="utf-8").splitlines())
    flags = [is_foreign(text, "en") for language, text in rows if language != "en"]
    print(f"{LABELLED_REVIEWS.name}: {sum(flags)} of {len(flags)} foreign reviews flagged")


if __name__ == "__main__":
    main()
