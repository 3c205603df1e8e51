import time

import pytest

from handrail.base.deadline import Limit


class SlowFinalizer:
    def __del__(self):
        time.sleep(5)


@pytest.mark.filterwarnings("ignore::pytest.PytestUnraisableExceptionWarning")
def test_a_limit_that_strikes_within_a_finalizer_still_ends_the_block():
    with Limit(0.01) as limit:
        SlowFinalizer()
        time.sleep(5)
    assert limit.expired


def test_an_outer_limit_ends_the_inner_block_too():
    with Limit(0.01) as outer, Limit(5) as inner:
        time.sleep(5)
    assert (outer.expired, inner.expired) == (True, False)
