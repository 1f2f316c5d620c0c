"""Stand-ins for a model and for its server, and a small made-up case to give them."""

import json
import threading
import time
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer

import pytest

from confidence.investigation import start_case, update_case

SCENARIO = "Checkout errors rose on Tuesday, the logs show. We shipped a new payment form that morning."
BROWSERS, PROVIDER = "Which browsers are affected?", "Did the card provider have an outage?"
# In the working view these are n1 to n6, in this order.
ANALYSIS = {
    "inputType": "unexplained_change",
    "summary": "Errors rose after a release.",
    "decision": "Should we roll back?",
    "findings": [
        {"id": "f1", "text": "Checkout errors rose on Tuesday", "kind": "metric", "source": "logs"},
        {"id": "f2", "text": "A new payment form shipped that morning", "kind": "transition"},
    ],
    "hypotheses": [{"id": "h1", "text": "The new form is broken"}],
    "unknowns": [
        {"id": "u1", "question": BROWSERS, "importance": "critical", "couldChange": "diagnosis"},
        {"id": "u2", "question": PROVIDER},
        {"id": "u3", "question": "Who chose the font?", "importance": "peripheral"},
    ],
    "links": [{"from": "f2", "relationship": "supports", "to": "h1"}],
}
SAFARI = "Only Safari users see the errors."
SAFARI_READ = {
    "answered": [{"unknown": "n4", "answer": "Only Safari"}],
    "findings": [{"id": "f1", "text": "Only Safari users see the errors", "kind": "observation"}],
    "links": [{"from": "f1", "relationship": "supports", "to": "n3"}],
}
NO_OUTAGE = "The provider's status page shows no outage."
NO_OUTAGE_READ = {
    "answered": [{"unknown": "n5", "answer": "no outage"}],
    "changes": [{"node": "n3", "status": "supported", "reason": "Nothing else changed."}],
}
NOTHING = {"findings": []}


class Scripted:
    """Gives its replies in order, and the last for ever. It words a question only if given `wording`."""

    model = "scripted"

    def __init__(self, *replies, wording=""):
        self.replies, self.wording, self.requests, self.wordings = list(replies), wording, [], []

    def complete(self, request):
        if "question" in request.schema["properties"]:
            self.wordings.append(request)
            return json.dumps({"question": self.wording})
        self.requests.append(request)
        reply = self.replies.pop(0) if len(self.replies) > 1 else self.replies[0]
        if isinstance(reply, BaseException):
            raise reply
        return reply if isinstance(reply, str) else json.dumps(reply)

    @property
    def view(self):
        return view_in(self.requests[-1])


def view_in(request):
    """The JSON in a request's message, as one object."""
    first, *new = [json.loads(line) for line in request.user.split("\n") if line[:1] in ("{", '"')]
    return {**first, "new": [{**each, "said": said} for each, said in zip(new[::2], new[1::2], strict=True)]}


def started(analysis=ANALYSIS, facilitator=None, **body):
    body = {"scenario": SCENARIO, "id": "checkout", **body}
    return start_case(body, provider=Scripted(analysis), facilitator=facilitator)


def answered(result, answer, reply=NOTHING, facilitator=None, **body):
    provider = reply if isinstance(reply, Scripted) else Scripted(reply)
    body = {"state": result["state"], "answer": answer, **body}
    return update_case(body, provider=provider, facilitator=facilitator)


def settled():
    return answered(answered(started(), SAFARI, SAFARI_READ), NO_OUTAGE, NO_OUTAGE_READ)


def ollama(content="{}", **keys):
    text = content if isinstance(content, str) else json.dumps(content)
    return 200, {
        "message": {"role": "assistant", "content": text},
        "done": True,
        "done_reason": "stop",
        **keys,
    }


def openai(content="{}", finish="stop", refusal=None, **keys):
    return 200, {
        "choices": [{"message": {"content": content, "refusal": refusal}, "finish_reason": finish}],
        **keys,
    }


class _Handler(BaseHTTPRequestHandler):
    def do_POST(self):
        server = self.server
        body = json.loads(self.rfile.read(int(self.headers["Content-Length"])))
        server.seen.append({"path": self.path, "headers": self.headers, "body": body, "at": time.monotonic()})
        answer = server.answers.pop(0) if len(server.answers) > 1 else server.answers[0]
        if isinstance(answer, Scripted):
            answer = ollama(answer.complete(_Sent(body)))
        if callable(answer):
            answer(self)
            return
        status, content, *headers = answer
        data = content if isinstance(content, bytes) else json.dumps(content).encode()
        self.send_response(status)
        for name, value in {"Content-Length": len(data), **dict(*headers)}.items():
            self.send_header(name, str(value))
        self.end_headers()
        self.wfile.write(data)

    def log_message(self, *arguments):
        pass


class _Sent:
    def __init__(self, body):
        self.schema, self.user = body["format"], body["messages"][-1]["content"]


@pytest.fixture
def serve():
    """Starts a loopback server that gives its answers in order, and the last for ever."""
    servers = []

    def serve(*answers):
        server = ThreadingHTTPServer(("127.0.0.1", 0), _Handler)
        server.answers, server.seen, server.url = list(answers), [], f"http://127.0.0.1:{server.server_port}"
        threading.Thread(target=server.serve_forever, args=(0.01,), daemon=True).start()
        servers.append(server)
        return server

    yield serve
    for server in servers:
        server.shutdown()
        server.server_close()
