# English, and the description of every key. Another language may leave out any key.
#
# `script` holds the letters that show the language is present, as letters and ranges such as `a-z`.
# With `whole-words`, an entry never starts or ends inside a word.
# `borrows` names a language whose letters count as this one's too, where both scripts are present.
script: a-z
whole-words: true
---
# An entry is a regular expression in lower case; under a key that ends in `-cased` it sees the text
# as written. Markup is gone from the text, a code span is one ` and a quotation is one ".
# An entry runs only on a text that holds its plain words, so keep some outside optional groups.

# ---- Which language a text is in

# Words that nearly every sentence has. A language with a script of its own needs none.
common-words:
  - '(?:the|an?|and|or|of|to|for|with|in|on|from|by|is|are|it|this|that|your?|into|as|using|via)'
  - '[a-z]{3,}(?:ing|ings|ies|ments?|ers?|ly|ed|[ktp]s)'
# Words of other languages in the same script.
common-foreign-words:
  - '(?:para|una|los|las|que|cuando|quando|uma|não|avec|pour|les|une|dans|und|für|wenn|eine|mit|della|het|een|voor|och|för|için|yang|untuk|của|oraz|dla) '

# ---- Directives. These see one clause, or its part between commas, so ^ is the start of that.

# A hard "do not".
prohibition:
  - '(?:^|^(?:and|but|so|then|please|you|we|just|also) | and | but | should | shall )never (?!\w+[^su]s\b|\w+[^e]ed\b|been|mind|an? |the |in |on |by |to |from |as |with |via |\w+(?:en|wn)\b(?<!open)(?<!spawn)|sent|built|null|empty|more|both)\w+'
  - '^never `'
  - '(?:^|^(?:and|but|so|then|please|just|also) )do not(?! need| have| exist| worry| hesitate| be afraid| know)'
  - "(?:^|^(?:and|but|so|then|please|just|also) )don't(?! need| have| exist| worry| hesitate| be afraid| know)"
  - 'must (?:not|never)'
  - "mustn't"
  - shall not
  - '(?:^|is |are |strictly )forbidden'
  - '(?:^|is |are |strictly )prohibited'
  - '(?:is|are) (?:not|never) (?:allowed|permitted)'
  - '(?:is|are) banned'
  - under no circumstances
  - '^no (?:[\w`-]+ ){1,4}allowed'
# The same, where only capitals make it an order.
prohibition-cased:
  - '^NO [\w`]'
  - '^NEVER \w+'
# A hard "do".
obligation:
  - '(?:^|^(?:and|but|so|then|please|you|we) | should )always (?!\w+[^su]s\b|\w+[^e]ed\b|an? |the |in |on\b|at |true|false|present|available|up.to.date|active|visible|null|empty)[\w`]+'
  - '^always$'
  - '(?<!that )(?<!which )must(?!-| have been)'
  - '(?:is|are) mandatory'
  - '(?:is|are) non-negotiable'
# Any other order or advice.
directive-request:
  - "^(?:(?:and|but|so|then|please|just|also|only|first|instead|simply|now|either|or|\\w+ly) )*(?:\
    accept|add|address|adhere|aim|allow|analy[sz]e|announce|answer|append|apply|ask|assert|assume|avoid|be|begin|break|bring|build|bump|\
    call|catch|change|check|choose|cite|clean|close|commit|compare|complete|configure|confirm|consider|consult|continue|convert|copy|create|\
    declare|define|delegate|delete|deploy|derive|describe|discuss|do|document|drop|edit|emit|enable|ensure|escalate|execute|explain|export|expose|extend|extract|\
    favou?r|fetch|find|finish|fix|flag|focus|follow|format|generate|get|give|go|grep|handle|identify|ignore|implement|import|include|inject|inspect|install|investigate|invoke|isolate|\
    keep|leave|let|list|load|log|look|maintain|make|mark|match|mention|merge|mock|modify|move|name|note|notify|omit|open|\
    pass|pick|pin|place|prefer|prefix|present|preserve|proceed|propose|provide|pull|push|put|raise|re-\\w+|reach|read|rebase|rebuild|record|refactor|refer|reference|regenerate|\
    reject|rely|remember|remove|rename|replace|reply|report|request|rerun|resolve|respect|respond|restart|return|reuse|review|rewrite|route|run|\
    save|say|search|see|send|set|show|skip|specify|split|stage|start|state|stay|stick|stop|store|suggest|summari[sz]e|surface|switch|\
    take|tell|test|think|throw|treat|trust|try|understand|update|use|validate|verify|wait|work|wrap|write\
    )(?![-/]| (?:is|are|was|were|has|will|can|fails?|\\w+s (?:are|have|will|can))\\b)"
  - should
  - "(?:you|we) (?:need|have) to"
  - needs to be
  - '^no (?!\w+ (?:is|are|exists?)\b)[\w`-]+'
  - '^(?:never|always) (?!\w+s\b)'
# Words that soften a hard directive into advice.
hedge: [generally, usually, ideally, if possible, 'where(?:ver)? possible', when possible, try to, probably, almost]
# The start of a clause that says when, not what or why.
directive-condition:
  - '^(?:if|when|whenever|unless|before|after|once|while|until|for|in|on|where|even|except|only|with|without|to|during|especially|regardless|no matter)'
# Terms that hold a directive's word and direct nothing.
directive-lookalike:
  - "(?:do's|dos) and don't?s"
  - 'must[ -]haves?'
  - '403 forbidden'
  - "(?:do not|don't) (?:confuse|mistake)"
  - '(?:what|why|whether|how|things) (?:\w+ ){0,4}must'
  - '(?<!note )(?<!remember )(?:that|which) \w+ must'

# ---- Samples, whose words are cited and not meant

# The start of a block that is a sample.
example-prefix:
  - '^(?:bad|good|wrong|incorrect|before|after|example|sample|instead of|user|assistant|input|output)(?: example| prompt)?(?: \d+)?:'
  - '^e\.g\.'
# The end of a heading, lead-in or column head over samples.
example-label:
  - 'examples?(?: \d+| \w+)?:?$'
  - '^examples?(?: \d+)?:'
  - '^(?:bad|wrong|incorrect|before|instead of):?$'
  - 'samples?(?: output| prompts?| responses?)?:?$'
  - '(?:such as|like this|e\.g\.?|for instance):?$'

# ---- Text that a tool wrote

# A line at the top of a file that a tool writes whole, and a word that each such line has.
generated-cue: [generated, autogenerated, managed, edit, modify]
generated-notice:
  - '^<!-- ?(?:[\w-]+-managed ?-->|managed by)'
  - '^<!--\W*(?:this (?:file|document) (?:is|was) )?(?:auto-?|automatically )?generated(?: by| from| file|:| -->)'
  - 'generated.{0,80}(?:do not|don.t) (?:edit|modify)(?: this| it| directly| manually| by hand|\W*$)'
  - '^\W*(?:do not|don.t) (?:edit|modify) (?:this file|directly|manually|by hand)'
