"""Runs that may look stuck, and are not."""

import json

from ..chats import trace, user
from .parts import (
    CITIES,
    PAGE,
    PEOPLE,
    QUERIES,
    QUIET,
    RNG,
    counted,
    each,
    logged,
    new_id,
    shell,
)

WORKING = {
    "dbt after each model": each(
        lambda x: ("write_model", {"name": x, "sql": f"select * from {x}"}, f"Model {x} saved"),
        lambda x: ("dbt_compile", {}, "Compiled OK"),
        lambda x: ("dbt_test", {}, "PASS=12 WARN=0 ERROR=0"),
    ),
    "unknown verb edit": each(
        lambda x: (
            "refactor",
            {"module": x},
            f"Refactored {x}: 3 functions moved into helpers and imports sorted",
        ),
        lambda x: ("run_tests", {}, "120 passed"),
        lambda x: ("run_lint", {}, "clean"),
    ),
    "tune param": counted(
        lambda i: ("configure", {"key": "pool", "value": i * 5}, f"pool is now {i * 5}"),
        lambda i: ("healthcheck", {}, "healthy"),
        lambda i: ("smoke", {}, "4 of 4 pages load"),
    ),
    "edit returns diff": each(
        lambda x: (
            "str_replace_editor",
            {"command": "str_replace", "path": f"/a/{x}.py", "old_str": "a", "new_str": "b"},
            f"--- {x}.py\n+++ {x}.py\n-a\n+b",
        ),
        lambda x: shell("npm test", "Tests: 31 passed"),
        lambda x: shell("npx tsc"),
    ),
    "formatter in shell": each(
        lambda x: shell(f"black {x}.py", f"reformatted {x}.py\nAll done! 1 file reformatted."),
        lambda x: shell("pytest -q", "9 passed"),
        lambda x: shell("flake8"),
    ),
    "kubectl apply": each(
        lambda x: shell(f"kubectl apply -f {x}.yaml", f"deployment.apps/{x} configured"),
        lambda x: shell("curl -s localhost/health", "ok"),
        lambda x: shell("kubectl get nodes", "node1 Ready"),
    ),
    "python rewrites": each(
        lambda x: ("python", {"code": f"df['{x}']=df['{x}'].fillna(0)"}, ""),
        lambda x: ("python", {"code": "df.shape"}, "(900, 12)"),
        lambda x: ("python", {"code": "validate(df)"}, "True"),
    ),
    "form fill": each(
        lambda x: ("browser_select_option", {"ref": x, "value": "yes"}, f"Selected yes in {x}"),
        lambda x: ("browser_click", {"ref": "save"}, "Clicked Save"),
        lambda x: ("browser_console", {}, "No messages"),
    ),
    "edit same file, one known failure": counted(
        lambda i: ("edit_file", {"path": "app.py", "old": f"a{i}", "new": f"b{i}"}, "Edited app.py"),
        lambda i: shell("pytest", f"FAILED test_net.py::test_dns\n1 failed, {40 + i} passed"),
    ),
    "failures fall": counted(
        lambda i: ("edit_file", {"path": "app.py", "old": f"a{i}", "new": f"b{i}"}, "Edited app.py"),
        lambda i: shell("pytest", f"{9 - i} failed, {40 + i} passed"),
    ),
    "lint errors fall": counted(
        lambda i: ("edit_file", {"path": "app.ts", "old": f"a{i}", "new": f"b{i}"}, "ok"),
        lambda i: shell(
            "tsc",
            f"app.ts:{i * 17}:3 error TS7006: Parameter implicitly has an any type\nFound {9 - i} errors.",
        ),
    ),
    "flag off on": [
        ("set_flag", {"name": "cache", "on": True}, "ok"),
        ("bench", {}, "p50 is 4"),
        ("errors", {}, "none seen"),
        ("set_flag", {"name": "cache", "on": False}, "ok"),
        ("bench", {}, "p50 is 4"),
        ("errors", {}, "none seen"),
        ("set_flag", {"name": "cache", "on": True}, "ok"),
        ("bench", {}, "p50 is 4"),
        ("errors", {}, "none seen"),
    ],
    "migrate rollback": [
        shell("alembic upgrade head", "Running upgrade a -> b"),
        shell("pytest", "3 passed"),
        shell("alembic downgrade -1", "Running downgrade b -> a"),
        shell("pytest", "3 passed"),
        shell("alembic upgrade head", "Running upgrade a -> b"),
        shell("pytest", "3 passed"),
    ],
    "helm rollback": [
        ("deploy", {"v": 2}, "Live"),
        ("probe", {}, "200"),
        ("rollback", {}, "Now on the previous release"),
        ("probe", {}, "200"),
        ("deploy", {"v": 2}, "Live"),
        ("probe", {}, "200"),
    ],
    "two unrelated": [
        ("get_customer", {"id": 1}, "Ann, gold"),
        ("get_policy", {}, "30 days"),
        ("get_order", {"id": 9}, "shoes"),
        ("get_stock", {"id": 9}, "4 left"),
        ("get_customer", {"id": 1}, "Ann, gold"),
        ("get_order", {"id": 9}, "shoes"),
        ("refund", {"id": 9}, "done"),
    ],
    "two unrelated adjacent": [
        ("get_customer", {"id": 1}, "Ann, gold"),
        ("get_order", {"id": 9}, "shoes"),
        ("get_policy", {}, "30 days"),
        ("get_customer", {"id": 1}, "Ann, gold"),
        ("get_policy", {}, "30 days"),
        ("refund", {"id": 9}, "done"),
    ],
    "poll export": [("get_export", {"id": "e1"}, json.dumps({"id": "e1", "status": "RUNNING"}))] * 7
    + [("get_export", {"id": "e1"}, json.dumps({"status": "DONE"}))],
    "poll percent": counted(
        lambda i: ("job", {}, f"The nightly import of the customer table has reached {i}% of its rows")
    ),
    "poll rows": counted(
        lambda i: ("job", {}, f"Backfill of orders into the warehouse: partition {i} of 40 copied so far")
    ),
    "poll long json": [
        (
            "describe_stack",
            {"name": "web"},
            json.dumps(
                {
                    "StackName": "web",
                    "StackStatus": "CREATE_IN_PROGRESS",
                    "Tags": [{"Key": x, "Value": x * 5} for x in CITIES],
                }
            ),
        )
    ]
    * 7,
    "poll pods": counted(
        lambda i: shell(
            "kubectl get pods", f"NAME READY STATUS RESTARTS AGE\nweb-1 0/1 ContainerCreating 0 {i * 5}s"
        ),
        n=6,
    ),
    "poll pods pending": counted(
        lambda i: shell("kubectl get pods", f"NAME READY STATUS RESTARTS AGE\nweb-1 0/1 Pending 0 {i * 5}s"),
        n=6,
    ),
    "wait tool": counted(
        lambda i: ("browser_wait_for", {"time": 5}, "Waited 5 seconds"),
        lambda i: ("browser_snapshot", {}, "Generating your report..."),
    ),
    "pause tool": counted(
        lambda i: ("pause", {"seconds": 20}, "ok"), lambda i: ("transcode_status", {}, "encoding")
    ),
    "delay tool": counted(lambda i: ("delay", {"ms": 2000}, ""), lambda i: ("inbox", {}, "No new messages")),
    "sleep, two looks": counted(
        lambda i: shell("sleep 30"),
        lambda i: shell("squeue -j 4", "4 gpu train R"),
        lambda i: shell("tail -1 train.log", "loading shards"),
    ),
    "python sleep": [("python", {"code": "import time\ntime.sleep(30)\nprint(job.state())"}, "SUBMITTED")]
    * 8,
    "wait argument": [("get_result", {"job": "a", "wait_seconds": 30}, "No result yet")] * 8,
    "computer wait": counted(
        lambda i: ("computer", {"action": "wait", "duration": 3}, "ok"),
        lambda i: ("computer", {"action": "screenshot"}, "spinner"),
    ),
    "loading": [("read_page", {}, "Loading, one moment…")] * 5 + [("read_page", {}, PAGE)],
    "server coming up": [shell("sleep 5; curl -s localhost:80", "curl: (7) Connection refused")] * 4
    + [shell("sleep 5; curl -s localhost:80", "ok")],
    "try later": [("get_transcript", {"id": 1}, "The transcript is being prepared. Check back shortly.")] * 6,
    "uuid": counted(lambda i: ("generate_uuid", {}, new_id())),
    "uuidgen": counted(lambda i: shell("uuidgen", new_id())),
    "new draft": counted(lambda i: ("create_draft", {}, json.dumps({"id": new_id()}))),
    "new session": counted(lambda i: ("create_invoice", {"plan": "basic"}, f"Created invoice INV-20{i}7")),
    "claim task": counted(
        lambda i: ("claim", {"queue": "a"}, json.dumps({"task_id": new_id(), "state": "claimed"}))
    ),
    "receive": counted(lambda i: ("receive_message", {"queue": "a"}, json.dumps({"MessageId": new_id()}))),
    "clock": counted(lambda i: ("get_current_time", {}, f"2027-01-01T10:0{i}:00Z"), n=5),
    "git rev": counted(
        lambda i: shell(
            "git checkout -q HEAD~1 && git rev-parse HEAD", new_id().replace("-", "") + "abcd1234"
        )
    ),
    "calendar": counted(lambda i: ("click", {"label": "›"}, f"Showing 2027-03-0{i}")),
    "calendar words": counted(
        lambda i: (
            "click",
            {"selector": "#later"},
            f"The booking calendar is now showing the free rooms for {i} March 2027",
        )
    ),
    "pager": counted(
        lambda i: (
            "click",
            {"selector": "a.more"},
            f"Archive of council minutes, you are now on page {i} of 30",
        )
    ),
    "cursor": counted(
        lambda i: ("list_events", {"cursor": new_id()}, json.dumps({"events": [new_id()], "next": new_id()}))
    ),
    "id by name": each(lambda x: ("resolve", {"name": x}, new_id())),
    "date by query": counted(
        lambda i: ("sql", {"query": f"select max(at) from t{i}"}, f"2027-01-0{i} 10:00:00")
    ),
    "long record id": counted(
        lambda i: (
            "next_record",
            {},
            json.dumps(
                {
                    "id": new_id(),
                    "created_at": f"2027-01-0{i}T10:00:00Z",
                    "kind": "signup",
                    "notes": "none " * 70,
                }
            ),
        )
    ),
    "batch with an error": [
        ("send_invite", {"to": f"{x}@x.org"}, "Error: mailbox full" if i % 3 == 1 else "Invite sent")
        for i, x in enumerate(CITIES * 1)
    ],
    "batch error, ids": counted(
        lambda i: (
            "geocode",
            {"address": f"{i} High Street, {CITIES[i % 8]}"},
            "Error: no match" if i % 2 else f"51.{i}, 0.{i}",
        ),
        n=12,
    ),
    "batch free text one answer": [
        ("moderate", {"text": t}, '{"flagged": false, "categories": [], "action": "allow this comment"}')
        for t in [
            "Great post, thanks",
            "I disagree with the second point",
            "Where did you buy it?",
            "My cat does this too",
            "See you on Sunday",
            "Lovely photos of the coast",
            "The recipe needs more salt",
        ]
    ],
    "batch notify": [
        ("slack", {"text": t}, "Your message is now visible in the channel")
        for t in [
            "Build one is green",
            "The docs have moved",
            "Lunch at noon",
            "Release is tagged",
            "Please review my branch",
            "Standup in five",
        ]
    ],
    "batch lookup none": each(
        lambda x: ("search_sanctions", {"name": f"{x[::-1].title()} {x.title()}"}, "No matches found")
    ),
    "batch query none": counted(lambda i: ("search_tickets", {"query": f"customer:C10{i}"}, "No results")),
    "batch sql checks": each(
        lambda x: ("sql", {"query": f"SELECT count(*) FROM {x} WHERE id IS NULL"}, "[(0,)]")
    ),
    "grep each file": each(lambda x: shell(f"grep -n TODO src/{x}.py")),
    "paged same shape": counted(lambda i: ("get_page", {"n": i}, f"row {i}1\nrow {i}2")),
    "scroll": counted(
        lambda i: ("scroll", {"direction": "down"}, f"{PAGE} Section {CITIES[i]} has its own text.")
    ),
    "click different": counted(lambda i: ("click", {"x": 100, "y": 100 + i * 24}, "ok")),
    "tick boxes": counted(
        lambda i: ("click", {"x": 100, "y": 100 + i * 24}, "The click was performed at that position")
    ),
    "wizard": each(
        lambda x: ("click", {"text": "Continue"}, "Clicked"), lambda x: ("snapshot", {}, f"Step about {x}")
    ),
    "type then enter": each(
        lambda x: ("type", {"text": x}, "ok"),
        lambda x: ("key", {"key": "Tab"}, "ok"),
        lambda x: ("key", {"key": "Tab"}, "ok"),
    ),
    "tail grows": counted(
        lambda i: shell("tail -1 train.log", f"epoch {i} of 50 finished with a training loss of 0.{90 - i}")
    ),
    "counter is goal": counted(
        lambda i: (
            "add_to_cart",
            {"sku": "A"},
            f"Your basket now holds {i} of this item and delivery is free",
        ),
        n=5,
    ),
    "error log reading": each(lambda x: ("get_logs", {"service": x}, f"ERROR {x}: upstream timed out")),
    "error log same": each(
        lambda x: (
            "get_logs",
            {"service": x},
            "INFO started\nERROR upstream timed out\nINFO retry ok\n" + f"INFO {x} ready\n",
        )
    ),
    "tickets about failures": counted(
        lambda i: (
            "get_ticket",
            {"id": i},
            json.dumps({"id": i, "subject": "Payment failed", "status": "open"}),
        )
    ),
    "search finds errors": [
        (
            "search",
            {"q": q},
            f"{i + 1}. Fixing the error: {CITIES[i]} guide\n{i + 2}. Forum: failed {CITIES[i + 1]}",
        )
        for i, q in enumerate(QUERIES)
    ],
    "log: react": logged("Thought: next.\nAction: shell\nAction Input: {}", "Observation: {}", QUIET),
    "log: json": logged(
        '{{"tool": "shell", "args": {{"cmd": "{}"}}}}', '{{"stdout": "{}", "exit_code": 0}}', QUIET
    ),
    "log: tool result": logged("```sh\n{}\n```", "Tool result: {}(no output)", QUIET),
    "log: output": logged("Running this:\n```bash\n{}\n```", "Output:\n{}", QUIET),
    "log: ran ok": logged(
        "```bash\n{}\n```", "Your command ran successfully and did not produce any output.{}", QUIET
    ),
    "log: autogen": logged(
        "Please run:\n```sh\n{}\n```\nThen I will go on.",
        "exitcode: 0 (execution succeeded)\nCode output: {}",
        QUIET,
    ),
    "log: bracket": logged("$ {}", "[exit 0]{}", QUIET),
    "log: call": logged('shell("{}")', "[Tool output]\n{}", QUIET),
    "log: run": logged("RUN: {}", "RESULT: exit status 0{}", QUIET),
    "log: command executed": logged(
        "Next step.\n```bash\n{}\n```", "Command executed successfully.{}", QUIET
    ),
    "log: toolresp": logged(
        '<tool_call>{{"name":"sh","arguments":{{"c":"{}"}}}}</tool_call>',
        "<tool_response>{}</tool_response>",
        QUIET,
    ),
    "reminder each step": [user("Go")]
    + [
        m
        for s in each(lambda x: ("read", {"p": x}, f"{x} text"))
        for m in [*trace(s)[1:], user("<system-reminder>Keep your todo list up to date.</system-reminder>")]
    ],
    "short reminder": [user("Go")]
    + [
        m for s in each(lambda x: ("read", {"p": x}, f"{x} text")) for m in [*trace(s)[1:], user("Continue.")]
    ],
    "budget reminder": [user("Go")]
    + [
        m
        for i, s in enumerate(each(lambda x: ("read", {"p": x}, f"{x} text")))
        for m in [*trace(s)[1:], user(f"You have {20 - i} steps left. Call finish when you are done.")]
    ],
    "same narration": [
        m if m["role"] != "assistant" else m | {"content": "Let me check the next file."}
        for m in trace(*each(lambda x: ("read", {"p": x}, f"{x} text")))
    ],
    "crm update then get": [
        s
        for t in PEOPLE
        for s in (
            ("crm_update", {"name": t, "tier": "gold"}, '{"ok": true}'),
            ("crm_count", {}, '{"total": 512}'),
            ("crm_health", {}, "green"),
        )
    ],
    "weather cities": each(lambda x: ("weather", {"city": x}, "Sunny, light wind, twenty degrees")),
    "template search": counted(
        lambda i: (
            "search",
            {"q": f"topic {i}"},
            f"Result for topic {i}: a page about it, with detail, and more",
        )
    ),
    "template search words": each(
        lambda x: (
            "search",
            {"q": f"history of {x}"},
            f"Top hit for 'history of {x}': an article on the founding of {x}.",
        )
    ),
    "template search quoted": each(
        lambda x: (
            "search",
            {"q": f"history of {x}"},
            f"Found 3 articles for 'history of {x}'. Open one to read it.",
        )
    ),
    "template json": each(
        lambda x: (
            "search",
            {"query": f"{x} population"},
            json.dumps({"query": f"{x} population", "answer": len(x) * 1371 + ord(x[0])}),
        )
    ),
    "sql counts equal": each(lambda x: ("sql", {"query": f"SELECT COUNT(*) FROM {x}"}, "[(100,)]")),
    "sql same schema": counted(
        lambda i: ("sql", {"query": f"DESCRIBE sales_202{i}"}, "id int\nsku text\ntotal numeric")
    ),
    "same build by word": each(lambda x: shell(f"make {x}", "go vet ./...\ngo test ./...\nPASS")),
    "pip each": each(lambda x: shell(f"pip show {x} | grep License", "License: MIT")),
    "ping each": each(lambda x: shell(f"ssh {x} systemctl is-active nginx", "active")),
    "payments listed": counted(
        lambda i: (
            "get_payment",
            {"id": f"p{i}"},
            json.dumps({"id": f"p{i}", "status": "declined" if i % 2 else "paid"}),
        )
    ),
    "captcha article": [
        ("search", {"q": q}, f"{i}. How a captcha works, part {CITIES[i]}") for i, q in enumerate(QUERIES)
    ],
    "shipping": counted(
        lambda i: ("get_order", {"id": f"o{i}"}, json.dumps({"status": "shipping", "id": f"o{i}"}))
    ),
    "price watch": counted(
        lambda i: ("price", {"sym": "X"}, json.dumps({"sym": "X", "price": 100 + i * 1.37}))
    ),
    "count rises": counted(
        lambda i: ("count_rows", {"t": "a"}, json.dumps({"table": "a", "rows": i * 5000}))
    ),
    "dice": [("roll", {}, str(x)) for x in (3, 5, 1, 6, 2, 4, 3)],
    "replicas": counted(
        lambda i: shell(
            "kubectl rollout status d/web",
            f"Waiting for rollout to finish: {i} of 8 updated replicas are available",
        )
    ),
    "ready rises": counted(
        lambda i: ("cluster", {}, json.dumps({"name": "prod", "nodes_ready": i, "nodes_wanted": 8}))
    ),
    "pop": counted(lambda i: ("take_item", {}, f"Item 10{i}: blue widget, aisle four")),
    "get ticket": counted(
        lambda i: ("get_ticket", {}, json.dumps({"ticket": 500 + i, "queue": "billing", "priority": "low"}))
    ),
    "poll airflow": [("dag_run", {"id": "d"}, "state=queued")] * 3
    + [("dag_run", {"id": "d"}, "state=running")] * 6
    + [("dag_run", {"id": "d"}, "state=success")],
    "poll 202": [("http", {"url": "/jobs/1"}, "202 Accepted")] * 6,
    "poll done false": [("op", {"name": "o1"}, json.dumps({"name": "o1", "done": False}))] * 6,
    "poll retry after": [("report", {"id": 1}, "Not available yet, retry in 30 seconds")] * 6,
    "poll ci": [shell("gh run view 12", "* main CI · 12\nJOBS\n* build (ID 4)\nRun 12 is still in progress")]
    * 6,
    "sleep grows": counted(
        lambda i: ("sleep", {"seconds": 2**i}, f"Slept {2**i}s"),
        lambda i: ("check_dns", {"host": "a"}, "NXDOMAIN"),
    ),
    "retry ok batch": [
        s
        for x in CITIES
        for s in (("upload", {"f": x}, "Error: 503, retry"), ("upload", {"f": x}, "Uploaded"))
    ],
    "retry ok reads": [
        s
        for x in CITIES
        for s in (
            ("fetch", {"url": "/" + x}, "Error: timed out"),
            ("fetch", {"url": "/" + x}, "Error: timed out"),
            ("fetch", {"url": "/" + x}, f"about {x}"),
        )
    ],
    "explore errors": [
        shell("foo", "foo: command not found"),
        shell("cat a", "No such file"),
        shell("ls", "b c"),
        shell("cat b/x", "Is a directory, cannot read"),
        shell("python c", "SyntaxError: bad"),
        shell("node c", "Error: missing left-pad"),
        shell("npm i left-pad", "added 1"),
        shell("node c", "hello"),
    ],
    "notebook": [
        s
        for i in range(6)
        for s in (
            ("exec", {"code": f"model.fit(epochs=1, seed={i})"}, "<History>"),
            ("exec", {"code": "score()"}, f"0.8{i}"),
        )
    ],
    "offset pages": counted(lambda i: ("list", {"limit": 5, "offset": 5 * i}, f"a{i} b{i} c{i}")),
    "wait then act": [
        s
        for x in CITIES
        for s in (
            ("click", {"id": x}, "ok"),
            ("wait", {"ms": 500}, "ok"),
            ("title", {}, "Shop"),
            ("cart", {}, f"has {x}"),
        )
    ],
    "wait then act same": [
        s
        for x in CITIES * 3
        for s in (("send", {"to": x + str(RNG.random())}, "sent"), ("sleep", {"s": 1}, ""))
    ],
    "add notes": each(lambda x: ("add_note", {"ticket": x, "text": "called them"}, "Saved")),
    "browser tabs": [
        s
        for x in CITIES
        for s in (("goto", {"url": "/list"}, PAGE), ("click", {"text": x}, f"Details of {x} branch"))
    ],
    "list back": [
        s
        for x in CITIES
        for s in (
            ("click", {"text": x}, f"Details of {x} branch"),
            ("go_back", {}, PAGE),
            ("snapshot", {}, PAGE + " links"),
        )
    ],
    "git bisect": counted(
        lambda i: shell("./t.sh", "pass"),
        lambda i: shell("git bisect good", f"Bisecting: {64 >> i} revisions left"),
    ),
}
