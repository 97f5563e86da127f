"""Judges: model profiles, the server client and launcher, the embedded engine and the reply cache."""

from fairjudge.judge.factory import open_judge, tell_apart
from fairjudge.judge.families import model_family
from fairjudge.judge.messages import chat_messages

__all__ = ["chat_messages", "model_family", "open_judge", "tell_apart"]
