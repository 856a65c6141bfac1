import gc
import weakref

from annotask_jupyter.server import collecting


class Cycle:
    def __init__(self):
        self.itself = self


def test_survivors_are_passed_over_until_the_next_thaw(monkeypatch):
    collections = collecting.ShortCollections()
    collections.start()
    try:
        survivor, young = Cycle(), weakref.ref(Cycle())
        gc.collect()
        assert young() is None
        survivor = weakref.ref(survivor)
        gc.collect()
        assert survivor() is not None
        monkeypatch.setattr(collecting, "THAW_SECONDS", -1)
        gc.collect()
        assert survivor() is None
    finally:
        collections.stop()
    assert gc.get_freeze_count() == 0
