// The address holds all state, so that Back, Forward and links work. The page follows it.
const [filters, dialog] = [byId("filters"), document.querySelector("dialog")];
const fields = [...filters.elements];
const wantedNow = () => Object.fromEntries(new URLSearchParams(location.hash.slice(1)));
let list, shown, following = Promise.resolve();

function addressWith(changes) {
  return `#${new URLSearchParams(Object.entries({ ...wantedNow(), ...changes }).filter(([, value]) => value))}`;
}

function go(changes, how = "pushState") {
  history[how](null, "", addressWith(changes));
  follow();
}

function follow() {
  following = following.then(() => show(wantedNow()));
}

async function showList(rows, { sort, order }) {
  const known = COLUMNS.some((column) => column.field === sort);
  const sorters = [{ column: known ? sort : "rank", dir: order === "desc" ? "desc" : "asc" }];
  if (!list) {
    list = await makeList(rows, sorters, noteSorting);
    return;
  }
  list.setSort(sorters);
  await list.setData(rows);
}

function noteSorting(field, direction) {
  const { sort = "rank", order = "asc" } = wantedNow();
  if (!list || (field === sort && direction === order)) return;
  history.pushState(null, "", addressWith({ sort: field, order: direction }));
  shown = addressWith({ farm: null });
  linkViews();
}

function linkViews() {
  for (const link of document.querySelectorAll("[data-view]")) {
    link.href = addressWith({ view: link.dataset.view, farm: null });
    link.ariaCurrent = link.dataset.view === (wantedNow().view ?? "") ? "page" : null;
  }
}

async function showView(wanted) {
  const rows = matching(wanted);
  const view = { map: showMap, calendar: showCalendar }[wanted.view] ? wanted.view : "list";
  const visits = rows.reduce((count, row) => count + row.tasks.filter(STATES.planned).length, 0);
  byId("count").textContent = fill(words.count, { farms: rows.length, all: farms.length, visits });
  for (const name of ["list", "map", "calendar"]) byId(`${name}-view`).hidden = name !== view;
  linkViews();
  await { list: showList, map: showMap, calendar: showCalendar }[view](rows, wanted);
}

async function show(wanted) {
  for (const field of fields) field.value = wanted[field.name] ?? "";
  if (shown !== addressWith({ farm: null })) {
    shown = addressWith({ farm: null });
    await showView(wanted);
  }
  const farm = farms.find(({ id }) => id === wanted.farm);
  if (farm) {
    showFarm(farm);
    if (!dialog.open) dialog.showModal();
    dialog.scrollTop = 0;
  } else dialog.close();
  document.body.dataset.shown = location.hash;
}

// Typing adds one step to the history, and not one for each letter.
filters.oninput = ({ target }) => go({ [target.name]: target.value }, target.name === "search" && wantedNow().search ? "replaceState" : "pushState");
filters.onsubmit = (event) => event.preventDefault();
dialog.onclose = () => !dialog.open && wantedNow().farm && go({ farm: null });
byId("close").onclick = () => dialog.close();
byId("print").onclick = () => print();
onhashchange = follow;
onpageshow = follow;
