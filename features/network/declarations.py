"""The features of `chains.py`."""

from functools import partial

from features.declaration import MOVEMENTS, Feature

TRADE_DAYS = 91
_network = partial(Feature, group="network", table=MOVEMENTS)

FEATURES = (
    _network("suppliers", "count", "Suppliers in the last 13 weeks"),
    _network("buyers", "count", "Buyers in the last 13 weeks"),
    _network("chain_in", "count", "Holdings in the incoming contact chain"),
    _network("chain_out", "count", "Holdings in the outgoing contact chain"),
)
