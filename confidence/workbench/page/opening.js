// The ways to bring a conversation in: a file, pasted text, the store, or typing it.
import { app, call, shelve } from "./app.js";
import { button, count, dialog, field, h, notify, select, words } from "./dom.js";

const LARGEST = 7 * 1024 * 1024; // in Base64, this just fits in a request
const NOTES = 5;

function opened(answer) {
  const more = answer.notes.length - NOTES;
  notify([...answer.notes.slice(0, NOTES), ...(more > 0 ? [`And ${more} more.`] : [])], "warn");
  shelve(answer);
}

// The bytes go as they are, so that the server can work out their encoding.
async function open(blob, name, facilitators, facts) {
  if (blob.size > LARGEST) throw new Error("This is over the limit of 7 MB. Open a part of it, or use `confidence run`.");
  const url = await new Promise((resolve, reject) => {
    const reader = Object.assign(new FileReader(), { onload: () => resolve(reader.result), onerror: () => reject(reader.error) });
    reader.readAsDataURL(blob);
  });
  const names = facilitators.split(",").map((each) => each.trim()).filter(Boolean);
  opened(await call("open_file", { name, data: url.split(";base64,")[1] ?? "", facilitators: names, facts }));
}

const facilitatorField = (input) => field("The facilitator's name", input, "Only if it is not a word such as Assistant, Agent or Tutor.");

// A field for each fact that the rule file declares, since a transcript has no way to state one.
function ownFacts() {
  const own = Object.entries(app.table?.facts ?? {}).filter(([, fact]) => fact.own);
  const controls = own.map(([name, fact]) => [name, fact.kind === "integer" ? h("input", { type: "number" }) : select([["", "–"], ...fact.values], "")]);
  return {
    fields: controls.map(([name, control]) => field(words(name), control)),
    given: () => Object.fromEntries(controls.map(([name, control]) => [name, control.value]).filter(([, value]) => value)),
  };
}

function fromFile() {
  const [file, who, facts] = [h("input", { type: "file", required: true }), h("input"), ownFacts()];
  const content = [field("File", file, "Plain text, captions, CSV, JSON, JSON Lines or YAML."), facilitatorField(who), facts.fields];
  dialog("Open a file", content, "Open", () => open(file.files[0], file.files[0].name, who.value, facts.given()));
}

function pasted() {
  const text = h("textarea", { rows: 12, required: true, placeholder: "Tutor: How did you get there?\nStudent: I added the two together." });
  const [who, facts] = [h("input"), ownFacts()];
  const content = [field("Transcript", text), facilitatorField(who), facts.fields];
  dialog("Paste a transcript", content, "Open", () => open(new Blob([text.value]), "pasted", who.value, facts.given()));
}

async function stored() {
  if (!app.has_store) return notify("There is no store here. Start the workbench with --db, naming the one that `confidence serve` uses.", "warn");
  const id = h("input", { required: true });
  const list = h("select", { size: 8, onchange: () => (id.value = list.value) });
  let after = null;
  const more = button("Show older", page);
  async function page() {
    const listing = await call("list_stored", { after });
    list.append(...listing.conversations.map((each) => h("option", { value: each.id }, `${each.id} (${count(each.turn, "turn")})`)));
    after = listing.next;
    more.hidden = !after;
  }
  await page();
  dialog("Open a stored conversation", [field("The latest", list), field("Id", id)], "Open", async () => opened(await call("open_stored", { name: id.value })), more);
}

function live() {
  const [goal, facts] = [h("input"), ownFacts()];
  const content = [field("Goal", goal, "Optional: the decision that the conversation serves."), facts.fields];
  const name = `live-${app.conversations.filter((each) => each.source === "typed here").length + 1}`;
  dialog("Type a conversation", content, "Start", async () => opened(await call("open_live", { name, goal: goal.value, facts: facts.given() })));
}

export function openers() {
  const ways = { "Open a file": fromFile, Paste: pasted, Stored: stored, "Type live": live };
  return Object.entries(ways).map(([label, way]) => button(label, way, { "data-key": label }));
}

export function composer(handle) {
  const question = h("input");
  const used = select([["", "as advised"], ["none", "none of these"], ...app.table.behaviours], "");
  const answer = h("textarea", { rows: 2, required: true, onkeydown: enter });
  function enter(event) {
    if (event.key !== "Enter" || event.shiftKey || event.isComposing) return;
    event.preventDefault();
    form.requestSubmit();
  }
  async function onsubmit(event) {
    event.preventDefault();
    if (answer.readOnly) return;
    // Advice counts as delivered only if the facilitator speaks, so an ellipsis stands for words left out.
    const begun = app.conversations.find((each) => each.handle === handle).turns > 0;
    const content = question.value.trim() || ((used.value ? used.value !== "none" : begun) && "…");
    const asked = content && { role: "assistant", content, behaviour: used.value || null };
    answer.readOnly = true;
    try {
      shelve(await call("speak", { handle, messages: [asked, { role: "user", content: answer.value }].filter(Boolean) }));
      form.reset();
    } finally {
      answer.readOnly = false;
    }
  }
  const undo = button("Take one back", async () => shelve(await call("take_back", { handle })), { class: "link" });
  const actions = h(".actions", h("button.primary", "Add the turn"), undo);
  const form = h("form.composer", { onsubmit }, field("The facilitator said (optional)", question), field("Its behaviour", used), field("The reply", answer), actions);
  return form;
}
