"""Each file under `kernels/` holds a kernel, its arguments and what it must leave in them."""

import pytest

import kernsmith
from kernsmith.devices import DeviceUnavailableError
from tests.support import files
from tests.support.devices import assert_same, run, validate


@pytest.mark.parametrize("path", **files.under("kernels"))
def test_computes_the_expected_values(path, device):
    case = files.read(path)
    try:
        execution = run(device, case.source, **case.launch, **case.request)
    except DeviceUnavailableError as refusal:
        assert device == "pocl" and ("warp" in str(refusal) or "fp16" in str(refusal))
        return
    if "fault" in case.expected:
        assert [fault["code"] for fault in execution.faults] == [case.expected["fault"]]
        assert execution.faults[0]["span"]["line"] in case.marked_lines
        return
    assert execution.faults == []
    assert_same(execution.args, case.expected["expect"], case.expected.get("rtol", 1e-5))
    assert sorted(execution.output.splitlines()) == case.expected.get("output", [])


@pytest.mark.parametrize("path", **files.under("kernels"))
def test_is_valid_ptx_with_only_the_expected_warnings(path):
    case = files.read(path)
    options = {"ndims": len(case.launch["size"]), "workgroup_size": case.launch.get("local")}
    request = case.request | {"target": "ptx:sm_90", "options": options | case.request.get("options", {})}
    result = kernsmith.compile(case.source, **request)
    validate(result)
    assert sorted({diagnostic.code for diagnostic in result.diagnostics}) == case.expected.get("warnings", [])
