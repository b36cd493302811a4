// One farm with all its species: its plan, its reasons and its past.
const scrolling = (content, name) => element("div", content, { className: "scroll", tabIndex: 0, role: "group", ariaLabel: name });

function planSection(farm) {
  const visits = farm.visits.map((visit) => [
    data.grounds[visit.ground], [stateText(visit), element("small", visit.remark)], dayText(visit.due_on),
    yesOrNo(visit.announced), plannedText({ ...visit, completed_on: null }), visit.inspector_id, dayText(visit.completed_on),
  ]);
  const states = { planned: words.open, unplanned: words.unplanned, later: words.later };
  const duties = farm.duties.filter((duty) => duty.ground !== "due" || duty.state !== "planned").map((duty) => [
    [data.grounds[duty.ground], element("small", duty.severity)], data.species[duty.species] ?? duty.species, dayText(duty.arose_on),
    dayText(duty.due_on), [states[duty.state], element("small", duty.reason)], duty.note,
  ]);
  return [
    element("h3", words.plan),
    visits.length
      ? scrolling(table([words.ground, words.state, words.dueOn, words.announced, words.plannedFor, words.inspector, words.completedOn], visits), words.plan)
      : element("p", words.none),
    duties.length > 0 && scrolling(table([words.duties, words.species, words.since, words.dueOn, words.state, words.note], duties), words.duties),
  ];
}

function reasonsTable(herd) {
  const reasons = rowsOf(data.reasons, herd.number);
  if (herd.risk === null) return element("p", reasons.map(sentence));
  const moved = (points) => [
    element("span", [], { className: `points ${points < 0 ? "lowers" : ""}`, style: `width: ${Math.min(Math.abs(points) / 3, 8)}rem` }), signed(points),
  ];
  return table([words.reason, `#${words.points}`], [
    [words.start, decimal(herd.start)],
    ...reasons.map((reason) => [[element("small", reason.topic), sentence(reason)], moved(reason.points)]),
    [words.rest, moved(reasons.reduce((rest, reason) => rest - reason.points, herd.score - herd.start))],
    [element("b", words.score), element("b", decimal(herd.score))],
  ]);
}

/** A bar for each month. One that the records do not cover has none. */
function monthsChart(herd) {
  const counts = herd.months.split(" ").map(Number);
  const most = Math.max(...counts, 1);
  const eve = new Date(addDays(data.asOf, -1));
  const month = (k) => monthText(Date.UTC(eve.getUTCFullYear(), eve.getUTCMonth() - (counts.length - 1 - k)));
  const bar = (count, k) => `<rect x="${40 + 13 * k}" y="${60 - (56 * count) / most}" width="11" height="${(56 * count) / most + 1}" fill="#0072b2"><title>${month(k)}: ${count}</title></rect>`;
  const label = (x, y, anchor, text) => `<text x="${x}" y="${y}" text-anchor="${anchor}" fill="#566070">${text}</text>`;
  const right = 38 + 13 * counts.length;
  const figure = element("figure", element("figcaption", data.monthlyTitles[herd.species]));
  figure.insertAdjacentHTML("beforeend", `<svg viewBox="0 0 ${right} 78" aria-hidden="true">
    ${counts.map((count, k) => (count < 0 ? "" : bar(count, k))).join("")}
    ${label(34, 12, "end", most)}${label(34, 61, "end", 0)}${label(40, 75, "start", month(0))}${label(right, 75, "end", month(counts.length - 1))}</svg>`);
  return figure;
}

function herdSection(herd) {
  const place = fill(words.place, { rank: herd.canton_rank, size: herd.canton_size });
  const figures = [place, herd.tied && words.tied, herd.risk !== null && `${words.risk} ${percent(herd.risk)}`];
  const name = data.species[herd.species];
  return [
    element("h3", `${name[0].toUpperCase()}${name.slice(1)}: ${figures.filter(Boolean).join(" · ")}`),
    herd.note && element("p", herd.note, { className: "notice" }),
    reasonsTable(herd),
    herd.months && monthsChart(herd),
  ];
}

function showFarm(farm) {
  const past = rowsOf(data.past, farm.number).map((visit) => [dayText(visit.day), data.species[visit.species], visit.kind, visit.result]);
  byId("details").replaceChildren(element("article", [
    element("h2", `${words.holding} ${farm.id}`, { id: "farm-title" }),
    element("p", [farm.type, ...contactsOf(farm).map(([, value]) => value)].filter(Boolean).join(" · "), { className: "soft" }),
    ...planSection(farm),
    ...farm.herds.flatMap(herdSection),
    element("p", farm.herds.length ? words.scale : words.unranked, { className: "soft" }),
    past.length > 0 && element("h3", words.past),
    past.length > 0 && scrolling(table([words.day, words.species, words.kind, words.result], past), words.past),
    element("section", [element("h3", words.decide), decisionForm(farm)], { className: "no-print" }),
  ]));
}
