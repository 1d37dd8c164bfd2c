import pytest
from hypothesis import given
from hypothesis import strategies as st
from seqeval import metrics
from support import marked

from iternlu import DataError, Example, score
from iternlu.formats.token_tags import tagged_example

tags = st.sampled_from(["O", "O", "B-a", "I-a", "B-from-city", "I-from-city", "B-O", "I-O"])
corpora = st.lists(st.lists(st.tuples(tags, tags), min_size=1, max_size=8), min_size=1, max_size=6)


def tagged(sentences):
    return [tagged_example(["w"] * len(tags), tags, None, None) for tags in sentences]


@given(corpora)
def test_span_scores_are_seqevals(corpus):
    wanted, found = (
        [[pair[side] for pair in row] for row in corpus] + [["B-a"]] for side in (0, 1)
    )
    scores = score(tagged(wanted), tagged(found))
    assert scores.slot_f1 == pytest.approx(100 * metrics.f1_score(wanted, found))
    assert scores.slot_precision == pytest.approx(100 * metrics.precision_score(wanted, found))
    assert scores.slot_recall == pytest.approx(100 * metrics.recall_score(wanted, found))


def test_a_sentence_needs_its_intent_and_every_span():
    wanted = [marked("[rice](item) [beans](item)", "add")] * 4
    found = [wanted[0], wanted[0], marked("[rice beans](item)", "add"), marked("rice beans", "no")]
    scores = score(wanted, found)
    assert (scores.intent_accuracy, scores.sentence_accuracy) == (75, 50)
    assert (scores.slot_precision, scores.slot_recall) == (80, 50)


def test_a_role_must_match():
    wanted, found = (marked(f'[x]{{"entity": "city", "role": "{r}"}}') for r in ("to", "from"))
    assert score([wanted], [found]).slot_f1 == 0


def test_what_is_not_there_to_score_is_none():
    intents = score([Example("a", "x"), Example("b", "y")], [Example("a", "x"), Example("b", "x")])
    assert (intents.slot_f1, intents.intent_accuracy, intents.sentence_accuracy) == (None, 50, 50)
    slots = score([marked("[a](x)", "intent")], [marked("[a](x)", None)])
    assert (slots.slot_f1, slots.intent_accuracy, slots.sentence_accuracy) == (100, None, 100)


def test_accuracy_uses_the_best_ranked_intent_and_rejection_is_reported_beside_it():
    wanted = [Example("a", "x"), Example("b", "x"), Example("c", None), Example("d", None)]
    rejected = [Example(text, None, guess="x") for text in "bc"]
    scores = score(wanted, [Example("a", "x"), *rejected, Example("d", "x")])
    assert (scores.intent_accuracy, scores.in_scope_rejected) == (100, 50)
    assert (scores.out_of_scope_recall, scores.sentence_accuracy) == (50, 75)


def test_a_corpus_of_tokens_is_scored_by_its_tokens_whatever_the_spacing():
    found = [marked(" to  [st. louis](city), ok ")]
    wanted = marked("to [st. louis,](city) ok", tokens=["to", "st.", "louis,", "ok"])
    assert score([wanted], found).slot_f1 == 100
    assert score([marked("to [st. louis,](city) ok")], found).slot_f1 == 0


@pytest.mark.parametrize(
    ("texts", "message"), [("ac", "p.jsonl:2: the text 'c' is not 'b'"), ("abc", "p.jsonl:3: ")]
)
def test_predictions_that_do_not_line_up_are_refused(write, texts, message):
    path = write("p.jsonl", "".join(f'{{"text": "{text}"}}\n' for text in texts))
    with pytest.raises(DataError, match=message):
        score([Example("a"), Example("b")], path)
