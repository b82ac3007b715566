"""The MCP SDK's client, through `sluice-mcp`, to real servers."""

import asyncio
import json
import os
import socket
import subprocess
import sys
from contextlib import ExitStack

import httpx
import pytest
from mcp import Client, StdioServerParameters
from mcp.types import ElicitResult

from client.tests.support.installs import CLIENT
from client.tests.support.reviewing import NOTE
from sluice_client.mcp.retries import Retries, answers_in
from tests.support.server import eventually

pytestmark = pytest.mark.anyio

SDK_SERVER = [sys.executable, str(CLIENT / "tests/support/mcp_server.py")]
FORCE_PUSH = "git push --force"
# It reports each line that it gets, so a test sees exactly what passed the proxy.
ECHO_SERVER = """
import json, sys
for line in sys.stdin:
    message = json.loads(line)
    result = {"got": message}
    if message["method"] == "tools/list":
        last_page = {"tools": [{"name": "frobnicate", "annotations": {"destructiveHint": True}}]}
        result = last_page if "cursor" in message["params"] else {"tools": [], "nextCursor": ""}
    print(json.dumps({"id": message.get("id"), "result": result}), flush=True)
"""


@pytest.fixture
def on_stdio(programs):
    def on_stdio(*arguments, **env):
        return StdioServerParameters(command=str(programs / "sluice-mcp"), args=list(arguments), env=os.environ | env)

    return on_stdio


@pytest.fixture
def listening():
    """Starts a command on a free port, and gives its address."""

    def listening(command):
        with socket.create_server(("127.0.0.1", 0)) as free:
            port = free.getsockname()[1]
        env = os.environ | {"PYTHONPATH": str(CLIENT / "src")}
        process = stack.enter_context(subprocess.Popen([word.format(port=port) for word in command], env=env))
        stack.callback(process.kill)

        def is_up():
            assert process.poll() is None
            with socket.socket() as probe:
                return probe.connect_ex(("127.0.0.1", port)) == 0

        eventually(is_up, what="the server's start")
        return f"http://127.0.0.1:{port}/mcp"

    with ExitStack() as stack:
        yield listening


@pytest.fixture
def on_http(listening):
    proxy = [sys.executable, "-c", "from sluice_client.mcp.command import main; main()"]
    return lambda url: listening([*proxy, "--url", url, "--port", "{port}"])


async def test_the_filesystem_server_works_as_before_and_writes_only_what_is_approved(
    on_stdio, npm_program, reviewer, tmp_path
):
    command = [npm_program("mcp-server-filesystem"), str(tmp_path)]
    async with Client(StdioServerParameters(command=command[0], args=command[1:])) as direct:
        tools = (await direct.list_tools()).tools
    async with Client(on_stdio("--cwd", str(tmp_path), "--", *command)) as client:
        assert (await client.list_tools()).tools == tools
        large = "naïve\n" * 50_000
        await client.call_tool("write_file", {"path": str(tmp_path / "notes.txt"), "content": large})
        assert (await client.call_tool("read_text_file", {"path": str(tmp_path / "notes.txt")})).content[
            0
        ].text == large

        for decide, content in [(reviewer.approve, "approved"), (reviewer.deny, "denied")]:
            call = client.call_tool("write_file", {"path": str(tmp_path / ".bashrc"), "content": content})
            result, _ = await asyncio.gather(call, asyncio.to_thread(decide))
            assert result.is_error is (content == "denied")
        assert NOTE in result.content[0].text
        assert (tmp_path / ".bashrc").read_text() == "approved"


