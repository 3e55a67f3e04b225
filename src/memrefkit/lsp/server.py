"""The protocol's side of the language server: each request and its answer."""

from __future__ import annotations

import asyncio
import gc
import os
import re
import sys
import time
from collections.abc import Callable, Iterable
from typing import Any

from lsprotocol import types
from pygls.capabilities import get_capability
from pygls.exceptions import JsonRpcException, JsonRpcInvalidRequest, JsonRpcServerNotInitialized
from pygls.lsp.server import LanguageServer
from pygls.protocol import LanguageServerProtocol, lsp_method
from pygls.uris import to_fs_path

from memrefkit.ir.diagnostics import Diagnostic, Edit
from memrefkit.ir.source import Source, Span
from memrefkit.lsp import actions, navigation
from memrefkit.lsp.completion import completions
from memrefkit.lsp.document import Document
from memrefkit.lsp.incremental import Snapshot
from memrefkit.lsp.positions import Positions
from memrefkit.report.text_safety import printable
from memrefkit.report.wording import paragraph
from memrefkit.version import __version__

NAME = "memrefkit"
FIX_ALL = f"{types.CodeActionKind.SourceFixAll.value}.{NAME}"
QUICK_FIX = types.CodeActionKind.QuickFix.value

#: Gives the rules for a path, which is None for a text that has no file. With them comes a
#: message if the settings are wrong.
RuleFinder = Callable[[str | None], tuple[frozenset[str], str | None]]

_SEVERITIES = {"error": types.DiagnosticSeverity.Error, "warning": types.DiagnosticSeverity.Warning}
_SHORTEST_WAIT, _LONGEST_WAIT = 0.002, 0.2


class _Protocol(LanguageServerProtocol):
    """Hands the texts to `Server`, in the place of pygls's workspace: see `positions`."""

    _server: Server

    def structure_message(self, data: dict[str, Any]) -> Any:
        """None for a message that is dealt with here, where pygls would leave it unanswered."""
        if "jsonrpc" not in data or "method" not in data:
            return super().structure_message(data)
        try:
            self._server.admit(data["method"])
            return super().structure_message(data)
        except JsonRpcException as error:
            if "id" in data:
                self._send_response(data["id"], error=error.to_response_error())
            return None

    def handle_message(self, message: Any) -> None:
        if message is not None:
            super().handle_message(message)

    @lsp_method(types.TEXT_DOCUMENT_DID_OPEN)
    def lsp_text_document__did_open(self, params: types.DidOpenTextDocumentParams) -> None:
        self._server.open(params.text_document)

    @lsp_method(types.TEXT_DOCUMENT_DID_CHANGE)
    def lsp_text_document__did_change(self, params: types.DidChangeTextDocumentParams) -> None:
        self._server.change(params)

    @lsp_method(types.TEXT_DOCUMENT_DID_CLOSE)
    def lsp_text_document__did_close(self, params: types.DidCloseTextDocumentParams) -> None:
        self._server.close(params.text_document.uri)


