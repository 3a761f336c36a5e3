"""Record the README's moving picture, `cut.gif`, from a real stepper in Chromium.

Run it from the root of a checkout, with the `dev` group: `python docs/images/record_cut.py`.
"""

import sys
from io import BytesIO
from pathlib import Path
from tempfile import TemporaryDirectory

from PIL import Image

import gametree as gt

HERE = Path(__file__).parent
FIRST_STEP = 10  # MAX has just learned the value of its first move
STEP_MS, CUT_MS = 1600, 6000


def main() -> None:
    sys.path.append(str(HERE.parents[1] / "tests"))
    from browser import chromium

    trace = gt.record(gt.alphabeta, gt.Tree([[3, 12, 8], [2, 4, 6], [14, 5, 2]]))
    cut = next(n for n, step in enumerate(trace.steps) if step.sentence.startswith("α-cut"))
    frames = []
    with TemporaryDirectory() as folder, chromium() as browser:
        trace.save(file := Path(folder, "stepper.html"))
        page = browser.new_page(viewport={"width": 960, "height": 550})
        page.goto(file.as_uri())
        stepper = page.locator(".gt-stepper")
        stepper.focus()
        for step in range(1, cut + 1):
            page.keyboard.press("ArrowRight")
            if step >= FIRST_STEP:
                page.wait_for_timeout(600)  # for the picture to stop moving
                frames.append(Image.open(BytesIO(stepper.screenshot())).convert("RGB"))
    times = [STEP_MS] * (len(frames) - 1) + [CUT_MS]
    frames[0].save(
        HERE / "cut.gif", save_all=True, append_images=frames[1:], duration=times, loop=0
    )


if __name__ == "__main__":
    main()
