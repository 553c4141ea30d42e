import pytest

from tests.support import devices


@pytest.fixture(params=[name for name in devices.NAMES if name != "checked"])
def driver(request):
    """Each device with a code generator of its own; `checked` shares that of `cpu`."""
    return request.param
