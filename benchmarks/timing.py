"""Times rivals turn by turn, so that a change in the machine's load falls on all of them alike."""

from statistics import median, quantiles
from time import perf_counter


def interleaved(rivals, rounds, warm_ups=3):
    """Milliseconds for each of `rivals`, a function of the round's number."""
    times = {name: [] for name in rivals}
    for number in range(warm_ups + rounds):
        for name, work in rivals.items():
            started = perf_counter()
            work(number)
            times[name].append((perf_counter() - started) * 1e3)
    return {name: values[warm_ups:] for name, values in times.items()}


def spread(times):
    """The median, with the quartiles."""
    low, _, high = quantiles(times, n=4)
    return f"{median(times):.1f} ms ({low:.1f}-{high:.1f})"
