"""A real Rasa bot whose NLU is our server. `make test-rasa` runs it."""

import os
import socket
import subprocess
from contextlib import contextmanager, suppress

import httpx
import pytest
from serving import TOKEN, eventually, running

RASA = os.environ.get("RASA_PROGRAM")
ENVIRONMENT = os.environ | {"RASA_TELEMETRY_ENABLED": "false"}
pytestmark = pytest.mark.skipif(not RASA, reason="`make test-rasa` runs this")

CONFIG = """
recipe: default.v1
assistant_id: test
language: en
pipeline: []
policies: [{name: RulePolicy}]
"""
DOMAIN = """
version: "3.1"
intents: [faq, add, "add+ask", button_only]
entities: [item, city]
slots:
  items: {type: list, influence_conversation: false, mappings: [{type: from_entity, entity: item}]}
  city: {type: text, influence_conversation: false, mappings: [{type: from_entity, entity: city}]}
responses:
  utter_add: [{text: "Added {items}"}]
  utter_button_only: [{text: "Pressed {city}"}]
  utter_add+ask: [{text: "Both"}]
  utter_nlu_fallback: [{text: "Pardon?"}]
  utter_faq/book: [{text: "Flying to {city}"}]
  utter_faq/eat: [{text: "Eating"}]
"""
# Rasa learns from its NLU data which intents are retrieval intents.
NLU = """
version: "3.1"
nlu:
- {intent: faq/book, examples: "- fly to Oslo"}
- {intent: faq/eat, examples: "- a kebab"}
"""
RULES = 'version: "3.1"\nrules:\n' + "".join(
    f"- {{rule: {name}, steps: [{{intent: {name}}}, {{action: utter_{name}}}]}}\n"
    for name in ("faq", "add", "add+ask", "button_only", "nlu_fallback")
)


@contextmanager
def bot(folder):
    with socket.create_server(("127.0.0.1", 0)) as probe:
        port = probe.getsockname()[1]
    command = [RASA, "run", "-i", "127.0.0.1", "-p", str(port), "-m", "bot"]
    with subprocess.Popen(command, cwd=folder, env=ENVIRONMENT) as process:

        def say(text):
            address = f"http://127.0.0.1:{port}/webhooks/rest/webhook"
            answers = httpx.post(address, json={"sender": "ana", "message": text}, timeout=120)
            return [answer["text"] for answer in answers.json()]

        def is_up():
            assert process.poll() is None
            with suppress(httpx.TransportError):
                return say("/restart") == []

        try:
            eventually(is_up, 300)
            yield say
        finally:
            process.terminate()


def test_a_rasa_bot_holds_a_conversation_through_us(models, save_renamed, write, tmp_path):
    save_renamed(models / "both", book="ask")
    files = {"config": CONFIG, "domain": DOMAIN, "data/rules": RULES, "data/nlu": NLU}
    for name, content in files.items():
        write(f"{name}.yml", content)
    train = [RASA, "train", "core", "--out", "bot"]
    subprocess.run(train, cwd=tmp_path, env=ENVIRONMENT, check=True)
    with running(models) as server:
        write("endpoints.yml", f'nlu: {{url: "{server.address}", token: {TOKEN}}}')
        with bot(tmp_path) as say:
            assert say("add a flight") == ["Both"]
            assert say("add rice beans olive oil") == ["Added ['rice', 'beans', 'olive oil']"]
            assert say("my cat is asleep") == ["Pardon?"]
            assert say('/button_only{"city": "Tromsø"}') == ["Pressed Tromsø"]
            assert server.call("PUT", "/model", {"model_file": "faq"})[0] == 204
            assert say("fly to NYC") == ["Flying to New York"]
            assert say("I want a kebab from Stoke-on-Trent") == ["Eating"]
            assert say("/restart") == []
            assert say("/button_only") == ["Pressed None"]
