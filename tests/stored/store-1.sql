-- A made-up store in format 1, as SQLite dumped it. Later versions must open it, so it never changes.
BEGIN TRANSACTION;
CREATE TABLE confidence_checkpoints (
	conversation INTEGER NOT NULL, 
	state TEXT NOT NULL, 
	PRIMARY KEY (conversation), 
	FOREIGN KEY(conversation) REFERENCES confidence_conversations (number) ON DELETE CASCADE
);
INSERT INTO "confidence_checkpoints" VALUES(1,'{"format":1,"id":"pump","memory":{"turn":2,"record":{"goal":"Replace it?","goals":1,"next_check":"","flags":[],"facts":{},"findings":{"worn":{"id":"worn","text":"It is worn","kind":"conclusion","status":"supported","sources":["log"],"area":"","rests_on":[],"inferred":false,"turn":2,"goal":1,"depth":0}},"unknowns":{"why":{"id":"why","text":"Why?","status":"open","importance":"material","area":"","could_change":null,"inferred":false,"turn":1}},"contradictions":{},"areas":[]},"recent":[{"turn":1,"said":{"terms":["stop"],"words":2,"questions":0,"cues":[],"topic_shifts":0,"prompt":[],"prompt_frame":[],"prompt_words":0,"prompt_questions":0,"exchange":"b84af0002fd47064","failure":"","novelty":1.0,"echo":0.0,"echo_of":0,"prompt_echo":0.0,"prompt_echo_of":0,"next_item":false,"responsive":null},"moved":{"facts":[],"insights":[],"syntheses":[],"firmed":[],"setbacks":[],"withdrawn":[],"opened":["why"],"reopened":[],"closed":[],"sharpened":[],"clashes":[],"reconciled":[],"raised":1.0,"lowered":0.0,"settled":0.0,"gain":0.5,"stated_facts":0,"depth":0,"areas":[],"new_areas":[]},"speaker":"","tool":false,"waiting":false,"from_text":false,"aside":false,"advance":0.5,"recurrence":0.0,"recurs":0},{"turn":2,"said":{"terms":[],"words":0,"questions":0,"cues":[],"topic_shifts":0,"prompt":[],"prompt_frame":[],"prompt_words":0,"prompt_questions":0,"exchange":"","failure":"","novelty":0.0,"echo":0.0,"echo_of":0,"prompt_echo":0.0,"prompt_echo_of":0,"next_item":false,"responsive":null},"moved":{"facts":[],"insights":["worn"],"syntheses":["worn"],"firmed":[],"setbacks":[],"withdrawn":[],"opened":[],"reopened":[],"closed":[],"sharpened":[],"clashes":[],"reconciled":[],"raised":0.0,"lowered":0.0,"settled":0.5,"gain":1.0,"stated_facts":0,"depth":0,"areas":[],"new_areas":[]},"speaker":"","tool":false,"waiting":false,"from_text":false,"aside":false,"advance":1.0,"recurrence":0.0,"recurs":0}],"itemised":true,"informative_turns":0,"phase":{"value":"exploring","since":2,"goal":1,"before_goal":0.0},"sufficient_under":0},"reader":{"spoken":false,"said":[],"behaviour":null,"stated":{},"calls":[],"notes":{"statements":[],"questions":[],"disputes":[],"host_concluded":false}},"history":{"values":{"phase":"exploring","progress":"steady","evidence":"undetermined","understanding":"undetermined","uncertainty":"undetermined","conversation":"undetermined","sufficiency":"insufficient"},"previous":{"phase":"orienting","progress":"undetermined","evidence":"undetermined","understanding":"undetermined","uncertainty":"undetermined","conversation":"undetermined","sufficiency":"insufficient"},"last_held":{"phase":{"":0,"orienting":1,"exploring":2},"progress":{"":0,"undetermined":1,"steady":2},"evidence":{"":0,"undetermined":2},"understanding":{"":0,"undetermined":2},"uncertainty":{"":0,"undetermined":2},"conversation":{"":0,"undetermined":2},"sufficiency":{"":0,"insufficient":2}},"deliveries":{},"recent":[]},"selected":"probe"}');
CREATE TABLE confidence_conversations (
	number INTEGER NOT NULL PRIMARY KEY AUTOINCREMENT, 
	id TEXT NOT NULL, 
	turn INTEGER NOT NULL, 
	message_count INTEGER NOT NULL, 
	behaviour TEXT, 
	opening TEXT NOT NULL, 
	notes TEXT NOT NULL, 
	head TEXT NOT NULL, 
	stamp VARCHAR(16) NOT NULL, 
	checkpoint_turn INTEGER NOT NULL, 
	created_at DATETIME NOT NULL, 
	updated_at DATETIME NOT NULL, 
	UNIQUE (id)
);
INSERT INTO "confidence_conversations" VALUES(1,'pump',2,0,'probe','{}','{}','{"format":1,"id":"pump","memory":{"turn":2,"record":{"goal":"","goals":0,"next_check":"","flags":[],"facts":{},"findings":{},"unknowns":{},"contradictions":{},"areas":[]},"recent":[{"turn":1,"said":{"terms":["stop"],"words":2,"questions":0,"cues":[],"topic_shifts":0,"prompt":[],"prompt_frame":[],"prompt_words":0,"prompt_questions":0,"exchange":"b84af0002fd47064","failure":"","novelty":1.0,"echo":0.0,"echo_of":0,"prompt_echo":0.0,"prompt_echo_of":0,"next_item":false,"responsive":null},"moved":{"facts":[],"insights":[],"syntheses":[],"firmed":[],"setbacks":[],"withdrawn":[],"opened":["why"],"reopened":[],"closed":[],"sharpened":[],"clashes":[],"reconciled":[],"raised":1.0,"lowered":0.0,"settled":0.0,"gain":0.5,"stated_facts":0,"depth":0,"areas":[],"new_areas":[]},"speaker":"","tool":false,"waiting":false,"from_text":false,"aside":false,"advance":0.5,"recurrence":0.0,"recurs":0},{"turn":2,"said":{"terms":[],"words":0,"questions":0,"cues":[],"topic_shifts":0,"prompt":[],"prompt_frame":[],"prompt_words":0,"prompt_questions":0,"exchange":"","failure":"","novelty":0.0,"echo":0.0,"echo_of":0,"prompt_echo":0.0,"prompt_echo_of":0,"next_item":false,"responsive":null},"moved":{"facts":[],"insights":["worn"],"syntheses":["worn"],"firmed":[],"setbacks":[],"withdrawn":[],"opened":[],"reopened":[],"closed":[],"sharpened":[],"clashes":[],"reconciled":[],"raised":0.0,"lowered":0.0,"settled":0.5,"gain":1.0,"stated_facts":0,"depth":0,"areas":[],"new_areas":[]},"speaker":"","tool":false,"waiting":false,"from_text":false,"aside":false,"advance":1.0,"recurrence":0.0,"recurs":0}],"itemised":true,"informative_turns":0,"phase":{"value":"exploring","since":2,"goal":1,"before_goal":0.0},"sufficient_under":0},"reader":{"spoken":false,"said":[],"behaviour":null,"stated":{},"calls":[],"notes":{"statements":[],"questions":[],"disputes":[],"host_concluded":false}},"history":{"values":{"phase":"exploring","progress":"steady","evidence":"undetermined","understanding":"undetermined","uncertainty":"undetermined","conversation":"undetermined","sufficiency":"insufficient"},"previous":{"phase":"orienting","progress":"undetermined","evidence":"undetermined","understanding":"undetermined","uncertainty":"undetermined","conversation":"undetermined","sufficiency":"insufficient"},"last_held":{"phase":{"":0,"orienting":1,"exploring":2},"progress":{"":0,"undetermined":1,"steady":2},"evidence":{"":0,"undetermined":2},"understanding":{"":0,"undetermined":2},"uncertainty":{"":0,"undetermined":2},"conversation":{"":0,"undetermined":2},"sufficiency":{"":0,"insufficient":2}},"deliveries":{},"recent":[]},"selected":"probe"}','ecb1e94d54f5b977',2,'2026-12-25 08:32:04.244069','2026-12-25 08:32:04.267775');
INSERT INTO "confidence_conversations" VALUES(2,'chat',1,3,'ask','{}','{"experiment":{"name":"trial","arm":"a","unit":"user-1"}}','{"format":1,"id":"chat","memory":{"turn":1,"record":{"goal":"","goals":0,"next_check":"","flags":[],"facts":{},"findings":{},"unknowns":{},"contradictions":{},"areas":[]},"recent":[{"turn":1,"said":{"terms":["night","pump","stop"],"words":5,"questions":0,"cues":[],"topic_shifts":0,"prompt":[],"prompt_frame":[],"prompt_words":0,"prompt_questions":0,"exchange":"2ad604a78287ec37","failure":"","novelty":1.0,"echo":0.0,"echo_of":0,"prompt_echo":0.0,"prompt_echo_of":0,"next_item":false,"responsive":null},"moved":{"facts":["~f1.1"],"insights":[],"syntheses":[],"firmed":[],"setbacks":[],"withdrawn":[],"opened":[],"reopened":[],"closed":[],"sharpened":[],"clashes":[],"reconciled":[],"raised":0.0,"lowered":0.0,"settled":0.0,"gain":0.0,"stated_facts":0,"depth":0,"areas":[],"new_areas":[]},"speaker":"","tool":false,"waiting":false,"from_text":true,"aside":false,"advance":1.0,"recurrence":0.0,"recurs":0}],"itemised":false,"informative_turns":1,"phase":{"value":"orienting","since":0,"goal":0,"before_goal":0.0},"sufficient_under":0},"reader":{"spoken":true,"said":["Since when?"],"behaviour":null,"stated":{},"calls":[],"notes":{"statements":[{"id":"~f1.1","turn":1,"speaker":"","terms":["night","pump","stop"],"doubted":false,"confirmed":false,"sources":[],"between":[],"fingerprint":""}],"questions":[],"disputes":[],"host_concluded":false}},"history":{"values":{"phase":"orienting","progress":"undetermined","evidence":"undetermined","understanding":"undetermined","uncertainty":"undetermined","conversation":"undetermined","sufficiency":"undetermined"},"previous":{},"last_held":{"phase":{"":0,"orienting":1},"progress":{"":0,"undetermined":1},"evidence":{"":0,"undetermined":1},"understanding":{"":0,"undetermined":1},"uncertainty":{"":0,"undetermined":1},"conversation":{"":0,"undetermined":1},"sufficiency":{"":0,"undetermined":1}},"deliveries":{},"recent":[]},"selected":"ask"}','0bcbf4eeeed43ea6',0,'2026-12-25 08:32:04.315469','2026-12-25 08:32:04.340814');
CREATE TABLE confidence_enrolments (
	conversation INTEGER NOT NULL, 
	unit TEXT NOT NULL, 
	experiment TEXT NOT NULL, 
	arm TEXT NOT NULL, 
	definition VARCHAR(64) NOT NULL, 
	at DOUBLE NOT NULL, 
	PRIMARY KEY (conversation), 
	FOREIGN KEY(conversation) REFERENCES confidence_conversations (number) ON DELETE CASCADE
);
INSERT INTO "confidence_enrolments" VALUES(2,'user-1','trial','a','24ba43f038d7a518',1.79818752431546902657e+09);
CREATE TABLE confidence_experiments (
	hash VARCHAR(64) NOT NULL, 
	name TEXT NOT NULL, 
	definition TEXT NOT NULL, 
	PRIMARY KEY (hash)
);
INSERT INTO "confidence_experiments" VALUES('24ba43f038d7a518','trial','{"format": 1, "name": "trial", "coverage": 1.0, "arms": [{"name": "a", "weight": 0.5, "rules": "small.yaml", "strategy": "priority", "parameters": "a6956616ebc0ec97", "deliver": true, "shadow": false}, {"name": "b", "weight": 0.5, "rules": "small.yaml", "strategy": "weighted", "parameters": "9b766531666ee185", "deliver": true, "shadow": false}], "metrics": {}, "primary": ["reached_sufficiency", "increase"], "guardrails": [], "planned_sample_size": null, "outcome_window": null}');
CREATE TABLE confidence_exposures (
	conversation INTEGER NOT NULL, 
	turn INTEGER NOT NULL, 
	definition VARCHAR(64) NOT NULL, 
	rules_revision VARCHAR(64) NOT NULL, 
	behaviour TEXT NOT NULL, 
	shadow TEXT NOT NULL, 
	stuck BOOLEAN NOT NULL, 
	sufficient BOOLEAN NOT NULL, 
	at DOUBLE NOT NULL, 
	PRIMARY KEY (conversation, turn), 
	FOREIGN KEY(conversation) REFERENCES confidence_conversations (number) ON DELETE CASCADE
);
INSERT INTO "confidence_exposures" VALUES(2,1,'24ba43f038d7a518','e1405edca0bb512a','ask','{}',0,0,1.79818752434081411363e+09);
CREATE TABLE confidence_format (
	version_num VARCHAR(32) NOT NULL, 
	CONSTRAINT confidence_format_pkc PRIMARY KEY (version_num)
);
INSERT INTO "confidence_format" VALUES('0001');
CREATE TABLE confidence_messages (
	conversation INTEGER NOT NULL, 
	position INTEGER NOT NULL, 
	content TEXT NOT NULL, 
	PRIMARY KEY (conversation, position), 
	FOREIGN KEY(conversation) REFERENCES confidence_conversations (number) ON DELETE CASCADE
);
INSERT INTO "confidence_messages" VALUES(2,0,'{"role":"system","content":""}');
INSERT INTO "confidence_messages" VALUES(2,1,'{"role":"user","content":"The pump stops at night."}');
INSERT INTO "confidence_messages" VALUES(2,2,'{"role":"assistant","content":"Since when?"}');
CREATE TABLE confidence_outcomes (
	conversation INTEGER NOT NULL, 
	metric TEXT NOT NULL, 
	at DOUBLE NOT NULL, 
	value DOUBLE NOT NULL, 
	yes_no BOOLEAN NOT NULL, 
	PRIMARY KEY (conversation, metric, at), 
	FOREIGN KEY(conversation) REFERENCES confidence_conversations (number) ON DELETE CASCADE
);
INSERT INTO "confidence_outcomes" VALUES(2,'resolved',1.79818752436541461946e+09,1.0,1);
CREATE TABLE confidence_rules (
	revision VARCHAR(64) NOT NULL, 
	yaml TEXT NOT NULL, 
	created_at DATETIME NOT NULL, 
	PRIMARY KEY (revision)
);
INSERT INTO "confidence_rules" VALUES('e1405edca0bb512a','format: 1
name: small
convergence: {min_dimensions: 2, min_certainty: 0.4}
thresholds:
  phase: {min_score: 0.35, min_lead: 0.05, text_trust: 0.75, window: 4, established: 3, switch_lead: 0.12, min_stay: 2}
  progress: {min_score: 0.6, min_lead: 0.05, text_trust: 0.75, window: 4, stalled_turns: 3, loop_turns: 2, fast_resolution: 1,
    widening: 4}
  evidence: {min_score: 0.6, min_lead: 0.05, text_trust: 0.75, window: 6, min_findings: 2, diverse_sources: 2, firm_share: 0.7}
  understanding: {min_score: 0.6, min_lead: 0.05, text_trust: 0.75, window: 4, insights: 2, unconnected_facts: 4,
    confusions: 2}
  uncertainty: {min_score: 0.6, min_lead: 0.05, text_trust: 0.75, window: 4, shift: 1.5, deep: 2}
  conversation: {min_score: 0.6, min_lead: 0.05, text_trust: 0.75, window: 4, repetition: 0.7, broad_areas: 3, narrow_turns: 6,
    many_questions: 3, long_prompt: 180}
facts: {}
behaviours:
  ask: {guidance: Ask., stable: true}
  probe: {guidance: Probe., about: unknown}
rules:
- id: open
  when:
    open_unknowns: {at_least: 1}
    turn: {at_least: 2}
  presses: probe
  single_signal: true
','2026-12-25 08:32:04.260460');
CREATE TABLE confidence_turns (
	conversation INTEGER NOT NULL, 
	turn INTEGER NOT NULL, 
	message INTEGER, 
	stamp VARCHAR(16) NOT NULL, 
	behaviour TEXT NOT NULL, 
	rules_revision VARCHAR(64) NOT NULL, 
	strategy TEXT, 
	created_at DATETIME NOT NULL, 
	content TEXT NOT NULL, 
	decision TEXT NOT NULL, 
	PRIMARY KEY (conversation, turn), 
	FOREIGN KEY(conversation) REFERENCES confidence_conversations (number) ON DELETE CASCADE, 
	FOREIGN KEY(rules_revision) REFERENCES confidence_rules (revision)
);
INSERT INTO "confidence_turns" VALUES(1,1,NULL,'82f17536b35ff6de','ask','e1405edca0bb512a','"priority"','2026-12-25 08:32:04.244069','{"answer":"It stops.","goal":"Replace it?","unknowns":[{"id":"why","text":"Why?"}]}','{"conversation_id":"pump","turn":1,"behaviour":"ask","companion":null,"basis":"uncertain","reason":"Too little can be told yet to say what would help.","guidance":"Ask.","say":null,"about":null,"warnings":[],"strategy":"priority","propensity":1.0,"rules_revision":"e1405edca0bb512a","engine":"durable","assessment":{"phase":{"value":"orienting","certainty":1.0,"scores":{"orienting":1.0,"exploring":0.0,"focusing":0.0,"deepening":0.0,"synthesising":0.0,"concluding":0.0},"signals":{"footing":{"value":0.167,"ids":[]},"spread":{"value":0.5,"turns":[1]},"narrowing":{"value":0.0,"turns":[1]},"scrutiny":{"value":0,"ids":[]},"syntheses":{"value":0,"ids":[]},"foundational_unknowns":{"value":0,"ids":[]},"settled_areas":{"value":0,"ids":[]},"conclusions":{"value":0,"ids":[]},"turns_in_phase":{"value":1,"turns":[1]}}},"progress":{"value":"undetermined","certainty":0.0,"scores":{"accelerating":0.0,"steady":0.3,"stalled":0.0,"looping":0.0,"spiralling":0.0},"signals":{"resolution_rate":{"value":0.0,"turns":[1]},"new_information":{"value":0.5,"turns":[1]},"refinements":{"value":0,"ids":[]},"unknowns_replaced":{"value":0,"ids":["why"]},"new_areas":{"value":0,"turns":[1]},"reasoning_depth":{"value":0,"ids":[]},"idle_turns":{"value":0,"turns":[]},"recurrence":{"value":0.0,"turns":[]}}},"evidence":{"value":"undetermined","certainty":0.0,"scores":{"weak":0.0,"mixed":0.0,"strong":0.0,"contradictory":0.0},"signals":{"source_diversity":{"value":0,"ids":[]},"firm_findings":{"value":0,"ids":[]},"single_source_findings":{"value":0,"ids":[]},"shaky_findings":{"value":0,"ids":[]},"open_contradictions":{"value":0,"ids":[]},"resting_on_assumptions":{"value":0,"ids":[]},"grounded_conclusions":{"value":0,"ids":[]}}},"understanding":{"value":"undetermined","certainty":0.0,"scores":{"growing":0.0,"static":0.0,"confused":0.0,"consolidating":0.0},"signals":{"insights":{"value":0,"ids":[]},"unconnected_facts":{"value":0,"ids":[]},"synthesis_ratio":{"value":0.0,"ids":[]},"firmed_up":{"value":0,"ids":[]},"clarified":{"value":0,"ids":[]},"unsettled":{"value":0,"ids":[]},"unknowns_sharpened":{"value":0,"ids":[]},"said_confused":{"value":0,"turns":[]},"said_understood":{"value":0,"turns":[]}}},"uncertainty":{"value":"undetermined","certainty":0.0,"scores":{"increasing":0.0,"reducing":0.0,"stable":0.0,"asymmetric":0.0},"signals":{"resolution_ratio":{"value":0.0,"ids":[]},"weight_opened":{"value":0,"ids":[]},"weight_closed":{"value":0,"ids":[]},"net_change":{"value":0,"turns":[]},"open_severity":{"value":1.0,"ids":["why"]},"critical_share":{"value":0.0,"ids":[]},"settled_areas":{"value":0,"turns":[1]},"deepest_area":{"value":0.0,"turns":[1]}}},"conversation":{"value":"undetermined","certainty":0.0,"scores":{"healthy":0.217,"repetitive":0.0,"too_broad":0.0,"too_narrow":0.0,"overloaded":0.0,"under_informed":0.0},"signals":{"self_repetition":{"value":0.0,"turns":[]},"question_repetition":{"value":0.0,"turns":[]},"length_trend":{"value":1.0,"turns":[1]},"responsiveness":{"value":0.0,"turns":[]},"meta_comments":{"value":0,"turns":[]},"unable_to_answer":{"value":0,"turns":[]},"areas_in_reply":{"value":0,"turns":[1]},"turns_in_one_area":{"value":0,"turns":[]},"question_load":{"value":0.0,"turns":[1]}}},"sufficiency":{"value":"insufficient","missing":[{"kind":"unknown","id":"why","text":"Why?","could_change":null},{"kind":"conclusion","id":null,"text":"What conclusion does the evidence support on: Replace it?","could_change":null}],"next_check":null}},"readiness":{"available":["ask","probe"],"stable":["ask"],"pressed_for":[],"supported":[],"inappropriate":[]}}');
INSERT INTO "confidence_turns" VALUES(1,2,NULL,'ecb1e94d54f5b977','probe','e1405edca0bb512a','"priority"','2026-12-25 08:32:04.267775','{"findings":[{"id":"worn","text":"It is worn","kind":"conclusion","status":"supported","sources":["log"]}]}','{"conversation_id":"pump","turn":2,"behaviour":"probe","companion":null,"basis":"pattern","reason":"The rule ''open'' matched: open_unknowns is at least 1 and turn is at least 2.","guidance":"Probe.","say":null,"about":{"id":"why","text":"Why?"},"warnings":[],"strategy":"priority","propensity":1.0,"rules_revision":"e1405edca0bb512a","engine":"durable","assessment":{"phase":{"value":"exploring","certainty":0.868,"scores":{"orienting":0.0,"exploring":0.76,"focusing":0.0,"deepening":0.0,"synthesising":0.4,"concluding":0.3},"signals":{"footing":{"value":0.5,"ids":["worn"]},"spread":{"value":1.0,"turns":[1,2]},"narrowing":{"value":0.0,"turns":[1,2]},"scrutiny":{"value":0,"ids":[]},"syntheses":{"value":1,"ids":["worn"]},"foundational_unknowns":{"value":0,"ids":[]},"settled_areas":{"value":0,"ids":[]},"conclusions":{"value":1,"ids":["worn"]},"turns_in_phase":{"value":1,"turns":[2]}}},"progress":{"value":"steady","certainty":0.8,"scores":{"accelerating":0.013,"steady":0.8,"stalled":0.0,"looping":0.0,"spiralling":0.0},"signals":{"resolution_rate":{"value":0.25,"turns":[1,2]},"new_information":{"value":0.75,"turns":[1,2]},"refinements":{"value":0,"ids":[]},"unknowns_replaced":{"value":0,"ids":["why"]},"new_areas":{"value":0,"turns":[1,2]},"reasoning_depth":{"value":0,"ids":["worn"]},"idle_turns":{"value":0,"turns":[]},"recurrence":{"value":0.0,"turns":[]}}},"evidence":{"value":"undetermined","certainty":0.0,"scores":{"weak":0.15,"mixed":0.0,"strong":0.125,"contradictory":0.0},"signals":{"source_diversity":{"value":1,"ids":["worn"]},"firm_findings":{"value":1,"ids":["worn"]},"single_source_findings":{"value":0,"ids":[]},"shaky_findings":{"value":0,"ids":[]},"open_contradictions":{"value":0,"ids":[]},"resting_on_assumptions":{"value":0,"ids":[]},"grounded_conclusions":{"value":1,"ids":["worn"]}}},"understanding":{"value":"undetermined","certainty":0.0,"scores":{"growing":0.0,"static":0.0,"confused":0.0,"consolidating":0.15},"signals":{"insights":{"value":1,"ids":["worn"]},"unconnected_facts":{"value":0,"ids":[]},"synthesis_ratio":{"value":1.0,"ids":["worn"]},"firmed_up":{"value":0,"ids":[]},"clarified":{"value":0,"ids":[]},"unsettled":{"value":0,"ids":[]},"unknowns_sharpened":{"value":0,"ids":[]},"said_confused":{"value":0,"turns":[]},"said_understood":{"value":0,"turns":[]}}},"uncertainty":{"value":"undetermined","certainty":0.0,"scores":{"increasing":0.0,"reducing":0.0,"stable":0.3,"asymmetric":0.0},"signals":{"resolution_ratio":{"value":0.0,"ids":[]},"weight_opened":{"value":0.0,"ids":[]},"weight_closed":{"value":0.0,"ids":[]},"net_change":{"value":0.0,"turns":[2]},"open_severity":{"value":1.0,"ids":["why"]},"critical_share":{"value":0.0,"ids":[]},"settled_areas":{"value":0,"turns":[2]},"deepest_area":{"value":0.0,"turns":[2]}}},"conversation":{"value":"undetermined","certainty":0.0,"scores":{"healthy":0.45,"repetitive":0.0,"too_broad":0.0,"too_narrow":0.0,"overloaded":0.0,"under_informed":0.0},"signals":{"self_repetition":{"value":0.0,"turns":[]},"question_repetition":{"value":0.0,"turns":[]},"length_trend":{"value":1.0,"turns":[1,2]},"responsiveness":{"value":0.0,"turns":[]},"meta_comments":{"value":0,"turns":[]},"unable_to_answer":{"value":0,"turns":[]},"areas_in_reply":{"value":0,"turns":[2]},"turns_in_one_area":{"value":0,"turns":[]},"question_load":{"value":0.0,"turns":[2]}}},"sufficiency":{"value":"insufficient","missing":[{"kind":"unknown","id":"why","text":"Why?","could_change":null}],"next_check":null}},"readiness":{"available":["ask","probe"],"stable":["ask"],"pressed_for":[{"behaviour":"probe","basis":"pattern","strength":1.0,"companion":null,"dimensions":[],"rules":["open"]}],"supported":[],"inappropriate":[]}}');
INSERT INTO "confidence_turns" VALUES(2,1,1,'0bcbf4eeeed43ea6','ask','e1405edca0bb512a','"priority"','2026-12-25 08:32:04.340814','{"answer":"The pump stops at night.","tool":false,"findings":[{"id":"~f1.1","text":"The pump stops at night.","kind":"claim"}],"inferred":true}','{"conversation_id":"chat","turn":1,"behaviour":"ask","companion":null,"basis":"uncertain","reason":"Too little can be told yet to say what would help.","guidance":"Ask.","say":null,"about":null,"warnings":[],"strategy":"priority","propensity":1.0,"rules_revision":"e1405edca0bb512a","engine":"durable","assessment":{"phase":{"value":"orienting","certainty":0.75,"scores":{"orienting":1.0,"exploring":0.0,"focusing":0.0,"deepening":0.0,"synthesising":0.0,"concluding":0.0},"signals":{"footing":{"value":0.333,"ids":["~f1.1"]},"spread":{"value":0.5,"turns":[1]},"narrowing":{"value":0.0,"turns":[1]},"scrutiny":{"value":0,"ids":[]},"syntheses":{"value":0,"ids":[]},"foundational_unknowns":{"value":0,"ids":[]},"settled_areas":{"value":0,"ids":[]},"conclusions":{"value":0,"ids":[]},"turns_in_phase":{"value":1,"turns":[1]}}},"progress":{"value":"undetermined","certainty":0.0,"scores":{"accelerating":0.0,"steady":0.5,"stalled":0.0,"looping":0.0,"spiralling":0.0},"signals":{"resolution_rate":{"value":0.0,"turns":[1]},"new_information":{"value":1.0,"turns":[1]},"refinements":{"value":0,"ids":[]},"unknowns_replaced":{"value":0,"ids":[]},"new_areas":{"value":0,"turns":[1]},"reasoning_depth":{"value":0,"ids":[]},"idle_turns":{"value":0,"turns":[]},"recurrence":{"value":0.0,"turns":[]}}},"evidence":{"value":"undetermined","certainty":0.0,"scores":{"weak":0.0,"mixed":0.0,"strong":0.0,"contradictory":0.0},"signals":{"source_diversity":{"value":0,"ids":[]},"firm_findings":{"value":0,"ids":[]},"single_source_findings":{"value":0,"ids":[]},"shaky_findings":{"value":0,"ids":[]},"open_contradictions":{"value":0,"ids":[]},"resting_on_assumptions":{"value":0,"ids":[]},"grounded_conclusions":{"value":0,"ids":[]}}},"understanding":{"value":"undetermined","certainty":0.0,"scores":{"growing":0.0,"static":0.0,"confused":0.0,"consolidating":0.0},"signals":{"insights":{"value":0,"ids":[]},"unconnected_facts":{"value":1,"ids":["~f1.1"]},"synthesis_ratio":{"value":0.0,"ids":[]},"firmed_up":{"value":0,"ids":[]},"clarified":{"value":0,"ids":[]},"unsettled":{"value":0,"ids":[]},"unknowns_sharpened":{"value":0,"ids":[]},"said_confused":{"value":0,"turns":[]},"said_understood":{"value":0,"turns":[]}}},"uncertainty":{"value":"undetermined","certainty":0.0,"scores":{"increasing":0.0,"reducing":0.0,"stable":0.0,"asymmetric":0.0},"signals":{"resolution_ratio":{"value":0.0,"ids":[]},"weight_opened":{"value":0,"ids":[]},"weight_closed":{"value":0,"ids":[]},"net_change":{"value":0,"turns":[]},"open_severity":{"value":0.0,"ids":[]},"critical_share":{"value":0.0,"ids":[]},"settled_areas":{"value":0,"turns":[1]},"deepest_area":{"value":0.0,"turns":[1]}}},"conversation":{"value":"undetermined","certainty":0.0,"scores":{"healthy":0.4,"repetitive":0.0,"too_broad":0.0,"too_narrow":0.0,"overloaded":0.0,"under_informed":0.0},"signals":{"self_repetition":{"value":0.0,"turns":[]},"question_repetition":{"value":0.0,"turns":[]},"length_trend":{"value":1.0,"turns":[1]},"responsiveness":{"value":0.0,"turns":[]},"meta_comments":{"value":0,"turns":[]},"unable_to_answer":{"value":0,"turns":[]},"areas_in_reply":{"value":0,"turns":[1]},"turns_in_one_area":{"value":0,"turns":[]},"question_load":{"value":0.0,"turns":[1]}}},"sufficiency":{"value":"undetermined","missing":[],"next_check":null}},"readiness":{"available":["ask","probe"],"stable":["ask"],"pressed_for":[],"supported":[],"inappropriate":[]},"experiment":{"name":"trial","arm":"a","definition_hash":"24ba43f038d7a518","unit":"user-1","deliver":true,"stuck":false,"shadow":{}}}');
CREATE INDEX ix_confidence_enrolments_unit ON confidence_enrolments (unit);
DELETE FROM "sqlite_sequence";
INSERT INTO "sqlite_sequence" VALUES('confidence_conversations',2);
COMMIT;
