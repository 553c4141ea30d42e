"""Real processes die, hang and lose their disks. Each request gets the right answer or a clear one, in time."""

import itertools
import os
import resource
import signal
import sqlite3
from contextlib import ExitStack, closing, suppress

import httpx
import psutil
import pytest

from tests.service.kernels import assert_problem, assert_right, assert_stored, codes, in_background, kernel, name_of
from tests.service.processes import Server, Valkey, Worker, eventually


def begun(server, request):
    """The reply to come, and the process that is compiling it."""
    reply = in_background(server.post, "compile", request)
    return reply, eventually(lambda: server.compilers_of(name_of(request)))[0]


def test_a_job_that_always_crashes_fails_alone(server):
    neighbour, crasher = kernel("SLEEP 1"), kernel("CRASH")
    beside, _ = begun(server, neighbour)
    for attempt in (1, 2):
        reply = server.post("compile", crasher)
        assert (reply.status_code, codes(reply)) == (500, ["internal-error"])
        assert len(server.compilers_of(name_of(crasher))) == 2 * attempt
    assert_right(beside.result(), neighbour)
    assert len(server.compilers_of(name_of(neighbour))) == 1


def test_a_hang_fails_alone_at_the_deadline_and_is_not_cached(server):
    request = kernel("SLEEP 0.5")
    hung, pid = begun(server, request)
    os.kill(pid, signal.SIGSTOP)
    assert server.post("compile", kernel()).status_code == 200
    assert not hung.done()
    assert (hung.result().status_code, codes(hung.result())) == (422, ["limit-exceeded"])
    assert "4 seconds" in hung.result().json()["diagnostics"][0]["message"]
    assert not psutil.pid_exists(pid)
    assert_right(server.post("compile", request), request)


def test_a_worker_killed_mid_compile_fails_nothing(server):
    request = kernel("SLEEP 0.5")
    reply, pid = begun(server, request)
    os.kill(pid, signal.SIGKILL)
    assert_right(reply.result(), request)


def test_the_death_of_idle_workers_and_of_their_parent_fails_nothing(server):
    server.post("compile", kernel())
    workers = server.pool()
    for process in (workers[0].parent(), *workers):
        process.kill()
    for request, reply in [(r, in_background(server.post, "compile", r)) for r in (kernel(), kernel(), kernel())]:
        assert_right(reply.result(), request)


def test_a_worker_that_has_grown_is_replaced_and_one_past_its_cap_fails_its_job(tmp_path):
    with Server(tmp_path, workers=1, worker_megabytes=250, compile_megabytes=1000) as server:
        for request in (kernel(), kernel("HOARD 250"), kernel()):
            assert server.post("compile", request).status_code == 200
        first, second, third = (pid for _, pid in server.compiles())
        assert first == second != third
        reply = server.post("compile", kernel("HOARD 1500"))
        assert "memory is past Kernsmith's limit of 1000 MB" in reply.json()["diagnostics"][0]["message"]
        assert server.post("compile", kernel()).status_code == 200


def test_a_server_killed_while_writing_loses_nothing_that_it_acknowledged(tmp_path):
    acknowledged = []

    def compile_until_it_dies(server, start):
        with suppress(httpx.TransportError):
            for number in itertools.count(start):
                request = kernel(body=f"x[i] = {number}")
                acknowledged.append((request, server.post("compile", request)))

    with Server(tmp_path) as server:
        clients = [in_background(compile_until_it_dies, server, n * 1000) for n in range(6)]
        eventually(lambda: len(acknowledged) > 40)
        orphans = server.descendants()
        server.process.kill()
        for client in clients:
            client.result()
        eventually(lambda: not any(p.is_running() and p.status() != psutil.STATUS_ZOMBIE for p in orphans))
    with Server(tmp_path) as server:
        for request, reply in acknowledged:
            assert_stored(server, reply)
            assert server.post("compile", request).json() == reply.json() | {"cached": True}