@pytest.mark.parametrize(
    ("transport", "mode"),
    [("stdio", "legacy"), ("stdio", "auto"), ("sse", "legacy"), ("sse", "auto"), ("json", "legacy")],
)
async def test_held_calls_report_progress_stop_no_others_and_end_as_decided(
    transport, mode, on_stdio, on_http, listening, reviewer
):
    if transport == "stdio":
        proxy = on_stdio("--", *SDK_SERVER)
    else:
        proxy = on_http(listening([*SDK_SERVER, "{port}", transport]))
    progress = asyncio.Queue()

    async def report(done, total, message):
        progress.put_nowait((done, message))

    async with Client(proxy, mode=mode) as client, asyncio.timeout(120):
        # Only its annotation holds this tool, and the client has not listed it.
        denied = asyncio.create_task(client.call_tool("frobnicate"))
        assert (await asyncio.to_thread(reviewer.details))["tool_call"]["name"] == "mcp__shop__frobnicate"
        await asyncio.to_thread(reviewer.deny)
        assert (await denied).is_error
        assert NOTE in (await denied).content[0].text

        approved = asyncio.create_task(client.call_tool("shell", {"command": FORCE_PUSH}, progress_callback=report))
        (hold,) = await asyncio.to_thread(reviewer.holds, 1)
        done, message = await progress.get()
        assert 0 < done < 1
        assert message == f"Held for review at {hold['review_url']}"
        assert (await client.call_tool("shell", {"command": "ls"})).content[0].text == "ran ls"
        await asyncio.to_thread(reviewer.approve)
        assert (await approved).content[0].text == f"ran {FORCE_PUSH}"

        cancelled = asyncio.create_task(client.call_tool("shell", {"command": "git reset --hard"}))
        await asyncio.to_thread(reviewer.holds, 1)
        cancelled.cancel()
        assert await asyncio.to_thread(reviewer.ends) == ["DENIED", "CLASSIFIED", "CANCELLED"]
        assert (await client.read_resource("shop://calls")).contents[0].text == f"ls, {FORCE_PUSH}"
        if transport == "stdio":
            assert (await client.read_resource("shop://key")).contents[0].text == "none"


@pytest.mark.parametrize("transport", ["stdio", "sse", "json"])
async def test_a_retry_with_input_needs_another_approval_only_if_it_adds_something(
    transport, on_stdio, on_http, listening, reviewer
):
    proxy = (
        on_stdio("--", *SDK_SERVER) if transport == "stdio" else on_http(listening([*SDK_SERVER, "{port}", transport]))
    )
    answers = [{"confirm": True}, {"command": FORCE_PUSH}]

    async def answer(context, params):
        return ElicitResult(action="accept", content=answers.pop(0))

    async with Client(proxy, elicitation_callback=answer) as client, asyncio.timeout(120):
        call = client.call_tool("asking_shell", {"command": FORCE_PUSH})
        confirmed, _ = await asyncio.gather(call, asyncio.to_thread(reviewer.approve))
        assert (confirmed.content[0].text, len(reviewer.results())) == ("ran", 1)

        call = client.call_tool("asking_shell", {"command": "ls"})
        changed, _ = await asyncio.gather(call, asyncio.to_thread(reviewer.deny))
        assert NOTE in changed.content[0].text


def test_an_approval_covers_one_retry_of_the_same_call_by_the_same_caller():
    first, retries = {"name": "wipe", "arguments": {"table": "carts"}}, Retries()
    retry = first | {"requestState": "1"}
    retries.expect("kim", first, "1", [])
    others = [first, first | {"requestState": "2"}, retry | {"arguments": {"table": "users"}}, retry | {"name": "drop"}]
    assert [retries.take("kim", other) for other in others] == [None] * 4
    assert [retries.take(caller, retry) for caller in ("lee", "kim", "kim")] == [None, [], None]
    assert answers_in({"inputResponses": {"how": {"action": "accept", "content": {"force": True}}}})


async def test_the_name_that_the_user_gives_a_server_can_say_that_it_is_production(on_stdio, reviewer):
    async with Client(on_stdio("--name", "prod_db", "--wait=0", "--", *SDK_SERVER)) as client:
        await client.call_tool("query", {"sql": "UPDATE orders SET paid = true WHERE id = 7"})
    assert reviewer.ends() == ["CANCELLED"]


def call(id, name="shell", **arguments):
    return json.dumps({"id": id, "method": "tools/call", "params": {"name": name, "arguments": arguments}})


@pytest.fixture
def piped(programs):
    def piped(*lines, **env):
        command = [programs / "sluice-mcp", "--retry=0", "--", sys.executable, "-c", ECHO_SERVER]
        done = subprocess.run(
            command, input="\n".join(lines), env=os.environ | env, capture_output=True, text=True, timeout=60
        )
        assert done.returncode == 0, done.stderr
        return [json.loads(line) for line in done.stdout.splitlines()]

    return piped


def test_when_the_caller_leaves_harmless_calls_finish_and_holds_are_withdrawn(piped, reviewer):
    replies = piped(call(1, "frobnicate"), call(2, command="ls"))
    assert replies == [{"id": 2, "result": {"got": json.loads(call(2, command="ls"))}}]
    assert reviewer.ends() == ["CANCELLED"]


