import json

import kernsmith


def test_a_check_of_a_whole_file_is_plain_json_whatever_holds_a_signature():
    source = 'from numba import cuda\n@cuda.jit("void(f4[:])")\ndef k(x):\n    x[0] = 1'
    (kernel,) = json.loads(json.dumps(kernsmith.check(source, language="python").to_json()))["kernels"]
    assert (kernel["outcome"], len(kernel["signature"])) == ("ok", 1)
