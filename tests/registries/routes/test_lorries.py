import osmium
import pytest

from registries.routes.graph import build_router
from registries.routes.lorries import find_routes


@pytest.mark.slow
@pytest.mark.parametrize(
    ("limit", "km"),
    [
        ({"maxheight": "4"}, 3),
        ({"maxlength": "12"}, 3),
        ({"maxweight": "18"}, 3),
        ({"maxheight": "3"}, 7.5),
    ],
)
def test_a_european_lorry_passes_where_it_fits_and_goes_round_otherwise(tmp_path, limit, km):
    places = [(8, 47), (8.01, 47), (8.03, 47), (8.04, 47), (8.01, 47.02), (8.03, 47.02)]
    ways = [([1, 2], {}), ([2, 3], limit), ([3, 4], {}), ([2, 5, 6, 3], {})]
    with osmium.SimpleWriter(tmp_path / "map.osm.pbf") as writer:
        for number, place in enumerate(places, 1):
            writer.add_node(osmium.osm.mutable.Node(id=number, location=place))
        for number, (nodes, tags) in enumerate(ways, 1):
            tags = tags | {"highway": "secondary"}
            writer.add_way(osmium.osm.mutable.Way(id=number, nodes=nodes, tags=tags))
    router = build_router(tmp_path / "map.osm.pbf", tmp_path, 1)
    [route] = find_routes(router, [("A", "B", 47, 8, 47, 8.04)])
    assert route[2] == pytest.approx(km, abs=0.1)