def test_a_store_with_no_room_left_slows_nothing_down_and_recovers(tmp_path):
    with Server(tmp_path, workers=1, log_level="info") as server:
        before = server.post("compile", early := kernel())
        # From here, no file of the server's can grow past the size of the store's log.
        size = next((tmp_path / "data").glob("*-wal")).stat().st_size
        resource.prlimit(server.process.pid, resource.RLIMIT_FSIZE, (size, resource.RLIM_INFINITY))
        reply = server.post("compile", request := kernel(body="x[i] = 5"))
        assert_right(reply, request)
        assert reply.json()["artifacts"][0]["url"] is None
        assert_problem(server.http.get("/readyz"), 503, "store")
        assert server.post("compile", early).json()["cached"] is True
        assert_stored(server, before)
        resource.prlimit(server.process.pid, resource.RLIMIT_FSIZE, (resource.RLIM_INFINITY,) * 2)
        assert_stored(server, server.post("compile", request))
        assert server.http.get("/readyz").status_code == 200


@pytest.mark.parametrize("kind", ["results", "artifacts"])
def test_a_damaged_entry_is_compiled_again(lone, kind):
    request = kernel()
    *_, first = (lone.post("compile", request).json() for _ in range(3))
    name = f"{kind}/{first['key'] if kind == 'results' else first['artifacts'][0]['sha256']}"
    with closing(sqlite3.connect(next((lone.folder / "data").glob("*.sqlite3")))) as database, database:
        assert database.execute("UPDATE entries SET data = data || 'x' WHERE name = ?", (name,)).rowcount
    for was_cached in (False, True):
        reply = lone.post("compile", request)
        assert_right(reply, request)
        assert_stored(lone, reply)
        assert reply.json()["cached"] is was_cached


def test_without_s3_compiles_go_on_and_nothing_is_lost(farm, s3):
    before = farm.post("compile", early := kernel(body="x[i] = 41"))
    s3.kill()
    try:
        reply = farm.post("compile", request := kernel(body="x[i] = 42"))
        assert_right(reply, request)
        assert reply.json()["artifacts"][0]["url"] is None
        assert_problem(farm.http.get(before.json()["artifacts"][0]["url"]), 503, "store")
        assert_problem(farm.http.get("/readyz"), 503, "store")
        assert farm.http.get("/healthz").status_code == 200
    finally:
        s3.start().ready()
    eventually(lambda: farm.http.get("/readyz").status_code == 200)
    assert_stored(farm, before)
    assert farm.post("compile", early).json()["cached"] is True
    assert_stored(farm, farm.post("compile", request))


def test_a_job_outlives_a_restart_of_valkey(farm, valkey):
    running = kernel("SLEEP 1")
    reply, _ = begun(farm, running)
    valkey.kill()
    try:
        assert_problem(farm.http.get("/readyz"), 503, "broker")
        later = in_background(farm.post, "compile", meanwhile := kernel())
    finally:
        valkey.start().ready()
    assert_right(reply.result(), running)
    assert_right(later.result(), meanwhile)


def test_a_farm_loses_workers_and_its_broker(tmp_path):
    with ExitStack() as stack:
        valkey = stack.enter_context(Valkey(tmp_path))
        shared = {"broker_url": valkey.url, "workers": 1}
        started = [Server(tmp_path, **shared), Worker(tmp_path, **shared), Worker(tmp_path, **shared)]
        started.append(Worker(tmp_path, MISCHIEF_VERSION="9.9", **shared))
        for process in started:
            stack.callback(process.kill)
        server, *workers, stranger = (process.ready() for process in started)

        # A machine dies mid-compile, and the other takes over.
        reply, pid = begun(server, request := kernel("SLEEP 1"))
        lost, survivor = sorted(workers, key=lambda worker: pid not in [p.pid for p in worker.pool()])
        lost.kill()
        assert_right(reply.result(), request)

        # The other is told to stop, and first answers what it holds.
        reply, _ = begun(server, request := kernel("SLEEP 1"))
        survivor.process.terminate()
        assert_right(reply.result(), request)
        assert survivor.process.wait(30) == 0

        # A worker of another version is of no help.
        reply = server.post("compile", kernel())
        assert_problem(reply, 503, "no worker of Kernsmith")
        assert reply.headers["retry-after"]
        assert not stranger.events("job")

        valkey.kill()
        assert_problem(server.post("compile", kernel()), 503, "broker")
        assert server.post("compile", request).json()["cached"] is True
