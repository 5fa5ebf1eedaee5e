"""Synthetic results with injected complaints, and a reference count to check reports against."""

import json
import random
from collections import Counter
from datetime import date, timedelta
from pathlib import Path

TOPIC_OF = {
    **dict.fromkeys(["battery", "battery", "Battery life", "batteries"], "battery"),
    **dict.fromkeys(["screen", "touch screen", "display"], "screen"),
    **dict.fromkeys(["keyboard", "keyboards"], "keyboard"),
    "hinge": "hinge",
}
UNNAMED = "no aspect named"
LAST_DAY = date(2024, 6, 30)
ADJECTIVES = {"positive": "lovely", "negative": "awful", "neutral": "grey", "conflict": "so-so"}


def make_result(*sentences, **columns):
    """Build a result. Each of `sentences` is a text, a term in it or None, and a polarity."""
    text, aspects, spans = "", [], []
    for sentence, term, polarity in sentences:
        prediction = {"polarity": polarity, "confidence": 0.9}
        spans.append({"start": len(text), "end": len(text) + len(sentence)} | prediction)
        if term:
            start = len(text) + sentence.index(term)
            aspects.append({"term": term, "start": start, "end": start + len(term)} | prediction)
        text += f"{sentence} "
    result = {"id": "r", "status": "ok", "text": text, "aspects": aspects, "sentences": spans}
    return result | {"model": "onepass-0123abcd"} | columns


def make_results(count=1500, seed=0, inject=True):
    """Build random results. `inject` adds complaints: Slate's keyboard, and the hinge lately."""
    generator, results = random.Random(seed), []
    terms = [*TOPIC_OF, "battery", "screen", "keyboard"]
    for index in range(count):
        age, product = generator.randrange(180), generator.choice(["Slate", "Folio", "Nib"])
        opinions = [
            (generator.choice(terms), generator.choice(list(ADJECTIVES)))
            for _ in range(generator.randrange(4))
        ]
        if inject and product == "Slate" and generator.random() < 0.3:
            opinions.append(("keyboard", "negative"))
        is_broken = inject and age < 30 and generator.random() < 0.3
        opinions += [("hinge", "negative")] * is_broken
        sentences = [
            (f"🙂 The {term} is {ADJECTIVES[polarity]}.", term, polarity)
            for term, polarity in opinions
        ]
        if generator.random() < 0.15:
            sentences.append(("It stopped working.", None, "negative"))
        sentences.append((f"I bought it as number {index}.", None, "neutral"))
        stars = 1 if is_broken else generator.randint(1, 5)
        day = str(LAST_DAY - timedelta(age))
        results.append(
            make_result(*sentences, id=f"{index:04}", product=product, date=day, stars=str(stars))
        )
    return results


def count_topics(results, polarity="negative"):
    """Count the reviews for each topic, independently of the report's code."""
    counts = Counter()
    for result in results:
        polarities = polarity, "conflict"
        terms = [aspect["term"] for aspect in result["aspects"] if aspect["polarity"] in polarities]
        counts.update({TOPIC_OF[term] for term in terms})
    return counts


def write_results(results, name="results.jsonl"):
    """Write `results` as JSON Lines, and return the file name."""
    Path(name).write_text("".join(json.dumps(result) + "\n" for result in results))
    return name
