import os

from fairjudge.judge.cache import digest
from fairjudge.judge.embedded.revisions import local_revision


def test_other_weights_of_the_same_size_and_time_are_another_revision(tmp_path, monkeypatch):
    monkeypatch.setenv("FAIRJUDGE_CACHE", str(tmp_path / "cache"))
    (folder := tmp_path / "model").mkdir()

    def saved(weights):
        (tmp_path / "new").write_bytes(weights)
        os.utime(tmp_path / "new", ns=(0, 0))
        (tmp_path / "new").replace(folder / "weights")
        return local_revision(folder)

    first = saved(b"1")
    assert first == digest([("weights", 1, 0)])[:16]  # the key of replies that are cached already
    assert saved(b"2") != first
    assert saved(b"1") == first
