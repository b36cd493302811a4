import io
import sys

import pytest

from registries import progress


class Terminal(io.StringIO):
    def isatty(self):
        return True


@pytest.mark.parametrize(("stream", "shown"), [(Terminal(), True), (io.StringIO(), False)])
def test_a_bar_is_drawn_at_a_terminal_and_never_in_a_log(monkeypatch, stream, shown):
    monkeypatch.setattr(sys, "stderr", stream)
    monkeypatch.setattr(progress, "_PATIENCE_SECONDS", 0)
    assert list(progress.with_progress(["F1", "F2"], "Cantons")) == ["F1", "F2"]
    assert ("Cantons" in stream.getvalue(), bool(stream.getvalue())) == (shown, shown)
    assert "F1" not in stream.getvalue()
