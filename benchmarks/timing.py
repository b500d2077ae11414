"""Timing that stays fair on a busy machine."""

import math
import time
from collections.abc import Callable, Mapping


def best_times(calls: Mapping[str, Callable[[], object]], seconds: float = 1.0) -> dict[str, float]:
    """The least CPU time of each call, in seconds.

    The calls take turns, so that a busy spell hits them all. Each runs until it has used `seconds`.
    """
    best, spent = dict.fromkeys(calls, math.inf), dict.fromkeys(calls, 0.0)
    while waiting := [name for name in calls if spent[name] < seconds]:
        for name in waiting:
            turn_ends = spent[name] + seconds / 5
            while spent[name] < turn_ends:
                start = time.process_time()
                calls[name]()
                took = time.process_time() - start
                best[name], spent[name] = min(best[name], took), spent[name] + took
    return best
