import pytest
from playwright.sync_api import expect
from support import marked

from iternlu import Example, Slot, analyze

MARKUP = '</script><img src=x onerror="document.title=1"><!--'


@pytest.fixture
def report(open_offline, tmp_path):
    def report(reference, *systems, names=("one", "two"), **options):
        path = tmp_path / "report.html"
        analyze(reference, dict(zip(names, systems, strict=False)), report=path, **options)
        return open_offline(path)

    return report


def listed(page):
    """The last word of each sentence that is shown."""
    lines = page.locator("article .sides > :nth-child(2)").all_text_contents()
    return [line.split()[-1] for line in lines]


def test_it_opens_with_the_scores_and_what_to_fix(report, sides):
    assert not report(*sides).get_by_text("look doubtful").count()
    page = report(*sides, sides[1], names=("one", "two", "three"))
    expect(page.locator("#scores tr").nth(2)).to_contain_text("two20.00")
    assert listed(page) == ["Lima", "Bern", "York", "Monday"]
    page.get_by_text("2 of the reference's labels look doubtful.").click()
    assert listed(page) == ["Lima", "Bern"]
    page.get_by_text("The slot to.city is taken for from.city").click()
    assert listed(page) == ["Lima"]


def test_confidences_are_plotted_against_accuracy(report, sides):
    assert not report(*sides).locator("#confidence svg").count()
    reference = [Example(f"go {n}", "a") for n in range(4)]
    found = [Example(f"go {n}", "ab"[n == 0], confidence=0.95) for n in range(4)]
    plot = report(reference, found).locator("#confidence figure")
    expect(plot).to_contain_text("intents: 20.0 points off")
    dot = plot.locator("circle")
    assert [float(dot.get_attribute(name)) for name in ("cx", "cy")] == pytest.approx([95, 25])


def test_a_cell_of_the_matrix_opens_its_sentences(report, sides):
    page = report(*sides)
    page.get_by_title("book → weather").click()
    assert listed(page) == ["Bern"]
    page.select_option("#level", "slot")
    page.get_by_title("to.city → to.city").click()
    assert listed(page) == ["Oslo", "York"]
    page.select_option("#matrix-system", label="two")
    page.get_by_title("to.city → (wrong boundary)").click()
    assert listed(page) == ["York"]
    page.click("#cell")
    assert len(listed(page)) == 4


def test_search_and_filters_narrow_the_sentences(report, sides):
    page = report(*sides, rules="atis")
    for control, label, expected in [
        ("#system", "one", ["Lima", "Bern", "Monday"]),
        ("#cluster", "AE (intents)", ["Bern"]),
        ("#kind", "role confusion", ["Lima"]),
        ("#kind", "INSERT", ["Monday"]),
    ]:
        page.select_option(control, label=label)
        assert listed(page) == expected
        page.select_option(control, "")
    page.select_option("#show", "all")
    for sought, expected in [("OSLO", ["Oslo"]), ("from.city", ["Lima"]), (".*", [])]:
        page.fill("#search", sought)
        assert listed(page) == expected


def test_a_long_list_is_drawn_a_page_at_a_time(report):
    page = report(*([Example(f"a {n}", intent) for n in range(70)] for intent in "xy"))
    assert len(listed(page)) == 50
    page.click("#more")
    assert listed(page) == [str(number) for number in range(70)]
    expect(page.locator("#more")).to_be_hidden()


def test_verdicts_show_their_scores(report, sides, stored_verdicts):
    page = report(*sides, verdicts=stored_verdicts)
    expect(page.locator("#verdicts tr").nth(2)).to_contain_text("two20.00 · 80.00 · 60.00")


def test_markup_and_emoji_stay_text(report):
    text = f"👍🏽 {MARKUP} \ud83d"
    wanted = Example(text, MARKUP, [Slot(3, 3 + len(MARKUP), MARKUP)])
    page = report([wanted], [Example(text, "__proto__", [Slot(0, 2, "x")])], names=[MARKUP])
    assert page.locator("article mark").all_text_contents() == [MARKUP, "👍🏽"]
    assert (page.title(), page.locator("img").count()) == (f"Error analysis of {MARKUP}", 0)


@pytest.mark.parametrize(
    ("wanted", "found", "levels", "absent"),
    [
        (Example("a b", "x"), Example("a b", "y"), ["Intents"], ["Slot F1"]),
        (marked("a [b](x)", "x"), marked("a [b](y)"), ["Slots"], ["Intent accuracy"]),
        (Example("a b"), Example("a b"), [], ["Sentence accuracy", "Intent accuracy", "Slot F1"]),
    ],
)
def test_what_the_data_lacks_is_not_applicable(report, wanted, found, levels, absent):
    page = report([wanted], [found])
    assert (page.locator("#level option").all_text_contents(), listed(page)) == (levels, ["b"])
    figures = page.locator(".figures div", has_text="not applicable").all_text_contents()
    assert figures == [f"{name}not applicable" for name in absent]
    assert not any(word in page.inner_text("body") for word in ("NaN", "undefined", "null"))
