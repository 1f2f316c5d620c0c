// The ways to bring a conversation in (a file, pasted text, the store, or typing it), and to close one.
import { useRef, useState } from "./vendor/hooks.js";
import { field, FormDialog, useForm } from "./controls.js";
import { button, count, fault, h, input, select, textarea, words } from "./dom.js";
import { call, change, useAnswer } from "./server.js";
import { go, notify, openForm, showTurn, state } from "./state.js";

const PIECE = 4 * 1024 * 1024; // in Base64, this fits in a request
const LARGEST = 100 * 1024 * 1024; // as on the server
const NOTES = 5;

function opened({ first, count: number, notes }) {
  const more = notes.length - NOTES;
  notify([...notes.slice(0, NOTES), ...(more > 0 ? [`And ${more} more.`] : [])], "warn");
  if (number > 1) go("list", { query: { source: first.split("/")[0] } });
  else if (first) showTurn(first, null);
}

// The bytes go as they are, so that the server can work out their encoding.
async function open(blob, name, { who = "", facts }) {
  if (blob.size > LARGEST) throw new Error("This is over the limit of 100 MB. Open a part of it, or use `confidence scan`.");
  const upload = crypto.randomUUID();
  for (let from = 0; !from || from < blob.size; from += PIECE) {
    const url = await new Promise((resolve, reject) => {
      const reader = Object.assign(new FileReader(), { onload: () => resolve(reader.result), onerror: () => reject(reader.error) });
      reader.readAsDataURL(blob.slice(from, from + PIECE));
    });
    await call("upload", { name: upload, data: url.split(";base64,")[1] ?? "" });
  }
  const facilitators = who.split(",").map((each) => each.trim()).filter(Boolean);
  opened(await change("open_file", { upload, name, facilitators, facts: given(facts) }));
}

const given = (facts = {}) => Object.fromEntries(Object.entries(facts).filter(([, value]) => value !== ""));
const facilitator = (form, set) => field("The facilitator's name", input(form.who, (who) => set({ who })), "Only if it is not a word such as Assistant, Agent or Tutor.");

// A field for each fact that the rule file declares, since a transcript has no way to state one.
function ownFacts(form, set) {
  const control = (name, { values }) => {
    const [value, onchange] = [form.facts?.[name], (value) => set({ facts: { ...form.facts, [name]: value } })];
    return values.length ? select([["", "–"], ...values], value, onchange) : input(value, onchange, { type: "number", step: "any" });
  };
  return Object.entries(state.status.table.facts).filter(([, fact]) => fact.own).map(([name, fact]) => field(words(name), control(name, fact)));
}

export function FileForm() {
  const [form, set] = useForm();
  const file = useRef();
  const submit = () => open(file.current.files[0], file.current.files[0].name, form);
  const chooser = field("File", h("input", { type: "file", required: true, ref: file }), "Any number of conversations, in any form that the engine reads.");
  return h(FormDialog, { title: "Open a file", action: "Open", submit }, chooser, facilitator(form, set), ownFacts(form, set));
}

export function PasteForm() {
  const [form, set] = useForm();
  const text = textarea(form.text, (text) => set({ text }), { rows: 12, required: true, placeholder: "Tutor: How did you get there?\nStudent: I added the two together." });
  const submit = () => open(new Blob([form.text]), null, form);
  return h(FormDialog, { title: "Paste a transcript", action: "Open", submit }, field("Transcript", text), facilitator(form, set), ownFacts(form, set));
}

export function StoredForm() {
  const [form, set] = useForm();
  const [after, setAfter] = useState(null);
  const { data, error } = useAnswer("list_stored", { after });
  const options = data?.conversations.map((each) => [each.id, `${each.id} (${count(each.turn, "turn")})`]) ?? [];
  const openStored = async (id) => opened(await change("open_stored", { id }));
  return h(
    FormDialog,
    { title: "Open stored conversations", action: "Open", submit: () => openStored(form.id), others: [["Open them all", () => openStored(null)]] },
    field("The latest", select(options, form.id, (id) => set({ id }), { size: 8 })),
    data?.next && h("p", button("Show older", () => setAfter(data.next))),
    field("Id", input(form.id, (id) => set({ id }), { required: true })),
    fault(error),
  );
}

export function TypedForm() {
  const [form, set] = useForm();
  const submit = async () => opened(await change("start_typed", { goal: form.goal ?? "", facts: given(form.facts) }));
  const goal = field("Goal", input(form.goal, (goal) => set({ goal })), "Optional: the decision that the conversation serves.");
  return h(FormDialog, { title: "Type a conversation", action: "Start", submit }, goal, ownFacts(form, set));
}

const reopen = async () => opened(await change("reopen"));

export async function close(which, name) {
  await change("close", which);
  notify(`Closed ${name}.`, "plain", ["Undo", reopen]);
}

export function openers() {
  const noStore = () => notify("There is no store here. Start the workbench with --db, naming the one that `confidence serve` uses.", "warn");
  const ways = { file: "Open a file", paste: "Paste", stored: "Stored", typed: "Type live" };
  const way = ([kind, label]) => button(label, kind === "stored" && !state.status.has_store ? noStore : () => openForm(kind, ""));
  return [Object.entries(ways).map(way), state.status.open.can_reopen && button("Reopen the last closed", reopen)];
}
