// The farms and tours on a plain ground. No tile is fetched, so no place leaves the machine.
const COLOURS = {
  complaint: "#b00020", follow_up: "#cc79a7", added: "#1b2430", due: "#0072b2", random: "#009e73",
  risk: "#d55e00", unplanned: "#e69f00", none: "#a6afbc",
};
const REACH = 16; // pixels from a tap
let map, drawn, onMap;

const kindOf = ({ tasks: [task] }) => (task?.state === "unplanned" ? "unplanned" : task?.ground ?? "none");
const placeOf = (farm) => [farm.lat, farm.lon];

function startMap() {
  map = L.map("map", { preferCanvas: true, attributionControl: false, zoomControl: false, maxZoom: 18, zoomSnap: 0.25 });
  L.control.zoom({ zoomInTitle: words.zoomIn, zoomOutTitle: words.zoomOut }).addTo(map);
  L.control.scale({ imperial: false }).addTo(map);
  drawn = L.layerGroup().addTo(map);
  map.on("click", openNearest);
}

/** Farms that lie on one spot are offered as a choice. */
function openNearest({ containerPoint, latlng }) {
  const near = onMap.map(({ farm }) => [map.latLngToContainerPoint(placeOf(farm)).distanceTo(containerPoint), farm])
    .filter(([pixels]) => pixels <= REACH).sort((a, b) => a[0] - b[0]);
  const meant = near.filter(([pixels]) => pixels <= near[0][0] + 1.5).map(([, farm]) => farm);
  if (meant.length === 1) go({ farm: meant[0].id });
  else if (meant.length) map.openPopup(element("div", meant.map(farmLink)), latlng, { maxHeight: 200 });
}

/** Of the coming weeks, unless the filters name an inspector or dates. */
function drawTours(rows, { inspector, from, until }) {
  const start = [data.asOf, data.planFrom].sort()[1];
  const first = from ?? start;
  const last = until ?? addDays(first, inspector ? 365 : 7 * data.fixedWeeks - 1);
  const stops = rows.flatMap(({ farm, tasks }) => tasks.map((task) => ({ ...task, farm })))
    .filter((stop) => isOpen(stop) && stop.scheduled_on >= first && stop.scheduled_on <= last)
    .sort((a, b) => a.stop - b.stop);
  const tours = Map.groupBy(stops, (stop) => `${dayText(stop.scheduled_on)}, ${stop.inspector_id}`);
  for (const [name, tour] of tours) {
    L.polyline(tour.map((stop) => placeOf(stop.farm)), { color: "#1b2430", weight: 2, opacity: 0.7 })
      .bindTooltip(element("span", name), { sticky: true }).addTo(drawn);
  }
  return tours.size && element("span", `― ${fill(words.tours, { first: dayText(first), last: dayText(last) })}`);
}

/** A few stray coordinates do not set the scale. */
function boundsOf(rows) {
  const strays = Math.floor(rows.length / 200);
  const [lats, lons] = ["lat", "lon"].map((axis) => rows.map(({ farm }) => farm[axis]).sort((a, b) => a - b));
  return [strays, rows.length - 1 - strays].map((at) => [lats[at], lons[at]]);
}

function showMap(rows, wanted) {
  if (!map) startMap();
  onMap = rows.filter(({ farm }) => isLocated(farm));
  drawn.clearLayers();
  map.invalidateSize().closePopup();
  map.fitBounds(onMap.length ? boundsOf(onMap) : [[0, 0], [1, 1]], { padding: [30, 30], maxZoom: 14, animate: false });
  const tours = drawTours(onMap, wanted);
  const kinds = Map.groupBy(onMap, kindOf);
  const shown = Object.keys(COLOURS).filter((kind) => kinds.has(kind));
  for (const kind of [...shown].reverse()) {
    const style = { radius: { none: 2, due: 3.5 }[kind] ?? 5, fillColor: COLOURS[kind], fillOpacity: 1, stroke: false, interactive: false };
    for (const { farm } of kinds.get(kind)) L.circleMarker(placeOf(farm), style).addTo(drawn);
  }
  const keys = shown.map((kind) => element("span", [element("i", [], { style: `background: ${COLOURS[kind]}` }), data.grounds[kind] ?? words[kind]]));
  byId("legend").replaceChildren(...keys, tours || "");
  const missing = rows.length - onMap.length;
  Object.assign(byId("unlocated"), { hidden: !missing, textContent: fill(words.unlocated, { count: missing }) });
}
