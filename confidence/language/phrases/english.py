"""English phrases, by the sign that each gives. None is about any one subject. `matcher` has the notation.

Signs are finer than cues and private to the package: `hedge` and `not_knowing` are both the cue `unsure`.
"""

from __future__ import annotations

_I_AM = "(im|i am|we are)"  # without its apostrophe "we're" is "were", so `words` spells it out
_I_DO_NOT = "(i|we|^) (really |still |just |honestly |)(dont|do not|didnt|did not) (really |quite |fully |)"
_THAT_IS = "(thats|that is|this is)"
_IT_IS = "(thats|that is|this is|its|it is)"
_YOU_ARE = "(youre|you are)"
_FEELING = "(im|i am|we are|i feel|^feeling) ~ "
_DID_NOT = "(didnt|did not|doesnt|does not|hasnt|has not)"
_A_PERSON = (
    "(a |an |the |your |some |one of your |)(real |live |actual |human |proper |)"
    "(human|humans|person|agent|agents|operator|representative|rep|manager|supervisor|advisor|adviser)"
)
_BAD = "(terrible|awful|horrible|worst|rubbish|useless|stupid|dumb|lousy|poor|appalling|dreadful)"
_OPENING = "(^|^oh |^ah |^um |^uh |^well |^hmm |^ok |^okay |^sorry |^wait )"

# What either side may say.
_ANYONE: dict[str, tuple[str, ...]] = {
    "yes": (
        f"{_OPENING}(yes|yeah|yea|yep|yup|yeap|ya|yah|aye|uh huh|mhm|indeed|affirmative|i think so)",
        f"{_OPENING}(sure|absolutely|definitely|of course|certainly)",
    ),
    "no": (
        f"{_OPENING}(no|nope|nah|naw|not really|not yet|not at all|negative|i think not)",
        f"{_OPENING}(absolutely|definitely|of course|certainly|im afraid|i am afraid) not",
    ),
    "quantity": (
        "^no (one|body|matter|more|longer|doubt|wonder|other|need to)",
        "^oh no",
    ),  # a "no" that is no answer
    "confirmation": (
        "(thats|that is|this is|youre|you are) (absolutely |exactly |quite |all |)(right|correct)",
        "(^|^yes |^yes thats )(correct|exactly|precisely)",
        "(well done|spot on|good job|great job|good work|great work|you got it|^right$)",
    ),
    "dispute": (
        "(i disagree|i dont agree|i do not agree|i doubt that|^not quite|^not exactly)",
        "(thats|that is|this is|youre|you are|your answer is) (still |just |)(wrong|incorrect|mistaken)",
        f"{_THAT_IS} (still |)not (quite |)(right|correct|true|it$)",
        "(that|this|your answer) (isnt|cant be) (quite |)(right|correct|true)",
        "i (dont|do not) think (thats|that is) (right|correct|true|it|the (cause|reason|problem|answer))",
        f"{_I_AM} not convinced",
        "(^incorrect|^wrong|you made a mistake|you have made a mistake|^no it (isnt|doesnt))",
        "not what i (asked|said|meant|wanted|want|need|ordered)",
        "i (never|didnt|did not) (say|said|ask for|asked for)",
        "you (misunderstood|misheard|got (it|that) wrong|have (it|that) wrong)",
    ),
    "conflict": (
        "(doesnt|does not|dont|do not) (match|add up|square with|fit with|tally)",
        "(contradicts|inconsistent with|conflicts with|at odds with|says the opposite|says otherwise)",
        "but (earlier |before |)you (just |)(said|told me)",
    ),
    "thanks": (
        "(thanks|thank you|thank u|thankyou|thx|thanx|thnx|thnks|appreciated|i appreciate|appreciate it)"
        "( all| everyone| guys| so much| very much| a lot| again| anyway|)"
        "( for (your|the|all your|all the) (help|time|assistance|information|info)|)",
        "cheers",
    ),
    "farewell": (
        "(bye|goodbye|good bye|goodnight|take care$|^see (you|ya)( later| soon|)$|adios|ciao|farewell)",
        "(talk to you (later|soon)|(nice|good|great|lovely) (talking|chatting|speaking) (to|with) you)",
        "have a (good|great|nice|lovely|wonderful) (day|night|one|evening|weekend|trip)",
    ),
    "courtesy": (
        "(^hi|^hello|^hey|^hiya|^good (morning|afternoon|evening))( all| everyone| guys| there| team|)",
        "(good luck|lol|haha|^sorry|no problem|no worries|youre welcome|^great|^cool|^perfect|^nice)",
        "(hold on|one moment|just a (sec|second|moment)|let me (check|think|see|look))",
    ),
}

