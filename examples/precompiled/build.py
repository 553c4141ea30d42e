"""Compiles `kernels.py` to PTX and a manifest, on a machine with no GPU: python build.py FOLDER"""

import json
import sys
from pathlib import Path

import kernsmith

if __name__ == "__main__":
    source = Path(__file__).with_name("kernels.py")
    result = kernsmith.compile(source.read_text("utf-8"), filename=source.name, target="ptx:sm_70")
    if not result.ok:
        sys.exit("".join(diagnostic.rendered for diagnostic in result.diagnostics))
    folder = Path(sys.argv[1])
    folder.mkdir(parents=True, exist_ok=True)
    (folder / "scale_rows.ptx").write_bytes(result.binary)
    (folder / "scale_rows.json").write_text(json.dumps(result.manifest, indent=1), "utf-8")
