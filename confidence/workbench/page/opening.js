// The ways to bring a conversation in: a file, pasted text, the store, or typing it.
import { app, call, shelve } from "./app.js";
import { button, count, dialog, field, h, notify, select } from "./dom.js";

const LARGEST = 7 * 1024 * 1024; // in Base64, this just fits in a request
const NOTES = 5;

function opened(answer) {
  const more = answer.notes.length - NOTES;
  notify([...answer.notes.slice(0, NOTES), ...(more > 0 ? [`And ${more} more.`] : [])], "warn");
  shelve(answer);
}

// The bytes go as they are, so that the server can work out their encoding.
async function open(blob, name, facilitators) {
  if (blob.size > LARGEST) throw new Error("This is over the limit of 7 MB. Open a part of it, or use `confidence run`.");
  const url = await new Promise((resolve, reject) => {
    const reader = Object.assign(new FileReader(), { onload: () => resolve(reader.result), onerror: () => reject(reader.error) });
    reader.readAsDataURL(blob);
  });
  const names = facilitators.split(",").map((each) => each.trim()).filter(Boolean);
  opened(await call("open_file", { name, data: url.split(";base64,")[1] ?? "", facilitators: names }));
}

const facilitatorField = (input) => field("The facilitator's name", input, "Only if it is not a word such as Assistant, Agent or Tutor.");

function fromFile() {
  const [file, who] = [h("input", { type: "file", required: true }), h("input")];
  const content = [field("File", file, "Plain text, CSV, JSON, JSON Lines or YAML."), facilitatorField(who)];
  dialog("Open a file", content, "Open", () => open(file.files[0], file.files[0].name, who.value));
}

function pasted() {
  const text = h("textarea", { rows: 12, required: true, placeholder: "Tutor: How did you get there?\nStudent: I added the two together." });
  const who = h("input");
  dialog("Paste a transcript", [field("Transcript", text), facilitatorField(who)], "Open", () => open(new Blob([text.value]), "pasted", who.value));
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
  const goal = h("input");
  const content = field("Goal", goal, "Optional: the decision that the conversation serves.");
  const name = `live-${app.conversations.filter((each) => each.source === "typed here").length + 1}`;
  dialog("Type a conversation", content, "Start", async () => opened(await call("open_live", { name, goal: goal.value })));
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
    const asked = question.value.trim() && { role: "assistant", content: question.value, behaviour: used.value || null };
    answer.readOnly = true;
    try {
      shelve(await call("speak", { handle, messages: [asked, { role: "user", content: answer.value }].filter(Boolean) }));
      form.reset();
    } finally {
      answer.readOnly = false;
    }
  }
  const form = h("form.composer", { onsubmit }, field("The facilitator said (optional)", question), field("Its behaviour", used), field("The reply", answer), h("button.primary", "Add the turn"));
  return form;
}