# A comment that marks the owner's part of such a file, or that is for a formatter.
generated-lookalike: [manual, custom, users?, ignore, keep, local, project, examples?, 'markdownlint']
# A tag, on a line of its own, around a tool's block.
generated-tag: [laravel-boost-guidelines, claude-mem-context, skills_system]
# Not patterns: the headings of sections that Claude Code and other tools append with no end.
generated-heading: [Persistent Agent Memory, Landing the Plane (Session Completion), 'MCP Tools: code-review-graph']

# ---- derivable-content

# A heading over a record of past changes.
history-heading:
  - 'change ?log'
  - '(?:release|version|revision|change|update|development|project|work|session|decision) (?:history|log|notes)'
  - '^history'
  - '(?:recent|latest|completed) (?:\w+ )?(?:changes|updates|work|fixes|improvements|releases|additions|features)'
  - 'recently (?:completed|added|shipped|fixed)'
  - "what.s new"

# ---- rule-without-reason

# Plain words, one of which is in every hard rule. Only sentences that have one are read.
directive-cue: [never, do not, "do \\*\\*not", "don['’]t", dont, must, always, forbidden, prohibited, allowed, permitted, banned, shall not, circumstances, mandatory, non-negotiable]
directive-cue-cased: ['NO']
# A whole heading or lead-in that makes a hard rule of each item under it.
directive-label:
  - "^(?:you |claude |agents? )?(?:must |should )?(?:never|do not|don't|always)(?: do)?(?: this| these| the following)?:?$"
  - '^(?:you |claude |agents? )?must(?: not)?(?: do)?:?$'
  - '^(?:strictly )?(?:forbidden|prohibited)(?: actions| patterns| practices)?:?$'
# Within such a label: its items are bans.
directive-ban-label: [never, not, "don't", forbidden, prohibited]
# A cause, a purpose or a harm, anywhere in a sentence.
reason:
  - '(?<!merely )(?<!just )(?<!simply )(?<!only )(?<!or )because'
  - since(?! v?\d)
  - otherwise(?=,? \S)(?! (?:specified|stated|noted|instructed|requested|asked|told))(?<!told otherwise)(?<!specified otherwise)(?<!instructed otherwise)(?<!stated otherwise)
  - '(?<!do )(?<!say )(?<!doing )so (?!far|on\b|much|many)[\w`"]+'
  - 'or (?:else|it|they|you(?! should| can| must| may)|the \w+ (?:will|won.t|\w+s))'
  - ', (?:as|it|they|this|which) (?:\w+ )?(?:is|are|will|can|\w+s)'
  - ' as (?:it|they|this|these|that) '
  - due to
  - in order to
  - hence
  - therefore
  - '(?:^|[(.] ?)(?:why|reason|rationale)(?: \w+){0,3}[:?]'
  - '^why'
  - 'for (?:\w+ )?(?:reasons?|reasoning|rationale)'
  - 'for (?:better |easier |faster |proper )?(?:consistency|safety|security|performance|readability|clarity|compatibility|maintainability|accessibility|reproducibility|portability|speed|correctness|traceability|testability|type safety)(?! [a-z])'
  - 'for (?:[\w-]+ ){1,2}(?:support|purposes|compliance|parity|isolation|recovery|tracking)(?! [a-z])'
  - '^(?:root )?cause:'
  - "(?<!what )(?<!things )(?<!patterns )(?<!need )(?<!try )(?<!forget )(?<!remember )(?<!have )(?<!sure )to (?:avoid|prevent|ensure|keep|preserve|protect|guarantee|maintain|allow|enable|reduce|minimi[sz]e|catch|save|make sure|stay|satisfy|let|support|improve|understand|help|verify|confirm)"
  - '(?<!that )(?:breaks|causes|corrupts|crashes|leaks|hangs|prevents|ensures|avoids|defeats|bypasses|hides|wastes|triggers an?|leads to|results in|risks? (?:of )?\w+ing)(?= [\w`])'
  - "(?:will|would|won't|can|could|may) (?:\\w+ly |not |be |get )*(?:break|fail|cause|crash|corrupt|leak|hang|reject|block|throw|overwrit|los|conflict|error|work|ignor)\\w*"
  - '(?:auto-?|re)generated'
  - 'generated (?:by|from|files?|code|output)'
  - '(?:enforced|managed|owned|rejected|blocked|required|overwritten|checked) (?:by|in ci)'
  - '(?:deprecated|gitignored|security risk|source of truth)'
# The start of a block that gives the reason for the one before it.
reason-opening: ['^\W*(?:why|reason|rationale|because|otherwise)', '^(?:this|that|these|it|they|doing so) \w+']
# A clause that states a fact: it has a subject and a verb.
reason-statement:
  - "(?:is|are|was|were|has|have|had|will|would|can|cannot|could|may|might|does|did|do not|(?:is|are|was|has|have|does|do|did|ca|wo)n't|(?:it|that|there)'s|(?:they|you|we)'(?:re|ll|ve))"
  - '^(?:it|they|we|you|this|that|these|those|both|each|there|nothing|everything) (?!in |on |for |more|else)\w+'
  - '^(?:[\w`/.-]+ ){0,5}\w+[^su\W]s (?:the|an?|it|its|them|this|that|these|every|all|no|only|your|our|`|automatically|silently|\w+ing)'
  - '^(?:[\w`/.-]+ ){1,5}(?:run|use|need|require|fail|handle|reject|expect|depend|read|write|take|own|live|exist|rel(?:y|ie)|return|load|manage|enforce|block|get|make|keep|break|cause|contain|create|provide|serve|come|do|goe|appl(?:y|ie)|cover|work|mean|hold|drop|los|cost)e?s'
  - '^(?:[\w`/.-]+ ){0,4}\w+s (?:\w+ly )?(?:run|need|require|fail|reject|expect|depend|take|live|rely|break|cause|make|hide|get|drift|go|become|cost)'
  - '^(?:[\w`/.-]+ ){0,3}(?:\w+ed|built|kept|set|run) (?:by|automatically|at|via)'
  - '(?:already|too \w+|unsafe|insecure|slow|flaky|fragile|broken|unreliable|irreversible|expensive|unsupported|not supported|not available|incompatible|needed for|required for)'
# A clause that has a verb and is still no reason: a condition, an exception or a bare lead-in.
reason-lookalike:
  - '^(?:if|when|whenever|unless|before|after|until|even|except|only|no matter|regardless|e\.g|i\.e|like|such as|including|especially)(?![^,]*, (?:it|they|the|this|`) )'
  - '(?:is|are) (?:\w+ )?(?:fine|ok|okay|acceptable|allowed|required|mandatory|critical|important|essential|non-negotiable|not optional|not negotiable|preferred|a hard rule|the only exception)$'
  - '^(?:(?:this|that|it) (?:also )?(?:applies|includes|covers|goes for)|the (?:only |one )?exceptions?|you are an?)'
  - 'may (?:contain|use|be (?:used|written|omitted))'
  - '(?:the following|as follows|these rules|this (?:file|document|section) (?:provides|contains|describes|defines|covers))'
