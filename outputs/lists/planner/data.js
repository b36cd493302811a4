// The page's tables, and how their values are written.
const byId = (id) => document.getElementById(id);
const [data, words] = ["data", "words"].map((id) => JSON.parse(byId(id).textContent));
const range = (start, end) => Array.from({ length: end - start }, (_, k) => start + k);
const valueAt = (column, row) => column.distinct[column.at[row]] ?? null;

function rowOf(table, number) {
  const row = { number };
  for (const name in table.columns) row[name] = valueAt(table.columns[name], number);
  return row;
}

const rowsOf = (table, owner) => range(table.first[owner], table.first[owner + 1]).map((k) => rowOf(table, k));
const farms = range(0, data.farms.columns.id.at.length).map((number) => Object.assign(rowOf(data.farms, number), {
  herds: rowsOf(data.herds, number),
  visits: rowsOf(data.visits, number),
  duties: rowsOf(data.duties, number),
}));
const contactsOf = (farm) => data.contacts.map(([name, column]) => [name, valueAt(column, farm.number)]).filter(([, value]) => value);

const fill = (text, slots) => text.replace(/\{(\w+)\}/g, (_, name) => slots[name]);
const decimal = (value) => value.toFixed(1).replace(".", data.decimal);
const signed = (value) => (value > 0.04 ? "+" : value < -0.04 ? "−" : "") + decimal(Math.abs(value));
const percent = (risk) => (risk === null ? "" : `${decimal(100 * risk)}%`);
const dayText = (day) => (!day || data.locale === "en-GB" ? day ?? "" : day.split("-").reverse().join("."));
const inWords = (options) => {
  const format = new Intl.DateTimeFormat(data.locale, { ...options, timeZone: "UTC" });
  return (day) => format.format(new Date(day));
};
const monthText = inWords({ month: "short", year: "numeric" });
const addDays = (day, days) => new Date(Date.parse(day) + days * 864e5).toISOString().slice(0, 10);
const sentence = (reason) => reason.pattern.replace("\ue001", () => reason.peers).replace("\ue000", () => reason.own);
const plannedFor = (visit) => visit.completed_on ?? visit.scheduled_on ?? visit.month ?? null;
const plannedText = (visit) => (visit.completed_on || visit.scheduled_on || !visit.month ? dayText(plannedFor(visit)) : monthText(visit.month));
const yesOrNo = (answer) => (answer === true ? words.yes : answer === false ? words.no : "");

function mainReason(herd) {
  const [reason] = herd ? rowsOf(data.reasons, herd.number) : [];
  return reason && (reason.points > 0 || herd.risk === null) ? sentence(reason) : "";
}

function element(tag, content = [], properties = {}) {
  const made = Object.assign(document.createElement(tag), properties);
  made.append(...[content].flat().filter((part) => part !== null && part !== undefined && part !== false));
  return made;
}

/** A heading that starts with # is over numbers. */
function table(headings, rows) {
  const cells = (tag, row) => element("tr", row.map((cell, k) => element(tag, cell, { className: headings[k][0] === "#" ? "num" : "" })));
  const head = cells("th", headings.map((heading) => heading.replace(/^#/, "")));
  return element("table", [element("thead", head), element("tbody", rows.map((row) => cells("td", row)))]);
}
