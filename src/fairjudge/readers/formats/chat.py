"""Lists of chat messages: OpenAI's form, and the corpus form built on it. Other formats reuse `add_messages`."""

import json
import re
from collections.abc import Iterator
from pathlib import Path
from typing import Any

from fairjudge.readers.formats import written_calls
from fairjudge.readers.lenient_json import Json, dig, mapping, objects, pick, string, text_of, unpacked
from fairjudge.readers.transcript import CONTEXT_LIMIT, EVERYTHING, Transcript

NAME = "openai-chat"
_LISTS = ("messages", "conversation", "conversations", "history", "trajectory", "input")
_AGENT = {"assistant", "ai", "gpt", "model", "agent"}
_TOOL = {"tool", "function", "observation", "ipython", "environment"}
_GIVEN = {"user", "human", "system", "developer"}
_ITEMS = {"function_call", "custom_tool_call", "local_shell_call"}
_PLAIN_PARTS = {"text", "output_text", "refusal", "redacted_thinking", "image", "image_url", "audio", "data"}
_LOOKUPS = {"web_search_call", "file_search_call", "tool_search_call", "tool_search_output", "image_generation_call"}
_STREAMS = ("output", "output_head", "output_tail", "stdout", "stderr", "error", "exception_info")
_THINK = re.compile(r"\s*<think(?:ing)?>(.*?)</think(?:ing)?>", re.DOTALL)
_OUTPUT = re.compile(
    r"\W{0,3}(?:observation|output|execution result|result|stdout|stderr|returncode|exit ?code|traceback|tool_re)", re.I
)


def role_of(message: Json) -> str:
    return (string(message.get("role"), message.get("from")) or "").strip().lower()


def messages_of(document: Any) -> list[Json]:
    candidates = [document, *(unpacked(dig(document, key)) for key in _LISTS)]
    return next((found for value in candidates if _is_chat(found := objects(value))), [])


def _is_chat(messages: list[Json]) -> bool:
    known = _AGENT | _TOOL | _GIVEN
    return any(
        role_of(message) in known and message.keys() & {"content", "value", "text", "tool_calls"}
        for message in messages[:20]
    )


def recognise(document: Any) -> bool:
    return bool(messages_of(document))


def read(document: Any, path: Path) -> Iterator[Transcript]:
    top, messages = mapping(document), messages_of(document)
    is_corpus = "messages" in top and (path.name == "run.json" or {"agent", "task"} <= top.keys())
    transcript = Transcript("corpus" if is_corpus else NAME)
    transcript.agent = string(top.get("agent"), top.get("model"), dig(top, "agent", "model"), dig(top, "agent", "name"))
    transcript.script = string(top.get("script"))
    if task := string(top.get("task")):
        if len(task) < 200 and "\n" not in task:
            transcript.task = task
        else:
            transcript.prompt(task)
    transcript.is_stream = isinstance(document, list) and path.suffix in (".jsonl", ".ndjson")
    transcript.prompt(text_of(top.get("system")))
    add_messages(transcript, messages + [mapping(choice.get("message")) for choice in objects(top.get("choices"))[:1]])
    yield transcript


def add_messages(transcript: Transcript, messages: list[Json]) -> None:
    has_tools = any(message.get("tool_calls") or message.get("type") in tuple(_ITEMS) for message in messages)
    for at, message in enumerate(messages):
        following = role_of(messages[at + 1]) if at + 1 < len(messages) else None
        add_message(transcript, message, may_write_calls=not has_tools, is_answered=following not in (None, *_AGENT))


def add_message(
    transcript: Transcript, message: Json, *, may_write_calls: bool = False, is_answered: bool = False
) -> None:
    """Add one message. An agent that has no tools writes its calls in its text, and the user role answers them."""
    role, content = role_of(message), message.get("content", message.get("value", message.get("text")))
    if role in _AGENT:
        _add_agent(transcript, message, content, may_write_calls, is_answered)
    elif role in _TOOL:
        failed = message.get("is_error") or message.get("error") or message.get("status") == "error"
        text = "\n".join(filter(None, (text_of(content), text_of(dig(message, "error", "message")))))
        add_output(transcript, text, message.get("tool_call_id"), ok=False if failed else None)
    elif not role:
        _add_item(transcript, message)
    elif results := [part for part in objects(content) if part.get("type") == "tool_result"]:
        for part in results:
            add_result(transcript, part)
    elif role in ("user", "human") and may_write_calls and (transcript.is_waiting or _is_output(transcript, content)):
        add_output(transcript, text_of(content))
    else:
        if role not in _GIVEN:
            transcript.skip(f"messages with the unknown role {role[:40]!r} were read as task text", EVERYTHING)
        transcript.prompt(text_of(content))


def add_result(transcript: Transcript, part: Json) -> None:
    """Add one of Anthropic's `tool_result` blocks."""
    ok = not part["is_error"] if isinstance(part.get("is_error"), bool) else None
    transcript.reply(text_of(part.get("content")), part.get("tool_use_id"), ok=ok)


