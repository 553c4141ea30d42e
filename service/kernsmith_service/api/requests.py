"""The bodies that the routes take."""

from __future__ import annotations

from typing import Annotated, Any

from pydantic import BaseModel, BeforeValidator, ConfigDict, Field, StrictBool, StrictInt, StringConstraints

from kernsmith.api import make_request
from kernsmith.devices.launch import Launch
from kernsmith.devices.prepare import target_for
from kernsmith.request import EmitKind, LanguageName, Request

# A length constraint makes pydantic refuse a lone surrogate, which JSON allows and UTF-8 cannot hold.
Text = Annotated[str, StringConstraints(min_length=0)]
Name = Annotated[str, StringConstraints(min_length=1, max_length=4096)]
Sizes = Annotated[list[StrictInt], BeforeValidator(lambda value: [value] if isinstance(value, int) else value)]

_SOURCE = """using KernelAbstractions

@kernel function double!(x)
    i = @index(Global)
    x[i] = 2x[i]
end
"""
_EXAMPLE: dict[str, Any] = {"language": "julia", "source": _SOURCE, "signature": ["DeviceVector{Float32}"]}


class Strict(BaseModel):
    model_config = ConfigDict(extra="forbid", use_attribute_docstrings=True)


class OptionsBody(Strict):
    """`/v1/targets` gives each target's defaults."""

    workgroup_size: Sizes | None = None
    """Compile for this one group size."""
    ndims: StrictInt | None = None
    """The rank of the launch. By default, what the kernel's use of its index implies."""
    fp64: StrictBool = True
    """Whether the device has 64-bit floats."""
    max_local_memory: StrictInt | None = None
    """Bytes of static local memory that a group may use."""
    bounds_checks: StrictBool | None = None
    """Check every index, or none, whatever the source says."""
    fast_math: StrictBool = False
    """Allow fused and approximate float arithmetic."""
    spirv_version: Name | None = None
    ptx_version: Name | None = None
    strict: StrictBool = False
    """What the language's own compiler is known to refuse is an error."""


class CompileBody(Strict):
    model_config = ConfigDict(json_schema_extra={"examples": [_EXAMPLE]})

    source: Text
    """A whole file, host code included. It is parsed, never executed."""
    language: LanguageName | None = None
    """May be left out when `filename` settles it."""
    filename: Name | None = None
    """The source's path from the project's root."""
    files: dict[Name, Text] = Field(default_factory=dict)
    """All that the source can include or import, by path from the same root."""
    loaded_by: Name | None = None
    """The file in `files` that includes the source and gives it its context."""
    kernel: Name | None = None
    """`name`, `outer.inner` or `name:LINE`. May be left out when the source has one kernel."""
    signature: list[Text] | Text | None = None
    """Argument types in the language's own spelling. May be left out when the source states them."""
    constants: dict[Name, Any] = Field(default_factory=dict)
    """Values of globals that only the host could compute, and of scalar arguments to specialise on."""
    target: Name | None = None
    """One of `/v1/targets`. By default `spirv`, or for a run the device's own."""
    options: OptionsBody = Field(default_factory=OptionsBody)
    emit: list[EmitKind] = Field(default=["binary"])

    def to_request(self) -> Request:
        fields = self.model_dump(include=set(CompileBody.model_fields) - {"source", "target"}, exclude_none=True)
        return make_request(self.source, fields | {"target": self.chosen_target()})

    def chosen_target(self) -> str:
        return self.target or "spirv"


class LaunchBody(Strict):
    size: Sizes = Field(alias="global")
    """Work-items along each axis."""
    local: Sizes | None = None
    """A group's size. It must divide `global`, except in a KernelAbstractions kernel."""
    dynamic_local_bytes: StrictInt = 0

    def to_launch(self) -> Launch:
        return Launch(self.size, self.local, self.dynamic_local_bytes)


class RunBody(CompileBody):
    model_config = ConfigDict(
        json_schema_extra={
            "examples": [_EXAMPLE | {"device": "opencl", "launch": {"global": [3]}, "args": [[1, 2, 3]]}]
        }
    )

    device: Name = "opencl"
    """One of the devices in `/v1/targets`."""
    launch: LaunchBody
    args: list[Any] | dict[Name, Any] = Field(default_factory=list)
    """By position or by name. The reply has the same form."""

    def chosen_target(self) -> str:
        return target_for(self.device, self.target)
