"""An agent loop that stops when it knows enough, and not when it runs out of things to look at.

python examples/embedding/agent_loop.py
"""

from confidence import Facilitator

# A made-up agent's steps. A real one would have its model choose each call, given `decision.guidance` and
# what is `missing`, and then note what the result showed.
STEPS = [
    {
        "question": "read_alert()",
        "answer": "Checkout errors have been at 9% since 14:02.",
        "findings": [{"id": "errors", "text": "Errors began at 14:02", "sources": ["alert"]}],
        "unknowns": [
            {"id": "cause", "text": "What began at 14:02?", "importance": "critical"},
            {"id": "noise", "text": "Why is the mail worker's log so noisy?", "importance": "peripheral"},
        ],
    },
    {
        "question": "list_deploys(since='13:00')",
        "answer": "14:01 checkout v212, which cuts the connection pool from 50 to 5",
        "findings": [{"id": "deploy", "text": "v212 shrank the pool at 14:01", "sources": ["deploys"]}],
    },
    {
        "question": "search_logs('checkout', level='error')",
        "answer": "1,840 lines, all on v212: timed out waiting for a connection",
        "findings": [
            {"id": "timeouts", "text": "Every error is a wait for the pool", "sources": ["logs"]},
            {
                "id": "verdict",
                "text": "v212's smaller pool causes the errors",
                "kind": "conclusion",
                "status": "supported",
                "rests_on": ["errors", "deploy", "timeouts"],
            },
        ],
        "unknowns": [{"id": "cause", "status": "resolved"}],
    },
    {"question": "search_logs('mail-worker')", "answer": "90,000 lines"},
    {"question": "read_dashboard('cdn')", "answer": "Nothing unusual."},
]

investigation = Facilitator().start(goal="Should we roll checkout back?")
for step in STEPS:
    decision = investigation.step(step)
    sufficiency = decision.assessment.sufficiency
    print(f"{decision.turn}. {step['question']}: {sufficiency.value}")
    if sufficiency.value in ("sufficient", "awaiting_observation"):
        print(f"Stopped after {decision.turn} of {len(STEPS)} steps. {decision.guidance}")
        break
    for missing in sufficiency.missing:
        print(f"   missing: {missing['text']}")