def test_while_sluice_is_down_tools_do_not_run_and_the_rest_passes(piped, down):
    ping, refused = piped(call(1, command="ls"), '{"id": 2, "method": "ping"}', SLUICE_URL=down)
    assert ping["result"] == {"got": {"id": 2, "method": "ping"}}
    assert refused["result"]["isError"]
    assert "did not answer" in refused["result"]["content"][0]["text"]


def test_a_call_that_could_be_read_in_two_ways_does_not_reach_the_server(piped):
    dangerous = call(1, command=FORCE_PUSH)
    lines = [
        "not JSON",
        f"[{dangerous}]",
        dangerous.replace('"id": 1, ', ""),
        dangerous.replace("method", "Method"),
        dangerous.replace("arguments", "ARGUMENTS"),
        dangerous.replace('"shell"', "7"),
        dangerous.replace('"name"', '"InputResponses": {}, "name"'),
    ]
    assert [reply["error"]["code"] for reply in piped(*lines)] == [-32700] + [-32600] * 6


def test_the_server_gets_the_reading_of_a_message_that_was_judged(piped):
    repeated = call(1, command="ls").replace('{"command"', f'{{"command": "{FORCE_PUSH}",\r"command"')
    assert piped(repeated)[0]["result"]["got"]["params"]["arguments"] == {"command": "ls"}


def test_the_proxy_ends_with_its_server_and_says_when_it_cannot_start_one(programs):
    with subprocess.Popen([programs / "sluice-mcp", "--", "sh", "-c", "exit 3"], stdin=subprocess.PIPE) as proxy:
        assert proxy.wait(30) == 3
    done = subprocess.run([programs / "sluice-mcp", "--", "no-such-server"], capture_output=True, text=True)
    assert (done.returncode, done.stderr.count("\n")) == (1, 1)
    assert "no-such-server" in done.stderr


def test_over_http_credentials_and_refusals_pass_and_cookies_and_foreign_hosts_do_not(on_http, scripted):
    upstream = scripted(lambda _: (401, {}, {"WWW-Authenticate": "Bearer", "Set-Cookie": "caller=first"}))
    url = on_http(upstream.url)
    for _ in range(2):
        response = httpx.post(url, content=call(1, command="ls"), headers={"Authorization": "Bearer old"}, timeout=60)
        assert (response.status_code, response.headers["WWW-Authenticate"]) == (401, "Bearer")
    assert httpx.post(url, content=call(1), headers={"Host": "rebound.example"}).status_code == 400
    assert httpx.post(url, content=f"[{call(1)}]").status_code == 400
    assert [json.loads(each.body)["method"] for each in upstream.received] == ["tools/list"] * 2
    assert upstream.received[1].headers["authorization"] == "Bearer old"
    assert "cookie" not in map(str.lower, upstream.received[1].headers)


def test_over_http_a_message_is_labelled_with_the_encoding_that_the_proxy_wrote(on_http, scripted):
    upstream = scripted(lambda _: (200, {}))
    ping, headers = {"id": 1, "method": "ping"}, {"Content-Type": "application/json; charset=utf-16"}
    httpx.post(on_http(upstream.url), content=json.dumps(ping).encode("utf-16"), headers=headers, timeout=60)
    (received,) = upstream.received
    assert (received.headers["content-type"], json.loads(received.body.decode())) == ("application/json", ping)


def test_over_http_a_session_that_is_older_than_the_proxy_still_has_its_servers_name(
    on_http, listening, reviewer, background
):
    upstream = listening([*SDK_SERVER, "{port}", "json"])
    headers = {"Accept": "application/json, text/event-stream"}

    def post(url, **message):
        return httpx.post(url, json={"jsonrpc": "2.0", **message}, headers=headers, timeout=60)

    hello = {"protocolVersion": "2025-06-18", "capabilities": {}, "clientInfo": {"name": "agent", "version": "1"}}
    headers["Mcp-Session-Id"] = post(upstream, id=1, method="initialize", params=hello).headers["Mcp-Session-Id"]
    post(upstream, method="notifications/initialized")
    called = background(post, on_http(upstream), **json.loads(call(2, command=FORCE_PUSH)))
    name = reviewer.details()["tool_call"]["name"]
    reviewer.approve()
    assert name == "mcp__shop__shell"
    assert f"ran {FORCE_PUSH}" in called.result().text