USER: dict[str, tuple[str, ...]] = _ANYONE | {
    "hedge": (
        "(i|we) (guess|suppose|assume|assumed|suspect|imagine|bet)",
        "(maybe|perhaps|probably|possibly|presumably|apparently|assuming|might|likely)",
        "(my guess|my hunch|could be|may be|pretty sure|fairly sure|guessing)",
    ),
    # People open firm views and wild guesses alike with these, so they show nothing about evidence.
    "opinion": ("(i|we) (think|thought|believe|reckon|feel like|was thinking)", "seems"),
    # What comes just before these is the source: "the logs show".
    "reports": (
        "(says|said|shows|show|showed|states|stated|reports|reported|confirms|confirm|confirmed)",
        "(indicates|indicate|indicated|reads|told me|told us|tells us)",
    ),
    # What comes just after these is the source: "I checked the logs".
    "consulted": (
        "according to",
        "(i|we|ive|i have) (just |also |)(checked|measured|tested|observed|"
        "reproduced|verified|noticed|counted)",
        "(i|we) (just |also |)(ran|saw|looked at|read)",
    ),
    "reason": (
        "(because|therefore|hence|thus|implies|due to|caused by|as a result|it follows|leads to|explains)",
        "(which|that|this|it) (means|would mean|would explain)",
        "(thats|that is|which is) why",
        "so (i|we|it|its|the|he|she|they|there|you|if)",
    ),
    "conclusion": (
        "(so the|the|our|my) (root cause|cause|answer|conclusion|diagnosis|"
        "verdict|solution) (is|was|must be)",
        "(in conclusion|in summary|to sum up|bottom line|all in all|final answer|final decision)",
        "(putting (it|that|this) (all |)together|taken together)",
        "(i|we) (conclude|concluded|have decided|decided)",
        "(lets|we should|we will|well|ill|i will) (go with|settle on)",
    ),
    "resolved": (
        "(that|this|it) (has |seems to have |)(fixed|solved|resolved|sorted) (it|the problem|the issue)",
        "(problem solved|case closed|(that|it|this) did the trick|(^|^ok |^yes |that |it )worked$)",
        "(works|working|working fine|works fine|works perfectly) (now|again)",
        "(thats|that is|its|it is|^all|^) (now |all |)(solved|sorted|resolved|fixed)( now|)$",
    ),
    "winding_up": (
        f"{_I_AM} (all |)(done|finished|all set)( here| now| for now| for today|)$",
        "(lets|ready to|time to) (finish|wrap up|call it|sign off)",
        "(thats|that is|that was|that will be|thatll be|that would be|that should be|this is) "
        "(all|everything)( i need| i needed| i wanted| for now| for today| thanks| thank you|$)",
        "(thats|that is|that was|that will be|thatll be) it (for now|for today|thanks|thank you)",
        "(^|^no |^nope )nothing (else|more|further)( thanks| thank you| for now| today| to add|$)",
        "((dont|do not) need anything (else|more)|(^no|^nope|^ok|^yes) (thats|that is) it$)",
    ),
    # Something was tried, and things are as they were.
    "no_change": (
        f"(^|that |this |it |which )(still |also |){_DID_NOT} (help|helped|fix it|fixed it|change anything)",
        "(^|^no |^nope |that |this |which )(didnt|did not|hasnt|has not) (work|worked)( either|)",
        "still (not|isnt|doesnt|does not|wont|will not|cant|cannot|no|nothing)",
        "still (broken|failing|fails|stuck|happening|happens|down|the same|getting the|get the same)",
        "(^|the |exact |^no |^nope )same (error|problem|issue|result)( again| as before|)",
        "(^|^its |^it is |^just |^exactly )(the |)same (thing|again|thing again)$",
        "(^its|^it is|^just|^exactly) (the |)same$",
        "(no luck|no joy|^no change|^no difference|made no difference|^no better|^no improvement)",
        "nothing (works|worked|helps|helped|changed|has changed|happens|happened)",
        "(not|isnt|wasnt) (solved|fixed|sorted|resolved)",
        "(it|the problem|the error|the issue) (came back|is back|has come back|persists)( again|)$",
    ),
    # Things are not working. That is a failed remedy only after a remedy, which `builtin` looks for.
    "failing": (
        "(wont|keeps|fails|failed|failing|refused|rejected|rejects|broken|"
        "crashes|crashed|locked out|unable to)",
        "((doesnt|does not|dont|do not) work|(isnt|is not|not) working|i (cant|cannot|can not))",
    ),
    # So is this, which is otherwise agreement.
    "likewise": ("(^|^i did |^i think |^i got )(the |)same( as well| too|)$",),
    "cannot_do": (
        "i (cant|cannot|can not) (find|see|do|wait|thank|believe|make|right now|until)",
        "i (dont|do not) have (it|that|my|one|the)",
    ),
    # Words of one kind, which let the model carry what it learns of one over to the others.
    "wrongness": (
        "(wrong|wrongly|incorrect|incorrectly|false|inaccurate|untrue|mistake|mistakes|messed up)",
    ),
    "rightness": ("(correct|correctly|true|accurate|perfectly|exact|fair|valid)",),
    "again": ("(again|once more|one more time|repeat|elaborate|clarify)",),
    "scorn": (
        "(stupid|dumb|idiot|idiots|moron|crap|crappy|shit|damn|fucking|bloody|sucks|incompetent|rude|nonsense)",
        "(terrible|awful|horrible|worst|ridiculous|useless|annoying|disappointed|disappointing|hate)",
        "(appalling|dreadful|lousy|rubbish|garbage|pathetic|pointless|worthless|disgusting|disgraceful)",
        "(disgrace|shambles|scam|ripoff|rip off|nightmare|unfair|unprofessional|insulting|upset|unhappy)",
    ),
    "indifference": (
        "((dont|do not) (really |)(care|mind)|(doesnt|does not) (really |)matter|no preference)",
        "(whichever|not picky|not fussed|not fussy)",
    ),
    "wish": (
        "((i|we) (need|want|would like|prefer|am looking|are looking)|id like|im looking|my name is)",
        "(needs to be|get (it|this|that) (fixed|sorted|solved|resolved|working))",
    ),
    "hurry": ("(hurry|come on|seriously|taking forever|so slow|too long|right now|immediately)",),
    "perceiving": (
        "((i|we) (can |)(see|hear|smell|feel)|showing|displays|blinking|flashing|theres a|looks)",
    ),
    "correction": (
        "(^|^oh |^no |^wait |^sorry |^ok )actually",
        "(i|we) (was wrong|were wrong|made a mistake|made an error|misread|misunderstood|overlooked)",
        "(my mistake|my bad|^correction|i meant|scratch that|on second thought|on second thoughts)",
        "(i|ive|i have) changed my mind",
        "(i take that back|i stand corrected|i should have)",
    ),
    "realisation": (
        "(^|oh |ah |ok |okay |yes )i (see|understand|get it)$",
        "(oh|ah|now) i (see|understand|get it)",
        "i (see|understand|get it) (now|what|where|why|how)",
        "(makes sense|makes more sense|got it|aha|good point|oh right|that clears it up|i realise|i realize)",
    ),
    "agreement": (
        "(i agree|i concur|agreed|same here|me too|works for me|fair enough|thats true|^true)",
        "(sounds (good|great|fine|perfect)|go ahead|lets do (it|this|that)|"
        "please do$|thats fine|that is fine)",
        "(^|^oh |^ah )(ok|okay|alright|all right)",
    ),
    "declining": ("i (dont|do not) think so", "(^no|^nope) (thanks|thank you)"),
    # The user hands the turn back, so what progress there is lies in what the facilitator says.
    "go_on": (
        "(^|please |ok |okay |yes |great |good |thanks )(continue|go on|"
        "carry on|keep going|proceed|more|next)"
        "( please|)$",
        "(next (step|one|part|section|chapter)( please|)$|whats next|"
        "what is next|what next|now what|then what)",
        "(^|^ok |^okay |^all |^thats |^that is |^yes )done",
        "(^|^ok |^okay |^i |^ive |^i have )(did|done|finished) (it|that)$",
        "(tell me more|what (do|should) i do (next|now))",
    ),
    "confusion": (
        f"{_FEELING}(confused|puzzled|muddled|baffled)",
        f"{_FEELING}lost",
        "(confusing|confuses me|makes no sense|^confused|^huh$)",
        "((you|youve|you have) lost me|(im|i am) not following)",
        "still not (clear|following|getting it)",
        "(doesnt|does not) make (any |much |)sense",
        f"{_I_DO_NOT}(understand|get it|follow)",
    ),
    "not_knowing": (
        "(i|we|^) (really |still |just |honestly |)(dont|do not) (really |quite |)(know|remember|recall)",
        "(no idea|no clue|have a clue|uncertain|not sure|still not sure|"
        "not really sure|not certain|unsure|dunno|idk|hard to say)",
        "(i|we) (cant|cannot|couldnt) (tell|say|remember|recall)",
        "(i|ive|i have) (forgot|forget|forgotten)($| it| that| my| what| which)",
    ),
    "needs_context": (
        "what (do|did) (you|u) mean",
        "(what (does|do)|whats) (that|this|it|those|these) mean",
        "what (are we|am i) (even |actually |)(trying|supposed|meant) to",
        "what are you (talking about|saying|asking|on about)",
        "(whats|what is) the (point|goal|purpose)$",
        "why (are you asking|do you ask|does that matter|does this matter)",
        "(can|could) you (please |)(explain (that|this|it)|clarify|rephrase|repeat|say that again)",
        "(how|where) (do|would|can|should) i (do|find|check|see|type|put|enter|get) (that|this|it|those)$",
        "(i|we) (really |still |just |)(dont|do not) (understand|know) "
        "(the question|what you mean|what that is|what that means|how to do that)",
        "(not sure|no idea) what (you mean|that means|that is)",
        "((say|explain|tell me) (that |it |this |)(once |)again|repeat (that|"
        "it|what|yourself|please)|^repeat$)",
        "(one more time( please|)$|^pardon( me|)$|^come again|what did you "
        "(just |)say|(didnt|did not) (quite |)catch)",
        "(^|please |you )(elaborate|clarify|explain (further|more))",
    ),
    # These ask about a step only if they point back at it, which `builtin` looks for.
    "how_to": (
        "(how|where) (exactly |)(do|would|can|should|will|am) (i|we)",
        "(^how to|how do you|which one|(i |)(dont|do not) know (how|where) to)",
    ),
    "what_is": (
        "(what (exactly |)(is|are)|whats) (a|an)",
        "(what (exactly |)(is|are|does)|whats|never heard of|not familiar with)",
        "i (dont|do not) know what (a|an)",
    ),
    "where_is": ("(where is|wheres|where are) (it|that|this|they|those)( exactly| please|)$",),
    "what_is_the": ("(what (is|are)|whats) (the|your|my|their|its|his|her)",),
    "overload": (
        f"{_IT_IS} (all |just |way |far |)too much( for me|)$",
        "too much (information|info|detail|text|at once|to take in|to process|to read|to remember)",
        "too many (questions|things|options|steps|instructions)",
        f"{_FEELING}(overwhelmed|overloaded|swamped)",
        "(overwhelming|^slow down|please slow down|slow down please|can (we|you) slow down)",
        "(one (thing|question|step) at a time|a lot to take in|i (cant|cannot) keep up|my head is spinning)",
    ),
    "anger": (
        "(im|i am|we are|i feel|^) ~ (annoyed|angry|frustrated|furious|fed up|irritated|livid|pissed)",
        f"{_FEELING}(disappointed|dissatisfied|unhappy|upset|appalled|disgusted|outraged|fuming)",
        f"({_I_AM}|^) ~ not (at all |) ~ (happy|impressed|satisfied|pleased)($| with| about| at all)",
        f"({_YOU_ARE}|this is|^what) (a|an|the) ~ {_BAD} (bot|assistant|company|service|experience|system)",
        "(thats|that is|this is|its|it is|youre|you are|^how|^) ~ "
        "(ridiculous|useless|unacceptable|frustrating|annoying|pathetic|absurd|outrageous|infuriating|hopeless)",
        "(youre|you are|this is|thats) ~ (stupid|dumb|a joke|no help|not helping|not helpful|an idiot)",
        "(is|are|was) ~ (unacceptable|outrageous|not acceptable)",
        "(are you kidding|you must be joking|you have got to be kidding|for (gods|goodness|heavens) sake)",
        "(waste of (my |)time|wasting my time|(sick|tired) of this|had enough of this|thanks for nothing)",
        "(wtf|ffs|ugh|argh|bullshit|dammit|damn it|what the (hell|fuck|heck)|"
        "fuck (you|off|this)|screw (you|this))",
    ),
    "wants_human": (
        f"(speak|talk|chat|speaking|talking) (to|with) {_A_PERSON}",
        "(speak|talk) (to|with) (someone|somebody|customer (service|support))",
        f"(get me|give me|transfer me to|connect me (to|with)|put me through to|hand me over to) {_A_PERSON}",
        "i (want|need) (a|an) (real |live |actual |)(human|operator|representative)",
        "^(real |live |)(human|agent|operator|representative|person)( please| now| pls|)$",
    ),
    "recap": ("(as|like) i (said|mentioned)",),
    "said_before": (
        "(as|like) i (already |just )(said|mentioned)",
        "(as|like) i (already |just |)told you",
        "(i|ive|i have) (already|just) (said|told you|answered|explained|gave you|given you)",
        "(i|ive|i have) (said|told you|answered|explained|tried|did|done) (that |this |it |)already",
        "(^|i |ive |i have )already (tried|did|done) (that|this|it)",
        "(you|youve|you have) (already|just) (asked|said that|told me that|suggested)",
        "(you|youve|you have) already (said|told me)",
        "(you|youve|you have) (asked|said|told me|suggested) (me |)(that|this) (already|before)",
        "(you keep (asking|saying|repeating|telling me)|i keep (telling you|saying|repeating))",
        "(stop|youre|you are) (just |)(repeating yourself|repeating the same|asking the same)",
        f"({_YOU_ARE} not|you arent) listening",
        "(going (round |around |)in circles|(weve|we have) been over|same (thing|answer) as before)",
        "((i|we) keep going back and forth|how many times (do|must) i|for the (third|last) time)",
    ),
    "new_topic": (
        "(^also|^and also|^oh and|^plus|^separately|^unrelated|by the way|on top of that|not to mention)",
        "(another|different|separate) (thing|issue|problem|point|question)",
        "(and |)then (theres|there is|there are)",
        "(theres|there is) also",
        "(on a different note|on another note|while we are at it)",
    ),
    "fixation": (
        "(nothing else matters|the only thing that matters|it can only be|(cant|cannot) be anything else)",
        "no (need|point) (to look|looking|in looking) (elsewhere|anywhere else|at anything else)",
    ),
}

