"""The snippets in the README and in the API's page do what they say."""

import json
import re

import kernsmith
from tests.support import files
from tests.support.devices import run

ROOT = files.TESTS.parent


def blocks(page, language):
    return re.findall(rf"```{language}\n(.*?)```", (ROOT / page).read_text("utf-8"), re.DOTALL)


def test_the_readmes_request_gives_its_reply():
    body = json.loads(blocks("README.md", "sh")[1].split("-d '")[1].rstrip("'\n"))
    execution = run(body.pop("device"), body.pop("source"), body.pop("args"), body.pop("launch")["global"], **body)
    assert execution.args == json.loads(blocks("README.md", "json")[0])["args"]


def test_the_readmes_diagnostic_is_what_a_user_sees():
    case = files.read(files.TESTS / "diagnostics/julia/index-into-scalar--chained.jl")
    result = kernsmith.check(case.source.replace("  # HERE", ""), **case.request | {"filename": "paint.jl"})
    assert [diagnostic.rendered for diagnostic in result.diagnostics] == blocks("README.md", "text")


def test_the_library_example_runs():
    names = {}
    exec(blocks("docs/api.md", "python")[0], names)
    assert names["result"].ok
