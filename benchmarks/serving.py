"""The server's speed beside Rasa's, under overload, and over a long run. It needs Linux."""

import argparse
import asyncio
import itertools
import random
import resource
import shutil
import string
import sys
import tempfile
import time
from collections import Counter
from contextlib import ExitStack, closing
from pathlib import Path
from statistics import median

import http_load as load
from measuring import DEMO
from worker import QUIET

import iternlu

ROUNDS = 5
CONNECTIONS = 16
HEALTH = load.request("GET", "/health/live")


def ours(model, workers=1):
    return [sys.executable, "-m", "iternlu", "serve", model, "--workers", workers]


def rasa(program, archive):
    return [program, "run", "--enable-api", "-i", load.HOST, "-m", archive]


def in_process(model, texts, seconds):
    with load.on_cores(load.SERVER_CORE):
        started = time.perf_counter()
        done = sum(
            len(model.parse_many(texts)) for _ in load.for_seconds(itertools.count(), seconds)
        )
    return done / (time.perf_counter() - started)


def speed(given, texts):
    """Servers take turns on one core, so that a noisy machine treats them alike."""
    commands = {"iternlu": ours(given.model)} | ({"Rasa": rasa(*given.rasa)} if given.rasa else {})
    requests = itertools.cycle(map(load.message, texts))
    model = iternlu.load(given.model, threads=1)
    rows, own = {name: [] for name in commands}, []
    with ExitStack() as stack:
        servers = {
            name: stack.enter_context(load.serving(command, **QUIET))
            for name, command in commands.items()
        }
        for _ in range(ROUNDS):
            own.append(in_process(model, texts, given.seconds))
            for name, server in servers.items():
                busy, _ = load.rate(server, requests, CONNECTIONS, given.seconds)
                _, lone = load.rate(server, requests, 1, given.seconds / 2)
                rows[name].append((busy, 100 * busy / own[-1], lone))
        print(f"In process, parse_many: {median(own):,.0f} a second\n")
        print("| | Requests a second | % of in-process | Lone, ms | MB | First answer, s |")
        print("|-|-:|-:|-:|-:|-:|")
        for name, server in servers.items():
            busy, share, lone = map(median, zip(*rows[name], strict=True))
            memory, first = server.megabytes(), server.first_answer
            print(
                f"| {name} | {busy:,.0f} | {share:.0f} | {lone:.2f} | {memory:,.0f} | {first:.2f} |"
            )


def sizes(given, texts):
    """The server's own API with small and large requests, in texts a second."""
    model, long_text = iternlu.load(given.model, threads=1), (" ".join(texts) * 100)[:20_000]
    cases = {
        "One sentence": [{"text": text} for text in texts],
        "Batches of 1,000": [{"texts": (texts * 1_000)[:1_000]}],
        "20,000 characters": [{"text": long_text}],
    }
    with load.serving(ours(given.model)) as server:
        for name, bodies in cases.items():
            path = "/v1/parse/batch" if "texts" in bodies[0] else "/v1/parse"
            requests = itertools.cycle([load.request("POST", path, body) for body in bodies])
            parsed = bodies[0].get("texts") or [body["text"] for body in bodies]
            connections, rounds = min(CONNECTIONS, len(bodies)), []
            for _ in range(ROUNDS):
                own = in_process(model, parsed, given.seconds / 2)
                answered, _ = load.rate(server, requests, connections, given.seconds / 2)
                served = answered * len(parsed) / len(bodies)
                rounds.append((served, 100 * served / own))
            served, share = map(median, zip(*rounds, strict=True))
            print(f"{name}: {served:,.1f} a second, {share:.0f}% of in-process")


def workers(given, texts):
    """The client shares the cores with the workers."""
    requests = itertools.cycle(map(load.message, texts))
    counts = sorted({1, len(load.CORES)})
    with ExitStack() as stack:
        servers = [
            stack.enter_context(load.serving(ours(given.model, n), load.CORES)) for n in counts
        ]
        time.sleep(2)  # One worker has answered, and the others may still be starting.
        with load.on_cores(*load.CORES):
            rounds = [
                [load.rate(server, requests, 64, given.seconds)[0] for server in servers]
                for _ in range(ROUNDS)
            ]
        for count, server, rates in zip(counts, servers, zip(*rounds, strict=True), strict=True):
            print(f"{count} workers: {median(rates):,.0f} a second, {server.megabytes():,.0f} MB")


