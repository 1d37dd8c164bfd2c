"""Logistic regression on TF-IDF for the intent, and a CRF on word features for the slots."""

import pickle
from pathlib import Path
from typing import Any

import pycrfsuite

from contenders.tagging import Answer, Span, TaggingParser, read_tagged, slots_of, word_spans


def features(text: str, spans: list[Span]) -> list[list[str]]:
    words = [text[start:end] for start, end in spans]
    padded = ["<s>", "<s>", *(word.lower() for word in words), "</s>", "</s>"]
    found = []
    for number, word in enumerate(words):
        far_left, left, lower, right, far_right = padded[number : number + 5]
        found.append(
            [
                "bias",
                f"word={lower}",
                f"prefix={lower[:3]}",
                f"suffix={lower[-3:]}",
                f"shape={word.istitle():d}{word.isupper():d}{word.isdigit():d}",
                f"-2={far_left}",
                f"-1={left}",
                f"+1={right}",
                f"+2={far_right}",
                f"-1,0={left} {lower}",
                f"0,+1={lower} {right}",
            ]
        )
    return found


def train(data: str, folder: Path) -> dict[str, Any]:
    from sklearn.feature_extraction.text import TfidfVectorizer
    from sklearn.linear_model import LogisticRegression

    examples = read_tagged(data)
    vectorizer = TfidfVectorizer(ngram_range=(1, 2), sublinear_tf=True, token_pattern=r"\w+")
    vectors = vectorizer.fit_transform([example.text for example in examples])
    classifier = LogisticRegression(C=100, max_iter=1000).fit(vectors, [e.intent for e in examples])
    (folder / "intents.pickle").write_bytes(pickle.dumps((vectorizer, classifier)))

    settings = {"c1": 0.1, "c2": 0.01, "max_iterations": 100, "feature.possible_transitions": True}
    trainer = pycrfsuite.Trainer("lbfgs", settings, verbose=False)
    for text, _, tags in examples:
        trainer.append(features(text, word_spans(text)), tags)
    trainer.train(str(folder / "slots.crfsuite"))
    return {}


class Parser(TaggingParser):
    def __init__(self, folder: Path) -> None:
        self._vectorizer, self._classifier = pickle.loads((folder / "intents.pickle").read_bytes())
        self._intents = self._classifier.classes_.tolist()
        self._tagger = pycrfsuite.Tagger()
        self._tagger.open(str(folder / "slots.crfsuite"))

    def parse_many(self, texts: list[str]) -> list[Answer]:
        rows = self._classifier.predict_proba(self._vectorizer.transform(texts))
        return [
            {
                "intent": self._intents[row.argmax()],
                "confidence": row.max(),
                "slots": self._slots(t),
            }
            for t, row in zip(texts, rows, strict=True)
        ]

    def _slots(self, text: str) -> list[dict[str, Any]]:
        words = word_spans(text)
        tags = self._tagger.tag(features(text, words))
        return slots_of(words, tags, lambda number: self._tagger.marginal(tags[number], number))