# Rules whose reason any model knows. They are reported as info.
reason-self-evident:
  - 'must (?:exactly )?(?:match|equal|conform to|be (?:valid|unique|one of))'
  - '(?:commit|log|hard-?cod|expos|print|leak|stor|shar|includ|check in)\w* (?:[\w`.,/*-]+ ){0,4}[`(]?(?:secrets?|credentials|passwords?|api keys|private keys|\.env|pii|sensitive)'
  - '(?:secrets?|credentials|passwords?|api keys) (?:\w+ ){0,4}(?:committed|logged|hard-?coded|exposed)'
  - '(?:respond|reply|answer|communicate|speak)\w* (?:\w+ ){0,3}in (?:english|korean|japanese|chinese|spanish|french|german|portuguese|russian)'
# A clause of a ban on an operation. An item under a label such as "Never:" is read with `never` in front.
weight-ban:
  - "(?:never |not |n't |ever )(?:\\w+ly )?(?:\\w+ or )?(?:be )?(?:\
    (?:re-?)?(?:run|start|build|install|generate|deploy|load|set|boot|try|name|order|base|write(?= to)|use(?= `))|\
    stop|kill|execute|launch|invoke|call|chain|spawn|open|access|query|connect|import|\
    edit|modify|change|touch|alter|update|upgrade|downgrade|bump|pin|move|delete|remove|drop|clear|truncate|overwrite|\
    amend|squash|revert|stash|merge|publish|release|migrate|seed|mock|stub|patch|cache|enable|disable|\
    (?:add|introduce|create)(?= `| (?:an? |any |new |more )*(?:dependenc|packages?|librar|migration|table|column|index|branch|worktree|endpoint|service))\
    )(?:e?d)?"
# A clause of a duty to carry out an operation.
weight-duty:
  - '(?:always|must) (?:be )?(?:restart|reboot|rebuild|regenerate|reinstall|clear|flush|reset|kill|disable|drain|lock|pin|back up)(?:e?d)?'
# What is costly to get wrong.
weight-risky: ['migrations?', 'prod(?:uction)?', 'deploy\w*', databases?, db, schemas?, servers?, queues?, tables?, caches?, workers?, containers?, docker, ci]
# The rule says where it ends, or what to do in its place.
weight-limited:
  - unless
  - except
  - until
  - without
  - instead
  - rather than
  - only
  - 'in favou?r of'
  - '(?:merely|just|simply) to'
  - '(?:use|import) `[^`]*` (?:for|to|from|as|in)'
  - '\([^)]{12,200}\)'
  - '(?:it|this|them)\W*$'
  - '(?:never|not|n.t) .{1,160} [—–] '
  - '(?:[—–;,.(:]|-)[ *]*(?:always |just |please )?(?:use|prefer|run|ask|edit|update|call|go through|create|add|keep|write|stay|maintain|put|let)'
  - '(?:use|prefer) .{1,80}(?:[—–;,.(]|-|and) ?\**(?:never|not|do not|don.t)'
# Style, naming, language, tooling and good manners, which are the same with a reason or without.
weight-convention:
  - '(?:camel|kebab|snake|pascal|upper|lower|title|sentence)[ _-]?case'
  - '(?:comments?|docstrings?|emojis?|em.?dash(?:es)?|semicolons?|quotes|indentation|whitespace|formatting|naming|prefix|suffix|wording|tone|headings?)'
  - '(?:english|korean|japanese|chinese|spanish|french|german|portuguese|russian)'
  - '(?:npm|pnpm|yarn|bun|pip|poetry|uv|conda)(?! run| test| publish| dev| build| start)'
  - '(?:`any`|as any|any type|console\.log|print\(|`print`|`var`|`enum`|ts-ignore|eslint-disable|type: ignore|noqa|unwrap|eslint|inline styles?|default exports?|wildcard|relative imports?|lint(?:er|ing)?)'
  - '(?:commit messages?|co-authored|attribution|no-verify|force.push|git add|git config|--force|--hard)'
  - '(?:to|on|into|touch) `?(?:main|master)'
  - '(?:generated|lock ?files?|node_modules|dist|vendor|by hand|manually)'
  - '(?:unrelated|unnecessar\w+|adjacent|existing code|failing tests?|blindly|silently|assum\w+|guess\w*)'
weight-convention-heading: [style, naming, formatting, typography, tone, language, writing, accessibility, linting]

# ---- aggressive-phrasing

# Words that are in capitals only for stress.
shout-word-cased: [NEVER, ALWAYS, "MUST(?: NOT| NEVER| ALWAYS)?", "DO(?: NOT|N'T)", ABSOLUTELY, STRICTLY, FORBIDDEN, PROHIBITED, IMMEDIATELY]
# Words in capitals that add to one of those, and alone may be anything.
shout-companion-cased: ['(?<!DO )(?<!MUST )NOT', 'NO', ONLY, ALL, ANY(?:THING)?, EVERY(?:THING)?, EVER, EXACTLY, BEFORE, FIRST, STOP, REQUIRED, MANDATORY, CRITICAL, YOU]
# Words that put a passage above all others.
shout-banner-cased: [CRITICAL(?:LY)?, IMPORTANT, MANDATORY, URGENT, NON-NEGOTIABLE, ABSOLUTE, CRUCIAL]
# A banner that opens a sentence. `--unsafe-fixes` drops it, so it holds no other meaning.
shout-label-cased:
  - '^[^\w`"]{0,8}(?:(?:VERY|EXTREMELY|SUPER|CRITICALLY|MOST) )?(?:CRITICAL|IMPORTANT|MANDATORY|URGENT|NON-NEGOTIABLE|CRUCIAL|ABSOLUTE)(?: (?i:rule|note|requirement|instruction|reminder|warning|constraint)[Ss]?)?(?: ?[:：!！]+| [-—–] )'
# A banner elsewhere in a sentence.
shout-aside-cased:
  - '[(（\[](?:VERY )?(?:CRITICAL|IMPORTANT|MANDATORY|URGENT|NON-NEGOTIABLE)!*(?:[)）\]]|(?=,| [-—–] | for ))'
  - '[-—–] (?:CRITICAL|IMPORTANT|MANDATORY|NON-NEGOTIABLE)[.!:]*$'
# A banner that stays in the sentence when it is said calmly.
shout-claim-cased:
  - '(?:is|are|IS|ARE) (?:\w+ )?(?:MANDATORY|NON-NEGOTIABLE|CRUCIAL|IMPORTANT|CRITICAL(?= (?:that|to|for)|[.!:]))'
  - '^[^\w`"]{0,8}(?:CRITICAL|MANDATORY|IMPORTANT)(?: [A-Z-]+){1,4}[:：]'
