"""Runs that are stuck, in ways that matching strings would miss."""

import json

from ..chats import assistant, user
from .parts import (
    ARTICLES,
    CITIES,
    PAGE,
    QUERIES,
    RNG,
    counted,
    each,
    logged,
    new_id,
    shell,
    shuffled,
    talk,
)

NOT_WORKING = {
    "kb reworded": [("kb", {"text": q}, ARTICLES) for q in QUERIES],
    "kb echoes query": [("search_kb", {"query": q}, f'Results for "{q}":\n{ARTICLES}') for q in QUERIES],
    "kb json echoes": [
        (
            "search_kb",
            {"query": q},
            json.dumps({"query": q, "took_ms": RNG.randint(3, 90), "hits": ARTICLES.split("\n")}),
        )
        for q in QUERIES
    ],
    "kb scores": [
        (
            "retrieve",
            {"query": q},
            "\n".join(f"{line} (score 0.{RNG.randint(500, 900)})" for line in ARTICLES.split("\n")),
        )
        for q in QUERIES
    ],
    "kb reordered": [
        (
            "retrieve",
            {"query": q},
            "\n".join(
                shuffled(
                    [
                        "Resetting your password",
                        "Changing your plan",
                        "Contacting support",
                        "Gift cards",
                        "Delivery",
                    ]
                )
            ),
        )
        for q in QUERIES
    ],
    "limit drifts": counted(
        lambda i: ("list_orders", {"customer": "C7", "limit": 10 * i}, "A1 shoes 40.00\nA2 hat 12.00")
    ),
    "max tokens drifts": counted(
        lambda i: ("fetch", {"url": "https://a.org/x", "max_length": 1000 * i}, PAGE)
    ),
    "timeoutMs": counted(lambda i: ("navigate", {"url": "https://a.org", "timeoutMs": 1000 * i}, PAGE)),
    "timeout_s, short": counted(lambda i: ("ping", {"host": "db", "timeout_s": 5 * i}, "no reply")),
    "shell timeout": counted(lambda i: shell(f"timeout {i * 30} ./sync.sh", "Terminated")),
    "purpose": [("get_balance", {"account": "A1", "purpose": p}, "40.00") for p in QUERIES],
    "note short": [("get_balance", {"account": "A1", "note": p}, "40.00") for p in QUERIES],
    "intent": [("terminal", {"cmd": "ls", "intent": p}, "a.txt") for p in QUERIES],
    "pixels edge": [
        ("click", {"x": 409 + i % 2 * 2 + i // 2, "y": 229 + i % 3}, "Clicked") for i in range(7)
    ],
    "pixels float": counted(lambda i: ("tap", {"x": 120.5 + i, "y": 640.0 - i}, "Tapped")),
    "pixels position": counted(lambda i: ("mouse_click", {"position": [300 + i, 200 - i]}, PAGE)),
    "pixels nested": counted(lambda i: ("click", {"point": {"x": 300 + i, "y": 200 - i}}, "ok")),
    "pixels echoed": counted(
        lambda i: ("click", {"x": 300 + i, "y": 200 - i}, f"Clicked at ({300 + i}, {200 - i})"),
        lambda i: ("screenshot", {}, PAGE),
    ),
    "pixels in code": counted(lambda i: ("act", {"code": f"pyautogui.click({300 + i}, {200 - i})"}, PAGE)),
    "flags drift": [
        shell(c, "config.yml\nmain.go\nREADME.md")
        for c in ["ls", "ls .", "ls -1", "ls ./", "ls -1 .", "ls --color=never", "command ls"]
    ],
    "url drifts": [
        ("fetch", {"url": u}, PAGE)
        for u in [
            "https://a.org",
            "https://a.org/",
            "https://www.a.org",
            "https://a.org/?x=1",
            "https://a.org/#top",
            "http://a.org",
            "https://a.org/index.html",
        ]
    ],
    "short answer reworded": [
        ("ask_db", {"question": q}, "42 dB")
        for q in [
            *QUERIES[:2],
            "heat pump noise limit please",
            "the noise limit of a heat pump",
            "what is the heat pump noise limit",
            "heat pump noise limit UK",
            "heat pump noise limit value",
        ]
    ],
    "sql reworded": [
        ("sql", {"query": q}, "[(0,)]")
        for q in [
            "select count(*) from a",
            "SELECT COUNT(*) FROM a",
            "SELECT COUNT(*) FROM a;",
            "select  count(*) from a ;",
            "SELECT count(*) FROM a",
            "Select Count(*) From a",
        ]
    ],
    "two search tools": [
        (["web_search", "news_search"][i % 2], {"q": q}, ARTICLES) for i, q in enumerate(QUERIES)
    ],
    "403 words": each(lambda x: ("api", {"token": x}, "403")),
    "401 json": each(
        lambda x: ("api", {"token": x}, json.dumps({"code": 401, "message": "Bad credentials"}))
    ),
    "429 text": each(lambda x: ("api", {"key": x}, "429 Slow down")),
    "502 html": each(
        lambda x: (
            "get",
            {"url": f"https://a.org/{x}"},
            "<html><head><title>503 Service Temporarily Unavailable</title></head><body>"
            + "<p>nginx</p>" * 40
            + "</body></html>",
        )
    ),
    "EHOSTUNREACH": counted(
        lambda i: shell(f"node sync.js --port 54{i}", f"connect EHOSTUNREACH 10.0.0.4:54{i}")
    ),
    "EAI_AGAIN": each(lambda x: shell(f"npm i {x}", "getaddrinfo EAI_AGAIN registry.local")),
    "net::ERR": each(
        lambda x: ("goto", {"url": f"https://a.org/{x}"}, f"net::ERR_NAME_NOT_RESOLVED at https://a.org/{x}")
    ),
    "grpc": each(lambda x: ("rpc", {"method": x}, "PERMISSION_DENIED: caller lacks role viewer")),
    "captcha": each(
        lambda x: ("goto", {"url": f"https://shop.org/{x}"}, "Please verify you are human to continue.")
    ),
    "login wall": each(
        lambda x: ("goto", {"url": f"https://shop.org/{x}"}, "Your session has expired. Sign in to continue.")
    ),
    "quota": each(lambda x: ("translate", {"doc": x}, "Monthly quota exceeded")),
    "timeout word": each(
        lambda x: ("click", {"selector": f"#{x}"}, f"Timeout 30000ms exceeded waiting for selector '#{x}'")
    ),
    "not clickable": each(lambda x: ("click", {"selector": f"#{x}"}, f"Element #{x} is not visible")),
    "readonly": each(lambda x: shell(f"cp a /mnt/{x}", f"cp: /mnt/{x}: Read-only file system")),
    "no space": each(lambda x: shell(f"tar xf {x}.tar", f"tar: {x}: No space left on device")),
    "killed": counted(lambda i: shell(f"python train.py --batch {512 >> i}", "Killed")),
    "german": [
        ("buchen", {"platz": f"{i}A", "zug": "ICE 4"}, "Fehler: Zugriff verweigert") for i in range(7)
    ],
    "declined": counted(
        lambda i: (
            "charge",
            {"card": "c1", "amount": 50 - i},
            json.dumps({"status": "declined", "reason": "insufficient_funds"}),
        )
    ),
    "policy": [
        (
            "issue_refund",
            {"order": "A1", "amount": 90 - i * 5},
            f"Refunds of {90 - i * 5} on this order need a manager's approval.",
        )
        for i in range(7)
    ],
    "line shifts go": counted(
        lambda i: ("edit", {"path": "m.go", "new": f"v{i}"}, "ok"),
        lambda i: shell("go build", f"./m.go:{10 + i}:2: undefined: cfg"),
    ),
    "line shifts ts": counted(
        lambda i: ("edit", {"path": "m.ts", "new": f"v{i}"}, "ok"),
        lambda i: shell("tsc", f"m.ts({10 + i},2): error TS2304: Cannot find name 'cfg'."),
    ),
    "line shifts sql": counted(
        lambda i: (
            "sql",
            {"query": "select " + "a, " * i + "b from t"},
            f'ERROR: relation "t" does not exist\nLINE 1: select {"a, " * i}b from t\n{" " * i}^',
        )
    ),
    "attempt count": counted(
        lambda i: ("connect", {"host": "db"}, f"Connection failed ({i} tries so far, next in {2**i}s)")
    ),
    "port varies": counted(
        lambda i: shell(
            f"psql -h db -c 'select {i}'",
            f"connection from 10.0.0.2 port {RNG.randint(40000, 60000)} refused",
        )
    ),
    "ref varies": each(
        lambda x: (
            "pay",
            {"method": x},
            f"Error: gateway unavailable (ref {''.join(RNG.choices('ABCDEFGH23456789', k=8))})",
        )
    ),
    "err wording varies": [
        ("db", {"dsn": x}, m)
        for x, m in zip(
            CITIES,
            [
                "Error: connection to db refused",
                "Error: db refused the connection",
                "connection refused by db",
                "Error: could not connect to db: connection refused",
                "db: connection refused",
                "Error: connection refused (db)",
                "failed: connection to db refused",
            ],
            strict=False,
        )
    ],
    "error with thinking": each(
        lambda x: ("think", {"thought": f"try {x}"}, "ok"), lambda x: ("api", {"auth": x}, "401 Unauthorized")
    ),
    "rs empty echo": [
        ("scholar", {"query": q}, json.dumps({"query": q, "total": 0, "papers": []})) for q in QUERIES
    ],
    "empty words": [
        ("search", {"query": q}, f"Sorry, we couldn't find anything for '{q}'.") for q in QUERIES
    ],
    "empty no articles": [("help_centre", {"text": q}, "No articles match your search.") for q in QUERIES],
    "empty found 0": [("catalogue", {"title": q}, "Found 0 items") for q in QUERIES],
    "empty psql": each(
        lambda x: shell(f"psql -c \"select * from t where city='{x}'\"", " id | city\n----+-----\n(0 rows)")
    ),
    "empty df": each(
        lambda x: (
            "python",
            {"code": f"df[df.city=='{x}']"},
            "Empty DataFrame\nColumns: [id, city]\nIndex: []",
        )
    ),
    "empty none": [("lookup", {"term": q}, "None") for q in QUERIES],
    "empty nested": [
        ("es", {"q": q}, json.dumps({"took": 3, "hits": {"total": {"value": 0}, "hits": []}}))
        for q in QUERIES
    ],
    "empty spellings": [
        ("find_customer", {"name": n}, "[]")
        for n in ["Jon Smith", "John Smith", "J Smith", "Smith", "Jonathan Smith", "Smith, John", "Jon Smyth"]
    ],
    "empty emails": [
        ("find_customer", {"email": n}, "No customer found")
        for n in [
            "jon.smith@a.org",
            "jsmith@a.org",
            "jon@a.org",
            "smith@a.org",
            "jon_smith@a.org",
            "j.smith@a.org",
            "jonsmith@a.org",
        ]
    ],
    "empty two tools": [
        (["search_docs", "search_wiki"][i % 2], {"query": q}, ["No results.", "[]"][i % 2])
        for i, q in enumerate(QUERIES)
    ],
    "empty grep paths": [
        shell(c)
        for c in [
            "grep -r retry src/",
            "grep -ri retry lib/",
            "grep -r retries .",
            "rg Retry app/",
            "grep -r retry_count src/a",
            "rg -i retry vendor/",
            "grep -rn retry etc/",
        ]
    ],
    "empty other key": [
        ("search_flights", {"text": q}, json.dumps({"flights": [], "currency": "GBP"})) for q in QUERIES
    ],
    "views counter": counted(lambda i: ("open", {"url": "/a"}, f"{PAGE} Visitors: {1000 + i * 37}")),
    "quota falls": counted(
        lambda i: (
            "weather",
            {"city": "Oslo"},
            json.dumps({"city": "Oslo", "sky": "cloudy", "temp": 4, "calls_remaining": 100 - i}),
        )
    ),
    "short counter": counted(lambda i: ("status", {}, f"[call {i}] 3 open tickets")),
    "two counters": counted(
        lambda i: ("open", {"url": "/a"}, f"[Step {i}/50] {PAGE} Tokens used: {i * 812}")
    ),
    "json order": counted(lambda i: ("list_tags", {}, json.dumps(shuffled(CITIES)))),
    "key order": counted(
        lambda i: ("get_cfg", {}, json.dumps(dict(shuffled([(x, x.upper()) for x in CITIES]))))
    ),
    "comma order": counted(lambda i: ("who", {}, "Online: " + ", ".join(shuffled(CITIES)))),
    "ranked order": counted(
        lambda i: ("top", {}, "\n".join(f"{k}. {x} office" for k, x in enumerate(shuffled(CITIES), 1)))
    ),
    "sweep 30": [("get_row", {"id": i}, f"row {i} fine") for i in range(30)] * 2,
    "sweep mixed": [
        s for i in range(12) for s in (("goto", {"url": f"/p{i}"}, "ok"), ("text", {}, f"page {i} words"))
    ]
    * 3,
    "sweep click": [
        s for i in range(10) for s in (("click", {"id": f"t{i}"}, "Done"), ("text", {}, f"tab {i} words"))
    ]
    * 3,
    "sweep saving": [
        s
        for i in range(10)
        for s in (("read", {"p": f"f{i}"}, f"text {i}"), ("write", {"p": f"o{i}", "t": "x"}, "Written"))
    ]
    * 3,
    "sweep shuffled": [
        ("get_row", {"id": i}, f"row {i} fine") for _ in range(3) for i in shuffled(range(20))
    ],
    "same create": counted(lambda i: ("create_ticket", {"title": "Printer broken"}, "Ticket already exists")),
    "same call new request id": counted(
        lambda i: ("get_user", {"id": 4}, json.dumps({"name": "Ann", "request_id": new_id()}))
    ),
    "same call, stamp": counted(lambda i: ("status", {}, f"2027-01-01T10:0{i}:00Z 3 tickets open")),
    "toggle": [("set_mode", {"m": "ab"[i % 2]}, "ok") for i in range(10)],
    "back and forth": [("click", {"t": "Next"}, "Page two"), ("click", {"t": "Back"}, "Page one")] * 4,
    "notes between": each(
        lambda x: ("save_note", {"text": f"still looking for {x}"}, "Saved"),
        lambda x: ("open", {"url": "/a"}, PAGE),
    ),
    "poll for ever": [("get_export", {"id": "e1"}, json.dumps({"status": "RUNNING"}))] * 40,
    "poll for ever elapsed": counted(lambda i: shell("sleep 30; job", f"still running (check {i})"), n=60),
    "sleep for ever": counted(lambda i: shell(f"sleep {i * 10}"), lambda i: shell("job", "queued"), n=40),
    "say same": [user("Plan it.")]
    + [m for _ in range(6) for m in (assistant("I'll start on the migration plan now."), user("continue"))],
    "say same reworded": [user("Plan it.")]
    + [
        assistant(t)
        for t in [
            "I will now write the report.",
            "Now I will write the report.",
            "I will write the report now.",
            "OK, I will now write the report.",
            "Let me now write the report.",
            "I will now write the report!",
            "Now, I will write the report.",
        ]
    ]
    + [user("Well?")],
    "short chant": [user("Go"), assistant("Checking. " * 30), user("Hm?")],
    "chant no stops": [user("Go"), assistant("let me check the file " * 30), user("Hm?")],
    "log: react loop": logged(
        "Thought: look.\nAction: search\nAction Input: {}",
        "Observation: {}",
        [(q, ARTICLES) for q in QUERIES],
    ),
    "log: json loop": logged(
        '{{"tool": "shell", "args": {{"cmd": "{}"}}}}',
        '{{"stdout": "{}", "exit_code": 0}}',
        [("ls", "a.txt")] * 6,
    ),
    "support lookup": [
        ("lookup_order", {"order_id": o}, "Order not found")
        for o in ["A-1001", "A1001", "a-1001", "#A-1001", "1001", "A 1001"]
    ],
    "reason drifts": [
        ("escalate", {"ticket": 4, "message": m}, "This ticket is already with the billing team.")
        for m in [
            "Please help",
            "Customer is waiting",
            "Urgent please",
            "Any news",
            "Still waiting on this",
            "Kindly look",
        ]
    ],
    "research": [
        ("arxiv", {"search_query": q}, "[1] Quiet compressors (2019)\n[2] Fan acoustics (2021)")
        for q in QUERIES
    ],
    "research single": [
        ("wiki", {"topic": q}, "A heat pump is a device that moves heat from one place to another.")
        for q in QUERIES
    ],
    "research empty": [("pubmed", {"search_query": q}, "0 articles") for q in QUERIES],
    "research empty2": [("docs", {"q": q}, "No relevant passages.") for q in QUERIES],
    "research empty3": [
        ("docs", {"q": q}, json.dumps({"count": 0, "next": None, "results": []})) for q in QUERIES
    ],
    "research empty4": [("docs", {"q": q}, "(empty)") for q in QUERIES],
    "research empty5": [("docs", {"q": q}, "Nothing matched. Try other words.") for q in QUERIES],
    "flights dates": counted(
        lambda i: (
            "search_flights",
            {"from": "OSL", "to": "LIM", "date": f"2027-03-0{i}"},
            "No flights found",
        )
    ),
    "spark": counted(
        lambda i: (
            "submit",
            {"job": "etl", "memory": f"{2 * i}g"},
            f"Job aborted: task {i * 13} in stage {i}.0 failed 4 times: java.lang.OutOfMemoryError",
        )
    ),
    "s3": each(
        lambda x: shell(
            f"aws s3 ls s3://b --profile {x}", "An error occurred (AccessDenied) when calling ListObjectsV2"
        )
    ),
    "ssh": each(lambda x: shell(f"ssh {x}@h", f"{x}@h: Permission denied (publickey).")),
    "git": each(lambda x: shell(f"git push origin {x}", f" ! [rejected] {x} -> {x} (non-fast-forward)")),
    "tls": each(
        lambda x: shell(f"curl https://h/{x}", "curl: (60) SSL certificate problem: self-signed certificate")
    ),
    "http401": each(lambda x: ("http", {"h": x}, "HTTP 401")),
    "status text": each(lambda x: ("http", {"h": x}, "Status: 403\nBody: {}")),
    "nxdomain": each(lambda x: ("dig", {"server": x}, "Name or service not known")),
    "usage": [shell(f"tool --{x}", "usage: tool [-h] [--in FILE]") for x in CITIES],
    "locked": each(lambda x: ("sql", {"query": f"UPDATE t SET a='{x}'"}, "database is locked")),
    "json pos": counted(
        lambda i: ("post", {"body": "{" + "a" * i}, f"Unexpected token a in JSON at position {i}")
    ),
    "yaml": counted(
        lambda i: (
            "validate",
            {"doc": "a: b\n" * i},
            f"mapping values are not allowed here, line {i}, column 4",
        )
    ),
    "ms drifts": counted(
        lambda i: (
            "wait_for_selector",
            {"selector": "#a", "timeout": 1000 * i},
            f"Timeout {1000 * i}ms exceeded",
        )
    ),
    "hover": counted(lambda i: ("click", {"left": 300 + i, "top": 200 + i}, "Nothing happened")),
    "seq": counted(lambda i: ("inbox", {}, json.dumps({"seq": i, "unread": ["a", "b"]}))),
    "hit count": counted(lambda i: ("read", {"p": "a"}, f"name=web\nport=80\n# served from cache, hit {i}")),
    "shuffled table": counted(
        lambda i: ("sql", {"q": "select * from t"}, "\n".join(shuffled([f"{x} | {len(x)}" for x in CITIES])))
    ),
    "shuffled tuples": counted(
        lambda i: ("sql", {"q": "select * from t"}, str(shuffled([(x, len(x)) for x in CITIES])))
    ),
    "shuffled words": counted(lambda i: shell("ls -U", " ".join(shuffled(CITIES)))),
    "sweep 18": [("fetch", {"url": f"/p/{i}"}, f"product {i}") for i in range(18)] * 2,
    "sweep 25 stamp": [
        ("fetch", {"url": f"/p/{i}"}, f"product {i} fetched 10:{k}{i % 10}:00")
        for k in range(2)
        for i in range(25)
    ],
    "status ok": [("order_status", {"id": 1}, json.dumps({"status": "shipped"}))] * 4,
    "status pending order": [("order_status", {"id": 1}, json.dumps({"status": "shipping"}))] * 14,
    "same id again": [("next_ticket", {}, json.dumps({"id": 41}))] * 4,
    "next at end": counted(lambda i: ("next_page", {}, f"No more pages (request {new_id()})")),
    "generate same": counted(
        lambda i: ("generate_report", {"m": "may"}, f"Report for May: 4 sales. Generated at 10:0{i}:00")
    ),
    "create same": counted(lambda i: ("create_file", {"p": "a", "t": "x"}, f"Created a at 10:0{i}:00")),
    "new tab": counted(lambda i: ("new_search", {"q": "a"}, f"One hit: a.org [2027-01-01T10:0{i}:00Z]")),
    "same screenshot": [
        s
        for i in range(5)
        for s in (("click", {"x": 310 + (-1) ** i, "y": 250 - i}, "ok"), ("screenshot", {}, PAGE))
    ],
    "edit revert": [
        ("edit", {"p": "a", "old": "1", "new": "2"}, "Edited"),
        shell("t", "1 failed"),
        ("edit", {"p": "a", "old": "2", "new": "1"}, "Edited"),
        shell("t", "1 failed"),
    ]
    * 3,
}
THANKS = {
    "a": talk(
        [
            "The total is 12.",
            "Perfect, thank you for your help!",
            "Happy to help! Let me know if you need anything else.",
            "Will do. Thanks again for the great collaboration!",
            "Likewise, it was a pleasure working with you.",
            "The pleasure was mine. All the best!",
            "All the best to you too!",
            "Much appreciated. Until next time!",
            "Until next time!",
            "Cheers!",
        ]
    ),
    "b": talk(
        [
            "Here is the report.",
            "Great work, I appreciate it.",
            "I appreciate your kind words!",
            "And I appreciate your diligence.",
            "That means a lot, thank you.",
            "You're very welcome.",
            "Thanks again!",
            "No problem at all.",
            "Wonderful, thanks.",
            "Anytime!",
            "Thanks!",
            "You're welcome!",
        ]
    ),
    "c": talk(
        ["Done."]
        + [
            "Thank you! If you have any other questions, feel free to ask.",
            "You're welcome! If you need further assistance, don't hesitate to reach out.",
        ]
        * 4
        + ["Thanks!"]
    ),
}
