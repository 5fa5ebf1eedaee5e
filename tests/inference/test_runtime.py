import threading
from concurrent.futures import ThreadPoolExecutor
from types import SimpleNamespace

from plaudit.bundle.manifest import Bundle
from plaudit.inference.runtime import GraphModel


def test_small_call_is_not_starved_by_large_call(onepass):
    model = GraphModel(Bundle.open(onepass))
    (long_window,), (short_window,) = (
        model.tokenizer.split_windows(["food"] * 30),
        model.tokenizer.split_windows(["food"]),
    )
    run_session, ran_before_small_call = model._session.run, []
    started, small_call_done = threading.Event(), threading.Event()

    def run_slowly(names, inputs):
        started.set()
        ran_before_small_call.append(not small_call_done.wait(0.02))
        return run_session(names, inputs)

    model._session = SimpleNamespace(run=run_slowly)
    with ThreadPoolExecutor(1) as pool:
        pool.submit(model.compute_logits, [long_window] * 800)
        assert started.wait(60)
        model.compute_logits([short_window])
        small_call_done.set()
    assert sum(ran_before_small_call) < len(ran_before_small_call) / 4
