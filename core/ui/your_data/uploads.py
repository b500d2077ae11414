"""Holding back a large upload until the server has room for it, and letting go of files afterwards.

Streamlit takes in any number of uploads at once, before a page hears of them, and keeps each until its
visitor leaves. It has no setting for either, so this reaches a little way inside.
"""

import asyncio
import io

from starlette.datastructures import FormData, UploadFile
from starlette.formparsers import MultiPartParser
from streamlit import runtime
from streamlit.runtime.scriptrunner import get_script_run_ctx
from streamlit.typing import UploadedFile

from core.problems.own_data.room import SMALL, Room
from core.tables import MAX_BYTES

PATIENCE = 900  # seconds for a large upload to wait and arrive
HAND_OVER = 2  # seconds for which it still counts as arriving, while the browser tells the page of it

ROOM = Room()
_parse = MultiPartParser.parse


async def _parse_when_there_is_room(parser: MultiPartParser) -> FormData:
    """Until the body is read, the browser is made to wait with it."""
    size = int(parser.headers.get("content-length", MAX_BYTES))
    if size < SMALL:
        return await _parse(parser)
    async with asyncio.timeout(PATIENCE):
        while not ROOM.start_upload(size):
            await asyncio.sleep(0.2)
        try:
            form = await _parse(parser)
        finally:
            asyncio.get_running_loop().call_later(HAND_OVER, ROOM.end_upload, size)
    for upload in form.values():
        if isinstance(upload, UploadFile) and isinstance(held := getattr(upload.file, "_file", None), io.BytesIO):
            held.getvalue()  # trims the buffer, so that Streamlit's read shares it and makes no copy
    return form


MultiPartParser.parse = _parse_when_there_is_room  # type: ignore[method-assign, assignment]


def session_id() -> str:
    context = get_script_run_ctx()
    assert context
    return context.session_id


def forget_upload(file: UploadedFile) -> None:
    context = get_script_run_ctx()
    assert context
    context.uploaded_file_mgr.remove_file(context.session_id, file.file_id)  # type: ignore[attr-defined]
    file.close()


def forget_downloads(session: str) -> None:
    """The session's download buttons must be drawn again after this."""
    if runtime.exists():
        media = runtime.get_instance().media_file_mgr
        media.clear_session_refs(session)
        for _ in ("mark", "delete"):
            media.remove_orphaned_files()
