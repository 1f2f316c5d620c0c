// The transcript, with a lane for each dimension running down beside it.
import { app, call, coalesced, shelve } from "./app.js";
import { chain } from "./chain.js";
import { bar, button, checkbox, clip, count, fill, h, redraw, select, words } from "./dom.js";
import { composer, openers } from "./opening.js";
import { DIMENSIONS, outcome, stepsIn } from "./readiness.js";

const TONES = {
  good: ["accelerating", "strong", "growing", "consolidating", "reducing", "healthy"],
  warn: ["stalled", "weak", "mixed", "static", "increasing", "asymmetric", "repetitive", "too_broad", "too_narrow", "under_informed"],
  bad: ["looping", "spiralling", "contradictory", "confused", "overloaded"],
};
const TONE_OF = new Map(Object.entries(TONES).flatMap(([tone, values]) => values.map((value) => [value, tone])));
const AT_ONCE = 250; // rows drawn between frames

function lane(name, { value, certainty, doubted }) {
  const known = value !== "undetermined";
  const told = known ? `${name}: ${words(value)}, certainty ${certainty}${doubted ? ", too low for the rules" : ""}` : `${name}: undetermined`;
  return h(
    ".lane",
    { class: [!known ? "unknown" : name === "phase" ? "phase" : TONE_OF.get(value), doubted && "doubted"], title: told, "data-name": name },
    known ? [h("span", words(value), doubted && "?"), bar(certainty)] : h("span", "–"),
  );
}

function row(turn, at) {
  const said = (who, text, kind) => text && h(`p.${kind}`, { dir: "auto" }, h("bdi", who), " ", clip(text, 400));
  return h(
    ".turn",
    { role: "option", tabindex: -1, "aria-selected": "false", "data-turn": at + 1, class: stepsIn(turn.basis) && "in" },
    h(".number", at + 1),
    h(".said", said(turn.tool ? "call" : "facilitator", turn.question, "question"), said(turn.speaker || "user", turn.answer, "answer")),
    h(".lanes", DIMENSIONS.map((name) => lane(name, turn.values[name]))),
    h(".chosen", h("span", stepsIn(turn.basis) && "→ ", outcome(turn))),
  );
}

export function conversationView(root) {
  const tools = h(".tools");
  const goal = h("p.goal", { dir: "auto" });
  const list = h(".turns", { role: "listbox", "aria-label": "Turns", onkeydown: move, onclick: pick });
  const panel = h("aside.panel.chain", { "aria-label": "This turn" });
  const foot = h("div");
  const heads = h(".turn.heads", { "aria-hidden": "true" }, h("div"), h("div", "what was said"), h(".lanes", DIMENSIONS.map((name) => h("div", name))), h("div", "behaviour"));
  const filter = checkbox("Only where it steps in", false, (only) => list.classList.toggle("only-in", only));
  fill(root, tools, h(".split", h(".timeline", goal, h(".rows", heads, list), foot), panel));
  let turns = [];
  let drawn = {};
  let asked = "";

  const explain = coalesced(async (stale) => {
    if (!turns[app.turn - 1]) return fill(panel, h("p.quiet", "There is no turn to look into yet."));
    if (!app.table.behaviours.includes(asked)) asked = "";
    const explained = await call("chain", { text: app.usable, handle: app.handle, turn: app.turn, why_not: asked || null });
    const ask = (behaviour) => {
      asked = behaviour;
      explain().then(() => panel.querySelector(".why-not")?.scrollIntoView({ block: "nearest" }));
    };
    const leave = () => {
      panel.classList.remove("open");
      list.children[app.turn - 1]?.focus();
    };
    if (!stale()) redraw(panel, chain(explained, turns, { ask, leave, go: (turn) => choose(turn, true) }));
  });

  function choose(turn, focus) {
    for (const old of list.querySelectorAll('[aria-selected="true"]')) Object.assign(old, { ariaSelected: "false", tabIndex: -1 });
    const chosen = list.children[turn - 1];
    app.turn = turn;
    if (chosen) {
      Object.assign(chosen, { ariaSelected: "true", tabIndex: 0 }).scrollIntoView({ block: focus ? "nearest" : "center" });
      if (focus) chosen.focus({ preventScroll: true });
    }
    return explain();
  }

  function pick(event) {
    const chosen = event.target.closest(".turn");
    if (!chosen) return;
    panel.classList.add("open");
    choose(Number(chosen.dataset.turn), true);
  }

  function move(event) {
    if (event.key === "Enter") {
      event.preventDefault();
      panel.classList.add("open");
      return panel.querySelector("select")?.focus();
    }
    const by = { ArrowDown: 1, ArrowUp: -1, PageDown: 10, PageUp: -10, End: Infinity, Home: -Infinity }[event.key];
    if (!by) return;
    event.preventDefault();
    const only = list.classList.contains("only-in");
    const shown = turns.map((_, at) => at + 1).filter((turn) => !only || turn === app.turn || stepsIn(turns[turn - 1].basis));
    choose(shown[Math.min(Math.max(shown.indexOf(app.turn) + by, 0), shown.length - 1)], true);
  }

  function drawTools(open) {
    const options = app.conversations.map((each) => [each.handle, `${clip(each.source, 32)}: ${clip(each.id, 32)} (${count(each.turns, "turn")})`]);
    const change = (handle) => shelve({ conversations: app.conversations, handle: Number(handle) });
    const close = async () => shelve(await call("close", { handle: app.handle }));
    const picker = open && [select(options, app.handle, change, { "aria-label": "Open conversations", "data-key": "open" }), button("Close", close, { "data-key": "close" })];
    redraw(tools, picker, openers(), h("span.gap"), filter);
  }

  return coalesced(async (stale) => {
    const open = app.conversations.find((each) => each.handle === app.handle);
    const wanted = { handle: app.handle, length: open?.turns, revision: app.revision };
    drawTools(open);
    if (JSON.stringify(wanted) !== JSON.stringify(drawn)) {
      list.ariaBusy = "true";
      const timeline = open ? await call("timeline", { text: app.usable, handle: app.handle }) : { turns: [] };
      if (stale()) return;
      const same = drawn.handle === wanted.handle;
      if (!same) fill(foot, open?.source === "typed here" && composer(app.handle));
      const scrolled = same ? list.parentElement.scrollTop : 0;
      ({ turns } = timeline);
      drawn = wanted;
      fill(goal, timeline.goal && [h("b", "Goal "), timeline.goal]);
      fill(list);
      for (let from = 0; from < turns.length; from += AT_ONCE) {
        if (from) await new Promise((resolve) => setTimeout(resolve));
        list.append(...turns.slice(from, from + AT_ONCE).map((turn, at) => row(turn, from + at)));
      }
      list.parentElement.scrollTop = scrolled;
      list.ariaBusy = null;
      if (!same) foot.querySelector("textarea")?.focus();
    }
    const first = open?.source === "typed here" ? turns.length : turns.findIndex((turn) => turn.basis === "pattern") + 1;
    await choose(turns[app.turn - 1] ? app.turn : first || 1);
  });
}
