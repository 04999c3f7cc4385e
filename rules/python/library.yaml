# What library calls do to a value. A call is named as it is imported; `.name` is a method of
# anything that is not the project's own. Any other call is opaque: its result depends on its
# arguments, and shows none of them.

# These hand a value on.
same: [
  iter, tqdm.tqdm, tqdm.auto.tqdm, asyncio.run, asyncio.wait_for, asyncio.create_task,
  asyncio.ensure_future, asyncio.shield, types.MappingProxyType, dataclasses.asdict,
  vars, .result, .model_dump, ._asdict, .with_config, .with_retry,
]
revise: [dataclasses.replace, attrs.evolve, attr.evolve, copy.replace, ._replace]
gather: [asyncio.gather]
clone: [copy.copy, copy.deepcopy, .copy, .model_copy]
cast: [typing.cast, typing_extensions.cast]
get: [.get, .pop, .setdefault]
getattr: [getattr]
next: [next]
super: [super]
setting: [os.getenv, os.environ.get, decouple.config]
default: [dataclasses.field, pydantic.Field, pydantic.PrivateAttr, attrs.field, attr.ib]
partial: [functools.partial]
# These call the function among their arguments, with the arguments that follow it.
defer: [
  asyncio.to_thread, anyio.to_thread.run_sync, starlette.concurrency.run_in_threadpool,
  fastapi.concurrency.run_in_threadpool, .run_in_executor, .submit, .async_add_executor_job,
]
wrap: [
  asgiref.sync.sync_to_async, asgiref.sync.async_to_sync, staticmethod, functools.cache,
  agents.function_tool, langchain_core.tools.tool, langchain.tools.tool, pydantic_ai.Tool,
  google.adk.tools.FunctionTool,
]

# Containers.
copy: [list, tuple, .keys, dict.fromkeys, .tolist, .fetchall, .all, .scalars]
dict: [dict, collections.OrderedDict, collections.ChainMap, types.SimpleNamespace]
set: [set, frozenset]
sorted: [sorted]
reversed: [reversed]
deque: [collections.deque]
defaultdict: [collections.defaultdict]
items: [.items]
values: [.values]
enumerate: [enumerate]
zip: [zip]
chain: [itertools.chain]
filter: [filter]
map: [map]
range: [range]
shuffle: [random.shuffle]
# These keep the newest messages.
window: [langchain_core.messages.trim_messages, langchain_core.messages.utils.trim_messages]

# Text.
text: [
  str, repr, format, textwrap.dedent, textwrap.indent, textwrap.fill, textwrap.shorten,
  inspect.cleandoc, html.escape, xml.sax.saxutils.escape, gettext.gettext, os.fspath,
  os.path.abspath, os.path.expanduser, os.path.realpath, os.path.normpath, markupsafe.Markup,
  .strip, .lstrip, .rstrip, .lower, .upper, .title, .capitalize, .removeprefix, .removesuffix,
  .encode, .decode, .getvalue, .resolve, .absolute, .expanduser, .as_posix,
]
number: [int, float, round, abs, divmod, max, min, sum]
join: [.join]
split: [.split, .partition, .rsplit, .splitlines]
replace: [.replace]
substitute: [re.sub, .sub]
buffer: [io.StringIO]
print: [print]
json: [json.dumps, ujson.dumps, simplejson.dumps]
dump: [yaml.dump, yaml.safe_dump, pprint.pformat, orjson.dumps]

# Templates.
template: [
  string.Template, jinja2.Template, homeassistant.helpers.template.Template, .from_string,
  .from_template, .Template,
]
template-file: [.get_template]
format: [.format, .format_map, .partial, .format_prompt]
dollars: [.substitute, .safe_substitute]
render: [.render, .render_async, .async_render]

# Files.
path: [pathlib.Path, pathlib.PurePath, os.path.join, .joinpath]
folder: [os.path.dirname]
sibling: [.with_name]
suffix: [.with_suffix]
open: [open, io.open, codecs.open, aiofiles.open, .open]
read: [.read, .read_text, .read_bytes]
load: [
  yaml.safe_load, yaml.load, yaml.full_load, json.load, json.loads, tomllib.load, tomllib.loads,
  tomli.load, tomli.loads, toml.load, toml.loads, omegaconf.OmegaConf.load,
]
# These return a command's output or a response, however large.
fetch: [subprocess.run, subprocess.check_output, subprocess.getoutput, requests.get, httpx.get]
