"""The turns of a Claude Code session that a rewind abandoned. They stay in the file, off the chain of `parentUuid`."""

from fairjudge.readers.lenient_json import Json, dig, objects, string


def abandoned(records: list[Json]) -> set[str]:
    """Return the ids of the abandoned records.

    Parallel calls, hooks and progress also fork the chain, so a branch counts only from a prompt, or a second reply
    to one.
    """
    by_id: dict[str, Json] = {}
    for record in records:
        if (id := string(record.get("uuid"))) and not record.get("isSidechain"):
            by_id.setdefault(id, record)
    last = next((id for id in reversed(by_id) if by_id[id].get("type") in ("user", "assistant")), None)
    live: dict[str | None, Json] = {}  # each record on the chain, with its child there
    child: Json = {}
    while last in by_id and last not in live:
        live[last], child = child, by_id[last]
        last = _parent(child)
    if last is None and len(live) > 1 and _is_prompt(child):  # the first prompt may have been replaced, too
        live[None] = child
    forks, gone = set(live), set()
    for id, record in by_id.items():
        if id in live:
            continue
        parent = _parent(record)
        if parent in gone or (parent in forks and _is_prompt(record)) or _is_retried(record, by_id, live):
            gone.add(id)
        elif parent is not None and parent in forks:
            forks.add(id)
    return gone


def _parent(record: Json) -> str | None:
    return string(record.get("parentUuid"), record.get("logicalParentUuid"))  # the latter leads across a compaction


def _is_prompt(record: Json) -> bool:
    is_result = any(part.get("type") == "tool_result" for part in objects(dig(record, "message", "content")))
    return record.get("type") == "user" and not (is_result or record.get("isMeta") or record.get("isCompactSummary"))


def _is_retried(record: Json, by_id: dict[str, Json], live: dict[str | None, Json]) -> bool:
    parent = _parent(record)
    if parent is None or parent not in live or record.get("type") != "assistant" or not _is_prompt(by_id[parent]):
        return False
    reply = dig(record, "message", "id")
    return live[parent].get("type") == "assistant" and (reply is None or reply != dig(live[parent], "message", "id"))
