import json
import signal
import subprocess
import threading
from contextlib import closing, contextmanager
from functools import partial
from http.client import HTTPConnection
from http.server import SimpleHTTPRequestHandler, ThreadingHTTPServer
from urllib.parse import urlsplit

import pytest
from playwright.sync_api import expect
from support import COMMAND, as_jsonl, spans

from iternlu import Example, Slot, read

AMBIGUOUS = json.dumps({"verdict": "ambiguous"})


@pytest.fixture
def verdicts(tmp_path):
    return tmp_path / "saved" / "verdicts.json"


@pytest.fixture
def reviewing(files, verdicts):
    @contextmanager
    def reviewing(stop=signal.SIGINT):
        command = [*COMMAND, "review", *files, "--verdicts", verdicts]
        with subprocess.Popen(command, stdout=subprocess.PIPE, text=True) as process:
            try:
                yield process.stdout.readline().strip()
            finally:
                process.send_signal(stop)
        assert process.returncode == (0 if stop == signal.SIGINT else -stop)

    return reviewing


def press(page, *keys):
    for key in keys:
        expect(page.locator("body")).to_have_attribute("aria-busy", "false")
        page.keyboard.press(key)
    expect(page.locator("body")).to_have_attribute("aria-busy", "false")


def saved(path):
    return [verdict["verdict"] for verdict in json.loads(path.read_bytes())["verdicts"]]


def status(address, path, body=None, **headers):
    url = urlsplit(address)
    with closing(HTTPConnection(url.netloc)) as connection:
        headers["Content-Type"] = "application/json"
        connection.request("POST" if body else "GET", f"{path}?{url.query}", body, headers)
        return connection.getresponse().status


def test_a_review_by_keyboard_survives_a_kill_and_exports_a_copy(page, reviewing, files, verdicts):
    original, errors = files[0].read_bytes(), []
    page.on("pageerror", errors.append)
    question, scores = page.locator("#unit h2"), page.locator("#scores tr").nth(2)
    with reviewing(signal.SIGKILL) as address:
        page.goto(address)
        expect(question).to_contain_text("“Lima”")
        expect(scores).to_contain_text("20.00 · 20.00 · 20.00")
        press(page, "r", "1")
        expect(question).to_contain_text("the intent")
        assert saved(verdicts) == ["reference-error"]
        expect(scores).to_contain_text("20.00 · 40.00 · 40.00")
        press(page, "a", "m", "p")
        assert saved(verdicts) == ["reference-error", "ambiguous", "model-error", "repetition"]
        expect(page.locator("#message")).to_have_text("Every unit has a verdict.")
        press(page, "u")
        assert len(saved(verdicts)) == 3
    press(page, "m")
    expect(page.locator("#message")).to_contain_text("Nothing was saved")

    with reviewing() as address:
        page.goto(address)
        expect(page.locator("#progress")).to_contain_text("3 of 4")
        expect(question).to_contain_text("“Monday”")
        press(page, "r", "e", *"map")
        page.fill("#words", "sun")
        press(page, "Enter")
        expect(page.locator("#message")).to_contain_text("at the disputed place")
        page.fill("#words", "on Monday")
        press(page, "Enter", "ArrowLeft", "ArrowLeft", "r", "e", *"rain", "Enter", "x")
        expect(page.locator("#message")).to_contain_text("with 3 corrected")
    copy = read(verdicts.with_name("verdicts.corrected.jsonl")).examples
    assert (spans(copy[1]), spans(copy[4])) == ([(7, 11, "from.city")], [(4, 13, "map")])
    assert (copy[2].intent, files[0].read_bytes(), errors) == ("rain", original, [])


def test_text_stays_text_and_the_page_waits_for_the_disk(page, reviewing, files, verdicts):
    markup = "</script><img src=x onerror=alert(1)>"
    for path, label in zip(files, ("x", markup, markup), strict=True):
        slots = [Slot(3, 3 + len(markup), label)]
        path.write_text(as_jsonl([Example(f"👍🏽 {markup}", label, slots)]))
    with reviewing() as address:
        page.goto(address)
        press(page, "ArrowRight", "r")
        expect(page.locator("#offers")).to_contain_text(f"[{markup}]({markup})")
        assert page.locator("mark").all_text_contents() == [markup] * 2
        assert page.locator("img").count() == 0

        verdicts.mkdir()
        press(page, "Escape", "m")
        expect(page.locator("#message")).to_contain_text("Nothing was saved: cannot write")
        expect(page.locator("#unit h2")).to_contain_text("2. ")
        expect(page.locator("#progress")).to_contain_text("0 of 2")


@pytest.fixture
def other_site(write):
    handler = partial(SimpleHTTPRequestHandler, directory=write("site/index.html", "hi").parent)
    with ThreadingHTTPServer(("127.0.0.1", 0), handler) as server:
        threading.Thread(target=server.serve_forever).start()
        yield f"http://127.0.0.1:{server.server_port}/"
        server.shutdown()


def test_another_site_can_neither_read_nor_write(page, reviewing, verdicts, other_site):
    fetch = "([url, options]) => fetch(url, options).then((r) => r.text(), () => '')"
    posting = {"method": "POST", "body": AMBIGUOUS}
    attempts = [{}, posting | {"mode": "no-cors"}, posting]
    attempts.append(posting | {"headers": {"Content-Type": "application/json"}})
    with reviewing() as address:
        unit = address.replace("/?", "/units/0?")
        page.goto(other_site)
        for url in (unit, unit.partition("?")[0]):  # Even with the token.
            assert [page.evaluate(fetch, [url, options]) for options in attempts] == [""] * 4
        assert not verdicts.exists()

        page.goto(address)
        assert "Lima" in page.evaluate(fetch, [unit, {}])
        page.evaluate(fetch, [unit, attempts[-1]])
        assert saved(verdicts) == ["ambiguous"]


def test_a_wrong_host_token_or_request_saves_nothing(reviewing, verdicts):
    with reviewing() as address:
        for path, body in (("/", None), ("/open", None), ("/units/0", AMBIGUOUS)):
            assert status(address, path, body, Host="other.example") == 403
            for wrong in (address + "x", address + "%C3%A9", address.partition("?")[0]):
                assert status(wrong, path, body) == 403
        assert status(address, "/units/4", AMBIGUOUS) == 422
        for body in ("{", '{"verdict": "unsure"}', '{"verdict": "reference-error"}'):
            assert status(address, "/units/0", body) == 422
        assert status(address, "/units/0", AMBIGUOUS, **{"Content-Length": "2000000"}) == 413
        assert not verdicts.exists()
        assert status(address, "/units/0", AMBIGUOUS) == 200
