"""`/v1/batches`, and how jobs share the workers."""

import json
import socket
from contextlib import closing, contextmanager

import pytest

import kernsmith
from tests.service.kernels import VECTOR, assert_problem, comparable, in_background, kernel, name_of
from tests.service.processes import Server, eventually


@pytest.fixture(scope="module")
def narrow(tmp_path_factory):
    with Server(tmp_path_factory.mktemp("narrow"), workers=1, queue_length=3, queue_seconds=2) as server:
        yield server


def item(*comments):
    return {"language": "julia", "source": kernel(*comments)["source"], "signatures": [[VECTOR]]}


def lines_of(reply):
    assert (reply.status_code, reply.headers["content-type"]) == (200, "application/x-ndjson"), reply.text
    heading, *results, last = map(json.loads, reply.text.splitlines())
    assert last == {"done": True}
    return heading, {line["index"]: line for line in results}


@contextmanager
def streaming(server, batch):
    with server.http.stream("POST", "/v1/batches", json=batch) as reply:
        yield map(json.loads, reply.iter_lines())


def test_each_signature_meets_each_target_and_a_failure_is_only_its_own(server):
    files = {"k.jl": 'include("lib.jl")\n' + kernel(body="x[i] = twice(x[i])")["source"], "lib.jl": "twice(a) = 2a"}
    signatures, targets = [[VECTOR], ["DeviceVector{Int32}"], ["Vector{Int}"]], ["spirv", "ptx:sm_80", "abacus"]
    items = [{"filename": "k.jl", "signatures": signatures, "targets": targets}, item("CRASH")]
    heading, results = lines_of(server.post("batches", {"files": files, "items": items}))
    assert heading["count"] == 10
    assert [results[n]["status"] for n in range(10)] == [200, 200, 400, 200, 200, 400, 422, 422, 400, 500]
    assert results[2]["problem"]["field"] == "target"
    for line in (results[n] for n in (0, 1, 3, 4, 6, 7)):
        request = {"filename": "k.jl", "files": files, "signature": line["signature"], "target": line["target"]}
        assert comparable(line["result"]) == comparable(kernsmith.compile(files["k.jl"], **request).to_json())


def test_a_batch_can_check_whole_files(lone):
    _, results = lines_of(lone.post("batches", {"action": "check", "items": [item() | {"signatures": [None]}]}))
    assert [listed["outcome"] for listed in results[0]["result"]["kernels"]] == ["needs-signature"]


def test_results_come_as_they_end_and_the_rest_can_be_fetched(server):
    items = [item("SLEEP 1"), item(), item(), item("SLEEP 1")]
    with streaming(server, {"items": items}) as lines:
        batch, have = next(lines)["batch"], {next(lines)["index"], next(lines)["index"]}
    if server.variables.get("broker_url") is None:  # a farm's worker may take its jobs in any order
        assert have == {1, 2}
    _, rest = lines_of(server.http.get(f"/v1/batches/{batch}", params={"have": ",".join(map(str, have))}))
    assert {index: line["status"] for index, line in rest.items()} == dict.fromkeys({0, 1, 2, 3} - have, 200)
    assert [len(server.compilers_of(name_of(each))) for each in items] == [1] * 4
    assert set(lines_of(server.http.get(f"/v1/batches/{batch}?have=0-1,1-2"))[1]) == {3}


def test_malformed_batches_are_refused(lone):
    assert_problem(lone.post("batches", {"items": [{"filename": "absent.jl"}]}), 400, "items.0.filename")
    huge = item() | {"signatures": [[VECTOR]] * 101, "targets": ["spirv"] * 100}
    assert_problem(lone.post("batches", {"items": [huge]}), 400, "limit of 10000")
    assert_problem(lone.http.get(f"/v1/batches/{'0' * 32}"), 404)
    assert_problem(lone.http.get(f"/v1/batches/{'0' * 32}?have=all"), 400, "have")


def test_a_large_batch_does_not_starve_a_check_and_ends_with_its_client(narrow):
    before = len(narrow.compiles())
    with streaming(narrow, {"items": [item("SLEEP 0.2") for _ in range(100)]}) as lines:
        next(lines), next(lines)
        assert narrow.post("check", kernel()).status_code == 200
    eventually(lambda: narrow.metric("running_jobs") == narrow.metric("queued_jobs") == 0)
    assert len(narrow.compiles()) - before < 10


def post_and_hold(server, request):
    """A connection that has sent the request. Closing it is the client going away."""
    body = json.dumps(request).encode()
    connection = socket.create_connection(("127.0.0.1", server.port))
    head = (
        f"POST /v1/compile HTTP/1.1\r\nhost: localhost\r\ncontent-type: application/json\r\ncontent-length: {len(body)}"
    )
    connection.sendall(head.encode() + b"\r\n\r\n" + body)
    return closing(connection)


def occupy(server, seconds):
    request = kernel(f"SLEEP {seconds}")
    reply = in_background(server.post, "compile", request)
    eventually(lambda: server.compilers_of(name_of(request)))
    return reply


def test_a_queued_job_is_dropped_only_when_its_last_client_has_gone(narrow):
    joined = 'cache_lookups_total{result="joined"}'
    abandoned, shared, joins = kernel(), kernel(), narrow.metric(joined)
    occupy(narrow, 1)
    with post_and_hold(narrow, abandoned), post_and_hold(narrow, shared):
        eventually(lambda: narrow.metric("queued_jobs") == 2)
        staying = in_background(narrow.post, "compile", shared)
        eventually(lambda: narrow.metric(joined) > joins)
    assert staying.result().status_code == 200
    assert narrow.post("compile", kernel()).status_code == 200
    assert not narrow.compilers_of(name_of(abandoned))


def test_the_queue_is_bounded_in_length_and_in_time_but_hits_pass_it(narrow):
    narrow.post("compile", known := kernel())
    running = occupy(narrow, 3)
    queued = [in_background(narrow.post, "compile", kernel()) for _ in range(3)]
    eventually(lambda: narrow.metric("queued_jobs") == 3)
    for reply in (narrow.post("compile", kernel()), narrow.post("batches", {"items": [item()]})):
        assert_problem(reply, 503, "limit of 3 jobs")
        assert reply.headers["retry-after"]
    assert narrow.post("compile", known).json()["cached"] is True
    for reply in queued:
        assert_problem(reply.result(), 503, "limit of 2 seconds")
    assert running.result().status_code == 200
