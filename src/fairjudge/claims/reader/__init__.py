"""The small reader: a sentence encoder from the hub, with an adapter and a head that are trained on `passages/`."""
