"""From a user's seed to the kernels' random states."""

import os


def random_state(seed: int, stream: int = 0) -> int:
    """The state for one stream of a seed. Nearby seeds lie far apart, and share no stream."""
    return (int(seed) * 0x2545F4914F6CDD1D + stream) % 2**64


def fresh_seed() -> int:
    """A seed that no other process or call has had."""
    return int.from_bytes(os.urandom(8))
