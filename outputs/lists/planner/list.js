// The table of farms.
const collator = new Intl.Collator(data.locale, { numeric: true });
const ofTask = (value) => (row) => (row.tasks.length ? value(row.tasks[0]) ?? null : null);
const more = (row) => row.tasks.length > 1 && element("small", `+${row.tasks.length - 1}`);
const COLUMNS = [
  { field: "rank", title: words.rank, width: 74, key: (row) => row.rank,
    show: (row) => (row.herd ? element("span", `${row.herd.tied ? "= " : ""}${row.rank}`, { title: row.herd.tied ? words.tied : "" }) : "") },
  { field: "holding", title: words.holding, minWidth: 130, widthGrow: 2, key: (row) => row.farm.id,
    show: (row) => [farmLink(row.farm), element("small", contactsOf(row.farm)[0]?.[1])] },
  { field: "species", title: words.species, key: (row) => row.farm.herds.map((herd) => data.species[herd.species]).join(", ") },
  { field: "risk", title: words.risk, width: 84, headerSortStartingDir: "desc",
    key: (row) => row.herd?.risk ?? null, show: (row) => percent(row.herd?.risk ?? null) },
  { field: "state", title: words.state, key: ofTask(stateText),
    show: ofTask((task) => element("span", stateText(task), { className: isOverdue(task) || task.state ? "warning" : "" })) },
  { field: "ground", title: words.ground, minWidth: 118, key: ofTask((task) => data.grounds[task.ground]),
    show: (row) => [data.grounds[row.tasks[0]?.ground], more(row)] },
  { field: "due", title: words.dueOn, key: ofTask((task) => task.due_on), show: ofTask((task) => dayText(task.due_on)) },
  { field: "announced", title: words.announced, minWidth: 122, key: ofTask((task) => yesOrNo(task.announced) || null) },
  { field: "planned", title: words.plannedFor, key: ofTask(plannedFor), show: ofTask(plannedText) },
  { field: "inspector", title: words.inspector, minWidth: 132, key: ofTask((task) => task.inspector_id), visible: data.visits.columns.inspector_id.distinct.length > 0 },
  { field: "reason", title: words.mainReason, minWidth: 250, widthGrow: 6, key: (row) => mainReason(row.herd) || null },
];

const farmLink = (farm) => element("a", farm.id, { href: addressWith({ farm: farm.id }) });

/** Either way round, empty cells come last and equal ones stay in the order of the list. */
function sorter(key) {
  const keys = new WeakMap();
  const keyOf = (row) => (keys.has(row) ? keys.get(row) : keys.set(row, key(row)).get(row));
  return (_a, _b, one, other, _column, direction) => {
    const [a, b] = [one.getData(), other.getData()];
    const [x, y] = [keyOf(a), keyOf(b)];
    const unturned = direction === "asc" ? 1 : -1;
    if (x === null || y === null) return unturned * ((x === null) - (y === null) || a.rank - b.rank);
    return (typeof x === "number" ? x - y : collator.compare(x, y)) || unturned * (a.rank - b.rank);
  };
}

function columnOf({ key, show = key, ...column }) {
  const formatter = (cell) => element("span", show(cell.getData()));
  return {
    minWidth: column.width ?? 96, ...column, formatter, formatterPrint: formatter, sorter: sorter(key),
    titleFormatter: () => element("button", column.title), titlePrint: column.title,
  };
}

function makeList(rows, sorters, onSort) {
  const pages = Object.fromEntries(["first", "prev", "next", "last"].flatMap((name) => [[name, words[name]], [`${name}_title`, words[name]]]));
  const list = new Tabulator("#farms", {
    data: rows, columns: COLUMNS.map(columnOf), initialSort: sorters, layout: "fitColumns", renderVertical: "basic",
    columnDefaults: { resizable: false }, columnHeaderSortMulti: false, keybindings: false, placeholder: words.nothing,
    pagination: true, paginationSize: 50, paginationElement: byId("pages"),
    locale: "own", langs: { own: { pagination: { ...pages, page_title: words.page } } },
    printAsHtml: true, printStyled: false, printRowRange: "active",
  });
  // A grid may hold only rows. Its links take the keyboard through it.
  list.on("tableBuilt", () => document.querySelector(".tabulator-tableholder").removeAttribute("tabindex"));
  list.on("dataSorting", ([by]) => by && onSort(by.field, by.dir));
  return new Promise((resolve) => list.on("tableBuilt", () => resolve(list)));
}
