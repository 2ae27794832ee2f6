"""Answers each line of JSON on standard input with one on standard output.

It runs in private namespaces, and uses cloud-init only as a library. It runs no command of the user data.
"""

import glob
import json
import logging
import os
import shutil
import subprocess
import sys
import types

import jinja2
from cloudinit import handlers, helpers, user_data, util
from cloudinit.config import cc_write_files
from cloudinit.handlers import cloud_config, jinja_template, shell_script, shell_script_by_frequency
from cloudinit.settings import PER_INSTANCE

# The samples write their files here, and Cluster API its own under /run/kubeadm.
NODE = "/run/node"
JOIN = "/run/kubeadm/kubeadm-join-config.yaml"
INIT = "/run/kubeadm/kubeadm.yaml"
WRITTEN = "/etc/kubernetes/tmp/*/config.yaml"  # by a dry run


def render(payload, data):
    text = jinja_template.render_jinja_payload(payload, "user-data", data)
    if text is None:
        raise ValueError("cloud-init ignores the template")
    return text


def fill(text, data):
    """Returns what Jinja alone makes of a text."""
    return render("## template: jinja\n" + text, data)


def consume(text, data):
    """Passes user data through cloud-init's handlers, writes its files, and returns its merged cloud-config."""
    for folder in NODE, "/run/kubeadm":
        shutil.rmtree(folder, ignore_errors=True)
    source = types.SimpleNamespace(get_instance_id=lambda: "a")
    paths = helpers.Paths({"cloud_dir": NODE + "/cloud", "run_dir": NODE + "/run"}, source)
    util.write_file(paths.get_runpath("instance_data_sensitive"), json.dumps(data))

    # These are those of Init._default_handlers, but for the one that runs a boothook.
    plain = [cloud_config.CloudConfigPartHandler(paths), shell_script.ShellScriptPartHandler(paths)]
    others = [
        jinja_template.JinjaTemplatePartHandler(paths, sub_handlers=plain),
        shell_script_by_frequency.ShellScriptByFreqPartHandler(PER_INSTANCE, paths),
    ]
    known = helpers.ContentHandlers()
    for handler in plain + others:
        known.register(handler)
        handlers.call_begin(handler, None, PER_INSTANCE)
    walk = {"handlers": known, "data": None, "frequency": PER_INSTANCE, "excluded": []}
    handlers.walk(user_data.UserDataProcessor(paths).process(text), handlers.walker_callback, walk)
    handlers.call_end(plain[0], None, PER_INSTANCE)

    config = util.load_yaml(util.load_file(paths.get_ipath("cloud_config")), default={})
    files = config.get("write_files") or []
    for deferred in False, True:  # each is a module of its own, and fails alone
        try:
            cc_write_files.write_files("write_files", [f for f in files if f.get("defer", False) == deferred], "root:root")
        except (util.DecompressionError, ValueError):
            pass
    return config


def deliver(text, data):
    """Returns, as one text, the files and the commands that user data comes to."""
    config = consume(text, data)
    files = read_all(NODE + "/etc/**")
    scripts = [script for script in read_all(NODE + "/cloud/**/scripts/**") if script.startswith("#!")]  # as execve needs
    return "\n".join(files + scripts + (config.get("runcmd") or []))


def read_all(pattern):
    names = filter(os.path.isfile, glob.glob(pattern, recursive=True))
    return [open(name, errors="replace").read() for name in names]


def run(*command):
    done = subprocess.run(command, capture_output=True, encoding="utf-8", timeout=30)
    if done.returncode != 0:
        raise ValueError(done.stderr)
    return done.stdout


def boot(text, data, kubeadm):
    """Writes the files of a Machine's user data, and returns kubeadm's own account of its file."""
    consume(text, data)
    return run(kubeadm, "config", "migrate", "--old-config", JOIN)


def start(text, data, kubeadm):
    """Writes the files of a Machine's user data, and returns as JSON those that kubeadm writes for kubelet."""
    consume(text, data)
    earlier = set(glob.glob(WRITTEN))
    verb, file = ("join", JOIN) if os.path.exists(JOIN) else ("init", INIT)
    try:
        run(kubeadm, verb, "phase", "kubelet-start", "--dry-run", "--config", file)
    except ValueError as error:
        # On the control plane a join's last step is to show the manifests of a phase that was not run.
        if "error printing files on dryrun" not in str(error):
            raise
    [folder] = [os.path.dirname(name) for name in set(glob.glob(WRITTEN)) - earlier]
    return json.dumps({name: util.load_file(f"{folder}/{name}") for name in ["config.yaml", "kubeadm-flags.env"]})


def parse(text):
    """Fails if a text is not Jinja."""
    jinja2.Environment().parse(text)
    return text


logging.disable()
actions = {action.__name__: action for action in [fill, deliver, boot, start, parse]}
for line in sys.stdin:
    request = json.loads(line)
    action = actions[request.pop("action")]
    try:
        answer = {"text": action(**request)}
    except Exception as error:
        answer = {"error": repr(error)}
    print(json.dumps(answer), flush=True)
