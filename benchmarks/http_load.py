"""Servers on loopback, and a client light enough not to be what is measured."""

import asyncio
import json
import os
import re
import socket
import subprocess
import time
from contextlib import contextmanager, suppress
from typing import NamedTuple

import psutil
import uvloop
from measuring import CORES, megabytes, on_cores

HOST = "127.0.0.1"
SERVER_CORE, CLIENT_CORE = CORES[0], CORES[-1]
MOST_CONNECTIONS = 2_000
_LENGTH = re.compile(rb"content-length: (\d+)", re.IGNORECASE)


class Server(NamedTuple):
    port: int
    process: psutil.Process
    first_answer: float

    def megabytes(self):
        return megabytes(self.process)


class Reply(NamedTuple):
    status: int  # 0 if the connection failed.
    seconds: float


def request(method, path, body=None):
    content = b"" if body is None else json.dumps(body).encode()
    head = f"{method} {path} HTTP/1.1\r\nHost: {HOST}\r\nContent-Type: application/json\r\n"
    return f"{head}Content-Length: {len(content)}\r\n\r\n".encode() + content


def message(text, **more):
    return request("POST", "/model/parse", {"text": text, **more})


class Client:
    """Keeps its connections alive, and opens another when all are busy."""

    def __init__(self, port):
        self._port, self._idle = port, []

    async def send(self, content):
        started = time.perf_counter()
        try:
            connection = self._idle.pop() if self._idle else None
            reader, writer = connection or await asyncio.open_connection(HOST, self._port)
            writer.write(content)
            head = await reader.readuntil(b"\r\n\r\n")
            await reader.readexactly(int(match[1]) if (match := _LENGTH.search(head)) else 0)
        except (OSError, EOFError):
            return Reply(0, time.perf_counter() - started)
        self._idle.append((reader, writer))
        return Reply(int(head[9:12]), time.perf_counter() - started)

    async def together(self, requests, connections):
        """Each connection sends its next request when the last is answered."""
        requests = iter(requests)

        async def one():
            return [await self.send(content) for content in requests]

        parts = await asyncio.gather(*(one() for _ in range(connections)))
        return [reply for part in parts for reply in part]

    async def at_rate(self, requests, rate, seconds):
        """Requests leave on time whether or not the earlier ones have been answered."""
        started, sent, replies, flying = time.perf_counter(), 0, [], set()

        async def one(content):
            replies.append(await self.send(content))

        while (elapsed := time.perf_counter() - started) < seconds:
            while sent < elapsed * rate and len(flying) < MOST_CONNECTIONS:
                flying.add(task := asyncio.create_task(one(next(requests))))
                task.add_done_callback(flying.discard)
                sent += 1
            await asyncio.sleep(0.001)
        await asyncio.gather(*flying)
        return replies

    def close(self):
        for _, writer in self._idle:
            writer.close()


def with_client(server_port, job):
    async def run():
        client = Client(server_port)
        try:
            return await job(client)
        finally:
            client.close()

    return uvloop.run(run())


def for_seconds(requests, seconds):
    end = time.perf_counter() + seconds
    while time.perf_counter() < end:
        yield next(requests)


def rate(server, requests, connections, seconds):
    """Answers a second, and their median time in milliseconds."""
    started = time.perf_counter()
    timed = for_seconds(requests, seconds)
    replies = with_client(server.port, lambda client: client.together(timed, connections))
    assert {reply.status for reply in replies} == {200}
    return len(replies) / (time.perf_counter() - started), milliseconds(replies, 0.5)


def milliseconds(replies, quantile):
    times = sorted(reply.seconds for reply in replies)
    return 1000 * times[round(quantile * (len(times) - 1))]


@contextmanager
def serving(command, cores=(SERVER_CORE,), token=None, **environment):
    """Runs the command with a port added, until it has parsed a text."""
    with socket.create_server((HOST, 0)) as probe:
        port = probe.getsockname()[1]
    if token:
        environment["ITERNLU_TOKEN"] = token
    started = time.perf_counter()
    with on_cores(*cores):
        process = psutil.Popen(
            [*map(str, command), "--port", str(port)],
            env=os.environ | environment,
            stdout=subprocess.DEVNULL,
            stderr=subprocess.DEVNULL,
        )
    try:
        first = message("hello", token=token)
        while with_client(port, lambda client: client.send(first)).status != 200:
            assert process.poll() is None, f"{command} has ended"
            time.sleep(0.01)
        yield Server(port, process, time.perf_counter() - started)
    finally:
        process.terminate()
        with suppress(psutil.TimeoutExpired):
            process.wait(10)
        if process.poll() is None:
            process.kill()
