"use strict";
const data = JSON.parse(document.getElementById("data").textContent);
const [BLUE, ORANGE, GREY] = ["#0072b2", "#d55e00", "#b4bcc8"];
const signed = new Intl.NumberFormat(data.locale, {
  signDisplay: "exceptZero", minimumFractionDigits: 1, maximumFractionDigits: 1,
});
const points = (tenThousandths) => signed.format(tenThousandths / 100);
const range = (start, end) => Array.from({ length: end - start }, (_, k) => start + k);
const reasonsOf = (farm) => range(data.firstReason[farm], data.firstReason[farm + 1]);
const groupsOf = (farm) => data.groups[farm].map((total, k) => [data.groupNames[k], total])
  .filter(([, total]) => Math.abs(total) >= 5);

Object.assign(Chart.defaults, { animation: false, maintainAspectRatio: false, locale: data.locale, color: "#3c4654" });
Chart.defaults.font.family = getComputedStyle(document.body).fontFamily;
Chart.defaults.plugins.legend.display = false;

function text(name, row) {
  return data.texts[name].distinct[data.texts[name].at[row]] ?? "";
}

function element(tag, content, className = "") {
  const made = Object.assign(document.createElement(tag), { className });
  made.append(...[content].flat());
  return made;
}

function visitText(farm) {
  const ground = data.grounds[text("ground", farm)];
  return ground ? `${ground}${text("completed", farm) && ` ✓ ${text("completed", farm)}`}` : "";
}

function drawWaterfall(canvas, farm) {
  const steps = groupsOf(farm).sort((a, b) => Math.abs(b[1]) - Math.abs(a[1])).slice(0, 8);
  const shown = steps.reduce((sum, [, step]) => sum + step, 0);
  steps.push([canvas.dataset.rest, data.score[farm] - data.base[farm] - shown]);
  let level = data.base[farm];
  const bars = steps.map(([, step]) => [level / 100, (level += step) / 100]);
  return new Chart(canvas, {
    type: "bar",
    data: {
      labels: steps.map(([label]) => label),
      datasets: [{ data: bars, backgroundColor: steps.map(([, step]) => (step > 0 ? ORANGE : BLUE)) }],
    },
    options: {
      indexAxis: "y",
      scales: {
        x: { beginAtZero: false, title: { display: true, text: canvas.dataset.axis } },
        y: { grid: { display: false }, ticks: { autoSkip: false } },
      },
      plugins: { tooltip: { callbacks: { label: (bar) => points(steps[bar.dataIndex][1]) } } },
    },
  });
}

function drawMonths(canvas, farm) {
  const counts = data.months[farm].map((count) => (count < 0 ? null : count));
  const eve = new Date(Date.parse(data.asOf) - 864e5);
  const labels = counts.map((_, k) =>
    new Date(eve.getUTCFullYear(), eve.getUTCMonth() - (counts.length - 1 - k), 1)
      .toLocaleDateString(data.locale, { month: "short", year: "numeric" }));
  return new Chart(canvas, {
    type: text("monthsChart", farm),
    data: { labels, datasets: [{ data: counts, borderColor: BLUE, backgroundColor: BLUE, pointRadius: 2 }] },
    options: {
      scales: {
        x: { grid: { display: false }, ticks: { maxTicksLimit: 6, maxRotation: 0 } },
        y: { beginAtZero: true, ticks: { precision: 0 } },
      },
    },
  });
}

/** Adds one farm's details to `parent`, and returns its charts. */
function showDetails(parent, farm) {
  const page = document.getElementById("farm-details").content.firstElementChild.cloneNode(true);
  const part = (name) => page.querySelector(`[data-part=${name}]`);
  const visits = range(data.firstVisit[farm], data.firstVisit[farm + 1]).reverse();
  const contents = {
    title: data.id[farm],
    about: [text("species", farm), text("type", farm)].filter(Boolean).join(" · "),
    risk: text("riskText", farm),
    rank: `${data.rank[farm]} / ${data.of[farm]}`,
    visit: [visitText(farm), text("announced", farm), text("due", farm)].filter(Boolean).join(", "),
    note: text("note", farm),
    herd: text("monthsTitle", farm),
    reasons: reasonsOf(farm).map((k) => element("tr", [
      element("td", text("label", k)),
      ...[text("own", k), text("peers", k) || "–", points(data.contribution[k])].map((v) => element("td", v, "num")),
    ])),
    groups: groupsOf(farm).sort((a, b) => b[1] - a[1])
      .map(([name, total]) => element("li", [element("span", name), element("span", points(total))])),
    visits: visits.map((k) => element("tr",
      ["visitDay", "visitKind", "visitResult"].map((name) => element("td", text(name, k))))),
  };
  for (const [name, content] of Object.entries(contents)) part(name).append(...[content].flat());
  const has = { ...contents, months: data.months[farm].filter((count) => count >= 0) };
  for (const section of page.querySelectorAll("[data-needs]")) {
    if (!has[section.dataset.needs].length) section.remove();
  }
  parent.append(page);
  return [
    part("waterfall") && drawWaterfall(part("waterfall"), farm),
    part("months") && drawMonths(part("months"), farm),
  ].filter(Boolean);
}