class Server(LanguageServer):
    def __init__(self, find_rules: RuleFinder) -> None:
        super().__init__(NAME, __version__, protocol_cls=_Protocol)
        self.documents: dict[str, Document] = {}
        self.is_initialized = self.was_shut_down = False
        self._find_rules = find_rules
        self._last_complaint: str | None = None

    def admit(self, method: str) -> None:
        """Raise the protocol's error for a message that comes too early or too late."""
        if method == types.EXIT:
            return
        if self.was_shut_down:
            raise JsonRpcInvalidRequest("the server was shut down")
        if self.is_initialized and method == types.INITIALIZE:
            raise JsonRpcInvalidRequest("the server is already initialized")
        if not self.is_initialized and method != types.INITIALIZE:
            raise JsonRpcServerNotInitialized("the server is not initialized")

    def open(self, item: types.TextDocumentItem) -> None:
        source = Source(item.text, to_fs_path(item.uri) or item.uri)
        encoding = types.PositionEncodingKind(self.workspace.position_encoding or "utf-16").value
        self.documents[item.uri] = Document(item.uri, item.version, Positions(source, encoding))
        self._publish(self.documents[item.uri])

    def change(self, params: types.DidChangeTextDocumentParams) -> None:
        if (document := self.documents.get(params.text_document.uri)) is None:
            return
        document.change(params.text_document.version, params.content_changes)
        if document.pending:
            document.pending.cancel()
        # The wait lets the edits that came during a slow check be checked as one.
        wait = min(max(document.seconds / 8, _SHORTEST_WAIT), _LONGEST_WAIT)
        document.pending = asyncio.get_running_loop().call_later(wait, self._publish_edit, document)

    def close(self, uri: str) -> None:
        if (document := self.documents.pop(uri, None)) and document.pending:
            document.pending.cancel()
        self.text_document_publish_diagnostics(types.PublishDiagnosticsParams(uri, []))

    def current(self, document: Document) -> Snapshot:
        """The findings in the document as it stands, under the settings as they stand."""
        rules, complaint = self._find_rules(to_fs_path(document.uri))
        if complaint and complaint != self._last_complaint:
            self.window_show_message(types.ShowMessageParams(types.MessageType.Error, complaint))
        self._last_complaint = complaint
        if document.snapshot[:2] != (document.source, rules):
            document.snapshot = document.snapshot.updated(document.source, rules)
        return document.snapshot

    def _publish_edit(self, document: Document) -> None:
        start = time.perf_counter()
        self._publish(document)
        document.seconds = time.perf_counter() - start

    def _publish(self, document: Document) -> None:
        gc.disable()  # all that reading allocates lives until the findings are sent
        try:
            findings = [document.refusal] if document.refusal else self.current(document).reported
            found = [_diagnostic(document, one) for one in findings]
            params = types.PublishDiagnosticsParams(document.uri, found, document.version)
            self.text_document_publish_diagnostics(params)
        finally:
            gc.enable()

    def place(
        self, params: types.HoverParams | types.DefinitionParams | types.CompletionParams
    ) -> tuple[Document, Source, int] | None:
        if (document := self.documents.get(params.text_document.uri)) is None:
            return None
        return document, document.source, document.offset(params.position)

    def workspace_edit(self, document: Document, edits: Iterable[Edit]) -> types.WorkspaceEdit:
        """With a version if the client takes one, so that it is not applied to a later text."""
        if not self.client_has("workspace.workspace_edit.document_changes"):
            return types.WorkspaceEdit(changes={document.uri: document.edits(edits)})
        name = types.OptionalVersionedTextDocumentIdentifier(document.uri, document.version)
        return types.WorkspaceEdit(
            document_changes=[types.TextDocumentEdit(name, document.edits(edits))]
        )

    def client_has(self, capability: str) -> list[object]:
        found = get_capability(self.client_capabilities, capability, None)
        return list(found) if isinstance(found, list | tuple) else [found] * bool(found)


def _diagnostic(document: Document, finding: Diagnostic) -> types.Diagnostic:
    span = (finding.label and finding.label.span) or finding.span
    related = [
        types.DiagnosticRelatedInformation(
            types.Location(document.uri, document.range(span)), printable(message)
        )
        for message, span in finding.notes
        if span
    ]
    return types.Diagnostic(
        document.range(span or Span(document.source, 0, 0)),
        "\n".join(map(printable, paragraph(finding))),
        severity=_SEVERITIES[finding.severity],
        code=finding.rule,
        source=NAME,
        related_information=related or None,
    )


def _hover(ls: Server, params: types.HoverParams) -> types.Hover | None:
    if (place := ls.place(params)) is None or (found := navigation.hover(*place[1:])) is None:
        return None
    text, kind = "\n".join(map(printable, found[0])), types.MarkupKind.PlainText
    if types.MarkupKind.Markdown in ls.client_has("text_document.hover.content_format"):
        fence = max(["``", *re.findall("`+", text)], key=len) + "`"
        text, kind = f"{fence}text\n{text}\n{fence}", types.MarkupKind.Markdown
    return types.Hover(types.MarkupContent(kind, text), place[0].range(found[1]))


