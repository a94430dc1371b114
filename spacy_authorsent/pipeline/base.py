"""What the four components share: one prediction path, saving and pickling."""

from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from pathlib import Path
from typing import Any, Self

import srsly
from spacy.tokens import Doc
from spacy.util import minibatch

from spacy_authorsent.errors import ModelError, NotTrainedError
from spacy_authorsent.extensions import register_extensions
from spacy_authorsent.pipeline.saving import ARRAYS_FILE, STATE_FILE, State, decode_state, encode_state


class Component:
    """A mixin that goes first: `class Rater(Component, Pipe)` or `class Tagger(Component, TrainablePipe)`.

    The constructor calls `register_extensions()`. Only learned state is saved: settings come from the
    config, so overrides given to `spacy.load` hold.
    """

    name: str
    get_error_handler: Callable[[], Callable[..., Any]]

    @property
    def is_trained(self) -> bool:
        raise NotImplementedError

    def predict(self, docs: Sequence[Doc]) -> Any:
        raise NotImplementedError

    def set_annotations(self, docs: Sequence[Doc], predictions: Any) -> None:
        raise NotImplementedError

    def get_state(self) -> State:
        """Learned state as nested JSON values and arrays."""
        raise NotImplementedError

    def set_state(self, state: State) -> None:
        """Adopt `state`, after checking every shape and index in it."""
        raise NotImplementedError

    def require_trained(self) -> None:
        if not self.is_trained:
            raise NotTrainedError(
                f"'{self.name}' is not trained: run `authorsent train` or `spacy train`, "
                'or load the bundled pipeline with spacy.load("spacy_authorsent")'
            )

    def __call__(self, doc: Doc) -> Doc:
        self._annotate([doc])
        return doc

    def pipe(self, stream: Iterable[Doc], *, batch_size: int = 128) -> Iterator[Doc]:
        for docs in minibatch(stream, size=batch_size):
            try:
                self._annotate(docs)
            except Exception as error:
                self.get_error_handler()(self.name, self, docs, error)
            else:
                yield from docs

    def _annotate(self, docs: Sequence[Doc]) -> None:
        self.require_trained()
        self.set_annotations(docs, self.predict(docs))

    def to_bytes(self, *, exclude: Iterable[str] = ()) -> bytes:
        return srsly.msgpack_dumps(self._files())

    def from_bytes(self, data: bytes, *, exclude: Iterable[str] = ()) -> Self:
        return self._load(lambda: srsly.msgpack_loads(data), f"'{self.name}'")

    def to_disk(self, path: str | Path, *, exclude: Iterable[str] = ()) -> None:
        Path(path).mkdir(parents=True, exist_ok=True)
        for name, content in self._files().items():
            Path(path, name).write_bytes(content)

    def from_disk(self, path: str | Path, *, exclude: Iterable[str] = ()) -> Self:
        names = (STATE_FILE, ARRAYS_FILE)
        return self._load(lambda: {name: Path(path, name).read_bytes() for name in names}, str(path))

    def _files(self) -> dict[str, bytes]:
        return encode_state(self.get_state() if self.is_trained else None)

    def _load(self, read_files: Callable[[], Mapping[str, bytes]], source: str) -> Self:
        try:
            state = decode_state(read_files())
            if state is not None:
                self.set_state(state)
        except ModelError as error:
            raise ModelError(f"cannot load {source}: {error}") from error
        except (OSError, ValueError, LookupError, TypeError, AttributeError, ArithmeticError) as error:
            raise ModelError(f"cannot load {source}: it is damaged ({error!r})") from error
        return self

    def __reduce__(self) -> tuple[Any, ...]:
        reduced = super().__reduce__()
        return (_rebuild_with_extensions, reduced[:2], *reduced[2:])


def _rebuild_with_extensions(rebuild: Callable[..., Component], arguments: tuple[Any, ...]) -> Component:
    register_extensions()
    return rebuild(*arguments)
