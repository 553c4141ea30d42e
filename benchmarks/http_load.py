"""An HTTP client light enough that the server, not the client, is what gets measured."""

import asyncio
import json
from collections import Counter
from time import perf_counter

import httptools
import uvloop


def encode(path, body=None):
    content = b"" if body is None else json.dumps(body).encode()
    head = f"{'GET' if body is None else 'POST'} {path} HTTP/1.1\r\nhost: localhost\r\ncontent-type: application/json"
    return f"{head}\r\ncontent-length: {len(content)}\r\n\r\n".encode() + content


class _Client(asyncio.Protocol):
    """Sends the next request each time one is answered, until there is none."""

    def __init__(self, requests, statuses):
        self.requests, self.statuses = requests, statuses
        self.parser = httptools.HttpResponseParser(self)
        self.done = asyncio.get_running_loop().create_future()
        self.is_waiting = False

    def connection_made(self, transport):
        self.transport = transport
        self.send_next()

    def send_next(self):
        request = next(self.requests, None)
        self.is_waiting = request is not None
        self.transport.write(request) if request else self.transport.close()

    def data_received(self, data):
        self.parser.feed_data(data)

    def on_message_complete(self):
        self.statuses[self.parser.get_status_code()] += 1
        self.send_next()

    def connection_lost(self, error):
        if self.is_waiting:
            self.statuses["connection lost"] += 1
        self.done.set_result(None)


def load(port, requests, clients):
    """Requests a second, and how many got each status."""
    statuses, requests = Counter(), iter(requests)

    async def client():
        loop = asyncio.get_running_loop()
        _, protocol = await loop.create_connection(lambda: _Client(requests, statuses), "127.0.0.1", port)
        await protocol.done

    async def everyone():
        started = perf_counter()
        await asyncio.gather(*(client() for _ in range(clients)))
        return statuses.total() / (perf_counter() - started)

    return uvloop.run(everyone()), dict(statuses)