def _definition(ls: Server, params: types.DefinitionParams) -> types.Location | None:
    if (place := ls.place(params)) is None or (span := navigation.definition(*place[1:])) is None:
        return None
    return types.Location(place[0].uri, place[0].range(span))


def _completion(ls: Server, params: types.CompletionParams) -> types.CompletionList:
    place = ls.place(params)
    edits = place[0].edits(completions(*place[1:])) if place else []
    items = [
        types.CompletionItem(
            edit.new_text.strip(),
            kind=types.CompletionItemKind.TypeParameter,
            sort_text=f"{number:03}",
            text_edit=edit,
        )
        for number, edit in enumerate(edits)
    ]
    return types.CompletionList(is_incomplete=False, items=items)


def _code_actions(ls: Server, params: types.CodeActionParams) -> list[types.CodeAction]:
    document = ls.documents.get(params.text_document.uri)
    if document is None or not document.can_be_fixed:
        return []
    only = [getattr(kind, "value", kind) for kind in params.context.only or ()]

    def is_asked_for(kind: str) -> bool:
        return any(f"{kind}.".startswith(f"{asked}.") for asked in only)

    snapshot, offered = ls.current(document), []
    if not only or is_asked_for(QUICK_FIX):
        ends = map(document.offset, (params.range.start, params.range.end))
        lines = [snapshot.source.locate(offset).line for offset in ends]
        offered = [
            types.CodeAction(
                printable(fix.title) + " (reaches unchecked ops)" * bool(fix.unconfirmed),
                kind=QUICK_FIX,
                diagnostics=[_diagnostic(document, finding)],
                is_preferred=True,
                edit=ls.workspace_edit(document, fix.edits),
            )
            for finding, fix in actions.quick_fixes(snapshot, *lines)
        ]
    everything = types.CodeAction(f"{NAME}: fix all", kind=FIX_ALL)
    can_wait = "edit" in ls.client_has("text_document.code_action.resolve_support.properties")
    if offered and not only and can_wait:  # editors ask each time that the cursor moves
        everything.data = {"uri": document.uri, "version": document.version}
        offered.append(everything)
    elif (is_asked_for(FIX_ALL) or (offered and not only)) and (edits := actions.fix_all(snapshot)):
        everything.edit = ls.workspace_edit(document, edits)
        offered.append(everything)
    return offered


def _resolve(ls: Server, action: types.CodeAction) -> types.CodeAction:
    document = (
        ls.documents.get(action.data.get("uri", "")) if isinstance(action.data, dict) else None
    )
    if document and document.can_be_fixed:
        action.edit = ls.workspace_edit(document, actions.fix_all(ls.current(document)))
    return action


def _initialize(ls: Server, params: types.InitializeParams) -> None:
    ls.is_initialized = True


def _shut_down(ls: Server, params: None) -> None:
    ls.was_shut_down = True
    for document in ls.documents.values():
        if document.pending:
            document.pending.cancel()


def serve(find_rules: RuleFinder) -> int:
    """Serve on standard input and output until the editor leaves. Gives the exit status."""
    server = Server(find_rules)
    server.feature(types.TEXT_DOCUMENT_HOVER)(_hover)
    server.feature(types.TEXT_DOCUMENT_DEFINITION)(_definition)
    server.feature(types.TEXT_DOCUMENT_COMPLETION, types.CompletionOptions([" "]))(_completion)
    kinds = types.CodeActionOptions([QUICK_FIX, FIX_ALL], resolve_provider=True)
    server.feature(types.TEXT_DOCUMENT_CODE_ACTION, kinds)(_code_actions)
    server.feature(types.CODE_ACTION_RESOLVE)(_resolve)
    server.feature(types.INITIALIZE)(_initialize)
    server.feature(types.SHUTDOWN)(_shut_down)
    gc.freeze()  # or each full collection would go through the protocol's many classes
    gc.enable()
    server.start_io(stdout=os.fdopen(os.dup(sys.stdout.fileno()), "wb"))  # pygls closes it
    return 0 if server.was_shut_down else 1
