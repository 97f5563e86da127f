"""Judges: model profiles, the server client and launcher, the embedded engine and the reply cache."""

from fairjudge.judge.families import model_family
from fairjudge.judge.messages import chat_messages
from fairjudge.judge.opening import open_judge, tell_apart

__all__ = ["chat_messages", "model_family", "open_judge", "tell_apart"]
