import os
import subprocess
import sys
from pathlib import Path
from urllib.request import urlopen


def test_installed_from_a_wheel_outside_the_checkout_it_serves_the_same_site(built, tmp_path):
    pip = [sys.executable, "-m", "pip", "--quiet"]
    root = Path(__file__).parents[2]
    subprocess.run([*pip, "wheel", "--no-deps", "--wheel-dir", tmp_path, root], check=True)
    (wheel,) = tmp_path.glob("*.whl")
    subprocess.run([*pip, "install", "--no-deps", "--target", tmp_path / "lib", wheel], check=True)
    options = {
        "cwd": tmp_path,
        "env": os.environ | {"PYTHONPATH": str(tmp_path / "lib")},
        "text": True,
    }
    where = [sys.executable, "-c", "import featrace; print(featrace.__file__)"]
    assert subprocess.check_output(where, **options).startswith(str(tmp_path))
    serve = [sys.executable, "-m", "featrace", "serve", "--port", "0"]
    with subprocess.Popen(serve, stdout=subprocess.PIPE, **options) as server:
        try:
            with urlopen(server.stdout.readline().strip()) as response:
                assert response.read() == (built / "index.html").read_bytes()
        finally:
            server.terminate()
