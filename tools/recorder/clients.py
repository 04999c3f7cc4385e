"""How each client is pointed at the mock and made to answer one prompt."""

import json
import re
from collections.abc import Callable
from pathlib import Path
from typing import NamedTuple

from recorder import Json, RecordError, mock_api
from recorder.sandbox import Sandbox

KEY = "made-up-key"


class Launch(NamedTuple):
    arguments: list[str]
    env: dict[str, str]
    files: dict[str, str]  # The client's own settings.


def _claude(box: Sandbox, url: str, case: Json) -> Launch:
    env = {
        "ANTHROPIC_API_KEY": KEY,
        "ANTHROPIC_BASE_URL": url,
        "CLAUDE_CODE_DISABLE_NONESSENTIAL_TRAFFIC": "1",
    }
    return Launch(["-p", "hi"], env, {})


def _codex(box: Sandbox, url: str, case: Json) -> Launch:
    trust = "trusted" if case.get("trusted", True) else "untrusted"
    settings = (
        'model_provider = "mock"\ncheck_for_update_on_startup = false\n'
        f"{case.get('settings', '')}\n"
        "[analytics]\nenabled = false\n[features]\nplugins = false\n"
        f'[projects."{box.root}"]\ntrust_level = "{trust}"\n'
        f'[model_providers.mock]\nname = "mock"\nbase_url = "{url}/v1"\n'
        'env_key = "MOCK_KEY"\nwire_api = "responses"\n'
    )
    files = {"~/.codex/config.toml": settings}
    return Launch(["exec", "--skip-git-repo-check", "hi"], {"MOCK_KEY": KEY}, files)


def _gemini(box: Sandbox, url: str, case: Json) -> Launch:
    settings = {
        "security": {"auth": {"selectedType": "gemini-api-key"}},
        "privacy": {"usageStatisticsEnabled": False},
        "general": {"enableAutoUpdate": False, "enableAutoUpdateNotification": False},
    }
    files = {
        "~/.gemini/settings.json": json.dumps(settings | case.get("settings", {})),
        "~/.gemini/trustedFolders.json": json.dumps({str(box.root): "TRUST_FOLDER"}),
    }
    env = {"GEMINI_API_KEY": KEY, "GOOGLE_GEMINI_BASE_URL": url, "GEMINI_CLI_NO_RELAUNCH": "true"}
    # A named model spares the routing request that `auto` makes first.
    return Launch(["-m", "gemini-2.5-pro", "-p", "hi"], env, files)


def _opencode(box: Sandbox, url: str, case: Json) -> Launch:
    options = {"baseURL": f"{url}/v1", "apiKey": KEY}
    provider = {"npm": "@ai-sdk/anthropic", "options": options, "models": {"claude-mock": {}}}
    settings = {"provider": {"mock": provider}, "model": "mock/claude-mock", "share": "disabled"}
    files = {"~/.config/opencode/opencode.json": json.dumps(settings | case.get("settings", {}))}
    off = ("AUTOUPDATE", "MODELS_FETCH", "DEFAULT_PLUGINS", "LSP_DOWNLOAD")
    env = {f"OPENCODE_DISABLE_{name}": "1" for name in off} | {"npm_config_offline": "true"}
    # A given title spares the request that would make one up.
    return Launch(["run", "--title", "t", "hi"], env, files)


class Adapter(NamedTuple):
    api: mock_api.Api
    launch: Callable[[Sandbox, str, Json], Launch]
    is_agent_request: Callable[[Json], bool] = lambda request: True


ADAPTERS = {
    # Claude Code's side requests, such as those for a title, carry no tools.
    "claude": Adapter(mock_api.ANTHROPIC, _claude, lambda request: bool(request.get("tools"))),
    "codex": Adapter(mock_api.OPENAI, _codex),
    "gemini": Adapter(mock_api.GEMINI, _gemini),
    "opencode": Adapter(mock_api.ANTHROPIC, _opencode),
}


class Client(NamedTuple):
    agent: str
    executable: Path
    version: str


def find_client(executable: Path, box: Sandbox) -> Client:
    """Return the client that an executable is, going by its name, with its version."""
    if executable.stem not in ADAPTERS:
        raise RecordError(f"{executable} should be named one of {', '.join(ADAPTERS)}")
    output = box.run([str(executable.resolve()), "--version"], box.root, {})
    if not (version := re.search(r"\d+\.\d+\S*", output)):
        raise RecordError(f"{executable} gave no version: {output}")
    return Client(executable.stem, executable.resolve(), version[0])


def capture(client: Client, case: Json, box: Sandbox) -> list[Json]:
    """Run the client on one case, and return the requests that it made."""
    adapter, cwd = ADAPTERS[client.agent], box.prepare(case)
    given = [case.get("steps", []), case.get("args", []), case.get("env", {})]
    steps, arguments, env = json.loads(box.expand(json.dumps(given)))
    with mock_api.serve(adapter.api, steps, adapter.is_agent_request) as (url, requests):
        launch = adapter.launch(box, url, case)
        box.populate(launch.files)
        box.run([str(client.executable), *launch.arguments, *arguments], cwd, env | launch.env)
    if len(requests) <= len(steps):
        raise RecordError(f"{len(requests)} request(s) for {len(steps)} step(s)")
    return requests