async def with_health_checks(port, job):
    """Each check is on a new connection, as a probe's is."""
    task, checks = asyncio.ensure_future(job), []
    while not task.done():
        with closing(load.Client(port)) as client:
            checks.append(await client.send(HEALTH))
        await asyncio.sleep(0.05)
    return task.result(), checks


def show(name, replies):
    for status, count in sorted(Counter(reply.status for reply in replies).items()):
        alike = [reply for reply in replies if reply.status == status]
        times = ", ".join(f"{load.milliseconds(alike, q):,.1f}" for q in (0.5, 0.99, 1))
        print(f"{name}, status {status}: {count:,}; median, 99th centile and longest ms: {times}")


def overload(given, texts):
    requests, seconds = itertools.cycle(map(load.message, texts)), 5 * given.seconds
    resource.setrlimit(resource.RLIMIT_NOFILE, (2 * load.MOST_CONNECTIONS,) * 2)
    with load.serving(ours(given.model)) as server:
        before, _ = load.rate(server, requests, CONNECTIONS, given.seconds)
        print(f"Before: {before:,.0f} a second, {server.megabytes():,.0f} MB")
        started = time.perf_counter()
        replies, checks = load.with_client(
            server.port,
            lambda client: with_health_checks(
                server.port, client.at_rate(requests, 10 * before, seconds)
            ),
        )
        answered = sum(reply.status == 200 for reply in replies) / (time.perf_counter() - started)
        print(f"Offered {len(replies) / seconds:,.0f} a second, and {answered:,.0f} were parsed")
        show("Parsing", replies)
        show("Health", checks)
        after, _ = load.rate(server, requests, CONNECTIONS, given.seconds)
        print(f"After: {after:,.0f} a second, {server.megabytes():,.0f} MB")


def soak(given, texts):
    """Ever-new words, while the model changes 20 times between two folders."""
    words, token, swaps = random.Random(0), "benchmark", 20

    def requests(count):
        for _ in range(count):
            word = "".join(words.choices(string.ascii_lowercase, k=8))
            yield load.message(f"ticket {word}", token=token)

    async def run(client):
        replies, changes, memory = [], [], []
        await client.together(requests(given.requests // 100), CONNECTIONS)
        memory.append(server.megabytes())
        for turn in range(swaps):
            change = load.request("PUT", "/model", {"model_file": "ab"[turn % 2], "token": token})
            parsing = client.together(requests(given.requests // swaps), CONNECTIONS)
            parsed, changed = await asyncio.gather(parsing, client.send(change))
            replies += parsed
            changes.append(changed)
            memory.append(server.megabytes())
        return replies, changes, memory

    with tempfile.TemporaryDirectory() as models:
        for name in "ab":
            shutil.copytree(given.model, Path(models, name))
        with load.serving(ours(models, given.workers), load.CORES, token) as server:
            (replies, changes, memory), checks = load.with_client(
                server.port, lambda client: with_health_checks(server.port, run(client))
            )
    for name, each in (("Parsing", replies), ("Swaps", changes), ("Health", checks)):
        show(name, each)
    print("MB after the warm-up and each swap:", *(f"{size:.0f}" for size in memory))


def main():
    jobs = {job.__name__: job for job in (speed, sizes, workers, overload, soak)}
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("job", choices=jobs)
    parser.add_argument("model", type=Path)
    parser.add_argument("--texts", default=DEMO / "test.yml")
    parser.add_argument("--rasa", nargs=2, metavar=("PROGRAM", "MODEL.tar.gz"))
    parser.add_argument("--seconds", type=float, default=2, help="of each turn")
    parser.add_argument("--requests", type=int, default=100_000, help="of the soak")
    parser.add_argument("--workers", type=int, default=1, help="of the soak")
    given = parser.parse_args()
    texts = [example.text for example in iternlu.read(given.texts).examples][:100]
    with load.on_cores(load.CLIENT_CORE):
        jobs[given.job](given, texts)


if __name__ == "__main__":
    main()
