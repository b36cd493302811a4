// The planner's decisions, kept until the tab closes and saved as a file for `--overrides`.
const STORE = `farmrisk overrides ${data.canton} ${data.asOf}`;
const decisions = new Map(JSON.parse(sessionStorage.getItem(STORE)));
let unsaved = false;

function decide(farm, decision) {
  if (decision) decisions.set(farm.id, decision);
  else decisions.delete(farm.id);
  sessionStorage.setItem(STORE, JSON.stringify([...decisions]));
  unsaved = decisions.size > 0;
  showSaveButton();
}

function showSaveButton() {
  Object.assign(byId("save"), { hidden: !decisions.size, textContent: fill(words.save, { count: decisions.size }) });
}

function saveOverrides() {
  const cell = (text) => `"${text.replace(/^(?=\s*[=+\-@])/, "'").replaceAll('"', '""')}"`;
  const rows = [...decisions].map(([id, { action, reason }]) => [id, action, reason].map(cell).join(","));
  const file = new Blob([["\ufeffholding_id,action,reason", ...rows, ""].join("\r\n")], { type: "text/csv" });
  element("a", [], { href: URL.createObjectURL(file), download: "overrides.csv" }).click();
  unsaved = false;
}

function decisionForm(farm) {
  const decision = decisions.get(farm.id);
  const button = (action) => element("button", words[action], { className: "action", value: action });
  const reason = element("input", [], { required: true, pattern: ".*\\S.*" });
  const form = element("form", decision
    ? [element("p", [element("b", `${words[decision.action]}: ${decision.reason}. `), words.pending]), button("undo")]
    : [element("label", [words.why, reason]), button("add"), button("remove")]);
  form.onsubmit = (event) => {
    event.preventDefault();
    decide(farm, decision ? null : { action: event.submitter.value, reason: reason.value.trim() });
    const next = decisionForm(farm);
    form.replaceWith(next);
    next.elements[0].focus();
  };
  return form;
}

byId("save").onclick = saveOverrides;
onbeforeunload = (event) => { if (unsaved) event.preventDefault(); };
showSaveButton();
