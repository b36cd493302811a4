"""Which faults are tried again, and that a step can be."""

import errno
from concurrent.futures.process import BrokenProcessPool

import duckdb
import pytest

from outputs.stored.manifest import folder_hashes
from pipelines.failures import may_pass
from pipelines.folders import new_folder
from pipelines.job.delivery import read_delivery
from pipelines.job.request import Request
from registries.errors import UserError
from registries.sources.csv_file import CsvFile
from tests.running import run_job, simulated

HOLDINGS = "holding_id,canton\nA,BE\n"
VISITS = "holding_id,species,inspected_on,violation\nA,cattle,2024-03-01,no\n"


def failure_of(folder):
    request = Request(folder, folder / "out", unattended=True)
    with pytest.raises((UserError, OSError)) as caught:
        read_delivery(request, request.read_settings())
    return caught.value


def test_what_an_unmounted_share_looks_like_may_pass_and_bad_input_does_not(tmp_path):
    assert may_pass(failure_of(tmp_path / "absent"))
    assert may_pass(failure_of(tmp_path))
    (tmp_path / "holdings.csv").write_text(HOLDINGS)
    assert may_pass(failure_of(tmp_path))
    (tmp_path / "inspections").mkdir()
    assert may_pass(failure_of(tmp_path))
    (tmp_path / "inspections" / "2024.csv").write_text(VISITS.replace("no\n", "perhaps\n"))
    assert not may_pass(failure_of(tmp_path))
    (tmp_path / "farmrisk.toml").write_text('[input.tables.animals]\nfiles = ["share/*.csv"]')
    assert may_pass(failure_of(tmp_path))


@pytest.mark.parametrize(
    "fault", [OSError(errno.EIO, "I/O error"), duckdb.IOException(), duckdb.OutOfMemoryException()]
)
def test_a_fault_while_a_file_is_read_may_pass(tmp_path, monkeypatch, fault):
    def fail(*_):
        raise type(fault)(*fault.args or ["IO Error"])

    (tmp_path / "holdings.csv").write_text(HOLDINGS)
    (tmp_path / "inspections.csv").write_text(VISITS)
    monkeypatch.setattr(CsvFile, "open", fail)
    assert may_pass(failure_of(tmp_path))


def test_a_worker_killed_for_its_memory_may_pass():
    assert may_pass(BrokenProcessPool())
    assert not may_pass(KeyError())


@pytest.mark.slow
def test_every_step_can_be_repeated(tmp_path):
    extracts = simulated(tmp_path / "in", holdings=300, violation_rate=0.3)
    first = run_job(extracts, tmp_path / "first")
    once, twice = (
        folder_hashes(run_job(extracts, tmp_path / f"{times}", previous=first, times=times))
        for times in (1, 2)
    )
    assert once.keys() == twice.keys()
    assert [name for name in once if once[name] != twice[name] and ".xlsx" not in name] == []


def test_an_out_that_cannot_be_renamed_stops_before_the_work(tmp_path, monkeypatch):
    def busy(*_):
        raise OSError(errno.EBUSY, "Device or resource busy")

    monkeypatch.setattr("pathlib.Path.rename", busy)
    with pytest.raises(UserError, match="no mount point"), new_folder(tmp_path / "out"):
        pytest.fail("the work began")
    assert list(tmp_path.iterdir()) == []
