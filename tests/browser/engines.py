"""Drive Firefox and WebKit: `with start(folder) as (navigate, run, driver)`."""

import os
import socket
import subprocess
import time
from contextlib import contextmanager

import pytest

from tools import browsers


@contextmanager
def running(*command, **options):
    with subprocess.Popen(command, stderr=subprocess.DEVNULL, **options) as process:
        try:
            yield process
        finally:
            process.terminate()


@contextmanager
def firefox(folder):
    from marionette_driver.marionette import Marionette

    with socket.create_server(("127.0.0.1", 0)) as probe:
        port = probe.getsockname()[1]
    (folder / "user.js").write_text(
        f'user_pref("marionette.port", {port});\nuser_pref("remote.prefs.recommended", false);\n'
        # Its own services go to a closed local port, so that it asks no other host for anything.
        'user_pref("network.proxy.type", 1);\nuser_pref("network.proxy.socks", "127.0.0.1");\n'
        'user_pref("network.proxy.socks_port", 9);\nuser_pref("network.proxy.failover_direct", false);\n'
    )
    with running(browsers.firefox(), "--headless", "--marionette", "--profile", str(folder)):
        driver = Marionette("127.0.0.1", port=port)
        driver.raise_for_port(timeout=90)
        driver.start_session()
        yield driver.navigate, lambda code: driver.execute_script(code, sandbox=None), driver
        driver.delete_session()


@contextmanager
def webkit(folder):
    from selenium import webdriver
    from selenium.webdriver.webkitgtk.service import Service

    with running("Xvfb", "-displayfd", "1", "-nolisten", "tcp", stdout=subprocess.PIPE) as screen:
        environment = os.environ | {"DISPLAY": f":{int(screen.stdout.readline())}"}
        options = webdriver.WebKitGTKOptions()
        options.binary_location = browsers.webkit()
        options.add_argument("--automation")
        driver = webdriver.WebKitGTK(options=options, service=Service(env=environment))
        try:
            yield driver.get, driver.execute_script, driver
        finally:
            driver.quit()


def wait_for(run, selector):
    deadline = time.monotonic() + 120
    while not run(f"return !!document.querySelector('{selector}')"):
        assert time.monotonic() < deadline, run("return document.body.innerText.slice(-500)")
        time.sleep(0.1)


def _if_installed(start, path):
    reason = f"{start.__name__} is not installed; .ci/run shows how to install it"
    return pytest.param(start, marks=pytest.mark.skipif(path is None, reason=reason))


# For `@pytest.mark.parametrize("start", [FIREFOX, WEBKIT])`.
FIREFOX = _if_installed(firefox, browsers.firefox())
WEBKIT = _if_installed(webkit, browsers.webkit())
