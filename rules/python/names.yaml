# What names suggest. A name can find a sink, or make a guess where flow cannot decide. It never
# decides what is followed. Each entry is a run of whole words: `user id` matches `current_user_id`
# and `userId`. With `$`, the name ends there.

# Sinks.
system: [
  system prompt, system message, system msg, system instruction, system instructions,
  system content, system text, system blocks, system context, sys prompt, sys msg, sys message,
]
# Which of those holds something other than the text that is sent.
not-system: [
  print, log, show, display, emit, notify, save, is, has, count, estimate, dump, preview, path, file,
  filename, id, name, tokens, length, len, hash, key, kwargs, type, mode, template, templates, role,
  idx, index, enabled, label, description, var, params,
]
# A call that makes its argument system text.
system-setter: [
  set system prompt, update system prompt, set system message, add system message,
  append to system message, append to system prompt, append instructions, update instructions,
]
# A function, file or variable in which a lone system message starts a prompt.
prompt-maker: [prompt, prompts, instruction, instructions, persona, preamble, system template]
# A keyword with which an agent is given part of its system text.
agent-text: [instruction$, instructions$, backstory$, persona$, additional context$]
# A function that returns the tools of a request.
tool-maker: [get tools$, build tools$, create tools$, make tools$, load tools$, to tools$]
# A method that runs an agent or a chain on a question.
running: [
  run$, run sync$, run streamed$, run stream$, arun$, invoke$, ainvoke$, stream$, astream$,
  send message$, send message async$,
]
# A decorator that makes a function's result system text for each request.
system-hook: [instructions$, system prompt$, dynamic prompt$]

# Entry points.
handler: [
  get$, post$, put$, patch$, route$, websocket$, api view$, event$, command$, message$,
  message handler$, on message$, on$, listen$, listener$, task$, shared task$, subscriber$,
]
tool: [tool$, tool plain$, function tool$, kernel function$]
cached: [cache$, lru cache$, cached$, cached property$, alru cache$, cache resource$, cache data$]

# Values whose origin is out of sight.
request: [
  user message$, user msg$, user input$, user query$, user question$, query$, question$, request id$,
  trace id$, message id$, turn id$, attachments, media,
]
question: [
  user message$, user msg$, user input$, user query$, user question$, user text$, query$, question$,
  query text$,
]
user: [
  user id, customer id, tenant id, session id, chat id, conversation id, thread id, run id, user name,
  username, user profile, user email, user role, user info, user context, user preferences, user$,
  customer$,
]
# A parameter in which a framework describes the turn to a hook.
turn: [event$, request$, req$, state$, turn$, message$, update$]
# A read of text that is picked for the turn, or that the agent's own work changes.
recall: [
  memory, memories, recall, recalled, retrieve, retrieved, retriever, retrieval, relevant, rag,
  similarity search, search results, vector search,
]
# A time that is out of sight.
now: [now$, current time$, current datetime$, current date time$, current timestamp$]
# A chat template's placeholder that a chain fills with what it has looked up.
retrieved: [context$, documents$, docs$, memories$, search results$, sources$]
live: [
  todo, todos, scratchpad, git status, token usage, context usage, tokens used, remaining, progress$,
  current state, entity states, iteration$, step count, turn count, current step, event stream,
  context summary, conversation summary,
]
# Any of those that is only about such state: where it is kept, or how it is to be used.
setting: [
  path$, paths$, dir$, directory$, folder$, root$, filename$, enabled$, config$, settings$, mode$,
  name$, url$, limit$, max, zone$, timezone$, tz$, instructions$, guidance$, guide$, rules$, tools$,
  template$, policy$, in progress$, language$, lang$, locale$, model$, workspace$, cwd$,
]
# A library's method that changes a file or store, and one that also returns a new count.
writing: [
  write, set$, hset$, setex$, put$, add$, upsert$, insert, update one$, save$, rpush$, lpush$, sadd$,
  add texts$, add documents$,
]
counting: [incr$, incrby$, hincrby$]
# A function that shows a time or an id in another form.
formatting: [
  format, strftime, isoformat, localize, localtime, gmtime, ctime, asctime, fromtimestamp, astimezone, b64encode, sha256,
  sha1, md5, hex, as local,
]

# A loop's list, of which each item sets up an agent or a prompt of its own.
setup: [
  agents, servers, configs, specs, personas, roles, skills, tools, models, providers, templates,
  prompts, members, experts, languages, variants, subagents,
]

# Histories.
history: [history$, messages$, msgs$, conversation$, transcript$, turns$, contents$, input items$]
# A list of the few items that are to be marked.
chosen: [indices, indexes, positions, targets, selected, last, recent, breakpoints, system]
tokens: [token, tokens]
# A function that replaces a history with a summary of it.
compacting: [
  compact, compaction, summarize, summarise, summarization, compress, compression, consolidate,
  consolidation, condense, condenser,
]
# Any other that cuts a history only once in a while.
occasional: [
  summary, recover, recovery, overflow, emergency, reset, archive, title, preview, fork, resume,
  restore, fallback, undo, rewind,
]
# A request that is made beside the main one.
errand: [subagent, cron, heartbeat, evaluate, classify, validate, verify, log, observer, test]
# Code that keeps a history within bounds, or that mends a cut.
bounding: [context management, trim, prune, truncate, truncation, max turns, max steps, max iterations]
repairing: [orphan, orphans, orphaned, dangling, unpaired, legal, sanitize, repair]
# An object that talks to a tool server.
connection: [client, session, conn, mcp, remote]
# A value whose keys the code or a file fixes.
fixed-order: [schema, schemas, example, examples, template, tool, tools, format, spec, parameters]
