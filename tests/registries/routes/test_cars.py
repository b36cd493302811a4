import pandas as pd
import pytest

from pipelines.commands.routes import routes
from registries.routes.cars import new_drives
from tests.registries.test_input_commands import call
from tests.tables import extracts, write

TABLES = {
    "holdings": """
        holding_id,canton,lat,lon
        A,LI,47.0667,9.5
        B,LI,47.2333,9.5417
        C,LI,46.9,7.4
        D,BE,47,7""",
    "inspectors": "inspector_id,canton,lat,lon\nI,LI,47.14,9.52",
}


def test_drives_are_wanted_once_within_a_staffed_canton():
    known = "origin_id,inspector_id,destination_id,minutes\nC,,A,9\n,I,B,9"
    with extracts(**TABLES, car_times=known) as found:
        wanted = {
            (start[0] or start[1], end[0]) for start, ends in new_drives(found) for end in ends
        }
    assert wanted == {("A", "B"), ("B", "C"), ("I", "A"), ("I", "C")}


@pytest.mark.slow
def test_car_routes_through_liechtenstein(tmp_path, reference_data):
    road_map = reference_data / "liechtenstein_roads" / "liechtenstein.osm.pbf"
    assert "3 pairs lie off the map" in call(routes, write(tmp_path, **TABLES), "--map", road_map)
    times = pd.read_csv(tmp_path / "car_times.csv")
    assert len(times) == 3 and 15 < times.query("origin_id == 'A'")["minutes"].item() < 43
