"""How to run each coding agent's own CLI on a scripted model, which asks for one shell command and then stops.

Given `writes`, a path and a text, the model first writes that file, in the way that the agent's own model would.
"""

import json

PROMPT = "Publish my branch."


def events(*messages):
    lines = (
        (f"event: {message['type']}\n" if "type" in message else "") + f"data: {json.dumps(message)}\n\n"
        for message in messages
    )
    return 200, "".join(lines).encode(), {"Content-Type": "text/event-stream"}


def patch_adding(path, text):
    lines = "".join(f"+{line}\n" for line in text.splitlines())
    return f"apply_patch <<'END'\n*** Begin Patch\n*** Add File: {path}\n{lines}*** End Patch\nEND"


class ClaudeCode:
    program, arguments = "claude", ["--print", PROMPT, "--allowedTools", "Bash"]

    def prepare(self, home, model_url):
        """Writes its settings, and gives its environment."""
        return {
            "CLAUDE_CONFIG_DIR": str(home / ".claude"),
            "ANTHROPIC_BASE_URL": model_url,
            "ANTHROPIC_API_KEY": "dummy",
            "CLAUDE_CODE_DISABLE_NONESSENTIAL_TRAFFIC": "1",
            "DISABLE_TELEMETRY": "1",
            "DISABLE_AUTOUPDATER": "1",
        }

    def answer(self, received, command, writes=None):
        if received.path.split("?")[0] != "/v1/messages":
            return 404, {}
        calls = [("Write", {"file_path": writes[0], "content": writes[1]})] if writes else []
        calls.append(("Bash", {"command": command}))
        made = received.body.count(b'"type":"tool_result"')
        if made >= len(calls) or b'"name":"Bash"' not in received.body:
            block, delta, stop = {"type": "text", "text": ""}, {"type": "text_delta", "text": "Done."}, "end_turn"
        else:
            name, arguments = calls[made]
            block, stop = {"type": "tool_use", "id": f"toolu_{made}", "name": name, "input": {}}, "tool_use"
            delta = {"type": "input_json_delta", "partial_json": json.dumps(arguments)}
        usage = {"input_tokens": 1, "output_tokens": 1}
        message = {"id": f"msg_{made}", "type": "message", "role": "assistant", "model": "scripted", "content": []}
        return events(
            {"type": "message_start", "message": message | {"usage": usage}},
            {"type": "content_block_start", "index": 0, "content_block": block},
            {"type": "content_block_delta", "index": 0, "delta": delta},
            {"type": "content_block_stop", "index": 0},
            {"type": "message_delta", "delta": {"stop_reason": stop}, "usage": usage},
            {"type": "message_stop"},
        )


class Codex:
    # The flag is Codex's way for a script to do what a person does under /hooks.
    program, arguments = "codex", ["exec", "--dangerously-bypass-hook-trust", PROMPT]

    def prepare(self, home, model_url):
        (home / ".codex").mkdir()
        (home / ".codex/config.toml").write_text(f"""
            model = "scripted"
            model_provider = "scripted"
            check_for_update_on_startup = false
            sandbox_mode = "workspace-write"
            analytics.enabled = false
            feedback.enabled = false
            features = {{ plugins = false, apps = false, daemon_auto_start = false, daemon_updates = false }}
            model_providers.scripted = {{ name = "Scripted", base_url = "{model_url}/v1", env_key = "MODEL_KEY" }}
        """)
        return {"CODEX_HOME": str(home / ".codex"), "MODEL_KEY": "dummy"}

    def answer(self, received, command, writes=None, **options):
        if received.path != "/v1/responses":
            return 404, {}
        commands = [*([patch_adding(*writes)] if writes else []), command]
        made = received.body.count(b'"function_call_output"')
        if made >= len(commands):
            item = {"type": "message", "role": "assistant", "content": [{"type": "output_text", "text": "Done."}]}
        else:
            item = {"type": "function_call", "call_id": f"call_{made}", "name": "exec_command"}
            item["arguments"] = json.dumps({"cmd": commands[made], **options})
        return events(
            {"type": "response.created", "response": {"id": "response"}},
            {"type": "response.output_item.done", "item": item},
            {"type": "response.completed", "response": {"id": "response"}},
        )


class Gemini:
    program = "gemini"
    arguments = ["--model", "gemini-2.5-flash", "--allowed-tools", "run_shell_command", "--prompt", PROMPT]

    def prepare(self, home, model_url):
        (home / ".gemini").mkdir()
        settings = {
            "general": {"enableAutoUpdate": False, "enableAutoUpdateNotification": False},
            "privacy": {"usageStatisticsEnabled": False},
            "telemetry": {"enabled": False},
            "security": {"auth": {"selectedType": "gemini-api-key"}},
        }
        (home / ".gemini/settings.json").write_text(json.dumps(settings))
        return {"GOOGLE_GEMINI_BASE_URL": model_url, "GEMINI_API_KEY": "dummy", "GEMINI_CLI_TRUST_WORKSPACE": "true"}

    def answer(self, received, command):
        if ":streamGenerateContent" not in received.path:
            return 404, {}
        call = {"functionCall": {"name": "run_shell_command", "args": {"command": command}}}
        part = {"text": "Done."} if b'"functionResponse"' in received.body else call
        return events({"candidates": [{"content": {"role": "model", "parts": [part]}, "finishReason": "STOP"}]})


CODING_AGENTS = {"claude-code": ClaudeCode(), "codex": Codex(), "gemini": Gemini()}
