"""Work that gives way to all other work in a pool."""

import threading

from grader.sandbox.pool import Pool


def test_work_behind_the_rest_starts_last_whatever_its_rank():
    order, go = [], threading.Event()
    with Pool(None, 1, ()) as pool:
        pool.submit(lambda _: go.wait(30), (-9,))
        last = pool.behind_the_rest().submit(lambda _: order.append("check"), (-5,))
        pool.submit(lambda _: order.append("student"), (3,))
        go.set()
        last.result()
    assert order == ["student", "check"]
