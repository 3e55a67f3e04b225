import asyncio
import re
import sysconfig
from pathlib import Path

import pytest
import pytest_lsp
from lsprotocol import types

MEMREF = str(Path(sysconfig.get_path("scripts"), "memref"))
TILE = "memref<4x4xf32, strided<[16, 1], offset: 36>>"
TEXT = """\
!grid = memref<8x16xf32>
func.func private @use(f32)
func.func @f(%a: !grid, %i: index) {
  %t = memref.subview %a[2, 4] [4, 4] [1, 1] {note = "🙂é\u2028"} : !grid to memref<4x4xf32>
  %x = memref.load %t[%i, %i] : memref<4x4xf32>
  cf.br ^next(%x : f32)
^next(%y: f32):
  call @use(%y) : (f32) -> ()
  return
}
func.func @g(%b: !grid) {
  %r = memref.transpose %b (i, j) -> (j, i) : !grid to memref<16x8xf32>
  return
}
"""
CODECS = {"utf-8": ("utf-8", 1), "utf-16": ("utf-16-le", 2)}

pytestmark = pytest.mark.asyncio(loop_scope="module")


class Editor:
    """One open file. It counts columns by itself, as a check on the server."""

    def __init__(self, client, encoding, path):
        self.client, self.path, self.version = client, path, 0
        self.codec, self.unit = CODECS[encoding]
        self.name = types.TextDocumentIdentifier(path.as_uri())

    def position(self, offset):
        *lines, last = self.text[:offset].split("\n")
        return types.Position(len(lines), len(last.encode(self.codec)) // self.unit)

    def offset(self, position):
        *lines, last = self.text.split("\n")[: position.line + 1]
        head = last.encode(self.codec)[: position.character * self.unit].decode(self.codec)
        return len("\n".join([*lines, head]))

    def at(self, words):
        """The position of the `|` in a piece of the text."""
        return self.position(self.text.index(words.replace("|", "")) + words.index("|"))

    def under(self, range):
        return self.text[self.offset(range.start) : self.offset(range.end)]

    def with_edits(self, edits):
        text = self.text
        for edit in sorted(edits, key=lambda edit: edit.range.start, reverse=True):
            start, end = self.offset(edit.range.start), self.offset(edit.range.end)
            text = text[:start] + edit.new_text + text[end:]
        return text

    async def after(self, send, params):
        published = self.client.protocol.wait_for_notification_async(
            types.TEXT_DOCUMENT_PUBLISH_DIAGNOSTICS
        )
        send(params)
        return list((await asyncio.wait_for(published, 60)).diagnostics)

    async def open(self, text):
        self.text = text
        item = types.TextDocumentItem(self.name.uri, "mlir", 0, text)
        return await self.after(
            self.client.text_document_did_open, types.DidOpenTextDocumentParams(item)
        )

    async def replace(self, old, new):
        start = self.text.index(old)
        range = types.Range(self.position(start), self.position(start + len(old)))
        self.text, self.version = self.text.replace(old, new, 1), self.version + 1
        params = types.DidChangeTextDocumentParams(
            types.VersionedTextDocumentIdentifier(self.version, self.name.uri),
            [types.TextDocumentContentChangePartial(range, new)],
        )
        return await self.after(self.client.text_document_did_change, params)

    async def close(self):
        params = types.DidCloseTextDocumentParams(self.name)
        return await self.after(self.client.text_document_did_close, params)

    async def hover(self, words):
        found = await self.client.text_document_hover_async(
            types.HoverParams(self.name, self.at(words))
        )
        return found and found.contents.value

    async def definition(self, words):
        params = types.DefinitionParams(self.name, self.at(words))
        found = await self.client.text_document_definition_async(params)
        return found and (found.range.start.line, self.under(found.range))

    async def complete(self, words):
        params = types.CompletionParams(self.name, self.at(words))
        return (await self.client.text_document_completion_async(params)).items

    async def actions(self, words, only=None):
        range, context = types.Range(*[self.at(words)] * 2), types.CodeActionContext([], only)
        params = types.CodeActionParams(self.name, range, context)
        return await self.client.text_document_code_action_async(params)

    async def outcome(self, action):
        assert action.edit or self.client.offered.code_action_provider.resolve_provider
        edit = action.edit or (await self.client.code_action_resolve_async(action)).edit
        return self.with_edits(
            edit.changes[self.name.uri] if edit.changes else edit.document_changes[0].edits
        )


@pytest_lsp.fixture(
    scope="module",
    loop_scope="module",
    params=["utf-16", "utf-8"],
    config=pytest_lsp.ClientServerConfig(server_command=[MEMREF, "lsp"]),
)
async def session(request, lsp_client: pytest_lsp.LanguageClient):
    """A bare client with the default columns, and one that has all that VS Code has."""
    capabilities = types.ClientCapabilities()
    if request.param == "utf-8":
        capabilities = pytest_lsp.client_capabilities("visual-studio-code")
        capabilities.general = types.GeneralClientCapabilities(position_encodings=["utf-8"])
    lsp_client.encoding = request.param
    answer = await lsp_client.initialize_session(types.InitializeParams(capabilities))
    lsp_client.offered = answer.capabilities
    yield
    await lsp_client.shutdown_session()


@pytest.fixture
def editor(session, tmp_path):
    return Editor(session, session.encoding, tmp_path / "a file.mlir")


@pytest.mark.parametrize("line_end", ["\n", "\r\n"])
async def test_diagnostics_follow_the_edits(editor, line_end):
    first, second = await editor.open(TEXT.replace("\n", line_end))
    assert (editor.under(first.range), first.code) == ("memref<4x4xf32>", "verify")
    assert f"help: write {TILE}" in first.message
    await editor.replace("[2, 4] ", "[2, 4]\n")
    await editor.replace("memref<4x4xf32>", TILE)
    (moved,) = await editor.replace("memref<4x4xf32>", TILE)
    assert moved.range.start.line == second.range.start.line + 1
    assert editor.under(moved.range) == "memref<16x8xf32>"
    assert await editor.close() == []


async def test_a_quick_fix_mends_the_type_and_its_uses(editor):
    await editor.open(TEXT)
    one, everything = await editor.actions("%t = |memref.subview")
    assert one.title == f"write {TILE}"
    mended = TEXT.replace("memref<4x4xf32>", TILE)
    assert await editor.outcome(one) == mended
    all_mended = mended.replace("16x8xf32>", "16x8xf32, strided<[1, 16]>>")
    assert await editor.outcome(everything) == all_mended
    (on_save,) = await editor.actions("|!grid", [types.CodeActionKind.SourceFixAll])
    assert await editor.outcome(on_save) == all_mended
    assert not await editor.actions("|!grid")


async def test_no_fix_is_offered_that_leads_out_of_bounds(editor):
    await editor.open(TEXT.replace("[2, 4]", "[6, 4]"))
    assert not await editor.actions("%t = |memref.subview")


async def test_hover(editor):
    await editor.open(TEXT.replace("memref<4x4xf32>", TILE))
    for place in "load %|t", "|%t =", "to mem|ref<4x4":
        text = await editor.hover(place)
        assert "[d0, d1] -> 36 + 16*d0 + d1" in text
        assert re.findall(r"line (\d)  (%\w)", text) == [("3", "%a"), ("4", "%t")]
    assert "[16, 1]" in await editor.hover("%a: !|grid")
    assert "%y : f32" in await editor.hover("@use(%|y")
    assert await editor.hover("re|turn") is None


async def test_definition(editor):
    await editor.open(TEXT)
    assert await editor.definition("load %|t") == (3, "%t")
    assert await editor.definition("%t[%i, %|i") == (2, "%i")
    assert await editor.definition("@use(%|y") == (6, "%y")
    assert await editor.definition("call @u|se") == (1, "@use")
    assert await editor.definition("br ^|next") == (6, "^next")
    assert await editor.definition('"} : !|grid') == (0, "!grid")
    assert await editor.definition("re|turn") is None


@pytest.mark.parametrize(
    "typed", ["to |", "to|", "to mem|", "to memref<4x|>", "to |memref<9xi8> // c"]
)
async def test_completion_of_a_result_type(editor, typed):
    head = "func.func @f(%a: memref<8x16xf32>) {\n  %t = memref.subview %a[2, 4] [1, 4] [1, 1] : "
    await editor.open(f"{head}memref<8x16xf32> {typed.replace('|', '')}\n")
    full, reduced = await editor.complete(typed)
    assert full.label == "memref<1x4xf32, strided<[16, 1], offset: 36>>"
    text = editor.with_edits([reduced.text_edit]).replace(" // c", "")
    assert text == f"{head}memref<8x16xf32> to memref<4xf32, strided<[1], offset: 36>>\n"


async def test_completion_only_where_a_type_follows(editor):
    await editor.open(
        "func.func @f(%a: memref<2x3xf32>, %b: memref<?x3xf32>) {\n"
        "  %c = memref.collapse_shape %a [[0, 1]] : memref<2x3xf32> into \n"
        "  memref.copy %a, %b : memref<2x3xf32> to \n"
        "  scf.for %i = %n to \n}"
    )
    assert [item.label for item in await editor.complete("into |")] == ["memref<6xf32>"]
    assert [item.label for item in await editor.complete("> to |")] == ["memref<?x3xf32>"]
    assert not await editor.complete("%n to |")


async def test_half_typed_text_gets_answers(editor):
    await editor.open("")
    for start in range(0, len(TEXT), 7):
        await editor.replace(editor.text, TEXT[: start + 7])
        end = f"{editor.text[:-1]}|{editor.text[-1]}"
        await asyncio.gather(
            editor.hover(end), editor.definition(end), editor.complete(end), editor.actions(end)
        )
    assert len(await editor.replace(editor.text, TEXT)) == 2


async def test_settings_are_read_and_faults_in_them_shown(editor):
    settings = editor.path.with_name("memrefkit.toml")
    settings.write_text('ignore = ["verify"]')
    assert await editor.open(TEXT) == []
    settings.write_text('ignore = ["verfy"]')
    assert len(await editor.replace("note", "remark")) == 2
    assert "did you mean 'verify'?" in editor.client.messages[-1].message


def _log(prefix, module=TEXT):
    dumps = "".join(f"// -----// IR Dump After P{n} //----- //\n{module}" for n in range(2))
    return "".join(f"{prefix.format(n)}{line}\n" for n, line in enumerate(dumps.split("\n")))


@pytest.mark.parametrize("prefix", ["2026-05-04T10:00:{:02}Z ", "\x1b[2m[{}é]\x1b[0m "])
async def test_a_log_is_read_without_its_timestamps(editor, prefix):
    first, second = await editor.open(_log(prefix))
    assert (editor.under(first.range), first.range.start.line) == ("memref<4x4xf32>", 4)
    assert editor.under(second.range) == "memref<16x8xf32>"
    assert "it lasts for 2 dumps" in second.message
    assert "%t : " + TILE in await editor.hover("load |%t")
    assert await editor.definition("load |%t") == (4, "%t")
    (item,) = await editor.complete("!grid to |memref<16x8")
    assert editor.under(item.text_edit.range) == "memref<16x8xf32>"
    assert not await editor.actions("%t = |memref.subview")
    found = await editor.replace("[2, 4]", "[0, 0]")
    assert editor.under(found[0].range) == "memref<4x4xf32>"
    assert "stride of dim 0 is 4, should be 16" in found[0].message


async def test_a_log_with_pretty_locations_is_refused_once(editor):
    (refusal,) = await editor.open(_log("[{}] ", "func.func @f() {\n  return\n} a.mlir:1:1\n"))
    assert "--mlir-pretty-debuginfo" in refusal.message
    assert editor.under(refusal.range) == "} a.mlir:1:1"
