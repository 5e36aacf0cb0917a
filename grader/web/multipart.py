"""Reading forms that carry a folder, or more files than a request may have."""

from typing import Any, TypeVar

from django.core.files.uploadedfile import UploadedFile
from django.core.files.uploadhandler import StopUpload
from django.core.handlers.wsgi import WSGIRequest
from django.http import HttpRequest, QueryDict
from django.http.multipartparser import MultiPartParser
from django.utils.datastructures import MultiValueDict

from grader.web.limits import REQUEST_FILES
from grader.web.site import TOO_LARGE

_PATH = "grader-path"
_TAKES_TOO_LARGE = "takes_too_large"
_View = TypeVar("_View")
_Files = MultiValueDict[str, Any]


class FolderRequest(WSGIRequest):
    """A request whose files keep their paths. One that is too large has its fields and no files."""

    def parse_file_upload(self, meta: Any, post_data: Any) -> tuple[QueryDict, _Files]:
        parser = _PathParser(meta, post_data, self.upload_handlers, self.encoding)
        fields, files = parser.parse()
        if parser.count > REQUEST_FILES:
            self.META[TOO_LARGE] = True
        return fields, MultiValueDict() if self.META.get(TOO_LARGE) else files


class _PathParser(MultiPartParser):
    """Notes each file's path, of which Django keeps only the last part."""

    count = 0
    _files: _Files

    def sanitize_file_name(self, file_name: str) -> str | None:
        self.count += 1
        if self.count > REQUEST_FILES:
            raise StopUpload
        self._path = file_name
        return super().sanitize_file_name(file_name)

    def handle_file_complete(self, old_field_name: str, counters: list[int]) -> None:
        super().handle_file_complete(old_field_name, counters)
        upload: Any = self._files[old_field_name]
        upload.content_type_extra = {_PATH: self._path}


def path_of(upload: "UploadedFile[bytes]") -> str:
    """Return the path that the browser gave. It may lead anywhere."""
    return str((upload.content_type_extra or {})[_PATH])


def takes_too_large(view: _View) -> _View:
    """Mark a view that answers for itself when its files were dropped."""
    setattr(view, _TAKES_TOO_LARGE, True)
    return view


def may_be_too_large(view: object) -> bool:
    return hasattr(view, _TAKES_TOO_LARGE)


def is_too_large(request: HttpRequest) -> bool:
    """Tell whether the request's files were dropped."""
    return not request.FILES and bool(request.META.get(TOO_LARGE))
