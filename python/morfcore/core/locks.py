"""Locks that a forked child never inherits from a thread which it does not have."""

import functools
import os
from threading import RLock
from typing import TYPE_CHECKING

# A fork waits for this lock. Hold it only briefly, or to import, and start no threads under it.
delaying_forks = RLock()
if hasattr(os, "register_at_fork"):
    os.register_at_fork(
        before=delaying_forks.acquire,
        after_in_parent=delaying_forks.release,
        after_in_child=delaying_forks.release,
    )

if TYPE_CHECKING:
    from functools import cached_property as cached_property
else:

    class cached_property(functools.cached_property):
        """A property that one thread computes once, under a lock of the present process.

        The standard one keeps its lock across a fork in Python 3.11, and has none after that.
        """

        def __get__(self, instance: object, owner: type | None = None) -> object:
            if instance is None:
                return self
            values = vars(instance)
            with vars(self).setdefault("locks", {}).setdefault(os.getpid(), RLock()):
                if self.attrname not in values:
                    values[self.attrname] = self.func(instance)
            return values[self.attrname]