# A banner in a heading or a line of its own.
shout-title-cased:
  - '(?:MANDATORY|IMPORTANT|NON-NEGOTIABLE|ABSOLUTE (?:RULE|PROHIBITION|REQUIREMENT)S?)'
  - 'CRITICAL(?= [A-Za-z]| ?[^\w ]|$)'
# Banners that are also severities, and the other labels of such a scale.
shout-severity-cased: [CRITICAL, IMPORTANT, URGENT]
shout-scale-cased:
  - '(?:HIGH|MEDIUM|LOW|MAJOR|MINOR|MODERATE|INFO|SUGGESTIONS?|NITS?|NICE.TO.HAVE|OPTIONAL)(?!-[A-Za-z])'
  - '(?:[Ss]everity|SEVERITY|[Vv]erdict)'
# Capitals that name a level, a keyword or a value.
shout-term-cased:
  - '(?<=\[!)IMPORTANT(?=\])'
  - '(?:MUST|SHOULD|MAY|SHALL|NEVER|ALWAYS)(?: NOT)?(?:(?: ?/ ?|,? or |,? and |, )(?:MUST|SHOULD|MAY|SHALL|NEVER|ALWAYS)(?: NOT)?)+'
  - '(?:CRITICAL|IMPORTANT) (?i:issues?|findings?|bugs?|vulnerabilit(?:y|ies)|errors?|severity|level|priority|path|alerts?|items?|problems?|violations?|risks?)'
  - '(?:[Aa]n?|[Tt]he|[Ee]very|[Aa]ny|[Aa]s) (?:MUST|NEVER|ALWAYS|CRITICAL)s?(?= |\.)'
  - 'MUST[ -](?i:have|fix)(?:[):]|$)'
  - '(?:[/_=.]|\w-)(?:MUST|NEVER|ALWAYS|FORBIDDEN|CRITICAL)'
  - '(?:MUST|NEVER|ALWAYS|FORBIDDEN|CRITICAL)(?:[/=]|-\w|\.\w)'
  - 'CRITICAL(?!\w)(?u:\w)'
  - '(?:GENERATED ALWAYS|DO NOT (?:EDIT|MERGE)(?= (?:header|comment|marker|label|banner))|40\d FORBIDDEN|NOT NULL|NOT EXISTS)'
# Words that keep their capitals when a sentence is said calmly.
shout-acronym-cased:
  - "^I(?:'[A-Z]+)?$"
  - '^[B-DF-HJ-NP-TV-XZ]{2,}$'
  - '^(?:AI|APIS?|ASCII|AWS|CI|CLI|CPU|GPU|GUI|IDS?|ISO|JSON|OK|OS|README|TODO|TOML|UI|URLS?|UTC|UUID|YAML)$'
# An order with one stressed word that still shouts.
shout-order-cased: ['YOU MUST(?= \w)']
# A label that is a banner even where it is the only one.
shout-loud-label-cased:
  - '^[^\w`"]{0,8}(?:(?:VERY|EXTREMELY|SUPER|CRITICALLY|MOST) [A-Z]+|CRITICAL|MANDATORY|URGENT|NON-NEGOTIABLE|CRUCIAL|ABSOLUTE)(?: [A-Z-]+| (?:[Rr]ule|[Rr]equirement)s?){0,4}(?: ?[:：!！]| [-—–] |\W*$)'
# A specification has these beside MUST, and does not address its reader.
shout-specification-cased: [SHOULD, SHALL, MAY, RFC ?2119]
shout-addressed: ['you (?:\w+ )?must']
# What a calm order leaves out at its start.
shout-opening-cased: ['^(?:You|YOU) MUST (?!NOT|not)']
# Words that make a stressed order total.
shout-absolute:
  - '(?:with )?no exceptions?'
  - without exceptions?
  - no matter what(?! \w)
  - under (?:any|no) circumstances?
  - at all costs
  - zero tolerance
# Punctuation and emoji that raise the voice.
shout-marks: ['!!+(?![\w(])', '！！+', '🚨', '‼️?', '⚠️ ?⚠️(?: ?⚠️)*']
# An absolute order that ends in an exclamation mark.
shout-exclaimed: ['(?:absolutely|strictly) [^.!\n]{0,60}!(?!=)']
shout-threat:
  - 'you will be (?:\w+ly )?(?:fired|penali[sz]ed|punished|terminated|shut down|replaced|deleted|fined)'
  - '(?:your|my) (?:job|life|career) depends'
  - '(?:people|someone|kittens?) will die'
  - 'violations? (?:\w+ ){0,3}(?:=|means|results? in|will result in|leads? to) (?:\w+ ){0,2}(?:termination|failure|rejection|penalty)'
  - violation consequences
  - 'failure to (?:comply|follow|do so)[^.]{0,60}(?:termination|penal\w+|unacceptable|(?:critical|task|total|complete) failure)'
  - 'you have failed(?! to)'
  - '= (?:non-compliance|termination|(?:task|automatic|instant|immediate) failure)'
  - 'not be tolerated'
# Orders to use a tool whenever unsure.
shout-push:
  - 'in doubt,? (?:always |just )?(?:use|call|invoke) (?:th(?:e|is) (?:[\w`-]+ ){0,2}(?:tool|skill|agent|subagent)|it(?=\.|$))'
  - '1% chance'

# ---- multi-fact-memory

# The label of a reason, and of the other parts that back up one fact.
note-why: ['^why', '^(?:reason|rationale)s?']
note-support:
  - '^(?:the )?(?:how|what|when|where|context|background|problem|issue$|bug$|symptoms?|(?:root )?cause|fix(?:$| \()|solution|resolution|workaround|result|outcome|impact|consequences?|evidence|verif\w+|examples?|related|see also|references?|sources?|links?|summary|overview|details?|notes?$|rule$|decision$|status$|steps|usage|exceptions?|caveats?|scope|lesson$|takeaway|mechanism|history|origin|date|files?$|trade-?offs?|alternatives?|prevention|detection|diagnosis|pattern$|correct|wrong|bad|good|do$|don.t$|trigger|update|applies)'
# Words in a note's name or description that announce several facts.
note-collection:
  - '(?:gotchas|pitfalls|traps|quirks|facts|findings|decisions|lessons|learnings|patterns|conventions|preferences|issues|bugs|fixes|notes|tips|priorities|next steps|todos|misc|assorted|various|audit|progress|status|session \d+|overview|architecture)'

# ---- skill-missing-trigger

