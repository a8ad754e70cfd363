"""Names and categories' labels match whatever their letter case and padding."""

import unicodedata
from collections import Counter
from collections.abc import Sequence


def folded(name: str) -> str:
    """Give the form in which two spellings of one name are equal."""
    return " ".join(unicodedata.normalize("NFC", name).casefold().split())


def known_labels(texts: Sequence[str | None], labels: Sequence[str]) -> list[str | None]:
    """Return the label that each text stands for, or None if it matches none or several."""
    counts = Counter(map(folded, labels))
    by_key = {folded(label): label for label in labels if counts[folded(label)] == 1}
    found = {
        text: text if text in labels else by_key.get(folded(text))
        for text in set(texts)
        if text is not None
    }
    return [None if text is None else found[text] for text in texts]
