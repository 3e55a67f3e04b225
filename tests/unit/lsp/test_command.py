import json
import re
import subprocess
import sys

import pytest

START = "import sys; sys.argv[1:] = ['lsp']; from memrefkit.cli.main import main; main()"


def start(prelude="", text=""):
    command = [sys.executable, "-c", prelude + START]
    return subprocess.run(
        command, input=text, capture_output=True, text=True, timeout=60, check=False
    )


def test_a_missing_extra_names_the_install_command():
    done = start("import sys; sys.modules['pygls'] = None; ")
    assert done.returncode == 2
    assert "pip install 'memrefkit[lsp]'" in done.stderr


def test_it_ends_quietly_when_the_editor_is_gone():
    done = start()
    assert (done.returncode, done.stdout, done.stderr) == (1, "", "")


DOCUMENT = {"uri": "untitled:a", "languageId": "mlir", "version": 1, "text": "}"}
INITIALIZE = {"id": 0, "method": "initialize", "params": {"capabilities": {}}}
OPEN = {"method": "textDocument/didOpen", "params": {"textDocument": DOCUMENT}}
HOVER = {
    "id": 0,
    "method": "textDocument/hover",
    "params": {"textDocument": {"uri": "untitled:a"}, "position": {"line": 0, "character": 0}},
}
SHUTDOWN, EXIT = {"id": 0, "method": "shutdown"}, {"method": "exit"}
NOT_INITIALIZED, INVALID_REQUEST, INVALID_PARAMS = -32002, -32600, -32602


def converse(*messages):
    """The run, and for each message of the server its error code, its method or `result`."""
    bodies = [json.dumps({"jsonrpc": "2.0", **message}) for message in messages]
    done = start(text="".join(f"Content-Length: {len(body)}\r\n\r\n{body}" for body in bodies))
    answers = map(json.loads, re.split(r"Content-Length.*?\n\n", done.stdout, flags=re.DOTALL)[1:])
    return done, [
        one.get("error", {}).get("code") or one.get("method", "result") for one in answers
    ]


def test_messages_out_of_their_time_get_the_errors_of_the_protocol():
    done, answers = converse(
        HOVER, OPEN, SHUTDOWN, INITIALIZE, INITIALIZE, OPEN, SHUTDOWN, HOVER, OPEN, SHUTDOWN, EXIT
    )
    assert answers == [
        *(NOT_INITIALIZED, NOT_INITIALIZED, "result", INVALID_REQUEST),
        *("textDocument/publishDiagnostics", "result", INVALID_REQUEST, INVALID_REQUEST),
    ]
    assert (done.returncode, done.stderr) == (0, "")


@pytest.mark.parametrize("before", [[], [INITIALIZE]])
def test_an_exit_with_no_shutdown_has_status_one(before):
    done, _ = converse(*before, EXIT)
    assert (done.returncode, done.stderr) == (1, "")


def test_a_malformed_request_is_answered():
    _, answers = converse(INITIALIZE, {**HOVER, "params": {}}, HOVER)
    assert answers == ["result", INVALID_PARAMS, "result"]
