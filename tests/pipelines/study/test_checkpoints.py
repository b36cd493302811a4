import numpy as np

from models.study.protocol import Protocol
from pipelines.study.checkpoints import discard, do_repeat, is_done, new_job

PROTOCOL = Protocol(trees=3)


def data(first_value=0.0):
    values = np.random.default_rng(0).random((100, 2), np.float32)
    values[0, 0] = first_value
    return {"values": values, "at_risk": np.arange(100) < 30, "violation_share": np.zeros(100)}


def test_a_checkpoint_serves_only_the_same_data_and_settings(tmp_path):
    def job(arrays, protocol):
        return new_job(arrays, protocol, tmp_path, tmp_path / "out")

    do_repeat(job(data(), PROTOCOL), 0)
    assert is_done(job(data(), PROTOCOL), 0)
    assert not is_done(job(data(), PROTOCOL), 1)
    assert not is_done(job(data(0.5), PROTOCOL), 0)
    assert not is_done(job(data() | {"at_risk": np.arange(100) < 31}, PROTOCOL), 0)
    assert not is_done(job(data(), Protocol(trees=3, seed=1)), 0)

    discard([job(data(0.5), PROTOCOL)])
    assert is_done(job(data(), PROTOCOL), 0)


def test_a_damaged_checkpoint_is_not_done(tmp_path):
    job = new_job(data(), PROTOCOL, tmp_path, tmp_path / "out")
    do_repeat(job, 0)
    whole = job.checkpoint(0).read_bytes()
    for damaged in (b"", whole[:500], bytes(len(whole)), whole[:200] + bytes(99) + whole[299:]):
        job.checkpoint(0).write_bytes(damaged)
        assert not is_done(job, 0)
