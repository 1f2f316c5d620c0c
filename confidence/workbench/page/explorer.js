// Set facts by hand, and see readiness, each strategy's choice and a map of the states around.
import { app, call, coalesced } from "./app.js";
import { bar, button, count, field, fill, h, percent, redraw, select, table, words } from "./dom.js";
import { DIMENSIONS, decision, matched, step, stepsIn, whyNot, whyNotPicker } from "./readiness.js";

const HUES = [218, 28, 150, 330, 265, 52, 185, 0, 95, 295];
const present = (typed) => String(typed ?? "").split(",").at(-1).replace(/:\d+$/, "");

export function explorerView(root) {
  const [facts, chart, panel] = [h(".facts"), h("section.chart", { "aria-label": "Map" }), h("aside.panel", { "aria-label": "Readiness" })];
  const fault = h("p.fault", { role: "alert" });
  fill(root, h(".split", h(".work", facts, fault, chart), panel));
  const axes = { down: "phase", across: "evidence" };
  let asked = "";

  function set(changes) {
    const all = Object.entries({ ...app.facts, ...changes });
    app.facts = Object.fromEntries(all.filter(([, value]) => value !== "" && value !== "undetermined"));
    refresh();
  }

  function control(name, fact) {
    const typed = app.facts[name] ?? "";
    const attributes = { "data-key": name };
    if (["integer", "number"].includes(fact.kind)) return h("input", { type: "number", step: "any", value: typed, onchange: ({ target }) => set({ [name]: target.value }), ...attributes });
    // A past that came from a turn or an example is offered as it is, beside the plain values.
    const past = typed !== "" && !fact.values.includes(typed) ? [[typed, words(typed).replaceAll(",", ", then ").replace(/:(\d+)/g, " ×$1")]] : [];
    const rival = name === "last_behaviour" ? { delivered: "" } : {};
    return select([["", "–"], ...past, ...fact.values], typed, (value) => set({ [name]: value, ...rival }), attributes);
  }

  function lasting(name) {
    const value = present(app.facts[name]);
    const onchange = ({ target }) => target.reportValidity() && set({ [name]: target.value > 1 ? `${value}:${target.value}` : value });
    const turns = String(app.facts[name]).match(/:(\d+)$/)?.[1] ?? 1;
    const input = h("input", { type: "number", min: 1, value: turns, onchange, "aria-label": `Turns in a row for ${name}`, "data-key": `${name} turns` });
    return value && h("span.inline.lasting", { title: "Turns in a row" }, "×", input);
  }

  function drawFacts() {
    const fields = Object.entries(app.table.facts).map(([name, fact]) => {
      const made = field(words(name), control(name, fact));
      made.append((fact.has_past && lasting(name)) || "");
      return made;
    });
    const onchange = ({ target }) => set({ delivered: target.value.trim(), last_behaviour: "" });
    const delivered = h("input", { value: app.facts.delivered, placeholder: "pause,none:2", onchange, "data-key": "delivered" });
    const clear = button("Clear all", () => set((app.facts = {})), { class: "link", "data-key": "clear" });
    redraw(facts, h(".heading", h("h2", "Facts"), clear), h(".grid", fields, field("delivered, oldest first", delivered)));
  }

  function drawMap({ rows, columns, cells }) {
    const axis = (key, other) => {
      const change = (name) => refresh(Object.assign(axes, name === axes[other] ? { [other]: axes[key] } : {}, { [key]: name }));
      return h("label.inline", key, select([...DIMENSIONS, "sufficiency"], axes[key], change, { "data-key": key }));
    };
    const stepping = [...new Set(cells.flat().filter((cell) => stepsIn(cell.basis)).map((cell) => cell.behaviour))];
    const holds = (name, value) => (present(app.facts[name]) || "undetermined") === value;
    const cell = (row) => (each, at) => {
      const here = holds(axes.down, row) && holds(axes.across, columns[at]);
      const attributes = { class: stepsIn(each.basis) && "in", title: each.reason, "aria-pressed": String(here), "data-key": `${row} ${columns[at]}` };
      const made = button([words(each.behaviour), h("small", each.basis)], () => set({ [axes.down]: row, [axes.across]: columns[at] }), attributes);
      made.style.setProperty("--hue", HUES[stepping.indexOf(each.behaviour) % HUES.length] ?? 0);
      return made;
    };
    const body = rows.map((row, at) => [words(row), ...cells[at].map(cell(row))]);
    const about = h("p.quiet", "What priority selects, with the other facts as set above. Choose a cell to look into it.");
    redraw(chart, h(".heading", h("h2", "Map"), axis("down", "across"), axis("across", "down")), about, table(["", ...columns.map(words)], body, { class: "map" }));
  }

  function drawReadiness(explored) {
    const { available, stable, pressed_for: pressed, supported, inappropriate } = explored.readiness;
    const mark = (on, sign = "✓") => (on ? sign : h("span.quiet", "–"));
    const pressure = (name) => {
      const [strong, short] = [pressed, supported].map((list) => list.find((each) => each.behaviour === name));
      if (strong) return h("b", { title: `${strong.rules.join(", ")}; strength ${strong.strength}` }, `${strong.basis === "pattern" ? "pattern" : count(strong.dimensions.length, "vote")}`);
      return h("span.quiet", { title: short?.dimensions.join(", ") }, short ? count(short.dimensions.length, "vote") : "–");
    };
    const rank = (name) => [...pressed, ...supported, { behaviour: name }].findIndex((each) => each.behaviour === name);
    const row = (name) => [
      name === explored.behaviour ? h("b", words(name)) : button(words(name), () => refresh((asked = name)), { class: "link", title: "Why not?", "data-key": `why ${name}` }),
      mark(available.includes(name)),
      pressure(name),
      h("span", { title: explored.obstacles[name]?.join(" ") }, mark(inappropriate.some((each) => each.behaviour === name), "✕")),
      mark(stable.includes(name)),
    ];
    const strategy = ([name, chances]) => [h("h4", name), h(".scores", Object.entries(chances).map(([each, chance]) => [h("span", words(each)), bar(chance), h("small", percent(chance))]))];
    redraw(
      panel,
      decision(explored),
      h(".tools", whyNotPicker(explored, (name) => refresh((asked = name)))),
      whyNot(explored),
      step("Each strategy's choice", Object.entries(explored.strategies).map(strategy)),
      step("Readiness", table(["", "available", "pressed for", "inappropriate", "stable"], app.table.behaviours.toSorted((a, b) => rank(a) - rank(b)).map(row), { class: "votes" })),
      matched(explored),
    );
  }

  const refresh = coalesced(async (stale) => {
    for (const name of Object.keys(app.facts)) if (name !== "delivered" && !Object.hasOwn(app.table.facts, name)) delete app.facts[name];
    if (!app.table.behaviours.includes(asked)) asked = "";
    const explored = await call("explore", { text: app.usable, facts: app.facts, ...axes, why_not: asked || null }).catch((error) => error);
    if (stale()) return;
    drawFacts();
    fill(fault, explored.message);
    if (explored instanceof Error) return;
    drawMap(explored.map);
    drawReadiness(explored);
  });
  return refresh;
}
