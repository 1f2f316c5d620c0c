// A client for `confidence serve`, for Node.js 18 or later. It needs no package.
//
//   node examples/embedding/client.mjs http://127.0.0.1:8000

import { randomUUID } from "node:crypto";
import { setTimeout as sleep } from "node:timers/promises";

const url = process.argv[2] ?? "http://127.0.0.1:8000";
const token = process.env.CONFIDENCE_TOKEN;

// A numbered turn is safe to send again, so a lost reply or an outage needs nothing but another try.
async function sendTurn(id, number, turn) {
  for (let attempt = 1; ; attempt++) {
    try {
      const reply = await fetch(`${url}/v1/conversations/${encodeURIComponent(id)}/turns`, {
        method: "POST",
        headers: { "Content-Type": "application/json", ...(token && { Authorization: `Bearer ${token}` }) },
        body: JSON.stringify({ turn: number, ...turn }),
        signal: AbortSignal.timeout(30_000),
      });
      const body = await reply.json();
      if (reply.ok) return body;
      throw Object.assign(new Error(body.error.message), { status: reply.status, field: body.error.field });
    } catch (error) {
      if (error.status < 500 || attempt === 6) throw error;
      await sleep(250 * 2 ** attempt);
    }
  }
}

const madeUp = [
  { answer: "The pump stops at night.", goal: "Should we replace the pump?" },
  { question: "Since when?", answer: "Since Monday, when the tank was cleaned." },
  { question: "What does the log show?", answer: "Low pressure at 2 am, every night." },
];
const id = `example/${randomUUID()}`;
for (const [index, turn] of madeUp.entries()) {
  const decision = await sendTurn(id, index + 1, turn);
  console.log(`${decision.turn}. ${decision.behaviour}: ${decision.advice || "no advice"}`);
}
