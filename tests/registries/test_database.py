import duckdb
import pytest

from registries.database import run_sql


def test_a_script_is_split_as_sql_and_not_as_text(db, tmp_path):
    script = tmp_path / "script.sql"
    script.write_text("CREATE TABLE t AS SELECT '--;\n$x' a; -- $y;\nSELECT a, $n2 FROM t")
    assert run_sql(db, script, n2=2, unused=0).fetchall() == [("--;\n$x", 2)]
    with pytest.raises(duckdb.CatalogException) as failure:
        run_sql(db, script, n2=2)
    assert failure.value.__notes__ == ["in script.sql"]
