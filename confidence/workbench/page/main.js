// The frame around the views: the way between them, saving, notices and whichever form is open.
import { render } from "./vendor/preact.js";
import { Conversation } from "./conversation.js";
import { CueExampleForm } from "./cues.js";
import { EntryForm } from "./declarations.js";
import { button, h, sentence } from "./dom.js";
import { Experiments } from "./experiments.js";
import { Explorer } from "./explorer.js";
import { restore } from "./keeping.js";
import { List } from "./list.js";
import { MarkForm, Suggestions } from "./marking.js";
import { FileForm, PasteForm, StoredForm, TypedForm } from "./opening.js";
import { RuleForm } from "./rule-form.js";
import { Rules } from "./rules.js";
import { ConflictForm, diskNotice, save, saving } from "./saving.js";
import { call, refresh } from "./server.js";
import { notify, onChange, set, state } from "./state.js";
import { TurnForm } from "./typing.js";

const VIEWS = { list: List, conversation: Conversation, rules: Rules, explorer: Explorer, experiments: Experiments };
const FORMS = {
  ...{ file: FileForm, paste: PasteForm, stored: StoredForm, typed: TypedForm, turn: TurnForm, mark: MarkForm },
  ...{ suggest: Suggestions, example: CueExampleForm, rule: RuleForm, entry: EntryForm, conflict: ConflictForm },
};
const WATCH = 2000; // milliseconds between looks for changes from another tab or on disk

function notice({ lines, tone, action }) {
  const dismiss = () => set({ notice: null });
  const act = action && button(action[0], () => (dismiss(), action[1]()));
  return h(".notice", { class: tone }, h("div", lines.map((line) => h("p", line))), h(".buttons", act, button("Dismiss", dismiss)));
}

function Page() {
  const { status, kept } = state;
  const asked = location.hash.slice(1);
  const view = !status.table ? "rules" : Object.hasOwn(VIEWS, asked) ? asked : "conversation";
  const tab = (name) => h("a", { href: `#${name}`, "aria-current": name === view ? "page" : undefined }, sentence(name));
  const Form = status.table || kept.dialog?.startsWith("form conflict") ? FORMS[kept[kept.dialog]?.kind] : null;
  return [
    h("header.top", h("h1", h("img", { src: "icon.svg", alt: "", width: 22, height: 22 }), h("span", "Confidence Engine")), h("nav", { "aria-label": "Views" }, Object.keys(VIEWS).map(tab)), saving()),
    h("div", { id: "banner", role: "status" }, state.stopped ? h("p.bad", state.stopped) : diskNotice(), status.notes.map((note) => h("p.warn", note))),
    h("main", h("section", { id: `view-${view}`, key: view, "aria-label": sentence(view) }, h(VIEWS[view], {}))),
    h("div", { id: "notice", role: "status" }, state.notice && notice(state.notice)),
    Form && h(Form, { key: kept.dialog }),
  ];
}

addEventListener("unhandledrejection", (event) => {
  if (!event.reason?.code) return; // a fault of the page's own, which belongs in the console
  event.preventDefault();
  notify(sentence(event.reason.message), "bad");
});
addEventListener("keydown", (event) => {
  if (!(event.ctrlKey || event.metaKey) || event.key.toLowerCase() !== "s") return;
  event.preventDefault();
  save();
});

set({ status: await call("status") });
await restore();
const root = document.body.appendChild(document.createElement("div"));
const draw = () => render(h(Page, {}), root);
let due = false;
onChange(() => {
  if (!due) queueMicrotask(() => ((due = false), draw()));
  due = true;
});
addEventListener("hashchange", draw);
addEventListener("focus", refresh);
draw();
for (;;) {
  await new Promise((resolve) => setTimeout(resolve, WATCH));
  if (!document.hidden) await refresh();
}
