import subprocess
import sys
from pathlib import Path


def test_without_a_chromium_the_test_command_tries_to_install_one_and_then_says_how():
    code = """
import subprocess
from tools import browsers
browsers.chromium = lambda playwright: None
subprocess.call = lambda command: print("tried", *command)
browsers.ensure_chromium()
"""
    done = subprocess.run(
        [sys.executable, "-c", code], cwd=Path(__file__).parents[1], capture_output=True, text=True
    )
    assert done.returncode == 1
    assert "playwright install chromium" in done.stdout
    assert "apt-get install -y --no-install-recommends chromium" in done.stderr
