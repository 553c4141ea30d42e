"""`./dev bench [NAME...]` runs these modules' `main`, by default all of them."""

import sys
from importlib import import_module
from pathlib import Path

NAMES = sorted(path.stem for path in Path(__file__).parent.glob("*.py") if "\ndef main(" in path.read_text("utf-8"))

if __name__ == "__main__":
    if unknown := set(sys.argv[1:]) - set(NAMES):
        sys.exit(f"no benchmark is named {min(unknown)}; there are: {', '.join(NAMES)}")
    for name in sys.argv[1:] or NAMES:
        print(f"\n## {name}")
        import_module(f"benchmarks.{name}").main()
