# The library calls whose result changes by itself. A call is named as it is imported; `.name` is
# a method of anything that is not the project's own.
- what: the clock {}
  is-clock: true
  kind: volatile
  changes: request
  calls: [
    datetime.datetime.now, datetime.datetime.utcnow, datetime.datetime.today, time.time,
    time.time_ns, time.monotonic, time.perf_counter, django.utils.timezone.now, pendulum.now,
    arrow.now, arrow.utcnow, pandas.Timestamp.now, pandas.Timestamp.utcnow,
    homeassistant.util.dt.now, homeassistant.util.dt.utcnow, discord.utils.utcnow,
  ]
# Given a time, each of these only shows it in another form.
- what: the clock {}
  is-clock: true
  kind: volatile
  changes: request
  most-arguments: 0
  calls: [time.ctime, time.asctime, time.localtime, time.gmtime, django.utils.timezone.localtime]
- what: the clock {}
  is-clock: true
  kind: volatile
  changes: request
  most-arguments: 1
  calls: [time.strftime]
- what: the date {}
  is-clock: true
  kind: volatile
  changes: day
  calls: [datetime.date.today, django.utils.timezone.localdate, pendulum.today]
- what: the random value {}
  kind: volatile
  changes: request
  calls: [
    uuid.uuid1, uuid.uuid4, uuid.uuid6, uuid.uuid7, shortuuid.uuid, nanoid.generate, ulid.ULID,
    ulid.new, secrets.token_hex, secrets.token_urlsafe, secrets.token_bytes, secrets.choice,
    secrets.randbelow, os.urandom, random.random, random.randint, random.randrange,
    random.uniform, random.choice, random.choices, random.sample, random.getrandbits,
    numpy.random.choice, numpy.random.randint, tempfile.mkdtemp, tempfile.TemporaryDirectory,
  ]
- what: the reading {}
  kind: volatile
  changes: request
  calls: [psutil.cpu_percent, os.getloadavg]
- what: "{}"
  kind: volatile
  changes: process
  calls: [os.getpid, threading.get_ident, hash, id]
- what: the directory order of {}
  kind: order
  changes: deploy
  sortable: true
  calls: [os.listdir, glob.glob, glob.iglob, .glob, .rglob, .iterdir]
- what: the directory order of {}
  kind: order
  changes: deploy
  calls: [os.scandir, os.walk]
- what: the order of completion in {}
  kind: order
  changes: request
  calls: [asyncio.as_completed, concurrent.futures.as_completed, .imap_unordered]
- what: the server's order in {}
  kind: order
  changes: deploy
  calls: [
    langchain_mcp_adapters.tools.load_mcp_tools, .list_tools, .list_tools_sync, .smembers,
    langchain_mcp_adapters.client.MultiServerMCPClient.get_tools,
  ]
