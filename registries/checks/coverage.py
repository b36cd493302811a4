"""The span over which a table's records run at their usual rate."""

from bisect import bisect_left
from collections import Counter
from dataclasses import dataclass
from datetime import date, timedelta
from itertools import accumulate, pairwise
from statistics import median

import numpy as np

_FEW_DAYS = 40  # records on fewer days than this show no rate
_TYPO_GAP = 20 * 365
_SEASON = 90  # days
_THIN = 0.4  # a stretch below this share of the usual rate is not covered
_SLACK = 3  # an edge may fall short by this many records, or days' worth of records

Daily = dict[int, int]  # day, as an ordinal -> records


@dataclass(frozen=True)
class Span:
    start: date
    end: date  # inclusive


@dataclass(frozen=True)
class ThinMonth:
    month: str  # such as 2020-03
    rows: int
    usual: int


def covered_span(counts: dict[date, int]) -> Span | None:
    """The stretch of days that most exceeds `_THIN` times the usual rate."""
    if not counts:
        return None
    daily = _without_typos({day.toordinal(): counts[day] for day in sorted(counts)})
    first, last = min(daily), max(daily)
    if len(daily) >= _FEW_DAYS:
        # A census loaded on a single day says nothing about the rate.
        ceiling = sorted(daily.values())[len(daily) * 98 // 100 - 1]
        daily = {day: min(records, ceiling) for day, records in daily.items()}
        usual = _busiest_rate(daily)
        core = _best_stretch(daily, np.full(12, usual))
        rates = _seasonal_rates(daily, *core, usual)
        first, last = _across_gaps(daily, rates, *_best_stretch(daily, rates))
    return Span(date.fromordinal(first), date.fromordinal(last))


def thin_months(counts: dict[date, int], span: Span) -> list[ThinMonth]:
    """The whole months of the span that have under half their usual records."""
    records: Counter[tuple[int, int]] = Counter()
    for day, count in counts.items():
        records[day.year, day.month] += count
    before, after = span.start - timedelta(1), span.end + timedelta(1)
    indices = range(before.year * 12 + before.month, after.year * 12 + after.month - 1)
    months = [(index // 12, index % 12 + 1) for index in indices]
    thin = []
    for month in months:
        peers = [other for other in months if other[1] == month[1] and other != month]
        usual = median(records[other] for other in peers or months)
        if usual >= 50 and records[month] < usual / 2:
            thin.append(ThinMonth(f"{month[0]}-{month[1]:02}", records[month], round(usual)))
    return thin


def _without_typos(daily: Daily) -> Daily:
    runs = [[min(daily)]]
    for previous, day in pairwise(daily):
        if day - previous > _TYPO_GAP:
            runs.append([])
        runs[-1].append(day)
    return {day: daily[day] for day in max(runs, key=lambda run: sum(daily[d] for d in run))}


def _busiest_rate(daily: Daily) -> float:
    """Records a day in the busiest year, which neither seasons nor a long thin tail distort."""
    days, totals = list(daily), [0, *accumulate(daily.values())]
    low, high = (days[bisect_left(totals, totals[-1] * share) - 1] for share in (0.05, 0.95))
    width = min(365, high - low + 1)
    sums = (totals[bisect_left(days, day + width)] - totals[i] for i, day in enumerate(days))
    return max(sums) / width


def _seasonal_rates(daily: Daily, first: int, last: int, usual: float) -> np.ndarray:
    """The usual rate per calendar month, lowered for months that are quiet every year."""
    months = _months(first, last)
    days = np.bincount(months, minlength=12)
    records = np.bincount(months, _every_day(daily, first, last), 12)
    return np.where(days >= 28, np.minimum(usual, records / days.clip(1)), usual)


def _months(first: int, last: int) -> np.ndarray:
    """Of each day, January being 0."""
    days = np.datetime64(date.fromordinal(first)) + np.arange(last - first + 1).astype("m8[D]")
    return days.astype("M8[M]").astype(int) % 12


def _every_day(daily: Daily, first: int, last: int) -> list[int]:
    return [daily.get(day, 0) for day in range(first, last + 1)]


def _across_gaps(daily: Daily, rates: np.ndarray, first: int, last: int) -> tuple[int, int]:
    """Widened to further stretches at the usual rate, which a long silence has cut off."""
    usual = rates.mean()
    earlier = {day: records for day, records in daily.items() if day < first}
    later = {day: records for day, records in daily.items() if day > last}
    for side in (earlier, later):
        if sum(side.values()) < max(_SEASON * usual, _FEW_DAYS / 4):
            continue
        start, end = _best_stretch(side, rates)
        silence = range(end + 1, first) if side is earlier else range(last + 1, start)
        if (
            min(end - start, len(silence)) >= _SEASON
            and sum(side.get(day, 0) for day in range(start, end + 1)) >= _SEASON * usual
            and sum(side.get(day, 0) for day in silence) < _THIN * usual * len(silence)
        ):
            start, end = _across_gaps(side, rates, start, end)
            first, last = min(first, start), max(last, end)
    return first, last


def _best_stretch(daily: Daily, rates: np.ndarray) -> tuple[int, int]:
    """The maximum-sum run of records less their threshold, widened by what chance explains."""
    begin, end = min(daily), max(daily)
    thresholds = _THIN * rates[_months(begin, end)]
    surplus = np.append(0, np.cumsum(_every_day(daily, begin, end) - thresholds))
    days = np.fromiter(daily, int)
    opening, closing = surplus[days - begin], surplus[days - begin + 1]
    gains = closing - np.minimum.accumulate(opening)
    last = len(days) - 1 - gains[::-1].argmax()
    first = opening[: last + 1].argmin()
    slack = _SLACK * max(1, _THIN * rates.max())
    return (
        int(days[opening <= opening[first] + slack][0]),
        int(days[closing >= closing[last] - slack][-1]),
    )
