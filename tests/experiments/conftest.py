import pytest
from support import as_jsonl, marked

CITIES = ["oslo", "lima", "bern", "new york", "rome", "kyiv"]


@pytest.fixture
def experiment(write):
    """Writes an experiment's file beside a small corpus called `toy`."""
    for split, cities in (("train", CITIES[:4] * 3), ("dev", CITIES[3:5]), ("test", CITIES[2:])):
        examples = [marked(f"fly to [{city}](city)", "book") for city in cities]
        examples += [marked(f"sun in [{city}](place)", "weather#book") for city in cities]
        write(f"toy/{split}.jsonl", as_jsonl(examples))
    return lambda text: write("experiment.toml", f'data = "toy"\n{text}')
