"""A page's pictures are drawn under settings of their own, which must not outlast them."""

import threading
import warnings
from concurrent.futures import ThreadPoolExecutor

import matplotlib

from foldwise.html.pictures import picture


def test_two_threads_draw_the_same_picture_and_leave_the_settings_alone():
    first_began, second_began, first_ended = (threading.Event() for _ in range(3))

    def drawn(began, awaited):
        def draw(ax):
            began.set()
            awaited.wait(0.2)  # In vain, unless the two can overlap.
            ax.set_title("a")

        return picture("a", draw)

    with matplotlib.rc_context({"font.size": 20}), ThreadPoolExecutor(2) as pool:
        before = dict(matplotlib.rcParams.copy()), list(warnings.filters)
        first = pool.submit(drawn, first_began, second_began)
        first.add_done_callback(lambda _: first_ended.set())
        first_began.wait(30)
        assert pool.submit(drawn, second_began, first_ended).result() == first.result()
        assert (dict(matplotlib.rcParams.copy()), warnings.filters) == before
