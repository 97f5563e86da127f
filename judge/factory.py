"""Open the judge that the user named with `--judge`. The back ends are imported on use: they are slow to load."""

from collections import Counter
from collections.abc import Callable, Sequence
from pathlib import Path

from fairjudge.judge.interface import Judge
from fairjudge.judge.profiles import find_profile, load_profiles, split_spec


def open_judge(
    spec: str,
    *,
    profiles: Path | None = None,
    concurrency: int | None = None,
    warn: Callable[[str], None] | None = None,
) -> Judge:
    """Open a profile, a model id or folder, a URL, or `PROFILE@URL`. The caller shows `identity.warnings`.

    `concurrency` replaces a server's profile's. `warn` is told, from any thread, of a long wait for a server.
    """
    known = load_profiles(profiles)
    name, url = split_spec(spec)
    if url is None:
        profile = find_profile(name, known)
        from fairjudge.judge.embedded.backend import EmbeddedJudge

        return EmbeddedJudge(profile)
    from fairjudge.judge.server.backend import open_server

    return open_server(url, find_profile(name, known, served=True) if name else None, known, concurrency, warn)


def tell_apart(panel: Sequence[Judge]) -> None:
    """Give two servers of one model separate cache keys, and judges of one name separate names."""
    from fairjudge.judge.server.backend import ServerJudge

    names = Counter(judge.identity.name for judge in panel)
    served = [judge for judge in panel if isinstance(judge, ServerJudge)]
    models = Counter(judge.identity.model for judge in served)
    for judge in served:
        if models[judge.identity.model] > 1:
            judge.key_by_address()
        if names[judge.identity.name] > 1:
            judge.name_by_address()