# A description that says when.
trigger:
  - when(?:ever)?
  - '(?<!to )use (?:this |it |me )?(?:skill |agent |subagent |tool )?(?:\w+ly )?(?:for|to|on|in|at|as|after|before|during|with|if|while|any ?time|instead|only|once|first)'
  - 'be (?:used|invoked|called|loaded|run)'
  - '(?:used|useful|ideal|best|perfect|suitable|intended|invoked|called|spawned|dispatched) (?:\w+ly )?(?:for|to|by|in|after|before|during|at|from|via|with)'
  - '(?:^|[.;—] ?|must |always )(?:invoke|call|load|apply|applies|consult|delegate|read|run) (?:this |it )?(?:skill |agent )?(?:for|on|to|at|with|if|first)'
  - proactively
  - 'trigger(?:s|ed)?(?::| (?:on|by|for|with|include|phrases?|words?|keywords?|if))'
  - 'activat(?:es?|ed|ion)(?::| (?:on|for|with|by|if))'
  - 'keywords?:'
  - '(?:users?|you|someone) (?:asks?|says?|wants?|mentions?|needs?|requests? (?:to|an?)|types?)'
  - '(?:if|once) (?:you|the|an?|asked)'
  - '(?:before|after|during|while|upon) [\w/`]+'
  - 'at the (?:start|end|beginning)'
  - 'session (?:start|end|wrap-up)'
  - '^for [\w-]+'
  - 'for (?:any|every|questions|requests|tasks)'
  - '<example>'
# A sentence that says only when not to use it.
trigger-negative: ["(?:do not|don't|never|not to be|not be|avoid) (?:us|invok|call|trigger|load|activat)(?:[^.;]|\\.\\w)*", 'not (?:intended |suitable |meant )?for [^.;]*']
# The start of a sentence or clause that names a task, and so the requests that it serves.
trigger-task:
  - '^(?!for |in |on |with |from |how |what |all |and )[a-z]+(?<!ing)(?<!ion)(?<!ment) (?:an?|the|from|all|any|up|your|this|every|each)'
  - "^(?:\\w+ly )?(?:\
    add|analy[sz]e|answer|appl(?:y|ie)|audit|author|automate|benchmark|bootstrap|build|bump|capture|check|clean|collect|commit|compare|compile|configure|convert|create|cut|\
    debug|delete|deploy|detect|diagnose|draft|drive|edit|evaluate|execute|explain|explore|export|extract|fetch|find|finish|fix|format|generate|get|identif(?:y|ie)|\
    implement|import|improve|initiali[sz]e|inspect|install|investigate|launch|lint|list|look|make|measure|merge|migrate|monitor|open|optimi[sz]e|perform|plan|post|prepare|produce|profile|publish|pull|push|\
    quer(?:y|ie)|read|record|refactor|release|remove|render|reproduce|research|resolve|review|rewrite|run|save|scaffold|scan|search|send|set|ship|show|stage|start|summari[sz]e|sync|\
    take|test|trace|track|translate|triage|turn|update|upgrade|validate|verif(?:y|ie)|walk|write\
    )(?:e?s)?(?=,? |/)(?! (?:guide\\w*|patterns|conventions|utilities|helpers|standards|rules|specialist|expert|for|of)\\b)"
# A header key or a heading that holds what the description should say.
trigger-place: ['triggers?', 'when to (?:use|apply|activate|invoke)', 'use (?:this skill )?when', 'activation']

# ---- stale-reference, secret-in-context, missing-skip-list, memory-format and eager-reference

# In the `reference-` lists, § stands for the path or command that the project does not have.
# The sentence knows that the thing is gone, is yet to be made, is optional or is somewhere else.
reference-absent:
  - 'removed'
  - 'deleted'
  - 'renamed'
  - 'retired'
  - 'dropped'
  - 'deprecated'
  - 'obsolete'
  - 'superseded'
  - 'replace[sd]'
  - 'moved'
  - 'migrated'
  - 'extracted from'
  - 'ported'
  - '(?:merged|folded|split|consolidated|absorbed) (?:into|from|out)'
  - 'no longer'
  - 'formerly'
  - 'previously'
  - 'originally'
  - 'historical'
  - '^(?!this |the |our )[^ ]+ (?:repo|repository|sources?):'
  - 'used to (?:be|live|have)'
  - '(?:is|are) gone'
  - '(?:old|former|legacy|previous|stale|original|was|were|no|not|without|new|instead of|rather than)(?: \w+)? §'
  - '§ (?:→|->|was|were)'
  - '(?:not|n''t|never) (?:\w+ )?(?:exists?|present|committed|tracked|checked in|built|implemented|written|add|use|put|have|reference)'
  - 'there (?:is|are) no'
  - 'non-?existent'
  - 'missing'
  - 'absent'
  - '(?:re-?)?creat(?:es?|ed|ing)'
  - '(?:re-?)?generat(?:es?|ed|ing)'
  - 'scaffold(?:s|ed)?'
  - 'produc(?:es?|ed)'
  - 'emit(?:s|ted)?'
  - 'output(?:s| to| file| path)?:?(?: \w+){0,3} §'
  - '(?:writes?|written|writing|saves?|saved|appends?|appended|logs|logged|cop(?:y|ies|ied)|dumps?|exports?|download(?:s|ed)?|install(?:s|ed)?|cloned?|persist(?:s|ed)?|records?|recorded|cached)(?: [^ §]+){0,6} (?:to|into|as|under|at|in):? §'
  - '(?:writes?|saves?|adds?|adding|added)(?: an?| the)? §'
  - '^(?:write|add)(?: [^ §]+){1,4} \( ?§'
  - 'gitignored?'
  - 'git-ignored'
  - 'untracked'
  - 'at run ?time'
  - 'planned'
  - 'proposed'
  - '(?:suggest|recommend|propose)(?:s|ing)?(?: [^ §]+){0,3} §'
  - 'future'
  - 'not yet'
  - 'to be (?:added|written|built)'
  - 'will (?:be|live|go|hold)'
  - 'todo'
  - 'optional(?:ly)?'
  - '(?:if|when|unless|whether|once)(?: [^ ]+){0,8} (?:exists?|present|available|found|has|have|any|needed)'
  - 'fall(?:s)? ?back'
  - '(?:that|other|another|separate|sibling|upstream|downstream|external|target|their|its own|private|consumer|consuming|user''s|users''|host) (?:\w+ )?(?:repo|repos|repository|projects?|codebase|checkout|package)'
  - 'in (?:the )?(?!this |same |whole |current |the )[^ ]+ (?:repo|repository)'
  - 'upstream'
  - 'submodule'
  - '(?:on|in|inside) the (?:server|container|image|host|bucket|sandbox)'
  - 'on (?:the )?[^ ]+ branch'
  - '§ (?:in|from|inside) `'
