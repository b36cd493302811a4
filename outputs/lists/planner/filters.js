// Which farms, and which of their visits, the filters leave.
const plain = (text) => text.normalize("NFD").replace(/[\p{M}'’‘`ʼ´]/gu, "").toLowerCase();
const isOpen = (task) => !task.completed_on;
const isOverdue = (task) => isOpen(task) && task.due_on !== null && task.due_on < data.asOf;
const isLocated = (farm) => farm.lat !== null && farm.lon !== null;
const STATES = {
  planned: (task) => task.state !== "unplanned",
  open: (task) => task.state !== "unplanned" && isOpen(task),
  made: (task) => !isOpen(task),
  owed: (task) => isOpen(task) && task.due_on !== null,
  overdue: isOverdue,
  unplanned: (task) => task.state === "unplanned",
  dayless: (task) => task.state !== "unplanned" && !plannedFor(task),
};

/** A farm's visits, and its duties that have none: the most pressing first. */
function tasksOf(farm) {
  const turn = (task) => `${isOpen(task) ? 0 : 1}${task.due_on ?? plannedFor(task) ?? "9"}`;
  farm.tasks ??= [...farm.visits, ...farm.duties.filter(STATES.unplanned)].sort((a, b) => (turn(a) < turn(b) ? -1 : 1));
  return farm.tasks;
}

function stateText(task) {
  if (task.state === "unplanned") return words.unplanned;
  return isOverdue(task) ? words.overdue : isOpen(task) ? words.open : words.made;
}

function searchText(farm) {
  const contacts = contactsOf(farm).map(([, value]) => value);
  farm.text ??= plain([farm.id, farm.type, ...contacts, ...farm.visits.map((v) => v.visit_id), ...farm.herds.map(mainReason)].join("\n"));
  return farm.text;
}

function taskTests({ state, ground, announced, inspector, from, until }) {
  const lastDay = (task) => (task.completed_on ?? task.scheduled_on ?? `${task.month?.slice(0, 8)}31`);
  return [
    STATES[state],
    ground && ((task) => task.ground === ground),
    announced && ((task) => String(task.announced) === announced),
    inspector && ((task) => task.inspector_id === inspector),
    from && ((task) => plannedFor(task) !== null && lastDay(task) >= from),
    until && ((task) => plannedFor(task) !== null && plannedFor(task) <= until),
  ].filter(Boolean);
}

/** Each with the herd that puts it on the list, and its tasks that fit. */
function matching(wanted) {
  const tests = taskTests(wanted);
  const terms = plain(wanted.search ?? "").split(/\s+/).filter(Boolean);
  return farms.flatMap((farm) => {
    const herd = farm.herds.find((own) => !wanted.species || own.species === wanted.species);
    const tasks = tasksOf(farm).filter((task) => tests.every((test) => test(task)));
    const fits = (herd || !wanted.species)
      && (tasks.length || !tests.length)
      && !(wanted.state === "none" && farm.visits.length)
      && !(wanted.state === "unlocated" && isLocated(farm))
      && terms.every((term) => searchText(farm).includes(term));
    return fits ? [{ farm, herd, tasks, rank: wanted.species ? herd.canton_rank : farm.number + 1 }] : [];
  });
}
