#!/usr/bin/env bash
# A wheel built from the source distribution, and a git URL, each install and run elsewhere.
set -euo pipefail
checkout=$(cd "$(dirname "$0")/.." && pwd)
scratch=$(mktemp -d)
trap 'rm -rf "$scratch"' EXIT
cd "$scratch"

git clone -q "$checkout" source
python3 -m venv env
env/bin/pip install -q build
env/bin/python -m build --outdir dist source >build.log 2>&1 || { cat build.log; exit 1; }

# The source distribution has all that its tests need.
diff <(git -C source ls-files benchmarks docs scripts tests | sort) \
  <(tar -tzf dist/*.tar.gz | cut -d/ -f2- | grep -E '^(benchmarks|docs|scripts|tests)/.*[^/]$' | sort)

# What an earlier build left behind is not shipped.
mkdir -p source/build/lib/engine
touch source/build/lib/engine/renamed.py
env/bin/pip wheel -q --no-deps --wheel-dir again ./source
diff <(env/bin/python -m zipfile -l dist/*.whl | cut -d' ' -f1 | sort) \
  <(env/bin/python -m zipfile -l again/*.whl | cut -d' ' -f1 | sort)

for package in dist/*.whl "git+file://$checkout"; do
  env/bin/pip uninstall -q -y qmaze 2>/dev/null
  env/bin/pip install -q "$package"
  env/bin/qmaze --version | grep "pure Python"
  env/bin/qmaze train --world cliff | grep "13 moves: the shortest"
  env/bin/qmaze lesson | grep frozen-lake
  env/bin/python - <<'PY'
import asyncio

import engine
from tui.app import QmazeApp
from tui.style.theme import Theme
from tui.state.session import Session


async def main():
    app = QmazeApp(Session([engine.start()]), Theme())
    async with app.run_test() as pilot:
        await pilot.press("s")
        await app.inputs.idle.wait()
        assert app.controller.session.run.steps == 1
        assert app.main_screen.panel.outer_size.width == 33, "the stylesheet was not applied"


asyncio.run(main())
PY
done
