"""Answers each line of JSON on standard input with one on standard output.

It runs in private namespaces, and uses cloud-init only as a library.
"""

import json
import logging
import subprocess
import sys

import jinja2
from cloudinit import util
from cloudinit.config import cc_write_files
from cloudinit.handlers import jinja_template


def render(payload, data):
    text = jinja_template.render_jinja_payload(payload, "user-data", data)
    if text is None:
        raise ValueError("cloud-init ignores the template")
    return text


def fill(text, data):
    """Returns what Jinja alone makes of a text."""
    return render("## template: jinja\n" + text, data)


def boot(text, data, kubeadm):
    """Writes the files of a Machine's user data, and returns kubeadm's own account of its file."""
    config = util.load_yaml(render(text, data))
    cc_write_files.write_files("write_files", config["write_files"], "root:root")
    command = [kubeadm, "config", "migrate", "--old-config", "/run/kubeadm/kubeadm-join-config.yaml"]
    done = subprocess.run(command, capture_output=True, encoding="utf-8")
    if done.returncode != 0:
        raise ValueError(done.stderr)
    return done.stdout


def parse(text):
    """Fails if a text is not Jinja."""
    jinja2.Environment().parse(text)
    return text


logging.disable()
for line in sys.stdin:
    request = json.loads(line)
    action = {"fill": fill, "boot": boot, "parse": parse}[request.pop("action")]
    try:
        answer = {"text": action(**request)}
    except Exception as error:
        answer = {"error": repr(error)}
    print(json.dumps(answer), flush=True)
