"""Install each kind of release in a clean environment outside the checkout, and run the main job there.

python -m scripts.check_release [--python OTHER_PYTHON]
"""

import argparse
import json
import os
import subprocess
import sys
import tempfile
from pathlib import Path

CHECKOUT = Path(__file__).resolve().parent.parent
TEXT = "Maria Okafor said that the plan was a disaster."
LOAD = "import sys, spacy; doc = spacy.load(sys.argv[1])(sys.argv[2]); print(doc.spans['holders'][0].text)"


def run(*command: object, folder: Path) -> str:
    environment = {name: value for name, value in os.environ.items() if name != "PYTHONPATH"}
    done = subprocess.run(list(map(str, command)), cwd=folder, env=environment, capture_output=True, text=True)
    if done.returncode:
        sys.exit(f"Failed: {command}\n{done.stdout}{done.stderr}")
    return done.stdout.strip()


def check(condition: bool, what: str) -> None:
    if not condition:
        sys.exit(f"Wrong: {what}")
    print(f"Right: {what}", flush=True)


def main(python: str) -> None:
    with tempfile.TemporaryDirectory() as scratch:
        folder = Path(scratch)
        run("git", "clone", "--quiet", CHECKOUT, "clone", folder=folder)
        run(python, "-m", "venv", "venv", folder=folder)
        programs = folder / "venv" / ("Scripts" if os.name == "nt" else "bin")

        def module(*arguments: object) -> str:
            return run(programs / "python", "-m", *arguments, folder=folder)

        def first_holder(model: str) -> str:
            return run(programs / "python", "-c", LOAD, model, TEXT, folder=folder)

        module("pip", "install", "build")
        module("build", "clone", "--outdir", "dist")
        [wheel], [sdist] = (list(folder.glob(f"dist/*.{kind}")) for kind in ("whl", "tar.gz"))
        for kind, source in {"sdist": sdist, "git URL": f"git+{CHECKOUT.as_uri()}", "wheel": wheel}.items():
            module("pip", "uninstall", "--yes", "spacy_authorsent")
            module("pip", "install", source)
            command = [programs / "authorsent", "analyze", "clone/corpus/articles", "-o", "-", "--report", "r.html"]
            rows = [json.loads(line) for line in run(*command, folder=folder).splitlines()]
            found = len(rows) == 3 and all(row["predicted_opinions"] and row["predicted_rating"] for row in rows)
            check(found and first_holder("spacy_authorsent") == "Maria Okafor", f"the {kind} runs the main job")

        options = ["--traits", "trip", "--base", "spacy_authorsent", "-o", "model"]
        module("spacy_authorsent", "train", "clone/corpus/profiles.jsonl", *options)
        (folder / "packages").mkdir()
        module("spacy", "package", "model", "packages", "--name", "trial", "--build", "wheel")
        [model_wheel] = folder.glob("packages/*/dist/*.whl")
        meta = json.loads(next(folder.glob("packages/*/meta.json")).read_bytes())
        # Checked first, and installed with no index, so that pip never looks our name up elsewhere.
        check(any("authorsent" in name for name in meta["requirements"]), "a packaged model requires the plugin")
        module("pip", "uninstall", "--yes", "spacy_authorsent")
        module("pip", "install", "--no-index", "--find-links", wheel.parent, model_wheel)
        check(first_holder("en_trial") == "Maria Okafor", "a packaged model brings the plugin and loads")


if __name__ == "__main__":
    # The standard library alone, so that it can start before anything is installed.
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--python", default=sys.executable)
    main(parser.parse_args().python)
