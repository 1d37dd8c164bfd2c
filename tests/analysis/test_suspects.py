from support import as_jsonl, marked

from iternlu import Example, analyze


def suspects(reference, *systems, train=None):
    named = {str(number): found for number, found in enumerate(systems)}
    return analyze(reference, named, train=train).suspect_records()


def test_a_label_that_all_systems_answer_otherwise_is_suspected(sides):
    found = suspects(*sides)
    assert [(s["index"], s["reference"], s["suggestion"]) for s in found] == [
        (1, "[Lima](to.city)", "[Lima](from.city)"),
        (2, "book", "weather"),
    ]
    assert found[0]["evidence"] == ["all 2 systems agree against the reference"]


def test_a_label_that_the_training_data_contradicts_is_suspected(sides, write):
    train = write("train.jsonl", as_jsonl([marked("hi"), marked("rain on [monday](day)")]))
    (found,) = (s for s in suspects(*sides, train=train) if s["cluster"] == "NE")
    (evidence,) = found["evidence"]
    assert "otherwise in 1 of 1 other cases, as in “rain on monday”" in evidence
    assert evidence.endswith(f"({train.parent.name}/train.jsonl:2)")


def test_the_training_data_raises_or_lowers_a_suspect():
    wanted, found = ([marked(f"to [{word}]({label})") for word in "abc"] for label in "xy")
    train = [marked("go to [a](x)"), marked("go to [c](y)")]
    assert [s["index"] for s in suspects(wanted, found, train=train)] == [2, 1, 0]


def test_the_phrase_after_the_same_word_decides():
    train = [marked("go to [a](to)"), *(marked(f"{n} from [a](from)") for n in range(3))]
    right, wrong = [marked("to [a](to)")], [marked("to [a](from)")]
    assert suspects(right, right, wrong, train=train) == []
    assert len(suspects(wrong, right, wrong, train=train)) == 1


def test_a_sentence_is_no_evidence_about_itself():
    wanted, found = [marked("to [a](x)", "go")], [marked("to [a](y)", "no")]
    assert suspects(wanted, found, train=wanted) == suspects(wanted, found)


def test_a_surer_answer_ranks_higher():
    found = [Example("a", "y", confidence=0.4), Example("b", "y", confidence=0.9)]
    first, _ = suspects([Example("a", "x"), Example("b", "x")], found)
    assert first["text"] == "b"
    assert first["evidence"] == ["the system answers against the reference, with confidence 0.90"]


def test_a_slot_that_its_intent_never_has_adds_to_the_evidence():
    train = [marked(f"play [{number}](song)", "play") for number in range(10)]
    (found,) = suspects([marked("[a](city)", "play")], [marked("[a](song)", "play")], train=train)
    assert found["evidence"][1] == "0 of the 10 other play sentences have city"
