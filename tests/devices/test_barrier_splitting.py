"""Random kernels with barriers compute what a NumPy model of a group in lockstep does."""

import random

import numpy as np
import pytest

import kernsmith

GROUP, GROUPS, MODULUS = 20, 3, 1009
VARYING, UNIFORM = ("a", "b", "c"), ("u", "v")


class Writer:
    """Writes each statement twice: in Julia, and as a function of all the work-items' variables."""

    def __init__(self, seed):
        self.random = random.Random(seed)

    def assign(self, names, operands):
        name, x, y = self.random.choice(names), self.random.choice(operands), self.random.choice(operands)
        k = self.random.randrange(1, 50)

        def model(env, active):
            env[name] = np.where(active, (env[x] * k + env[y] + 1) % MODULUS, env[name])

        return f"{name} = ({x} * {k} + {y} + 1) % {MODULUS}", model

    def exchange(self):
        source, name, shift = (self.random.choice(names) for names in (VARYING, VARYING, UNIFORM))

        def model(env, active):
            env["tile"] = np.where(active, env[source], env["tile"])
            env[name] = np.where(active, env["tile"][(env["t"] + env[shift]) % GROUP], env[name])

        return f"tile[t] = {source}\n@synchronize\n{name} = tile[(t + {shift}) % {GROUP} + 1]\n@synchronize", model

    def private(self):
        name, source = self.random.choice(VARYING), self.random.choice(VARYING)

        def model(env, active):
            env["own"][active, env[source][active] % 2] = env[name][active]
            env[name] = np.where(active, env["own"][np.arange(GROUP), env[name] % 2], env[name])

        return f"own[{source} % 2 + 1] = {name}\n{name} = own[{name} % 2 + 1]", model

    def leave(self):
        """Some work-items return, and the rest go on through their barriers."""
        name = self.random.choice(VARYING)

        def model(env, active):
            env["alive"] = env["alive"] & ~(active & (env[name] % 7 == 0))

        return f"{name} % 7 == 0 && @goto done", model

    def nested(self, depth, is_uniform, leaves):
        name, is_loop = self.random.choice(UNIFORM if is_uniform else VARYING), self.random.random() < 0.6
        body, body_model = self.block(depth + 1, is_uniform, leaves)

        def model(env, active):
            counts = env[name] % 3 if is_loop else env[name] % 2
            for step in range(2):
                body_model(env, active & (counts > step))

        return (f"for _ in 1:{name} % 3\n{body}\nend" if is_loop else f"if {name} % 2 == 1\n{body}\nend"), model

    def block(self, depth, is_uniform, leaves):
        kinds = [lambda: self.assign(VARYING, (*VARYING, *UNIFORM, "t")), self.private]
        kinds += [lambda: self.nested(depth, False, leaves)] * (depth < 3) + [self.leave] * leaves
        if is_uniform:
            kinds += [lambda: self.assign(UNIFORM, UNIFORM), self.exchange, self.exchange]
            kinds += [lambda: self.nested(depth, True, leaves)] * 2 * (depth < 3)
        parts = [self.random.choice(kinds)() for _ in range(self.random.randint(2, 3) if depth else 7)]

        def model(env, active):
            for _, part in parts:
                part(env, active & env["alive"])

        return "\n".join(text for text, _ in parts), model


def expected_values(model):
    for group in range(1, GROUPS + 1):
        t = np.arange(1, GROUP + 1)
        env = {"t": t, "a": t, "b": t * t, "c": 0 * t, "u": 0 * t + group, "v": 0 * t + 5, "tile": 0 * t}
        env |= {"own": np.zeros((GROUP, 2), int), "alive": t > 0}
        model(env, t > 0)
        yield np.where(env["alive"], env["a"] + 3 * env["b"] + 5 * env["c"] + 7 * env["u"] + 11 * env["v"], -1)


@pytest.mark.parametrize("seed", range(18))
def test_agrees_with_the_model(seed):
    leaves = seed % 3 == 2
    body, model = Writer(seed).block(0, is_uniform=True, leaves=leaves)
    source = f"""@kernel function k(out, v)
        t, u = @index(Local), @index(Group)
        tile, own = @localmem(Int, {GROUP}), @private(Int, (2,))
        a, b, c = t, t * t, 0
        tile[t] = own[1] = own[2] = 0
        {body}
        out[@index(Global)] = a + 3b + 5c + 7u + 11v
        @label done
    end"""
    kernel = kernsmith.compile(source, language="julia", signature=["DeviceVector{Int}", "Int"], emit=[])
    for device in ["cpu"] if leaves else ["cpu", "checked"]:
        out = np.full(GROUP * GROUPS, -1)
        kernel.run(out, 5, size=len(out), local=GROUP, device=device)
        np.testing.assert_array_equal(out, np.concatenate(list(expected_values(model))), f"{device}:\n{source}")
