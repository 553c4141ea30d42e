"""The typed IR of a kernel and of the user's functions that it calls."""

from __future__ import annotations

from kernsmith.inference.outcomes import Outcome
from kernsmith.inference.specialization import Specialization
from kernsmith.ir import opcodes as oc
from kernsmith.ir.text import ShowType, to_text


def typed_listing(outcome: Outcome, show_type: ShowType) -> str:
    reached = [outcome] if isinstance(outcome, Specialization) else []
    seen = set(reached)
    for function in reached:  # grows as we go
        for call in function.body.find(oc.CALL):
            if call.attr not in seen and not call.attr.shared:
                seen.add(call.attr)
                reached.append(call.attr)
    return "\n".join(to_text(function.body, show_type) for function in reached if not function.template.is_library)