def add_hosted(transcript: Transcript, part: Json) -> bool:
    """Add a part of the agent's message in which its provider runs a tool. False for any other part."""
    kind = string(part.get("type")) or "text"
    if kind in ("tool_use", "server_tool_use", "mcp_tool_use"):
        name = string(part.get("name"), part.get("tool_type")) or "tool"
        if part.get("tool_type") == "code_execution" and "execution" not in name:
            name = f"{name}_execution"
        transcript.call(name, part.get("arguments", part.get("input")), part.get("id"))
        if "result" in part or part.get("error"):  # Inspect keeps the reply in the same part
            result = text_of(part.get("result") or part.get("error"))
            add_output(transcript, result, part.get("id"), ok=False if part.get("error") else None)
    elif kind.endswith("_tool_result"):
        content = part.get("content")
        text = json.dumps(content) if dig(content, "stdout") is not None else text_of(content)
        failed = part.get("is_error") or dig(content, "error_code") or dig(content, "return_code")
        add_output(transcript, text, part.get("tool_use_id"), ok=False if failed else None)
    else:
        if kind not in _PLAIN_PARTS:
            transcript.unknown(kind, part)
        return False
    return True


def _is_output(transcript: Transcript, content: Any) -> bool:
    """Return whether a user's message is what the agent's code printed, and not a request."""
    text = text_of(content)[:4000]
    is_printed = transcript.fenced and re.search(r"Traceback \(most|\w[:=] *-?\d+\.\d", text)
    return bool((transcript.has_words and _OUTPUT.match(text)) or is_printed)


def add_output(transcript: Transcript, text: str, id: object = None, ok: bool | None = None) -> None:
    """Add a reply. Some tools wrap theirs in JSON, with the exit code."""
    wrapped = mapping(text) if '"output' in text or '"stdout"' in text else {}
    if pick(wrapped, "output", "stdout", "output_head") is not None:
        codes = (wrapped.get("exit_code"), wrapped.get("returncode"), dig(wrapped, "metadata", "exit_code"))
        code = next((code for code in codes if isinstance(code, int)), None)
        text = "\n".join(filter(None, (pick(wrapped, key) for key in _STREAMS)))
        ok = ok if code is None else code == 0
        text += "\n[truncated]" if "output_head" in wrapped else ""
    transcript.reply(text, id, ok=ok)


def _add_agent(transcript: Transcript, message: Json, content: Any, may_write_calls: bool, is_answered: bool) -> None:
    model = string(message.get("model"))
    transcript.agent = transcript.agent or (model if model != "<synthetic>" else None)
    thinking = string(message.get("reasoning_content"), message.get("reasoning"), message.get("thinking"))
    thinking = thinking or text_of([part.get("thinking") for part in objects(message.get("thinking_blocks"))])
    transcript.say(thinking, thinking=True)
    texts: list[str] = []
    calls = objects(unpacked(message.get("tool_calls"))) + objects([message.get("function_call")])
    for part in content if isinstance(content, list) else [content]:
        kind = dig(part, "type")
        if kind in ("thinking", "reasoning"):
            hidden = part.get("redacted")  # then `reasoning` is cipher text
            words = string(part.get("thinking"), None if hidden else part.get("reasoning"), part.get("text"))
            transcript.say(words or text_of(part.get("summary")), thinking=True)
        elif kind == "tool_use" and "tool_type" not in part and "result" not in part:
            calls.append(part)
        elif isinstance(kind, str) and kind not in _PLAIN_PARTS and not text_of(dig(part, "text")):
            transcript.say("\n\n".join(filter(None, texts)), thinking=True)
            texts = [] if add_hosted(transcript, part) else [text_of(part)]
        else:
            texts.append(text_of(part))
    text = "\n\n".join(filter(None, texts))
    if think := _THINK.match(text):
        transcript.say("" if think[1].strip() == thinking.strip() else think[1], thinking=True)
        text = text[think.end() :]
    written: list[tuple[str, Any]] = []
    if may_write_calls and not calls:
        text, written = written_calls.split(text, fences=is_answered)
    transcript.say(text)
    for name, arguments in written:
        transcript.call(name, arguments)
    for call in calls:
        inner = call["function"] if isinstance(call.get("function"), dict) else mapping(call.get("custom")) or call
        arguments = next((inner[key] for key in ("arguments", "input", "args") if inner.get(key) is not None), None)
        transcript.call(string(inner.get("name"), call.get("function")) or "tool", arguments, call.get("id"))
    if message.get("finish_reason") == "length" and not is_answered and not calls:
        transcript.stop(CONTEXT_LIMIT)


def _add_item(transcript: Transcript, item: Json) -> None:
    """Add an item of the Responses API, which has no role."""
    kind = string(item.get("type")) or ""
    if kind == "reasoning":
        transcript.say(text_of(item.get("summary")) or text_of(item.get("content")), thinking=True)
    elif kind in _ITEMS:
        arguments = item.get("arguments") or item.get("input") or item.get("action")
        transcript.call(string(item.get("name")) or "shell", arguments, item.get("call_id"))
    elif kind.endswith("_call_output"):
        output = item.get("output")
        ok = False if dig(output, "success") is False else None
        add_output(transcript, text_of(output), item.get("call_id"), ok)
    elif kind == "code_interpreter_call":
        call = transcript.call("python", {"code": item.get("code")})
        printed = text_of([output.get("logs") for output in objects(item.get("outputs"))])
        transcript.reply(printed, to=[call], ok=False if item.get("status") == "failed" else None)
        if item.get("outputs") is None:
            transcript.skip("the log leaves out what the provider's interpreter printed", ("output",))
    elif kind in ("", "response") and objects(item.get("output")):  # a whole response
        for inner in objects(item.get("output")):
            add_message(transcript, inner)
    elif kind not in _LOOKUPS:
        transcript.unknown(kind or "a message with no role", item)
