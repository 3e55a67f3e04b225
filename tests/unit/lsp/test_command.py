import subprocess
import sys

START = "import sys; sys.argv[1:] = ['lsp']; from memrefkit.cli.main import main; main()"


def start(prelude=""):
    command = [sys.executable, "-c", prelude + START]
    return subprocess.run(
        command, input="", capture_output=True, text=True, timeout=60, check=False
    )


def test_a_missing_extra_names_the_install_command():
    done = start("import sys; sys.modules['pygls'] = None; ")
    assert done.returncode == 2
    assert "pip install 'memrefkit[lsp]'" in done.stderr


def test_it_ends_quietly_when_the_editor_is_gone():
    done = start()
    assert (done.returncode, done.stdout, done.stderr) == (1, "", "")
