"""What the service adds to a compile, and how it scales. `python -m benchmarks.service --full` is the long run."""

import argparse
import itertools
import sys
import tempfile
from contextlib import ExitStack
from pathlib import Path
from statistics import median
from time import perf_counter

import psutil

import kernsmith
from benchmarks.http_load import encode, load
from tests.service.processes import ROOT, S3, Process, Server, Valkey, Worker, free_ports, is_listening

_numbers = itertools.count()
SOURCE = """using KernelAbstractions

@kernel function add!(c, a, b)
    i = @index(Global)
    c[i] = a[i] + b[i] + %d
end
"""


def new_kernel(target="ptx:sm_90"):
    signature = ["DeviceVector{Float32}"] * 3
    return {"language": "julia", "source": SOURCE % next(_numbers), "signature": signature, "target": target}


def misses(count, targets=("ptx:sm_90",)):
    return [encode("/v1/compile", new_kernel(targets[n % len(targets)])) for n in range(count)]


def rate(server, requests, clients):
    per_second, statuses = load(server.port, requests, clients)
    assert set(statuses) == {200}, statuses
    return per_second


class EmptyApp(Process):
    def __init__(self, folder):
        [self.port] = free_ports(1)
        flags = ["--app-dir", ROOT, "--host", "127.0.0.1", "--port", str(self.port), "--no-access-log"]
        super().__init__(folder, [sys.executable, "-m", "uvicorn", "benchmarks.empty_app:app", *flags])

    def is_ready(self):
        return is_listening(self.port)


def hits(empty, servers):
    requests = misses(50)
    for server in servers.values():
        rate(server, requests, 1)
    rounds = [
        {"an empty route": rate(empty, [encode("/")] * 3000, 16)}
        | {name: rate(server, requests * (10 if "S3" in name else 60), 16) for name, server in servers.items()}
        for _ in range(5)
    ]
    for name in rounds[0]:
        ratio = median(each[name] / each["an empty route"] for each in rounds)
        print(f"hits, {name}: {median(each[name] for each in rounds):,.0f} a second, {ratio:.2f} of the empty route")


def overhead(servers, count=25):
    def in_process():
        requests, started = [new_kernel() for _ in range(count)], perf_counter()
        assert all(kernsmith.compile(**request).ok for request in requests)
        return (perf_counter() - started) / count * 1e3

    rounds = [
        {"in process": in_process()} | {name: 1e3 / rate(server, misses(count), 1) for name, server in servers.items()}
        for _ in range(13)
    ][2:]
    for name in rounds[0]:
        added = median(each[name] - each["in process"] for each in rounds)
        print(f"a miss, {name}: {median(each[name] for each in rounds):.2f} ms ({added:+.2f})")


def cpu_seconds(processes):
    return sum(sum(process.cpu_times()[:2]) for process in processes)


def scaling(one, two, count=300):
    rate(one, misses(20), 4), rate(two, misses(20), 4)
    front, pool, rounds = [psutil.Process(two.process.pid)], two.pool(), []
    before = cpu_seconds(front), cpu_seconds(pool)
    for _ in range(5):
        rounds.append((rate(one, misses(count), 8), rate(two, misses(count), 8)))
    single, double = map(median, zip(*rounds, strict=True))
    print(
        f"one worker: {single:.0f} compiles a second; two: {double:.0f}; ratio {median(b / a for a, b in rounds):.2f}"
    )
    server, workers = ((cpu_seconds(p) - old) / 5 / count * 1e3 for p, old in zip((front, pool), before, strict=True))
    print(f"processor time a compile: {workers:.2f} ms in a worker, {server:.2f} ms in the server")


def memory(server, count):
    for tenth in range(1, 11):
        rate(server, misses(count // 10, ("spirv", "ptx:sm_90")), 4)
        front = psutil.Process(server.process.pid).memory_info().rss >> 20
        workers = [process.memory_info().rss >> 20 for process in server.pool()]
        print(f"after {count * tenth // 10:,} distinct compiles: server {front} MB, workers {workers} MB")
    print("workers replaced:", int(server.metric('workers_replaced_total{reason="memory"}')))


def crowd(servers, clients):
    for name, server in servers.items():
        new = misses(clients * 3)
        per_second, statuses = load(server.port, [*new, *new[::2]], clients)
        print(f"{clients} clients, {name}: {per_second:.0f} a second, statuses {statuses}")
        assert set(statuses) <= {200, 429, 503}


def main(full=False):
    with tempfile.TemporaryDirectory() as name, ExitStack() as stack:
        folders = (Path(name, str(number)) for number in itertools.count())

        def start(kind, **settings):
            plain = {"mischief": False} if kind in (Server, Worker) else {}
            return stack.enter_context(kind(next(folders), **plain, **settings))

        broker = {"broker_url": start(Valkey).url}
        start(Worker, **broker)
        servers = {
            "one machine": start(Server),
            "Celery": start(Server, **broker),
            "Celery and S3": start(Server, **broker, **start(S3).settings("benchmark")),
        }
        hits(start(EmptyApp), {name: servers[name] for name in ("one machine", "Celery and S3")})
        overhead(servers)
        scaling(start(Server, workers=1), servers["one machine"])
        crowd(servers, 200 if full else 50)
        memory(servers["one machine"], 20_000 if full else 1_000)


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--full", action="store_true", help="20,000 compiles and 200 clients")
    main(parser.parse_args().full)