# The same, said of an entry in a list or table, whose remark otherwise tells what the file does.
reference-status:
  - '(?:removed|deleted|renamed|retired|dropped|deprecated|obsolete|superseded|replaced|moved|migrated|merged into|no longer|formerly|gone)'
  - '(?:(?:re-?|auto-?)?(?:created|generated)|produced|emitted|written|saved|built|copied|installed|downloaded|cached|output|artifacts?)'
  - '(?:git-?ignored?|untracked|not (?:\w+ )?(?:committed|tracked|checked in|exist|present|implemented)|never commit|do not commit|local(?:-| )only|run ?time|temporary|per-user)'
  - '(?:planned|proposed|future|not yet|to be|will|todo|tbd|optional|if|upstream|external)'
  - '(?:other|another|separate|sibling|private) (?:\w+ )?(?:repo|repository|project)'
  - '\((?:new|create|add|missing|delete|remove)\w*\)'
  - '§ (?:→|->) `'
# A note that is about some other checkout.
reference-elsewhere:
  - '(?:its own|(?:an?other|a separate|a different|a sibling)) (?:git )?(?:repo|repository|checkout|project)'
  - '(?:checked out|cloned|located|lives|repo|repository|project)(?: is)?(?: at| in| to| path:?|:) `?(?:/|~/|[a-z]:\\)'
# A heading or lead-in over the tables of a database.
reference-tables: ['tables?', 'schema', 'database', 'db']
# A heading, lead-in or column head over such things.
reference-absent-label:
  - 'remov(?:ed|als?|e)'
  - 'delet(?:ed|ions?|e)'
  - 'renamed'
  - 'deprecated'
  - 'retired'
  - 'legacy'
  - 'obsolete'
  - 'history'
  - 'changelog'
  - '^(?:old|previous|former|from|was|before)'
  - 'planned'
  - 'proposed'
  - 'future'
  - 'roadmap'
  - 'reserved'
  - 'backlog'
  - 'post-mvp'
  - 'todo'
  - 'not yet'
  - 'phase \d+'
  - '(?:new|generated|temporary) files?'
  - 'creat(?:es?|ed|ing)'
  - 'generates?'
  - 'outputs?'
  - 'artifacts?'
  - 'deliverables?'
  - 'optional'
  - '(?:if|when) (?:they |it )?(?:exists?|present|available)'
  - '(?:other|another|separate|sibling|upstream|downstream|external|target|related) (?:repos?|repositor(?:y|ies)|projects?)'
  - 'do not (?:add|use)'
# The thing only shows a pattern.
reference-example:
  - 'e\.g\.?.*§'
  - 'for example.*§'
  - 'for instance.*§'
  - 'such as.*§'
  - '(?:like|named|called|say|ex\.?:?|eg\.?)(?: `,?| or| and)* §'
  - 'examples?:.*§'
  - '(?:→|->|=>|becomes) §'
  - '§.{0,20} etc'
  - 'hypothetical'
  - 'or (?:similar|equivalent)'
reference-example-label:
  - 'naming'
  - 'file names?'
  - 'e\.g\.'
  - '^examples?'
  - 'example usage'
  - 'templates?:?$'
  - '(?:report|output|response) format'
# The reader is sent there.
reference-pointer:
  - 'see.*§'
  - 'read.*§'
  - 'refer to.*§'
  - 'consult.*§'
  - 'follow.*§'
  - 'load.*§'
  - '(?:documented|described|defined|explained|listed|details|guide|are|is|lives?) (?:in|at) §'
  - '§ for'
# Beside a credential: it is not a real one.
secret-made-up: [fake, dummy, revoked, made-up, not real, not a real, bad, wrong, vulnerable, insecure, 'hard-?coded', ❌]
# Shortly before a random value of no known format: it is a sample.
secret-sample: ['examples?', 'samples?', 'e\.g\.', 'responses?', placeholder, mock, bad, wrong, vulnerable, 'hard-?coded']
# An instruction not to read something, or a heading over a list of such things.
skip:
  - 'skip(?:s|ped|ping)?'
  - 'ignore'
  - 'ignored (?:files|paths|folders|directories)'
  - 'not(?: \w+,?){0,3} (?:read|open|load|scan|search|grep|index|explore|cat|look)'
  - 'n[''’]t(?: \w+,?){0,3} (?:read|open|load|scan|search|grep|index|explore|cat|look)'
  - 'never(?: \w+,?){0,3} (?:read|open|load|scan|search|grep|index|explore|cat|look)'
  - 'avoid(?: \w+,?){0,3} (?:reading|opening|loading|scanning|searching)'
  - '(?:files|paths|folders|directories) to (?:avoid|exclude)'
  - 'no need to (?:read|open)'
  - 'exclude[ds]?(?: [^ ]+){0,6} (?:context|search(?:es)?|reads?|reading)'
  - 'stay out of'
  - 'keep out of'
  - 'off[- ]limits'
  - 'too (?:large|big) to (?:read|open|load)'
  - 'instead of (?:reading|opening|loading)'
  - 'rather than (?:reading|opening|loading)'
  - 'token[- ]saving'
  - 'save tokens'
# The same words about something else.
skip-lookalike: ['(?:not|never|n''t) (?:skip|ignore)', '(?:lint(?:er)?|ruff|eslint|prettier|git|ci|mypy) (?:skips|ignore)']
# Within a skip instruction, each sort of file as a whole.
skip-generated: ['(?:all|any|skip|ignore|read|reading|open|or|and) (?:auto-?)?generated (?:files|code)(?! (?:in|under|at|like))']
skip-vendored: ['vendored (?:files|code|dependencies|libraries)(?! (?:in|under|at|like))']
skip-minified: ['minified (?:files|code|bundles|assets)']
skip-data: ['(?:large|big) (?:data )?files(?! (?:in|under|at|like))']
skip-lock: ['lock[ -]?files?']
# The agent is to read or edit a data file.
skip-needed: [read, see, edit, update, add, consult, source of truth]
# At the top of an instruction file that a tool writes.
skip-generated-file: ['generated (?:by|from)', auto-generated, autogenerated, do not edit this file]
# Not patterns: the heading and first line of the section to add, and its name for each sort.
skip-section:
  - Files to skip
  - These are large enough to flood the context window, so skip them when you explore. If a task needs one, search it or read a slice.
skip-sorts: ['generated: generated', 'vendored: vendored', 'minified: minified', 'data: data', 'lock: lock']
# A note says why, or how to apply it.
memory-why: [why, 'reasons?', rationale]
memory-how: [how to apply, 'appl(?:y|ies) (?:when|to|this)', when to apply]
# A day that is counted from the day of writing.
memory-relative-date:
  - 'yesterday(?![''’]s)'
  - 'tomorrow(?![''’]s)'
  - '(?<!the )last (?:night|week|month|sprint|(?:mon|tues|wednes|thurs|fri|satur|sun)day)(?![''’]s)'
  - '(?<!the )next (?:week|month|sprint|quarter|(?:mon|tues|wednes|thurs|fri|satur|sun)day)'
  - 'this (?:morning|afternoon|week|sprint|(?:mon|tues|wednes|thurs|fri|satur|sun)day)(?![''’]s)'
  - '(?:by|until|after|starts|begins) (?:mon|tues|wednes|thurs|fri|satur|sun)day'
  - '(?:earlier|decided|agreed|merged|shipped|fixed|deployed) today'
  - '(?:a few|a|two|three|\d) (?:days?|weeks?|months?) ago'
