import numpy as np
import pandas as pd
import pytest

from features.catalogue import describe
from features.paper import PaperDataset
from models.study.dataset import encode
from models.study.mistakes import consistent_mistakes
from models.study.protocol import Protocol, run_repeat
from models.study.summary import summarise
from outputs.study.folder import write_study
from registries.errors import UserError


def dataset(at_risk, **columns):
    labels = pd.Series(at_risk, dtype=bool)
    features = [describe(name) for name in columns]
    return encode(PaperDataset(pd.DataFrame(columns), features, labels, 1.0 * labels))


def test_categories_are_one_hot_and_missing_is_zero():
    encoded = dataset([1, 0, 0], canton=["LU", "BE", None], workforce=[np.nan, 2, 0.5])
    assert encoded.columns["label"].tolist()[:2] == ["Canton: BE", "Canton: LU"]
    assert encoded.arrays["values"].tolist() == [[0, 1, 0], [1, 0, 2], [0, 0, 0.5]]


def test_a_category_per_holding_is_refused():
    with pytest.raises(UserError, match="zone has 4,000 values"):
        dataset(np.zeros(4000), zone=[str(n) for n in range(4000)])


def test_steady_mistakes_are_counted_by_kind():
    rows = [  # holdings, at risk, dairy cows, in BTS, times tested, times flagged
        (15, 0, 20, 0, 10, 9),
        (5, 0, 20, 0, 10, 8),
        (30, 0, 20, 0, 2, 2),  # tested too seldom to tell
        (20, 0, 0, 1, 10, 0),
        (4, 1, 0, 1, 10, 1),
        (6, 1, 0, 1, 10, 5),
        (3, 1, 20, 0, 10, 0),  # too few to show
    ]
    _, at_risk, cows, bts, tested, flagged = np.repeat(rows, np.array(rows)[:, 0], axis=0).T
    found = consistent_mistakes(
        dataset(at_risk, declared_count_A1=cows, in_bts=bts), tested, flagged
    )
    kinds = found.kinds.loc["Programmes"].fillna(-1)
    assert kinds.loc["dairy, in neither"].tolist() == [20, 0.75, -1, -1]
    assert kinds.loc["not dairy, in BTS or RAUS"].tolist() == [20, 0, 10, 0.4]
    assert found.traits[["theirs", "rest"]].to_numpy().tolist() in (
        [[20, 4], [0, 0.8]],
        [[0, 0.8], [20, 4]],
    )


@pytest.mark.filterwarnings("error")
@pytest.mark.parametrize("repeats", [1, 8])
def test_the_report_shows_the_repeats_means_and_keeps_text_as_text(tmp_path, repeats):
    at_risk, rng = np.arange(200) < 40, np.random.default_rng(0)
    data = dataset(at_risk, canton=["<b>$x^$農", "BE"] * 100, workforce=rng.normal(2.0 * at_risk))
    protocol = Protocol(trees=5, top_features=2, regression=True)
    results = [run_repeat(data.arrays, protocol, repeat) for repeat in range(repeats)]
    summary = summarise("pigs", data, results)
    about = {"as_of": "2025-01-01", "repeats": repeats, "protocol": vars(protocol)}
    about |= {"absent_tables": ["programmes"], "rows_rejected": 1234}
    write_study(tmp_path, [summary], about | {"left_out": {"<i>": "few."}, "synthetic": False})

    metrics = pd.read_parquet(tmp_path / "metrics.parquet")
    svm = metrics.query("classifier == 'svm' and threshold_rule == 'fpr20'")
    assert svm["sensitivity"].tolist() == [result["metrics"][2, 1, 1] for result in results]
    change = np.mean([r["regression"][0, 2, 0] - r["metrics"][0, 2, 0] for r in results])
    assert summary.changes.loc[("regression", "forest", "auc"), "change"] == pytest.approx(change)
    assert summary.columns["cumulative"].iloc[-1] == pytest.approx(1)
    assert summary.groups.index[0] == "Farm structure"
    page = (tmp_path / "report.html").read_text(encoding="utf-8")
    assert f"{svm['sensitivity'].mean():.1%}" in page
    assert "paper 90.6%" in page
    assert "features: programmes." in page and "could not be used: 1,234" in page
    assert "&lt;i&gt;" in page and "<i>" not in page and "<b>$x" not in page
