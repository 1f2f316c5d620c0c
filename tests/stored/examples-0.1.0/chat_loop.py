"""A chat loop that adds the decision's guidance to its system prompt.

python examples/embedding/chat_loop.py                                     # shows what a model would be told
python examples/embedding/chat_loop.py http://localhost:11434/v1 llama3.2  # any OpenAI-style server
"""

import sys

import httpx

from confidence import Facilitator

SYSTEM = "You help someone to think through a problem. Reply in one or two sentences."


def complete(messages):
    """Your call to your model goes here."""
    if len(sys.argv) < 3:
        return f"[a model would be told: {messages[0]['content']}]"
    url, model = sys.argv[1:3]
    reply = httpx.post(f"{url}/chat/completions", json={"model": model, "messages": messages}, timeout=300)
    return reply.raise_for_status().json()["choices"][0]["message"]["content"]


conversation, history = Facilitator().start(), []
print("What is the problem? End with Ctrl-D.", file=sys.stderr)
for line in sys.stdin:
    history.append({"role": "user", "content": line.strip()})
    [decision] = conversation.feed(history[-1:])

    # Guidance never holds the user's words, so it is safe in a system prompt.
    reply = complete([{"role": "system", "content": f"{SYSTEM} {decision.guidance}"}, *history])
    print(f"({decision.behaviour}) {reply}")

    history.append({"role": "assistant", "content": reply})
    conversation.feed([history[-1] | {"behaviour": decision.behaviour}])
