// What saving the draft would do, and the saving itself.
import { announce, app, call, coalesced, on, setDraft, showState, showTurn } from "./app.js";
import { bar, button, clip, count, dialog, fill, h, notify, percent, redraw, words } from "./dom.js";
import { outcome } from "./readiness.js";

const SHOWN = 6;
const arrow = (change) => [outcome(change.old), " → ", h("b", outcome(change.new))];
const part = (title, summary, ...content) => h("section.part", { "aria-label": title }, h("h3", title, h("span", summary)), content);

function firstFew(items) {
  const rest = items.slice(SHOWN);
  return [h("ul.plain", items.slice(0, SHOWN)), rest.length > 0 && h("details", h("summary", `${rest.length} more`), h("ul.plain", rest))];
}

function problems(goTo) {
  const { errors, warnings, problems: all } = app.checked;
  const item = (problem) =>
    h(
      "li",
      h("span.badge", { class: problem.severity === "error" ? "bad" : "warn" }, problem.severity),
      " ",
      problem.here ? button(`line ${problem.line}`, () => goTo(problem.line || 1), { class: "link" }) : `${problem.file}, line ${problem.line}`,
      ` ${problem.message}. `,
      h("small", problem.help),
      problem.example && button("See an example", () => showState(problem.example), { class: "link" }),
    );
  const summary = [errors && count(errors, "error"), warnings && count(warnings, "warning")].filter(Boolean).join(", ");
  return part("Problems", summary || "✓ none", firstFew(all.map(item)));
}

function suite({ file, bundled, problems: faults, cases }) {
  const title = bundled ? "The pack's cases" : "Your cases";
  if (faults.length) return part(title, "✕ cannot be run", firstFew(faults.map((each) => h("li", `${file}, line ${each.line}: ${each.message}`))));
  const failing = cases.filter((each) => !each.passed);
  const passing = cases.filter((each) => each.passed);
  const failure = (each) => h("li", h("span.badge.bad", each.passed_before ? "✕ now fails" : "✕ fails"), " ", each.failures[0].message, h("details", h("summary", "Why"), h("small", each.failures[0].help || each.failures[0].source)));
  const success = (each) => h("li", h("span.badge.good", each.passed_before === false ? "✓ now passes" : "✓ passes"), " ", each.name);
  const mended = passing.filter((each) => each.passed_before === false);
  const others = passing.filter((each) => each.passed_before !== false);
  const summary = failing.length ? `✕ ${failing.length} of ${cases.length} fail` : `✓ ${cases.length} of ${cases.length} pass`;
  const rest = others.length > 0 && h("details", h("summary", "Those that pass"), h("ul.plain", others.map(success)));
  return part(title, summary, firstFew([...failing.map(failure), ...mended.map(success)]), rest);
}

function states({ changes, changed, counted, sampled, assessment_changes: reassessed }) {
  const item = (change) => h("li", arrow(change), ` ${percent(change.states / counted)} `, button("example", () => showState(change.example), { class: "link" }));
  return part(
    "States that change",
    changed ? `${percent(changed / counted)}${sampled ? ", by a sample" : ""}` : "none",
    firstFew(changes.map(item)),
    reassessed && h("small", "Thresholds changed too. Only the turns can show the effect of that."),
  );
}

function turns({ turns: total, changed, changes }) {
  const item = (change) =>
    h("li", button(`${clip(change.conversation_id, 24)}, turn ${change.turn}`, () => showTurn(change.handle, change.turn), { class: "link" }), " ", arrow(change), h("small", { dir: "auto" }, clip(change.text, 90)));
  return part("Turns that change", `${changed.toLocaleString("en-GB")} of ${total.toLocaleString("en-GB")} open`, firstFew(changes.map(item)));
}

function shares() {
  const all = Object.entries(app.checked.shares);
  const rows = all.map(([name, share]) => [h("span", words(name)), bar(share / all[0][1]), h("small", percent(share))]);
  return all.length > 0 && h("details.part", h("summary", `Each behaviour's share of the states${app.checked.sampled ? ", by a sample" : ""}`), h(".scores", rows));
}

function conflict(message) {
  const keep = () => h("a", { href: URL.createObjectURL(new Blob([app.text])), download: `draft-${app.file}` }).click();
  const content = h("p", `${message}, so nothing was saved. Download your draft to keep it, then load the file and make your change again.`);
  const reload = async () => {
    const { text, stamp } = await call("start");
    Object.assign(app, { saved: text, stamp });
    await setDraft(text);
  };
  dialog("The file has changed", content, "Drop my draft and load the file", reload, button("Download my draft", keep, { class: "apart" }));
}

export function reviewPanel(panel, goTo) {
  const [heading, found, effects] = [h(".heading"), h("div"), h("div")];
  fill(panel, heading, found, effects);

  async function save() {
    const { text, stamp } = app;
    try {
      Object.assign(app, await call("save", { text, stamp }), { saved: text });
    } catch (error) {
      if (error.code === "changed_on_disk") return conflict(error.message);
      throw error;
    }
    notify(`Saved ${app.file} in ${app.folder}.${stamp ? "" : ` Next time, start with: confidence workbench ${app.file}`}`, "good");
    announce("checked");
  }

  function drawHeading() {
    const disabled = app.text === app.saved || app.checked.errors > 0;
    redraw(heading, h("h2", "Before saving"), button("Save", save, { class: "primary", disabled, "data-key": "save" }));
  }

  const review = coalesced(async (stale) => {
    if (app.checked.errors) return fill(effects);
    effects.ariaBusy = "true";
    const reviewed = await call("review", { text: app.usable, handle: app.handle }).finally(() => (effects.ariaBusy = null));
    if (stale()) return;
    const compared = reviewed.difference ? [turns(reviewed.turns), states(reviewed.difference)] : h("p.quiet", "The saved file has errors, so there is nothing to compare with.");
    const suites = (bundled) => reviewed.suites.filter((each) => each.bundled === bundled).map(suite);
    fill(effects, suites(false), compared, suites(true), shares());
  });

  on("draft", drawHeading);
  return () => {
    drawHeading();
    fill(found, problems(goTo));
    return review();
  };
}
