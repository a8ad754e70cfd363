"""Sharing a generation's work among the workers."""

from collections.abc import Callable

from push.plumbing.workers import Workers

# In units of a point bred, or of 64 errors compared.
_LEAST_SHARE = 50_000  # less is done before a thread has started
_MOST_AT_ONCE = 2**22  # in one call, so that Ctrl-C is noticed


def in_parts(workers: Workers, work: Callable[[range], None], total: int, cost: int) -> None:
    """Call `work` on parts of `range(total)`, where each item has that cost."""
    step = max(1, _MOST_AT_ONCE // cost)

    def work_in_steps(share: range) -> None:
        for start in share[::step]:
            if not workers.stop.is_set():
                work(range(start, min(start + step, share.stop)))

    workers.share(work_in_steps, total, 1 + _LEAST_SHARE // cost)
