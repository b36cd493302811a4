"""Where a table's rows come from. `source.py` has the interface that each kind fulfils."""
