// Set facts by hand, and see readiness, each strategy's choice and a map of the states around.
import { field, Several } from "./controls.js";
import { bar, button, count, fault, h, input, link, percent, select, table, words } from "./dom.js";
import { DIMENSIONS, decision, matched, step, stepsIn, verdict, whyNot, whyNotPicker, withFacts } from "./readiness.js";
import { useAnswer } from "./server.js";
import { keep, state } from "./state.js";

const HUES = [218, 28, 150, 330, 265, 52, 185, 0, 95, 295];
const FIRST = { phase: "deepening", evidence: "contradictory" };
const AXES = { down: "phase", across: "evidence" };
const present = (typed) => String(typed ?? "").split(",").at(-1).replace(/:[^:]*$/, "");
const pastInWords = (typed) => words(typed).replaceAll("+", " and ").replaceAll(",", ", then ").replace(/:(\d+)/g, " ×$1");

// Of a fact such as `said`, of which several values hold at once. Only the present turn's can be changed.
function severalField(name, { values }, typed, onchange) {
  const [, before = "", now, turns = 1] = typed.match(/^(.*,)?([^:]*)(?::(\d+))?$/) ?? ["", "", ""];
  const past = before + (turns > 1 ? `${now}:${turns - 1},` : "");
  const plain = (value) => words(value).replaceAll("-", " ").toLowerCase();
  const chosen = now.split("+").filter((each) => each && each !== "none").map((each) => values.find((value) => plain(value) === plain(each)) ?? each);
  const control = h(Several, { label: words(name), chosen, options: values, onchange: (next) => onchange(past + (next.join("+") || (past && "none"))) });
  return h(".fact.several-values", { key: name }, field(words(name), control, past && `Before this turn: ${pastInWords(past.slice(0, -1))}`));
}

function factFields(facts, set) {
  function control(name, fact) {
    const [typed, onchange] = [String(facts[name] ?? ""), (value) => set({ [name]: value })];
    if (!fact.values.length) return input(typed, onchange, /[,:]/.test(typed) ? {} : { type: "number", step: "any" });
    // A past that came from a turn or an example is offered as it is, beside the plain values.
    const value = fact.has_past ? typed.replace(/:[^:,]*$/, "") : typed;
    const past = value && !fact.values.includes(value) ? [[value, pastInWords(value)]] : [];
    return select([["", "–"], ...past, ...fact.values], value, (chosen) => onchange(chosen && chosen + typed.slice(value.length)));
  }
  function lasting(name) {
    const [, value, turns = "1"] = String(facts[name]).match(/^(.*?)(?::([^:,]*))?$/);
    const onchange = (typed) => set({ [name]: typed === "1" ? value : `${value}:${typed}` });
    return h("span.inline.lasting", { title: "Turns in a row" }, "×", input(turns, onchange, { type: "number", min: 1, "aria-label": `Turns in a row for ${name}` }));
  }
  const { several = [], single } = Object.groupBy(Object.entries(state.status.table.facts), ([, { kind }]) => (kind === "several" ? kind : "single"));
  const lists = several.map(([name, fact]) => severalField(name, fact, String(facts[name] ?? ""), (typed) => set({ [name]: typed })));
  const fields = single.map(([name, fact]) =>
    h(".fact", { key: name }, field(words(name), control(name, fact)), fact.has_past && fact.values.length > 0 && facts[name] && lasting(name)),
  );
  const delivered = field("delivered, oldest first", input(facts.delivered, (typed) => set({ delivered: typed }), { placeholder: "pause,none:2" }));
  return h(".facts", h(".heading", h("h2", "Facts"), link("Clear all", () => keep({ facts: {} }))), h(".grid", lists, fields, h(".fact", delivered)));
}

// The whole map is one stop for Tab, and the arrows move within it.
function moveInMap(event) {
  const [down, across] = { ArrowDown: [1, 0], ArrowUp: [-1, 0], ArrowRight: [0, 1], ArrowLeft: [0, -1] }[event.key] ?? [];
  const cell = event.target.closest("td");
  if (down === undefined || !cell) return;
  event.preventDefault();
  event.currentTarget.rows[cell.parentElement.rowIndex + down]?.cells[cell.cellIndex + across]?.querySelector("button")?.focus();
}

