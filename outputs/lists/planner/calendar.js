// The open visits by inspector and week, or by month where there are no inspectors.
const weekdayText = inWords({ weekday: "short", day: "numeric" });
const mondayOf = (day) => addDays(day, -((new Date(day).getUTCDay() + 6) % 7));
const toList = (text, wanted) => element("a", text, { href: addressWith({ ...wanted, view: null }) });
const groupedBy = (items, key) => [...Map.groupBy(items, key)].sort(([a], [b]) => collator.compare(a, b));

function weeksTable(visits) {
  const inspectors = groupedBy(visits, (visit) => visit.inspector_id).map(([inspector]) => inspector);
  const days = (own, inspector) => groupedBy(own.filter((visit) => visit.inspector_id === inspector), (visit) => visit.scheduled_on)
    .map(([day, tour]) => toList(`${weekdayText(day)} (${tour.length})`, { inspector, from: day, until: day }));
  const weeks = groupedBy(visits, (visit) => mondayOf(visit.scheduled_on));
  return table([words.weekOf, `#${words.visits}`, ...inspectors.map((inspector) => ` ${inspector}`)], weeks.map(([monday, own]) => [
    toList(dayText(monday), { from: monday, until: addDays(monday, 6) }), String(own.length), ...inspectors.map((inspector) => days(own, inspector)),
  ]));
}

function monthsTable(visits) {
  const lastOf = (month) => addDays(`${addDays(month, 31).slice(0, 8)}01`, -1);
  const months = groupedBy(visits, (visit) => visit.month);
  return table([words.month, `#${words.visits}`], months.map(([month, own]) => [
    toList(monthText(month), { from: month, until: lastOf(month) }), String(own.length),
  ]));
}

function showCalendar(rows) {
  const open = rows.flatMap((row) => row.tasks).filter(STATES.open);
  const [dated, monthly] = [open.filter((v) => v.scheduled_on), open.filter((v) => v.month && !v.scheduled_on)];
  const dayless = open.filter(STATES.dayless).length;
  byId("calendar-view").replaceChildren(element("div", [
    dayless > 0 && element("p", toList(`${words.visits}, ${words.dayless}: ${dayless}`, { state: "dayless" })),
    dated.length > 0 && weeksTable(dated),
    monthly.length > 0 && monthsTable(monthly),
    !open.length && element("p", words.nothing),
  ]));
}
