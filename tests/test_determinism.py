"""The same request gives the same bytes: in any process, in any order, under any hash seed."""

import hashlib
import json
import os
import random
import subprocess
import sys
from collections import defaultdict

import kernsmith
from tests.support import files

PROCESSES = 4
COMPILES_EACH = 250


def answers(seed):
    paths = [*files.under("kernels")["argvalues"], *files.under("diagnostics")["argvalues"]]
    requests = [(path, target) for path in paths for target in ("spirv", "ptx:sm_90")]
    chosen = random.Random(seed).choices(requests, k=COMPILES_EACH)
    for path, target in chosen:
        case = files.read(path)
        request = case.request | {"target": target, "emit": ["binary", "typed", "optimized"]}
        reply = kernsmith.compile(case.source, **request).to_json() | {"passes": None}
        yield f"{path.name} {target}", hashlib.sha256(json.dumps(reply).encode()).hexdigest()


def test_a_thousand_shuffled_compiles_agree():
    seen = defaultdict(list)
    for seed in map(str, range(PROCESSES)):
        command, environment = [sys.executable, "-m", __name__, seed], os.environ | {"PYTHONHASHSEED": seed}
        done = subprocess.run(command, env=environment, cwd=files.TESTS.parent, capture_output=True, check=True)
        for request, digest in json.loads(done.stdout):
            seen[request].append(digest)
    assert sum(len(digests) for digests in seen.values() if len(digests) > 1) > PROCESSES * COMPILES_EACH / 2
    assert [request for request, digests in seen.items() if len(set(digests)) > 1] == []


if __name__ == "__main__":
    print(json.dumps(list(answers(int(sys.argv[1])))))