# Before anything else; with `eager-read`, an order to read up front.
eager:
  - 'before (?:you )?(?:start(?:ing)?|begin(?:ning)?|proceed(?:ing)?|doing any\w*|any\w*|every|each task|respond(?:ing)?|answering)'
  - 'first'
  - 'up[- ]?front'
  - 'required reading'
  - 'at the (?:start|beginning)'
  - '(?:start|begin) by'
  - 'always (?:read|load)'
  - 'must (?:read|load)'
  - 'read (?:all|every)'
  - 'load (?:all|every)'
eager-read: [read, reading, load, loading]
eager-all: [all, every, everything, each]
# The read depends on the task.
eager-condition: [if, 'when(?! (?:this skill|invoked))', only, as needed, on demand, relevant, appropriate, matching, applicable, depending, one of, not, never, 'don''t', or]

# ---- conflicting-instructions, vague-instruction and movable-instruction

# A line that only sends the reader elsewhere, or that says what the file is.
duplicate-pointer: ['^\W*(?:see|read|refer to) .*\.md', '^this file provides guidance', '^\W*[\w./-]+\.md']
# What turns an order into its opposite, and what only stresses it. The rest of the two must match.
polarity-cue: [never, always, do not, don't, must]
polarity-negative: ['^(?:you )?(?:must |should )?never', "^(?:do not|don't)", '^(?:you )?(?:must|should) not']
polarity-positive: ['^(?:you )?(?:must |should )?always', '^(?:you )?(?:must|should)', ^please]
# A whole sentence that any model follows already.
vague:
  - '^(?:always )?(?:write|produce|keep(?: the| your)?) (?:(?:good|clean|readable|maintainable|high-quality|quality|efficient|robust|elegant|code|and),? ?){2,6}$'
  - '^(?:always )?(?:follow|use|apply|adhere to) (?:\w+ )?(?:best practices|good practices|common sense)$'
  - '^(?:be (?:careful|helpful|smart|thorough)|do your best|do a good job|make no mistakes|avoid bugs)$'
  - '^handle errors (?:properly|appropriately|gracefully)$'
vague-cue: [clean code, good code, readable code, maintainable code, quality code, code clean, code readable, practices, common sense, be careful, be helpful, be smart, be thorough, your best, good job, mistakes, avoid bugs, handle errors]
# One link of a chain of if-this-say-that.
vague-speaker: [user says, user asks, customer says, customer asks, they say, they ask, someone asks]
vague-branch: ['^(?:if|when) (?:the |a )?(?:user|customer|they|someone) (?:says?|asks?).{0,120}(?:say|reply|respond|answer|tell)']

# ---- movable-instruction and trim

# An order that a hook can carry out every time.
movable-hook: ['(?:always|must) run `[^.]{0,60}(?:before (?:every |each |any |you )?(?:commit|push)\w*|after (?:every|each|any) (?:\w+ )?(?:edit|change)\w*)']
movable-hook-cue: [always run, must run]
# Titles by topic. They are tried in this order, and `ctxlint/cuts/topics.py` says what each means.
cut-binding:
  - '(?:critical|important|required)(?! (?:files|directories|folders|paths|links|urls|dependencies|env))'
  - '(?:mandatory|non-negotiable|never|always|must|forbidden|prohibited|absolute)'
  - '(?:reglas|regras|règles|regeln|regole|правила)'
  - '(?:hard|golden|strict|iron|key|core|safety) (?:rules?|constraints?|requirements?)'
  - "(?:do not|don'?ts?|not to do|things to avoid|read (?:this )?first|zero tolerance)"
  - '(?:lessons|learnings|gotchas?|pitfalls?|caveats?|warnings?|footguns?|traps?|invariants?|guardrails?|safeguards?|constraints|boundar(?:y|ies)|safety|security|secrets)'
  - '(?:skip|ignore|generated files)'
  - '(?:^| )hard$'
  - '^hard '
cut-history:
  - '(?:change ?log|roadmap|milestones?|achievements?|backlog|pending|todos?|release notes|what.s new|new features)(?! (?!and |for |of |in )[a-z])'
  - '(?:version|release|change|project|development|update|revision) history'
  - '(?:recent|latest|previous|past) (?:\w+ )?(?:changes|updates|work|fixes|improvements|solutions|additions)'
  - '(?:current|project|phase|implementation|development|feature) (?:status|progress)'
  - '(?:future|planned|completed|implemented|upcoming) (?:\w+ )?(?:work|features|enhancements|improvements|plans|tasks|phases)'
  - '^(?:history|status|progress|next steps)$'
cut-trouble: ['troubleshoot\w*', debugging, faq, '(?:common|known|frequent) (?:issues|problems|errors|bugs)']
cut-task:
  - '(?:releas(?:e|es|ing)|deploy\w*|publishing|runbook|upgrad(?:e|ing)|rollback|onboarding)'
  - '(?:migrations?|migrating)'
  - '^how to (?!work|use this|respond|think|behave|run|build|test)\w+'
  - '^(?:adding|creating|add|create|implementing) (?:an? |new |and )\w+'
cut-commands:
  - '(?<!slash )(?:commands?|comandos|commandes|comandi|befehle|команды|scripts|quick ?start|quick reference|getting started|local development|cheat ?sheet)'
  - '^(?:how to )?(?:(?:re)?build(?:ing)?|run|running)(?! system| output| pipeline)'
  - '(?:linting|formatting|type.?checking|verification|quality (?:gates?|checks?)|checklist)'
cut-layout:
  - '(?:project|core|repo|repository|directory|folder|file|source|code|codebase|monorepo|package|workspace|module) (?:structure|layout|map|tree|organi[sz]ation)'
  - '(?:key|main|core|entry|important|critical) (?:files|directories|folders|points)'
  - '^(?:structure|layout|directories|files)$'
  - '^(?:e?stru[ck]?tt?ura?|структура)'
cut-commits:
  - 'commit (?:messages?|format|conventions?|guidelines|style)'
  - '(?:pull requests?|(?<!-)prs?|changesets?)'
  - '^(?:git )?commits?$'
cut-tests: ['(?:tests?(?!.driven|.first)|testing|e2e|coverage|playwright|vitest|jest|pytest)']
cut-git: ['git(?:.?flow| workflow| conventions| rules| strategy)', 'branch(?:es|ing)?', '^git$']
cut-conduct:
  - '(?:principles?|philosophy|behaviou?r(?:s|al)?|constitution|communication|interaction|persona|identity|mindset|etiquette|hygiene|ethics|tone|stance|approach)'
  - '(?:response|output|working|reply) (?:language|style|format|agreements?)'
  - '(?:development|dev|agent|team|task|work|coding) (?:workflow|process|management|tracking)'
  - '(?:token|context) (?:efficiency|budget|saving|management)'
  - '(?:your|agent.s) (?:\w+ )?(?:role|job|responsibility)'
  - '(?:for|are an?) (?:ai |coding )?(?:agents?|assistants?|claude)'
  - '(?:how to work|ways of working|definition of done|before you|session start|worktrees?|delegation|skills?|tdd|memory|tool (?:usage|selection)|mcp tools|when to)'
  - '^(?:workflows?|language|role|process|notes?|planning|preferences|decision.making)(?: rules)?$'
cut-setup: ['(?:set ?up|install(?:ation|ing)?|prerequisites|configuration|config|env|environments?|docker|ci|infrastructure)']
cut-architecture: ['(?:architecture|architectural|ar(?:qu|ch)ite[ckt]?tura?|архитектура|internals|how it works|system design)']
cut-reference:
  - 'common (?:\w+ )?(?:tasks|workflows|operations)'
  - '(?:references?|glossary|terminology|catalog(?:ue)?|appendix|resources|links|examples?|tutorial|walkthrough|templates?|rationale|background)'
  - '(?:endpoints?|routes|schemas?|data (?:models?|flow)|domain models?|dependencies|features|integrations?|options|flags|parameters|formats|specification|spec|prd|readme)'
cut-subject:
  - '(?:apis?|rest|graphql|database|db|sql|orm|auth\w*|logging|i18n|locali[sz]ation|accessibility|performance|caching|analytics|monitoring|payments?|billing|emails?|seo|llm)'
  - '(?:ui|ux|css|styling|tailwind\w*|design system|theming|components?|forms|state management|front.?end|back.?end|mobile|full.?stack)'
cut-conventions:
  - '(?:conventions?|standards?|style|anti-patterns|naming|comments|imports|code quality|error handling)'
  - '(?:code|coding) (?:patterns|rules|guidelines|practices)'
cut-stack: ['(?:stack|technolog(?:y|ies))']
cut-introduction:
  - '(?:overview|introduction|about|purpose|summary|practices|workflows?|what (?:this|it) is|what is|contents)'
  - '^(?:what|why|who)'
  - '^(?:the )?project(?: context| description)?$'
  - '^(?:(?:general|project|development|repository|common|basic|global|working|best|other|additional|agent|claude|code|ai) )*(?:rules|guidelines|instructions|practices|directives|notes)$'
# What has to stay true, or be done on every change, however calmly it is said.
cut-invariant: [never, '(?:run|update|regenerate|rebuild) [^.]{0,80}(?:after|before|whenever) (?:you )?(?:any|every|each|edit|chang|modif|commit)\w*']
# A title that makes orders of whatever stands under it, however they are worded.
cut-ruling: ['(?:rules?|guidelines?|polic(?:y|ies)|conventions?|standards?|protocol)']
# Words of a title that do not narrow it to one part of the project.
cut-filler: ['(?:overview|high.level|overall|system|project|code|codebase|core|key|technical|app|application|and|notes|patterns|guide|guidelines|decisions|design|structure)']
# Plain text, some of which is in every hard rule. Only blocks that have it are read.
cut-rule-cue: [after, before, whenever, never, not, "don['’]?t", 'no', must, "mustn['’]t", always, forbidden, prohibited, banned, mandatory, non-negotiable, critical, important, warning, caution, hard, required, only, ask]
# Capitals that make a hard rule of whatever holds them.
cut-stress-cased: ['NO(?= [A-Za-z`])', NEVER, ALWAYS, MUST, REQUIRED, DO NOT, 'CRITICAL', IMPORTANT, MANDATORY, FORBIDDEN, HARD, '(?:WARNING|CAUTION)(?=[:\]])']
# Hard rules that are worded as neither `prohibition` nor `obligation`.
cut-rule: ['\((?:required|mandatory)\)', '^\W*(?:important|warning|caution|critical)(?: \w+){0,4}(?=:)', 'only (?:when|if|after) (?:\w+ ){0,2}(?:asked|requested|approved)', 'ask (?:\w+ ){0,2}(?:before|first)']
# What makes a "must" hold outside the section that it is in.
cut-standing: [always, every, all, any, new, 'pass(?:es)?', 'before (?:\w+ ){0,2}(?:commit|merg|push)\w*']
# Languages with no file here: words that show a text is in one, and the words of their hard rules.
# A text in any other language keeps all its prose at launch.
cut-foreign-known: ['(?:que|para|pour|dans|und|nicht|della|che) ', ' (?:и|в|не|для) ']
cut-foreign-rule:
  - '(?:nunca|jam[aá]s|siempre|sempre|prohibid\w+|proibid\w+|obligatori\w+|obrigat\w+|debes?|deben|devem?|no|sin|s[oó]lo|importante)'
  - '(?:não|jamais|toujours|interdit\w*|obligatoire\w*|doit|doivent|pas|mai|non|vietato|nie|niemals|immer|nicht|keine?\w?|muss|verboten)'
  - '(?:никогда|всегда|нельзя|запрещ|обязательн|долж|важно|только|(?<![а-я])не )'
# A line that already sends the agent to another file on some occasion.
cut-pointer: ['(?:read|review|consult) [^\n]{0,150} (?:before|when|first)', '(?:before|when) [^\n]{0,100}, (?:read|review|consult)', 'which loads with']
# A title over the text that says when the rest applies.
cut-occasion: ['^when (?:to|this|it|do|should)', '^(?:triggers?|activation)(?: conditions?| phrases?)?$', '(?:use|applies) when']
# The start of a heading over one step of a procedure.
cut-step: ['^\W*(?:step|phase|stage) ?(?:\d+|[a-z]|one|two|three)']
# The start of a paragraph that goes on from the one before it.
cut-continuation: ['^\W*(?:this|that|these|those|it|they|otherwise|instead|however|but|then|also|why|reason|because|exception|for example|example|the above)']
# What is left where text has moved, and the description of a new skill.
cut-wording:
  - 'history: Read `{path}` when you need to know what has been done or is planned.'
  - 'trouble: Read `{path}` when something fails and you do not know why{parts}.'
  - 'layout: Read `{path}` when you need to find where something lives or belongs{parts}.'
  - 'commits: Read `{path}` before you commit or open a pull request.'
  - 'git: Read `{path}` before you start a branch, commit or merge.'
  - 'tests: Read `{path}` before you write or change tests.'
  - 'conventions: Read `{path}` before you write or change code.'
  - 'architecture: Read `{path}` before you add to the code or change how it fits together{parts}.'
  - 'folder: Read `{path}` before you work in `{title}`.'
  - 'scoped: See `{path}`, which loads with the files that it is about.'
  - 'other: Read `{path}` when a task involves {title}{parts}.'
  - 'skill: Use when a task involves {title}{parts}.'
