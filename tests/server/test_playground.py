import json
import os
import subprocess

from playwright.sync_api import expect
from serving import TOKEN, running
from support import STORED, installed


def test_typing_shows_the_answer_and_a_command_that_gives_the_same(page, stored):
    errors, requests = [], []
    page.on("pageerror", errors.append)
    page.on("request", lambda request: requests.append(request.url))
    with running(STORED / "model") as server:
        page.goto(f"{server.address}/playground")
        page.fill("#token", "wrong")
        expect(page.locator("#problem")).to_contain_text("missing or wrong")
        page.fill("#token", TOKEN)
        page.locator("#text").press_sequentially("🎉👍🏽 fly to Oslo")
        expect(page.locator("#answer mark")).to_have_text("Oslo")
        expect(page.locator("#answer mark")).to_have_attribute("data-label", "city")
        expect(page.locator("#answer .intent")).to_have_text("book")
        expect(page.locator("#ranking td").first).to_have_text("book")
        expect(page.locator("#problem")).to_be_empty()

        text = """<img src=x> it's "$(echo no)" `echo no` \\n"""
        page.fill("#text", text)
        expect(page.locator("#answer")).to_contain_text(text)
        command = page.inner_text("#curl")
        assert TOKEN not in command
        installed("curl")
        environment = {"PATH": os.environ["PATH"], "ITERNLU_TOKEN": TOKEN}
        output = subprocess.run(command, shell=True, capture_output=True, env=environment).stdout
    assert json.loads(output) == stored.parse(text).to_dict()
    assert set(requests) == {f"{server.address}/{path}" for path in ("playground", "v1/parse")}
    assert errors == []