FACILITATOR: dict[str, tuple[str, ...]] = _ANYONE | {
    # It casts doubt on what was just said, more gently than a dispute.
    "doubt": (
        "(are you (sure|certain)|^not quite|^almost|^close but|think again|"
        "look again|have another (look|go))",
        "(try|read|check|look at|do) (it |that |this |the question |the problem |)again",
        "(reread|re read|recheck|double check|reconsider|rethink|be careful|^careful)",
        "(a|an|one|the same|your) (small |little |slight |key |)(mistake|misunderstanding|miscalculation)",
        "((went|gone|going) wrong|^but|dont you think|(made|make|is|theres) (an|one) error)",
        "(isnt|is not|not) (quite |)(right|correct)",
    ),
    # It asks whether it has understood, so a no is an objection.
    "checks": (
        "(is|are) (that|this|these|those|it|everything|the details) (all |)(right|correct)",
        "(confirm|confirming|to be clear|just to check|did i get|have i got|"
        "do i have that|did you (say|mean))",
    ),
    # It asks for likes and dislikes, so harsh words in reply are about something else.
    "tastes": (
        "((do|did|dont|didnt) you (not |)(like|enjoy|dislike|hate)|you (dont|didnt) (like|enjoy))",
        "(what (do|did) you think (of|about)|your (least |)(favourite|favorite))",
    ),
    "misheard": (
        "i (dont|do not|didnt|did not|cant|cannot|couldnt|could not) (quite |really |fully |)"
        "(understand|get that|catch that|follow)",
        "(not sure|dont know|do not know) what (you mean|youre (asking|"
        "talking about)|you are (asking|talking))",
        "(what do you mean|rephrase|say that again|repeat that|not sure i understand)",
    ),
    "unable": (
        "(i|we) (cant|cannot|can not|couldnt|could not|wasnt able to|was unable to|was not able to)",
        "(im|i am|we are) (unable|not able|only able) to",
        "(i can only|i (dont|do not) know|i have no idea|unfortunately|im afraid|i am afraid)",
        "(sorry|apologies) (but |)(there|we|i) (is no|are no|have no|dont have|do not have)",
    ),
    "offers_more": (
        "(anything|something) (else|more|further) (i|that i|we|that we|you|that you|for you|today|$)",
        "((need|like|want|with|there|be) anything else|^anything else|any other questions)",
        "((will|would) that be (all|everything)|is that (all|everything)|(further|more) (help|assistance))",
        "what else (can|may) i",
    ),
    # A question of form, which leaves nothing unknown.
    "greeting": (
        "(how|what) (can|may) i (help|assist|do for you)",
        "(how are you|hows it going|how is it going|what would you like to know)",
    ),
    "remedy": (
        "(^|^please |^now |^ok |^next |^then |^first |could you |can you |"
        "you could |you might |lets )(please |)"
        "(try|restart|reboot|reset|reinstall|update|clear|replace|unplug|switch|turn|disable|enable|use|move)",
        "(have you tried|make sure|i (suggest|recommend)|you (should|need to|could|might want to))",
    ),
    "instruction": (
        "(^|^please |^now |^ok |^next |^then |^first |^just )"
        "(click|tap|press|select|choose|open|go to|go into|find|locate|look (at|for|in|under)|check|type)",
    ),
    "outcome": (
        "(did|has) (that|this|it) (work|help|fix|solve|resolve|sort|worked|helped|fixed|solved)",
        "does (that|this|it) (help|fix|solve|work now)",
        "(is (it|that|the problem|the issue|everything) (working|fixed|solved|"
        "resolved|sorted|better)|any luck)",
    ),
    "request": (
        "(^|please |^now |^so )(tell|give|show|send|walk|talk) me",
        "(^|please )(explain|describe|provide|enter|paste|specify)",
        "(let me know (which|what|when|where|your)|i (will |)need your)",
    ),
    # It invites whatever comes next, so saying it again is no rut.
    "invitation": (
        "(what|who|where|how|why|when) else",
        "(next|another|any (other|more|others)|tell me more|say more|go on|and then|keep going|continue)",
        "(notice|noticed|observe|happened|happens|did you (find|see|try)|do you (see|think|feel)|you feel)",
        "(noted|recorded|saved|added|logged|^got it|^done)",
    ),
}

