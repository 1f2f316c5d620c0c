import { app, call, check, on, setDraft, shelve } from "./app.js";
import { conversationView } from "./conversation.js";
import { count, fill, h, notify } from "./dom.js";
import { experimentsView } from "./experiments.js";
import { explorerView } from "./explorer.js";
import { rulesView } from "./rules.js";

addEventListener("unhandledrejection", (event) => {
  event.preventDefault();
  notify(event.reason.brief ?? event.reason.message, "bad");
});

const started = await call("start");
Object.assign(app, started, { saved: started.text });
shelve(started);
await check();

const makers = { conversation: conversationView, rules: rulesView, explorer: explorerView, experiments: experimentsView };
const refreshers = new Map();
let showing;

function route() {
  const asked = location.hash.slice(1);
  showing = !app.usable ? "rules" : Object.hasOwn(makers, asked) ? asked : "conversation";
  for (const name of Object.keys(makers)) {
    document.getElementById(`view-${name}`).hidden = name !== showing;
    document.querySelector(`nav [href="#${name}"]`).ariaCurrent = name === showing ? "page" : null;
  }
  if (!refreshers.has(showing)) refreshers.set(showing, makers[showing](document.getElementById(`view-${showing}`)));
  refresh();
}

function refresh() {
  showDraft();
  refreshers.get(showing)();
}

function showDraft() {
  const { errors } = app.checked;
  const unsaved = app.text !== app.saved;
  const state = errors ? `✕ ${count(errors, "error")}` : unsaved ? "● unsaved changes" : app.stamp ? "✓ saved" : "no changes yet";
  const tone = errors ? "bad" : unsaved ? "warn" : "quiet";
  fill(document.getElementById("draft"), h("b", { title: app.folder }, app.file), " ", h("span.badge", { class: tone }, state));
}

on("checked", refresh);
on("conversations", refresh);
on("draft", showDraft);
addEventListener("hashchange", route);
addEventListener("beforeunload", (event) => app.text !== app.saved && event.preventDefault());
// Someone who also has the file open in an editor sees their changes here on coming back.
addEventListener("focus", async () => {
  const { text, stamp } = await call("start").catch(() => app);
  if (app.text !== app.saved || stamp === app.stamp) return;
  Object.assign(app, { saved: text, stamp });
  await setDraft(text);
});
route();
