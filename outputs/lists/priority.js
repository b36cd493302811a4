"use strict";
const PAGE = 100;
const byId = (id) => document.getElementById(id);
const body = document.querySelector("#farms tbody");
const everyone = range(0, data.id.length);
const collator = new Intl.Collator(data.locale, { numeric: true });
const byText = (name) => (a, b) => collator.compare(text(name, a), text(name, b));
const orders = {
  rank: () => 0,
  id: (a, b) => collator.compare(data.id[a], data.id[b]),
  species: byText("species"),
  risk: (a, b) => (data.risk[a] ?? -1) - (data.risk[b] ?? -1),
  ground: (a, b) => !text("ground", a) - !text("ground", b) || byText("ground")(a, b),
};
// Ranks run within a species, so the lists are merged by risk. Those of a rule come last.
const byRank = (a, b) => orders.risk(b, a) || a - b;
let [sortKey, direction, shown, matching, charts] = ["rank", 1, PAGE, everyone, []];

function mainReason(farm) {
  const k = reasonsOf(farm)[0];
  if (!(data.contribution[k] > 0)) return "";
  const peers = text("peers", k) && `; ${body.dataset.peers} ${text("peers", k)}`;
  return `${text("label", k)}: ${text("own", k)}${peers}`;
}

function openFarm(farm) {
  charts.forEach((chart) => chart.destroy());
  byId("details").replaceChildren();
  document.querySelector("dialog").showModal();
  charts = showDetails(byId("details"), farm);
}

function drawTable() {
  body.replaceChildren(...matching.slice(0, shown).map((farm) => {
    const opener = Object.assign(element("button", data.id[farm]), { onclick: () => openFarm(farm) });
    return element("tr", [
      element("td", String(data.rank[farm]), "num"),
      element("td", opener),
      element("td", text("species", farm)),
      element("td", text("riskText", farm) || "–", "num"),
      element("td", visitText(farm)),
      element("td", mainReason(farm)),
    ]);
  }));
  byId("count").textContent = `${matching.length} / ${everyone.length}`;
  byId("more").style.display = shown < matching.length ? "" : "none";
}

function makeMap() {
  const placed = everyone.filter((farm) => data.lat[farm] !== null && data.lon[farm] !== null);
  if (!placed.length) {
    document.querySelector("aside").remove();
    document.querySelector(".columns").style.display = "block";
    return null;
  }
  // Kilometres from the middle, on equal axes. A few stray coordinates do not set the scale.
  const bounds = (values) => {
    const sorted = placed.map((farm) => values[farm]).sort((a, b) => a - b);
    const strays = Math.floor(sorted.length / 200);
    return [sorted[strays], sorted[sorted.length - 1 - strays]];
  };
  const [[south, north], [west, east]] = [bounds(data.lat), bounds(data.lon)];
  const kmNorth = 111.2 / 1e4;
  const kmEast = kmNorth * Math.cos(((south + north) / 2e4) * (Math.PI / 180));
  const reach = Math.ceil(Math.max((north - south) * kmNorth, (east - west) * kmEast, 1) * 0.6);
  const axis = { min: -reach, max: reach, ticks: { includeBounds: false, maxTicksLimit: 5, callback: (km) => `${km} km` } };
  const styles = {
    risk: [ORANGE, "triangle"], random: ["#009e73", "rectRot"], added: ["#1b2430", "star"],
    complaint: ["#b00020", "crossRot"], follow_up: ["#cc79a7", "rect"], due: [BLUE, "circle"], "": [GREY, "circle"],
  };
  const chart = new Chart(byId("map"), {
    type: "scatter",
    data: { datasets: [] },
    options: {
      parsing: false,
      scales: { x: axis, y: axis },
      onClick: (_, [hit]) => hit && openFarm(chart.data.datasets[hit.datasetIndex].data[hit.index].farm),
      plugins: {
        legend: { display: true, position: "bottom", labels: { usePointStyle: true, boxHeight: 7 } },
        tooltip: { callbacks: { label: (point) => data.id[point.raw.farm] } },
      },
    },
  });
  const located = new Set(placed);
  return () => {
    chart.data.datasets = Object.entries(styles).map(([ground, [colour, pointStyle]]) => ({
      label: data.grounds[ground] ?? byId("map").dataset.others,
      backgroundColor: colour, borderColor: colour, pointStyle,
      pointRadius: { "": 1, due: 1.6 }[ground] ?? 3.2,
      data: matching.filter((farm) => located.has(farm) && text("ground", farm) === ground).map((farm) => ({
        farm,
        x: (data.lon[farm] - (west + east) / 2) * kmEast,
        y: (data.lat[farm] - (south + north) / 2) * kmNorth,
      })),
    })).filter((set) => set.data.length);
    chart.update();
  };
}

function refresh() {
  const [query, species, ground] = ["search", "species", "ground"].map((id) => byId(id).value);
  const wanted = query.trim().toLowerCase();
  matching = everyone.filter((farm) =>
    (!species || text("species", farm) === species)
    && (!ground || (ground === "planned" ? text("ground", farm) : text("ground", farm) === ground))
    && (!wanted || `${data.id[farm]}\n${mainReason(farm)}`.toLowerCase().includes(wanted)));
  matching.sort((a, b) => direction * (orders[sortKey](a, b) || byRank(a, b)));
  shown = PAGE;
  drawTable();
  drawMap?.();
}

for (const button of document.querySelectorAll("[data-sort]")) {
  button.onclick = () => {
    const key = button.dataset.sort;
    direction = key === sortKey ? -direction : key === "risk" ? -1 : 1;
    sortKey = key;
    document.querySelector("[aria-sort]").removeAttribute("aria-sort");
    button.parentNode.setAttribute("aria-sort", direction > 0 ? "ascending" : "descending");
    refresh();
  };
}
document.querySelector(".controls").oninput = refresh;
byId("more").onclick = () => { shown += 5 * PAGE; drawTable(); };
const drawMap = makeMap();
refresh();
