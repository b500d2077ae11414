"""Stand-ins for randomness that must come out the same every time."""

import hashlib


def stable_hash(*words: object) -> int:
    """The same number for the same words, in every process and release."""
    return int.from_bytes(hashlib.blake2b("|".join(map(str, words)).encode(), digest_size=8).digest())