function map(drawn, facts, axes, set) {
  const axis = (key, other) => {
    const change = (name) => keep({ axes: { ...axes, ...(name === axes[other] && { [other]: axes[key] }), [key]: name } });
    return h("label.inline", key, select([...DIMENSIONS, "sufficiency"], axes[key], change));
  };
  const stepping = [...new Set(drawn?.cells.flat().filter((cell) => stepsIn(cell.basis)).map((cell) => cell.behaviour))];
  const cell = (row) => (each, at) => {
    const here = Object.entries(each.facts).every(([name, value]) => present(value) === (present(facts[name]) || "undetermined"));
    const style = { "--hue": HUES[stepping.indexOf(each.behaviour) % HUES.length] ?? 0 };
    const attributes = { class: stepsIn(each.basis) && "in", style, title: each.reason, "aria-pressed": here, tabindex: here ? 0 : -1, "data-cell": `${row} ${drawn.columns[at]}` };
    return button([words(each.behaviour), h("small", stepsIn(each.basis) ? each.basis : "carries on")], () => set(each.facts), attributes);
  };
  return h(
    "section.chart",
    { "aria-label": "Map" },
    h(".heading", h("h2", "Map"), axis("down", "across"), axis("across", "down")),
    h("p.quiet", "What is selected for each pair of values, with all else as set above. A pattern is one rule that is enough by itself; convergence is separate dimensions voting alike."),
    drawn && table(["", ...drawn.columns.map(words)], drawn.rows.map((row, at) => [words(row), ...drawn.cells[at].map(cell(row))]), { class: "map", onkeydown: moveInMap }),
  );
}

function readiness(explored, asked, set) {
  const { available, stable, pressed_for: pressed, supported, inappropriate } = explored.readiness;
  const ask = (name) => keep({ unchosen: name });
  const mark = (on, sign = "✓") => (on ? sign : h("span.quiet", "–"));
  const pressure = (name) => {
    const [strong, short] = [pressed, supported].map((list) => list.find((each) => each.behaviour === name));
    if (strong) return h("b", { title: `${strong.rules.join(", ")}; strength ${strong.strength}` }, strong.basis === "pattern" ? "pattern" : count(strong.dimensions.length, "vote"));
    return h("span.quiet", { title: short?.dimensions.join(", ") }, short ? count(short.dimensions.length, "vote") : "–");
  };
  const rank = (name) => [...pressed, ...supported, { behaviour: name }].findIndex((each) => each.behaviour === name);
  const row = (name) => [
    name === explored.behaviour ? h("b", words(name)) : link(words(name), () => ask(name), { title: "Why not?", tabindex: -1 }),
    mark(available.includes(name)),
    pressure(name),
    h("span", { title: explored.obstacles[name]?.join(" ") }, mark(inappropriate.some((each) => each.behaviour === name), "✕")),
    mark(stable.includes(name)),
  ];
  const strategy = ([name, chances]) => [h("h4", name), h(".scores", Object.entries(chances).map(([each, chance]) => [h("span", words(each)), bar(chance), h("small", percent(chance))]))];
  const rows = state.status.table.behaviours.toSorted((a, b) => rank(a) - rank(b)).map(row);
  return [
    decision(explored),
    h(".tools", whyNotPicker(explored, asked, ask)),
    whyNot(explored, set),
    matched(explored),
    step("Readiness", h("p.quiet", "A fallback may be used when nothing calls for stepping in."), table(["", "available", "pressed for", "ruled out", "fallback"], rows, { class: "votes" })),
    step("Each strategy's choice", Object.entries(explored.strategies).map(strategy)),
  ];
}

export function Explorer() {
  const { kept, status } = state;
  const facts = Object.fromEntries(Object.entries(kept.facts ?? FIRST).filter(([name]) => name === "delivered" || Object.hasOwn(status.table.facts, name)));
  const [axes, asked] = [kept.axes ?? AXES, status.table.behaviours.includes(kept.unchosen) ? kept.unchosen : ""];
  const complete = Object.fromEntries(Object.entries(facts).map(([name, typed]) => [name, String(typed).replace(/:$/, "")])); // a count may be half typed
  const { data, error, busy } = useAnswer("explore", { facts: complete, ...axes, why_not: asked || null }, status.revision);
  const set = (changes) => keep({ facts: withFacts(facts, changes) });
  const details = link("Details", () => document.querySelector("#view-explorer .panel").focus());
  return [
    h(".result", { role: "status" }, data ? verdict(data) : fault(error), data && details),
    h(
      ".split",
      h(".work", factFields(facts, set), map(data?.map, facts, axes, set)),
      h("aside.panel", { "aria-label": "Readiness", "aria-busy": busy, tabindex: -1 }, data ? readiness(data, asked, set) : error && h("p.quiet", "There is no verdict until the facts are mended.")),
    ),
  ];
}
