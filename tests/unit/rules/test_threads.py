import sys
from concurrent.futures import ThreadPoolExecutor

from support.findings import analyse
from support.loop_nests import Nest


def test_threads_find_what_one_does():
    def outcome(text):
        found, counts = analyse(text)
        return [one.message for one in found], counts

    texts = [Nest(seed, has_input=True).text for seed in range(3000, 3048)]
    interval = sys.getswitchinterval()
    sys.setswitchinterval(1e-5)
    try:
        with ThreadPoolExecutor(4) as pool:
            at_once = list(pool.map(outcome, texts))
    finally:
        sys.setswitchinterval(interval)
    assert at_once == list(map(outcome, texts))
    assert any(messages for messages, _ in at_once)