# The cue that each sign is part of. Those that are `SURE` give it outright; the model weighs the others.
CUE_OF = {
    **dict.fromkeys(("yes", "agreement", "confirmation"), "agrees"),
    **dict.fromkeys(("no", "declining", "dispute", "conflict"), "disagrees"),
    **dict.fromkeys(("hedge", "not_knowing"), "unsure"),
    **dict.fromkeys(("confusion", "needs_context"), "confused"),
    **dict.fromkeys(("thanks", "farewell", "winding_up"), "closing"),
    **dict.fromkeys(("consulted", "reports"), "observes"),
    "overload": "overloaded",
    "recap": "said_before",
    "anger": "frustrated",
    "reason": "gives_reason",
    **{cue: cue for cue in ("wants_human", "said_before", "resolved", "no_change")},
}
SURE = frozenset(CUE_OF) - {"agreement", "hedge", "reports", "reason"}
# The words of these are also what the sentence is about, so they stay among its terms.
TOPICAL = frozenset(
    {
        "failing",
        "cannot_do",
        "wrongness",
        "rightness",
        "again",
        "scorn",
        "hurry",
        "indifference",
        "wish",
        "perceiving",
        "quantity",
    }
    | FACILITATOR.keys() - USER.keys() - {"misheard"}
)

DEGREES = """a absolutely bit completely even extremely feeling getting honestly hopelessly just kind kinda
    little more now of pretty quite rather really slightly so somewhat sort still super thoroughly too totally
    utterly very"""
