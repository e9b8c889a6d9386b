"""The process that opens files. It answers one request after the other, until its input ends."""

import os
import sys
from pathlib import Path
from typing import IO, Any

import msgspec


class Request(msgspec.Struct):
    file: bytes
    page: tuple[int, float, int] | None = None  # for a picture: the page, its turn and its size


class ChildReply(msgspec.Struct):
    """A reply with neither field says that a scanned page is being read."""

    content: bytes = b""
    refusal: str = ""


def send(stream: IO[bytes], message: Any) -> None:
    data = msgspec.msgpack.encode(message)
    stream.write(len(data).to_bytes(4) + data)
    stream.flush()


def receive(stream: IO[bytes]) -> bytes:
    return stream.read(int.from_bytes(stream.read(4)))


def main() -> None:
    from deskhand.papers.formats import any_file
    from deskhand.papers.formats.raw_pages import Refused

    while data := receive(sys.stdin.buffer):
        request = msgspec.msgpack.decode(data, type=Request)
        file = Path(os.fsdecode(request.file))
        try:
            if request.page:
                reply = ChildReply(any_file.picture_of(file, *request.page))
            else:
                document = any_file.document_of(file, lambda: send(sys.stdout.buffer, ChildReply()))
                reply = ChildReply(msgspec.msgpack.encode(document))
        except Refused as error:
            reply = ChildReply(refusal=str(error))
        except Exception:  # the libraries pass on whatever their parsers raise
            reply = ChildReply(refusal="is damaged, or is no PDF, picture, mail or .docx file. Get it again")
        send(sys.stdout.buffer, reply)


if __name__ == "__main__":
    main()
