"""Ordered, strongly held callbacks, by type."""

from collections.abc import Callable, Iterator


class _Subscription:
    def __init__(self, handler: Callable[..., object]) -> None:
        self.handler = handler
        self.active = True


class Handlers(dict[type, tuple[_Subscription, ...]]):
    """A type is a key exactly while it has a handler. Handlers may subscribe and leave during a call."""

    def subscribe(self, kind: type, handler: Callable[..., object]) -> Callable[[], None]:
        if not isinstance(kind, type) or not callable(handler):
            raise TypeError(f"expected a class and a function, but got {kind!r} and {handler!r}")
        subscription = _Subscription(handler)
        self[kind] = (*self.get(kind, ()), subscription)

        def unsubscribe() -> None:
            subscription.active = False
            if rest := tuple(other for other in self.get(kind, ()) if other.active):
                self[kind] = rest
            else:
                self.pop(kind, None)

        return unsubscribe

    def of(self, kind: type) -> Iterator[Callable[..., object]]:
        return (subscription.handler for subscription in self.get(kind, ()) if subscription.active)

    def call(self, kind: type, *arguments: object) -> None:
        for subscription in self.get(kind, ()):
            if subscription.active:
                subscription.handler(*arguments)
